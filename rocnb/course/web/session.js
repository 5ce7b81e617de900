// The reading session: each film is read unaided, and then again with the algorithm's prompt.
(window.rocnb ??= {}).session ??= (() => {
  const { el, fill, button } = rocnb.dom, progress = rocnb.progress, store = rocnb.reads, { film } = rocnb.debrief;
  const RATINGS = ["Surely not", "Probably not", "Unsure", "Probably", "Surely"], CALLS = ["No CT", "Send for CT"];

  const mount = (host, given) => {
    const { films, examples } = given;
    let begun = false, back, onKey;
    const redraw = () => {
      const focused = host.contains(document.activeElement), reads = store.get(given);
      onKey = undefined;
      if (store.finished(given, reads)) rocnb.debrief.show(host, given, reads, () => ((begun = false), keep([])));
      else if (!begun && !reads.length) welcome();
      else read(reads, back ?? reads.filter((one) => one.length === 4).length);
      if (!focused) return;
      host.firstChild.focus({ preventScroll: true });
      host.firstChild.scrollIntoView({ block: onKey ? "nearest" : "start" });
    };
    const keep = (reads) => {
      const same = JSON.stringify(reads) === JSON.stringify(store.get(given)), done = reads.filter((one) => one.length === 4).length;
      progress.set(`begun:${given.page}`, done ? `${done} of ${films.length}` : undefined);
      if (store.finished(given, reads)) progress.set(`done:${given.page}`, Date.now());
      if (same) redraw();
      else store.set(given, reads);
    };

    const welcome = () => fill(host, el("div.card", { tabindex: -1 },
      el("p", "This is what you are looking for: one pale, round spot. The pale bands are ribs, and the fine branching lines are vessels."),
      el("div.rocnb-films.examples", examples.map((one, i) => film(one, { nodule: true }, ["An obvious nodule", "A typical one"][i]))),
      el("p", "About half the films have a nodule, and none has two. It is never at the very edge. Turn your screen's brightness up, and do not linger: ten seconds a film is plenty."),
      button("Start reading", () => ((begun = true), redraw()), { class: "main" })));

    const read = (reads, at) => {
      const earlier = reads[at] ?? [], prompted = earlier.length > 0, chosen = earlier.slice(-2);
      const choose = (which, value) => {
        chosen[which] = value;
        groups.forEach((group, i) => group.forEach((one, j) => one.setAttribute("aria-pressed", chosen[i] === j + 1 - i)));
        onward.disabled = [0, 1].some((i) => chosen[i] === undefined);
      };
      const groups = [RATINGS.map((name, i) => button([el("b", String(i + 1)), " ", name], () => choose(0, i + 1))), CALLS.map((name, i) => button(name, () => choose(1, i)))];
      const onward = button(!prompted ? "Now show the algorithm's prompt" : at + 1 < films.length ? "Next film" : "Finish, and see how I did", () => {
        back = undefined;
        keep(Object.assign([...reads], { [at]: [...earlier.slice(0, 2), ...chosen] }));
      }, { class: "main" });
      const said = films[at].prompt ? "The algorithm has marked a spot." : "The algorithm has marked nothing.";
      fill(host, el("div.card.reading", { tabindex: -1, role: "group", "aria-label": `Film ${at + 1}` },
        el("div.head", el("b", `Film ${at + 1} of ${films.length}: ${prompted ? "with the prompt" : "unaided"}`), el("progress", { max: films.length, value: at })),
        film(films[at], { prompt: prompted }),
        el("div.answers",
          el("p", { role: "status", class: prompted ? "prompted" : "" }, prompted ? `${said} Keep your answers, or change them.` : "Is there a nodule? Give a rating, and then make your call."),
          el("div.scale", { role: "group", "aria-label": "Is there a nodule?" }, groups[0]),
          el("div.scale", { role: "group", "aria-label": "Your call" }, groups[1]), onward,
          at > 0 && button("Back to the previous film", () => ((back = at - 1), redraw()), { class: "plain" }),
          el("p.note.keys", "Keys: 1 to 5 for the rating, N or Y for CT, and Enter to go on."))));
      choose(0, chosen[0]);
      onKey = (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
        // Enter on any other button presses that button, unless it is already pressed.
        const onwards = event.key === "Enter" && !event.target.matches("button:not([aria-pressed=true])");
        const pressed = onwards ? onward : groups[0][event.key - 1] ?? groups[1]["ny".indexOf(event.key.toLowerCase())];
        if (!pressed) return;
        event.preventDefault();
        if (!onwards) host.firstChild.focus({ preventScroll: true });
        pressed.click();
      };
    };

    host.addEventListener("keydown", (event) => onKey?.(event));
    progress.watch(host, () => store.get(given), redraw);
  };
  return { mount };
})();

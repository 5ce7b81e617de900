// The final test: questions drawn from the lessons on the learner's route, marked at the end.
(window.rocnb ??= {}).exam ??= (() => {
  const { el, fill, button } = rocnb.dom, progress = rocnb.progress;
  const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

  const mount = (host, { page, bank, routes, length, titles }) => {
    // A paper is [question, the order of its options, the option chosen] for each question. Option 0 is the right one.
    const paperOf = () => {
      const { paper, marked } = structuredClone(progress.get("exam") ?? {});
      return Array.isArray(paper) && paper.every(([id]) => id in bank) ? { paper, marked } : {};
    };
    // One question from each lesson in turn, so that none is left out. Those in the last paper come last.
    const draw = () => {
      const seen = (paperOf().paper ?? []).map(([id]) => id), route = routes[progress.get("route")] ?? routes.all;
      const piles = shuffled(route).map((lesson) => shuffled(Object.keys(bank).filter((id) => bank[id].lesson === lesson)).sort((a, b) => seen.includes(a) - seen.includes(b)));
      const dealt = piles.flatMap((pile) => pile.map((id, turn) => [turn, id])).sort(([a], [b]) => a - b).slice(0, length);
      progress.set("exam", { paper: shuffled(dealt).map(([, id]) => [id, shuffled([...bank[id].options.keys()]), null]) });
      host.scrollIntoView();
    };

    const show = () => {
      const { paper, marked } = paperOf();
      if (!paper) return fill(host, el("div.row", button("Start the test", draw, { class: "main" })));
      const right = paper.filter(([, , chosen]) => chosen === 0).length, left = el("p.warning", { role: "status", hidden: "" });
      const question = ([id, order, chosen], i) => {
        const { prompt, options, why, lesson } = bank[id];
        const choose = (option) => {
          paper[i][2] = option;
          progress.set("exam", { paper: structuredClone(paper) });
          left.hidden = true;
        };
        return el("fieldset.card", { disabled: marked && "" }, el("legend", el("b", `${i + 1}. `), prompt),
          order.map((option) => el("label", el("input", { type: "radio", name: `question-${id}`, checked: option === chosen && "", onchange: () => choose(option) }), options[option])),
          marked && el(chosen ? "p.wrong" : "p.right", el("b", chosen ? `✗ The answer is “${options[0]}”. ` : "✓ Right. "), why, chosen ? ` See “${titles[lesson]}”.` : ""));
      };
      const mark = () => {
        const blank = paper.flatMap(([, , chosen], i) => (chosen === null ? [String(i + 1)] : []));
        left.hidden = !blank.length;
        left.textContent = `Still to answer: ${rocnb.text.listing(blank)}.`;
        if (blank.length) return;
        const score = paper.filter(([, , chosen]) => chosen === 0).length;
        progress.set("scores", [...(progress.get("scores") ?? []), [score, paper.length, Date.now()]]);
        progress.set(`done:${page}`, Date.now());
        progress.set("exam", { paper, marked: true });
        host.scrollIntoView();
      };
      fill(host, marked && el("p.card", { role: "status" }, el("b", `You got ${right} of ${paper.length} right. `), "Each answer is explained below, and your record of learning follows them."),
        paper.map(question), left, el("div.row", marked ? button("Take another test", draw) : button("Mark my answers", mark, { class: "main" })));
    };
    // Choosing an option must not redraw the paper, which would lose the keyboard's place.
    progress.watch(host, () => [paperOf().paper?.map(([id, order]) => [id, order]), paperOf().marked], show);
  };
  return { mount };
})();

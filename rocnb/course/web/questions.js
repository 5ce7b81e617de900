// Marks a question's answer, and remembers it.
(window.rocnb ??= {}).questions ??= (() => {
  const { el, fill, pageOf } = rocnb.dom, progress = rocnb.progress, veil = rocnb.veil;

  // What the learner may have meant. Where percentages or their points are wanted, 0.86 may be 86.
  const readings = (typed, unit) => {
    const found = rocnb.arithmetic.answer(typed.replace(/(?<=\d)\s(?=\d{3}\b)/g, ""));
    if (!found) return [];
    const { number, percent, count } = found;
    if (!["%", "points"].includes(unit)) return [percent ? number / 100 : number, count ?? NaN];
    return percent || Math.abs(number) > 1 ? [number] : [number, 100 * number];
  };

  const marked = (typed, { answer, within, unit, why, mistakes, hint }) => {
    const numbers = readings(typed, unit), near = (value) => numbers.some((x) => Math.abs(x - value) <= within + 1e-9);
    if (!numbers.length) return ["unread", "Type one number,", "such as 12, 0.5, 30% or 3/4."];
    if (near(answer)) return ["right", "Right.", why];
    return ["wrong", "Not quite.", mistakes[Object.keys(mistakes).find(near)] ?? hint];
  };

  const mount = (host, key) => {
    const find = (selector) => host.querySelector(selector);
    const feedback = find(".feedback"), input = find("input"), skip = find(".skip"), options = [...host.querySelectorAll(".options button")];
    const tell = (outcome = "", verdict, why) => {
      feedback.dataset.outcome = outcome;
      fill(feedback, outcome && [el("strong", `${{ right: "✓ ", wrong: "✗ " }[outcome] ?? ""}${verdict} `), why]);
    };
    // An answer given at the foot of the window would otherwise seem to have had no reply.
    const replying = (act) => () => {
      act();
      feedback.scrollIntoView({ block: "nearest" });
    };
    let skipped = false;
    const decided = (yes) => {
      if (skip) host.toggleAttribute("data-undecided", !yes);
      if (skip) skip.style.visibility = yes ? "hidden" : "visible"; // it keeps its room, so that a slider does not jump under the hand
      veil.update(host);
    };
    const show = (given) => {
      options.forEach((option, i) => option.setAttribute("aria-pressed", i === given));
      const { outcome, verdict, why } = options[given]?.dataset ?? {};
      if (input) input.value = given ?? "";
      tell(...(input && given !== undefined ? marked(String(given), key) : [outcome, verdict, why]));
      if (input) find(".working").hidden = feedback.dataset.outcome !== "wrong";
      decided(skipped || given !== undefined);
    };
    // A journal club forgets, or a rehearsal would put the answers on the projector.
    const remembers = !pageOf(host).querySelector(".rocnb-meeting"), name = `answer:${find(".rocnb-question").dataset.id}`;
    const give = (given) => {
      if (remembers) progress.set(name, given);
      show(given);
    };
    const check = replying(() => (readings(input.value, key.unit).length ? give(input.value.slice(0, 60)) : tell(...marked("", key))));

    options.forEach((option, i) => option.addEventListener("click", replying(() => give(i))));
    skip?.addEventListener("click", () => decided((skipped = true)));
    // A click and a key, because JupyterLab does not let a form in an output be submitted.
    find(".check")?.addEventListener("click", check);
    input?.addEventListener("keydown", (event) => event.key === "Enter" && check());
    find(".working")?.addEventListener("click", replying(() => tell("shown", "The working.", key.why)));
    progress.watch(host, () => (remembers ? progress.get(name) : undefined), show);
  };
  return { mount };
})();

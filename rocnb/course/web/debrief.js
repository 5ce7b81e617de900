// What the learner sees after the last film: their curve, their mistakes, and whether the prompt helped.
(window.rocnb ??= {}).debrief ??= (() => {
  const { el, fill, button, table, download } = rocnb.dom, maths = rocnb.arithmetic, { number, percent, count, pClause } = rocnb.text, roc = rocnb.roc;

  const film = ({ image, side, nodule, prompt }, marked, caption) => el("figure.rocnb-film",
    el("div", el("img", { src: image, alt: "A simulated patch of a chest film" }),
      el("svg", { viewBox: `0 0 ${side} ${side}`, "aria-label": "Marks on the film" },
        marked.nodule && nodule && el("circle", { cx: nodule[0], cy: nodule[1], r: 24 }),
        marked.prompt && prompt && el("rect", { x: prompt[0] - 28, y: prompt[1] - 28, width: 56, height: 56 })),
      el("span", "Simulated")),
    caption && el("figcaption", caption));

  const lastPoint = ({ curve }) => {
    const [x, y] = curve.at(-2);
    if (curve.length === 2) return "You gave every film the same rating, so there is no measured point, and your curve is the diagonal of a guess.";
    return `The ringed dot is your last operating point, where every rating but your lowest counts as positive. It finds ${percent(y, 0)} of the nodules, and ` +
      `flags ${percent(x, 0)} of the normal films. Nothing was measured beyond it, so the line from there to the corner is dashed.`;
  };

  const helped = (before, after) => {
    const changes = (from, to) => from.right.filter((right, i) => !right && to.right[i]).length;
    const fixed = changes(before, after), spoiled = changes(after, before), p = maths.mcnemar(fixed, spoiled);
    const [first, second] = [before, after].map(({ auc }) => number(auc, 2));
    const area = first === second ? `Your AUC stayed at ${first}.` : `Your AUC ${after.auc > before.auc ? "rose" : "fell"} from ${first} to ${second}.`;
    if (!fixed && !spoiled) return `The prompt changed none of your calls. ${area}`;
    const verdict = fixed === spoiled ? "It helped your calls as often as it harmed them." : `On these films it ${fixed > spoiled ? "helped" : "harmed"} your calls, ` +
      `${p < 0.05 ? "by more than luck would easily explain" : "but so small a difference could be luck"} (${pClause(p)}).`;
    return `After the prompt you put right ${count(fixed, "wrong call")}, and spoiled ${count(spoiled, "right one")}. ${verdict} ${area}`;
  };

  const show = (host, given, reads, again) => {
    const { films, truth, scores } = given, [before, after] = rocnb.reads.summaries(given, reads);
    const machine = { table: maths.tally(truth, films.map((one) => one.prompt)), auc: maths.area(maths.curve(truth, scores)) };
    const { tp, fn, fp, tn } = before.table;
    const row = (name, { table, auc }) => [name, String(table.tp), String(table.fn), String(table.fp), number(auc, 2)];
    const mistakes = (ill, word) => {
      const wrong = films.map((_, i) => i).filter((i) => truth[i] === ill && !(before.right[i] && after.right[i]));
      const when = (i) => (before.right[i] ? "only after the prompt" : after.right[i] ? "unaided only" : "both times");
      if (!wrong.length) return el("p", "There were none.");
      return el("div.rocnb-films", wrong.map((i) => film(films[i], { nodule: true, prompt: true }, `Film ${i + 1}: ${word} ${when(i)}. You rated it ${before.ratings[i]}, then ${after.ratings[i]}.`)));
    };
    const saved = el("p.note", { role: "status" }), restart = el("div.row");
    const save = () => {
      // The same reads always get the same name, so that a second copy is easy to spot. Chance keeps it apart from a classmate's.
      const key = `file:${given.edition}`, [name, of] = rocnb.progress.get(key) ?? [];
      const file = of === String(reads) && /^reads-\w+\.csv$/.test(name) ? name : `reads-${Math.random().toString(36).slice(2, 8)}.csv`;
      rocnb.progress.set(key, [file, String(reads)]);
      download(file, "text/csv", rocnb.reads.csv(given, reads));
      saved.textContent = `Look for ${file} in your Downloads folder.`;
    };
    const offer = () => fill(restart, button("Read the films again", () => fill(restart,
      el("span", "That erases these reads. You have now seen some of the answers, so hand in only your first attempt."),
      button("Erase them and start again", again), button("Keep them", offer)), { class: "plain" }));

    fill(host, el("div", { tabindex: -1 },
      el("h2", "How you did"),
      el("p.card", `Unaided, you found ${tp} of the ${tp + fn} nodules, and sent ${fp} of the ${fp + tn} normal films for CT. ` +
        `That is a sensitivity of ${percent(tp / (tp + fn), 0)} and a specificity of ${percent(tn / (fp + tn), 0)}.`),
      el("h3", "Your ROC curve"),
      el("p", "Each dot is a place where you could have drawn the line: at rating 5 only, at 4 and above, and so on. Up is nodules found, and across is false alarms. " +
        `The area under your unaided curve (AUC) is ${number(before.auc, 2)}, where guessing gives 0.5 and perfection 1.`),
      roc.plot("Your ROC curves, unaided and with the prompt.", [
        ...roc.rated("You, with the prompt", "#009e73", after.curve), ...roc.rated("You, unaided", "#222", before.curve),
        { label: "Your last operating point", points: before.curve.slice(1, -1).slice(-1), mark: "ring" },
        { label: "Your unaided calls", points: [before.point], mark: "diamond", colour: "#d55e00" },
        { label: "The algorithm's prompts", points: [maths.point(machine.table)], mark: "square", colour: "#aa4499" }]),
      el("p", lastPoint(before)),
      el("h3", "Did the prompt help?"), el("p", helped(before, after)),
      table(["", "Found", "Missed", "False alarms", "AUC"], [row("You, unaided", before), row("You, with the prompt", after), row("The algorithm alone", machine)]),
      el("p.note", "A film with a nodule counts as found if it was called positive, even when the wrong spot was picked."),
      el("h3", "Your misses"), el("p.note", "The ring is the nodule. A dashed square is the algorithm's prompt."), mistakes(1, "missed"),
      el("details", el("summary", "Your false alarms"), mistakes(0, "sent for CT")),
      el("h3", "For your class's study"),
      el("p", "If you were asked to hand in your reads, save them. The file holds your ratings and calls, and nothing about you."),
      button("Save my reads", save, { class: "main" }), saved, offer()));
  };
  return { show, film };
})();

// The form of the paper check. The findings follow the boxes, so they never describe older numbers.
(window.rocnb ??= {}).checker ??= (() => {
  const { el, fill, button } = rocnb.dom, paper = rocnb.paper, progress = rocnb.progress;

  const mount = (host, { groups, example, kit }) => {
    const labels = Object.assign({}, ...Object.values(groups)), boxes = {}, KEY = `${progress.PERSONAL}paper`;
    const box = (name, label, more) => el("label", more, label, (boxes[name] = el("input", { name, autocomplete: "off" })));
    const fields = (names) => el("div.fields", Object.entries(names).map(([name, label]) => box(name, label)));
    const [[, first], ...others] = Object.entries(groups);
    const result = el("div", { "aria-live": "polite" }), club = el("div.rocnb-club"), complaint = el("p.warning.wide", { role: "alert" });

    const show = (values = {}) => {
      for (const [name, input] of Object.entries(boxes)) {
        if (input.value !== (values[name] ?? "")) input.value = values[name] ?? "";
        if (input.value) input.closest("details")?.setAttribute("open", "");
      }
      const typed = Object.fromEntries(Object.keys(labels).map((name) => [name, boxes[name].value]));
      const { printed, mistake, lacking, box: wrong } = rocnb.printed.read(typed, labels);
      for (const name in labels) boxes[name].setAttribute("aria-invalid", name === wrong);
      // On a phone the findings are a screen below the boxes, so a box's mistake is told beside it.
      complaint.textContent = mistake ?? "";
      if (wrong) boxes[wrong].parentElement.after(complaint);
      else complaint.remove();
      if (!printed) {
        fill(club, el("p.note", "The slides and the handout appear here once the numbers above are filled in."));
        if (wrong) return fill(result, el("p.note", `The findings appear here once you have corrected “${labels[wrong]}”.`));
        return fill(result, el(mistake ? "p.warning" : "p.note", mistake ?? lacking));
      }
      const { table, sections } = paper.check(printed);
      const people = table && printed.prevalence && rocnb.thousand.people(paper.perThousand(table, printed.prevalence));
      fill(result, Object.entries(sections).map(([title, blocks], i) => [el("h3", title), blocks.map(paper.shown), i === 1 && people ? people : null]));
      result.querySelector(".warning")?.after(el("p", "Before you doubt the paper, check that you copied each number as it is printed."));
      rocnb.club.mount(club, { kit, labels, typed, title: boxes.title.value.trim(), claim: boxes.claim.value.trim() });
    };

    host.addEventListener("input", () => progress.set(KEY, Object.fromEntries(Object.entries(boxes).map(([name, input]) => [name, input.value]))));
    fill(host,
      el("div.card", fields(first), el("p.note", "The two groups are numbers of patients. Prevalence is among your own patients, such as 5%, and is optional."),
        others.map(([summary, names]) => el("details", el("summary", summary), fields(names))),
        el("div.row", button("Fill in an invented example", () => progress.set(KEY, example)), button("Clear", () => progress.set(KEY, {})))),
      result,
      el("h2", "Make it next week's journal club"),
      el("p", "The same numbers make slides, with the answers hidden until you reveal them, and a handout with a QUADAS-2 worksheet for the risk of bias."),
      el("div.card", el("div.fields", box("title", "The paper's title and authors", { class: "wide" }), box("claim", "Its main claim, to vote on", { class: "wide" })), club));
    progress.watch(host, () => progress.get(KEY), show);
  };
  return { mount };
})();

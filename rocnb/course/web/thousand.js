// What a test does to 1,000 people, from the learner's own sensitivity, specificity and prevalence.
(window.rocnb ??= {}).thousand ??= (() => {
  const { el, fill, table } = rocnb.dom, { share, perThousand, postTest } = rocnb.arithmetic, { unrounded, brief, count } = rocnb.text;
  const ACROSS = 50;
  // In this order, so that the diseased sit together and so do the positives.
  const KINDS = { fn: "Missed", tp: "Found", fp: "False alarm", tn: "Cleared" };

  const people = (counts) => {
    let next = 0;
    const squares = (kind) => Array.from({ length: counts[kind] }, () => `M${next % ACROSS} ${Math.floor(next++ / ACROSS)}h.75v.75h-.75z`).join("");
    const said = Object.entries(KINDS).map(([kind, name]) => `${name}: ${counts[kind]}`);
    return el("div.rocnb-people",
      el("svg", { viewBox: `-.2 -.2 ${ACROSS + 0.2} ${1000 / ACROSS + 0.2}`, role: "img", "aria-label": `1,000 people. ${said.join(". ")}.` },
        Object.keys(KINDS).map((kind) => el(`path.${kind}`, { d: squares(kind) }))),
      el("div", Object.keys(KINDS).map((kind, i) => el("span", el(`i.${kind}`), said[i]))));
  };

  const chance = (p) => (Number.isNaN(p) ? "–" : `${p < 0.1 ? brief(100 * p, 3) : unrounded(100 * p, 1, [100])}%`);

  const mount = (host, start) => {
    const result = el("div", { "aria-live": "polite" });
    const boxes = Object.entries(start).map(([name, value]) => el("input", { name, value, inputmode: "decimal", autocomplete: "off" }));
    const show = () => {
      const found = boxes.map((box) => share(box.value)), bad = boxes[found.indexOf(null)];
      if (bad) return fill(result, el("p.warning", `${bad.name} must be from 0 to 100%, such as 86, 86% or 0.86.`));
      const [sensitivity, specificity, prevalence] = found.map((one) => one.value);
      const { tp, fn, fp, tn } = perThousand(sensitivity, 1 - specificity, prevalence);
      const after = [(1 - sensitivity) / specificity, sensitivity / (1 - specificity)].map((ratio) => chance(postTest(prevalence, ratio)));
      const [a, b, c] = found.map((one) => rocnb.text.share(one.value));
      fill(result,
        table(["", "Test negative", "Test positive"], [
          ["Diseased", `${fn} missed`, `${tp} found`],
          ["Non-diseased", `${tn} cleared`, count(fp, "false alarm")],
          [el("b", "Chance of disease"), ...after.map((one) => el("b", one))],
        ]),
        people({ tp, fn, fp, tn }),
        el("p.note", `For sensitivity ${a}, specificity ${b} and prevalence ${c}.`,
          found.some((one) => !one.percent && one.value) && " A number up to 1 is read as a proportion: for half of one per cent, type 0.5%."));
    };
    fill(host, el("div.card", el("div.fields", { oninput: show }, boxes.map((box) => el("label", box.name, box))), result));
    show();
  };
  return { mount, people };
})();

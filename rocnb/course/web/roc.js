// A small ROC plot of curves and points that only the page knows.
(window.rocnb ??= {}).roc ??= (() => {
  const { el } = rocnb.dom;
  const SIDE = 200, TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
  const at = ([x, y]) => [SIDE * x, SIDE * (1 - y)], path = (points) => `M${points.map(at).join("L")}`;
  const MARKS = {
    dot: "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0", ring: "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
    diamond: "m0-6l6 6-6 6-6-6z", square: "m-4.5-4.5h9v9h-9z",
  };

  // A layer is { label, colour, line or points, mark, dashed }. Those with a label are in the key.
  const drawn = ({ colour = "#222", line, points = [], mark = "dot", dashed }, place = at) => [
    line && el("path", { d: `M${line.map(place).join("L")}`, fill: "none", stroke: colour, "stroke-width": 1.8, "stroke-dasharray": dashed && "4 3" }),
    el("path", { d: points.map((point) => `M${place(point)}${MARKS[mark]}`).join(""), fill: mark === "ring" ? "none" : colour, stroke: mark === "ring" ? colour : "#fff", "stroke-width": mark === "ring" ? 1.4 : 0.6 }),
  ];
  const key = (layer) => el("li", el("svg", { viewBox: "0 -8 24 16", "aria-hidden": true },
    drawn({ ...layer, line: layer.line && [[0, 0], [24, 0]], points: layer.points && [[12, 0]] }, (point) => point)), layer.label);

  const plot = (description, layers) => el("div.rocnb-roc",
    el("svg", { viewBox: "-46 -10 262 248", role: "img", "aria-label": description },
      el("path", { d: path([[0, 0], [1, 1]]), stroke: "#ccc" }), el("path", { d: path([[0, 1], [0, 0], [1, 0]]), stroke: "#222", fill: "none" }),
      TICKS.map((tick) => [el("text", { x: SIDE * tick, y: SIDE + 16 }, `${100 * tick}%`), el("text", { x: -19, y: SIDE * (1 - tick) + 3.5 }, `${100 * tick}%`)]),
      el("text", { x: SIDE / 2, y: SIDE + 32 }, "False-positive rate (100% − specificity)"),
      el("text", { transform: `translate(-36 ${SIDE / 2}) rotate(-90)` }, "Sensitivity"),
      layers.map((layer) => drawn(layer))),
    el("ul", layers.filter((layer) => layer.label).map(key)));

  // Solid through the measured points, and dashed beyond the last.
  const rated = (label, colour, curve) => [
    { label, colour, line: curve.slice(0, -1), points: curve.slice(1, -1) },
    { colour, line: curve.slice(-2), dashed: true },
  ];
  return { plot, rated };
})();

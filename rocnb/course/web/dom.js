// Making elements, and finding one's way about a page of the site or a notebook in JupyterLab.
(window.rocnb ??= {}).dom ??= (() => {
  const SVG = new Set(["svg", "g", "path", "circle", "rect", "text"]);

  // Children that are text stay text. Attributes named "on..." are listeners; false and null are left out.
  const el = (selector, ...content) => {
    const [tag, ...classes] = selector.split(".");
    const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    if (classes.length) node.classList.add(...classes);
    for (const [name, value] of Object.entries(content[0]?.constructor === Object ? content.shift() : {})) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (value !== false && value != null) node.setAttribute(name, value);
    }
    return fill(node, content);
  };
  const fill = (node, ...content) => {
    node.replaceChildren(...content.flat(Infinity).filter((child) => child || child === 0));
    return node;
  };
  const button = (label, onclick, more = {}) => el("button", { type: "button", onclick, ...more }, label);
  const table = (columns, rows, caption) => el("div.scroll", el("table", caption && el("caption", caption),
    el("thead", el("tr", columns.map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", rows.map(([name, ...cells]) => el("tr", el("th", { scope: "row" }, name), cells.map((cell) => el("td", cell)))))));

  const mount = (name, host) => window.rocnb[name].mount(host, JSON.parse(host.dataset.given));
  const pageOf = (node) => node.closest("main, .jp-Notebook") ?? document.body;
  const cellsOf = (node) => [...pageOf(node).querySelectorAll(".cell, .jp-Cell")];

  const download = (name, type, text) => {
    const href = URL.createObjectURL(new Blob([text], { type }));
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  // Prints these elements and nothing else. The sheet stays until the page is used again, for a phone prints later.
  const printOnly = (...content) => {
    document.querySelector(".rocnb-sheet")?.remove();
    const sheet = document.body.appendChild(el("div.rocnb-part.rocnb-sheet", content));
    print();
    for (const use of ["pointerdown", "keydown"]) addEventListener(use, () => sheet.remove(), { once: true, capture: true });
  };

  return { el, fill, button, table, mount, pageOf, cellsOf, download, printOnly };
})();

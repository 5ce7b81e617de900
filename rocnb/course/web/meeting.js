// Shows a journal-club pack, on the site or in JupyterLab, as slides.
(window.rocnb ??= {}).meeting ??= (() => {
  const { el, fill, button, cellsOf } = rocnb.dom;
  const NOT_FOR_SLIDES = "script, style, hr, .code, .rocnb-meeting, .rocnb-guide, .rocnb-onward, .rocnb-begin";

  // Wrappers are opened, down to paragraphs, lists, tables and whatever responds.
  const blocksOf = (node) => {
    if (node.matches(NOT_FOR_SLIDES)) return [];
    if (node.matches("div:not(.scroll, .rocnb-part, .rocnb-explorer, .rocnb-widget)")) return [...node.children].flatMap(blocksOf);
    return [node];
  };
  const shownIn = (cell) => (cell.matches(".cell") ? [cell] : [...cell.querySelectorAll(".jp-RenderedMarkdown, .jp-OutputArea-output")]
    .filter((node) => !node.parentNode.closest(".jp-OutputArea-output")));

  const mount = (host) => {
    const status = el("span", { role: "status" });
    const show = () => {
      // In JupyterLab, the cells have all run once both votes are there.
      const ready = rocnb.progress.onSite || rocnb.dom.pageOf(host).querySelectorAll(".rocnb-votes").length > 1;
      status.textContent = ready ? "" : "Run the notebook first, and wait a few seconds.";
      if (!ready) return;
      rocnb.steps.all(host);
      const cells = cellsOf(host).filter((cell) => !cell.querySelector(".on-paper"));
      rocnb.slides.show(cells.flatMap(shownIn).flatMap(blocksOf));
    };
    fill(host, el("div.row", button("Show as slides", show, { class: "main" }), status));
  };
  return { mount };
})();

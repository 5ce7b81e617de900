// What every page of the course has: one switch for its Python, glossary terms that open in place, steps to try
// one at a time, and a memory of the learner's place.
(window.rocnb ??= {}).guide ??= (() => {
  const { el, fill, button, pageOf, cellsOf } = rocnb.dom, progress = rocnb.progress;

  // A term's definition is its title, which JupyterLab leaves in Markdown.
  let note, opener;
  const define = (event) => {
    if (event.type === "keydown" && !["Enter", "Escape"].includes(event.key)) return;
    const term = event.key !== "Escape" && event.target.closest?.(".rocnb-term"), again = term === opener;
    if (note?.contains(event.target) && event.type === "click" && !event.target.matches("button")) return;
    note?.remove();
    opener?.setAttribute("aria-expanded", false);
    note = opener = undefined;
    if (!term) return;
    event.preventDefault();
    event.stopPropagation();
    if (again) return;
    const [, name, meaning] = /^(.*?): (.*)$/s.exec(term.title);
    note = el("span.rocnb-part.rocnb-definition", { role: "status" }, el("b", `${name}. `), meaning, " ", button("Close", null, { class: "plain" }));
    (opener = term).setAttribute("aria-expanded", true);
    term.closest("p, li").append(note);
    note.scrollIntoView({ block: "nearest" });
  };
  for (const type of ["click", "keydown"]) addEventListener(type, define, true);

  const pythonSwitch = (page) => {
    const box = el("input", { type: "checkbox", onchange: () => progress.set("python", box.checked) });
    progress.watch(page, () => progress.get("python") ?? !progress.onSite, (shown) => {
      box.checked = shown;
      page.dataset.python = shown ? "shown" : "hidden";
    });
    return el("label", box, " Show the Python");
  };

  // The place is the first cell in view.
  const keepPlace = (host, name) => {
    const page = pageOf(host), key = `place:${name}`, left = progress.get(key);
    // JupyterLab adds a notebook's cells to the page as they are scrolled towards.
    const resume = (tries = 50) => {
      const cells = cellsOf(host);
      (cells[left] ?? cells.at(-1)).scrollIntoView();
      if (!cells[left] && tries) setTimeout(resume, 100, tries - 1);
    };
    // JupyterLab scrolls by itself while a lesson's cells run, so there the learner must have moved first.
    let waiting, moved = progress.onSite;
    for (const use of ["wheel", "keydown", "pointerdown"]) page.addEventListener(use, ({ target }) => (moved ||= !target.closest(".rocnb-begin")), { passive: true });
    const scroller = progress.onSite ? window : page, top = () => (progress.onSite ? 0 : page.getBoundingClientRect().top);
    const remember = () => {
      const at = cellsOf(host).findIndex((cell) => cell.getBoundingClientRect().bottom > top() + 40);
      if (host.isConnected && moved) progress.set(key, at > 1 ? at : undefined);
    };
    scroller.addEventListener("scroll", () => {
      clearTimeout(waiting);
      waiting = setTimeout(remember, 250);
    }, true);
    if (!left) return null;
    if (!progress.onSite) return button("Go to where I left off", () => resume(), { class: "plain" });
    // After a reload, or Back, the browser knows the place more exactly.
    const fresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    if (fresh && !location.hash && !progress.get(`done:${name}`)) resume();
    return null;
  };

  const mount = (host, { page: name, python, place }) => {
    const start = () => {
      const page = pageOf(host);
      page.querySelectorAll(".rocnb-term").forEach((term) => term.setAttribute("role", "button"));
      rocnb.steps.all(host);
      fill(host, python && pythonSwitch(page), place && keepPlace(host, name));
    };
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
    else start();
  };
  return { mount };
})();

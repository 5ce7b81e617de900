// The start page's list: the chosen route, in order, with what has been done.
(window.rocnb ??= {}).contents ??= (() => {
  const { button } = rocnb.dom, progress = rocnb.progress;
  const mount = (host, routes) => {
    const items = Object.fromEntries([...host.querySelectorAll("[data-page]")].map((item) => [item.dataset.page, item]));
    const [onRoute, others] = host.querySelectorAll("ul"), status = host.querySelector("[role=status]");
    const state = (page) => (progress.get(`done:${page}`) ? "✓ Done" : progress.get(`begun:${page}`) ?? "");
    host.addEventListener("change", ({ target }) => progress.set("route", target.value));
    host.append(rocnb.erase.notice());
    if (progress.get("apart")) {
      const update = () => progress.tour(Object.values(items).map((item) => item.querySelector("a")).map((link) => link.dataset.address ?? link.getAttribute("href")));
      status.after(rocnb.dom.el("p.note", "This browser keeps each page's answers apart. If this list is behind, ", button("bring it up to date", update, { class: "plain" }), "."));
    }
    progress.watch(host, () => [progress.get("route"), Object.keys(items).map(state)], ([chosen]) => {
      const name = chosen in routes ? chosen : "all", route = routes[name], left = route.filter((page) => !progress.get(`done:${page}`));
      host.querySelector(`[value=${name}]`).checked = true;
      onRoute.append(...route.map((page) => items[page]));
      others.append(...Object.keys(items).filter((page) => !route.includes(page)).map((page) => items[page]));
      others.previousElementSibling.hidden = !others.children.length;
      for (const [page, item] of Object.entries(items)) {
        item.classList.toggle("next", page === left[0]);
        item.querySelector(".state").textContent = state(page) || (page !== left[0] ? "" : left.length === route.length ? "Start here" : "Next");
      }
      status.textContent = `You have done ${route.length - left.length} of the ${route.length} parts of this route.`;
    });
  };
  return { mount };
})();

// The foot of a page: how much of it is done, and the next page on the learner's route.
(window.rocnb ??= {}).onward ??= (() => {
  const { el } = rocnb.dom, progress = rocnb.progress;
  const mount = (host, { page, questions, next }) => {
    const status = el("p", { role: "status" });
    host.prepend(status);
    host.append(rocnb.erase.notice());
    progress.watch(host, () => progress.get("route"), (route) => {
      for (const link of host.querySelectorAll("[data-next]")) link.hidden = link.dataset.next !== (next[route] ?? next.all);
    });
    if (!questions.length) return;
    progress.watch(host, () => questions.filter((id) => progress.get(`answer:${id}`) !== undefined).length, (answered) => {
      const all = answered === questions.length;
      status.textContent = all ? "✓ You have answered every question in this lesson."
        : `You have answered ${answered} of the ${questions.length} questions in this lesson. It counts as done when you have answered them all.`;
      if (answered) progress.set(`begun:${page}`, `${answered} of ${questions.length}`);
      if (all && !progress.get(`done:${page}`)) progress.set(`done:${page}`, Date.now());
    });
  };
  return { mount };
})();

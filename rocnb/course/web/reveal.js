// A button that stands between a journal club's question and its answer.
(window.rocnb ??= {}).reveal ??= (() => {
  const { el, fill, button } = rocnb.dom;
  const mount = (host, { prompt }) => {
    const show = (open) => {
      toggle.setAttribute("aria-expanded", open);
      toggle.textContent = open ? "Hide the answer" : "Reveal the answer";
      rocnb.veil.update(host);
      host.dispatchEvent(new CustomEvent("rocnb-reveal", { bubbles: true, detail: open }));
    };
    const toggle = button("", () => show(toggle.getAttribute("aria-expanded") === "false"), { class: "main" });
    fill(host, el("div.card", el("p", prompt), toggle));
    show(false);
  };
  return { mount };
})();

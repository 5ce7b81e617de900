// Sets a page's paragraphs, tables and explorers out as slides. Lists and tables run on to another slide as needed.
// Whatever responds is borrowed from the page, and given back on closing.
(window.rocnb ??= {}).slides ??= (() => {
  const { el, button } = rocnb.dom, { EXPLORER } = rocnb.steps;
  const LIVE = `.rocnb-part, ${EXPLORER}`, has = (node, selector) => node.matches(selector) || Boolean(node.querySelector(selector));

  const project = (block, on) => (block.querySelector(".rocnb-explorer") ?? block).classList.toggle("projected", on);

  const show = (blocks) => {
    const stage = el("div.stage"), where = el("span", { role: "status" }), slides = [], loans = [];
    const dialog = el("dialog.rocnb-part.rocnb-slides", { "aria-label": "Slides", tabindex: -1, "data-lm-suppress-shortcuts": true }, stage);
    document.body.appendChild(dialog).showModal();

    let heading, guard, body;
    const begin = () => {
      slides.at(-1)?.node.setAttribute("hidden", "");
      body = el("div.body");
      slides.push({ node: stage.appendChild(el("section", heading && el("h2", heading), body)), guard });
    };
    const spills = () => slides.at(-1).node.scrollHeight > stage.clientHeight + 1;
    const add = (node) => {
      if (!body) begin();
      body.append(node);
      if (body.children.length === 1 || node.previousElementSibling.matches(".rocnb-steps")) return;
      // Slightly smaller type is better than a table parted from the one that it is worked from.
      const size = body.style.fontSize;
      shrink(90);
      if (!spills()) return;
      body.style.fontSize = size;
      begin();
      body.append(node);
    };
    const shrink = (least = 70) => {
      for (let size = 95; spills() && size >= least; size -= 5) body.style.fontSize = `${size}%`;
    };
    // A copy of a list or table takes its items one by one, and is copied again when the slide is full.
    const flow = (block, holder) => {
      const inner = (node) => (node.matches(holder) ? node : node.querySelector(holder));
      let copy;
      [...inner(block).children].forEach((item, i) => {
        const again = () => {
          inner((copy = block.cloneNode(true))).replaceChildren(item.cloneNode(true));
          if (copy.matches("ol")) copy.start = block.start + i;
          add(copy);
        };
        if (!copy) return again();
        const added = inner(copy).appendChild(item.cloneNode(true));
        if (!spills()) return;
        added.remove();
        begin();
        again();
      });
    };

    for (const block of blocks) {
      if (block.matches("h1, h2, h3")) {
        body = null;
        if (!block.matches("h3")) guard = null;
        heading = block.matches("h1") ? null : block.textContent.replace(/¶$/, "");
        if (!heading) add(el("h1", block.textContent.replace(/¶$/, "")));
      } else if (has(block, LIVE)) {
        const steps = block.matches(".rocnb-steps"), explorer = has(block, EXPLORER);
        if (steps || (explorer && !body?.querySelector(".rocnb-steps"))) begin();
        if (steps || explorer) slides.at(-1).node.className = "exploring";
        const place = document.createComment("");
        block.replaceWith(place);
        loans.push([place, block]);
        project(block, true);
        add(block);
        // A question leaves room for its feedback.
        if (has(block, ".rocnb-question") && body.children.length > 1) begin(), add(block);
        shrink();
        if (has(block, ".rocnb-reveal")) guard = block.querySelector("[aria-expanded]");
        if (!steps) body = null;
      } else if (block.matches("ol, ul")) flow(block, "ol, ul");
      else {
        const copy = block.cloneNode(true);
        add(copy);
        if (!spills() || !has(block, "tbody")) shrink();
        else copy.remove(), flow(block, "tbody");
      }
    }

    // An answer's slides are passed over until its button has been pressed.
    const open = () => slides.filter((slide) => slide.guard?.getAttribute("aria-expanded") !== "false");
    let current = slides[0];
    const go = (by) => {
      const order = open(), at = Math.min(Math.max(order.indexOf(current) + by, 0), order.length - 1);
      current = order[at];
      for (const slide of slides) slide.node.hidden = slide !== current;
      where.textContent = `${at + 1} / ${order.length}`;
      dialog.focus();
    };
    const whole = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.().then(() => {
      dialog.close("raised"); // the newest thing on the top layer is the page, so the dialog goes there again
      dialog.showModal();
    }));
    dialog.append(el("div.bar", button("Close", () => dialog.close()), button("Full screen", whole),
      button("‹", () => go(-1), { "aria-label": "Previous slide" }), where, button("›", () => go(1), { "aria-label": "Next slide" })));
    dialog.addEventListener("keydown", (event) => {
      const target = event.composedPath()[0], steering = target.matches("input, [role=slider]") && !event.key.startsWith("Page");
      const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: Infinity, Home: -Infinity, " ": target === dialog && 1 }[event.key];
      if (!by || steering) return;
      event.preventDefault();
      event.stopPropagation();
      go(by);
    }, true);
    dialog.addEventListener("rocnb-reveal", ({ detail }) => go(detail ? 1 : 0));
    dialog.addEventListener("close", () => {
      if (dialog.open) return;
      for (const [place, block] of loans) place.replaceWith(block), project(block, false);
      dialog.remove();
      if (document.fullscreenElement) document.exitFullscreen();
      loans.forEach(([, block]) => has(block, ".rocnb-reveal") && rocnb.veil.update(block));
    });
    go(0);
  };
  return { show };
})();

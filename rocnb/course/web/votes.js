// A show of hands. The closing vote is set beside the opening vote on the same motion.
(window.rocnb ??= {}).votes ??= (() => {
  const { el, fill, button } = rocnb.dom, progress = rocnb.progress, { sum } = rocnb.arithmetic, { number, count } = rocnb.text;

  const mount = (host, { id, prompt, options, closing }) => {
    const key = (late) => `vote:${id}:${late ? "closing" : "opening"}`;
    const hands = (late) => options.map((_, i) => Number(progress.get(key(late))?.[i]) || 0);
    const enter = (i, n) => progress.set(key(closing), hands(closing).map((old, j) => (j === i ? Math.min(Math.max(Math.round(n) || 0, 0), 9999) : old)));
    const rows = options.map((option, i) => ({
      input: el("input", { type: "number", min: 0, max: 9999, placeholder: 0, "aria-label": `Hands for ${option}`, oninput: ({ target }) => enter(i, target.value) }),
      more: button("+1", () => enter(i, hands(closing)[i] + 1), { "aria-label": `One more for ${option}` }),
      bars: el("div.bars"),
    }));
    const total = el("span", { role: "status" });
    const clear = button(closing ? "Clear both votes" : "Clear", () => [closing, false].forEach((late) => progress.set(key(late), [])), { class: "plain" });
    fill(host, el("div.card", { role: "group", "aria-label": "Vote" }, el("div.kind", "Hands up"), el("p", prompt),
      el("div.hands", rows.map(({ input, more, bars }, i) => [el("span", options[i]), input, more, bars])), el("div.row", total, clear)));

    progress.watch(host, () => [hands(false), hands(closing)], ([before, now]) => {
      const both = closing && sum(before), most = Math.max(1, ...before, ...now);
      const bar = (kind, n, label) => el(`div.${kind}`, el("i", { style: `width: ${(55 * n) / most}%` }), label);
      rows.forEach(({ input, bars }, i) => {
        if (Number(input.value) !== now[i]) input.value = now[i] || "";
        const change = both && sum(now) ? ` (${number(now[i] - before[i], 0, true)})` : "";
        fill(bars, both ? bar("before", before[i], `${before[i]} before`) : null, bar("now", now[i], `${now[i]}${change}`));
      });
      total.textContent = `${count(sum(now), "hand")} counted${both ? `, and ${sum(before)} at the start` : ""}.`;
    });
  };
  return { mount };
})();

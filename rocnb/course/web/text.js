// Numbers as rocnb/text.py prints them.
(window.rocnb ??= {}).text ??= (() => {
  // Python takes an exact half to the even side, and toFixed takes it up.
  const fixed = (size, digits) => {
    const long = size.toFixed(digits + 60), tie = /[02468]\.?50{59}$/.test(long);
    return tie ? long.slice(0, digits ? -60 : -61) : size.toFixed(digits);
  };
  const number = (value, digits = 0, signed = false) => {
    if (Number.isNaN(value)) return "–";
    if (!Number.isFinite(value)) return "∞";
    const size = fixed(Math.abs(value), digits).replace(/^\d+/, (units) => units.replace(/\B(?=(\d{3})+$)/g, ","));
    return (/^[0.]*$/.test(size) ? "" : value < 0 ? "−" : signed ? "+" : "") + size;
  };
  // With up to three more digits where rounding would land on an edge by mistake.
  const unrounded = (value, digits, edges) => {
    const lands = (places) => Number.isFinite(value) && edges.includes(Number(fixed(value, places)));
    for (const most = digits + 3; digits < most && lands(digits) && !lands(9); ) digits++;
    return number(value, digits);
  };
  // At most this many significant figures, and no needless zeros.
  const brief = (value, figures) => {
    const places = Math.max(figures - 1 - Math.floor(Math.log10(value || 1)), 0);
    return number(value, Math.min(places, 30)).replace(/\.0*$|(\.\d*?)0+$/, "$1");
  };
  const percent = (value, digits = 1) => (Number.isNaN(value) ? "–" : `${number(100 * value, digits)}%`);
  const share = (value) => `${brief(100 * value, 6)}%`;
  const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
  const listing = (items) => [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");
  const pClause = (p) => {
    if (p < 0.001) return "p < 0.001";
    if (p > 0.99) return "p > 0.99";
    let digits = p < 0.1 ? 4 : 2;
    while (digits < 8 && p !== 0.05 && Number(fixed(p, digits)) === 0.05) digits++;
    // An exact test's p is often a half in its last place, which the sum of its terms can just miss.
    return `p = ${number(Number(p.toPrecision(12)), digits)}`;
  };
  const moreOrFewer = (patients) => {
    const size = Math.abs(patients);
    return size < 0.00005 ? "no more" : `${size >= 0.1 ? number(size, 1) : brief(size, 1)} ${patients > 0 ? "more" : "fewer"}`;
  };
  const weight = (value) => (value >= 100 ? number(value) : brief(value, value < 1 ? 2 : 3));
  return { number, unrounded, brief, percent, share, count, listing, pClause, moreOrFewer, weight };
})();

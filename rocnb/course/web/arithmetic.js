// All the arithmetic that a page does for itself. tests/test_page_arithmetic.py holds each function to Python.
(window.rocnb ??= {}).arithmetic ??= (() => {
  const Z = 1.959963984540054; // for 95% intervals
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  // As Python rounds: a half goes to the even side.
  const round = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

  // Proportions and ratios. A table is { tp, fn, fp, tn }, and an estimate { value, low, high }.

  const wilson = (k, n) => {
    const value = k / n, pull = (Z * Z) / n;
    const centre = (value + pull / 2) / (1 + pull), half = Math.sqrt(pull * value * (1 - value) + (pull * pull) / 4) / (1 + pull);
    return { value, low: k === 0 ? 0 : centre - half, high: k === n ? 1 : centre + half };
  };

  // Of a positive result (Simel et al., 1991); null if nobody had one.
  const likelihoodRatio = ({ tp, fn, fp, tn }) => {
    if (!(tp + fp)) return null;
    const [a, b, c, d] = [tp, fn, fp, tn].map((cell) => cell + (tp && fp && fn + tn ? 0 : 0.5));
    const value = (tp * (fp + tn)) / (fp * (tp + fn)), centre = ((a / (a + b)) * (c + d)) / c;
    const factor = Math.exp(Z * Math.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d)));
    return { value, low: Math.min(centre / factor, value), high: Math.max(centre * factor, value) };
  };

  const postTest = (before, ratio) => 1 / (1 + Math.exp(-Math.log(before / (1 - before)) - Math.log(ratio)));

  const ppv = (table, prevalence) => {
    const ratio = likelihoodRatio(table);
    return ratio && Object.fromEntries(Object.entries(ratio).map(([name, x]) => [name, postTest(prevalence, x)]));
  };
  const npv = ({ tp, fn, fp, tn }, prevalence) => ppv({ tp: tn, fn: fp, fp: fn, tn: tp }, 1 - prevalence);

  // Whole patients who add up to 1,000.
  const perThousand = (sensitivity, falsePositiveRate, prevalence) => {
    const ill = round(1000 * prevalence), tp = round(ill * sensitivity), fp = round((1000 - ill) * falsePositiveRate);
    return { tp, fn: ill - tp, fp, tn: 1000 - ill - fp };
  };

  // McNemar's exact p, from the cases that only one test got right and those that only the other did.
  const mcnemar = (one, other) => {
    let log = -(one + other) * Math.LN2, tail = Math.exp(log);
    for (let k = 1; k <= Math.min(one, other); k++) tail += Math.exp((log += Math.log((one + other - k + 1) / k)));
    return Math.min(2 * tail, 1);
  };

  // Ratings

  const tally = (truth, called) => {
    const count = (ill, positive) => truth.filter((one, i) => Boolean(one) === ill && Boolean(called[i]) === positive).length;
    return { tp: count(true, true), fn: count(true, false), fp: count(false, true), tn: count(false, false) };
  };
  const point = ({ tp, fn, fp, tn }) => [fp / (fp + tn), tp / (tp + fn)];

  // [false-positive rate, sensitivity] from (0, 0) to (1, 1), with a point for each distinct score.
  const curve = (truth, scores) =>
    [Infinity, ...new Set([...scores].sort((a, b) => b - a))].map((cut) => point(tally(truth, scores.map((score) => score >= cut))));
  const area = (points) => sum(points.slice(1).map(([x, y], i) => ((x - points[i][0]) * (y + points[i][1])) / 2));

  // The curve's height at a false-positive rate: the top of any upright stretch.
  const heightAt = (points, rate) => {
    const i = points.findLastIndex(([x]) => x <= rate + 1e-12), [x, y] = points[i], [nextX, nextY] = points[i + 1] ?? [2, 1];
    return y + ((rate - x) * (nextY - y)) / (nextX - x);
  };

  // Printed figures, held exactly: 86.0% is { digits: 860n, scale: 1000n, percent: true, value: 0.86 }.

  const FIGURE = /^([+-]?)(\d{0,12})(?:(?:[.·]|(?<=\b0),|,(?!\d{3}\b))(\d{1,99}))?(?:e([+-]?\d{1,2}))?\s*(%?)$/i;
  const exactly = (digits, scale, percent) => ({ digits, scale, percent, value: Number(digits) / Number(scale) });

  const figure = (text) => {
    const [, sign, units, decimals = "", exponent = 0, percent] = FIGURE.exec(text.trim().replace(/[−–]/g, "-")) ?? [];
    if (!units && !decimals) return null;
    const places = decimals.length - Number(exponent) + (percent ? 2 : 0), ten = (power) => 10n ** BigInt(Math.max(power, 0));
    return exactly(BigInt(sign + units + decimals) * ten(-places), ten(places), Boolean(percent));
  };

  // A proportion written as 86, 86% or 0.86.
  const share = (text) => {
    let found = figure(text);
    if (found && !found.percent && found.value > 1) found = exactly(found.digits, 100n * found.scale, true);
    if (!found || found.value < 0 || found.value > 1) return null;
    return found.scale === 1n ? exactly(100n * found.digits, 100n, false) : found;
  };

  const floor = (a, b) => Number(a / b - (a % b < 0n ? 1n : 0n)), ceil = (a, b) => 0 - floor(-a, b);

  // The first and last count out of `total` that rounds to a figure. There is none if the first is the greater.
  const counts = ({ digits, scale }, total) => [
    Math.max(ceil(BigInt(total) * (2n * digits - 1n), 2n * scale), 0),
    Math.min(floor(BigInt(total) * (2n * digits + 1n), 2n * scale), total),
  ];
  const between = ({ digits, scale }, total) => [floor, ceil].map((side) => side(digits * BigInt(total), scale));
  const nearest = ({ digits, scale }, total) => round(Number(digits * BigInt(total)) / Number(scale));

  // As rocnb/checking/recovery.py.
  const fitting = ({ sensitivity, specificity, ppv, npv }, ill, well) => {
    const rest = (part, digits, scale) => {
      if (!part) return [1, digits ? 0 : well];
      const whole = 2n * scale * BigInt(part);
      return [ceil(whole, 2n * digits + 1n) - part, digits ? floor(whole, 2n * digits - 1n) - part : well];
    };
    const [first, last] = sensitivity ? counts(sensitivity, ill) : [0, ill], fits = [];
    for (let tp = first; tp <= last; tp++) {
      const limits = [specificity ? counts(specificity, well) : [0, well]];
      if (ppv) limits.push(rest(tp, ppv.digits, ppv.scale).map((fp) => well - fp).reverse());
      if (npv) limits.push(rest(ill - tp, npv.scale - npv.digits, npv.scale));
      const low = Math.max(...limits.map(([one]) => one)), high = Math.min(...limits.map(([, one]) => one));
      if (low <= high) fits.push({ tp, low, high });
    }
    if (!fits.length) return null;
    const aim = sensitivity ? nearest(sensitivity, ill) : fits[fits.length >> 1].tp;
    const { tp, low, high } = fits.reduce((best, one) => (Math.abs(one.tp - aim) < Math.abs(best.tp - aim) ? one : best));
    const tn = specificity ? Math.min(Math.max(nearest(specificity, well), low), high) : (low + high) >> 1;
    return { tables: sum(fits.map((one) => one.high - one.low + 1)), closest: { tp, fn: ill - tp, fp: well - tn, tn } };
  };

  // The one number in "0.86", "AUC = 0.86 (0.80 to 0.91)", "86%", "43/50" or "20 false alarms", as coursework reads it.
  // `count` is the 12 of "12 of 46", which is the answer to "How many?".
  const REMARK = /(?<=\d)([^\d([]*)[([].*[)\]]|95 ?% ?ci.*/.source, THOUSAND = /(?:per|in|of)(?: the| every)? 1[,. ]?000\b/.source;
  const FRACTION = /\d *(\/|÷|(out )?of( the)?) *[.\d]|(?<![.,\d])\d+ in \d|\d *: *1(?![.,]?\d)/;
  const answer = (typed) => {
    const without = (aside) => typed.slice(0, 300).toLowerCase().replaceAll("->", " ").replace(RegExp(aside, "g"), "$1")
      .split(/(?<![<>])=(?![<>])|≈(?= *[-+−–.\d])/).at(-1);
    const text = without(`${REMARK}|${THOUSAND}`), percent = /%|per ?cent/.test(text);
    const found = text.match(/(?<![\w.])[-+−–]?[.]?\d+(?:[.,·]\d+)*(?:e[-+]?\d{1,3})?/g) ?? [];
    const values = found.map((one) => (figure(one) ?? figure(one.replaceAll(",", "")))?.value), [part, total] = values;
    if (values.includes(undefined)) return null;
    if (values.length === 2 && total && FRACTION.test(text)) {
      const counts = Number.isInteger(total) && (total === 1000 || (Number.isInteger(part) && part >= 0 && part <= total));
      return { number: part / total, percent: false, count: counts ? part : null };
    }
    if (values.length !== 1) return null;
    const inThousand = !percent && RegExp(`\\d\\D*${THOUSAND}`).test(without(REMARK));
    return inThousand ? { number: part / 1000, percent, count: part } : { number: part, percent, count: null };
  };

  return {
    sum, round, wilson, likelihoodRatio, postTest, ppv, npv, perThousand, mcnemar,
    tally, point, curve, area, heightAt, figure, share, counts, between, nearest, fitting, answer,
  };
})();

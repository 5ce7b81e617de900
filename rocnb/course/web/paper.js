// What `rocnb check` says of printed proportions, in the same words. A test compares the two, block by block.
// It follows rocnb/checking/counts.py and two_tests.py, and takes the same names for the printed numbers.
(window.rocnb ??= {}).paper ??= (() => {
  const maths = rocnb.arithmetic, { number, unrounded, brief, percent, share, count, listing, pClause, moreOrFewer, weight } = rocnb.text;
  const GROUP = { sensitivity: "diseased", specificity: "non-diseased" }, PREDICTIVE = ["ppv", "npv"];
  const say = (text, kind = "text") => ({ text, kind });
  const ill = ({ tp, fn }) => tp + fn, well = ({ fp, tn }) => fp + tn, studied = (table) => ill(table) / (ill(table) + well(table));

  // Estimates
  // A value and its limits have the same decimals: more than one where rounding would make the result look perfect,
  // or be coarser than the whole interval.
  const percentages = (one) => {
    const [value, low, high] = [one.value, one.low, one.high].map((x) => 100 * x);
    const edges = [[value, 0], [value, 100], [low, 100], [high, 0]];
    let digits = Math.max(...edges.map(([x, edge]) => unrounded(x, 1, [edge]).split(".")[1].length));
    const width = Number((high - low).toFixed(9));
    while (width > 0 && width < Number(`1e-${digits}`) && digits < 5) digits++;
    return [value, low, high].map((x) => number(x, digits));
  };
  const percentage = (one) => percentages(one)[0], ratio = (x) => unrounded(x, 2 - (x >= 10) - (x >= 1000), [0, 1]);
  const ends = (one, unit = "") => percentages(one).slice(1).map((end) => end + unit).join(" to ");
  const cell = (one) => (one ? `${percentage(one)}% (${ends(one)})` : "–");

  // A printed figure, or another value in its form
  const like = ({ scale, percent }, value, more = 0) =>
    number((percent ? 100 : 1) * value, String(scale).length - (percent ? 3 : 1) + more) + (percent ? "%" : "");
  const recovered = (measure, printed, total) => {
    const [first, last] = maths.counts(printed, total);
    return { measure, printed, total, first, last, possible: first <= last, shown: like(printed, printed.value), nearest: maths.nearest(printed, total) };
  };
  const exactly = ({ printed, total }, right) => `${number(right)}/${number(total)} is ${like(printed, right / total, 1)}`;
  const span = ({ measure, shown, total, first, last }) => {
    const which = number(first) + (last > first ? ` ${last === first + 1 ? "or" : "to"} ${number(last)}` : "");
    return `${measure} of ${shown} means ${which} of ${number(total)} ${GROUP[measure]} patients`;
  };

  const alone = (one) => {
    const unique = one.first === one.last;
    return say(`A ${span(one)}, so that count is ${unique ? "unique" : "ambiguous"}. The 95% confidence interval` +
      `${unique ? "" : ` for the closest count, ${number(one.nearest)},`} is ${ends(maths.wilson(one.nearest, one.total), "%")}.`);
  };

  const impossible = (one) => {
    const { measure, printed, shown, total } = one, [below, above] = maths.between(printed, total);
    let text = `A ${measure} of ${shown} is impossible with ${count(total, `${GROUP[measure]} patient`)}: ${exactly(one, below)} and ${exactly(one, above)}.`;
    if (BigInt(above) * printed.scale < (printed.digits + 1n) * BigInt(total)) text += ` The second gives ${shown} if its digits were cut off and not rounded.`;
    for (let out = 1; out <= Math.min(total / 5, 1000); out++) {
      const fewer = recovered(measure, printed, total - out);
      if (!fewer.possible) continue;
      text += ` It would fit ${number(fewer.first)}/${number(fewer.total)}, if ${count(out, "patient was", "patients were")} left out.`;
      break;
    }
    return say(`${text} It may also be a misprint, an average over readers, a count of lesions, or a point on a fitted curve.`, "warning");
  };

  const against = (measure, printed, table, tables = 1) => {
    const { tp, fn, fp, tn } = table, predictive = PREDICTIVE.includes(measure);
    const [right, wrong] = { sensitivity: [tp, fn], specificity: [tn, fp], ppv: [tp, fp], npv: [tn, fn] }[measure];
    const one = recovered(measure, printed, right + wrong), subject = `The printed ${predictive ? measure.toUpperCase() : measure} of ${one.shown}`;
    const actual = one.total ? exactly(one, right) : "nobody had that result";
    if (one.total && one.first <= right && right <= one.last) return say(`${subject} agrees with the table: ${actual}.`);
    let text = `${subject} is impossible with ${tables === 1 ? "this table:" : "any of these tables: in the closest,"} ${actual}.`;
    if (predictive && right && wrong && printed.value > 0 && printed.value < 1) {
      const factor = ((printed.value / (1 - printed.value)) * wrong) / right, odds = (ill(table) / well(table)) * (measure === "ppv" ? factor : 1 / factor);
      text += ` It would hold at a prevalence of about ${unrounded((100 * odds) / (1 + odds), 1, [0, 100])}%, and the study's is ` +
        `${percent(studied(table))}. Ask whether the authors adjusted it.`;
    }
    return say(text, "warning");
  };

  const recover = (printed) => {
    const { diseased, non_diseased, tp, fn, fp, tn } = printed, given = (names) => names.filter((name) => printed[name]);
    const figures = given(Object.keys(GROUP)).map((name) => recovered(name, printed[name], name === "sensitivity" ? diseased : non_diseased));
    const values = given(PREDICTIVE);
    if (tp !== undefined) return [{ tp, fn, fp, tn }, given([...Object.keys(GROUP), ...PREDICTIVE]).map((name) => against(name, printed[name], { tp, fn, fp, tn }))];
    const each = figures.map((one) => (one.possible ? alone(one) : impossible(one)));
    if (figures.length + values.length < 2 || !figures.every((one) => one.possible)) return [null, each];
    const used = Object.fromEntries(figures.map((one) => [one.measure, one.printed]));
    for (const name of values) if (maths.fitting({ ...used, [name]: printed[name] }, diseased, non_diseased)) used[name] = printed[name];
    if (Object.keys(used).length < 2) {
      return [null, [...each, say(`No table of ${number(diseased)} diseased and ${number(non_diseased)} non-diseased patients gives all of these ` +
        "figures together. Ask whether the predictive values were adjusted to another prevalence.", "warning")]];
    }
    const { tables, closest } = maths.fitting(used, diseased, non_diseased), kept = values.filter((name) => used[name]);
    const cells = listing([count(closest.tp, "true positive"), count(closest.fn, "false negative"), count(closest.fp, "false positive"), count(closest.tn, "true negative")]);
    const working = [figures.length && `A ${figures.map(span).join(", and a ")}.`,
      kept.length && `Only counts that give the printed ${listing(kept.map((name) => name.toUpperCase()))} were kept.`].filter(Boolean).join(" ");
    const opening = tables === 1 ? `The counts are unique: ${cells}. ${working}`
      : `The counts are ambiguous: ${number(tables)} tables round to the printed figures. ${working} What follows uses the closest table: ${cells}.`;
    return [closest, [say(opening), ...values.map((name) => against(name, printed[name], closest, tables))]];
  };

  const twoByTwo = (table) => ({
    caption: "The 2 × 2 table.",
    columns: ["", "Test negative", "Test positive", "All"],
    rows: [["Diseased", `${number(table.fn)} missed`, `${number(table.tp)} found`, number(ill(table))],
      ["Non-diseased", `${number(table.tn)} cleared`, count(table.fp, "false alarm"), number(well(table))]],
  });

  const measures = (table) => {
    const { tp, fn, fp, tn } = table, ratios = [table, { tp: fn, fn: tp, fp: tn, tn: fp }].map(maths.likelihoodRatio);
    const shareRow = (name, one) => [name, `${percentage(one)}%`, ends(one, "%")];
    const ratioRow = (name, one) => [`${name} likelihood ratio`, ...(one ? [ratio(one.value), `${ratio(one.low)} to ${ratio(one.high)}`] : ["–", "no case had this result"])];
    return {
      caption: "Accuracy.",
      columns: ["", "Estimate", "95% CI"],
      rows: [shareRow("Sensitivity", maths.wilson(tp, tp + fn)), shareRow("Specificity", maths.wilson(tn, fp + tn)), ratioRow("Positive", ratios[0]), ratioRow("Negative", ratios[1])],
      note: "Intervals follow Wilson (1927) and Simel et al. (1991), and assume one result for each patient." +
        (ratios.some((one) => [0, Infinity].includes(one?.value)) ? " Where a cell is empty, the limits have 0.5 added to each cell." : ""),
    };
  };

  const perThousand = (table, prevalence) => maths.perThousand(table.tp / ill(table), table.fp / well(table), prevalence);

  const oneSetting = (table, prevalence) => {
    const each = perThousand(table, prevalence);
    let text = `At a prevalence of ${share(prevalence)}, about ${prevalence < 0.001 ? brief(1000 * prevalence, 2) : number(ill(each))} of 1,000 patients have ` +
      `the disease. The test finds ${number(each.tp)} and misses ${number(each.fn)}. Of the other ${number(well(each))}, it clears ` +
      `${number(each.tn)} and gives ${number(each.fp)} a false alarm.`;
    for (const [measure, meaning] of [["ppv", "disease after a positive"], ["npv", "no disease after a negative"]]) {
      const one = maths[measure](table, prevalence);
      if (one) text += ` The chance of ${meaning} result (${measure.toUpperCase()}) is ${percentage(one)}% (95% CI ${ends(one, "%")}).`;
    }
    const note = `In the study ${percent(studied(table))} had the disease. These figures hold only if your patients' disease is as easy to detect as theirs.`;
    return [say(text), say(note, "note")];
  };

  const settings = (table) => [{
    caption: "What happens to 1,000 patients depends on the prevalence.",
    columns: ["Prevalence", "Found", "Missed", "False alarms", "Cleared", "PPV (95% CI)", "NPV (95% CI)"],
    rows: [...new Set([0.01, 0.05, 0.1, 0.25, 0.5, studied(table)])].sort((a, b) => a - b).map((prevalence) => [
      `${brief(100 * prevalence, 3)}%${prevalence === studied(table) ? " (the study)" : ""}`,
      ...Object.values(perThousand(table, prevalence)).map((n) => number(n)),
      ...PREDICTIVE.map((measure) => cell(maths[measure](table, prevalence))),
    ]),
    note: "PPV is the chance of disease after a positive result, and NPV of none after a negative result. Give your own prevalence to see your own patients.",
  }];

  const secondTest = (printed, first) => {
    const second = [recovered("sensitivity", printed.second_sensitivity, printed.diseased), recovered("specificity", printed.second_specificity, printed.non_diseased)];
    const blocks = second.map((one) => (one.possible ? say(`A ${span(one)}.`) : impossible(one)));
    if (!first || !second.every((one) => one.possible)) return [...blocks, say("The tests can be compared only if both have counts.")];
    const pairs = second.map((one, i) => ({ ...one, rights: [[first.tp, first.tn][i], one.nearest] }));
    const difference = ({ measure, total, rights: [old, now] }) => {
      if (old === now) return `The two tests have the same ${measure}.`;
      const gap = Math.abs(now - old), [least, most] = [0, Math.min(old, now, total - old, total - now)].map((n) => pClause(maths.mcnemar(n, n + gap)));
      return `The second test's ${measure} is ${number(100 * (gap / total), 1)} percentage points ${now > old ? "higher" : "lower"} ` +
        `(${least === most ? least : `at best ${least}, at worst ${most}`}).`;
    };
    const own = printed.prevalence, prevalence = own ?? studied(first);
    const finds = (1000 * prevalence * (second[0].nearest - first.tp)) / ill(first), alarms = (1000 * (1 - prevalence) * (first.tn - second[1].nearest)) / well(first);
    return [...blocks, {
      caption: "Each test, with its 95% CI.",
      columns: ["", "First test", "Second test"],
      rows: pairs.map(({ total, rights }, i) => [["Sensitivity", "Specificity"][i], ...rights.map((n) => `${cell(maths.wilson(n, total))}; ${number(n)}/${number(total)}`)]),
    },
    say(pairs.map(difference).join(" ")),
    say(`Among 1,000 patients at ${own ? `a prevalence of ${share(own)}` : `the study's prevalence of ${percent(prevalence)}`}, the second test would give ` +
      `${moreOrFewer(finds)} true positives and ${moreOrFewer(alarms)} false positives, on average.` +
      (finds * alarms > 0 ? ` It is the better test if a true positive is worth ${finds > 0 ? "more" : "less"} than ${weight(alarms / finds)} false positives.` : "")),
    say("Both tests are taken to have been given to the same patients. The p-values are McNemar's exact ones (McNemar, 1947), " +
      "for the least and the most that the tests can have disagreed. Papers seldom print that.", "note")];
  };

  // Gives the 2x2 table, if there is one, and each section's blocks.
  const check = (printed) => {
    const [table, blocks] = recover(printed), sections = { "The counts": blocks };
    if (table) {
      blocks.push(twoByTwo(table), measures(table));
      sections["In 1,000 patients"] = printed.prevalence ? oneSetting(table, printed.prevalence) : settings(table);
    } else if (printed.prevalence) blocks.push(say("With no table that fits, nothing was worked out for your patients."));
    if (printed.second_sensitivity) sections["The second test"] = secondTest(printed, table);
    return { table, sections };
  };

  const { el } = rocnb.dom;
  const shown = ({ text, kind, caption, columns, rows, note }) =>
    (text ? [el(`p.${kind}`, text)] : [rocnb.dom.table(columns, rows, caption), ...(note ? [el("p.note", note)] : [])]);

  return { check, shown, studied, perThousand };
})();

// Reads the boxes of the paper check, as rocnb/checking/printed.py reads the command's options.
(window.rocnb ??= {}).printed ??= (() => {
  const { share } = rocnb.arithmetic, { listing, number } = rocnb.text;
  const CELLS = ["tp", "fn", "fp", "tn"], SIZES = ["diseased", "non_diseased"], PREDICTIVE = ["ppv", "npv"];
  const SHARES = ["sensitivity", "specificity", ...PREDICTIVE], SECOND = ["second_sensitivity", "second_specificity"];

  // Gives { printed }, or { mistake } for a box that is wrong, or { lacking } for one that is still empty.
  const read = (typed, labels) => {
    const printed = {}, named = (name) => `“${labels[name]}”`;
    for (const [name, text] of Object.entries(typed).map(([name, text]) => [name, text.trim()]).filter(([, text]) => text)) {
      const refuse = (wanted) => ({ box: name, mistake: `${named(name)} must be ${wanted}, not “${text}”.` });
      if ([...CELLS, ...SIZES].includes(name)) {
        const least = Number(SIZES.includes(name));
        printed[name] = Number(/^(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})(?:\.0{1,2})?$/.exec(text)?.[1].replaceAll(",", ""));
        if (!(printed[name] >= least && printed[name] <= 1e7)) return refuse(`a whole number of patients, from ${least} to 10,000,000`);
      } else if (!(printed[name] = share(text))) return refuse("from 0 to 100% (such as 86, 86% or 0.86)");
      if (name === "prevalence" && [0, 1].includes((printed[name] = printed[name].value))) return refuse("above 0 and below 100% (for one in a hundred, type 1%)");
    }
    const has = (...names) => names.filter((name) => name in printed);
    const tabled = has(...CELLS).length || has(...SHARES).length > 1;
    const needed = [
      ...(has(...CELLS).length ? CELLS : []),
      ...(has(...SECOND).length ? SECOND : []),
      ...(!tabled && (!has(...SHARES).length || has(...PREDICTIVE, ...SECOND, "prevalence").length) ? SHARES.slice(0, 2) : []),
      ...(has(...CELLS).length ? [] : SIZES.filter((_, i) => has(SHARES[i], ...PREDICTIVE).length)),
    ].filter((name) => !(name in printed));
    if (needed.length) return { lacking: `Fill in ${listing(needed.map(named))}.` };
    if (!has(...CELLS).length) return { printed };
    for (const [name, total] of [["diseased", printed.tp + printed.fn], ["non_diseased", printed.fp + printed.tn]]) {
      const who = name.replace("_", "-");
      if (!total) return { mistake: `The 2 × 2 table has no ${who} patients. Check what you copied.` };
      if ((printed[name] ??= total) !== total) {
        return { box: name, mistake: `${named(name)} is ${number(printed[name])}, but the 2 × 2 table has ${number(total)} ${who} patients. Check what you copied.` };
      }
    }
    return { printed };
  };
  return { read };
})();

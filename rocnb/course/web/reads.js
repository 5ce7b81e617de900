// The learner's reads. Each film has [rating, call] unaided, and then the same again after the algorithm's prompt.
(window.rocnb ??= {}).reads ??= (() => {
  const maths = rocnb.arithmetic, progress = rocnb.progress;
  const valid = (read) => Array.isArray(read) && read.every((x, i) => (i % 2 ? [0, 1] : [1, 2, 3, 4, 5]).includes(x));

  // They belong to one edition of the films, and are not shown against another.
  const get = ({ edition }) => {
    const kept = progress.get(`reads:${edition}`);
    return Array.isArray(kept) && kept.every(valid) ? kept : [];
  };
  const set = ({ edition }, reads) => progress.set(`reads:${edition}`, reads);
  const finished = ({ truth }, reads) => reads[truth.length - 1]?.length === 4;

  // [unaided, prompted]
  const summaries = ({ truth }, reads) => [0, 2].map((column) => {
    const ratings = reads.map((read) => read[column]), calls = reads.map((read) => read[column + 1]);
    const curve = maths.curve(truth, ratings), table = maths.tally(truth, calls);
    return { ratings, calls, curve, table, auc: maths.area(curve), point: maths.point(table), right: calls.map((call, i) => call === truth[i]) };
  });

  // As rocnb/course/reader/classroom.py writes it.
  const csv = ({ truth, columns, tests, format }, reads) => [columns, ...tests.flatMap((test, t) =>
    reads.map((read, i) => [`film${String(i + 1).padStart(2, "0")}`, truth[i], test, read[2 * t], read[2 * t + 1], format]))].join("\r\n") + "\r\n";

  return { get, set, finished, summaries, csv };
})();

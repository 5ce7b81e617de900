// What the learner has done, kept on their own device and sent nowhere.
//
// Browsers differ over pages opened from disk: Chromium gives them one store, Firefox gives each its own, and some
// give none. So the record also rides in the tab's history and in the fragment of a link to another page of the
// course. Every entry has its time, and when two copies meet the later entry wins.
(window.rocnb ??= {}).progress ??= (() => {
  const FORMAT = 1, KEY = `rocnb-course-${FORMAT}`, MARK = "#progress=";
  const PERSONAL = "personal:"; // such entries stay with their page, since an address is remembered by the browser
  const onSite = !document.getElementById("jupyter-config-data");
  const attempt = (action) => { try { return action(); } catch { return undefined; } };
  const record = { format: FORMAT, erased: 0, entries: {} }, watchers = new Set();

  const merge = (other) => attempt(() => {
    if (other.format !== FORMAT) return;
    record.erased = Math.max(record.erased, Number(other.erased) || 0);
    for (const [key, entry] of Object.entries(other.entries)) if (entry[0] > (record.entries[key]?.[0] ?? 0)) record.entries[key] = entry;
    for (const [key, [time]] of Object.entries(record.entries)) if (time <= record.erased) delete record.entries[key];
  });
  const stored = () => attempt(() => JSON.parse(localStorage.getItem(KEY)));
  const save = () => {
    merge(stored());
    const kept = attempt(() => (localStorage.setItem(KEY, JSON.stringify(record)), true)) ?? false;
    if (onSite && !kept) attempt(() => history.replaceState({ [KEY]: record }, ""));
    return kept;
  };
  const changed = () => watchers.forEach((one) => (one.host.isConnected ? one.show() : watchers.delete(one)));
  const now = (key) => Math.max(Date.now(), record.erased + 1, (record.entries[key]?.[0] ?? 0) + 1);

  const get = (key) => record.entries[key]?.[1];
  const set = (key, value) => {
    if (JSON.stringify(value) === JSON.stringify(get(key))) return;
    record.entries[key] = [now(key), value];
    save();
    changed();
  };
  // Calls `show` now, and whenever the entries that it is given have changed, here or in another tab.
  const watch = (host, entries, show) => {
    let seen;
    const update = () => {
      const values = entries(), text = JSON.stringify([values]);
      if (text === seen) return;
      seen = text;
      show(values);
    };
    watchers.add({ host, show: update });
    update();
  };

  const carrying = (address, more = {}) => {
    const [page, place] = address.split("#");
    const entries = Object.fromEntries(Object.entries(record.entries).filter(([key]) => !key.startsWith(PERSONAL)));
    return page + MARK + encodeURIComponent(JSON.stringify({ ...record, entries, place, ...more }));
  };
  // Where each page has a store of its own, goes through them all and comes back, so that they agree.
  const tour = (pages) => {
    const route = [...pages, location.href.split("#")[0]];
    location.replace(carrying(route[0], { route: route.slice(1).map((page) => page.split("/").at(-1)) }));
  };
  const erase = () => {
    const apart = get("apart"), visited = get("visited") ?? [];
    merge(stored());
    Object.assign(record, { erased: Math.max(now(), ...Object.values(record.entries).map(([time]) => time)), entries: {} });
    if (apart) record.entries.apart = [now(), true];
    save();
    changed();
    const others = visited.filter((page) => page !== here && PAGE.test(page));
    if (apart && others.length) tour(others);
  };

  const PAGE = /^[\w-]+\.html$/, here = location.pathname.split("/").at(-1);
  merge(stored());
  merge(history.state?.[KEY]);
  const carried = onSite && location.hash.startsWith(MARK) && attempt(() => JSON.parse(decodeURIComponent(location.hash.slice(MARK.length))));
  if (carried) {
    // The page that linked here stored the time just before. If it is not in this page's store, they are apart.
    const apart = carried.entries?.left && !(stored()?.entries?.left?.[0] >= carried.entries.left[0]);
    merge(carried);
    attempt(() => history.replaceState(null, "", location.href.split("#")[0] + (carried.place ? `#${carried.place}` : "")));
    if (carried.place) addEventListener("load", () => document.getElementById(decodeURIComponent(carried.place))?.scrollIntoView());
    if (apart && save()) set("apart", true);
  }
  const kept = save(), [next, ...route] = carried?.route ?? [];
  if (PAGE.test(next)) location.replace(carrying(next, { route }));
  else if (onSite && !carried?.route) set("visited", [...new Set([...(get("visited") ?? []), here])]);

  addEventListener("storage", ({ key }) => key === KEY && (merge(stored()), changed()));
  addEventListener("pageshow", ({ persisted }) => persisted && (merge(stored()), changed()));
  if (onSite && (location.protocol === "file:" || !kept)) {
    for (const type of ["click", "auxclick"]) {
      addEventListener(type, ({ target }) => {
        const link = target.closest?.("a[href]"), address = link && (link.dataset.address ?? link.getAttribute("href"));
        if (!PAGE.test(address?.split("#")[0]) || address.split("#")[0] === here) return;
        set("left", now("left"));
        link.dataset.address = address;
        link.href = carrying(address);
      });
    }
  }

  return { get, set, watch, erase, tour, kept, onSite, PERSONAL };
})();

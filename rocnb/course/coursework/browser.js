// Shared by assignment.js and written.js.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// A browser may refuse storage to a page that was opened from disk. `works` then turns false.
const shelf = {
  works: true,
  attempt(action) {
    try {
      return action();
    } catch {
      this.works = false;
      return null;
    }
  },
  keys: () => shelf.attempt(() => Object.keys(localStorage)) ?? [],
  get: (key) => shelf.attempt(() => localStorage.getItem(key)),
  set: (key, text) => shelf.attempt(() => localStorage.setItem(key, text)),
  remove: (key) => shelf.attempt(() => localStorage.removeItem(key)),
};

function download(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function say(element, text, warning = false) {
  element.textContent = text;
  element.classList.toggle("warning", warning);
}

const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

// Where the class's page keeps one student's answers. A classmate can guess an identifier, so on a computer
// that others use the answers are encrypted with a secret word. Each word has a locker of its own: a wrong
// one shows nothing, and overwrites nothing.

const bytes = (text) => new TextEncoder().encode(text);
const hex = (array) => [...array].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const unpacked = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

// So many bytes, which are slow to guess from. Capitals make no difference.
async function stretched(text, salt, iterations, length) {
  const secret = await crypto.subtle.importKey("raw", bytes(text.toUpperCase().toLowerCase()), "PBKDF2", false, ["deriveBits"]);
  const how = { name: "PBKDF2", hash: "SHA-256", salt: bytes(salt), iterations };
  return new Uint8Array(await crypto.subtle.deriveBits(how, secret, 8 * length));
}

async function lockFor(word, owner) {
  if (!word) return { name: "", seal: (text) => text, unseal: (kept) => kept };
  const secret = await stretched(word, owner, 600_000, 32);
  const key = await crypto.subtle.importKey("raw", secret.slice(16), "AES-GCM", false, ["encrypt", "decrypt"]);
  const cipher = async (way, iv, content) => new Uint8Array(await crypto.subtle[way]({ name: "AES-GCM", iv }, key, content));
  return {
    name: `${hex(secret.slice(0, 16))} `,
    async seal(text) {
      const iv = crypto.getRandomValues(new Uint8Array(12));
      return btoa(String.fromCharCode(...iv, ...(await cipher("encrypt", iv, bytes(text)))));
    },
    async unseal(kept) {
      const content = unpacked(kept);
      return new TextDecoder().decode(await cipher("decrypt", content.slice(0, 12), content.slice(12)));
    },
  };
}

async function lockerOf(owner, word, questions) {
  const { name, seal, unseal } = await lockFor(word, owner);
  const place = (question) => `${owner} ${name}${question}`;
  // One at a time, so that an earlier keystroke never lands after a later one.
  let queue = Promise.resolve(), waiting = 0;
  const inTurn = (job) => (waiting++, (queue = queue.then(job).catch(() => void (shelf.works = false)).finally(() => waiting--)));
  return {
    place,
    locked: Boolean(word),
    used: questions.some((question) => shelf.get(place(question)) !== null),
    anyUsed: shelf.keys().some((key) => key.startsWith(`${owner} `)),
    behind: () => waiting > 0,
    get: async (question) => (await inTurn(() => shelf.get(place(question)) && unseal(shelf.get(place(question))))) ?? "",
    set: (question, text) => inTurn(async () => shelf.set(place(question), await seal(text))),
    empty: () => inTurn(() => questions.forEach((question) => shelf.remove(place(question)))),
  };
}

// The class's page. It shows what Python made for one student, and keeps their answers. It marks nothing.

const page = JSON.parse($("#rocnb-variants").textContent);
const fields = $$("[data-question]");
// Each student's file has a name of its own, since a shared computer may have a classmate's. It is in consonants,
// which neither unmask blind marking nor pass for anyone's number.
const fileName = () => `${page.stem}-answers-${[...me.tag.slice(0, 6)].map((digit) => "bcdfghjklmnpqrst"[parseInt(digit, 16)]).join("")}.html`;
let me, locker, unsaved = false;

// As `login` in key.py.
const tidy = (typed) => typed.normalize("NFKC").replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, "").trim().replace(/\s+/g, " ");

async function versionOf(identifier) {
  const tag = hex(await stretched(identifier, page.salt, page.rounds, 9));
  const found = page.versions.find(([tags]) => tags.includes(tag));
  if (!found) return null;
  const version = await new Response(new Blob([unpacked(found[1])]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return { ...version, identifier, tag: found[0][0] };
}

const names = fields.map((field) => field.dataset.question);
const answerIn = (field) => $("[type=text], textarea, :checked", field)?.value ?? "";
const blank = () => fields.filter((field) => !answerIn(field).trim());

function put(field, text) {
  for (const box of $$("input, textarea", field)) {
    if (box.type === "radio") box.checked = box.value === text;
    else box.value = text;
  }
  check(field);
}

// Whether `read_number` in questions.py would find one number in it.
// The patterns are strings, since an old browser would refuse the whole script for a literal that looks behind.
function readable(typed) {
  const pattern = (source) => new RegExp(source.raw[0], "gu");
  const text = typed
    .slice(0, 300)
    .toLowerCase()
    .replace(pattern`\b(analysis|question) ?\d\b(?![.,]\d)|np\.(float|int)\d+`, "")
    .replaceAll("->", " ")
    .replace(pattern`([<>]) =`, "$1=")
    .replace(pattern`(?<=\d)([^\d(\[]*)[(\[].*[)\]]|95 ?% ?ci.*|(?:per|in|of)(?: the| every)? 1[,. ]?000\b`, "$1")
    .split(pattern`(?<![<>])=(?![<>])|≈(?= *[-+−–.\d])`)
    .at(-1);
  const numbers = text.match(pattern`(?<![\p{L}\d_.])[-+−–]?[.]?\d+(?:[.,·]\d+)*(?:e[-+]?\d{1,3})?`) ?? [];
  const fraction = pattern`\d *(/|÷|(out )?of( the)?) *[.\d]|(?<![.,\d])\d+ in \d|\d *: *1(?![.,]?\d)`.test(text);
  return numbers.length === 1 || (numbers.length === 2 && fraction && /[1-9]/.test(numbers[1]));
}

// Says what marking could not read, and never whether it is right.
function check(field) {
  const typed = $("[type=text]", field)?.value.trim();
  say($("p", field), typed && !readable(typed) ? "This cannot be marked. Give just one number, in digits." : "");
}

function keep(field) {
  locker.set(field.dataset.question, answerIn(field)).then(() => shelf.works || progress());
  unsaved = true;
  say($("#saved"), "");
  progress();
}

function progress(state = unsaved ? "Changed since you last saved." : "") {
  say($("#progress"), `${fields.length - blank().length} of ${fields.length} answered. ${$("#save").dataset.used ? state : ""}`);
  const kept = locker.locked
    ? "This browser keeps your answers as you type, locked by your secret word. Close this page before you leave. To carry on later, give the same word."
    : "This browser keeps your answers as you type. To carry on later, open this page and give your identifier again.";
  const lost = "This browser cannot keep your answers. Before you close the page, press “Save my answers”. To carry on later, press “Continue from a saved file” at the foot of the page.";
  say($("#keeping"), shelf.works ? kept : lost, !shelf.works);
}

async function show(version, opened) {
  const kept = await Promise.all(names.map(opened.get));
  [me, locker] = [version, opened];
  $("#who").textContent = me.identifier;
  $$("[data-output]").forEach((slot, i) => slot.replaceChildren(document.createRange().createContextualFragment(me.outputs[i])));
  for (const [i, field] of fields.entries()) {
    const name = field.dataset.question;
    const options = (me.letters[name] ?? []).map((value) => {
      const label = document.createElement("label");
      label.append(Object.assign(document.createElement("input"), { type: "radio", name, value }), value);
      return label;
    });
    $(".options", field)?.replaceChildren(...options);
    put(field, kept[i]);
  }
  unsaved = false;
  delete $("#save").dataset.used;
  for (const status of $$("#saved, #resumed")) say(status, "");
  reveal(true);
  progress();
  $("#whose").focus();
}

function reveal(open) {
  $("#start").hidden = open;
  $("#work").hidden = $(".bar").hidden = !open;
}

$("#start").addEventListener("submit", async (event) => {
  event.preventDefault();
  const refuse = (why) => say($("#refusal"), why, true);
  const identifier = tidy($("#identifier").value);
  if (!identifier) return refuse("Type it in the box first.");
  if (!crypto.subtle || !window.DecompressionStream) {
    return refuse("This page cannot work here. Download it, and open the file in a recent Edge, Chrome, Firefox or Safari.");
  }
  const version = await versionOf(identifier);
  if (!version) {
    return refuse(`“${identifier}” was not found in this class. Check it for a typing mistake. If you joined late, ask your lecturer to add you, and download this page again.`);
  }
  const word = $("#alone").checked ? "" : tidy($("#word").value);
  const opened = await lockerOf(`rocnb ${page.salt} ${version.tag}`, word, names);
  if (shelf.works && !opened.used) {
    if (opened.anyUsed && event.submitter !== $("#afresh") && ($("#alone").checked || word)) {
      $("#afresh").hidden = false;
      return refuse("This browser has answers under this identifier that were kept with a different secret word, or with none. If they are yours, try again as you did last time. If not, start afresh.");
    }
    if (!$("#alone").checked && word.length < 4) {
      $("#word").focus();
      return refuse(opened.anyUsed ? "Type your secret word too." : "Make up a secret word of four or more letters, or tick the box if only you use this computer.");
    }
  }
  $("#start").reset();
  $("#word").disabled = false;
  $("#afresh").hidden = true;
  say($("#refusal"), "");
  await show(version, opened);
});
$("#alone").addEventListener("change", ({ target }) => ($("#word").disabled = target.checked));
shelf.keys();
$("#privacy").hidden = !shelf.works; // nothing is kept, so there is nothing to lock

for (const field of fields) {
  field.addEventListener("input", () => (say($("p", field), ""), keep(field)));
  field.addEventListener("change", () => check(field));
}
// The same version may be open in another tab.
addEventListener("storage", async ({ key }) => {
  const name = me && names.find((one) => locker.place(one) === key);
  if (name) put(fields[names.indexOf(name)], await locker.get(name)), progress();
});
addEventListener("beforeunload", (event) => unsaved && (!shelf.works || locker.behind()) && event.preventDefault());

// A page that the student can read, around the JSON that marking reads. See saved.py.
function receipt() {
  const file = document.implementation.createHTMLDocument(`Answers: ${page.title}`);
  const add = (tag, properties, parent = file.body) => parent.appendChild(Object.assign(file.createElement(tag), properties));
  const now = new Date();
  file.head.insertAdjacentHTML("afterbegin", '<meta charset="utf-8"><meta name="viewport" content="width=device-width">');
  add("style", { textContent: "body{max-width:44rem;margin:auto;padding:1rem;font:16px/1.5 sans-serif}dt{font-weight:700}dd{margin:0 0 .7rem;white-space:pre-wrap;overflow-wrap:anywhere}" }, file.head);
  add("h1", { textContent: page.title });
  add("p", { textContent: `The answers of ${me.identifier}, saved on ${now.toLocaleString()}. Hand in this file as it is. To change an answer, go back to the assignment and save again.` });
  const list = add("dl");
  for (const field of fields) {
    add("dt", { textContent: `Question ${field.dataset.number}` }, list);
    add("dd", { textContent: answerIn(field).trim() || "Not answered" }, list);
  }
  const content = {
    format_version: page.format_version,
    assignment: page.title,
    student: me.identifier,
    data_checksum: me.checksum,
    saved: now.toISOString(),
    answers: Object.fromEntries(fields.map((field) => [field.dataset.question, answerIn(field)])),
  };
  const ascii = JSON.stringify(content).replace(/[<\u007f-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  add("script", { type: "application/json", id: "rocnb-answers", textContent: ascii });
  return `<!DOCTYPE html>\n${file.documentElement.outerHTML}\n`;
}

$("#save").addEventListener("click", () => {
  download(fileName(), receipt(), "text/html");
  unsaved = false;
  $("#save").dataset.used = "yes";
  const questions = (some) => `question${some.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(some.map((field) => field.dataset.number))}`;
  const gaps = blank().length ? ` You have not answered ${questions(blank())}.` : "";
  const unread = fields.filter((field) => $("[type=text]", field) && answerIn(field).trim() && !readable(answerIn(field)));
  const doubts = unread.length ? ` Give just one number for ${questions(unread)}, and save again.` : "";
  say($("#saved"), `Saved as ${fileName()}, among your downloads; if you have saved before, take the newest copy. It is not handed in until you upload it.${locker.locked ? " Then delete it, if others use this computer." : ""}${gaps}${doubts}`, true);
  progress("Saved. Now hand in the file.");
  $("#saved").scrollIntoView({ block: "center" });
});

$("#data").addEventListener("click", () => download(`${page.stem}.csv`, me.csv, "text/csv"));

$("#notebook").addEventListener("click", () => {
  const notebook = structuredClone(page.notebook);
  const cell = notebook.cells.find(({ metadata }) => metadata.tags.includes("injected-parameters"));
  cell.source += `student = ${JSON.stringify(me.identifier)}\ndata = "${page.stem}.csv"\n${me.given}`;
  notebook.metadata.rocnb = { student: me.identifier, data_checksum: me.checksum };
  download(`${page.stem}.ipynb`, JSON.stringify(notebook, null, 1), "application/x-ipynb+json");
});

$("#resume").addEventListener("click", () => $("#file").click());
$("#file").addEventListener("change", async ({ target }) => {
  const [chosen] = target.files;
  let content;
  try {
    content = JSON.parse((await chosen.slice(0, 5e6).text()).match(/id="rocnb-answers"[^<>]*>([^<]*)</)[1]);
    Object.keys(content.answers);
  } catch {
    return say($("#resumed"), `That is not a file of saved answers. Look for ${fileName()}.`, true);
  } finally {
    target.value = "";
  }
  if (content.data_checksum !== me.checksum) return say($("#resumed"), "That file is for another assignment or another student.", true);
  const theirs = (field) => String(content.answers[field.dataset.question] ?? "");
  const filled = fields.filter(theirs);
  const clashes = filled.filter((field) => answerIn(field).trim() && answerIn(field) !== theirs(field)).length;
  if (clashes && !confirm(`The file will replace ${counted(clashes, "answer")} on this page. Go ahead?`)) return;
  for (const field of filled) put(field, theirs(field)), keep(field);
  say($("#resumed"), `Took ${counted(filled.length, "answer")} from ${chosen.name}.`);
});

function leave() {
  me = undefined;
  unsaved = false;
  for (const field of fields) put(field, "");
  reveal(false);
  $("#identifier").focus();
}

$("#leave").addEventListener("click", () => {
  if (shelf.works || !unsaved || confirm("The answers that you have not saved will be lost. Go ahead?")) leave();
});
$("#forget").addEventListener("click", async () => {
  if (!confirm("Remove your answers from this browser? A file that you have saved is not removed.")) return;
  await locker.empty();
  leave();
});

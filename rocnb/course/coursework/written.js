// The lecturer's page. Each mark bears the time at which it was given, and the later of two counts.

const { about, questions, file } = JSON.parse($("#rocnb-written").textContent);
const place = (question, answer) => `rocnb ${about.class} ${question.name} ${answer.student}`;
const isMarked = (answer) => answer.typed || (answer.given?.mark && answer.given.answer === answer.digest);
let current, unsaved = false;

// Takes what this browser has kept, which another tab may have added to.
function recall() {
  for (const question of questions) {
    for (const answer of question.answers) {
      const kept = JSON.parse(shelf.get(place(question, answer)));
      if (kept && kept.at > (answer.given?.at ?? 0)) [answer.given, unsaved] = [kept, true];
    }
  }
}

function give(question, answer, change) {
  const at = Math.max(Date.now(), (answer.given?.at ?? 0) + 1);
  answer.given = { mark: "", comment: "", answer: answer.digest, ...answer.given, ...change, at };
  shelf.set(place(question, answer), JSON.stringify(answer.given));
  unsaved = true;
  count();
}

function count() {
  const done = ({ answers }) => `${answers.filter(isMarked).length} of ${answers.length}`;
  $$("#questions button").forEach((button, i) => {
    button.textContent = `${questions[i].title} (${done(questions[i])})`;
    button.setAttribute("aria-pressed", questions[i] === current);
  });
  const all = questions.flatMap(({ answers }) => answers);
  const state = shelf.works ? "Kept in this browser, but not yet saved." : "This browser cannot keep them, so save before you close it.";
  say($("#progress"), `${done({ answers: all })} marked. ${unsaved ? state : ""}`);
  $("#next").disabled = all.every(isMarked);
}

function card(question, answer, ownGuide) {
  const article = $("#answer").content.firstElementChild.cloneNode(true);
  const note = (selector, text) => Object.assign($(selector, article), { textContent: text, hidden: !text });
  $("h3", article).textContent = `${answer.student} · ${answer.name}`;
  $(".words", article).textContent = answer.text || "(No answer.)";
  note(".own", ownGuide ? `Look for: ${answer.guide}` : "");
  note(".typed", answer.typed && `You typed ${answer.typed} in the gradebook, and that counts. To mark it here, empty that cell and run the command again.`);
  const show = () => {
    $(".changed", article).hidden = !answer.given?.mark || Boolean(isMarked(answer));
    article.classList.toggle("done", Boolean(isMarked(answer)));
  };
  const options = $(".options", article);
  options.setAttribute("aria-label", `Mark for ${answer.name}, out of ${answer.most}`);
  const step = answer.most > 10 ? 1 : 0.5;
  const marks = Array.from({ length: Math.ceil(answer.most / step) }, (_, i) => i * step);
  for (const mark of answer.typed ? [] : [...marks, answer.most, ""].map(String)) {
    const label = options.appendChild(document.createElement("label"));
    const radio = Object.assign(document.createElement("input"), { type: "radio", name: answer.student, value: mark });
    radio.checked = mark === (answer.given?.mark ?? "");
    // A click, not a change, so that the same mark can be confirmed for an answer that has changed.
    radio.addEventListener("click", () => (give(question, answer, { mark, answer: answer.digest }), show()));
    label.append(radio, mark || "No mark yet");
  }
  const comment = $("textarea", article);
  comment.value = answer.given?.comment ?? "";
  comment.addEventListener("input", () => give(question, answer, { comment: comment.value }));
  show();
  return article;
}

function open(question) {
  current = question;
  // A guide that quotes each student's own numbers goes beside each answer.
  const guides = new Set(question.answers.map(({ guide }) => guide));
  $("#guide").hidden = guides.size !== 1;
  $("#guide p").textContent = [...guides][0] ?? "";
  $("#answers").replaceChildren(...question.answers.map((answer) => card(question, answer, guides.size > 1)));
  if (!question.answers.length) $("#answers").textContent = "Nobody has answered this question.";
  count();
}

$("#next").addEventListener("click", () => {
  const question = [current, ...questions].find(({ answers }) => !answers.every(isMarked));
  if (question !== current) open(question);
  const article = $("#answers .script:not(.done)");
  $("input:checked, input", article).focus({ preventScroll: true });
  article.scrollIntoView({ block: "center" });
});

$("#save").addEventListener("click", () => {
  recall();
  const marks = questions.flatMap(({ name, answers }) =>
    answers.filter(({ given }) => given).map(({ student, given }) => ({ student, question: name, ...given })),
  );
  download(file, JSON.stringify({ ...about, marks }, null, 1), "application/json");
  unsaved = false;
  count();
  $("#progress").append(`Saved as ${file}, among your downloads.`);
  $("#finish").scrollIntoView({ block: "center" });
});

addEventListener("beforeunload", (event) => unsaved && !shelf.works && event.preventDefault());

recall();
for (const question of questions) {
  $("#questions").appendChild(document.createElement("button")).addEventListener("click", () => open(question));
}
if (questions.length) open(questions[0]);
else {
  $("#answers").textContent = "No question asks for an answer in words.";
  for (const part of $$("#guide, #finish, .bar")) part.hidden = true;
}

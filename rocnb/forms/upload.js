// Sends a file to Python one piece at a time, and says how far it has got.
const PIECE = 2 ** 20, PATIENCE_MS = 5000;

function render({ model, el }) {
  const make = (tag, more) => el.appendChild(Object.assign(document.createElement(tag), more));
  const input = make("input", { type: "file", accept: model.get("accept"), hidden: true });
  const button = make("button", { className: "jupyter-widgets jupyter-button widget-button", textContent: "Upload a file…", onclick: () => input.click() });
  const status = make("span", { role: "status", style: "margin-left: 0.6em" });
  // A message is lost if the connection drops. While waiting, only ask how much has arrived:
  // repeating the piece itself would bury a slow computer in copies.
  let hear;
  model.on("msg:custom", (reply) => hear?.(reply));
  const sent = (message, piece) => new Promise((replied) => {
    const id = Math.random(), send = (...pieces) => model.send({ ...message, id }, undefined, pieces), asking = setInterval(() => send(), PATIENCE_MS);
    hear = (reply) => reply.id === id && (clearInterval(asking), replied(reply));
    send(piece);
  });
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    button.disabled = true;
    try {
      const { name, size } = file, upload = Math.random();
      let at = 0, failure;
      do {
        status.textContent = `Copying ${name}: ${Math.round((100 * at) / (size || 1))}%`;
        ({ at, failure } = await sent({ upload, name, size, at }, await file.slice(at, at + PIECE).arrayBuffer()));
        if (failure) return (status.textContent = failure);
      } while (at < size);
      status.textContent = "";
    } catch {
      status.textContent = `“${file.name}” could not be read. Close it in any other program, and try again.`;
    } finally {
      button.disabled = false;
      input.value = ""; // so that the same file can be chosen again, once it has been corrected
    }
  };
}

export default { render };

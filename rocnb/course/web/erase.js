// Says where progress is kept, and offers to erase it.
(window.rocnb ??= {}).erase ??= (() => {
  const { el, fill, button } = rocnb.dom, progress = rocnb.progress;
  const notice = () => {
    const box = el("p.note", { role: "status" });
    const where = progress.kept ? "Your answers are kept in this browser, on this device, and are sent nowhere. "
      : "This browser does not let the page keep anything, so your answers will last only while this tab is open. ";
    const offer = (said = where) => fill(box, said, button("Erase my progress", ask, { class: "plain" }));
    const ask = () => fill(box, "Erase your answers, reads, test and record from every page of the course? ",
      button("Erase", () => (progress.erase(), offer("Erased. "))), " ", button("Keep", () => offer())).lastChild.focus();
    return offer();
  };
  return { notice };
})();

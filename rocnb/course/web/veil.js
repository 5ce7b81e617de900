// Keeps answers out of sight. What follows a prediction is blurred, as far as the next heading or question, until the
// learner commits. What follows a Reveal is hidden, as far as the next section, until its button is pressed.
(window.rocnb ??= {}).veil ??= (() => {
  const { cellsOf } = rocnb.dom;

  // In JupyterLab the cells run one by one, so every question calls this as it appears.
  const refresh = (within) => {
    let prediction, hidden;
    for (const cell of cellsOf(within)) {
      if (cell.querySelector("h2, h3:not(.rocnb-part *), .rocnb-question, .rocnb-onward")) prediction = null;
      if (cell.querySelector("h2, .rocnb-reveal, .rocnb-onward")) hidden = false;
      cell.classList.toggle("rocnb-veiled", Boolean(prediction));
      cell.classList.toggle("rocnb-unrevealed", Boolean(hidden));
      // Nothing blurred is disabled, and using it counts as a skip.
      const skip = prediction?.querySelector(".skip button");
      cell.onpointerup = cell.oninput = cell.onkeyup = skip ? () => skip.click() : null;
      prediction ??= cell.querySelector("[data-undecided]");
      hidden ||= cell.querySelector('.rocnb-reveal [aria-expanded="false"]');
    }
  };

  const update = (within) => {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => refresh(within));
    else refresh(within);
  };
  return { update };
})();

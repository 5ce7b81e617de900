"""Slider to paint: on the site against one frame, and in JupyterLab against `ipywidgets.interact`.

The clock starts at an arrow key on the slider, or at a move of the mouse that drags the line. It stops when
the browser has drawn the frame that holds the new figure, so it includes the wait for that frame to begin.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.jupyterlab import learning
from benchmarks.speed import Line
from rocnb import explorers
from rocnb.report.html import shell

MOVES = 30
FRAME = 1000 / 60

OURS = "from rocnb import explorers\nexplorers.threshold()"
# The same two panels, drawn again by matplotlib at each move.
INTERACT = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from scipy.special import ndtr

@ipywidgets.interact(threshold=(0, 100))
def draw(threshold=45):
    x = np.linspace(0, 100, 101)
    figure, (left, right) = plt.subplots(1, 2, figsize=(6.9, 2.6))
    for centre, side in ((50, 1), (35, -1)):
        bell = side * np.exp(-0.5 * ((x - centre) / 10) ** 2)
        left.fill_between(x, bell, where=x >= threshold)
        left.fill_between(x, bell, where=x <= threshold)
    left.axvline(threshold)
    right.plot(ndtr((35 - x) / 10), ndtr((50 - x) / 10))
    right.plot(ndtr((35 - threshold) / 10), ndtr((50 - threshold) / 10), "o")
    plt.show()
"""

# `window.painted` is the milliseconds from the next event to the end of the frame that shows its effect.
WATCH = """(figure, event) => {
  const look = () => figure.shadowRoot?.querySelector(".readout").textContent
    ?? figure.querySelector("img")?.src;
  const before = look();
  window.painted = new Promise((resolve) => {
    addEventListener(event, ({ timeStamp }) => {
      const frame = () => {
        if (!look() || look() === before) return requestAnimationFrame(frame);
        const after = new MessageChannel();  // a message posted in a frame arrives once that is drawn
        after.port1.onmessage = () => resolve(performance.now() - timeStamp);
        after.port2.postMessage(0);
      };
      requestAnimationFrame(frame);
    }, { once: true, capture: true });
  });
}"""


def lines() -> Iterator[Line]:
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1300})
        page.set_default_timeout(120_000)
        for explorer in (explorers.threshold(), explorers.thousand_people()):
            (scratch / "page.html").write_text(shell("", f"<main>{explorer.html()}</main>"), encoding="utf-8")
            page.goto((scratch / "page.html").as_uri())
            ours = _latency(page, page.locator("[type=range]").first, page.locator("[data-ready]"))
            yield Line(
                f"Slider to paint on the site: {explorer.title}", ours, "one 60 Hz frame", FRAME, 1, "ms"
            )
        (scratch / "page.html").write_text(shell("", explorers.threshold().html()), encoding="utf-8")
        page.reload()
        yield Line("Drag to paint on the site", _drag_latency(page), "one 60 Hz frame", FRAME, 1, "ms")
        with learning(scratch) as server:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = new_notebook(cells=[new_code_cell(OURS), new_code_cell(INTERACT)], metadata=kernel)
            for cell in notebook.cells:
                cell.metadata.jupyter = {"source_hidden": True}
            nbformat.write(notebook, scratch / "course" / "speed.ipynb")
            page.goto(f"{server['url']}lab/tree/speed.ipynb?token={server['token']}")
            page.get_by_text("| Idle").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
            peer = page.locator(".widget-interact")
            peer.locator("img").wait_for()
            ours = _latency(
                page, page.locator(".rocnb-widget .noUi-handle").first, page.locator("[data-ready]")
            )
            # JupyterLab would take the arrow keys from the peer's slider.
            peer.evaluate("box => box.setAttribute('data-lm-suppress-shortcuts', 'true')")
            theirs = _latency(page, peer.locator(".noUi-handle"), peer)
            yield Line("Slider to paint in JupyterLab", ours, "ipywidgets.interact", theirs, 1 / 8, "ms")


def _latency(page: Page, slider: Locator, figure: Locator) -> float:
    """The median over moves to and fro."""
    figure.wait_for()
    slider.focus()
    times = []
    for move in range(MOVES):
        page.wait_for_timeout(150)
        figure.evaluate(WATCH, "keydown")
        page.keyboard.press("ArrowRight" if move % 10 < 5 else "ArrowLeft")
        times.append(page.evaluate("window.painted"))
    return median(times)


def _drag_latency(page: Page) -> float:
    """The same, while the mouse holds the threshold."""
    figure, grip = page.locator("[data-ready]"), page.locator(".grip").first
    grip.hover()
    box, times = grip.bounding_box(), []
    page.mouse.down()
    for move in range(MOVES):
        page.wait_for_timeout(150)
        figure.evaluate(WATCH, "pointermove")
        page.mouse.move(box["x"] + (40 if move % 2 else -40), box["y"])
        times.append(page.evaluate("window.painted"))
    page.mouse.up()
    return median(times)

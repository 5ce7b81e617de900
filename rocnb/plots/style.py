"""What every figure shares: colours, sizes, and the frame of an ROC plot."""

from collections.abc import Callable, Sequence
from functools import wraps
from math import ceil
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from rocnb.plots.labels import breadth, depth, label

# Okabe and Ito's colour-blind-safe palette. Line style and marker repeat the meaning, for greyscale.
DISEASED = "#D55E00"
NON_DISEASED = "#0072B2"
INK = "#222222"
MUTED = "#6B6B6B"
FAINT = "#D9D9D9"
_COLOURS = ("#222222", "#009E73", "#AA4499", "#B8860B", "#3A8FC4", "#882255")
_LINES = ("-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (6, 1.5, 1.2, 1.5)), (0, (2.6, 2.6)), (0, (9, 1.5)))
_MARKERS = "os^DvPX"

# A journal's single and double column, 85 and 175 mm, in inches.
SINGLE = 85 / 25.4
DOUBLE = 175 / 25.4
TALLEST = 230 / 25.4  # which leaves room for a caption on an A4 page
LINE = 0.135  # of text

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "figure.facecolor": "white",
    "figure.dpi": 130,
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
    "svg.hashsalt": "rocnb",
}

P = ParamSpec("P")
R = TypeVar("R")


def styled(plot: Callable[P, R]) -> Callable[P, R]:
    """Draw in the house style, leaving the user's rcParams as they were."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> R:
        with mpl.rc_context(STYLE):
            return plot(*args, **kwargs)

    return draw


@styled
def panels(
    rows: int = 1, columns: int = 1, *, width: float, height: float, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A new figure and its axes, row by row."""
    size = width, min(height, TALLEST)
    figure, grid = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False, **options)
    for ax in grid.flat:
        ax.tick_params(labelsize=STYLE["font.size"], width=0.7, length=3)
    return figure, list(grid.flat)


def tiles(
    count: int, *, columns: int = 0, extra: float = 0.0, tallest: float = 3.0
) -> tuple[Figure, list[Axes]]:
    """Equal panels across a page, or one in a single column. `extra` inches of height hold a legend."""
    columns = columns or (2 if count == 4 else min(count, 3))
    rows, width = ceil(count / columns), DOUBLE if count > 1 else SINGLE
    figure, grid = panels(
        rows, columns, width=width, height=rows * min(width / columns + 0.1, tallest) + extra
    )
    for spare in grid[count:]:
        spare.remove()
    return figure, grid[:count]


def square() -> Axes:
    """The frame of an ROC plot that fills one column."""
    return roc_frame(axes(None, height=SINGLE - 0.06))


def axes(ax: Axes | None, *, width: float = SINGLE, height: float = SINGLE) -> Axes:
    """The caller's axes, or new ones."""
    return panels(width=width, height=height)[1][0] if ax is None else ax


def grow(figure: Any, inches: float) -> None:
    """Make room for more text, as far as a page allows."""
    figure.set_figheight(min(figure.get_figheight() + max(inches, 0), TALLEST))


def titled(grid: Sequence[Axes], names: Sequence[str], *, width: int = 0, **font: Any) -> None:
    """Name each panel, within its own width unless told otherwise. A name may have a second on a new line."""
    figure: Any = grid[0].figure
    rows, columns = figure.axes[0].get_gridspec().get_geometry()
    width = width or int(11 * figure.get_figwidth() / columns) - 3
    among = set("\n".join(names).split("\n"))
    titles = ["\n".join(label(part, width, among) for part in name.split("\n")) for name in names]
    for ax, title in zip(grid, titles, strict=True):
        ax.set_title(title, **font)
        ax.set_anchor("W")  # a square panel that is centred would carry its title off the page
    grow(figure, rows * LINE * (depth(titles) - 1))


def legend_below(figure: Figure, *, title: str = "", stacked: bool = False) -> Figure:
    """One legend in place of the panels' own, where it hides nothing, with each label once."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, names = ax.get_legend_handles_labels()
        entries |= dict(zip(names, handles, strict=True))
        if own := ax.get_legend():
            own.remove()
    if not entries:
        return figure
    handle = 1.6 if len(entries) > 5 and figure.get_figwidth() < DOUBLE else 2.6  # short, to fit two columns
    column = 0.11 + 0.15 * handle + 0.06 * max(map(breadth, "\n".join(entries).split("\n")))  # inches
    rows = len(entries) if stacked else ceil(len(entries) / max(figure.get_figwidth() // column, 1))
    layout: dict[str, Any] = {
        "ncols": ceil(len(entries) / rows),
        "handlelength": handle,
        "columnspacing": 1.2,
    }
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", title=title, **layout)
    wrapped = min(rows * (depth(entries) - 1), "".join(entries).count("\n"))
    grow(figure, LINE * (1.15 * rows + 0.9 * wrapped + bool(title) + 0.8))
    return figure


def legend_clear(ax: Axes) -> Figure:
    """The legend of a lone ROC plot: in the corner under the diagonal if it hides nothing, or else below."""
    figure: Any = ax.figure
    names = "\n".join(ax.get_legend_handles_labels()[1]).split("\n")
    side = figure.get_figwidth() - 0.55  # inches
    left, top = 1 - (0.45 + 0.06 * max(map(breadth, names))) / side, (0.08 + 0.15 * len(names)) / side
    corner = Bbox([[left, 0], [1, top]])
    if ax.child_axes or any(line.get_path().intersects_bbox(corner, filled=False) for line in ax.lines):
        return legend_below(figure)
    if any(names):
        ax.legend(loc="lower right", handlelength=2.6, borderaxespad=0.2)
    return figure


def series(index: int) -> dict[str, Any]:
    """The colour and line style of the test at this position in the study."""
    return {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _LINES[index % len(_LINES)]}


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def roc_frame(ax: Axes) -> Axes:
    """The unit square with its chance line."""
    ax.plot([0, 1], [0, 1], color=FAINT, linewidth=0.8, zorder=0)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    ax.set(xlabel="1 − specificity", ylabel="Sensitivity")
    ax.locator_params(prune="both")  # or a tick is made beyond each end, and never shown
    return ax

"""The scores of the two classes: diseased above the axis, non-diseased below (after Brismar)."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rocnb.plots.bins import bins
from rocnb.plots.labels import breadth, label
from rocnb.plots.style import DISEASED, INK, LINE, NON_DISEASED
from rocnb.stats.curve import Curve
from rocnb.study import Scale

_LETTER = 0.07  # inches
_BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0.3}


def distributions(
    ax: Axes, curve: Curve, scale: Scale, *, cutoff: float | None = None, name: str = "", unit: str = ""
) -> None:
    """Each class as percentages of itself, in the user's units or words, with a line at a stored `cutoff`."""
    figure: Any = ax.figure
    room = (figure.get_figwidth() / figure.axes[0].get_gridspec().ncols - 0.6) / _LETTER
    bars = bins(curve, scale, room)
    if by_category := bars.by_category:
        ax.xaxis.set_inverted(scale.lower)
    for cases, sign, colour, text in (
        (curve.diseased, 1, DISEASED, "Diseased"),
        (curve.non_diseased, -1, NON_DISEASED, "Non-diseased"),
    ):
        ax.stairs(sign * bars.shares(cases), bars.edges, fill=True, color=colour, alpha=0.85, label=text)
        left = (sign > 0) != scale.lower  # each class is thinnest where the other lies
        place: dict[str, Any] = {"ha": "left" if left else "right", "va": "top" if sign > 0 else "bottom"}
        place |= {"transform": ax.transAxes, "color": colour, "bbox": _BACKING}
        ax.text(0.03 if left else 0.99, 0.99 if sign > 0 else 0.035, f"n = {cases.sum():,}", **place)
    if by_category:
        ax.vlines(bars.edges, *ax.dataLim.intervaly, color="white", linewidth=1.5)
    ax.axhline(0, color=INK, linewidth=0.7)
    mark_breaks(ax, bars.breaks)
    if cutoff is not None:
        ax.axvline(bars.line(cutoff), color=INK, linewidth=0.9, linestyle=(0, (3, 2)), zorder=2)

    crowded = len(bars.ticks) * (max(map(breadth, bars.ticks.values())) + 0.5) > room
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(list(bars.ticks), list(bars.ticks.values()), **(slanted if crowded and by_category else {}))
    ax.set_xticks(bars.decades, minor=True)
    said = ", ".join(filter(None, [unit, "log scale" * bars.logarithmic]))
    brackets = label(f"({said})", int(room) + 4) if said else ""
    gap = " " if breadth(name.rpartition("\n")[2] + brackets) <= room + 4 else "\n"
    bottom, top = ax.dataLim.intervaly
    spare = 0.17 * (top - bottom)
    ax.set(ylim=(bottom - spare, top + spare), xlabel=f"{name}{gap}{brackets}".strip(), ylabel="Cases (%)")
    ax.yaxis.set(
        major_locator=MaxNLocator(6, steps=[1, 2, 5, 10]),
        major_formatter=FuncFormatter(lambda y, _: f"{abs(y):g}" if abs(y) <= 100 else ""),
    )


def mark_breaks(ax: Axes, breaks: Iterable[float]) -> None:
    cut: dict[str, Any] = {"ha": "center", "va": "center", "bbox": _BACKING, "zorder": 4}
    for at in breaks:
        ax.text(at, 0, "//", transform=ax.get_xaxis_transform(), gid="break", **cut)


def label_height(ax: Axes) -> float:
    """The inches that a panel's labels need beyond one line of ticks and one of name."""
    slanted = [breadth(tick.get_text()) for tick in ax.get_xticklabels() if tick.get_rotation()]
    return LINE * ax.get_xlabel().count("\n") + 0.55 * _LETTER * max(slanted, default=0)

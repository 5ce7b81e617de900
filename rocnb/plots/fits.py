"""Fitted ROC curves, never without their observed points."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rocnb.plots.roc import label_edges
from rocnb.plots.style import INK, MUTED, axes, roc_frame, styled, tiles, titled
from rocnb.stats.fit import Fit
from rocnb.styles import voice
from rocnb.text import unrounded

_NAMES = {"binormal": "Binormal", "proper": "Proper binormal"}
_LINES: dict[str, dict[str, Any]] = {
    "binormal": {"color": "#AA4499", "linewidth": 2.0},
    "proper": {"color": "#009E73", "linewidth": 1.0},
}
_HATCH: dict[str, Any] = {"facecolor": "none", "edgecolor": "#B5B5B5", "hatch": "\\" * 4, "linewidth": 0}
_RING: dict[str, Any] = {"color": INK, "marker": "o", "linestyle": "", "fillstyle": "none", "markersize": 7}
_MOST_POINTS = 150


@styled
def fitted_roc(*fits: Fit, legend: bool = True, ax: Axes | None = None) -> Axes:
    """Fits to one curve: solid up to the last operating point, and dashed beyond it.

    The extrapolated area is hatched, under the highest of the curves.
    """
    ax = roc_frame(axes(ax))
    curve = fits[0].curve
    edge, reached = curve.last_point
    x, y = curve.false_positive_rate[1:-1], curve.sensitivity[1:-1]
    shown = np.unique(np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int))
    size = 3.5 if len(shown) < 15 else 1.8
    ax.plot(x[shown], y[shown], "o", color=INK, markersize=size, markeredgewidth=0, zorder=4, gid="observed")
    ax.plot(edge, reached, zorder=4, clip_on=False, gid="last", **_RING)
    ax.plot([edge, 1], [reached, 1], ":", color=INK, linewidth=0.9, gid="empirical")

    # Steps are shortest at the ends, where a curve is steepest.
    steps = (1 - np.cos(np.linspace(0, np.pi, 80))) / 2
    measured, beyond = edge * steps, edge + (1 - edge) * steps
    top = np.interp(beyond, [edge, 1], [reached, 1])
    for one in fits:
        if one.shape:
            line, continued = _LINES[one.model], one.shape.sensitivity(beyond)
            name = f"{_NAMES[one.model]}, AUC {unrounded(one.auc, voice().decimals, edges=(1,))}"
            ax.plot(measured, one.shape.sensitivity(measured), label=name, gid=one.model, **line)
            # Matplotlib scales dashes by line width; undoing that keeps the gaps of two curves in step.
            dashes = (0, (5 / line["linewidth"], 3 / line["linewidth"]))
            ax.plot(beyond, continued, linestyle=dashes, gid=f"{one.model}-beyond", **line)
            top = np.maximum(top, continued)
    if reached < 1:
        ax.fill_between(beyond, top, zorder=0.5, gid="extrapolated", **_HATCH)

    backing: dict[str, Any] = {"facecolor": "white", "edgecolor": "none"}
    if not any(one.exists for one in fits):
        note = fill(f"No fit: {fits[0].reason}", 32) if legend else "No fit"
        ax.text(0.97, 0.04, note, ha="right", va="bottom", color=MUTED, bbox=backing | {"pad": 2})
    elif legend:
        ax.legend(loc="lower right", frameon=True, framealpha=1, **backing)
    return ax


@styled
def fitted_panels(curves: Mapping[str, Sequence[Fit]], *, columns: int) -> Figure:
    """One titled panel for the fits to each curve, with one key."""
    figure, grid = tiles(len(curves), columns=columns, extra=0.7)
    titled(grid, list(curves), width=int(12 * figure.get_figwidth() / columns) - 1, fontsize=7.5)
    ticks = {0: "0", 0.5: "0.5", 1: "1"}
    for ax, fits in zip(grid, curves.values(), strict=True):
        fitted_roc(*fits, legend=False, ax=ax)
        for axis in ax.xaxis, ax.yaxis:
            axis.set_ticks(list(ticks), list(ticks.values()))
    label_edges(grid)
    key = [
        Line2D([], [], color=INK, marker="o", linestyle="", markersize=3, label="Observed point"),
        Line2D([], [], label="Last point", **_RING),
        *(Line2D([], [], label=name, **_LINES[model]) for model, name in _NAMES.items()),
        Line2D([], [], color=INK, linestyle=":", linewidth=0.9, label="Empirical continuation"),
        Patch(label="Extrapolated area", **_HATCH),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=3 if columns > 1 else 2)
    return figure

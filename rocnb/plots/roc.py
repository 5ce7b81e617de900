"""Empirical ROC curves, of a test or of its readers, and the panels that hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from rocnb.plots.style import MUTED, marker, roc_frame, series, tiles, titled
from rocnb.stats.curve import Curve, averaged
from rocnb.stats.estimate import Floats
from rocnb.study import Study

_MOST_MARKED = 20  # ratings; the steps of a longer curve show its points


def roc_panels(names: Sequence[str], *, columns: int = 0) -> tuple[Figure, list[Axes]]:
    """A titled ROC frame for each name."""
    figure, grid = tiles(len(names), columns=columns)
    titled(grid, names)
    return figure, list(map(roc_frame, grid))


def label_edges(grid: Sequence[Axes]) -> None:
    """Panels with the same axes need their numbers and names only on the left and at the foot."""
    columns = grid[0].get_gridspec().ncols  # type: ignore[union-attr]
    for place, ax in enumerate(grid):
        for axis, inner in (ax.yaxis, place % columns), (ax.xaxis, place + columns < len(grid)):
            if inner:
                axis.set_label_text("")
                axis.set_tick_params(label1On=False)


def by_specificity(ax: Axes) -> None:
    """Turn an ROC plot round, onto sensitivity-specificity axes."""
    rates = np.linspace(0, 1, 6)
    ax.set_xticks(rates, [f"{1 - rate:.1f}" for rate in rates])
    ax.set(xlim=ax.get_xlim()[::-1], xlabel="Specificity")


def roc(
    ax: Axes,
    curve: Curve,
    index: int,
    *,
    band: tuple[Floats, Floats, Floats] | None = None,
    steps: int = 1200,
    **look: Any,
) -> None:
    """A curve, with its points marked if they are few, in the style of the test at position `index`.

    `band` holds specificities, and the lower and upper limits of sensitivity at each.
    """
    style: dict[str, Any] = series(index) | {"linewidth": 1.2} | look
    if band is not None:
        specificity, low, high = band
        ax.fill_between(1 - specificity, low, high, color=style["color"], alpha=0.13, linewidth=0)
    if len(curve.scores) <= _MOST_MARKED:
        style |= {"markersize": 4.5, "markeredgewidth": 0, "markevery": slice(1, -1)}
        style.setdefault("marker", marker(index))
    shown = curve.thinned(steps)
    ax.plot(shown.false_positive_rate, shown.sensitivity, **style)


def curves_of(study: Study, test: str) -> list[Curve]:
    """One for each reader."""
    return [Curve.from_scores(reads.truth, reads.score) for name, _, reads in study.cells() if name == test]


def average_curve(ax: Axes, study: Study, test: str, name: str) -> None:
    ax.plot(*averaged(curves_of(study, test)), linewidth=1.6, label=name, **series(study.tests.index(test)))


def reader_curves(ax: Axes, study: Study, test: str, *, faint: bool = True) -> None:
    """Each reader's curve, with its observed points if they are few. Faint ones go behind an average."""
    curves = curves_of(study, test)
    shown = [curve.thinned(max(2400 // len(curves), 8)) for curve in curves]
    lines = [np.column_stack([curve.false_positive_rate, curve.sensitivity]) for curve in shown]
    look: dict[str, Any] = {"color": MUTED, "linewidth": 0.5, "alpha": 0.6}
    if not faint:
        look = {"color": series(study.tests.index(test))["color"], "linewidth": 0.7, "alpha": 0.75}
    ax.add_collection(LineCollection(lines, **look), autolim=False)
    points = np.concatenate([line[1:-1] for line in lines])
    dots = "o" if max(len(curve.scores) for curve in curves) <= _MOST_MARKED else ""
    look |= {"marker": dots, "markersize": 2.8 if len(points) <= 100 else 1.5, "markeredgewidth": 0}
    ax.plot(*points.T, linestyle="", **look)
    ax.plot([], [], label="Each reader", **look)

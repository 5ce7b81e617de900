"""Readers or studies as points, with their summary curve, its regions, and paired forest plots."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from rocnb.analysis.results import RATES, Row
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.forest import as_printed, caterpillar, forest
from rocnb.plots.labels import label
from rocnb.plots.style import DISEASED, DOUBLE, INK, legend_below, marker, panels, series, square, styled
from rocnb.stats.estimate import Floats
from rocnb.stats.summary import Summary
from rocnb.text import reader_name, share

_ACROSS = special.expit(np.linspace(-9, 9, 241))  # false-positive rates
_MOST_MARKERS = 5  # up to this many rows, each has its own marker and its name in the legend
_MOST_LINES = 55  # of a forest plot that fits a page
_MOST_PAGED = 220
_CORNER = 0.1
_DIGIT_SPACE = "\u2007"


@styled
def overview(result: SummaryROC) -> Figure:
    """The rows, the curve, and the summary point with its confidence and prediction regions."""
    summary, ax = result.summary, square()

    def draw(ax: Axes) -> None:
        rows_and_curve(result, ax)
        if summary is not None and np.isfinite(summary.mean).all():
            _regions(result, summary, ax)

    magnified(ax, draw, result.tables.points)
    return legend_below(ax.figure.figure)


@styled
def one_test(result: SummaryROC) -> Figure:
    """A review's studies, the summary point with its regions, and the curve as far as the studies reach."""
    ax, summary, points = square(), result.summary, result.tables.points
    assert summary is not None

    def draw(ax: Axes) -> None:
        _rows(result, ax)
        _regions(result, summary, ax)
        if summary.has_curve:
            ax.plot(*_within(points, summary), color=INK, label="Summary curve")

    magnified(ax, draw, points)
    return legend_below(ax.figure.figure)


@styled
def subgroups(result: SummaryROC) -> Figure:
    """Each group's rows, curve, summary point and confidence region."""
    ax, tables = square(), result.grouped
    assert tables is not None
    for index, (name, summary) in enumerate(result.by_group.items()):
        own = tables.points[tables.group == index]
        one_of_several(ax, index, label(name, 28, result.by_group), own, summary)
    return legend_below(ax.figure.figure, title="Group")


def one_of_several(ax: Axes, index: int, name: str, points: Floats, summary: Summary) -> None:
    """The rows, curve, summary point and confidence region of a group or a test, in its own style."""
    style = series(index)
    dots: dict[str, Any] = {"marker": marker(index), "color": style["color"]}
    size: dict[str, Any] = {"markersize": 3 if len(points) > 30 else 4, "markeredgewidth": 0.7}
    ax.plot(*points.T[::-1], linestyle="", markerfacecolor="white", **(dots | size))
    if summary.has_curve:
        ax.plot(*_within(points, summary), **style)
    if np.isfinite(summary.mean).all():
        ax.fill(
            *summary.region(), facecolor=(style["color"], 0.2), edgecolor=style["color"], lw=0.6, zorder=4
        )
    look: dict[str, Any] = dots | {"linestyle": style["linestyle"], "markersize": 6, "zorder": 5}
    ax.plot(*summary.point[::-1], label=name, **look)


def _within(points: Floats, summary: Summary) -> tuple[Floats, Floats]:
    """The curve, as far as the observed sensitivities and specificities both reach."""
    rates = across(points)
    curve = summary.curve(rates)
    seen = (points[:, 0].min() <= curve) & (curve <= points[:, 0].max())
    return rates[seen], curve[seen]


def across(points: Floats) -> Floats:
    """False-positive rates over the observed range, closer together near zero, where a curve is steep."""
    return points[:, 1].min() + np.ptp(points[:, 1]) * np.linspace(0, 1, 200) ** 3


@styled
def paired_forests(result: SummaryROC) -> list[Figure]:
    """Each row's sensitivity and specificity, over the summary. A long review runs to several pages."""
    names = result.tables.names
    pages = ceil(len(names) / _MOST_LINES) if result.unit == "study" and len(names) <= _MOST_PAGED else 1
    size = ceil(len(names) / pages)
    return [_paired_forest(result, names[start : start + size]) for start in range(0, len(names), size)]


def _paired_forest(result: SummaryROC, names: tuple[str, ...]) -> Figure:
    few, last = len(names) <= _MOST_LINES, names[-1] == result.tables.names[-1]
    figure, pair = panels(1, 2, width=DOUBLE, height=0.9 + 0.15 * len(names) if few else 3.2)
    for ax, measure in zip(pair, RATES, strict=True):
        own = [as_printed(result.get(measure, result.test, reader=name)) for name in names]
        pooled, xlabel = as_printed(result.get(f"summary_{measure}")), f"{measure.capitalize()}, %"
        if few:
            lines = _counted(own, pooled if last else None, named=ax is pair[0])
            forest(lines, xlabel=xlabel, summaries=range(len(own), len(lines)), digits=1, ax=ax)
        else:
            caterpillar(own, ("Summary", pooled), units=result.units, xlabel=xlabel, ax=ax)
        for text in (*ax.texts, *ax.get_yticklabels()):  # smaller, to leave room for the intervals
            text.set_fontsize(6.5)
        left = max(ax.get_xlim()[0], -2) if names == result.tables.names else -2
        ax.set_xlim(left, 100 + (100 - left) / 40)
    return figure


def _counted(own: Sequence[Row], pooled: Row | None, *, named: bool) -> list[tuple[str, Row]]:
    """The lines of a forest plot of percentages, each labelled with its counts in a column of their own."""
    counts = [f"{round(one.value * one.n / 100)}/{one.n}" for one in own]
    width = max(map(len, counts)) + 2
    readers = [str(one.reader) for one in own]
    names = [label(reader_name(reader), 24, readers) if named else "" for reader in readers]
    lines = [
        (name.replace("\n", _DIGIT_SPACE * width + "\n") + text.rjust(width, _DIGIT_SPACE), one)
        for name, one, text in zip(names, own, counts, strict=True)
    ]
    if pooled and pooled.exists:
        lines.append(("Summary" + _DIGIT_SPACE * (width - 3) if named else "", pooled))
    return lines


def rows_and_curve(result: SummaryROC, ax: Axes, *, band: bool = True) -> None:
    """Without the band and the gap, this is the readers' part of a figure that has an algorithm in it too."""
    summary, points = result.summary, result.tables.points
    sensitivity, rate = points.mean(axis=0)
    if summary is not None and summary.has_curve:
        seen = across(points)
        name = "Summary curve" if band else "Readers’ summary curve"
        ax.plot(seen, summary.curve(seen), color=INK, zorder=3, label=name)
        name, dashes = "Curve beyond the data", (0, (3, 2.5))
        ax.plot(_ACROSS, summary.curve(_ACROSS), color=INK, linestyle=dashes, linewidth=0.8, label=name)
        if band:
            name = f"{share(result.level)} confidence band"
            ax.fill_between(_ACROSS, *summary.band(_ACROSS), label=name, color=INK, alpha=0.11, linewidth=0)
            ax.plot([rate, rate], [sensitivity, summary.curve(rate)], color=DISEASED, linewidth=1.1, zorder=4)
    _rows(result, ax)
    if len(points) > 1:
        cross: dict[str, Any] = {"markersize": 7, "markeredgecolor": "white", "markeredgewidth": 0.5}
        ax.plot(rate, sensitivity, "X", color=DISEASED, label="Average point", zorder=6, **cross)


def crowded(points: Floats) -> bool:
    return len(points) > 1 and bool(points[:, 1].max() < _CORNER)


def magnified(ax: Axes, draw: Callable[[Axes], None], points: Floats) -> None:
    """Draw; and where the points crowd against the left edge, draw that strip again in an inset."""
    draw(ax)
    if crowded(points):
        inset = ax.inset_axes((0.34, 0.11, 0.63, 0.58))
        draw(inset)
        right = max(1.35 * points[:, 1].max(), 0.01)
        bottom = max(1 - 1.5 * (1 - points[:, 0].min()) - 0.05, 0)
        inset.set(xlim=(-right / 30, right), ylim=(bottom, 1 + (1 - bottom) / 30))
        inset.spines[:].set_visible(True)
        inset.locator_params(nbins=4)
        inset.tick_params(labelsize=7, length=2)
        inset.set_title("Enlarged", fontsize=7, fontweight="normal", loc="right", pad=2)


def _regions(result: SummaryROC, summary: Summary, ax: Axes) -> None:
    colour, level = series(4)["color"], share(result.level)
    y, x = summary.point
    ax.plot(x, y, "D", color=colour, markeredgecolor=INK, markersize=6, zorder=6, label="Summary point")
    if not np.isfinite(summary.mean).all():
        return
    ax.fill(*summary.region(), facecolor=(colour, 0.2), edgecolor=colour, label=f"{level} confidence region")
    ax.plot(*summary.region(prediction=True), ":", color=colour, label=f"{level} prediction region")


def _rows(result: SummaryROC, ax: Axes) -> None:
    tables = result.tables
    look: dict[str, Any] = {"facecolor": "white", "edgecolor": INK, "linewidth": 0.8, "zorder": 5}
    if len(tables.names) <= _MOST_MARKERS:
        for index, (name, point) in enumerate(zip(tables.names, tables.points, strict=True)):
            shown = label(reader_name(name), 28, tables.names)
            ax.scatter(point[1], point[0], 24, marker=marker(index), label=shown, **look)
        return
    # Area follows the square root of size, so that the smallest study stays visible beside the largest.
    size = np.sqrt(tables.total.sum(axis=1))
    area = np.clip(size / np.median(size), 0.3, 4) * (20 if len(size) <= 100 else 5)
    look |= {"facecolor": ("white", 0.6), "zorder": 2.5}
    ax.scatter(tables.points[:, 1], tables.points[:, 0], area, label=result.units.capitalize(), **look)

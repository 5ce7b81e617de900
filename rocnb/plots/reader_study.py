"""The panelled figures of a reader study."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocnb.analysis.comparisons import contrasts, main_test
from rocnb.analysis.results import RATES, Results
from rocnb.plots.forest import MOST_READERS, differences, reader_forest
from rocnb.plots.labels import label, paired, with_area
from rocnb.plots.roc import average_curve, reader_curves, roc_panels
from rocnb.plots.style import (
    DOUBLE,
    INK,
    MUTED,
    legend_below,
    legend_clear,
    marker,
    panels,
    roc_frame,
    series,
    square,
    styled,
    tiles,
)
from rocnb.stats.estimate import Floats
from rocnb.study import Study
from rocnb.styles import voice
from rocnb.text import named, reader_name

MOST_CURVES, MOST_MOVES = 9, 6  # panels
MOST_AVERAGES = 6


@styled
def overview(study: Study, aucs: Results) -> Figure:
    """Each test's reader-averaged curve, in one panel. A sole test has its readers' curves behind it."""
    ax, sole = square(), len(study.tests) == 1
    if sole:
        reader_curves(ax, study, study.reference)
    tests = study.tests[:MOST_AVERAGES]
    among = [named(test) for test in tests]
    for test in tests:
        name = with_area("Average" if sole else named(test), aucs.get("auc", test).value, 38, among)
        average_curve(ax, study, test, name)
    return legend_clear(ax)


def by_reader(
    study: Study, results: Results, measure: str, *, xlabel: str, margin: float | None = None
) -> Figure:
    """A forest plot of the readers, or of each pair of tests."""
    pairs, digits = contrasts(study.tests), voice().change_decimals
    if not pairs:
        ax = reader_forest(
            results, measure, study.reference, xlabel=xlabel, null=None, digits=voice().decimals
        )
    elif shows_readers(study, results, measure):
        ax = reader_forest(results, measure, main_test(study), xlabel=xlabel, margin=margin, digits=digits)
    else:
        found = [(pair, one) for pair in pairs if (one := results.find(measure, pair))]
        lines = [(_minus(study, *pair, rows=len(found)), one) for pair, one in found]
        ax = differences(lines, xlabel=xlabel, margin=margin, digits=digits)
    return ax.figure.figure


def _minus(study: Study, new: str, reference: str, *, rows: int) -> str:
    """The name of a difference, on fewer lines the more `rows` there are."""
    among = [named(test) for test in study.tests]
    if rows > MOST_READERS:
        return " − ".join(label(named(test), 18, among, lines=1) for test in (new, reference))
    return paired(named(new), "−", named(reference), 22, among, lines=min(MOST_READERS // rows, 3))


def shows_readers(study: Study, results: Results, measure: str) -> bool:
    """Whether there is one main result, and each reader has a value of it."""
    rows = results.select(measure, main_test(study), reader=None)
    return len(study.tests) <= 2 and any(one.reader for one in rows)


@styled
def paired_forest(study: Study, calls: Results) -> Figure:
    """Each reader's sensitivity and specificity under one test, or their differences between two."""
    figure, pair = panels(1, 2, width=DOUBLE, height=0.9 + 0.16 * min(len(study.readers), MOST_READERS))
    for measure, ax in zip(RATES, pair, strict=True):
        xlabel, null = f"{measure.capitalize()}, %", None
        if len(study.tests) > 1:
            xlabel, null = f"Difference in {measure}\n(percentage points)", 0
        reader_forest(calls, measure, main_test(study), xlabel=xlabel, null=null, ax=ax)
    return figure


@styled
def curves_by_test(study: Study) -> Figure:
    figure, grid = roc_panels([named(test) for test in study.tests[:MOST_CURVES]])
    for test, ax in zip(study.tests, grid, strict=False):
        reader_curves(ax, study, test, faint=False)
    return figure


@styled
def moves(study: Study, calls: Results) -> Figure:
    """The readers' operating points; or a panel for their move from the reference to each other test."""
    pairs: list[tuple[str, ...]] = [(study.reference, new) for new in study.tests[1 : MOST_MOVES + 1]]
    shown = pairs or [study.tests]
    figure, grid = tiles(len(shown))
    for index, (tests, ax) in enumerate(zip(shown, grid, strict=True), 1):
        _operating_points(roc_frame(ax), calls, tests, index, among=study.tests[: MOST_MOVES + 1])
    return legend_below(figure) if pairs else figure


def _operating_points(
    ax: Axes, calls: Results, tests: Sequence[str], index: int, among: Sequence[str]
) -> None:
    """Each reader's point under one test, or an arrow from it to the point under a second.

    `calls` holds the rows for sensitivity and specificity, and `index` is the second test's place in the
    study. The axes close in on the points. `among` are the tests that share a legend.
    """
    places = []
    for test, place in zip(tests, (0, index), strict=False):
        found, cleared = (_by_reader(calls, measure, test) for measure in RATES)
        points = {reader: (1 - cleared[reader], found[reader]) for reader in found}
        places.append(points)
        style = {"linestyle": "", "marker": marker(place), "color": series(place)["color"]}
        style |= {"markerfacecolor": "white"} if len(tests) > 1 and not place else {}
        each = np.array([at for reader, at in points.items() if reader]).T
        ax.plot(*each, markersize=3.5, label=label(named(test), 36, among), **style)
        ax.plot(*points[""], markersize=8, markeredgewidth=1.5, zorder=4, **style)
    for reader in [name for name in places[0] if name in places[-1]] if len(tests) > 1 else ():
        start, end = places[0][reader], places[1][reader]
        look = {"color": MUTED, "linewidth": 0.6, "shrinkA": 2, "shrinkB": 2}
        look |= {} if reader else {"color": INK, "linewidth": 1.8, "shrinkA": 4, "shrinkB": 4}
        if start != end:
            arrow = {"arrowstyle": "-|>", "mutation_scale": 7, **look}
            ax.annotate("", end, start, arrowprops=arrow, zorder=2 if reader else 5, in_layout=False)
    if len(tests) == 1 and len(places[0]) <= 4:  # few enough to name
        for reader, at in places[0].items():
            name = label(reader_name(reader), 22, list(places[0]), lines=1) if reader else "Average"
            ax.annotate(name, at, (0, 6), textcoords="offset points", ha="center", fontsize="small")
    x, y = np.array([at for points in places for at in points.values()]).T
    ax.set(xlim=_around(x), ylim=_around(y), aspect="auto", box_aspect=1)
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])


def _around(values: Floats) -> tuple[float, float]:
    side = min(max(float(np.ptp(values)), 0.15) * 1.25, 1.0)
    start = float(np.clip((values.min() + values.max() - side) / 2, 0, 1 - side))
    return start - side / 30, start + side * 31 / 30


def _by_reader(results: Results, measure: str, test: str) -> dict[str, float]:
    return {str(one.reader): one.value for one in results.select(measure, test, reader=None)}

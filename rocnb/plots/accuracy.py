"""The panelled figures of a study with one reader."""

from collections.abc import Mapping, Sequence
from math import ceil, nan

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocnb.analysis.accuracy import BandedCurve
from rocnb.analysis.operating_points import DECLARED, OperatingPoints, Point
from rocnb.analysis.results import RATES, Results, Row
from rocnb.plots.distributions import distributions, label_height
from rocnb.plots.forest import differences as difference_plot
from rocnb.plots.labels import label, with_area
from rocnb.plots.predictive_values import predictive_values
from rocnb.plots.roc import by_specificity, roc, roc_panels
from rocnb.plots.style import grow, legend_below, legend_clear, marker, series, square, styled, tiles, titled
from rocnb.study import Study

Curves = Mapping[tuple[str, str], BandedCurve]
MOST_PANELS = 6


@styled
def overview(study: Study, curves: Curves, aucs: Results, points: OperatingPoints) -> Figure:
    """The tests' curves in one panel, with a ring at each declared cut-off. A sole test has its band."""
    ax, tests = square(), study.tests[:MOST_PANELS]
    for index, test in enumerate(tests):
        name = label(test, 38, tests)
        if not study.is_yes_no(test):
            name = with_area(test, aucs.get("auc", test).value, 38, tests)
        _draw(study, test, curves, points, ax, index, name=name, band=len(study.tests) == 1)
    for point in points.points:
        if point.origin == DECLARED and point.test in tests and not study.is_yes_no(point.test):
            _ring(points, point, ax, tests.index(point.test))
    return legend_clear(ax)


def differences(lines: Sequence[tuple[str, Row]], *, xlabel: str, margin: float | None = None) -> Figure:
    """A line for each named difference, against zero and any margin."""
    names = [name for name, _ in lines]
    shown = [(label(name, 44, names, lines=4), one) for name, one in lines]
    return difference_plot(shown, xlabel=xlabel, margin=margin).figure.figure


@styled
def results_by_class(
    study: Study, curves: Curves, points: OperatingPoints, tests: Sequence[str], units: Mapping[str, str]
) -> Figure:
    """A panel for each test's results in the two classes, with a line at its cut-off."""
    columns = 2 if len(tests) == 4 else min(len(tests), 3)
    rows = ceil(len(tests) / columns)
    figure, grid = tiles(len(tests), tallest=2.3)
    for place, (test, ax) in enumerate(zip(tests, grid, strict=True)):
        point = None if study.is_yes_no(test) else points.main(test)
        distributions(
            ax,
            curves[test, ""].curve,
            study.scale(test),
            cutoff=point.cutoff if point else None,
            name=label(test, 26 if columns == 3 else 42, tests),
            unit=units.get(test, ""),
        )
        if place % columns:
            ax.set_ylabel("")
    grow(figure, rows * max(map(label_height, grid)))
    return legend_below(figure, stacked=columns == 1)


@styled
def bands(study: Study, curves: Curves, points: OperatingPoints, tests: Sequence[str]) -> Figure:
    """A panel for each test's confidence band, on sensitivity-specificity axes."""
    figure, grid = roc_panels(tests)
    for test, ax in zip(tests, grid, strict=True):
        index = study.tests.index(test)
        _draw(study, test, curves, points, ax, index, band=True)
        if point := points.main(test):
            _ring(points, point, ax, index)
        by_specificity(ax)
    return figure


@styled
def across_prevalence(points: OperatingPoints, shown: Sequence[Point]) -> Figure:
    """Predictive values against prevalence, a panel for each cut-off."""
    figure, grid = tiles(len(shown))
    titled(grid, [point.test for point in shown])
    for point, ax in zip(shown, grid, strict=True):
        ill, well = (points.at(point, measure).n for measure in RATES)
        ratios = points.at(point, "lr_positive"), points.at(point, "lr_negative")
        predictive_values(ax, *ratios, sample=ill / (ill + well), stated=points.prevalence)
    return legend_below(figure)


@styled
def by_group(study: Study, curves: Curves, points: OperatingPoints) -> Figure:
    """A panel for each test, with a curve for each group."""
    tests, groups = study.tests[:MOST_PANELS], study.groups[:MOST_PANELS]
    figure, grid = roc_panels(tests)
    for test, ax in zip(tests, grid, strict=True):
        for index, group in enumerate(groups):
            if (test, group) in curves:
                _draw(study, test, curves, points, ax, index, group=group, name=label(group, 36, groups))
    return legend_below(figure, title="Group")


def _draw(
    study: Study,
    test: str,
    curves: Curves,
    points: OperatingPoints,
    ax: Axes,
    index: int,
    *,
    group: str = "",
    name: str = "",
    band: bool = False,
) -> None:
    """A curve; or for a yes/no test, which has none, its one point with both intervals."""
    point = points.main(test)
    if point is None or not study.is_yes_no(test):
        curve, limits = curves[test, group]
        roc(ax, curve, index, band=limits if band else None, label=name)
        return
    y, specificity = (points.at(point, measure, group=group) for measure in RATES)
    x, colour = specificity.scaled(-1, 1), series(index)["color"]
    ax.plot(
        [x.low, x.high, nan, x.value, x.value], [y.value, y.value, nan, y.low, y.high], color=colour, lw=0.9
    )
    ax.plot(x.value, y.value, marker(index), color=colour, markersize=5, label=name)


def _ring(points: OperatingPoints, point: Point, ax: Axes, index: int) -> None:
    sensitivity, specificity = (points.at(point, measure).value for measure in RATES)
    x, colour = 1 - specificity, series(index)["color"]
    ax.plot(x, sensitivity, "o", color=colour, markersize=9, fillstyle="none", clip_on=False, gid="cut-off")

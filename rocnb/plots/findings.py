"""Several findings in one figure: an ROC panel for each."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocnb.analysis.algorithms import sides
from rocnb.analysis.findings import ByFinding
from rocnb.analysis.results import Results
from rocnb.plots.labels import label
from rocnb.plots.roc import curves_of, label_edges, roc, roc_panels
from rocnb.plots.style import INK, legend_below, marker, series, styled
from rocnb.stats.curve import Curve, averaged
from rocnb.study import Study
from rocnb.text import named, reader_name

MOST_PANELS = 20
MOST_MARKED = 6  # readers, for each to have a marker of their own
_CORNERS = (0.01, 0.03, 0.05, 0.1, 0.2)  # of the false-positive rate


@styled
def by_finding(result: ByFinding) -> Figure:
    """Each test's or algorithm's curve, and every operating point. All the panels have the same axes."""
    parts = dict(list(result.parts.items())[:MOST_PANELS])
    figure, grid = roc_panels(list(parts), columns=4 * (len(parts) > 9))
    reach, lowest = corner(result)
    across, up = (-0.03 * reach, 1.02 * reach), (lowest - 0.02 * (1 - lowest), 1 + 0.04 * (1 - lowest))
    for (name, part), ax in zip(parts.items(), grid, strict=True):
        _panel(part, result.each[name], ax)
        ax.set(xlim=across, ylim=up, aspect="auto", box_aspect=1)
        ax.locator_params(nbins=6 if reach == 1 else 4, steps=[1, 2, 5, 10])
    label_edges(grid)
    return legend_below(figure)


def corner(result: ByFinding) -> tuple[float, float]:
    """The greatest false-positive rate and least sensitivity to show. Accurate tests fill only a corner."""
    rates, found = [0.0], [1.0]
    for name, part in result.parts.items():
        for side, test in _each(part):
            for rate, sensitivity in _points(side, test, result.each[name]).values():
                rates.append(rate)
                found.append(sensitivity)
            rates += [one.false_positive_rate[one.sensitivity >= 0.9].min() for one in _curves(side, test)]
    reach = next((limit for limit in _CORNERS if max(rates) <= limit), 1.0)
    return reach, 0.0 if reach == 1 or min(found) < 0.45 else 0.4


def _curves(side: Study, test: str) -> list[Curve]:
    return [] if side.is_yes_no(test) else curves_of(side, test)


def _points(side: Study, test: str, results: Results) -> dict[str, tuple[float, float]]:
    """By reader, or under "" for a test with no readers."""
    points = {}
    for reader in side.readers if len(side.readers) > 1 else ("",):
        if found := results.find("sensitivity", test, reader=reader):
            points[reader] = 1 - results.get("specificity", test, reader=reader).value, found.value
    return points


def _each(part: Study) -> list[tuple[Study, str]]:
    return [(side, test) for side in sides(part) for test in side.tests]


def _panel(part: Study, results: Results, ax: Axes) -> None:
    shown = _each(part)
    names = [named(test) for _, test in shown]
    for index, (side, test) in enumerate(shown):
        curves, points, style = _curves(side, test), _points(side, test, results), series(index)
        name = label(names[index], 28, names)
        if len(curves) > 1:
            ax.plot(*averaged(curves), label=f"{name}, average curve", linewidth=1.1, **style)
        elif curves:
            roc(ax, curves[0], index, steps=2000, label=name, linewidth=1.1, marker="")
        dots: dict[str, Any] = {"linestyle": "", "color": style["color"], "zorder": 3, "clip_on": False}
        if "" in points:
            whose = f"{name} at its cut-off" if curves else name
            ax.plot(*points[""], marker=marker(index), markersize=5.5, label=whose, **dots)
        elif points and len(points) <= MOST_MARKED and sum(len(one.readers) > 1 for one, _ in shown) == 1:
            for place, (reader, point) in enumerate(points.items()):
                own: dict[str, Any] = dots | {"color": series(place + 1)["color"] if place < 5 else INK}
                whose = label(reader_name(reader), 28, side.readers)
                ax.plot(*point, marker=marker(place), markersize=5, fillstyle="none", label=whose, **own)
        elif points:
            each = np.array(list(points.values())).T
            ax.plot(*each, marker=marker(index), fillstyle="none", label=f"{name}, each reader", **dots)

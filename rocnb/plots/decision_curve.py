"""Decision curves, beside treating everyone and treating no one."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rocnb.analysis.decision_curve import THRESHOLDS, DecisionCurves
from rocnb.plots.labels import label
from rocnb.plots.style import MUTED, legend_below, series, styled, tiles, titled
from rocnb.text import count

_MOST_PANELS = 3


@styled
def by_cohort(results: DecisionCurves) -> Figure:
    """A panel for each set of cases that has a risk; and if they differ, one for the cases in all of them."""
    study = results.study
    shown = [(results, tests) for tests in results.cohorts if any(study.scale(one).risk for one in tests)]
    if common := results.common:
        shown = [pair for pair in shown if len(study.reads(pair[1][0]).case) > len(common.study.truth)]
        shown = [*shown[: _MOST_PANELS - 1], (common, common.cohorts[0])]
    figure, grid = tiles(len(shown := shown[:_MOST_PANELS]))
    for (own, tests), ax in zip(shown, grid, strict=True):
        _curves(ax, own, tests, among=study.tests)
    if len(results.cohorts) > 1:
        titles = [
            count(len(own.study.reads(tests[0]).case), "case") + " with every result" * (own is common)
            for own, tests in shown
        ]
        titled(grid, titles)
    return legend_below(figure)


def _curves(ax: Axes, results: DecisionCurves, tests: Sequence[str], among: Sequence[str]) -> None:
    """The curves of tests on the same cases. One or two get their confidence bands."""
    first = results.curves[tests[0]]
    for test in tests:
        style = series(among.index(test))
        ax.plot(THRESHOLDS, results.curves[test].benefit, label=_strategy(results, test), **style)
        if len(tests) <= 2:
            low, high = np.array([(one.low, one.high) for one in results.select("decision_curve", test)]).T
            ax.fill_between(THRESHOLDS, low, high, color=style["color"], alpha=0.13, linewidth=0)
    ax.plot(THRESHOLDS, first.treat_all, color=MUTED, linewidth=0.9, linestyle=(0, (2, 2)), label="Treat all")
    ax.axhline(0, color=MUTED, linewidth=0.9, label="Treat none")
    # The axis ends soon after the last curve first falls to nothing; what follows is noise.
    useful = np.any([results.curves[test].benefit > first.prevalence / 50 for test in tests], axis=0)
    right = min(max(THRESHOLDS[~useful].min(initial=1), first.prevalence) * 1.25, 1.0)
    ax.set(xlim=(0, max(right, 0.1)), ylim=(-0.25 * first.prevalence, 1.3 * first.prevalence))
    ax.set(xlabel="Risk threshold for treatment", ylabel="Net benefit (net true positives per case)")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _strategy(results: DecisionCurves, test: str) -> str:
    """A test's name; and if its scores are not risks, the cut-off that makes them yes or no."""
    study, name = results.study, label(test, 32, results.curves)
    scale, cutoff = study.scale(test), study.threshold(test)
    if scale.risk or cutoff is None or study.is_yes_no(test):
        return name
    return name + ("\n" if len(name) > 20 else " ") + label(f"({scale.rule(cutoff)})")

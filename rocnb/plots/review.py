"""A systematic review's tests side by side, and Deeks' funnel plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator

from rocnb.analysis.summary_comparison import in_both
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.labels import label
from rocnb.plots.roc import roc_panels
from rocnb.plots.style import DOUBLE, FAINT, INK, axes, legend_below, roc_frame, styled
from rocnb.plots.summary_roc import one_of_several
from rocnb.stats.funnel import Funnel

_MOST_TOGETHER = 3


@styled
def tests(each: Sequence[SummaryROC]) -> Figure:
    """A few tests on one plot, with each study's results joined; or many, in a panel each."""
    names, together = [one.test for one in each], len(each) <= _MOST_TOGETHER
    if together:
        grid = [roc_frame(axes(None, width=DOUBLE, height=4.8))]
    else:
        grid = roc_panels(names, columns=3 + (len(each) > 9))[1]
    if joins_studies(each):
        both = in_both(each[0].tables, each[1].tables)
        ends = np.stack([one.tables.only(both).points[:, ::-1] for one in each], axis=1)
        grid[0].add_collection(LineCollection(list(ends), colors=FAINT, linewidths=0.6, zorder=1))
    for index, one in enumerate(each):
        assert one.summary is not None
        ax, style = (grid[0], index) if together else (grid[index], 0)
        one_of_several(ax, style, label(one.test, 28, names), one.tables.points, one.summary)
    figure = grid[0].figure.figure
    return legend_below(figure) if together else figure


def joins_studies(each: Sequence[SummaryROC]) -> bool:
    return len(each) == 2 and bool(in_both(each[0].tables, each[1].tables))


@styled
def funnel(found: Funnel) -> Axes:
    ax = axes(None, height=2.8)
    ax.plot(np.exp(found.log_odds_ratio), found.smallness, "o", color=INK, markerfacecolor="white", mew=0.8)
    ends = np.array([found.smallness.min(), found.smallness.max()])
    ax.plot(np.exp(found.intercept + found.slope.value * ends), ends, "--", color=INK, linewidth=1)
    ax.set(xscale="log", xlabel="Diagnostic odds ratio", ylabel="1 / √(effective sample size)")
    ax.set_ylim(1.08 * ends[1], 0)
    decades = np.ptp(np.log10(ax.get_xlim()))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.5 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    ax.minorticks_off()
    return ax

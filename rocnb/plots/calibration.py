"""Observed against predicted risk."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rocnb.plots.style import FAINT, INK, MUTED, NON_DISEASED, legend_below, styled, tiles, titled
from rocnb.stats.calibration import Calibration

MOST_PANELS = 6


@styled
def by_test(each: Mapping[str, Calibration]) -> Figure:
    names = list(each)[:MOST_PANELS]
    figure, grid = tiles(len(names))
    for name, ax in zip(names, grid, strict=True):
        _calibration(ax, each[name])
    titled(grid, names)
    return legend_below(figure)


def _calibration(ax: Axes, found: Calibration) -> None:
    """The axes stop where the risks do, so that a rare disease is not drawn in one corner."""
    risk, observed, low, high = np.array([(at, one.value, one.low, one.high) for at, one in found.groups]).T
    top = max(risk.max(), high.max())
    ax.plot([0, 1], [0, 1], color=MUTED, linewidth=0.9, linestyle=(0, (2, 2)), label="Perfect")
    if curve := found.curve:
        ax.plot(curve.risk, curve.observed, color=NON_DISEASED, label="Smooth curve")
        ax.fill_between(curve.risk, curve.low, curve.high, color=NON_DISEASED, alpha=0.15, linewidth=0)
        top = max(top, curve.risk.max(), curve.observed.max())
    ax.vlines(risk, low, high, color=INK, linewidth=0.7)
    ax.plot(risk, observed, "o", color=INK, markersize=3, label="Groups")
    top = min(1.1 * top, 1)
    counts, edges = np.histogram(found.risks, bins=25, range=(0, top))
    floor = -0.12 * top
    heights = floor + 0.1 * top * counts / max(counts.max(), 1)
    ax.stairs(heights, edges, baseline=floor, fill=True, facecolor=FAINT, edgecolor=MUTED, linewidth=0.4)
    ax.set(xlim=(-0.02 * top, 1.02 * top), ylim=(floor, 1.02 * top), aspect="equal")
    ax.set(xlabel="Predicted risk", ylabel="Observed proportion")
    ticks = [tick for tick in ax.get_yticks() if 0 <= tick <= 1.02 * top]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks)
        axis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.2 else None))

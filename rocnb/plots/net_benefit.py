"""Net benefit against the weight, and the map of which test wins."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rocnb.analysis.net_benefit import NetBenefit
from rocnb.plots.labels import depth, label, paired
from rocnb.plots.style import INK, LINE, MUTED, styled, tiles
from rocnb.stats.estimate import Floats
from rocnb.stats.net_benefit import exchange_rate
from rocnb.text import named

# From exchange rates to net benefit and its limits, as `Tradeoff.band`.
Band = Callable[[Floats], tuple[Floats, Floats, Floats]]

WEIGHT_LABEL = "W: false alarms worth one more true positive"
_WEIGHTS, _PREVALENCES = (0.1, 2250.0), (0.001, 0.9)
_KEY_WIDTH = 22  # letters
_LOOKS: dict[int, dict[str, Any]] = {
    1: {"facecolor": "#7CCBB0"},
    0: {"facecolor": "#EBEBEB"},
    -1: {"facecolor": "#F3DDEF", "hatch": "////", "edgecolor": "#C993C0"},
}


@styled
def overview(results: NetBenefit, tests: Sequence[str]) -> Figure:
    """Each test's map; and with a prevalence, its net benefit against the weight beside that."""
    weight, prevalence, reference = results.weight, results.prevalence, named(results.study.reference)
    among = [reference, *map(named, tests)]
    extra = 2 * LINE * depth([label(name, _KEY_WIDTH, among) for name in among])
    figure, grid = tiles(len(tests), extra=extra) if prevalence is None else tiles(2 * len(tests), columns=2)
    each = iter(grid)
    for new in tests:
        band = results.tradeoffs[new].band
        if prevalence is not None:
            _against_weight(ax := next(each), band, weight, prevalence)
            ax.set_title(paired(named(new), "over", reference, 30, among))
        verdict_map(ax := next(each), band, (named(new), reference), among, weight, prevalence)
        if prevalence is None and len(tests) > 2:
            ax.set_xlabel("W")  # there is no room to say what it is
    return figure


def _against_weight(ax: Axes, band: Band, weight: float | None, prevalence: float) -> None:
    """Net benefit with its confidence band at one prevalence, and a mark at `weight`."""
    weights = np.geomspace(*weight_axis(ax, weight), 300)
    value, low, high = band(exchange_rate(weights, prevalence))
    ax.axhline(0, color=MUTED, linewidth=0.7)
    ax.fill_between(weights, low, high, color=INK, alpha=0.13, linewidth=0)
    ax.plot(weights, value, color=INK)
    # Net benefit runs off to infinity as W falls, so the scale is set by where it settles.
    reach = max(1.6 * max(abs(low[-1]), abs(high[-1])), 0.01)
    if weight is not None:
        at, lower, upper = band(exchange_rate(weight, prevalence))
        ax.plot([weight, weight], [lower, upper], color=INK, linewidth=1)
        ax.plot(weight, at, "o", color=INK, markerfacecolor="white", markersize=5)
        reach = max(reach, 1.15 * float(max(abs(lower), abs(upper))))
    ax.set(ylim=(-reach, reach), ylabel="Net benefit")


def verdict_map(
    ax: Axes,
    band: Band,
    tests: tuple[str, str],
    among: Sequence[str] = (),
    weight: float | None = None,
    prevalence: float | None = None,
) -> None:
    """Over weights and prevalences: where the interval for net benefit is above zero, below it, or holds it.

    The verdict depends only on the exchange rate, so each region lies between two curves of equal rate.
    `tests` are the new one and the reference.
    """
    weights = np.geomspace(*weight_axis(ax, weight), 60)
    least, most = min(_PREVALENCES[0], (prevalence or 1) / 1.5), max(_PREVALENCES[1], prevalence or 0)
    rates = np.geomspace(exchange_rate(weights[-1], most), exchange_rate(weights[0], least), 4000)
    value, low, high = band(rates)
    verdicts = (low > 0).astype(int) - (high < 0)

    def along(rate: float) -> Floats:
        return 1 / (1 + rate * weights)

    start = 0
    for verdict, run in groupby(verdicts):
        end = min(start + len(list(run)), len(rates) - 1)
        ax.fill_between(weights, along(rates[start]), along(rates[end]), linewidth=0, **_LOOKS[verdict])
        start = end
    new, reference = (label(name, _KEY_WIDTH, among or tests) for name in tests)
    names = {1: f"{new} better", 0: "Cannot tell", -1: f"{reference} better"}
    keys: list[Any] = [Patch(linewidth=0, label=names[one], **look) for one, look in _LOOKS.items()]
    if value[0] * value[-1] < 0:
        even = rates[np.argmax(value * value[0] <= 0)]
        keys += ax.plot(
            weights, along(even), color=INK, linestyle=(0, (4, 2)), linewidth=1, label="Break-even"
        )
    if weight is not None and prevalence is not None:
        ax.plot(weight, prevalence, "o", color=INK, markerfacecolor="white", markersize=6, clip_on=False)
    elif weight is not None:
        ax.axvline(weight, color=INK, linewidth=0.8)
    elif prevalence is not None:
        ax.axhline(prevalence, color=INK, linewidth=0.8)
    ax.set(yscale="log", ylabel="Prevalence")
    marks = 1e-5, 1e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5
    ax.set_yticks(marks, [f"{100 * mark:g}%" for mark in marks])
    ax.set_ylim(least, most)
    ax.yaxis.minorticks_off()
    ax.legend(
        handles=keys,
        loc="lower left",
        bbox_to_anchor=(0, 1.02),
        ncols=2 if len(new + reference) <= 16 else 1,
        borderaxespad=0,
        borderpad=0,
        columnspacing=0.8,
        handlelength=1.4,
        handletextpad=0.5,
    )


def weight_axis(ax: Axes, weight: float | None) -> tuple[float, float]:
    """A log scale of W that reaches the user's own, and its ends."""
    ends = min(_WEIGHTS[0], weight or 1), max(_WEIGHTS[1], weight or 1)
    ax.set(xscale="log", xlim=ends, xlabel=WEIGHT_LABEL)
    marks = [10.0**power for power in range(-4, 6) if ends[0] <= 10.0**power <= ends[1]]
    ax.set_xticks(marks, [f"{mark:,g}" for mark in marks])
    ax.minorticks_off()
    return ends

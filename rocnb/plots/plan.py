"""What more cases, or more readers, would buy."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from rocnb.analysis.plan import PowerPlan, Size
from rocnb.analysis.precision import PrecisionPlan
from rocnb.plots.style import DOUBLE, INK, MUTED, axes, series, styled
from rocnb.text import ci, share

TITLES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "auc": "AUC"}
_NAMES = {"auc": "AUC {:g}", "correlation": "Correlation {:g}", "readers": "{} readers"}
_THOUSANDS = FuncFormatter(lambda value, _: f"{value:,.0f}")


@styled
def power_curves(plan: PowerPlan, *, ax: Axes | None = None) -> Axes:
    """Power against cases, for the chosen assumptions and up to three others."""
    ax = axes(ax, width=0.7 * DOUBLE, height=2.9)
    aim, values = plan.aim, list(plan.needs)
    spread = [values[1], values[len(values) // 2], values[-1]] if len(values) > 4 else values
    shown = sorted({plan.chosen, *spread}, reverse=True)
    marked = [size for size in (aim.size, plan.needed) if size]
    # With nothing to mark, the axis suits the most favourable assumption that has a size.
    in_view = marked or [size for size in plan.needs.values() if size][-1:]
    least = aim.mix.holding(Size(2, 2)).cases
    most = max(2.5 * max((size.cases for size in in_view), default=500), 2 * least)
    cases = np.unique(np.linspace(least, most, 80).round())
    ill, others = aim.mix.prevalence, iter(range(1, 5))
    for value in shown:
        power = [plan.power_at(value, Size(k * ill, k * (1 - ill))) for k in cases]
        style = series(0) | {"linewidth": 2} if value == plan.chosen else series(next(others))
        ax.plot(cases, power, label=_NAMES[plan.varied].format(value), **style)
    ax.axhline(aim.target, color=MUTED, linewidth=0.6, zorder=0)
    if marked:
        ax.plot(marked[0].cases, plan.power_at(plan.chosen, marked[0]), "o", color=INK, markersize=6)
    ax.set(xlim=(0, cases[-1]), ylim=(0, 1.02), xlabel="Cases in all", ylabel="Power")
    ax.xaxis.set_major_formatter(_THOUSANDS)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    if len(shown) > 1:
        ax.legend(loc="best", handlelength=2.6)
    return ax


@styled
def readers_against_cases(plan: PowerPlan, *, ax: Axes | None = None) -> Axes:
    """The cases that each number of readers needs. A cross marks too few readers for any number of cases."""
    ax = axes(ax)
    needs = {readers: size.cases for readers, size in plan.needs.items() if size}
    ax.plot(list(needs), list(needs.values()), "o-", color=MUTED, markersize=3, gid="needed")
    if plan.chosen in needs:
        ax.plot(plan.chosen, needs[plan.chosen], "o", color=INK, markersize=6)
        text = f"{plan.chosen} readers, {needs[plan.chosen]:,} cases"
        late = plan.chosen > 0.7 * max(needs)
        offset, side = ((0, 22), "right") if late else ((6, 4), "left")
        ax.annotate(text, (plan.chosen, needs[plan.chosen]), offset, textcoords="offset points", ha=side)
    if hopeless := [readers for readers in plan.needs if plan.hopeless(readers)]:
        top, label = ax.get_xaxis_transform(), "Too few readers, whatever the cases"
        ax.plot(hopeless, [0.96] * len(hopeless), "x", color=INK, gid="hopeless", transform=top, label=label)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, handlelength=1)
    ax.set(xlabel="Readers", ylabel=f"Cases for {share(plan.aim.target)} power")
    most, least = max(needs.values(), default=1), min(needs.values(), default=1)
    if most > 10 * least:
        ax.set(yscale="log", ylim=(least / 1.5, most * 2))
        ax.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
    else:
        ax.set_ylim(0, 1.2 * most)
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.yaxis.set_major_formatter(_THOUSANDS)
    return ax


@styled
def precision_curves(plan: PrecisionPlan, size: Size) -> Axes:
    """Each interval's half-width, for studies smaller and larger than this one but with its mix of cases."""
    ax = axes(None, width=0.7 * DOUBLE, height=2.9)
    scales = np.linspace(max(0.2, 1 / min(filter(None, size))), 3, 60)
    for index, measure in enumerate(plan.expected):
        halves = [plan.half_width(measure, Size(k * size.diseased, k * size.non_diseased)) for k in scales]
        ax.plot(scales * size.cases, halves, label=TITLES[measure], **series(index))
        ax.plot(size.cases, plan.half_width(measure, size), "o", color=series(index)["color"], markersize=6)
    if plan.within:
        ax.axhline(plan.within, color=MUTED, linewidth=0.6, zorder=0)
    one_group = "Diseased cases" if size.diseased else "Non-diseased cases"
    cases = "Cases in all" if all(size) else one_group
    ax.set(xlim=(0, None), ylim=(0, None), xlabel=cases, ylabel=f"Half the width of the {ci(plan.level)}")
    ax.xaxis.set_major_formatter(_THOUSANDS)
    ax.legend(handlelength=2.6)
    return ax

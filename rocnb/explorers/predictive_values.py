"""Lesson 2: from the chance of disease before a test to the chance after it."""

from math import ceil, log10
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import logit

from rocnb.errors import InputError
from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.pieces import STEPS
from rocnb.plots.square import PERCENT
from rocnb.plots.style import DISEASED, FAINT, INK, MUTED, NON_DISEASED, styled
from rocnb.stats.estimate import Floats
from rocnb.stats.proportions import TwoByTwo, post_test
from rocnb.text import NOT_ESTIMABLE, count, unrounded

ACROSS, DOWN = 40, 25
PEOPLE = ACROSS * DOWN
CHANCES = np.array([0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90]) / 100
ACCURACIES = np.array([50, 60, 70, 75, 80, 85, 90, 95, 98, 99]) / 100
RATIOS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 8, 10, 20, 50, 100]
# In this order, so that the diseased sit together and so do the positives.
SQUARES: dict[str, dict[str, Any]] = {
    "Missed": {"facecolor": "#F7DCC7", "edgecolor": DISEASED, "hatch": "//////"},
    "True positive": {"facecolor": DISEASED},
    "False alarm": {"facecolor": NON_DISEASED, "edgecolor": "white", "hatch": "\\" * 6},
    "True negative": {"facecolor": FAINT},
}


@styled
def thousand_people(
    *, sensitivity: float = 0.8, specificity: float = 0.9, prevalence: float = 0.01
) -> Explorer:
    """What one test does to 1,000 people. The sliders start at these values."""
    numbers = all(isinstance(value, Real) for value in (sensitivity, specificity, prevalence))
    if not (numbers and 0 <= sensitivity <= 1 and 0 <= specificity <= 1 and 0 < prevalence < 1):
        raise InputError("Give sensitivity, specificity and prevalence between 0 and 1: 0.86 for 86%.")

    def slider(name: str, usual: Floats, start: float) -> Slider:
        return Slider(name, np.union1d(usual, [start]), _setting, start=start)

    explorer = Explorer(
        "1,000 people take the test",
        prevalence=slider("Prevalence", CHANCES, prevalence),
        sensitivity=slider("Sensitivity", ACCURACIES, sensitivity),
        specificity=slider("Specificity", ACCURACIES, specificity),
    )
    left, right = explorer.panels(
        "1,000 squares, one for each person: missed cases, true positives, false alarms and true negatives.",
        "The chance of disease after a positive and after a negative result. Both rise with prevalence.",
        widths=(1.3, 1),
    )
    explorer.derive(
        counts=_outcomes,
        after=_after,
        curves=lambda sensitivity, specificity: _after(STEPS, sensitivity, specificity),
        ends=lambda counts: np.cumsum([0, counts.fn, counts.tp, counts.fp, counts.tn]),
    )
    for i, (name, style) in enumerate(SQUARES.items()):
        explorer.area(left, lambda ends: _squares(ends[i], ends[i + 1]), label=name, **style)
    left.vlines(range(ACROSS + 1), 0, DOWN, color="white", linewidth=0.9)
    left.hlines(range(DOWN + 1), 0, ACROSS, color="white", linewidth=0.9)
    left.set(xlim=(0, ACROSS), ylim=(DOWN, 0), aspect="equal")
    left.set_axis_off()
    left.legend(ncols=2, loc="upper center", bbox_to_anchor=(0.5, 0))

    _before_and_after(right, "Prevalence")
    for i, (name, line, marker) in enumerate((("If positive", "-", "o"), ("If negative", "--", "s"))):
        explorer.line(right, lambda curves: (STEPS, curves[i]), color=INK, linestyle=line, label=name)
        explorer.points(right, lambda prevalence, after: (prevalence, after[i]), color=INK, marker=marker)
        explorer.drag(right, lambda prevalence, after: (prevalence, np.nan_to_num(after[i])), "prevalence")
    right.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.45, 0.98), columnspacing=1, handlelength=2.4)
    explorer.table(
        ["", "Test negative", "Test positive"],
        ["Diseased", "Non-diseased", "Chance of disease"],
        lambda counts, after: [
            [f"{counts.fn} missed", f"{counts.tp} found"],
            [f"{counts.tn} cleared", count(counts.fp, "false alarm")],
            [_chance(after[1]), _chance(after[0])],
        ],
    )
    explorer.say("The chances are worked out before people are rounded.")
    return explorer


@styled
def likelihood_ratio() -> Explorer:
    """Fagan's nomogram, and the same thing as a curve."""
    explorer = Explorer(
        "From pre-test to post-test probability",
        before=Slider("Pre-test probability", CHANCES, _chance, start=0.2),
        ratio=Slider("Likelihood ratio of the result", RATIOS, start=8),
    )
    left, right = explorer.panels(
        "A straight line from the pre-test probability, through the likelihood ratio, to the post-test"
        " probability.",
        "Post-test against pre-test probability. The curve is furthest from the diagonal in the middle.",
        widths=(1.3, 1),
    )
    # Log odds rise on the right and fall on the left, which puts half the log of the ratio midway.
    marks, ratios = np.array([0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999]), [0.01, 0.1, 1, 10, 100]
    scales = (
        ("Before", -logit(marks), [f"{100 * p:g}%" for p in marks], -1),
        ("Likelihood ratio", np.log(ratios) / 2, [f"{r:g}" for r in ratios], 1),
        ("After", logit(marks), [f"{100 * p:g}%" for p in marks], 1),
    )
    over_the_ruler: dict[str, Any] = {"va": "center", "size": 7, "bbox": {"color": "white", "pad": 0.3}}
    for x, (name, heights, labels, side) in enumerate(scales):
        left.plot(np.full(len(heights), x), heights, color=MUTED, marker="_", linewidth=0.8)
        left.text(x, 7.8, name, ha="center", fontweight="bold")
        for height, text in zip(heights, labels, strict=True):
            left.text(x + 0.07 * side, height, text, ha="left" if side > 0 else "right", **over_the_ruler)
    left.set(xlim=(-0.4, 2.4), ylim=(-7.4, 8.6))
    left.set_axis_off()
    explorer.derive(
        after=lambda before, ratio: float(post_test(before, ratio)),
        odds=lambda before: before / (1 - before),
        ruler=lambda odds, ratio: np.log([1 / odds, ratio**0.5, odds * ratio]),
    )
    explorer.line(left, lambda ruler: ([0, 1, 2], ruler), color=DISEASED, marker="o")
    explorer.drag(left, lambda ruler: (0, ruler[0]), "before")
    explorer.drag(left, lambda ruler: (1, ruler[1]), "ratio")
    _before_and_after(right, "Chance of disease before the test")
    explorer.line(right, lambda ratio: (STEPS, post_test(STEPS, ratio)), color=INK)
    explorer.line(right, lambda before, after: (before, [before, after]), color=DISEASED)
    explorer.points(right, lambda before, after: (before, after), "before", color=DISEASED)
    explorer.say(
        lambda before, odds, ratio, after: (
            f"Before the test the chance is {_chance(before)}: odds of {_odds(odds)}. Multiplied by"
            f" {ratio:g}, the odds are {_odds(ratio * before / (1 - before))}: a chance of {_chance(after)}."
        )
    )
    return explorer


def _outcomes(prevalence: float, sensitivity: float, specificity: float) -> TwoByTwo:
    ill = round(PEOPLE * prevalence)
    return TwoByTwo.expected(ill, PEOPLE - ill, sensitivity, 1 - specificity)


def _after(prevalence: Floats | float, sensitivity: float, specificity: float) -> Floats:
    """The chance of disease after a positive and a negative result; nan if the test never gives it."""
    ill = np.multiply.outer([sensitivity, 1 - sensitivity], prevalence)
    well = np.multiply.outer([1 - specificity, specificity], 1 - prevalence)
    with np.errstate(invalid="ignore"):
        return ill / (ill + well)


def _before_and_after(ax: Axes, before: str) -> None:
    ax.plot([0, 1], [0, 1], color=FAINT, linewidth=0.8)
    ax.set(xlim=(-0.03, 1.02), ylim=(-0.03, 1.02), xlabel=before, ylabel="Chance of disease after the test")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PERCENT)


def _squares(first: int, end: int) -> tuple[list[int], list[int]]:
    """The outline of a run of squares, counted along the rows."""
    (top, start), (bottom, stop) = divmod(first, ACROSS), divmod(end, ACROSS)
    x = [start, ACROSS, ACROSS, stop, stop, 0, 0, start]
    return x, [top, top, bottom, bottom, bottom + 1, bottom + 1, top + 1, top + 1]


def _setting(p: float) -> str:
    """A percentage to three significant figures, or as many as keep it short of 100%."""
    digits = ceil(-log10(1 - p)) if 0.999 < p < 1 else 3
    return f"{100 * p:.{digits}g}%"


def _chance(p: float) -> str:
    """A percentage that never rounds to impossible or certain, nor up to a small target such as 2%."""
    if np.isnan(p):
        return NOT_ESTIMABLE
    if p < 0.00095 or p >= 0.9995:
        return "under 0.1%" if p < 0.5 else "over 99.9%"
    if p < 0.05:
        return f"{round(100 * p, 2):g}%"
    return f"{unrounded(100 * p, int(p > 0.99), edges=(100,))}%"


def _odds(odds: float) -> str:
    larger = max(odds, 1 / odds)
    size = f"{larger:,.0f}" if larger >= 10 else f"{larger:.2g}"
    return f"{size} to 1" if odds >= 1 else f"1 to {size}"

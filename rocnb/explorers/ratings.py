"""Lesson 3: how ratings become a curve, and what the area under it counts."""

from itertools import product
from typing import Any

import numpy as np
from scipy.special import ndtr

from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import bell, sensitivity
from rocnb.explorers.outcomes import DISTRIBUTIONS, operating_point, rating_outcomes, two_by_two, two_groups
from rocnb.explorers.pieces import AXES, STEPS, roc_points, shading, switched_square, under
from rocnb.explorers.reconstructions import FIVE_POINT
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, FAINT, INK, MUTED, NON_DISEASED, styled
from rocnb.stats.estimate import Floats

RATINGS = ("definitely normal", "probably normal", "equivocal", "probably cancer", "definitely cancer")
CALLED = ("everybody", "ratings 2 to 5", "ratings 3 to 5", "ratings 4 and 5", "rating 5", "nobody")
# How a pair is ranked, by the sign of the diseased patient's rating minus the other's.
ORDERS: dict[int, tuple[str, dict[str, Any]]] = {
    1: ("in the right order", {"facecolor": FAINT}),
    0: ("tied", {"facecolor": "white", "hatch": "//////"}),
    -1: ("in the wrong order", {"facecolor": "white"}),
}


@styled
def ratings_to_curve() -> Explorer:
    """The curve of a five-point scale, one point at a time."""
    called = Slider("Call positive", range(6, 0, -1), lambda cutoff: CALLED[cutoff - 1], start=5)
    explorer = Explorer("From five ratings to a curve", cutoff=called, axes=AXES)
    left, right = explorer.panels(
        DISTRIBUTIONS,
        "The ROC curve as far as the current threshold, with a dot for each stricter one.",
        widths=(1.3, 1),
    )
    rating_outcomes(explorer, left, FIVE_POINT, "Rating (1 definitely normal, 5 definitely cancer)")
    points, cutoffs = roc_points(FIVE_POINT), FIVE_POINT.cutoffs
    switched_square(explorer, right)
    hollow = {"color": INK, "marker": "o", "markerfacecolor": "white"}
    explorer.line(right, lambda cutoff: points[:, cutoffs >= cutoff], **hollow)
    explorer.points(right, operating_point, "cutoff", color=INK)
    for rating, (x, y) in zip((5, 4, 3, 2), points.T[1:-1], strict=True):
        explorer.show(right.text(x + 0.03, y - 0.08, f"≥ {rating}"), lambda cutoff: cutoff <= rating)
    two_by_two(explorer)
    explorer.say(
        lambda counts: f"{counts.tp + counts.tn} of the {counts.n} patients are diagnosed correctly."
    )
    explorer.say("The ratings are a reconstruction.")
    return explorer


@styled
def overlap() -> Explorer:
    """From a useless test to an ideal one."""
    spread, names = 8, {0: " (useless)", 12: " (usual)", 48: " (ideal)"}
    apart = Slider("Separation of the groups", range(49), lambda d: f"{d} points{names.get(d, '')}", start=12)
    explorer = Explorer("Useless, usual and ideal tests", separation=apart)
    left, right = explorer.panels(
        "The results of diseased and non-diseased patients, which overlap less as the separation grows.",
        "The ROC curve with the area under it shaded. It runs from the diagonal up to the top left corner.",
        widths=(1.3, 1),
    )
    left.set(xlim=(0, 100), xlabel="Test result (points)")
    two_groups(left, tallest=1)
    for side, colour in ((1, DISEASED), (-1, NON_DISEASED)):
        explorer.derive(group=lambda separation: bell(50 + side * separation / 2, spread, side))
        explorer.area(left, lambda group: under(*group), **shading(colour))
    explorer.derive(auc=lambda separation: ndtr(separation / spread / np.sqrt(2)))
    explorer.area(
        square(right), lambda auc: under(STEPS, sensitivity(auc, STEPS)), facecolor=MUTED, alpha=0.2
    )
    explorer.line(right, lambda auc: (STEPS, sensitivity(auc, STEPS)), color=INK)
    explorer.text(right, (0.95, 0.08), lambda auc: f"AUC {auc:.2f}", ha="right", fontweight="bold")
    explorer.say(lambda auc: f"The area under the curve is {auc:.2f}.")
    return explorer


@styled
def ranked_pairs() -> Explorer:
    """Every pair of a diseased and a non-diseased patient, laid out as the ROC square."""
    curve = FIVE_POINT
    explorer = Explorer(
        "The area counts pairs",
        ill=Slider("The patient with cancer", range(1, 6), lambda r: f"{r}: {RATINGS[r - 1]}", start=4),
        well=Slider("The patient without", range(1, 6), lambda r: f"{r}: {RATINGS[r - 1]}", start=2),
    )
    left, right = explorer.panels(
        "A grid of all 2,500 pairs, in blocks by their two ratings: in the right order, tied, or in the"
        " wrong order.",
        "The ROC curve. The area under it covers the pairs in the right order and half of the tied pairs.",
    )
    x, y = roc_points(curve)

    def block(ill: int, well: int) -> tuple[Floats, Floats]:
        i, j = curve.point(ill), curve.point(well)
        return x[[j - 1, j, j, j - 1, j - 1]], y[[i - 1, i - 1, i, i, i - 1]]

    def describe(ill: int, well: int) -> str:
        m, n = curve.diseased[ill - 1], curve.non_diseased[well - 1]
        return (
            f"The outlined block is {m} patients with cancer rated {ill}, each paired with {n} without cancer"
            f" rated {well}: {m * n} pairs, {ORDERS[np.sign(ill - well)][0]}."
        )

    totals = dict.fromkeys(ORDERS, 0)
    for ill, well in product(range(1, 6), repeat=2):
        order = np.sign(ill - well)
        totals[order] += curve.diseased[ill - 1] * curve.non_diseased[well - 1]
        left.fill(*block(ill, well), edgecolor=MUTED, linewidth=0.5, **ORDERS[order][1])
    left.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    left.set(xlabel="50 patients without cancer, by rating", ylabel="50 patients with cancer, by rating")
    left.set_xticks((x[1:] + x[:-1]) / 2, list("54321"))
    left.set_yticks((y[1:] + y[:-1]) / 2, list("54321"))
    square(right).fill_between(x, y, color=FAINT, linewidth=0)
    right.plot(x, y, color=INK, marker="o")
    right.text(0.95, 0.08, f"AUC {curve.area:.2f}", ha="right", fontweight="bold")
    for ax in (left, right):
        explorer.line(ax, block, color=DISEASED, linewidth=2)
    explorer.table(
        ["", "Right order (grey)", "Tied (hatched)", "Wrong order (white)"],
        [f"All {sum(totals.values()):,} pairs"],
        lambda: [[f"{n:,}" for n in totals.values()]],
    )
    explorer.say(describe)
    return explorer


@styled
def strips() -> Explorer:
    """The area under the curve, added up one rating's strip at a time."""
    explorer = Explorer("The area, strip by strip", strip=Slider("Strip", range(1, 6), "{} of 5", start=3))
    (ax,) = explorer.panels(
        "The area under the ROC curve, cut into five upright strips. A dashed rectangle of the chosen"
        " strip's average height has the same area as the strip."
    )
    x, y = roc_points(FIVE_POINT)
    widths, heights = np.diff(x), (y[1:] + y[:-1]) / 2
    square(ax).plot(x, y, color=INK, marker="o")
    ax.vlines(x, 0, y, color=MUTED, linewidth=0.6)
    explorer.derive(i=lambda strip: strip - 1)
    explorer.area(ax, lambda i: under(x[: i + 1], y[: i + 1]), facecolor=FAINT)
    explorer.area(ax, lambda i: under(x[i : i + 2], y[i : i + 2]), facecolor=DISEASED, alpha=0.4)
    explorer.line(ax, lambda i: under(x[i : i + 2], heights[[i, i]]), color=INK, linestyle="--", linewidth=1)
    explorer.drag(ax, lambda i: (x[i] + widths[i] / 2, heights[i] / 2), "strip", upright=True)
    explorer.table(
        ["", "Width", "Average height", "Area"],
        ["This strip"],
        lambda i: [[f"{widths[i]:.2f}", f"{heights[i]:.2f}", f"{widths[i] * heights[i]:.3f}"]],
    )
    explorer.say(lambda i: f"The shaded strips add up to {(widths * heights)[: i + 1].sum():.3f}.")
    explorer.say("The ratings are a reconstruction.")
    return explorer

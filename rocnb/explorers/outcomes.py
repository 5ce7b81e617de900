"""Brismar's diagram of the four outcomes, and its 2×2 table. Both follow the derived value `counts`."""

import numpy as np
from matplotlib.axes import Axes

from rocnb.explorers.explorer import Explorer
from rocnb.explorers.pieces import bars, shading
from rocnb.explorers.rules import Rule
from rocnb.plots.style import DISEASED, INK, NON_DISEASED
from rocnb.stats.curve import Curve
from rocnb.stats.proportions import TwoByTwo
from rocnb.text import count, unrounded

DISTRIBUTIONS = (
    "Results of diseased patients above the axis and of non-diseased patients below it. A threshold cuts them"
    " into true and false positives to its right, and true and false negatives to its left."
)
CURVE = "The ROC curve, with a dot at the sensitivity and specificity of the current threshold."


def counts_at(curve: Curve, cutoff: float) -> TwoByTwo:
    point = curve.point(cutoff)
    tp, fp = int(curve.tp[point]), int(curve.fp[point])
    return TwoByTwo(tp, curve.n_diseased - tp, fp, curve.n_non_diseased - fp)


def operating_point(counts: TwoByTwo) -> tuple[float, float]:
    return counts.fp / counts.n_non_diseased, counts.tp / counts.n_diseased


def two_groups(ax: Axes, tallest: float) -> None:
    """Axes for the diseased above the line and the others below it."""
    ax.axhline(0, color=INK, linewidth=0.7)
    ax.set(ylim=(-1.4 * tallest, 1.4 * tallest), yticks=[-0.62 * tallest, 0.62 * tallest])
    ax.set_yticklabels(["Non-diseased", "Diseased"], rotation=90, va="center", fontweight="bold")
    ax.tick_params(axis="y", length=0)
    ax.spines.left.set_visible(False)


def four_outcomes(
    explorer: Explorer, ax: Axes, diseased: Rule, non_diseased: Rule, tallest: float, moves: str = "threshold"
) -> None:
    """Two outlines, the second with negative heights, cut in four at the derived value `cut`.

    Dragging the cut moves the control named in `moves`.
    """
    for outline, colour, ill in ((diseased, DISEASED, True), (non_diseased, NON_DISEASED, False)):
        explorer.area(ax, outline, between=lambda cut: (-np.inf, cut), **shading(colour, wrong=ill))
        explorer.area(ax, outline, between=lambda cut: (cut, np.inf), **shading(colour, wrong=not ill))
    explorer.line(ax, lambda cut: (cut, [-1.08 * tallest, 1.08 * tallest]), color=INK, linewidth=1.6)
    explorer.drag(ax, lambda cut: (cut, -0.85 * tallest), moves, upright=True)
    two_groups(ax, tallest)
    left, right = {"transform": ax.transAxes}, {"transform": ax.transAxes, "ha": "right"}
    explorer.text(ax, (0.99, 0.93), lambda counts: f"True positives: {counts.tp:,}", **right)
    explorer.text(ax, (0.02, 0.93), lambda counts: f"False negatives: {counts.fn:,}", **left)
    explorer.text(ax, (0.99, 0.03), lambda counts: f"False positives: {counts.fp:,}", **right)
    explorer.text(ax, (0.02, 0.03), lambda counts: f"True negatives: {counts.tn:,}", **left)


def rating_outcomes(explorer: Explorer, ax: Axes, curve: Curve, name: str) -> None:
    """The diagram for whole-number scores, cut at the control `cutoff`. It derives `counts`."""
    explorer.derive(cut=lambda cutoff: cutoff - 0.5, counts=lambda cutoff: counts_at(curve, cutoff))
    ax.set(xlim=(curve.scores[0] - 0.7, curve.scores[-1] + 0.7), xticks=curve.scores, xlabel=name)
    above, below = curve.diseased, -curve.non_diseased
    tallest = 1.12 * np.abs([above, below]).max()
    four_outcomes(explorer, ax, bars(curve.scores, above), bars(curve.scores, below), tallest, "cutoff")
    for heights in (above, below):
        unseen = ax.bar(curve.scores, heights, visible=False)
        ax.bar_label(unseen, [str(abs(n)) if n else "" for n in heights], padding=1.5, size=7)


def two_by_two(explorer: Explorer, *, digits: int = 0) -> None:
    """The table, laid out like the diagram."""

    def cells(counts: TwoByTwo) -> list[list[str]]:
        rates = counts.tp / counts.n_diseased, counts.tn / counts.n_non_diseased
        found, cleared = (unrounded(100 * rate, digits, edges=(0, 100)) for rate in rates)
        return [
            [f"{counts.fn:,} missed", f"{counts.tp:,} found", f"Sensitivity {found}%"],
            [f"{counts.tn:,} cleared", count(counts.fp, "false alarm"), f"Specificity {cleared}%"],
        ]

    columns = ["", "Test negative", "Test positive", "Called rightly"]
    explorer.table(columns, ["Diseased", "Non-diseased"], cells)

"""Lesson 11: one model cohort, and what three flaws of design make a study of it report."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.outcomes import two_groups
from rocnb.explorers.pieces import bars, shading
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, INK, MUTED, NON_DISEASED, styled
from rocnb.stats.estimate import Floats

CUTOFF, SPREAD = 48, 9
# The number of each kind of patient, and their average score. The middle two kinds are the hard ones.
KINDS = (150, 64), (150, 47), (250, 44), (450, 32)
EDGES = np.arange(0, 97, 3)  # of the bands in which scores are counted
ADVANCED, MILD, LOOK_ALIKE, HEALTHY = (n * np.diff(ndtr((EDGES - centre) / SPREAD)) for n, centre in KINDS)


class Counted(NamedTuple):
    """The patients in each band of scores whom a study counts as diseased, and as not."""

    diseased: Floats
    non_diseased: Floats
    cutoff: float

    @property
    def curve(self) -> Floats:
        """False-positive rates over sensitivities, with the cut-off at each edge."""
        return np.array(
            [1 - np.r_[0, one.cumsum()] / one.sum() for one in (self.non_diseased, self.diseased)]
        )

    @property
    def point(self) -> Floats:
        return self.curve[:, np.searchsorted(EDGES, self.cutoff)]

    def row(self) -> list[str]:
        (alarms, found), (x, y) = self.point, self.curve
        return [f"{found:.0%}", f"{1 - alarms:.0%}", f"{-np.trapezoid(y, x):.2f}"]


def counted(excluded: float = 0, unverified: float = 0, wrong: float = 0, cutoff: float = CUTOFF) -> Counted:
    """With these shares of the hard patients and of the negatives left out, and of the rest mislabelled."""
    verified = np.where(EDGES[:-1] < cutoff, 1 - unverified, 1)
    ill = verified * (ADVANCED + (1 - excluded) * MILD)
    well = verified * (HEALTHY + (1 - excluded) * LOOK_ALIKE)
    return Counted(ill + wrong * (well - ill), well + wrong * (ill - well), cutoff)


@styled
def bias() -> Explorer:
    """True against reported accuracy, as case mix, verification and the reference standard go wrong."""
    explorer = Explorer(
        "One cohort, three biases",
        excluded=Slider("Case mix: hard patients left out", np.arange(6) / 5, "{:.0%}"),
        unverified=Slider("Negative results never verified", [0, 0.2, 0.4, 0.6, 0.8, 0.9], "{:.0%}"),
        wrong=Slider("Reference standard wrong in", [0, 0.02, 0.05, 0.1, 0.15, 0.2], "{:.0%}"),
        cutoff=Slider("Cut-off", range(36, 61, 3), "positive from {}", start=CUTOFF),
    )
    left, right = explorer.panels(
        "The scores of the patients whom the study counts as diseased, above the axis, and as non-diseased,"
        " below it. An outline shows the true cohort.",
        "The true ROC curve and the reported one, each with its point at the study's cut-off.",
        widths=(1.3, 1),
    )
    cohort, middles = counted(), EDGES[1:] - 1.5
    tallest = 0.8 * cohort.non_diseased.max()
    # Each side of the cut-off is drawn whole and then clipped, so the page holds no bars for each cut-off.
    explorer.derive(
        study=counted,
        truth=lambda cutoff: counted(cutoff=cutoff),
        positives=lambda excluded, wrong: counted(excluded, 0, wrong),
        negatives=lambda excluded, unverified, wrong: counted(excluded, unverified, wrong, np.inf),
    )
    left.set(xlim=(0, 96), xlabel="Test result")
    two_groups(left, tallest)
    for i, (side, colour) in enumerate(((1, DISEASED), (-1, NON_DISEASED))):
        for counts, between in (
            (lambda negatives: negatives[i], lambda cutoff: (-np.inf, cutoff)),
            (lambda positives: positives[i], lambda cutoff: (cutoff, np.inf)),
        ):
            explorer.derive(counts=counts)
            explorer.area(
                left,
                lambda counts: bars(middles, side * counts, width=2.6),
                between=between,
                **shading(colour),
            )
        left.stairs(side * cohort[i], EDGES, color=INK, linewidth=0.7, label=None if i else "The true cohort")
    explorer.line(left, lambda cutoff: (cutoff, [-1.1 * tallest, 0.9 * tallest]), color=INK, linewidth=1.6)
    explorer.drag(left, lambda cutoff: (cutoff, 0.7 * tallest), "cutoff", upright=True)
    left.legend(loc="upper right")
    left.text(0.99, 0.04, "Bars: as the study counts them", transform=left.transAxes, ha="right")

    square(right).plot(*cohort.curve, color=MUTED, linestyle=":")
    hollow = {"marker": "s", "color": MUTED, "markerfacecolor": "white", "markersize": 8}
    explorer.points(right, lambda truth: truth.point, **hollow, label="The truth")
    explorer.line(right, lambda study: study.curve, color=INK)
    explorer.points(right, lambda study: study.point, "cutoff", color=INK, label="As reported")
    right.legend(loc="lower right")
    columns = ["", "Sensitivity", "Specificity", "AUC"]
    explorer.table(columns, ["The truth", "As reported"], lambda truth, study: [truth.row(), study.row()])
    explorer.say(lambda study: f"The study counts {np.sum(study[:2]):,.0f} of the model's 1,000 patients.")
    return explorer

"""One threshold over the two distributions of a user's own study."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes

from rocnb.errors import InputError
from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.film import one_threshold
from rocnb.explorers.outcomes import (
    CURVE,
    DISTRIBUTIONS,
    counts_at,
    four_outcomes,
    operating_point,
    two_by_two,
)
from rocnb.explorers.pieces import AXES, bars, roc_points, switched_square
from rocnb.plots.bins import bins
from rocnb.plots.distributions import mark_breaks
from rocnb.plots.labels import label
from rocnb.plots.style import INK, styled
from rocnb.stats.curve import Curve
from rocnb.study import Scale, Study, find

MOST_BARS, MOST_POSITIONS = 25, 400
ROOM = 45  # letters along the axis


@styled
def threshold(study: Study | None = None, *, test: str | None = None, reader: str | None = None) -> Explorer:
    """Move a threshold, and see the four outcomes, the 2×2 table and the ROC point move with it.

    With no study it shows a model of two overlapping groups. With one, it shows the named test and reader,
    or else the first of each.
    """
    if study is None:
        if test is not None or reader is not None:
            raise InputError("A test or a reader needs a study: threshold(rocnb.read(...), test=...).")
        return one_threshold()
    if not isinstance(study, Study):
        raise InputError(
            f"The threshold explorer needs a score for each case, and was given {type(study).__name__}.\n"
            "Give it what rocnb.read returns for a table with one row for each case."
        )
    test = study.reference if test is None else find(test, study.tests, "test")
    readers = study.only(tests=(test,)).readers
    reader = readers[0] if reader is None else find(reader, readers, "reader")
    name = f"{test}, reader {reader}" if reader else test
    _, truth, score = study.reads(test, reader)
    if truth.all() or not truth.any():
        raise InputError(f"The results of {name} are all from one group.\nChoose another test or reader.")
    curve, scale = Curve.from_scores(truth, score), study.scale(test, reader)

    slider = Cutoffs(curve, scale, study.threshold(test, reader))
    explorer = Explorer(f"One threshold, four outcomes: {name}", threshold=slider, axes=AXES)
    left, right = explorer.panels(DISTRIBUTIONS, CURVE, widths=(1.3, 1))
    explorer.derive(cutoff=lambda threshold: slider.sign * threshold)  # as stored, where higher means disease
    explorer.derive(counts=lambda cutoff: counts_at(curve, cutoff))
    _histograms(explorer, left, curve, scale, name)
    reached = [curve.point(cutoff) for cutoff in slider.stored]
    switched_square(explorer, right).plot(*roc_points(curve)[:, reached], color=INK)
    explorer.points(right, operating_point, "threshold", color=INK)
    two_by_two(explorer, digits=1)
    explorer.say(f"{name}: {curve.n_diseased:,} diseased and {curve.n_non_diseased:,} non-diseased cases.")
    explorer.say("Bars show shares of each group.")
    return explorer


class Cutoffs(Slider):
    """Cut-offs in the user's units, evenly spaced in rank so that the slider is fine where the cases are."""

    def __init__(self, curve: Curve, scale: Scale, declared: float | None) -> None:
        ranks = np.linspace(0, len(curve.scores) - 1, MOST_POSITIONS).round().astype(int)
        spaced = np.unique(curve.scores[ranks])
        start = spaced[len(spaced) // 2] if declared is None else declared
        self.stored, self.sign = np.union1d(spaced, [start, np.inf]), -1 if scale.lower else 1

        def rule(value: float) -> str:
            return scale.rule(self.sign * value) if np.isfinite(value) else "never"

        super().__init__("Positive when", self.sign * self.stored, rule, start=self.sign * start)

    def nearest(self, value: float) -> int:
        """The next stricter cut-off, which calls the same cases positive unless a score lies between."""
        return int(np.searchsorted(self.stored, self.sign * value))


def _histograms(explorer: Explorer, ax: Axes, curve: Curve, scale: Scale, name: str) -> None:
    """The four outcomes, in the bars of a report's figure, turned so that positives lie to the right."""
    found = bins(curve, scale, ROOM, most=MOST_BARS)
    way = -1 if scale.lower and not found.by_category else 1
    explorer.derive(cut=lambda cutoff: way * found.line(cutoff))
    middles, width = way * (found.edges[1:] + found.edges[:-1]) / 2, np.diff(found.edges).min()
    ticks = list(found.ticks)[:: ceil(len(found.ticks) / 8) if found.by_category else 1]
    words = [found.ticks[at] for at in ticks]
    ax.set_xticks(np.multiply(way, ticks), [label(word, 10, words) for word in words])
    ax.set_xlim(middles.min() - width, middles.max() + width)
    ax.set_xlabel(label(name + " (log scale)" * found.logarithmic, 48))
    mark_breaks(ax, np.multiply(way, found.breaks))
    shares = found.shares(curve.diseased), -found.shares(curve.non_diseased)
    above, below = (bars(middles, one, width=0.8 if found.by_category else width) for one in shares)
    four_outcomes(explorer, ax, above, below, np.abs(shares).max())

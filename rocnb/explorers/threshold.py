"""One threshold over the two distributions of a user's own study."""

from dataclasses import replace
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
from rocnb.plots.labels import label
from rocnb.plots.style import INK, styled
from rocnb.stats.curve import Curve
from rocnb.study import Scale, Study, find

MOST_BARS, MOST_POSITIONS = 25, 400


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
    _histograms(explorer, left, curve, scale)
    left.set_xlabel(label(name, 48))
    reached = [curve.point(cutoff) for cutoff in slider.stored]
    switched_square(explorer, right).plot(*roc_points(curve)[:, reached], color=INK)
    explorer.points(right, operating_point, "threshold", color=INK)
    two_by_two(explorer, digits=1)
    explorer.say(f"{name}: {curve.n_diseased:,} diseased and {curve.n_non_diseased:,} non-diseased cases.")
    explorer.say("Bars show shares of each group; the end bars take in any more extreme results.")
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


def _histograms(explorer: Explorer, ax: Axes, curve: Curve, scale: Scale) -> None:
    """The four outcomes, with a bar for each score if there are few, and otherwise for each range."""
    scores = curve.scores
    shares = [curve.diseased / curve.n_diseased, -curve.non_diseased / curve.n_non_diseased]
    if len(scores) <= MOST_BARS:
        x, width = np.arange(len(scores)), 0.8
        explorer.derive(cut=lambda cutoff: np.searchsorted(scores, cutoff) - 0.5)
        ticks = x[:: ceil(len(x) / 8)]
        words = [scale.label(score) for score in scores[ticks]]
        ax.set_xticks(ticks, [label(word, 10, words) for word in words])
    else:
        # The end bars take in the extremes, or one outlier would squeeze every other case into a single bar.
        low, high = np.percentile(scores, [2, 98])
        edges, width = np.linspace(low, high, MOST_BARS + 1, retstep=True)
        x, end = edges[:-1] + width / 2, high + width / 4
        shares = [np.histogram(scores.clip(low, high), edges, weights=group)[0] for group in shares]
        explorer.derive(cut=lambda cutoff: end if cutoff > scores[-1] else np.clip(cutoff, low, high))
        ax.locator_params("x", nbins=5)
        ax.xaxis.set_major_formatter(lambda value, _: replace(scale, words={}).label(value))
    ax.set_xlim(x[0] - width, x[-1] + width)
    above, below = (bars(x, group, width=width) for group in shares)
    four_outcomes(explorer, ax, above, below, np.abs(shares).max())

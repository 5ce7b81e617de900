"""The one bootstrap. A resample is a weight for each case, so nothing is copied or sorted again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints
from rocnb.stats.fingerprints import Keys, combined
from rocnb.stats.notes import Note

PERCENTILE = Note(methods="Bootstrap percentile intervals were used (Efron and Tibshirani, 1993).")
BOOTSTRAP_ERROR = Note(
    "bootstrap standard error; Wald interval",
    "Partial AUCs were compared by a bootstrap test (Robin et al., 2011).",
)

_CELLS_PER_BATCH = 500_000
_MOST_CUTOFFS = 1000
_IN_CACHE = 50  # resamples at a time, few enough to stay in the processor's cache


def draws(n: int, resamples: int, rng: np.random.Generator) -> Ints:
    """How often each of n units is drawn with replacement, one row per resample."""
    return _counts(np.ones(n, dtype=np.intp), resamples, rng)


def case_weights(
    truth: Bools, keys: Keys | Ints, *, resamples: int, rng: np.random.Generator, cluster: Ints | None = None
) -> Iterator[Ints]:
    """Batches of resamples, each row a weight per case, in bounded memory.

    Diseased and non-diseased cases are drawn separately. With clusters, whole clusters are drawn, and drawn
    again if they lack either class. `keys` sets the order of the cases: see `fingerprints`.
    """
    batch = max(1, _CELLS_PER_BATCH // len(truth))
    order, unit = np.argsort(keys), None
    if cluster is not None:
        unit = np.unique(cluster, return_inverse=True)[1]
        unit = combined(keys, unit).argsort().argsort()[unit]
    while resamples:
        size = min(batch, resamples)
        if unit is None:
            weights = np.empty((size, len(truth)), dtype=np.intp)
            for members in (order[truth[order]], order[~truth[order]]):
                weights[:, members] = draws(len(members), size, rng)
        else:
            weights = draws(unit.max() + 1, size, rng)[:, unit]
            for side in filter(np.any, (truth, ~truth)):
                weights = weights[weights[:, side].any(axis=1)]
        resamples -= len(weights)
        if len(weights):
            yield weights


@dataclass(frozen=True, eq=False, repr=False)
class Resampled:
    """Bootstrap curves: a row for each resample, and a column for each point of `curve`."""

    curve: Curve
    tp: Ints
    fp: Ints

    def sensitivity_at(self, specificity: float) -> Floats:
        """As `Curve.sensitivity_at`, in each resample."""
        return sensitivities(self.tp, self.fp, np.round((1 - specificity) * self.fp[:, -1:], 7))[:, 0]

    def mirrored(self) -> "Resampled":
        tn, fn = (counts[:, -1:] - counts[:, ::-1] for counts in (self.fp, self.tp))
        return Resampled(self.curve.mirrored(), tn, fn)


def curves(
    truth: Bools, score: Floats, *, resamples: int, rng: np.random.Generator, cluster: Ints | None = None
) -> Resampled:
    """Resample a curve. Beyond 1,000 distinct scores, 1,000 evenly spaced cut-offs stand for the rest."""
    curve = Curve.from_scores(truth, score).thinned(_MOST_CUTOFFS)
    counts = np.zeros((2, resamples, len(curve.cutoffs)), dtype=np.intp)
    if cluster is None:
        for side, observed in enumerate((curve.diseased, curve.non_diseased)):
            for batch in np.split(counts[side], range(_IN_CACHE, resamples, _IN_CACHE)):
                batch[:, :0:-1] = _counts(observed, len(batch), rng)
    else:
        point = len(curve.cutoffs) - np.searchsorted(curve.scores, score, side="right")
        cell = point + len(curve.cutoffs) * ~truth
        batches = case_weights(truth, cell, resamples=resamples, rng=rng, cluster=cluster)
        for draw, weights in enumerate(chain.from_iterable(batches)):
            counts[:, draw] = np.bincount(cell, weights, 2 * len(curve.cutoffs)).reshape(2, -1)
    return Resampled(curve, *np.cumsum(counts, axis=2, out=counts))


def areas(
    truth: Bools, score: Floats, *, resamples: int, rng: np.random.Generator, cluster: Ints | None = None
) -> Floats:
    """The AUC of each resample."""
    if cluster is not None:
        found = curves(truth, score, resamples=resamples, rng=rng, cluster=cluster)
        return weighted_areas(np.diff(found.tp)[:, ::-1], np.diff(found.fp)[:, ::-1])
    curve = Curve.from_scores(truth, score).thinned(_MOST_CUTOFFS)
    runs = curve.runs
    ill, well = (np.add.reduceat(observed, runs) for observed in (curve.diseased, curve.non_diseased))
    sizes = np.diff([*range(0, resamples, _IN_CACHE), resamples])
    return np.concatenate(
        [weighted_areas(_counts(ill, size, rng), _counts(well, size, rng)) for size in sizes]
    )


def sensitivities(tp: Floats | Ints, fp: Floats | Ints, false_positives: Floats) -> Floats:
    """The height of each row's curve at that row's numbers of false positives, as `Curve.sensitivity_at`."""
    row = np.arange(len(fp))[:, None]
    # Lifting each row above the one before makes one sorted list, so one search serves them all.
    lift = row * (fp[:, -1].max() + 1)
    sought = (false_positives + lift).astype(fp.dtype)
    left = np.searchsorted((fp + lift).ravel(), sought, side="right") - 1 - row * fp.shape[1]
    right = np.minimum(left + 1, fp.shape[1] - 1)
    along = (false_positives - fp[row, left]) / np.maximum(fp[row, right] - fp[row, left], 1)
    return (tp[row, left] + along * (tp[row, right] - tp[row, left])) / tp[:, -1:]


def percentile(value: float, replicates: Floats, *, level: float = 0.95) -> Estimate:
    """The conventional bootstrap interval."""
    low, high = np.quantile(replicates, [(1 - level) / 2, (1 + level) / 2])
    method = f"bootstrap percentile interval, {len(replicates):,} resamples"
    return Estimate(
        value, float(replicates.std(ddof=1)), float(low), float(high), method, notes=(PERCENTILE,)
    )


def _counts(observed: Ints, resamples: int, rng: np.random.Generator) -> Ints:
    """One class's count at each score, in each resample."""
    n, width = int(observed.sum()), len(observed)
    if n > 10 * width:
        # Drawing the counts themselves costs no more for a million cases than for ten thousand.
        used = np.flatnonzero(observed)
        counts = np.zeros((resamples, width), dtype=np.intp)
        counts[:, used] = rng.multinomial(n, observed[used] / n, size=resamples)
        return counts
    picks = np.repeat(np.arange(width), observed).take(rng.integers(max(n, 1), size=(resamples, n)))
    picks += width * np.arange(resamples)[:, None]
    return np.bincount(picks.ravel(), minlength=resamples * width).reshape(resamples, width)


def weighted_areas(ill: Ints, well: Ints) -> Floats:
    """The AUC of each row, from each class's count at each score, lowest first."""
    below = well.cumsum(axis=1)
    return (np.vecdot(ill, below) - np.vecdot(ill, well) / 2) / (ill.sum(axis=1) * below[:, -1])

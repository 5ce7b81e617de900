"""Agreement between readers on a few ordered categories: percentage agreement, kappa and Gwet's AC1.

Each coefficient is (observed - chance) / (1 - chance), and they differ only in what they expect by chance.
Standard errors come from each case's influence, with the readers fixed (Gwet, 2008), so they hold whatever
the true agreement. Readers need not have read the same cases.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import inf, sqrt
from typing import Literal

import numpy as np

from rocnb.stats import clusters
from rocnb.stats.estimate import FEW_CASES, Estimate, Floats, Ints, critical, wald
from rocnb.stats.notes import Note
from rocnb.stats.proportions import wilson_limits

Weights = Literal["none", "linear", "quadratic"]

COHEN = Note("Cohen's kappa", "Agreement between readers was measured by Cohen’s kappa (Cohen, 1960).")
FLEISS = Note("Fleiss's kappa", "Agreement between readers was measured by Fleiss’s kappa (Fleiss, 1971).")
WEIGHTED = Note("linear weights", "Ratings had linear weights (Cohen, 1968).")
_WEIGHTS: dict[str, Note | str] = {"none": "", "linear": WEIGHTED, "quadratic": "quadratic weights"}
_GWET = "Gwet’s coefficient (Gwet, 2008) is given too, since kappa is low whenever one result is rare."
_INFLUENCE = Note(
    detail="Standard errors of agreement hold for these readers, and came from each case’s or cluster’s "
    "influence (Fleiss et al., 1969; Gwet, 2008). Cases with one read were left out."
)
_PAIRS = Note(
    "pairs of readers who agreed; Wilson",
    detail="Exact agreement is the share of pairs of readers who gave a case the same result. It has a "
    "Wilson (1927) interval on the effective number of pairs (Korn and Graubard, 1998).",
)
_MOST_STEPS = 20  # of a scale whose unused ratings are filled in


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """The reads of the cases that two or more readers read."""

    case: Ints  # per read, numbered from 0 with no gaps
    reader: Ints
    category: Ints  # indexes `scale`
    scale: Floats  # the ratings that could be given, rising
    cluster: Ints | None  # per case

    @classmethod
    def of(
        cls,
        case: Ints,
        reader: Ints,
        score: Floats,
        *,
        scale: Floats | None = None,
        cluster: Ints | None = None,
    ) -> Ratings:
        """From one entry per read. `cluster` is indexed by case."""
        scale = full_scale(score) if scale is None else scale
        keep, cases, case, reader = read_twice(case, reader)
        category = np.searchsorted(scale, score[keep])
        return cls(case, reader, category, scale, None if cluster is None else cluster[cases])

    @property
    def n(self) -> int:
        return len(self._counts)

    @property
    def readers(self) -> int:
        return int(self.reader.max(initial=-1)) + 1

    @property
    def complete(self) -> bool:
        """Whether every reader read every case."""
        return len(self.case) == self.n * self.readers

    def agreement(self, level: float = 0.95) -> Estimate:
        """The share of pairs of readers who gave a case the same result, averaged over cases.

        The interval is Wilson's, on the number of independent pairs that would give its variance.
        """
        each = self._observed("none")
        value = float(each.mean())
        if self._units < 2:
            return Estimate(value, method="one case or cluster, so there is no interval")
        variance = self._variance(each - value) * (self._units - 1) / self._units
        size = value * (1 - value) / variance if variance > 1e-20 else self._units
        z = critical(level) if self.cluster is None else critical(level, self._units - 1)
        low, high = map(float, wilson_limits(value, size, z))
        return Estimate(value, sqrt(variance), low, high).noting(_PAIRS)

    def kappa(self, weights: Weights = "none", level: float = 0.95) -> Estimate:
        """Cohen's kappa for two readers, and Fleiss's for more."""
        return self.cohen(weights, level) if self.readers == 2 else self.fleiss(weights, level)

    def fleiss(self, weights: Weights = "none", level: float = 0.95) -> Estimate:
        """Chance agreement is that of readers who all use the categories equally often (Fleiss, 1971)."""
        chance = self._shares @ (self._weights(weights) @ self._shares.mean(axis=0))
        return self._corrected(FLEISS, weights, chance, level)

    def cohen(self, weights: Weights = "none", level: float = 0.95) -> Estimate:
        """Each reader keeps their own habits: Cohen (1960, 1968), and for more than two Conger (1980).

        It needs every reader to have read every case.
        """
        assert self.complete
        r, q = self.readers, len(self.scale)
        own = np.bincount(self.reader * q + self.category, minlength=r * q).reshape(r, q) / self.n
        with_others = (own.sum(axis=0) - own) / (r - 1) @ self._weights(weights)
        chance = np.bincount(self.case, with_others[self.reader, self.category]) / r
        return self._corrected(COHEN if r == 2 else Note("Conger's kappa"), weights, chance, level)

    def gwet(self, weights: Weights = "none", level: float = 0.95) -> Estimate:
        """AC1, or with weights AC2. Unlike kappa, it does not fall just because one result is rare."""
        q = max(len(self.scale), 2)
        chance = self._shares @ (1 - self._shares.mean(axis=0)) * self._weights(weights).sum() / (q * (q - 1))
        name = Note("Gwet's AC1" if weights == "none" else "Gwet's AC2", detail=_GWET)
        return self._corrected(name, weights, chance, level)

    @cached_property
    def _counts(self) -> Floats:
        """Cases x categories: how many readers chose each."""
        n, q = int(self.case.max(initial=-1)) + 1, len(self.scale)
        return np.bincount(self.case * q + self.category, minlength=n * q).reshape(n, q).astype(float)

    @cached_property
    def _reads(self) -> Floats:
        return self._counts.sum(axis=1)

    @cached_property
    def _shares(self) -> Floats:
        return self._counts / self._reads[:, None]

    @cached_property
    def _units(self) -> int:
        return self.n if self.cluster is None else clusters.units(self.cluster)

    @cached_property
    def _telling(self) -> int:
        """The independent cases on which readers differed. A standard error rests on these."""
        return clusters.independent(self._shares.max(axis=1) < 1, self.cluster)

    def _weights(self, weights: Weights) -> Floats:
        """The credit for each pair of ratings: 1 if they are the same, and 0 for the ends of the scale."""
        gap = np.abs(self.scale - self.scale[:, None]) / (np.ptp(self.scale) or 1)
        return 1 - {"none": np.sign(gap), "linear": gap, "quadratic": gap**2}[weights]

    def _observed(self, weights: Weights) -> Floats:
        """Each case's mean credit over its pairs of readers."""
        pairs = np.vecdot(self._counts @ self._weights(weights), self._counts) - self._reads
        return pairs / (self._reads * (self._reads - 1))

    def _corrected(self, name: Note, weights: Weights, chance: Floats, level: float) -> Estimate:
        """`chance` is each case's part in chance agreement, which is a product of two means over cases."""
        observed, expected = self._observed(weights), float(chance.mean())
        notes = name, _INFLUENCE, _WEIGHTS[weights]
        if expected > 1 - 1e-12:
            return Estimate.missing("every read gave the same result")
        value = (float(observed.mean()) - expected) / (1 - expected)
        influence = (observed - observed.mean() - 2 * (1 - value) * (chance - expected)) / (1 - expected)
        se, df = sqrt(self._variance(influence)), self._units - 1.0
        if not se > 1e-12:
            return Estimate(value).noting(*notes, "nothing varied, so there is no interval")
        if name is COHEN and self.cluster is None:  # as Fleiss, Cohen and Everitt (1969) have it
            se, df = se * sqrt(1 - 1 / self.n), inf
        found = wald(value, se, "", level=level, df=df).noting(*notes).clipped(min(value, -1), 1)
        return found if self._telling >= FEW_CASES else found.doubted()

    def _variance(self, influence: Floats) -> float:
        return clusters.pooled_variance(influence / self.n, self.cluster) if self._units > 1 else 0.0


def read_twice(case: Ints, reader: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The reads of cases that have two or more; those cases; and each read's case and reader, renumbered."""
    enough = np.bincount(case) > 1
    keep = np.flatnonzero(enough[case])
    present = np.bincount(reader[keep]) > 0
    case, reader = (enough.cumsum() - 1)[case[keep]], (present.cumsum() - 1)[reader[keep]]
    return keep, np.flatnonzero(enough), case, reader


def full_scale(score: Floats) -> Floats:
    """The ratings that were given, with any that nobody gave between them: 1, 2, 4 and 5 imply a 3."""
    given = np.unique(score)
    if len(given) > 2 and (given == given.round()).all() and np.ptp(given) < 2**53:
        step = np.gcd.reduce(np.diff(given).astype(np.int64))
        if np.ptp(given) / step <= _MOST_STEPS:
            return np.arange(given[0], given[-1] + step / 2, step)
    return given

"""The intraclass correlation ICC(2,1): absolute agreement of one reader's measurement with another's.

Readers and cases are both random (Shrout and Fleiss, 1979). Where some reads are missing, or readers are in
blocks, the mean squares are those of fitting constants (Henderson, 1953), each adjusted for the other factor.
They are the usual ones in a complete study.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from rocnb.stats import clusters
from rocnb.stats.estimate import FEW_CASES, Estimate, Floats, Ints
from rocnb.stats.kappa import read_twice
from rocnb.stats.notes import Note, Own

_NAME = Note(
    "ICC(2,1), two-way random, absolute agreement",
    "Agreement on scores was the two-way random, single-reader intraclass correlation (Shrout and Fleiss, "
    "1979).",
)
_F = Note("F interval", detail="The intraclass correlation has an F interval (McGraw and Wong, 1996).")
_UNBALANCED = Note(
    detail="With incomplete reads, its mean squares came from fitting constants (Henderson, 1953)."
)
_WIDENED = Note(
    own=Own(
        "Interval for the intraclass correlation",
        "The degrees of freedom for cases and for error are divided by a design effect, if that is over 1: "
        "the sandwich variance of the correlation, over the variance that normal, independent scores would "
        "give.",
    )
)


@dataclass(frozen=True, eq=False, repr=False)
class Intraclass:
    """The analysis of variance. Each triple is for cases, readers and error, in that order."""

    squares: Floats  # 3 x cases: each case's part in the sums of squares
    df: tuple[int, int, int]
    reads: Ints  # per case
    readers: int
    cluster: Ints | None

    @classmethod
    def of(cls, case: Ints, reader: Ints, score: Floats, cluster: Ints | None = None) -> Intraclass:
        """From one entry per read, of which some case has two. `cluster` is indexed by case.

        Only a system of readers x readers is solved, so the cost is linear in the cases.
        """
        keep, cases, case, reader = read_twice(case, reader)
        score = score[keep] - score[keep].mean()
        per_case, per_reader = np.bincount(case), np.bincount(reader)

        def less_case_mean(values: Floats) -> Floats:
            return values - (np.bincount(case, values) / per_case)[case]

        within = less_case_mean(score)
        information = np.diag(per_reader) - _shared(case, reader, 1 / np.sqrt(per_case[case], dtype=float))
        effects, _, rank, _ = np.linalg.lstsq(information, np.bincount(reader, within), rcond=1e-10)
        error = less_case_mean(score - effects[reader]) ** 2
        beyond_readers = score - (np.bincount(reader, score) / per_reader)[reader]
        parts = beyond_readers**2 - error, within**2 - error, error
        squares = np.array([np.bincount(case, part) for part in parts], dtype=float)
        squares[squares.sum(axis=1) < 1e-13 * (score @ score)] = 0  # rounding error
        blocks = len(per_reader) - int(rank)  # of readers, with no case in common
        df = len(cases) - blocks, int(rank), len(score) - len(cases) - int(rank)
        return cls(squares, df, per_case, len(per_reader), None if cluster is None else cluster[cases])

    @property
    def n(self) -> int:
        return len(self.reads)

    def conventional(self, level: float = 0.95) -> Estimate:
        """With McGraw and Wong's (1996) F interval, as psych gives it."""
        return self._estimate(level, robust=False)

    def default(self, level: float = 0.95) -> Estimate:
        """The F interval takes measurements to be normal and cases independent, and is too short otherwise.

        So the degrees of freedom that come from cases are divided by a design effect, never under 1: the
        variance that the cases' influences show, over the variance that the F interval assumes.
        """
        found = self._estimate(level, robust=True)
        units = self.n if self.cluster is None else clusters.units(self.cluster)
        return found if units >= FEW_CASES or np.isnan(found.low) else found.doubted()

    def _estimate(self, level: float, *, robust: bool) -> Estimate:
        if not self.squares.any():
            return Estimate.missing("every read gave the same result")
        if min(self.df) < 1 or self.n < 3 or not self.squares[0].any():
            return Estimate.missing("too few different cases were read by the same readers")
        cases, readers, error = (self.squares.sum(axis=1) / self.df).tolist()
        # How many times its factor's variance each mean square holds: readers and cases, if complete.
        k, n = (self.reads.sum() - self.readers) / self.df[0], (self.reads.sum() - self.n) / self.df[1]
        of_readers, of_error = k / n * readers, (k - k / n) * error
        rest = of_readers + of_error - error
        if (value := float((cases - error) / (cases + rest))) == 1:
            return Estimate(value).noting(_NAME, "the readers never differed, so there is no interval")
        # The two parts of the sum of mean squares that the one for cases is set against.
        odds = max(value, 0) / (1 - value)
        first, second = odds * of_readers, odds * of_error + error
        effect = 1.0
        if robust:
            assumed = (
                2 * (cases**2 / self.df[0] + second**2 / self.df[2]) * ((1 - value) / (cases + rest)) ** 2
            )
            shown = clusters.pooled_variance(self._influence(), self.cluster)
            effect = float(np.fmax(shown / assumed, 1))
        df = float(
            (first + second) ** 2 / (first**2 / self.df[1] + second**2 * effect / self.df[2] or np.nan)
        )
        ends = cases / special.fdtri(self.df[0] / effect, df, [(1 + level) / 2, (1 - level) / 2])
        low, high = ((ends - error) / (ends + rest)).tolist()
        found = Estimate(value, low=low, high=high, df=df).clipped(-1, 1)
        found = found.noting(_NAME, _F, _UNBALANCED if self.reads.min() < self.readers else "")
        return found.noting(f"design effect {effect:.2f}", _WIDENED) if effect > 1 else found

    def _influence(self) -> Floats:
        """By the delta method, with each variance component as a ratio of two sums over cases."""

        def ratio(top: Floats, bottom: Ints) -> tuple[float, Floats]:
            value = top.sum() / bottom.sum()
            return value, (top - value * bottom) / bottom.sum()

        noise, on_noise = ratio(self.squares[1] + self.squares[2], self.reads - 1)
        error, on_error = ratio(self.squares[2], self.reads - 1)
        signal, on_signal = ratio(self.squares[0] - error, self.reads)
        on_signal -= on_error / self.reads.mean()
        return (noise * on_signal - signal * on_noise) / (signal + noise) ** 2


def _shared(case: Ints, reader: Ints, weight: Floats) -> Floats:
    """For each two readers, the sum over their common cases of the product of their weights."""
    shape = case.max() + 1, reader.max() + 1
    if shape[0] * shape[1] > 4 * len(case):  # most reads were not made
        few = sparse.csr_array((weight, (case, reader)))
        return (few.T @ few).toarray()
    design = np.zeros(shape)
    design[case, reader] = weight
    return design.T @ design

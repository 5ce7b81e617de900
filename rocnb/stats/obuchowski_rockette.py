"""The Obuchowski-Rockette (1995) analysis of a reader study, with Hillis's (2007) degrees of freedom.

The model needs only the mean covariance within a reader and between different readers. Both follow from
sums over readers, so no readers x readers matrix is ever formed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rocnb.stats.estimate import Estimate, Floats, Ints, chi_squared, difference
from rocnb.stats.notes import Note

WITH_FIXED = "with readers fixed"
_JOINT = Note(methods="A difference was claimed only if it also held with readers fixed.")
_MODEL = "Averages over readers were analysed by the method of Obuchowski and Rockette (1995)"
RANDOM = Note(
    "Obuchowski-Rockette, readers and cases random",
    f"{_MODEL}, with readers and cases random (Hillis, 2007).",
    "Intervals and tests for averages used t, with Hillis’s degrees of freedom. A negative estimate of the "
    "covariance between readers was taken as zero.",
)
READERS_FIXED = Note(
    "Obuchowski-Rockette, readers fixed",
    f"{_MODEL}, with readers fixed, so that they hold for these readers only.",
    "With readers fixed, intervals and tests used the normal distribution.",
)
CASES_FIXED = Note(
    "Obuchowski-Rockette, cases fixed",
    f"{_MODEL}, with cases fixed, so that they hold for these cases only.",
    "With cases fixed, intervals and tests used the t distribution.",
)
_FIXED = {"readers": READERS_FIXED, "cases": CASES_FIXED}
GLOBAL = Note(methods="A global test was followed by pairwise comparisons.")
# A variance below this share of a reader's own error variance is rounding error.
_ROUNDING = 1e-12


class Components(NamedTuple):
    """Variances of reader, test by reader, and error; the mean error covariances; the mean squares.

    cov1 is for the same reader under different tests, cov2 for different readers under the same test, and
    cov3 for different readers under different tests. With one test, whatever needs two is 0.
    """

    var_r: float
    var_tr: float
    var: float
    cov1: float
    cov2: float
    cov3: float
    ms_t: float
    ms_r: float
    ms_tr: float


class Shifts(NamedTuple):
    """How one value moves when each unit that it rests on is left out, scaled so that the squares sum to
    its variance. `centre` squared is what taking the shifts about their mean removes from that sum."""

    unit: Ints
    shift: Floats
    centre: float


class Parts(NamedTuple):
    """The variance of an estimate: what the spread of the readers shows, and what only the cases can."""

    readers: Floats
    cases: Floats
    df: Floats  # of the readers' part
    scatter: Floats  # what the readers' part would be, on average, if they did not truly differ

    @property
    def se(self) -> Floats:
        return np.sqrt(self.readers + self.cases)

    @property
    def hillis(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.readers > 0, self.df * (1 + self.cases / self.readers) ** 2, inf)


@dataclass(frozen=True, eq=False, repr=False)
class Performance:
    """Each reader's value under each test, and the covariances that come from sampling cases.

    A "test" is any row of values: a test, a test within a subgroup, or a difference already taken.
    """

    values: Floats  # tests x readers; nan where a reader did not use a test
    own: Floats  # readers x tests x tests: the covariance of one reader's values
    total: Floats  # tests x tests: the covariance of the sums over readers

    @classmethod
    def from_resamples(cls, values: ArrayLike, draws: Floats) -> Performance:
        """From bootstrap draws of the values, one to a row, in which cases were resampled."""
        table = np.atleast_2d(np.asarray(values, dtype=float))
        shifts = (draws - draws.mean(axis=0)).reshape(-1, *table.shape) / sqrt(len(draws) - 1)
        summed = shifts.sum(axis=2)
        return cls(table, np.einsum("iaj,ibj->jab", shifts, shifts), summed.T @ summed)

    @classmethod
    def from_jackknife(cls, values: Floats, cells: Mapping[tuple[int, int], Shifts]) -> Performance:
        """From the shifts of each test and reader, in time and memory that follow the number of reads."""
        tests, readers = values.shape
        scratch = np.zeros(max(int(cell.unit.max()) for cell in cells.values()) + 1)
        none = Shifts(np.empty(0, dtype=np.intp), np.empty(0), 0.0)
        grid = [[cells.get((test, reader), none) for reader in range(readers)] for test in range(tests)]
        own = np.array([_products(column, scratch) for column in zip(*grid, strict=True)])
        sums = [
            Shifts(np.concatenate(units), np.concatenate(shifts), sum(centres))
            for units, shifts, centres in (zip(*line, strict=True) for line in grid)
        ]
        return cls(values, own, _products(sums, scratch))

    @cached_property
    def means(self) -> Floats:
        """The average over readers, for each test."""
        return np.nanmean(self.values, axis=1)

    @cached_property
    def _common(self) -> Floats:
        """How many readers each two tests share."""
        present = (~np.isnan(self.values)).astype(float)
        return present @ present.T

    @cached_property
    def _between(self) -> Floats:
        """The mean covariance between different readers, counting pairs with no case in common."""
        n = np.diag(self._common)
        return (self.total - self.own.sum(axis=0)) / np.maximum(np.outer(n, n) - self._common, 1)

    @property
    def crossed(self) -> bool:
        """Whether every reader used every test."""
        return not np.isnan(self.values).any()

    def parts(self, weights: ArrayLike, fixed: str | None = None, *, pooled: bool = False) -> Parts:
        """The variance of weighted sums of the tests' averages. The last axis of `weights` is the tests.

        With readers random, a negative covariance between them (cov2 - cov3, for a difference) is taken as 0;
        if `pooled`, after it has been averaged over the rows of `weights`.
        """
        w, common = np.asarray(weights, dtype=float), self._common
        n = np.diag(common)
        pairs = np.outer(n, n)
        own = self.own.sum(axis=0) / pairs
        noise = _ROUNDING * (w**2 @ np.diag(own)) + _ROUNDING**2

        def variance(covariance: Floats) -> Floats:
            found = ((w @ covariance) * w).sum(axis=-1)
            if pooled:
                found = found.mean()
            return np.where(found > noise, found, 0.0)

        given_readers = variance(self.total / pairs)
        none = np.zeros_like(given_readers)
        if fixed == "readers":
            return Parts(none, given_readers, none + inf, none)
        scale = 1 / np.maximum(n * (n - 1), 1)
        spread = np.nan_to_num(self.values - self.means[:, None]) * np.sqrt(scale)[:, None]
        # Satterthwaite's rule for equal variances. It gives readers - 1 where the tests share their readers,
        # and Hillis's (2014) 2(readers - 1) where each of two tests has as many readers of its own.
        share = w**2 * scale
        overlap = common * (1 - 1 / n - 1 / n[:, None] + common / pairs)
        df = np.round((share @ (n - 1)) ** 2 / ((share @ overlap) * share).sum(axis=-1), 10)
        readers = variance(spread @ spread.T)
        if fixed == "cases":
            return Parts(readers, none, df, none)
        cases = variance(self._between)
        return Parts(readers, cases, df, np.maximum(given_readers - cases, 0))

    def estimate(self, weights: ArrayLike, *, level: float = 0.95, fixed: str | None = None) -> Estimate:
        """One weighted sum of the tests' averages, with its plain interval and its test against zero."""
        return self._estimate(weights, self.parts(weights, fixed), level, fixed)

    def contrast(
        self, weights: ArrayLike, *, level: float = 0.95, fixed: str | None = None, pooled: bool = False
    ) -> Estimate:
        """A difference. A few readers can agree by chance, so it must also show with readers fixed.

        A `pooled` difference between two tests has the one standard error that the model gives every pair.
        """

        parts = self._pool(fixed) if pooled else self.parts(weights, fixed)
        found = self._estimate(weights, parts, level, fixed)
        if fixed in _FIXED:
            return found
        given_readers = self.contrast(weights, level=level, fixed="readers", pooled=pooled)
        return found.checked(WITH_FIXED, given_readers, _JOINT)

    def global_test(self, fixed: str | None = None) -> Estimate:
        """That all tests have the same average: F, or chi-squared with fixed readers."""
        df, parts = len(self.means) - 1, self._pool(fixed)
        if parts.se == 0:
            return Estimate.missing("the differences between the tests do not vary")
        f, df2 = float(2 * self.means.var(ddof=1) / parts.se**2), float(parts.hillis)
        if df2 == inf:
            found = chi_squared(df * f, df, describe(fixed)).noting("chi-squared test", GLOBAL)
        else:
            found = Estimate(f, df=df2, p=float(special.fdtrc(df, df2, f)))
            found = found.noting(describe(fixed), f"F test, numerator df {df}", GLOBAL)
        return found if fixed in _FIXED else found.checked(WITH_FIXED, self.global_test("readers"), _JOINT)

    def reader_se(self, weights: ArrayLike) -> Floats:
        """The standard error of a weighted sum of each reader's own values."""
        w = np.asarray(weights, dtype=float)
        variance = self.own @ w @ w
        noise = _ROUNDING * np.einsum("jaa,a->j", self.own, w**2)
        return np.sqrt(np.where(variance > noise, variance, 0.0))

    def sources(self, weights: ArrayLike, fixed: str | None = None) -> tuple[float, float, float]:
        """An estimate's variance in three: from the cases, from the readers' true differences, and from the
        scatter of single reads. More cases cut the first, more readers the second, either the third."""
        spread, cases, _, scatter = map(float, self.parts(weights))
        if fixed == "readers":
            return cases, 0.0, scatter
        if fixed == "cases":
            return 0.0, spread, 0.0
        return cases, max(spread - scatter, 0.0), min(scatter, spread)

    @cached_property
    def components(self) -> Components:
        """For a study in which every reader used every test."""
        tests, readers = self.values.shape
        var, cov1 = _on_and_off_diagonal(self.own.mean(axis=0))
        cov2, cov3 = _on_and_off_diagonal(self._between)
        by_reader = self.values.mean(axis=0)
        ms_r = tests * float(by_reader.var(ddof=1))
        if tests == 1:
            return Components(ms_r - var + cov2, 0.0, var, 0.0, cov2, 0.0, 0.0, ms_r, 0.0)
        residual = self.values - self.means[:, None] - by_reader + by_reader.mean()
        ms_tr = float((residual**2).sum()) / ((tests - 1) * (readers - 1))
        var_tr = ms_tr - var + cov1 + max(cov2 - cov3, 0)
        var_r = (ms_r - var_tr - var - (tests - 1) * cov1 + cov2 + (tests - 1) * cov3) / tests
        ms_t = readers * float(self.means.var(ddof=1))
        return Components(var_r, var_tr, var, cov1, cov2, cov3, ms_t, ms_r, ms_tr)

    def _pool(self, fixed: str | None) -> Parts:
        """The variance of a difference, averaged over all pairs of tests."""
        each = np.eye(len(self.values))
        pairs = [second - first for first, second in combinations(each, 2)]
        readers, cases, df, scatter = (part.mean() for part in self.parts(pairs, fixed, pooled=self.crossed))
        return Parts(readers, cases, df * (len(each) - 1) if self.crossed else df, scatter)

    def _estimate(self, weights: ArrayLike, parts: Parts, level: float, fixed: str | None) -> Estimate:
        value = float(np.dot(weights, self.means))
        return difference(value, float(parts.se), describe(fixed), level=level, df=float(parts.hillis))


def describe(fixed: str | None) -> Note:
    return _FIXED.get(fixed or "", RANDOM)


def _products(lines: Sequence[Shifts], scratch: Floats) -> Floats:
    """The covariance matrix of sparse shifts. `scratch` holds a zero for each unit, and is left so."""
    products = np.empty((len(lines), len(lines)))
    for i, one in enumerate(lines):
        np.add.at(scratch, one.unit, one.shift)
        for j, other in enumerate(lines[: i + 1]):
            products[i, j] = products[j, i] = scratch[other.unit] @ other.shift - one.centre * other.centre
        scratch[one.unit] = 0
    return products


def _on_and_off_diagonal(matrix: Floats) -> tuple[float, float]:
    n, trace = len(matrix), float(np.trace(matrix))
    return trace / n, (float(matrix.sum()) - trace) / max(n * (n - 1), 1)

"""Power and sample size, and the variances of an AUC that they rest on."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, sqrt

import numpy as np
from scipy import special

from rocnb.stats.auc import newcombe_variance
from rocnb.stats.estimate import critical, logit_wald, score_limits

MOST_CASES = 10_000_000
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)


def smallest(enough: Callable[[int], bool], *, start: int = 2, most: int = MOST_CASES) -> int | None:
    """The smallest size that is enough, or None if none up to `most` is.

    The steps are short because a reader study's power can peak and then fall, as its degrees of freedom do.
    """
    low, high = start - 1, start
    while not enough(high):
        if high >= most:
            return None
        low, high = high, min(most, high + 1 + high // 10)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high


def auc_variance(auc: float, diseased: float, non_diseased: float, *, spread: float = 1.0) -> float:
    """The exact variance of an empirical AUC of normal scores (Bamber, 1975).

    `spread` is the standard deviation among diseased cases over that among non-diseased cases.
    """
    share = spread**2 / (1 + spread**2)
    same_diseased = (non_diseased - 1) * _covariance(auc, auc, share)
    same_non_diseased = (diseased - 1) * _covariance(auc, auc, 1 - share)
    return (auc * (1 - auc) + same_diseased + same_non_diseased) / (diseased * non_diseased)


def hanley_mcneil_variance(auc: float, diseased: float, non_diseased: float) -> float:
    """The same for exponential scores (Hanley and McNeil, 1982), which many papers use."""
    others = (diseased - 1) * (1 - auc) / (2 - auc) + (non_diseased - 1) * auc / (1 + auc)
    return auc * (1 - auc) * (1 + others) / (diseased * non_diseased)


def expected_limits(auc: float, diseased: float, non_diseased: float, *, level: float) -> tuple[float, float]:
    """The default interval that a study of this size can expect, if it observes this AUC."""
    logit = logit_wald(auc, sqrt(auc_variance(auc, diseased, non_diseased)), "", level=level)
    low, high = score_limits(auc, lambda t: newcombe_variance(t, diseased, non_diseased), critical(level))
    return min(low, logit.low), max(high, logit.high)


def difference_variance(
    first: float, second: float, diseased: float, non_diseased: float, *, correlation: float
) -> float:
    """The variance of the difference between two AUCs, whose normal scores correlate within each group."""
    shared = _covariance(first, second, correlation)
    shared += (diseased + non_diseased - 2) * _covariance(first, second, correlation / 2)
    apart = auc_variance(first, diseased, non_diseased) + auc_variance(second, diseased, non_diseased)
    return apart - 2 * shared / (diseased * non_diseased)


def _covariance(first: float, second: float, correlation: float) -> float:
    """The covariance of two normal events with these probabilities: Plackett's integral, over arcsin(r)."""
    h, k = special.ndtri([first, second]).clip(-30, 30)  # finite at a probability of 0 or 1
    half = np.arcsin(correlation) / 2
    angle = half * (_NODES + 1)
    density = np.exp(-(h * h + k * k - 2 * h * k * np.sin(angle)) / (2 * np.cos(angle) ** 2))
    return float(half * (_WEIGHTS @ density) / (2 * np.pi))


def one_auc_power(auc: float, diseased: float, non_diseased: float, *, level: float = 0.95) -> float:
    """Power to tell an AUC from 0.5 (Obuchowski, Lieber and Wians, 2004), with their rounded constants."""
    a = 1.414 * special.ndtri(auc)
    variance = 0.0099 * exp(-a * a / 2) * ((5 * a * a + 8) / diseased + (a * a + 8) / non_diseased)
    null_variance = 0.0792 * (1 / diseased + 1 / non_diseased)
    return float(special.ndtr((abs(auc - 0.5) - critical(level) * sqrt(null_variance)) / sqrt(variance)))


def normal_power(difference: float, variance: float, *, level: float = 0.95) -> float:
    """Power of the two-sided test of a difference whose estimate has this variance."""
    if variance <= 0:
        return 1.0
    shift = abs(difference) / sqrt(variance)
    return float(special.ndtr(shift - critical(level)) + special.ndtr(-shift - critical(level)))


@dataclass(frozen=True)
class ReaderVariances:
    """The Obuchowski-Rockette components that decide the power to compare two tests.

    `own` and `shared` are those of a study of `cases` cases, and shrink in proportion as cases are added.
    """

    interaction: float  # var_tr: readers differ in how much the test helps them
    own: float  # var - cov1: half the variance, over samples of cases, of one reader's difference
    shared: float  # cov2 - cov3: the part of that which any two readers have in common
    cases: float

    def variance(self, readers: int, cases: float, *, fixed: str | None = None) -> tuple[float, float]:
        """The variance of the readers' mean difference, and its degrees of freedom.

        Negative components count as zero. With infinitely many cases this is the floor that readers set.
        """
        scale = self.cases / cases
        shared = scale * max(self.shared, 0)
        residual = max(scale * self.own - shared, 0)
        if fixed == "readers":
            return 2 * (residual / readers + shared), np.inf
        mean_square = max(self.interaction, 0) + residual
        total = mean_square + (0 if fixed == "cases" else readers * shared)
        return 2 * total / readers, (readers - 1) * (total / mean_square) ** 2 if mean_square else np.inf

    def power(
        self, difference: float, readers: int, cases: float, *, fixed: str | None = None, level: float = 0.95
    ) -> float:
        """Power when each reader reads each case under both tests (Hillis, Obuchowski and Berbaum, 2011)."""
        variance, df = self.variance(readers, cases, fixed=fixed)
        if df > 1e8:
            return normal_power(difference, variance, level=level)
        # The cap is far beyond a power of 1, and keeps the noncentral F in the range where it converges.
        noncentrality = min(difference**2 / variance, 1e5)
        missed = special.ncfdtr(1, df, noncentrality, critical(level, df) ** 2)
        return 1 - float(np.nan_to_num(missed))

    def reported_power(
        self, difference: float, readers: int, cases: float, *, fixed: str | None = None, level: float = 0.95
    ) -> float:
        """The power of a report's analysis. Two readers are fixed, unless `fixed` says otherwise.

        Hillis's formula takes the readers' mean square as known, which overstates the power of three readers.
        For them, the chance of a claim is averaged over that mean square's chi-squared distribution.
        """
        model = "readers" if readers == 1 or (readers == 2 and not fixed) else fixed
        variance = self.variance(readers, cases)[0]
        mean_square = readers * self.variance(readers, cases, fixed="cases")[0] / 2
        if readers != 3 or model in ("readers", "cases") or not mean_square:
            return self.power(difference, readers, cases, fixed=model, level=level)
        squares = mean_square * special.chdtri(readers - 1, (np.arange(500) + 0.5) / 500) / (readers - 1)
        totals = squares + readers * variance / 2 - mean_square
        t = special.stdtrit((readers - 1) * (totals / squares) ** 2, (1 + level) / 2)
        as_fixed = critical(level) * np.sqrt(self.variance(readers, cases, fixed="readers")[0])
        needed = np.maximum(t * np.sqrt(2 * totals / readers), as_fixed)
        beyond = np.array([[difference], [-difference]]) - needed
        return float(special.ndtr(beyond / np.sqrt(variance)).sum(axis=0).mean())


def assumed_variances(
    first: float,
    second: float,
    diseased: float,
    non_diseased: float,
    *,
    correlation: float,
    reader_sd: float,
    reader_correlation: float,
) -> ReaderVariances:
    """Components without a pilot study, for two AUCs and these group sizes.

    `correlation` is between one reader's scores under the two tests. `reader_sd` is the standard deviation of
    readers' true differences, and `reader_correlation` is between two readers' errors in their differences.
    """
    own = difference_variance(first, second, diseased, non_diseased, correlation=correlation) / 2
    return ReaderVariances(reader_sd**2 / 2, own, reader_correlation * own, diseased + non_diseased)

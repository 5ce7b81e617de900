"""The net benefit of one test over another (Halligan, Altman and Mallett, 2015), and its relatives.

`weight` is their W: one more true positive is worth W more false positives. A decision curve's net benefit
is a different quantity; see `decision_curve`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, nan

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rocnb.stats.estimate import Estimate, Floats, Ints
from rocnb.stats.obuchowski_rockette import Performance
from rocnb.stats.reader_intervals import FLOORED, least_error
from rocnb.stats.recovered import reach, recovered

# The changes in sensitivity and in specificity, as weights on the four rows of a trade-off.
_CHANGES = np.array([[-1.0, 1, 0, 0], [0, 0, -1, 1]])


def exchange_rate(weight: ArrayLike, prevalence: ArrayLike) -> Floats:
    """How many points of sensitivity one point of specificity is worth."""
    p = np.asarray(prevalence, dtype=float)
    return (1 - p) / (p * np.asarray(weight, dtype=float))


def net_benefit(
    sensitivity: ArrayLike, specificity: ArrayLike, *, weight: ArrayLike, prevalence: ArrayLike
) -> Floats:
    """From the changes in sensitivity and specificity, new test minus old."""
    return np.asarray(sensitivity) + np.asarray(specificity) * exchange_rate(weight, prevalence)


def break_even_weight(sensitivity: float, specificity: float, *, prevalence: float) -> float:
    """The weight at which net benefit is zero; nan unless one change is a gain and the other a loss."""
    if sensitivity * specificity >= 0:
        return nan
    return -specificity / sensitivity * (1 - prevalence) / prevalence


def related_measures(*, weight: float, prevalence: float) -> dict[str, float]:
    """The measures that are multiples of net benefit, with their multipliers.

    They use the risk threshold t = 1/(1 + W). Relative utility is the gain as a share of what a perfect test
    would add to the better of treating no one and treating everyone.
    """
    return {
        "weighted_comparison": 1.0,
        "weighted_net_reclassification_index": prevalence * (1 + weight),
        "relative_utility": max(1.0, 1 / float(exchange_rate(weight, prevalence))),
        "decision_curve_difference": prevalence,
    }


@dataclass(frozen=True, eq=False, repr=False)
class Tradeoff:
    """Two tests' sensitivities and specificities, from which net benefit follows at any exchange rate."""

    performance: Performance  # sensitivity under the reference, then the new test; then specificity
    cases: tuple[int, int]  # diseased, and non-diseased
    fixed: str  # "readers", "cases" or "none"
    level: float
    # For one reader: the changes in sensitivity and specificity with their own intervals, which are combined.
    parts: tuple[Estimate, ...] = ()
    plain: bool = False  # without the floor under a standard error

    @cached_property
    def changes(self) -> Floats:
        """In sensitivity and in specificity. Rounded, so that gains and losses that cancel give exactly 0."""
        return np.round(_CHANGES @ self.performance.means, 14) + 0.0

    @property
    def one_reader(self) -> bool:
        return self.performance.values.shape[1] == 1

    def estimates(self, rate: float) -> list[Estimate]:
        """Net benefit with the default interval; then the plain one, where that differs."""
        value = float(self.changes @ [1, rate])
        plain = replace(
            self.performance.contrast([1, rate] @ _CHANGES, level=self.level, fixed=self.fixed), value=value
        )
        if self.parts:
            combined = recovered(
                self.parts[0], self.parts[1].scaled(rate), correlation=self._correlation, level=self.level
            )
            return [
                replace(combined, value=value),
                replace(plain, method="paired comparison; jackknife", notes=()),
            ]
        if not self._added.any():
            return [plain]
        se, df = map(float, self._error(np.array(rate)))
        return [plain.with_error(se, level=self.level, df=df).noting(FLOORED), plain]

    def band(self, rate: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """Net benefit and the limits of its default interval, at each exchange rate."""
        rates = np.asarray(rate, dtype=float)
        value = self.changes[0] + self.changes[1] * rates
        if self.parts:
            a, b = self.parts
            below = reach(a.value - a.low, rates * (b.value - b.low), self._correlation)
            above = reach(a.high - a.value, rates * (b.high - b.value), self._correlation)
            return value, value - below, value + above
        se, df = self._error(rates)
        half = special.stdtrit(df, (1 + self.level) / 2) * se
        return value, value - half, value + half

    def undecided(self) -> tuple[float, float]:
        """The least and greatest exchange rates at which the band holds zero; 0 or infinite if unbounded.

        It needs a gain and a loss, so that there is a rate at which net benefit is zero.
        """

        def holds_zero(rates: Floats) -> Ints:
            _, low, high = self.band(rates)
            return np.flatnonzero((low <= 0) & (high >= 0))

        def edge(outside: float, inside: float) -> float:
            """Each pass narrows the gap a hundredfold."""
            for _ in range(7):
                rates = np.geomspace(outside, inside, 101)
                first = max(min(holds_zero(rates), default=100), 1)
                outside, inside = rates[first - 1], rates[first]
            return float(inside)

        rates = -self.changes[0] / self.changes[1] * np.logspace(-9, 9, 901)
        first, last = holds_zero(rates)[[0, -1]]
        return (
            edge(rates[first - 1], rates[first]) if first else 0.0,
            edge(rates[last + 1], rates[last]) if last + 1 < len(rates) else inf,
        )

    @cached_property
    def _correlation(self) -> float:
        """Between one reader's two changes; not 0 only where a patient has lesions of both kinds."""
        (first, shared), (_, second) = _CHANGES @ self.performance.total @ _CHANGES.T
        return float(shared / np.sqrt(first * second)) if min(first, second) > 1e-18 else 0.0

    @cached_property
    def _added(self) -> Floats:
        """What lifts each change's variance to its floor."""
        if self.plain or self.fixed == "cases":
            return np.zeros(2)
        least = np.array([least_error(n) for n in self.cases]) ** 2
        return np.maximum(least - self.performance.parts(_CHANGES, self.fixed).se ** 2, 0)

    def _error(self, rates: Floats) -> tuple[Floats, Floats]:
        mix = np.stack([np.ones_like(rates), rates], axis=-1)
        parts = self.performance.parts(mix @ _CHANGES, self.fixed)
        parts = parts._replace(cases=parts.cases + mix**2 @ self._added)
        return parts.se, parts.hillis

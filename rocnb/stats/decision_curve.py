"""The decision curve of a predicted risk (Vickers and Elkin, 2006).

Its net benefit is true positives per case, less false positives per case weighted by the odds of the risk
threshold. That of Halligan, Altman and Mallett is a different quantity; see `net_benefit`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rocnb.stats import clusters
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints, critical
from rocnb.stats.notes import Note
from rocnb.stats.proportions import clustered, wilson_limits
from rocnb.stats.recovered import facing_zero, reach

_PAIRED = Note(
    detail="A difference between decision curves used the cases with both results, and took their risks as "
    "fixed. Its interval was recovered from Wilson’s limits for the cases that only one would treat (Zou et "
    "al., 2009)."
)


@dataclass(frozen=True, eq=False, repr=False)
class DecisionCurve:
    """Treating everyone whose risk is at least each threshold. Rates are shares of all cases."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats
    prevalence: float

    @property
    def odds(self) -> Floats:
        return self.thresholds / (1 - self.thresholds)

    @property
    def benefit(self) -> Floats:
        return self.true_positives - self.false_positives * self.odds

    @property
    def treat_all(self) -> Floats:
        return self.prevalence - (1 - self.prevalence) * self.odds

    @property
    def interventions_avoided(self) -> Floats:
        """Per case, against treating everyone, with no more disease missed."""
        return (self.benefit - self.treat_all) / self.odds

    def se(self, n: Floats) -> Floats:
        return np.sqrt(
            np.maximum(self.true_positives + self.false_positives * self.odds**2 - self.benefit**2, 0) / n
        )

    def limits(self, n: Floats, level: float = 0.95) -> tuple[Floats, Floats]:
        """From Wilson's limits for the two rates, and their correlation (Zou and Donner, 2008)."""
        tp, fp, z = self.true_positives, self.false_positives, critical(level)
        (tp_low, tp_high), (fp_low, fp_high) = wilson_limits(tp, n, z), wilson_limits(fp, n, z)
        opposed = np.sqrt(tp * fp / np.maximum((1 - tp) * (1 - fp), 1e-300))
        below = reach(tp - tp_low, (fp_high - fp) * self.odds, opposed)
        above = reach(tp_high - tp, (fp - fp_low) * self.odds, opposed)
        return self.benefit - below, self.benefit + above


def decision_curve(truth: Bools, risk: Floats, thresholds: ArrayLike) -> DecisionCurve:
    cuts = np.asarray(thresholds, dtype=float)
    ill, well = (
        len(risks) - np.searchsorted(risks, cuts) for risks in map(np.sort, (risk[truth], risk[~truth]))
    )
    return DecisionCurve(cuts, ill / len(truth), well / len(truth), float(truth.mean()))


def benefit_difference(
    truth: Bools,
    new: Bools,
    reference: Bools,
    threshold: float,
    cluster: Ints | None = None,
    *,
    level: float = 0.95,
) -> Estimate:
    """The net benefit of treating the cases in `new`, less that of treating those in `reference`.

    Only cases that one treats and the other does not contribute, and they are often few. So the limits are
    recovered from Wilson's for the four kinds of such case (Zou, Huang and Zhang, 2009).
    """
    odds, n = threshold / (1 - threshold), len(truth)
    kinds = [
        side & first & ~second
        for side in (truth, ~truth)
        for first, second in ((new, reference), (reference, new))
    ]
    shares, worth = np.mean(kinds, axis=1), np.array([1, -1, -odds, odds])
    gains, value = worth @ kinds, float(worth @ shares)
    effect = clusters.mean_effect(gains, cluster, level=level)
    ends = worth * (np.array(wilson_limits(shares, n / effect, critical(level))) - shares)
    opposed = np.sign(worth) * np.sqrt(shares / np.maximum(1 - shares, 1e-300))
    correlation = np.where(np.eye(4), 1, -np.outer(opposed, opposed))
    below, above = (float(np.sqrt(x @ correlation @ x)) for x in (-ends.min(axis=0), ends.max(axis=0)))
    method = clustered("paired; interval from Wilson limits for the discordant cases", _PAIRED, effect)
    p = facing_zero(value, below, above, level)
    se = float(gains.std(ddof=1) * np.sqrt(effect / n))
    return Estimate(value, se, value - below, value + above, p=p).noting(*method)

"""What can be worked out from the numbers that a paper prints, without its data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import inf, isnan, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtri

from rocnb.analysis.results import Results, Row, row
from rocnb.stats import net_benefit as benefit
from rocnb.stats import proportions
from rocnb.stats.auc import curve_auc
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate, critical, difference
from rocnb.stats.extrapolation import extrapolated_share
from rocnb.stats.fit import Fit
from rocnb.stats.power import auc_variance, expected_limits, hanley_mcneil_variance
from rocnb.stats.proportions import TwoByTwo, wilson
from rocnb.stats.rounding import Rounded

CORRELATIONS = (0.0, 0.25, 0.5, 0.75, 0.9)
_VARIANCES = {
    "standard errors for normal scores": auc_variance,
    "Hanley-McNeil standard errors": hanley_mcneil_variance,
}

# Honest intervals stray this far from the usual widths in under 2% of simulated studies, while a standard
# error printed as if it were the 95% margin (a ratio of 0.51) falls outside.
_NARROW, _WIDE = 0.7, 1.5


class Recovered(NamedTuple):
    """The counts that can lie behind a printed sensitivity or specificity."""

    measure: str
    printed: Rounded
    total: int

    @property
    def counts(self) -> range:
        return self.printed.counts(self.total)

    @property
    def nearest(self) -> int:
        return round(self.printed.exact * self.total)

    def row(self, level: float) -> Row:
        if not self.counts:
            return row(self.measure, Estimate.missing("impossible: no count gives this figure"), n=self.total)
        verdict = "unique" if len(self.counts) == 1 else "ambiguous"
        return row(self.measure, wilson(self.nearest, self.total, level=level), n=self.total, counts=verdict)


def accuracy(table: TwoByTwo, prevalences: Sequence[float], *, level: float) -> Results:
    """A 2x2 table's proportions and likelihood ratios, and its predictive values at these prevalences."""
    rows = [row(cell, Estimate(count, method="count"), n=table.n) for cell, count in vars(table).items()]
    rows += [
        row("sensitivity", proportions.sensitivity(table, level=level), n=table.n_diseased),
        row("specificity", proportions.specificity(table, level=level), n=table.n_non_diseased),
        row("lr_positive", proportions.lr_positive(table, level=level), n=table.n),
        row("lr_negative", proportions.lr_negative(table, level=level), n=table.n),
    ]
    for p in prevalences:
        rows.append(row("ppv", proportions.ppv(table, prevalence=p, level=level), n=table.n, prevalence=p))
        rows.append(row("npv", proportions.npv(table, prevalence=p, level=level), n=table.n, prevalence=p))
    return Results(tuple(rows), level=level)


def per_thousand(table: TwoByTwo, prevalence: float) -> TwoByTwo:
    """Whole patients who add up to 1,000."""
    ill = round(1000 * prevalence)
    return TwoByTwo.expected(ill, 1000 - ill, table.tp / table.n_diseased, table.fp / table.n_non_diseased)


def paired_bounds(measure: str, first: int, second: int, total: int, level: float) -> list[Row]:
    """Two tests that got these many of the same patients right, and the least and greatest p between them."""
    rows = [
        row(measure, wilson(right, total, level=level), n=total, test=test)
        for test, right in (("first", first), ("second", second))
    ]
    fewer, more = sorted((first, second))
    for disagreement, against in ("least", 0), ("most", min(fewer, total - more)):
        discordant = 2 * against + more - fewer
        p = min(2 * float(bdtr(against, discordant, 0.5)), 1.0) if discordant else 1.0
        estimate = Estimate((second - first) / total, method="McNemar exact test", p=p)
        rows.append(row(measure, estimate, n=total, test="second - first", disagreement=disagreement))
    return rows


def ratings(curve: Curve, fits: Sequence[Fit], *, level: float) -> Results:
    """The empirical and fitted areas of a rating table, and its operating points."""
    ill, well = curve.n_diseased, curve.n_non_diseased
    n, beyond = ill + well, Estimate(extrapolated_share(curve), method="straight line to (1, 1)")
    rows = [row("auc", curve_auc(curve, level=level), n=n), row("extrapolated_share", beyond, n=n, of="auc")]
    for one in fits:
        method, area = one.reason or "maximum likelihood", f"{one.model}_auc"
        rows.append(row(area, Estimate(one.auc, method=method), n=n))
        rows.append(row("extrapolated_share", Estimate(one.extrapolated_share, method=method), n=n, of=area))
    for rating, tp, fp in zip(curve.cutoffs[1:-1], curve.tp[1:-1], curve.fp[1:-1], strict=True):
        cutoff = f"≥ {rating:g}"
        rows.append(row("sensitivity", wilson(tp, ill, level=level), n=ill, cutoff=cutoff))
        rows.append(row("specificity", wilson(well - fp, well, level=level), n=well, cutoff=cutoff))
    return Results(tuple(rows), level=level)


@dataclass(frozen=True)
class PrintedArea:
    """An AUC and the group sizes behind it. Rounding always counts in the paper's favour."""

    auc: Rounded
    diseased: int
    non_diseased: int
    level: float

    def expected(self) -> Row:
        """The default interval that a study of this size can expect."""
        value, sizes = float(self.auc), (self.diseased, self.non_diseased)
        low, high = expected_limits(value, *sizes, level=self.level)
        estimate = Estimate(value, sqrt(auc_variance(value, *sizes)), low, high, "expected for normal scores")
        return row("auc", estimate, n=sum(sizes), source="expected")

    def as_printed(self, low: Rounded, high: Rounded) -> Row:
        estimate = Estimate(float(self.auc), low=float(low), high=float(high), method="as printed")
        return row("auc", estimate, n=self.diseased + self.non_diseased, source="printed")

    def usual_widths(self) -> tuple[float, float]:
        """The narrowest and widest intervals that the usual methods would give."""
        default, sizes = self.expected(), (self.diseased, self.non_diseased)
        widths = [default.high - default.low]
        for area in np.clip(self.auc.limits, 0, 1):
            variances = [auc_variance(area, *sizes, spread=spread) for spread in (0.5, 1, 2)]
            for variance in [*variances, hanley_mcneil_variance(area, *sizes)]:
                half = critical(self.level) * sqrt(variance)
                widths.append(min(area + half, 1) - max(area - half, 0))
        return min(widths), max(widths)

    def verdict(self, low: Rounded, high: Rounded) -> str:
        """Whether limits are "plausible", "narrow", "wide" or "certain", or leave the AUC "outside"."""
        narrowest, widest = self.usual_widths()
        if self.auc.limits[1] <= low.limits[0] or self.auc.limits[0] >= high.limits[1]:
            return "outside"
        if low.exact == 1 or high.exact == 0:
            return "certain"
        if high.limits[1] - low.limits[0] < _NARROW * narrowest:
            return "narrow"
        return "wide" if high.limits[0] - low.limits[1] > _WIDE * widest else "plausible"

    def differences(self, second: Rounded) -> Results:
        """Another AUC from the same cases less this one, at each correlation that they might have."""
        gap, n, rows = float(second.exact - self.auc.exact), self.diseased + self.non_diseased, []
        for (method, variance), r in product(_VARIANCES.items(), CORRELATIONS):
            a, b = (variance(float(auc), self.diseased, self.non_diseased) for auc in (self.auc, second))
            estimate = difference(gap, sqrt(a + b - 2 * r * sqrt(a * b)), method, level=self.level)
            rows.append(row("auc", estimate, n=n, test="second - first", correlation=r))
        return Results(tuple(rows), level=self.level)

    def correlation_for(self, second: Rounded, gap: float, p: float) -> float:
        """The correlation between the two AUCs at which a gap between them has this p-value."""
        a, b = (auc_variance(float(auc), self.diseased, self.non_diseased) for auc in (self.auc, second))
        wanted = (gap / float(ndtri(p / 2))) ** 2 if p < 1 else inf
        if a * b <= 0:  # an AUC of 0 or 1 does not vary, so no correlation is high enough, or none low enough
            return inf if wanted <= a + b else -inf
        return (a + b - wanted) / (2 * sqrt(a * b))


def net_benefit(
    sensitivity: float, specificity: float, prevalences: Sequence[float], weights: Sequence[float]
) -> Results:
    """Net benefit and the break-even weight, from changes in sensitivity and specificity."""
    rows = []
    for prevalence in prevalences:
        even = float(benefit.break_even_weight(sensitivity, specificity, prevalence=prevalence))
        method = "none: there is no trade-off" if isnan(even) else "from printed changes"
        rows.append(row("break_even_weight", Estimate(even, method=method), n=0, prevalence=prevalence))
        for weight in weights:
            value = float(benefit.net_benefit(sensitivity, specificity, weight=weight, prevalence=prevalence))
            estimate = Estimate(value, method="from printed changes")
            rows.append(row("net_benefit", estimate, n=0, weight=weight, prevalence=prevalence))
    return Results(tuple(rows))

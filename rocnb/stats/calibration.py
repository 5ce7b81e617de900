"""Whether predicted risks are the rates at which disease occurs (Van Calster et al., 2016)."""

from dataclasses import dataclass, replace
from math import nan, sqrt
from typing import NamedTuple

import numpy as np
from scipy import special

from rocnb.stats import clusters, logistic
from rocnb.stats.classification import share
from rocnb.stats.estimate import FEW_CASES, Bools, Estimate, Floats, Ints, critical, logit_wald
from rocnb.stats.notes import Note

CALIBRATION = Note(
    methods="Calibration was judged by observed and expected counts, the intercept and slope, and a smooth "
    "curve (Van Calster et al., 2016).",
    detail="The calibration intercept was fitted with the slope held at 1. The curve was a restricted cubic "
    "spline in the log odds, or a straight line if cases or distinct risks were few. Calibration was called "
    "poor if the ratio of observed to expected, or the slope, was outside 0.8 to 1.25 and its interval "
    "excluded 1; those bounds are rocnb’s own.",
)
_BRIER = Note("mean squared error; logit interval", detail="The Brier (1950) score has a logit interval.")
_RATIO = Note(
    "delta method on the log scale",
    detail="Observed over expected has a delta-method interval on the log scale.",
)

TOLERATED = 1.25  # a ratio or a slope within this factor of 1 is not called poor, however precise
_KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95)}  # Harrell's quantiles
_FOR_FOUR_KNOTS = 100  # cases in the rarer class
_SMALLEST_GROUP = 20


class Smooth(NamedTuple):
    """The observed rate at each predicted risk, with its pointwise limits."""

    risk: Floats
    observed: Floats
    low: Floats
    high: Floats
    knots: int  # none, if it is a straight line in log odds


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    n: int
    observed: int
    expected: float
    ratio: Estimate  # observed over expected
    intercept: Estimate  # with the slope held at 1: calibration-in-the-large
    slope: Estimate
    brier: Estimate
    curve: Smooth | None
    groups: tuple[tuple[float, Estimate], ...]  # each group's mean risk, and its share diseased
    risks: Floats

    @property
    def certain(self) -> int:
        """The risks of exactly 0 or 1, which have no log odds."""
        return int(np.count_nonzero((self.risks == 0) | (self.risks == 1)))

    @property
    def level_fault(self) -> int:
        """+1 if the risks are clearly too high, -1 if too low."""
        return _fault(self.ratio)

    @property
    def spread_fault(self) -> int:
        """+1 if the risks are clearly too extreme, -1 if too moderate."""
        return _fault(self.slope)

    @property
    def poor(self) -> bool:
        return bool(self.level_fault or self.spread_fault)


def calibration(
    truth: Bools, risk: Floats, cluster: Ints | None = None, *, level: float = 0.95
) -> Calibration:
    """Both classes must be present. The risks must not have been fitted to these cases."""
    log_odds, ones = _log_odds(risk), np.ones(len(risk))
    offset = logistic.fit(truth, ones[:, None], cluster=cluster, offset=log_odds)
    line = logistic.fit(truth, np.column_stack([ones, log_odds]), cluster=cluster)
    if not np.ptp(log_odds):
        slope = Estimate.missing("every case has the same risk")
    elif line.separated:
        slope = Estimate.missing("the risks separate the two classes")
    else:
        slope = replace(line.coefficient(1, level=level), p=nan)
    intercept = replace(offset.coefficient(0, level=level), p=nan).noting("slope held at 1")
    if min(truth.sum(), (~truth).sum()) < FEW_CASES:
        intercept, slope = intercept.doubted(), slope.doubted() if slope.exists else slope
    return Calibration(
        n=len(truth),
        observed=int(truth.sum()),
        expected=float(risk.sum()),
        ratio=_ratio(truth, risk, cluster, level) if risk.any() else Estimate.missing("every risk is 0"),
        intercept=intercept,
        slope=slope,
        brier=brier(truth, risk, cluster, level=level),
        curve=_smooth(line, level) if slope.exists else None,
        groups=_groups(truth, risk, cluster, level),
        risks=risk,
    )


def brier(truth: Bools, risk: Floats, cluster: Ints | None = None, *, level: float = 0.95) -> Estimate:
    """The mean squared error of the risks (Brier, 1950)."""
    errors = (truth - risk) ** 2
    se, df = _se_of_mean(errors, cluster), clusters.degrees_of_freedom(truth, cluster)
    return logit_wald(float(errors.mean()), se, _BRIER, level=level, df=df)


def _ratio(truth: Bools, risk: Floats, cluster: Ints | None, level: float) -> Estimate:
    """By the delta method on the log scale, since both counts vary with the sample."""
    value = float(truth.sum() / risk.sum())
    se = _se_of_mean(truth / truth.mean() - risk / risk.mean(), cluster)
    factor = float(np.exp(critical(level, clusters.degrees_of_freedom(truth, cluster)) * se))
    found = Estimate(value, value * se, value / factor, value * factor).noting(CALIBRATION, _RATIO)
    return found.doubted() if truth.sum() < FEW_CASES else found


def _se_of_mean(values: Floats, cluster: Ints | None) -> float:
    return sqrt(clusters.pooled_variance((values - values.mean()) / len(values), cluster))


def _fault(found: Estimate) -> int:
    below, above = found.high < 1 and found.value < 1 / TOLERATED, found.low > 1 and found.value > TOLERATED
    return int(below) - int(above)


def _log_odds(risk: Floats) -> Floats:
    """A risk of 0 or 1 was rounded, so it is moved halfway to the nearest other, by at most 0.005."""
    inside = risk[(risk > 0) & (risk < 1)]
    low, high = inside.min(initial=0.01) / 2, (1 - inside.max(initial=0.99)) / 2
    return special.logit(np.clip(risk, max(low, 1e-15), 1 - max(high, 1e-15)))


def _smooth(line: logistic.Logistic, level: float) -> Smooth:
    """A restricted cubic spline in the log odds. Too few cases or distinct risks leave the straight line."""
    truth, x = line.truth, line.design[:, 1]
    rarer = min(truth.sum(), (~truth).sum())
    knots = np.unique(np.quantile(x, _KNOTS[4 if rarer >= _FOR_FOUR_KNOTS else 3]))
    bends = min(len(knots), len(np.unique(x))) == len(knots) > 2 and rarer >= 2 * FEW_CASES
    model = logistic.fit(truth, _spline(x, knots), cluster=line.cluster) if bends else line
    if model is line or model.separated:
        model, knots = line, knots[:0]
    # Stopping short of the most extreme risks keeps any one patient's out of the figure.
    lowest, highest = special.expit(np.quantile(x, [0.01, 0.99]))
    risk = np.linspace(lowest, highest, 200)
    grid = _spline(special.logit(risk), knots)
    centre = grid @ model.coefficients
    half = critical(level, model.df) * np.sqrt(np.vecdot(grid @ model.covariance, grid))
    observed, low, high = special.expit([centre, centre - half, centre + half])
    return Smooth(risk, observed, low, high, len(knots))


def _spline(x: Floats, knots: Floats) -> Floats:
    """The intercept, x, and the terms of a cubic that is straight beyond the outer knots."""

    def beyond(knot: float) -> Floats:
        return (np.maximum(x - knot, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3) / (knots[-1] - knot)

    return np.column_stack([np.ones(len(x)), x, *(beyond(knot) - beyond(knots[-2]) for knot in knots[:-2])])


def _groups(
    truth: Bools, risk: Floats, cluster: Ints | None, level: float
) -> tuple[tuple[float, Estimate], ...]:
    """Up to ten groups of equal size. Cases with the same risk stay together."""
    count = int(np.clip(len(risk) // _SMALLEST_GROUP, 2, 10))
    ranked = np.sort(risk)
    middle = (np.searchsorted(ranked, risk) + np.searchsorted(ranked, risk, side="right")) / 2
    group = (middle * count / len(risk)).astype(int)
    return tuple(
        (float(risk[own].mean()), share(truth[own], None if cluster is None else cluster[own], level=level))
        for own in (group == number for number in np.unique(group))
    )

"""Whether two ROC curves cross by more than chance would make them."""

from collections.abc import Callable, Sequence
from math import nan

import numpy as np

from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Floats

_LEAST_LEAD = 0.05  # in sensitivity
_STEPS = 100


def crossing(
    first: Sequence[Curve],
    second: Sequence[Curve],
    banded: Callable[[Curve, Floats], tuple[Floats, Floats, Floats]],
) -> float:
    """The specificity at which two tests' curves cross, each averaged over its readers; nan if they do not.

    Any two similar curves weave about each other, so each must somewhere lead by a useful margin, and lie
    above the other's confidence band. Nobody observed the straight lines that join a curve's points. So only
    the range between both tests' first and last points counts, and a lead is over the other's next point.
    """
    firsts, lasts = np.transpose(
        [np.mean([curve.false_positive_rate[[1, -2]] for curve in each], axis=0) for each in (first, second)]
    )
    if firsts.max() >= lasts.min():
        return nan
    rated = [curve.false_positive_rate for curve in (*first, *second) if len(curve.scores) <= _STEPS]
    rates = np.unique(np.concatenate([np.linspace(firsts.max(), lasts.min(), _STEPS + 1), *rated]))
    rates = rates[(rates > 0) & (rates >= firsts.max()) & (rates <= lasts.min())]
    (one, _, one_high, one_next), (other, _, other_high, other_next) = (
        np.mean([(*banded(curve, 1 - rates), _next_point(curve, rates)) for curve in each], axis=0)
        for each in (first, second)
    )
    lead = one - other
    ahead = np.where((one - other_next >= _LEAST_LEAD) & (one > other_high), lead, 0)
    behind = np.where((other - one_next >= _LEAST_LEAD) & (other > one_high), -lead, 0)
    if not (ahead.any() and behind.any()):
        return nan
    # Between the two greatest leads, the crossing is where the area gained by the first stops growing.
    start, end = sorted([ahead.argmax(), behind.argmax()])
    gained = np.cumsum(lead[start:end] * np.diff(rates)[start:end]) * np.sign(lead[start])
    return float(1 - rates[start + gained.argmax()])


def _next_point(curve: Curve, rates: Floats) -> Floats:
    """The most that sensitivity can be at these false-positive rates, however the points are joined."""
    observed = curve.false_positive_rate
    return curve.sensitivity_at(1 - observed[np.searchsorted(observed, rates)])

"""The interval for a sum or difference, recovered from its parts' own intervals (Zou and Donner, 2008)."""

from math import inf, sqrt

import numpy as np

from rocnb.stats.estimate import Estimate, Floats, critical, difference
from rocnb.stats.notes import Note

RECOVERED = Note(
    "limits recovered from the two parts' own intervals",
    detail="Limits for a sum or difference were recovered from those of its parts (Zou and Donner, 2008).",
)


def reach(first: Floats | float, second: Floats | float, correlation: Floats | float) -> Floats:
    """How far a sum's limit lies from it, given how far the two parts' limits lie from them."""
    return np.sqrt(np.maximum(np.square(first) + np.square(second) + 2 * correlation * first * second, 0))


def facing_zero(value: float, below: float, above: float, level: float, df: float = inf) -> float:
    """The p-value that agrees with a lopsided interval, from how far the limit that faces zero lies."""
    return difference(value, (below if value > 0 else above) / critical(level, df), "", level=level, df=df).p


def recovered(
    first: Estimate, second: Estimate, *, correlation: float = 0.0, level: float = 0.95
) -> Estimate:
    """The sum of two estimates. Its p-value comes from the limit that faces zero, so the two agree."""
    value = first.value + second.value
    below = float(reach(first.value - first.low, second.value - second.low, correlation))
    above = float(reach(first.high - first.value, second.high - second.value, correlation))
    p = facing_zero(value, below, above, level)
    se = sqrt(max(first.se**2 + second.se**2 + 2 * correlation * first.se * second.se, 0))
    return Estimate(value, se, value - below, value + above, p=p).noting(RECOVERED)

"""Whether a sensitivity analysis agrees with the primary one.

Two p-values of 0.04 and 0.06 agree, so crossing the level of the test is not enough for a disagreement.
"""

from enum import Enum
from math import inf

from rocnb.stats.estimate import Estimate

_LEAST_GAP = 0.03  # between two AUCs of one test


class Agreement(Enum):
    AGREES = "agrees"
    PRECISION = "differs only in whether zero is excluded"
    DISAGREES = "disagrees"
    UNKNOWN = "has no estimate"


def of_differences(
    first: Estimate, second: Estimate, level: float, *, weak: Estimate | None = None
) -> Agreement:
    """They disagree if one shows a difference, and the other has under half its evidence for it, in standard
    errors. The `weak` one of the two, which uses only part of the data, must also rule the other's value out.
    """
    if not (first.exists and second.exists):
        return Agreement.UNKNOWN
    signs = first.shown(level), second.shown(level)
    if signs[0] == signs[1]:
        return Agreement.AGREES
    if all(signs):
        return Agreement.DISAGREES
    clear, unclear = (first, second) if signs[0] else (second, first)
    if unclear is weak and unclear.low <= clear.value <= unclear.high:
        return Agreement.PRECISION
    evidence = sum(signs) * unclear.value / unclear.se if unclear.se > 0 else 0.0
    needed = abs(clear.value) / clear.se / 2 if clear.se > 0 else inf
    return Agreement.PRECISION if evidence >= needed else Agreement.DISAGREES


def of_areas(primary: Estimate, other: Estimate) -> Agreement:
    """Two AUCs of one test disagree if either lies outside the other's interval, and not just barely."""
    if not (primary.exists and other.exists):
        return Agreement.UNKNOWN
    outside = any(a.value < b.low or a.value > b.high for a, b in ((primary, other), (other, primary)))
    apart = abs(other.value - primary.value) > _LEAST_GAP
    return Agreement.DISAGREES if outside and apart else Agreement.AGREES

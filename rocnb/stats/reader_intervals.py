"""Intervals for a reader study that hold where a plain one fails: near a bound, or with rare errors."""

from dataclasses import replace
from math import nan

from rocnb.stats.estimate import Estimate, critical, difference, logit_wald
from rocnb.stats.proportions import wilson_limits

FLOORED = "standard error raised to 0.6/n"
UNVARYING = "nothing varied, so there is no interval or test"


def bounded(plain: Estimate, cases: int, *, top: float = 1.0, level: float = 0.95) -> list[Estimate]:
    """For a value between 0 and `top`: the interval on the logit scale, then the plain one, cut to the range.

    At a bound the logit has no width, and Wilson's interval on `cases` stands in for it.
    """
    share, untested = min(max(plain.value / top, 0.0), 1.0), replace(plain, p=nan)
    if plain.se == 0 or share in (0, 1):
        low, high = map(float, wilson_limits(share, cases, critical(level)))
        scale = "Wilson interval, as nothing varied"
    else:
        logit = logit_wald(share, plain.se / top, "", level=level, df=plain.degrees)
        low, high, scale = logit.low, logit.high, "logit scale"
    default = replace(untested.noting(scale), low=low * top, high=high * top)
    return [default, untested.noting("plain scale").clipped(0, top)]


def least_error(cases: int) -> float:
    """The least standard error of a difference in a proportion, averaged over readers: 0.6 of a case.

    When errors are rare, a few hard cases carry most of them, and a sample with none looks too certain.
    """
    return 0.6 / cases


def floored(plain: Estimate, least: float, *, level: float = 0.95, remark: str = FLOORED) -> list[Estimate]:
    """A difference; and before it one with the `least` standard error, if its own is smaller."""
    if plain.se < least:
        raised = difference(plain.value, least, f"{plain.method}; {remark}", level=level, df=plain.degrees)
        return [replace(raised, checks=plain.checks, reliable=plain.reliable), plain]
    return [plain if plain.se else replace(plain.noting(UNVARYING), low=nan, high=nan)]

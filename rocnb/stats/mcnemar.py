"""The difference between two proportions. Each interval agrees with its test on whether it holds zero."""

from collections.abc import Callable
from dataclasses import replace
from math import acos, copysign, cos, pi, sqrt

import numpy as np
from scipy import special

from rocnb.stats.estimate import Estimate, critical, score_limits, wald
from rocnb.stats.notes import Note
from rocnb.stats.proportions import clustered

_TANGO = Note(
    methods="Paired proportions were compared by McNemar’s test (McNemar, 1947), with score "
    "intervals (Tango, 1998)."
)
MID_P = Note(
    "McNemar mid-p test; Tango score interval",
    "With fewer than 25 discordant pairs, the mid-p form of the test was used (Fagerland et al., 2013).",
)
MELDED = Note(
    "McNemar exact test; Fay-Lumbard interval",
    "With very few discordant pairs, the exact test and its interval were used (Fay and Lumbard, 2021).",
)
_UNPAIRED = Note(methods="Unpaired proportions were compared by the chi-squared test, with score intervals.")
_SWEEP = Note(
    detail="No claim was made where the tests differed on so few cases that even all of them falling one way "
    "would not be significant by McNemar’s mid-p test (Fagerland et al., 2013)."
)
TOO_FEW_DIFFER = "by a test of the discordant cases, which were too few"
_FEW_PAIRS = 25


def paired_default(
    only_new: int, only_reference: int, n: int, *, level: float = 0.95, design_effect: float = 1.0
) -> list[Estimate]:
    """Tango's interval; with few discordant pairs, beside the mid-p test (Fagerland et al., 2013).

    In the few tables where those two disagree, as with four pairs to none, the more cautious of the score and
    the exact method is taken whole. The score method's own row comes last.
    """
    score = paired_difference(only_new, only_reference, n, level=level, design_effect=design_effect)
    discordant, fewer = only_new + only_reference, min(only_new, only_reference)
    if not 0 < discordant < _FEW_PAIRS:
        return [score]
    more_extreme = special.bdtr(fewer - 1, discordant, 0.5) if fewer else 0
    mid_p = min(float(special.bdtr(fewer, discordant, 0.5) + more_extreme), 1.0)
    if score.p < 1 - level <= mid_p:
        low, high = _melded(only_new, only_reference, n, level), -_melded(only_reference, only_new, n, level)
        exact = _exact_p(only_new, only_reference)
        return [replace(score, low=low, high=high, p=exact, method="").noting(MELDED), score]
    if design_effect > 1 or mid_p < 1 - level <= score.p:
        return [score]
    return [replace(score, p=mid_p, method="").noting(MID_P), score]


def few_discordant(estimate: Estimate, cases: int) -> Estimate:
    """Any paired difference, checked for enough cases that differ: a clean sweep of four is no evidence."""
    sweep = Estimate(estimate.value, p=0.5**cases)
    return estimate.checked(TOO_FEW_DIFFER, sweep, _SWEEP) if 0 < cases < 12 else estimate


def _exact_p(only_new: int, only_reference: int) -> float:
    return min(2 * float(special.bdtr(min(only_new, only_reference), only_new + only_reference, 0.5)), 1.0)


def _melded(gained: int, lost: int, n: int, level: float) -> float:
    """Fay and Lumbard's (2021) lower limit: a quantile of the share discordant times the net share won."""
    discordant, tail = gained + lost, (1 - level) / 2
    negative = not gained or special.betainc(gained, lost + 1, 0.5) > tail
    a, b = (discordant + 1, n - discordant) if negative else (discordant, n - discordant + 1)
    if not gained:
        return -float(special.betaincinv(a, b, 1 - tail)) if b else -1.0
    from scipy import integrate, optimize  # slow to load, and seldom needed

    def below(quantile: float, limit: float) -> float:
        share = special.betaincinv(a, b, quantile) if b else 1.0
        return float(special.betainc(gained, lost + 1, np.clip((limit / share + 1) / 2, 0, 1)))

    def excess(limit: float) -> float:
        return float(integrate.quad(below, 0, 1, (limit,), epsabs=1e-10, full_output=True)[0]) - tail

    return float(optimize.brentq(excess, -1, 1, xtol=1e-9))


def paired_difference(
    only_new: int, only_reference: int, n: int, *, level: float = 0.95, design_effect: float = 1.0
) -> Estimate:
    """From those of n cases that only one test got right: Tango's (1998) interval and McNemar's test."""
    value = (only_new - only_reference) / n

    def variance(t: float) -> float:
        # The likeliest share of cases that only the reference gets right, were the difference t.
        b = -only_new - only_reference + (2 * n - only_new + only_reference) * t
        share = (sqrt(max(b * b + 8 * n * only_reference * t * (1 - t), 0)) - b) / (4 * n)
        return design_effect * (2 * share + t * (1 - t)) / n

    return _score(
        value, variance, clustered("McNemar test; Tango score interval", _TANGO, design_effect), level
    )


def paired_alternatives(only_new: int, only_reference: int, n: int, *, level: float = 0.95) -> list[Estimate]:
    """What other programs print: the Wald interval, and McNemar's test corrected for continuity and exact."""
    score = paired_difference(only_new, only_reference, n)
    discordant, gap = only_new + only_reference, abs(only_new - only_reference)
    corrected = 2 * float(special.ndtr(-(gap - 1) / sqrt(discordant))) if gap else 1.0
    exact = _exact_p(only_new, only_reference)
    return [
        wald(score.value, score.se, "Wald interval for paired proportions", level=level),
        Estimate(score.value, method="McNemar test with continuity correction", p=corrected),
        Estimate(score.value, method="McNemar exact test", p=exact),
    ]


def unpaired_difference(
    k_new: int,
    n_new: int,
    k_reference: int,
    n_reference: int,
    *,
    level: float = 0.95,
    design_effect: float = 1.0,
) -> Estimate:
    """On different cases: the score interval of Mee (1984), and Pearson's chi-squared test."""
    new, reference, ratio = k_new / n_new, k_reference / n_reference, n_reference / n_new

    def variance(t: float) -> float:
        # The likeliest proportions that differ by t solve a cubic (Farrington and Manning, 1990).
        a = 1 + ratio
        b = -(a + new + ratio * reference + t * (ratio + 2)) / (3 * a)
        c = (t * t + t * (2 * new + a) + new + ratio * reference) / a
        v = b**3 - b * c / 2 - new * t * (1 + t) / (2 * a)
        u = copysign(sqrt(max(b * b - c / 3, 0)), v)
        first = 2 * u * cos((pi + acos(max(-1, min(v / u**3, 1)))) / 3) - b if u else -b
        return design_effect * max(
            first * (1 - first) / n_new + (first - t) * (1 - first + t) / n_reference, 0
        )

    method = clustered("Pearson chi-squared test; Mee score interval", _UNPAIRED, design_effect)
    return _score(new - reference, variance, method, level)


def _score(
    value: float, variance: Callable[[float], float], method: tuple[Note | str, ...], level: float
) -> Estimate:
    low, high = score_limits(value, variance, critical(level), -1.0, 1.0)
    p = 2 * float(special.ndtr(-abs(value) / sqrt(variance(0)))) if value else 1.0
    return Estimate(value, sqrt(max(variance(value), 0)), low, high, p=p).noting(*method)

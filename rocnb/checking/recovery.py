"""The 2x2 tables that could lie behind a paper's printed proportions."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from rocnb.stats.proportions import TwoByTwo
from rocnb.stats.rounding import Rounded


class Fitting(NamedTuple):
    tables: int
    closest: TwoByTwo


def fitting(figures: Mapping[str, Rounded], diseased: int, non_diseased: int) -> Fitting | None:
    """The tables that round to every one of "sensitivity", "specificity", "ppv" and "npv" that is given.

    The closest is nearest to the printed sensitivity and specificity, or midway where one is not printed.
    """
    sensitivity, specificity, ppv, npv = map(figures.get, ("sensitivity", "specificity", "ppv", "npv"))
    cleared = specificity.counts(non_diseased) if specificity else range(non_diseased + 1)
    fits = {}
    for tp in sensitivity.counts(diseased) if sensitivity else range(diseased + 1):
        low, high = cleared.start, cleared.stop - 1
        if ppv:
            fewest, most = _rest(tp, ppv.exact, ppv.step, non_diseased)
            low, high = max(low, non_diseased - most), min(high, non_diseased - fewest)
        if npv:
            fewest, most = _rest(diseased - tp, 1 - npv.exact, npv.step, non_diseased)
            low, high = max(low, fewest), min(high, most)
        if low <= high:
            fits[tp] = low, high
    if not fits:
        return None
    aim = round(sensitivity.exact * diseased) if sensitivity else list(fits)[len(fits) // 2]
    tp = min(fits, key=lambda found: abs(found - aim))
    low, high = fits[tp]
    tn = min(max(round(specificity.exact * non_diseased), low), high) if specificity else (low + high) // 2
    tables = sum(high - low + 1 for low, high in fits.values())
    return Fitting(tables, TwoByTwo(tp, diseased - tp, non_diseased - tn, tn))


def _rest(part: int, share: Fraction, step: Fraction, most: int) -> tuple[int, int]:
    """The fewest and most others beside whom `part` is this share of the whole, to the nearest `step`."""
    low, high = share - step / 2, share + step / 2
    if not part:
        return 1, most if low <= 0 else 0
    return ceil(part / high) - part, floor(part / low) - part if low > 0 else most

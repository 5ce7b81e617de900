"""The 2x2 tables that could lie behind a paper's printed proportions."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from rocnb.stats.estimate import Ints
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
    found = sensitivity.counts(diseased) if sensitivity else range(diseased + 1)
    cleared = specificity.counts(non_diseased) if specificity else range(non_diseased + 1)
    tp = np.arange(found.start, found.stop)
    low, high = np.full_like(tp, cleared.start), np.full_like(tp, cleared.stop - 1)  # true negatives
    if ppv:
        fewest, most = _rest(tp, ppv.exact, ppv.step, non_diseased)
        low, high = np.maximum(low, non_diseased - most), np.minimum(high, non_diseased - fewest)
    if npv:
        fewest, most = _rest(diseased - tp, 1 - npv.exact, npv.step, non_diseased)
        low, high = np.maximum(low, fewest), np.minimum(high, most)
    tp, low, high = (each[low <= high] for each in (tp, low, high))
    if not len(tp):
        return None
    at = np.abs(tp - round(sensitivity.exact * diseased)).argmin() if sensitivity else len(tp) // 2
    aim = round(specificity.exact * non_diseased) if specificity else (low[at] + high[at]) // 2
    right, tn = int(tp[at]), int(min(max(aim, low[at]), high[at]))
    return Fitting(int((high - low + 1).sum()), TwoByTwo(right, diseased - right, non_diseased - tn, tn))


def _rest(parts: Ints, share: Fraction, step: Fraction, most: int) -> tuple[Ints, Ints]:
    """The fewest and most others beside whom each part is this share of the whole, to the nearest `step`."""
    low, high = share - step / 2, share + step / 2
    fewest = np.where(parts > 0, -_over(-parts, high) - parts, 1)
    return fewest, _over(parts, low) - parts if low > 0 else np.full_like(parts, most)


def _over(counts: Ints, share: Fraction) -> Ints:
    """Each count divided by a share and rounded down, exactly, however many digits were printed."""
    exact = counts if share.denominator < 2**32 else counts.astype(object)
    return exact * share.denominator // share.numerator

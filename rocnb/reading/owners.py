"""Rows that belong together, as a case's or a patient's do. Each row has its owner's code, or -1 for none."""

import numpy as np
import pandas as pd

from rocnb.indexing import Codes
from rocnb.reading.column import Column, Flags
from rocnb.reading.numbers import Floats


def together(first: Codes, *others: Codes) -> Codes:
    """One code for each combination, in order of first appearance; -1 where any of them is."""
    for other in others:
        pairs = first * (other.max() + 1) + other
        first = pd.factorize(np.where((first < 0) | (other < 0), np.nan, pairs))[0]
    return first


def first_row(owner: Codes, chosen: Flags | bool = True) -> Codes:
    """For each row, its owner's first row among those chosen; or itself, if there is none."""
    rows = np.flatnonzero(chosen & (owner >= 0))[::-1]
    first = np.full(owner.max() + 2, -1)
    first[owner[rows]] = rows
    return np.where(first[owner] < 0, np.arange(len(owner)), first[owner])


def agreed(case: Codes, values: Floats | Codes, column: Column, what: str) -> Floats:
    """For each row, its case's value. Any of a case's rows may hold it, but they must not disagree."""
    known = ~np.isnan(values)
    own = values[first_row(case, known)]
    column[known & (own != values)].refuse(
        "differs from this case's first row", f"Give each case one {what} in all its rows."
    )
    return own.astype(float)

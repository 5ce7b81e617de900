"""Find the header among the titles at the top of a grid. It has one row, or two tiers."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from rocnb.reading.cells import key, squash
from rocnb.reading.grid import SEARCHED, Grid, Row
from rocnb.reading.numbers import is_number

Tiers = dict[int, tuple[str, str]]  # column -> the heading that spans it, and its own


def likeness(grid: Grid, names: Iterable[str]) -> int:
    """How many of these names the likeliest header of the grid holds."""
    wanted = set(map(squash, names))
    return max((_matches(row, wanted) for row in grid.texts(grid.filled[:SEARCHED])), default=0)


def find_header(top: list[Row], names: Iterable[str]) -> tuple[tuple[str, ...], Tiers, int, int]:
    """A name for each column, the tiers of those that have two, and the header's first and last row."""
    wanted = set(map(squash, names))
    width = np.median([sum(map(bool, row)) for row in top[len(top) // 2 :]])

    def likelihood(row: Row) -> tuple[int, bool]:
        matches, full = _matches(row, wanted), sum(map(bool, row)) > width / 2
        return (matches if full or matches > 1 else 0), full

    first = last = top.index(max(top[:SEARCHED], key=likelihood))
    upper, lower = [""] * len(top[first]), top[first]
    if first + 1 < len(top) and _is_lower_tier(top[first], top[first + 1], wanted):
        upper, lower, last = top[first], top[first + 1], first + 1
    elif first and any(top[first - 1][1:]):
        upper = top[first - 1]
        pairs = list(zip(upper, lower, strict=True))
        if first > 1 and sum(1 for above, own in pairs if above and not own) > 3:
            # pandas puts "case" and "truth" in a third row, under both tiers.
            upper, lower = top[first - 2], [own or above for above, own in pairs]
    tiers, keys = _tiers(upper, lower), list(map(key, lower))
    header = [own or above for above, own in zip(upper, lower, strict=True)]
    for i in tiers:
        if keys.count(keys[i]) > 1:
            header[i] = " ".join(tiers[i])
    return tuple(header), tiers, first, last


def _matches(row: Row, wanted: set[str]) -> int:
    found = len(wanted.intersection(map(squash, row)))
    # One match beside numbers is a row of data whose label is "case" or "test".
    return 0 if found == 1 and any(map(is_number, row)) else found


def _is_lower_tier(upper: Row, row: Row, wanted: set[str]) -> bool:
    """Whether `row` divides headings that span several columns, and leaves "case" and "truth" undivided."""
    named = [i for i, name in enumerate(upper) if name]
    undivided = [i for i in named if row[i] in ("", upper[i])]
    if not undivided or any(squash(upper[i]) in wanted for i in named if i not in undivided):
        return False
    return any(row[i] and upper[i] in ("", *upper[:i]) for i in range(named[0] + 1, len(row)))


def _tiers(upper: Row, lower: Row) -> Tiers:
    """A merged heading reaches the next one; the last reaches as far as the others do."""
    starts = [i for i, name in enumerate(upper) if name and (i == 0 or name != upper[i - 1])]
    reach = max(np.diff(starts)[-2:], default=len(upper))
    tiers: Tiers = {}
    for start, end in pairwise([*starts, len(upper)]):
        span = [i for i in range(start, end) if lower[i]]
        if end == len(upper):
            span = [i for i in span if i < start + reach or upper[i]]
        if [lower[i] for i in span] != [upper[start]]:  # or it is one name, merged down both rows
            tiers |= {i: (upper[start], lower[i]) for i in span}
    return tiers

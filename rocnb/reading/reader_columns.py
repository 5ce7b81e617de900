"""Columns of results that may be readers. Taken as tests, they would give no average over readers."""

from typing import NamedTuple

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.cells import MISSING, key
from rocnb.reading.column import Column
from rocnb.reading.hints import READER
from rocnb.reading.layout import Layout
from rocnb.text import quoted

_FEWEST = 4  # columns that are asked about for their values alone
_MOST_RATINGS = 11


class Reading(NamedTuple):
    """One way to read some headings as readers."""

    pattern: str
    readers: list[str]  # of each heading


def ask_if_readers(layout: Layout) -> None:
    """Ask if most headings name readers, or if many columns share a rating scale. Two are simply compared."""
    options, columns = layout.options, [each.column for each in layout.results]
    names = [column.name for column in columns]
    if len(names) < 3 or "reader" in layout.columns or layout.results[0].reader or layout.results[0].test:
        return
    if options.given(["rule", "combine", "validation"]) or key(options.reference) in map(key, names):
        return  # only tests are spoken of in these ways
    likely, why = named_readers(names), "are named like readers"
    if not likely and len(names) >= _FEWEST and _one_scale(columns):
        likely, why = _grid(names) or [Reading("{reader}", names)], "share one rating scale"
    if not likely:
        return
    lines = [f"The {len(names)} columns {quoted(names, most=4)} {why}. Are they readers, or separate tests?"]
    for pattern, readers in likely:
        who = quoted(dict.fromkeys(readers), most=3)
        lines.append(f'If the readers are {who}, use --wide "{pattern}"')
    if "test" not in layout.columns:
        lines.append('If each column is a separate test, use --wide "{test}"')
    raise InputError("\n".join(lines))


def named_readers(names: list[str]) -> list[Reading]:
    """The reading, if any, in which most of these headings name a reader as "R1" or "Reader 2" does."""
    for one in [*_grid(names), Reading("{reader}", names)]:
        parts = [(name, name.split("_")[0], name.split("_")[-1]) for name in map(key, one.readers)]
        if 2 * sum(any(map(READER.fullmatch, each)) for each in parts) > max(len(names), 2):
            return [one]
    return []


def _grid(names: list[str]) -> list[Reading]:
    """Both ways round, if each heading has two halves and the halves recur."""
    for gap in ("_", " - ", "-", ".", " "):
        for split in (str.partition, str.rpartition):
            firsts, seconds = ([split(name, gap)[side] for name in names] for side in (0, 2))
            if all(all(side) and 1 < len(set(side)) < len(names) for side in (firsts, seconds)):
                return [
                    Reading(f"{{reader}}{gap}{{test}}", firsts),
                    Reading(f"{{test}}{gap}{{reader}}", seconds),
                ]
    return []


def _one_scale(columns: list[Column]) -> bool:
    """A few categories, or whole numbers that run over most of 0 to 100 in every column."""
    if any(len(column.distinct[1]) > 250 for column in columns):
        return False
    scales = [set(map(key, column.labels.names)) - MISSING for column in columns]
    if len(every := set().union(*scales)) <= _MOST_RATINGS:
        return all(2 * len(one) > len(every) for one in scales)
    values = [one[~np.isnan(one)] for one in (column.numbers for column in columns)]
    return all(one.size and np.isin(one, range(101)).all() and np.ptp(one) >= 75 for one in values)

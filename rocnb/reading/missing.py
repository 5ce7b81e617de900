"""Which cells mean that there is no value: the usual words, and the codes given to --missing."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from rocnb.reading.cells import MISSING, dash, key, squash, text
from rocnb.reading.column import Column, Flags
from rocnb.reading.numbers import denoised, numbers

NONE = "none"


class Missing:
    """A bare code is for the results and the truth. NAME=CODE is for one column, test or algorithm."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        self.given = [
            (name.strip(), key(code.strip())) for name, _, code in (one.rpartition("=") for one in given)
        ]

    def _of(self, names: Iterable[str]) -> set[str]:
        wanted = {"", *map(squash, names)}
        return {code for name, code in self.given if squash(name) in wanted}

    def codes(self, *names: str) -> set[str]:
        return self._of(names) - {NONE}

    def own_codes(self, column: Column) -> set[str]:
        """Only those given with the column's name: 9 may be missing as a rating, but real as a site."""
        return {code for name, code in self.given if name and squash(name) == squash(column.name)} - {NONE}

    def truth_codes(self, column: Column) -> set[str]:
        """A bare code does not take away one of the two classes."""
        others = set(map(key, column.labels.names)) - MISSING - self.codes()
        return self.codes(column.name) if len(others) > 1 else self.own_codes(column)

    def vouches(self, *names: str) -> bool:
        """Whether the user has said that every other value is real."""
        return NONE in self._of(names)


def distinct_gaps(column: Column, codes: Collection[str]) -> Flags:
    """Which of a column's distinct cells are missing."""
    words = list(map(column.word, column.distinct[1]))
    usual = MISSING - {"-"} if dash(words[:100]) == "negative" else MISSING
    return coded(column, codes) | [key(word) in usual for word in words]


def gaps(column: Column, codes: Collection[str]) -> Flags:
    """Which of a column's cells are missing."""
    return distinct_gaps(column, codes)[column.distinct[0]]


def coded(column: Column, codes: Collection[str]) -> Flags:
    """Which of a column's distinct cells are one of these codes. 99 is also 99.0, and SPSS's label for 99."""
    cells = column.distinct[1]
    if not codes:
        return np.zeros(len(cells), dtype=bool)
    found = column.parsed()
    same = np.isin(denoised(found.values), numbers(np.array(list(codes), dtype=object)).values)
    same[found.below + found.above] = False
    for i in np.flatnonzero(np.isnan(found.values) | bool(column.value_labels)):
        same[i] |= key(column.word(cells[i])) in codes or key(text(cells[i])) in codes
    return same

"""Labels turned into codes, and the refusal of reads that repeat or contradict one another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocnb.errors import InputError, suggestion
from rocnb.text import count, listing, quoted

Codes = NDArray[np.intp]

_MOST_LISTED = 10


class Coded(NamedTuple):
    """A code for each read, and the label that each code stands for, in order of first appearance."""

    codes: Codes
    labels: Sequence[Any]

    def of(self, read: int) -> str:
        return str(self.labels[self.codes[read]])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, self.labels))


def coded(role: str, labels: Any, n: int, default: str = "") -> Coded:
    """The labels of n reads. Without any, every read has the `default`."""
    if labels is None:
        return Coded(np.zeros(n, dtype=np.intp), (default,))
    column = labels if hasattr(labels, "dtype") else np.asarray(labels, dtype=object)
    if column.shape != (n,) or pd.isna(column).any():
        raise InputError(f"{role} must have a label for each of the {count(n, 'read')}.")
    return Coded(*pd.factorize(column))


def compact(codes: Codes) -> tuple[Codes, Codes]:
    """The codes in use, and each entry renumbered among them."""
    used = np.bincount(codes) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[codes]


def find(typed: object, names: tuple[str, ...], kind: str) -> str:
    """The test, reader or algorithm that the user means, whatever its letter case."""
    text = str(typed).strip()
    matches = [text] if text in names else [name for name in names if name.casefold() == text.casefold()]
    if len(matches) != 1:
        raise InputError(
            f'There is no {kind} "{text}".{suggestion(text, names)}\nUse {quoted(names, word="or")}.'
        )
    return matches[0]


def position(name: str, names: tuple[str, ...], kind: str) -> int:
    return names.index(name if name in names else find(name, names, kind))


@dataclass(frozen=True, eq=False)
class Index:
    """The test, reader and case of each read, in the order given."""

    test: Coded
    reader: Coded
    case: Coded

    @cached_property
    def _key(self) -> Codes:
        cell = self.test.codes * len(self.reader.labels) + self.reader.codes
        return cell * len(self.case.labels) + self.case.codes

    @cached_property
    def order(self) -> Codes:
        """The reads by test, then reader, then case."""
        return np.argsort(self._key, kind="stable")

    def refuse_repeats(self, score_of: Callable[[int], str]) -> None:
        keys = self._key[self.order]
        repeated = np.unique(keys[1:][keys[1:] == keys[:-1]])
        lines = []
        for key in repeated[:_MOST_LISTED]:
            reads = np.flatnonzero(self._key == key).tolist()
            place = ", ".join(filter(None, [self._place(reads[0]), f"case {self.case.of(reads[0])}"]))
            lines.append(f"  {place} (scores {listing(map(score_of, reads), most=5)})")
        if lines:
            head = f"{count(len(repeated), 'read was', 'reads were')} entered more than once:"
            remedy = (
                "Keep one row for each. If the rows are different lesions of one patient, give the"
                " patient's column as --cluster, not as --case. If another column tells them apart, name it"
                " with --reader, --test or --finding."
            )
            raise InputError("\n".join([head, *lines, remedy]))

    def per_case(self, role: str, column: Coded) -> Codes:
        """The one code that each case has in all its reads."""
        case, values = self.case.codes, column.codes
        result = np.empty(len(self.case.labels), dtype=np.intp)
        result[case] = values
        clashes = np.unique(case[result[case] != values])
        lines = []
        for clash in clashes[:_MOST_LISTED]:
            reads = np.flatnonzero(case == clash)
            seen, times = np.unique(values[reads], return_counts=True)
            rare, usual = seen[np.argsort(times, kind="stable")[[0, -1]]]
            places = listing(filter(None, map(self._place, reads[values[reads] == rare])), most=3)
            lines.append(
                f"  case {self.case.labels[clash]} is {column.labels[rare]} for {places or 'one row'}, "
                f"but {column.labels[usual]} in {count(times.max(), 'other row')}"
            )
        if lines:
            head = f"The {role} differs between rows for {count(len(clashes), 'case')}:"
            raise InputError("\n".join([head, *lines, f"Give each case one {role} in all its rows."]))
        return result

    def _place(self, read: int) -> str:
        parts = [f"reader {self.reader.of(read)}"] if self.reader.of(read) else []
        if len(self.test.labels) > 1:
            parts.append(f"test {self.test.of(read)}")
        return ", ".join(parts)

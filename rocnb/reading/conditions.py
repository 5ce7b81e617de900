"""Conditions such as `PI-RADS >= 4 or (PI-RADS >= 3 and psad >= 0.15)`. They are parsed, never run."""

import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from rocnb.errors import InputError, suggestion
from rocnb.reading.cells import key, text, unpadded
from rocnb.reading.column import Column
from rocnb.reading.measurements import Measurements
from rocnb.reading.missing import Missing
from rocnb.reading.numbers import Floats, denoised, is_number, number
from rocnb.reading.table import Table
from rocnb.text import quoted

# With "undetermined" between the two, "and" is the least of its sides and "or" the greatest.
FALSE, UNDETERMINED, TRUE = 0.0, 0.5, 1.0

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    spelling: compare
    for compare, spellings in {
        operator.le: "<= =< ≤",
        operator.ge: ">= => ≥",
        operator.ne: "!= <> ≠",
        operator.eq: "== =",
        operator.lt: "<",
        operator.gt: ">",
    }.items()
    for spelling in spellings.split()
}
_OPERATOR = "|".join(_OPERATORS)
_END = r"(?=\s*(?:$|\)|(?<=[\s)\"'”’])(?:and|or)\b))"
_QUOTED = r"""["“]([^"”]*)["”]|['‘]([^'’]*)['’]"""
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DEEPEST = 20


class Condition:
    """`holds` is TRUE, FALSE or UNDETERMINED for each row; `columns` are those that the condition names."""

    def __init__(self, typed: str, table: Table, missing: Missing, option: str = "--where") -> None:
        self.typed, self._table, self._missing, self._option, self._at = typed, table, missing, option, 0
        self.columns: list[Column] = []
        self.holds = self._any(0)
        if typed[self._at :].strip():
            raise self._malformed('"and" or "or"')

    def _take(self, pattern: str) -> str | None:
        if not (found := re.compile(rf"\s*(?:{pattern})", re.IGNORECASE).match(self.typed, self._at)):
            return None
        self._at = found.end()
        return (found[found.lastindex or 0]).strip()

    def _joined(self, word: str, combine: np.ufunc, part: Callable[[], Floats]) -> Floats:
        parts = [part()]
        while self._take(rf"{word}\b"):
            parts.append(part())
        return reduce(combine, parts)

    def _any(self, depth: int) -> Floats:
        return self._joined(
            "or", np.maximum, lambda: self._joined("and", np.minimum, lambda: self._one(depth))
        )

    def _one(self, depth: int) -> Floats:
        # A heading or a label may itself hold brackets or "and", so those that exist are tried first.
        name = self._known(self._table.names, rf"(?=\s*(?:{_OPERATOR}))")
        if name is None and depth < _DEEPEST and self._take(r"\("):
            inner = self._any(depth + 1)
            if not self._take(r"\)"):
                raise self._malformed("a closing bracket")
            return inner
        name = name or self._take(_QUOTED) or self._take(r"[^<>=!≤≥≠]+")
        if not name or not (sign := self._take(_OPERATOR)):
            raise self._malformed("a column, then =, !=, <, <=, > or >=")
        if is_number(name) and self._table.find(name) is None:
            raise InputError(
                f'The condition "{self.typed}" starts a comparison with a number.\n'
                'Put the column first each time, as in "age >= 40 and age <= 70"'
            )
        column = self._table.column(name)
        self.columns.append(column)
        value = self._take(f"(?:{_QUOTED}){_END}")
        if value is None:
            value = self._known(column.labels.names[:200], _END) or self._take(f"[^()]+?{_END}")
        if value is None:
            raise self._malformed("a value")
        return _compare(column, _OPERATORS[sign], value, self._missing, self._option)

    def _known(self, names: list[str] | tuple[str, ...], then: str) -> str | None:
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return self._take(f"(?:{longest_first}){then}") if names else None

    def _malformed(self, wanted: str) -> InputError:
        done = self.typed[: self._at].strip()
        return InputError(
            f'The condition "{self.typed}" needs {wanted}' + (f' after "{done}"' if done else "") + ".\n"
            'Write it like this: "age >= 50 and (site = A or site = B)"'
        )


def _compare(
    column: Column, compare: Callable[[Any, Any], Any], typed: str, missing: Missing, option: str
) -> Floats:
    codes, cells = column.distinct
    words = list(map(column.word, cells))
    found, values, absent = read = Measurements.of(column, missing)
    by_label = {key(label): text(code) for code, label in column.value_labels.items()}
    given = number(by_label.get(key(typed), typed))
    limit = np.nan if given.below or given.above else denoised(given.values)[0]
    if given.percent and not found.percent and not (values > 1).any():
        limit = denoised(np.array([limit / 100]))[0]
    if compare in (operator.eq, operator.ne):
        same = np.array([unpadded(key(word)) == unpadded(key(typed)) for word in words])
        if (same & absent).any() or not typed:  # the question is whether it is missing
            return np.where(compare(same | (absent & (not typed)), True), TRUE, FALSE)[codes]
        equal = values == limit
        equal[found.below + found.above] = False
        is_label = np.isnan(limit) or np.isnan(values).all()
        if is_label and not (same | equal).any() and not _was_there(column, typed):
            names = column.labels.names
            raise InputError(
                f'Column "{column.name}" has no "{typed}" for {option}.{suggestion(typed, names[:1000])}\n'
                + (f"It holds {quoted(names)}." if names else "It is empty.")
            )
        outcome = compare(same | equal, True)
    elif _DATE.fullmatch(typed):
        undated = ~absent & [not _DATE.match(word) for word in words]
        column[undated[codes]].refuse("is not a date", f"Write dates as 2024-03-31, for {option}.")
        outcome = np.array([compare(word[:10], typed) for word in words])
    elif np.isnan(limit):
        raise InputError(
            f'{option} compares "{column.name}" with "{typed}", which is not a number or a date.\n'
            "Use = or != for a label, and write a date as 2024-03-31."
        )
    else:
        absent = read.checked(column, missing, option).absent
        outcome = compare(values, limit)
        for beyond, far in ((found.below, -np.inf), (found.above, np.inf)):
            # "<5" decides a comparison only if everything under 5 gives one answer.
            outcome[beyond] = compare(np.nextafter(values[beyond], far), limit)
            absent[beyond] |= outcome[beyond] != compare(far, limit)
    return np.where(absent, UNDETERMINED, np.where(outcome, TRUE, FALSE))[codes]


def _was_there(column: Column, label: str) -> bool:
    """Whether a label is in a row that has already been left out, and so is no slip."""
    return key(label) in {key(column.word(cell)) for cell in set(column.grid.cells[:, column.position])}

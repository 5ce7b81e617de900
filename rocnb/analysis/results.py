"""The result table: every number that a report quotes is a row of it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from math import isnan
from typing import Any, TypeVar

import pandas as pd

from rocnb.measures import about
from rocnb.stats.estimate import Estimate
from rocnb.stats.notes import Note
from rocnb.text import Name, Versus, ci, number, p_value, unrounded

_NAMES = ["measure", "test", "reader", "group", "setting"]
COLUMNS = [*_NAMES, "n", "estimate", "se", "low", "high", "df", "p", "method", "finding"]
RATES = ("sensitivity", "specificity")
COMPLETE_PAIRS: dict[str, Any] = {"cases": "complete pairs"}
Key = TypeVar("Key")


@dataclass(frozen=True, repr=False, kw_only=True)
class Row(Estimate):
    """An estimate, with what it is an estimate of."""

    measure: str
    n: int
    test: Name = ""
    reader: Name = ""
    group: Name = ""
    finding: str = ""  # empty in a study of one finding, and for the average over several
    setting: Mapping[str, Any] = field(default_factory=dict)
    fair: bool = True  # if not, it is listed because other programs give it, and no report may quote it

    @property
    def sides(self) -> tuple[str, ...]:
        """Its test; or the two that it compares, the new one first."""
        return sides_of(self.test)

    @property
    def is_difference(self) -> bool:
        names = self.test, self.reader, self.group
        return any(isinstance(name, Versus) for name in names) or about(self.measure).change

    @property
    def is_overall(self) -> bool:
        """Whether it is for the study as a whole, and not for a reader or a group."""
        return not (self.reader or self.group)

    @property
    def on_complete_pairs(self) -> bool:
        """Whether cases with only one of two results were set aside."""
        return COMPLETE_PAIRS.items() <= self.setting.items()

    @property
    def quantity(self) -> tuple[object, ...]:
        """Shared by the rows that estimate one thing by different methods."""
        return self.measure, self.test, self.reader, self.group, self.finding, *self.setting.items()


def row(
    measure: str,
    estimate: Estimate,
    *,
    n: int,
    test: Name = "",
    reader: str = "",
    group: Name = "",
    finding: str = "",
    **setting: Any,
) -> Row:
    """Name an estimate. Further keywords tell apart rows of one measure: `cutoff="≥ 3"`, `weight=3`."""
    numbers = {name: getattr(estimate, name) for name in Estimate.__dataclass_fields__}
    names: dict[str, Any] = {"test": test, "reader": reader, "group": group, "finding": finding}
    return Row(**numbers, **names, measure=measure, n=int(n), setting=setting)


def sides_of(name: Name) -> tuple[str, ...]:
    return tuple(name) if isinstance(name, Versus) else (name,)


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """The rows that share each key, in order of first appearance."""
    found: dict[Key, list[Row]] = {}
    for one in rows:
        found.setdefault(key(one), []).append(one)
    return found


def defaults(rows: Iterable[Row]) -> list[Row]:
    """The first row for each quantity."""
    return [first for first, *_ in grouped(rows, lambda one: one.quantity).values()]


def ranked(rows: Iterable[Row]) -> list[Row]:
    """Those that have an estimate, the least first."""
    return sorted((one for one in rows if one.exists), key=lambda one: one.value)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Rows of the result table. An analysis subclasses this to carry what its figures need."""

    rows: tuple[Row, ...]
    level: float = field(default=0.95, kw_only=True)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @cached_property
    def _index(self) -> dict[tuple[Name, ...], list[Row]]:
        """By measure, and by measure, test and reader. Without it a table of readers takes quadratic time."""
        index: dict[tuple[Name, ...], list[Row]] = defaultdict(list)
        for one in self.rows:
            index[(one.measure,)].append(one)
            index[one.measure, one.test, one.reader].append(one)
        return index

    def select(
        self,
        measure: str,
        test: Name | None = None,
        *,
        reader: Name | None = "",
        group: Name | None = "",
        finding: str | None = "",
        having: Note | None = None,
        fair: bool | None = True,
        **setting: Any,
    ) -> list[Row]:
        """The matching rows, each default before its alternatives.

        None matches anything; but as a setting's value, it matches the rows without that setting.
        """
        key = (measure,) if test is None or reader is None else (measure, test, reader)
        return [
            found
            for found in self._index.get(key, ())
            if test in (None, found.test)
            and reader in (None, found.reader)
            and group in (None, found.group)
            and finding in (None, found.finding)
            and fair in (None, found.fair)
            and (having is None or found.has(having))
            and all(found.setting.get(key) == value for key, value in setting.items())
        ]

    def find(self, measure: str, test: Name | None = None, **where: Any) -> Row | None:
        """The default row for a quantity, if there is one. The keywords are those of `select`."""
        return next(iter(self.select(measure, test, **where)), None)

    def get(self, measure: str, test: Name | None = None, **where: Any) -> Row:
        """The default row for a quantity: the one that prose quotes. `reader=` or `group=` picks theirs.

        A difference may be named as results.csv names it. One that is not `fair` is found too.
        """
        where = {"fair": None, **where}
        found = self.find(measure, test, **where) or self.find(
            measure,
            self._differences.get(test, test),
            **where | {"group": self._differences.get(group := where.get("group", ""), group)},
        )
        if not found:
            raise KeyError(f"no {measure} row for test={test!r}, {where}")
        return found

    @cached_property
    def _differences(self) -> dict[object, Versus]:
        return {text: name for name, text in self._written({}).items() if isinstance(name, Versus)}

    def _written(self, names: Mapping[str, str]) -> dict[Name, str]:
        """Each test and group as text. A difference gains brackets where it would bear another's name."""
        every = {name for one in self.rows for name in (one.test, one.reader, one.group, one.finding)}
        plain = {name: _renamed(name, names) for name in every}
        times = Counter(map(str, plain.values()))
        return {
            name: "({}) - ({})".format(*own) if isinstance(own, Versus) and times[str(own)] > 1 else str(own)
            for name, own in plain.items()
        }

    def rates(self, test: Name, prefix: str = "", **where: Any) -> list[Row]:
        """The default rows for sensitivity and specificity, or those with a prefix such as "summary_"."""
        return [self.get(prefix + measure, test, **where) for measure in RATES]

    def sides(self, change: Row) -> list[Row]:
        """The values that a difference between tests is between, in the cases and readers behind it."""
        measure = change.measure
        return [
            self.find(measure, test, pair=change.test) or self.get(measure, test) for test in change.sides
        ]

    @cached_property
    def quoted(self) -> list[Row]:
        return defaults(one for one in self.rows if one.fair)

    def to_frame(self, names: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Every row at full precision, with the columns of results.csv. `names` renames tests and groups."""
        written = self._written(names or {})
        records = [
            vars(one)
            | {column: written[getattr(one, column)] for column in ("test", "reader", "group", "finding")}
            | {"estimate": one.value, "setting": _setting(one, names)}
            for one in self.rows
        ]
        return pd.DataFrame(records, columns=COLUMNS)

    def _summary(self) -> pd.DataFrame:
        """The default rows, rounded; only those for the whole study, if there are any."""
        written = self._written({})
        lines = [
            {"finding": one.finding, "measure": one.measure}
            | {column: written[getattr(one, column)] for column in ("test", "reader", "group")}
            | {
                "setting": _setting(one),
                "n": f"{one.n:,}",
                "estimate": number(one.value) if one.exists else one.method,
                ci(self.level): "" if isnan(one.low) else f"{unrounded(one.low)} to {unrounded(one.high)}",
                "p": "" if isnan(one.p) else p_value(one.p),
                "adjusted p": "" if isnan(one.p_adjusted) else p_value(one.p_adjusted),
            }
            for one in [one for one in self.quoted if not one.reader] or self.quoted
        ]
        table = pd.DataFrame(lines)
        return table.loc[:, (table != "").any()]

    def __repr__(self) -> str:
        return self._summary().to_string(index=False)

    def _repr_html_(self) -> str:
        # The class keeps JupyterLab from reading a "$" in a name as mathematics.
        table = self._summary().map(escape).to_html(index=False, escape=False, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'


# Excel garbles these signs in a CSV file.
_ASCII = str.maketrans({"≥": ">=", "≤": "<=", "−": "-"})


def _setting(one: Row, names: Mapping[str, str] | None = None) -> str:
    pairs = (
        f"{key}={value:.12g}" if isinstance(value, float) else f"{key}={_renamed(value, names or {})}"
        for key, value in one.setting.items()
    )
    return ";".join(pairs).translate(_ASCII)


def _renamed(name: Any, names: Mapping[str, str]) -> Any:
    if isinstance(name, Versus):
        return Versus(*(names.get(side, side) for side in name))
    return names.get(name, name)

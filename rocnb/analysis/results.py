"""The result table: every number that a report quotes is a row of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from math import isnan
from typing import Any

import pandas as pd

from rocnb.stats.estimate import Estimate
from rocnb.text import ci, number, p_value, unrounded

_NAMES = ["measure", "test", "reader", "group", "setting"]
COLUMNS = [*_NAMES, "n", "estimate", "se", "low", "high", "df", "p", "method"]
RATES = ("sensitivity", "specificity")


@dataclass(frozen=True, repr=False, kw_only=True)
class Row(Estimate):
    """An estimate, with what it is an estimate of."""

    measure: str
    n: int
    test: str = ""
    reader: str = ""
    group: str = ""
    setting: Mapping[str, Any] = field(default_factory=dict)


def row(
    measure: str,
    estimate: Estimate,
    *,
    n: int,
    test: str = "",
    reader: str = "",
    group: str = "",
    **setting: Any,
) -> Row:
    """Name an estimate. Further keywords tell apart rows of one measure: `cutoff="≥ 3"`, `weight=3`."""
    numbers = {name: getattr(estimate, name) for name in Estimate.__dataclass_fields__}
    return Row(**numbers, measure=measure, n=int(n), test=test, reader=reader, group=group, setting=setting)


def versus(new: str, reference: str) -> str:
    """The name of a difference in the `test` column."""
    return f"{new} - {reference}"


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Rows of the result table. An analysis subclasses this to carry what its figures need."""

    rows: tuple[Row, ...]
    level: float = field(default=0.95, kw_only=True)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @cached_property
    def _index(self) -> dict[tuple[str, ...], list[Row]]:
        """By measure, and by measure, test and reader. Without it a table of readers takes quadratic time."""
        index: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for one in self.rows:
            index[(one.measure,)].append(one)
            index[one.measure, one.test, one.reader].append(one)
        return index

    def select(
        self,
        measure: str,
        test: str | None = None,
        *,
        reader: str | None = "",
        group: str | None = "",
        **setting: Any,
    ) -> list[Row]:
        """The matching rows, each default before its alternatives.

        None matches any test, reader or group; as a setting's value it matches rows without that setting.
        """
        key = (measure,) if test is None or reader is None else (measure, test, reader)
        return [
            found
            for found in self._index.get(key, ())
            if test in (None, found.test)
            and reader in (None, found.reader)
            and group in (None, found.group)
            and all(found.setting.get(key) == value for key, value in setting.items())
        ]

    def find(self, measure: str, test: str | None = None, **where: Any) -> Row | None:
        """The default row for a quantity, if there is one. The keywords are those of `select`."""
        return next(iter(self.select(measure, test, **where)), None)

    def get(self, measure: str, test: str | None = None, **where: Any) -> Row:
        """The default row for a quantity: the one that prose quotes. `reader=` or `group=` picks theirs."""
        if found := self.find(measure, test, **where):
            return found
        raise KeyError(f"no {measure} row for test={test!r}, {where}")

    def rates(self, test: str, prefix: str = "", **where: Any) -> list[Row]:
        """The default rows for sensitivity and specificity, or those with a prefix such as "summary_"."""
        return [self.get(prefix + measure, test, **where) for measure in RATES]

    @cached_property
    def quoted(self) -> list[Row]:
        """The first row for each quantity."""
        first: dict[tuple[str, ...], Row] = {}
        for one in self.rows:
            first.setdefault((one.measure, one.test, one.reader, one.group, _setting(one)), one)
        return list(first.values())

    def used(self, words: str) -> bool:
        """Whether any row's method has these words."""
        return any(words in one.method for one in self.rows)

    def to_frame(self) -> pd.DataFrame:
        """Every row at full precision, with the columns of results.csv."""
        records = [vars(one) | {"estimate": one.value, "setting": _setting(one)} for one in self.rows]
        return pd.DataFrame(records, columns=COLUMNS)

    def _summary(self) -> pd.DataFrame:
        """The default rows, rounded; only those for the whole study, if there are any."""
        table = pd.DataFrame(
            [
                [
                    *(one.measure, one.test, one.reader, one.group, _setting(one)),
                    f"{one.n:,}",
                    number(one.value) if one.exists else one.method,
                    "" if isnan(one.low) else f"{unrounded(one.low)} to {unrounded(one.high)}",
                    "" if isnan(one.p) else p_value(one.p),
                    "" if isnan(one.p_adjusted) else p_value(one.p_adjusted),
                ]
                for one in [one for one in self.quoted if not one.reader] or self.quoted
            ],
            columns=[*_NAMES, "n", "estimate", ci(self.level), "p", "adjusted p"],
        )
        return table.loc[:, (table != "").any()]

    def __repr__(self) -> str:
        return self._summary().to_string(index=False)

    def _repr_html_(self) -> str:
        # The class keeps JupyterLab from reading a "$" in a name as mathematics.
        table = self._summary().map(escape).to_html(index=False, escape=False, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'


# Excel garbles these signs in a CSV file.
_ASCII = str.maketrans({"≥": ">=", "≤": "<=", "−": "-"})


def _setting(one: Row) -> str:
    pairs = (
        f"{key}={value:.12g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in one.setting.items()
    )
    return ";".join(pairs).translate(_ASCII)

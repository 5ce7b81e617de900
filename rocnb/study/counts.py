"""2x2 tables, one for each reader or study, with any judgements of bias."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocnb.study.intake import Intake
from rocnb.text import count, listing


class Judgement(IntEnum):
    """Of a study's risk of bias, or of concern about its applicability. The worst is greatest."""

    ABSENT = 0
    LOW = 1
    UNCLEAR = 2
    HIGH = 3

    @property
    def word(self) -> str:
        return self.name.capitalize() if self else "Not rated"


class Domain(NamedTuple):
    """One of the things that QUADAS-2 judges."""

    column: str
    title: str
    applicability: bool  # and not risk of bias
    judged: tuple[Judgement, ...]  # one per row

    def worst(self, sets: Iterable[Sequence[int]]) -> Domain:
        """With one judgement for each of these sets of rows."""
        return self._replace(judged=tuple(max(self.judged[i] for i in rows) for rows in sets))


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """One 2x2 table per reader or study; in a review of several tests, per study and test."""

    names: tuple[str, ...]
    tp: NDArray[np.int64]
    fn: NDArray[np.int64]
    fp: NDArray[np.int64]
    tn: NDArray[np.int64]
    unit: str = "reader"  # or "study"
    group: tuple[str, ...] | None = None  # one label per row
    shared_cases: bool | None = None  # None: the user did not say
    intake: Intake = field(default_factory=Intake)
    conventional: bool = False
    test: tuple[str, ...] | None = None  # one name per row
    reference: str = ""  # the test that others are compared with; unless given, the most studied
    bias: tuple[Domain, ...] = ()
    threshold: tuple[str, ...] | None = None  # each row's, as the file words it

    @property
    def units(self) -> str:
        return "studies" if self.unit == "study" else "readers"

    @property
    def tests(self) -> tuple[str, ...]:
        """The reference, and then from the most studied to the least."""
        names = (name for name, _ in Counter(self.test or [""]).most_common())
        return tuple(sorted(names, key=lambda name: name != self.reference))

    @property
    def cells(self) -> NDArray[np.int64]:
        """Rows x (tp, fn, fp, tn)."""
        return np.column_stack([self.tp, self.fn, self.fp, self.tn])

    @property
    def sizes(self) -> NDArray[np.int64]:
        """Each study's diseased and non-diseased cases. With several tests, the most that any had."""
        totals = np.column_stack([self.tp + self.fn, self.fp + self.tn])
        if self.test is None:
            return totals
        names, study = np.unique(self.names, return_inverse=True)
        sizes = np.zeros((len(names), 2), dtype=np.int64)
        np.maximum.at(sizes, study, totals)
        return sizes

    def only(self, rows: Sequence[int]) -> Counts:
        def kept(values: Any) -> Any:
            return values and tuple(values[i] for i in rows)

        tp, fn, fp, tn = self.cells[list(rows)].T
        labels = {name: kept(getattr(self, name)) for name in ("names", "group", "test", "threshold")}
        bias = tuple(one._replace(judged=kept(one.judged)) for one in self.bias)
        return replace(self, tp=tp, fn=fn, fp=fp, tn=tn, bias=bias, **labels)

    def of(self, test: str) -> Counts:
        """One test's rows."""
        return self.only([i for i, name in enumerate(self.test) if name == test]) if self.test else self

    def __repr__(self) -> str:
        tests = f" of {listing(self.tests, most=12)}" if self.test else ""
        return f"Counts for {count(len(self.sizes), self.unit, self.units)}{tests}"

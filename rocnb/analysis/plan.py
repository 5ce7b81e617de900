"""How many cases and readers a study needs for a given power, and what a study of a given size can do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from rocnb.analysis.panel import performance, require_cases
from rocnb.analysis.results import Results, Row, row
from rocnb.errors import InputError
from rocnb.stats import metrics, power
from rocnb.stats.estimate import Estimate
from rocnb.stats.power import MOST_CASES, ReaderVariances, smallest
from rocnb.study import Counts, Study
from rocnb.text import count, quoted

MOST_READERS = 1000
_READERS = (3, 4, 5, 6, 8, 10, 12, 15, 20)
_CORRELATIONS = (0.0, 0.25, 0.5, 0.75)


class Size(NamedTuple):
    diseased: int
    non_diseased: int

    @property
    def cases(self) -> int:
        return self.diseased + self.non_diseased

    def behind(self, measure: str) -> int:
        """The cases on which a sensitivity or a specificity rests."""
        return self.diseased if measure == "sensitivity" else self.non_diseased


@dataclass(frozen=True)
class Mix:
    """The share of cases that are diseased. A pilot's plan is searched `by_total`, as RJafroc's is."""

    prevalence: float
    by_total: bool = False

    def split(self, cases: int) -> Size:
        diseased = round(cases * self.prevalence)
        return Size(diseased, cases - diseased)

    def holding(self, size: Size) -> Size:
        """The smallest study of this mix with at least these cases of each kind."""
        total = max(size.diseased / self.prevalence, size.non_diseased / (1 - self.prevalence))
        return self.split(ceil(total - 1e-6))

    def needed(self, enough: Callable[[Size], bool], *, least: int) -> Size | None:
        """The smallest study that is enough, and that has at least so many cases of the rarer kind."""
        if self.by_total:
            start = self.holding(Size(least, least)).cases
            cases = smallest(lambda cases: enough(self.split(cases)), start=start)
            return self.split(cases) if cases else None
        most = int(MOST_CASES * min(self.prevalence, 1 - self.prevalence))
        rarer = smallest(lambda k: enough(self.holding(Size(k, k))), start=least, most=most)
        return self.holding(Size(rarer, rarer)) if rarer else None


class Aim(NamedTuple):
    """What every power calculation takes. `size` is one that the user has in mind."""

    mix: Mix
    size: Size | None
    target: float  # the power wanted
    level: float
    least: int = 15  # cases in a group; with fewer, power can be 0.2 less than the formulas say

    def needed(self, power_of: Callable[[Size], float]) -> Size | None:
        return self.mix.needed(lambda size: power_of(size) >= self.target, least=self.least)


@dataclass(frozen=True)
class PowerPlan:
    """Power against size, for the chosen value of one assumption and for others beside it."""

    aim: Aim
    power_at: Callable[[Any, Size], float]  # from the assumption's value, and a size
    method: str
    varied: str  # the assumption: "auc", "correlation" or "readers"
    chosen: float
    others: Sequence[float] = ()
    fewest_readers: int | None = None  # at the user's size, or else with any number of cases

    @cached_property
    def needs(self) -> dict[float, Size | None]:
        values = sorted({self.chosen, *self.others})
        return {value: self.aim.needed(partial(self.power_at, value)) for value in values}

    @property
    def needed(self) -> Size | None:
        return self.needs[self.chosen]

    @cached_property
    def raised_from(self) -> Size | None:
        """What the formula alone asks for, if that has too few cases in a group."""
        size = self.aim._replace(least=2).needed(partial(self.power_at, self.chosen))
        return size if size and min(size) < self.aim.least else None

    @property
    def readers(self) -> int:
        return int(self.chosen) if self.varied == "readers" else 1

    def ceiling(self, value: float) -> float:
        """The most power that any number of cases gives, however far beyond the search."""
        counts = [*np.geomspace(self.aim.least, MOST_CASES, 200), 10**100]
        return max(self.power_at(value, self.aim.mix.holding(Size(k, k))) for k in counts)

    def hopeless(self, value: float) -> bool:
        """Whether readers' differences, and not the limit of the search, leave this value without a size."""
        return self.readers > 1 and not self.needs[value] and self.ceiling(value) < self.aim.target

    def results(self) -> Results:
        rows = []
        for value, needed in ({self.chosen: self.needed} | self.needs).items():  # the chosen one first
            setting: dict[str, Any] = {self.varied: value}
            rows += size_rows(needed, self.method, **setting, power=self.aim.target)
            if value == self.chosen and self.raised_from:
                method = f"{self.method}; no minimum size"
                rows += size_rows(self.raised_from, method, **setting, power=self.aim.target)
            for size in dict.fromkeys(filter(None, [self.aim.size, needed])):
                estimate = Estimate(self.power_at(value, size), method=self.method)
                rows.append(row("power", estimate, n=size.cases, **setting, cases=size.cases))
        return Results(tuple(rows), level=self.aim.level)


def size_rows(size: Size | None, method: str, **setting: Any) -> list[Row]:
    if size is None:
        reason = f"no number of cases up to {MOST_CASES:,} would be enough"
        return [row("cases_needed", Estimate.missing(reason), n=0, **setting)]
    counts = {"cases": size.cases, **size._asdict()}
    return [
        row(f"{name}_needed", Estimate(k, method=method), n=size.cases, **setting)
        for name, k in counts.items()
    ]


def against_chance(auc: float, aim: Aim) -> PowerPlan:
    """One AUC against 0.5, beside AUCs a little lower and higher."""

    def power_of(area: float, size: Size) -> float:
        return power.one_auc_power(area, *size, level=aim.level)

    others = [round(auc + step, 6) for step in (-0.1, -0.05, 0.05) if 0.54 < round(auc + step, 6) < 0.96]
    return PowerPlan(aim, power_of, "Obuchowski, Lieber and Wians", "auc", auc, others)


def detectable_auc(size: Size, aim: Aim) -> float | None:
    """The lowest AUC, to four decimals, that a study of this size can tell from 0.5."""
    step = smallest(
        lambda k: power.one_auc_power(k / 10_000, *size, level=aim.level) >= aim.target, start=5001, most=9999
    )
    return step / 10_000 if step else None


def paired(auc: float, difference: float, correlation: float, aim: Aim) -> PowerPlan:
    """Two tests on the same cases, beside other correlations between their scores."""

    def power_of(r: float, size: Size) -> float:
        variance = power.difference_variance(auc, auc + difference, *size, correlation=r)
        return power.normal_power(difference, variance, level=aim.level)

    return PowerPlan(aim, power_of, "paired DeLong; normal scores", "correlation", correlation, _CORRELATIONS)


def reader_study(
    variances: Callable[[Size], ReaderVariances], difference: float, readers: int, fixed: str | None, aim: Aim
) -> PowerPlan:
    """A fully crossed study, beside other numbers of readers. As in a report, two are fixed by default."""

    def power_of(j: int, size: Size) -> float:
        return variances(size).reported_power(difference, j, size.cases, fixed=fixed, level=aim.level)

    def enough(j: int) -> bool:
        return power_of(j, aim.size) >= aim.target if aim.size else bool(aim.needed(partial(power_of, j)))

    if readers == 1:
        return PowerPlan(aim, power_of, "paired comparison; pilot's jackknife", "readers", 1)
    aim = aim._replace(least=10)  # an average over readers is near enough to normal with fewer cases
    fewest = smallest(enough, start=2 if fixed or readers == 2 else 3, most=MOST_READERS)
    others = (*_READERS, fewest) if fewest and fewest > max(_READERS) else _READERS
    return PowerPlan(aim, power_of, "Hillis, Obuchowski and Berbaum", "readers", readers, others, fewest)


def pilot_variances(pilot: Study | Counts) -> ReaderVariances:
    """The variance components of the difference in empirical AUC between a pilot study's two tests."""
    if not isinstance(pilot, Study) or len(pilot.tests) != 2:
        kind = f"holds {quoted(pilot.tests)}" if isinstance(pilot, Study) else "is a table of counts"
        raise InputError(
            f"A pilot needs each case's results under exactly two tests, but this one {kind}.\n"
            "Keep the two tests that you will compare, or plan from assumptions with --auc and --difference."
        )
    require_cases(pilot)
    if (made := len(pilot.score)) < 0.9 * (possible := 2 * len(pilot.readers) * len(pilot.truth)):
        raise InputError(
            f"In a pilot every case must be read under both tests by every reader, but this one has "
            f"{count(made, 'read')} of {possible:,}.\nUse a part of it that is complete, or plan from "
            "assumptions."
        )
    found = performance(pilot, metrics.empirical_auc)
    own = float(np.mean(found.reader_se([-1, 1]) ** 2)) / 2
    if own == 0:
        raise InputError(
            "In this pilot the difference between the tests does not vary from case to case, so it says "
            "nothing about the size needed.\nPlan from assumptions, with --auc and --difference."
        )
    if len(pilot.readers) == 1:
        return ReaderVariances(0.0, own, 0.0, len(pilot.truth))
    parts = found.components
    return ReaderVariances(parts.var_tr, own, parts.cov2 - parts.cov3, len(pilot.truth))

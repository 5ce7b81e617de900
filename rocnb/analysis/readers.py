"""Any metric of a reader study, as rows: by test, between tests, by reader and by group."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from rocnb.analysis import panel
from rocnb.analysis.comparisons import between_groups, contrasts, with_holm
from rocnb.analysis.results import Results, Row, row, versus
from rocnb.analysis.samples import Sample
from rocnb.stats.between_groups import on_few_cases
from rocnb.stats.estimate import Estimate, Floats, Ints, difference
from rocnb.stats.metrics import Metric
from rocnb.stats.obuchowski_rockette import Performance
from rocnb.stats.reader_intervals import (
    bounded,
    floored,
    least_shared_variance,
    least_variance,
    unseen_limits,
    widened,
)
from rocnb.study import Study

OwnInterval = Callable[[Sample], Estimate]  # one reader's estimate under one test

TOO_FEW = "too few cases or readers in this group"
PAIR_ALONE = "this pair of tests alone"
_FEW_CASES = 8  # under this many in a class, Hillis's degrees of freedom are too many for an area
_OWN = "this reader only; jackknife"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReaderResults(Results):
    measure: str
    study: Study
    performance: Performance
    fixed: str | None
    setting: Mapping[str, Any]

    @property
    def differences(self) -> list[Row]:
        """The default row for each pair of tests, those with the reference first."""
        return [self.get(self.measure, versus(*pair)) for pair in contrasts(self.study.tests)]


def analyse(
    study: Study,
    measure: str,
    metric: Metric,
    *,
    level: float = 0.95,
    fixed: str | None = None,
    detail: bool = True,
    top: float = 1.0,
    own_interval: OwnInterval | None = None,
    **setting: Any,
) -> ReaderResults:
    """The Obuchowski-Rockette analysis of a metric that lies between 0 and `top`.

    `detail`, which simulations turn off, adds the rows for each reader and group.
    `own_interval` gives one reader's interval, where there is a better one than the jackknife's.
    """
    study = panel.panel(study, level=level, fixed=fixed)
    panel.require_cases(study, metric)
    whole = _Analysis(study, measure, metric, level, fixed, top, setting)
    if not -1e-9 <= np.nanmin(whole.performance.values) <= np.nanmax(whole.performance.values) <= top + 1e-9:
        raise ValueError(
            f"{measure} is not between 0 and {top}. Does it need the 0/1 scores of `panel.calls`?"
        )
    rows = [*whole.averages(), *whole.comparisons()]
    if detail:
        rows += [*whole.by_reader(own_interval), *whole.by_group()]
    return ReaderResults(
        tuple(rows),
        level=level,
        measure=measure,
        study=study,
        performance=whole.performance,
        fixed=whole.held_fixed,
        setting=setting,
    )


def groups_apart(
    study: Study,
    measure: str,
    estimates: Callable[[Study], Sequence[Estimate]],
    *,
    level: float,
    fixed: str | None,
    **names: Any,
) -> tuple[list[Row], list[Row]]:
    """For a quantity with no joint model: its rows in each group, and between those analysed alike."""
    within, alike = [], []
    for group in study.groups:
        part = study.only(group=group)
        found = estimates(part) if panel.analysable(part, study, fixed) else [Estimate.missing(TOO_FEW)]
        rows = [row(measure, one, n=len(part.truth), group=group, **names) for one in found]
        within += rows
        if panel.held_fixed(part, fixed) == panel.held_fixed(study, fixed):
            alike += rows
    return within, list(between_groups(alike, level, cases=len(study.truth) if study.groups_readers else 0))


@dataclass(frozen=True)
class _Analysis:
    study: Study
    measure: str
    metric: Metric
    level: float
    fixed: str | None
    top: float
    setting: Mapping[str, Any]
    group: str = ""

    @cached_property
    def performance(self) -> Performance:
        return panel.performance(self.study, self.metric)

    @property
    def held_fixed(self) -> str | None:
        return panel.held_fixed(self.study, self.fixed)

    def averages(self) -> Iterator[Row]:
        for test in self.study.tests:
            cases = self._cases(test)
            found, units = self._estimates(self._weights(test)), min(self._units(cases))
            interval = partial(bounded, cases=units, top=self.top, level=self.level, fixed=self.held_fixed)
            default, usual = interval(found[0])[0], interval(found[-1])[-1]
            if self._proportion:
                default = widened(default, *unseen_limits(default.value, len(cases)))
            yield from (self._row(estimate, cases, test) for estimate in (default, usual))

    def comparisons(self) -> Iterator[Row]:
        tests = self.study.tests
        if len(tests) > 2:
            n = len(self._cases(*tests))
            for overall in self.performance.global_test(self.held_fixed):
                yield row("global_test", overall, n=n, group=self.group, of=self.measure, **self.setting)
        yield from with_holm([self._difference(*pair) for pair in contrasts(tests)])

    def by_reader(self, own_interval: OwnInterval | None) -> Iterator[Row]:
        study, found = self.study, self.performance
        place = {name: j for j, name in enumerate(study.readers)}
        own_se = {test: found.reader_se(self._weights(test)) for test in study.tests}
        seen = {}
        for test, reader, reads in study.cells():
            cases = seen[test, reader] = reads.case[panel.counted(reads.truth, self.metric)]
            if own_interval:
                estimate = own_interval(Sample.of(study, test, reader))
            else:
                value, se = found.values[study.tests.index(test), place[reader]], own_se[test][place[reader]]
                plain = difference(float(value), float(se), _OWN, level=self.level)
                estimate = bounded(plain, min(self._units(cases)), top=self.top, level=self.level)[0]
            yield self._row(estimate, cases, test, reader)
        for new, reference in contrasts(study.tests):
            changes = found.values[study.tests.index(new)] - found.values[study.tests.index(reference)]
            errors = found.reader_se(self._weights(new, reference))
            for reader, value, se in zip(study.readers, changes, errors, strict=True):
                if np.isnan(value):
                    continue
                cases = _union(seen[new, reader], seen[reference, reader])
                plain = difference(float(value), float(se), _OWN, level=self.level)
                for estimate in floored(plain, self._least(cases), top=self.top, level=self.level):
                    yield self._row(estimate, cases, versus(new, reference), reader)

    def by_group(self) -> Iterator[Row]:
        """The analysis within each group, and then how each quantity differs between groups."""
        study, sound = self.study, {}
        quantities = [(test,) for test in study.tests] + list(contrasts(study.tests))
        for group in study.groups:
            part = replace(self, study=study.only(group=group), group=group)
            if not panel.analysable(part.study, study, self.fixed, self.metric):
                cases = part._cases(*part.study.tests)
                yield from (part._row(Estimate.missing(TOO_FEW), cases, _name(tests)) for tests in quantities)
                continue
            yield from [*part.averages(), *part.comparisons()]
            if part.held_fixed == self.held_fixed:
                sound[group] = part
        families: dict[tuple[str, ...], list[list[Row]]] = {tests: [] for tests in quantities}
        for new, reference in contrasts(tuple(sound)):
            every = replace(
                self, study=panel.side_by_side(study, (reference, new)), group=versus(new, reference)
            )
            fewest = min(sound[new]._fewest, sound[reference]._fewest)
            for tests in quantities:
                both, weights = every, np.outer([-1, 1], self._weights(*tests)).ravel()
                if len(tests) == 2 and (pair := self._users_of_both(*tests)):
                    if not all(
                        part._users_of_both(*tests) or part.performance.crossed
                        for part in (sound[new], sound[reference])
                    ):
                        continue
                    both = replace(every, study=panel.side_by_side(pair.study, (reference, new)))
                    weights = np.outer([-1, 1], pair._weights(*tests)).ravel()
                cases = both._cases(*both.study.tests)
                estimates = both.performance.estimates(weights, level=self.level, fixed=self.held_fixed)
                if self.fixed != "cases" and not study.groups_readers:
                    estimates.insert(0, on_few_cases(estimates[0], fewest, len(tests), level=self.level))
                bound = self.top * len(tests)  # a difference between differences has twice the range
                rows = [both._row(one.clipped(-bound, bound), cases, _name(tests)) for one in estimates]
                families[tests].append(rows)
        for family in families.values():
            yield from with_holm(family)

    def _users_of_both(self, new: str, reference: str) -> "_Analysis | None":
        pair = None if self.performance.crossed else panel.users_of_both(self.study, reference, new)
        return replace(self, study=pair) if pair else None

    def _difference(self, new: str, reference: str) -> list[Row]:
        if pair := self._users_of_both(new, reference):
            whose = f"the {len(pair.study.readers)} readers who used both tests"
            return [one.noting(whose) for one in pair._difference(new, reference)]
        weights, cases = self._weights(new, reference), self._cases(new, reference)
        found = self._estimates(weights, pooled=True)
        if len(weights) > 2:
            own = [one.noting(PAIR_ALONE) for one in self._estimates(weights)]
            # The pooled error is right only if all pairs of tests share their cases and readers alike.
            found = found + own if self._alike else own + found
        default, *others = found
        if default.se == 0 or len(self.study.readers) == 1:
            least = self._least(cases)
        else:
            least = least_shared_variance(len(cases)) if self._proportion else 0.0
            if self._fewest < _FEW_CASES and self.fixed != "cases" and not self._proportion:
                default, others = on_few_cases(default, self._fewest, 2, level=self.level), [default, *others]
        estimates = [*floored(default, least, top=self.top, level=self.level), *others]
        return [self._row(estimate, cases, versus(new, reference)) for estimate in estimates]

    def _estimates(self, weights: Floats, *, pooled: bool = False) -> list[Estimate]:
        return self.performance.estimates(weights, level=self.level, fixed=self.held_fixed, pooled=pooled)

    @cached_property
    def _fewest(self) -> int:
        """The independent cases in the rarer of the classes that count."""
        return min(self._units(self._cases(*self.study.tests)))

    @cached_property
    def _alike(self) -> bool:
        everything = len(self._cases(*self.study.tests))
        return self.performance.crossed and all(
            len(self._cases(test)) >= 0.9 * everything for test in self.study.tests
        )

    def _weights(self, new: str, reference: str | None = None) -> Floats:
        return np.array([(test == new) - (test == reference) for test in self.study.tests], dtype=float)

    @cached_property
    def _read(self) -> dict[str, Ints]:
        study = self.study
        among = panel.counted(study.truth, self.metric)[study.case]
        return {test: _union(study.case[among & (study.test == i)]) for i, test in enumerate(study.tests)}

    def _cases(self, *tests: str) -> Ints:
        """The cases that count, among those that anyone read under any of these tests."""
        return _union(*(self._read[test] for test in tests))

    def _units(self, cases: Ints) -> list[int]:
        truth = self.study.truth[cases]
        return [
            panel.independent(self.study, cases[truth == diseased]) for diseased in panel.classes(self.metric)
        ]

    def _least(self, cases: Ints) -> float:
        sizes = [int(np.sum(self.study.truth[cases] == diseased)) for diseased in panel.classes(self.metric)]
        return least_variance(sizes) * self.top**2

    @property
    def _proportion(self) -> bool:
        """Whether this is a share of a random sample of cases."""
        return len(panel.classes(self.metric)) == 1 and self.fixed != "cases"

    def _row(self, estimate: Estimate, cases: Ints, test: str, reader: str = "") -> Row:
        return row(
            self.measure, estimate, n=len(cases), test=test, reader=reader, group=self.group, **self.setting
        )


def _union(*cases: Ints) -> Ints:
    return np.flatnonzero(np.bincount(np.concatenate(cases)))


def _name(tests: tuple[str, ...]) -> str:
    return tests[0] if len(tests) == 1 else versus(*tests)

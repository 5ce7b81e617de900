"""The inference for several readers, which takes any metric."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import Any, Self

import numpy as np

from rocnb.analysis import panel
from rocnb.analysis.comparisons import between_groups, contrasts, group_contrasts, quoted_first, with_holm
from rocnb.analysis.inference import Inference
from rocnb.analysis.results import Results, Row, row, sides_of
from rocnb.analysis.samples import Pair, Sample
from rocnb.stats.estimate import FEW_CASES, Estimate, Floats, Ints, difference
from rocnb.stats.mcnemar import few_discordant
from rocnb.stats.metrics import Metric, classes
from rocnb.stats.notes import Note
from rocnb.stats.obuchowski_rockette import WITH_FIXED, Performance
from rocnb.stats.reader_intervals import bounded, floored, least_error
from rocnb.study import Study
from rocnb.text import Name, Versus

OwnInterval = Callable[[Sample], Estimate]  # one reader's estimate under one test

TOO_FEW = "too few cases or readers in this group"
USED_BOTH = Note(methods="Two tests were compared in the readers who used both.")
_PAIR_ALONE = Note(
    "this pair of tests alone",
    "Each pair of tests had its own standard error, since they did not all share their cases and readers.",
)
_JACKKNIFE = Note(
    detail="Each measure was computed for each reader, and averaged with equal weights. Covariances came "
    "from the jackknife, leaving out each case or, where there were clusters, each cluster."
)
_INCOMPLETE = Note(
    detail="Covariances were averaged over all pairs of readers, including any with no case in common. Reads "
    "that were not made were not imputed."
)
_JOINT_MODEL = Note(methods="Groups were compared by a contrast in a joint model.")
_OWN = "this reader only; jackknife"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReaderResults(Results):
    measure: str
    study: Study
    performance: Performance
    fixed: str
    setting: Mapping[str, Any]

    @property
    def differences(self) -> list[Row]:
        """The default row for each pair of tests, those with the reference first."""
        return [self.get(self.measure, pair) for pair in contrasts(self.study.tests)]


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
    whole = _Analysis(measure, metric, fixed, top, own_interval, setting, study=study, level=level)
    if not -1e-9 <= np.nanmin(whole.performance.values) <= np.nanmax(whole.performance.values) <= top + 1e-9:
        raise ValueError(
            f"{measure} is not between 0 and {top}. Does it need the 0/1 scores of `panel.calls`?"
        )
    return ReaderResults(
        whole.rows() if detail else tuple(whole.of_tests()),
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
    shared = len(study.truth) if study.groups_readers else 0
    return within, list(with_holm(between_groups(alike, level, cases=shared)))


@dataclass(frozen=True)
class _Analysis(Inference):
    measure: str
    metric: Metric
    fixed: str | None
    top: float
    own_interval: OwnInterval | None
    setting: Mapping[str, Any]
    enough: bool = True  # cases and readers, in a group

    @cached_property
    def performance(self) -> Performance:
        return panel.performance(self.study, self.metric)

    @property
    def held_fixed(self) -> str:
        return panel.held_fixed(self.study, self.fixed)

    def of_test(self, test: str) -> list[Row]:
        if not self.enough:
            return [self._too_few(test)]
        plain = self.performance.estimate(self._weights(test), level=self.level, fixed=self.held_fixed)
        cases = self._cases(test)
        return [self._row(estimate, cases, test) for estimate in self._bounded(plain, cases)]

    def of_all_tests(self) -> Iterator[Row]:
        if self.enough and len(self.study.tests) > 2:
            (overall,) = quoted_first(self.study, [self.performance.global_test(self.held_fixed)])
            n = len(self._cases())
            yield row("global_test", overall, n=n, group=self.group, of=self.measure, **self.setting)

    def of_pair(self, tests: Versus) -> list[Row]:
        if not self.enough:
            return [self._too_few(tests)]
        if not (both := self._users_of_both(*tests)):
            return self._difference(*tests)
        whose = f"the {len(both.study.readers)} readers who used both tests"
        rows = [one.noting(whose, USED_BOTH) for one in both._difference(*tests)]
        setting = {**self.setting, "readers": len(both.study.readers), "pair": tests}
        sides = (one for test in both.study.tests if not self.group for one in both.of_test(test))
        return rows + [one.but(setting=setting) for one in sides]

    def of_reader(self, name: Name, reader: str) -> list[Row]:
        study, tests = self.study, sides_of(name)
        value, se = self._by_reader[name][reader]
        if np.isnan(value):
            return []
        each = [Sample.of(study, test, reader) for test in tests]
        cases = reduce(_union, (one.case[panel.counted(one.truth, self.metric)] for one in each))
        plain = difference(value, se, _OWN, level=self.level)
        if isinstance(name, Versus):
            estimates = floored(plain, 0)
            if not self.is_area:
                rate = "sensitivity" if True in classes(self.metric) else "specificity"
                _, (paired, *_) = Pair.of(each[0], each[1], name).rates(rate, (1, 1), self.level)
                estimates.insert(0, paired.noting("this reader only"))
            estimates = quoted_first(study, estimates)
        elif self.own_interval and not (study.conventional and self.is_area):
            estimates = [self.own_interval(each[0])]
        else:
            estimates = self._bounded(plain, cases)[:1]
        return [self._row(estimate, cases, name, reader) for estimate in estimates]

    def within(self, group: str) -> Self:
        return self._parts[group]

    def between_groups(self, name: Name, within: Sequence[Row]) -> Iterator[Row]:
        """A contrast in a joint model, in which each test in each group is a test of its own."""
        tests = sides_of(name)
        source = len(tests) == 2 and self._users_of_both(*tests)
        for groups, joint in self._joint.items():
            parts = [self._parts[group] for group in groups]
            if source:
                if not all(part._users_of_both(*tests) or part.performance.crossed for part in parts):
                    continue
                joint = replace(joint, study=panel.side_by_side(source.study, groups[::-1]))
            weights = np.outer([-1, 1], (source or self)._weights(*tests)).ravel()
            change = joint.performance.contrast(weights, level=self.level, fixed=self.held_fixed)
            if not self.study.groups_readers:
                change = self._on_few(change, min(part._fewest for part in parts))
            bound = self.top * len(tests)  # a difference between differences has twice the range
            change = floored(change, 0)[0].clipped(-bound, bound).noting(_JOINT_MODEL)
            yield joint._row(quoted_first(self.study, [change])[0], joint._cases(), name)

    @cached_property
    def _by_reader(self) -> dict[Name, dict[str, tuple[float, float]]]:
        """Each reader's value and its standard error, under each test and for each difference."""
        study, found = self.study, {}
        names: list[Name] = [*study.tests, *contrasts(study.tests)]
        for name in names:
            first, *second = (self.performance.values[study.tests.index(test)] for test in sides_of(name))
            values, errors = first - sum(second), self.performance.reader_se(self._weights(*sides_of(name)))
            found[name] = dict(zip(study.readers, np.column_stack([values, errors]).tolist(), strict=True))
        return found

    @cached_property
    def _parts(self) -> dict[str, Self]:
        parts = {group: self.study.only(group=group) for group in self.study.groups}
        enough = partial(panel.analysable, whole=self.study, fixed=self.fixed, metric=self.metric)
        return {name: replace(self, study=own, group=name, enough=enough(own)) for name, own in parts.items()}

    @cached_property
    def _joint(self) -> dict[Versus, Self]:
        """For each two groups that can be compared. Where readers are random, a group of one cannot."""
        sound = tuple(
            group
            for group, part in self._parts.items()
            if part.enough and (len(part.study.readers) > 1 or self.held_fixed == "readers")
        )
        return {
            groups: replace(self, study=panel.side_by_side(self.study, groups[::-1]), group=groups)
            for groups in group_contrasts(sound)
        }

    def _too_few(self, name: Name) -> Row:
        return self._row(Estimate.missing(TOO_FEW), self._cases(), name)

    def _users_of_both(self, new: str, reference: str) -> "_Analysis | None":
        pair = None if self.performance.crossed else panel.users_of_both(self.study, reference, new)
        return replace(self, study=pair) if pair else None

    def _difference(self, new: str, reference: str) -> list[Row]:
        weights, cases = self._weights(new, reference), self._cases(new, reference)
        plain = self.performance.contrast(weights, level=self.level, fixed=self.held_fixed, pooled=True)
        found = [plain]
        if len(weights) > 2:
            own = self.performance.contrast(weights, level=self.level, fixed=self.held_fixed)
            own = own.noting(_PAIR_ALONE)
            # The pooled error is right only if all pairs of tests share their cases and readers alike.
            found = [plain, own] if self._alike or self.study.conventional else [own, plain]
        default, *others = found
        beside = [one.estimate for one in default.checks if one.by == WITH_FIXED]
        least = 0.0
        if self.held_fixed != "cases":
            differing = panel.discordant(self.study, self.metric, new, reference)
            default = few_discordant(default, differing)
            if self.is_area:
                default = self._on_few(default, self._fewest)
            else:
                least = least_error(len(cases))
                default = default.doubted() if differing < FEW_CASES else default
        estimates = floored(default, least, level=self.level)
        estimates = [*quoted_first(self.study, estimates), *others, *beside]
        return [self._row(estimate, cases, Versus(new, reference)) for estimate in estimates]

    def _on_few(self, change: Estimate, cases: int) -> Estimate:
        """Hillis's degrees of freedom count only readers, but the covariances come from the cases."""
        if cases >= FEW_CASES or self.held_fixed == "cases":
            return change
        return change.doubted_on(min(change.degrees, cases - 1), self.level)

    def _bounded(self, plain: Estimate, cases: Ints) -> list[Estimate]:
        return quoted_first(
            self.study, bounded(plain, min(self._units(cases)), top=self.top, level=self.level)
        )

    @cached_property
    def _fewest(self) -> int:
        """The independent cases in the rarer of the classes that count."""
        return min(self._units(self._cases()))

    @cached_property
    def _alike(self) -> bool:
        everything = len(self._cases())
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
        """The cases that count, among those that anyone read under these tests; by default, under any."""
        return _union(*(self._read[test] for test in tests or self.study.tests))

    def _units(self, cases: Ints) -> list[int]:
        truth = self.study.truth[cases]
        return [panel.independent(self.study, cases[truth == diseased]) for diseased in classes(self.metric)]

    @property
    def is_area(self) -> bool:
        return len(classes(self.metric)) == 2

    def _row(self, estimate: Estimate, cases: Ints, test: Name, reader: str = "") -> Row:
        if estimate.exists and not reader and self.held_fixed != "cases":
            reads = len(self.study.tests) * len(self.study.readers) * len(self.study.truth)
            estimate = estimate.noting(_JACKKNIFE, _INCOMPLETE if len(self.study.score) < reads else "")
        return row(
            self.measure, estimate, n=len(cases), test=test, reader=reader, group=self.group, **self.setting
        )


def _union(*cases: Ints) -> Ints:
    return np.flatnonzero(np.bincount(np.concatenate(cases)))

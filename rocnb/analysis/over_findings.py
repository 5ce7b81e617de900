"""Averages over findings, as rows. Every study here is one finding's, with the same tests and cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from rocnb.analysis.classification import AVERAGE_PRECISION, F1
from rocnb.analysis.comparisons import comparable_areas, quoted_first, unfair
from rocnb.analysis.matching import Matching
from rocnb.analysis.panel import calls, counted, has_calls, independent
from rocnb.analysis.results import RATES, Row, row
from rocnb.stats import metrics
from rocnb.stats.estimate import Estimate, Ints, difference
from rocnb.stats.fingerprints import fingerprints
from rocnb.stats.matched import Matched, match
from rocnb.stats.notes import Note
from rocnb.stats.over_findings import AVERAGED, UNCERTAIN, Average, Judged, averaged
from rocnb.stats.reader_intervals import bounded, floored, least_error
from rocnb.study import Study
from rocnb.text import Versus

_OF_SCORES = {"auc": metrics.empirical_auc, AVERAGE_PRECISION: metrics.average_precision}
_OF_CALLS = {
    "sensitivity": metrics.sensitivity,
    "specificity": metrics.specificity,
    "ppv": metrics.ppv,
    "npv": metrics.npv,
    F1: metrics.f1,
}
MEASURES = (*_OF_SCORES, *_OF_CALLS)
COMPARED = ("auc", *RATES)
_JACKKNIFE = Note(
    "jackknife",
    detail="For an average, each case or cluster was left out of every finding at once (the jackknife).",
)
_SOME = Note(
    "the readers who judged every finding",
    "Only readers who judged every finding count in an average over findings.",
)


def averages(
    parts: Sequence[Study], measures: Sequence[str] = MEASURES, *, level: float = 0.95, fixed: str = "readers"
) -> Iterator[Row]:
    """Each test's mean over findings and readers, and each reader's own, if all findings have a measure."""
    for test in parts[0].tests:
        own = [part.only(tests=(test,)) for part in parts]
        for measure in measures:
            if mean := _Mean.of(own, measure, level, fixed):
                yield from mean.of_test()


def differences(
    parts: Sequence[Study], measures: Sequence[str] = COMPARED, *, level: float = 0.95, fixed: str = "readers"
) -> list[Row]:
    """For each test and measure, the rows for its average minus the reference's."""
    found, reference = [], parts[0].reference
    for new in parts[0].tests[1:]:
        pair = [part.only(tests=(reference, new)) for part in parts]
        means = (_Mean.of(pair, measure, level, fixed) for measure in measures)
        found += [one for mean in means if mean for one in mean.difference()]
    return found


def subjects(parts: Sequence[Study]) -> int:
    """How many cases were judged for any of these findings."""
    return len(np.unique(np.concatenate([part.findings.subject for part in parts if part.findings])))


def _units(part: Study) -> Ints:
    assert part.findings
    return part.findings.unit


@dataclass(frozen=True)
class _Mean:
    """One measure, under one test or two."""

    parts: Sequence[Study]
    measure: str
    metric: metrics.Metric
    level: float
    fixed: str

    @classmethod
    def of(cls, parts: Sequence[Study], measure: str, level: float, fixed: str) -> "_Mean | None":
        if measure in _OF_CALLS:
            possible = all(map(has_calls, parts))
            return (
                cls(list(map(calls, parts)), measure, _OF_CALLS[measure], level, fixed) if possible else None
            )
        rated = all(any(not part.is_yes_no(test) for part in parts) for test in parts[0].tests)
        return cls(parts, measure, _OF_SCORES[measure], level, fixed) if rated else None

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        """By test, the readers who judged every finding; of those, any two or more who used both tests."""
        cells = set.intersection(*({cell[:2] for cell in part.cells()} for part in self.parts))
        first = self.parts[0]
        users = {test: [name for name in first.readers if (test, name) in cells] for test in first.tests}
        both = [name for name in first.readers if all(name in own for own in users.values())]
        return dict.fromkeys(users, both) if len(both) > 1 else users

    @cached_property
    def _readers(self) -> list[str]:
        return list(dict.fromkeys(name for own in self._users.values() for name in own))

    @cached_property
    def _average(self) -> Average | None:
        """None if the measure is undefined for some reader and finding, as a PPV is with no positive call."""
        cells: dict[tuple[int, int], list[Judged]] = {}
        for place, (test, readers) in enumerate(self._users.items()):
            for reader in readers:
                reads = ((part.reads(test, reader), _units(part)) for part in self.parts)
                judged = [Judged(own.truth, own.score, unit[own.case]) for own, unit in reads]
                cells[place, self._readers.index(reader)] = judged
        if not all(self._users.values()):
            return None
        found = averaged(cells, self.metric)
        return None if any(np.isnan(found.performance.values[cell]) for cell in cells) else found

    @property
    def _model(self) -> str:
        return self.fixed if min(map(len, self._users.values())) > 1 else "readers"

    @cached_property
    def _informative(self) -> int:
        """The cases of the rarer class, or of the one class that counts, over all the findings."""
        sides = metrics.classes(self.metric)
        return sum(
            min(independent(part, np.flatnonzero(part.truth == side)) for side in sides)
            for part in self.parts
        )

    def of_test(self) -> Iterator[Row]:
        test = self.parts[0].reference
        if not (found := self._average):
            yield self._row(Estimate.missing("not defined for every reader and finding"), test)
            return
        values, errors = found.performance.values[0], found.performance.reader_se([1])
        each: dict[int | None, Estimate] = {
            None: found.performance.estimate([1], level=self.level, fixed=self._model)
        }
        for place in range(len(values)) if len(self.parts) > 1 and len(values) > 1 else ():
            each[place] = difference(float(values[place]), float(errors[place]), "", level=self.level)
        for whose, estimate in each.items():
            plain = self._noted(estimate, alone=whose is not None)
            if (whose is not None or self._model == "readers") and not self.parts[0].conventional:
                plain = plain.with_error(plain.se, level=self.level, df=found.degrees(whose)).noting(
                    UNCERTAIN
                )
            first, *_ = quoted_first(self.parts[0], bounded(plain, self._informative, level=self.level))
            yield self._row(first, test, "" if whose is None else self._readers[whose])

    def difference(self) -> list[Row]:
        name = Versus(*self.parts[0].tests[::-1])
        if not (found := self._average):
            return [self._row(Estimate.missing("no reader judged every finding"), name)]
        plain = self._noted(found.performance.contrast([-1, 1], level=self.level, fixed=self._model))
        cases = sum(int(counted(part.truth, self.metric).sum()) for part in self.parts)
        least = least_error(cases) if self.measure in RATES and self._model != "cases" else 0
        estimates = quoted_first(self.parts[0], floored(plain, least, level=self.level))
        rows = [self._row(one.clipped(-1, 1), name) for one in estimates]
        alike = self.measure in RATES or all(comparable_areas(part, name) for part in self.parts)
        return rows if alike else list(map(unfair, rows))

    def _noted(self, estimate: Estimate, *, alone: bool = False) -> Estimate:
        """With one reader there is no model of readers to name."""
        if alone or len(self._readers) == 1:
            estimate = difference(estimate.value, estimate.se, "this reader only" * alone, level=self.level)
        if len(self.parts) == 1:
            return estimate.noting("jackknife")
        some = len(self._readers) < len({name for part in self.parts for name in part.readers})
        return estimate.noting(AVERAGED, _JACKKNIFE, _SOME if some else "")

    def _row(self, estimate: Estimate, test: str | Versus, reader: str = "") -> Row:
        return row(self.measure, estimate, n=subjects(self.parts), test=test, reader=reader)


@dataclass(frozen=True)
class MatchingOver(Matching):
    """The comparison at each reader's specificity, averaged over findings in one bootstrap of the cases."""

    pairs: Sequence[Study] = ()

    @classmethod
    def of(cls, pairs: Sequence[Study], level: float, fixed: str, seed: int) -> "MatchingOver":
        """Some reader must have judged every finding."""
        readers = tuple(name for name in pairs[0].readers if all(name in pair.readers for pair in pairs))
        pairs = [pair.only(readers=readers) for pair in pairs]
        return cls(pairs[0], level, fixed if len(readers) > 1 else "readers", seed, pairs=pairs)

    @cached_property
    def _matched(self) -> Matched:
        return match(
            [Matching(pair).given for pair in self.pairs],
            np.concatenate([fingerprints(pair)[0] for pair in self.pairs]),
            np.concatenate(list(map(_units, self.pairs))),
            resamples=self.resamples,
            rng=np.random.default_rng(self.seed),
        )

    @property
    def least(self) -> float:
        """That of a mean of independent findings, each at its own floor."""
        return sqrt(sum(Matching(pair).least ** 2 for pair in self.pairs)) / len(self.pairs)

    def _row(self, measure: str, estimate: Estimate) -> Row:
        return row(measure, estimate.noting(AVERAGED), n=subjects(self.pairs), test=self.pair.tests[1])

"""Case-level reads: `Study`, and what it may know of its cases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocnb.errors import InputError
from rocnb.indexing import Coded, Codes, Index, coded, compact, position
from rocnb.study.intake import Intake
from rocnb.study.scale import Scale
from rocnb.text import count, listing

NO_GROUP = "not recorded"


@dataclass(frozen=True, eq=False)
class Covariate:
    """Something known of each case, such as age or sex."""

    values: NDArray[np.float64]  # nan where missing; for categories, the place among `levels`
    levels: tuple[str, ...] = ()  # none for a measurement

    def __getitem__(self, cases: Codes | NDArray[np.bool_]) -> Covariate:
        return replace(self, values=self.values[cases])


@dataclass(frozen=True, eq=False)
class Findings:
    """Where each patient is judged on several findings, a study has one case for each patient and finding."""

    names: tuple[str, ...]
    finding: Codes  # per case; it indexes `names`
    subject: Codes  # per case: what the user calls the case, which the findings share. It is never renumbered
    cluster: Codes | None = None  # per case, if the subjects are themselves clustered; never renumbered
    scales: Mapping[str, Mapping[str, Scale]] = field(default_factory=dict)  # by finding, if it has cut-offs

    @property
    def unit(self) -> Codes:
        """What was sampled independently."""
        return self.subject if self.cluster is None else self.cluster

    def __getitem__(self, cases: Codes) -> Findings:
        used, finding = compact(self.finding[cases])
        cluster = None if self.cluster is None else self.cluster[cases]
        return Findings(
            tuple(self.names[i] for i in used), finding, self.subject[cases], cluster, self.scales
        )


class Calls(NamedTuple):
    """The yes or no that each reader gave beside the rating."""

    positive: NDArray[np.float64]  # per read: 1, 0, or nan where there is none, as for an algorithm
    rule: str  # what made a call positive: "recall = 1"

    def of(self, reads: Codes | NDArray[np.bool_]) -> Calls:
        return Calls(self.positive[reads], self.rule)


class Model(NamedTuple):
    """A test that is a logistic model of some of the study's covariates."""

    predictors: tuple[str, ...]
    logged: Set[str] = frozenset()  # those that enter as their natural logarithm
    fitted_to: int = 0  # how many cases, if its scores are their cross-validated risks
    coarse: bool = False  # many cases tie, so those risks were rounded to the model's own
    seed: int = 1  # of the bootstrap that corrects it for optimism


@dataclass(frozen=True, eq=False)
class Split:
    """The study from which validation cases were held out."""

    whole: Study
    held_out: NDArray[np.bool_]  # per case of the whole
    condition: str  # that they met; empty, if it would identify anyone

    @cached_property
    def development(self) -> Study:
        """The cases that fit the models and choose the cut-offs."""
        return self.whole.where(~self.held_out[self.whole.case])


class Reads(NamedTuple):
    """One reader's scores under one test, in order of case number."""

    case: Codes
    truth: NDArray[np.bool_]
    score: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A validated long table, one entry per read. A study without readers has one, named "".

    Cases are numbered and their identifiers are not kept, so none can reach a report. Build one with
    `rocnb.read` or `Study.from_reads`.
    """

    truth: NDArray[np.bool_]  # per case
    cluster: Codes | None  # per case
    # Per read, sorted by test, then reader, then case. The codes index the names below.
    test: Codes
    reader: Codes
    case: Codes
    score: NDArray[np.float64]
    group: Codes | None
    tests: tuple[str, ...]  # the reference first
    readers: tuple[str, ...]  # algorithms included
    groups: tuple[str, ...] = ()
    algorithms: tuple[str, ...] = ()
    scales: Mapping[str, Scale] = field(default_factory=dict)  # by test or algorithm
    intake: Intake = field(default_factory=Intake)
    conventional: bool = False  # its results are to be quoted as pROC, MRMCaov and lme4 give them
    covariates: Mapping[str, Covariate] = field(default_factory=dict)  # the columns asked for, by heading
    calls: Calls | None = None
    findings: Findings | None = None  # until one is chosen, `cluster` holds each subject's findings together
    described: tuple[str, ...] = ()  # the covariates for a baseline table
    rules: Mapping[str, str] = field(default_factory=dict)  # yes/no test -> the condition that made it
    # A model's scores are never from a fit to the same case: they are cross-validated, or else this study
    # holds just the validation cases of a `split`.
    models: Mapping[str, Model] = field(default_factory=dict)
    split: Split | None = None

    @classmethod
    def from_reads(
        cls,
        truth: ArrayLike,
        score: ArrayLike,
        *,
        case: ArrayLike | None = None,
        reader: ArrayLike | None = None,
        test: ArrayLike | None = None,
        cluster: ArrayLike | None = None,
        group: ArrayLike | None = None,
        calls: Calls | None = None,
        **fields: Any,
    ) -> Study:
        """Check and index complete reads. Truth is boolean, and a higher score means disease.

        Without `case`, each read is a different case. Names keep their order of first appearance.
        """
        diseased, scores = _numbers(truth, score)
        n = len(scores)
        cases = Coded(np.arange(n), range(1, n + 1)) if case is None else coded("case", case, n)
        index = Index(coded("test", test, n, "score"), coded("reader", reader, n), cases)
        scales = fields.get("scales", {})
        index.refuse_repeats(lambda read: scales.get(index.test.of(read), Scale()).label(scores[read]))
        groups, order = None if group is None else coded("group", group, n), index.order
        return cls(
            truth=index.per_case("truth", Coded(diseased, ("non-diseased (0)", "diseased (1)"))) == 1,
            cluster=None if cluster is None else index.per_case("cluster", coded("cluster", cluster, n)),
            test=index.test.codes[order],
            reader=index.reader.codes[order],
            case=cases.codes[order],
            score=scores[order],
            group=groups.codes[order] if groups else None,
            tests=index.test.names,
            readers=index.reader.names,
            groups=groups.names if groups else (),
            calls=calls and calls.of(order),
            **fields,
        )

    @property
    def reference(self) -> str:
        """The test that the others are compared with."""
        return self.tests[0]

    @property
    def whole(self) -> Study:
        """With the development cases too, if these are the validation cases."""
        return self.split.whole if self.split else self

    @property
    def humans(self) -> tuple[str, ...]:
        """The readers who are not algorithms."""
        return tuple(name for name in self.readers if name not in self.algorithms)

    @property
    def n_diseased(self) -> int:
        return int(self.truth.sum())

    @property
    def n_non_diseased(self) -> int:
        return len(self.truth) - self.n_diseased

    @cached_property
    def _starts(self) -> Codes:
        cells = np.arange(len(self.tests) * len(self.readers) + 1)
        return np.searchsorted(self.test * len(self.readers) + self.reader, cells)

    def reads(self, test: str, reader: str | None = None) -> Reads:
        """One reader's reads under one test; empty if there are none. A sole reader need not be named."""
        (name,) = self.readers if reader is None else (reader,)
        cell = self.tests.index(test) * len(self.readers) + self.readers.index(name)
        rows = slice(self._starts[cell], self._starts[cell + 1])
        return Reads(self.case[rows], self.truth[self.case[rows]], self.score[rows])

    def cells(self) -> Iterator[tuple[str, str, Reads]]:
        """Test, reader and reads, for every pair that has any."""
        for cell in np.flatnonzero(np.diff(self._starts)):
            test, reader = self.tests[cell // len(self.readers)], self.readers[cell % len(self.readers)]
            yield test, reader, self.reads(test, reader)

    def scale(self, test: str, reader: str = "") -> Scale:
        """The scale of a test, or of an algorithm if `reader` is one that has its own."""
        own = reader in self.algorithms and reader in self.scales
        return self.scales.get(reader if own else test, Scale())

    def _pool(self, test: str, reader: str) -> tuple[str, str]:
        return test, reader if reader in self.algorithms else ""

    def pools(self) -> dict[tuple[str, str], dict[str, Reads]]:
        """The reads that share a scale, by reader: all the readers' under a test, or one algorithm's."""
        found: dict[tuple[str, str], dict[str, Reads]] = {}
        for test, reader, reads in self.cells():
            found.setdefault(self._pool(test, reader), {})[reader] = reads
        return found

    @cached_property
    def _yes(self) -> dict[tuple[str, str], float]:
        """The score that means yes, for each pool with only two values."""
        found = {}
        for key, pool in self.pools().items():
            scores = np.concatenate([reads.score for reads in pool.values()])
            low, high = scores.min(), scores.max()
            if low < high and not ((low < scores) & (scores < high)).any():
                found[key] = float(high)
        return found

    def is_yes_no(self, test: str, reader: str = "") -> bool:
        """Whether the results of this test, or algorithm, take just two values."""
        return self._pool(test, reader) in self._yes

    @property
    def has_curve(self) -> bool:
        """Whether any test has more than a yes or a no."""
        return not all(map(self.is_yes_no, self.tests))

    def threshold(self, test: str, reader: str = "") -> float | None:
        """The stored score from which a read is positive: declared, or "yes". Never chosen from the data."""
        declared = self.scale(test, reader).threshold
        return self._yes.get(self._pool(test, reader)) if declared is None else declared

    @cached_property
    def groups_readers(self) -> bool:
        """Whether the groups divide the readers (by experience, say) and not the cases."""
        if self.group is None or len(self.readers) == 1:
            return False
        return len(np.unique(self.reader * len(self.groups) + self.group)) == len(self.readers)

    @cached_property
    def stages(self) -> tuple[str, ...]:
        """The groups with diseased cases, if groups divide the disease and never mix it with others."""
        if self.group is None or len(self.readers) > 1:
            return ()
        truth = self.truth[self.case]
        ill, well = (
            np.bincount(self.group[side], minlength=len(self.groups)) > 0 for side in (truth, ~truth)
        )
        named = np.array(self.groups) != NO_GROUP
        if (ill & well & named).any() or (ill & named).sum() < 2:
            return ()
        return tuple(name for name, has in zip(self.groups, ill, strict=True) if has)

    def taking(self, reads: Codes | NDArray[np.bool_]) -> Study:
        """With these reads, in this order, and nothing renumbered."""
        each = {name: getattr(self, name)[reads] for name in ("test", "reader", "case", "score")}
        group = None if self.group is None else self.group[reads]
        return replace(self, **each, group=group, calls=self.calls and self.calls.of(reads))

    def where(self, keep: NDArray[np.bool_]) -> Study:
        """The study of the chosen reads. Cases, tests, readers and groups left with none are dropped."""
        return self.taking(keep).compacted()

    def compacted(self) -> Study:
        """Without the cases, tests, readers and groups that have no reads."""
        cases, case = compact(self.case)
        tests, test = compact(self.test)
        readers, reader = compact(self.reader)
        groups, group = ((), None) if self.group is None else compact(self.group)
        names = tuple(self.readers[i] for i in readers)
        return replace(
            self,
            truth=self.truth[cases],
            cluster=None if self.cluster is None else compact(self.cluster[cases])[1],
            covariates={name: each[cases] for name, each in self.covariates.items()},
            findings=self.findings and self.findings[cases],
            test=test,
            reader=reader,
            case=case,
            group=group,
            tests=tuple(self.tests[i] for i in tests),
            readers=names,
            groups=tuple(self.groups[i] for i in groups),
            algorithms=tuple(name for name in self.algorithms if name in names),
        )

    def only(self, *, tests: tuple[str, ...] = (), readers: tuple[str, ...] = (), group: str = "") -> Study:
        """The part of the study with these tests, these readers, or this group."""
        keep = np.ones(len(self.score), dtype=bool)
        if tests:
            keep &= np.isin(self.test, [position(name, self.tests, "test") for name in tests])
        if readers:
            keep &= np.isin(self.reader, [position(name, self.readers, "reader") for name in readers])
        if group:
            keep &= self.group == position(group, self.groups, "group")
        return self.where(keep)

    def of_finding(self, name: str) -> Study:
        """The study of one finding, with its own cut-offs."""
        if not self.findings:
            raise InputError(
                f'The study has no findings, so "{name}" cannot be chosen.\nRead it with finding=.'
            )
        place = position(name, self.findings.names, "finding")
        # A yes stays a yes, even for a finding that nobody reported.
        scales = {
            who or test: replace(self.scale(test, who), threshold=self.threshold(test, who))
            for test, who in self._yes
        }
        own = self.findings.scales.get(self.findings.names[place], {})
        part = self.where(self.findings.finding[self.case] == place)
        cluster = None if self.findings.cluster is None else part.cluster
        return replace(part, cluster=cluster, scales={**self.scales, **scales, **own})

    @cached_property
    def decided(self) -> Study:
        """With the readers' own calls, if any, in place of their ratings. Algorithms keep their scores."""
        if not self.calls:
            return self
        machine = np.isin(self.reader, [self.readers.index(name) for name in self.algorithms])
        score = np.where(machine, self.score, self.calls.positive)
        called = Scale(
            declared=True, words={0.0: "negative", 1.0: "positive"}, threshold=1, call=self.calls.rule
        )
        scales = {**self.scales, **{self.tests[i]: called for i in np.unique(self.test[~machine])}}
        return replace(self, score=score, scales=scales, calls=None).where(~np.isnan(score))

    @property
    def ungrouped(self) -> Study:
        return replace(self, group=None, groups=())

    def with_reference(self, name: str) -> Study:
        """The same study, with this test first."""
        first = position(name, self.tests, "test")
        test = np.where(self.test == first, 0, self.test + (self.test < first))
        tests = (self.tests[first], *self.tests[:first], *self.tests[first + 1 :])
        return replace(self, test=test, tests=tests).taking(np.argsort(test, kind="stable"))

    def with_test(self, name: str, score: ArrayLike, scale: Scale | None = None) -> Study:
        """The study with one more test, or with new results for one that it has.

        `score` has a value for each case: higher for disease, and nan where there is none.
        """
        scores = np.asarray(score, dtype=float)
        if len(self.readers) > 1:
            raise InputError(
                f'"{name}" cannot be added to a study of several readers.\n'
                "Choose one first, with study.only(readers=...)."
            )
        if scores.shape != self.truth.shape or np.isnan(scores).all():
            raise InputError(f'"{name}" needs a score, or nan, for each of {count(len(self.truth), "case")}.')
        tests = self.tests if name in self.tests else (*self.tests, name)
        cases, others = np.flatnonzero(~np.isnan(scores)), np.flatnonzero(self.test != tests.index(name))
        # Each new read starts as a copy of one that its case has, which gives it its group.
        any_read = np.zeros(len(self.truth), dtype=np.intp)
        any_read[self.case] = np.arange(len(self.case))
        study, new = self.taking(np.r_[others, any_read[cases]]), slice(len(others), None)
        study.test[new], study.case[new], study.score[new] = tests.index(name), cases, scores[cases]
        if study.calls:
            study.calls.positive[new] = np.nan
        study = replace(study, tests=tests, scales={**self.scales, name: scale or Scale()})
        return study.taking(np.argsort(study.test, kind="stable")).compacted()

    def __repr__(self) -> str:
        readers = f", {count(len(self.readers), 'reader')}" if self.readers != ("",) else ""
        cases = f"{self.n_diseased:,} diseased and {self.n_non_diseased:,} non-diseased cases"
        if self.findings and len(self.findings.names) > 1:
            cases = (
                f"{len(self.findings.names):,} findings in {len(np.unique(self.findings.subject)):,} cases"
            )
        return f"Study of {cases}{readers}; {count(len(self.tests), 'test')}: {listing(self.tests)}"


def _numbers(truth: ArrayLike, score: ArrayLike) -> tuple[Codes, NDArray[np.float64]]:
    truths, scores = np.asarray(truth), np.asarray(score)
    remedy = "For labels, worded ratings or missing results, use rocnb.read."
    if truths.ndim != 1 or not truths.size or truths.shape != scores.shape:
        raise InputError("truth and score must each have one value for every read.")
    if not ((truths == 0) | (truths == 1)).all():
        raise InputError(f"truth must hold 1 or True for disease, and 0 or False otherwise.\n{remedy}")
    if scores.dtype.kind not in "biuf" or np.isnan(scores).any():
        raise InputError(f"score must hold a number for every read.\n{remedy}")
    return truths.astype(np.intp), scores.astype(float)

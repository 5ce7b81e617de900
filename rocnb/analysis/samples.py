"""The inference for one reader, and the samples that it works on: each test's, pair's and group's."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rocnb.analysis.comparisons import between_groups, group_contrasts
from rocnb.analysis.inference import Inference
from rocnb.analysis.results import COMPLETE_PAIRS, Row, row
from rocnb.errors import InputError
from rocnb.stats import clusters, mcnemar
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints
from rocnb.stats.notes import Note
from rocnb.stats.proportions import wilson
from rocnb.study import Study
from rocnb.text import Name, Versus, count

T = TypeVar("T")

_COMPLETE = Note(methods="Paired comparisons used only the cases with both results.")
ONE_CLASS = "needs diseased and non-diseased cases"
RESAMPLES = 2000
_MOST_GROUPS = 100
_MOST_RATINGS = 101
_QUARTILES = (0.25, 0.5, 0.75)


class Tally(NamedTuple):
    right: int
    n: int
    design_effect: float


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """One reader's results under one test. Cases and clusters keep their numbers in the whole study."""

    case: Ints
    truth: Bools
    score: Floats
    cluster: Ints | None

    @classmethod
    def of(cls, study: Study, test: str, reader: str | None = None) -> Sample:
        case, truth, score = study.reads(test, reader)
        return cls(case, truth, score, None if study.cluster is None else study.cluster[case])

    def __len__(self) -> int:
        return len(self.case)

    def where(self, keep: Bools) -> Sample:
        if keep.all():
            return self
        cluster = None if self.cluster is None else self.cluster[keep]
        return Sample(self.case[keep], self.truth[keep], self.score[keep], cluster)

    @cached_property
    def curve(self) -> Curve:
        return Curve.from_scores(self.truth, self.score)

    @cached_property
    def rarer(self) -> int:
        """The independent units, cases or clusters, in the rarer class."""
        return clusters.rarer(self.truth, self.cluster)

    @property
    def too_few(self) -> str:
        """Why a comparison, or a bootstrap, cannot be made; empty if it can."""
        unit = "cases" if self.cluster is None else "clusters"
        return "" if self.rarer > 1 else f"needs at least two {unit} with disease and two without"

    def tally(self, measure: str, cutoff: float, level: float) -> Tally:
        """For a rate or a predictive value: the cases called rightly, among those that it counts."""
        truth, positive = self.truth, self.score >= cutoff
        among = {"sensitivity": truth, "specificity": ~truth, "ppv": positive, "npv": ~positive}[measure]
        right, effect = positive == truth, 1.0
        if self.cluster is not None:
            effect = clusters.mean_effect(right[among], self.cluster[among], level=level)
        return Tally(int(np.count_nonzero(right & among)), int(np.count_nonzero(among)), effect)

    def proportion(
        self, measure: str, at: float, level: float, interval: Callable[..., Estimate] = wilson, **names: Any
    ) -> Row:
        """`names` are keywords of `row`."""
        right, n, effect = self.tally(measure, at, level)
        return row(measure, interval(right, n, level=level, design_effect=effect), n=n, **names)

    def design_effects(self, level: float) -> tuple[float, float]:
        """Those of sensitivity and specificity along the whole curve: at each class's quartiles, averaged."""
        if self.cluster is None:
            return 1.0, 1.0

        def effect(measure: str, among: Bools) -> float:
            cutoffs = np.quantile(self.score[among], _QUARTILES)
            return float(np.mean([self.tally(measure, cutoff, level).design_effect for cutoff in cutoffs]))

        return effect("sensitivity", self.truth), effect("specificity", ~self.truth)

    @property
    def affordable(self) -> int:
        """How many resamples to take, where each case or cluster is drawn in turn."""
        return min(RESAMPLES, max(200, 20_000_000 // len(self)))

    def bootstrap(self, method: Callable[..., T], seed: int, resamples: int = RESAMPLES) -> T:
        """Run a method of `resample`. Clusters are drawn one by one, so a huge study gets fewer draws."""
        if self.cluster is not None:
            resamples = min(resamples, self.affordable)
        rng = np.random.default_rng(seed)
        return method(self.truth, self.score, resamples=resamples, rng=rng, cluster=self.cluster)


@dataclass(frozen=True, eq=False, repr=False)
class Pair:
    """Two samples to compare, named as their row of the result table will be."""

    new: Sample
    reference: Sample
    tests: tuple[str, str]  # the same test twice, if it is two groups that are compared
    group: Name
    paired: bool
    trimmed: bool = False  # cases with only one of the two results were set aside

    @property
    def test(self) -> Name:
        return Versus(*self.tests) if self.tests[0] != self.tests[1] else self.tests[0]

    @property
    def n(self) -> int:
        return len(self.new) + (0 if self.paired else len(self.reference))

    @property
    def setting(self) -> dict[str, str]:
        return COMPLETE_PAIRS if self.trimmed else {}

    @property
    def discordant(self) -> int:
        """The paired cases whose place among their test's distinct scores differs."""
        if max(len(self.new.curve.scores), len(self.reference.curve.scores)) > _MOST_RATINGS:
            return self.n
        new, reference = (np.searchsorted(one.curve.scores, one.score) for one in (self.new, self.reference))
        return int(np.count_nonzero(new != reference))

    def rates(self, measure: str, cutoffs: tuple[float, float], level: float) -> tuple[int, list[Estimate]]:
        """The difference in sensitivity or specificity by each method, after the cases that it rests on."""
        first, second = (
            one.where(one.truth == (measure == "sensitivity")) for one in (self.new, self.reference)
        )
        a, b = (first.score >= cutoffs[0]) == first.truth, (second.score >= cutoffs[1]) == second.truth
        if not len(a) or not len(b):
            return 0, [Estimate.missing("no cases of this kind")]
        if self.paired:
            n, discordant = len(a), (int(np.sum(a & ~b)), int(np.sum(b & ~a)))
            effect = clusters.mean_effect(a - b.astype(float), first.cluster, level=level)
            others = mcnemar.paired_alternatives(*discordant, n, level=level) if first.cluster is None else []
            return n, mcnemar.paired_default(*discordant, n, level=level, design_effect=effect) + others
        n, effect = len(a) + len(b), 1.0
        if first.cluster is not None and second.cluster is not None:
            influence = np.concatenate([(a - a.mean()) / len(a), (b.mean() - b) / len(b)])
            both = np.concatenate([first.cluster, second.cluster])
            effect = clusters.design_effect(influence, np.arange(n) < len(a), both, level=level)
        counts = int(a.sum()), len(a), int(b.sum()), len(b)
        return n, [mcnemar.unpaired_difference(*counts, level=level, design_effect=effect)]

    @classmethod
    def of(cls, new: Sample, reference: Sample, tests: tuple[str, str], group: Name = "") -> Pair:
        """Two tests, paired on the cases that have both results, unless too few do to give a variance."""
        shared = new.where(np.isin(new.case, reference.case, kind="table"))
        trimmed = len(shared) < max(len(new), len(reference))
        if trimmed and shared.too_few:
            return cls(new, reference, tests, group, paired=False)
        other = reference.where(np.isin(reference.case, new.case, kind="table"))
        return cls(shared, other, tests, group, paired=True, trimmed=trimmed)

    def row(self, measure: str, estimate: Estimate, *, n: int | None = None, **setting: Any) -> Row:
        cases = self.n if n is None else n
        estimate = estimate.noting(_COMPLETE) if self.trimmed else estimate
        return row(measure, estimate, n=cases, test=self.test, group=self.group, **setting, **self.setting)


Samples = dict[tuple[str, str], Sample]


def samples(study: Study) -> Samples:
    """By test and group. The whole study, whose group is "", comes first."""
    if len(study.readers) > 1:
        raise InputError(
            f"This analysis is for one reader, but the study has {count(len(study.readers), 'reader')}.\n"
            "Use rocnb.compare, or the reader-study report."
        )
    if len(study.groups) > _MOST_GROUPS:
        raise InputError(
            f"The group column has {len(study.groups):,} different values, and at most {_MOST_GROUPS} can be "
            "analysed.\nDivide a measurement into a few bands. For a column of patients, use --cluster."
        )
    found = {}
    for test in study.tests:
        found[test, ""] = Sample.of(study, test)
        truth = found[test, ""].truth
        if truth.all() or not truth.any():
            raise InputError(
                f'"{test}" has results for {truth.sum():,} diseased and {(~truth).sum():,} non-diseased '
                "cases.\nA curve needs cases of both kinds. Check the truth column, or leave this test out."
            )
    if study.group is not None:
        for position, test in enumerate(study.tests):
            codes = study.group[study.test == position]
            found |= {
                (test, name): found[test, ""].where(codes == code) for code, name in enumerate(study.groups)
            }
    return found


def with_controls(study: Study, found: Samples) -> Samples:
    """The same, but each stage has its diseased cases and all the non-diseased, and so has a curve."""
    staged = dict(found)
    for test, stage in product(study.tests, study.stages):
        whole = found[test, ""]
        staged[test, stage] = whole.where(~whole.truth | np.isin(whole.case, found[test, stage].case))
    return staged


@dataclass(frozen=True, kw_only=True)
class OneReader(Inference):
    """Tests are paired on the cases that have both results, and groups are compared as unpaired tests are."""

    found: Samples

    @abstractmethod
    def compared(self, pair: Pair) -> Iterable[Row]: ...

    @abstractmethod
    def side(self, test: str, sample: Sample) -> Iterable[Row]:
        """What `compared` takes the difference of, for one test in some of its cases."""

    def comparable(self, *tests: str) -> bool:
        return True

    def of_pair(self, tests: Versus) -> Iterator[Row]:
        if not self.comparable(*tests):
            return
        new, reference = (self.found[test, str(self.group)] for test in tests)
        pair = Pair.of(new, reference, tests, self.group)
        yield from self.compared(pair)
        for test, sample in zip(tests, (pair.new, pair.reference), strict=True) if pair.trimmed else ():
            for one in self.side(test, sample):
                setting = {**one.setting, **COMPLETE_PAIRS, "pair": tests}
                yield one.but(test=test, group=self.group, setting=setting)

    def between_groups(self, name: Name, within: Sequence[Row]) -> Iterator[Row]:
        if isinstance(name, Versus):
            yield from between_groups(within, self.level)
        elif self.comparable(name):
            for groups in group_contrasts(self.study.stages or self.study.groups):
                new, reference = (self.found[name, group] for group in groups)
                yield from self.compared(Pair(new, reference, (name, name), groups, paired=False))

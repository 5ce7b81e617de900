"""Each test at a cut-off: the 2x2 table, all that follows from it, and comparisons between tests."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from itertools import pairwise
from math import floor, isinf, log10

from rocnb.analysis.cutoffs import YOUDEN, Cutoffs, rule_text
from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.samples import OneReader, Pair, Sample, Samples, samples
from rocnb.stats import clusters, proportions
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate
from rocnb.stats.proportions import TwoByTwo
from rocnb.stats.strata import ratio_influence
from rocnb.study import Rule, Scale, Study

DECLARED, YES_NO = "chosen in advance", "yes/no result"
PROPORTIONS = (*RATES, "ppv", "npv")
RATIOS = {
    "lr_positive": proportions.lr_positive,
    "lr_negative": proportions.lr_negative,
    "diagnostic_odds_ratio": proportions.odds_ratio,
}
_MOST_TIES = 4
_MOST_ROWS = 20
_NONE_CHOSEN = Cutoffs((), (), {}, 0)


@dataclass(frozen=True)
class Point:
    """A test at one cut-off."""

    test: str
    cutoff: float  # the stored score
    text: str  # the same in the user's terms, as in the rows' `cutoff` setting
    origin: str  # DECLARED, YES_NO, or the rule that chose it from the data
    validated: bool = False  # any choice was made in the development cases

    @property
    def from_data(self) -> bool:
        """Whether it was chosen in the cases that it is judged on."""
        return self.origin not in (DECLARED, YES_NO) and not self.validated


@dataclass(frozen=True, eq=False, repr=False)
class OperatingPoints(Results):
    points: tuple[Point, ...]
    prevalence: float | None

    def main(self, test: str) -> Point | None:
        """The cut-off that stands for a test in the figures."""
        return next((point for point in self.points if point.test == test), None)

    @property
    def mains(self) -> list[Point]:
        return [point for point in self.points if point is self.main(point.test)]

    def at(self, point: Point, measure: str, *, group: str = "", prevalence: float | None = None) -> Row:
        return self.get(measure, point.test, group=group, cutoff=point.text, prevalence=prevalence)


def at_cutoffs(
    study: Study, chosen: Cutoffs = _NONE_CHOSEN, *, prevalence: float | None = None, level: float = 0.95
) -> OperatingPoints:
    """Each test at its declared cut-off, or else at Youden's; and at any that the user's rules chose.

    Groups are taken at the whole study's cut-offs. No comparison uses a cut-off that the data chose.
    """
    found = samples(study)
    points = tuple(_points(study, chosen, found))
    rows = _AtPoints(points, prevalence, study=study, level=level, found=found).rows()
    return OperatingPoints(rows, points, prevalence, level=level)


@dataclass(frozen=True)
class _AtPoints(OneReader):
    points: tuple[Point, ...]
    prevalence: float | None

    @cached_property
    def _fixed(self) -> dict[str, Point]:
        """The cut-off at which each test is compared, if it has one."""
        return {point.test: point for point in reversed(self.points) if not point.from_data}

    def of_test(self, test: str) -> Iterator[Row]:
        sample = self.found[test, str(self.group)]
        for point in (point for point in self.points if point.test == test):
            for one in _measures(sample, point.cutoff, self.prevalence, self.level):
                yield one.but(test=test, group=self.group, setting={"cutoff": point.text, **one.setting})

    def comparable(self, *tests: str) -> bool:
        return self._fixed.keys() >= set(tests)

    def side(self, test: str, sample: Sample) -> list[Row]:
        point = self._fixed[test]
        return [sample.proportion(measure, point.cutoff, self.level, cutoff=point.text) for measure in RATES]

    def compared(self, pair: Pair) -> Iterator[Row]:
        new, reference = (self._fixed[test] for test in pair.tests)
        texts = dict.fromkeys([new.text, reference.text])
        cutoff = Rule(" against ".join(texts))
        cutoff.short = " against ".join(getattr(text, "short", text) for text in texts)
        for measure in RATES:
            n, estimates = pair.rates(measure, (new.cutoff, reference.cutoff), self.level)
            yield from (pair.row(measure, estimate, n=n, cutoff=cutoff) for estimate in estimates)


def cutoff_table(study: Study, *, level: float = 0.95) -> Results:
    """Sensitivity, specificity and predictive values at every rating, or at round values of a measurement."""
    rows = []
    for (test, group), sample in samples(study).items():
        if group or study.is_yes_no(test):
            continue
        for cutoff in _tabulated(sample.curve, study.scale(test)):
            rule = rule_text(study.scale(test), cutoff, sample.curve)
            rows += [sample.proportion(name, cutoff, level, test=test, cutoff=rule) for name in PROPORTIONS]
    return Results(tuple(rows), level=level)


def _points(study: Study, chosen: Cutoffs, found: Samples) -> Iterator[Point]:
    for test in study.tests:
        scale, threshold = study.scale(test), study.threshold(test)
        origins = {}
        if threshold is not None:
            origins[threshold] = YES_NO if study.is_yes_no(test) and scale.threshold is None else DECLARED
        origins |= dict.fromkeys(scale.further, DECLARED)
        curve = (Sample.of(study.whole, test) if study.split else found[test, ""]).curve
        for rule in chosen.asked if origins else (*chosen.asked, YOUDEN):
            for cutoff in [c for c in chosen.chosen.get((test, rule), []) if not isinf(c)][:_MOST_TIES]:
                origins.setdefault(cutoff, rule)
        for cutoff, origin in origins.items():
            text = scale.label(cutoff) if origin == YES_NO else rule_text(scale, cutoff, curve)
            yield Point(test, cutoff, text, origin, validated=bool(study.split))


def _tabulated(curve: Curve, scale: Scale) -> list[float]:
    """A measurement has nearly as many values as cases, so a full table would list the patients."""
    cases, scores = curve.n_diseased + curve.n_non_diseased, curve.scores
    if len(scores) <= min(_MOST_ROWS, cases / 2) or all(score in scale.words for score in scores):
        return scores[1:].tolist()
    spaced = curve.thinned(min(max(cases // 4, 4), _MOST_ROWS - 4)).scores.tolist()
    by_point = {}
    for below, score in pairwise(spaced):
        if score not in scale.words and below not in scale.words:
            score = round(score, -floor(log10((score - below) / 2)))
        if scores[0] < score <= scores[-1]:
            by_point[curve.point(score)] = score
    return list(by_point.values())


def _measures(sample: Sample, cutoff: float, prevalence: float | None, level: float) -> Iterator[Row]:
    table = TwoByTwo.from_calls(sample.truth, sample.score >= cutoff)
    for cell, cases in asdict(table).items():
        yield row(cell, Estimate(cases, method="count"), n=table.n)
    effects = _ratio_effects(sample, cutoff, table, level)
    if prevalence is not None:
        for measure, method, ratio in (
            ("ppv", proportions.ppv, "lr_positive"),
            ("npv", proportions.npv, "lr_negative"),
        ):
            estimate = method(table, prevalence=prevalence, level=level, design_effect=effects[ratio])
            yield row(measure, estimate, n=table.n, prevalence=prevalence)
    for measure in PROPORTIONS:
        default = sample.proportion(measure, cutoff, level)
        yield default
        if default.n:
            yield sample.proportion(measure, cutoff, level, proportions.exact)
    for measure, effect in effects.items():
        yield row(measure, RATIOS[measure](table, level=level, design_effect=effect), n=table.n)


def _ratio_effects(sample: Sample, cutoff: float, table: TwoByTwo, level: float) -> dict[str, float]:
    """Design effects on the log scale, which allow for a patient's diseased and other lesions being alike."""
    if sample.cluster is None or 0 in astuple(table):
        return dict.fromkeys(
            RATIOS, max(sample.tally(measure, cutoff, level).design_effect for measure in RATES)
        )
    truth, positive = sample.truth, sample.score >= cutoff
    on_positive, on_negative = ratio_influence(truth, positive), ratio_influence(truth, ~positive)
    influences = zip(RATIOS, (on_positive, on_negative, on_positive - on_negative), strict=True)
    return {name: clusters.design_effect(one, truth, sample.cluster, level=level) for name, one in influences}

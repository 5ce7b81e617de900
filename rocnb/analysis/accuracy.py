"""The AUC of each test, and the differences, in a study with one reader."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rocnb.analysis.comparisons import quoted_first
from rocnb.analysis.corrections import CROSS_VALIDATED, Corrections, unvalidated
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import ONE_CLASS, OneReader, Pair, Sample, samples, with_controls
from rocnb.stats import arguments
from rocnb.stats.auc import Area
from rocnb.stats.auc_difference import paired, unpaired
from rocnb.stats.band import band
from rocnb.stats.chi_squared import equal_areas
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import FEW_CASES, Bools, Estimate, Floats, Ints, difference
from rocnb.stats.mcnemar import few_discordant
from rocnb.stats.resample import BOOTSTRAP_ERROR, areas, percentile
from rocnb.study import Study
from rocnb.text import Name

EVERY_RESULT: dict[str, Any] = {"cases": "with every result"}


class BandedCurve(NamedTuple):
    curve: Curve
    band: tuple[Floats, Floats, Floats]  # specificities, and the limits of sensitivity at each


def compare_tests(study: Study, *, level: float = 0.95) -> Results:
    """Each test's AUC and the differences between tests; then the same within, and between, groups.

    Where some cases lack a result, a difference rests on the complete pairs, and the two AUCs on those pairs
    are listed too. A model that was fitted to these cases is corrected for optimism.
    """
    arguments.confidence(level)
    models = unvalidated(study)
    rows = area_rows(study, "auc", Area.of, level, Corrections(study, models, level) if models else None)
    return Results(rows, level=level)


def bootstrap_aucs(study: Study, *, level: float = 0.95, seed: int = 1) -> Results:
    """Each test's AUC with the percentile interval, which many papers give."""
    rows = []
    for (test, group), sample in samples(study).items():
        if not group and not sample.too_few and test not in unvalidated(study):
            estimate = percentile(sample.curve.area, sample.bootstrap(areas, seed), level=level)
            rows.append(row("auc", estimate, n=len(sample), test=test))
    return Results(tuple(rows), level=level)


def roc_curves(study: Study, *, level: float = 0.95) -> dict[tuple[str, str], BandedCurve]:
    """By test and group, where "" is the whole study. A group with only one class of case has none."""
    specificity = np.linspace(0, 1, 201)
    found = with_controls(study, samples(study))
    return {key: banded(sample, specificity, level) for key, sample in found.items() if sample.rarer}


def banded(sample: Sample, specificity: Floats, level: float) -> BandedCurve:
    _, low, high = band(sample.curve, specificity, level=level, design_effects=sample.design_effects(level))
    return BandedCurve(sample.curve, (specificity, low, high))


def area_rows(
    study: Study,
    measure: str,
    area_of: Callable[[Bools, Floats, Ints | None], Area],
    level: float,
    corrections: Corrections | None = None,
    resampled: Callable[[Sequence[Sample]], Floats] | None = None,
) -> tuple[Row, ...]:
    """The rows for any kind of area: each test, each difference, each group.

    With `resampled`, which gives the areas of paired samples in each resample, the bootstrap is quoted.
    """
    arguments.confidence(level)
    found = with_controls(study, samples(study))
    area = cache(lambda sample: area_of(sample.truth, sample.score, sample.cluster))
    inference = _Areas(measure, area, corrections, resampled, study=study, level=level, found=found)
    # Every test's own resamples are drawn before those of any difference.
    for (test, group), sample in found.items():
        inference.own[test, group] = inference.within(group).side(test, sample)
    return inference.rows()


@dataclass(frozen=True)
class _Areas(OneReader):
    measure: str
    area: Callable[[Sample], Area]
    corrections: Corrections | None
    resampled: Callable[[Sequence[Sample]], Floats] | None
    own: dict[tuple[str, Name], list[Row]] = field(default_factory=dict)

    @property
    def is_area(self) -> bool:
        return True

    def of_test(self, test: str) -> list[Row]:
        return self.own[test, self.group]

    def of_all_tests(self) -> list[Row]:
        """One test of three or more AUCs, in the cases with every result, if there are enough of them."""
        study = self.study
        if self.measure != "auc" or len(study.tests) < 3 or self.corrections or self.group:
            return []
        complete = np.bincount(study.case) == len(study.tests)
        each = [self.found[test, ""] for test in study.tests]
        each = [sample.where(complete[sample.case]) for sample in each]
        if not complete.any() or each[0].rarer < max(FEW_CASES, 2 * len(each)):
            return []
        found = equal_areas([self.area(one) for one in each])
        return [
            row("global_test", found, n=len(each[0]), of="auc", **({} if complete.all() else EVERY_RESULT))
        ]

    def side(self, test: str, sample: Sample) -> list[Row]:
        estimates = self._intervals(test, sample) if sample.rarer else [Estimate.missing(ONE_CLASS)]
        return [row(self.measure, one, n=len(sample), test=test, group=self.group) for one in estimates]

    def compared(self, pair: Pair) -> list[Row]:
        reason = pair.new.too_few or pair.reference.too_few
        estimates = [Estimate.missing(reason)] if reason else self._differences(pair)
        if self.resampled and estimates[0].exists:
            both = pair.new, pair.reference
            new, old = self.resampled(both) if pair.paired else (self.resampled([one])[0] for one in both)
            if se := float(np.std(new - old, ddof=1).round(13)):
                estimates.insert(0, difference(estimates[0].value, se, BOOTSTRAP_ERROR, level=self.level))
        return [pair.row(self.measure, estimate) for estimate in estimates]

    def between_groups(self, name: Name, within: Sequence[Row]) -> Iterator[Row]:
        """Stages share their non-diseased cases, so differences within them are not independent."""
        return super().between_groups(name, () if self.study.stages else within)

    def _intervals(self, test: str, sample: Sample) -> list[Estimate]:
        area, corrections = self.area(sample), self.corrections
        usual = [] if sample.too_few else [area.conventional(self.level)]
        if self.resampled and usual:
            usual.append(percentile(area.value, self.resampled([sample])[0], level=self.level))
        estimates = quoted_first(self.study, [area.default(self.level), *usual])
        if not (corrections and test in corrections.fitted):
            return estimates
        return [
            *([] if self.group else corrections.areas(test, sample)),
            estimates[0].noting(CROSS_VALIDATED),
        ]

    def _differences(self, pair: Pair) -> list[Estimate]:
        if self.corrections and not pair.group and self.corrections.fitted.keys() & pair.tests:
            return [self.corrections.difference(pair)]
        areas = self.area(pair.new), self.area(pair.reference)
        if pair.paired:
            first, *others = paired(*areas, level=self.level)
            return quoted_first(self.study, [few_discordant(first, pair.discordant), *others])
        staged = bool(self.study.stages) and pair.tests[0] == pair.tests[1]
        estimates = unpaired(*areas, level=self.level, same_controls=staged)
        return quoted_first(self.study, estimates, max(len(estimates) - 2, 0))

"""The area under part of each test's curve, raw and standardised."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocnb.analysis.accuracy import area_rows
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Sample, samples
from rocnb.stats.estimate import Estimate, Floats
from rocnb.stats.notes import Note
from rocnb.stats.partial_auc import (
    covered_range,
    mean_sensitivity,
    passes_last_point,
    resampled_means,
    standardise,
)
from rocnb.study import Study


class Span(NamedTuple):
    """Two specificities."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.6g} to {self.high:.6g}"


MEASURES = ("partial_auc", "partial_auc_standardised")
BEYOND = Note("the range passes the last observed point")
_STANDARDISED = Note(methods="Partial AUCs were standardised (McClish, 1989).")
_NO_RANGE = "no range of specificity was observed for every test"


@dataclass(frozen=True, eq=False, repr=False)
class PartialAucs(Results):
    span: Span | None  # None where no range remains
    named: bool = False  # the user chose the range
    # Tests, with their groups, whose last observed point the range passes.
    extrapolated: tuple[tuple[str, str], ...] = ()


def partial_aucs(
    study: Study, *, partial: tuple[float, float] | None = None, level: float = 0.95, seed: int = 1
) -> PartialAucs:
    """For one reader, over the specificities in `partial`.

    Without it the range is 0.8 to 1, cut to what every curve covers, and yes/no tests, which have no curve,
    are left out.
    """
    if partial is None:
        scored = tuple(test for test in study.tests if not study.is_yes_no(test))
        if not scored:
            return PartialAucs((), None, level=level)
        study = study if scored == study.tests else study.only(tests=scored)
    found = samples(study)
    span = partial or covered_range(found[test, ""].curve for test in study.tests)
    if span is None:
        missing = [
            row(measure, Estimate.missing(_NO_RANGE), n=len(found[test, ""]), test=test)
            for measure in MEASURES
            for test in study.tests
        ]
        return PartialAucs(tuple(missing), None, level=level)
    low, high = span = Span(*span)
    extrapolated = tuple(
        key for key, sample in found.items() if sample.rarer and passes_last_point(sample.curve, low)
    )
    rng = np.random.default_rng(seed)

    def resampled(paired: Sequence[Sample]) -> Floats:
        first, scores = paired[0], np.array([one.score for one in paired])
        return resampled_means(
            first.truth,
            scores,
            resamples=first.affordable,
            rng=rng,
            cluster=first.cluster,
            low=low,
            high=high,
        )

    area_of = functools.partial(mean_sensitivity, low=low, high=high)
    means = area_rows(study, MEASURES[0], area_of, level, resampled=resampled if study.conventional else None)
    raw = []
    for mean in means:
        area = mean.scaled(high - low).but(setting={"specificity": span, **mean.setting})
        raw.append(area.noting(BEYOND) if (area.test, area.group) in extrapolated else area)
    rows = (*raw, *standardised(raw, span))
    return PartialAucs(rows, span, partial is not None, extrapolated, level=level)


def standardised(rows: Iterable[Row], span: Span) -> Iterator[Row]:
    """Each raw area on McClish's scale. In a difference the origins cancel."""
    origin = standardise(0, *span)
    slope = standardise(1, *span) - origin
    for one in rows:
        if one.measure == MEASURES[0]:
            scaled = one.scaled(slope, 0 if one.is_difference else origin)
            yield scaled.noting(_STANDARDISED).but(measure=MEASURES[1])

"""The area under part of each test's curve, raw and standardised."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from rocnb.analysis.accuracy import area_rows
from rocnb.analysis.panel import panel, require_cases
from rocnb.analysis.readers import analyse
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Sample, samples
from rocnb.errors import InputError
from rocnb.stats import metrics
from rocnb.stats.curve import Curve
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
from rocnb.text import Name


class Span(NamedTuple):
    """Two specificities."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.6g} to {self.high:.6g}"


RAW, STANDARDISED = MEASURES = ("partial_auc", "partial_auc_standardised")
BEYOND = Note("the range passes the last observed point")
_STANDARDISED = Note(methods="Partial AUCs were standardised (McClish, 1989).")
_NO_RANGE = "no range of specificity was observed for every test"
_NOT_COVERED = "at least one reader had no false positives at any cut-off"


def partial_aucs(
    study: Study,
    partial: tuple[float, float] | None = None,
    *,
    level: float = 0.95,
    fixed: str | None = None,
    seed: int = 1,
) -> Results:
    """Over the specificities in `partial`; without it, from 0.8 to 1, cut to what every curve covers.

    A yes/no test has no curve, and so no such range. It is left out; with readers, so are the others.
    """
    study = panel(study, level=level, fixed=fixed)
    several, scored = len(study.readers) > 1, tuple(test for test in study.tests if not study.is_yes_no(test))
    if partial is None and scored != study.tests:
        if several or not scored:
            return Results((), level=level)
        study = study.only(tests=scored)
    curves: dict[tuple[Name, Name, Name], Curve]  # by test, reader and group
    if several:
        require_cases(study)
        curves = {(test, reader, ""): Curve.from_scores(*reads[1:]) for test, reader, reads in study.cells()}
    else:
        curves = {(test, "", group): one.curve for (test, group), one in samples(study).items() if one.rarer}
    if not (span := partial or covered_range(curve for (*_, group), curve in curves.items() if not group)):
        return Results(tuple(_no_range(study)), level=level)
    low, high = span = Span(*span)
    if not 0 <= low < high <= 1:
        raise InputError(f"The range is {low:g} to {high:g}. Give two specificities, the lower first.")
    if several:
        metric = metrics.partial_auc(span)
        found: Results = analyse(
            study, RAW, metric, level=level, fixed=fixed, top=high - low, specificity=span
        )
    else:
        found = Results(tuple(_of_one_reader(study, span, level, seed)), level=level)
    beyond = {key for key, curve in curves.items() if passes_last_point(curve, low)}
    raw = [one.noting(BEYOND) if (one.test, one.reader, one.group) in beyond else one for one in found]
    return replace(found, rows=(*raw, *_standardised(raw, span)))


def _no_range(study: Study) -> list[Row]:
    if len(study.readers) > 1:
        return [
            row(RAW, Estimate.missing(_NOT_COVERED), n=len(study.truth), test=test) for test in study.tests
        ]
    return [
        row(measure, Estimate.missing(_NO_RANGE), n=len(study.reads(test).case), test=test)
        for measure, test in product(MEASURES, study.tests)
    ]


def _of_one_reader(study: Study, span: Span, level: float, seed: int) -> Iterator[Row]:
    """The mean sensitivity is analysed as a whole area is, and then scaled to the range."""
    rng, limits = np.random.default_rng(seed), span._asdict()

    def resampled(paired: Sequence[Sample]) -> Floats:
        first, scores = paired[0], np.array([one.score for one in paired])
        return resampled_means(
            first.truth, scores, resamples=first.affordable, rng=rng, cluster=first.cluster, **limits
        )

    area_of = functools.partial(mean_sensitivity, **limits)
    for mean in area_rows(study, RAW, area_of, level, resampled=resampled if study.conventional else None):
        yield mean.scaled(span.high - span.low).but(setting={"specificity": span, **mean.setting})


def _standardised(rows: Iterable[Row], span: Span) -> Iterator[Row]:
    """Each raw area on McClish's scale. In a difference the origins cancel."""
    origin = standardise(0, *span)
    slope = standardise(1, *span) - origin
    for one in rows:
        if one.measure == RAW:
            scaled = one.scaled(slope, 0 if one.is_difference else origin)
            yield scaled.noting(_STANDARDISED).but(measure=STANDARDISED)

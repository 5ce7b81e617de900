"""Accuracy, F1 and average precision, for each performer; and what a cut-off avoids and misses."""

from collections.abc import Iterator
from typing import Any

from rocnb.analysis.results import Row, row
from rocnb.analysis.samples import Sample
from rocnb.measures import Format, declare
from rocnb.stats.classification import accuracy, average_precision, f1, share
from rocnb.study import Study

ACCURACY = declare("accuracy", "accuracy", Format.PERCENT)
F1 = declare("f1", "F1 score")
AVERAGE_PRECISION = declare("average_precision", "average precision")
AVOIDED = declare("avoided", "work-up avoided", Format.PERCENT)
MISSED = declare("missed", "disease missed", Format.PERCENT)


def classified(sample: Sample, at: float, level: float, **names: Any) -> list[Row]:
    """Accuracy and F1, where scores from `at` upward are positive. `names` are keywords of `row`."""
    calls = sample.truth, sample.score >= at, sample.cluster
    return [
        row(ACCURACY, accuracy(*calls, level=level), n=len(sample), **names),
        row(F1, f1(*calls, level=level), n=len(sample), **names),
    ]


def precision(sample: Sample, level: float, **names: Any) -> Row:
    found = average_precision(sample.truth, sample.score, sample.cluster, level=level)
    return row(AVERAGE_PRECISION, found, n=len(sample), **names)


def triaged(sample: Sample, at: float, level: float, **names: Any) -> list[Row]:
    """The negative results, as a share of all the cases and as a share of the diseased."""
    return [
        row(measure, share(cases.score < at, cases.cluster, level=level), n=len(cases), **names)
        for measure, cases in ((AVOIDED, sample), (MISSED, sample.where(sample.truth)))
    ]


def of_each(study: Study, level: float) -> Iterator[Row]:
    """Average precision, predictive values, accuracy and F1 of each reader, test or algorithm by itself.

    Those that need a yes or a no come from calls or from a cut-off chosen in advance, if there is one.
    """
    for test, reader, _ in study.cells():
        if not study.is_yes_no(test):
            yield precision(Sample.of(study, test, reader), level, test=test, reader=reader)
    decided = study.decided
    for test, reader, _ in decided.cells():
        if (at := decided.threshold(test)) is not None:
            sample = Sample.of(decided, test, reader)
            names: dict[str, Any] = {"test": test, "reader": reader, "cutoff": decided.scale(test).rule(at)}
            yield from (sample.proportion(measure, at, level, **names) for measure in ("ppv", "npv"))
            yield from classified(sample, at, level, **names)

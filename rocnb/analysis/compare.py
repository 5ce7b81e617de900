"""Tests compared by AUC, and by sensitivity and specificity, with one reader or several."""

from dataclasses import replace
from itertools import chain

import numpy as np

from rocnb.analysis.accuracy import compare_tests
from rocnb.analysis.operating_points import at_cutoffs
from rocnb.analysis.panel import calls, cutoff_rule, has_calls, held_fixed, panel, performance, require_cases
from rocnb.analysis.readers import ReaderResults, analyse
from rocnb.analysis.results import RATES, Results, row
from rocnb.analysis.samples import Sample
from rocnb.stats import metrics
from rocnb.stats.auc import auc
from rocnb.stats.estimate import Estimate, logit_wald
from rocnb.stats.notes import Note
from rocnb.stats.proportions import post_test
from rocnb.study import Study, with_intervals

_BAYES = Note(
    "Bayes' theorem on the readers' averages",
    "Predictive values follow from the average sensitivity and specificity by Bayes’ theorem.",
    "Their intervals came from the delta method, on the logit scale.",
)


def compare(
    study: Study, *, level: float = 0.95, fixed: str | None = None, intervals: str | None = None
) -> Results:
    """Each test's AUC, averaged over readers, and the differences between tests.

    Cases are random, and so are three or more readers, unless `fixed` is "readers", "cases" or "none". With
    one reader this is the paired analysis. Algorithms are left out: see `versus_readers`.
    """
    study = panel(with_intervals(study, intervals), level=level, fixed=fixed)

    def own_interval(sample: Sample) -> Estimate:
        return auc(sample.truth, sample.score, level=level, cluster=sample.cluster)

    if len(study.readers) > 1:
        return analyse(
            study, "auc", metrics.empirical_auc, level=level, fixed=fixed, own_interval=own_interval
        )
    paired, (reader,) = compare_tests(study, level=level), study.readers
    rows = [one.noting(f"holds for reader {reader} only") for one in paired]
    return replace(paired, rows=tuple(rows)) if reader else paired


def compare_calls(
    study: Study, *, level: float = 0.95, fixed: str | None = None
) -> tuple[ReaderResults, ReaderResults]:
    """Sensitivity, and specificity, from yes/no calls or at the cut-off chosen in advance."""
    study = panel(study, level=level, fixed=fixed).decided
    require_cases(study)
    called = calls(study)

    def analysed(measure: str, metric: metrics.Metric) -> ReaderResults:
        def own_interval(sample: Sample) -> Estimate:
            return sample.proportion(measure, 1, level)

        rule = cutoff_rule(study)
        found = analyse(
            called, measure, metric, level=level, fixed=fixed, own_interval=own_interval, cutoff=rule
        )
        return replace(found, study=study)

    return analysed("sensitivity", metrics.sensitivity), analysed("specificity", metrics.specificity)


def compare_rates(study: Study, *, level: float = 0.95, fixed: str | None = None) -> Results:
    """Both rates and their differences, for one reader or several; but none at a cut-off from the data."""
    if len(study.readers) == 1:
        return Results(
            tuple(one for one in at_cutoffs(study, level=level) if one.measure in RATES), level=level
        )
    each = compare_calls(study, level=level, fixed=fixed) if has_calls(study) else ()
    return Results(tuple(chain(*each)), level=level)


def predictive_values(
    study: Study, prevalence: float, *, level: float = 0.95, fixed: str | None = None
) -> Results:
    """At a stated prevalence, from the readers' average sensitivity and specificity.

    The interval is that of the log likelihood ratio, by the delta method on the Obuchowski-Rockette model.
    """
    study = panel(study, level=level, fixed=fixed)
    rows = []
    for test in study.tests:
        part = calls(study).only(tests=(test,))
        found = performance(part, metrics.sensitivity, metrics.specificity)
        for measure, before, order in (("ppv", prevalence, [0, 1]), ("npv", 1 - prevalence, [1, 0])):
            right, wrong = found.means[order[0]], 1 - found.means[order[1]]
            if right and wrong:
                slopes = 1 / np.array([right, wrong])[order]
                spread = found.estimate(slopes, level=level, fixed=held_fixed(part, fixed))
                if not spread.se:  # readers who agree by chance, with no covariance between them
                    spread = found.estimate(slopes, level=level, fixed="readers")
                value, df = float(post_test(before, right / wrong)), spread.degrees
                estimate = logit_wald(
                    value, spread.se * value * (1 - value), _BAYES, level=level, df=df
                ).noting(*spread.notes, "logit scale")
            else:
                estimate = Estimate.missing("no read was wrong in this direction, or none was right")
            rows.append(row(measure, estimate, n=len(part.truth), test=test, prevalence=prevalence))
    return Results(tuple(rows), level=level)

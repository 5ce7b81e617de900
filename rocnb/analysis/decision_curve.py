"""Decision curves for the predicted risks of a study with one reader."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rocnb.analysis.comparisons import contrasts
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Pair, Sample, samples
from rocnb.errors import InputError
from rocnb.stats import arguments, clusters
from rocnb.stats import decision_curve as vickers
from rocnb.stats.estimate import Estimate, Floats
from rocnb.stats.notes import Note
from rocnb.study import Study

THRESHOLDS = np.arange(1, 100) / 100
USUAL = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
EVERYONE, NO_ONE = "treat all", "treat none"
_METHOD, _AVOIDED = "Vickers and Elkin", "per case, against treating all"
_VICKERS = Note(
    f"{_METHOD}; interval from Wilson limits for the two rates",
    "Decision curves followed Vickers and Elkin (2006), at the sample’s prevalence.",
    "Net benefit at a risk threshold t was TP/N − FP/N × t/(1 − t), for treating everyone whose predicted "
    "risk was at least t. Risks were not recalibrated. Intervals combine the Wilson (1927) limits of the two "
    "rates (Zou and Donner, 2008), with a design effect for any clusters.",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DecisionCurves(Results):
    """Rows `decision_curve` and `interventions_avoided`, with the risk threshold as their setting."""

    study: Study
    curves: Mapping[str, vickers.DecisionCurve]
    cohorts: tuple[tuple[str, ...], ...]  # tests on the same cases, whose curves can be compared

    @cached_property
    def common(self) -> "DecisionCurves | None":
        """Where the tests have results for different cases, the curves in those that have them all."""
        if len(self.cohorts) == 1:
            return None
        study = self.study.ungrouped.only(tests=tuple(self.curves))
        complete = np.bincount(study.case) == len(study.tests)
        if len(set(study.truth[complete].tolist())) < 2:
            return None
        return decision_curve(study.where(complete[study.case]), level=self.level)


def decision_curve(study: Study, *, level: float = 0.95) -> DecisionCurves:
    """The net benefit of treating by each predicted risk, at the sample's prevalence.

    Any test with a yes/no result is included as a rival strategy.
    """
    arguments.confidence(level)
    if not (isinstance(study, Study) and any(study.scale(test).risk for test in study.tests)):
        raise InputError(
            "A decision curve needs a predicted risk, from 0 to 1.\nName its column with --risk."
        )
    rows, curves, risks = [], {}, {}
    cohorts: dict[bytes, list[str]] = {}
    for (test, group), sample in samples(study).items():
        predicted, cutoff = study.scale(test).risk, study.threshold(test)
        if group or not (predicted or cutoff is not None):
            continue
        risk = sample.score if predicted or cutoff is None else (sample.score >= cutoff).astype(float)
        risks[test] = replace(sample, score=risk)
        curves[test] = vickers.decision_curve(sample.truth, risk, THRESHOLDS)
        benefits = _with_limits(curves[test], _effective_size(sample, risk, level), level)
        avoided = [Estimate(value, method=_AVOIDED) for value in curves[test].interventions_avoided.tolist()]
        rows += _by_threshold("decision_curve", benefits, n=len(sample), test=test)
        rows += _by_threshold("interventions_avoided", avoided, n=len(sample), test=test)
        cohorts.setdefault(sample.case.tobytes(), []).append(test)
    for first, *_ in cohorts.values():
        n, whose = len(study.reads(first).case), {"cases": first} if len(cohorts) > 1 else {}
        for name, values in ((EVERYONE, curves[first].treat_all), (NO_ONE, 0 * THRESHOLDS)):
            estimates = [Estimate(value, method=_METHOD) for value in values.tolist()]
            rows += _by_threshold("decision_curve", estimates, n=n, test=name, **whose)
    rows += _differences(study, risks, level)
    return DecisionCurves(
        tuple(rows), level=level, study=study, curves=curves, cohorts=tuple(map(tuple, cohorts.values()))
    )


def _differences(study: Study, risks: Mapping[str, Sample], level: float) -> Iterator[Row]:
    """Between a risk and each other strategy, at the usual risk thresholds and at any chosen in advance."""
    for tests in contrasts(tuple(risks)):
        scales = [scale for scale in map(study.scale, tests) if scale.risk]
        pair = Pair.of(risks[tests.new], risks[tests.reference], tests)
        if not scales or not pair.paired:
            continue
        declared = {round(cutoff, 12) for scale in scales for cutoff in scale.cutoffs if 0 < cutoff < 1}
        for t in sorted(declared.union(USUAL)):
            treated = pair.new.score >= t, pair.reference.score >= t
            found = vickers.benefit_difference(pair.new.truth, *treated, t, pair.new.cluster, level=level)
            yield pair.row("decision_curve", found, threshold=t)


def _effective_size(sample: Sample, risk: Floats, level: float) -> Floats:
    """At each threshold, the number of independent cases that these are worth."""
    if sample.cluster is None:
        return np.full(len(THRESHOLDS), float(len(sample)))
    gains = ((risk >= t) * np.where(sample.truth, 1, -t / (1 - t)) for t in THRESHOLDS)
    return len(sample) / np.array([clusters.mean_effect(gain, sample.cluster, level=level) for gain in gains])


def _with_limits(curve: vickers.DecisionCurve, size: Floats, level: float) -> list[Estimate]:
    numbers = np.array([curve.benefit, curve.se(size), *curve.limits(size, level)]).T.tolist()
    return [Estimate(value, se, low, high).noting(_VICKERS) for value, se, low, high in numbers]


def _by_threshold(measure: str, estimates: list[Estimate], **names: Any) -> list[Row]:
    pairs = zip(THRESHOLDS.tolist(), estimates, strict=True)
    return [row(measure, estimate, threshold=threshold, **names) for threshold, estimate in pairs]

"""Cut-offs chosen from the data, and each curve read at a target, in a study with one reader."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from math import isinf
from typing import Any

import numpy as np

from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.samples import RESAMPLES, Sample, samples
from rocnb.stats import cutoffs
from rocnb.stats.band import BAND, band
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate
from rocnb.stats.notes import Note
from rocnb.stats.partial_auc import passes_last_point
from rocnb.stats.proportions import clustered, wilson
from rocnb.stats.resample import Resampled, curves, percentile
from rocnb.study import Rule, Scale, Study

YOUDEN, CORNER, COST = "Youden", "nearest corner", "cost-weighted"
TARGETS = {"specificity": "target specificity", "sensitivity": "target sensitivity"}
_REACHING = {"specificity": cutoffs.target_specificity, "sensitivity": cutoffs.target_sensitivity}
OTHER = {"specificity": "sensitivity", "sensitivity": "specificity"}
NOBODY = "nobody positive"
BEYOND = Note("beyond the observed points")
_INTERPOLATED = Note(
    "interpolated", "Sensitivity at a fixed specificity, and the reverse, were interpolated linearly."
)
CORRECTED = Note(
    "bootstrap optimism-corrected",
    "Accuracy at a cut-off chosen from the data was corrected for optimism by the bootstrap (Efron "
    "and Tibshirani, 1993).",
)
USUAL_TARGET = 0.9
_MOST_CURVES = 100  # within groups. With more, the cut-offs chosen on them would be mostly noise


@dataclass(frozen=True, eq=False, repr=False)
class Cutoffs(Results):
    asked: tuple[str, ...]  # the rules that the user's options called for
    chosen: dict[tuple[str, str], list[float]]  # the stored scores, by test and rule
    resamples: int

    def at_target(self, test: str | None, fixed: str, group: str = "") -> Row | None:
        """A curve read at the target for `fixed`, which is "sensitivity" or "specificity"."""
        return next(
            (one for one in self.select(OTHER[fixed], test, group=group) if fixed in one.setting), None
        )


def choose_cutoffs(
    study: Study,
    *,
    target_sensitivity: float | None = None,
    target_specificity: float | None = None,
    weight: float | None = None,
    prevalence: float | None = None,
    level: float = 0.95,
    seed: int = 1,
    resamples: int = RESAMPLES,
) -> Cutoffs:
    """The best cut-offs by each rule, with apparent and optimism-corrected sensitivity and specificity.

    A target that is not given is 0.9. The cost-weighted rule needs `weight` and `prevalence`. A yes/no test
    has no cut-off to choose, and no rows. Validation cases take no part in the choice, so need no correction.
    """
    given = {"specificity": target_specificity, "sensitivity": target_sensitivity}
    targets = {fixed: target or USUAL_TARGET for fixed, target in given.items()}
    asked = tuple(TARGETS[fixed] for fixed, target in given.items() if target)
    rules: dict[str, tuple[cutoffs.Rule, dict[str, float]]] = {
        YOUDEN: (cutoffs.youden, {}),
        CORNER: (cutoffs.nearest_corner, {}),
    }
    for fixed, target in targets.items():
        rules[TARGETS[fixed]] = _REACHING[fixed](target), {"target": target}
    if weight and prevalence:
        rules[COST] = cutoffs.cost_weighted(weight, prevalence), {"weight": weight, "prevalence": prevalence}
        asked = (COST, *asked)

    rows: list[Row] = []
    chosen, drawn = {}, []
    development = samples(study.split.development.ungrouped) if study.split else {}
    few = len(study.tests) * len(study.groups) <= _MOST_CURVES
    for (test, group), sample in samples(study if few else study.ungrouped).items():
        if study.is_yes_no(test) or not sample.rarer or len(sample.curve.scores) < 2:
            continue
        resampled = None if sample.too_few else sample.bootstrap(curves, seed, resamples)
        drawn += [len(resampled.tp)] if resampled else []
        found = []
        for fixed, target in targets.items():
            each = _at_target(sample, resampled, fixed, target, level)
            found += each[::-1] if study.conventional else each
        curve = development.get((test, ""), sample).curve
        every = Sample.of(study.whole, test).curve if development else curve
        for name, (rule, terms) in () if development and group else rules.items():
            scores = curve.cutoffs[cutoffs.best(curve, rule)].tolist()
            optimism = cutoffs.optimism(resampled, rule) if resampled and not development else None
            for score in scores:
                setting = {"rule": name, **terms, "cutoff": rule_text(study.scale(test), score, every)}
                found += _at_choice(sample, study.scale(test), score, optimism, level, setting)
            if not group:
                chosen[test, name] = scores
        rows += [one.but(test=test, group=group) for one in found]
    return Cutoffs(tuple(rows), asked, chosen, min(drawn, default=0), level=level)


def rule_text(scale: Scale, cutoff: float, curve: Curve) -> Rule:
    """What counts as positive, in the user's units or words. Its short form divides these cases alike."""
    rule = Rule(NOBODY if isinf(cutoff) else scale.rule(cutoff))
    rule.short = str(rule)
    if cutoff and not isinf(cutoff) and cutoff not in scale.words and cutoff not in scale.cutoffs:
        below, exact = curve.scores[curve.scores < cutoff].max(initial=-np.inf), Decimal(f"{cutoff:.12g}")
        last = min(exact.adjusted() - 2, 0)  # three figures, or a whole number
        rounded = (float(exact.quantize(Decimal(10) ** (last - more), ROUND_FLOOR)) for more in range(10))
        rule.short = scale.rule(next((one for one in rounded if one > below), cutoff))
    return rule


def _at_choice(
    sample: Sample,
    scale: Scale,
    cutoff: float,
    optimism: tuple[float, float] | None,
    level: float,
    setting: dict[str, Any],
) -> Iterator[Row]:
    value = Estimate(-cutoff + 0.0 if scale.lower else cutoff, method="chosen from the data")
    yield row("cutoff", Estimate.missing(NOBODY) if isinf(cutoff) else value, n=len(sample), **setting)
    for measure, bias in zip(RATES, optimism or (np.nan, np.nan), strict=True):
        right, n, effect = sample.tally(measure, cutoff, level)
        yield row(measure, wilson(right, n, level=level, design_effect=effect), n=n, **setting)
        if optimism:
            corrected = wilson(min(max(right - bias * n, 0), n), n, level=level, design_effect=effect)
            corrected = replace(corrected, method="").noting(CORRECTED, corrected.method)
            yield row(measure, corrected, n=n, **setting, optimism="corrected")


def _at_target(
    sample: Sample, resampled: Resampled | None, fixed: str, target: float, level: float
) -> list[Row]:
    """Sensitivity at a fixed specificity, or the reverse, read from the straight lines between the points."""
    curve, effects = sample.curve, sample.design_effects(level)
    if fixed == "sensitivity":
        curve, effects, resampled = curve.mirrored(), effects[::-1], resampled and resampled.mirrored()
    value, low, high = map(float, band(curve, target, level=level, design_effects=effects))
    beyond = target > curve.specificity[1] or passes_last_point(curve, target)
    method = (
        _INTERPOLATED,
        *clustered("combined Wilson intervals", BAND, max(effects)),
        BEYOND if beyond else "",
    )
    estimates = [Estimate(value, low=low, high=high).noting(*method)]
    estimates += [percentile(value, resampled.sensitivity_at(target), level=level)] if resampled else []
    setting: dict[str, Any] = {fixed: target}
    return [row(OTHER[fixed], estimate, n=len(sample), **setting) for estimate in estimates]

"""How well a logistic model will do in new cases, judged from those that it was fitted to."""

from dataclasses import replace
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from rocnb.stats.auc import Area
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints
from rocnb.stats.fingerprints import combined
from rocnb.stats.logistic import Logistic, refit
from rocnb.stats.notes import Note, Own
from rocnb.stats.recovered import facing_zero
from rocnb.stats.resample import case_weights, weighted_areas

RESAMPLES = 500
FOLDS = 10
HARRELL = Note(
    "bootstrap optimism-corrected; limits span those for the out-of-bag estimate",
    f"In the cases that fitted it, a model’s AUC was corrected for optimism with {RESAMPLES} bootstrap "
    "resamples (Harrell et al., 1996).",
    "Each resample kept any clusters whole, and the model was fitted again. A difference in AUC was "
    "corrected in the same way.",
    Own(
        "Interval for a corrected AUC",
        "The apparent interval is moved by the optimism, after Noma et al. (2021). This is done for "
        "Harrell’s estimate and for the out-of-bag estimate (Efron and Tibshirani, 1997), and the outer "
        "limits are taken, because Harrell’s correction is too small for many weak predictors.",
    ),
)


class Optimism(NamedTuple):
    """Two estimates of how far the apparent AUC is too high."""

    harrell: float = 0.0  # too small where the predictors are weak and many
    out_of_bag: float = 0.0  # too large, since each refit sees only 63% of the patients

    def less(self, other: "Optimism") -> "Optimism":
        return Optimism(self.harrell - other.harrell, self.out_of_bag - other.out_of_bag)


def optimism(
    model: Logistic, among: Bools, *, resamples: int = RESAMPLES, rng: np.random.Generator
) -> Optimism:
    """That of the AUC in these of the model's cases. Each resample is of whole patients.

    The model is refitted to each resample. Harrell's optimism is its AUC there less that in the original
    cases (Harrell, Lee and Mark, 1996). The other is the apparent AUC less that in the cases which the
    resample left out (Efron and Tibshirani, 1997).
    """
    # Cases with the same predictors tie under every fit, and others do not; so each pattern is ranked once.
    patterns, pattern = np.unique(model.design, axis=0, return_inverse=True)
    cell, width = 2 * pattern + model.truth, 2 * len(patterns)
    areas = []
    for weights in case_weights(model.truth, cell, resamples=resamples, rng=rng, cluster=model.cluster):
        order = np.argsort(refit(model, weights) @ patterns.T, axis=1)
        ranked = 2 * order + width * np.arange(len(weights))[:, None]
        cells = (cell + width * np.arange(len(weights))[:, None]).ravel()
        counts = [
            np.bincount(cells, (each * among).ravel(), width * len(weights))
            for each in (weights, np.ones_like(weights), weights == 0)
        ]
        with np.errstate(invalid="ignore"):  # a resample may have no case of one class
            areas.append(np.array([weighted_areas(one[ranked + 1], one[ranked]) for one in counts]))
    own, original, left_out = np.concatenate(areas, axis=1)
    apparent = Area.of(model.truth[among], model.log_odds[among]).value
    return Optimism(_mean(own - original), apparent - _mean(left_out))


def corrected_area(apparent: Area, bias: Optimism, *, level: float = 0.95) -> Estimate:
    """Harrell's estimate, within limits that hold for the out-of-bag estimate too.

    With limits around Harrell's alone, ten useless markers in 100 patients beat chance one time in six.
    """
    first, second = (
        replace(apparent, value=float(np.clip(apparent.value - one, 0, 1))).default(level) for one in bias
    )
    return first.spanning(second.low, second.high).noting(HARRELL)


def corrected_difference(apparent: Estimate, bias: Optimism, *, level: float = 0.95) -> Estimate:
    """The same for a difference in AUC. Its p-value comes from the limit that faces zero."""
    first, second = (apparent.scaled(1, -one) for one in bias)
    found = first.spanning(second.low, second.high).noting(HARRELL)
    below, above = found.value - found.low, found.high - found.value
    p = nan if isnan(apparent.p) else facing_zero(found.value, below, above, level, found.degrees)
    checks = tuple(one._replace(estimate=replace(one.estimate, p=nan)) for one in found.checks)
    return replace(found, p=p, checks=checks)


def cross_validated(model: Logistic, *, folds: int = FOLDS, rng: np.random.Generator) -> Floats:
    """Each case's log odds, from a fit to the other folds. A patient's cases stay in one fold.

    The diseased are dealt evenly, since a fold that has more of them is given lower risks.
    """
    cell = 2 * np.unique(model.design, axis=0, return_inverse=True)[1] + model.truth
    unit = np.arange(len(cell)) if model.cluster is None else np.unique(model.cluster, return_inverse=True)[1]
    shuffled = rng.permutation(np.argsort(combined(cell, unit), kind="stable"))
    dealt = shuffled[np.argsort(np.bincount(unit, model.truth)[shuffled], kind="stable")]
    fold = (np.argsort(dealt) % folds)[unit]
    coefficients = refit(model, (fold != np.arange(folds)[:, None]).astype(float))
    return np.vecdot(model.design, coefficients[fold])


def _mean(values: Floats | Ints) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else nan

"""Accuracy, F1 and average precision. All three depend on the prevalence in the sample."""

from math import sqrt

import numpy as np

from rocnb.stats import clusters
from rocnb.stats.curve import categorise
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints, logit_wald
from rocnb.stats.notes import Note
from rocnb.stats.proportions import clustered, wilson

_F1 = Note(detail="The interval of the F1 score was transformed from Wilson’s (Lam et al., 2023).")
_STEPS = Note(detail="Average precision was not interpolated, and has a logit interval (Boyd et al., 2013).")


def share(among: Bools, cluster: Ints | None = None, *, level: float = 0.95) -> Estimate:
    """The proportion of these cases that are true, with Wilson's interval, widened for any clusters."""
    effect = clusters.mean_effect(among, cluster, level=level)
    return wilson(int(among.sum()), len(among), level=level, design_effect=effect)


def accuracy(truth: Bools, positive: Bools, cluster: Ints | None = None, *, level: float = 0.95) -> Estimate:
    """The share of cases called rightly."""
    return share(truth == positive, cluster, level=level)


def f1(truth: Bools, positive: Bools, cluster: Ints | None = None, *, level: float = 0.95) -> Estimate:
    """The harmonic mean of sensitivity and PPV.

    It is 2J/(1 + J), where J is the share of true positives among the cases that are not true negatives. The
    interval is Wilson's for J, carried over (Lam, Gopal and Qian, 2023).
    """
    counted = truth | positive
    j = share((truth & positive)[counted], None if cluster is None else cluster[counted], level=level)
    return j.mapped(lambda x: 2 * x / (1 + x)).but(se=2 * j.se / (1 + j.value) ** 2).noting(_F1)


def average_precision(
    truth: Bools, score: Floats, cluster: Ints | None = None, *, level: float = 0.95
) -> Estimate:
    """The mean PPV at the diseased cases' own scores: the area under the precision-recall steps.

    The interval is the logit one of Boyd, Eng and Page (2013), and Wilson's where that has no width.
    """
    if truth.all() or not truth.any():
        return Estimate.missing("needs diseased and non-diseased cases")
    curve, category = categorise(truth, score)
    precision = (curve.tp[1:] / (curve.tp[1:] + curve.fp[1:]))[::-1]
    value, m, effect = float(precision[category[truth]].mean()), curve.n_diseased, 1.0
    if cluster is not None:
        # A case moves the precision at every score up to its own; a diseased one adds a term as well.
        weight = curve.diseased / (curve.tp[1:] + curve.fp[1:])[::-1]
        ill, well = precision + np.cumsum(weight * (1 - precision)), -np.cumsum(weight * precision)
        influence = np.where(truth, ill[category] - value, well[category]) / m
        effect = clusters.mean_effect(influence, cluster, level=level)
    if value == 1:
        return wilson(m, m, level=level, design_effect=effect)
    se = sqrt(effect * value * (1 - value) / m)
    return logit_wald(value, se, "", level=level).noting(
        *clustered("step sum; logit interval", _STEPS, effect)
    )

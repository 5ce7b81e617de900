"""The empirical area under the ROC curve, with DeLong's standard error and its intervals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import nan, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rocnb.stats import arguments, clusters
from rocnb.stats.curve import Curve, categorise
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints, critical, logit_wald, score_limits, wald
from rocnb.stats.notes import Note, Own

EMPIRICAL = Note(
    methods="We calculated the area under the empirical receiver operating characteristic (ROC) curve (AUC).",
    detail="In an empirical AUC, a tie counts one half.",
)
_DELONG = Note("DeLong", "Standard errors of AUCs followed DeLong et al. (1988).")
_CLUSTERED = Note(
    "Obuchowski clustered", "Standard errors of AUCs allowed for clustering (Obuchowski, 1997)."
)
_WALD = Note("Wald interval", "AUCs have Wald intervals.")
WIDER = Note(
    "wider of logit and Newcombe score intervals",
    "Each confidence limit of an AUC was the wider of the logit and score limits (Newcombe, 2006).",
    "Taking the wider of an AUC’s two limits is a rule of rocnb’s own.",
    Own(
        "Interval for one AUC",
        "Each limit is the wider of that on the logit scale and that of Newcombe’s score interval. For ties, "
        "Newcombe’s variance is reduced by Σ mn(m + n + 1) / (12M²N²), summed over the scores that m of the "
        "M diseased cases and n of the N others share. A partial AUC is treated alike, as a share of "
        "its range.",
    ),
)


def auc(
    truth: ArrayLike, score: ArrayLike, *, level: float = 0.95, cluster: ArrayLike | None = None
) -> Estimate:
    """The chance that a diseased case scores higher than a non-diseased one, a tie counting a half.

    `truth` holds 1 or True for disease. `cluster` names each case's patient, if patients have several.
    The standard error is that of DeLong et al. (1988), or of Obuchowski (1997) with clusters.
    """
    diseased, scores, codes = arguments.cases(truth, score, cluster)
    arguments.confidence(level)
    if codes is None:
        return curve_auc(Curve.from_scores(diseased, scores), level=level)
    return Area.of(diseased, scores, codes).default(level)


def curve_auc(curve: Curve, *, level: float = 0.95) -> Estimate:
    """The area with its default interval, for independent cases."""
    value, ill, well = _deviations(curve)
    m, n = curve.n_diseased, curve.n_non_diseased
    squares = np.einsum("i,i,i", ill, ill, curve.diseased), np.einsum("i,i,i", well, well, curve.non_diseased)
    se = sqrt(squares[0] * m / (m - 1) + squares[1] * n / (n - 1)) if min(m, n) > 1 else nan
    logit = logit_wald(value, se, _DELONG, level=level).noting(WIDER)
    return _widened(logit, _expected_variance(curve), level)


@dataclass(frozen=True, eq=False, repr=False)
class Area:
    """An area with each case's influence on it, from which comparisons take their covariances."""

    value: float
    influence: Floats
    curve: Curve
    truth: Bools
    cluster: Ints | None
    share: float = 1.0  # of the non-diseased cases that lie within the area's range of specificity

    @classmethod
    def of(cls, truth: Bools, score: Floats, cluster: Ints | None = None) -> Area:
        curve, category = categorise(truth, score)
        value, ill, well = _deviations(curve)
        return cls(value, np.where(truth, ill[category], well[category]), curve, truth, cluster)

    @cached_property
    def se(self) -> float:
        return sqrt(clusters.variance(self.influence, self.truth, self.cluster))

    @property
    def source(self) -> Note:
        return _DELONG if self.cluster is None else _CLUSTERED

    @property
    def df(self) -> float:
        return clusters.degrees_of_freedom(self.truth, self.cluster)

    @property
    def rarer(self) -> int:
        """The independent units, cases or clusters, in the rarer class."""
        return clusters.rarer(self.truth, self.cluster)

    def logit(self, level: float = 0.95) -> Estimate:
        return logit_wald(self.value, self.se, self.source, level=level, df=self.df).noting(WIDER)

    def default(self, level: float = 0.95) -> Estimate:
        return _widened(self.logit(level), self.expected_variance(level), level)

    def expected_variance(self, level: float = 0.95) -> Callable[[float], float]:
        """The variance to be expected in cases like these, as a function of the true area."""
        effect = clusters.design_effect(self.influence, self.truth, self.cluster, level=level)
        return _expected_variance(self.curve, effect, self.share)

    def conventional(self, level: float = 0.95) -> Estimate:
        """The Wald interval cut to the unit range, as pROC gives it."""
        return wald(self.value, self.se, self.source, level=level).noting(_WALD).clipped(0, 1)


def newcombe_variance(t: float, m: float, n: float) -> float:
    """The variance of an area whose true value is t, without ties (Newcombe, 2006, method 5)."""
    return t * (1 - t) * (1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))) / (m * n)


def _deviations(curve: Curve) -> tuple[float, Floats, Floats]:
    """The area, and the influence of a diseased and of a non-diseased case at each score."""
    m, n = curve.n_diseased, curve.n_non_diseased
    # Twice the cases of the other class that a case outranks, or is outranked by: whole numbers, so that
    # equal rankings give exactly equal influences.
    ill = 2 * n - (curve.fp[1:] + curve.fp[:-1])[::-1]
    well = (curve.tp[1:] + curve.tp[:-1])[::-1]
    doubled = int(ill @ curve.diseased)
    pairs = 2 * m * n
    return doubled / pairs, (ill - doubled / m) / pairs, (well - doubled / n) / pairs


def _tie_variance(curve: Curve) -> float:
    """The variance that breaking ties at random would add, which a tied area therefore lacks.

    A sample in which every case has the same score would be left with none, so it is not corrected.
    """
    piles = np.flatnonzero((curve.diseased > 0) & (curve.non_diseased > 0) & (len(curve.scores) > 1))
    ill, well = curve.diseased[piles].astype(float), curve.non_diseased[piles].astype(float)
    return float((ill * well) @ (ill + well + 1)) / 12 / (curve.n_diseased * curve.n_non_diseased) ** 2


def _expected_variance(
    curve: Curve, design_effect: float = 1.0, share: float = 1.0
) -> Callable[[float], float]:
    m, n, ties = curve.n_diseased, max(share * curve.n_non_diseased, 1), _tie_variance(curve)
    return lambda t: design_effect * (newcombe_variance(t, m, n) - ties)


def _widened(logit: Estimate, variance: Callable[[float], float], level: float) -> Estimate:
    return logit.spanning(*score_limits(logit.value, variance, critical(level)))

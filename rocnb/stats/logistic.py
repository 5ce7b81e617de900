"""Logistic regression by maximum likelihood, for one set of case weights or for many at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np
from scipy import special

from rocnb.stats import clusters
from rocnb.stats.chi_squared import wald_test
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints, chi_squared, difference
from rocnb.stats.notes import Note

_WALD = Note("logistic regression; Wald", detail="Logistic coefficients have Wald intervals.")
_ROBUST = Note(
    "logistic regression; cluster-robust Wald",
    "Logistic coefficients have standard errors that allow for clustering (Liang and Zeger, 1986).",
)
_LIKELIHOOD_RATIO = Note(
    "likelihood-ratio test",
    "A predictor’s added value was judged by the likelihood-ratio test (Demler et al., 2012).",
)
_ROBUST_TEST = Note("cluster-robust Wald test", "A predictor’s added value was judged by a robust Wald test.")
_CELLS_PER_BATCH = 500_000
# Keeps the information invertible in a resample that lacks a category. It does not move the maximum.
_RIDGE = 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class Logistic:
    """A fit. The first column of `design` is the intercept's."""

    truth: Bools
    design: Floats
    coefficients: Floats
    separated: bool  # some cases are predicted perfectly, so the likelihood has no maximum
    cluster: Ints | None = None
    offset: Floats | float = 0.0

    @cached_property
    def log_odds(self) -> Floats:
        return self.design @ self.coefficients + self.offset

    @property
    def log_likelihood(self) -> float:
        return float(special.log_expit(np.where(self.truth, self.log_odds, -self.log_odds)).sum())

    @cached_property
    def covariance(self) -> Floats:
        """The inverse information; with clusters, the sandwich of Liang and Zeger (1986), times G/(G − 1)."""
        risk, (standard, back) = special.expit(self.log_odds), standardised(self.design)
        inverse = back @ np.linalg.pinv((standard.T * (risk * (1 - risk))) @ standard, hermitian=True)
        if self.cluster is None:
            return inverse @ back.T
        scores = np.array([np.bincount(self.cluster, one * (self.truth - risk)) for one in standard.T])
        shifts, units = inverse @ scores, clusters.units(self.cluster)
        return shifts @ shifts.T * (units / (units - 1) if units > 1 else nan)

    @property
    def df(self) -> float:
        return clusters.degrees_of_freedom(self.truth, self.cluster)

    def coefficient(self, term: int, *, level: float = 0.95) -> Estimate:
        """With its Wald interval, and its test against zero."""
        value, se = float(self.coefficients[term]), float(np.sqrt(self.covariance[term, term]))
        return difference(value, se, _WALD if self.cluster is None else _ROBUST, level=level, df=self.df)

    def odds_ratio(self, term: int, *, level: float = 0.95) -> Estimate:
        """For one unit of the term."""
        return self.coefficient(term, level=level).from_log()

    def added_value(self, terms: list[int]) -> Estimate:
        """The chi-squared for what these terms add to the rest.

        It is the likelihood-ratio test, since DeLong's fails for nested fits (Demler, Pencina and
        D'Agostino, 2012). A likelihood takes cases as independent, so clusters get the robust Wald test.
        """
        k = len(terms)
        if self.cluster is None:
            without = fit(self.truth, np.delete(self.design, terms, axis=1), offset=self.offset)
            chi2 = max(2 * (self.log_likelihood - without.log_likelihood), 0.0)
            return chi_squared(chi2, k, _LIKELIHOOD_RATIO)
        covariance = self.covariance[np.ix_(terms, terms)]
        return wald_test(self.coefficients[terms], covariance, _ROBUST_TEST, self.df)


def fit(
    truth: Bools, design: Floats, *, cluster: Ints | None = None, offset: Floats | float = 0.0
) -> Logistic:
    standard, back = standardised(design)
    start = np.zeros(design.shape[1])
    start[0] = special.logit(truth.mean()) - np.mean(offset)
    found, settled = _newton(truth, standard, np.ones((1, len(truth))), start, offset, 1e-7, 60)
    return Logistic(truth, design, back @ found[0], not settled[0], cluster, offset)


def refit(model: Logistic, weights: Floats | Ints) -> Floats:
    """The coefficients under each row of case weights.

    Where the weighted cases are separated there is no maximum, but the fit still ranks cases, and is kept.
    """
    standard, back = standardised(model.design)
    start: Floats = np.linalg.solve(back, model.coefficients).astype(float)
    size = max(1, _CELLS_PER_BATCH // standard.size)
    batches = (weights[i : i + size].astype(float) for i in range(0, len(weights), size))
    found = [_newton(model.truth, standard, batch, start, model.offset, 1e-2, 15)[0] for batch in batches]
    return np.concatenate(found) @ back.T


def standardised(design: Floats) -> tuple[Floats, Floats]:
    """With each term centred and scaled; and the matrix that takes its coefficients back to the design's."""
    centre, spread = design.mean(axis=0), design.std(axis=0)
    centre[0], spread[spread == 0] = 0, 1
    back = np.diag(1 / spread)
    back[0] -= centre / spread
    return np.asfortranarray((design - centre) / spread), back


def _newton(
    truth: Bools,
    design: Floats,
    weights: Floats,
    start: Floats,
    offset: Floats | float,
    tolerance: float,
    steps: int,
) -> tuple[Floats, Bools]:
    """The coefficients, and whether they settled. Under separation, the steps never shrink."""
    found, active = np.tile(start, (len(weights), 1)), np.arange(len(weights))
    sign, ridge = np.where(truth, 1.0, -1.0), _RIDGE * np.eye(len(start))
    margin = np.tile(sign * (design @ start + offset), (len(weights), 1))  # log odds of the case's own class
    for _ in range(steps):
        wrong = special.expit(-margin)
        pull = weights * wrong
        information = (design.T * (pull * (1 - wrong))[:, None, :]) @ design
        step = np.linalg.solve(information + ridge, ((pull * sign) @ design)[..., None])[..., 0]
        move = sign * (step @ design.T)
        reach = np.abs(move).max(axis=1)
        # A step that moves no case's log odds by more than 1 always gains; a longer one may need halving.
        long = np.flatnonzero(reach > 1)
        before = np.vecdot(weights[long], special.log_expit(margin[long]))
        for _ in range(60):
            lost = np.vecdot(weights[long], special.log_expit(margin[long] + move[long])) < before - 1e-9
            long, before = long[lost], before[lost]
            if not len(long):
                break
            step[long] /= 2
            move[long] /= 2
        found[active] += step
        going = reach > tolerance
        active, weights, margin = active[going], weights[going], (margin + move)[going]
        if not len(active):
            break
    return found, ~np.isin(np.arange(len(found)), active)

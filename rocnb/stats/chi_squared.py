"""Tests of several quantities at once."""

from collections.abc import Sequence
from math import inf

import numpy as np

from rocnb.stats import clusters
from rocnb.stats.auc import Area
from rocnb.stats.estimate import Estimate, Floats, chi_squared
from rocnb.stats.notes import Note

_OVERALL = Note(
    "overall chi-squared",
    "Three or more AUCs were first compared in one test (DeLong et al., 1988).",
    "The overall test used the cases with a result for every test; with clusters it was an F test.",
)


def wald_test(values: Floats, covariance: Floats, method: Note, denominator: float = inf) -> Estimate:
    """Whether all these values are zero. One that the others determine adds no degree of freedom."""
    spread = np.sqrt(np.maximum(np.diag(covariance), 0))
    if np.isnan(spread).any() or not spread.any():
        return Estimate.missing("no variance, so no test")
    spread[spread == 0] = 1
    sizes, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
    kept = sizes > 1e-10
    value = float((((values / spread) @ directions[:, kept]) ** 2 / sizes[kept]).sum())
    return chi_squared(value, int(kept.sum()), method, denominator)


def equal_areas(areas: Sequence[Area]) -> Estimate:
    """The test of DeLong et al. (1988) that several areas on the same cases are equal."""
    first, *others = areas
    influences = [one.influence - first.influence for one in others]

    def variance(influence: Floats) -> float:
        return clusters.variance(influence, first.truth, first.cluster)

    covariance = np.array([[variance(a + b) - variance(a - b) for a in influences] for b in influences]) / 4
    values = np.array([one.value - first.value for one in others])
    return wald_test(values, covariance, _OVERALL, first.df).noting(first.source)

"""Variances from each case's influence, with or without several cases to a patient.

A case's influence is its share of a statistic's departure from its mean: (placement - AUC) / m for a
diseased case, say. Influences sum to zero within each class.
"""

from math import inf, nan
from typing import Any

import numpy as np

from rocnb.stats.estimate import Bools, Floats, Ints, critical


def variance(influence: Floats, truth: Bools, cluster: Ints | None = None) -> float:
    """Obuchowski's (1997) variance, which is DeLong's when every case stands alone.

    It is nan when a class is present, but in only one case or cluster.
    """
    if cluster is None:
        parts = influence[truth], influence[~truth]
        return float(np.sum([_spread(part @ part, len(part)) for part in parts]))
    ill, well = (np.bincount(cluster, influence * members) for members in (truth, ~truth))
    within = _spread(ill @ ill, units(cluster[truth])) + _spread(well @ well, units(cluster[~truth]))
    return max(within + 2 * _spread(ill @ well, units(cluster)), 0.0)


def covariance(
    first: Floats, first_cluster: Ints | None, second: Floats, second_cluster: Ints | None
) -> float:
    """Between statistics on different cases, which is zero unless they have clusters in common."""
    if first_cluster is None or second_cluster is None:
        return 0.0
    both = np.concatenate([first_cluster, second_cluster])
    size = both.max() + 1
    return _spread(
        np.bincount(first_cluster, first, size) @ np.bincount(second_cluster, second, size), units(both)
    )


def units(cluster: Ints) -> int:
    """How many different clusters there are."""
    return int(np.count_nonzero(np.bincount(cluster)))


def independent(members: Bools, cluster: Ints | None) -> int:
    """How many of these cases are independent: all of them, or one from each cluster."""
    return int(np.count_nonzero(members)) if cluster is None else units(cluster[members])


def rarer(truth: Bools, cluster: Ints | None) -> int:
    """The independent cases in the rarer class."""
    return min(independent(truth, cluster), independent(~truth, cluster))


def degrees_of_freedom(truth: Bools, cluster: Ints | None) -> float:
    """One less than the clusters that hold the rarer class. Without clusters, the normal distribution."""
    if cluster is None:
        return inf
    return max(min(units(cluster[members]) for members in (truth, ~truth) if members.any()) - 1, 1)


def design_effect(influence: Floats, truth: Bools, cluster: Ints | None, *, level: float = 0.95) -> float:
    """How many clustered cases are worth one independent case; never fewer than one.

    Where the results do not vary, a cluster's cases are taken to be copies of one another. The last factor
    allows for estimating the effect from few clusters (Korn and Graubard, 1998).
    """
    if cluster is None or not len(cluster):
        return 1.0
    apart, together = variance(influence, truth), variance(influence, truth, cluster)
    if apart > 0 and not np.isnan(together):
        effect = max(together / apart, 1.0)
    else:
        sizes = [np.bincount(cluster[members]) for members in (truth, ~truth) if members.any()]
        effect = max(float(size @ size / size.sum()) for size in sizes)
    return effect * (critical(level, degrees_of_freedom(truth, cluster)) / critical(level)) ** 2


def pooled_variance(influence: Floats, cluster: Ints | None) -> float:
    """Where the cases were sampled together, and not class by class."""
    return variance(influence, np.ones(len(influence), dtype=bool), cluster)


def mean_effect(values: Bools | Floats, cluster: Ints | None, *, level: float = 0.95) -> float:
    """The design effect of a mean, such as the share of these cases that were called rightly."""
    if cluster is None or not len(values):
        return 1.0
    return design_effect(values - values.mean(), np.ones(len(values), dtype=bool), cluster, level=level)


def _spread(squares: Any, count: int) -> float:
    return nan if count == 1 else float(squares * count / (count - 1))

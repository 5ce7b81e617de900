"""What a result in one band of a test means: a rating category, or the grey zone between two cut-offs."""

from typing import NamedTuple

import numpy as np

from rocnb.stats import clusters
from rocnb.stats.classification import share
from rocnb.stats.estimate import Bools, Estimate, Floats, Ints
from rocnb.stats.proportions import TwoByTwo, lr_positive


class Stratum(NamedTuple):
    of_cases: Estimate  # the share of all cases that fall in it
    with_disease: Estimate  # the share of those that are diseased
    likelihood_ratio: Estimate


def stratum(truth: Bools, inside: Bools, cluster: Ints | None = None, *, level: float = 0.95) -> Stratum:
    """The interval likelihood ratio is that of a test which is positive in just this band."""
    table, effect = TwoByTwo.from_calls(truth, inside), 1.0
    if cluster is not None and table.tp and table.fp:
        effect = clusters.design_effect(ratio_influence(truth, inside), truth, cluster, level=level)
    elif cluster is not None:
        effect = max(
            clusters.mean_effect(inside[side], cluster[side], level=level) for side in (truth, ~truth)
        )
    return Stratum(
        share(inside, cluster, level=level),
        share(truth[inside], None if cluster is None else cluster[inside], level=level),
        lr_positive(table, level=level, design_effect=effect),
    )


def ratio_influence(truth: Bools, inside: Bools) -> Floats:
    """Each case's influence on the log of a band's likelihood ratio. Both classes must fall in the band."""
    table = TwoByTwo.from_calls(truth, inside)
    of_class = np.where(truth, 1 / table.n_diseased, -1 / table.n_non_diseased)
    return inside * np.where(truth, 1 / table.tp, -1 / table.fp) - of_class

"""Simulated less planned power, by the size of the smaller group: python -m benchmarks.power

In each design the effect is the one for which the formula gives 80% power. A study counts if a report would
claim the difference.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import brentq

import rocnb
from rocnb.analysis.plan import pilot_variances
from rocnb.analysis.readers import analyse
from rocnb.simulate import Population
from rocnb.stats import auc_difference, metrics, power
from rocnb.stats.auc import Area
from rocnb.study import Study

STUDIES, TARGET = 2000, 0.8
SMALLER_GROUP = (10, 15, 30)


def _excess(population: Population, detects: Callable[[Study], bool], **design: int) -> float:
    rng = np.random.default_rng(1)
    return float(np.mean([detects(population.study(**design, seed=rng)) for _ in range(STUDIES)])) - TARGET


def one_auc(ill: int, well: int) -> float:
    auc = brentq(lambda auc: power.one_auc_power(auc, ill, well) - TARGET, 0.5, 0.9999)

    def detects(study: Study) -> bool:
        return rocnb.auc(*study.reads("test")[1:]).low > 0.5

    return _excess(Population({"test": auc}), detects, diseased=ill, non_diseased=well)


def two_tests(readers: int, new: float, correlation: float, ill: int, well: int) -> float:
    """nan if even an old test at chance gives too little power."""
    population = partial(
        Population, correlation=correlation, agreement=0.25, reader_variance=0, interaction_variance=0
    )
    pilot = population({"old": new - 0.15, "new": new}).study(readers=8, diseased=2000, non_diseased=2000)
    large = pilot_variances(pilot)
    assumed = {"correlation": correlation, "reader_sd": 0, "reader_correlation": large.shared / large.own}

    def planned(old: float) -> float:
        variances = power.assumed_variances(old, new, ill, well, **assumed)
        return variances.reported_power(new - old, readers, ill + well)

    def detects(study: Study) -> bool:
        if readers > 1:
            return bool(analyse(study, "auc", metrics.empirical_auc, detail=False).differences[0].shown(0.95))
        areas = (Area.of(*study.reads(test)[1:]) for test in study.tests)
        return bool(auc_difference.paired(*areas)[0].shown(0.95))

    if planned(0.5) < TARGET:
        return np.nan
    old = brentq(lambda old: planned(old) - TARGET, 0.5, new - 1e-4)
    design = {"readers": readers, "diseased": ill, "non_diseased": well}
    return _excess(population({"old": old, "new": new}), detects, **design)


def main() -> None:
    plans: dict[str, list[Callable[[int, int], float]]] = {
        "One AUC": [one_auc, lambda ill, well: one_auc(well, ill)],
        "Two paired tests": [partial(two_tests, 1, *one) for one in product((0.85, 0.97), (0, 0.5, 0.9))],
        "A reader study": [partial(two_tests, *one, 0.5) for one in product((2, 3, 8), (0.85, 0.97))],
    }
    print("| Smaller group |", " | ".join(plans), "|")
    for k in SMALLER_GROUP:
        found = [
            [design(k, k * ratio) for design in designs for ratio in (1, 5)] for designs in plans.values()
        ]
        spans = [f"{np.nanmin(excess):+.2f} to {np.nanmax(excess):+.2f}" for excess in found]
        print(f"| {k} |", " | ".join(spans), "|", flush=True)


if __name__ == "__main__":
    main()

"""One reader: AUCs, partial AUCs, operating points and their differences, with and without clusters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage import Cell, Contrast, Trial
from benchmarks.coverage.scores import KINDS, NORMAL, PILED, RATED, Kind
from rocnb.analysis.cutoffs import YOUDEN, choose_cutoffs
from rocnb.analysis.operating_points import at_cutoffs
from rocnb.stats import auc_difference, proportions
from rocnb.stats.auc import Area
from rocnb.stats.estimate import Bools, Floats, Ints, difference, wald
from rocnb.stats.mcnemar import unpaired_difference
from rocnb.stats.partial_auc import mean_sensitivity
from rocnb.study import Scale, Study

PREVALENCE = 0.1


@dataclass(frozen=True)
class Test:
    """Binormal scores, whose AUC is `auc` until they are made into their kind."""

    auc: float
    spread: float = 1.0  # the diseased cases' standard deviation
    kind: Kind = NORMAL

    @property
    def mean(self) -> float:
        return float(ndtri(self.auc) * np.hypot(1, self.spread))

    def score(self, ill: Bools, noise: Floats) -> Floats:
        return self.kind.score(np.where(ill, self.mean + self.spread * noise, noise))

    @cache  # noqa: B019, since tests are few
    def area(self, low: float = 0) -> float:
        return self.kind.area((self.mean, self.spread), low=low)

    def rates(self, cutoff: float) -> tuple[float, float]:
        """True sensitivity and specificity."""
        edge = (-np.inf, *self.kind.edges)[int(cutoff)] if self.kind.edges else cutoff
        return float(ndtr((self.mean - edge) / self.spread)), float(ndtr(edge))


@dataclass(frozen=True)
class Cases:
    """With `lesions` above 1, m and n count patients, and half of a score's variance is the patient's."""

    m: int
    n: int
    lesions: int = 1
    mixed: bool = False  # a patient can have lesions of both kinds

    def __str__(self) -> str:
        if self.lesions == 1:
            return f"{self.m} + {self.n}"
        patients = (
            f"{self.m + self.n} patients with both kinds" if self.mixed else f"{self.m} + {self.n} patients"
        )
        return f"{patients}, 1 to {self.lesions} lesions each"

    def draw(self, rng: np.random.Generator, correlation: float = 0) -> tuple[Bools, Floats, Ints | None]:
        """Truth, two rows of correlated noise, and clusters."""
        patients = self.m + self.n
        cluster = np.repeat(np.arange(patients), 1 + np.arange(patients) % self.lesions)
        truth = np.arange(len(cluster)) % 2 == 0 if self.mixed else cluster < self.m
        noise = (rng.normal(size=(2, patients))[:, cluster] + rng.normal(size=(2, len(cluster)))) / np.sqrt(2)
        noise[1] = correlation * noise[0] + np.sqrt(1 - correlation**2) * noise[1]
        return truth, noise, cluster if self.lesions > 1 else None


def _one_area(cases: Cases, test: Test, rng: np.random.Generator) -> dict[str, Trial]:
    truth, noise, cluster = cases.draw(rng)
    score = test.score(test.kind.ill(truth, rng), noise[0])
    whole, part = Area.of(truth, score, cluster), mean_sensitivity(truth, score, cluster, low=0.8, high=1)
    return {
        "AUC": Trial(test.area(), whole.default(), whole.conventional()),
        "Partial AUC": Trial(test.area(0.8), part.default(), part.conventional()),
    }


def _two_areas(
    cases: Cases, other: Cases | None, tests: tuple[Test, Test], correlation: float, rng: np.random.Generator
) -> dict[str, Trial]:
    truth, noise, cluster = cases.draw(rng, correlation)
    ill = tests[0].kind.ill(truth, rng)
    new = truth, tests[0].score(ill, noise[0]), cluster
    if other:
        truth, noise, cluster = other.draw(rng)
        ill = tests[1].kind.ill(truth, rng)
    reference = truth, tests[1].score(ill, noise[1]), cluster
    compare, kind = (auc_difference.unpaired, "Unpaired") if other else (auc_difference.paired, "Paired")
    trials = {}
    for name, low in (("AUC", 0.0), ("partial AUC", 0.8)):
        area = partial(mean_sensitivity, low=low, high=1) if low else Area.of
        found = compare(area(*new), area(*reference))
        true = [test.area(low) for test in tests]
        usual, margin = found[0 if other else -1], 0.2 if low else 0.1
        clustered = "" if cluster is None else ", clusters"
        trials[f"{kind} difference in {name}{clustered}"] = Contrast(
            true[0] - true[1], found[0], usual, margin
        )
    return trials


def _at_declared_cutoff(
    cases: Cases, aucs: tuple[float, float], rng: np.random.Generator
) -> dict[str, Trial]:
    """The cut-off moves from study to study, so that a proportion is judged over nearby true values."""
    truth, noise, cluster = cases.draw(rng, 0.5)
    tests, n = [Test(auc) for auc in aucs], len(truth)
    cutoff = tests[0].mean / 2 + rng.uniform(-0.3, 0.3)
    study = Study.from_reads(
        np.tile(truth, 2),
        np.concatenate([test.score(truth, one) for test, one in zip(tests, noise, strict=True)]),
        case=np.tile(np.arange(n), 2),
        test=np.repeat(["a", "b"], n),
        cluster=None if cluster is None else np.tile(cluster, 2),
        scales=dict.fromkeys("ab", Scale(threshold=cutoff)),
    )
    found = at_cutoffs(study, prevalence=PREVALENCE)
    (sensitivity, specificity), (other, _) = (test.rates(cutoff) for test in tests)
    ratios = sensitivity / (1 - specificity), (1 - sensitivity) / specificity
    share, change = found.get("sensitivity", "a"), found.get("sensitivity", "b - a")
    return {
        "Sensitivity": Trial(sensitivity, share, wald(share.value, share.se, "")),
        "Positive likelihood ratio": Trial(ratios[0], found.get("lr_positive", "a")),
        "Negative likelihood ratio": Trial(ratios[1], found.get("lr_negative", "a")),
        "Diagnostic odds ratio": Trial(ratios[0] / ratios[1], found.get("diagnostic_odds_ratio", "a")),
        "PPV at 10% prevalence": Trial(
            float(proportions.post_test(PREVALENCE, ratios[0])), found.get("ppv", "a", prevalence=PREVALENCE)
        ),
        "NPV at 10% prevalence": Trial(
            1 - float(proportions.post_test(PREVALENCE, ratios[1])),
            found.get("npv", "a", prevalence=PREVALENCE),
        ),
        "Paired difference in sensitivity": Contrast(
            other - sensitivity, change, difference(change.value, change.se, ""), 0.2
        ),
    }


def _two_proportions(
    sizes: tuple[int, int], shares: tuple[float, float], rng: np.random.Generator
) -> dict[str, Trial]:
    true = np.array(shares) + rng.uniform(-0.03, 0.03)
    k = rng.binomial(sizes, true).tolist()
    found = unpaired_difference(k[0], sizes[0], k[1], sizes[1])
    return {
        "Unpaired difference in sensitivity": Contrast(
            true[0] - true[1], found, difference(found.value, found.se, "")
        )
    }


def _at_chosen_cutoff(cases: Cases, test: Test, rng: np.random.Generator) -> dict[str, Trial]:
    truth, noise, cluster = cases.draw(rng)
    study = Study.from_reads(truth, test.score(truth, noise[0]), cluster=cluster)
    found = choose_cutoffs(study, target_sensitivity=0.9, resamples=100, seed=int(rng.integers(2**32)))
    if not found.rows:
        return {}
    sensitivity, specificity = test.rates(found.chosen["score", YOUDEN][0])
    alarms, finds = test.kind.rates((test.mean, test.spread))
    trials = {
        "Sensitivity at 90% specificity": Trial(
            float(np.interp(0.1, alarms, finds)), *found.select("sensitivity", specificity=0.9)
        ),
        "Specificity at 90% sensitivity": Trial(
            1 - float(np.interp(0.9, finds, alarms)), *found.select("specificity", sensitivity=0.9)
        ),
    }
    for measure, true in (("sensitivity", sensitivity), ("specificity", specificity)):
        apparent, corrected = found.select(measure, rule=YOUDEN)[:2]
        trials[f"Corrected {measure} at Youden's cut-off"] = Trial(true, corrected, apparent)
    return trials


def _named(*tests: Test) -> str:
    spread = f", diseased SD × {tests[0].spread:g}" if tests[0].spread != 1 else ""
    areas = " and ".join(dict.fromkeys(f"{test.area():.2f}" for test in tests))
    return f"{tests[0].kind.name}, AUC {areas}{spread}"


def cells() -> Iterator[Cell]:
    few, middling, large, lopsided = Cases(30, 30), Cases(50, 50), Cases(100, 100), Cases(25, 100)
    small, rare, clustered, mixed = (
        Cases(20, 20),
        Cases(10, 90),
        Cases(20, 20, 5),
        Cases(12, 12, 8, mixed=True),
    )
    single = [
        (cases, Test(auc, kind=kind))
        for kind in (*KINDS, PILED)
        for cases, auc in ((few, 0.75), (lopsided, 0.9), (large, 0.85))
    ]
    single += [(small, Test(0.97)), (rare, Test(0.9)), (Cases(20, 200), Test(0.9, 2)), (middling, Test(0.99))]
    for cases, test in [*single, (clustered, Test(0.85)), (mixed, Test(0.9))]:
        yield Cell(f"{cases}, {_named(test)}", partial(_one_area, cases, test))

    def two(cases: Cases, other: Cases | None, *tests: Test, small: bool = False) -> Cell:
        design = f"{cases}{f' against {other}' if other else ''}, {_named(*tests)}"
        return Cell(design, partial(_two_areas, cases, other, tests, 0 if other else 0.5), small)

    for kind, new in product(KINDS, (0.8, 0.9)):
        tests = Test(new, kind=kind), Test(0.8, kind=kind)
        yield from (two(cases, None, *tests) for cases in (few, lopsided, large))
        yield from (two(cases, other, *tests) for cases, other in ((middling, middling), (few, large)))
    for cases, new in product((clustered, mixed), (0.8, 0.9)):
        yield two(cases, None, Test(new), Test(0.8))
    for cases, other, aucs, spread in [
        (small, None, (0.97, 0.94), 1),
        (small, None, (0.95, 0.95), 1),
        (Cases(6, 40), None, (0.8, 0.8), 1),
        (rare, None, (0.99, 0.95), 2),
        (small, large, (0.95, 0.95), 1),
        (Cases(6, 40), middling, (0.85, 0.85), 1),
    ]:
        yield two(cases, other, *(Test(auc, spread) for auc in aucs), small=True)
    for cases, aucs in product((few, lopsided, large, mixed), ((0.8, 0.8), (0.95, 0.8))):
        yield Cell(
            f"{cases}, {_named(*map(Test, aucs))}, at a cut-off", partial(_at_declared_cutoff, cases, aucs)
        )
    for sizes, shares in product(((30, 30), (20, 90)), ((0.7, 0.7), (0.9, 0.7))):
        design = f"{sizes[0]} against {sizes[1]}, sensitivities near {shares[0]} and {shares[1]}"
        yield Cell(design, partial(_two_proportions, sizes, shares))
    for cases, test in [
        (few, Test(0.8)),
        (lopsided, Test(0.85, 2)),
        (Cases(200, 30), Test(0.8)),
        (large, Test(0.9)),
        (middling, Test(0.85, kind=RATED)),
        (clustered, Test(0.8)),
    ]:
        yield Cell(f"{cases}, {_named(test)}, along the curve", partial(_at_chosen_cutoff, cases, test))

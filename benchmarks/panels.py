"""How often a combined test is said to beat chance: python -m benchmarks.panels [STUDIES [DESIGN...]]"""

import sys
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import special

import rocnb
from rocnb.analysis.corrections import APPARENT
from rocnb.stats.auc import Area
from rocnb.stats.model import Fitted, validation_set, with_cross_validated_risks
from rocnb.stats.optimism import cross_validated
from rocnb.study import Covariate, Model, Study


class Design(NamedTuple):
    name: str
    patients: int
    held_out: int
    shifts: tuple[float, ...]  # of each marker in the diseased, in standard deviations
    prevalence: float = 0.5


USELESS, USEFUL = (0.0,) * 10, (0.8, 0.6, 0.4, 0.0, 0.0)
DESIGNS = [
    Design("Ten useless markers, 100 patients", 100, 0, USELESS),
    Design("The same, 30% diseased", 100, 0, USELESS, 0.3),
    Design("Ten useless markers, 100 patients, 40 of them for validation", 100, 40, USELESS),
    Design("Ten useless markers, 100 patients and 100 for validation", 200, 100, USELESS),
    Design("Three useful markers of five, 100 patients", 100, 0, USEFUL),
]
TIED = [((1.5, 1.0), 100), ((1.5, 1.0), 400), ((1.5, 1.0, 0.5, 0.0), 200), ((0.0, 0.0), 100)]


def trials(design: Design, studies: int) -> Iterator[dict[str, float]]:
    """A simulated study whose model is refused, for separation, gives nothing."""
    rng, shifts = np.random.default_rng(crc32(design.name.encode())), np.array(design.shifts)
    names = tuple(f"m{i}" for i in range(len(shifts)))
    for _ in range(studies):
        truth = rng.random(design.patients) < design.prevalence
        markers = dict(zip(names, map(Covariate, rng.normal(np.outer(shifts, truth))), strict=True))
        models, held_out = {"Panel": Model(names)}, np.arange(len(truth)) < design.held_out
        study = Study.from_reads(
            truth, 0 * truth, test=["Panel"] * len(truth), covariates=markers, models=models
        )
        try:
            study = validation_set(study, held_out) if design.held_out else with_cross_validated_risks(study)
        except rocnb.InputError:
            continue
        results = rocnb.compare(study)
        quoted, apparent = results.get("auc"), results.find("auc", having=APPARENT)
        weights = Fitted.of(study.split.development if study.split else study, "Panel").fit.coefficients[1:]
        true = special.ndtr(weights @ shifts / np.linalg.norm(weights) / np.sqrt(2))  # in new patients
        yield {
            "Said to beat chance": quoted.low > 0.5,
            "Uncorrected": apparent.low > 0.5 if apparent else np.nan,
            "Harrell's alone": apparent.low - apparent.value + quoted.value > 0.5 if apparent else np.nan,
            "Coverage": quoted.low <= true <= quoted.high,
            "Mean AUC": quoted.value,
            "True AUC": true,
        }


def tied(effects: tuple[float, ...], patients: int, studies: int) -> dict[str, float]:
    """Mean AUCs of a model of yes/no predictors with these log odds ratios."""
    rng, names, found = np.random.default_rng(0), tuple(f"m{i}" for i in range(len(effects))), []
    patterns = np.array(list(product((0.0, 1.0), repeat=len(effects))))
    risk = special.expit((patterns - 0.5) @ effects - 0.5)
    for _ in range(studies):
        pattern = rng.integers(len(patterns), size=patients)
        truth = rng.random(patients) < risk[pattern]
        markers = dict(zip(names, map(Covariate, patterns[pattern].T), strict=True))
        study = Study.from_reads(
            truth, 0 * truth, test=["Panel"] * patients, covariates=markers, models={"Panel": Model(names)}
        )
        try:
            fit = Fitted.of(study, "Panel").fit
        except rocnb.InputError:
            continue
        score = patterns @ fit.coefficients[1:]
        wins = (1 + np.sign(score[:, None] - score)) / 2
        found.append(
            {
                "Rounded": Area.of(truth, with_cross_validated_risks(study).score).value,
                "Unrounded": Area.of(truth, cross_validated(fit, rng=rng)).value,
                "True": risk @ wins @ (1 - risk) / (risk.sum() * (1 - risk).sum()),  # in new patients
            }
        )
    return dict(pd.DataFrame(found).mean())


def main() -> None:
    studies, *chosen = [int(word) for word in sys.argv[1:]] or [2000]
    for i, design in enumerate([DESIGNS[i] for i in chosen] or DESIGNS):
        found = pd.DataFrame(trials(design, studies)).astype(float)
        if not i:
            print(f"| Design | Studies | {' | '.join(found)} |\n{'|---' * (found.shape[1] + 2)}|")
        means = " | ".join("" if np.isnan(mean) else f"{mean:.3f}" for mean in found.mean())
        print(f"| {design.name} | {len(found):,} | {means} |", flush=True)
    for effects, patients in () if chosen else TIED:
        areas = ", ".join(f"{name} {mean:.3f}" for name, mean in tied(effects, patients, studies).items())
        print(f"Log odds ratios {effects}, {patients} patients: {areas}", flush=True)


if __name__ == "__main__":
    main()

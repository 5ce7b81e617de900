"""Coverage, type I error and power of each default, beside the conventional method.

Each module of this package lists its designs in `cells()`. A quantity's designs make a family, which is
judged by its means.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import inf, isnan, nan
from zlib import crc32

import numpy as np
import pandas as pd

from rocnb.stats.estimate import Estimate

COVERAGE, ERROR, POWER_LOST = (0.935, 0.97), (0.03, 0.06), 0.03  # the standard for a family's means
LEVEL = 0.95


@dataclass(frozen=True)
class Trial:
    """One quantity in one simulated study."""

    truth: float
    default: Estimate
    conventional: Estimate | None = None


@dataclass(frozen=True)
class Contrast(Trial):
    """A difference, which a report may claim. With no true one, a `margin` gives non-inferiority's power."""

    margin: float = nan


def judged(*right: bool) -> Trial:
    """A test or a region, by whether the default, and then the conventional one, held the truth."""
    return Trial(0, *(Estimate(0, low=0 if held else 1, high=inf) for held in right))


@dataclass(frozen=True)
class Cell:
    """A design, and a function that simulates and analyses one study of it, by quantity."""

    design: str
    trial: Callable[[np.random.Generator], Mapping[str, Trial]]
    small: bool = False  # too few informative cases for any published method


def measure(cell: Cell, studies: int) -> pd.DataFrame:
    """A line for each quantity. The seed is fixed by the design's name, so it cannot be chosen afterwards."""
    rng, records = np.random.default_rng(crc32(cell.design.encode())), []
    for _ in range(studies):
        for quantity, trial in cell.trial(rng).items():
            if isnan(trial.default.low):
                continue
            record = {
                "quantity": quantity,
                "flagged": not trial.default.reliable,
                **_outcomes(trial, trial.default),
            }
            if trial.conventional:
                usual = _outcomes(trial, replace(trial.conventional, checks=(), p_adjusted=nan))
                record |= {f"usual_{name}": value for name, value in usual.items()}
            records.append(record)
    grouped = pd.DataFrame(records).groupby("quantity", sort=False)
    return grouped.mean().assign(studies=grouped.size(), design=cell.design, small=cell.small).reset_index()


def _outcomes(trial: Trial, found: Estimate) -> dict[str, float]:
    held = float(found.low <= trial.truth <= found.high)
    outcomes = {"coverage": held, "honest": float(held or not found.reliable)}
    if not isinstance(trial, Contrast):
        return outcomes
    if abs(trial.truth) > 1e-12:
        return outcomes | {"power": float(found.shown(LEVEL) == np.sign(trial.truth))}
    outcomes["error"] = float(found.shown(LEVEL) != 0)
    if not isnan(trial.margin):
        limits = [found.low, *(one.estimate.low for one in found.checks)]
        outcomes["non_inferiority"] = float(np.nanmin(limits) > -trial.margin)
    return outcomes


def shortfalls(means: pd.Series) -> list[str]:
    """How a family's means depart from the standard. Power counts against a method that meets it too."""
    found = []
    for name, (low, high) in {"coverage": COVERAGE, "error": ERROR}.items():
        if not low <= round(means.get(name, nan), 3) <= high and not isnan(means.get(name, nan)):
            found.append(
                f"{'type I error' if name == 'error' else name} {'low' if means[name] < low else 'high'}"
            )
    sound = means.get("usual_coverage", nan) >= COVERAGE[0] and not means.get("usual_error", nan) > ERROR[1]
    for name in ("power", "non_inferiority"):
        if sound and means.get(f"usual_{name}", nan) - means.get(name, nan) > POWER_LOST:
            found.append(f"{name.replace('_', '-')} low")
    return found

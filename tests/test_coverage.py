"""A quick version of `python -m benchmarks.coverage`: every design, with few studies, pooled by quantity."""

from math import sqrt

import pandas as pd
import pytest

from benchmarks.coverage import COVERAGE, ERROR, Cell, Contrast, measure, shortfalls
from benchmarks.coverage.__main__ import PARTS, cells, page
from rocnb.stats.estimate import difference

STUDIES = 40


@pytest.mark.parametrize("part", PARTS)
def test_no_family_is_plainly_too_bold(part):
    found = pd.concat([measure(cell, STUDIES) for cell in cells(part)], ignore_index=True).assign(part=part)
    for quantity, lines in found[~found.small].groupby("quantity"):
        assert lines.coverage.mean() >= COVERAGE[0] - 3 * sqrt(0.06 / lines.studies.sum()), quantity
        if "error" in lines and lines.error.notna().any():
            assert lines.error.mean() <= ERROR[1] + 3 * sqrt(0.06 / lines.studies[lines.error.notna()].sum())
    assert all(quantity in page(found) for quantity in found.quantity)


@pytest.mark.parametrize(
    ("se", "faults"),
    [
        (0.8, ["coverage low", "type I error high"]),
        (1, []),
        (1.3, ["coverage high", "type I error low", "power low"]),
    ],
)
def test_a_method_outside_the_standard_is_caught(se, faults):
    def trial(rng):
        means = {truth: rng.normal(truth) for truth in (0, 2.8)}
        return {t: Contrast(t, difference(x, se, ""), difference(x, 1, "")) for t, x in means.items()}

    means = measure(Cell("a normal mean", trial), 4000).mean(numeric_only=True)
    assert shortfalls(means) == faults
    assert (means.usual_coverage, means.usual_error, means.usual_power) == pytest.approx(
        (0.95, 0.05, 0.8), abs=0.02
    )

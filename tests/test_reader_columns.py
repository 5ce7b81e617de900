"""Several columns of results are asked about if they may be readers, and a panel of markers is not."""

import re

import numpy as np
import pandas as pd
import pytest
from support import refusal

import rocnb

TRUTH = np.arange(80) % 2
PEOPLE = ["Ann", "Bo", "Cy", "Di", "Ed"]
DRAWS = {
    "rating": lambda rng: rng.integers(1, 5, 80) + TRUTH,
    "percent": lambda rng: rng.integers(0, 81, 80) + 20 * TRUTH,
    "call": lambda rng: np.where(rng.random(80) < 0.2 + 0.6 * TRUTH, "yes", "no"),
    "level": lambda rng: rng.lognormal(TRUTH).round(2),
    "count": lambda rng: rng.poisson(rng.uniform(5, 60) * (1 + TRUTH / 3)),
}


def table(headings, kind):
    rng = np.random.default_rng(1)
    return pd.DataFrame({"truth": TRUTH, **{name: DRAWS[kind](rng) for name in headings}})


@pytest.mark.parametrize(
    ("headings", "kind", "readers"),
    [
        ([f"R{i}_{test}" for i in range(5) for test in ("CT", "MRI")], "rating", [5]),
        ([f"{test}_{name}" for name in PEOPLE for test in ("CT", "MRI")], "percent", [2, 5]),
        ([f"Dr_{name}_{test}" for name in PEOPLE for test in ("CT", "MRI")], "level", [5]),
        ([f"Reader {i} {test}" for i in range(3) for test in ("CT", "MRI")], "rating", [3]),
        (["Reader 1", "Reader 2", "Reader 3"], "level", [3]),
        (["rating_R1", "rating_R2", "rating_R3"], "rating", [3]),
        (PEOPLE, "rating", [5]),
        (PEOPLE, "call", [5]),
    ],
)
def test_columns_that_may_be_readers_are_asked_about_and_each_answer_works(headings, kind, readers):
    data = table(headings, kind)
    *patterns, separate = re.findall(r'--wide "(.*)"', refusal(data, score=headings))
    assert [len(rocnb.read(data, score=headings, wide=one).readers) for one in patterns] == readers
    assert list(rocnb.read(data, score=headings, wide=separate).tests) == headings


@pytest.mark.parametrize(
    ("headings", "kind", "options"),
    [
        (["CRP", "ESR", "PCT", "LDH", "RAD51"], "level", {}),
        (["IL6_day1", "IL6_day3", "CRP_day1", "CRP_day3"], "level", {}),
        (["ALT", "AST", "GGT", "ESR", "CRP"], "count", {}),
        (["CT", "MRI", "PET"], "rating", {}),
        (["Reader 1", "Reader 2"], "rating", {}),
        (["CT", "MRI", "PET", "US"], "rating", {"reference": "CT"}),
        (["CT", "MRI", "PET", "US"], "rating", {"rule": "Either=CT >= 4 or US >= 4"}),
    ],
)
def test_a_panel_of_tests_is_not_asked_about(headings, kind, options):
    assert set(headings) <= set(rocnb.read(table(headings, kind), score=headings, **options).tests)

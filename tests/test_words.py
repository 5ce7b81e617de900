"""The wording that every report shares, and the parameters of every template."""

from dataclasses import replace
from math import nan

import papermill
import pytest

from rocnb.analysis.results import row
from rocnb.options import OPTIONS
from rocnb.report import templates, words
from rocnb.stats.estimate import Estimate
from rocnb.text import Versus


def result(measure, value, low=nan, high=nan, *, p=nan, method="", **setting):
    return row(measure, Estimate(value, low=low, high=high, p=p, method=method), n=41, **setting)


@pytest.mark.parametrize(
    ("one", "in_a_sentence", "in_a_table"),
    [
        (result("auc", 0.7314, 0.6192, 0.8201), "0.731 (95% CI 0.619 to 0.820)", "0.731 (0.619 to 0.820)"),
        (
            result("auc", 0.9996, 0.96, 0.99999),
            "0.9996 (95% CI 0.9600 to 1.0000)",
            "0.9996 (0.9600 to 1.0000)",
        ),
        (
            result("summary_sensitivity", 0.634, 0.481, 0.764),
            "63.4% (95% CI 48.1% to 76.4%)",
            "63.4% (48.1 to 76.4)",
        ),
        (result("lr_positive", 3.26, 0.999, 11.48), "3.26 (95% CI 0.999 to 11.5)", "3.26 (0.999 to 11.5)"),
        (result("ppv", nan), "not estimable", "–"),
    ],
)
def test_an_estimate_is_printed_by_its_kind(one, in_a_sentence, in_a_table):
    assert (words.stated(one, 0.95), words.cell(one)) == (in_a_sentence, in_a_table)


def test_a_difference_keeps_its_side_of_zero_and_needs_no_interval():
    one = result("sensitivity", 0.05, -0.0003, 0.1, p=0.0517)
    assert words.difference(one, 0.9) == "5.00 percentage points (90% CI −0.03 to 10.00; p = 0.0517)"
    assert words.difference(result("partial_auc", 0.0), 0.95) == "0.0000"


def test_an_adjusted_p_value_overrules_the_interval():
    lower = result("auc", -0.1, -0.2, -0.01, p=0.03)
    assert lower.shown(0.95) == -1 and replace(lower, p_adjusted=0.06).shown(0.95) == 0


@pytest.mark.parametrize(
    ("low", "outcome", "limit"), [(-0.0497, "was", "−4.97"), (-0.0503, "was not", "−5.03")]
)
def test_a_limit_is_never_rounded_onto_the_margin(low, outcome, limit):
    tested = result("sensitivity", 0, low, -low, margin=0.05).but(test=Versus("MRI", "CT"))
    said = words.non_inferiority([tested], "CT", 0.95)
    assert f"to CT {outcome} shown for MRI" in said and limit in said


@pytest.mark.parametrize("name", templates.TEMPLATES)
def test_papermill_finds_every_option_that_applies(name):
    served = {key for key, option in OPTIONS.items() if option.serves(name)}
    assert set(papermill.inspect_notebook(str(templates.path(name)))) == served, "run refresh_notebooks.py"

"""Reader studies against MRMCaov, RJafroc and pROC."""

from functools import cache
from math import isnan

import pandas as pd
import pytest
from support import expected, reference

import rocnb
from rocnb.analysis.compare import compare_calls
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.text import Versus

STUDIES = ["vandyke", "franken", "kundel", "ruschin", "zanca", "colonography_like", "binary_reads"]
STUDIES += ["split_plot", "missing_reads", "three_tests"]
MODELS = {None: "jackknife.random", "readers": "jackknife.fixed_readers", "cases": "fixed_cases"}


def close(value):
    return pytest.approx(value, rel=1e-8, abs=1e-10)


@cache
def analyses(name, fixed):
    """Each measure that the packages were run on: their blocks, and our results."""
    known = expected("readers")["datasets"][name]
    threshold = known.get("sensitivity", {}).get("positive_if_score_at_least")
    study = rocnb.read(reference(known["file"]), threshold=threshold)
    found = [rocnb.compare(study, fixed=fixed)]
    found += compare_calls(study, fixed=fixed) if threshold else []
    found += [partial_aucs(study, (0.8, 1), fixed=fixed)] if "partial_auc" in known else []
    return [(known[results.measure], results) for results in found]


def conventional(results, first, second, reader=""):
    """The plain, pooled, unadjusted row for a pair, and its sign relative to first - second."""
    for sign, name in ((1, Versus(first, second)), (-1, Versus(second, first))):
        for one in results.select(results.measure, name, reader=reader):
            if not any(word in one.method for word in ("Holm", "alone", "0.6/n", "possible range")):
                return sign, one


def same_df(one, block, key="df"):
    return isnan(one.df) if block[key] is None else one.df == close(block[key])


@pytest.mark.parametrize("fixed", MODELS)
@pytest.mark.parametrize("name", STUDIES)
def test_conventional_rows_match_the_r_packages(name, fixed):
    for known, results in analyses(name, fixed):
        block = known[f"MRMCaov.{MODELS[fixed]}"]
        for mean in block["test_means"]:
            default, plain = results.select(results.measure, mean["test"])
            assert (plain.value, plain.se) == close((mean["estimate"], mean["se"]))
            assert (plain.low, plain.high) == close((mean["ci_lower"], mean["ci_upper"]))
            assert same_df(plain, mean) and isnan(default.p) and isnan(plain.p)
        for pair in block["differences"]:
            sign, one = conventional(results, pair["test_a"], pair["test_b"])
            assert (sign * one.value, one.se, one.p) == close((pair["estimate"], pair["se"], pair["p"]))
            assert sorted([sign * one.low, sign * one.high]) == close([pair["ci_lower"], pair["ci_upper"]])
            assert same_df(one, pair)
        if len(results.study.tests) > 2:
            overall, theirs = results.get("global_test"), block["global_test"]
            assert (overall.value, overall.p) == close((theirs["statistic"], theirs["p"]))
            assert same_df(overall, theirs, "df1" if fixed == "readers" else "df2")


@pytest.mark.parametrize("name", STUDIES)
def test_variance_components_match(name):
    for known, results in analyses(name, None):
        theirs = dict(known.get("RJafroc.jackknife.random", known["MRMCaov.jackknife.random"])["components"])
        if theirs["cov2"] < theirs["cov3"] and "RJafroc.jackknife.random" not in known:
            del theirs["var_r"], theirs["var_tr"]
        ours = results.performance.components._asdict()
        assert {key: ours[key] for key in theirs} == close(theirs)


@pytest.mark.parametrize("name", [*STUDIES, "hupse_cad", "last_point", "ai_vs_readers"])
def test_each_readers_values_match(name):
    for known, results in analyses(name, None):
        for test, values in known["by_reader"]["values"].items():
            for reader, value in values.items():
                one = results.get(results.measure, test, reader=reader)
                assert one.value == close(value)
                if "se_by_reader" in known:
                    assert one.se == close(known["se_by_reader"]["values"][test][reader])


@pytest.mark.parametrize("name", ["vandyke", "franken"])
def test_each_readers_difference_matches(name):
    known, results = analyses(name, "readers")[0]
    for theirs in known["MRMCaov.jackknife.fixed_readers"]["reader_differences"]:
        sign, one = conventional(results, "1", "2", theirs["reader"])
        assert (sign * one.value, one.se, one.p) == close((theirs["estimate"], theirs["se"], theirs["p"]))


def test_pairwise_p_values_are_adjusted_by_holm():
    known, results = analyses("three_tests", None)[0]
    low, middle, high = sorted(pair["p"] for pair in known["MRMCaov.jackknife.random"]["differences"])
    wanted = [3 * low, max(3 * low, 2 * middle), max(3 * low, 2 * middle, high)]
    assert sorted(one.p_adjusted for one in results.differences) == close(wanted)


AWKWARD = {"score": "rating", "test": "modality", "reference": "unaided"}


def test_the_repaired_awkward_files_give_the_stated_result():
    once = pd.read_csv(reference("awkward/duplicate_read.csv")).iloc[:-1]
    agreed = pd.read_csv(reference("awkward/truth_conflict.csv"))
    agreed.loc[agreed.case == "C04", "truth"] = 1
    for table in (once, agreed):
        results = rocnb.compare(rocnb.read(table, **AWKWARD))
        (one,) = results.differences
        found = [results.get("auc", "aided").value, results.get("auc", "unaided").value]
        found += [one.value, one.se, one.df, one.p]
        assert found == pytest.approx([0.901389, 0.826389, 0.075, 0.110240, 2, 0.566485], abs=1e-6)


def test_one_reader_gets_the_paired_analysis_and_is_named():
    study = rocnb.read(reference("awkward/one_reader.csv"), **AWKWARD)
    one = rocnb.compare(study).select("auc", Versus("aided", "unaided"))[-1]
    assert (one.value, one.low, one.high) == pytest.approx((0.368304, 0.183380, 0.553228), abs=1e-6)
    assert "reader R1 only" in one.method
    with pytest.raises(rocnb.InputError, match="only reader R1"):
        rocnb.compare(study, fixed="cases")

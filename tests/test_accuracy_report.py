"""The report on a study with one reader: what it says, what it refuses, and what its figures show."""

import re

import numpy as np
import pandas as pd
import pytest
from reporting import blocks, report_of, summary, text
from support import ROOT, reference, results, run

import rocnb
from rocnb.analysis.cutoffs import choose_cutoffs
from rocnb.analysis.results import RATES
from rocnb.plots.distributions import distributions
from rocnb.plots.predictive_values import predictive_values
from rocnb.plots.roc import by_specificity, roc
from rocnb.plots.style import axes, square
from rocnb.report.blocks import Table
from rocnb.report.words import cutoff
from rocnb.simulate import Population, table
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate
from rocnb.study import Scale
from rocnb.text import Versus

ORDER = "definitely normal,probably normal,equivocal,probably abnormal,definitely abnormal"
ASAH = {"truth": "outcome", "positive": "Poor", "score": ["s100b", "wfns"]}


def report(data, **options):
    return report_of(reference(data) if isinstance(data, str) else data, **options)


def test_the_command_reports_asah(tmp_path):
    scores = ["--score", "s100b", "--score", "ndka", "--score", "wfns"]
    done = run(
        "report",
        reference("public/asah.csv"),
        "--truth",
        "outcome",
        "--positive",
        "Poor",
        *scores,
        "-o",
        tmp_path / "out",
    )
    assert done.returncode == 0, done.stderr
    assert "adjusted p = 0.054" in " ".join(done.stdout.split())
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert all(figure in page for figure in ("0.7314", "0.6120", "0.8237"))
    rows = results(tmp_path / "out").query("measure == 'auc' and test == 'wfns - s100b'")
    assert rows.p.round(4).tolist() == [0.0272, 0.0544]
    assert "McNemar’s test" not in page and "chi-squared test, with" not in page


def test_a_test_named_like_a_difference_is_not_taken_for_one():
    found = report(ROOT / "tests/fixtures/field/named_like_a_difference.csv")
    change, own = found.results.get("auc", Versus("post", "pre")), found.results.get("auc", "post - pre")
    assert (change.value, own.value) == pytest.approx((0.109375, 0.6212), abs=5e-5)
    assert not own.is_difference and f"{change.value:.2f} (95% CI" in summary(found)
    written = found.results.to_frame().query("measure == 'auc'").groupby("test").estimate.first()
    assert (written["(post) - (pre)"], written["post - pre"]) == (change.value, own.value)


def test_medians_are_in_the_users_units(tmp_path):
    table = {"truth": [1] * 4 + [0] * 3, "ferritin": [5, 8, 11, 40, 20, 35, 60]}
    pd.DataFrame(table).to_csv(tmp_path / "iron.csv", index=False)
    found = report(tmp_path / "iron.csv", score="ferritin", lower="ferritin", unit="ferritin=µg/L")
    assert [one.value for one in found.results.select("median")] == [9.5, 35]
    assert "9.5 µg/L" in text(found) and "≤ 11 µg/L" in summary(found)


@pytest.mark.parametrize("lower", [False, True])
def test_a_printed_cut_off_is_short_and_divides_the_cases_alike(tmp_path, lower):
    for seed in range(5):
        truth, rng = np.arange(300) % 2, np.random.default_rng(seed)
        score = rng.normal(truth * (1 - 2 * lower)) * 10.0 ** (seed - 2)
        pd.DataFrame({"truth": truth, "x": score}).to_csv(tmp_path / "a.csv", index=False)
        study = rocnb.read(tmp_path / "a.csv", score="x", lower="x" if lower else None)
        for one in choose_cutoffs(study, resamples=2).select("cutoff"):
            short = float(cutoff(one.setting["cutoff"])[2:].replace("−", "-"))
            assert len(f"{abs(short):.12g}".replace(".", "").lstrip("0")) <= 6
            side = np.less_equal if lower else np.greater_equal
            assert side(score, short).sum() == side(score, one.value + (1e-9 if lower else -1e-9)).sum()


def test_missing_results_are_compared_on_complete_pairs_whose_values_are_shown():
    options = {"truth": "disease", "score": ["test_a", "test_b"]}
    data = pd.read_csv(reference("awkward/paired_missing.csv"))
    cuts = {test: float(data[test].median()) for test in options["score"]}
    found = report(
        "awkward/paired_missing.csv", **options, threshold=[f"{test}={cut}" for test, cut in cuts.items()]
    )
    one = found.results.get("auc", "test_b - test_a")
    assert (one.n, -one.value, -one.high, -one.low, one.p) == pytest.approx(
        (23, 0.087121, -0.126838, 0.30108, 0.424829), abs=1e-6
    )
    assert all(words in summary(found) for words in ("23 cases", "0.74", "0.83"))
    well = data.dropna(subset=["test_a", "test_b"]).query("disease == 0")
    a, b = ((well[test] < cut).mean() for test, cut in cuts.items())
    assert found.results.get("specificity", "test_b - test_a").value == pytest.approx(b - a)
    assert f"specificity was {b:.0%} for test_b and {a:.0%} for test_a" in text(found, main=True)


def test_predictive_values_are_shown_with_the_prevalence_of_their_own_cases():
    data = pd.read_csv(reference("awkward/paired_missing.csv"))
    found = report("awkward/paired_missing.csv", truth="disease", score=["test_a", "test_b"])
    (line,) = (
        row for one in blocks(found, kind=Table, main=True) for row in one.rows if row[0] == "Prevalence"
    )
    assert line[1:] == [f"{data.dropna(subset=test).disease.mean():.0%}" for test in ("test_a", "test_b")]


def test_identical_ranks_are_named_and_not_tested():
    found = report(
        "awkward/identical_ranks.csv", truth="disease", score=["glucose_mmol", "glucose_mgdl"], margin=0.1
    )
    one = found.results.get("auc", "glucose_mgdl - glucose_mmol")
    assert one.value == one.se == 0 and np.isnan(one.p)
    assert "identically" in summary(found) and "was not shown" in summary(found)


def test_perfect_separation_keeps_its_uncertainty():
    found = report("awkward/perfect_separation.csv", truth="disease")
    exact = [found.results.select(measure, cutoff="≥ 7.2")[1].low for measure in RATES]
    assert exact == pytest.approx([0.540742, 0.630583], abs=1e-6)
    assert "1.00 (95% CI 0.7" in summary(found) and "completely separated" in text(found, main=True)


def test_every_tied_cutoff_is_reported():
    found = report("awkward/tied_cutoffs.csv", truth="disease")
    assert [one.value for one in found.results.select("cutoff", rule="Youden")] == [15, 13, 11, 9]
    assert "≥ 15, ≥ 13, ≥ 11 and ≥ 9" in text(found)


def test_a_rule_that_calls_no_result_positive_is_not_a_cut_off(tmp_path):
    pd.DataFrame({"truth": [1, 0] * 15, "score": np.arange(30)}).to_csv(tmp_path / "a.csv", index=False)
    found = report(tmp_path / "a.csv", weight=1, prevalence=0.01, target_specificity=0.99)
    assert not found.results.get("cutoff", rule="cost-weighted").exists
    assert "nobody" not in text(found) and "every result negative" in text(found)


def test_a_yes_no_result_is_one_operating_point():
    found = report("awkward/binary_predictor.csv", truth="disease", score="result")
    assert "16/20" in summary(found) and "27/30" in summary(found)
    assert "AUC" not in text(found, main=True) and "Youden" not in text(found)
    assert "only the mean of its sensitivity and specificity" in text(found)


def test_a_yes_no_test_beside_a_score_is_called_understated_but_not_unmeasured(tmp_path):
    truth = np.arange(60) % 2
    marker = np.random.default_rng(1).normal(1.5 * truth)
    pd.DataFrame({"truth": truth, "marker": marker, "call": 1 * (marker > 1.5)}).to_csv(
        tmp_path / "data.csv", index=False
    )
    found = report(tmp_path / "data.csv", score=["marker", "call"])
    assert "understates" in summary(found) and "not measured" not in text(found)


def test_a_yes_no_test_that_lies_on_a_curve_is_not_called_worse_than_it(tmp_path):
    truth = np.arange(600) % 2
    marker = np.random.default_rng(1).normal(1.5 * truth)
    frame = pd.DataFrame({"truth": truth, "marker": marker, "call": 1 * (marker >= 0.75)})
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    tests = {"score": ["marker", "call"]}
    assert "difference of" not in text(report(path, **tests))
    at_cutoff = report(path, threshold=["marker=0.75"], **tests)
    assert at_cutoff.question.primary == ("sensitivity", "specificity")
    study = rocnb.read(path, **tests)
    listed, usual = (
        rocnb.compare(study, intervals=how).get("auc", "call - marker") for how in (None, "conventional")
    )
    assert listed.value == usual.value and usual.shown(0.95) == -1 and not listed.shown(0.95)


def test_worded_ratings_keep_their_words():
    options = {"truth": "disease", "score": "rating", "order": ORDER, "threshold": "equivocal"}
    found = report("awkward/ordinal_text.csv", **options, prevalence=0.05)
    assert re.search(r"equivocal or higher.*17/20.*17/24", summary(found))
    assert not re.search(r"≥ \d(?!0%)", text(found))
    ppv = 0.05 * 0.85 / (0.05 * 0.85 + 0.95 * 7 / 24)
    assert found.results.get("ppv", prevalence=0.05).value == pytest.approx(ppv)


def test_one_readers_result_holds_for_that_reader_only():
    found = report("awkward/one_reader.csv", score="rating", test="modality", level=0.9)
    one = found.results.get("auc", "aided - unaided")
    assert (one.value, one.value / one.se) == pytest.approx((0.368304, 3.903561), abs=1e-6)
    assert one.high == pytest.approx(one.value + 1.644854 * one.se)
    assert "this reader only" in summary(found) and "95% CI" not in text(found)


def test_with_clusters_every_interval_says_that_it_allows_for_them():
    found = report("awkward/clustered_lesions.csv", truth="malignant", cluster="patient", prevalence=0.1)
    assert all(
        "clustered" in one.method or "percentile" in one.method for one in found.results if one.low >= 0
    )
    assert "16 patients" in summary(found) and "Obuchowski, 1997" in text(found, "Methods")


def test_a_measure_that_few_tests_have_is_given_for_those_and_takes_no_margin(tmp_path):
    truth = [0] * 10 + [1] * 10
    perfect = dict.fromkeys("abcd", range(20))
    pd.DataFrame({"truth": truth, **perfect, "e": [*range(10), *range(4, 14)]}).to_csv(
        tmp_path / "five.csv", index=False
    )
    options = {"score": list("abcde"), "primary": "binormal_auc"}
    answer = summary(report(tmp_path / "five.csv", **options))
    assert "for test e, and not estimable for the other tests" in answer and "between" not in answer
    with pytest.raises(rocnb.InputError, match="--margin cannot apply"):
        report(tmp_path / "five.csv", **options, margin=0.05)


def test_every_option_reaches_the_report():
    found = report(
        "public/asah.csv",
        **ASAH,
        group="gender",
        threshold=["s100b=0.205", "wfns=4"],
        primary="partial_auc",
        partial=[0.4, 1],
        target_specificity=0.95,
        weight=5,
        prevalence=0.1,
        margin=0.05,
    )
    assert "40% to 100%" in summary(found) and "was shown" in summary(found)
    for words in (
        "last observed point of wfns",
        "95% specificity, sensitivity was 34%",
        "“Male” minus “Female”",
    ):
        assert words in text(found, main=True)
    assert found.results.get("cutoff", "wfns", rule="cost-weighted").value == 5
    assert "McNemar" in text(found, "Methods") and blocks(found, "Net benefit", main=True)


def test_the_seed_changes_only_what_was_resampled():
    first, again, other = (
        report("awkward/tied_cutoffs.csv", truth="disease", seed=seed).results.to_frame()
        for seed in (1, 1, 2)
    )
    pd.testing.assert_frame_equal(first, again)
    changed = first.method[first.estimate.fillna(0) != other.estimate.fillna(0)]
    assert len(changed) and changed.str.contains("bootstrap").all()


def test_a_group_with_one_class_and_a_constant_score_get_reasons(tmp_path):
    truth = np.arange(40) % 2
    table = {
        "truth": truth,
        "a": np.arange(40) % 7 + truth,
        "b": 3,
        "group": np.where(np.arange(40) < 8, truth, 2),
    }
    pd.DataFrame(table).to_csv(tmp_path / "data.csv", index=False)
    found = report(tmp_path / "data.csv", score=["a", "b"])
    lacking = found.results.get("auc", "a", group="0")
    assert not lacking.exists and not found.results.get("partial_auc", "a").exists
    assert "No estimate" in blocks(found, "Subgroups", Table)[0].note


@pytest.mark.parametrize(
    ("data", "options", "says"),
    [
        ("public/asah.csv", ASAH | {"weight": 3}, "--prevalence"),
        ("public/asah.csv", ASAH | {"primary": "sensitivity"}, "--threshold"),
        ("public/asah.csv", ASAH | {"primary": "net_benefit"}, "--threshold"),
        ("public/asah.csv", ASAH | {"primary": "ai_minus_readers"}, "several readers"),
        ("awkward/tied_cutoffs.csv", {"truth": "disease", "margin": 0.1}, "second test"),
        (
            "awkward/binary_predictor.csv",
            {"truth": "disease", "score": "result", "target_sensitivity": 0.9},
            "one operating point",
        ),
        (
            "awkward/binary_predictor.csv",
            {"truth": "disease", "score": "result", "primary": "binormal_auc"},
            "a curve",
        ),
    ],
)
def test_an_option_that_cannot_apply_is_refused(data, options, says):
    with pytest.raises(rocnb.InputError, match=says):
        report(data, **options)


def test_the_curve_is_drawn_on_either_kind_of_axes():
    curve = Curve.from_counts(diseased=[2, 5, 10, 18, 15], non_diseased=[18, 15, 10, 5, 2])
    roc(ax := square(), curve, 0)

    def as_read():
        """The fourth point, by the numbers along the axis."""
        ax.figure.draw_without_rendering()
        printed = [float(tick.get_text().replace("−", "-")) for tick in ax.get_xticklabels()]
        x, y = ax.lines[-1].get_xydata()[3]
        return [np.interp(x, ax.get_xticks(), printed), y]

    assert as_read() == pytest.approx([0.34, 0.86]) and not ax.xaxis_inverted()
    by_specificity(ax)
    assert as_read() == pytest.approx([0.66, 0.86]) and ax.xaxis_inverted()


def test_distributions_are_in_the_users_units_with_the_diseased_above():
    ferritin = np.arange(10.0, 50)
    distributions(
        ax := axes(None), Curve.from_scores(ferritin < 20, -ferritin), Scale(lower=True), cutoff=-19
    )
    (ill, edges, _), (well, _, _) = (patch.get_data() for patch in ax.patches)
    assert (ill.sum(), well.sum()) == pytest.approx((100, -100))
    assert edges[0] < 10 and edges[np.flatnonzero(ill)[-1]] < 20
    assert ax.lines[-1].get_xdata()[0] == 19


def test_predictive_values_follow_bayes_theorem():
    predictive_values(
        ax := axes(None), Estimate(9, low=3, high=27), Estimate(0.25, low=0.1, high=0.6), sample=0.3
    )
    assert [np.interp(50, *line.get_data()) for line in ax.lines[:2]] == pytest.approx([90, 80], abs=0.1)


def test_two_scores_are_compared_although_the_reference_is_yes_or_no(tmp_path):
    truth, rng = np.arange(400) % 2, np.random.default_rng(1)
    strip, good, poor = (rng.normal(shift * truth) for shift in (1, 2, 0.5))
    frame = pd.DataFrame({"truth": truth, "strip": 1 * (strip > 0.5), "good": good, "poor": poor})
    frame.to_csv(tmp_path / "data.csv", index=False)
    found = report(tmp_path / "data.csv", score=["strip", "good", "poor"])
    assert "The next best, poor, differed by −" in summary(found)
    assert "The AUC of poor was lower than that of good" in text(found, main=True)


@pytest.mark.parametrize("readers", [1, 3])
def test_a_primary_sensitivity_has_its_specificity_beside_it(readers, tmp_path):
    study = Population({"old": 0.8, "new": 0.85}, cuts=(0.8,)).study(readers=readers, seed=1)
    table(study).to_csv(tmp_path / "data.csv", index=False)
    found = report_of(tmp_path / "data.csv", primary="sensitivity")
    assert re.search(r"Specificity was [\d.]+% for old and [\d.]+% for new\.", summary(found))

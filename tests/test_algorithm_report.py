"""The report of an algorithm against readers: what it says, and what it draws."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reporting import LIMITS, lengths, report_of, summary, text, too_long
from scipy import stats
from support import reference
from test_versus_readers import reads

import rocnb
from rocnb.analysis.results import row
from rocnb.plots.versus_readers import versus_readers
from rocnb.report.outline import DETAIL, METHODS
from rocnb.sections import uncertainty, usual_comparison
from rocnb.sections.usual_comparison import BIAS, NARROW
from rocnb.stats.estimate import difference

CHEXPERT = "public/chexpert_cardiomegaly_readers_ai.csv"


def of_reads(frame, tmp_path, **options):
    frame.to_csv(tmp_path / "reads.csv", index=False)
    return report_of(tmp_path / "reads.csv", **{"ai": "AI", "threshold": 3} | options)


def test_the_example_shows_the_average_point_misleading():
    report = report_of(example="simulated-algorithm", disease="pancreatic cancer", noun="patient")
    assert report.results.get("ai_minus_readers").low < 0 < report.results.get("ai_minus_average_point").low
    assert "inconclusive" in summary(report) and "biased" in summary(report)
    assert BIAS in text(report, usual_comparison.TITLE) and not too_long(report)


def test_bias_is_not_blamed_for_a_difference_that_the_fair_comparison_nearly_shares():
    report = report_of(reference(CHEXPERT), ai="jfaboy", fixed="none", level=0.99)
    fair, usual = (report.results.get(name) for name in ("ai_minus_readers", "ai_minus_average_point"))
    assert fair.low < 0 < usual.low and fair.value > 0.85 * usual.value
    assert "biased" not in summary(report) and BIAS not in text(report) and NARROW in text(report)


def test_two_comparisons_that_only_just_fall_apart_are_given_no_cause():
    fair, usual = (row("ai_minus_readers", difference(value, 0.05, ""), n=100) for value in (0.095, 0.1))
    assert usual.shown(0.95) and not fair.shown(0.95)
    assert usual_comparison.cause(usual, fair, "none", 0.95) == ""


def test_the_methods_describe_the_interval_that_is_quoted():
    report = report_of(reference("field/algorithm_few_cases.csv"), ai="R1")
    quoted = report.results.get("auc", "R1 - readers")
    assert "Hillis" in text(report, METHODS) and quoted.df == approx(28.9, abs=0.05)
    assert quoted.high - quoted.value == approx(stats.t.ppf(0.975, quoted.df) * quoted.se)
    assert "unreliable" in summary(report) and "unreliable" in text(report, METHODS)
    assert "cautious interval" in text(report, DETAIL)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("frame", "options", "said"),
    [
        (reads(readers=1), {}, "this reader only"),
        (reads(missing=0.2), {"margin": 0.3}, "non-inferiority to the readers was shown"),
        (reads().assign(group=lambda x: x.case % 2), {"fixed": "cases"}, "these cases only"),
        (reads().assign(group=lambda x: x.case % 2), {"threshold": [3, "AI=0.5"]}, "in group “0”"),
        (
            reads().assign(score=lambda x: np.where(x.reader == "AI", x.score > 0.5, x.score)),
            {},
            "mean specificity was",
        ),
    ],
)
def test_awkward_comparisons_are_explained(frame, options, said, tmp_path):
    report = of_reads(frame, tmp_path, **options)
    assert said in text(report, main=True) and lengths(report)["sentence"] <= LIMITS["sentence"]


def equally_skilled(seed, *, rated=False):
    """Eight readers and a yes/no algorithm, all on one ROC curve."""
    rng, truth = np.random.default_rng(seed), np.arange(400) % 2
    cuts = {f"R{i}": [x - 0.8, x, x + 0.6] if rated else [x] for i, x in enumerate(np.linspace(0.2, 1.8, 8))}
    scores = {
        reader: np.digitize(1.8 * truth + rng.normal(size=400), own)
        for reader, own in (cuts | {"AI": [1.0]}).items()
    }
    wide = pd.DataFrame({"case": range(400), "truth": truth, **scores})
    return wide.melt(["case", "truth"], var_name="reader", value_name="score")


@pytest.mark.parametrize("options", [{}, {"margin": 0.05}])
def test_a_yes_no_algorithm_is_compared_at_its_own_point(options, tmp_path):
    frame = equally_skilled(2)
    report = of_reads(frame, tmp_path, threshold=None, **options)
    for measure, truth in (("sensitivity", 1), ("specificity", 0)):
        right = (frame.score == truth)[frame.truth == truth].groupby(frame.reader == "AI").mean()
        found = report.results.get(measure, "AI - readers")
        assert found.value == approx(right[True] - right[False]) and not found.shown(0.95)
    assert not report.results.select("ai_minus_readers") and not too_long(report)


def test_a_yes_no_algorithm_is_not_compared_with_readers_by_its_area(tmp_path):
    frame = equally_skilled(2, rated=True)
    with pytest.raises(rocnb.InputError, match="--threshold 3"):
        of_reads(frame, tmp_path, threshold=None)
    with pytest.raises(rocnb.InputError, match="only yes or no"):
        of_reads(frame, tmp_path, threshold=2, primary="auc")
    assert not of_reads(frame, tmp_path, threshold=2).results.select("auc", "AI - readers")


def test_a_yes_no_algorithm_is_compared_at_its_own_point_over_findings(tmp_path):
    frame = pd.concat([equally_skilled(seed).assign(finding=f"F{seed}") for seed in (2, 3)])
    report = of_reads(frame, tmp_path, threshold=None, finding="finding")
    assert report.question.primary == ("sensitivity", "specificity")
    assert "ai_minus_readers" not in set(report.results.to_frame().measure)


def test_many_algorithms_keep_the_report_short(tmp_path):
    frame = reads(readers=10)
    names = ["AI", *sorted(set(frame.reader) - {"AI"})[:5]]
    report = of_reads(frame, tmp_path, ai=names, threshold=None)
    assert not too_long(report) and all(
        f"{name} " in text(report, "Comparison with the readers") for name in names
    )


def test_the_t_test_across_readers_is_shown_to_overclaim_for_hupse():
    report = report_of(reference("public/hupse_cad.csv"), ai="CAD")
    assert "inconclusive" in summary(report) and not too_long(report)
    assert "p = 0.012), and would have declared the algorithm worse" in text(report, usual_comparison.TITLE)


def test_the_algorithms_drawn_curve_has_its_area():
    result = rocnb.versus_readers(rocnb.example("simulated-algorithm"))
    (curve,) = (one for one in versus_readers(result).lines if one.get_label().startswith("AI (AUC"))
    rate, sensitivity = curve.get_xydata().T
    assert np.trapezoid(sensitivity, rate) == approx(result.get("auc", "AI").value)


def test_a_reader_studys_variance_is_divided_in_the_supplement():
    report = rocnb.Report("readers", example="simulated-readers")
    report.add(uncertainty)
    (said, components), shares = report.sections[uncertainty].blocks, report.results.select("variance_share")
    assert said.fold and components.fold and sum(one.value for one in shares) == approx(1)
    assert f"{max(one.value for one in shares):.0%} from" in said.text

"""Reports of agreement, of two readers' calls, and of calls recorded beside ratings."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reporting import report_of, summary, text, too_long
from scipy import stats
from support import expected, reference
from test_versus_readers import reads

import rocnb
from rocnb.report.outline import METHODS
from rocnb.sections.agreement import TITLE

MAMMOGRAPHY = {
    "truth": "cancerStatus455",
    "case": "caseID",
    "reader": "readerID",
    "test": "modalityID",
    "reference": "SFM",
    "call": "recall = 1",
}


def of_table(frame, tmp_path, **options):
    frame.to_csv(tmp_path / "reads.csv", index=False)
    return report_of(tmp_path / "reads.csv", **options)


def humans(**options):
    return reads(**options).query("reader != 'AI'")


def with_recall(frame):
    """Decisions that follow the ratings, but at no one cut-off."""
    noise = np.random.default_rng(2).normal(0, 1, len(frame))
    return frame.assign(recall=np.where(frame.reader == "AI", np.nan, frame.score + noise > 2.8))


def same(a, b, measure, *names):
    found, wanted = (each.get(measure, *names) for each in (a, b))
    assert [found.value, found.low, found.high] == approx([wanted.value, wanted.low, wanted.high])


def test_van_dykes_agreement_is_reported_unasked():
    wanted, report = (
        expected("studies")["datasets"]["vandyke"]["tests"],
        report_of(reference("public/vandyke.csv")),
    )
    for test, own in wanted.items():
        kappa, linear = report.results.get("kappa", test), own["fleiss"]["linear"]
        assert [kappa.value, kappa.low, kappa.high] == approx([linear["estimate"], *linear["ci95"]], abs=1e-8)
        icc = report.results.select("icc", test)[-1]
        assert [icc.value, icc.low, icc.high] == approx([own["icc_2_1"]["estimate"], *own["icc_2_1"]["ci95"]])
        for pair, cohen in own["linear"].items():
            found = report.results.get("kappa", test, reader=pair[0], other=pair[2])
            assert [found.value, found.se] == approx([cohen["kappa"], cohen["se"]], abs=1e-8)
        assert f"{kappa.value:.2f}" in text(report, TITLE, main=True)
    assert "Fleiss" in text(report, METHODS) and "linear weights" in text(report, METHODS)


def test_mammography_has_its_auc_from_the_score_and_its_rates_from_the_recall():
    wanted = expected("studies")["datasets"]["mammography"]["modalities"]
    report = report_of(reference("public/studies/mammography.csv"), **MAMMOGRAPHY)
    for test, own in wanted.items():
        for reader, values in {"": own["mean"], **own["by_reader"]}.items():
            for measure in ("auc", "sensitivity", "specificity"):
                assert report.results.get(measure, test, reader=reader).value == approx(
                    values[measure], abs=1e-8
                )
        assert report.results.get("kappa", test).exists and report.results.get("icc", test).exists
    assert "4 blocks of 5 readers" in text(report, main=True) and "decision" in text(report, METHODS)
    assert not too_long(report)


def test_rates_and_net_benefit_follow_the_call_and_the_auc_follows_the_rating(tmp_path):
    first, second = humans().assign(test="A"), humans().assign(test="B")
    second["score"] = np.clip(second.score + second.truth * (second.case % 2), 1, 5)
    frame, stakes = with_recall(pd.concat([first, second])), {"weight": 3, "prevalence": 0.2}
    both = of_table(frame, tmp_path, call="recall = 1", **stakes).results
    decided = of_table(frame.assign(score=frame.pop("recall")), tmp_path, **stakes).results
    for measure in ("sensitivity", "specificity", "net_benefit"):
        same(both, decided, measure, "B - A")
    same(both, decided, "ppv", "B")
    same(both, rocnb.compare(rocnb.read(frame)), "auc", "B - A")


def test_an_algorithm_is_matched_at_the_readers_own_calls(tmp_path):
    frame = with_recall(reads())
    report = of_table(frame, tmp_path, call="recall = 1", ai="AI")
    recall = frame.pop("recall")
    same(report.results, rocnb.versus_readers(rocnb.read(frame, ai="AI")), "auc", "AI - readers")
    decided = rocnb.read(frame.assign(score=recall.fillna(frame.score)), ai="AI")
    same(report.results, rocnb.versus_readers(decided), "ai_minus_readers", "AI")
    assert "decision" in text(report, METHODS)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_two_readers_calls_are_each_reported_compared_and_tested_for_agreement(missing, tmp_path):
    frame = humans(readers=2, missing=missing).assign(score=lambda x: (x.score >= 3).astype(int))
    report, wide = of_table(frame, tmp_path), frame.pivot(index=["truth", "case"], columns="reader").score
    first, second = report.study.readers
    ill = wide.loc[1].dropna()
    gained, lost = (ill[second] > ill[first]).sum(), (ill[second] < ill[first]).sum()
    change = report.results.get("sensitivity", reader=rocnb.text.Versus(second, first))
    tail = stats.binom(gained + lost, 0.5)
    assert change.value == approx((gained - lost) / len(ill))
    assert change.p == approx(2 * tail.cdf(min(gained, lost)) - tail.pmf(min(gained, lost)))
    right = (frame.score == frame.truth)[frame.reader == first].mean()
    assert report.results.get("accuracy", reader=first).value == approx(right)
    assert first in summary(report) and second in summary(report) and "no summary" not in text(report)
    assert "Cohen" in text(report, METHODS) and "kappa" in text(report, TITLE, main=True)
    assert ("that both read" in summary(report)) == bool(missing)


def test_readers_with_no_case_in_common_have_no_agreement(tmp_path):
    frame = humans(readers=2)
    frame = frame[(frame.case % 2 == 0) == (frame.reader == frame.reader.iloc[0])]
    report = of_table(frame.assign(score=(frame.score >= 3).astype(int)), tmp_path)
    assert not report.results.find("kappa") and "could not be measured" in text(report, TITLE)


def test_an_algorithm_has_predictive_values_f1_and_calibration(tmp_path):
    frame = reads().assign(score=lambda x: np.where(x.reader == "AI", stats.norm.cdf(x.score - 0.5), x.score))
    report = of_table(frame, tmp_path, ai="AI", threshold=[3, "AI=0.5"], risk="AI")
    own = frame[frame.reader == "AI"]
    positive, truth = own.score >= 0.5, own.truth == 1
    wanted = {
        "ppv": truth[positive].mean(),
        "npv": 1 - truth[~positive].mean(),
        "f1": 2 * (truth & positive).sum() / (truth.sum() + positive.sum()),
        "average_precision": np.mean([truth[own.score >= score].mean() for score in own.score[truth]]),
        "observed_expected": truth.sum() / own.score.sum(),
    }
    assert {measure: report.results.get(measure, "AI").value for measure in wanted} == approx(wanted)
    assert "F1" in text(report, main=True) and text(report, "Calibration", main=True)


def test_calls_leave_the_aucs_of_three_groups_as_they_were():
    frame = with_recall(humans())
    frame["group"] = pd.factorize(frame.case)[0] % 3
    called, plain = (
        rocnb.compare(rocnb.read(frame, **more)) for more in ({"call": "recall = 1"}, {"ignore": "recall"})
    )
    pd.testing.assert_frame_equal(called.to_frame(), plain.to_frame())

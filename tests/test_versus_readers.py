"""An algorithm against readers, checked against RJafroc and against a plain loop."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support import expected, reference

import rocnb
from rocnb.analysis.algorithms import beside_readers
from rocnb.simulate import Population, table
from rocnb.stats.curve import Curve
from rocnb.stats.fingerprints import fingerprints
from rocnb.stats.matched import match
from rocnb.stats.resample import case_weights


def reads(seed=1, readers=5, **design):
    """Ratings from 1 to 5; the last reader is "AI", with scores in half steps, so that it has ties."""
    frame = table(
        Population({"CT": 0.85}).study(readers=readers + 1, diseased=40, non_diseased=60, seed=seed, **design)
    )
    ai = frame.reader == frame.reader.max()
    frame["score"] = np.where(
        ai, (2 * frame.score).round() / 2, np.digitize(frame.score, [-0.5, 0.3, 0.9, 1.6]) + 1
    )
    return frame.assign(reader=frame.reader.mask(ai, "AI"))


def by_hand(frame):
    ai = frame[frame.reader == "AI"].set_index("case").score
    gaps = {}
    for reader, own in frame[(frame.reader != "AI") & frame.case.isin(ai.index)].groupby("reader"):
        truth, call = own.truth.to_numpy(bool), own.score.to_numpy() >= 3
        curve = Curve.from_scores(truth, ai[own.case].to_numpy())
        gaps[reader] = float(curve.sensitivity_at(1 - call[~truth].mean())) - call[truth].mean()
    return gaps


@pytest.mark.parametrize(("name", "folder"), [("hupse_cad", "public"), ("ai_vs_readers", "simulated")])
@pytest.mark.parametrize(("fixed", "block"), [(None, "jackknife.random"), ("cases", "fixed_cases")])
def test_aucs_match_rjafroc(name, folder, fixed, block):
    standalone = expected("readers")["datasets"][name]["standalone"]
    ai, known = standalone["algorithm"], standalone[f"RJafroc.{block}"]
    result = rocnb.versus_readers(rocnb.read(reference(f"{folder}/{name}.csv")), ai=ai, fixed=fixed)
    found = result.get("auc", f"{ai} - readers")
    assert [-found.value, found.se, found.df, -found.high, -found.low, found.p] == approx(
        [known[key] for key in ("readers_minus_algorithm", "se", "df", "ci_lower", "ci_upper", "p")], abs=1e-8
    )
    assert result.get("auc", ai).value == approx(known["algorithm_auc"])
    assert result.get("auc", "readers").value == approx(known["mean_reader_auc"])
    assert result.primary == "auc" and not result.select("ai_minus_readers")


@pytest.mark.parametrize("missing", [0, 0.2])
def test_each_reader_is_matched_on_the_cases_that_both_read(missing):
    frame = reads(missing=missing)
    result, gaps = rocnb.versus_readers(rocnb.read(frame, threshold=3), ai="ai"), by_hand(frame)
    assert {name: result.get("ai_minus_readers", "AI", reader=name).value for name in gaps} == approx(gaps)
    assert result.get("ai_minus_readers", "AI").value == approx(np.mean(list(gaps.values())))
    quoted = result.get("matched_sensitivity", "AI").value - result.get("sensitivity", "readers").value
    assert quoted == approx(result.get("ai_minus_readers", "AI").value)
    assert not result.select("sensitivity", "AI"), "the readers' cut-off is not the algorithm's"


def test_the_interval_is_obuchowski_and_rockettes_on_bootstrap_covariances():
    study = rocnb.read(reads(), threshold=3, ai="AI")
    truth, score = study.truth, study.reads("CT", "AI").score
    calls = np.array([study.reads("CT", name).score >= 3 for name in study.humans])

    def gaps(weights):
        case = np.repeat(np.arange(len(truth)), weights)
        curve, ill = Curve.from_scores(truth[case], score[case]), truth[case]
        return curve.sensitivity_at(1 - calls[:, case[~ill]].mean(axis=1)) - calls[:, case[ill]].mean(axis=1)

    keys, _ = fingerprints(beside_readers(study, "AI"))
    batches = case_weights(truth, keys, resamples=10_000, rng=np.random.default_rng(7))
    covariance = np.cov([gaps(weights) for batch in batches for weights in batch], rowvar=False)
    between_readers = gaps(np.ones(len(truth), dtype=int)).var(ddof=1) / 5
    variance = between_readers + covariance[~np.eye(5, dtype=bool)].mean()
    found = rocnb.versus_readers(study, seed=7).get("ai_minus_readers")
    assert (found.se**2, found.df) == approx((variance, 4 * (variance / between_readers) ** 2))
    fixed = rocnb.versus_readers(study, seed=7, fixed="readers").get("ai_minus_readers")
    assert fixed.se**2 == approx(covariance.mean())


def test_readers_on_the_algorithms_own_curve_are_beaten_only_by_their_average():
    rng = np.random.default_rng(0)
    truth = np.arange(2000) < 1000
    score = rng.normal(2 * truth)
    calls = [(np.arange(2000), score >= cutoff) for cutoff in (0, 0.5, 1, 1.5, 2)]
    found = match([(truth, score, calls)], np.arange(2000), None, resamples=2, rng=rng)
    assert (found.algorithm - found.reader)[0].mean() == approx(0, abs=0.01)
    assert found.at_average[0] - found.reader[0].mean() > 0.07


def test_the_test_label_and_the_way_of_naming_make_no_difference():
    frame = reads()
    own_label = frame.assign(test=np.where(frame.reader == "AI", "model", "CT")).sort_values(
        "test", ascending=False, kind="stable"
    )
    first = rocnb.versus_readers(rocnb.read(frame, threshold=3, ai="AI"))
    for study, ai in ((rocnb.read(frame, threshold=3), ["AI"]), (rocnb.read(own_label, threshold=3), "AI")):
        pd.testing.assert_frame_equal(rocnb.versus_readers(study, ai=ai).to_frame(), first.to_frame())


def test_several_algorithms_are_not_readers_and_their_p_values_are_adjusted():
    frame = reads()
    second = frame[frame.reader == "AI"].assign(reader="B", score=lambda x: x.score + x.truth)
    result = rocnb.versus_readers(rocnb.read(pd.concat([frame, second]), threshold=3), ai=["AI", "B"])
    plain, *_, adjusted = result.select("ai_minus_readers", "B")
    assert adjusted.p == plain.p_adjusted == approx(2 * plain.p)
    assert result.get("ai_minus_readers", "AI").value == approx(np.mean(list(by_hand(frame).values())))


def test_the_algorithms_own_cut_off_gives_the_published_table():
    study = rocnb.read(reference("public/ecg_avblock_readers_ai.csv"), ai="dnn", threshold="dnn=0.124")
    result = rocnb.versus_readers(study)
    assert [result.get(x, "dnn").value for x in ("sensitivity", "specificity")] == approx(
        [26 / 28, 795 / 799]
    )
    assert result.get("sensitivity", "dnn - readers").value == approx((26 - (19 + 23 + 26) / 3) / 28)


def test_clusters_are_resampled_whole():
    frame = reads().assign(cluster=lambda x: x.case)
    tripled = pd.concat(frame.assign(case=frame.case + 1000 * copy) for copy in range(3))
    once, thrice = (
        rocnb.versus_readers(rocnb.read(x, threshold=3), ai="AI").get("ai_minus_readers")
        for x in (frame, tripled)
    )
    # The two take different draws, so their errors agree to three Monte Carlo errors of 1%.
    assert thrice.value == approx(once.value) and thrice.se == approx(once.se, rel=0.03)
    case, rng = np.arange(30), np.random.default_rng(1)
    (weights,) = case_weights(case < 15, case, resamples=5, rng=rng, cluster=case // 3)
    assert (weights == weights[:, ::3].repeat(3, axis=1)).all() and (weights.sum(axis=1) == 30).all()


def test_groups_of_readers_are_each_compared_with_the_algorithm():
    frame = reads(readers=6)
    frame["group"] = frame.reader.map(
        lambda name: "model" if name == "AI" else "junior" if name < "R4" else "senior"
    )
    result, gaps = (
        rocnb.versus_readers(rocnb.read(frame, threshold=3), ai="AI"),
        list(by_hand(frame).values()),
    )
    assert result.get("ai_minus_readers", group="junior").value == approx(np.mean(gaps[:3]))
    assert list(result.summary.by_group) == ["junior", "senior"]


def test_non_inferiority_agrees_with_the_lower_limit():
    study = rocnb.read(reads(), threshold=3, ai="AI")
    for primary, test in (("ai_minus_readers", "AI"), ("auc", "AI - readers")):
        limit = -rocnb.versus_readers(study).get(primary, test).low
        found = rocnb.versus_readers(study, primary=primary, margin=limit).get(primary, test, margin=limit)
        assert found.p == approx(0.025)


def test_no_disagreement_is_not_certainty():
    truth = np.tile([1, 0], 30)
    frame = pd.concat(
        pd.DataFrame({"case": range(60), "truth": truth, "reader": name, "score": truth}) for name in "ABCZ"
    )
    frame["score"] += (frame.reader == "Z") * frame.case / 100  # a score, which separates them as well
    found = rocnb.versus_readers(rocnb.read(frame), ai="Z").get("ai_minus_readers")
    assert (found.value, found.high) == (0, approx(3 / 30, rel=0.1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "No reader is named"),
        ({"ai": "AJ"}, 'no reader "AJ"'),
        ({"ai": ["R1", "R2", "AI"]}, "Every reader"),
        ({"ai": "AI", "primary": "ai_minus_readers"}, "--threshold"),
        ({"ai": "AI", "primary": "net_benefit"}, "cannot apply"),
        ({"ai": "AI", "margin": 5}, "margin"),
        ({"ai": ["R1", "AI"], "fixed": "cases"}, "--fixed"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(rocnb.InputError, match=words):
        rocnb.versus_readers(rocnb.read(reads(readers=2)), **options)

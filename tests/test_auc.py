"""The AUC, its intervals and its differences, against pROC, brute force and simulation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import expected, reference

import rocnb
from rocnb.analysis.accuracy import bootstrap_aucs, compare_tests
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.stats import auc_difference
from rocnb.stats.auc import Area
from rocnb.stats.curve import Curve, categorise
from rocnb.stats.partial_auc import covered_range, mean_sensitivity, standardise

EXACT = {"abs": 1e-8, "rel": 0}
DATASETS = pytest.mark.parametrize("name", ["asah", "df_binary"])


def dataset(name, **options):
    known = expected("tests")["datasets"][name]
    options = {"score": list(known["markers"])} | options
    path = reference(f"public/{known['file']}")
    return known, rocnb.read(path, truth=known["truth"], positive=known["positive"], **options)


@st.composite
def cases(draw, tests=1):
    """Truth and scores, with ties, and at least two cases of each class."""
    truth = np.array([True, True, False, False, *draw(st.lists(st.booleans(), max_size=30))])
    ratings = st.integers(0, draw(st.sampled_from([1, 4, 100])))
    scores = st.lists(ratings, min_size=len(truth), max_size=len(truth))
    return truth, *(np.array(draw(scores), dtype=float) for _ in range(tests))


def pair_counts(truth, score):
    return (1 + np.sign(score[truth][:, None] - score[~truth])) / 2


@given(cases())
def test_auc_and_its_standard_error_follow_the_pair_counting_definition(drawn):
    wins = pair_counts(*drawn)
    variance = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    for found in (rocnb.auc(*drawn), Area.of(*drawn).default()):
        assert (found.value, found.se**2) == pytest.approx((wins.mean(), variance), abs=1e-12)
        assert 0 <= found.low <= found.value <= found.high <= 1
        assert found.high - found.low > 0.01


@given(cases(), st.randoms())
def test_auc_ignores_the_order_of_cases_and_monotone_transforms(drawn, random):
    truth, score = drawn
    order = random.sample(range(len(truth)), len(truth))
    found, changed = rocnb.auc(truth, score), rocnb.auc(truth[order], np.exp(score[order] / 7) - 3)
    assert (changed.value, changed.low, changed.high) == (found.value, found.low, found.high)
    flipped = rocnb.auc(truth, -score)
    assert (1 - flipped.value, 1 - flipped.low) == pytest.approx((found.value, found.high))


@given(cases())
def test_both_ways_of_counting_give_one_curve(drawn):
    fast, plain = Curve.from_scores(*drawn), categorise(*drawn)[0]
    for name in ("scores", "diseased", "non_diseased"):
        assert getattr(fast, name).tolist() == getattr(plain, name).tolist()


def test_without_ties_the_limits_of_a_perfect_test_solve_newcombes_equation():
    found = rocnb.auc([0] * 8 + [1] * 6, range(14))
    t = found.low
    variance = t * (1 - t) * (1 + 6 * ((1 - t) / (2 - t) + t / (1 + t))) / 48
    assert (found.value, found.se, found.high) == (1, 0, 1)
    assert t < 0.9
    assert (1 - t) ** 2 == pytest.approx(stats.norm.ppf(0.975) ** 2 * variance)


def test_the_interval_is_no_wider_than_it_need_be_on_ratings_piled_in_one_category():
    score = np.concatenate([np.repeat(range(4), [60, 10, 10, 20]), np.repeat(range(4), [90, 5, 3, 2])])
    area = Area.of(np.arange(200) < 100, score.astype(float))
    default, usual = area.default(), area.conventional()
    assert 0.98 < (default.high - default.low) / (usual.high - usual.low) < 1.1


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, lambda x: pd.Series(x).convert_dtypes()])
@pytest.mark.parametrize("truth", [[0, 0, 1, 1], [False, False, True, True], [0.0, 0.0, 1.0, 1.0]])
def test_auc_takes_ordinary_containers(kind, truth):
    assert rocnb.auc(kind(truth), kind([1, 3, 2, 4])).value == 0.75


@pytest.mark.parametrize(
    ("truth", "score", "options", "says"),
    [
        ([1, 2, 1], [1, 2, 3], {}, '"1" and "2"'),
        (["Good", "Poor"], [1, 2], {}, '"Good" and "Poor"'),
        ([1, 1], [1, 2], {}, "2 diseased and 0 non-diseased"),
        ([], [], {}, "0 diseased"),
        ([0, 1], [1, 2, 3], {}, "score has 3"),
        ([0, 1, 1], [1, np.nan, 2], {}, "position 1"),
        ([0, None, 1], [1, 2, 3], {}, "truth has 1 missing value"),
        ([0, 1], ["low", "high"], {}, '"low"'),
        ([0, 1], [[0.2, 0.8], [0.6, 0.4]], {}, "one value for each case"),
        ([0, 1], [1, 2], {"level": 95}, "such as 0.95"),
        ([0, 1], [1, 2], {"cluster": ["a"]}, "cluster has 1"),
        (pd.Series([0, 1]), pd.Series([2, 1], index=[1, 0]), {}, "different orders"),
    ],
)
def test_auc_refuses_bad_input_plainly(truth, score, options, says):
    with pytest.raises(rocnb.InputError, match=says):
        rocnb.auc(truth, score, **options)


@DATASETS
def test_aucs_and_paired_differences_match_proc(name):
    known, study = dataset(name)
    found = compare_tests(study)
    for test, marker in known["markers"].items():
        default, wald = found.select("auc", test)
        assert (default.value, default.se) == pytest.approx((marker["auc"], marker["delong_se"]), **EXACT)
        assert [wald.low, wald.high] == pytest.approx(marker["ci95"], **EXACT)
    for pair in known["paired_delong"]:
        one = found.get("auc", f"{pair['second']} - {pair['first']}")
        wanted = [pair["difference"], pair["se"], pair["p"], *pair["ci95"]]
        assert [-one.value, one.se, one.p, -one.high, -one.low] == pytest.approx(wanted, **EXACT)


@DATASETS
@pytest.mark.parametrize("role", ["group", "test"])
def test_unpaired_differences_match_proc(name, role):
    for known in expected("tests")["datasets"][name]["unpaired_delong"]:
        study = dataset(name, score=known["marker"], **{role: known["by"]})[1]
        t, normal = (one for one in compare_tests(study) if one.p >= 0)
        wanted = abs(known["statistic"]), known["p_t"], known["p_normal"]
        assert (abs(t.value) / t.se, t.p, normal.p) == pytest.approx(wanted, **EXACT)
        assert t.df == pytest.approx(known["df"])


@DATASETS
def test_partial_areas_match_proc(name):
    known, study = dataset(name)
    for test, marker in known["markers"].items():
        for part in marker["partial_auc"]:
            if part["focus"] == "specificity":
                found = partial_aucs(study, partial=tuple(part["range"]))
                values = [
                    found.get(measure, test).value for measure in ("partial_auc", "partial_auc_standardised")
                ]
            else:
                (_, truth, score), (low, high) = study.reads(test), part["range"]
                raw = mean_sensitivity(~truth, -score, low=low, high=high).value * (high - low)
                values = [raw, standardise(raw, *part["range"])]
            assert values == pytest.approx([part["raw"], part["mcclish"]], **EXACT)


@given(cases())
def test_the_partial_area_over_the_whole_range_is_the_auc(drawn):
    whole, part = Area.of(*drawn), mean_sensitivity(*drawn, low=0, high=1)
    assert part.value == pytest.approx(whole.value)
    assert part.influence == pytest.approx(whole.influence, abs=1e-11)


def test_a_partial_areas_standard_error_is_that_of_the_jackknife():
    truth = np.arange(400) < 150
    score = np.round(np.random.default_rng(1).normal(truth * 1.2), 1)
    left_out = np.array(
        [
            mean_sensitivity(np.delete(truth, i), np.delete(score, i), low=0.7, high=0.95).value
            for i in range(400)
        ]
    )
    variance = sum(left_out[members].var() * (members.sum() - 1) for members in (truth, ~truth))
    assert mean_sensitivity(truth, score, low=0.7, high=0.95).se == pytest.approx(variance**0.5, rel=0.02)


def test_the_usual_partial_range_is_cut_to_what_every_curve_covers():
    wide, short, none = (
        Curve.from_counts(diseased=[2, 3, 5], non_diseased=well)
        for well in ([5, 4, 1], [9, 1, 0], [10, 0, 0])
    )
    assert covered_range([wide]) == (0.8, 1)
    assert covered_range([wide, short]) == pytest.approx((0.9, 1))
    assert covered_range([wide, none]) is None


def test_clustered_lesions_get_obuchowskis_standard_error():
    path = reference("awkward/clustered_lesions.csv")
    study = rocnb.read(path, truth="malignant", cluster="patient")
    default, wald = compare_tests(study).select("auc")
    assert (wald.value, wald.se, wald.low, wald.high) == pytest.approx(
        (0.873047, 0.0621, 0.751334, 0.99476), abs=1e-6
    )
    assert bootstrap_aucs(study).get("auc").se == pytest.approx(0.068, abs=0.005)
    table = pd.read_csv(path)
    direct = rocnb.auc(table.malignant, table.score, cluster=table.patient)
    assert (direct.low, direct.high) == pytest.approx((default.low, default.high))


@given(cases(tests=2))
def test_a_differences_interval_and_p_value_never_disagree(drawn):
    truth, first, second = drawn
    areas = Area.of(truth, first), Area.of(truth, second)
    for compare in (auc_difference.paired, auc_difference.unpaired):
        one = compare(*areas)[0]
        assert np.isnan(one.p) or (one.p < 0.05) == (one.low > 0 or one.high < 0)


def test_where_delongs_interval_falls_short_it_is_marked_as_unreliable():
    rng, truth = np.random.default_rng(0), np.arange(40) < 20
    means = np.sqrt(2) * stats.norm.ppf([[0.97], [0.9]]) * truth
    covered = []
    for _ in range(2000):
        scores = means + rng.normal(size=40) * 0.7**0.5 + rng.normal(size=(2, 40)) * 0.3**0.5
        found = auc_difference.paired(*(Area.of(truth, score) for score in scores))
        held = found[0].low <= 0.07 <= found[0].high
        covered.append([held, held or not found[0].reliable])
    plain, or_marked = np.mean(covered, axis=0)
    assert plain < 0.92 and or_marked > 0.95

"""The metrics, the Obuchowski-Rockette engine and the simulator, against brute force."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocnb
from rocnb.analysis.compare import compare_calls, predictive_values
from rocnb.analysis.comparisons import against_margin
from rocnb.analysis.panel import calls, performance
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.analysis.readers import analyse
from rocnb.sections.uncertainty import variance_sources
from rocnb.simulate import Population, table
from rocnb.stats import metrics
from rocnb.stats.obuchowski_rockette import Performance
from rocnb.stats.partial_auc import mean_sensitivity
from rocnb.text import Versus

RATED = Population({"A": 0.78, "B": 0.85}, cuts=(0.4, 0.7, 0.9))
CALLS = Population.yes_no(sensitivity={"A": 0.6, "B": 0.7}, specificity={"A": 0.85, "B": 0.8})
ratings = st.lists(st.integers(0, 5), min_size=2, max_size=12)


def pairs_ranked(truth, score):
    return np.mean(np.sign(score[truth][:, None] - score[~truth]) / 2 + 0.5)


def from_covariance(values, covariance):
    """The model from the full covariance matrix of the flattened values."""
    full = np.reshape(covariance, np.shape(values) * 2)
    return Performance(np.asarray(values), np.einsum("ajbj->jab", full), full.sum(axis=(1, 3)))


def left_out(statistic, truth, score):
    return [statistic(np.delete(truth, i), np.delete(score, i)) for i in range(len(truth))]


def reader_values(frame, statistic):
    cells = frame.groupby(["test", "reader"])
    return np.array([statistic(cell.truth.to_numpy() == 1, cell.score.to_numpy()) for _, cell in cells])


def refitted(frame, statistic, unit):
    """The jackknife covariance as MRMCaov defines it, with everything computed again."""
    values = np.array([reader_values(frame[frame[unit] != one], statistic) for one in frame[unit].unique()])
    return np.cov(values.T, ddof=0) * (len(values) - 1)


@given(ratings, ratings, st.sampled_from([(0.8, 1.0), (0.0, 1.0), (0.35, 0.9), (0.5, 0.75)]))
def test_closed_forms_equal_leaving_each_case_out(ill, well, span):
    truth, score = np.arange(len(ill + well)) < len(ill), np.array(ill + well, dtype=float)

    def part(truth, score):
        return mean_sensitivity(truth, score, low=span[0], high=span[1]).value * (span[1] - span[0])

    for metric, statistic in ((metrics.empirical_auc, pairs_ranked), (metrics.partial_auc(span), part)):
        value, without = metric(truth, score)
        assert value == pytest.approx(statistic(truth, score), abs=1e-12)
        assert without == pytest.approx(left_out(statistic, truth, score), abs=1e-12)


@pytest.mark.parametrize("design", [{}, {"blocks": 2}, {"missing": 0.2}])
def test_sums_over_readers_equal_the_full_covariance_matrix(design):
    study = RATED.study(readers=4, diseased=14, non_diseased=16, seed=2, **design)
    frame = table(study)
    values = reader_values(frame, pairs_ranked).reshape(2, 4)
    full = from_covariance(values, refitted(frame, pairs_ranked, "case"))
    assert performance(study, metrics.empirical_auc).components == pytest.approx(full.components)


def test_bootstrap_draws_give_what_their_covariance_gives():
    rng = np.random.default_rng(0)
    values, draws = rng.random((2, 3)), rng.normal(size=(50, 2, 3)) + rng.normal(size=(50, 2, 1))
    full = from_covariance(values, np.cov(draws.reshape(50, 6).T))
    assert Performance.from_resamples(values, draws).components == pytest.approx(full.components)


def test_clusters_are_left_out_whole():
    study = RATED.study(readers=3, diseased=20, non_diseased=22, lesions=3, missing=0.1, seed=4)
    frame = table(study)
    values = reader_values(frame, pairs_ranked).reshape(2, 3)
    full = from_covariance(values, refitted(frame, pairs_ranked, "cluster"))
    assert performance(study, metrics.empirical_auc).components == pytest.approx(full.components)


def test_patients_with_both_kinds_of_lesion_are_close_to_the_refitted_jackknife():
    frame = table(RATED.study(readers=3, diseased=45, non_diseased=45, lesions=3, seed=4))
    frame["cluster"] = (frame.case - 1) % 45 // 3
    values = reader_values(frame, pairs_ranked).reshape(2, 3)
    full = from_covariance(values, refitted(frame, pairs_ranked, "cluster"))
    assert rocnb.compare(rocnb.read(frame)).get("auc", "B - A").se == pytest.approx(
        full.estimate([-1, 1]).se, rel=0.02
    )


def test_copies_of_a_lesion_add_no_information():
    frame = table(CALLS.study(readers=4, seed=1))
    thrice = pd.concat([frame.assign(cluster=frame.case, case=frame.case + 1000 * k) for k in range(3)])
    for analysis in (rocnb.compare, lambda study: compare_calls(study)[0]):
        once, copied = (analysis(rocnb.read(data)).differences[0] for data in (frame, thrice))
        assert (copied.value, copied.se, copied.df) == pytest.approx((once.value, once.se, once.df))


def test_fixed_cases_is_the_paired_t_test_and_nested_readers_the_unpaired():
    study = RATED.study(readers=6, seed=3)
    first, second = performance(study, metrics.empirical_auc).values
    assert rocnb.compare(study, fixed="cases").differences[0].p == pytest.approx(
        stats.ttest_rel(first, second).pvalue
    )
    nested = study.where((study.reader < 3) == (study.test == 0))
    (found,) = rocnb.compare(nested, fixed="cases").differences
    assert (found.df, found.p) == pytest.approx((4, stats.ttest_ind(first[:3], second[3:]).pvalue))


def test_an_average_has_the_logit_interval_with_hillis_t():
    default, plain = rocnb.compare(RATED.study(readers=4, seed=1)).select("auc", "B")
    half = stats.t.ppf(0.975, plain.df) * plain.se / (plain.value * (1 - plain.value))
    limits = stats.logistic.cdf(stats.logistic.ppf(plain.value) + np.array([-half, half]))
    assert [default.low, default.high] == pytest.approx(limits)


def test_perfect_readers_are_not_certain():
    frame = table(CALLS.study(readers=4, diseased=20, non_diseased=20))
    found, _ = compare_calls(rocnb.read(frame.assign(score=frame.truth)))
    assert found.get("sensitivity", "A").low == pytest.approx(
        stats.binomtest(20, 20).proportion_ci(method="wilson").low
    )
    change = found.differences[0]
    assert (change.se, change.p) == pytest.approx((0.6 / 20, 1)) and not change.reliable


def test_a_pair_on_different_cases_does_not_borrow_the_error_of_a_paired_one():
    study = replace(RATED, auc=dict.fromkeys("ABC", 0.8), correlation=0.9).study(readers=5, seed=1)
    study = study.where((study.test == 0) == (study.case % 2 == 0))
    found = rocnb.compare(study)
    alone = rocnb.compare(study.only(tests=("B", "C"))).differences[0]
    assert found.get("auc", "C - B").se == pytest.approx(alone.se, rel=0.01)
    assert found.get("auc", "B - A").se > 1.5 * alone.se


@pytest.mark.parametrize("by", ["reader", "case"])
def test_groups_are_analysed_apart_and_compared(by):
    frame = table(RATED.study(readers=6, seed=5))
    frame["group"] = np.where(pd.factorize(frame[by])[0] % 2, "y", "x")
    found = rocnb.compare(rocnb.read(frame), fixed="cases")
    apart = {
        name: rocnb.compare(rocnb.read(part.drop(columns="group")), fixed="cases")
        for name, part in frame.groupby("group")
    }
    for name, results in apart.items():
        assert found.get("auc", "B - A", group=name).low == pytest.approx(results.differences[0].low)
    x, y = (np.diff(apart[name].performance.values, axis=0)[0] for name in "xy")
    test = stats.ttest_ind if by == "reader" else stats.ttest_rel
    between = found.get("auc", "B - A", group="y - x")
    assert (between.value, between.p) == pytest.approx((y.mean() - x.mean(), test(x, y).pvalue))


def test_a_group_with_one_class_has_sensitivity_and_no_auc():
    frame = table(CALLS.study(readers=3))
    study = rocnb.read(frame.assign(group=np.where(frame.case <= 20, "large", "other")))
    assert "too few" in rocnb.compare(study).get("auc", "A", group="large").method
    large = frame[(frame.case <= 20) & (frame.test == "A")]
    assert compare_calls(study)[0].get("sensitivity", "A", group="large").value == pytest.approx(
        large.score.mean()
    )


def test_the_standardised_partial_area_over_everything_is_the_auc():
    study = RATED.study(readers=3, seed=1)
    whole, part = rocnb.compare(study), partial_aucs(study, (0, 1))
    for test in ("A", Versus("B", "A")):
        one, other = whole.get("auc", test), part.get("partial_auc_standardised", test)
        assert (other.value, other.low, other.high) == pytest.approx((one.value, one.low, one.high))


def test_the_default_partial_range_stops_at_the_first_last_point():
    study = replace(RATED, cuts=(0.9, 0.95)).study(readers=3, non_diseased=200, seed=1)
    reach = min(np.mean(reads.score[~reads.truth] > 1) for _, _, reads in study.cells())
    assert partial_aucs(study).get("partial_auc").setting["specificity"] == pytest.approx((1 - reach, 1))
    assert "passes the last" in partial_aucs(study, (0.5, 1)).get("partial_auc", "A", reader="R1").method


def test_non_inferiority_turns_at_the_lower_limit():
    study = RATED.study(readers=4, seed=2).with_reference("B")
    found = rocnb.compare(study)
    assert against_margin(study, found, ["auc"], -found.differences[0].low).get("auc").p == pytest.approx(
        0.025
    )


def test_predictive_values_follow_from_bayes_theorem():
    study = CALLS.study(readers=4, seed=1)
    se, sp = (part.get(part.measure, "B").value for part in compare_calls(study))
    found = predictive_values(study, 0.1)
    assert found.get("ppv", "B").value == pytest.approx(0.1 * se / (0.1 * se + 0.9 * (1 - sp)))
    assert found.get("npv", "B").value == pytest.approx(0.9 * sp / (0.9 * sp + 0.1 * (1 - se)))


@pytest.mark.parametrize(
    ("source", "world"),
    [
        ("readers", {"interaction_variance": 0.2, "agreement": 0}),
        ("cases", {"interaction_variance": 0, "agreement": 0.95}),
        ("reads", {"interaction_variance": 0, "agreement": 0}),
    ],
)
def test_the_largest_source_of_variance_is_the_one_simulated(source, world):
    study = replace(RATED, **world).study(readers=30, diseased=100, non_diseased=100, seed=1)
    shares = variance_sources(rocnb.compare(study)).select("variance_share")
    assert max(shares, key=lambda one: one.value).setting["source"] == source
    assert sum(one.value for one in shares) == pytest.approx(1)


def test_memory_follows_the_reads_when_each_reader_has_cases_of_their_own():
    reader, case, test = np.indices((300, 40, 2)).reshape(3, -1)
    score = np.random.default_rng(0).normal(case % 2)
    study = rocnb.Study.from_reads(case % 2, score, case=40 * reader + case, reader=reader, test=test)
    tracemalloc.start()
    performance(study, metrics.empirical_auc)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * len(score)  # tests x readers x cases would take 2,400 bytes a read


@pytest.mark.parametrize(
    ("dropped", "message"),
    [
        ("reader == 'R2' and test == 'B' and truth == 1", "reader R2 has no diseased cases under test B"),
        ("reader == 'R3' and test == 'A' and truth == 0", "reader R3 has no non-diseased cases under test A"),
        (
            "reader == 'R1' and test == 'B' and 1 < case <= 50",
            "reader R1 has only 1 diseased case under test B",
        ),
    ],
)
def test_a_reader_short_of_cases_is_refused_by_name(dropped, message):
    study = CALLS.study(readers=3)
    study = study.where(~table(study).eval(dropped).to_numpy())
    for analysis in (rocnb.compare, rocnb.net_benefit):
        with pytest.raises(rocnb.InputError, match=message):
            analysis(study)


@pytest.mark.parametrize("options", [{"fixed": "both"}, {"level": 95}])
def test_bad_options_are_refused(options):
    with pytest.raises(rocnb.InputError):
        rocnb.compare(RATED.study(readers=3), **options)


def test_ratings_are_never_cut_at_a_point_chosen_from_the_data():
    with pytest.raises(rocnb.InputError, match="--threshold"):
        calls(RATED.study(readers=3))


def test_the_simulator_has_the_accuracy_that_it_states():
    truth = replace(RATED, spread=1.6, reader_variance=0.1)
    studies = [truth.study(readers=4, lesions=2, seed=seed) for seed in range(400)]
    areas = [performance(study, metrics.empirical_auc).means for study in studies]
    assert np.mean(areas, axis=0) == pytest.approx([truth.area("A"), truth.area("B")], abs=0.008)
    reads = CALLS.study(diseased=40_000, non_diseased=40_000).reads("B")
    assert (reads.score[reads.truth].mean(), 1 - reads.score[~reads.truth].mean()) == pytest.approx(
        (0.7, 0.8), abs=0.008
    )
    assert CALLS.point("B") == pytest.approx((0.7, 0.8))


def test_the_simulator_is_seeded_and_checks_its_input():
    first, again, other = (table(RATED.study(readers=2, seed=seed)) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    for make in (
        lambda: Population({"A": 1.2}),
        lambda: replace(RATED, cuts=(0.9, 0.5)),
        lambda: RATED.study(readers=0),
    ):
        with pytest.raises(rocnb.InputError):
            make()


def test_the_interval_for_two_readers_covers_those_readers_own_areas():
    alike = {"reader_variance": 0, "interaction_variance": 0}
    truth, rng = Population({"A": 0.8, "B": 0.85}, cuts=(0.4, 0.7, 0.9), **alike), np.random.default_rng(0)
    wanted, held = {"B": truth.area("B"), Versus("B", "A"): truth.area("B") - truth.area("A")}, []
    for _ in range(600):
        study = truth.study(readers=2, diseased=100, non_diseased=100, seed=rng)
        found = analyse(study, "auc", metrics.empirical_auc, detail=False)
        held.append([(one := found.get("auc", test)).low <= x <= one.high for test, x in wanted.items()])
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.025)


def test_a_new_metric_that_the_engine_cannot_take_is_stopped():
    study = Population({"A": 0.8}, cuts=(0.4, 0.7)).study(readers=3, seed=1)
    with pytest.raises(ValueError, match="not between 0 and"):
        analyse(study, "negated", lambda *reads: tuple(-part for part in metrics.empirical_auc(*reads)))
    with pytest.raises(AssertionError, match="one class"):
        analyse(study, "unlisted", lambda *reads: metrics.sensitivity(*reads))

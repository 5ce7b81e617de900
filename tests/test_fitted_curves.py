"""The two binormal models: against MRMCaov and RJafroc, against their definitions, and on odd tables."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtr
from support import expected

from rocnb import InputError, auc
from rocnb.plots.fits import fitted_roc
from rocnb.stats.binormal import Binormal
from rocnb.stats.categories import MOST_CATEGORIES
from rocnb.stats.curve import Curve
from rocnb.stats.extrapolation import extrapolated_share, undetermined_area
from rocnb.stats.fit import MODELS, fit
from rocnb.stats.fit_jackknife import left_out
from rocnb.stats.fitted_auc import Fitter
from rocnb.stats.goodness_of_fit import goodness_of_fit
from rocnb.stats.likelihood import derivatives, log_likelihood

pytestmark = pytest.mark.filterwarnings("error")


def table(non_diseased, diseased):
    return Curve.from_counts(non_diseased=non_diseased, diseased=diseased)


def cases(curve):
    truth = np.repeat([False, True], [curve.n_non_diseased, curve.n_diseased])
    return truth, np.concatenate(
        [curve.scores.repeat(curve.non_diseased), curve.scores.repeat(curve.diseased)]
    )


FIVE = table([18, 15, 10, 5, 2], [2, 5, 10, 18, 15])
PILED = table([334, 5, 4, 3, 2], [108, 11, 12, 15, 35])


def test_fits_match_the_r_packages():
    for name, known in expected("fits")["tables"].items():
        curve = table(known["non_diseased"], known["diseased"])
        binormal, proper = (fit(curve, model) for model in MODELS)
        assert binormal.exists == proper.exists == (not known["degenerate"]), name
        if known["degenerate"]:
            assert "no operating point lies inside" in proper.reason and np.isnan(binormal.auc)
            continue
        theirs, shape = known["binormal.MRMCaov"], binormal.shape
        assert [shape.a, shape.b, binormal.auc] == pytest.approx(
            [theirs[k] for k in ("a", "b", "auc")], abs=1e-4
        )
        assert shape.sensitivity(0.1) == pytest.approx(theirs["sens_at_spec_0.9"], abs=1e-4)
        assert shape.area - shape.area_beyond(0.2) == pytest.approx(
            theirs["partial_auc_spec_0.8_1"], abs=1e-4
        )
        assert proper.auc == pytest.approx(known["proper_binormal.MRMCaov"]["auc"], abs=1e-4)
        if not left_out([binormal])[0].approximated:
            assert Fitter("binormal").area(*cases(curve)).se == pytest.approx(
                theirs["auc_se_jackknife"], abs=1e-5
            )


@pytest.mark.parametrize(("a", "b"), [(1.0, 0.4), (0.0, 0.3), (1.5, 2.0), (1.2, 1.0)])
def test_the_proper_curve_is_that_of_the_likelihood_ratio(a, b):
    x = np.linspace(-25, 25, 200_001)
    well, ill = np.exp(-(x**2) / 2), np.exp(-((b * x - a) ** 2) / 2)
    order = np.argsort((b * x - a) ** 2 - x**2)
    rate, sensitivity = (np.cumsum(density[order]) / density.sum() for density in (well, ill))
    shape, grid = Binormal(a, b, proper=True), np.linspace(0.01, 0.99, 50)
    assert shape.sensitivity(grid) == pytest.approx(np.interp(grid, rate, sensitivity), abs=2e-4)
    assert shape.area == pytest.approx(np.trapezoid(sensitivity, rate), abs=1e-4)


@pytest.mark.parametrize(("proper", "c"), [(False, -0.4), (True, -0.4), (True, 0.5)])
def test_the_derivatives_are_those_of_the_likelihood(proper, c):
    counts, at = np.array([[[9.0, 5, 3, 0], [1, 2, 6, 8]]]), np.array([[0.6, c, -0.5, -0.1, 0.4]])
    steps = 1e-5 * np.eye(5)

    def gradient(place):
        return np.einsum("rtk,rtkp->p", counts, derivatives(counts, place, proper=proper)[0])

    heights = log_likelihood(counts, at + steps, proper=proper) - log_likelihood(
        counts, at - steps, proper=proper
    )
    assert gradient(at) == pytest.approx(heights / 2e-5, rel=1e-5)
    bends = np.array([gradient(at - step) - gradient(at + step) for step in steps]) / 2e-5
    assert derivatives(counts, at, proper=proper)[1][0] == pytest.approx(bends, rel=1e-5, abs=1e-5)


def test_no_other_search_finds_a_higher_proper_maximum():
    """The rival is written afresh, as two folded normal distributions, and climbed by Nelder and Mead."""

    def cost(x, counts):
        spread, cuts = np.exp(x[1]), np.cumsum(np.exp(x[2:]))
        chances = [
            np.diff([0, *(ndtr((cuts - mean) / sd) - ndtr((-cuts - mean) / sd)), 1])
            for mean, sd in ((x[0], 1), (x[0] * spread**2, spread))
        ]
        return -np.sum(counts[:, :: 1 if spread > 1 else -1] * np.log(np.maximum(chances, 1e-300)))

    rng = np.random.default_rng(4)
    two_peaks = np.array([[21.0, 35, 5, 6, 2], [0, 8, 1, 2, 34]])
    others = [np.array([rng.integers(1, 30, 4), np.sort(rng.integers(1, 30, 4))]) for _ in range(6)]
    for counts in [two_peaks, *others]:
        found = fit(table(*counts), "proper")
        ours = log_likelihood(found.table[None], found.parameters[None], proper=True)[0]
        starts = [
            [mean, spread, *[-0.7] * (counts.shape[1] - 1)] for mean in (0.1, 1.5) for spread in (-0.7, 0.7)
        ]
        best = -min(minimize(cost, start, (counts,), method="Nelder-Mead").fun for start in starts)
        assert best - 1e-5 <= ours < best + 0.5


@pytest.mark.parametrize("model", MODELS)
def test_the_jackknife_is_a_refit_without_each_case(model):
    # The fourth rating has one case, whose going empties it.
    truth, score = cases(table([12, 6, 4, 1, 2, 1], [1, 3, 4, 0, 6, 9]))
    value, without = Fitter(model)(truth, score)
    direct = [
        fit(Curve.from_scores(np.delete(truth, i), np.delete(score, i)), model).auc for i in range(len(truth))
    ]
    assert (
        without == pytest.approx(direct, abs=1e-6)
        and value == fit(Curve.from_scores(truth, score), model).auc
    )


def test_the_influence_function_stands_in_for_a_degenerate_refit():
    """Without its one diseased case in the middle the table is a step; a little less of that case is not."""
    well, ill = np.array([62, 3, 4, 0]), np.array([2, 1, 1, 41])
    fitted = fit(table(well, ill))
    (without,) = left_out([fitted])
    nudged = fit(table(10_000 * well, 10_000 * ill - [0, 1, 0, 0]))
    assert without.approximated and not left_out([fit(FIVE)])[0].approximated
    assert without.change[1, 1] == pytest.approx(10_000 * (nudged.auc - fitted.auc), rel=1e-2)


@pytest.mark.parametrize(
    ("well", "ill", "why"),
    [
        ([8, 0], [0, 6], "no operating point"),
        ([0, 8], [6, 0], "no operating point"),
        ([5], [5], "no operating point"),
        ([44, 21, 4, 0], [0, 0, 1, 44], "no operating point"),
        ([27, 3], [4, 16], "a single operating point"),
        ([44, 3, 0], [21, 0, 39], "no finite maximum"),
        ([20, 5, 0, 5], [0, 10, 20, 0], "no finite maximum"),
        ([46, 0, 1, 0], [43, 1, 0, 16], "a single false positive"),
    ],
)
def test_degenerate_tables_have_no_estimate(well, ill, why):
    for found in (fit(table(well, ill), model) for model in MODELS):
        assert why in found.reason and np.isnan(found.auc) and np.isnan(found.extrapolated_share)


@settings(max_examples=250)
@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 1, 2, 3, 7, 20, 150])] * 2), min_size=1, max_size=8))
def test_any_rating_table_gives_a_sound_fit_or_a_reason(counts):
    well, ill = np.array(counts).T
    curve = table(well + (well.sum() == 0), ill + (ill.sum() == 0))
    for model in MODELS:
        found = fit(curve, model)
        if not found.exists:
            assert found.reason.startswith("degenerate") and np.isnan(found.auc)
            continue
        rate, sensitivity = found.shape.points
        assert 0 < found.auc < 1 and 0 <= found.extrapolated_share <= 1 + 1e-9
        assert np.trapezoid(sensitivity, rate) == pytest.approx(found.auc, abs=1e-4)
        assert np.isfinite(Fitter(model)(*cases(curve))[1]).all()
        assert not goodness_of_fit(found).value > 1
        if model == "proper":
            assert (sensitivity >= rate - 1e-12).all() and found.auc >= 0.5


def test_a_large_table_that_fits_badly_still_has_its_maximum():
    """Its least likely cases have a chance far below 1e-16. The rival works in logarithms throughout."""
    counts = np.array([[7, 1292, 2, 199], [1, 0, 557, 942]])

    def cost(x):
        a, b, cuts = x[0], np.exp(x[1]), np.cumsum([x[2], *np.exp(x[3:])])
        below = log_ndtr(np.pad([cuts, b * cuts - a], ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf)))
        return -np.sum(counts * (below[:, 1:] + np.log(-np.expm1(below[:, :-1] - below[:, 1:]))))

    a, log_b = minimize(cost, [2, 0.5, -2, 1, -1], method="Nelder-Mead", options={"maxfev": 5000}).x[:2]
    for scale in (1, 33):
        assert fit(table(*scale * counts)).auc == pytest.approx(Binormal(a, np.exp(log_b)).area, abs=1e-4)
    slow = table([326, 33060, 5, 11851, 0, 517, 4240, 1], [2, 25, 516, 7399, 41665, 371, 0, 22])
    assert fit(slow, "proper").exists


def test_a_test_worse_than_chance_gets_the_chance_line_but_no_false_certainty():
    curve = table(FIVE.diseased, FIVE.non_diseased)
    assert fit(curve, "proper").auc == 0.5 and fit(curve).auc == pytest.approx(1 - fit(FIVE).auc)
    found = Fitter("proper").area(*cases(curve)).default(0.95)
    assert found.high - found.value > 1.96 * Fitter("binormal").area(*cases(FIVE)).se


@pytest.mark.parametrize("model", MODELS)
def test_continuous_scores_recover_the_true_curve_and_its_error(model):
    rng = np.random.default_rng(2)
    truth = np.arange(200_000) % 2 == 1
    score = np.exp(rng.normal(truth * 2.0, 1 + truth * 0.25))
    fitter = Fitter(model)
    found, area = fitter.solve([Curve.from_scores(truth, score)])[0].fit, fitter.area(truth, score)
    assert found.table.shape[1] == MOST_CATEGORIES
    assert [found.shape.a, found.shape.b] == pytest.approx([1.6, 0.8], abs=0.02)
    assert abs(found.auc - Binormal(1.6, 0.8).area) < 3 * area.se
    assert area.se == pytest.approx(auc(truth, score).se, rel=0.03)


def test_extrapolated_shares():
    rate, sensitivity = 14 / 348, 73 / 181
    assert undetermined_area(PILED) == pytest.approx((1 - rate) * (1 - sensitivity))
    measured = np.trapezoid(PILED.sensitivity[:-1], PILED.false_positive_rate[:-1])
    assert extrapolated_share(PILED) == pytest.approx(1 - measured / PILED.area)
    shape, z = fit(PILED).shape, np.linspace(-9, 9, 400_001)
    heights = ndtr(shape.a + shape.b * z) * np.exp(-(z**2) / 2)
    assert fit(PILED).extrapolated_share == pytest.approx(
        heights[ndtr(z) > rate].sum() / heights.sum(), abs=1e-5
    )
    assert fit(table([21, 35, 5, 6, 2], [0, 8, 1, 2, 34])).extrapolated_share == 0


@pytest.mark.parametrize(("a", "b"), [(0.8, 0.4), (1.0, 2.0)])
def test_a_hook_begins_where_the_curve_changes_its_bend(a, b):
    z = np.linspace(-4, 4, 8001)
    slope = np.diff(ndtr(a + b * z)) / np.diff(ndtr(z))
    turn = slope.argmin() if b < 1 else slope.argmax()
    assert Binormal(a, b).hook == pytest.approx(ndtr(z[turn]), abs=1e-3)
    assert np.isnan(Binormal(a, b, proper=True).hook) and np.isnan(Binormal(1.5, 0.9).hook)


def test_goodness_of_fit_holds_its_level_and_finds_a_bad_fit():
    rng = np.random.default_rng(3)
    truth = np.arange(300) % 2 == 1
    p = [
        goodness_of_fit(fit(Curve.from_scores(truth, rng.normal(truth * 1.2, 1 + truth * 0.3)))).value
        for _ in range(400)
    ]
    assert 0.01 < np.mean(np.array(p) < 0.05) < 0.08
    assert goodness_of_fit(fit(table([60, 10, 60, 10, 10], [10, 40, 10, 10, 80]))).value < 1e-6


def test_a_fitted_curve_is_drawn_with_its_points_and_dashed_beyond_them():
    ax = fitted_roc(fit(PILED))
    lines, edge = {line.get_gid(): line for line in ax.lines}, PILED.last_point[0]
    assert list(lines["observed"].get_ydata()) == list(PILED.sensitivity[1:-1])
    assert lines["binormal"].get_xdata().max() == pytest.approx(edge) and not lines["binormal"].is_dashed()
    assert lines["binormal-beyond"].get_xdata().min() == edge and lines["binormal-beyond"].is_dashed()
    (shaded,) = ax.collections
    assert shaded.get_hatch() and shaded.get_paths()[0].vertices[:, 0].min() == edge
    unfitted = fitted_roc(fit(table([44, 3, 0], [21, 0, 39])))
    assert (
        "binormal" not in {line.get_gid() for line in unfitted.lines}
        and "No fit" in unfitted.texts[0].get_text()
    )


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match='"binormal" or "proper"'):
        fit(FIVE, "probit")

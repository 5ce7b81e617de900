"""Combined tests, rules and validation: reading and statistics."""

import numpy as np
import pandas as pd
import pytest
from scipy import interpolate, optimize, special
from support import expected, reference, refusal

import rocnb
from rocnb.stats import logistic
from rocnb.stats.auc import Area
from rocnb.stats.calibration import calibration
from rocnb.stats.chi_squared import equal_areas
from rocnb.stats.classification import accuracy, average_precision, f1
from rocnb.stats.decision_curve import benefit_difference
from rocnb.stats.estimate import difference
from rocnb.stats.model import Fitted
from rocnb.stats.optimism import Optimism, corrected_difference, cross_validated, optimism
from rocnb.stats.strata import stratum

MARKERS = ["creatinine", "LYVE1", "REG1B", "T001"]
RULE = "Rule=PI-RADS >= 4 or (PI-RADS >= 3 and psad >= 0.15)"


def published(name):
    return expected("studies")["datasets"][name]


def pancreas(**options):
    path = reference("public/studies/pancreas.csv")
    return rocnb.read(path, truth="diagnosis", positive=3, negative=[1, 2], **options)


def prostate(**options):
    path = reference("public/studies/prostate.csv")
    return rocnb.read(path, truth="case_csPCa", ignore="patient_id", **options)


@pytest.fixture(scope="module")
def panel():
    combine = "Panel=age," + ",".join(MARKERS)
    return pancreas(combine=combine, log=MARKERS, validation="patient_cohort = Cohort2")


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    truth = np.arange(120) % 2
    columns = {"a": rng.normal(truth), "b": np.exp(rng.normal(truth)), "noise": rng.normal(size=120)}
    sites = rng.choice(["north", "south", "west"], 120)
    return pd.DataFrame({"truth": truth, **columns, "site": sites, "late": np.arange(120) >= 80}).round(4)


def test_the_panel_matches_glm(panel):
    want, fitted = published("pancreas")["panel"], Fitted.of(panel.split.development, "Panel")
    for term, one in enumerate(want["coefficients"].values()):
        found, ratio = fitted.fit.coefficient(term), fitted.fit.odds_ratio(term)
        assert (found.value, found.se, found.p) == pytest.approx((one["estimate"], one["se"], one["p"]), 1e-6)
        assert [ratio.low, ratio.high] == pytest.approx(one["odds_ratio_ci95"], 1e-6)
    added = fitted.fit.added_value(fitted.columns("REG1B"))
    assert (added.value, added.df, added.p) == pytest.approx(tuple(want["adding_REG1B"].values()), 1e-6)
    bias = optimism(fitted.fit, fitted.cases, resamples=2000, rng=np.random.default_rng(0))
    error = want["optimism"]["sd_of_one_run_of_500"] / 2
    assert bias.harrell == pytest.approx(want["optimism"]["optimism"], abs=3 * error)


def test_validation_and_calibration_match_rms(panel):
    want, (_, truth, risk) = published("pancreas")["validation"], panel.reads("Panel")
    area, found = rocnb.auc(truth, risk), calibration(truth, risk)
    ours = {
        "n": found.n,
        "auc": area.value,
        "auc_se": area.se,
        "observed": found.observed,
        "expected": found.expected,
        "observed_over_expected": found.ratio.value,
        "calibration_intercept": found.intercept.value,
        "calibration_intercept_se": found.intercept.se,
        "calibration_slope": found.slope.value,
        "calibration_slope_se": found.slope.se,
        "brier": found.brier.value,
    }
    assert ours == pytest.approx({name: want[name] for name in ours}, 1e-6)
    assert (found.level_fault, found.spread_fault) == (1, 0)


def test_the_overall_test_matches_delong():
    study, want = pancreas(score=MARKERS[1:]), published("pancreas")["delong_overall"]
    areas = [Area.of(*study.reads(test)[1:]) for test in study.tests]
    for found in (equal_areas(areas), equal_areas([*areas, areas[1]])):
        assert (found.value, found.df, found.p) == pytest.approx((want["chi2"], want["df"], want["p"]), 1e-8)


def test_the_rule_and_the_categories_match():
    study, want = prostate(score="PI-RADS", rule=RULE), published("prostate")
    (_, truth, call), rule = study.reads("Rule"), want["rule"]["three_valued"]
    assert (call[truth].sum(), call[~truth].sum()) == (rule["tp"], rule["fp"])
    assert study.intake.blank_scores == {"Rule": rule["left_out"]}
    found = accuracy(truth, call == 1).value, f1(truth, call == 1).value
    assert found == pytest.approx((rule["accuracy"], rule["f1"]), 1e-8)
    _, truth, rating = study.reads("PI-RADS")
    for category, one in want["categories"].items():
        band = stratum(truth, rating == int(category))
        for ours, theirs in (
            (band.with_disease, one["cancers"]),
            (band.likelihood_ratio, one["likelihood_ratio"]),
        ):
            assert [ours.value, ours.low, ours.high] == pytest.approx([theirs["estimate"], *theirs["ci95"]])


def test_the_difference_of_decision_curves_matches_dcurves():
    study = prostate(combine=["A=PI-RADS", "B=PI-RADS,psad"], log="psad", where="psad > 0")
    want, (old, new) = (
        published("prostate")["decision_curve"],
        (Fitted.of(study, x).risks(study) for x in "AB"),
    )
    found = [benefit_difference(study.truth, new >= t, old >= t, t) for t in want["thresholds"]]
    assert [one.value for one in found] == pytest.approx(want["difference"], 1e-6)
    assert [one.se for one in found] == pytest.approx(want["se_risks_fixed"], 1e-6)
    assert all((one.p < 0.05) == (one.low > 0 or one.high < 0) for one in found)


def test_average_precision_by_brute_force():
    rng = np.random.default_rng(1)
    truth = rng.random(80) < 0.3
    score = rng.normal(truth).round(1)
    found = average_precision(truth, score)
    assert found.value == pytest.approx(np.mean([truth[score >= x].mean() for x in score[truth]]))
    assert average_precision(truth, truth * 1.0).low < 1
    copied = average_precision(np.tile(truth, 3), np.tile(score, 3), np.tile(np.arange(80), 3))
    assert copied.se == pytest.approx(found.se, 0.05)


def test_copies_of_a_patient_add_nothing(frame):
    truth, design = frame.truth.to_numpy() == 1, np.c_[np.ones(120), frame.a, frame.noise]
    once = logistic.fit(truth, design, cluster=np.arange(120))
    thrice = logistic.fit(np.tile(truth, 3), np.tile(design, (3, 1)), cluster=np.tile(np.arange(120), 3))
    risk = special.expit(once.log_odds)
    bread, scores = np.linalg.inv((design.T * risk * (1 - risk)) @ design), design.T * (truth - risk)
    np.testing.assert_allclose(thrice.covariance, bread @ scores @ scores.T @ bread * 120 / 119)
    assert thrice.added_value([1]).p == pytest.approx(once.coefficient(1).p)
    held = cross_validated(thrice, rng=np.random.default_rng(0)).reshape(3, -1)
    np.testing.assert_allclose(held[0], held[2])
    biases = [
        optimism(x, x.truth | True, resamples=2000, rng=np.random.default_rng(0)) for x in (once, thrice)
    ]
    np.testing.assert_allclose(*biases, atol=0.004)


def test_optimism_by_brute_force(monkeypatch):
    rng = np.random.default_rng(2)
    truth, some = np.arange(90) < 40, np.arange(90) % 3 > 0
    design = np.c_[np.ones(90), rng.integers(4, size=90) + truth, rng.integers(3, size=90)]
    weights = rng.multinomial(90, np.full(90, 1 / 90), size=20)
    monkeypatch.setattr("rocnb.stats.optimism.case_weights", lambda *_, **__: [weights])
    model, areas = logistic.fit(truth, design), []
    for row in weights:
        drawn = np.repeat(np.arange(90), row)
        loss = lambda b, i=drawn: np.logaddexp(0, np.where(truth, -1, 1) * (design @ b))[i].sum()  # noqa: E731
        score = (design * optimize.minimize(loss, np.zeros(3)).x).sum(axis=1)
        areas.append(
            [rocnb.auc(truth[i], score[i]).value for i in (drawn[some[drawn]], some, some & (row == 0))]
        )
    own, original, left_out = np.mean(areas, axis=0)
    apparent = rocnb.auc(truth[some], model.log_odds[some]).value
    assert optimism(model, some, rng=rng) == pytest.approx((own - original, apparent - left_out))


@pytest.mark.parametrize("value", [-0.1, 0.02, 0.07, 0.09, 0.2])
def test_a_corrected_difference_agrees_with_its_p_value(value):
    found = corrected_difference(difference(value, 0.02, ""), Optimism(0.02, 0.04))
    assert found.value == pytest.approx(value - 0.02)
    assert (found.p < 0.05) == (found.low > 0 or found.high < 0) == (value in (-0.1, 0.09, 0.2))


def test_the_smooth_curve_follows_a_bend():
    rng = np.random.default_rng(4)
    risk = rng.uniform(0.02, 0.98, 20_000)
    truth = rng.random(len(risk)) < np.minimum(risk, 0.6)
    found, knots = calibration(truth, risk), np.quantile(special.logit(risk), [0.05, 0.35, 0.65, 0.95])
    spline = interpolate.CubicSpline(knots, np.eye(4), bc_type="natural")

    def basis(risks):
        inner = np.clip(special.logit(risks), knots[0], knots[-1])
        return spline(inner) + (special.logit(risks) - inner)[:, None] * spline(inner, 1)

    design = basis(risk)
    coefficients = optimize.root(lambda b: design.T @ (truth - special.expit(design @ b)), np.zeros(4)).x
    np.testing.assert_allclose(
        found.curve.observed, special.expit(basis(found.curve.risk) @ coefficients), 1e-6
    )
    assert found.spread_fault == 1 and not calibration(rng.random(len(risk)) < risk, risk).poor


@pytest.mark.parametrize("risk", [[0.3] * 4, [0, 0, 1, 1], [0, 1, 0.5, 0.5], [0] * 4, [0.1, 0.2, 0.2, 0.9]])
def test_degenerate_risks_are_calibrated_without_warnings(risk):
    with np.errstate(all="raise", under="ignore"):
        found = calibration(np.tile([False, False, True, True], 10), np.tile(risk, 10).astype(float))
    assert found.brier.value == pytest.approx(np.mean((np.array(risk) - [0, 0, 1, 1]) ** 2))


def test_validation_rows_take_no_part_in_the_fit(frame):
    options = {"combine": "M=a,b,site", "log": "b", "validation": "late = True"}
    study = rocnb.read(frame, **options)
    flipped = rocnb.read(frame.assign(truth=frame.truth ^ frame.late), **options)
    np.testing.assert_array_equal(study.score, flipped.score)
    assert (len(study.truth), len(study.split.development.truth), len(study.whole.truth)) == (40, 80, 120)
    assert [term.level for term in Fitted.of(study.whole, "M").terms] == ["", "", "south", "west"]


def test_without_validation_the_risks_are_cross_validated_in_any_order(frame):
    study, shuffled = (
        rocnb.read(x, combine="M=a,noise") for x in (frame, frame.sample(frac=1, random_state=0))
    )
    np.testing.assert_allclose(np.sort(study.score), np.sort(shuffled.score))
    errors = [
        np.mean((study.truth - risk) ** 2) for risk in (study.score, Fitted.of(study, "M").risks(study))
    ]
    assert errors[0] > errors[1]


def test_a_case_needs_only_one_test(frame):
    frame.loc[:9, "a"] = frame.loc[5:19, "b"] = np.nan
    study = rocnb.read(frame, score="a", combine="M=b,noise", reference="m", threshold=[0.5, "M=20%"])
    assert study.tests == ("M", "a") and (study.threshold("a"), study.threshold("M")) == (0.5, 0.2)
    assert study.intake.left_out == {"no test result": 5} and study.intake.blank_scores == {"a": 5, "M": 10}
    case, _, score = study.reads("a")
    pairs = pd.DataFrame({"a": score, "noise": study.covariates["noise"].values[case]})
    assert len(pairs.merge(frame)) == 110


def test_a_list_of_frequencies_is_expanded_first():
    rows = [(t, a, b, 5 + 9 * (t == a) + 4 * (t == b)) for t in (0, 1) for a in (0, 1) for b in (0, 1)]
    table = pd.DataFrame(rows, columns=["truth", "a", "b", "n"])
    study = rocnb.read(table, count="n", combine="M=a,b", rule="Both=a = 1 and b = 1", describe="a")
    assert len(study.truth) == table.n.sum() and study.described == ("a",)
    assert study.reads("Both").score.sum() == table.n[(table.a == 1) & (table.b == 1)].sum()


def test_strict_and_repeated_cutoffs(frame):
    frame["rating"] = np.clip(frame.a.round() + 2, 1, 5)
    for typed in ([">3", 3], ["rating>3", "rating=3"], {"rating": [">3", 3]}):
        study = rocnb.read(frame, threshold=typed)
        scale = study.scale("rating")
        assert [scale.rule(one) for one in scale.cutoffs] == ["> 3", "≥ 3"]
        assert (study.score >= scale.threshold).sum() == (frame.rating > 3).sum()
    low = rocnb.read(frame.assign(rating=-frame.rating), lower="rating", threshold="<-3")
    assert (low.score >= low.threshold("rating")).sum() == (frame.rating > 3).sum()
    assert "wrong way" in refusal(frame, threshold="<3")


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        ({"c": 1}, {"combine": "M=a,c"}, '"c" is the same'),
        ({"c": lambda x: 2 * x.a - x.noise}, {"combine": "M=a,noise,c"}, '"c" can be worked out'),
        ({"c": lambda x: x.truth * 9 + x.a}, {"combine": "M=a,c"}, '"c" alone separates'),
        ({"c": lambda x: x.truth - x.a}, {"combine": "M=a,c"}, "together separate"),
        ({"c": lambda x: np.where(x.truth & x.late, "rare", x.site)}, {"combine": "M=a,c"}, '"rare"'),
        (
            {"c": lambda x: np.where(x.late, "new", x.site)},
            {"combine": "M=c", "validation": "late=True"},
            '"new"',
        ),
        ({"truth": np.arange(120) < 4}, {"combine": "M=a,b"}, "too few"),
        ({}, {"combine": "M=a,b", "log": "a"}, "no logarithm"),
        ({}, {"combine": "M=a,site", "log": "site"}, "no logarithm"),
        ({}, {"combine": "M=a", "log": "b"}, "no predictor"),
        ({}, {"combine": "a,b"}, "needs a name"),
        ({}, {"rule": "a >= 1"}, "needs a name"),
        ({}, {"rule": "site = north"}, "needs a name"),
        ({}, {"rule": "R=a > 100"}, "same result"),
        ({}, {"rule": "R=site = east"}, "--rule"),
        ({}, {"rule": "R=a > 0", "threshold": "R=1"}, "already yes or no"),
        ({}, {"combine": "M=a,truth"}, "reference standard"),
        ({}, {"score": "a", "combine": "A=a,b"}, "Two tests"),
        ({}, {"combine": "M=a", "threshold": "M=high"}, "not a risk"),
        ({}, {"score": "a", "validation": "a > -100"}, "Every row"),
        ({}, {"score": "a", "validation": "truth = 1"}, "development rows"),
        (
            {"cluster": np.arange(120) // 3},
            {"score": "a", "validation": "late = True"},
            "1 patient has rows in both",
        ),
        ({"c": [np.nan, *range(119)]}, {"score": "a", "validation": "c > 50"}, "does not say"),
        ({"reader": ["A", "B"] * 60, "case": np.arange(120)}, {"combine": "M=a,b"}, "one row for each case"),
    ],
)
def test_refusals(frame, columns, options, words):
    assert words in refusal(frame.assign(**columns), **options)


def test_a_condition_on_names_is_not_kept_for_the_report_but_one_on_a_measurement_is():
    names, truth = [f"{a}{b}son" for a in "ABCDE" for b in "abcdefgh"], np.arange(40) % 2
    score, marker = truth + np.random.default_rng(1).normal(size=(2, 40))
    table = pd.DataFrame({"surname": names, "truth": truth, "score": score, "marker": marker})
    study = rocnb.read(
        table,
        validation=" or ".join(f"surname = {name}" for name in names[:12]),
        rule=["Named=marker > 0.5 and surname != Aason", "Measured=marker > 0.5"],
    )
    assert study.split.condition == ""
    assert study.rules == {"Named": "", "Measured": "marker > 0.5"}

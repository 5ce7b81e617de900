"""Net benefit, its relatives, its explorer, and decision curves."""

from math import inf

import numpy as np
import pandas as pd
import pytest
from reporting import LIMITS, blocks, summary, text
from scipy.special import expit
from support import expected, reference

import rocnb
from rocnb import sections
from rocnb.analysis.decision_curve import decision_curve
from rocnb.plots.net_benefit import verdict_map
from rocnb.plots.style import axes
from rocnb.report.blocks import Figure
from rocnb.report.section import Place
from rocnb.simulate import Population, table
from rocnb.text import Versus

CAD = Population.yes_no(sensitivity={"A": 0.6, "B": 0.75}, specificity={"A": 0.9, "B": 0.8}, correlation=0.8)


@pytest.fixture(scope="module")
def study():
    return rocnb.example("simulated-yes-no")


@pytest.mark.parametrize(("prevalence", "value"), [(0.5, 0.0685), (0.05, -0.0856)])
def test_the_stated_values(study, prevalence, value):
    default, resampled = rocnb.net_benefit(study, weight=3, prevalence=prevalence).select(
        "net_benefit", Versus("cad", "unaided")
    )
    assert round(default.value, 4) == round(resampled.value, 4) == value
    assert default.method == "Obuchowski-Rockette, readers and cases random"
    assert "bootstrap" in resampled.method and resampled.low < default.low < default.high < resampled.high


def test_the_interval_is_obuchowski_rockette_on_each_readers_net_benefit(study):
    frame = table(study).assign(right=lambda reads: (reads.score == reads.truth).astype(float))
    right = frame.pivot(index=["truth", "case"], columns=["test", "reader"], values="right")
    ill, well = ((right["cad"] - right["unaided"]).loc[truth] for truth in (1, 0))
    rate = (1 / 3) * 0.8 / 0.2
    each, covariance = (
        ill.mean() + rate * well.mean(),
        (ill.cov() / len(ill) + rate**2 * well.cov() / len(well)).to_numpy(),
    )
    variance = each.var() / 16 + covariance[~np.eye(16, dtype=bool)].mean()
    found = rocnb.net_benefit(study, weight=3, prevalence=0.2, resamples=0)
    one = found.get("net_benefit")
    assert (one.value, one.se**2, one.df) == pytest.approx(
        (each.mean(), variance, 15 * (variance / each.var() * 16) ** 2)
    )
    assert [found.get("net_benefit", reader=name).value for name in each.index] == pytest.approx(
        each.tolist()
    )


@pytest.mark.parametrize("fixed", ["readers", "cases"])
def test_the_bootstrap_resamples_only_what_is_random(study, fixed):
    default, resampled = rocnb.net_benefit(study, weight=3, prevalence=0.5, fixed=fixed).select("net_benefit")
    assert resampled.se == pytest.approx(default.se, rel=0.08)


def test_the_seed_fixes_the_bootstrap(study):
    lows = [
        rocnb.net_benefit(study, weight=3, prevalence=0.2, seed=seed).select("net_benefit")[1].se
        for seed in (1, 1, 2)
    ]
    assert lows[0] == lows[1] != lows[2]


def test_the_break_even_weight_and_its_limits_are_where_the_band_meets_zero(study):
    even = rocnb.net_benefit(study, prevalence=0.05).get("break_even_weight")
    at = [
        rocnb.net_benefit(study, weight=w, prevalence=0.05, resamples=0).get("net_benefit")
        for w in (even.low, even.value, even.high)
    ]
    assert [at[0].high, at[1].value, at[2].low] == pytest.approx([0, 0, 0], abs=1e-9)
    back = rocnb.net_benefit(study, weight=even.value).get("break_even_prevalence")
    assert back.value == pytest.approx(0.05) and back.low < 0.05 < back.high


def test_the_break_even_interval_may_be_unbounded():
    weak = Population.yes_no(sensitivity={"A": 0.6, "B": 0.62}, specificity={"A": 0.9, "B": 0.6})
    found = rocnb.net_benefit(weak.study(readers=4, seed=3), prevalence=0.2)
    assert found.get("sensitivity", "B - A").low < 0 < found.get("sensitivity", "B - A").value
    assert 0 < found.get("break_even_weight").low < found.get("break_even_weight").high == inf


def test_a_test_better_on_both_counts_has_no_break_even_weight():
    better = Population.yes_no(sensitivity={"A": 0.6, "B": 0.9}, specificity={"A": 0.6, "B": 0.9})
    found = rocnb.net_benefit(better.study(readers=4), prevalence=0.2)
    assert not found.get("break_even_weight").exists
    assert "B was better on both" in found.get("break_even_weight").method


@pytest.mark.parametrize("given", [{}, {"weight": 3}, {"prevalence": 0.2}])
def test_no_headline_number_is_invented(study, given):
    found = rocnb.net_benefit(study, **given)
    assert not found.select("net_benefit", reader=None)
    assert found.get("sensitivity", "cad - unaided").value == pytest.approx(69 / 896)


@pytest.mark.parametrize("weight", [0.25, 9])
def test_related_measures_follow_their_own_definitions(weight):
    study = CAD.study(diseased=60, non_diseased=140, seed=1)
    p, t = 0.3, 1 / (1 + weight)
    truth, old, new = study.truth, study.reads("A").score, study.reads("B").score
    vickers = [np.mean(call * truth) - np.mean(call * ~truth) * t / (1 - t) for call in (old, new)]
    up_ill, up_well = (new - old)[truth].mean(), (new - old)[~truth].mean()
    default = max(0, p - (1 - p) * t / (1 - t))
    wanted = {
        "net_benefit": (vickers[1] - vickers[0]) / p,
        "decision_curve_difference": vickers[1] - vickers[0],
        "net_reclassification_index": up_ill - up_well,
        "weighted_net_reclassification_index": p * up_ill / t - (1 - p) * up_well / (1 - t),
        "weighted_comparison": up_ill - (1 - p) / p * t / (1 - t) * up_well,
        "relative_utility": (vickers[1] - vickers[0]) / (p - default),
        "true_positives_per_1000": 5 * (new - old)[truth].sum(),
        "false_positives_per_1000": 5 * (new - old)[~truth].sum(),
    }
    found = rocnb.net_benefit(study, weight=weight, prevalence=p)
    assert {name: found.get(name, "B - A").value for name in wanted} == pytest.approx(wanted)


def test_without_readers_it_is_a_paired_comparison_on_complete_pairs():
    frame = table(CAD.study(diseased=200, non_diseased=200, missing=0.1, seed=2))
    pairs = frame.pivot(index=["truth", "case"], columns="test", values="score").dropna()
    ill, well = ((pairs.B - pairs.A).loc[truth] for truth in (1, 0))
    one = rocnb.net_benefit(rocnb.read(frame, reference="A"), weight=2, prevalence=0.5).get("net_benefit")
    assert (one.value, one.se) == pytest.approx(
        (ill.mean() - well.mean() / 2, np.hypot(ill.sem(ddof=0), well.sem(ddof=0) / 2))
    )
    assert one.n == len(pairs) and one.setting["cases"] == "complete pairs"


def test_two_tests_that_never_disagree_still_leave_doubt():
    frame = table(CAD.study()).query("test == 'A'")
    twice = rocnb.read(pd.concat([frame, frame.assign(test="B")]))
    one = rocnb.net_benefit(twice, weight=3, prevalence=0.5).get("net_benefit")
    assert one.value == 0 and one.low < -0.07 and one.p == 1


@pytest.mark.parametrize(
    "options", [{"weight": 0}, {"weight": "3"}, {"weight": inf}, {"prevalence": 25}, {"seed": -1}]
)
def test_bad_options_are_refused(study, options):
    with pytest.raises(rocnb.InputError):
        rocnb.net_benefit(study, **options)


def test_one_test_is_refused(study):
    with pytest.raises(rocnb.InputError, match="two tests"):
        rocnb.net_benefit(study.only(tests=("cad",)))


def test_the_reconstruction_gives_halligans_printed_result():
    one = rocnb.net_benefit(rocnb.example("reconstructed-net-benefit"), weight=3, prevalence=0.5).get(
        "net_benefit"
    )
    assert [round(x, 3) for x in (one.value, one.low, one.high)] == [0.062, 0.031, 0.093]


@pytest.mark.parametrize(("weight", "prevalence"), [(3, 0.5), (3, 0.05), (0.5, 0.005), (2250, 0.001)])
def test_the_map_and_the_explorer_agree_with_the_analysis(study, weight, prevalence):
    found = rocnb.net_benefit(study, weight=weight, prevalence=prevalence, resamples=0)
    one = found.get("net_benefit")
    winner = "cad" if one.low > 0 else "unaided" if one.high < 0 else None
    verdict_map(ax := axes(None), found.tradeoffs["cad"].band, ("cad", "unaided"))
    (region,) = [
        part
        for part in ax.collections
        if part.get_paths()[0].contains_point((0.999 * weight, 1.001 * prevalence))
    ]
    key = next(
        patch
        for patch in ax.get_legend().get_patches()
        if patch.get_facecolor() == tuple(region.get_facecolor()[0])
    )
    assert key.get_label() == (f"{winner} better" if winner else "Cannot tell")
    words = rocnb.explorers.net_benefit(study).words(weight=weight, prevalence=prevalence).replace("−", "-")
    assert f"{one.value:+.3f} (95% CI {one.low:.3f} to {one.high:.3f})" in words
    assert (f"{winner} is better" if winner else "cannot tell") in words
    change = int(words.splitlines()[2].split()[-1].replace(",", ""))  # false alarms, in 100,000 patients
    assert change == pytest.approx(100 * found.get("false_positives_per_1000", "cad - unaided").value, abs=1)


@pytest.mark.parametrize("name", ["asah", "df_binary"])
def test_decision_curves_match_dcurves(name):
    known = expected("tests")["datasets"][name]
    curves, data = known["decision_curve"], pd.read_csv(reference(f"public/{known['file']}"))
    truth = data[known["truth"]].astype(str).str.upper() == str(known["positive"]).upper()
    models = {key: model for key, model in curves["models"].items() if key not in ("all", "none")}
    for key, model in models.items():
        if "logistic_intercept_slope" in model:
            data[key] = expit(
                model["logistic_intercept_slope"][0] + model["logistic_intercept_slope"][1] * data[key]
            )
    names = list(models)
    found = decision_curve(rocnb.read(data[names].assign(truth=truth), score=names, risk=names))
    for key, model in curves["models"].items():
        test, harm = {"all": "treat all", "none": "treat none"}.get(key, key), model.get("harm", 0)
        ours = [found.get("decision_curve", test, threshold=t).value - harm for t in curves["thresholds"]]
        assert ours == pytest.approx(model["net_benefit"], abs=1e-8)
        if key in models and not harm:
            ours = [found.get("interventions_avoided", key, threshold=t).value for t in curves["thresholds"]]
            assert ours == pytest.approx(model["net_intervention_avoided"], abs=1e-8)


def topic_of(topic, template, **options):
    report = rocnb.Report(template, **options)
    report.add(topic)
    return report, report.sections[topic]


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ({}, Place.SUPPLEMENT),
        ({"prevalence": 0.5}, Place.SUPPLEMENT),
        ({"weight": 3}, Place.MAIN),
        ({"weight": 3, "prevalence": 0.5}, Place.MAIN),
        ({"weight": 3, "prevalence": 0.5, "primary": "net_benefit"}, Place.PRIMARY),
    ],
)
def test_the_section_stands_where_the_author_asked(options, place):
    report, section = topic_of(sections.net_benefit, "readers", example="simulated-yes-no", **options)
    assert section.place is place and bool(section.answer) == (place is Place.PRIMARY)
    assert len(summary(report).split()) <= LIMITS["summary"]
    stated = {"weight", "prevalence"} <= options.keys()
    assert ("0.0685" in summary(report)) == ("0.0685" in text(report)) == stated
    assert ("Halligan" in text(report, "Methods")) == stated


def test_a_perfect_risk_wins_everywhere_and_a_constant_one_nowhere(tmp_path):
    truth = np.arange(100) < 20
    frame = pd.DataFrame(
        {"truth": truth, "perfect": 0.995 * truth + np.arange(100) / 1e5, "flat": 0.2 + np.arange(100) / 1e5}
    )
    names = ["perfect", "flat"]
    frame.to_csv(path := tmp_path / "risks.csv", index=False)
    report, _ = topic_of(
        sections.decision_curve, "accuracy", data=path, score=names, risk=names, higher=names
    )
    assert "every risk threshold from 1% to 99%" in text(report) and "flat did no better" in text(report)
    (figure,) = blocks(report, kind=Figure)
    assert figure.drawing.axes[0].lines[0].get_ydata() == pytest.approx(0.2)


def test_a_decision_curve_needs_a_risk():
    with pytest.raises(rocnb.InputError, match="--risk"):
        decision_curve(CAD.study())

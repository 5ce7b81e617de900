"""Reports of panels, rules and validation, against R's numbers and against what must hold of any."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from reporting import (
    blocks,
    report_of,
    summary,
    text,
    true_to_its_results,
)
from scipy import special, stats
from support import expected, reference, refusal

import rocnb
from benchmarks.panels import DESIGNS, tied, trials
from rocnb.analysis.corrections import APPARENT, CROSS_VALIDATED, NESTED
from rocnb.report.blocks import Figure, Table
from rocnb.report.checklist import LISTS
from rocnb.report.outline import CHECKLIST
from rocnb.resources import DATA
from rocnb.styles import STYLES
from rocnb.text import Versus

PANEL, CELLS = "Urine panel", ("tp", "fn", "fp", "tn")
STAGES = [f"{stage}=I-II" for stage in ("I", "IA", "IB", "II", "IIA", "IIB")] + ["III=III-IV", "IV=III-IV"]
SIMULATED = DATA / "simulated-panel.csv"


def published(name):
    return expected("studies")["datasets"][name]


def paper(name, **changes):
    path = reference(f"../studies/{name}.yaml")
    options = yaml.safe_load(path.read_bytes()) | changes
    del options["format"]
    return true_report(path.parent / options.pop("data"), **options)


def true_report(data=None, **options):
    return true_to_its_results(report_of(data, **options))


def limits(one):
    return [one.value, one.low, one.high]


@pytest.fixture(scope="module")
def pancreas():
    return paper("pancreas")


@pytest.fixture(scope="module")
def prostate():
    return paper("prostate", cluster=None, ignore="patient_id")


def test_the_validated_panel_matches_r(pancreas):
    want, results = published("pancreas"), pancreas.results
    names = {"observed_expected": "observed_over_expected"}
    for measure in (
        "auc",
        "expected",
        "observed_expected",
        "calibration_intercept",
        "calibration_slope",
        "brier",
    ):
        assert results.get(measure, PANEL).value == pytest.approx(
            want["validation"][names.get(measure, measure)]
        )
    for term, one in list(want["panel"]["coefficients"].items())[1:]:
        ours = results.get("odds_ratio", PANEL, predictor=term.removeprefix("log_"))
        assert limits(ours) == pytest.approx([one["odds_ratio"], *one["odds_ratio_ci95"]], 1e-6)
    added = results.get("added_value", PANEL, predictor="REG1B")
    assert added.value == pytest.approx(want["panel"]["adding_REG1B"]["chi2"], 1e-6)
    corrected, apparent = results.select("auc", PANEL, cases="development")
    bias = want["panel"]["optimism"]
    assert corrected.value == pytest.approx(bias["corrected_auc"], abs=3 * bias["sd_of_one_run_of_500"])
    assert apparent.value == pytest.approx(want["panel"]["apparent_auc"])


@pytest.mark.parametrize(("test", "key"), [(PANEL, "panel"), ("LYVE1", "LYVE1")])
def test_cutoffs_come_from_the_development_set(pancreas, test, key):
    want, results = published("pancreas")["youden"][key][0]["observed_value"], pancreas.results
    assert results.get("cutoff", test, rule="Youden").value == pytest.approx(want["cutoff"], 1e-6)
    for measure in (*CELLS, "sensitivity", "specificity", "ppv", "npv", "accuracy", "f1"):
        assert results.get(measure, test).value == pytest.approx(want["Cohort2"][measure])
    assert not results.select("sensitivity", test, optimism="corrected")


def test_poor_calibration_is_on_the_first_screen(pancreas):
    assert all(words in summary(pancreas) for words in ("0.92", "validation", "69", "nearly twice", "37"))


def test_the_printed_equation_gives_the_risks(pancreas):
    (note,) = (one.note for one in blocks(pancreas, kind=Table, main=True) if "L = " in one.note)
    intercept, *slopes = (
        float(x.replace("−", "-").replace(" ", "")) for x in re.findall(r"[−+] ?\d\.\d{4,}", note)
    )
    values = [pancreas.study.covariates[name].values for name in pancreas.study.models[PANEL].predictors]
    risks = special.expit(intercept + np.dot(slopes, [values[0], *np.log(values[1:])]))
    np.testing.assert_allclose(risks, pancreas.study.reads(PANEL).score, atol=1e-4)


def test_a_models_report_maps_to_tripod(pancreas, prostate):
    items = LISTS["TRIPOD+AI"]["items"]
    assert len(items) == 52 and {int(re.match(r"\d+", item)[0]) for item in items} == set(range(1, 28))
    (listed,) = (one for one in blocks(pancreas, CHECKLIST, Table) if "TRIPOD" in one.caption)
    where = {item: heading for item, _, heading, _ in listed.rows}
    assert "L = " in text(pancreas, where["22"]) and where["17"] == "–"
    assert "TRIPOD" not in text(prostate)


def test_stages_are_compared_with_all_the_controls():
    want = published("pancreas")["by_stage"]
    markers = {name: one["cutoff"] for name, one in want.items() if name != "panel_in_Cohort2"}
    options = {"truth": "diagnosis", "positive": 3, "negative": [1, 2], "group": "stage", "label": STAGES}
    cutoffs = [f"{name}={cutoff}" for name, cutoff in markers.items()]
    whole = true_report(
        reference("public/studies/pancreas.csv"), score=list(markers), threshold=cutoffs, **options
    )
    validated = paper("pancreas", group="stage", label=STAGES)
    for test in markers:
        each = want[test]
        for stage in ("I-II", "III-IV"):
            area, rate = (whole.results.get(name, test, group=stage) for name in ("auc", "sensitivity"))
            assert (area.value, area.se) == pytest.approx((each[stage]["auc"], each[stage]["se"]))
            one = each[stage]["sensitivity"]
            assert limits(rate) == pytest.approx([one["estimate"], *one["ci95"]])
            assert f"{one['k']}/{one['n']}" in text(whole, main=True)
    late = want["panel_in_Cohort2"]["III-IV"]
    assert validated.results.get("auc", PANEL, group="III-IV").value == pytest.approx(late["auc"])
    assert validated.results.get("sensitivity", PANEL, group="III-IV").value == pytest.approx(7 / 9)


def test_a_difference_between_stages_allows_for_their_shared_controls():
    table = pd.read_csv(SIMULATED)
    ours = rocnb.compare(rocnb.read(table, truth="cancer", score="antigen", group="stage"))
    (change,) = (one for one in ours.quoted if isinstance(one.group, Versus))
    well = table.antigen[table.cancer == "no"].to_numpy()
    first, second = (
        (np.sign(table.antigen[table.stage == stage].to_numpy()[:, None] - well) + 1) / 2
        for stage in change.group
    )
    parts = first.mean(axis=1), second.mean(axis=1), first.mean(axis=0) - second.mean(axis=0)
    assert change.se == pytest.approx(np.sqrt(sum(stats.sem(part) ** 2 for part in parts)))


def test_the_overall_test_of_three_aucs():
    path, want = reference("public/studies/pancreas.csv"), published("pancreas")["delong_overall"]
    study = rocnb.read(path, truth="diagnosis", positive=3, negative=[1, 2], score=list(want["auc"]))
    one = rocnb.compare(study).get("global_test")
    assert (one.value, one.df, one.p) == pytest.approx((want["chi2"], want["df"], want["p"]))


def test_the_rule_and_both_cutoffs_match_r(prostate):
    want, results = published("prostate"), prostate.results
    for test, where, each in [
        ("PI-RADS", {"cutoff": "≥ 3"}, want["at_least_3"]),
        ("PI-RADS", {"cutoff": "≥ 4"}, want["at_least_4"]),
        ("Combined rule", {}, want["rule"]["three_valued"]),
    ]:
        for measure in each.keys() - {"left_out"}:
            assert results.get(measure, test, **where).value == pytest.approx(each[measure])
        avoided, missed = (results.get(name, test, **where) for name in ("avoided", "missed"))
        assert [one.value * one.n for one in (avoided, missed)] == pytest.approx(
            [each["tn"] + each["fn"], each["fn"]]
        )
    assert "96.7%" in summary(prostate) and "63.2%" in summary(prostate)
    assert "PI-RADS ≥ 3 and PSA density ≥ 0.15" in text(prostate, "Methods")
    change = results.get("specificity", Versus("Combined rule", "PI-RADS"))
    assert change.setting["cutoff"].endswith("≥ 3")  # the first is primary


def test_each_category_matches_r(prostate):
    for category, one in published("prostate")["categories"].items():
        for measure, key in (("share_diseased", "cancers"), ("likelihood_ratio", "likelihood_ratio")):
            ours = prostate.results.get(measure, "PI-RADS", category=category)
            assert limits(ours) == pytest.approx([one[key]["estimate"], *one[key]["ci95"]])
        assert f"{one['cancers']['k']}/{one['cancers']['n']}" in text(prostate, main=True)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_grey_zone_lies_between_a_rule_out_and_a_strict_rule_in(sign, tmp_path):
    table = pd.read_csv(SIMULATED)
    table.assign(enzyme=sign * table.enzyme).to_csv(tmp_path / "data.csv", index=False)
    cutoffs = {"threshold": [">70", "40"]} if sign > 0 else {"threshold": ["<-70", "-40"], "lower": "enzyme"}
    results = true_report(tmp_path / "data.csv", truth="cancer", score="enzyme", **cutoffs).results
    grey, inside = results.get("share_diseased", zone="grey"), table[table.enzyme.between(40, 70)]
    assert (grey.n, grey.value) == pytest.approx((len(inside), (inside.cancer == "yes").mean()))
    assert (table.enzyme == 70).any() and results.get("tp").value == (
        (table.enzyme > 70) & (table.cancer == "yes")
    ).sum()


def test_readers_take_one_cutoff():
    assert "two cut-offs" in refusal(using=report_of, example="simulated-readers", threshold=[3, 4])


def test_without_validation_nothing_apparent_is_quoted():
    options = {"truth": "cancer", "score": ["antigen", "protein"], "combine": "Panel=age,sex,antigen,enzyme"}
    report = true_report(SIMULATED, **options, where="age > 70", intervals="conventional")
    results = report.results
    quoted, apparent, crossed, *_ = results.select("auc", "Panel")
    assert apparent.has(APPARENT) and crossed.has(CROSS_VALIDATED) and quoted.value < apparent.value - 0.01
    nested, other = (results.get("auc", Versus("Panel", test)) for test in options["score"])
    for one in (nested, other):
        assert one.value == pytest.approx(quoted.value - results.get("auc", one.sides[1]).value)
    assert nested.has(NESTED) and np.isnan(nested.p) and nested.checks[-1].estimate.df == 3
    assert not other.has(NESTED) and other.p > 0
    assert "optimism" in summary(report) and "cross-validation" in text(report, "Methods")


def test_the_seed_moves_the_correction_a_little():
    options = {"truth": "cancer", "combine": "Panel=age,antigen", "where": "age > 75"}
    first, second = (report_of(SIMULATED, **options, seed=seed).results.get("auc").value for seed in (1, 2))
    assert 0 < abs(first - second) < 0.01


def test_few_events_and_missing_predictors_are_said(tmp_path):
    table = pd.read_csv(SIMULATED).iloc[340:460].copy()
    table.loc[[341, 342, 343, 450, 451], "protein"] = np.nan
    table.to_csv(tmp_path / "data.csv", index=False)
    options = {"combine": "Panel=age,sex,protein,enzyme", "validation": "cohort = validation"}
    for score in ("antigen", None):
        report = true_report(tmp_path / "data.csv", truth="cancer", score=score, **options)
        assert "too few" in summary(report) and "Peduzzi" in text(report, main=True)
        assert re.search("3 cases in the development set and 2|5 were left out", text(report, main=True))


@pytest.mark.parametrize(("factor", "words"), [(1, None), (2.5, "times the"), (0.4, "% of the")])
def test_a_given_risk_is_calibrated(factor, words, tmp_path):
    rng = np.random.default_rng(5)
    risk = rng.uniform(0.01, 0.35, 3000)
    truth = rng.random(len(risk)) < risk
    pd.DataFrame({"truth": truth, "risk": factor * risk}).to_csv(tmp_path / "data.csv", index=False)
    report = true_report(tmp_path / "data.csv", score="risk", risk="risk")
    assert report.results.get("observed_expected").value == pytest.approx(truth.sum() / risk.sum() / factor)
    assert words in summary(report) if words else "alibration" not in summary(report)
    (figure,) = blocks(report, "Calibration", Figure)
    predicted, observed = figure.drawing.axes[0].lines[-1].get_data()
    assert (predicted.mean(), observed.mean()) == pytest.approx((factor * risk.mean(), truth.mean()))


def test_useless_markers_seldom_beat_chance():
    found = pd.DataFrame(trials(DESIGNS[0], 200)).mean()
    assert found["Said to beat chance"] <= 0.06 < found["Harrell's alone"] < found["Uncorrected"]


@pytest.mark.parametrize("seed", range(12))
def test_random_models_and_options(seed, tmp_path):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    table = pd.read_csv(SIMULATED).sample(pick(70, 120, 400), random_state=seed)
    table["rating"] = np.digitize(table.antigen, [10, 20, 40, 80]) + 1
    table["site"] = rng.choice(["north", "south"], len(table))
    table["home"] = table.cohort + rng.integers(len(table) // 3, size=len(table)).astype(str)
    table["protein"] = table.protein.mask(rng.random(len(table)) < pick(0, 0.2))
    table.to_csv(tmp_path / "data.csv", index=False)
    options = {
        "combine": pick(["A=age,protein"], ["A=sex"], ["A=rating"], ["A=age", "B=age,rating,protein"]),
        "rule": pick(None, "R=rating >= 4 or protein > 3"),
        "validation": pick(None, "cohort = validation"),
        "group": pick(None, "stage", "site"),
        "cluster": pick(None, "home"),
        "style": pick(*STYLES),
        **pick(
            {}, {"score": "rating", "threshold": ["rating=2", "rating>3"]}, {"score": ["antigen", "protein"]}
        ),
        **pick({}, {"prevalence": 0.1, "weight": 5}, {"target_sensitivity": 0.9, "target_specificity": 0.9}),
    }
    true_report(
        tmp_path / "data.csv", truth="cancer", ignore=None if options["cluster"] else "home", **options
    )


def test_labels_captions_and_methods_fit_a_model_with_missing_results(tmp_path):
    table = pd.read_csv(SIMULATED).iloc[:200].copy()
    table.loc[:9, "protein"] = np.nan
    table.to_csv(tmp_path / "data.csv", index=False)
    labels = [f"sex:{code}=Sex{i}" for i, code in enumerate(sorted(set(table.sex)))]
    options = {"score": ["antigen", "protein"], "combine": "Panel=sex,antigen,protein", "label": labels}
    report = true_report(tmp_path / "data.csv", truth="cancer", intervals="conventional", **options)
    assert re.search(r"Sex\d against Sex\d", text(report)) and re.search(r"\[sex is Sex\d\]", text(report))
    (figure,) = blocks(report, "Decision curve", Figure)
    assert ("panel." in figure.caption) == (len(figure.drawing.axes) > 1)
    methods = text(report, "Methods")
    assert "Wald" in methods and "model" in re.search(r"[^.]*wider of", methods)[0]


def test_cross_validation_does_not_break_a_coarse_models_ties_against_it():
    found = tied((1.5, 1.0), patients=400, studies=100)  # a mean's standard error is about 0.003
    assert found["Rounded"] == pytest.approx(found["True"], abs=0.01)
    assert found["Unrounded"] < found["True"] - 0.02


def test_a_coarse_models_groups_have_the_auc_of_its_own_order(tmp_path):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.integers(2, size=(800, 3)), columns=["a", "b", "site"])
    frame["truth"] = 1 * (rng.logistic(3 * frame.a + 1.5 * frame.b) > 2.5)
    frame.to_csv(tmp_path / "data.csv", index=False)
    report = report_of(tmp_path / "data.csv", combine="M=a,b", group="site")
    for site, own in frame.groupby("site"):
        ill, well = ((2 * own.a + own.b)[own.truth == side].to_numpy() for side in (1, 0))
        wins = np.mean((1 + np.sign(ill[:, None] - well)) / 2)
        assert report.results.get("auc", "M", group=str(site)).value == pytest.approx(wins)
    assert "few distinct risks" in text(report, "Methods in detail")
    assert not re.search(r"≥ 0\.\d{6}", text(report)) and "counts are from cross-validated" in text(
        report, main=True
    )

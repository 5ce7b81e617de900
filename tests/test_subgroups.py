"""Differences between groups: their intervals, and what each kind of report says of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from reporting import report_of, text

import rocnb
from rocnb.simulate import Population, table
from rocnb.stats.estimate import Estimate, difference
from rocnb.stats.proportions import wilson
from rocnb.stats.recovered import recovered

CUTS = (0.4, 0.7, 0.9)


def two_groups(fatty, dense, **design):
    """Each group's cases come from a population of its own."""
    design |= {"diseased": 80, "non_diseased": 80}
    first, second = (table(truth.study(**design, seed=seed)) for seed, truth in enumerate((fatty, dense)))
    return pd.concat([first.assign(group="fatty"), second.assign(group="dense", case=second.case + 1000)])


@pytest.fixture
def said(tmp_path):
    def execute(frame, section="Subgroups", **options):
        frame.to_csv(tmp_path / "data.csv", index=False)
        return text(report_of(tmp_path / "data.csv", **options), section)

    return execute


def independent(first, second):
    return recovered(first, second.scaled(-1))


def test_combining_two_wilson_intervals_gives_newcombes():
    # Newcombe, Statistics in Medicine 1998;17:873, method 10, for 56/70 against 48/80.
    found = independent(wilson(56, 70), wilson(48, 80))
    assert (found.low, found.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_p_value_is_that_of_the_limit_which_faces_zero(sign):
    lopsided = Estimate(0.3, 0.1, 0.1, 0.9).scaled(sign)
    assert independent(lopsided, Estimate(sign * 0.1, 0, sign * 0.1, sign * 0.1)).p == pytest.approx(0.05)
    plain = independent(difference(0.3, 0.03, ""), difference(0.2, 0.04, ""))
    assert plain.p == pytest.approx(difference(0.1, 0.05, "").p)


def test_a_contrast_with_a_tiny_group_keeps_its_error_rate():
    rng, truth = np.random.default_rng(0), Population({"A": 0.85}, cuts=CUTS)
    rejected = []
    for _ in range(200):
        study = truth.study(readers=6, diseased=27, non_diseased=31, seed=rng)
        place = np.where(study.truth, np.cumsum(study.truth), np.cumsum(~study.truth))
        study = replace(study, group=(place > 25).astype(int)[study.case], groups=("large", "tiny"))
        one = rocnb.compare(study).get("auc", group="tiny - large")
        rejected.append([bool(one.shown(0.95)), one.p < 0.05])
    default, conventional = np.mean(rejected, axis=0)
    assert default <= 0.05 and conventional > 0.1


@pytest.mark.parametrize("readers", [1, 5])
def test_a_third_test_that_helps_in_one_group_only_is_reported(said, readers):
    alike = Population({"DM": 0.7, "DBT": 0.7, "MRI": 0.7}, cuts=CUTS)
    frame = two_groups(alike, Population({"DM": 0.7, "DBT": 0.7, "MRI": 0.96}, cuts=CUTS), readers=readers)
    found = rocnb.compare(rocnb.read(frame))
    within = [found.get("auc", "MRI - DM", group=group).value for group in ("fatty", "dense")]
    contrast = found.get("auc", "MRI - DM", group="dense - fatty")
    assert contrast.value == pytest.approx(within[1] - within[0]) and contrast.p < 0.01
    words = said(frame)
    assert "(MRI minus DM)" in words and f"“dense” minus “fatty”, was {contrast.value:.3f}" in words
    assert words.count("suggests that they differ") == 1


def test_net_benefit_is_compared_between_groups(said):
    specificity = {"A": 0.9, "B": 0.9}
    same = Population.yes_no(sensitivity={"A": 0.5, "B": 0.5}, specificity=specificity)
    frame = two_groups(
        same, Population.yes_no(sensitivity={"A": 0.5, "B": 0.95}, specificity=specificity), readers=5
    )
    stakes = {"weight": 3, "prevalence": 0.5, "primary": "net_benefit"}
    assert "suggests that they differ" in said(frame, "Net benefit", **stakes)
    assert said(frame, **stakes).startswith("The difference in sensitivity")


def test_an_algorithm_needs_no_group_and_its_lead_is_compared_between_the_readers(said):
    frame = table(Population({"A": 0.85}, cuts=CUTS).study(readers=7, seed=1))
    frame["group"] = frame.reader.map({f"R{i}": "junior" if i < 4 else "senior" for i in range(1, 7)})
    assert not rocnb.read(frame, ai="R7").intake.notes
    assert "“senior” minus “junior”, was" in said(frame, ai="R7", threshold=3)


def with_kidneys(readers=1):
    frame = table(
        Population({"A": 0.8}, cuts=CUTS).study(readers=readers, diseased=90, non_diseased=90, seed=1)
    )
    return frame.assign(
        CKD=np.array(["Yes", "No", ""])[frame.case % 3], diabetes=np.where(frame.case % 2, "Yes", "No")
    )


def test_groups_are_named_by_their_column_and_take_its_labels(tmp_path):
    with_kidneys().to_csv(tmp_path / "data.csv", index=False)
    labels = ["ckd=kidney disease", "CKD:Yes=impaired", "diabetes:No=Never"]
    report = report_of(
        tmp_path / "data.csv", group="CKD", describe="diabetes", label=labels, output=str(tmp_path / "out")
    )
    said = text(report, "Subgroups", main=True)
    assert "“kidney disease”" in said and "“impaired”" in said and "“No”" in said and "“Yes”" not in said
    assert "impaired" not in text(report, "Participants")
    assert {"Yes", "No"} <= set(pd.read_csv(tmp_path / "out" / "results.csv").group)


@pytest.mark.parametrize("readers", [1, 3])
def test_an_unrecorded_group_is_contrasted_only_with_a_sole_other(readers):
    frame = with_kidneys(readers)

    def contrasted(frame):
        rows = rocnb.compare(rocnb.read(frame, group="CKD")).quoted
        assert any(one.group == "not recorded" and one.exists for one in rows)
        return [set(one.group) for one in rows if one.is_difference]

    assert contrasted(frame) == [{"Yes", "No"}]
    assert contrasted(frame.replace({"CKD": {"No": ""}})) == [{"Yes", "not recorded"}]

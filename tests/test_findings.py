"""Several findings for each case: against the reference values, brute force, and a report of each alone."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reporting import LIMITS, blocks, lengths, report_of, summary, text, too_long, undescribed, unexplained
from support import ROOT, expected, reference, refusal, results, run

import rocnb
from rocnb.analysis.findings import TOO_RARE
from rocnb.report.blocks import Figure, Paragraph, Table
from rocnb.stats import metrics
from rocnb.stats.estimate import holm

WIDE = pd.read_csv(ROOT / "data" / "simulated-findings.csv")
READERS = ["R1", "R2", "R3", "R4"]
COMMON = ["effusion", "consolidation", "nodule", "cardiomegaly"]
ALONE = WIDE[["case", "finding", "truth", "AI"]]
AGAINST = {"wide": "{reader}", "score": ["AI", *READERS], "ai": "AI"}
ECG = {
    "case": "ecg",
    "wide": "{reader}",
    "score": ["cardiology_residents", "emergency_residents", "medical_students"],
    "ai": "DNN",
}


def analysed(frame, **options):
    return rocnb.by_finding(rocnb.read(frame, finding="finding", **options))


def of_table(frame, tmp_path, **options):
    frame.to_csv(tmp_path / "reads.csv", index=False)
    return report_of(tmp_path / "reads.csv", finding="finding", **options)


def rated():
    """Four readers under two tests, with a decision beside each rating."""
    long, rng = WIDE.melt(["case", "finding", "truth"], READERS, "reader", "recall"), np.random.default_rng(1)
    each = (
        long.assign(
            test=test, score=np.round(1.5 * long.recall + gain * long.truth + rng.normal(2, 0.8, len(long)))
        )
        for test, gain in (("unaided", 0.3), ("aided", 0.9))
    )
    return pd.concat(each).assign(score=lambda x: x.score.clip(1, 5))


def test_the_ecg_report_matches_the_reference():
    wanted = expected("studies")["datasets"]["ecg"]
    report = report_of(reference("public/studies/ecg.csv"), finding="finding", describe=["age", "sex"], **ECG)
    get = report.results.get
    assert get("auc", "DNN").value == approx(wanted["macro_auc"], abs=1e-8)
    assert get("average_precision", "DNN").value == approx(wanted["macro_average_precision"], abs=1e-8)
    for finding, own in wanted["findings"].items():
        area = get("auc", "DNN", finding=finding)
        assert [area.value, area.se] == approx([own["auc"], own["se"]], abs=1e-8)
        assert get("average_precision", "DNN", finding=finding).value == approx(
            own["average_precision"], abs=1e-8
        )
        for reader, values in own["readers"].items():
            for measure in ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1"):
                assert get(measure, reader=reader, finding=finding).value == approx(values[measure], abs=1e-8)
        for measure, key in (("kappa", "fleiss"), ("ac1", "gwet_ac1")):
            one = get(measure, finding=finding)
            assert [one.value, one.low, one.high] == approx(
                [own[key]["estimate"], *own[key]["ci95"]], abs=1e-8
            )
        for pair, cohen in own["cohen"].items():
            first, second = pair.split("|")
            one = get("kappa", reader=first, other=second, finding=finding)
            assert [one.value, one.se] == approx([cohen["kappa"], cohen["se"]], abs=1e-8)
    assert not too_long(report)
    (figure,), table = blocks(report, kind=Figure, main=True), blocks(report, "Accuracy by finding", Table)[0]
    assert [ax.get_title("left") for ax in figure.drawing.axes] == list(wanted["findings"])
    assert not table.fold and len(table.rows) == 5 * 7


@pytest.mark.parametrize("name", ["average_precision", "f1", "ppv", "npv"])
def test_each_closed_jackknife_is_that_of_leaving_cases_out(name):
    rng, metric = np.random.default_rng(3), getattr(metrics, name)
    truth = rng.random(40) < 0.4
    score = np.round(truth + rng.normal(size=40))
    score = score if name == "average_precision" else (score > 0).astype(float)
    value, left_out = metric(truth, score)
    slow = [metric(np.delete(truth, i), np.delete(score, i))[0] for i in range(40)]
    assert np.where(np.isnan(left_out), value, left_out) == approx(slow)


def test_the_averages_error_is_that_of_resampling_whole_cases():
    wide = WIDE[WIDE.finding.isin(COMMON)].pivot(index="case", columns="finding")
    truth, score = wide.truth.to_numpy() == 1, wide.AI.to_numpy()

    def mean(cases):
        pairs = (
            np.subtract.outer(x[ill], x[~ill]) for ill, x in zip(truth[cases].T, score[cases].T, strict=True)
        )
        return np.mean([np.mean(np.sign(each)) / 2 + 0.5 for each in pairs])

    rng, found = np.random.default_rng(0), analysed(ALONE, score="AI").get("auc")
    assert found.value == approx(mean(np.arange(300)))
    assert found.se == approx(np.std([mean(rng.integers(300, size=300)) for _ in range(2000)]), rel=0.05)


def test_a_copy_of_a_finding_adds_no_precision_but_new_cases_do():
    one = WIDE[WIDE.finding == "nodule"]
    copied, fresh = (
        analysed(pd.concat([one, one.assign(finding="copy", case=one.case + shift)]), **AGAINST)
        for shift in (0, 1000)
    )
    alone = rocnb.versus_readers(rocnb.read(one.drop(columns="finding"), **AGAINST))
    assert copied.get("auc", "AI").se == approx(alone.get("auc", "AI").se, rel=0.02)
    assert fresh.get("auc", "AI").se == approx(alone.get("auc", "AI").se / np.sqrt(2), rel=0.02)
    # The second row has the readers fixed, so that all its variance is from the cases.
    single, same, new = (each.select("ai_minus_readers", "AI")[1].se for each in (alone, copied, fresh))
    assert same == approx(single, rel=0.05) and new == approx(single / np.sqrt(2), rel=0.05)


def test_each_finding_is_as_it_would_be_alone_but_adjusted_with_the_rest():
    found = analysed(WIDE, **AGAINST)
    rows = [found.get("ai_minus_readers", "AI", finding=name) for name in COMMON]
    alone = rocnb.versus_readers(rocnb.read(WIDE, finding="finding", where="finding = nodule", **AGAINST))
    assert rows[2].low == alone.get("ai_minus_readers", "AI").low
    assert [one.p_adjusted for one in rows] == approx(holm([one.p for one in rows]))
    assert found.get("ai_minus_readers", "AI").value == approx(np.mean([one.value for one in rows]))
    assert rows[0].p < 0.05 and not rows[0].shown(0.95)


def test_several_tests_and_findings_are_one_family():
    frame = ALONE.assign(B=ALONE.AI.round(1), C=ALONE.AI * (1 + ALONE.case % 3))
    rows = [one for one in analysed(frame, score=["AI", "B", "C"]).quoted if one.finding and one.p >= 0]
    assert len(rows) == 3 * 4 and [one.p_adjusted for one in rows] == approx(holm([one.p for one in rows]))


def test_the_order_of_the_rows_changes_nothing():
    first, second = (analysed(each, **AGAINST) for each in (WIDE, WIDE.sample(frac=1, random_state=0)))
    for measure in ("auc", "ai_minus_readers"):
        assert first.get(measure, "AI").low == approx(second.get(measure, "AI").low)


def test_a_rare_finding_is_marked_and_the_files_name_each_finding(tmp_path):
    done = run(
        "report", "--example", "simulated-findings", "--label", "nodule=lung nodule", "-o", tmp_path / "out"
    )
    assert done.returncode == 0, done.stderr
    assert "Too few cases had pneumothorax" in done.stdout
    table = results(tmp_path / "out")
    areas = table.query("measure == 'auc'").drop_duplicates("finding").set_index("finding")
    assert table.columns[-1] == "finding" and list(areas.index) == ["", *COMMON, "pneumothorax"]
    assert (
        areas.estimate[""] == approx(areas.estimate[COMMON].mean())
        and areas.method["pneumothorax"] == TOO_RARE
    )
    points = pd.read_csv(tmp_path / "out" / "curves.csv").query("finding == 'nodule' and reader == 'AI'")
    assert np.trapezoid(points.sensitivity, 1 - points.specificity) == approx(areas.estimate["nodule"])


def test_each_finding_has_its_own_cut_off_and_calibration(tmp_path):
    cutoffs = dict(zip(COMMON, (0.4, 0.3, 0.2, 0.5), strict=True))
    report = of_table(
        ALONE, tmp_path, score="AI", risk="AI", threshold=[f"{a}={b}" for a, b in cutoffs.items()]
    )
    ill = ALONE.query("truth == 1 and finding in @COMMON")
    found = (ill.finding.map(cutoffs) <= ill.AI).groupby(ill.finding).mean()
    assert {name: report.results.get("sensitivity", finding=name).value for name in COMMON} == approx(
        dict(found)
    )
    assert report.results.get("sensitivity").value == approx(found.mean())
    own = ALONE.query("finding == 'nodule'")
    assert report.results.get("observed_expected", "AI", finding="nodule").value == approx(
        own.truth.sum() / own.AI.sum()
    )


def test_a_reader_study_of_several_findings(tmp_path):
    frame = rated().assign(site=lambda x: x.case % 2)
    report = of_table(frame, tmp_path, score="score", call="recall = 1", group="site", margin=0.05)
    get = report.results.get
    each = [get("auc", "aided - unaided", finding=name).value for name in COMMON]
    assert get("auc", "aided - unaided").value == approx(np.mean(each))
    ill = frame.query("truth == 1 and test == 'aided' and finding in @COMMON")
    assert get("sensitivity", "aided").value == approx(ill.groupby("finding").recall.mean().mean())
    assert "non-inferiority to unaided was shown" in summary(report)
    assert text(report, "Subgroups", main=True) and get("kappa", "aided", finding="nodule").exists


def test_a_reader_who_skipped_a_finding_is_left_out_of_the_average_only():
    frame = rated().drop(columns="recall").query("not (reader == 'R4' and finding == 'nodule')")
    found, without = analysed(frame), analysed(frame.query("reader != 'R4'"))
    assert found.get("auc", "aided - unaided").low == approx(without.get("auc", "aided - unaided").low)
    assert found.find("auc", "aided", reader="R4", finding="effusion")


def test_one_finding_that_can_be_analysed_is_enough_and_none_is_refused(tmp_path):
    frame = WIDE[WIDE.finding.isin(["nodule", "pneumothorax"])]
    assert "For nodule" in summary(of_table(frame, tmp_path, **AGAINST))
    few = ALONE.groupby(["finding", "truth"]).head(4)
    assert "No finding can be analysed" in refusal(few, using=analysed, score="AI", higher="AI")


@pytest.mark.parametrize(
    "options", [{"prevalence": 0.1}, {"primary": "partial_auc"}, {"margin": 0.1}, {"fixed": "cases"}]
)
def test_an_option_that_cannot_apply_is_refused(options, tmp_path):
    assert f"--{next(iter(options))}" in refusal(ALONE, tmp_path, using=of_table, score="AI", **options)


def test_findings_are_never_pooled():
    study = rocnb.example("simulated-findings")
    assert "by_finding" in refusal(study, using=rocnb.versus_readers)
    assert "nodule in 38 of 300" in " ".join(rocnb.sections.participants.account(study))


@pytest.mark.parametrize("seed", range(12))
def test_random_studies_of_several_findings(seed, tmp_path):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    frame = rated().query(f"case <= {pick(50, 90)}")
    frame = frame[
        frame.reader.isin(READERS[: pick(1, 2, 3, 4)])
        & frame.test.isin(pick(["aided"], ["aided", "unaided"]))
    ]
    options = {"score": "score", "higher": "score", "style": pick("plain", "lancet", "radiology")}
    options |= pick({}, {"threshold": 3}, {"threshold": "effusion=3"}, {"intervals": "conventional"})
    if frame.reader.nunique() > 1:
        if frame.test.nunique() == 1:
            options |= pick({}, {"ai": "R1"}, {"ai": "R1", "margin": 0.1})
        if "threshold" not in options:
            options |= pick({}, {"call": "recall = 1"})
    if options.get("ai") and options.get("threshold") == "effusion=3":
        options["threshold"] = "R1:effusion=3"
    frame = frame.assign(**pick({}, {"cluster": frame.case // 2}, {"group": frame.case % 2}))
    report = of_table(frame.sample(frac=pick(1, 0.9), random_state=seed), tmp_path, **options)
    assert unexplained(report) == [] and undescribed(report) == []
    assert (
        lengths(report)["sentence"] <= LIMITS["sentence"] and lengths(report)["summary"] <= LIMITS["summary"]
    )


def cut_in_two(findings, readers):
    """A marker, and the same marker as a yes or no for these of its two findings."""
    rng, truth, each = np.random.default_rng(1), np.arange(400) % 2, []
    for finding in ("mass", "nodule"):
        for reader in range(readers):
            marker = rng.normal(1.5 * truth).round(2)
            for test, score in (
                ("marker", marker),
                ("call", 1 * (marker >= 0.75) if finding in findings else marker),
            ):
                names = {"finding": finding, "reader": f"R{reader}", "test": test}
                each.append(pd.DataFrame({"case": range(400), "truth": truth, "score": score, **names}))
    return pd.concat(each)


@pytest.mark.parametrize("readers", [1, 3])
@pytest.mark.parametrize("findings", [["mass"], ["mass", "nodule"]])
def test_a_yes_no_test_is_not_compared_with_a_score_by_auc(findings, readers, tmp_path):
    frame = cut_in_two(findings, readers)
    report = of_table(frame, tmp_path, reference="marker")
    assert "not compared" in summary(report) and "difference of" not in text(report)
    listed = report.results.get("auc", "call - marker", finding="mass")
    assert listed.p < 0.001 and not listed.shown(0.95)
    with pytest.raises(rocnb.InputError, match="--threshold"):
        of_table(frame, tmp_path, margin=0.05)
    at_cutoff = of_table(frame, tmp_path, threshold=0.75)
    assert at_cutoff.question.primary == ("sensitivity", "specificity")


def one_bad_finding():
    """An algorithm that is better than three readers for two findings, and far worse for a third."""
    rng, truth, each = np.random.default_rng(1), np.arange(400) % 2, []
    for finding, skill in (("mass", 2.6), ("effusion", 2.6), ("nodule", 0.8)):
        calls = {name: 1 * (rng.normal(1.5 * truth) > 0.75) for name in READERS[:3]}
        risk = np.round(1 / (1 + np.exp(skill / 2 - rng.normal(skill * truth))), 3)
        each.append(
            pd.DataFrame({"case": range(400), "finding": finding, "truth": truth, "AI": risk, **calls})
        )
    return pd.concat(each)


def test_the_summary_names_a_finding_that_the_average_hides(tmp_path):
    options = {"wide": "{reader}", "ai": "AI", "threshold": "AI=0.5", "margin": 0.1}
    report = of_table(one_bad_finding(), tmp_path, **options)
    assert "was shown for AI" in summary(report)
    assert "For nodule, the sensitivity of AI was lower than that of the readers." in summary(report)
    said = [one.text for one in blocks(report, "Comparison with the readers", Paragraph, main=True)]
    assert len(said) == 2 and all("for nodule" in one for one in said)


def test_a_difference_that_is_not_between_the_values_beside_it_says_why(tmp_path):
    frame, options = one_bad_finding(), {"wide": "{reader}", "ai": "AI"}
    frame[READERS[:3]] += np.random.default_rng(2).random((len(frame), 3)).round(1)
    assert "where both had results" not in text(of_table(frame, tmp_path, **options))
    frame.loc[frame.case < 200, "R1"] = np.nan
    assert "where both had results" in summary(of_table(frame, tmp_path, **options))
    alone = of_table(frame, tmp_path, where="finding = mass", **options)
    assert "where both had results" in summary(alone)


def test_yes_no_findings_have_no_primary_auc(tmp_path):
    with pytest.raises(rocnb.InputError, match="no curve"):
        of_table(one_bad_finding()[["case", "finding", "truth", "R1"]], tmp_path, score="R1", primary="auc")

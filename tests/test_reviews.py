"""Systematic reviews: their numbers against lme4, their tables as people export them, and their reports."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reporting import blocks, drawn, report_of, short_and_true, summary, text, undescribed, unexplained
from scipy import special, stats
from support import expected, reference, refusal

import rocnb
from rocnb.analysis.results import RATES
from rocnb.analysis.summary_comparison import ALL, BOTH, WITH_NORMAL
from rocnb.plots.quadas import judgements, proportions
from rocnb.report.blocks import Figure, Table
from rocnb.report.outline import CHECKLIST
from rocnb.stats.funnel import deeks
from rocnb.stats.glmm import mixed_model
from rocnb.stats.two_summaries import SEPARATE, SHARED, homogeneity
from rocnb.study import Judgement
from rocnb.text import Versus

CLOSE = {"abs": 1e-4, "rel": 1e-4}  # the reference differs from a second fit of its own by up to 5e-5
LOW, UNCLEAR, HIGH = Judgement.LOW, Judgement.UNCLEAR, Judgement.HIGH
DOMAINS = ["rob_PS", "rob_IT", "rob_RS", "rob_FT"]


def simulated(studies=12, tests=("CT", "MRI"), *, own=0.7, gain=0.0, seed=1):
    """Every study has every test. `own` is the SD of the effects that a study's tests do not share."""
    rng = np.random.default_rng(seed)
    total, shared = rng.integers(30, 200, (studies, 2)), rng.normal([1.5, -2], 0.6, (studies, 2))
    parts = []
    for i, test in enumerate(tests):
        tp, fp = rng.binomial(total, special.expit(rng.normal(np.add(shared, [i * gain, 0]), own))).T
        cells = {"tp": tp, "fn": total[:, 0] - tp, "fp": fp, "tn": total[:, 1] - fp}
        parts.append(pd.DataFrame({"study": [f"S{j}" for j in range(studies)], "test": test, **cells}))
    return pd.concat(parts, ignore_index=True)


def read(rows, **options):
    return rocnb.read(pd.read_csv(io.StringIO(rows), dtype=str), **options)


def reported(frame, folder, **options):
    frame.to_csv(folder / "review.csv", index=False)
    return report_of(folder / "review.csv", **options)


def numbers(one):
    return [one.value, one.low, one.high]


# Numbers


def test_iqcode_matches_lme4_and_metafor():
    known = expected("studies")["datasets"]["iqcode"]
    found = report_of(reference("public/studies/iqcode.csv"), bias=DOMAINS, intervals="conventional").results
    for block, where in (("all", None), ("without_high_risk", "rob_PS")):
        for name, one in zip(RATES, found.rates("", "summary_", without_high=where), strict=True):
            assert numbers(one) == approx([known[block][name], *known[block][f"{name}_ci95"]], **CLOSE)
    for name in ("dor", "lr_positive", "lr_negative"):
        wanted = known["all"][name]
        assert numbers(found.get(f"summary_{name}")) == approx([wanted["estimate"], *wanted["ci95"]], **CLOSE)
    test = found.get("funnel_test")
    assert [test.value, test.se, test.df, test.p] == approx(
        [known["deeks"][x] for x in ("slope", "se", "df", "p")]
    )


@pytest.mark.parametrize(("block", "studies"), [("all_studies", ALL), ("both_tests_only", BOTH)])
def test_coeliac_matches_lme4_under_both_structures(block, studies):
    known = expected("studies")["datasets"]["coeliac_one_row"][block]
    found = rocnb.summary_roc(
        rocnb.read(reference("public/studies/coeliac_one_row.csv"), reference="IgA-EMA")
    )
    pair = Versus(*known["tests"])
    assert all(one.has(SEPARATE) for one in found.rates(pair, "summary_", studies=studies))
    for structure, fit in ((SHARED, known["common_variance"]), (SEPARATE, known["separate_variances"])):
        where = {"studies": studies, "having": structure}

        def usual(measure, test, where=where):
            return next(one for one in found.select(measure, test, **where) if one.has(WITH_NORMAL))

        for name in RATES:
            for measure, kind in (
                (f"summary_{name}", "difference"),
                (f"{name}_log_odds_ratio", "logit_difference"),
            ):
                wanted = fit[kind][name]
                assert numbers(usual(measure, pair)) == approx([wanted["estimate"], *wanted["ci95"]], **CLOSE)
            for test, own in fit["summary"].items():
                assert numbers(usual(f"summary_{name}", test)) == approx(
                    [own[name], *own[f"{name}_ci95"]], **CLOSE
                )
        for of, wanted in fit["likelihood_ratio"].items():
            ratio = found.get("global_test", pair, of=of.replace("both", "summary point"), **where)
            assert [ratio.value, ratio.df, ratio.p] == approx(
                [wanted[x] for x in ("chi2", "df", "p")], **CLOSE
            )
        parameters = 7 if structure is SHARED else 10
        assert found.get("aic", pair, **where).value == approx(2 * (parameters - fit["loglik"]), abs=1e-4)


def test_rows_that_share_a_study_and_a_mean_are_one_row():
    """Dividing a table in two changes the likelihood only by a constant."""
    counts = rocnb.read(simulated(tests=["CT"]))
    positive, total, rows = counts.cells[:, ::2], counts.sizes, np.arange(12)
    halves = (np.vstack([each // 2, each - each // 2]) for each in (positive, total))
    divided, whole = (
        mixed_model(*halves, np.zeros(24, int), np.tile(rows, 2)),
        mixed_model(positive, total, 0 * rows),
    )
    for name in ("mean", "between", "covariance"):
        assert getattr(divided, name) == approx(getattr(whole, name), abs=1e-5)


@pytest.mark.parametrize(("own", "structure"), [(0, SHARED), (0.7, SEPARATE)])
def test_variances_are_shared_only_if_the_tests_differ_alike_in_every_study(own, structure):
    found = rocnb.summary_roc(rocnb.read(simulated(own=own, gain=0.4)))
    change = found.get("summary_sensitivity", Versus("MRI", "CT"))
    new, old = (found.get("summary_sensitivity", test, studies=ALL).value for test in ("MRI", "CT"))
    assert change.has(structure) and change.value == approx(new - old)
    assert (change.low > 0 or change.high < 0) == (change.p < 0.05)


def test_cochrans_q_is_the_weighted_residual_sum_of_squares():
    cells = rocnb.read(simulated(own=0.1)).cells.reshape(2, 12, 4)
    q = 0
    for pair in (cells[..., :2] + 0.5, cells[..., 2:] + 0.5):
        ratios, se = (
            np.log([stats.fisher_exact(2 * pair[:, i]).statistic for i in range(12)]),
            (1 / pair).sum(axis=(0, 2)) ** 0.5,
        )
        q += np.linalg.lstsq(1 / se[:, None], ratios / se)[1][0]
    found = homogeneity(cells[..., ::2], cells[..., ::2] + cells[..., 1::2])
    assert [found.value, found.p] == approx([q, stats.chi2.sf(q, 22)])


def test_deeks_test_needs_ten_studies_of_different_sizes():
    counts = rocnb.read(simulated(tests=["CT"]))
    positive, total = counts.cells[:, ::2], counts.sizes
    assert deeks(positive[:10], total[:10]).slope.df == 8
    assert not deeks(positive[:9], total[:9]).slope.exists
    assert not deeks(positive, np.full_like(total, 200)).slope.exists


def test_the_findings_per_thousand_add_up(tmp_path):
    found = reported(simulated(tests=["CT"]), tmp_path, prevalence=0.2).results
    tp, fn, fp, tn = (
        found.get(f"{name}s_per_1000")
        for name in ("true_positive", "false_negative", "false_positive", "true_negative")
    )
    assert [tp.value + fn.value, tp.low + fn.high, fp.high + tn.low] == approx([200, 200, 800])
    assert tp.value / (tp.value + fp.value) == approx(found.get("ppv").value)


# Reading


def test_coeliac_is_never_203_independent_studies():
    path = reference("public/studies/coeliac.csv")
    assert "--repeats add" in refusal(path)
    added, by_hand = (
        rocnb.read(path, repeats="add"),
        rocnb.read(reference("public/studies/coeliac_one_row.csv")),
    )
    assert (len(added.sizes), len(added.tests)) == (113, 11)
    for test in by_hand.tests:
        ours, theirs = (
            dict(zip(one.of(test).names, one.of(test).cells.tolist(), strict=True))
            for one in (added, by_hand)
        )
        assert ours == theirs


@pytest.mark.parametrize(
    ("heading", "names", "apart"),
    [
        ("study,age", ["Ahn 2019,adults", "Ahn 2019,children", "Bell 2020,adults"], "Ahn 2019 (adults)"),
        ("study", ["Ahn 2019", "ahn 2019", "Bell 2020"], "Ahn 2019 (1)"),
        ("study", ["Ahn 2019 (site 1)", "Ahn 2019 (site 2)", "Bell 2020"], "Ahn 2019 (site 1)"),
        ("study,paper_id", ["Ahn 2019,7", "Ahn children,7", "Bell 2020,8"], "Ahn 2019"),
    ],
)
def test_a_studys_several_rows_need_an_answer(heading, names, apart):
    cells = ["10,2,3,20", "7,1,4,30", "9,5,2,11"]
    rows = "\n".join([f"{heading},tp,fn,fp,tn", *map(",".join, zip(names, cells, strict=True))])
    assert "--repeats" in refusal(rows, using=read)
    added, separate = read(rows, repeats="add"), read(rows, repeats="separate")
    assert added.names == ("Ahn 2019", "Bell 2020") and added.cells[0].tolist() == [17, 3, 7, 50]
    assert len(set(separate.names)) == 3 and separate.names[0] == apart


def test_two_papers_of_one_year_are_two_studies():
    rows = "study,tp,fn,fp,tn\nAhn 2019a,10,2,3,20\nAhn 2019b,7,1,4,30"
    assert len(read(rows).names) == 2
    assert "no study has two rows" in refusal(rows, using=read, repeats="add")


def test_tests_on_the_same_cases_are_not_compared_as_if_apart():
    frame = simulated()
    assert "--where" in refusal(frame.rename(columns={"study": "reader"}))
    assert "--where" in refusal(frame, shared_cases=True)
    equal = frame.assign(fn=200 - frame.tp, tn=200 - frame.fp)
    assert "--shared-cases no" in refusal(equal)
    assert rocnb.read(equal, shared_cases=False).tests == ("CT", "MRI")


def test_revman_exports_with_their_judgements(tmp_path):
    """The headings are those of RevMan's data package; the numbers are made up."""
    selection = "Domain (judgement): Could the selection of patients have introduced bias?"
    concern = "Domain (judgement): Are there concerns that the included patients and setting do not match?"
    (tmp_path / "bias.csv").write_text(
        f"Study,{selection},{concern}\nBell 2020,High risk,Unclear\nAhn 2019,Low risk,Low concern\n"
    )
    (tmp_path / "data.csv").write_text(
        "Study,Test number,Test,TP,FP,FN,TN\nAhn 2019,1,CT,10,3,2,20\nAhn 2019,2,MRI,11,4,1,19\n"
        "Bell 2020,1,CT,9,2,5,11\nCruz 2021,1,CT,0,0,0,0\n"
    )
    counts = rocnb.read(tmp_path / "data.csv", join=tmp_path / "bias.csv", bias=[selection, concern])
    assert counts.of("CT").names == ("Ahn 2019", "Bell 2020") and counts.intake.left_out == {"no counts": 1}
    assert counts.of("MRI").cells.tolist() == [[11, 1, 4, 19]]
    assert [one[1:] for one in counts.bias] == [
        ("Patient selection", False, (LOW, LOW, HIGH)),
        ("Patient selection", True, (LOW, LOW, UNCLEAR)),
    ]
    older = read(
        "Test,Study ID,Year of study,TP,FP,FN,TN\nCT,Ahn 2019,2019,10,3,2,20\nCT,Bell 2019,2019,9,2,5,11"
    )
    assert older.names == ("Ahn 2019", "Bell 2019")


def test_metadta_codes_and_words_mean_the_same():
    rows = "author,year,TP,FN,FP,TN,rob_IT,ac_IT\n"
    rows += "Ahn,2019,10,2,3,20,1,LOW\nAhn,2020,7,1,4,30,2,high \nBell,2020,9,5,2,11,3,?"
    counts = read(rows, bias=["rob_IT", "ac_IT"])
    assert counts.names == ("Ahn 2019", "Ahn 2020", "Bell 2020")
    assert [one[1:] for one in counts.bias] == [
        ("Index test", kind, (LOW, HIGH, UNCLEAR)) for kind in (False, True)
    ]
    assert '"0" is not' in refusal(rows.replace(",1,LOW", ",0,LOW"), using=read, bias="rob_IT")
    assert "--bias does not apply" in refusal("truth,score,b\n1,2,1\n0,1,1", using=read, bias="b")


def test_numbered_judgements_under_another_heading_are_asked_about():
    rows = "study,TP,FN,FP,TN,selection\nAhn,10,2,3,20,1\nBell,7,1,4,30,2\nCruz,9,5,2,11,3"
    assert '--order "low,unclear,high"' in refusal(rows, using=read, bias="selection")
    assert read(rows, bias="selection", order="low,unclear,high").bias[0].judged == (LOW, UNCLEAR, HIGH)
    assert "--order" in refusal(rows, using=read, bias="selection", order="low,low,high")
    assert "--order does not apply" in refusal(rows, using=read, order="low,unclear,high")


# Reports


def test_iqcode_has_all_that_its_review_needs():
    options = {"disease": "dementia", "noun": "participant", "prevalence": 0.3, "label": "rob_PS=Sampling"}
    report = short_and_true(
        report_of(reference("public/studies/iqcode.csv"), bias=DOMAINS, style="ama", **options)
    )
    names = {one.name for one in blocks(report, kind=Figure)}
    assert names == {"summary-roc", "paired-forest", "quadas-2", "quadas-2-by-study", "funnel"}
    main = text(report, main=True)
    assert "sampling" in main and "rob_" not in main and "case" not in main
    assert "different thresholds" in main
    assert "PRISMA-DTA" in text(report, CHECKLIST) and "STARD" not in text(report, CHECKLIST)
    assert not report.results.get("summary_sensitivity", without_high="any domain of bias").exists


def test_the_quadas_bars_are_the_shares_of_the_studies():
    rows = "study,tp,fn,fp,tn,b\nA,10,2,3,20,low\nB,7,1,4,30,high\nC,9,5,2,11,high\nD,8,5,2,12,"
    ax = proportions(read(rows, bias="b").bias).axes[0]
    widths = {bars.get_label(): bars[0].get_width() for bars in ax.containers}
    assert widths == {"Low": 25, "Unclear": 0, "High": 50, "Not rated": 25}


def test_labels_reach_a_reviews_tests_and_a_study_counts_once(tmp_path):
    frame = simulated(gain=1.5).drop([0, 1, 23])
    labels = ["CT=Tomography", "MRI=Resonance"]
    report = short_and_true(reported(frame, tmp_path, label=labels, reference="CT", disease="gout"))
    assert "12 studies" in summary(report) and "9 studies that used both" in text(report, main=True)
    assert "CT" not in text(report) and "MRI" not in text(report) and "gout" in summary(report)
    assert report.results.get("summary_sensitivity", Versus("Resonance", "Tomography")).shown(0.95) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (simulated(6).assign(study=lambda x: x.study + x.test), "indirect"),
        (simulated(6).iloc[:8], "too few"),
        (simulated(2), "too few"),
        (simulated(6).assign(fp=lambda x: x.fp * (x.test == "CT")), "not estimable"),
        (simulated(5, ["CT", "MRI", "PET", "US"], gain=0.8).iloc[:-3], "comparisons"),
    ],
)
def test_awkward_comparisons_are_explained(frame, said, tmp_path):
    report = reported(frame.assign(rob_PS=np.resize([1, 1, 1, 2, 3], len(frame))), tmp_path, bias="rob_PS")
    assert said in text(report, main=True) and not unexplained(report) and not undescribed(report)


@pytest.mark.parametrize(("own", "intervals"), [(0, "default"), (0, "conventional"), (0.7, "default")])
def test_the_summary_subtracts_and_the_supplement_marks_what_is_quoted(own, intervals, tmp_path):
    frame = simulated(own=own, gain=1.2).drop([0, 1, 23])
    report = short_and_true(reported(frame, tmp_path, reference="CT", intervals=intervals))
    said = summary(report)
    old, new = (float(re.search(rf"([\d.]+)% and [\d.]+% for {test}", said)[1]) for test in ("CT", "MRI"))
    gain, limits = re.search(r"sensitivity of MRI was higher by ([\d.]+) .*?CI (.*?)\)", said).groups()
    assert new - old == approx(float(gain), abs=0.1001) and "within studies" not in text(report).lower()
    results = report.results
    assert new == approx(100 * results.get("summary_sensitivity", "MRI", studies=ALL).value, abs=0.05)
    (table,) = (one for one in blocks(report, kind=Table) if "AIC" in one.columns)
    assert next(row for row in table.rows if "quoted" in row[1])[2] == f"{gain} ({limits})"


def test_forest_plots_follow_the_style(tmp_path):
    report = reported(simulated(5, ["CT"]), tmp_path, style="lancet")
    assert re.search(r"\d–\d", drawn(report)) and not re.search(r"\d to \d", drawn(report))


def test_one_column_of_applicability_has_room_for_its_heading():
    columns = [*DOMAINS, "ac_PS"]
    frame = simulated(4, ["CT"]).assign(**dict.fromkeys(columns, "low"))
    figure = judgements(list(frame.study), rocnb.read(frame, bias=columns).bias)
    figure.draw_without_rendering()
    left, right = (ax.title.get_window_extent() for ax in figure.axes)
    assert left.x1 < right.x0 and right.x1 < figure.bbox.x1


def test_the_summary_says_which_result_changed_in_the_studies_of_both_tests(tmp_path):
    both = simulated(4, own=0.2)
    alone = simulated(24, own=0.2, gain=2.0, seed=2)
    alone = alone.assign(study=alone.study + alone.test)
    pd.concat([both, alone]).to_csv(tmp_path / "review.csv", index=False)
    said = summary(report_of(tmp_path / "review.csv"))
    assert "sensitivity of MRI was higher" in said
    assert "In the 4 studies that used both tests, the difference in sensitivity was inconclusive." in said

"""Fitted comparisons, the diagnostics, and what the report says about them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import expected, reference

import rocnb
from rocnb.analysis.fits import compare_fitted
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.analysis.verdict import PARTIAL, verdict
from rocnb.options import Settings
from rocnb.report.blocks import Figure, Table
from rocnb.report.question import Question
from rocnb.sections import dependence
from rocnb.sections.dependence.prose import account, caution, unconfirmed
from rocnb.simulate import Population
from rocnb.stats.agreement import Agreement, of_differences
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import difference
from rocnb.stats.fit import fit
from rocnb.styles import speaking

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RATED = Population({"A": 0.78, "B": 0.86}, cuts=(0.4, 0.7, 0.9, 0.97))
GUR = "Reader 2 - Reader 1"


def prose(checked):
    return " ".join(account(checked))


def section_of(study, **options):
    question = Question.of(study, Settings.of(data="study.csv", **options))
    with speaking(question.voice):
        return dependence.section(question)


def two_tests(truth, first, second, **options):
    return rocnb.read(pd.DataFrame({"truth": truth, "A": first, "B": second}), score=["A", "B"], **options)


def test_last_operating_points_are_blamed_in_the_main_text_and_on_the_first_screen():
    section = section_of(rocnb.example("simulated-last-point"))
    rows = section.results
    for measure, areas in (("auc", [0.685, 0.740]), ("binormal_auc", [0.816, 0.831])):
        assert [rows.get(measure, f"Reader {i}").value for i in (1, 2)] == pytest.approx(areas, abs=5e-4)
    assert rows.get("auc", GUR).p < 0.05 and rows.get("binormal_auc", GUR).p > 0.5
    assert "depends on the method" in section.caution and len(section.caution.split()) <= 25
    told, table, figure = (
        one for one in section.blocks if not one.fold and getattr(one, "kind", "") != "note"
    )
    assert "far apart" in told.text and isinstance(table, Table) and isinstance(figure, Figure)


def test_colonography_names_its_unfitted_readers_and_points_to_net_benefit():
    study = rocnb.example("simulated-colonography")
    checked = verdict(study)
    failed = {cell for cell, both in checked.diagnostics.fits.items() if not both[0].exists}
    assert failed == {("unaided", f"R0{i}") for i in (3, 5, 7)} | {("cad", f"R0{i}") for i in (3, 5, 6, 7, 8)}
    text = prose(checked)
    assert "leave out readers R03, R05, R06, R07 and R08" in text
    assert "Net benefit" in repr(section_of(study).blocks)
    assert f"(0) was {np.mean(study.score[study.test == 0] == 0):.0%} for unaided" in text
    assert "not measured" in caution(checked)
    kept = [
        checked.get("proper_auc", "unaided", reader=name).value
        for name in ("R01", "R02", "R04", "R09", "R10")
    ]
    mean = checked.get("proper_auc", "unaided")
    assert mean.value == pytest.approx(np.mean(kept)) and "without readers R03" in mean.method
    assert checked.get("binormal_auc", "unaided", reader="R06").exists


def test_net_benefit_joins_the_table_only_where_it_is_defined():
    study = rocnb.read(rocnb.resources.DATA / "simulated-colonography.csv", reference="unaided", threshold=1)
    stated = {"weight": 3, "prevalence": 0.5}
    first = verdict(study, **stated, primary="net_benefit").comparisons[0].lines[0]
    assert first.primary and first.row == rocnb.net_benefit(study, **stated).get(
        "net_benefit", "cad - unaided"
    )
    assert not verdict(study, weight=3).select("net_benefit")


def test_van_dyke_names_its_degenerate_reader_without_alarm():
    checked, known = verdict(rocnb.read(reference("public/vandyke.csv"))), expected("fits")["tables"]
    for test, reader in checked.diagnostics.fits:
        theirs, ours = (
            known[f"vandyke_test_{test}_reader_{reader}"],
            checked.get("binormal_auc", test, reader=reader),
        )
        assert ours.exists != theirs["degenerate"]
        assert not ours.exists or ours.value == pytest.approx(theirs["binormal.MRMCaov"]["auc"], abs=1e-4)
    assert caution(checked) == "" and "leave out reader 4" in prose(checked)
    assert any("influence function" in note.detail for note in section_of(checked.study).notes)


@pytest.mark.parametrize("name", ["breast-cytology", "simulated-readers", "asah"])
def test_a_sound_study_gets_one_sentence(name):
    asah = {"truth": "outcome", "positive": "Poor", "score": ["s100b", "ndka", "wfns"]}
    section = section_of(
        rocnb.read(reference("public/asah.csv"), **asah) if name == "asah" else rocnb.example(name)
    )
    (sentence,) = (block for block in section.blocks if not block.fold)
    assert section.caution == "" and ". " not in sentence.text
    assert sum(isinstance(block, Figure) for block in section.blocks) == 2


def test_well_measured_studies_seldom_raise_an_alarm():
    rng = np.random.default_rng(6)
    assert (
        sum(bool(caution(verdict(RATED.study(diseased=60, non_diseased=60, seed=rng)))) for _ in range(60))
        <= 3
    )


def test_a_paired_difference_has_the_jackknife_error():
    study = RATED.study(diseased=30, non_diseased=30, seed=3)
    (_, truth, a), (_, _, b) = (study.reads(test) for test in "AB")

    def gap(i):
        return np.diff([fit(Curve.from_scores(np.delete(truth, i), np.delete(s, i))).auc for s in (a, b)])

    jackknife = np.sqrt(59 * np.var([gap(i) for i in range(60)]))
    assert compare_fitted(study).get("binormal_auc", "B - A").se == pytest.approx(jackknife, rel=1e-5)


def test_copies_of_each_lesion_add_no_precision():
    frame = rocnb.simulate.table(RATED.study(diseased=80, non_diseased=80, seed=1)).drop(
        columns="reader", errors="ignore"
    )
    tripled = pd.concat(
        [frame.assign(cluster=frame.case, case=frame.case.astype(str) + copy) for copy in "abc"]
    )
    once, thrice = (compare_fitted(rocnb.read(one)).get("binormal_auc", "B - A") for one in (frame, tripled))
    assert thrice.value == pytest.approx(once.value) and thrice.se == pytest.approx(once.se, rel=0.05)


def test_tests_on_different_cases_are_compared_unpaired():
    frame = rocnb.simulate.table(RATED.study(diseased=80, non_diseased=80, seed=1))
    found = compare_fitted(rocnb.read(frame[["truth", "test", "score"]].assign(case=range(len(frame)))))
    a, b, change = (found.get("binormal_auc", name) for name in ("A", "B", "B - A"))
    assert change.se == pytest.approx(np.hypot(a.se, b.se)) and "unpaired" in change.method


def test_a_mostly_extrapolated_area_is_marked_as_unreliable():
    found = compare_fitted(rocnb.example("simulated-last-point"), "proper").get("proper_auc", GUR)
    assert not found.reliable and found.cautious.low < found.low


def test_crossing_curves_are_found_and_weaving_ones_are_not():
    rng, truth = np.random.default_rng(1), np.arange(1200) % 2
    wide, narrow, alike = (
        rng.normal(truth * np.hypot(1, sd) * 0.85, 1 + truth * (sd - 1)) for sd in (2.5, 0.5, 2.5)
    )
    crossed = verdict(two_tests(truth, wide, narrow))
    # Φ((2.289 + z) / 2.5) = Φ((0.950 + z) / 0.5) at z = -0.615, which is a specificity of 0.73.
    assert crossed.get("crossing_specificity").value == pytest.approx(0.73, abs=0.05)
    assert "crossed near specificity" in prose(crossed)
    assert not verdict(two_tests(truth, wide, alike)).get("crossing_specificity").exists


def test_copies_of_a_patient_are_no_evidence_that_curves_cross():
    def crossed(seed, **options):
        rng, truth = np.random.default_rng(seed), np.arange(60) % 2
        frame = pd.DataFrame({"truth": truth, "A": rng.normal(truth), "B": rng.normal(truth)})
        copies = frame.loc[frame.index.repeat(20)].rename_axis("family").reset_index()
        study = rocnb.read(
            copies if options else copies.drop(columns="family"), score=["A", "B"], count="none", **options
        )
        return verdict(study).get("crossing_specificity").exists

    assert sum(map(crossed, range(8))) >= 3
    assert not any(crossed(seed, cluster="family") for seed in range(8))


@pytest.mark.parametrize(
    ("other", "se", "outcome"),
    [
        (0.045, 0.02, Agreement.AGREES),
        (0.035, 0.02, Agreement.PRECISION),
        (0.01, 0.02, Agreement.DISAGREES),
        (0.05, 0.08, Agreement.DISAGREES),
        (-0.05, 0.02, Agreement.DISAGREES),
    ],
)
def test_crossing_the_level_of_the_test_is_not_a_disagreement(other, se, outcome):
    pair = difference(0.05, 0.02, ""), difference(other, se, "")
    assert of_differences(*pair, 0.95) is of_differences(*pair[::-1], 0.95) is outcome


def test_the_primary_measure_is_the_one_named_and_a_margin_changes_the_question():
    study = rocnb.example("simulated-last-point")
    checked = verdict(study, primary="binormal_auc")
    assert [line.row.measure for line in checked.comparisons[0].lines if line.primary] == ["binormal_auc"]
    assert "the empirical AUC favoured Reader 2" in caution(checked)
    named = verdict(study, primary="partial_auc", partial=(0.5, 1)).comparisons[0].lines[0]
    assert named.primary and named.row.setting["specificity"] == (0.5, 1)
    assert "showed non-inferiority" in prose(verdict(study, margin=0.03))
    assert not verdict(study, margin=0.3).disputed


def test_an_algorithm_is_compared_with_the_readers_as_its_report_does():
    study = rocnb.read(reference("simulated/ai_vs_readers.csv"), ai="AI")
    checked = verdict(study)
    assert (
        checked.comparisons[0].lines[0].row.value
        == rocnb.versus_readers(study).get("auc", "AI - readers").value
    )
    assert [cell for cell in checked.diagnostics.fits if cell[0] == "AI"] == [("AI", "")]
    assert caution(checked) == ""


def test_yes_no_results_get_no_curve():
    study = rocnb.example("simulated-yes-no")
    assert not verdict(study).rows and section_of(study) is None


@pytest.mark.parametrize("seed", range(12))
def test_tiny_and_odd_studies_read_cleanly(seed):
    rng = np.random.default_rng(seed)
    cuts = [(), (0.9, 0.99), (0.3, 0.6, 0.9), {"A": (0.8,), "B": (0.5, 0.9), "C": ()}][seed % 4]
    tests = "ABC" if seed % 4 == 3 else "ABC"[: rng.integers(1, 4)]
    truth = Population({name: rng.choice([0.3, 0.7, 0.999]) for name in tests}, cuts=cuts)
    study = truth.study(
        readers=int(rng.choice([1, 3])), diseased=int(rng.choice([4, 15])), non_diseased=12, seed=rng
    )
    section = section_of(study)
    checked = section.results if section else verdict(study)
    text = " ".join([section.caution, *map(repr, section.blocks)]) if section else ""
    assert not re.search(r"\bnan\b|\bNone\b(?! of)|\binf\b", text)
    assert all(one.method for one in checked)
    assert not any(
        one.value == 1 for one in checked.select("binormal_auc", reader=None) if not one.is_difference
    )


def test_a_primary_partial_auc_with_no_range_leaves_the_empirical_auc_to_judge_by():
    checked = verdict(rocnb.example("simulated-colonography"), primary="partial_auc")
    assert checked.comparisons[0].lines[0].row.measure == "auc" and "do not replace" in prose(checked)


def test_a_yes_no_test_beside_a_scored_one_is_not_called_unmeasured():
    rng, truth = np.random.default_rng(0), np.arange(200) % 2
    score = rng.normal(truth * 1.2)
    checked = verdict(two_tests(truth, score, (score > 1.2) * 1))
    assert checked.diagnostics.undetermined("B") and "not measured" not in caution(checked)
    assert "No curve could be fitted for test B" in prose(checked)


def test_the_partial_auc_is_not_the_whole_area_again():
    rng, truth = np.random.default_rng(1), np.arange(1200) % 2
    wide, narrow = (
        rng.normal(truth * np.hypot(1, sd) * z, 1 + truth * (sd - 1)) for sd, z in ((2.5, 0.8), (0.5, 1.05))
    )
    checked = verdict(two_tests(truth, wide, narrow))
    whole, *_, partial = checked.comparisons[0].lines
    assert partial.row.setting["specificity"] == (0.8, 1)
    assert (whole.conclusion, partial.conclusion) == (1, -1) and "partial AUC favoured test A" in caution(
        checked
    )


def test_curves_do_not_cross_where_one_has_no_observed_point():
    rng, truth = np.random.default_rng(1), np.arange(6000) % 2
    wide, steep = rng.normal(truth * 1.6, 1 + truth), rng.normal(truth * 2.6)
    grades = np.digitize(steep, [-0.5, 0.3, 1.2])  # the top grade has a specificity of 88%
    graded, measured = (Curve.from_scores(truth == 1, score) for score in (grades, wide))
    leads = graded.sensitivity_at(np.array([0.98, 0.8])) - measured.sensitivity_at(np.array([0.98, 0.8]))
    assert leads[0] < -0.1 and leads[1] > 0.1  # so the straight line up to its first point does cross
    assert not verdict(two_tests(truth, wide, grades)).get("crossing_specificity").exists


@pytest.mark.parametrize("intervals", ["default", "conventional"])
def test_the_partial_auc_is_adjusted_as_in_its_own_table(intervals):
    rng, truth = np.random.default_rng(2), np.repeat([0, 1], 40)
    scores = {
        name: rng.normal(shift * truth).round(1) for name, shift in zip("ABC", (0.6, 1.2, 2), strict=True)
    }
    study = rocnb.read(pd.DataFrame({"truth": truth, **scores}), score=list(scores))
    study = replace(study, conventional=intervals == "conventional")
    own = partial_aucs(study)
    rows = [
        line.row for one in verdict(study).comparisons for line in one.lines if line.row.measure == PARTIAL
    ]
    assert len(rows) == 3 and any(one.p_adjusted > one.p for one in rows)
    for one in rows:
        theirs = own.get(PARTIAL, one.test)
        assert (one.low, one.p_adjusted) == pytest.approx((theirs.low, theirs.p_adjusted))


def test_a_difference_that_no_other_method_confirms_is_not_called_in_line():
    checked = verdict(RATED.study(diseased=60, non_diseased=60, seed=1), primary="auc")
    first, *others = checked.comparisons[0].lines

    def judged(value, *agreements):
        claim = first._replace(row=replace(first.row, value=0.04, low=0.001, high=0.08), conclusion=1)
        lines = [
            line._replace(row=replace(line.row, value=value), conclusion=0, agreement=agreement)
            for line, agreement in zip(others, agreements, strict=True)
        ]
        return replace(checked, comparisons=(checked.comparisons[0]._replace(lines=(claim, *lines)),))

    near, far = (judged(value, *[Agreement.PRECISION] * 3) for value in (0.035, -0.01))
    for one in (near, far):
        assert unconfirmed(one) and "inconclusive" in prose(one) and "in line" not in prose(one)
    assert "similar" in prose(near) and "similar" not in prose(far)
    assert not unconfirmed(judged(0.035, Agreement.AGREES, Agreement.PRECISION, Agreement.PRECISION))


def test_repeated_lesions_do_not_make_a_fit_poor():
    patients = pd.DataFrame({"truth": np.arange(200) % 2, "patient": range(200)})
    latent = 1.3 * patients.truth + np.random.default_rng(1).normal(size=200)
    lesions = pd.concat([patients.assign(score=np.digitize(latent, [-0.5, 0, 0.5, 1, 1.5, 2]))] * 8)

    def poor(frame, **options):
        return verdict(rocnb.read(frame, **options)).diagnostics.poorly_fitted("binormal", "score")

    assert poor(lesions, ignore="patient") and not poor(lesions[:200])
    assert not poor(lesions, cluster="patient")

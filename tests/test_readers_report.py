"""The reader-study template: through the command line, and cell by cell on every kind of design."""

import re
from dataclasses import replace

import numpy as np
import pytest
from reporting import blocks, report_of
from support import reference, results, run

import rocnb
from rocnb.analysis.comparisons import against_margin
from rocnb.analysis.verdict import verdict
from rocnb.plots.reader_study import moves
from rocnb.plots.roc import average_curve, reader_curves
from rocnb.plots.style import square
from rocnb.report.blocks import Paragraph, Table
from rocnb.report.words import non_inferiority
from rocnb.resources import DATA
from rocnb.simulate import Population, table
from rocnb.text import Versus

RATED = Population({"A": 0.78, "B": 0.86}, cuts=(0.4, 0.7, 0.9))
STAKES = {"threshold": 3, "weight": 3, "prevalence": 0.2}


@pytest.fixture
def sections(tmp_path):
    """The text under each heading, or all of it under ""."""

    def execute(frame, **options):
        frame.to_csv(tmp_path / "reads.csv", index=False)
        report = report_of(tmp_path / "reads.csv", **options)
        prose = {title: blocks(report, title, Paragraph) for title in ["", *report.laid_out()]}
        return {title: " ".join(one.text for one in found) for title, found in prose.items()}

    return execute


def reads(truth=RATED, **design):
    return table(truth.study(**{"readers": 4, "seed": 1} | design))


def test_with_a_margin_the_answer_is_about_non_inferiority(sections):
    frame = reads(Population({"A": 0.8, "B": 0.8}, cuts=RATED.cuts))
    assert "inconclusive" in sections(frame)["Answer"]
    answer = sections(frame, margin=0.3)["Answer"]
    assert "non-inferiority to test A was shown" in answer and "inconclusive" not in answer


def test_the_readers_are_tallied_and_the_shares_of_variance_add_up(sections):
    frame = reads(readers=6)
    found, each = (
        sections(frame),
        rocnb.compare(rocnb.read(frame)).select("auc", Versus("B", "A"), reader=None),
    )
    ahead = len({one.reader for one in each if one.reader and one.value > 0})
    assert 3 < ahead < 6 and f"favoured test B for {ahead} of the 6 readers" in found["Area under the curve"]
    assert sum(map(int, re.findall(r"(\d+)%", found["Where the uncertainty comes from"]))) == 100


def test_no_table_lists_more_than_100_readers(tmp_path):
    reads(readers=101, diseased=8, non_diseased=8).to_csv(tmp_path / "reads.csv", index=False)
    tables = blocks(report_of(tmp_path / "reads.csv"), kind=Table)
    with_readers = [one for one in tables if any("R100" in cells for cells in one.rows)]
    assert len(with_readers) >= 3
    for one in with_readers:
        assert "first 100 readers" in one.note and not any("R101" in cells for cells in one.rows)


def test_a_primary_measure_with_no_estimate_is_refused():
    with pytest.raises(rocnb.InputError, match="partial AUC, has no estimate"):
        report_of(DATA / "simulated-colonography.csv", primary="partial_auc")


def test_the_first_screen_warns_of_a_yes_no_test_beside_ratings(sections):
    frame = reads()
    frame.loc[frame.test == "A", "score"] = (frame.score >= 3).astype(int)
    found = sections(frame)
    assert "understates" in found["Answer"] and "difference in AUC" not in " ".join(found.values())


def test_a_topic_that_is_added_again_takes_the_place_of_its_rows():
    report = report_of(example="simulated-yes-no")
    before = report.results.to_frame()
    report.add(rocnb.sections.auc)
    assert report.results.to_frame().equals(before)


def test_the_checks_judge_non_inferiority_as_the_answer_does():
    study = Population(dict.fromkeys("ABCDE", 0.8), cuts=RATED.cuts).study(readers=4, seed=1)
    lowest = min(one.low for one in rocnb.compare(study).differences[:4])
    margin = -max(one.low for one in rocnb.compare(study).differences[:4]) + 0.001  # just wide enough for one
    assert lowest < -margin < 0
    tested = against_margin(study, rocnb.compare(study), ["auc"], margin).quoted
    answer = non_inferiority(tested, "A", 0.95)
    assert "before adjustment" in answer and "was shown" not in answer
    assert not any(one.lines[0].conclusion for one in verdict(study, margin=margin).comparisons if one.margin)


def test_van_dyke_is_called_inconclusive(tmp_path):
    done = run("report", reference("public/vandyke.csv"), "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    said = " ".join(done.stdout.split()).replace("−", "-")  # as a pipe on Windows has it
    assert "0.0438 (95% CI -0.0004 to 0.0880; p = 0.052)" in said
    assert "inconclusive" in said
    assert "no difference" not in (tmp_path / "report.html").read_text(encoding="utf-8").lower()
    first = results(tmp_path).query("measure == 'auc' and test == '2 - 1'").iloc[0]
    assert (first.estimate, first.df, first.p) == pytest.approx((0.0438, 15.2597, 0.05167), abs=1e-4)


def test_the_explorer_in_a_report_moves_to_the_studys_own_numbers(tmp_path, offline_page):
    done = run("report", "--example", "simulated-yes-no", "--weight", 3, "--prevalence", 0.5, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "sensitivity" in done.stdout
    offline_page.goto((tmp_path / "report.html").as_uri())
    explorer = offline_page.locator(".rocnb-explorer[data-ready]")
    assert "+0.068" in explorer.locator(".readout").inner_text()
    slider = explorer.locator("input[name=prevalence]")
    while slider.get_attribute("aria-valuetext") != "5%" and slider.input_value() != "0":
        slider.press("ArrowLeft")
    assert "−0.086" in explorer.locator(".readout").inner_text()


def test_a_reader_with_no_diseased_cases_is_refused_and_nothing_is_written(tmp_path):
    reads().query("not (reader == 'R2' and test == 'B' and truth == 1)").to_csv(
        tmp_path / "x.csv", index=False
    )
    done = run("report", tmp_path / "x.csv", "-o", tmp_path / "out")
    assert done.returncode == 2 and re.search('reader "?R2.*test "?B', done.stderr)
    assert not (tmp_path / "out").exists()


THREE = replace(RATED, auc={"A": 0.7, "B": 0.72, "C": 0.9})


@pytest.mark.parametrize(
    ("frame", "options", "wanted"),
    [
        (
            reads(blocks=2),
            {"fixed": "cases"},
            {"Participants": "2 blocks", "Answer": "these cases only"},
        ),
        (
            reads(missing=0.1),
            {"margin": 0.2},
            {"Participants": "not imputed", "Non-inferiority": "was shown for test B"},
        ),
        (
            reads(THREE).query("(test == 'A') == (case % 2 == 0)"),
            STAKES,
            {
                "Participants": "partly paired",
                "Area under the curve": "showed a difference",
                "Methods": "Holm",
            },
        ),
        (
            reads().query("(test == 'A') == (reader < 'R3')"),
            STAKES | {"primary": "net_benefit"},
            {
                "Participants": "used one test",
                "Answer": "prevalence of 20%",
            },
        ),
        (
            reads(lesions=2).assign(group=lambda rows: np.where(rows.reader < "R3", "junior", "senior")),
            {"threshold": 3, "primary": "specificity"},
            {
                "Sensitivity and specificity": "specificity (positive if ≥ 3)",
                "Subgroups": "between the groups, “senior” minus “junior”",
                "Methods in detail": "each cluster",
            },
        ),
        (
            reads().query("test == 'A'"),
            {"threshold": 3},
            {"Answer": "single readers ranged", "": "summary sensitivity"},
        ),
        (
            reads(),
            {"primary": "partial_auc", "partial": [0.2, 1]},
            {"Answer": "20% to 100%", "Partial AUC": "passes the last"},
        ),
        (reads(diseased=100), {"primary": "binormal_auc"}, {"Answer": "average binormal AUC was"}),
        (
            reads().assign(score=lambda rows: rows.truth),
            {},
            {"Answer": "sensitivity was 100.0%", "Net benefit": "no break-even weight"},
        ),
    ],
    ids=[
        "split-plot",
        "missing",
        "partly-paired",
        "nested",
        "groups",
        "one-test",
        "partial",
        "fitted",
        "perfect",
    ],
)
def test_each_design_and_option_is_described(sections, frame, options, wanted):
    found = sections(frame, **options)
    for title, words in wanted.items():
        assert words in found[title]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (reads(), {"weight": 3}, "--weight cannot apply"),
        (reads(), {"prevalence": 0.1}, "--prevalence cannot apply"),
        (reads(), {"primary": "sensitivity"}, "--threshold"),
        (reads(), {"threshold": "A=3"}, 'no cut-off for "B"'),
        (reads(), {"threshold": 3, "weight": 3, "primary": "net_benefit"}, "both --weight and --prevalence"),
        (reads(), {"primary": "ai_minus_readers"}, "--ai"),
        (reads().query("test == 'A'"), {"margin": 0.05}, "only one test"),
        (reads(replace(RATED, cuts=(0.8,))), {"primary": "binormal_auc"}, "needs a curve"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(sections, frame, options, message):
    with pytest.raises(rocnb.InputError, match=message):
        sections(frame, **options)


def test_the_averaged_curve_has_the_averaged_area_and_every_point_is_drawn():
    study = RATED.study(readers=4, seed=1)
    average_curve(ax := square(), study, "B", "Average")
    x, y = ax.lines[-1].get_data()
    assert np.trapezoid(y, x) == pytest.approx(rocnb.compare(study).get("auc", "B").value, abs=0.001)
    _, truth, score = study.reads("B", "R2")
    reader_curves(ax := square(), study, "B")
    drawn = ax.lines[1].get_xydata().tolist()
    assert all([np.mean(score[~truth] >= cut), np.mean(score[truth] >= cut)] in drawn for cut in (2, 3, 4))


def test_arrows_run_from_the_reference_to_the_new_test():
    study = rocnb.example("simulated-yes-no")
    (ax,) = moves(study, rocnb.net_benefit(study)).axes
    ends = [
        (np.mean(call[~truth]), np.mean(call[truth]))
        for _, truth, call in (study.reads(test, "R05") for test in study.tests)
    ]
    assert len(ax.texts) == 17
    assert any(np.allclose([arrow.xyann, arrow.xy], ends) for arrow in ax.texts)

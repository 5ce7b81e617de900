"""The summary report: what it says, what it draws, and that it runs."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reporting import blocks, report_of, short_and_true, summary, text
from support import reference, results, run

import rocnb
from rocnb.plots.summary_roc import overview
from rocnb.report.blocks import Figure
from rocnb.report.outline import CHECKLIST
from rocnb.simulate import Population, table

SPREAD = [(45, 5, 30, 70), (30, 22, 4, 93), (40, 10, 12, 80), (25, 26, 3, 99), (48, 3, 44, 61)]


def saved(folder, rows, **columns):
    names = [f"S{i}" for i in range(len(rows))]
    frame = pd.DataFrame(rows, columns=["tp", "fn", "fp", "tn"]).assign(**{"study": names} | columns)
    frame.to_csv(folder / "counts.csv", index=False)
    return folder / "counts.csv"


def test_the_command_reports_zero_cells_uncorrected(tmp_path):
    done = run("report", reference("awkward/zero_cells.csv"), "--prevalence", 0.1, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    page, found = (tmp_path / "out" / "report.html").read_text(encoding="utf-8"), results(tmp_path / "out")
    assert "84.2%" in done.stdout and "boundary" in page and "∞" in page
    assert found.query("measure == 'sensitivity' and reader == 'A'").estimate.eq(1).all()


def test_readers_follow_stard_and_have_none_of_a_reviews_sections():
    report = short_and_true(report_of(example="simulated-counts"))
    assert "STARD" in text(report, CHECKLIST) and "PRISMA" not in text(report)
    assert not {"summary_dor", "funnel_test"} & {one.measure for one in report.results}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([(8, 2, 3, 17), (9, 1, 0, 20)], "at least three"),
        ([(20, 0, 0, 30), (25, 0, 0, 31), (9, 0, 0, 12)], "exact interval"),
        ([(40, 10, 10, 90)] * 4, "share their cases"),
        ([(45, 5, 3, 97), (30, 20, 30, 70), (40, 10, 12, 88), (25, 26, 40, 60), (49, 1, 1, 90)], "one curve"),
    ],
)
def test_what_would_mislead_is_on_the_first_screen(rows, said, tmp_path):
    report = short_and_true(report_of(saved(tmp_path, rows)))
    assert said in summary(report) and "area under" not in summary(report)


def test_groups_too_small_to_compare_are_said_to_be(tmp_path):
    assert "not compared" in text(report_of(saved(tmp_path, SPREAD[:3], group=list("abc"))), "Subgroups")


@pytest.mark.parametrize(
    ("more", "sides"),
    [([], 2), ([(12, 30, 0, 40)], 1), ([(12, 30, 0, 40), (30, 0, 9, 0)], 0)],
)
def test_the_curve_is_called_extrapolated_only_where_it_is(more, sides, tmp_path):
    said = text(report_of(saved(tmp_path, SPREAD + more)), "Summary accuracy")
    assert ("extrapolated" in said) == bool(sides)
    assert said.count("below") + said.count("above") == sides


def test_a_reader_study_keeps_its_summary_curve_in_the_supplement(tmp_path):
    readers = Population({"CT": 0.85}).study(readers=5, diseased=40, non_diseased=60, seed=1)
    table(readers).to_csv(tmp_path / "reads.csv", index=False)
    report, title = report_of(tmp_path / "reads.csv", threshold=1), "The readers’ summary ROC curve"
    assert blocks(report, title, Figure) and not blocks(report, title, main=True)
    assert report.results.get("summary_sensitivity").exists


def test_the_curve_is_solid_only_across_the_rows_and_the_average_is_beside_it():
    counts = rocnb.example("simulated-counts")
    rates, found = counts.fp / (counts.fp + counts.tn), counts.tp / (counts.tp + counts.fn)
    lines = {one.get_label(): one.get_xydata() for one in overview(rocnb.summary_roc(counts)).axes[0].lines}
    assert lines["Summary curve"][[0, -1], 0] == approx([rates.min(), rates.max()])
    assert lines["Average point"][0] == approx(np.array([rates.mean(), found.mean()]))

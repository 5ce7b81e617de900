"""What goes to a journal beside the text: Table 1, the figure files, curves.csv and the references."""

import re

import docx
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx
from reporting import blocks, report_of
from scipy import stats
from support import reference

import rocnb
from rocnb.plots import fonts
from rocnb.plots.distributions import distributions
from rocnb.plots.style import axes
from rocnb.report.blocks import Figure, Table
from rocnb.report.curves_file import every_point
from rocnb.simulate import Population
from rocnb.stats.curve import Curve
from rocnb.study import Scale
from rocnb.styles import STYLES

PANCREAS = {"truth": "diagnosis", "positive": 3, "negative": [1, 2], "score": "LYVE1"}
UNASSIGNED = "\U0003fff0"  # so no font has it


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, rng, truth = tmp_path_factory.mktemp("files"), np.random.default_rng(1), np.arange(80) % 2
    frame = pd.DataFrame({"truth": truth, "iron": rng.normal(20 - 4 * truth, 4).round(1)})
    frame.to_csv(folder / "data.csv", index=False)
    options = {"score": "iron", "lower": "iron", "label": f"iron=Fe{UNASSIGNED}", "style": "radiology"}
    return frame, report_of(folder / "data.csv", **options, output=str(folder / "report")), folder / "report"


def test_table_1_is_by_reference_standard_and_by_set():
    file = reference("public/studies/pancreas.csv")
    asked = {"describe": ["age", "sex", "sample_origin"], "label": ["sex:1=Male"], "unit": ["age=years"]}
    report = report_of(file, **PANCREAS, **asked, validation="patient_cohort = Cohort2")
    lines = {line[0].strip(): line[1:] for line in blocks(report, kind=Table, main=True)[0].rows}
    for start, (_, cohort) in zip((0, 3), pd.read_csv(file).groupby("patient_cohort"), strict=True):
        classes = cohort[cohort.diagnosis == 3], cohort[cohort.diagnosis != 3]
        for place, own in enumerate(classes, start):
            low, median, high = own.age.quantile([0.25, 0.5, 0.75])
            assert lines["Age (years)"][place] == f"{median:.0f} ({low:.0f} to {high:.0f})"
            assert lines["Male"][place] == f"{own.sex.sum()} ({own.sex.mean():.0%})"
            assert lines["2"][place].split()[0] == str((own.sample_origin == 2).sum())
        p = stats.fisher_exact(pd.crosstab(cohort.sex, cohort.diagnosis == 3)).pvalue
        assert float(lines["Sex"][start + 2]) == approx(p, abs=0.005)
    assert "1" in lines  # a label for one column's code leaves another's alone


def test_curves_csv_has_every_cut_off_in_the_users_units(written):
    frame, report, folder = written
    points = pd.read_csv(folder / "curves.csv").query("curve == 'empirical'")
    assert set(points.test) == {"iron"} and set(points.cutoff.dropna()) == set(frame.iron)
    for one in points[1:].itertuples():
        positive = frame.eval(f"iron {one.positive_if} {one.cutoff}")
        assert (one.tp, one.fp) == (positive[frame.truth == 1].sum(), positive[frame.truth == 0].sum())
    for curve, own in pd.read_csv(folder / "curves.csv").groupby("curve"):
        area = report.results.get("auc" if curve == "empirical" else f"{curve}_auc").value
        assert np.trapezoid(own.sensitivity, 1 - own.specificity) == approx(area, abs=0.001)


def test_curves_csv_has_each_reader_and_their_average():
    study = Population({"A": 0.75, "B": 0.85}).study(readers=3, seed=1)
    points, aucs = every_point(study, [], {}), rocnb.compare(study)
    lines = points.groupby(["test", "reader"])
    assert len(lines) == 8
    for (test, reader), own in lines:
        area = np.trapezoid(own.sensitivity, 1 - own.specificity)
        assert area == approx(aucs.get("auc", test, reader=reader).value, abs=0.001)


def test_the_main_figures_come_as_the_journal_asks(written):
    _, report, folder = written
    (file,) = folder.glob("figures/*.tiff")
    with Image.open(file) as image:
        assert (image.mode, image.info["dpi"]) == ("RGB", (1200, 1200))
        assert image.width / 1200 * 25.4 == approx(86, abs=0.05)
    blocks(report, kind=Figure, main=True)[0].save(folder, "one", STYLES["lancet"].artwork)
    width = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", (folder / "one.pdf").read_bytes())[1]
    assert float(width) / 72 * 25.4 == approx(107)


def test_every_listed_reference_is_in_the_ris_file(written):
    _, report, folder = written
    records = (folder / "references.ris").read_bytes().decode().split("ER  - ")[:-1]
    for listed, record in zip(blocks(report, "References"), records, strict=True):
        assert re.search(r"TI  - (.*)\r", record)[1] in listed.text and "TY  - GEN" not in record


def test_letters_that_no_font_has_are_not_printed_as_boxes_without_a_word(written):
    said = [one.text for one in docx.Document(written[2] / "report.docx").paragraphs[:4]]
    assert any("No font" in text and UNASSIGNED in text for text in said)


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("name", ["血清蛋白", "グレード", "종양 표지자"])
def test_east_asian_names_are_drawn_with_a_font_that_has_them(name):
    figure = plt.figure()
    figure.suptitle(name)
    if fonts.lend_fonts(figure):
        pytest.skip("no such font is installed")
    figure.canvas.draw()


@pytest.mark.parametrize("zeros", [0, 40])
@pytest.mark.parametrize("spread", [0.2, 3])
def test_a_distribution_shows_every_case_and_is_not_one_bar(zeros, spread):
    rng, truth = np.random.default_rng(1), np.arange(400) % 2 == 1
    score = rng.lognormal(truth * spread, spread)
    score[:zeros], score[-1] = 0, 1e9
    distributions(ax := axes(None), Curve.from_scores(truth, score), Scale())
    for bars in ax.patches:
        shares = abs(bars.get_data().values)
        assert shares.sum() == approx(100) and shares.max() < 40

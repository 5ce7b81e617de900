"""The simulated films, and a class's reads of them."""

import numpy as np
import pytest
from scipy import stats
from support import results, run

from rocnb import InputError
from rocnb.course import contents, site
from rocnb.course.pages import page
from rocnb.course.reader import classroom, films
from rocnb.course.reader.meeting import ClassStudy


def auc(ill, well):
    return stats.mannwhitneyu(ill, well).statistic / (len(ill) * len(well))


def test_the_model_observer_gets_an_auc_near_08_on_these_films_and_on_others():
    ill, well = ([one for one in films.session() if bool(one.nodule) == kind] for kind in (True, False))
    assert (len(ill), len(well)) == (20, 20)
    assert auc(*([one.score for one in group] for group in (ill, well))) == pytest.approx(0.8, abs=0.02)
    rng = np.random.default_rng(7)
    fresh = [[films.film(rng, contrast).score for _ in range(60)] for contrast in (films.CONTRAST, 0)]
    assert auc(*fresh) == pytest.approx(0.8, abs=0.08)

    # The prompt is fallible in all three ways, as lesson 6 says.
    marks = [np.hypot(*np.subtract(one.prompt, one.nodule)) for one in ill if one.prompt]
    assert (len(marks), sum(off < 18 for off in marks), sum(bool(one.prompt) for one in well)) == (14, 13, 4)


def test_the_films_of_this_edition_never_change():
    """Saved reads and class files depend on it. If they must, raise EDITION."""
    truth = "".join(str(int(bool(one.nodule))) for one in films.session())
    assert (films.EDITION, truth) == (1, "1110100011110101101010001100000000110111")


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    """Sixty students' files. One gave every film a 3, one used only 1 and 5, and one never sent for CT."""
    folder = tmp_path_factory.mktemp("class")
    tables = [table.drop(columns="reader") for _, table in classroom.simulated_class(60).groupby("reader")]
    tables[:3] = (
        tables[0].assign(score=3),
        tables[1].assign(score=1 + 4 * tables[1].call),
        tables[2].assign(call=0),
    )
    for number, table in enumerate(tables):
        table.to_csv(folder / f"reads-{number:06}.csv", index=False, lineterminator="\r\n")
    areas = {
        test: np.mean(
            [auc(*(t.score[(t.test == test) & (t.truth == ill)] for ill in (1, 0))) for t in tables]
        )
        for test in classroom.TESTS
    }
    return folder, areas


def test_sixty_students_files_make_one_report(handed_in, tmp_path):
    folder, areas = handed_in
    done = run("report", folder, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    rows = results(tmp_path).query("measure == 'auc'")
    assert rows.reader.nunique() == 60 + 1 and (tmp_path / "report.docx").exists()
    overall = rows[rows.reader == ""].groupby("test").estimate.first()
    assert dict(overall) == pytest.approx(
        areas | {"prompted - unaided": areas["prompted"] - areas["unaided"]}
    )


def test_the_pack_shows_the_classs_own_study_and_names_nobody(handed_in):
    folder, areas = handed_in
    (notebook,) = site._run_together([contents.OWN_STUDY], folder).values()
    html = page(notebook)
    assert "In our class, 60 people" in html
    assert f"{areas['unaided']:.3f} unaided and {areas['prompted']:.3f} with the prompt" in html
    assert "reads-0" not in html and str(folder) not in html


def test_a_folder_that_is_not_a_classs_reads_is_refused_plainly(handed_in, tmp_path):
    one = (handed_in[0] / "reads-000005.csv").read_bytes()
    (tmp_path / "reads-000005.csv").write_bytes(one)
    done = run("site", tmp_path / "site", "--reads", tmp_path)
    assert done.returncode == 2 and "two or more students" in done.stderr
    (tmp_path / "reads-000005 (1).csv").write_bytes(one)
    with pytest.raises(InputError, match="is an exact copy"):
        ClassStudy(tmp_path)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda text: text, 'is an exact copy of "a.csv".\nRemove one.\n'),
        (lambda text: text.replace("unaided,3", "unaided,three", 1), "leave those results out.\n"),
        (lambda text: text + text.splitlines()[3], "Keep one row for each.\n"),
    ],
    ids=["copy", "word", "repeated row"],
)
def test_a_refusal_advises_no_option_that_the_site_command_lacks(handed_in, tmp_path, change, advice):
    one = (handed_in[0] / "reads-000005.csv").read_text()
    (tmp_path / "a.csv").write_text(one)
    (tmp_path / "b.csv").write_text(change(one))
    with pytest.raises(InputError) as caught:
        ClassStudy(tmp_path)
    assert advice in str(caught.value) and "--" not in str(caught.value)

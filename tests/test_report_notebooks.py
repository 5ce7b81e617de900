"""The notebook in a report's folder, as its author edits it; and the folders that reports go to."""

import shutil
import subprocess
import sys
import zipfile

import docx
import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from support import ROOT, results, run

from rocnb.options import Settings
from rocnb.report import kernel
from rocnb.report.run import make_report
from rocnb.simulate import Population, table

EARLIER = ROOT / "tests" / "fixtures" / "report-0.2.0"


def write_data(path, seed=1):
    path.parent.mkdir(exist_ok=True)
    data = table(Population({"A": 0.8}, cuts=(0.3, 0.6, 0.8, 0.9)).study(seed=seed))
    data[["case", "truth", "score"]].to_csv(path, index=False)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    write_data(project / "data.csv")
    done = run("report", "data.csv", "--threshold", 3, cwd=project)
    assert done.returncode == 0, done.stderr
    return project


@pytest.fixture
def out(made, tmp_path):
    return shutil.copytree(made, tmp_path / "project") / "data-report"


def opened(out):
    return nbformat.read(out / "report.ipynb", as_version=4)


def edit(notebook, old, new):
    (cell,) = (cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source)
    cell.source = cell.source.replace(old, new)


def run_all(notebook, out):
    """What the cells show, in one kernel. An error does not stop the later cells."""
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": out}}).execute()
    outputs = [one for cell in notebook.cells for one in cell.get("outputs", [])]
    return [one.get("evalue") or one.get("data", {}).get("text/plain", "") for one in outputs]


def cutoff(out):
    return results(out).query("measure == 'tp'").setting.iloc[0]


def test_the_one_cell_of_settings_is_the_one_that_counts(out):
    notebook = opened(out)
    tagged = [
        cell for cell in notebook.cells if any("parameters" in tag for tag in cell.metadata.get("tags", []))
    ]
    assert len(tagged) == 1 and "breast-cytology" not in tagged[0].source and cutoff(out) == "cutoff=>= 3"
    edit(notebook, 'threshold = ["3"]', "threshold = 4")
    edit(notebook, '# report.write("Inconclusive', 'report.write("Inconclusive')
    assert "report.docx" in run_all(notebook, out)[-1]
    assert cutoff(out) == "cutoff=>= 4" and "- '4'" in (out / "settings.yaml").read_text()
    assert any("Four scans" in one.text for one in docx.Document(out / "report.docx").paragraphs)


def test_papermill_keeps_the_studys_own_settings(out):
    before = results(out), (out / "settings.yaml").read_bytes()
    command = [sys.executable, "-m", "papermill", "report.ipynb", "out.ipynb", "-p", "output", "."]
    subprocess.run(command, cwd=out, check=True, capture_output=True)
    pd.testing.assert_frame_equal(results(out), before[0])
    assert (out / "settings.yaml").read_bytes() == before[1]


def test_a_corrected_typo_and_the_authors_own_variables_do_not_spoil_a_second_run(out):
    first, second = opened(out), opened(out)
    edit(first, "prevalence = None", "prevalance = 0.2")
    edit(second, "prevalence = None", "prevalence = 0.2")
    own = nbformat.v4.new_code_cell("scores = groups = [1, 2]")
    second.cells = [*first.cells[:4], own, *second.cells]
    for number, cell in enumerate(second.cells):
        cell.id = f"cell-{number}"
    shown = run_all(second, out)
    assert 'Did you mean "prevalence"' in shown[0] and "report.docx" in shown[-1]
    assert results(out).setting.str.contains("prevalence=0.2").any()


def test_a_notebook_left_open_does_not_undo_a_newer_report(out):
    stale = opened(out)
    assert run("report", "data.csv", "--threshold", 4, cwd=out.parent).returncode == 0
    before = snapshot(out)
    assert "newer than this notebook" in run_all(stale, out)[-1]
    assert snapshot(out) == before and cutoff(out) == "cutoff=>= 4"


@pytest.mark.parametrize(("option", "n"), [("where", 59), ("validation", 29)])
def test_only_the_settings_file_holds_a_condition_on_an_identifier(tmp_path, option, n):
    cases = pd.DataFrame({"patient_id": range(1234537, 1234597), "truth": [0, 1] * 30})
    cases.assign(score=cases.index % 7 + 2 * cases.truth).to_csv(tmp_path / "data.csv", index=False)
    condition = "patient_id != 1234567" if option == "where" else "patient_id > 1234567"
    done = run("report", "data.csv", f"--{option}", condition, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    out = tmp_path / "data-report"
    before = results(out)
    assert before.query("measure == 'auc'").n.iloc[0] == n
    with zipfile.ZipFile(out / "report.docx") as word:
        assert not any(b"1234567" in word.read(name) for name in word.namelist())
    assert [path.name for path, held in snapshot(out).items() if b"1234567" in held] == ["settings.yaml"]

    assert "report.docx" in run_all(notebook := opened(out), out)[-1]
    pd.testing.assert_frame_equal(results(out), before)
    assert "1234567" not in nbformat.writes(notebook) and condition in (out / "settings.yaml").read_text()
    (out / "settings.yaml").unlink()
    assert "Put the report’s settings.yaml beside the notebook" in run_all(opened(out), out)[0]


def test_another_study_with_the_same_file_name_does_not_replace_the_report(out):
    write_data(out.parent / "b" / "data.csv", seed=2)
    before = snapshot(out)
    refused = run("report", "b/data.csv", "-o", out, cwd=out.parent)
    assert refused.returncode == 2 and "other data" in refused.stderr
    assert "data-report-2" in run("report", "b/data.csv", cwd=out.parent).stdout
    assert snapshot(out) == before


def test_data_that_change_during_a_run_give_one_checksum(tmp_path, monkeypatch):
    write_data(tmp_path / "data.csv")
    execute = kernel.run

    def changing(*arguments, **options):
        write_data(tmp_path / "data.csv", seed=2)
        return execute(*arguments, **options)

    monkeypatch.setattr(kernel, "run", changing)
    done = make_report(Settings.of(data=tmp_path / "data.csv", output=tmp_path / "out"))
    for name in ("settings.yaml", "report.html"):
        assert done.checksum in (done.folder / name).read_text(encoding="utf-8")
    assert str(tmp_path) not in (done.folder / "report.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize("edited", [False, True])
def test_a_folder_from_0_2_0_is_made_again_from_its_settings_unless_its_notebook_was_edited(tmp_path, edited):
    out = shutil.copytree(EARLIER, tmp_path / "project") / "study-report"
    earlier = results(out)
    if edited:
        notebook = opened(out)
        notebook.cells.append(nbformat.v4.new_markdown_cell("My own remark"))
        nbformat.write(notebook, out / "report.ipynb")
    before = snapshot(out)
    done = run("report", "--settings", out / "settings.yaml", "-o", out)
    if edited:
        assert done.returncode == 2 and "report.ipynb" in done.stderr and snapshot(out) == before
        return
    assert done.returncode == 0, done.stderr
    old, new = (
        each.query("measure in ['auc', 'tp', 'fp']").groupby("measure").estimate.first()
        for each in (earlier, results(out))
    )
    assert new.tolist() == pytest.approx(old.tolist()) and "rocnb.Report" in (out / "report.ipynb").read_text(
        encoding="utf-8"
    )

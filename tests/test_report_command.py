"""`rocnb report` as a user runs it: its folder, its refusals, reproducing, batches and stopping."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import docx
import nbformat
import pandas as pd
import psutil
import pytest
from support import ROOT, kernels, results, run, shell_status

from rocnb.report import ownership, templates
from rocnb.simulate import Population

CYTOLOGY = ["--truth", "diagnosis", "--positive", "malignant", "--score", "radius"]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A project folder with its data and one report, made where the locale is not UTF-8."""
    project = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "data" / "breast-cytology.csv", project / "study.csv")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
            patch.setenv(name, value)
        done = run("report", "study.csv", *CYTOLOGY, "--threshold", 15, "-o", "out {0}", cwd=project)
    assert (done.returncode, done.stderr) == (0, "")
    return project, done.stdout


@pytest.fixture
def out(made, tmp_path):
    """That report, in a copy of the project that was moved elsewhere."""
    return shutil.copytree(made[0], tmp_path / "moved") / "out {0}"


def test_it_prints_the_answer_and_writes_every_file(made, out):
    auc = results(out).query("measure == 'auc'").iloc[0]
    assert f"{auc.estimate:.3f} (95% CI {auc.low:.3f} to {auc.high:.3f})" in made[1]
    assert made[1].strip().endswith("report.html")
    names = {path.name for path in out.iterdir()} - {ownership.LEDGER}
    assert names == {
        "report.html",
        "report.docx",
        "report.ipynb",
        "results.csv",
        "curves.csv",
        "references.ris",
        "settings.yaml",
        "figures",
    }
    assert {path.suffix for path in (out / "figures").iterdir()} == {".svg", ".png"}


def test_the_page_opens_from_disk_with_its_figures(out, offline_page):
    offline_page.goto((out / "report.html").as_uri())
    widths = offline_page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == len(list(out.glob("figures/*.svg"))) and all(widths)


def test_its_settings_reproduce_the_results_exactly(out):
    assert run("report", "--settings", out / "settings.yaml", "-o", out.parent / "again").returncode == 0
    assert (out.parent / "again" / "results.csv").read_bytes() == (out / "results.csv").read_bytes()


def test_edited_settings_are_used_and_kept_and_changed_data_are_noticed(out):
    settings, data = out / "settings.yaml", out.parent / "study.csv"
    mine = settings.read_text(encoding="utf-8") + "title: Second look  # asked for in review\n"
    settings.write_text(mine, encoding="utf-8")
    pd.read_csv(data).iloc[1:].to_csv(data, index=False)
    done = run("report", "--settings", settings, "-o", out)
    assert done.returncode == 0 and "checksum differs" in done.stdout
    assert settings.read_text(encoding="utf-8") == mine
    assert "<h1>Second look</h1>" in (out / "report.html").read_text(encoding="utf-8")


def test_the_executed_notebook_runs_again_in_its_folder(out):
    before = results(out)
    (out / "results.csv").unlink()
    command = [sys.executable, "-m", "papermill", "report.ipynb", "again.ipynb"]
    subprocess.run(command, cwd=out, check=True, capture_output=True)
    pd.testing.assert_frame_equal(results(out), before)


@pytest.mark.parametrize("name", ["report.ipynb", "report.docx"])
def test_an_edited_report_is_never_overwritten(out, name):
    if name == "report.ipynb":
        notebook = nbformat.read(out / name, as_version=4)
        notebook.cells.append(nbformat.v4.new_markdown_cell("My own remark"))
        nbformat.write(notebook, out / name)
    else:
        document = docx.Document(out / name)
        document.add_paragraph("My own remark")
        document.save(out / name)
    before = snapshot(out)
    done = run("report", out.parent / "study.csv", *CYTOLOGY, "-o", out)
    assert done.returncode == 2 and name in done.stderr
    assert snapshot(out) == before


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--truth", "diagnosis", "--positive", "malignant", "--score", "radus"], "radius"),
        ([*CYTOLOGY, "--fixed", "readers"], "--fixed"),
        ([*CYTOLOGY, "--primary", "net_benefit"], "--primary"),  # refused from inside the notebook
        ([*CYTOLOGY, "--truth", "texture"], "--truth"),
        ([*CYTOLOGY, "--colour", "red"], "--colour"),
    ],
)
def test_a_mistake_gets_a_plain_refusal_and_changes_nothing(out, options, named):
    before = snapshot(out.parent)
    done = run("report", out.parent / "study.csv", *options, "-o", out)
    assert done.returncode == 2 and named in done.stderr
    assert "Traceback" not in done.stderr and len(done.stderr.splitlines()) < 8
    assert snapshot(out.parent) == before


def test_one_failure_in_a_batch_does_not_stop_the_rest(tmp_path):
    (tmp_path / "a.yaml").write_text("data: absent.csv")
    (tmp_path / "b.yaml").write_text("example: halligan-five-point")
    done = run("report", "--settings", "a.yaml", "b.yaml", "b.yaml", "-o", "all", cwd=tmp_path)
    assert done.returncode == 2 and "absent.csv" in done.stderr and "2 of 3" in done.stdout
    assert sorted(path.parent.name for path in tmp_path.glob("all/*/report.html")) == ["b", "b-2"]
    assert not (tmp_path / "all" / "a").exists()


# The first cell never ends, so that no computer is fast enough to finish the report before the signal.
STALL = """
import os, pathlib, time

def stall(cell):
    if cell.store_history:  # and not what the kernel runs as it starts
        pathlib.Path(os.environ["IPYTHONDIR"], "stalled").touch()
        time.sleep(600)

get_ipython().events.register("pre_run_cell", stall)
"""


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C to a POSIX process group")
@pytest.mark.parametrize(("files", "in_a_cell"), [(1, False), (1, True), (2, True)])
def test_ctrl_c_leaves_no_kernel_and_no_folder(tmp_path, tmp_path_factory, monkeypatch, files, in_a_cell):
    ipython = tmp_path_factory.mktemp("ipython")
    monkeypatch.setenv("IPYTHONDIR", str(ipython))
    (ipython / "profile_default" / "startup").mkdir(parents=True)
    (ipython / "profile_default" / "startup" / "stall.py").write_text(STALL)
    (tmp_path / "a.yaml").write_text("example: breast-cytology")
    command = [sys.executable, "-m", "rocnb", "report", "--settings", *["a.yaml"] * files]
    process = psutil.Popen(command, cwd=tmp_path, start_new_session=True, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not (
        (ipython / "stalled").exists() if in_a_cell else any(kernels(process))
    ):
        time.sleep(0.05)
    started = list(kernels(process))
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    assert started and (shell_status(process), errors) == (130, "Stopped.\n")
    running = psutil.wait_procs(started, timeout=60)[1]
    assert [kernel for kernel in running if kernel.status() != psutil.STATUS_ZOMBIE] == []
    assert [path.name for path in tmp_path.iterdir()] == ["a.yaml"]


@pytest.mark.parametrize("template", templates.TEMPLATES)
def test_every_template_runs_under_plain_papermill(template, tmp_path):
    parameters = ["-p", "output", "made", "-p", "level", "0.9"]
    command = [sys.executable, "-m", "papermill", templates.path(template), "run.ipynb", *parameters]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    page = (tmp_path / "made" / "report.html").read_text(encoding="utf-8")
    assert "90% CI" in page and "95% CI" not in page


NAMES = ["<script>alert(1)</script>", "=1+1", "$x$ {0} $\\frac{$", "*a*", "_b", "../c"]


@pytest.mark.parametrize("template", templates.TEMPLATES)
def test_names_stay_text_and_nothing_private_is_reported(template, tmp_path, offline_page):
    population = Population({"a": 0.8} if template == "summary" else {"a": 0.75, "b": 0.85})
    study = population.study(readers=1 if template == "accuracy" else 6, seed=3)
    table = pd.DataFrame(
        {
            "case": [f"MRN{case:05}" for case in study.case],
            "truth": study.truth[study.case].astype(int),
            "reader": [NAMES[reader] for reader in study.reader],
            "test": [NAMES[test + 1] for test in study.test],
            "score": study.score,
            "ward notes": "SECRET",
        }
    )
    options = {"algorithm": ["--ai", NAMES[0]]}.get(template, [])
    if template == "summary":
        table["score"] = (table.score > table.score.median()).astype(int)
    elif template == "algorithm":
        table = table[table.test == NAMES[1]]
    elif template == "findings":
        table, options = table.rename(columns={"test": "sign"}), ["--finding", "sign"]
    table.to_csv(tmp_path / "{0} $x$.csv", index=False)
    done = run(
        "report", tmp_path / "{0} $x$.csv", "--title", " ".join(NAMES), *options, "-o", tmp_path / "out"
    )
    assert (done.returncode, done.stderr) == (0, "") and template in done.stdout

    out = tmp_path / "out"
    offline_page.on("dialog", lambda dialog: pytest.fail("a name ran as a script"))
    offline_page.goto((out / "report.html").as_uri())
    assert offline_page.inner_text("h1") == " ".join(NAMES)
    assert NAMES[2] in offline_page.text_content("main").replace(" ".join(NAMES), "")
    assert docx.Document(out / "report.docx").paragraphs[0].text == " ".join(NAMES)
    assert not results(out).select_dtypes(exclude="number").stack().str.startswith("=").any()
    notebook = nbformat.read(out / "report.ipynb", as_version=4)
    shown = [
        o.data.get("text/html", "") for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o
    ]
    assert NAMES[0] not in "".join(shown)

    with zipfile.ZipFile(out / "report.docx") as word:
        texts = [word.read(name) for name in word.namelist() if name.endswith(".xml")]
    texts += [
        path.read_bytes() for path in [out / "report.html", out / "results.csv", *out.glob("figures/*.svg")]
    ]
    texts.append("".join(shown).encode())
    for private in ("MRN000", "SECRET", "ward notes", str(tmp_path), f"{Path.home()}{os.sep}"):
        assert not any(private.encode() in text for text in texts), private

"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import ROOT, run

import rocnb

PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def commands(page):
    """Those in code blocks, and those in the README's table. `rocnb learn` waits for a user."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    if page == ROOT / "README.md":
        lines += re.findall(r"\| `(rocnb [^`]*)` \|", page.read_text(encoding="utf-8"))
    words = [shlex.split(line, comments=True) for line in lines if line.startswith(("rocnb ", "papermill "))]
    return [line for line in words if line[1] != "learn"]


def having(examples):
    return pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.stem)


@having(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), variables)
    if page.stem == "architecture":
        assert variables["chance_and_odds"]().words(chance=0.75) == "The odds are 3.00 to 1."
        report = rocnb.Report("accuracy", example="breast-cytology")
        report.add(type("Topic", (), {"section": staticmethod(variables["section"])}))
        assert report.results.get("prevalence").value == 212 / 569
        assert "Wilson" in repr(report.laid_out()["Methods"]) and "Wilson" in repr(
            report.laid_out()["References"]
        )


@having(commands)
def test_commands_run(page, tmp_path):
    """On files with the names that the manual uses for the reader's own."""
    study = pd.read_csv(ROOT / "data" / "breast-cytology.csv").iloc[::4]
    study.columns = ["histology", "CA 125", "HE4", "marker", "other"]
    study = study.assign(age=40 + study.index % 37, menopause=study.index % 3 // 2)
    study.to_excel(tmp_path / "study.xlsx", index=False)
    rows = (f"S{i},{20 + i},{2 + i % 4},{9 - i},{40 + 3 * i},{1 + i % 3},low\n" for i in range(6))
    (tmp_path / "review.csv").write_text("study,tp,fn,fp,tn,rob_PS,rob_IT\n" + "".join(rows))
    shutil.copy(ROOT / "data" / "simulated-panel.csv", tmp_path / "panel.csv")
    shutil.copy(ROOT / "data" / "simulated-algorithm.csv", tmp_path / "algorithm.csv")
    reads = pd.read_csv(ROOT / "data" / "simulated-readers.csv")
    reads["heading"] = reads.reader + "_" + reads.test
    reads.pivot(index=["case", "truth"], columns="heading", values="score").to_csv(tmp_path / "wide.csv")
    (tmp_path / "roster.csv").write_text("student\ns1\ns2\n")
    for name in ("site-a.yaml", "site-b.yaml"):
        settings = "".join(blocks(page, "yaml"))
        (tmp_path / name).write_text(settings, encoding="utf-8")
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    for program, *arguments in commands(page):
        if arguments[:2] == ["coursework", "mark"]:
            shutil.copytree(tmp_path / arguments[2] / "students", tmp_path / arguments[3])
        if program == "rocnb":
            done = run(*arguments, cwd=tmp_path)
        else:
            done = subprocess.run(
                [sys.executable, "-m", program, *arguments], cwd=tmp_path, capture_output=True
            )
        assert done.returncode == 0, (arguments, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r'(?:\]\(|src=")([\w./-]*)(?:#([\w-]+))?[)"]', page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]

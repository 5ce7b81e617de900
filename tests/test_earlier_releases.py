"""Folders that 0.2.0 and 0.3.0 wrote, opened by a rocnb in which their imports no longer resolve.

Each release made its own fixtures. `late.json` holds what it drew for students who were not on the roster.
"""

import builtins
import json
import re
import shutil

import nbformat
import pandas as pd
import pytest
from support import ROOT
from test_public_names import NAMES, PUBLIC, used

from rocnb import InputError
from rocnb.course.coursework import assignment
from rocnb.course.coursework.assignment import Assignment
from rocnb.course.coursework.key import Key
from rocnb.course.coursework.marking import mark_work
from rocnb.course.coursework.setting import set_work
from rocnb.course.learn import copy_course

FIXTURES = ROOT / "tests" / "fixtures"
FOLDERS = sorted(path.parent for path in FIXTURES.glob("coursework-*/late.json"))
KEPT = "key/assignment.ipynb"
each_folder = pytest.mark.parametrize("fixture", FOLDERS, ids=lambda path: path.name)


@pytest.fixture(autouse=True)
def only_public_imports(monkeypatch):
    """For a notebook's code, rocnb has nothing but its public names."""
    ordinary = builtins.__import__

    def guarded(name, globals=None, locals=None, fromlist=(), level=0):
        if (globals or {}).get("__name__") == "__main__" and name.partition(".")[0] == "rocnb":
            wanted = {f"{name}.{one}" for one in fromlist or ()} or {name}
            if wanted - NAMES - set(PUBLIC):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return ordinary(name, globals, locals, fromlist, level)

    monkeypatch.setattr(builtins, "__import__", guarded)


def opened(fixture, tmp_path, *late):
    (tmp_path / "roster.csv").write_text("\n".join(["student", "first", "second", *late]), encoding="utf-8")
    return tmp_path / "roster.csv", shutil.copytree(fixture, tmp_path / "work")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def marks(folder):
    book = pd.read_csv(folder / "marks" / "gradebook.csv", dtype=str, keep_default_na=False)
    return book.filter(regex=r"^(id|q\d.*|total|comment)$").head(2).to_dict("records")


@each_folder
def test_late_students_get_what_that_release_drew_and_marks_stay(fixture, tmp_path, monkeypatch):
    expected = json.loads((fixture / "late.json").read_bytes())
    roster, work = opened(fixture, tmp_path, *expected)
    said = "\n".join(set_work(roster, work))
    assert (work / "assignment.html").is_file() and "It lacks" not in said
    assert (work / KEPT).read_bytes() == (fixture / KEPT).read_bytes()
    for student in Key.load(work).students[2:]:
        values = {name: one.value for name, one in student.questions.items() if hasattr(one, "value")}
        assert {"data": student.data_checksum, **values} == pytest.approx(expected[student.name])

    mark_work(work)
    assert marks(work) == marks(fixture)
    assert "1.5" in marks(work)[0].values() and marks(work)[1]["comment"] == "See me."

    monkeypatch.chdir(work / "students" / "late-0")
    notebook, names = nbformat.read("late-0.ipynb", as_version=4), {"__name__": "__main__"}
    assert used(notebook) <= NAMES | set(PUBLIC)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)


@pytest.mark.parametrize(
    ("release", "checksums"),
    [("0.2.0", ["357894742d45", "5c4e9e12449b"]), ("0.3.0", ["7ef860ca919c", "afaca9858faa"])],
)
def test_each_release_keeps_its_own_data_where_a_draw_lies_on_the_edge_of_a_rule(release, checksums):
    work = Assignment(FIXTURES / f"coursework-{release}-reader-study" / KEPT)
    assert [work.variant(seed).checksum for seed in (4, 145)] == checksums


@pytest.mark.parametrize("name", ["0.2.0-cut-off", "0.2.0-reader-study", "0.3.0-reader-study"])
def test_the_old_imports_do_fail_here(name, tmp_path, monkeypatch):
    monkeypatch.setattr(assignment, "bring_up_to_date", lambda notebook: None)
    with pytest.raises(InputError, match="does not have"):
        set_work(*opened(FIXTURES / f"coursework-{name}", tmp_path))


def test_the_first_command_can_be_repeated_and_corrected_wording_is_kept(tmp_path):
    roster, work = opened(FIXTURES / "coursework-0.3.0-reader-study", tmp_path)
    set_work(roster, work, "reader-study")
    edit(work / KEPT, "In the figure, a line", "Look closely: a line")
    set_work(roster, work)
    assert "Look closely" in (work / "assignment.html").read_text(encoding="utf-8")


def test_a_lecturers_own_code_runs_if_its_names_are_public(tmp_path):
    roster, work = opened(FIXTURES / "coursework-0.3.0-algorithm", tmp_path, "late")
    edit(work / KEPT, "def draw(rng):", "def draw(rng):  # mine")
    set_work(roster, work)
    assert (work / "students" / "late" / "late.csv").is_file()


def test_a_lecturers_own_code_is_never_replaced_and_a_lost_import_is_named(tmp_path):
    fixture = FIXTURES / "coursework-0.3.0-reader-study"
    roster, work = opened(fixture, tmp_path, "late")
    edit(work / KEPT, "correlation=0.7", "correlation=0.6")
    with pytest.raises(InputError, match=r"line 2 .*rocnb\.analysis\.panel.*\n.*still be marked"):
        set_work(roster, work)
    mark_work(work)
    assert marks(work) == marks(fixture)


@pytest.mark.parametrize("release", ["0.2.0", "0.3.0"])
def test_an_outdated_lesson_that_was_changed_gets_a_fresh_copy_beside_it(release, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    folder = shutil.copytree(FIXTURES / f"course-{release}", tmp_path / "course")
    changed, untouched = sorted(folder.glob("lessons/*"))
    name, fresh = f"lessons/{changed.name}", changed.with_stem(f"{changed.stem}-new")
    edit(changed, "Take away", "Take away, with my note")
    mine = changed.read_bytes()

    assert copy_course(folder) == {name: f"lessons/{fresh.name}"}
    assert changed.read_bytes() == mine
    for path, public in (changed, False), (fresh, True), (untouched, True):
        assert (used(nbformat.read(path, as_version=4)) <= NAMES | set(PUBLIC)) == public

    # Work in the fresh copy is kept too, and earns another copy only when it is outdated in its turn.
    edit(fresh, "Take away", "Take away, again")
    assert copy_course(folder) == {name: f"lessons/{fresh.name}"}
    edit(fresh, re.search(r'"rocnb_edition": "(\w+)', fresh.read_text(encoding="utf-8"))[1], "earlier")
    assert copy_course(folder) == {name: f"lessons/{fresh.stem}2.ipynb"}
    assert "Take away, again" in fresh.read_text(encoding="utf-8")
    assert len(list(folder.rglob("*-new*"))) == 2

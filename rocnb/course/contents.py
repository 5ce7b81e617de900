"""Which notebooks make up the course, and what their cells' tags mean."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from rocnb.course.questions import KINDS, Question
from rocnb.resources import NOTEBOOKS

START = NOTEBOOKS / "lessons" / "00-start.ipynb"
GLOSSARY = NOTEBOOKS / "lessons" / "glossary.ipynb"
READER = NOTEBOOKS / "lessons" / "be-the-reader.ipynb"
TEST = NOTEBOOKS / "lessons" / "final-test.ipynb"
CHECK = NOTEBOOKS / "check.ipynb"
OWN_STUDY = NOTEBOOKS / "journal_club" / "4-our-own-reader-study.ipynb"
FACILITATOR = NOTEBOOKS / "journal_club" / "facilitator"

# Code that a learner has no reason to read: collapsed in JupyterLab, and left off the site.
MACHINERY = {"setup", "question", "explorer", "ready"}


class Route(NamedTuple):
    name: str
    about: str
    lessons: tuple[int, ...] = ()  # all of them, in order, unless given


ROUTES = {
    "clinician": Route(
        "For clinicians",
        "What does this result mean, and can I trust this paper? About four hours.",
        (1, 2, 3, 4, 7, 11, 13, 10),
    ),
    "researcher": Route(
        "For researchers",
        "How do I design, analyse and report my study? About five and a half hours.",
        (1, 3, 4, 5, 6, 7, 8, 9, 11, 12, 10),
    ),
    "all": Route("Everything", "Every lesson, in order. About six and a half hours."),
}


def lessons() -> list[Path]:
    """The numbered lessons, in order."""
    return sorted(set(START.parent.glob("[0-9][0-9]-*.ipynb")) - {START})


def packs() -> list[Path]:
    """The journal-club packs, without their facilitator notes."""
    return sorted((NOTEBOOKS / "journal_club").glob("*.ipynb"))


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", ()))


def load(path: Path) -> NotebookNode:
    """A notebook, without any cell meant for the facilitator."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "facilitator" not in tags(cell)]
    return notebook


def title(notebook: NotebookNode) -> str:
    """The notebook's first heading."""
    lines = (
        line for cell in notebook.cells if cell.cell_type == "markdown" for line in cell.source.splitlines()
    )
    return next((line.removeprefix("# ") for line in lines if line.startswith("# ")), "rocnb")


@cache
def title_of(path: Path) -> str:
    return title(load(path))


def questions(path: Path) -> list[Question]:
    """A notebook's questions. Each is one of our own cells, written with literals."""
    return [eval(cell.source, dict(KINDS)) for cell in load(path).cells if "question" in tags(cell)]


def route(name: str) -> list[Path]:
    """The pages of a route, from the reading session to the final test."""
    every = lessons()
    return [READER, *([every[number - 1] for number in ROUTES[name].lessons] or every), TEST]


def routes() -> dict[str, list[str]]:
    return {name: [path.stem for path in route(name)] for name in ROUTES}

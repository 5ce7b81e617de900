"""Finding one's way: the contents, the head of a page, and the way onward from its foot."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from rocnb.course import contents
from rocnb.course.contents import GLOSSARY, ROUTES, START, TEST
from rocnb.course.glossary import mark_terms
from rocnb.course.web import Part, part


def guided(path: Path) -> NotebookNode:
    """A page of the course, with the glossary's terms marked and the way onward at its foot."""
    notebook = contents.load(path)
    if path != GLOSSARY:
        mark_terms(notebook)
    if path != START:
        notebook.cells.append(ready("Onward", f'"{path.stem}"'))
    return notebook


def ready(part: str, arguments: str) -> NotebookNode:
    source = f"from rocnb.course import {part}\n\n{part}({arguments})"
    return new_code_cell(source, id=part.lower(), metadata={"tags": ["ready"]})


def link(path: Path, text: str = "") -> str:
    """From any lesson or pack. The site points it at the notebook's page."""
    return f'<a href="../{path.parent.name}/{path.name}">{escape(text or contents.title_of(path))}</a>'


@dataclass(frozen=True, repr=False)
class Contents(Part):
    """The routes, and the pages of the chosen one with what has been done. `about` is by each page's name."""

    about: Mapping[str, str]

    def html(self) -> str:
        choices = "".join(
            f'<label><input type="radio" name="route" value="{key}" autocomplete="off">'
            f"<b>{route.name}.</b> {escape(route.about)}</label>"
            for key, route in ROUTES.items()
        )
        items = "".join(
            f'<li data-page="{path.stem}"><span>{link(path)}'
            f'<small>{escape(self.about[path.stem])}</small></span><span class="state"></span></li>'
            for path in contents.route("all")
        )
        markup = (
            f'<div class="card" role="radiogroup" aria-label="Route">{choices}</div><p role="status"></p>'
            f"<ul>{items}</ul><p hidden><b>Not on this route</b></p><ul></ul>"
        )
        return part("contents", contents.routes(), markup)

    def __repr__(self) -> str:
        return f"The contents: {len(self.about)} pages, on {len(ROUTES)} routes"


@dataclass(frozen=True)
class Guide(Part):
    """Opens glossary terms in place, keeps the learner's place in a lesson, and switches its Python."""

    page: str
    python: bool = True

    def html(self) -> str:
        lesson = self.page in [path.stem for path in contents.lessons()]
        return part("guide", {"page": self.page, "python": self.python, "place": lesson})


@dataclass(frozen=True)
class Onward(Part):
    """How much of a lesson has been answered, and the next page on each route."""

    page: str

    def html(self) -> str:
        order = {path.stem: path for path in contents.route("all")}
        here = order.get(self.page)
        following = {name: _after(here, name) for name in ROUTES} if here and here != TEST else {}
        nexts = "".join(
            f'<p data-next="{path.stem}"{"" if path == following["all"] else " hidden"}>'
            f"<b>{link(path, f'Next: {contents.title_of(path)}')}</b></p>"
            for path in dict.fromkeys(following.values())
        )
        given = {
            "page": self.page,
            "questions": [one.id for one in contents.questions(here)] if here else [],
            "next": {name: path.stem for name, path in following.items()},
        }
        return part("onward", given, f"{nexts}<p>{link(START, 'Contents')} · {link(GLOSSARY)}</p>")


def _after(page: Path, name: str) -> Path:
    """The next page of a route. From a page that is not on it, the route is rejoined where it next can be."""
    route = contents.route(name)
    order = route if page in route else contents.route("all")
    return next(path for path in order[order.index(page) + 1 :] if path in route)

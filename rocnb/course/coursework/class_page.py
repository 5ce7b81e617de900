"""assignment.html: one page for the whole class, in which an identifier opens that student's version.

The page finds a version by a salted hash of what was typed, so it holds no name or identifier.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import pbkdf2_hmac, sha256
from html import escape
from itertools import starmap
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from rocnb.course.contents import tags
from rocnb.course.coursework import browser, saved
from rocnb.course.coursework.answers import answers_in
from rocnb.course.coursework.assignment import Assignment
from rocnb.course.coursework.key import KEY, Key, Student
from rocnb.course.coursework.questions import RIGHT, Choice, Question, Written
from rocnb.course.coursework.stored import read_json, write_json
from rocnb.course.coursework.versions import Fault, Version, own_cells, shown
from rocnb.course.pages import prose, relinked
from rocnb.report.html import shell
from rocnb.text import listing, quoted

PAGE = "assignment.html"
FORMAT_VERSION = 1
_STORE = KEY.with_name("page.json")
_ROUNDS = 4000  # slows the guessing of identifiers, at about a millisecond for each in the class
_JUPYTER = re.compile(r"Run All Cells|Shift ?\+ ?Enter")


class ClassPage:
    """A version is kept as it was first shown, so that an upgrade cannot part it from its key."""

    def __init__(self, work: Assignment, key: Key, folder: Path) -> None:
        self.work, self.key, self.folder = work, key, folder
        self.code = sha256(json.dumps([cell.source for cell in own_cells(work)]).encode()).hexdigest()
        self.versions: dict[str, str] = self._remembered()  # by student id
        self.fault = ""

    def _remembered(self) -> dict[str, str]:
        path = self.folder / _STORE
        if not (path.exists() and self.key.students):
            return {}
        damaged = f'"{path}" is damaged.\nRestore it from a backup, or delete it.'
        with read_json(path, FORMAT_VERSION, damaged) as stored:
            held = dict(stored["versions"]) if stored["code"] == self.code else {}
        # By checksum too, in case the key has been restored from a backup.
        found = ((one.id, held.get(f"{one.id} {one.data_checksum}")) for one in self.key.students)
        return {id: packed for id, packed in found if packed}

    def remember(self) -> None:
        held = {f"{one.id} {one.data_checksum}": self.versions.get(one.id) for one in self.key.students}
        write_json(self.folder / _STORE, FORMAT_VERSION, {"code": self.code, "versions": held})

    def add(self, student: Student, version: Version) -> None:
        """Unless the key would mark this version's right answers wrong."""
        self.fault = self.fault or version.fault

        def agrees(name: str, stored: Question) -> bool:
            drawn = version.questions.get(name)
            if drawn is stored or isinstance(stored, Written):
                return True
            return stored.judge(str(getattr(drawn, "value", ""))) == RIGHT

        same = version.checksum == student.data_checksum and all(starmap(agrees, student.questions.items()))
        if version.packed and same:
            self.versions.setdefault(student.id, version.packed)

    def write(self, path: Path, copy: Path) -> list[str]:
        """Write the page, and return what to tell the lecturer. `copy` is the assignment that is kept."""
        try:
            if self.fault:
                raise Fault(self.fault)
            body = self._body()
        except Fault as fault:
            return [
                f"The page for the class was NOT made, because {fault}.",
                f'  Correct that cell in "{copy}", or tag it "jupyter" to leave it out, and set again.',
            ]
        salt, tagged = self.key.token("page"), defaultdict(list)
        for login, student in self.key.by_login().items():
            if student.id in self.versions:
                tagged[student.id].append(
                    pbkdf2_hmac("sha256", login.encode(), salt.encode(), _ROUNDS, 9).hex()
                )
        absent = [one.name for one in self.key.students if one.id not in tagged]
        why = "their data can no longer be drawn as they were set, or they share an identifier"
        if not tagged:
            return [f"The page for the class was NOT made, because {why}."]
        asks = self._asks()
        content = {
            "format_version": saved.FORMAT_VERSION,
            "title": self.key.title,
            "stem": saved.stem(self.key.title),
            "salt": salt,
            "rounds": _ROUNDS,
            "notebook": self.work.template,
            "versions": sorted((logins, self.versions[id]) for id, logins in tagged.items()),
        }
        html = browser.asset("assignment.html").format(
            title=escape(self.key.title), asks=escape(asks), work=body
        )
        html += browser.scripts("rocnb-variants", content, "locker.js", "assignment.js")
        path.write_text(shell(self.key.title, html, css=browser.asset("browser.css")), encoding="utf-8")

        size = max(path.stat().st_size / 1e6, 0.1)
        said = [f"Post this page for the class ({size:.1f} MB): {self.folder / PAGE}"]
        said.append(f"  Each student opens it with their {asks}.")
        if absent:
            said.append(f"  It lacks {quoted(absent)}, because {why}. Give them their notebooks.")
        if _JUPYTER.search(body):
            said.append(
                f'  It has instructions for Jupyter. In "{copy}", move them to a cell tagged "jupyter", '
                "and set again."
            )
        return said

    def _asks(self) -> str:
        if self.key.export.platform:
            return listing(self.key.export.asks, word="or")
        names = [one.name for one in self.key.students]
        kind = "student number" if all(re.fullmatch(r"\S*\d\S*", name) for name in names) else "name"
        kind = "email address" if all("@" in name for name in names) else kind
        return listing(dict.fromkeys([kind, *self.key.export.asks]), word="or") + ", as on the class list"

    def _body(self) -> str:
        """The assignment's text, with a place for each of a version's outputs and a box for each answer."""
        parts = [self._part(cell) for cell in self.work.on_page]
        asked = {name for cell in self.work.on_page for name in answers_in([cell])}
        if lost := [name for name in self.key.students[0].questions if name not in asked]:
            raise Fault(f'the cell for the answer to {quoted(lost)} is tagged "jupyter"')
        return re.sub(r"<h1\b.*?</h1>", "", "\n".join(parts), count=1)

    def _part(self, cell: NotebookNode) -> str:
        if cell.cell_type == "markdown":
            return _prose(cell)
        if cell.cell_type != "code":
            return ""
        output = (
            shown(cell, {"__name__": "__main__"}) if "shared" in tags(cell) else "<div data-output></div>"
        )
        return output + "".join(self._boxes(cell))

    def _boxes(self, cell: NotebookNode) -> Iterator[str]:
        questions = self.key.students[0].questions
        for name in answers_in([cell]):
            question, number = questions[name], list(questions).index(name) + 1
            id = f"answer-{number}"
            box = f'<input type="text" id="{id}" maxlength="200" autocomplete="off" spellcheck="false">'
            if isinstance(question, Written):
                box = f'<textarea id="{id}" rows="6" maxlength="20000" autocomplete="off"></textarea>'
            elif isinstance(question, Choice):
                box = f'<div class="options" id="{id}" role="radiogroup" aria-labelledby="{id}-label"></div>'
            yield (
                f'<div class="field" data-question="{escape(name)}" data-number="{number}">'
                f'<label id="{id}-label" for="{id}">Your answer to question {number}</label>{box}'
                '<p class="note" role="status"></p></div>'
            )


def _prose(cell: NotebookNode) -> str:
    """As the course's pages show it, with the pictures that were pasted into it."""
    source = cell.source
    for name, forms in cell.get("attachments", {}).items():
        kind, packed = next(iter(forms.items()))
        for spelt in name, quote(name):
            source = source.replace(f"attachment:{spelt}", f"data:{kind};base64,{''.join(packed.split())}")
    return relinked(str(prose(source)), {})

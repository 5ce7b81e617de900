"""The page on which the lecturer marks written answers, and the file of marks that it saves."""

import json
from html import escape
from pathlib import Path

from rocnb.course.coursework import browser
from rocnb.course.coursework.gradebook import points
from rocnb.course.coursework.key import Key
from rocnb.course.coursework.questions import Written
from rocnb.course.coursework.record import Given, Record, digest
from rocnb.course.coursework.script import FOR_LECTURER, Script
from rocnb.course.coursework.stored import read_json
from rocnb.errors import InputError
from rocnb.report.html import shell
from rocnb.text import count

FORMAT, FORMAT_VERSION = "rocnb written marks", 1
_NAME = "written-marks"


def asked(scripts: list[Script]) -> list[str]:
    return [name for name, one in scripts[0].student.questions.items() if isinstance(one, Written)]


def page(key: Key, scripts: list[Script], marks: Path) -> str:
    """Question by question, which is how marking stays even."""
    numbers = {name: number for number, name in enumerate(scripts[0].student.questions, 1)}
    questions = [
        {
            "name": name,
            "title": f"{numbers[name]}. {scripts[0].student.questions[name].title}",
            "answers": [
                _answer(one, name)
                for one in scripts
                if one.verdicts.get(name) == FOR_LECTURER or name in one.given
            ],
        }
        for name in asked(scripts)
    ]
    about = {"format": FORMAT, "format_version": FORMAT_VERSION, "assignment": key.title}
    content = {"about": about | {"class": key.token("marks")}, "questions": questions}
    folder = marks.resolve().parent
    body = browser.asset("written.html").format(
        title=escape(key.title),
        marks=escape(str(folder / "marks")),
        command=escape(f'rocnb coursework mark "{folder}"'),
    )
    body += browser.scripts("rocnb-written", content | {"file": f"{_NAME}.json"}, "written.js")
    return shell(f"Written answers: {key.title}", body, css=browser.asset("browser.css"))


def _answer(script: Script, name: str) -> dict[str, object]:
    question, text = script.student.questions[name], script.submission.answers.get(name)
    return {
        "student": script.student.id,
        "name": script.student.name,
        "text": text or "",
        "digest": digest(text),
        "guide": getattr(question, "guide", ""),
        "most": question.marks,
        "given": vars(script.given[name]) if name in script.given else None,
        "typed": script.entered.get(script.student.columns[name], ""),
    }


def lying_in(folder: Path) -> list[Path]:
    """With the copies that a browser numbers, and any that were renamed."""
    return sorted(filter(holds_marks, folder.glob("*.json")))


def holds_marks(path: Path) -> bool:
    """Asked only of the lecturer's own files, so that marks never come from a student's upload."""
    try:
        with path.open("rb") as file:
            return path.match(f"{_NAME}*.json") or json.dumps(FORMAT).encode() in file.read(60)
    except OSError:
        return False


def take(paths: list[Path], key: Key, record: Record) -> list[str]:
    """Add these files' marks to the record. Of two marks for one answer, the one given later counts."""
    new = set()
    for path in paths:
        for id, name, given in _read(path, key):
            held = record.students[id].given
            if name not in held or given.at > held[name].at:
                held[name] = given
                new.add((id, name))
    return [f"Took your marks for {count(len(new), 'written answer')}."] if new else []


def _read(path: Path, key: Key) -> list[tuple[str, str, Given]]:
    students = {one.id: one for one in key.students}
    found = []
    damaged = (
        f'"{path}" cannot be read as written marks, and nothing was changed.\n'
        "Move it away, and save the marks again from the page of written answers."
    )
    with read_json(path, FORMAT_VERSION, damaged) as stored:
        ours = stored["class"] == key.token("marks")
        for one in stored["marks"] if ours else []:
            given = Given(str(one["mark"]), str(one["comment"]), str(one["answer"]), float(one["at"]))
            question = students[one["student"]].questions[one["question"]]
            if not isinstance(question, Written) or (given.mark and points(given.mark) is None):
                raise ValueError
            found.append((one["student"], one["question"], given))
    if not ours:
        raise InputError(
            f'"{path}" holds marks for another assignment or class ("{stored.get("assignment")}"), and '
            "nothing was changed.\nMove it to that one's folder."
        )
    return found

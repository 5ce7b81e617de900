"""How Moodle and Canvas lay out a class list, and name the files that students hand in."""

import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from rocnb.course.coursework.key import Export, identity
from rocnb.errors import InputError
from rocnb.reading.cells import text
from rocnb.reading.table import Table
from rocnb.stats.rounding import parse

MOODLE, WORKSHEET, CANVAS = "Moodle", "Moodle's grading worksheet", "Canvas"
POINTS = "Points Possible"

_CANVAS_NAMES = ["Student", "LastName", "FirstName"]
_CANVAS_IDS = ["ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"]
_CANVAS_LOGINS = {"SIS Login ID": "Canvas login", "SIS User ID": "student number"}
_NAMES = ["Full name", "First name", "Last name", "Surname"]
HEADINGS = ["student", *_CANVAS_IDS, *_NAMES, "Email address", "ID number", "Identifier"]

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_ID = re.compile(r"user ?name|(id|student|candidate)[ _]?(number|no\.?|id)", re.IGNORECASE)
_MOODLE_FILE = re.compile(r"(.*?)_(\d+)_assignsubmission_file(?:_(.*))?")
_CANVAS_FILE = re.compile(r"(\w*?)(_late)?_(\d{1,20})_(\d{1,20})_.+", re.IGNORECASE)

Row = dict[str, str]


class Layout(NamedTuple):
    export: Export
    rows: list[Row]
    names: list[str]  # the columns that together give a name
    logins: list[str]  # the columns of what a student may type into the page
    others: Collection[int] = ()  # the rows that the platform adds, which are no student's


def recognise(table: Table) -> Layout:
    """Canvas's headings are always English. Moodle's follow the user's language, so its cells tell more."""
    cells = (zip(table.header, map(text, row), strict=True) for row in table.grid.cells[table.rows])
    rows = [dict(reversed(list(row))) for row in cells]

    def held(names: list[str]) -> dict[str, str]:
        """The table's own spelling of each of these headings that it has."""
        return {name: table.header[at] for name in names if (at := table.find(name)) is not None}

    canvas = held(_CANVAS_NAMES + _CANVAS_IDS)
    if {"ID", "Section", "SIS Login ID"} <= canvas.keys() and canvas.keys() & _CANVAS_NAMES:
        return _canvas([{name: row[own] for name, own in canvas.items()} | row for row in rows], [*canvas])
    headings = list(dict.fromkeys(table.names))
    emails = [one for one in headings if _mostly(_EMAIL, rows, one)][:1]
    ids = [one for one in headings if _ID.fullmatch(one)]
    if student := held(["student"]).get("student"):
        logins = ["student", *(one for one in emails + ids if one != student)]
        export = Export(columns=logins, asks=_asked(logins[1:], emails))
        return Layout(export, [row | {"student": row[student]} for row in rows], ["student"], logins)
    if worksheet := _worksheet(headings, rows):
        if not emails + ids:
            raise InputError(
                "This grading worksheet has no email addresses, so students would have nothing to type.\n"
                "Export the gradebook instead: Grades, Export, Plain text file."
            )
        worksheet.asks = _asked(emails + ids, emails)
        return Layout(worksheet, rows, headings[1:2], list(dict.fromkeys(emails + ids)))
    if not emails + ids:
        raise InputError(
            f'There is no column "student", and none of email addresses. {table.listing()}\n'
            'Give the gradebook as Moodle or Canvas exported it, or put "student" above the names.'
        )
    before = headings[: headings.index((emails + ids)[0])]
    ids += [one for one in before[2:] if _mostly(re.compile(r"\S*\d\S*"), rows, one, distinct=True)]
    logins = list(dict.fromkeys(emails + ids))
    names = [*held(_NAMES).values()][:2] or [one for one in before if one not in logins][:2]
    columns = [one for one in headings if one in names + logins]
    items = (re.fullmatch(r"[^:]+: .+ \(.+\)", one) for one in headings)
    grades: dict[str, float | None] = {item[0]: None for item in items if item}
    filled = [one for one in logins if any(row[one] for row in rows)]
    export = Export(MOODLE, columns, (filled or logins)[0], _asked(filled, emails), grades)
    return Layout(export, rows, names, logins)


def _mostly(pattern: re.Pattern[str], rows: list[Row], column: str, *, distinct: bool = False) -> bool:
    filled = [row[column] for row in rows if row[column]]
    apart = not distinct or len(set(filled)) == len(filled)
    return apart and 2 * sum(bool(pattern.fullmatch(cell)) for cell in filled) > len(filled)


def _asked(logins: list[str], emails: list[str]) -> list[str]:
    plain = {one: one.lower().replace("id", "ID") for one in logins if _ID.fullmatch(one)}
    return list(dict.fromkeys("email address" if one in emails else plain.get(one, one) for one in logins))


def _number(cell: str) -> float | None:
    figure = parse(cell)
    return float(figure) if figure and float(figure) > 0 else None


def _worksheet(headings: list[str], rows: list[Row]) -> Export | None:
    """It starts with "Participant 12", and has the grade just before the maximum grade."""
    if not _mostly(re.compile(r"\D+\d+"), rows, headings[0], distinct=True):
        return None
    for grade, column in pairwise(headings[2:]):
        if re.search("m[aá]x|massim|bestwert", column.lower()):
            most = next(filter(None, (_number(row[column]) for row in rows)), None)
            return Export(WORKSHEET, headings, headings[0], grades={grade: most}, grade=grade)
    return None


def _canvas(rows: list[Row], columns: list[str]) -> Layout:
    names: list[str] = [one for one in ("Student", "FirstName", "LastName") if one in columns]
    points = next((row for row in rows if row[columns[0]].startswith(POINTS)), {})

    def is_student(row: Row) -> bool:
        # Canvas names its test student in the course's language, and gives it a digest as its login.
        named = identity(" ".join(row[one] for one in names)) in ("student, test", "test student")
        test = named or re.fullmatch("[0-9a-f]{40}", row["SIS Login ID"])
        return not test and any(row[one] for one in columns if "ID" in one)

    others = {i for i, row in enumerate(rows) if not is_student(row)}
    students = [row for i, row in enumerate(rows) if i not in others]
    logins = [one for one in _CANVAS_LOGINS if any(row.get(one) for row in students)]
    grades = {one: _number(points.get(one, "")) for one in reversed(rows[0]) if re.search(r" \(\d+\)$", one)}
    export = Export(CANVAS, columns, "ID", [_CANVAS_LOGINS[one] for one in logins] or ["Canvas ID"], grades)
    if len(grades) == 1 and not any(row[one] for row in students for one in grades):
        (export.grade,) = grades  # the course's only assignment, which has no marks to lose
    return Layout(export, rows, names, logins, others)


class Slot(NamedTuple):
    """What a platform's name for a file says about who handed it in."""

    platform: str
    name: str
    number: str  # Canvas's user ID, or Moodle's participant number for this assignment
    late: bool
    feedback: str  # the name under which the platform takes feedback for that student


def slot(path: PurePosixPath) -> Slot | None:
    """Of a file in the platform's zip, or in a zip that a student put there."""
    for part in path.parts:
        if found := _MOODLE_FILE.fullmatch(part):
            name, number, flat = found.groups()
            feedback = part.removesuffix(flat) + "feedback.html" if flat else f"{part}/feedback.html"
            return Slot(MOODLE, name, number, False, feedback)
        if (found := _CANVAS_FILE.fullmatch(part)) and "." in part:
            return Slot(CANVAS, found[1], found[3], bool(found[2]), part)
    return None


def arrival(name: str) -> int:
    """The number that Canvas gave a file, or 0."""
    found = _CANVAS_FILE.fullmatch(name)
    return int(found[4]) if found else 0

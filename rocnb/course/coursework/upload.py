"""What goes back to the learning platform: a table of marks, and a zip of feedback."""

import re
import zipfile
from collections import UserString
from pathlib import Path, PurePosixPath

import nbformat
import pandas as pd

from rocnb.course.coursework.gradebook import points
from rocnb.course.coursework.key import Export, Key
from rocnb.course.coursework.platforms import CANVAS, MOODLE, POINTS, WORKSHEET
from rocnb.course.coursework.roster import slug
from rocnb.course.coursework.script import Script
from rocnb.errors import InputError
from rocnb.report.csv_file import write_csv
from rocnb.text import count, quoted

_COMMENTS = "Feedback comments"  # as Moodle's worksheet has it


def grade_column(key: Key, folder: Path, asked: str) -> str:
    """The platform's column for this assignment. If none is plainly it, a new one, so that no mark is hit."""
    export = key.export
    if export.platform == WORKSHEET:
        return export.grade
    titles = {one: re.sub(r" \([^()]*\)$", "", one) for one in export.grades}
    if export.platform == MOODLE:
        titles = {one: title.partition(": ")[2] for one, title in titles.items()}
    for name in [asked] if asked else [key.title, folder.resolve().name]:
        found = [one for one, title in titles.items() if slug(name) in (slug(one), slug(title))]
        if asked and len(found) > 1 and export.platform == CANVAS:
            raise InputError(f'"{asked}" could be {quoted(found, word="or")}.\nGive the whole heading.')
        if found and (len(found) == 1 or export.platform == MOODLE):
            return found[0]
    if asked in export.columns:
        raise InputError(f'"{asked}" identifies the students.\nGive --column the name of the assignment.')
    return asked or export.grade or key.title


def write_marks(
    path: Path, export: Export, scripts: list[Script], column: str, out_of: float | None
) -> list[str]:
    """Write the table, and return what to tell the lecturer.

    A student with no mark has no row, since an empty cell would erase what the platform holds for them.
    """
    whole = float(scripts[0].out_of)
    most = out_of or export.grades.get(column) or whole
    rows: list[dict[str, object]] = []
    left, odd = [], []
    for script in scripts:
        mark, cells = points(script.total), script.student.cells
        excused = export.platform == CANVAS and script.total.upper() == "EX"
        if script.total and not cells.get(export.match):
            left.append(f'{script.student.name} is left out, having no "{export.match}" in any roster.')
        elif script.total and mark is None and not excused:
            left.append(f'{script.student.name} is left out, since "{script.total}" is not a number.')
        elif script.total:
            # Moodle's dash for "never" is no formula, and neither is a negative mark.
            row: dict[str, object] = {one: UserString(x) if x == "-" else x for one, x in cells.items()}
            row[column] = "EX" if mark is None else UserString(f"{round(mark * most / (whole or 1), 2):g}")
            if mark is not None and not 0 <= mark <= whole:
                odd.append(f"Check {script.student.name}: a total of {mark:g} is outside 0 to {whole:g}.")
            if comment := script.entered.get("comment"):
                row[_COMMENTS] = comment
            rows.append(row)
    marked, columns = len(rows), list(dict.fromkeys([*export.columns, column]))
    if export.platform == CANVAS:
        rows.insert(0, {columns[0]: f"    {POINTS}", column: f"{most:g}"})
    elif export.platform != WORKSHEET and any(_COMMENTS in row for row in rows):
        columns.append(_COMMENTS)
    write_csv(pd.DataFrame(rows, columns=columns, dtype=object), path)

    scale = f"out of {most:g}" if most == whole else f"scaled from {whole:g} to {most:g}"
    said = [f'It has {count(marked, "mark")}, {scale}, in the column "{column}".']
    if export.platform == CANVAS and column not in export.grades:
        said.append("The roster had no such assignment, so Canvas may ask which it is.")
        said += [f"To choose now, add --column with {quoted(export.grades, word='or')}."] * bool(
            export.grades
        )
    if export.platform == MOODLE:
        said.append(f'In Moodle, match students by "{export.match}".')
        said += [f"If its maximum grade is not {most:g}, add --out-of with that grade."] * (not out_of)
    return said + left + odd


def write_feedback(path: Path, scripts: list[Script], pages: Path) -> list[str] | None:
    """Zip the pages under the platform's names, and say who is left out. None if it named no file."""
    if not any(script.submission.feedback for script in scripts):
        return None
    entries = {}
    left: dict[str, list[str]] = {}  # by the reason
    for script in scripts:
        name = script.submission.feedback
        page = (pages / f"{script.student.folder}.html").read_bytes()
        # Canvas gives feedback the name of the student's own file, so it must be a file of that kind.
        kind = PurePosixPath(name).suffix.lower()
        if kind in (".html", ".htm", ".ipynb"):
            entries[name] = _as_notebook(page) if kind == ".ipynb" else page
        elif script.submission.file:
            why = "Canvas returns only the kind of file that was handed in"
            why = why if name else "their work did not come in the platform's zip"
            left.setdefault(why, []).append(script.student.name)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    said = [f"It has feedback for {count(len(entries), 'student')}."]
    for why, names in left.items():
        said.append(f"It leaves out {quoted(names)}, since {why}. Send their feedback yourself.")
    return said


def _as_notebook(page: bytes) -> bytes:
    body = re.sub(r"(?s).*<main>|</main>.*|<nav.*?</nav>", "", page.decode(errors="replace"))
    cell = nbformat.v4.new_markdown_cell(f'<div class="tex2jax_ignore">{" ".join(body.split())}</div>')
    cell.id = "feedback"
    return nbformat.writes(nbformat.v4.new_notebook(cells=[cell])).encode()

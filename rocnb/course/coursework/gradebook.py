"""The gradebook, in which whatever the lecturer has typed outlasts marking again.

The one rule: a cell that the lecturer changes is theirs until they empty it.
"""

import re
from collections import UserString
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from rocnb.course.coursework.key import Key, identity
from rocnb.course.coursework.roster import whole_table
from rocnb.course.coursework.stored import replacing
from rocnb.errors import InputError
from rocnb.reading.cells import text
from rocnb.report.csv_file import write_csv
from rocnb.stats.rounding import parse

Line = dict[str, str]

_APOSTROPHE = re.compile(r"^'(?=[=+@-])")  # which kept a spreadsheet from reading a formula


@lru_cache(4096)
def points(cell: str) -> float | None:
    """A mark, however a spreadsheet wrote it: 1.5, 1,5 or 1.50."""
    figure = parse(cell)
    return None if figure is None or figure.percent else float(figure)


def same(first: str, second: str) -> bool:
    return text(first) == text(second) or (points(first) is not None and points(first) == points(second))


def _restored(cell: str, written: str) -> str:
    """What was written, if the cell differs only by the ? that a spreadsheet saves for a letter it lacks."""
    if "?" not in cell or written.isascii():
        return cell
    wide = "".join(x if x.isascii() else "?" * (1 + (ord(x) > 0xFFFF)) for x in written)
    narrow = written.encode("ascii", "replace").decode()
    lost = cell.encode("ascii", "replace").decode() in (wide, narrow)
    return written if lost and all(x in written for x in cell if not x.isascii()) else cell


class Gradebook:
    """As the lecturer left it."""

    def __init__(self, path: Path, key: Key) -> None:
        self.path = path
        self.lines: dict[str, Line] = {}  # by student id
        self.added: list[Line] = []  # that are no student's
        questions = key.students[0].columns.values()
        self.columns = ["id", "student", "status", *questions, "total", "out_of", "comment", "notes"]
        cells, self._places = _read(path, self.columns) if path.exists() else ({}, {})
        self.columns += [column for column in cells if column not in self.columns]
        ids = {identity(student.id): student.id for student in key.students}
        names = {identity(student.name): student.id for student in key.students}
        for values in zip(*cells.values(), strict=True):
            line = dict(zip(cells, values, strict=True))
            id = ids.get(identity(text(line.get("id", "")))) or names.get(identity(text(line["student"])))
            if id in self.lines:
                raise InputError(f'"{path}" has two rows for "{line["student"]}".\nKeep one of them.')
            if id:
                self.lines[id] = line
            else:
                self.added.append(line)

    def entered(self, id: str, automatic: Line, typed: Line) -> Line:
        """The lecturer's own cells, given what the last marking worked out and what it found typed.

        Only an emptied cell is given up: a deleted row, or a deleted gradebook, gets its entries back.
        """
        line = {column: cell for column, cell in typed.items() if column in self.columns}
        written = automatic | typed
        line |= {one: _restored(cell, written.get(one, "")) for one, cell in self.lines.get(id, {}).items()}
        return {
            column: cell
            for column, cell in line.items()
            if cell and column not in ("id", "student")
            if column in typed or not same(cell, automatic.get(column, ""))
        }

    def write(self, lines: list[Line]) -> None:
        """The students' lines, with the columns and rows that the lecturer added."""
        rows = [
            [self._written(line.get(column, ""), row, at) for at, column in enumerate(self.columns)]
            for row, line in enumerate(lines + self.added, 1)
        ]
        with replacing(self.path) as new:  # Excel needs the signature to read the names as UTF-8
            write_csv(pd.DataFrame(rows, columns=self.columns, dtype=object), new, encoding="utf-8-sig")

    def _written(self, cell: str, row: int, at: int) -> object:
        """`write_csv` keeps every str from being read as a formula, so what is not text is not a str.

        A formula stays one only where it already was: moved, it would refer to another student's cells.
        """
        from_students = self.columns[at] in ("id", "student", "notes")
        if cell.startswith("=") and self._places.get((row, at)) == cell and not from_students:
            return UserString(cell)
        return points(cell) if cell.startswith("-") and points(cell) else cell


def _read(path: Path, expected: list[str]) -> tuple[dict[str, list[str]], dict[tuple[int, ...], str]]:
    """Each column's cells, under its expected name however it is now spelt; and every cell by its place."""
    for other in map(path.with_suffix, (".xlsx", ".xls", ".ods")):
        if other.exists() and other.stat().st_mtime > path.stat().st_mtime:
            raise InputError(
                f'"{other}" is newer than "{path.name}", so it may hold marks that would be missed.\n'
                f'Save it as CSV over "{path.name}", or move it out of that folder.'
            )
    try:
        table, _ = whole_table(path, ["id", "student", "status", "total"])
        table.column("student")
        names = {table.find(name): name for name in expected}
    except InputError as problem:
        raise InputError(f'"{path}" cannot be read, so it was left as it is.\n{problem}') from None
    cells: dict[str, list[str]] = {}
    for position, heading in enumerate(table.header):
        texts = [_APOSTROPHE.sub("", cell.strip()) for cell in table.grid.cells[table.rows, position]]
        if heading and heading not in cells:
            cells[names.get(position, heading)] = texts
        elif heading or any(texts):
            cells[f"column_{position + 1}"] = texts
    return cells, dict(np.ndenumerate(table.grid.cells))

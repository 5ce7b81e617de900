"""The class list, and a safe file name for each student on it."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rocnb.course.coursework.key import Export, Key, Student, identity, login
from rocnb.course.coursework.platforms import HEADINGS, POINTS, recognise
from rocnb.errors import InputError
from rocnb.reading.cells import text
from rocnb.reading.files import load
from rocnb.reading.grid import Grid, rectangle
from rocnb.reading.table import Table, find_table

MOST_STUDENTS = 5000
_NOTE = re.compile(r"(grand )?totals?\b|[*†#] ?\w|.*: |(notes?|source)\b", re.IGNORECASE)
_RULE = re.compile(r"`+\w*|~+|:?-{3,}:?")  # from a list that was pasted as Markdown
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # names that Windows keeps for itself


def whole_table(path: Path, names: list[str]) -> tuple[Table, Collection[int]]:
    """Every filled row under the header, and those of them that look like data.

    The reader of studies sets aside last rows such as "Max" or "Sum". Here they may be people.
    """
    table = find_table(_unsplit(load(path, names=names).grid), names)
    below = range(table.header_row + 1, len(table.grid.cells))
    rows = [row for row in below if any(map(text, table.grid.cells[row]))]
    return replace(table, rows=np.array(rows)), set(table.rows)


def _unsplit(grid: Grid) -> Grid:
    """Under a lone "student" each line is one name, though it may hold a comma or a semicolon."""
    if grid.widths is None or grid.cells.shape[1] < 2:
        return grid
    if not any(identity(cell) == "student" for cell in grid.cells[grid.widths == 1, 0]):
        return grid
    joint = f"{grid.separator} "
    return Grid(rectangle([[joint.join(filter(None, map(text, row)))] for row in grid.cells]))


class Entry(NamedTuple):
    """One student's row."""

    name: str
    logins: list[str]
    cells: dict[str, str]


class Roster(NamedTuple):
    entries: list[Entry]
    export: Export
    passed: list[str]  # a line for each row that is not a student's


def read_roster(path: Path) -> Roster:
    """A list with a "student" column, or a roster or gradebook as Moodle or Canvas exported it."""
    table, data_rows = whole_table(path, HEADINGS)
    if len(table.rows) > 2 * MOST_STUDENTS:
        raise InputError(f"The roster has {len(table.rows):,} rows.\nGive up to {MOST_STUDENTS:,} students.")
    layout = recognise(table)
    seen: dict[str, int] = {}
    entries, passed, faults = [], [], []
    for i, cells in enumerate(layout.rows):
        logins = [cells[column] for column in layout.logins if cells[column]]
        name = " ".join(filter(None, (cells[column] for column in layout.names))) or "".join(logins[:1])
        own = cells[layout.export.match] or "".join(logins[:1])
        where = table.column(layout.export.match).where(i)
        heading = own == layout.export.match
        note = table.rows[i] not in data_rows and (not own or _NOTE.match(own) or heading)
        if i in layout.others or note or _RULE.fullmatch(name or own):
            if name and name != POINTS:
                passed.append(f'Not taken as a student: "{name}" ({where}).')
        elif not own or not name:
            faults.append(f"  {where} is empty")
        elif (first := seen.setdefault(identity(own), i)) != i:
            faults.append(f'  {where}: "{own}" is also in {table.column(layout.export.match).where(first)}')
        else:
            kept = {column: cells[column] for column in layout.export.columns}
            entries.append(Entry(name, logins or [own], kept))
    if faults:
        remedy = "Give each student a name of their own, for example by adding their student number."
        if layout.export.match != "student":
            remedy = f'Give each student one row, with their own "{layout.export.match}".'
        raise InputError("\n".join(["Some students cannot be told apart:", *faults[:20], remedy]))
    if not 0 < len(entries) <= MOST_STUDENTS:
        raise InputError(f"The roster has {len(entries):,} students.\nGive from 1 to {MOST_STUDENTS:,}.")
    return Roster(entries, layout.export, passed)


def recognised(roster: Roster, key: Key) -> list[Student | None]:
    """The student whom the key already has for each row, though the roster may be of another kind."""
    logins, names = key.by_login(), {identity(one.name): one for one in key.students}
    match = roster.export.match
    by_match = {identity(one.cells[match]): one for one in key.students if one.cells.get(match)}

    def surely(entry: Entry) -> Student | None:
        if match == "student":
            return names.get(identity(entry.name)) or logins.get(login(entry.name))
        same = (logins[login(one)] for one in entry.logins if login(one) in logins)
        return by_match.get(identity(entry.cells[match])) or next(same, None)

    found = [surely(entry) for entry in roster.entries]
    # A class that was set from a list of names is found in its platform's export by those names.
    listed = [one for one in key.students if not one.full_name and roster.export.platform]
    by_name = {words(one.name): one for one in listed}
    times = Counter(words(one.name) for one in listed) + Counter(words(one.name) for one in roster.entries)
    taken = {one.id for one in found if one}
    for i, entry in enumerate(roster.entries):
        namesake = by_name.get(words(entry.name))
        if not found[i] and namesake and namesake.id not in taken and times[words(entry.name)] == 2:
            found[i] = namesake
    return found


def words(name: str) -> tuple[str, ...]:
    """The same for "Family, Given" and "Given Family"."""
    return tuple(sorted(slug(name).split("-")))


def slug(name: str) -> str:
    """Letters and digits in lower case, joined by hyphens. Accents go, as they often do in an upload."""
    plain = re.sub("[\\u0300-\\u036f]", "", unicodedata.normalize("NFD", name))
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in identity(plain))
    return "-".join("".join(kept).split())


def folder_name(name: str, taken: Collection[str]) -> str:
    """A name that any file system accepts and that no other student has."""
    encoding = sys.getfilesystemencoding()
    stem = slug(name).encode(encoding, "ignore").decode(encoding)[:40].strip("-") or "student"
    stem = f"student-{stem}" if _DEVICE.fullmatch(stem) else stem
    numbered = (f"{stem}-{n}" for n in count(2))
    return next(name for name in chain([stem], numbered) if name not in taken)

"""What is not data: units under the header, totals or notes under the table, and a summary beside it.

A faulty row of data must never pass for one of these, so each is judged against the `body` of the table.
"""

import re

import numpy as np

from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import MISSING, key
from rocnb.reading.column import Flags
from rocnb.reading.grid import SEARCHED, Grid, Row
from rocnb.reading.numbers import is_number

_NOTE = re.compile(r"[*†‡§`]|# |(notes?|source|abbreviations?|key|legend)\b|.*(: |:$|=)")
_UNIT = re.compile(r"[(\[].*[)\]]")


def is_units(row: Row, body: list[Row]) -> bool:
    """Whether `row` has words above columns of numbers, and nothing that the data have."""
    if all(_UNIT.fullmatch(cell) for cell in row if cell):
        return not any(_UNIT.fullmatch(cell) for other in body for cell in other)
    if _shares_values(row, body) or re.search(r"\d", row[0]):
        return False
    return any(row[i] == "-" or key(row[i]) not in MISSING for i in _numeric(body))


def gaps_between(rows: Codes) -> Flags:
    """Whether each row is set apart from the next. A script on Windows may leave a blank after every one."""
    steps = np.diff(rows)
    return steps > steps.min(initial=2)


def count_footer(grid: Grid, rows: Codes) -> int:
    """How many of the last rows are totals or notes. It works upwards until it meets data."""
    tail = grid.texts(rows[-2 * SEARCHED :])
    body = grid.texts(rows[: min(SEARCHED, (len(rows) + 1) // 2)])
    numeric, gaps = _numeric(body), gaps_between(rows)
    footer = 0
    in_doubt = False  # the rows passed are data with gaps, unless they are a legend under its own heading
    for n in range(1, min(SEARCHED, len(rows) - 1) + 1):
        row, above = tail[-n], body[: len(rows) - n] + tail[:-n]
        start = next((i for i, cell in enumerate(row) if cell), 0)
        label = key(row[start])
        after_gap = gaps[-n]
        new_label = not is_number(label) and all(key(other[start]) != label for other in above)
        like_data = all(row[i] for i in numeric) and any(is_number(row[i]) for i in numeric)
        if new_label and hints.STATISTIC.fullmatch(label) and like_data and not after_gap:
            continue  # "SD" may be a reader's initials, so it counts only under a total or a gap
        summary = hints.TOTAL.fullmatch(label) or hints.STATISTIC.fullmatch(label)
        aside = summary or (not like_data and _is_note(row, start, body, after_gap))
        if aside and new_label and (after_gap or not in_doubt):
            footer, in_doubt = n, False
        elif like_data or not numeric:
            break
        else:
            in_doubt = True
    return footer


def beside(grid: Grid, header: tuple[str, ...], rows: Codes) -> set[int]:
    """The columns of a summary that stands past an empty column, and ends long before the data."""
    top = grid.texts(rows[: 2 * SEARCHED])
    depths = [max((i + 1 for i, row in enumerate(top) if row[j]), default=0) for j in range(len(header))]
    used = np.flatnonzero([bool(name or depth) for name, depth in zip(header, depths, strict=True)])
    found: set[int] = set()
    for block in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
        if not len(block) or max(depths[j] for j in block) > len(top) / 2:
            continue
        others = {key(header[j]) for j in used if j not in block} - {""}
        words = [*(header[j] for j in block), *(row[j] for row in top for j in block)]
        summary = any(key(word) in others or hints.names_summary(word) for word in words)
        if summary and all(cell == "" for j in block for cell in grid.cells[rows[len(top) :], j]):
            found.update(block.tolist())
    return found


def _is_note(row: Row, start: int, body: list[Row], after_gap: bool) -> bool:
    """Whether a row, whose first cell is at `start`, reads as prose."""
    label, others = key(row[start]), [other[start] for other in body]
    if _NOTE.match(label) and not _NOTE.match(key(others[0])):
        return True
    more_words = label.count(" ") - max(other.count(" ") for other in others)
    if (after_gap and more_words > 0) or (more_words >= 3 and not _shares_values(row, body)):
        return True
    # A cell alone in its row could also be the name of a case with no results.
    under_names = not is_number(others[0]) and len(set(others)) == len(others)
    return sum(map(bool, row)) == 1 and (not under_names or (after_gap and sum(map(bool, body[0])) > 1))


def _numeric(body: list[Row]) -> list[int]:
    """The columns that hold mostly numbers."""
    columns = ([cell for cell in column if key(cell) not in MISSING] for column in zip(*body, strict=True))
    return [i for i, cells in enumerate(columns) if sum(map(is_number, cells)) > len(cells) / 2]


def _shares_values(row: Row, body: list[Row]) -> bool:
    filled = [i for i, cell in enumerate(row) if cell]
    return any(is_number(row[i]) or key(row[i]) in (key(other[i]) for other in body) for i in filled)

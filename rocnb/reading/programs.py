"""The files of JAFROC and iMRMC, which keep truth apart from the reads, laid out as long tables."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.cells import key, squash, text
from rocnb.reading.grid import SEARCHED, Grid, rectangle

_SHEETS = {"truth": "truth", "tp": "tp", "ll": "tp", "fp": "fp", "nl": "fp"}
_IMRMC = ["readerid", "caseid", "modalityid", "score"]
_LONGEST_HEADER = 2000  # lines of prose in an iMRMC file


class Read(NamedTuple):
    reader: str
    test: str
    case: str
    grid: Grid  # and the row and column of the score in it
    row: int
    column: int

    @property
    def place(self) -> str:
        return self.grid.where(self.row, self.column, "" if self.grid.sheet else "score")


def is_jafroc(sheets: Iterable[str]) -> bool:
    return {_SHEETS.get(key(text(name))) for name in sheets} >= {"truth", "tp", "fp"}


def unpack_jafroc(grids: list[Grid]) -> Grid:
    """An ROC workbook: one rating per case, in the TP sheet if it has a lesion and in the FP sheet if not."""
    sheets = {_SHEETS.get(key(text(grid.sheet))): grid for grid in grids}
    lesions: dict[str, str] = {}
    cases = _rows(sheets["truth"], 2)
    paradigm = key(text(cases[0][1][5])) if cases and len(cases[0][1]) > 5 else ""
    if paradigm not in ("", "roc"):
        raise _free_response(f"its paradigm is {paradigm.upper()}")
    for number, (case, lesion, *_) in cases:
        if not key(text(lesion)).isdecimal():
            raise InputError(
                f'In sheet "{sheets["truth"].sheet}", row {number}, the lesion number is "{text(lesion)}".\n'
                "Write 0 for a case without disease, and 1 for a case with it."
            )
        # A split-plot workbook lists a case again for each block of readers.
        if lesions.setdefault(key(text(case)), key(text(lesion))) != key(text(lesion)):
            raise _free_response(f"case {text(case)} has several lesions")
    truth = {case: int(int(lesion) > 0) for case, lesion in lesions.items()}

    reads: list[Read] = []
    for kind, diseased, rating in (("fp", 0, 3), ("tp", 1, 4)):
        for number, row in _rows(sheets[kind], rating + 1):
            reader, test, case = map(text, row[:3])
            reads.append(read := Read(reader, test, case, sheets[kind], number - 1, rating))
            if truth.get(key(case), diseased) != diseased:
                if not diseased:
                    raise _free_response(f"diseased case {case} has a false-positive mark")
                raise InputError(
                    f"Case {case} has no lesion, but one is rated in {read.place}.\nCorrect either."
                )
    if not paradigm:
        if len({read[:3] for read in reads}) < len(reads):
            raise _free_response("a reader has marked one case several times")
        if len(reads) < len({read[:2] for read in reads}) * len(truth):
            raise _free_response("some cases have no mark")
    return _long(reads, truth, "a JAFROC workbook")


def unpack_imrmc(grid: Grid) -> Grid:
    """The reads of an iMRMC file, whose truth is in rows of its own. Any other grid is returned as it is."""
    if not (found := _imrmc_start(grid)):
        return grid
    start, columns, is_whole = found
    truth: dict[str, Any] = {}
    reads: list[Read] = []
    for i, row in enumerate(grid.cells[start:], start):
        (reader, case, test), score = map(text, row[columns[:3]]), row[columns[3]]
        if is_whole and any(map(text, row[max(columns) + 1 :])):
            raise InputError(
                f"Row {i + grid.first_row} has more than iMRMC’s four fields: reader, case, modality and "
                "score.\n"
                "If a score has a decimal comma, write it with a point."
            )
        if _is_truth(reader, test):
            if key(text(truth.setdefault(key(case), score))) != key(text(score)):
                raise InputError(f"Case {case} has two truth rows, which differ.\nKeep the right one.")
        elif reader or case or test:
            reads.append(Read(reader, test, case, grid, i, columns[3]))
    return _long(reads, truth, "an iMRMC file", grid.notes)


def _imrmc_start(grid: Grid) -> tuple[int, list[int], bool] | None:
    """The first row of data, the four columns, and whether nothing should stand to their right."""
    if grid.cells.shape[1] < 4:
        return None
    for i, row in enumerate(grid.cells[:_LONGEST_HEADER]):
        if squash(text(row[0])).startswith("begindata"):
            return i + 1, [0, 1, 2, 3], True
        if i < SEARCHED and set(_IMRMC) <= set(names := [squash(text(cell)) for cell in row]):
            columns = [names.index(name) for name in _IMRMC]
            pairs = grid.cells[i + 1 :, [columns[0], columns[2]]]
            if any(_is_truth(text(reader), text(test)) for reader, test in pairs):
                return i + 1, columns, not any(names[max(columns) + 1 :])
    return None


def _is_truth(reader: str, test: str) -> bool:
    return key(reader) in ("-1", "truth") or key(test) == "truth"


def _rows(grid: Grid, width: int) -> list[tuple[int, list[Any]]]:
    """The numbered rows under a sheet's header. JAFROC goes by the columns' order, not their names."""
    if grid.cells.shape[1] < width:
        raise InputError(
            f'Sheet "{grid.sheet}" of a JAFROC workbook needs {width} columns.\nExport it again.'
        )
    return [(i, list(row)) for i, row in enumerate(grid.cells, 1) if any(map(text, row[:width]))][1:]


def _free_response(reason: str) -> InputError:
    return InputError(
        f"This is a free-response (FROC) or localisation JAFROC workbook: {reason}.\n"
        "ROC analysis needs one rating per case. Convert it first, for example with DfFroc2Roc in RJafroc."
    )


def _long(reads: list[Read], truth: dict[str, Any], kind: str, notes: Iterable[str] = ()) -> Grid:
    """Cases keep the order of the truth rows, so that a study resamples alike in every format."""
    rank = {case: i for i, case in enumerate(truth)}
    if lost := next((one for one in reads if key(one.case) not in rank), None):
        raise InputError(
            f'Case "{lost.case}" is rated in {lost.place}, but has no truth.\nAdd its truth row.'
        )
    reads = sorted(reads, key=lambda read: rank[key(read.case)])
    rows = [(case, truth[key(case)], who, test, grid.cells[i, j]) for who, test, case, grid, i, j in reads]
    notes = [*notes, f"The data were read from {kind}."]
    if unread := len(truth) - len({key(read.case) for read in reads}):
        notes.append(
            f"Of the cases with a reference standard, {unread:,} had no reads and could not be analysed."
        )
    cells = rectangle([("case", "truth", "reader", "test", "score"), *rows])
    marked = {
        how: 1 + np.flatnonzero([read.row in read.grid.marked[how] for read in reads])
        for how in (reads[0].grid.marked if reads else ())
    }

    def origin(row: int, _: int) -> str:
        return reads[row - 1].place if row else "the header"

    return Grid(cells, origin=origin, marked=marked, notes=tuple(notes))

"""The worksheet that holds the data, as a grid."""

import io
import zipfile
from dataclasses import replace

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rocnb.errors import InputError
from rocnb.reading import programs
from rocnb.reading.cells import UNSAVED
from rocnb.reading.grid import Grid, check_limit, letters, rectangle
from rocnb.reading.header import likeness
from rocnb.reading.marks import Marks, read_marks
from rocnb.study import find
from rocnb.text import quoted


class SheetNeeded(InputError):
    """Several sheets could hold the data."""

    def __init__(self, sheets: list[str]) -> None:
        self.sheets = sheets
        super().__init__(
            f"The data could be on sheet {quoted(sheets, word='or')}.\n"
            f'Say which, for example: --sheet "{sheets[0]}"'
        )


def workbook(name: str, data: bytes, sheet: str, names: list[str]) -> Grid:
    """The `sheet`, or else the one visible sheet that has the columns in `names`."""
    try:
        grids = _sheets(data, sheet)
    except (InputError, MemoryError):
        raise
    except PasswordError:
        raise InputError(
            f'"{name}" is protected by a password.\nOpen it, and save a copy without the password.'
        ) from None
    except Exception as error:  # a damaged file can fail anywhere in three parsers
        raise InputError(
            f'"{name}" cannot be read as a workbook ({error}).\nOpen it, and save it again as .xlsx or CSV.'
        ) from None
    grids = [grid for grid in grids if grid.cells.size]
    if len(grids) < 2:
        return grids[0] if grids else Grid(rectangle([]))
    likely = [grid for grid in grids if likeness(grid, names) >= min(2, len(names))]
    if len(likely) != 1:
        raise SheetNeeded([grid.sheet for grid in likely or grids])
    return replace(likely[0], notes=(f'The data were read from sheet "{likely[0].sheet}" of the workbook.',))


def _sheets(data: bytes, sheet: str) -> list[Grid]:
    marks, is_ods = None, False
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_limit(sum(part.file_size for part in archive.infolist()), "bytes")
            is_ods = "content.xml" in archive.namelist()
            if is_ods and b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise PasswordError
        marks = read_marks(data)
        for title in marks if is_ods else ():  # calamine lays out all of an ODS file as it opens it
            _refuse_far_cell(title, marks[title])
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise PasswordError
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    marks = read_marks(data) if marks is None else marks
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    titles = tuple(each.name for each in sheets)
    if programs.is_jafroc(titles):
        if sheet:
            raise InputError(
                "--sheet does not apply to a JAFROC workbook, which is read whole.\nLeave it out."
            )
        return [programs.unpack_jafroc([_sheet(book, title, marks[title], is_ods) for title in titles])]
    chosen = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if sheet:
        numbered = sheet not in titles and sheet.isdecimal() and 1 <= int(sheet) <= len(titles)
        chosen = [titles[int(sheet) - 1] if numbered else find(sheet, titles, "sheet")]
    return [_sheet(book, title, marks[title], is_ods) for title in chosen]


def _refuse_far_cell(title: str, marks: Marks) -> None:
    if far := marks.far_cell:
        raise InputError(
            f'In sheet "{title}", cell {letters(far[1])}{far[0] + 1} holds something, perhaps just a space, '
            "far from the table.\nPress Ctrl+End to reach it, delete its row, and save the workbook."
        )


def _sheet(book: CalamineWorkbook, title: str, marks: Marks, is_ods: bool) -> Grid:
    _refuse_far_cell(title, marks)
    sheet = book.get_sheet_by_name(title, load_merged_cells=not is_ods)
    cells = rectangle(sheet.to_python(skip_empty_area=False))
    for row, column in marks.unsaved:
        if row < cells.shape[0] and column < cells.shape[1]:
            cells[row, column] = UNSAVED
    ranges = () if is_ods else sheet.merged_cell_ranges
    down = [(top, bottom, left) for (top, left), (bottom, right) in ranges if left == right]
    for top, bottom, column in down + marks.merged:  # a label merged down a column belongs to each row
        if top < cells.shape[0] and column < cells.shape[1]:
            cells[top : bottom + 1, column] = cells[top, column]
    return Grid(
        cells, sheet=title, marked={"hidden": np.array(marks.hidden), "struck out": np.array(marks.struck)}
    )

"""The grid of cells that every format becomes, and the limits on its size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading.cells import text

Cells = NDArray[np.object_]
Row = list[str]

LIMITS = {"rows": 10_000_000, "cells": 500_000_000, "bytes": 10**9, "readers": 1_000, "tests": 50}
SEARCHED = 60  # rows at each end of a grid that may be titles or notes


def check_limit(n: int, what: str) -> None:
    """Refuse more rows, cells, bytes, readers or tests than can be analysed."""
    if n > LIMITS[what]:
        most = "1 GB (unpacked, for a workbook)" if what == "bytes" else f"{LIMITS[what]:,} {what}"
        remedy = {
            "readers": "Check that --reader names the column of readers.",
            "tests": "Check that --test names the column of tests, or analyse fewer at a time.",
        }.get(what, "Keep only the rows and columns that the analysis needs.")
        raise InputError(f"The data hold {n:,} {what}, and the limit is {most}.\n{remedy}")


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells as the file holds them: text, numbers, booleans or dates, with "" for an empty cell."""

    cells: Cells
    sheet: str = ""
    separator: str = ""  # of a text file
    widths: NDArray[np.intp] | None = None  # fields on each line of a text file
    first_row: int = 1  # what the user calls the top row; 0 where that row is a DataFrame's header
    labels: Mapping[int, Mapping[Any, str]] = field(default_factory=dict)  # column -> code -> value label
    # Where a row and column came from, in a grid put together from several places.
    origin: Callable[[int, int], str] | None = None
    marked: Mapping[str, Codes] = field(default_factory=dict)  # "hidden" or "struck out" -> such rows
    weight: str = ""  # the column that SPSS weights the rows by
    encoding: str = ""  # of text that is not Unicode
    notes: tuple[str, ...] = ()

    @cached_property
    def filled(self) -> Codes:
        """The rows that hold anything. Most are settled by their first cell."""
        empty = np.arange(len(self.cells))
        for column in self.cells.T:
            empty = empty[[isinstance(cell, str) and not cell.strip() for cell in column[empty].tolist()]]
        return np.delete(np.arange(len(self.cells)), empty)

    def texts(self, rows: Codes) -> list[Row]:
        return [list(map(text, row)) for row in self.cells[rows]]

    def where(self, row: int, column: int, name: str) -> str:
        """A cell's place, as the user would look for it."""
        if self.origin:
            return self.origin(row, column)
        place = f"row {row + self.first_row}, column "
        if self.sheet:
            return f'sheet "{self.sheet}", {place}{letters(column)}' + (f' ("{name}")' if name else "")
        return place + (f'"{name}"' if name else str(column + 1))


def common_separator(grids: Sequence[Grid]) -> str:
    """For cells from several files: none unless all are text, and a semicolon if any has one."""
    separators = [grid.separator for grid in grids]
    return "" if "" in separators else ";" if ";" in separators else separators[0]


def letters(column: int) -> str:
    """A spreadsheet's name for a column: A, B, ... AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@cache
def position(letters: str) -> int:
    """The column that a spreadsheet names by these letters."""
    return reduce(lambda total, letter: 26 * total + ord(letter) - ord("A") + 1, letters, 0) - 1


def rectangle(rows: Sequence[Sequence[Any]]) -> Cells:
    """Rows of any length as one array, padded with empty cells."""
    width = max(map(len, rows), default=0)
    check_limit(len(rows) * width, "cells")
    padded = [row if len(row) == width else (*row, *[""] * (width - len(row))) for row in rows]
    return np.array(padded, dtype=object).reshape(len(rows), width)


def from_frame(frame: pd.DataFrame, labels: Mapping[str, Mapping[Any, str]] | None = None) -> Grid:
    """A DataFrame under its header. Ordered categories become codes with labels, as in SPSS."""
    check_limit(len(frame), "rows")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    depth = frame.columns.nlevels
    cells = np.empty((depth + len(frame), frame.shape[1]), dtype=object)
    value_labels = {}
    for i, (name, column) in enumerate(frame.items()):
        parts = name if depth > 1 else [name]
        cells[:depth, i] = ["" if str(part).startswith("Unnamed: ") else str(part) for part in parts]
        if column.dtype == np.float32:  # Stata's default, in which 0.7 would fall short of a threshold of 0.7
            column = pd.Series(column.to_numpy().astype(str).astype(float))
        if isinstance(column.dtype, pd.CategoricalDtype):
            categories = column.cat.categories
            if column.cat.ordered and not pd.api.types.is_numeric_dtype(categories):
                value_labels[i] = dict(enumerate(map(str, categories), start=1))
                column = column.cat.rename_categories(list(value_labels[i]))
        elif labels and name in labels:
            value_labels[i] = dict(labels[name])
        elif column.dtype == object:
            column = column.map(lambda cell: cell if pd.api.types.is_scalar(cell) else str(cell))
        cells[depth:, i] = column.astype(object)
        cells[depth:, i][column.isna().to_numpy()] = ""
    return Grid(cells, first_row=1 - depth, labels=value_labels)

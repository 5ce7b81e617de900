"""CSV that a spreadsheet opens without running anything."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

_ROWS = 50_000  # that are held as text at one time


def write_csv(frame: pd.DataFrame, path: Path, *, encoding: str = "utf-8") -> None:
    """Numbers keep full precision. Text that would be read as a formula gets a leading apostrophe."""
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_inert, frame.columns))
        for start in range(0, len(frame), _ROWS):
            columns = (_texts(column) for _, column in frame.iloc[start : start + _ROWS].items())
            writer.writerows(zip(*columns, strict=True))


def _texts(column: pd.Series) -> np.ndarray:
    """A long column repeats itself, so each distinct value is written out once. A missing one has code -1."""
    codes, distinct = pd.factorize(column)
    return np.array([*map(_inert, distinct.tolist()), ""], dtype=object)[codes]


def _inert(cell: object) -> str:
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else str(cell)
    )

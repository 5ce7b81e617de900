"""SPSS and Stata files, with their value labels, as a grid."""

import struct
from dataclasses import replace
from itertools import accumulate
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.reading.grid import Grid, check_limit, from_frame

SPSS = (b"$FL2", b"$FL3")
# How each program's format for a day begins, its first day, and a day in its units.
_DAYS = {("%td", "%d"): ("1960-01-01", 1), ("DATE", "ADATE", "EDATE", "SDATE"): ("1582-10-14", 86_400)}


def labelled(path: Path, data: bytes, encoding: str) -> Grid:
    """Values that the file declares missing are missing."""
    import pyreadstat  # a tenth of a second that other formats need not wait for

    reader = pyreadstat.read_sav if data.startswith(SPSS) else pyreadstat.read_dta
    try:
        check_limit(
            reader(str(path), metadataonly=True, encoding=encoding or None)[1].number_rows or 0, "rows"
        )
        # pyreadstat's own dates fail on one that was mistyped.
        frame, about = reader(str(path), disable_datetime_conversion=True, encoding=encoding or None)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(
            f'"{path.name}" cannot be read ({error}).\nSave it again, or export it as CSV.'
        ) from None
    single = {name: "float32" for name, kind in about.readstat_variable_types.items() if kind == "float"}
    frame = frame.astype(single)
    for name, shown_as in about.original_variable_types.items():
        for starts, (first, day) in _DAYS.items():
            if (shown_as or "").startswith(starts):
                days = pd.to_numeric(frame[name], errors="coerce").astype(float) // day
                dates = np.datetime64(first) + days.to_numpy().astype("timedelta64[D]")
                frame[name] = pd.Series(dates.astype(str)).where(days.notna())
    grid = from_frame(frame, about.variable_value_labels)
    if "filter_$" in frame:  # what SPSS's Select Cases leaves behind
        grid = replace(grid, marked={"hidden": np.flatnonzero(frame["filter_$"] != 1) + 1})
    return replace(grid, weight=_weight(data, about) if data.startswith(SPSS) else "")


def _weight(data: bytes, about: Any) -> str:
    """The variable of WEIGHT BY. The header gives its place, counted from 1 in slots of eight bytes."""
    order = "<" if data[64] else ">"
    (slot,) = struct.unpack_from(f"{order}i", data, 76)
    slots = []
    for name in about.column_names:
        width = about.variable_storage_width[name] or 8
        segments = ceil(width / 252) - 1 if width > 256 else 0  # a very long string is stored in pieces
        slots.append(32 * segments + ceil((width - 252 * segments) / 8))
    return dict(zip(accumulate(slots, initial=1), about.column_names, strict=False)).get(slot, "")

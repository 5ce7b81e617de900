"""Numbers as people type them: either decimal mark, thousands, percentages and limits of detection."""

import math
import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocnb.indexing import Codes
from rocnb.reading.cells import key, text
from rocnb.reading.grid import Cells

Floats = NDArray[np.float64]

LARGEST = 1e100  # beyond this, a variance would overflow

_NUMBER = re.compile(
    r"'?(?P<limit>[<>]=?|[≤≥])? ?(?P<digits>[+-]?[.,]?\d[\d.,'’ ]*?(e[+-]?\d+)?) ?(?P<percent>%)?"
)
_WRITTEN = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?")
    for mark, other in (".,", ",.")
}
_UNDER_LIMIT = re.compile(r"(< ?|below )(l?lo[dq]|dl)|bdl|blq")
_LIST = "is a list of values, not one"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+.*|\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+")


@dataclass
class Numbers:
    """The distinct cells of one column as numbers. The keys are positions among those cells."""

    values: Floats  # nan where the cell is not a number
    percent: list[int] = field(default_factory=list)
    below: list[int] = field(default_factory=list)  # "<0.01"
    above: list[int] = field(default_factory=list)
    ambiguous: dict[int, str] = field(default_factory=dict)  # what the cell could be
    decimal_commas: bool = False


def is_number(label: str) -> bool:
    """Whether some convention reads this text as a number."""
    match = _NUMBER.fullmatch(key(label))
    return bool(match and _readings(match["digits"]))


def is_date(label: str) -> bool:
    return bool(_DATE.fullmatch(key(label)))


def fault(cell: Any) -> str:
    """Why a cell is not a number, in words that follow the cell."""
    label = key(text(cell))
    if re.fullmatch(r"\d+(\.\d+)?( ?[,;+&] ?\d+(\.\d+)?)+|\d+( \d+)+", label):
        return _LIST
    if isinstance(cell, date) or is_date(label):
        return "is a date; Excel makes one of an entry such as 3-4"
    if re.fullmatch(r"[\d.,]+ ?(-|/|to|or) ?[\d.,]+", label):
        return "is two values, not one"
    return "is not a number"


def numbers(cells: Cells, *, separator: str = "", whole: bool = False) -> Numbers:
    """Read the distinct cells of a column together, so that "0,5" in one settles "1,234" in another."""
    found = Numbers(np.fromiter(map(_plain, cells.tolist()), dtype=float, count=len(cells)))
    found.values[np.abs(found.values) > LARGEST] = np.nan
    written = "".join([cell for cell in cells[~np.isnan(found.values)].tolist() if isinstance(cell, str)])
    marks = {mark for mark in ".," if mark in written}  # seen in use as the decimal mark
    doubtful, under = {}, []
    for i in np.flatnonzero(np.isnan(found.values)).tolist():
        word = text(cells[i])
        if _UNDER_LIMIT.fullmatch(key(word)):
            under.append(i)
        match = _NUMBER.fullmatch(word.lower()) or _NUMBER.fullmatch(key(word))
        if not match or not (readings := _readings(match["digits"])):
            continue
        if len(set(readings.values())) > 1:
            doubtful[i] = (readings, "," if "," in match["digits"] else ".")
        else:
            found.values[i] = next(iter(readings.values()))
        if len(readings) == 1:
            marks.update(readings)
        if match["percent"]:
            found.percent.append(i)
        if match["limit"]:
            (found.below if match["limit"][0] in "<≤" else found.above).append(i)

    found.decimal_commas = "," in marks
    any_sure = not np.isnan(found.values).all()
    for i, (readings, mark) in doubtful.items():
        # With nothing to go by, a point is a decimal mark. In a file with semicolons, either mark is one
        # only if every number has it.
        is_decimal = not any_sure if separator == ";" else mark == "."
        if len(marks) == 1 and not whole:
            found.values[i] = readings[next(iter(marks))]
        elif whole and any_sure:
            found.values[i] = max(readings.values(), key=abs)
        elif is_decimal and not marks:
            found.values[i] = readings[mark]
            found.decimal_commas |= mark == ","
        else:
            found.ambiguous[i] = "could be {:.12g} or {:.12g}".format(*sorted(readings.values()))
    if any_sure:  # "<LOD" names no limit, but it is under whatever was measured
        found.values[under] = np.nanmin(found.values)
        found.below += under
    return found


def number(typed: str) -> Numbers:
    """One number, as it was typed after an option."""
    return numbers(np.array([typed], dtype=object))


def lists(cells: Cells, values: Floats, sizes: Codes, separator: str) -> dict[int, str]:
    """The cells such as "4,3" that may be two ratings, and not a number with a decimal comma."""
    if len(cells) > 1000:
        return {}
    parts = {i: re.split(" ?[,;] ?", text(cell)) for i, cell in enumerate(cells) if isinstance(cell, str)}
    parts = {i: each for i, each in parts.items() if len(each) > 1 and all(map(str.isdecimal, each))}
    pairs = [i for i in parts if not np.isnan(values[i])]
    alone = np.setdiff1d(np.flatnonzero(~np.isnan(values)), pairs)
    if not pairs or not len(alone) or (values[alone] % 1).any() or len(np.unique(values[alone])) > 11:
        return {}
    steps = [int(step) for i in pairs for step in parts[i]]
    on_scale = values[alone].min() - 1 <= min(steps) and max(steps) <= min(values[alone].max() + 1, 10)
    halves = separator in (";", "\t") and all(parts[i][1] in ("0", "5") for i in pairs)
    if on_scale and (
        len(pairs) < len(parts) or (sizes[alone].sum() >= max(5, sizes[pairs].sum() / 2) and not halves)
    ):
        sure = len(pairs) < len(parts)
        return {i: _LIST if sure else f"could be {values[i]:g} or a list of two values" for i in pairs}
    return {}


def denoised(values: Floats) -> Floats:
    """Without floating-point error, by which 0.3999999999999999 would miss a tie with 0.4."""
    size, known = np.abs(values), ~np.isnan(values)
    with np.errstate(all="ignore"):
        digits = np.clip(5 - np.floor(np.log10(size)), -22, 22)  # powers of ten are exact this far
        scale = 10.0 ** np.abs(digits)
        short = np.where(digits < 0, np.round(values / scale) * scale, np.round(values * scale) / scale)
    error, tiny = np.abs(values - short), size <= 1e-13 * size[known].max(initial=0)
    # A column of short numbers shows even the error of single precision, and what should have been zero.
    if ((error <= 1e-7 * size) | tiny)[known].all() and len(np.unique(short[known & ~tiny][:1000])) > 2:
        return np.where(tiny & ((error > 0) | (size < 1e-12)), 0.0, short)
    saturated = (short == 1) & (size[known] <= 1).all()  # a model's 0.99999999999 ranks below its 1
    values = np.where((error <= 1e-10 * size) & ~saturated, short, values)
    order = np.flatnonzero(known & ~saturated)
    order = order[np.argsort(values[order])]
    new = np.diff(values[order], prepend=-np.inf) > 1e-14 * size[order]  # 1/3 and 0.1/0.3 are one value
    values[order] = values[order][new][np.cumsum(new) - 1]
    return values


def _plain(cell: Any) -> float:
    """The quick way, for a number that can be read only one way. Everything else is nan."""
    try:
        if isinstance(cell, str):
            doubtful = cell.rstrip()[-4:-3] in {",", "."} or "_" in cell
            return math.nan if doubtful else float(cell.replace(",", "."))
        return math.nan if isinstance(cell, bool | np.bool_) else float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _readings(digits: str) -> dict[str, float]:
    """The number under each decimal mark that makes sense of it."""
    values = {
        mark: float(re.sub(rf"[^\de+{mark}-]", "", digits).replace(",", "."))
        for mark, pattern in _WRITTEN.items()
        if pattern.fullmatch(digits)
    }
    return {mark: value for mark, value in values.items() if abs(value) <= LARGEST}

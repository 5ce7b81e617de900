"""Open a file of any supported format as a grid of cells. Its content says which, since endings lie."""

import hashlib
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from rocnb.errors import InputError, suggestion
from rocnb.reading import programs
from rocnb.reading.delimited import delimited
from rocnb.reading.grid import Grid, check_limit, from_frame
from rocnb.reading.labelled import SPSS, labelled
from rocnb.reading.workbook import workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ENDINGS = (".csv", ".tsv", ".txt", ".imrmc", *WORKBOOKS, ".sav", ".zsav", ".dta")
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip, and Microsoft's older one
_EXPORT = "Export the table from there as CSV"
# What is not read: its endings, what it is, and the way on.
_OTHERS = {
    ".sas7bdat .xpt .sd2": ("a SAS file", "Export it as CSV, with PROC EXPORT"),
    ".parquet .feather .arrow": ("a Parquet or Arrow file", "Save it as CSV, or give rocnb.read a DataFrame"),
    ".rds .rda .rdata": ("an R data file (RDS or RData)", "Save the table with write.csv"),
    ".lrc": ("an OR-DBM MRMC (.lrc) file", "Lay it out with the columns case, truth, reader, test and score"),
    ".por": ("an SPSS portable file", "Save it as .sav"),
    ".numbers": ("an Apple Numbers file", _EXPORT),
    ".mdb .accdb .db .sqlite": ("a database", _EXPORT),
    ".omv .jasp .jmp .pzfx .prism .mc1 .mat": ("another statistics program’s own file", _EXPORT),
    ".pdf .doc .docx .pptx .rtf": ("a document", "Copy the table into a spreadsheet"),
    ".zip .gz .7z .rar": ("a compressed archive", "Unpack it first"),
    ".json .xml": ("a JSON or XML file", "Save the table as CSV"),
}

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


class File(NamedTuple):
    name: str  # without its folder
    checksum: str
    grid: Grid
    kind: str = ""  # "workbook", "labelled" or "text"


def load(source: Source, sheet: str = "", names: Iterable[str] = (), encoding: str = "") -> File:
    """A file or DataFrame as a grid. Of several sheets, the one that has the columns in `names` is taken."""
    if isinstance(source, pd.DataFrame):
        return File("", "", programs.unpack_imrmc(from_frame(source)))
    if not isinstance(source, str | PathLike):
        raise InputError(
            f"The data must be a file's path or a pandas DataFrame, not {type(source).__name__}."
        )
    path = Path(source).expanduser()
    data = _bytes(path)
    _refuse_others(path, data)
    if data.startswith(_CONTAINERS):
        kind, grid = "workbook", workbook(path.name, data, sheet, list(names))
    elif data.startswith((*SPSS, b"<stata_dta>")) or path.suffix.lower() == ".dta":
        kind, grid = "labelled", labelled(path, data, encoding)
    else:
        kind, grid = "text", delimited(path.name, data, encoding, list(names))
    return File(path.name, hashlib.sha256(data).hexdigest(), programs.unpack_imrmc(grid), kind)


def _bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            if path.is_dir():
                raise InputError(f'"{path}" is a folder.\nName the data file inside it.')
            near = suggestion(path.name, (other.name for other in path.parent.glob("*")))
            raise InputError(f'There is no file "{path}".{near}\nCheck its name and folder.')
        check_limit(path.stat().st_size, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f'"{path}" cannot be opened: {error.strerror}.\nIf another program has it open, close it there.'
        ) from None


def _refuse_others(path: Path, data: bytes) -> None:
    found = next(
        (about for endings, about in _OTHERS.items() if path.suffix.lower() in endings.split()), None
    )
    if data[8:20] == b"ENCRYPTEDSAV":
        raise InputError(f'"{path.name}" is protected by a password.\nSave a copy from SPSS without it.')
    if re.match(rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|meta|head)", data):
        found = found or ("a web page or XML, whatever its ending", "Open it in Excel, and save it as .xlsx")
    if found:
        raise InputError(f'"{path.name}" is {found[0]}, which rocnb does not read.\n{found[1]}.')

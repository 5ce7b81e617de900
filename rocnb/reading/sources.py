"""The one table that the data make: a file, several stacked, or a folder's, with any others joined on."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.cells import squash, text
from rocnb.reading.files import ENDINGS, File, Source, load
from rocnb.reading.grid import Grid, check_limit, common_separator
from rocnb.reading.join import join
from rocnb.reading.layout import CONDITION, FILE, MODALITY, NAMES
from rocnb.reading.options import Options
from rocnb.reading.questions import Questions
from rocnb.reading.table import Table, find_table
from rocnb.reading.two_by_two import CELLS
from rocnb.reading.workbook import SheetNeeded
from rocnb.text import count, listing, were

Sources = Source | Sequence[Source]


class Data(NamedTuple):
    name: str  # of the files, without their folders
    checksum: str
    table: Table
    stacked: bool


def open_data(sources: Sources, options: Options, joined: Sources | None, questions: Questions) -> Data:
    """The table that has the columns which these options name, or the usual ones."""
    names = [name for _, name in options.given([*NAMES, "risk"])]
    names += chain(*NAMES.values(), *CELLS.values(), MODALITY, CONDITION, ("study", "id", "diseased"))
    extra = [] if joined is None else _several(joined)
    paths = list(chain.from_iterable(_in_folder(source, extra) for source in _several(sources)))
    if not paths:
        raise InputError("No data were given.\nName a file, or a folder of them.")
    opened = [_open(path, options.sheet, names, options, questions, named=len(paths) > 1) for path in paths]
    others = [_open(path, "", names, options, questions, named=True) for path in extra]
    files = [file for file, _ in opened + others]
    kinds = {file.kind for file in files}
    if not any(file.kind == "workbook" for file, _ in opened):
        options.refuse(["sheet"], "the data are not a workbook")
    if not kinds & {"workbook", "labelled"}:
        options.refuse(["hidden"], "the data are not a workbook")
    if not kinds & {"text", "labelled"}:
        options.refuse(["encoding"], "the data are not a text file")
    if len(opened) > 1 and FILE not in (squash(options.reader), squash(options.test)):
        _ask_about_copies([file for file, _ in opened], questions)
    table = opened[0][1] if len(opened) == 1 else _stack(opened)
    for file, other in others:
        table = join(table, other, file.name or "the joined table", options)
    checksums = "".join(file.checksum for file in files)
    checksum = checksums if len(checksums) <= 64 else hashlib.sha256(checksums.encode()).hexdigest()
    stacked = len(opened) > 1
    shown = [count(len(opened), "file")] if stacked else [files[0].name]
    return Data(listing(filter(None, shown + [file.name for file, _ in others])), checksum, table, stacked)


def _several(sources: Sources) -> list[Source]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]


def data_files(folder: Path) -> list[Path]:
    """Without hidden files, and the lock that Excel keeps beside an open workbook."""
    found = (path for path in folder.glob("*") if path.suffix.lower() in ENDINGS and path.is_file())
    return sorted(
        (path for path in found if not path.name.startswith(("~$", "."))), key=lambda path: path.name
    )


def _in_folder(source: Source, joined: list[Source]) -> Sequence[Source]:
    if not isinstance(source, str | PathLike) or not (folder := Path(source).expanduser()).is_dir():
        return [source]
    apart = [Path(path).expanduser().resolve() for path in joined if isinstance(path, str | Path)]
    if not (found := [path for path in data_files(folder) if path.resolve() not in apart]):
        raise InputError(
            f'The folder "{source}" holds no data file.\n'
            f"Those that are read end in {listing(ENDINGS, word='or')}."
        )
    return found


def _open(
    source: Source, sheet: str, names: list[str], options: Options, questions: Questions, *, named: bool
) -> tuple[File, Table]:
    """One file's table. Where there are several files, whatever is said of it is `named`."""
    try:
        file = load(source, sheet, names, options.encoding)
        grid = file.grid
        if named and file.name:
            place = file.grid.where
            grid = replace(grid, origin=lambda row, i: f'"{file.name}", {place(row, i, "")}')
        return file, _without_marked(find_table(grid, names), options, questions)
    except InputError as error:
        name = Path(source).name if isinstance(source, str | Path) else ""
        if not named or name in str(error) or (isinstance(error, SheetNeeded) and not sheet):
            raise
        raise InputError(f'In "{name}": {error}') from None


def _without_marked(table: Table, options: Options, questions: Questions) -> Table:
    """People hide or strike out a row to drop it, but they also filter a sheet just to look at it."""
    for how, rows in table.grid.marked.items():
        marked = np.isin(table.rows, rows)
        if not (n := int(marked.sum())):
            continue
        if not options.hidden:
            first = table.at(0).where(marked).partition(", column")[0]
            questions.ask(
                f"{count(n, 'row')} of the {len(marked):,} {'is' if n == 1 else 'are'} {how}"
                f"{' or filtered out' if how == 'hidden' else ''}, starting at {first}.\n"
                "Use --hidden skip to leave them out, or --hidden keep to analyse them."
            )
        if options.hidden == "skip" or not (options.hidden or marked.all()):
            table = table.without(marked, f"{how} in the file")
        else:
            note = f"{count(n, 'row')} that {were(n)} {how} in the file {were(n)} kept."
            table = replace(table, notes=(*table.notes, note))
    return table


def _stack(opened: list[tuple[File, Table]]) -> Table:
    """The tables end to end, matched by their headings, with a last column that names each row's file."""
    files, tables = [file for file, _ in opened], [table for _, table in opened]
    names = _file_names(files)
    headings: dict[str, str] = {}
    for table in tables:
        for name in table.names:
            headings.setdefault(squash(name), name)
    header = [*headings.values(), *([] if FILE in headings else [FILE])]
    # Rows that were left out come too, since a table of counts has yet to count the cases in them.
    taken = [np.concatenate([table.rows, *table.dropped.values()]) for table in tables]
    starts = np.cumsum([1, *map(len, taken)])
    check_limit(int(starts[-1]) - 1, "rows")
    check_limit(int(starts[-1]) * len(header), "cells")
    cells = np.full((starts[-1], len(header)), "", dtype=object)
    cells[0] = header
    positions = [[table.find(name) for name in header] for table in tables]
    labels: dict[int, dict[Any, str]] = {}
    tiers, doubts, rows = {}, {}, []
    dropped: dict[str, list[int]] = {}
    for name, table, own, found, start in zip(names, tables, taken, positions, starts, strict=False):
        for i, position in enumerate(found):
            if position is None and i < len(headings):
                doubts[header[i]] = (
                    f'There is no column "{header[i]}" in "{name}". {table.listing()}\n'
                    "Give the column one heading in every file."
                )
                continue
            cells[start : start + len(own), i] = name if position is None else table.grid.cells[own, position]
            if position in table.tiers:
                tiers[i] = table.tiers[position]
            for code, label in table.grid.labels.get(position, {}).items():  # type: ignore[arg-type]
                if labels.setdefault(i, {}).setdefault(code, label) != label:
                    doubts[header[i]] = (
                        f'In column "{header[i]}", code {text(code)} is "{labels[i][code]}" in one file but '
                        f'"{label}" in "{name}".\nCode every file alike.'
                    )
        rows.append(start + np.arange(len(table.rows)))
        for reason, lost in table.dropped.items():
            dropped.setdefault(reason, []).extend(start + np.flatnonzero(np.isin(own, lost)))

    def origin(row: int, column: int) -> str:
        i = max(int(np.searchsorted(starts, row, side="right")) - 1, 0)
        source = taken[i][row - starts[i]] if row else tables[i].header_row
        return tables[i].grid.where(source, positions[i][column] or 0, header[column])

    separator = common_separator([table.grid for table in tables])
    grid = Grid(cells, separator=separator, labels=labels, origin=origin, weight=tables[0].grid.weight)
    notes = (f"The rows of {len(files):,} files were stacked.", *_file_notes(tables))
    left_out = {reason: np.array(lost) for reason, lost in dropped.items()}
    return Table(grid, tuple(header), tiers, 0, np.concatenate(rows), notes, left_out, doubts)


def _ask_about_copies(files: list[File], questions: Questions) -> None:
    first: dict[str, File] = {}
    for file in files:
        if file.checksum and (other := first.setdefault(file.checksum, file)).name != file.name:
            questions.ask(
                f'"{file.name}" is an exact copy of "{other.name}".\n'
                f"Remove one; or, if two readers really gave the same results, use --reader {FILE}"
            )


def _file_names(files: list[File]) -> list[str]:
    """Each file by its name without the ending. The same file twice would count its cases twice."""
    names = [Path(file.name).stem or f"table {i}" for i, file in enumerate(files, 1)]
    first: dict[str, File] = {}
    for name, file in zip(names, files, strict=True):
        if (other := first.setdefault(name.casefold(), file)) is not file:
            raise InputError(
                f'Two of the files are named alike: "{other.name}" and "{file.name}".\n'
                "If they hold the same data, keep one. Otherwise rename one."
            )
    return names


def _file_notes(tables: list[Table]) -> Iterable[str]:
    """Each note once, with how many files it is true of. A file may be named after a patient."""
    for note, n in Counter(note for table in tables for note in table.notes).items():
        yield f"In {'each file' if n == len(tables) else count(n, 'file')}, {note[0].lower()}{note[1:]}"

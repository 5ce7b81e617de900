"""More columns from another file, such as the truth, matched by case."""

from dataclasses import replace
from itertools import starmap

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import hints, twins
from rocnb.reading.cells import key, unpadded
from rocnb.reading.column import Column, Labels
from rocnb.reading.grid import common_separator
from rocnb.reading.options import Options, typed
from rocnb.reading.owners import first_row, together
from rocnb.reading.table import Table
from rocnb.text import count, quoted

Pairs = list[tuple[Column, Column]]  # a column of the data, and the same one in the joined file


def join(table: Table, other: Table, name: str, options: Options) -> Table:
    """The table with the other's columns. One that both have is filled in, and must agree if it is used."""
    keys = _keys(table, other, name, options)
    ours, theirs = _codes(keys)
    # With their rows ahead of ours, the first row that has a key is theirs if they have it.
    match = first_row(np.r_[theirs, ours])[len(theirs) :]
    found = match < len(theirs)
    match, first = np.where(found, match, -1), first_row(theirs)
    by = quoted(column.name for column, _ in keys)
    if not found.any():
        raise InputError(
            f'No row of "{name}" matches the data in {by}: it has "{keys[0][1].texts()[0]}" where the data '
            f'have "{keys[0][0].texts()[0]}".\n'
            "Write the identifiers alike, or name the right column with --case."
        )
    added = [column for column in other.columns if column.name and column not in [each for _, each in keys]]
    header = [*table.header, *(column.name for column in added if table.find(column.name) is None)]
    cells = np.full((len(table.grid.cells), len(header)), "", dtype=object)
    cells[:, : len(table.header)] = table.grid.cells
    labels, doubts, sources = dict(table.grid.labels), dict(table.doubts), {}
    mistyped = "" if found.all() or options.no_counts else "\n".join(filter(None, starmap(_mistyped, keys)))
    for column in added:
        own = table.find(column.name)
        i, fill = header.index(column.name) if own is None else own, found
        if mistyped:
            doubts[header[i]] = mistyped
        repeated = column.labels.codes != column.labels.codes[first]
        if repeated.any():
            doubts[header[i]] = (
                f'"{name}" has two rows for one {by}, which differ in "{column.name}"; the second is in '
                f"{column.where(repeated)}.\nKeep one row for each."
            )
        if own is None:
            sources[i] = column.position
        else:
            mine, given = _codes([(table.at(own), column)])
            fill = found & (mine < 0)
            if (clash := found & (mine >= 0) & (given[match] >= 0) & (given[match] != mine)).any():
                doubts[header[i]] = (
                    f'Column "{header[i]}" is in both files, and they disagree in {count(clash.sum(), "row")}'
                    f", starting at {table.at(own).where(clash)}.\nCorrect one, or rename it."
                )
        cells[table.rows[fill], i] = other.grid.cells[other.rows[match[fill]], column.position]
        if column.value_labels:
            labels.setdefault(i, column.value_labels)

    def origin(row: int, i: int) -> str:
        at = match[np.flatnonzero(table.rows == row)]
        if i in sources and len(at) and at[0] >= 0:
            return other.at(sources[i]).where(int(at[0]))
        return table.grid.where(row, i if i < len(table.header) else keys[0][0].position, header[i])

    separator = common_separator([table.grid, other.grid])
    grid = replace(table.grid, cells=cells, labels=labels, origin=origin, separator=separator)
    unmatched, unused = len(np.unique(ours[~found])), len(np.setdiff1d(theirs, ours))
    notes = [f'{count(len(added), "column")} came from "{name}", matched by {by}.']
    if unmatched or unused:
        notes.append(
            f"{count(unmatched, 'case')} in the data had no match there, and {unused:,} there had none in "
            "the data."
        )
    notes += [
        f'In "{name}", {count(len(rows), "row")} left out as {why}.' for why, rows in other.dropped.items()
    ]
    notes += [f'In "{name}", {note[0].lower()}{note[1:]}' for note in other.notes]
    return replace(table, grid=grid, header=tuple(header), notes=(*table.notes, *notes), doubts=doubts)


def _keys(table: Table, other: Table, name: str, options: Options) -> Pairs:
    """The case; and the patient, reader and test too, where both files have them."""
    pairs = [
        (table.column(column.name), column)
        for column in other.columns
        if column.name and table.find(column.name) is not None
    ]
    roles = [getattr(options, role) or role for role in ("case", "cluster", "reader", "test")]
    positions = set(map(table.find, roles))
    keys = [pair for pair in pairs if pair[0].position in positions]
    if not options.case and table.find("case") not in [column.position for column, _ in keys]:
        keys += [pair for pair in pairs if hints.names_patient(pair[0].name) and pair not in keys]
    if keys or len(pairs) == 1:
        return keys or pairs
    # Under different headings: the one column on each side that is named like an identifier.
    ours, theirs = (
        [each for each in side.columns if hints.names_identifier(each.name)] for side in (table, other)
    )
    ours = [table.column(options.case)] if options.case else ours
    if shared := [pair for pair in pairs if pair[0] in ours]:
        return shared
    if len(ours) == len(theirs) == 1:
        return [(ours[0], theirs[0])]
    example = typed(pairs[0][0].name) if pairs else "COLUMN"
    raise InputError(
        f'Nothing says how the rows of "{name}" match the data. {other.listing()}\n'
        f"Give the case’s column one heading in both files, and name it: --case {example}"
    )


def _mistyped(ours: Column, theirs: Column) -> str:
    """The question to ask, if a case is "12" in one file and "pt12" in the other."""
    labels, n = _end_to_end(ours, theirs), len(ours)
    pairs = twins.mixed(labels.names) and twins.find(labels, slot=np.repeat([0, 1], [n, len(theirs)]))
    return (
        twins.question(pairs, labels, lambda i: ours.where(i) if i < n else theirs.where(i - n))
        if pairs
        else ""
    )


def _codes(pairs: Pairs) -> tuple[Codes, Codes]:
    """One code for each combination of labels, the same on both sides; -1 where a label is missing."""
    codes, n = together(*(_end_to_end(*pair).codes for pair in pairs)), len(pairs[0][0])
    return codes[:n], codes[n:]


def _end_to_end(*columns: Column) -> Labels:
    """The labels of a column of each file, with one code for every spelling."""
    ours, theirs = (column.labels for column in columns)
    names = np.array(ours.names + theirs.names, dtype=object)
    codes = pd.factorize(np.array([unpadded(key(name)) for name in names], dtype=object))[0]
    places = np.r_[ours.codes, np.where(theirs.codes < 0, -1, theirs.codes + len(ours.names))]
    return Labels(np.append(codes, -1)[places], names[np.unique(codes, return_index=True)[1]].tolist())

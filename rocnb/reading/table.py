"""The table in a grid: the rows of data between the header and the notes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocnb.errors import InputError, suggestion
from rocnb.indexing import Codes
from rocnb.reading.cells import key, squash
from rocnb.reading.column import Column, Flags
from rocnb.reading.grid import SEARCHED, Grid, check_limit
from rocnb.reading.header import Tiers, find_header
from rocnb.reading.margins import beside, count_footer, is_units
from rocnb.text import count, quoted, were


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a grid, under their names."""

    grid: Grid
    header: tuple[str, ...]  # per column of the grid; "" where it has no name
    tiers: Tiers
    header_row: int
    rows: Codes
    notes: tuple[str, ...]
    dropped: Mapping[str, Codes] = field(default_factory=dict)  # reason -> rows of data that were left out
    doubts: Mapping[str, str] = field(default_factory=dict)  # heading -> what to ask, if that column is used
    sources: Mapping[int, Codes] = field(default_factory=dict)  # column -> its rows, where they are others'

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, self.header))

    @cached_property
    def columns(self) -> list[Column]:
        def column(i: int, name: str) -> Column:
            places = np.broadcast_to(np.intp(i), self.rows.shape)
            return Column(name, self.grid, self.sources.get(i, self.rows), places, self.header)

        return [column(i, name) for i, name in enumerate(self.header)]

    def take(self, chosen: Flags | Codes) -> "Table":
        sources = {i: rows[chosen] for i, rows in self.sources.items()}
        return replace(self, rows=self.rows[chosen], sources=sources)

    def without(self, lost: Flags, reason: str) -> "Table":
        """Leave out rows of data, for a reason that the report will give."""
        if lost.all():
            raise InputError(
                f"Every row would be left out, for this reason: {reason}.\nCheck --where and --hidden."
            )
        if not lost.any():
            return self
        rows = np.concatenate([self.dropped.get(reason, self.rows[:0]), self.rows[lost]])
        return replace(self.take(~lost), dropped={**self.dropped, reason: rows})

    def pointing(self, sources: Mapping[Column, Codes]) -> "Table":
        """With each cell of these columns taken from the row that `sources` gives for it."""
        moved = {column.position: column.rows[rows] for column, rows in sources.items()}
        return replace(self, sources={**self.sources, **moved})

    def at(self, position: int) -> Column:
        return self.columns[position]

    def find(self, name: str) -> int | None:
        """The position of the column with this name, whatever its letter case and spacing."""
        for fold in (str, key, squash):
            found = [i for i, heading in enumerate(self.header) if heading and fold(heading) == fold(name)]
            if len(found) > 1:
                places = " and ".join(str(i + 1) for i in found[:2])
                raise InputError(f'Columns {places} are both named "{name}".\nGive each a name of its own.')
            if found:
                return found[0]
        return None

    def column(self, name: str) -> Column:
        """The column with this name, which must be there."""
        if (found := self.find(name)) is None:
            raise InputError(f'There is no column "{name}".{suggestion(name, self.names)}\n{self.listing()}')
        return self.at(found)

    def listing(self) -> str:
        """A sentence naming the columns, for a refusal."""
        names = quoted(self.names, most=30)
        doubt = f" (read as {self.grid.encoding}; if letters are wrong, give --encoding)"
        return f"The columns are {names}{doubt if self.grid.encoding and not names.isascii() else ''}."


def find_table(grid: Grid, names: Iterable[str] = ()) -> Table:
    """The table in a grid. `names` are column names to expect, which tell the header from a title."""
    filled = grid.filled
    if not len(filled):
        raise InputError("The file is empty.\nCheck that it was saved or exported in full.")
    top = grid.texts(filled[: 2 * SEARCHED])
    header, tiers, first, last = find_header(top, names)
    rows, notes = filled[last + 1 :], list(grid.notes)
    if len(top) > last + 2 and is_units(top[last + 1], top[last + 2 :]):
        rows = rows[1:]
        notes.append("A row of units or descriptions under the column names was not read as data.")
    if n := count_footer(grid, rows):
        rows = rows[:-n]
        notes.append(f"{count(n, 'row')} of totals or notes under the table {were(n)} not read as data.")
    repeats = rows  # of the header, as where files were pasted together
    for i in np.flatnonzero(grid.cells[filled[last]] != ""):
        repeats = repeats[grid.cells[repeats, i] == grid.cells[filled[last], i]]
    if n := len(repeats):
        rows = np.setdiff1d(rows, repeats)
        notes.append(f"{count(n, 'row')} repeating the column names {were(n)} skipped.")
    if not len(rows):
        raise InputError(
            f"There are no rows of data under the column names {quoted(filter(None, header))}.\n"
            "Check that the file was saved or exported in full."
        )
    check_limit(len(rows), "rows")
    if aside := beside(grid, header, rows):
        header = tuple("" if i in aside else name for i, name in enumerate(header))
        tiers = {i: tier for i, tier in tiers.items() if i not in aside}
        notes.append("A short table beside the data was not read.")
    table = Table(grid, header, tiers, filled[last], rows, tuple(notes))
    # A line with more fields than the header has had its cells shifted, often by a decimal comma.
    if grid.widths is not None and (beyond := table.columns[grid.widths[filled[first : last + 1]].max() :]):
        Column.stack([column[~column.blank & (column.position not in aside)] for column in beyond]).refuse(
            "lies beyond the last column",
            f'Put quotation marks around an entry that holds "{grid.separator}", or name the column.',
        )
    return table

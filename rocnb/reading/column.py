"""Cells of the grid that share a role, each remembering where it came from."""

from __future__ import annotations

import re
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading.cells import PADDING, key, text, unpadded
from rocnb.reading.grid import Cells, Grid
from rocnb.reading.numbers import Floats, Numbers, numbers
from rocnb.text import count, quoted, were

Flags = NDArray[np.bool_]

MOST_LISTED = 200
# A million identifiers written like this have nothing to merge, and need not be looked at one by one.
_ONE_SPELLING = re.compile("[A-Z0-9_-]*|[a-z0-9_-]*")


class Labels(NamedTuple):
    """A label for each cell, with the names in order of first appearance."""

    codes: Codes  # -1 for an empty cell
    names: list[str]
    respelt: int = 0  # cells that were not written as their name
    spellings: str = ""  # how they were written: '"YES" and "yes" as "Yes"'

    def among(self, names: Collection[str]) -> Flags:
        """Which cells have one of these labels."""
        return np.isin(self.codes, [i for i, name in enumerate(self.names) if name in names] if names else [])

    def of(self, chosen: Flags | Codes) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes[chosen], pd.Index(self.names, dtype=object))


@dataclass(frozen=True, eq=False)
class Column:
    """Usually a column of the table; in a wide table or a table of counts, any cells of it."""

    name: str
    grid: Grid
    rows: Codes
    columns: Codes  # per cell
    header: tuple[str, ...]  # the name of every column of the grid
    zeros_matter: bool = False  # whether P007 and P7 are different labels

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Flags | Codes) -> Column:
        rows, columns = self.rows[chosen], self.columns[chosen]
        if np.array_equal(rows, self.rows) and np.array_equal(columns, self.columns):
            return self  # with all that has been worked out
        return replace(self, rows=rows, columns=columns)

    @staticmethod
    def stack(parts: list[Column]) -> Column:
        """Several columns, end to end."""
        rows = np.concatenate([part.rows for part in parts])
        return replace(parts[0], rows=rows, columns=np.concatenate([part.columns for part in parts]))

    @property
    def position(self) -> int:
        return int(self.columns[0])

    @cached_property
    def distinct(self) -> tuple[Codes, Cells]:
        """Each cell's code, and the cells that the codes stand for. The rules run on the second."""
        return pd.factorize(self.grid.cells[self.rows, self.columns])

    @cached_property
    def value_labels(self) -> dict[Any, str]:
        """What SPSS, Stata or an ordered category calls each code."""
        used = np.unique(self.columns) if self.grid.labels else ()
        return {code: text(label) for i in used for code, label in self.grid.labels.get(i, {}).items()}

    def word(self, cell: Any) -> str:
        """A cell's value label, or else its text."""
        return self.value_labels.get(cell) or text(cell)

    def texts(self) -> list[str]:
        return list(map(self.word, self.grid.cells[self.rows, self.columns]))

    @cached_property
    def labels(self) -> Labels:
        """The cells as labels. Spellings of one label are merged, under the commonest."""
        codes, cells = self.distinct
        if self.grid.separator and not self.value_labels and "" not in cells and _is_tidy(cells):
            return Labels(codes, cells.tolist())
        words = list(map(self.word, cells))
        folded = (each if each.isalpha() or self.zeros_matter else unpadded(each) for each in map(key, words))
        label, keys = pd.factorize(np.array([each or None for each in folded], dtype=object))
        names, respelt = [""] * len(keys), 0
        written: dict[int, Any] = {}
        others: dict[str, list[str]] = {}
        sizes = np.bincount(codes)
        commonest = np.argsort(-sizes, kind="stable")
        for i in commonest[label[commonest] >= 0]:
            if (name := names[label[i]]) == words[i] and type(cells[i]) is not type(written[label[i]]):
                continue  # a number in one file and the same digits in another
            if name:
                others.setdefault(name, []).append(cells[i] if isinstance(cells[i], str) else words[i])
                respelt += int(sizes[i])
            else:
                names[label[i]], written[label[i]] = words[i], cells[i]
        spellings = "; ".join(f'{quoted(each, most=5)} as "{name}"' for name, each in sorted(others.items()))
        return Labels(label[codes], names, respelt, spellings)

    def parsed(self) -> Numbers:
        """The distinct cells as numbers, in a copy that the caller may change."""
        return deepcopy(self._parsed)

    @cached_property
    def _parsed(self) -> Numbers:
        return numbers(self.distinct[1], separator=self.grid.separator)

    @property
    def numbers(self) -> Floats:
        """Each cell as a number, or nan."""
        return self._parsed.values[self.distinct[0]]

    def sample(self, most: int) -> Column:
        """Cells from all along the column."""
        return self[np.arange(0, len(self), len(self) // most + 1)]

    @property
    def blank(self) -> Flags:
        return self.labels.codes < 0

    @property
    def varies(self) -> bool:
        return len(self.labels.names) > 1

    @property
    def repeats(self) -> bool:
        """Whether any label is in two cells."""
        return bool((~self.blank).sum() > len(self.labels.names))

    def spelling_notes(self, *, listed: bool = True) -> list[str]:
        """A sentence for the report, if any spellings were merged. Identifiers must not be `listed`."""
        n, spellings = self.labels.respelt, f": {self.labels.spellings}" if listed else ""
        merged = f"differing only in letter case, spacing, padding or notation {were(n)} merged{spellings}"
        return [f'In column "{self.name}", {count(n, "entry", "entries")} {merged}.'] if n else []

    def where(self, cell: int | Flags) -> str:
        """The place of one cell, or of the first that is flagged."""
        i = cell.argmax() if isinstance(cell, np.ndarray) else cell
        return self.grid.where(self.rows[i], self.columns[i], self.header[self.columns[i]])

    def refuse(self, reasons: ArrayLike, remedy: str) -> None:
        """List at once, in the file's order, every cell that has a reason. One reason may stand for all."""
        why = np.broadcast_to(np.asarray(reasons, dtype=object), len(self))
        if not len(faulty := np.flatnonzero(why)):
            return
        places = self.rows[faulty] * len(self.header) + self.columns[faulty]
        faulty = faulty[np.unique(places, return_index=True)[1]]
        lines = [f"{count(len(faulty), 'cell')} cannot be read:"]
        alike: dict[tuple[str, int], list[int]] = {}  # of many cells, those that are the same share a line
        for i in faulty[: 100 * MOST_LISTED].tolist():
            shown = text(self.grid.cells[self.rows[i], self.columns[i]])[:60]
            said = f'"{shown}" {why[i]}' if shown else why[i]
            alike.setdefault((said, i if len(faulty) <= 20 else 0), []).append(i)
        listed = list(alike.items())[:MOST_LISTED]
        for (said, _), (first, *others) in listed:
            lines.append(
                f"  {self.where(first)}: {said}" + (f" (and {len(others):,} like it)" if others else "")
            )
        if rest := len(faulty) - sum(len(cells) for _, cells in listed):
            lines.append(f"  and {rest:,} more")
        raise InputError("\n".join([*lines, remedy]))


def _is_tidy(cells: Cells) -> bool:
    words = cells.tolist()
    if not _ONE_SPELLING.fullmatch("".join(words)):
        return False
    return len(set(map(len, words))) == 1 or not PADDING.search("\n".join(words))


def duplicated(*columns: Column) -> bool:
    """Whether two rows agree in all these columns."""
    return bool(pd.DataFrame({i: column.labels.codes for i, column in enumerate(columns)}).duplicated().any())

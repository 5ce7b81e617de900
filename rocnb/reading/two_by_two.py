"""Tables with one 2x2 table in each row."""

import re

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cases import read_groups
from rocnb.reading.cells import TOTAL, YES, bare, key
from rocnb.reading.column import Column, Flags
from rocnb.reading.grid import check_limit
from rocnb.reading.layout import MODALITY, Layout
from rocnb.reading.missing import gaps
from rocnb.reading.numbers import Floats, numbers
from rocnb.reading.options import typed
from rocnb.reading.selection import select
from rocnb.reading.tallies import whole_numbers
from rocnb.study import Counts, Intake
from rocnb.text import count, quoted

CELLS = {
    "tp": ("tp", "truepositive", "truepositives"),
    "fn": ("fn", "falsenegative", "falsenegatives"),
    "fp": ("fp", "falsepositive", "falsepositives"),
    "tn": ("tn", "truenegative", "truenegatives"),
}
STUDY = ("study", "study id", "study name", "author", "authors", "first author", "trial", "name", "id")
YEAR = ("year", "publication year", "pub year")
TESTS = ("index test", "test name", *MODALITY)
_APPLY = "reader test group shared_cases sheet hidden encoding ignore where missing"


def two_by_two(layout: Layout) -> Counts | None:
    """The table as Counts, if it has the columns tp, fn, fp and tn."""
    options = layout.options
    headings = {bare(column.name): column.name for column in layout.free}
    found = {cell: [headings[name] for name in names if name in headings] for cell, names in CELLS.items()}
    absent = [cell for cell in CELLS if not found[cell]]
    if len(absent) > 1 or "truth" in layout.columns:
        return None
    if absent:
        raise InputError(
            f'A table of counts needs a column "{absent[0]}" too. {layout.table.listing()}\nAdd or rename it.'
        )
    others = [name for name in vars(options) if name not in _APPLY.split() + ["count"] * options.no_counts]
    options.refuse(others, "the table holds 2x2 counts (tp, fn, fp, tn), not cases")
    for cell, names in found.items():
        layout.find(cell, (names[0],))
    unit = "reader" if "reader" in layout.columns else "study"
    layout.find(unit, STUDY)
    if unit not in layout.columns:  # the first column of words, whatever it is called
        words = [
            column for column in layout.free[:1] if np.isnan(column.numbers).all() and not column.repeats
        ]
        layout.find(unit, tuple(column.name for column in words if column.varies))
    layout.find("test", TESTS)
    layout.find("year", YEAR)
    _without_totals(layout, unit)
    select(layout)
    layout.check(layout.used)

    columns, counts = layout.columns, _counts(layout)
    rows, names = np.arange(len(layout.table.rows)), _names(layout, unit)
    if unit == "reader":
        check_limit(len(rows), "readers")
    _ask_about_pooling(layout, unit, names)
    tp, fn, fp, tn = counts
    columns.get(unit, columns["tp"])[(tp + fn == 0) | (fp + tn == 0)].refuse(
        "is in a row with no diseased or no non-diseased cases",
        "Sensitivity and specificity need both. Correct the counts, or leave the row out with --where.",
    )
    return Counts(
        tuple(names),
        **dict(zip(CELLS, counts, strict=True)),
        unit=unit,
        group=tuple(read_groups(layout, rows, rows)) if "group" in columns else None,
        shared_cases=key(options.shared_cases) in YES if options.shared_cases else None,
        intake=Intake(rows=len(rows)),
    )


def _counts(layout: Layout) -> Codes:
    return whole_numbers(Column.stack([layout.columns[cell] for cell in CELLS])).reshape(4, -1)


def _names(layout: Layout, unit: str) -> list[str]:
    """An author's name takes the year; so does any other that would be there twice without it."""
    if not (column := layout.columns.get(unit)):
        return [f"Study {i + 1}" for i in range(len(layout.table.rows))]
    names, year = column.texts(), layout.columns.get("year")
    if year and ("author" in key(column.name) or column.repeats):
        pairs = zip(names, year.texts(), strict=True)
        return [name if when in name or not name else f"{name} {when}" for name, when in pairs]
    return names


def _without_totals(layout: Layout, unit: str) -> None:
    """Leave out rows with no counts, and totals. Ask where only its counts make a row look like one."""
    empty = np.all([gaps(layout.columns[cell], layout.missing.codes()) for cell in CELLS], axis=0)
    if empty.all():
        raise InputError("The columns tp, fn, fp and tn hold no counts.\nFill them in.")
    layout.adopt(layout.table.without(empty, "no counts"))
    if layout.options.no_counts:
        return
    column = layout.columns.get(unit)
    names = column.texts() if column else [""] * len(layout.table.rows)
    total = np.array([bool(TOTAL.fullmatch(key(name))) for name in names])
    codes, cells = Column.stack([layout.columns[cell] for cell in CELLS]).distinct
    sums = _sums(numbers(cells, whole=True).values[codes].reshape(4, -1).T, total)
    total |= sums & [not name or hints.names_summary(name) for name in names]
    doubtful = [name for name, doubt in zip(names, sums & ~total, strict=True) if doubt]
    if column and (doubtful := [name for name in doubtful if name not in " ".join(layout.options.where)]):
        condition = " and ".join(f"{column.name} != {name}" for name in doubtful)
        layout.ask(
            f"The counts of {quoted(doubtful)} are the sums of other rows’, as a total’s would be.\n"
            f"Leave totals out with --where {typed(condition)}; if each row is a {unit}, use --count none"
        )
    layout.adopt(layout.table.without(total, "a total of other rows"))


def _sums(counts: Floats, totals: Flags) -> Flags:
    """The rows that add up a run of others: just above, just below, or after an earlier such run."""
    sums = totals.copy()
    for step in (1, -1):
        seen, starts = (
            {tuple(np.zeros(4)): 0},
            [np.zeros(4)],
        )  # the running total after each row, and where runs start
        running = np.zeros(4)
        for i in np.arange(len(counts))[::step]:
            own = np.nan_to_num(counts[i])
            rows = seen[tuple(running)]
            if rows - seen.get(tuple(running - own), rows) > 1:
                sums[i] = True
            for start in starts[-3:]:
                if seen.get(tuple(start + own), 0) - seen[tuple(start)] > 1:
                    sums[i] = True
                    starts.append(start + own)
                    break
            if not sums[i]:
                running = running + own
                seen[tuple(running)] = rows + 1
    if sums.any() or len(counts) < 3:
        return sums
    return (2 * counts == counts.sum(axis=0)).all(axis=1)  # a total that was sorted in among the rows


def _ask_about_pooling(layout: Layout, unit: str, names: list[str]) -> None:
    """Rows of different tests, and several rows of one study, are never pooled unasked."""
    test, column = layout.columns.get("test"), layout.columns.get(unit)
    if test and test.varies:
        commonest = test.labels.names[np.bincount(test.labels.codes[~test.blank]).argmax()]
        layout.ask(
            f'Column "{test.name}" names {count(len(test.labels.names), "test")}, '
            f"{quoted(test.labels.names)}, "
            "whose rows would be pooled as one.\n"
            f"Summarise one at a time: --where {typed(f'{test.name} = {commonest}')}\n"
            f"If they really are one test, use --ignore {typed(test.name)}"
        )
    if not column:
        return
    keys = pd.DataFrame({"name": list(map(key, names)), "test": test.labels.codes if test else 0})
    again = keys.duplicated().to_numpy()
    reasons = np.where(column.blank, "has no name", np.where(again, "is in an earlier row too", ""))
    apart = [each.name for each in layout.free if not keys.assign(other=each.labels.codes).duplicated().any()]
    choose = (
        f' Column "{apart[0]}" tells them apart, so --where can choose among them.'
        if again.any() and apart
        else ""
    )
    with layout.questions.deferred():
        column.refuse(
            reasons, f"Give each {unit} one row and a name of its own, and delete any row of totals.{choose}"
        )
    for other in layout.free:
        if (
            re.search("study|trial|paper|article", key(other.name))
            and hints.names_identifier(other.name)
            and other.repeats
        ):
            layout.ask(
                f'Column "{other.name}" gives the {len(other):,} rows only {len(other.labels.names):,} '
                "values, as if a "
                "study had several rows.\nKeep one row for each; or, to pool them as independent, use "
                f"--ignore {typed(other.name)}"
            )

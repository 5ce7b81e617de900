"""Tables with one 2x2 table in each row."""

from dataclasses import replace

import numpy as np

from rocnb.errors import InputError
from rocnb.reading import hints, summaries
from rocnb.reading.bias import read_domains
from rocnb.reading.cases import read_groups
from rocnb.reading.cells import MISSING, YES, bare, key
from rocnb.reading.column import Column
from rocnb.reading.grid import check_limit
from rocnb.reading.layout import MODALITY, Layout
from rocnb.reading.missing import gaps
from rocnb.reading.options import typed
from rocnb.reading.repeats import settle_repeats
from rocnb.reading.selection import select
from rocnb.reading.tallies import whole_numbers
from rocnb.study import Counts, Intake, find
from rocnb.text import count, quoted

CELLS = {
    "tp": ("tp", "truepositive", "truepositives"),
    "fn": ("fn", "falsenegative", "falsenegatives"),
    "fp": ("fp", "falsepositive", "falsepositives"),
    "tn": ("tn", "truenegative", "truenegatives"),
}
STUDY = ("study", "study id", "study name", "author", "authors", "first author", "trial", "name", "id")
YEAR = ("year", "publication year", "pub year", "year of study", "year of publication")
TESTS = ("index test", "test name", *MODALITY)
_CUT = ("threshold", "cutoff", "cutpoint")
APPLY = (
    "reader test group shared_cases sheet hidden encoding ignore where missing reference bias order repeats"
)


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
    others = [name for name in vars(options) if name not in APPLY.split() + ["count"] * options.no_counts]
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
    _without_empty(layout)
    summaries.set_aside_totals(layout, _cells(layout), unit)
    select(layout)
    layout.check(layout.used)

    columns = layout.columns
    tp, fn, fp, tn = whole_numbers(_cells(layout)).reshape(4, -1)
    rows, names = np.arange(len(layout.table.rows)), _names(layout, unit)
    if unit == "reader":
        check_limit(len(rows), "readers")
        options.refuse(["bias"], "it is for the studies of a review, and these rows are readers")
    columns.get(unit, columns["tp"])[(tp + fn == 0) | (fp + tn == 0)].refuse(
        "is in a row with no diseased or no non-diseased cases",
        "Sensitivity and specificity need both. Correct the counts, or leave the row out with --where.",
    )
    read = Counts(
        tuple(names),
        tp,
        fn,
        fp,
        tn,
        unit=unit,
        group=tuple(read_groups(layout, rows, rows)) if "group" in columns else None,
        shared_cases=key(options.shared_cases) in YES if options.shared_cases else None,
        intake=Intake(rows=len(rows)),
        bias=read_domains(layout),
        threshold=next((_stated(one) for one in layout.free if bare(one.name) in _CUT), None),
    )
    read = settle_repeats(layout, _tests(layout, read))
    _ask_if_shared(layout, read)
    return read


def _ask_if_shared(layout: Layout, counts: Counts) -> None:
    """Readers of the same cases have unequal totals if one read is missing, and are not independent."""
    column = layout.columns.get(counts.unit)
    readers = counts.unit == "reader" or (column and hints.READER.fullmatch(key(column.name)))
    if readers and not counts.test and counts.shared_cases is None and np.ptp(counts.sizes, axis=0).any():
        layout.ask(
            "The readers have unequal totals, so the counts do not show whether they read the same cases.\n"
            "Use --shared-cases yes if most cases were the same, or --shared-cases no if each had their own."
        )


def _stated(column: Column) -> tuple[str, ...]:
    return tuple("" if key(text) in MISSING else key(text) for text in column.texts())


def _cells(layout: Layout) -> Column:
    return Column.stack(layout.having(*CELLS))


def _names(layout: Layout, unit: str) -> list[str]:
    """An author's name takes the year; so does any other that would be there twice without it."""
    if not (column := layout.columns.get(unit)):
        return [f"Study {i + 1}" for i in range(len(layout.table.rows))]
    names, year = column.texts(), layout.columns.get("year")
    if year and ("author" in key(column.name) or column.repeats):
        pairs = zip(names, year.texts(), strict=True)
        names = [name if when in name or not name else f"{name} {when}" for name, when in pairs]
    spelling: dict[str, str] = {}  # a study's rows for different tests must bear one name
    return [spelling.setdefault(key(name).replace("’", "'"), name) for name in names]


def _without_empty(layout: Layout) -> None:
    own = layout.having(*CELLS)
    empty = np.all([gaps(column, layout.missing.codes()) for column in own], axis=0)
    empty |= np.all([column.numbers == 0 for column in own], axis=0)  # RevMan's study with no data yet
    if empty.all():
        raise InputError("The columns tp, fn, fp and tn hold no counts.\nFill them in.")
    layout.adopt(layout.table.without(empty, "no counts"))


def _tests(layout: Layout, counts: Counts) -> Counts:
    """Rows of different tests are never pooled. Those of separate studies can be compared."""
    column = layout.columns.get("test")
    if not (column and column.varies):
        layout.options.refuse(["reference"], "there is only one test")
        return counts
    column[column.blank].refuse("names no test", "Say which test each row is for.")
    names = tuple(column.labels.names)
    layout.notes += column.spelling_notes()
    equal = counts.shared_cases is None and len(np.unique(counts.sizes, axis=0)) == 1
    if counts.unit == "reader" or counts.shared_cases or equal:
        layout.ask(
            f'Column "{column.name}" names {count(len(names), "test")}, {quoted(names)}, and the rows '
            f"{'have equal totals, as if they shared' if equal else 'share'} their cases. Counts cannot "
            "compare tests on the same cases.\n"
            f"Summarise one at a time: --where {typed(f'{column.name} = {names[0]}')}\n"
            f"If they really are one test, use --ignore {typed(column.name)}"
            + "\nIf each study had its own cases, use --shared-cases no"
            * (equal and counts.unit == "study")
        )
    if counts.unit not in layout.columns:
        layout.ask(
            f"No column names the studies, so nothing shows which used several of {quoted(names)}.\n"
            'Add a column "study".'
        )
    reference = find(layout.options.reference, names, "test") if layout.options.reference else ""
    return replace(counts, test=tuple(names[i] for i in column.labels.codes), reference=reference)

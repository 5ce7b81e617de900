"""Tables with one 2x2 table in each row."""

from dataclasses import replace

import numpy as np

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.bias import read_domains
from rocnb.reading.cases import read_groups
from rocnb.reading.cells import MISSING, TOTAL, YES, bare, key
from rocnb.reading.column import Column, Flags
from rocnb.reading.grid import check_limit
from rocnb.reading.layout import MODALITY, Layout
from rocnb.reading.missing import gaps
from rocnb.reading.numbers import Floats, numbers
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
    _without_totals(layout, unit)
    select(layout)
    layout.check(layout.used)

    columns, counts = layout.columns, _counts(layout)
    rows, names = np.arange(len(layout.table.rows)), _names(layout, unit)
    if unit == "reader":
        check_limit(len(rows), "readers")
        options.refuse(["bias"], "it is for the studies of a review, and these rows are readers")
    tp, fn, fp, tn = counts
    columns.get(unit, columns["tp"])[(tp + fn == 0) | (fp + tn == 0)].refuse(
        "is in a row with no diseased or no non-diseased cases",
        "Sensitivity and specificity need both. Correct the counts, or leave the row out with --where.",
    )
    read = Counts(
        tuple(names),
        **dict(zip(CELLS, counts, strict=True)),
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


def _counts(layout: Layout) -> Codes:
    return whole_numbers(Column.stack([layout.columns[cell] for cell in CELLS])).reshape(4, -1)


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


def _without_totals(layout: Layout, unit: str) -> None:
    """Leave out rows with no counts, and totals. Ask where only its counts make a row look like one."""
    own = [layout.columns[cell] for cell in CELLS]
    empty = np.all([gaps(column, layout.missing.codes()) for column in own], axis=0)
    empty |= np.all([column.numbers == 0 for column in own], axis=0)  # RevMan's study with no data yet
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
        running, starts = np.zeros(4), [np.zeros(4)]  # the total so far, and where runs start
        seen = {tuple(running): 0}  # how many rows made each running total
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

"""Rows among or under the data that sum up other rows: subtotals, means and the like, in any language.

A summary shows in three ways: by its words, by lacking an identifier or standing apart, and by its value.
"""

import re
from itertools import compress

import numpy as np

from rocnb.reading import hints
from rocnb.reading.cells import MISSING, key
from rocnb.reading.column import Column, Flags
from rocnb.reading.grid import SEARCHED
from rocnb.reading.layout import Layout
from rocnb.reading.margins import gaps_between
from rocnb.reading.numbers import Floats, denoised, numbers
from rocnb.reading.options import typed
from rocnb.reading.table import Table
from rocnb.text import count, quoted, were

MOST_SUSPECTS = 1000
_LETTER, _WORD, _DIGIT = map(re.compile, (r"[^\W\d]", r"[^\W\d]{2}", r"\d"))


def set_aside(layout: Layout) -> None:
    """Leave out the rows that are plainly summaries, and ask about those that may be.

    One sign alone is never enough to drop what may be a case.
    """
    table, truth = layout.table, layout.columns["truth"]
    if layout.options.no_counts:
        return
    results, naming = [each.column for each in layout.results], _naming_column(layout)
    alien = _alien(naming) if naming else np.zeros(len(truth), dtype=bool)
    unnamed, apart = alien | (naming.blank if naming else False), _apart(table)
    named = ~unnamed & (naming is not None)
    worded = np.any([_worded(column, named) for column in table.columns if column not in results], axis=0)
    values = np.array([denoised(column.numbers) for column in results])
    scored, last = ~np.isnan(values).all(axis=0), np.arange(len(truth)) >= len(truth) - 2
    fine = np.any([_finer(own) for own in values], axis=0)
    suspect = worded | unnamed | apart | fine | last
    if suspect.all():
        return
    derived, precise = _derived(truth, values, suspect)
    plain = worded & (unnamed | (precise & _worded(truth, named)) | (apart & (worded | ~apart).all()))
    counted = scored & ~plain & ~layout.untold(truth)
    doubtful = (unnamed | worded | apart | fine) & precise
    # One row may equal a mean by chance, but not every row of a kind.
    for kind, fewest in ((unnamed, 1), (apart, 2), (last, 2)):
        if (rows := kind & counted).sum() >= fewest and derived[rows].all():
            doubtful |= rows
    doubtful &= counted & ~alien
    if naming:
        plain |= _ask_about(layout, naming, counted & alien, "among its numbers", "case")
    if n := int(doubtful.sum()):
        layout.ask(
            f"{count(n, 'row')}, starting at {results[0].where(doubtful)}, "
            f"{'holds' if n == 1 else 'hold'} the sum, mean or spread of the rows above.\n"
            "Delete such rows, or say that each is a case with --count none"
        )
    if n := int((plain := plain | doubtful).sum()):
        layout.notes.append(f"{count(n, 'row')} of subtotals or summaries {were(n)} not read as data.")
        layout.adopt(table.take(~plain))


def set_aside_totals(layout: Layout, counts: Column, unit: str) -> None:
    """The same for 2x2 tables, whose four columns are end to end in `counts`. No study is named "Total"."""
    if layout.options.no_counts:
        return
    naming, (codes, cells) = layout.columns.get(unit), counts.distinct
    names = naming.texts() if naming else [""] * len(layout.table.rows)
    total = np.array([bool(hints.TOTAL.fullmatch(key(name))) for name in names])
    sums = _adds_up(numbers(cells, whole=True).values[codes].reshape(4, -1).T, total)
    total |= sums & [not name or hints.names_summary(name) for name in names]
    if naming:
        _ask_about(layout, naming, sums & ~total, "beside the sums of other rows’ counts", unit)
    layout.adopt(layout.table.without(total, "a total of other rows"))


def _ask_about(layout: Layout, naming: Column, doubtful: Flags, sign: str, unit: str) -> Flags:
    """Ask about these rows by name, unless --where has the name already. Gives the rows asked about."""
    conditions = " ".join(layout.options.where)
    names = [
        name
        for name in naming[doubtful].labels.names
        if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", conditions, re.IGNORECASE)
    ]
    rows = naming.labels.among(names)
    if names:
        condition = " and ".join(f"{naming.name} != {name}" for name in names[:12])
        layout.ask(
            f'Column "{naming.name}" has {quoted(names)} {sign}, starting at {naming.where(rows)}, so such a '
            "row may sum up others.\n"
            f"Leave such rows out with --where {typed(condition)}, or say that each is a {unit} with "
            "--count none"
        )
    return rows


def _apart(table: Table) -> Flags:
    """The last few rows, if an empty one divides them from the rest."""
    filled = table.grid.filled
    after_gap = filled[1:][gaps_between(filled)]
    late = after_gap[after_gap >= max(table.rows[len(table.rows) // 2] + 1, table.rows[-SEARCHED:][0])]
    return table.rows >= late.min(initial=len(table.grid.cells))


def _worded(column: Column, named: Flags) -> Flags:
    """Short labels with a summary's word. One that a `named` case has is data, as "total PSA" is."""
    if named.all():
        return ~named
    codes, names = column.labels.codes, column.labels.names
    sizes, theirs = (np.bincount(some + 1, minlength=len(names) + 1)[1:] for some in (codes, codes[named]))
    rare = filter(_LETTER.search, compress(names, ((theirs == 0) & (sizes < len(column) / 2)).tolist()))
    return column.labels.among({name for name in rare if name.count(" ") < 6 and hints.names_summary(name)})


def _naming_column(layout: Layout) -> Column | None:
    """The column that numbers the cases: by its role, its heading, or its place at the left."""
    first = next(column for column in layout.table.columns if column.labels.names)
    likely = first not in layout.used and len(first.labels.names) >= len(first) / 4
    stated = layout.having("case", "cluster")
    others = [first] if likely and not hints.names_measurement(first.name) else []
    numbered = (
        each for each in (*stated, *layout.patients(), *others) if (~each.blank & ~_alien(each)).mean() >= 0.6
    )
    return next(numbered, None)


def _alien(column: Column) -> Flags:
    """Cells with words, where identifiers have digits and no more words than is usual."""
    names = column.labels.names
    if not names or "".join(names).isdecimal():
        return np.zeros(len(column), dtype=bool)
    spaces = np.median([name.count(" ") for name in names])
    unlike = (name for name in names if name.count(" ") > spaces or not _DIGIT.search(name))
    worded = (name for name in unlike if _WORD.search(name) and key(name) not in MISSING)
    return column.labels.among(
        {name for name in worded if not _DIGIT.search(name) or hints.names_summary(name)}
    )


def _derived(truth: Column, values: Floats, suspect: Flags) -> tuple[Flags, Flags]:
    """The suspect rows whose results all sum up other rows; and those of them that chance could not explain.

    The other rows are the whole table or the block just above, either whole or one class of it.
    """
    classes = [
        ~suspect,
        *(~suspect & (truth.labels.codes == i) for i in range(min(len(truth.labels.names), 4))),
    ]
    usual = [max(map(_decimals, own[~suspect][:200])) for own in values]
    derived, precise, block = np.zeros_like(suspect), np.zeros_like(suspect), slice(0, 0)
    for row in np.flatnonzero(suspect)[:MOST_SUSPECTS]:
        if row and not suspect[row - 1]:
            block = slice(block.stop, row)
        signs = []
        for own, digits in zip(values, usual, strict=True):
            if not np.isnan(own[row]):
                sets = [*(own[rows] for rows in classes), *(own[block][rows[block]] for rows in classes)]
                signs.append(max(_sums_up(own[row], others[~np.isnan(others)], digits) for others in sets))
        derived[row], precise[row] = min(signs, default=0) > 0, min(signs, default=0) > 1
    return derived, precise


def _finer(values: Floats) -> Flags:
    """The few values that have more decimals than nearly all the others."""
    for digits in range(5):
        if (more := np.abs(values - np.round(values, digits)) > 1e-9).sum() <= min(len(values) / 10, 50):
            return more
    return np.zeros(len(values), dtype=bool)


def _decimals(value: float) -> int:
    return len(f"{value:.9f}".rstrip("0").partition(".")[2])


def _sums_up(value: float, others: Floats, usual_decimals: int) -> int:
    """Whether a value is the others' sum, mean or standard deviation: 0 no, 1 perhaps by chance, 2 surely."""
    if len(others) < 3:
        return 0
    if abs(value - others.sum()) < 1e-6 and abs(value) > 2 * np.abs(others).max():
        return 2
    digits, error = _decimals(value), min(abs(value - one) for one in (others.mean(), others.std(ddof=1)))
    # A rating of 3 is no sign of a mean of 2.8.
    if not digits or error > 0.501 * 10.0**-digits or (10.0**-digits > others.std() / 30 and error > 1e-9):
        return 0
    return 2 if digits > 5 or (digits > usual_decimals and 10.0**-digits < others.std() / 300) else 1


def _adds_up(counts: Floats, totals: Flags) -> Flags:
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

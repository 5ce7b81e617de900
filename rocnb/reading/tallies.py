"""Tables that count the cases at each rating."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import MISSING, key, meaning
from rocnb.reading.column import Column, duplicated
from rocnb.reading.grid import check_limit
from rocnb.reading.layout import NAMES, Layout, Results
from rocnb.reading.numbers import denoised, fault, is_number, numbers
from rocnb.reading.options import Options, typed
from rocnb.text import count, quoted, were

RATING = (*NAMES["score"], "category", "grade", "confidence", "result", "test result", "bi-rads")
NONE = ("", "-")  # how a cross-table shows that no case had this rating
_WITH_SHARE = re.compile(r"(\d[\d., ]*?) ?\([\d.,]+ ?%?\)")  # "12 (30%)"


class Tallies(NamedTuple):
    """The cells that hold counts, and for each the cells that say what it counts."""

    counts: Column
    truth: Column
    results: list[Results]


def expand_tallies(layout: Layout) -> None:
    """If the table counts the cases with each result, lay it out with one row for each case."""
    if layout.options.no_counts or ("case" in layout.columns and "count" not in layout.columns):
        return
    listed = _frequency_column(layout)
    if not (found := listed or _truth_across(layout) or _ratings_across(layout)):
        return
    counts, truth, results = found
    layout.check([counts])
    layout.options.refuse(["finding", "call"], "it needs a row for each case, and this table counts them")
    if not listed:
        layout.options.refuse(
            ["cluster"], "a table of counts per rating does not say which cases belong together"
        )
        layout.options.refuse(
            ["describe", "rule", "combine", "validation"], "a table of counts per rating has no other columns"
        )
    if case := layout.columns.get("case"):
        raise InputError(
            f'Each row cannot be both one case, by column "{case.name}", and several, by "{counts.name}".\n'
            f"If the first only numbers the rows, use --ignore {typed(case.name)}"
        )
    sizes = whole_numbers(counts, blank_is_zero=True)
    check_limit(int(sizes.sum()), "rows")
    layout.columns.pop("count", None)
    columns = (
        layout.columns if listed else {role: _beside(counts, each) for role, each in layout.columns.items()}
    )
    columns = columns | {"truth": truth}
    if "reader" in columns and columns["reader"].varies:
        raise InputError(
            "Counts per rating do not say which case each reader rated how, and a reader study needs that.\n"
            "Give one row per read. If each reader had different cases, compare them with --test "
            + typed(columns["reader"].name)
        )
    if not listed and duplicated(*(each.column for each in results), *columns.values()):
        raise InputError(
            "The table seems to count the cases at each rating, but a rating is listed twice.\n"
            "Keep one count for each, or name the column that tells them apart with --test or --group."
        )
    if not len(each := np.repeat(np.arange(len(counts)), sizes)):
        raise InputError("Every count in the table is zero.\nFill them in.")
    source = (
        f'Column "{counts.name}" gave the number of cases in each row'
        if listed
        else "The table gave the number of cases at each rating"
    )
    layout.notes.append(f"{source}, {len(each):,} in all; each is counted as a row.")
    if n := sum(key(word) in NONE for word in counts.texts()):
        layout.notes.append(f"{count(n, 'empty count')} {were(n)} read as zero.")
    cells = layout.table.grid.cells[:, np.unique(counts.columns)]
    layout.size = lambda rows: int(np.nansum(numbers(cells[rows].ravel(), whole=True).values))
    if not listed and len(results) == 1:  # a list of frequencies may be in any order
        layout.order = layout.order or _order(results[0].column, truth, sizes, layout.options)
    layout.columns = {role: column[each] for role, column in columns.items()}
    layout.results = [one._replace(column=one.column[each]) for one in results]
    layout.table = layout.table.take(each) if listed else layout.table
    layout.free, layout.ignored, layout.stacked = [], [], False


def _order(rating: Column, truth: Column, sizes: Codes, options: Options) -> list[str]:
    """Worded ratings rank as the table has them only if the counts bear that out at every step."""
    present = [word for word in rating.labels.names if key(word) not in MISSING]
    stated = options.sides
    ill = [name for name in truth.labels.names if stated.get(key(name), meaning(name)) == "positive"]
    rows = [rating.labels.among([word]) for word in present]
    shares = [sizes[own & truth.labels.among(ill)].sum() / n for own in rows if (n := sizes[own].sum())]
    rising = len(shares) > 2 and (np.diff(shares) >= 0).all() and shares[-1] - shares[0] >= 0.5
    return present if rising and not all(map(is_number, present)) else []


def _frequency_column(layout: Layout) -> Tallies | None:
    """truth, result, count. A column is one if SPSS or the user says so, or if the rows are a cross-table."""
    if not layout.results or "truth" not in layout.columns:
        return None
    if layout.table.grid.weight:
        layout.find("count", (layout.table.grid.weight,))
    if not (counts := layout.columns.get("count") or _likely_counts(layout)):
        return None
    return Tallies(counts, layout.columns["truth"], layout.results)


def _likely_counts(layout: Layout) -> Column | None:
    """Patients often share their truth and results by chance, but the rows of a cross-table never do."""
    n = len(layout.table.rows)
    if "cluster" in layout.columns or not (free := list(filter(_could_count, layout.free))):
        return None
    used = pd.DataFrame(dict(enumerate(map(_codes, layout.used))))
    for column in sorted(free, key=lambda column: not hints.names_count(column.name)):
        others, keys = [each for each in layout.free if each is not column], used
        if used.duplicated().any():  # the rows may be divided by site or sex too
            strata = (each for each in others if len(each.labels.names) <= min(n / 2, 12))
            keys = used.assign(**{f"by {each.position}": each.labels.codes for each in strata})
        sizes = [keys[name].value_counts().to_numpy() for name in keys]
        filled = n / np.prod([float(len(each)) for each in sizes])
        pairs = max(n * (n - 1), 1)
        expected = pairs / 2 * np.prod([(each * (each - 1)).sum() / pairs for each in sizes])  # pairs alike
        crossed = expected > 0 and not keys.duplicated().any()
        named, anonymous = hints.names_count(column.name), not layout.patients()
        if crossed and anonymous and (named or (filled == 1 and key(column.name) == "weight")):
            return column
        likely = crossed and (
            named or filled >= 0.75 or expected >= (7 if others else 1.5 if filled > 0.6 else 5)
        )
        values = column.numbers
        whole = not (values % 1).any()  # nor, then, is any cell unread
        # Where nearly every result is different, most counts would be 1.
        if likely or (named and anonymous and whole and (n <= 50 or values.min() <= 1)):
            total = f", which would make {int(values.sum()):,} cases and not {n:,}" if whole else ""
            layout.ask(
                f'Column "{column.name}" may count the cases in each row{total}.\n'
                "If so, use --count "
                f"{typed(column.name)}{'' if whole else ', with a whole number in each cell'}; "
                "if each row is one case, --count none"
            )
            return column if likely and whole else None
    return None


def _codes(column: Column) -> Codes:
    values = denoised(column.numbers)
    return column.labels.codes if np.isnan(values).any() else pd.factorize(values)[0]


def _could_count(column: Column) -> bool:
    """Mostly numbers, with perhaps a "<5": none negative, not all 1, and not simply numbering the rows."""
    if len(column.distinct[1]) > 10_000:
        return False
    shares = [_WITH_SHARE.fullmatch(word) for word in column[np.arange(min(len(column), 20))].texts()]
    values = column.numbers
    values = values[~np.isnan(values)]
    if len(values) <= len(column) / 2:
        return all(shares)
    return bool(
        values.min() >= 0 and (values != 1).any() and (len(values) < 3 or (np.diff(values) != 1).any())
    )


def _truth_across(layout: Layout) -> Tallies | None:
    """rating, diseased, non-diseased."""
    if "truth" in layout.columns:
        return None
    layout.find_score(RATING)
    table, free = layout.table, _without_totals(layout.free)
    sides = [free[i] for i in _sides([column.name for column in free], layout.options)]
    if not sides or (is_number(sides[0].name) and (len(free) > 3 or not layout.results)):
        return None
    left = table.columns[: sides[0].position]
    unnamed = [column for column in left if not column.name and column.labels.names]
    ratings = layout.results or [Results(replace(column, name="rating")) for column in unnamed[-1:]]
    if not ratings:
        raise InputError(
            f"Columns {quoted(column.name for column in sides)} seem to count the cases at each rating. "
            f"{table.listing()}\n"
            "Name the column of ratings with --score. If they hold each patient's result instead, "
            "put the results in one column and the truth in another."
        )
    counts = Column.stack(sides)
    truth = replace(counts, name="reference standard", rows=np.full(len(counts), table.header_row))
    return Tallies(counts, truth, [each._replace(column=_beside(counts, each.column)) for each in ratings])


def _ratings_across(layout: Layout) -> Tallies | None:
    """A row for the diseased and one for the non-diseased, under the ratings."""
    table = layout.table
    if len(table.rows) > 3:
        return None
    first = next((column for column in table.columns if column.labels.names), table.at(0))
    ratings = [column for column in _without_totals(layout.free) if column.position > first.position]
    taken = {*layout.columns.values(), *(each.column for each in layout.results)}
    if len(ratings) < 2 or taken - {first} or not _sides(first.texts(), layout.options):
        return None
    layout.columns.clear()
    counts = Column.stack(ratings)
    rating = replace(counts, name="rating", rows=np.full(len(counts), table.header_row))
    return Tallies(counts, replace(_beside(counts, first), name="reference standard"), [Results(rating)])


def _sides(labels: list[str], options: Options) -> list[int]:
    """The places of the labels that name truth states, if they name both. Here "n" is a count, not "no"."""
    stated = options.sides
    keys = {i: key(label) for i, label in enumerate(labels) if key(label) != "n"}
    sides = {i: stated.get(label) or meaning(label) for i, label in keys.items()}
    if len(sides) == 2 and stated.keys() & keys.values():
        return list(sides)
    return [i for i in sides if sides[i]] if {"positive", "negative"} <= set(sides.values()) else []


def _without_totals(columns: list[Column]) -> list[Column]:
    return [column for column in columns if not hints.TOTAL.fullmatch(key(column.name))]


def _beside(counts: Column, column: Column) -> Column:
    """For each count, the cell of `column` in the same row."""
    return replace(column, rows=counts.rows, columns=np.full(len(counts), column.position))


def whole_numbers(column: Column, *, blank_is_zero: bool = False) -> Codes:
    """The cells as numbers of cases."""
    codes, cells = column.distinct
    words = list(map(column.word, cells))
    shares = map(_WITH_SHARE.fullmatch, words)
    cells = np.array([share[1] if share else cell for share, cell in zip(shares, cells, strict=True)], object)
    found = numbers(cells, separator=column.grid.separator, whole=True)
    faults = np.full(len(cells), "", dtype=object)
    for i, (value, word) in enumerate(zip(found.values, words, strict=True)):
        if blank_is_zero and key(word) in NONE:
            found.values[i] = 0
        elif np.isnan(value):
            faults[i] = found.ambiguous.get(i) or (fault(cells[i]) if word else "is empty")
        elif not 0 <= value < 1e12 or value % 1 or i in found.percent + found.below + found.above:
            faults[i] = "is not a number of cases"
    column.refuse(faults[codes], "Each count must be a whole number, 0 or more.")
    return found.values[codes].astype(np.int64)

"""The tables that several reports share."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import isnan

from rocnb.analysis.comparisons import between_tests, main_test
from rocnb.analysis.corrections import NESTED, unvalidated
from rocnb.analysis.results import Results, Row
from rocnb.measures import MEASURES, about, is_percentage
from rocnb.report.blocks import Table
from rocnb.report.words import cell, counted, cutoff, heading, p_cell, title
from rocnb.study import Study
from rocnb.styles import voice
from rocnb.text import (
    NOT_ESTIMABLE,
    Name,
    capital,
    ci,
    listing,
    named,
    number,
    p_value,
    paragraph,
    reader_name,
)

_MOST_COLUMNS = 4
MOST_TABULATED = 100  # readers
MOST_LINES = 300  # of any table
LONG = 16  # rows; a longer table starts folded


def table(
    caption: str, lines: Iterable[dict[str, str]], *, note: str = "", fold: bool = False
) -> list[Table]:
    """From one mapping of heading to cell per line. Empty columns are left out, and an empty table too."""
    if not (lines := list(islice(lines, MOST_LINES + 1))):
        return []
    if len(lines) > MOST_LINES:
        lines = lines[:MOST_LINES]
        note = paragraph(note, f"The first {MOST_LINES} rows are shown; the file of results has them all.")
    columns = [name for name in lines[0] if any(line[name] for line in lines)]
    rows = [[line[name] for name in columns] for line in lines]
    return [Table(caption, columns, rows, note, fold=fold or len(rows) > LONG)]


def by_column(
    caption: str, corner: str, columns: Iterable[tuple[str, dict[str, str]]], *, note: str = ""
) -> Table:
    """The same on its side, for a few things with many cells each. Empty rows are left out."""
    headings, each = zip(*columns, strict=True)
    rows = [[name, *cells] for name in each[0] if any(cells := [own[name] for own in each])]
    return Table(caption, [corner, *headings], rows, note)


def listed(readers: Sequence[str]) -> tuple[Sequence[str], str]:
    """The readers whom a table lists, and a note if that is not all of them."""
    note = f"The first {MOST_TABULATED} readers are listed." if len(readers) > MOST_TABULATED else ""
    return readers[:MOST_TABULATED], note


def p_cells(one: Row) -> dict[str, str]:
    """A comparison's p-value, and that adjusted for the number of comparisons if there were several."""
    p, adjusted = voice().style.p, "" if isnan(one.p_adjusted) else p_value(one.p_adjusted)
    tested = one.is_difference or not isnan(one.p)
    return {f"{p} value": p_cell(one) if tested else "", f"Adjusted {p} value": adjusted}


def notes_on(results: Results, changes: Sequence[Row]) -> str:
    """What a table of these differences must explain."""
    reasons = "; ".join(dict.fromkeys(one.method for one in changes if not one.exists))
    notes = [f"No estimate: {reasons}." if reasons else ""]
    if any(is_percentage(one.measure) for one in changes):
        notes.append("Differences are in percentage points.")
    if any(one.has(NESTED) for one in changes):
        notes.append(
            "Where one test is part of the other, the test is that of added value, given in the text."
        )
    if any(one.p_adjusted >= 0 for one in changes):
        p = voice().style.p
        notes.append(f"Adjusted {p} values allow for the number of comparisons (Holm); the intervals do not.")
    return paragraph(*notes, doubts(changes, results.level))


def doubts(changes: Sequence[Row], level: float) -> str:
    """Which of a table's intervals are unreliable, and why one that excludes zero may show nothing."""
    notes, alone = [], len(changes) == 1
    if n := sum(not one.reliable for one in changes):
        which = (
            f"{n} of these {len(changes)} intervals" if n < len(changes) else "The interval" + "s" * (n > 1)
        )
        notes.append(f"{which} {'is' if n == 1 else 'are'} unreliable, with so few informative cases.")
    if denied := [check.by for one in changes if (check := one.denial(level))]:
        which = "The interval" if alone else f"{len(denied)} of the intervals"
        verb = "excludes zero, but was" if len(denied) == 1 else "exclude zero, but were"
        notes.append(f"{which} {verb} not confirmed {listing(sorted(set(denied)), word='or')}.")
    return paragraph(*notes)


def cross_validated(study: Study, tests: Sequence[str]) -> str:
    """For a table of counts, which a reader might try to reproduce from a model's equation."""
    if not (models := [named(test) for test in unvalidated(study) if test in tests]):
        return ""
    return (
        f"For {listing(models)}, counts are from cross-validated risks, so the model’s equation "
        "may give others."
    )


def marked(one: Row) -> str:
    """A cell for a table in which only some intervals may be unreliable."""
    return cell(one) + "†" * (not one.reliable)


def daggers(rows: Iterable[Row]) -> str:
    return "† Unreliable, with so few informative cases." * any(not one.reliable for one in rows)


def by_test(study: Study, results: Results, measures: Sequence[str], *, fold: bool = False) -> list[Table]:
    """Each test's value, and each difference between tests with its p-values."""
    changes = [one for measure in measures for one in between_tests(results, study, measure)]
    rows = []
    for measure in measures:
        rows += [one for test in study.tests if (one := results.find(measure, test))]
        rows += [one for one in changes if one.measure == measure]
    what = "Estimate" if len(measures) > 1 else title(measures[0]) + " or difference" * bool(changes)
    lines = [
        {
            "Measure": title(one.measure) if len(measures) > 1 else "",
            "Test": heading(one.test),
            "Cases": f"{one.n:,}" if len({one.n for one in rows}) > 1 else "",
            f"{what} ({ci(results.level)})": cell(one),
            **p_cells(one),
        }
        for one in rows
    ]
    caption = capital(listing(about(measure).name for measure in measures)) + " of each test"
    paired = "A difference rests on the cases with both results." * any(one.on_complete_pairs for one in rows)
    note = paragraph(notes_on(results, changes), paired)
    return table(f"{caption}{', and the differences' * bool(changes)}.", lines, note=note, fold=fold)


def by_reader(study: Study, results: Results, measure: str, *, fold: bool = False) -> Table:
    """Each reader's value under each test, and the average."""
    differ = len(study.tests) == 2 and results.find(measure, main_test(study)) is not None
    tests: list[Name] = [*study.tests, *[main_test(study)] * differ]

    def entry(test: Name, reader: str) -> str:
        if (one := results.find(measure, test, reader=reader)) is None:
            return NOT_ESTIMABLE
        return counted(one) if reader and is_percentage(measure) and test in study.tests else cell(one)

    readers, cut = listed(study.readers)
    names = {reader: reader_name(reader) for reader in readers} | {"": "Average"}
    caption = f"{title(measure)} by reader, with {ci(results.level)}s."
    note = paragraph("A reader’s interval holds for that reader only.", cut)
    if len(tests) > _MOST_COLUMNS:
        body = [
            [name, heading(test), entry(test, reader)] for reader, name in names.items() for test in tests
        ]
        return Table(caption, ["Reader", "Test", title(measure)], body, note, fold=True)
    body = [[name, *(entry(test, reader) for test in tests)] for reader, name in names.items()]
    if differ:
        note += f" The difference is {named(tests[2])}{', in percentage points' * is_percentage(measure)}."
    columns = [heading(test) if test in study.tests else "Difference" for test in tests]
    return Table(caption, ["Reader", *columns], body, note, fold=fold or len(study.readers) > LONG)


def by_method(what: str, study: Study, rows: Iterable[Row], level: float) -> list[Table]:
    """Every whole-study row, for a reviewer who wants to match another program."""
    shown = [one for one in rows if one.measure in MEASURES and one.exists and one.is_overall]
    order = {name: i for i, name in enumerate(dict.fromkeys((one.measure, one.test) for one in shown))}
    several = len({one.measure for one in shown}) > 1
    lines = {}
    for one in sorted(shown, key=lambda one: order[one.measure, one.test]):
        se = number(100 * one.se, 2) if is_percentage(one.measure) else number(one.se, 4)
        line = {
            "Measure": title(one.measure) if several else "",
            "Test": heading(one.test)
            + "".join(
                f" (paired with {named(other)})" for other in one.setting.get("pair", ()) if other != one.test
            ),
            "Positive if": cutoff(one.setting.get("cutoff", ""), one.test) if len(study.readers) == 1 else "",
            f"Estimate ({ci(level)})": cell(one, precise=True),
            "SE": "" if isnan(one.se) else se,
            "df": "" if isnan(one.df) else number(one.df, 2),
            voice().style.p: "" if isnan(one.p) else p_cell(one),
            "Method": capital(one.method),
        }
        lines[*line.values()] = line
    note = "The first row for each quantity is the one quoted. SE, standard error"
    note += "; df, degrees of freedom." if any(line["df"] for line in lines.values()) else "."
    if any(is_percentage(one.measure) for one in shown):
        note += " Differences and standard errors are in percentage points."
    if len(study.readers) > 1:
        note += " Plain, unadjusted rows are those that MRMCaov gives."
    return table(f"{what} by each method.", list(lines.values()), note=note, fold=True)

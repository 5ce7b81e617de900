"""Wording for a 2x2 table, printed or recovered from sensitivity and specificity."""

from collections.abc import Iterator
from dataclasses import astuple
from math import ceil, floor, isinf

from rocnb.analysis.results import Results
from rocnb.checking.implied import Recovered, accuracy, per_thousand
from rocnb.checking.printed import PREVALENCES, Part, Printed
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.words import cell, limits, point, stated, title
from rocnb.stats.proportions import TwoByTwo
from rocnb.text import ci, count, percent, share

_GROUP = {"sensitivity": "diseased", "specificity": "non-diseased"}


def parts(printed: Printed) -> Iterator[Part]:
    totals = {"sensitivity": printed.diseased, "specificity": printed.non_diseased}
    figures = [Recovered(name, getattr(printed, name), totals[name]) for name in printed.has(*totals)]
    blocks: list[Block]
    if printed.has("tp"):
        table = TwoByTwo(printed.tp, printed.fn, printed.fp, printed.tn)
        blocks = [_against(one, table) for one in figures]
        yield from _from_table(table, blocks, printed)
    elif len(figures) == 2 and all(one.counts for one in figures):
        tp, tn = (one.nearest for one in figures)
        table = TwoByTwo(tp, printed.diseased - tp, printed.non_diseased - tn, tn)
        yield from _from_table(table, [_recovered(table, figures)], printed)
    elif figures:
        blocks = [_alone(one, printed.level) if one.counts else _impossible(one) for one in figures]
        if printed.prevalence:
            blocks.append(Paragraph("With no table that fits, nothing was worked out for your patients."))
        yield Part("The counts", blocks, [one.row(printed.level) for one in figures])


def _from_table(table: TwoByTwo, opening: list[Block], printed: Printed) -> Iterator[Part]:
    own = printed.prevalence
    prevalences = [own] if own else sorted({*PREVALENCES, table.n_diseased / table.n})
    found = accuracy(table, prevalences, level=printed.level)
    yield Part("The counts", [*opening, _two_by_two(table), _measures(found)], found)
    outcomes = _one_setting(table, found, own) if own else _settings(table, found, prevalences)
    yield Part("In 1,000 patients", outcomes, ())


def _span(one: Recovered) -> str:
    which = f"{one.counts[0]:,}"
    if len(one.counts) > 1:
        which += f" {'or' if len(one.counts) == 2 else 'to'} {one.counts[-1]:,}"
    return f"{one.measure} of {one.printed} means {which} of {one.total:,} {_GROUP[one.measure]} patients"


def _exactly(one: Recovered, right: int) -> str:
    return f"{right:,}/{one.total:,} is {one.printed.like(right / one.total, 1)}"


def _recovered(table: TwoByTwo, figures: list[Recovered]) -> Paragraph:
    tables = len(figures[0].counts) * len(figures[1].counts)
    cells = (
        f"{count(table.tp, 'true positive')}, {count(table.fn, 'false negative')}, "
        f"{count(table.fp, 'false positive')} and {count(table.tn, 'true negative')}"
    )
    working = f"A {_span(figures[0])}, and a {_span(figures[1])}."
    if tables == 1:
        return Paragraph(f"The counts are unique: {cells}. {working}")
    return Paragraph(
        f"The counts are ambiguous: {tables:,} tables round to the printed figures. {working} "
        f"What follows uses the closest table: {cells}."
    )


def _alone(one: Recovered, level: float) -> Paragraph:
    estimate = one.row(level)
    closest = "" if len(one.counts) == 1 else f" for the closest count, {one.nearest:,},"
    return Paragraph(
        f"A {_span(one)}, so that count is {estimate.setting['counts']}. The {share(level)} confidence "
        f"interval{closest} is {limits(estimate)}."
    )


def _impossible(one: Recovered) -> Paragraph:
    """The counts on either side of the figure, and the innocent ways in which it could have come about."""
    measure, printed, total = one
    below, above = floor(printed.exact * total), ceil(printed.exact * total)
    text = (
        f"A {measure} of {printed} is impossible with {count(total, f'{_GROUP[measure]} patient')}: "
        f"{_exactly(one, below)} and {_exactly(one, above)}."
    )
    if above < (printed.exact + printed.step) * total:
        text += f" The second gives {printed} if its digits were cut off and not rounded."
    for left_out in range(1, min(total // 5, 1000) + 1):
        if counts := printed.counts(total - left_out):
            who = count(left_out, "patient was", "patients were")
            text += f" It would fit {counts[0]:,}/{total - left_out:,}, if {who} left out."
            break
    others = "a misprint, an average over readers, a count of lesions, or a point on a fitted curve"
    return Paragraph(f"{text} It may also be {others}.", kind="warning")


def _against(one: Recovered, table: TwoByTwo) -> Paragraph:
    right = table.tp if one.measure == "sensitivity" else table.tn
    subject, actual = f"The printed {one.measure} of {one.printed}", _exactly(one, right)
    if right in one.counts:
        return Paragraph(f"{subject} agrees with the table: {actual}.")
    return Paragraph(f"{subject} is impossible with this table: {actual}.", kind="warning")


def _two_by_two(table: TwoByTwo) -> Table:
    rows = [
        ["Test positive", f"{table.tp:,}", f"{table.fp:,}"],
        ["Test negative", f"{table.fn:,}", f"{table.tn:,}"],
        ["All", f"{table.n_diseased:,}", f"{table.n_non_diseased:,}"],
    ]
    return Table("The 2x2 table.", ["", "Diseased", "Non-diseased"], rows)


def _measures(found: Results) -> Table:
    ratios = [found.get("lr_positive"), found.get("lr_negative")]
    estimates = [found.get("sensitivity"), found.get("specificity"), *ratios]
    rows = [[title(one.measure), point(one), limits(one) if one.exists else one.method] for one in estimates]
    note = "Intervals follow Wilson (1927) and Simel et al. (1991), and assume one result for each patient."
    if any(one.value == 0 or isinf(one.value) for one in ratios):
        note += " Where a cell is empty, the limits have 0.5 added to each cell."
    return Table("Accuracy.", ["", "Estimate", ci(found.level)], rows, note=note)


def _one_setting(table: TwoByTwo, found: Results, prevalence: float) -> list[Block]:
    each = per_thousand(table, prevalence)
    expected = f"{1000 * prevalence:.2g}" if prevalence < 0.001 else f"{each.n_diseased:,}"
    text = (
        f"At a prevalence of {share(prevalence)}, about {expected} of 1,000 patients have the disease. The "
        f"test finds {each.tp:,} and misses {each.fn:,}. Of the other {each.n_non_diseased:,}, it clears "
        f"{each.tn:,} and gives {each.fp:,} a false alarm."
    )
    for measure, meaning in ("ppv", "disease after a positive"), ("npv", "no disease after a negative"):
        if (one := found.get(measure)).exists:
            text += f" The chance of {meaning} result ({measure.upper()}) is {stated(one, found.level)}."
    note = (
        f"In the study {percent(table.n_diseased / table.n)} had the disease. These figures hold "
        "only if your patients' disease is as easy to detect as theirs."
    )
    return [Paragraph(text), Paragraph(note, kind="note")]


def _settings(table: TwoByTwo, found: Results, prevalences: list[float]) -> list[Block]:
    rows = [
        [
            f"{100 * prevalence:.3g}%" + (" (the study)" if prevalence == table.n_diseased / table.n else ""),
            *(f"{patients:,}" for patients in astuple(per_thousand(table, prevalence))),
            *(cell(found.get(measure, prevalence=prevalence)) for measure in ("ppv", "npv")),
        ]
        for prevalence in prevalences
    ]
    level = f"({ci(found.level)})"
    columns = ["Prevalence", "Found", "Missed", "False alarms", "Cleared", f"PPV {level}", f"NPV {level}"]
    note = (
        "PPV is the chance of disease after a positive result, and NPV of none after a negative result. "
        "Give your own prevalence to see your own patients."
    )
    return [Table("What happens to 1,000 patients depends on the prevalence.", columns, rows, note=note)]

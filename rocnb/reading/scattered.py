"""A case with entries in different rows: the truth typed once, or a row for each visit, as in REDCap."""

import numpy as np

from rocnb.indexing import Codes
from rocnb.reading import hints, identifiers
from rocnb.reading.calls import holds_calls
from rocnb.reading.column import Column, Flags
from rocnb.reading.layout import Layout
from rocnb.reading.missing import gaps
from rocnb.reading.options import typed
from rocnb.reading.owners import first_row, together
from rocnb.text import count, were


def gather(layout: Layout) -> None:
    """Give each row what another row of its case holds."""
    truth = layout.columns["truth"]
    untold = layout.untold(truth)
    if layout.varying:
        if untold.any() or layout.options.where:
            _share_among_reads(layout, untold)
    elif untold.any():
        _merge_visits(layout, untold)


def _share_among_reads(layout: Layout, untold: Flags) -> None:
    """What is known of a case is often typed on just one of its rows."""
    if len(cases := [column for column in layout.cases() if column.repeats]) != 1:
        return
    owner = _owner(cases[0], layout.columns.get("cluster"))
    shared = [column for column in layout.free if not holds_calls(layout, column)]
    sources = {column: _sole(owner, column, column.blank) for column in shared}
    truth = layout.columns["truth"]
    if finding := layout.columns.get("finding"):  # each has a truth of its own
        owner = together(owner, finding.labels.codes)
    sources[truth] = source = np.where(untold, first_row(owner, ~untold), np.arange(len(owner)))
    if n := int((untold & ~untold[source]).sum()):
        layout.notes.append(
            f"{count(n, 'row')} with no reference standard {were(n)} given that of the same case."
        )
    layout.adopt(layout.table.pointing(sources))


def _merge_visits(layout: Layout, untold: Flags) -> None:
    """One row holds a patient's truth, and another the result."""
    absent = [gaps(each.column, layout.missing.codes(each.column.name)) for each in layout.results]
    scored = ~np.all(absent, axis=0)
    if not (untold & scored).any() or not (~untold & np.any(absent, axis=0)).any():
        return
    truth = layout.columns["truth"]
    stated = layout.having("case", "cluster")
    for column in stated + layout.patients() + identifiers.repeating(layout.free, [truth]):
        owner = _owner(column, layout.columns.get("cluster"))
        # Rows that each hold a truth and the same test's result are lesions, each with a truth of its own.
        whole = [~untold & ~gone for gone in absent]
        lesions = any((np.bincount(owner[rows & (owner >= 0)]) > 1).any() for rows in whole)
        donor = _sole(owner, truth, untold)
        told_apart = np.any([~gone & gone[donor] for gone in absent], axis=0)
        filled = untold & ~untold[donor] & told_apart
        if filled.sum() >= (max(3, (untold & scored).sum() / 2) if lesions else 1):
            break
    else:
        return
    if column not in stated and not hints.names_identifier(column.name):
        layout.ask(
            f'{count(filled.sum(), "row")} with a result but no truth share "{column.name}" with a row that '
            f"has the truth.\nIf that column names the patient, use --case {typed(column.name)}; if not, "
            f"--ignore {typed(column.name)}"
        )
    own = np.arange(len(owner))
    sources = {each: _sole(owner, each, each.blank) for each in layout.table.columns}
    sources[truth] = np.where(filled | ~scored, donor, own)
    # Where a patient has one result for each test, they move to one row. Repeated results stay apart.
    once = np.all([np.bincount(owner + 1, ~gone)[owner + 1] <= 1 for gone in absent], axis=0) & (owner >= 0)
    once &= np.isin(owner, owner[filled])
    for each, gone in zip(layout.results, absent, strict=True):
        sources[each.column] = np.where(once & gone, first_row(owner, ~gone), own)
    first = first_row(owner, scored)
    spare = np.where(once, first != own, ~scored & scored[first] & (untold | np.isin(owner, owner[filled])))
    layout.notes.append(
        f"For {count(len(np.unique(owner[filled])), 'case')}, the reference standard and the result were in "
        f"different rows, which were combined; {len(own):,} rows became {int((~spare).sum()):,}."
    )
    layout.adopt(layout.table.pointing(sources).take(~spare))


def _owner(case: Column, cluster: Column | None) -> Codes:
    """Whose row each is, or -1. Lesions may be numbered afresh for each patient."""
    codes = identifiers.codes_of(case)
    return codes if cluster is None or cluster.blank.any() else together(codes, cluster.labels.codes)


def _sole(owner: Codes, column: Column, absent: Flags) -> Codes:
    """For each absent cell, a row that has its owner's only value; for any other cell, its own row."""
    first, codes = first_row(owner, ~absent), column.labels.codes
    mixed = np.isin(owner, owner[~absent & (codes != codes[first])])
    return np.where(absent & ~mixed, first, np.arange(len(owner)))

"""Turn columns with roles into a Study, counting everything that is left out.

An entry is one cell of scores: a row of a long table has one, and a row of a wide table several.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import findings, identifiers
from rocnb.reading.calls import read_calls, refuse_backward_calls
from rocnb.reading.cases import check_independence, link_rows, nested, read_groups
from rocnb.reading.cells import MISSING, first_spellings, key
from rocnb.reading.checks import ask_about_direction, refuse_one_class
from rocnb.reading.column import Column, Flags, Labels
from rocnb.reading.derived import Derived
from rocnb.reading.grid import Cells, check_limit
from rocnb.reading.layout import Layout
from rocnb.reading.numbers import Floats
from rocnb.reading.options import each_typed
from rocnb.reading.scales import Declared
from rocnb.reading.scores import Scores
from rocnb.reading.truth import Sides, read_truth
from rocnb.study import Intake, Scale, Study


def assemble(layout: Layout, derived: Derived) -> Study:
    """The study of every entry that has a truth and a score."""
    columns = layout.columns
    layout.check(layout.used)
    case = link_rows(layout)
    truth = read_truth(layout)
    # The roles that say whose read a row is.
    naming: list[str] = [role for role in ("reader", "test", "finding", "cluster") if role in columns]
    if case:
        naming.append("case")
    rows = _usable_rows(layout, naming, truth.known)
    entries = _entries(layout, derived, rows, truth.sides)
    test, reader, score, declared = entries.test, entries.reader, entries.score, entries.declared
    algorithms = declared.algorithms if declared else ()
    scored = ~np.isnan(score)
    row = np.tile(rows, len(score) // len(rows))  # of each entry
    kept = np.flatnonzero(np.bincount(row[scored]))  # the rows with any score
    blanks = np.bincount(test.codes[~scored & np.isin(row, kept)], minlength=len(test.names))
    check_independence(layout, kept, case)
    for role in naming:
        layout.notes += columns[role].spelling_notes(listed=role in ("reader", "test", "finding"))
    groups = None
    if "group" in columns:
        of_readers = row[scored & ~reader.among(algorithms)]
        groups = read_groups(layout, kept, of_readers)[np.searchsorted(kept, row[scored])]
    calls = None
    with layout.questions.deferred():
        calls = read_calls(layout, rows, scored, ~reader.among(algorithms), declared) if declared else None
    row, subject = row[scored], case
    if case and "finding" in columns:
        case = nested(case, columns["finding"].labels, "for")
    case_of = np.empty(len(truth.known), dtype=np.intp)  # by row, numbered as the study will number them
    case_of[row] = number = pd.factorize(case.codes[row] if case else row)[0]
    study = Study.from_reads(
        truth.diseased[row],
        score[scored],
        case=case.of(row) if case else row,
        reader=reader.of(scored),
        test=test.of(scored),
        cluster=columns["cluster"].labels.of(row) if "cluster" in columns else None,
        group=groups,
        algorithms=algorithms,
        scales=entries.scales,
        calls=calls,
        **derived.fields(kept, case_of[kept]),
        intake=Intake(
            rows=len(truth.known),
            in_conditions=derived.in_conditions(),
            truth_column=columns["truth"].name,
            positive=tuple(label for label, side in truth.sides.items() if side == "positive"),
            negative=tuple(label for label, side in truth.sides.items() if side == "negative"),
            left_out=truth.left_out | {"no test result": int(truth.known.sum()) - len(kept)},
            blank_scores={name: int(n) for name, n in zip(test.names, blanks, strict=True) if n},
        ),
    )
    if "finding" in columns:
        first = row[np.unique(number, return_index=True)[1]]
        study = findings.attach(study, layout, first, subject, entries.by_finding)
    if not truth.guessed:
        refuse_one_class(study)
        refuse_backward_calls(study)
    ask_about_direction(study, layout.questions, guessed=truth.guessed)
    study = study if entries.reference == study.reference else study.with_reference(entries.reference)
    return derived.finish(study, kept, case_of[kept])


class Entries(NamedTuple):
    test: Labels
    reader: Labels
    score: Floats
    scales: dict[str, Scale]
    reference: str
    declared: Declared | None
    by_finding: findings.Scales


def _entries(layout: Layout, derived: Derived, rows: Codes, calls: Sides) -> Entries:
    """Those of the score columns, and then those of the tests that are made from other columns."""
    none = np.empty(0, dtype=np.intp)
    found = Entries(Labels(none, []), Labels(none, [""]), np.empty(0), {}, "", None, {})
    if results := layout.results:
        reader = _name_entries(layout, rows, "reader", default="")
        test = _name_entries(layout, rows, "test", "score" if results[0].reader else results[0].column.name)
        cutoffs = findings.take_cutoffs(layout)
        declared = Declared(layout, test, reader, alone=not derived.names)
        score, scales, read = _read_scores(layout, rows, declared, calls)
        by_finding = findings.scales(layout, cutoffs, declared, read)
        found = Entries(test, reader, score, scales, declared.reference, declared, by_finding)
    else:
        names = ["threshold", "reference", "risk", "lower", "higher", "ai", "call"]
        layout.options.refuse(names, "it names no test here that it could apply to")
    if len(found.reader.names) > 1:
        layout.options.refuse(["rule", "combine", "validation"], "the study has several readers")
        if any(scale.further for scale in found.scales.values()):
            raise InputError(
                "--threshold gives two cut-offs for one test, and a study of several readers can use only "
                "one.\nKeep one, and make a second report for the other."
            )
    elif layout.results:
        layout.options.refuse(["call"], "one reader’s decision is simply a second test; add it with --rule")
    if "finding" in layout.columns:
        layout.options.refuse(
            ["combine", "validation"], "each finding needs its own model; choose one with --where"
        )
    if not derived.names:
        return found
    if layout.varying:
        layout.options.refuse(
            ["rule", "combine"], "it needs one row for each case, with a column for each test"
        )
    made, (test, reader, *_) = derived.entries(rows), found
    codes = np.repeat(len(test.names) + np.arange(len(made)), len(rows))
    return found._replace(
        test=Labels(np.concatenate([test.codes, codes]), [*test.names, *made]),
        reader=Labels(np.concatenate([reader.codes, 0 * codes]), reader.names),
        score=np.concatenate([found.score, *made.values()]),
        scales=found.scales | derived.scales(),
        reference=derived.reference or found.reference or derived.names[0],
    )


def _usable_rows(layout: Layout, naming: list[str], known: Flags) -> Codes:
    """The rows with a truth that also say whose read they are. One that does not may hold no result."""
    usable, gaps, reasons = known.copy(), [], []
    for role in naming:
        column = layout.columns[role]
        absent = identifiers.lacking(column) if role in ("case", "cluster") else column.blank
        # A row without its case may lack a truth for just that reason.
        blank = np.flatnonzero(absent if role == "case" else absent & known)
        usable[blank] = False
        for each in layout.results:
            has_result = [key(word) not in MISSING for word in each.column[blank].texts()]
            gaps.append(column[blank[has_result]])
            reasons += [f"names no {role}" if word else f"the {role} is missing" for word in gaps[-1].texts()]
    if reasons:
        with layout.questions.deferred():
            Column.stack(gaps).refuse(reasons, "Fill these in; each row with a result needs its own entry.")
    if not usable.any():
        raise InputError(
            f'No row has both a result and a usable label in column "{layout.columns["truth"].name}".\n'
            "Check --truth, --score and --exclude."
        )
    return np.flatnonzero(usable)


def _name_entries(layout: Layout, rows: Codes, role: str, default: str) -> Labels:
    """The reader or test of each entry: from its row, or else from its column's heading."""
    if role in layout.columns:
        codes, names = pd.factorize(layout.columns[role].labels.of(rows))
        codes = np.tile(codes, len(layout.results))
    else:
        headings = [getattr(each, role) or default for each in layout.results]
        codes, names = pd.factorize(pd.Series(headings))
        codes = np.repeat(codes, len(rows))
    check_limit(len(names), role + "s")
    return Labels(codes, list(names))


def _read_scores(
    layout: Layout, rows: Codes, declared: Declared, calls: Sides
) -> tuple[Floats, dict[str, Scale], list[Scores]]:
    """Each entry's score, turned so that higher means disease, and the scale and results of each pool."""
    parts = [each.column[rows] for each in layout.results]
    cells = Column.stack(parts) if len(parts) > 1 else parts[0]
    values, faults, read = np.empty(len(cells)), np.empty(len(cells), dtype=object), []
    for pool in declared.pools:
        own = cells[pool.entries]
        own = replace(own, name=own.header[own.position]) if len(parts) > 1 else own
        scores = Scores(own, pool.name, layout, calls, risk=declared.is_risk(pool))
        values[pool.entries], faults[pool.entries] = scores.values[scores.codes], scores.faults[scores.codes]
        read.append(scores)
    with layout.questions.deferred():
        cells.refuse(faults, _remedy(cells, faults))
    if not any(scores.ordered for scores in read):
        layout.options.refuse(["order"], "no test's results are all among its labels")
    scales: dict[str, Scale] = {}
    for pool, scores in zip(declared.pools, read, strict=True):
        if np.isnan(scores.values).all():
            layout.questions.settle()
            raise InputError(
                f"There are no results for {scores.name}: every cell is empty.\n"
                "Fill them in, or leave it out."
            )
        scale = scales[pool.name] = declared.scale(pool, scores)
        layout.notes += scores.notes
        for test in pool.own_tests:
            scales.setdefault(test, scale)
        if scale.lower:
            values[pool.entries] = 0.0 - values[pool.entries]
    for misses in declared.misses.values():
        if all(misses):  # one cut-off for several tests need not be reached under each
            layout.ask(misses[0])
    return values, scales, read


def _remedy(cells: Column, faults: Cells) -> str:
    """A few different words, such as "QNS" and "haemolysed", are likely to mean that there was no result."""
    remedy = "Correct them in the file, or empty them to leave those results out."
    words = list(first_spellings(cells[faults == "is not a number"].texts()).values())
    if 0 < len(words) <= 5:
        remedy += f"\nIf they mean no result, use {each_typed('missing', words)}"
    if any("or a list" in fault for fault in set(faults[faults != ""])):
        remedy += "\nIf the commas are decimal marks, use --missing none"
    return remedy

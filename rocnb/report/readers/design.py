"""The design of a reader study, at a glance."""

from collections import Counter, defaultdict

import numpy as np

from rocnb.analysis.panel import users_of_both
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.words import heading
from rocnb.study import Study
from rocnb.text import count, extent, listing, named, paragraph, readers_named, sentence


def rated(study: Study) -> bool:
    """Whether every test has ratings or scores, and so a curve."""
    return not any(map(study.is_yes_no, study.tests))


def design(study: Study) -> list[Block]:
    rows = []
    for position, test in enumerate(study.tests):
        own = study.test == position
        truth = study.truth[np.bincount(study.case[own], minlength=len(study.truth)) > 0]
        each = np.bincount(study.reader[own])
        sizes = [f"{n:,}" for n in (np.count_nonzero(each), truth.sum(), (~truth).sum())]
        name = heading(test) + (" (reference)" if position == 0 and len(study.tests) > 1 else "")
        rows.append(
            [name, *sizes, extent(each[each > 0].tolist()), f"{own.sum():,}", _scale(study, test, own)]
        )
    columns = ["Test", "Readers", "Diseased", "Non-diseased", "Cases per reader", "Reads", "Results"]
    return [Paragraph(_layout(study)), Table("The design at a glance.", columns, rows)]


def _layout(study: Study) -> str:
    tests, readers, cases, reads = len(study.tests), len(study.readers), len(study.truth), len(study.score)
    under = "" if tests == 1 else " under both tests" if tests == 2 else f" under all {tests} tests"
    total = f"giving {count(reads, 'read')}"
    if reads == tests * readers * cases:
        return (
            f"The design was fully crossed: each of {readers:,} readers read all {cases:,} cases{under}, "
            f"{total}."
        )
    sets = {(test, reader): cells.case.tobytes() for test, reader, cells in study.cells()}
    if readers < len(sets) < tests * readers:
        return paragraph(
            f"Not every reader used every test; the {readers:,} readers made {count(reads, 'read')}.",
            who_compared(study),
        )
    if len(sets) < tests * readers:
        return (
            f"Each of {readers:,} readers used only one of the tests, {total}, so the tests were compared "
            "between readers."
        )
    by_reader = Counter(tuple(sets[test, reader] for test in study.tests) for reader in study.readers)
    if len(by_reader) == 1:
        alike = defaultdict(list)
        for test in study.tests:
            alike[sets[test, study.readers[0]]].append(named(test))
        shared = "; ".join(listing(names) for names in alike.values() if len(names) > 1)
        kind = "unpaired" if reads == readers * cases else "partly paired"
        text = (
            f"The design was {kind}: all {readers:,} readers read the same cases, but not every case had "
            f"every test, {total}."
        )
        return f"{text} The same cases were read under {shared}." if shared else text
    paired = all(len(set(pattern)) == 1 for pattern in by_reader)
    in_blocks = sum(len(pattern[0]) for pattern in by_reader) // study.case.itemsize
    if paired and in_blocks == cases:
        return (
            f"The design was split-plot: {len(by_reader):,} blocks, each of {extent(by_reader.values())} "
            f"reader{'s' if max(by_reader.values()) > 1 else ''}, read their own cases{under}, {total}."
        )
    possible = tests * readers * cases
    return (
        f"The design was incomplete: the {readers:,} readers made {reads:,} of the {possible:,} reads of a "
        f"fully crossed study, and {possible - reads:,} were not made. Each reader was assessed on the cases "
        "that they read."
    )


def who_compared(study: Study) -> str:
    """Whom each comparison with the reference rests on, where only some readers used both tests."""
    used = {test: {reader for each, reader, _ in study.cells() if each == test} for test in study.tests}
    clauses = []
    for new in study.tests[1:]:
        tests = f"the comparison of {named(new)} with {named(study.reference)}"
        if pair := users_of_both(study, study.reference, new):
            others = [name for name in study.readers if name not in pair.readers]
            whom = readers_named(others) if len(others) < 6 else count(len(others), "other")
            clauses.append(
                f"{tests} rests on the {len(pair.readers):,} readers who used both, without {whom}"
            )
            if len(pair.readers) == 2:
                clauses[-1] += ", and so cannot speak for readers in general"
        elif len(used[new] & used[study.reference]) == 1:
            clauses.append(f"{tests} rests on every reader, though only one used both")
    return sentence(*clauses)


def _scale(study: Study, test: str, own: np.ndarray) -> str:
    if study.is_yes_no(test):
        return "Yes or no"
    scores, scale = np.unique(study.score[own]), study.scale(test)
    if len(scores) > 101 or (scores != scores.round()).any():
        return "Continuous scores"
    first, last = map(scale.label, scores[[0, -1]].tolist())
    return f"{'Ratings' if len(scores) <= 11 else 'Scores'}, {first} to {last}"

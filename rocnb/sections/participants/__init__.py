"""Who was analysed, who read what, who was left out and why, and what meant disease."""

from collections import Counter, defaultdict

import numpy as np

from rocnb.analysis.algorithms import READERS, on_common_cases, readers_alone, readers_test
from rocnb.analysis.panel import users_of_both
from rocnb.plots.participants import NEARLY_ALL, missing_results, participants
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.outline import PARTICIPANTS
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.words import heading, patients
from rocnb.sections.participants import findings
from rocnb.sections.participants.intake import as_read
from rocnb.study import Counts, Study
from rocnb.text import (
    count,
    extent,
    in_quotes,
    listing,
    named,
    paragraph,
    percent,
    readers_named,
    sentence,
    were,
)


def section(question: Question) -> Section:
    if question.template == "findings":
        return findings.section(question)
    study = question.data
    plumbing = Paragraph(as_read(study), fold=True)
    if isinstance(study, Counts):
        answer = f"The analysis included {count(len(study.sizes), study.unit, study.units)}{_in_all(study)}."
        blocks: list[Block] = [Paragraph(_included(study)), plumbing]
        supplies = ("15", "16", "PRISMA-DTA 17")
        title = "Included studies" if question.is_review else PARTICIPANTS
        return Section(title, blocks, place=Place.PARTICIPANTS, answer=answer, supplies=supplies)
    eventful = bool(study.intake.left_out or study.split or _missing(study))
    flow = Figure("flow", "Flow of cases through the study.", participants(study), fold=not eventful)
    blocks = [Paragraph(paragraph(_included(study), _design(study), _missing(study))), flow, plumbing]
    if len(study.readers) > 1 and not study.algorithms:
        blocks.append(_design_table(study))
    answer = _cases(on_common_cases(study))
    return Section(
        PARTICIPANTS, blocks, place=Place.PARTICIPANTS, answer=answer, supplies=("12b", "15", "16", "19")
    )


def account(study: Study | Counts) -> list[str]:
    """Who would be analysed and how the file was read, for someone who is checking it."""
    if isinstance(study, Study) and study.findings and len(study.findings.names) > 1:
        each = {name: study.of_finding(name) for name in study.findings.names}
        found = (f"{name} in {part.n_diseased:,} of {len(part.truth):,}" for name, part in each.items())
        return list(
            filter(None, [study.intake.account(), f"Findings: {listing(found, most=12)}.", as_read(study)])
        )
    missing = _missing(study) if isinstance(study, Study) else ""
    return list(filter(None, [_included(study), missing, as_read(study)]))


def _included(study: Study | Counts) -> str:
    if isinstance(study, Study):
        return paragraph(study.intake.account(), _cases(study.whole), _sets(study))
    sizes, tests = study.sizes, f" of {len(study.tests)} tests" * bool(study.test)
    return paragraph(
        study.intake.account(),
        f"The analysis included {f'{len(study.names):,} tables' if tests else '2 × 2 tables'}{tests} from "
        f"{count(len(sizes), study.unit, study.units)}{_in_all(study)}.",
        f"Each {study.unit} had {extent(sizes[:, 0])} diseased and {extent(sizes[:, 1])} non-diseased cases."
        * (len(sizes) > 1 or not _in_all(study)),
    )


def _in_all(counts: Counts) -> str:
    """The cases of a review. Those of readers, or of rows with equal totals, may be the same ones."""
    sizes = counts.sizes
    shared = (sizes == sizes[0]).all() if counts.shared_cases is None else counts.shared_cases
    if counts.unit != "study" or shared:
        return ""
    return f" ({sizes[:, 0].sum():,} diseased and {sizes[:, 1].sum():,} non-diseased cases)"


def _cases(study: Study) -> str:
    n, source = len(study.truth), "" if study.cluster is None else f" from {patients(study)}"
    share = percent(study.n_diseased / n, int(not 0.05 < study.n_diseased / n < 0.95 or n >= 1000))
    source += " in the validation set" * bool(study.split)
    return f"Of {count(n, 'case')}{source}, {study.n_diseased:,} ({share}) had the disease."


def _sets(study: Study) -> str:
    if not study.split:
        return ""
    first, second = (
        f"{len(part.truth):,} ({part.n_diseased:,} with the disease)"
        for part in (study.split.development, study)
    )
    return f"The development set had {first}, and the validation set {second}."


def _missing(study: Study) -> str:
    gaps = {test: int(each.sum()) for test, each in missing_results(study).items() if each.any()}
    if not (total := sum(gaps.values())):
        return ""
    unit = "read" if len(study.readers) > 1 else "result"
    each = listing((f"{n:,} for {named(test)}" for test, n in gaps.items()), most=4)
    whose = "" if len(study.tests) == 1 else f" ({each})" if len(gaps) > 1 else f" for {named(*gaps)}"
    where = "the validation set" if study.split else "all"
    return f"In {where}, {count(total, unit)} {were(total)} missing{whose}, and {were(total)} not imputed."


def _design(study: Study) -> str:
    if study.algorithms:
        return _against_algorithms(study)
    return _layout(study) if len(study.readers) > 1 else ""


def _layout(study: Study) -> str:
    tests, readers, cases, reads = len(study.tests), len(study.readers), len(study.truth), len(study.score)
    under = "" if tests == 1 else " under both tests" if tests == 2 else f" under all {tests} tests"
    total = f"giving {count(reads, 'read')}"
    if reads == tests * readers * cases:
        return f"Each of {readers:,} readers assessed every case{under} (a fully crossed design), {total}."
    sets = {(test, reader): cells.case.tobytes() for test, reader, cells in study.cells()}
    if readers < len(sets) < tests * readers:
        made = f"Not every reader used every test; the {readers:,} readers made {count(reads, 'read')}."
        return paragraph(made, who_compared(study))
    if len(sets) < tests * readers:
        return (
            f"Each of {readers:,} readers used one test, {total}, so the tests were compared between readers."
        )
    if len({tuple(sets[test, reader] for test in study.tests) for reader in study.readers}) == 1:
        alike = defaultdict(list)
        for test in study.tests:
            alike[sets[test, study.readers[0]]].append(named(test))
        shared = "; ".join(listing(names) for names in alike.values() if len(names) > 1)
        kind = "an unpaired" if reads == readers * cases else "a partly paired"
        return paragraph(
            f"All {readers:,} readers assessed the same cases, but not every case had every test ({kind} "
            f"design), {total}.",
            f"The same cases were read under {shared}." if shared else "",
        )
    seen = [np.unique(study.case[study.reader == reader]) for reader in range(readers)]
    sizes, shares = [len(own) for own in seen], _blocks(study)
    under *= reads >= NEARLY_ALL * tests * sum(sizes)
    if min(sizes) >= NEARLY_ALL * cases:
        return f"Each of {readers:,} readers assessed nearly every case{under}, {total}."
    blocked = len(shares) > 1 and max(shares.values()) > 1
    if blocked and sum(sizes) >= NEARLY_ALL * cases * min(shares.values()):
        who = f"{len(shares):,} blocks of {extent(shares.values())} readers assessed their own"
        return f"In a split-plot design, {who} {extent(sizes)} cases{under}, {total}."
    design = "In a split-plot design, each" if max(sizes) < NEARLY_ALL * cases else "Each"
    return f"{design} of {readers:,} readers assessed {extent(sizes)} of the cases{under}, {total}."


def _blocks(study: Study) -> Counter[int]:
    """How many readers are in each block that shares no case with another."""
    from scipy.sparse import csgraph, csr_array  # slow to load, and seldom needed

    read = csr_array((np.ones(len(study.case)), (study.reader, study.case)))
    return Counter(csgraph.connected_components(read @ read.T, directed=False)[1].tolist())


def who_compared(study: Study) -> str:
    """Whom each comparison with the reference rests on, where only some readers used both tests."""
    used = {test: {reader for each, reader, _ in study.cells() if each == test} for test in study.tests}
    said = []
    for new in study.tests[1:]:
        tests = f"the comparison of {named(new)} with {named(study.reference)}"
        if pair := users_of_both(study, study.reference, new):
            others = [name for name in study.readers if name not in pair.readers]
            whom = readers_named(others) if len(others) < 6 else count(len(others), "other")
            few = ", and so cannot speak for readers in general" if len(pair.readers) == 2 else ""
            said.append(
                f"{tests} rests on the {len(pair.readers):,} readers who used both, without {whom}{few}"
            )
        elif len(used[new] & used[study.reference]) == 1:
            said.append(f"{tests} rests on every reader, though only one used both")
    return paragraph(*map(sentence, said))


def _against_algorithms(study: Study) -> str:
    common = on_common_cases(study)
    readers, aside = readers_alone(common), len(study.truth) - len(common.truth)
    kind = "ratings" if readers.has_curve else "yes/no calls"
    each = np.bincount(readers.reader).tolist()
    parts = [
        f"The comparison leaves out {count(aside, 'case')} with no result from the readers or none from "
        f"{listing(study.algorithms, word='or')}."
        if aside
        else "",
        f"The {count(len(each), 'reader')} gave {kind} for all {each[0]:,} cases."
        if min(each) == len(readers.truth)
        else f"The {len(each):,} readers gave {kind} for {extent(each)} cases each, and each was compared "
        "with the algorithm on those cases.",
    ]
    if readers.has_curve and (cutoff := readers.threshold(READERS)) is not None:
        parts.append(
            f"A rating was positive at a cut-off chosen in advance ({readers.scale(READERS).rule(cutoff)})."
        )
    used = readers_test(common)
    if others := tuple(test for test in common.only(readers=common.humans).tests if test != used):
        whose = listing(common.only(tests=others, readers=common.humans).readers, most=4)
        parts.append(
            f"The readers’ results are those labelled “{used}”; results of {whose} labelled "
            f"{in_quotes(others, word='or')} were not analysed."
        )
    return paragraph(*parts)


def _design_table(study: Study) -> Table:
    rows = []
    for position, test in enumerate(study.tests):
        own = study.test == position
        truth, each = study.truth[np.unique(study.case[own])], np.bincount(study.reader[own])
        sizes = [f"{n:,}" for n in (np.count_nonzero(each), truth.sum(), (~truth).sum())]
        name = heading(test) + (" (reference)" if position == 0 and len(study.tests) > 1 else "")
        rows.append([name, *sizes, extent(each[each > 0].tolist()), f"{own.sum():,}", _scale(study, test)])
    columns = ["Test", "Readers", "Diseased", "Non-diseased", "Cases per reader", "Reads", "Results"]
    return Table("Design of the reader study.", columns, rows, fold=True)


def _scale(study: Study, test: str) -> str:
    if study.is_yes_no(test):
        return "Yes or no"
    scores = np.unique(study.score[study.test == study.tests.index(test)])
    if len(scores) > 101 or (scores != scores.round()).any():
        return "Continuous scores"
    first, last = map(study.scale(test).label, scores[[0, -1]].tolist())
    return f"{'Ratings' if len(scores) <= 11 else 'Scores'}, {first} to {last}"

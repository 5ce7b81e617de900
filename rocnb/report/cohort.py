"""Who was analysed, who was left out and why, and what meant disease."""

import numpy as np

from rocnb.plots.flow import flow
from rocnb.plots.labels import label
from rocnb.report.blocks import Block, Figure, Paragraph
from rocnb.report.words import patients
from rocnb.stats.estimate import Bools
from rocnb.study import Counts, Study
from rocnb.text import capital, count, extent, in_quotes, listing, named, paragraph, percent

_MOST_TESTS = 8  # in the flow diagram


def who_was_analysed(study: Study | Counts) -> list[Block]:
    if isinstance(study, Counts):
        return [Paragraph(paragraph(_tables(study), _left_out(study), *study.intake.notes))]
    first = paragraph(_cases(study), _left_out(study), _blanks(study))
    second = paragraph(_labels(study), _directions(study), *study.intake.notes)
    caption = "Flow of cases, from the data file to the analysis."
    return [Paragraph(first), Figure("flow", caption, _diagram(study)), Paragraph(second)]


def _tables(counts: Counts) -> str:
    rows = count(len(counts.names), counts.unit, counts.units)
    each = "each with" if len(counts.names) > 1 else "with"
    return (
        f"The analysis included 2 × 2 tables from {rows}, {each} {extent(counts.tp + counts.fn)} diseased "
        f"and {extent(counts.fp + counts.tn)} non-diseased cases."
    )


def _cases(study: Study) -> str:
    n = len(study.truth)
    clusters = "" if study.cluster is None else f" from {patients(study)} (clusters)"
    return (
        f"The analysis included {count(n, 'case')}{clusters}: {study.n_diseased:,} "
        f"({percent(study.n_diseased / n)}) diseased and {study.n_non_diseased:,} non-diseased."
    )


def _left_out(study: Study | Counts) -> str:
    complete = isinstance(study, Study) and not study.intake.blank_scores
    return study.intake.account() or ("None was left out." if complete else "")


def _blanks(study: Study) -> str:
    blanks = [f"{n:,} for {named(test)}" for test, n in study.intake.blank_scores.items() if n]
    return f"Some results were missing ({listing(blanks)}), and were not imputed." if blanks else ""


def _labels(study: Study) -> str:
    intake = study.intake
    if not (intake.positive and intake.negative):
        return ""
    ill, well = in_quotes(intake.positive, word="or"), in_quotes(intake.negative, word="or")
    column = f" (“{intake.truth_column}”)" if intake.truth_column.casefold() not in ("", "truth") else ""
    return f"In the reference standard{column}, {ill} meant diseased and {well} non-diseased."


def _directions(study: Study) -> str:
    scales = {test: study.scale(test) for test in study.tests if test != "" and _read_by_humans(study, test)}
    scales |= {name: study.scales[name] for name in study.algorithms if name in study.scales}
    lower = [name for name, scale in scales.items() if scale.lower]
    higher = [name for name in scales if name not in lower]
    if lower and higher:
        return (
            f"Higher values indicated disease for {listing(higher)}, and lower values for {listing(lower)}."
        )
    if all(study.is_yes_no(test, reader) for test, reader, _ in study.cells()):
        yes = dict.fromkeys(study.scale(t, r).label(study.threshold(t, r) or 0) for t, r, _ in study.cells())
        return f"A result of {in_quotes(yes, word='or')} counted as positive."
    return f"{'Lower' if lower else 'Higher'} values indicated disease."


def _read_by_humans(study: Study, test: str) -> bool:
    return any(len(study.reads(test, reader).case) for reader in study.humans)


def _diagram(study: Study) -> object:
    intake = study.intake
    unit = "case" if intake.rows - sum(intake.left_out.values()) == len(study.truth) else "row"
    reasons = [f"{capital(reason)}: {n:,}" for reason, n in intake.left_out.items()]
    left_out = f"Left out: {count(sum(intake.left_out.values()), unit)}" if reasons else "None left out"
    return flow(
        entered=f"In the data file: {count(intake.rows or len(study.score), unit)}",
        left_out=[left_out, *reasons],
        analysed=f"Analysed: {count(len(study.truth), 'case')}",
        arms=[_arm(study, "Diseased", study.truth), _arm(study, "Non-diseased", ~study.truth)],
    )


def _arm(study: Study, name: str, members: Bools) -> list[str]:
    """One class of cases, and what each test has for them."""
    lines = []
    for position, test in enumerate(study.tests[:_MOST_TESTS]):
        scores, cutoff = study.score[(study.test == position) & members[study.case]], study.threshold(test)
        prefix = f"{label(named(test), 66, study.tests, lines=1)}: " if len(study.tests) > 1 else ""
        if len(study.readers) > 1:
            lines.append(f"{prefix}{count(len(scores), 'read')}")
        elif cutoff is not None:
            positive = np.count_nonzero(scores >= cutoff)
            lines.append(f"{prefix}{positive:,} positive, {len(scores) - positive:,} negative")
        elif len(study.score) < len(study.truth) * len(study.tests):
            lines.append(f"{prefix}{len(scores):,} with a result")
    if lines and len(study.tests) > _MOST_TESTS:
        lines.append(f"and {count(len(study.tests) - _MOST_TESTS, 'more test')}")
    return [f"{name}: {np.count_nonzero(members):,}", *lines]

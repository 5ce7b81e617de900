"""Each reader, the usual comparison, the AUCs, the algorithm's own cut-off, and the subgroups."""

from rocnb.analysis.algorithms import READERS, readers_test
from rocnb.analysis.matching import AT_AVERAGE, MATCHED
from rocnb.analysis.results import Row, versus
from rocnb.analysis.versus_readers import VersusReaders, difference_name
from rocnb.report import subgroups as by_group
from rocnb.report import summary
from rocnb.report.algorithm.answer import figure, primary, statement
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.comparison import by_reader
from rocnb.report.summary.answer import area, caveats, gap, summary_point
from rocnb.report.tables import listed, table
from rocnb.report.words import (
    MOST_NAMED,
    NAMES,
    cell,
    difference,
    difference_cell,
    fraction,
    p_cell,
    point,
    shift,
    stated,
)
from rocnb.stats.obuchowski_rockette import describe
from rocnb.text import capital, ci, count, in_quotes, listing, paragraph, percent

_MOST_UNFOLDED = 12


def design(result: VersusReaders) -> Paragraph:
    """Who read what, and which reads the comparison leaves aside."""
    study, readers = result.study, result.readers
    humans, n = len(readers.readers), len(readers.truth)
    kind = "ratings" if result.rated else "yes/no calls"
    complete = len(readers.score) == humans * n
    extent = f"all {n:,} cases" if complete else f"{len(readers.score):,} of a possible {humans * n:,} reads"
    parts = [f"The {count(humans, 'reader')} gave {kind} for {extent}."]
    if result.rated and (cutoff := readers.threshold(READERS)) is not None:
        parts.append(
            "A reader’s rating was positive at a cut-off chosen in advance"
            f" ({readers.scale(READERS).rule(cutoff)})."
        )
    if result.set_aside:
        parts.append(
            f"The comparison leaves out another {count(result.set_aside, 'case')} with no result from the"
            f" readers or none from {listing(result.algorithms, word='or')}."
        )
    if not complete:
        parts.append("Each reader was compared with the algorithm on the cases that the reader read.")
    used = readers_test(study)
    if others := tuple(test for test in study.only(readers=study.humans).tests if test != used):
        whose = listing(study.only(tests=others, readers=study.humans).readers, most=4)
        parts.append(
            f"The readers’ results are those labelled “{used}”; results of {whose} labelled"
            f" {in_quotes(others, word='or')} were not analysed."
        )
    return Paragraph(" ".join(parts))


def each_reader(result: VersusReaders) -> list[Block]:
    measure = result.primary
    tallies = (
        by_reader(result, measure, difference_name(name, measure), name, "the reader")
        for name in result.algorithms
    )
    return [Paragraph(paragraph(primary(result), *tallies)), *_by_reader(result, measure, fold=False)]


def usual(result: VersusReaders) -> list[Block]:
    """What the comparison that most papers make would have claimed, and why it differs."""
    if len(result.readers.readers) == 1:
        return []
    if result.summary is None:
        return _across_readers(result)
    level, sentences = result.level, []
    sensitivity, specificity = map(point, result.rates(READERS))
    for name in list(result.algorithms)[:MOST_NAMED]:
        fair, naive = result.difference(name, MATCHED), result.get(AT_AVERAGE, name)
        height = percent(result.get("sensitivity_at_average_point", name).value)
        bias = naive.value - fair.value
        size = f"{shift('sensitivity', abs(bias))} {'more' if bias > 0 else 'less'} favourable to {name} than"
        sentences.append(
            f"At that specificity {name} had a sensitivity of {height}, a difference of"
            f" {difference(naive, level)}. That is {size if abs(bias) >= 0.0005 else 'the same as'} the"
            f" reader-by-reader difference of {shift(MATCHED, fair.value, unit=False)},"
            f" {_claim(naive, fair, level)}."
        )
    opening = (
        "Many studies compare an algorithm’s curve with the readers’ average point, which here was a"
        f" sensitivity of {sensitivity} at a specificity of {specificity}."
    )
    why = (
        "The two comparisons can differ. An ROC curve bends, so the average of readers who"
        " use different thresholds tends to fall below the curve that they lie on, and an algorithm with"
        " exactly their skill appears to beat them (Oakden-Rayner and Palmer, 2020)."
    )
    if result.fixed != "readers":
        why += " The usual interval also ignores that other readers would have given another average."
    return [Paragraph(" ".join([opening, *sentences])), Paragraph(why)]


def secondary(result: VersusReaders) -> list[Block]:
    """The comparison that was not primary; or, with yes/no readers, the algorithms' own AUCs."""
    if not result.rated:
        each = (f"{stated(result.get('auc', name), result.level)} for {name}" for name in result.algorithms)
        why = "The readers gave yes/no calls, so they have no AUCs of their own to compare with."
        return [Paragraph(f"The AUC was {listing(each)}. {why}")]
    if result.summary is None:
        return []
    other = "auc" if result.primary == MATCHED else MATCHED
    text = f"{statement(result, other)} This was a secondary analysis."
    return [Paragraph(text), figure(result, other), *_by_reader(result, other, fold=True)]


def at_cutoffs(result: VersusReaders) -> list[Block]:
    """Each algorithm that has a cut-off of its own, as it would be used."""
    level, sentences = result.level, []
    for name, alone in result.algorithms.items():
        if (cutoff := alone.threshold(name)) is None:
            continue
        rates = listing(f"{one.measure} of {stated(one, level, counts=True)}" for one in result.rates(name))
        where = (
            "With its yes/no results"
            if alone.is_yes_no(name)
            else f"At the cut-off chosen in advance ({alone.scale(name).rule(cutoff)})"
        )
        sentences.append(f"{where}, {name} had a {rates}.")
        if result.summary is not None:
            rows = result.rates(versus(name, READERS))
            changes = listing(f"{difference(one, level)} in {one.measure}" for one in rows)
            sentences.append(f"It differed from the readers’ mean by {changes}.")
    return [Paragraph(paragraph(*sentences))]


def the_readers(result: VersusReaders) -> list[Block]:
    found = result.summary
    if found is None:
        note = (
            "The readers have no operating points, and so no summary ROC curve. To add them, give the rating"
            " from which a read is positive, as --threshold."
        )
        return [Paragraph(note, "note")]
    if found.summary is None:
        return [Paragraph("There is no summary ROC curve, because it needs at least three readers.")]
    text = paragraph(summary_point(found), area(found), gap(found), *caveats(found))
    _, models = summary.models(found, fold=True)
    return [Paragraph(text), models]


def subgroups(result: VersusReaders) -> list[Block]:
    readers, measures = result.readers, [result.primary]
    if not readers.groups:
        return []
    names = {difference_name(name, result.primary): name for name in result.algorithms}
    words = {test: f"{name} minus readers" for test, name in names.items()}
    found: list[Block] = [
        Paragraph(by_group.described(readers, result, measures, words)),
        by_group.EXPLORATORY,
        *by_group.tables(readers, result, measures, measures, names),
    ]
    if result.summary is None:
        return found
    alone = Paragraph(
        "The readers’ own results were also compared between the groups, without the algorithm."
    )
    return [*found, alone, *summary.subgroups(result.summary)]


def _by_reader(result: VersusReaders, measure: str, *, fold: bool) -> list[Table]:
    (readers, cut), level = listed(result.readers.readers), ci(result.level)
    if len(readers) == 1:
        return []

    def line(name: str, reader: str) -> dict[str, str]:
        cells = {"Reader": reader or "Mean"}
        if measure == MATCHED:
            for one in result.rates(READERS, reader=reader):
                cells[capital(one.measure)] = f"{point(one)} ({fraction(one)})" if reader else point(one)
            cells["Algorithm’s sensitivity"] = point(result.get("matched_sensitivity", name, reader=reader))
        else:
            cells[f"AUC ({level})"] = cell(result.get("auc", READERS, reader=reader))
        change = result.difference(name, measure, reader=reader)
        return cells | {f"Algorithm minus reader ({level})": difference_cell(change), "p": p_cell(change)}

    note = paragraph(
        "Each reader’s interval and p-value hold for that reader only, and are not adjusted.", cut
    )
    if measure == MATCHED:
        note += " The algorithm’s sensitivity is at the reader’s specificity."
        note += " Differences are in percentage points."
    if len(result.algorithms) > 1:
        note += " The mean’s p-value is adjusted for the number of algorithms."
    fold = fold or len(result.algorithms) * (len(readers) + 1) > _MOST_UNFOLDED
    tables = []
    for name in result.algorithms:
        lines = [line(name, reader) for reader in (*readers, "")]
        tables += table(f"Each reader against {name}, in {NAMES[measure]}.", lines, note=note, fold=fold)
    return tables


def _across_readers(result: VersusReaders) -> list[Block]:
    """Without operating points, the usual shortcut is a t test across the readers' AUCs."""
    if result.fixed != "none":
        return []
    sentences = []
    for name in list(result.algorithms)[:MOST_NAMED]:
        fair, *others = result.select("auc", versus(name, READERS), margin=None)
        naive = next(one for one in others if one.method == describe("cases"))
        sentences.append(
            f"For {name} it would give a difference of {difference(naive, result.level)},"
            f" {_claim(naive, fair, result.level)}."
        )
    opening = "Many studies compare the readers’ AUCs with the algorithm’s by a t test across readers."
    why = (
        "That test treats the cases as fixed, so it ignores that another sample of cases would move every"
        " AUC."
    )
    return [Paragraph(" ".join([opening, *sentences, why]))]


def _claim(naive: Row, fair: Row, level: float) -> str:
    claimed, shown = naive.shown(level), fair.shown(level)
    if claimed == shown:
        return "and leads to the same conclusion"
    if not claimed:
        return "and would have missed the difference"
    return (
        f"and would have declared the algorithm {'better' if claimed > 0 else 'worse'}, which the data do not"
        " establish"
    )

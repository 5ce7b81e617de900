"""Each algorithm at its own cut-off, as it would be used; and the measures that machine learning reports."""

from collections.abc import Iterator

from rocnb.analysis.algorithms import READERS
from rocnb.analysis.classification import AVERAGE_PRECISION, F1, of_each
from rocnb.analysis.results import RATES, Results, Row
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.performers import MEASURES, Who, cells, explained
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.tables import listed, table
from rocnb.report.words import cutoff, difference, estimates, stated
from rocnb.sections import analyses
from rocnb.stats.notes import Note
from rocnb.text import Versus, listing, paragraph, reader_name

_IN_ADVANCE = Note(methods="The algorithm was also judged at a cut-off chosen in advance.")


def section(question: Question) -> Section:
    result = analyses.algorithms(question)
    level = result.level
    more = tuple(
        one for side in (*result.algorithms.values(), result.readers) for one in of_each(side, level)
    )
    every = Results((*result, *more), level=level)
    decided = [name for name, alone in result.algorithms.items() if alone.threshold(name) is not None]
    said = [text for name in decided for text in _at_cutoff(result, every, name)]
    if ranked := [one for name in result.algorithms if (one := every.find(AVERAGE_PRECISION, name))]:
        said.append(f"Average precision was {estimates(ranked, level)}.")
    readers, cut = listed(result.readers.readers)
    each = [Who(name, name) for name in result.algorithms]
    each += [Who(reader_name(name), READERS, name) for name in readers]
    blocks: list[Block] = [Paragraph(paragraph(*said))]
    for caption, measures in (("At the cut-offs", MEASURES[2:]), ("Over the whole curve", MEASURES[:2])):
        lines = [{"Algorithm or reader": who.heading} | cells(every, who, measures) for who in each]
        lines = [line for line in lines if any(list(line.values())[1:])]
        note = paragraph(explained(lines, level), cut)
        blocks += table(f"{caption}: each algorithm and reader.", lines, note=note, fold="auc" in measures)
    quotes: list[Row] = [one for name in decided for one in every.rates(name)]
    quotes += [one for name in decided if result.summary for one in every.rates(Versus(name, READERS))]
    return Section(
        "At the algorithm’s own cut-off" if decided else "Predictive values, F1 and average precision",
        blocks,
        Results(more, level=level),
        place=placed(False, asked=bool(decided)),
        notes=[_IN_ADVANCE] * any(result.algorithms[name].has_curve for name in decided),
        quotes=quotes,
        supplies=["12a"] * bool(decided),
    )


def _at_cutoff(result: VersusReaders, every: Results, name: str) -> Iterator[str]:
    level, own = result.level, every.rates(name)
    where = f"At the cut-off chosen in advance ({cutoff(own[0].setting['cutoff'], name)})"
    if result.algorithms[name].is_yes_no(name):
        where = "With its yes/no results"
    rates = listing(f"{one.measure} of {stated(one, level, counts=True)}" for one in own)
    said = result.measures == RATES  # as the primary result
    if not said:
        yield f"{where}, {name} had a {rates}."
    if result.summary and not said:
        gaps = (f"{difference(one, level)} in {one.measure}" for one in every.rates(Versus(name, READERS)))
        yield f"It differed from the readers’ mean by {listing(gaps)}."
    ppv, npv, f1 = (stated(every.get(measure, name), level) for measure in ("ppv", "npv", F1))
    yield (
        f"At this study’s prevalence, {f'{name}’s' if said else 'its'} positive predictive value was {ppv}, "
        f"its negative predictive value {npv} and its F1 score {f1}."
    )

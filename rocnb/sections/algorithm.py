"""The primary comparison of each algorithm with the readers."""

from collections.abc import Iterator
from dataclasses import replace

from rocnb.analysis.matching import MATCHED
from rocnb.analysis.panel import CALLED
from rocnb.analysis.samples import Sample
from rocnb.analysis.versus_readers import VersusReaders, difference_name
from rocnb.report.against_readers import changes, figures, reader_table, sides, statement, whom
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.comparison import by_reader
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import by_method
from rocnb.report.words import non_inferiority, scope
from rocnb.sections import analyses
from rocnb.stats.band import BAND
from rocnb.stats.notes import Note
from rocnb.text import count, listing, paragraph

_FEW_READERS, _FEW_CASES = 5, 30
_HELD = Note(
    detail="The algorithm was treated as fixed, and compared with each reader on that reader’s cases."
)


def section(question: Question) -> Section:
    result = analyses.algorithms(question)
    measures, level, names = result.measures, result.level, list(result.algorithms)
    tested = [one for one in result.quoted if "margin" in one.setting]

    def outcome(*, brief: bool) -> str:
        room = not (brief and tested and len(measures) > 1)
        said = (statement(result, one, brief=brief) for one in measures if room)
        return paragraph(*said, non_inferiority(tested, whom(result), level, brief=brief))

    holds = scope(result.readers.readers, result.fixed)
    tally = by_reader(result, measures[0], difference_name(names[0], measures[0]), names[0], "the reader")
    compared = (one for one in result if one.measure in (MATCHED, "auc", *measures))
    blocks: list[Block] = [
        Paragraph(paragraph(outcome(brief=False), tally * (len(names) == len(measures) == 1), holds)),
        *(one for measure in measures for one in figures(result, measure)),
        *(one for measure in measures for one in reader_table(result, measure)),
        Paragraph(paragraph(*_caveats(result))),
        *by_method("The results", result.algorithms[names[0]], compared, level),
    ]
    quotes = [one for measure in measures for one in changes(result, measure).values()]
    quotes += tested
    quotes += [one for measure in measures if measure != MATCHED for one in sides(result, measure).values()]
    band = [replace(BAND, methods="")] * bool(result.scored.algorithms)
    return Section(
        "Comparison with the readers",
        blocks,
        result,
        place=Place.PRIMARY,
        answer=outcome(brief=True),
        aside=holds,
        caution=_too_few(result),
        notes=[_HELD, *band, *[CALLED] * bool(question.study.calls)],
        quotes=quotes,
        supplies=["17"],
    )


def _too_few(result: VersusReaders) -> str:
    readers, few = result.readers, []
    if 1 < len(readers.readers) < _FEW_READERS and result.fixed != "readers":
        few.append(count(len(readers.readers), "reader"))
    if readers.n_diseased < _FEW_CASES:
        few.append(count(readers.n_diseased, "diseased case"))
    return f"The comparison rests on only {listing(few)}." if few else ""


def _caveats(result: VersusReaders) -> Iterator[str]:
    """Where an algorithm's curve is a straight line that no cut-off of its own supports."""
    if result.primary != MATCHED or result.summary is None:
        return
    for name, alone in result.algorithms.items():
        rate, sensitivity = Sample.of(alone, name).curve.last_point
        beyond = int((result.summary.tables.points[:, 1] > rate).sum())
        if beyond and sensitivity < 1:
            yield (
                f"For {count(beyond, 'reader')}, specificity was lower than at any cut-off of {name}, whose "
                "curve was continued there by a straight line."
            )

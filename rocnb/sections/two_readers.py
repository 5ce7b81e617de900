"""Where there are just two readers: each one's accuracy, and the difference between them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocnb.analysis.classification import AVERAGE_PRECISION, of_each
from rocnb.analysis.compare import compare, compare_rates
from rocnb.analysis.comparisons import with_holm
from rocnb.analysis.panel import calls, has_calls
from rocnb.analysis.results import RATES, Results, Row
from rocnb.measures import about, is_percentage
from rocnb.report import words
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.tables import notes_on, p_cells, table
from rocnb.report.words import cell, counted, heading, point, stated, title
from rocnb.sections import analyses
from rocnb.study import Scale, Study
from rocnb.text import Versus, capital, ci, paragraph, sentence


def leads(question: Question) -> bool:
    """Whether the study is of two readers' calls under one test, so that their own results are its answer."""
    return len(question.study.readers) == 2 and len(question.study.tests) == 1 and question.primary == RATES


def section(question: Question) -> Section | None:
    study, level = question.study, question.level
    if len(study.readers) != 2 or not (found := _between_readers(study, level)).rows:
        return None
    more = [one for one in of_each(study, level) if one.measure != AVERAGE_PRECISION]
    own = Results((*analyses.calls(question), *(analyses.aucs(question) if study.has_curve else ()), *more))
    changes = [one for one in found.quoted if one.is_difference]
    said = [_compared(one, found, own, several=len(study.tests) > 1) for one in changes]
    brief = [_compared(one, found, own, brief=True) for one in changes if one.measure in RATES]
    blocks: list[Block] = [Paragraph(paragraph(*said)), *_table(question, found, own, more)]
    return Section(
        "The two readers",
        blocks,
        Results((*found, *more), level=level),
        place=placed(leads(question), asked=len(study.tests) == 1),
        answer=paragraph(*brief) * leads(question),
        quotes=[*changes, *(side for one in changes for side in _sides(one, found, own))],
    )


def _between_readers(study: Study, level: float) -> Results:
    """The second reader minus the first, under each test that both used: in AUC, sensitivity and specificity.

    The two are compared just as two tests are, on the cases that both read.
    """
    rows = []
    for test in study.tests:
        own = study.only(tests=(test,)).ungrouped
        for one in _rows(own, level) if len(own.readers) == 2 else ():
            if one.is_difference or one.on_complete_pairs:
                setting = {name: value for name, value in one.setting.items() if name != "cutoff"}
                rows.append(one.but(test=test, reader=one.test, setting=setting))
    return Results(tuple(with_holm(rows)), level=level)


def _rows(study: Study, level: float) -> Iterator[Row]:
    if study.has_curve:
        yield from compare(_as_tests(study, Scale()), level=level)
    if has_calls(study) and len((called := calls(study)).readers) == 2:
        yield from compare_rates(_as_tests(called, Scale(threshold=1)), level=level)


def _as_tests(study: Study, scale: Scale) -> Study:
    """A one-test study, with each reader as a test."""
    return replace(
        study,
        test=study.reader,
        tests=study.readers,
        reader=np.zeros_like(study.reader),
        readers=("",),
        scales=dict.fromkeys(study.readers, scale),
        calls=None,
    )


def _named(reader: str) -> str:
    """ "reader 2" and "reader B", but "the junior" as it stands."""
    return f"reader {reader}" if len(reader) < 2 or reader.isdigit() else reader


def _sides(change: Row, found: Results, own: Results) -> list[Row]:
    """The two values of which this is the difference."""
    return [
        found.find(change.measure, change.test, reader=name)
        or own.get(change.measure, change.test, reader=name)
        for name in Versus(*change.reader)
    ]


def _compared(
    change: Row, found: Results, own: Results, *, several: bool = False, brief: bool = False
) -> str:
    level, noun = found.level, "the " * (change.measure == "auc") + about(change.measure).name
    where = f"with {heading(change.test)}, " * several
    if not change.exists:
        return sentence(f"{where}the readers could not be compared in {noun} ({change.method})")
    if change.on_complete_pairs:
        where += f"in the {words.cases_behind(change)} that both read, "
    values = " and ".join(
        f"{point(one) if brief else stated(one, level)} for {_named(str(one.reader))}"
        for one in _sides(change, found, own)
    )
    outcome = "" if brief else words.unless_shown(change, level)
    return words.contrasted(f"{where}{noun} was {values}", change, level, outcome, brief=brief)


def _table(question: Question, found: Results, own: Results, more: list[Row]) -> list[Table]:
    study, pair = question.study, Versus(*question.study.readers[::-1])
    measures = dict.fromkeys(one.measure for one in (*found, *more))
    lines, changes = [], []
    for test in study.tests:
        for measure in measures:
            line = {"Test": heading(test) * (len(study.tests) > 1), "Measure": title(measure)}
            entry = counted if is_percentage(measure) else cell
            for name in pair:
                one = own.find(measure, test, reader=name)
                line[capital(_named(name)) if _named(name) != name else name] = entry(one) if one else ""
            change = found.find(measure, test, reader=pair)
            changes += [change] if change else []
            blank = {"Difference": "", **dict.fromkeys(p_cells(found.rows[0]), "")}
            if change and change.on_complete_pairs:
                lines.append(line | blank)
                paired = zip(list(line)[2:], map(entry, _sides(change, found, own)), strict=True)
                line = line | {"Measure": f"{title(measure)}, where both read"} | dict(paired)
            lines.append(line | ({"Difference": cell(change), **p_cells(change)} if change else blank))
    note = paragraph(
        f"Values are followed by the {ci(found.level)}.",
        "Predictive values, accuracy and F1 hold at this study’s prevalence." * bool(more),
        "A difference rests on the cases that both read." * any(one.on_complete_pairs for one in changes),
        notes_on(found, changes),
    )
    return table("Each reader’s accuracy, and the first minus the second.", lines, note=note, fold=not more)

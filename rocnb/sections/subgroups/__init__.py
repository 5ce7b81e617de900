"""The results within each group, and whether the groups differ."""

from dataclasses import replace

from rocnb.analysis.partial_auc import MEASURES
from rocnb.analysis.results import RATES, Results
from rocnb.analysis.versus_readers import difference_name
from rocnb.report import subgroups
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.naming import column
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.tables import table
from rocnb.report.words import MOST_NAMED, cell, heading, title
from rocnb.sections import analyses
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.text import NOT_ESTIMABLE, Versus, ci, count, in_quotes, listing, paragraph

TITLE = "Subgroups"
_UNADJUSTED = Note(methods="Groups were compared within each finding, with no adjustment across findings.")
_ONE_READER = Note(methods="The analyses were repeated in each group, at the whole study’s cut-offs.")
_READERS = Note(methods="The model was fitted within each group.")


def section(question: Question) -> Section | None:
    """Fitted areas are not given by group. Net benefit and stages have sections of their own."""
    if question.template == "summary":
        from rocnb.sections.subgroups import summary  # so that no report loads another kind's figures

        return summary.section(question)
    if not question.study.groups:
        return None
    return {"algorithm": _of_algorithms, "findings": _of_findings}.get(question.template, _of_tests)(question)


def _opening(question: Question, said: str) -> Paragraph:
    """Groups such as "Yes" and "No" mean nothing without their column."""
    name = question.settings.group
    return Paragraph(paragraph(f"Groups were defined by “{column(name)}”." if name else "", said))


def _of_algorithms(question: Question) -> Section | None:
    result, measures = analyses.algorithms(question), question.primary
    if not result.readers.groups:
        return None
    names = {difference_name(name, result.primary): name for name in result.algorithms}
    blocks: list[Block] = [
        _opening(question, subgroups.described(result.readers, result, measures, names)),
        *subgroups.tables(result.readers, result, measures, measures, names),
        subgroups.EXPLORATORY,
    ]
    quotes = [one for one in result.quoted if one.group and one.test in names and one.measure in measures]
    return Section(TITLE, blocks, notes=(_READERS,), quotes=quotes, supplies=["17"])


def _of_findings(question: Question) -> Section:
    study, result, measures = question.study, analyses.findings(question), question.primary
    names = {difference_name(name, measures[0]): name for name in study.algorithms}
    rows = [one for one in result.quoted if isinstance(one.group, Versus) and one.measure in measures]
    rows = [one for one in rows if one.exists]
    shown = [one for one in rows if one.shown(question.level)]
    where = listing(dict.fromkeys(one.finding for one in shown), most=4)
    text = (
        f"Each finding was analysed in each group: {in_quotes(study.groups, most=5)}. Of "
        f"{count(len(rows), 'contrast')} between groups, {len(shown) or 'none'} suggested a difference"
        f"{f', for {where}' * bool(shown)}."
    )
    blocks: list[Block] = [_opening(question, text), subgroups.EXPLORATORY]
    for finding, part in result.parts.items():
        own = part, result.each[finding], measures
        blocks.append(Paragraph(f"{finding}. {subgroups.described(*own, names)}", fold=True))
        for one in subgroups.tables(*own, (), names):
            blocks.append(replace(one, caption=f"{finding}: {one.caption}"))
    return Section(TITLE, blocks, notes=[_UNADJUSTED], quotes=rows, supplies=["17"])


def _of_tests(question: Question) -> Section | None:
    if (study := question.study).stages:
        return None
    each = {measure: analyses.of_measure(question, measure) for measure in ("auc", MEASURES[1], *RATES)}
    measures = [measure for measure, found in each.items() if found.select(measure, group=None)]
    results = Results(
        tuple(one for found in dict.fromkeys(each.values()) for one in found), level=question.level
    )
    usual = RATES if "net_benefit" in question.primary else ("auc",)
    leading = [measure for measure in question.primary if measure in measures] or list(usual)
    blocks: list[Block] = [
        _opening(question, subgroups.described(study, results, leading)),
        subgroups.EXPLORATORY,
    ]
    tables = subgroups.tables(study, results, measures, leading)
    blocks += [*(_overview(study, results, leading[0]) if all(one.fold for one in tables) else []), *tables]
    if not question.has_readers:
        from rocnb.sections.subgroups.one_reader import at_cutoffs

        blocks += at_cutoffs(question)
    return Section(
        TITLE,
        blocks,
        notes=(_READERS if question.has_readers else _ONE_READER,),
        quotes=[one for one in results.quoted if one.group and not one.reader and one.measure in leading],
        supplies=("17",),
    )


def _overview(study: Study, results: Results, measure: str) -> list[Table]:
    """For the main text, where the full table is too long for it."""
    if len(study.tests) > MOST_NAMED or study.groups_readers:
        return []
    lines = []
    for group in study.groups:
        own = study.only(group=group)
        line = {"Group": group, "Cases": f"{len(own.truth):,}", "With the disease": f"{own.n_diseased:,}"}
        rows = {heading(test): results.find(measure, test, group=group) for test in study.tests}
        lines.append(line | {name: cell(one) if one else NOT_ESTIMABLE for name, one in rows.items()})
    note = f"Values are followed by the {ci(results.level)}. A dash means too few results."
    found = table(f"{title(measure)} in each group.", lines, note=note)
    return [one for one in found if not one.fold]

"""An algorithm's difference from the readers, within each group and between groups."""

from rocnb.analysis.versus_readers import difference_name
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.subgroups import EXPLORATORY, described, tables
from rocnb.sections.algorithm import comparison


def section(question: Question) -> Section | None:
    result = comparison(question)
    readers, measures = result.readers, list(result.measures)
    if not readers.groups:
        return None
    names = {difference_name(name, result.primary): name for name in result.algorithms}
    text = described(
        readers, result, measures, {test: f"{name} minus readers" for test, name in names.items()}
    )
    quotes = [one for one in result.quoted if one.group and one.test in names and one.measure in measures]
    blocks: list[Block] = [Paragraph(text), *tables(readers, result, measures, measures, names), EXPLORATORY]
    return Section("Subgroups", blocks, quotes=quotes, supplies=["17"])

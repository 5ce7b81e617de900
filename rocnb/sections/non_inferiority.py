"""Whether each test is no worse than the reference by more than a margin."""

from functools import partial

from rocnb.analysis.comparisons import against_margin
from rocnb.analysis.results import Results
from rocnb.report.blocks import Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.words import non_inferiority
from rocnb.sections import analyses
from rocnb.text import named


def section(question: Question) -> Section | None:
    study, level, margin = question.study, question.level, question.settings.margin
    if margin is None:
        return None
    found = dict.fromkeys(analyses.of_measure(question, measure) for measure in question.primary)
    primary = Results(tuple(one for results in found for one in results), level=level)
    results = against_margin(study, primary, question.primary, margin)
    said = partial(non_inferiority, results, named(study.reference), level)
    full, brief = said(), said(brief=True)
    return Section("Non-inferiority", [Paragraph(full)], results, place=Place.PRIMARY, answer=brief)

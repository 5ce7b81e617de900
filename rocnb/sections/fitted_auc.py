"""A binormal or proper binormal AUC, where that was named as the primary measure."""

from dataclasses import replace

from rocnb.analysis.results import Results
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.sections import analyses
from rocnb.sections.auc import area_section
from rocnb.text import paragraph, readers_named


def section(question: Question) -> Section | None:
    (measure, *_), fitted = question.primary, analyses.checked(question).fitted
    results = next((one for one in fitted if one.measure == measure), None)
    if results is None:
        return None
    left_out = results.left_out
    who = f"This leaves out {readers_named(left_out)}, for whom no curve could be fitted." if left_out else ""
    found = area_section(question, results, measure, remarks=who)
    some = f"This leaves out {len(left_out)} of the {len(question.study.readers)} readers." * bool(left_out)
    # The check on the method lists these rows among the other methods'.
    return replace(
        found, results=Results(()), quotes=found.in_main_text, answer=paragraph(found.answer, some)
    )

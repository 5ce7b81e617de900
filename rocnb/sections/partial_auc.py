"""The area under the part of the curve where a test would be used."""

from dataclasses import replace

from rocnb.analysis.partial_auc import BEYOND, RAW, STANDARDISED
from rocnb.analysis.results import Results
from rocnb.report import tables
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.words import specificities
from rocnb.sections import analyses
from rocnb.sections.auc import area_section
from rocnb.stats.notes import Note
from rocnb.stats.partial_auc import USUAL_RANGE
from rocnb.study import Study
from rocnb.text import listing, named, paragraph

_AID = (
    "A test is used at one end of its curve, and tests with the same AUC can differ there. Standardised, "
    "the partial AUC reads like the AUC: 0.5 is a coin toss and 1 is perfect."
)


def section(question: Question) -> Section | None:
    study, results, asked = question.study, analyses.partial(question), bool(question.settings.partial)
    if STANDARDISED in question.primary:
        analyses.require_estimate(results, RAW)
    if not results.rows:
        return None
    first = results.get(RAW)
    if not first.exists:
        text = f"There is no partial AUC, because {first.method}."
        return Section("Partial AUC", [Paragraph(text)], results, place=Place.SUPPLEMENT)
    span = first.setting["specificity"]
    cut = "The range stops at the last operating point that every curve reached." * (
        not asked and span != USUAL_RANGE
    )
    beyond = _beyond(study, results)
    more: list[Block] = [Paragraph(_AID, "note"), *tables.by_test(study, results, [RAW], fold=True)]
    found = area_section(
        question, results, STANDARDISED, remarks=paragraph(cut, beyond), more=more, asked=asked
    )
    how = Note(
        methods=f"The partial AUC was the trapezoidal area over {specificities(span)}.",
        detail=f"Its greatest possible value was {span.high - span.low:.4g}.",
    )
    caution = "The range passes the last observed point of a curve, so part of this area is not measured."
    return replace(found, title="Partial AUC", notes=(how,), caution=caution * bool(beyond and found.answer))


def _beyond(study: Study, results: Results) -> str:
    each = [one for one in results.select(RAW, reader=None) if not one.is_difference]
    curves = {
        (one.test, one.reader): one.has(BEYOND) for one in each[::-1] if one.reader or len(study.readers) == 1
    }
    passed = [test for (test, _), beyond in curves.items() if beyond]
    if not passed:
        return ""
    which = f"{len(passed):,} of the {len(curves):,} readers’ curves"
    return (
        "The range passes the last observed point of "
        f"{which if len(study.readers) > 1 else listing(map(named, passed), most=4)}. "
        "Beyond it the curve is a straight line drawn to the corner, not a measurement (Gur et al., 2008)."
    )

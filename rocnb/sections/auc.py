"""The area under the ROC curve; and how any kind of area is reported."""

from collections.abc import Sequence
from dataclasses import replace

from rocnb.analysis.accuracy import bootstrap_aucs
from rocnb.analysis.comparisons import comparable_areas, main_test
from rocnb.analysis.panel import has_calls, held_fixed
from rocnb.analysis.results import Results
from rocnb.plots import reader_study
from rocnb.report import comparison, tables
from rocnb.report.blocks import Block, Figure, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.words import MOST_NAMED, scope, title
from rocnb.sections import analyses
from rocnb.sections.curves import differences, opening
from rocnb.stats.auc import EMPIRICAL
from rocnb.stats.band import BAND
from rocnb.study import Study
from rocnb.text import listing, named, paragraph, sentence

_AID = (
    "The AUC is the chance that a diseased case has a more suspicious result than a non-diseased case: "
    "0.5 is a coin toss and 1 is perfect. It is not the share diagnosed correctly."
)
_OVERLAP = " Tests on the same cases can differ even though their own intervals overlap."
_NO_POINT = (
    "Ratings give no single operating point. State the cut-off that was chosen in advance "
    "(--threshold) to add sensitivity and specificity."
)


def section(question: Question) -> Section:
    study, results, primary = question.study, analyses.aucs(question), "auc" in question.primary
    more: list[Block] = [Paragraph(_AID + _OVERLAP * (len(study.tests) > 1), "note")]
    if not question.has_readers:
        resampled = bootstrap_aucs(study, level=question.level, seed=question.settings.seed)
        results = replace(results, rows=(*results, *resampled))
    elif not any(map(study.is_yes_no, study.tests)):
        more += [_each_reader(study)] if len(study.tests) > 1 or not primary else []
        more.append(Paragraph("" if has_calls(study) else _NO_POINT, "note"))
    remarks = paragraph(comparison.yes_no_auc(study), _separation(study, results))
    if not (comparable_areas(study, study.tests) or has_calls(study)):
        more.append(Paragraph(comparison.NO_CUTOFF, "note"))
    found = area_section(question, results, "auc", remarks=remarks, more=more, asked=study.has_curve)
    return replace(
        found,
        title="Area under the curve",
        caution=comparison.yes_no_auc(study, brief=True) if primary and study.has_curve else "",
        notes=(EMPIRICAL,)
        if question.has_readers or not study.has_curve
        else (EMPIRICAL, replace(BAND, methods="")),
    )


def area_section(
    question: Question,
    results: Results,
    measure: str,
    *,
    remarks: str = "",
    more: Sequence[Block] = (),
    asked: bool = False,
) -> Section:
    """Each test's value and the differences, in words and tables. A primary measure has the first figure."""
    study, primary = question.study, measure in question.primary
    margin = primary and question.settings.margin is not None
    if primary:
        analyses.require_estimate(results, measure)
    blocks: list[Block] = [Paragraph(paragraph(described(question, results, measure), remarks))]
    if primary:
        blocks += [opening(question), *differences(question, results, [measure])]
    each = [tables.by_reader(study, results, measure, fold=not primary)] if question.has_readers else []
    blocks += each
    if len(study.tests) > 1 + (bool(each) and not (primary and each[0].fold)):
        blocks += tables.by_test(
            study, results, [measure], fold=not primary or len(study.tests) + len(each) == 2
        )
    blocks += [*more, *tables.by_method(title(measure), study, results.select(measure), question.level)]
    answer = paragraph(comparison.headline(study, results, measure, margin=margin), whom(question))
    return Section(title(measure), blocks, results, place=placed(primary, asked), answer=answer * primary)


def described(question: Question, results: Results, measure: str) -> str:
    """A measure's result and how the tests compare; for a primary one, how many readers went each way."""
    study, primary = question.study, measure in question.primary
    margin = primary and question.settings.margin is not None
    said = [sentence(comparison.of_each_test(study, results, measure))]
    said += comparison.compared(
        study, results, [measure], margin=margin, primary=question.primary == (measure,)
    )
    if primary and len(study.tests) == 2:
        said.append(comparison.by_reader(results, measure, main_test(study), *map(named, study.tests[::-1])))
    return paragraph(*said)


def whom(question: Question) -> str:
    """For the Summary, if the result does not hold for readers and cases in general."""
    study = question.study
    return scope(study.readers, held_fixed(study, question.settings.fixed))


def _separation(study: Study, results: Results) -> str:
    perfect = [test for test in study.tests if (one := results.find("auc", test)) and one.value == 1]
    if not perfect:
        return ""
    subject = f"With {listing(map(named, perfect), most=MOST_NAMED)}, the" if len(study.tests) > 1 else "The"
    return (
        f"{subject} two classes were completely separated in this sample, but the interval shows that they "
        "may overlap in new cases."
    )


def _each_reader(study: Study) -> Figure:
    caption = "Each reader’s empirical ROC curve."
    if len(study.tests) > reader_study.MOST_CURVES:
        caption += f" The first {reader_study.MOST_CURVES} tests are shown."
    return Figure("reader curves", caption, reader_study.curves_by_test(study), fold=True)

"""Accuracy, F1 and average precision, which papers on machine learning give."""

from rocnb.analysis.classification import ACCURACY, AVERAGE_PRECISION, F1, classified, precision
from rocnb.analysis.results import Results, Row
from rocnb.analysis.samples import Sample
from rocnb.report import words
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import table
from rocnb.sections import analyses
from rocnb.text import ci, paragraph, percent


def section(question: Question) -> Section:
    study, level, points = question.study, question.level, analyses.points(question).points
    rows: list[Row] = []
    lines = []
    for test in study.tests:
        sample, own = Sample.of(study, test), (at for at in points if at.test == test)
        scored = len(sample.curve.scores) > 2
        whole = [precision(sample, level, test=test)] * scored
        each = [classified(sample, at.cutoff, level, test=test, cutoff=at.text) for at in own]
        rows += [*whole, *(one for pair in each for one in pair)]
        for found in each or [[]]:
            line = {"Test": words.heading(test), "Prevalence": percent(float(sample.truth.mean()))}
            line["Positive if"] = words.cutoff(found[0].setting["cutoff"], test) if found and scored else ""
            line |= dict.fromkeys(map(words.title, (ACCURACY, F1, AVERAGE_PRECISION)), "")
            lines.append(line | {words.title(one.measure): words.cell(one) for one in (*found, *whole)})
    note = paragraph(
        f"Values are followed by the {ci(level)}. Accuracy is the share of cases called rightly, and F1 the "
        "harmonic mean of sensitivity and positive predictive value.",
        "Average precision is the area under the precision–recall curve, and needs no cut-off; chance gives "
        "the prevalence." * any(one.measure == AVERAGE_PRECISION for one in rows),
        "Values at a cut-off chosen from the data are not corrected for optimism."
        * any(at.from_data for at in points),
    )
    text = Paragraph(
        "Accuracy and related measures depend on the prevalence, and hold only for this sample’s."
    )
    blocks: list[Block] = [text, *table("Accuracy and related measures.", lines, note=note)]
    return Section("Accuracy and F1 score", blocks, Results(tuple(rows), level=level), place=Place.SUPPLEMENT)

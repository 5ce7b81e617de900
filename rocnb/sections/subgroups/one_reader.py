"""Each group's curves and cut-offs, with one reader."""

from rocnb.plots.accuracy import MOST_PANELS, by_group
from rocnb.report.blocks import Block, Figure
from rocnb.report.question import Question
from rocnb.sections import analyses, cutoffs, operating_points
from rocnb.sections.curves import curves


def at_cutoffs(question: Question) -> list[Block]:
    study, points, chosen = question.study, analyses.points(question), analyses.chosen(question)
    caption = f"{'ROC curves' if study.has_curve else 'Sensitivity and specificity'} in each group"
    if max(len(study.groups), len(study.tests)) > MOST_PANELS:
        caption += f", for the first {MOST_PANELS} groups and tests"
    # A group such as a stage may hold only the diseased, and so have no curve.
    drawn = any(group in study.groups[:MOST_PANELS] for _, group in curves(question))
    figures = (
        [Figure("groups", f"{caption}.", by_group(study, curves(question), points), fold=True)]
        if drawn
        else []
    )
    return [
        *figures,
        *(operating_points.measures(study, points, study.groups) if points.points else []),
        *cutoffs.best(study, chosen, study.groups),
        *cutoffs.at_targets(study, chosen, study.groups),
    ]

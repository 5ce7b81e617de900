"""The section on subgroups."""

from rocnb.analysis.cutoffs import Cutoffs
from rocnb.analysis.operating_points import OperatingPoints
from rocnb.analysis.partial_auc import MEASURES, PartialAucs
from rocnb.analysis.results import RATES, Results
from rocnb.plots import accuracy as plots
from rocnb.report import subgroups
from rocnb.report.accuracy import cutoffs, partial, points
from rocnb.report.blocks import Block, Figure, Paragraph
from rocnb.study import Study


def blocks(
    study: Study,
    curves: plots.Curves,
    aucs: Results,
    areas: PartialAucs,
    chosen: Cutoffs,
    at: OperatingPoints,
) -> list[Block]:
    if not study.groups:
        return []
    groups, results = study.groups, Results((*aucs, *areas, *at), level=aucs.level)
    leading = ("auc",) if study.has_curve else RATES
    caption = "Sensitivity and specificity in each group" if leading == RATES else "ROC curves in each group"
    if max(len(groups), len(study.tests)) > plots.MOST_PANELS:
        caption += f", for the first {plots.MOST_PANELS} groups and tests"
    # A group such as a stage may hold only the diseased, and so have no curve.
    drawn = any(group in groups[: plots.MOST_PANELS] for _, group in curves)
    return [
        Paragraph(subgroups.described(study, results, leading)),
        subgroups.EXPLORATORY,
        *([Figure("groups", f"{caption}.", plots.by_group(study, curves, at))] if drawn else []),
        *subgroups.tables(study, results, ["auc", *RATES, MEASURES[1]], leading),
        *partial.summary(study, areas, chosen, groups),
        *cutoffs.best_table(study, chosen, groups),
        *points.two_by_two(study, at, groups),
        *points.measures(at, groups),
    ]

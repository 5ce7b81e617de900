"""The summary point and curve in a few sentences, with what a reader must know before trusting them."""

import numpy as np

from rocnb.analysis.pooling import BOUND, INDEPENDENT
from rocnb.analysis.results import RATES
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.summary_roc import overview
from rocnb.report.blocks import Block, Figure, Paragraph
from rocnb.report.words import limits, shift, stated
from rocnb.stats.summary import SENSITIVITY, SPECIFICITY
from rocnb.text import count, extent, in_quotes, listing, number, p_clause, paragraph, percent, share

FEW = 5  # fewer rows than this say little about the spread between them
_CLEARLY_POSITIVE = 0.3


def answer(result: SummaryROC) -> list[Block]:
    if result.summary is None:
        return [Paragraph(_too_few(result)), _figure(result)]
    text = paragraph(summary_point(result), area(result), between_groups(result) or _spread(result))
    return [Paragraph(text), *_warned(result), _figure(result)]


def brief(result: SummaryROC) -> list[Block]:
    """The whole analysis as one section of another report."""
    if result.summary is None:
        return []
    text = paragraph(summary_point(result), area(result), gap(result))
    return [Paragraph(text), *_warned(result), _figure(result)]


def summary_point(result: SummaryROC) -> str:
    sensitivity, specificity = (stated(one, result.level) for one in result.rates(result.test, "summary_"))
    diseased, non_diseased = result.tables.cases[0]
    totals = f"{diseased:,} diseased and {non_diseased:,} non-diseased cases"
    who = f"{len(result.tables.names):,} {result.units}"
    if result.tables.sharing == BOUND:
        alike = (result.tables.total == result.tables.cases).all()
        who += f" of the same {totals}" if alike else f" that shared their cases (up to {totals} each)"
    else:
        who += f" ({totals})"
    return (
        f"Across {who}, the summary sensitivity was {sensitivity} and the summary specificity {specificity}."
    )


def area(result: SummaryROC) -> str:
    whole = result.get("summary_auc", result.test)
    if not whole.exists:
        return ""
    return (
        f"The area under the summary ROC curve was {stated(whole, result.level)}; the curve was"
        f" extrapolated outside the observed specificities of {observed(result, SPECIFICITY)}."
    )


def gap(result: SummaryROC) -> str:
    sensitivity, specificity = (one.value for one in result.rates(result.test, "average_"))
    average = (
        f"The simple average of the {result.units}’ results (sensitivity {percent(sensitivity)}, specificity"
        f" {percent(specificity)})"
    )
    below = result.get("average_point_gap", result.test)
    if not below.exists:
        return f"{average} could not be set against a summary curve."
    if abs(below.value) < 0.0005:
        return f"{average} lay on the summary curve."
    side = "below" if below.value > 0 else "above"
    return (
        f"{average} lay {shift('sensitivity', abs(below.value))} {side} the summary curve, whose"
        f" sensitivity at that specificity was {percent(sensitivity + below.value)}."
    )


def between_groups(result: SummaryROC) -> str:
    if not result.by_group:
        return ""
    p = result.get("global_test", result.test, of="summary point").p
    outcome = "showed a difference" if p < 1 - result.level else "was inconclusive"
    groups = in_quotes(result.by_group, most=3)
    return (
        f"A joint test of sensitivity and specificity between the groups {groups} {outcome} ({p_clause(p)})."
    )


def observed(result: SummaryROC, which: int) -> str:
    """The range of the rows' own sensitivities or specificities."""
    values = result.tables.points[:, which]
    return extent(values if which == SENSITIVITY else 1 - values, percent)


def ranged(result: SummaryROC, which: int) -> str:
    span = observed(result, which)
    return f"ranged from {span}" if " to " in span else f"was {span}"


def caveats(result: SummaryROC) -> list[str]:
    """What the fit could not do, or did only at the edge of what the model allows."""
    summary, rows = result.summary, len(result.tables.names)
    assert summary is not None
    found = []
    extreme = [
        f"a {name} of {observed(result, i)}" for i, name in enumerate(RATES) if np.isinf(summary.mean[i])
    ]
    if extreme:
        found.append(
            f"Every {result.unit} had {listing(extreme)}. Such an estimate has an exact interval, based on"
            " the number of cases, and gives no summary curve."
        )
    elif not summary.has_curve:
        flat = listing(name for which, name in enumerate(RATES) if summary.fit.flat[which])
        found.append(
            f"The fit was on the boundary: the {result.units} varied no more in {flat} than chance would"
            " explain (zero variance), so they give a summary point but no curve."
        )
    elif summary.fit.on_boundary:
        found.append(
            "The fit was on the boundary: the correlation between logit sensitivity and specificity was"
            f" estimated as {number(summary.fit.correlation, 0, signed=True)}, as often happens when"
            f" {result.units} are few, and is poorly determined."
        )
    if rows < FEW and summary.has_curve:
        found.append(f"With only {rows} {result.units}, the curve and its area are a rough guide.")
    if summary.has_curve and summary.fit.correlation > _CLEARLY_POSITIVE:
        found.append(
            f"{result.units.capitalize()} with higher sensitivity tended to have higher specificity too, so"
            " they do not lie along one curve, and the summary point describes them better than the curve"
            " does."
        )
    return found


def _warned(result: SummaryROC) -> list[Block]:
    assumed = (
        f"Every {result.unit} has the same numbers of diseased and non-diseased cases, so they were taken to"
        " be the same cases, and the intervals were widened to allow for that."
    )
    remedy = "If the cases were different, run again with --shared-cases no."
    return [
        Paragraph(paragraph(assumed if result.assumed else "", *caveats(result)), "warning"),
        Paragraph(remedy if result.assumed else "", "note"),
    ]


def _spread(result: SummaryROC) -> str:
    if len(result.tables.names) < FEW or not result.get("summary_auc", result.test).exists:
        return f"In individual {result.units}, sensitivity {ranged(result, SENSITIVITY)}."
    sensitivity, specificity = map(limits, result.rates(result.test, "predicted_"))
    return (
        f"Allowing for heterogeneity, the {share(result.level)} prediction intervals for a new {result.unit}"
        f" were {sensitivity} for sensitivity and {specificity} for specificity."
    )


def _too_few(result: SummaryROC) -> str:
    names = result.tables.names
    each = []
    for name in names:
        own = result.rates(result.test, reader=name)
        sensitivity, specificity = (stated(one, result.level) for one in own)
        each.append(f"For {name or 'the test'}, sensitivity was {sensitivity} and specificity {specificity}.")
    return (
        f"There is no summary, because {count(len(names), result.unit, result.units)} cannot show how"
        f" {result.units} vary: a summary ROC needs at least three. {paragraph(*each)}"
    )


def _figure(result: SummaryROC) -> Figure:
    summary, tables, level = result.summary, result.tables, share(result.level)
    sized = len(tables.names) > FEW and np.ptp(tables.total.sum(axis=1)) > 0
    parts = [f"Each open marker is one {result.unit}{', larger where it had more cases' if sized else ''}."]
    curve = summary is not None and summary.has_curve
    if curve:
        parts.append(
            "(A) The summary curve is solid across the observed specificities and dashed beyond them, with"
            f" its pointwise {level} confidence band. The cross is the simple average of the {result.units},"
            " joined to the curve by a vertical line: a gap of"
            f" {shift('sensitivity', abs(result.get('average_point_gap').value))}."
        )
    elif len(tables.names) > 1:
        parts.append(f"The cross is the simple average of the {result.units}.")
    if summary is not None and np.isfinite(summary.mean).all():
        parts.append(
            f"(B) The summary point, with its {level} confidence region and the {level} prediction region for"
            f" a new {result.unit}."
        )
        if tables.sharing != INDEPENDENT and not result.conventional:
            parts.append("The regions allow for the shared cases.")
    subject = (
        f"Summary ROC {'curve' if curve else 'plot'} of"
        f" {count(len(tables.names), result.unit, result.units)}."
    )
    return Figure("summary-roc", " ".join([subject, *parts]), overview(result))

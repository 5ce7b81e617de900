"""The rows one by one, the summary, the spread around it, and the models side by side."""

import numpy as np

from rocnb.analysis.pooling import BOUND, INDEPENDENT, MIXED
from rocnb.analysis.results import RATES, Row
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots import summary_roc as plots
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.summary.answer import FEW, area, caveats, gap, ranged, summary_point
from rocnb.report.tables import table
from rocnb.report.words import cell, limits, point, predictive, ratios, stated
from rocnb.text import capital, ci, listing, number, paragraph, share


def each_row(result: SummaryROC) -> list[Block]:
    tables, level = result.tables, ci(result.level)
    headings = {"sensitivity": "Sensitivity", "specificity": "Specificity"}
    note = "TP, true positives; FN, false negatives; FP, false positives; TN, true negatives"
    if result.select("lr_positive", reader=None):
        headings |= {"lr_positive": "LR+", "lr_negative": "LR−"}
        note += "; LR, likelihood ratio"
    note += ". No value is corrected for zero cells."
    lines = []
    for name, (tp, fp), (ill, well) in zip(tables.names, tables.positive, tables.total, strict=True):
        line = {capital(result.unit): name}
        line |= {"TP": f"{tp:,}", "FN": f"{ill - tp:,}", "FP": f"{fp:,}", "TN": f"{well - fp:,}"}
        for measure, heading in headings.items():
            line[f"{heading} ({level})"] = cell(result.get(measure, result.test, reader=name))
        lines.append(line)
    caption = (
        f"Sensitivity and specificity of each {result.unit}, with the counts behind them and Wilson"
        f" {share(result.level)} confidence intervals."
        + (" Diamonds are the summary estimates." if result.summary is not None else "")
    )
    text = listing(f"{name} {ranged(result, which)}" for which, name in enumerate(RATES))
    return [
        Paragraph(f"In individual {result.units}, {text}."),
        Figure("paired-forest", caption, plots.paired_forest(result)),
        *table(f"The 2 × 2 table of each {result.unit}.", lines, note=note, fold=result.summary is not None),
    ]


def overall(result: SummaryROC) -> list[Block]:
    """The summary point and curve, and what they mean for a patient."""
    if result.summary is None:
        return []
    text = paragraph(summary_point(result), area(result), *caveats(result), _for_a_patient(result))
    return [Paragraph(text)]


def models(result: SummaryROC, *, fold: bool = False) -> list[Block]:
    """The default beside what other software would give."""
    if result.summary is None:
        return []
    measures = ("summary_sensitivity", "summary_specificity", "summary_auc")
    lines = list(zip(*(result.select(measure, result.test) for measure in measures), strict=True))
    labels = [_model_name(result, line[-1], default=i == result.conventional) for i, line in enumerate(lines)]
    level = ci(result.level)
    listed = Table(
        "The summary by each model.",
        ["Model", f"Sensitivity ({level})", f"Specificity ({level})", f"Area under the curve ({level})"],
        [[name, cell(a), cell(b), cell(c)] for name, (a, b, c) in zip(labels, lines, strict=True)],
        f"The first row is the one quoted. {'All but the second' if result.conventional else 'The others'} "
        f"take the {result.units} to be independent and use normal intervals, as published analyses do "
        "(lme4 for the mixed model, mada for Reitsma’s).",
        fold=fold,
    )
    return [Paragraph(paragraph(_conventional(result), _zeros(result))), listed]


def heterogeneity(result: SummaryROC) -> list[Block]:
    if result.summary is None or not np.isfinite(result.summary.mean).all():
        return []
    first, second = (number(one.value, 2) for one in result.rates(result.test, "sd_logit_"))
    correlation = result.get("logit_correlation", result.test)
    text = (
        f"The standard deviation between {result.units} was {first} for logit sensitivity and {second} for"
        " logit specificity"
    )
    text += f", and their correlation was {number(correlation.value, 2)}." if correlation.exists else "."
    sensitivity, specificity = map(limits, result.rates(result.test, "predicted_"))
    text += (
        f" A new {result.unit}’s true sensitivity would be expected to lie in the range {sensitivity}, and"
        f" the true specificity in the range {specificity} ({share(result.level)} prediction intervals)."
    )
    if len(result.tables.names) < FEW:
        text += f" So few {result.units} say little about the next one."
    note = (
        f"A negative correlation is what different thresholds produce: {result.units} that call more cases"
        " positive gain sensitivity and lose specificity. The confidence interval says how well the typical"
        " result is known; the prediction interval says how far a single one may stray from it."
    )
    return [Paragraph(text), Paragraph(note, "note")]


def average_point(result: SummaryROC) -> list[Block]:
    if result.summary is None or not result.summary.has_curve:
        return []
    note = (
        "An ROC curve bends, so the average of points along it falls inside the bend. Averaging sensitivity"
        " and specificity separately therefore tends to understate accuracy (Oakden-Rayner and Palmer,"
        " 2020)."
    )
    text = ""
    if result.find("sensitivity", result.test):
        sensitivity, specificity = (stated(one, result.level) for one in result.rates(result.test))
        model = "readers and cases both random" if len(result.tables.names) > 2 else "the readers fixed"
        text = (
            f"With {model}, the reader-averaged sensitivity was {sensitivity} and specificity {specificity}."
        )
    return [Paragraph(gap(result)), Paragraph(text), Paragraph(note, "note")]


def _model_name(result: SummaryROC, one: Row, *, default: bool) -> str:
    model, *details = one.method.split("; ")
    if default:
        shared = result.tables.sharing != INDEPENDENT
        return f"{capital(model)}, {'allowing for shared cases' if shared else 't intervals'}"
    rules = [
        part.replace("rows", result.units).replace("row", result.unit) for part in details if "0.5" in part
    ]
    return ", ".join(
        [capital(model).replace("'", "’"), *rules, *(["conventional"] if model == MIXED else [])]
    )


def _conventional(result: SummaryROC) -> str:
    default, usual, normal, *_ = result.select("summary_sensitivity", result.test)
    if result.conventional:
        default, usual = usual, default
    text = (
        f"Reitsma’s normal approximation gave a summary sensitivity of {point(normal)}, against"
        f" {point(default)} by the binomial mixed model."
    )
    if result.tables.sharing == INDEPENDENT:
        return text
    text += (
        f" Taking the {result.units} as independent, as published analyses do, gives a"
        f" {ci(result.level)} of {limits(usual)} for summary sensitivity; allowing for their number and"
        f" their shared cases gives {limits(default)}."
    )
    cautious = (
        " Counts cannot show how often they agreed, so that allowance is the largest possible, and cautious."
    )
    return text + (cautious if result.tables.sharing == BOUND else "")


def _zeros(result: SummaryROC) -> str:
    if not result.tables.with_zero:
        return ""
    return (
        f"Of the {len(result.tables.names):,} tables, {result.tables.with_zero:,} had a zero cell. The mixed"
        " model needs no correction for that; Reitsma’s model adds 0.5 to the cells, which pulls its"
        " estimates towards 50%."
    )


def _for_a_patient(result: SummaryROC) -> str:
    positive, negative = (result.get(f"summary_lr_{sign}", result.test) for sign in ("positive", "negative"))
    if not positive.exists:
        return ""
    text = f"At the summary point, {ratios(positive, negative, result.level)}."
    if ppv := result.find("ppv", result.test):
        text += " " + predictive(ppv, result.get("npv", result.test), result.level)
    return text

"""The summary point and curve of readers or studies, with what must be known before trusting them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocnb.analysis.panel import has_calls
from rocnb.analysis.pooling import BOUND, FEWEST, INDEPENDENT
from rocnb.analysis.results import RATES, Row, ranked
from rocnb.analysis.summary_comparison import ALL
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots import review as review_plots
from rocnb.plots.summary_roc import across, one_test, overview
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.curves_file import Line, line
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.summaries import (
    FEW,
    MOST_SAID,
    both_stated,
    fitted,
    observed,
    of_test,
    rate_cells,
    summarised,
)
from rocnb.report.tables import by_column, table
from rocnb.report.words import cell, heading, point, predictive, ratios, spread, stated
from rocnb.sections import analyses, summary_models
from rocnb.sections.subgroups import summary as by_group
from rocnb.stats.summary import SPECIFICITY
from rocnb.stats.two_summaries import SHARED
from rocnb.study import Counts
from rocnb.text import NOT_ESTIMABLE, capital, ci, count, listing, named, number, paragraph, share

TITLE = "Summary accuracy"
_CLEARLY_POSITIVE = 0.3
_FURTHER = {"summary_lr_positive": "LR+", "summary_lr_negative": "LR−", "summary_dor": "DOR"}


def section(question: Question) -> Section | None:
    if question.template != "summary":
        return _of_readers(question)
    result = summarised(question)
    found = _of_tests(question, result) if result.each else _of_one_test(question, result)
    supplies = ("PRISMA-DTA 21",) if result.each or result.summary else ()
    curves = partial(_lines, result)
    return replace(found, results=result, place=Place.PRIMARY, supplies=supplies, curves=curves)


def _of_one_test(question: Question, result: SummaryROC) -> Section:
    figure = _review_figure(result) if question.is_review and result.summary else curve_figure(result)
    if result.summary is None:
        text = _too_few(result)
        return Section(TITLE, [Paragraph(text), figure], answer=text, quotes=())
    rates = result.rates(result.test, "summary_")
    answer = f"Summary {both_stated(rates, result.level)}."
    assumed = (
        f"The {result.units} had equal totals, so they were taken to share their cases." * result.assumed
    )
    remedy = "If the cases were different, run again with --shared-cases no." * result.assumed
    blocks: list[Block] = [
        Paragraph(paragraph(_point(result), _thresholds(question), _for_a_patient(result))),
        figure,
        Paragraph(paragraph(_area(result), assumed, *_caveats(result))),
        Paragraph(remedy, "note"),
    ]
    area = result.get("summary_auc", result.test)
    sound = area.exists and not _misleading(result)
    aside = f"The area under the summary ROC curve was {stated(area, result.level)}." * sound
    caution, quotes = paragraph(assumed, *_misleading(result)[:1]), [*rates, area]
    return Section(TITLE, blocks, answer=answer, aside=aside, caution=caution, quotes=quotes)


def curve_figure(result: SummaryROC) -> Figure:
    summary, tables, level = result.summary, result.tables, share(result.level)
    curve = summary is not None and summary.has_curve
    rows = count(len(tables.names), result.unit, result.units)
    two = summary is not None and bool(np.isfinite(summary.mean).all())
    caption = paragraph(
        f"Summary ROC {'curve' if curve else 'plot'} of {rows}.",
        _markers(result),
        f"The summary curve is solid across the observed specificities and dashed beyond them, with its "
        f"pointwise {level} confidence band." * curve,
        f"The cross is the simple average of the {result.units}." * (len(tables.names) > 1),
        f"The diamond is the summary point, with its {level} confidence region and the {level} prediction "
        f"region for a new {result.unit}." * two,
        "The regions allow for the shared cases."
        * (two and tables.sharing != INDEPENDENT and not result.conventional),
    )
    return Figure("summary-roc", caption, overview(result))


def _of_readers(question: Question) -> Section | None:
    """The whole analysis in brief, for the supplement of a reader study or of an algorithm's."""
    study, own = question.study, question.template == "readers"
    if own:
        applies = len(study.tests) == 1 and len(study.readers) >= FEWEST and has_calls(study)
        result = summarised(question) if applies and question.settings.fixed in (None, "none") else None
    else:
        result = analyses.algorithms(question).summary
    if result is None or result.summary is None:
        return None
    text = paragraph(_point(result), _area(result), summary_models.gap(result), *_caveats(result))
    blocks: list[Block] = [Paragraph(text), *([curve_figure(result)] if own else [])]
    blocks += [*summary_models.by_model(result), *by_group.blocks(result)]
    title, curves = "The readers’ summary ROC curve", partial(_lines, result)
    return Section(title, blocks, result, place=Place.SUPPLEMENT, curves=curves)


def _of_tests(question: Question, result: SummaryROC) -> Section:
    """A review of several tests, each summarised by itself."""
    each, level = fitted(question), result.level
    few = [named(one.test) for one in result.tests if one.summary is None]
    unsummarised = f"There were too few studies to summarise {listing(few, word='or', most=4)}."
    quotes = [one for own in each for one in own.rates(own.test, "summary_")]
    quotes += [one.get("summary_auc") for one in each]
    if len(each) > MOST_SAID:
        ends = [ranked(one.get(f"summary_{name}") for one in each) for name in RATES]
        ends = [[own[0], own[-1]] for own in ends]
        whose = [" to ".join(f"{point(one)} for {named(one.test)}" for one in own) for own in ends]
        frame = f"Across the {len(each)} tests summarised, "
        frame += "sensitivity ranged from {}, and specificity from {}."
        text, answer = frame.format(*whose), frame.format(*(" to ".join(map(point, own)) for own in ends))
    else:
        said = (both_stated(one.rates(one.test, "summary_"), level) for one in each)
        studies = (f"{named(one.test)} ({len(one.tables.names):,} studies)" for one in each)
        text = paragraph(
            *(f"For {name}, summary {rates}." for name, rates in zip(studies, said, strict=True))
        )
        answer = _side_by_side(result, each)
    doubts = [f"For {named(one.test)}, {text[0].lower()}{text[1:]}" for one in each for text in _caveats(one)]
    areas = (_area(one, of_test(question, one, "of")) for one in each)
    blocks: list[Block] = [
        Paragraph(paragraph(text, _thresholds(question), unsummarised * bool(few))),
        *([_review_figure(result)] if each else []),
        *_by_test(result),
        Paragraph(paragraph(*doubts), fold=len(each) > MOST_SAID),
        Paragraph(paragraph(*areas), fold=True),
    ]
    return Section(TITLE, blocks, answer=answer if each else unsummarised, quotes=quotes)


def _side_by_side(result: SummaryROC, each: Sequence[SummaryROC]) -> str:
    """The Summary goes on to the differences, so these are the values that they are between."""
    rates = [one.rates(one.test, "summary_") for one in each]
    if len(each) == 2:
        rates = [
            result.rates(one.test, "summary_", studies=ALL, compared_with=other.test)
            for one, other in (each, each[::-1])
        ]
    values = (f"{listing(map(point, own))} for {named(own[0].test)}" for own in rates)
    model = "in a joint model, " * any(one.has(SHARED) for own in rates for one in own)
    return capital(f"{model}summary sensitivity and specificity were {', and '.join(values)}.")


def _lines(result: SummaryROC) -> Iterator[Line]:
    """Each summary curve over the observed specificities, its point and its regions."""
    for one in result.tests:
        for group, summary in {"": one.summary, **one.by_group}.items():
            if summary is None:
                continue
            where: dict[str, Any] = {"test": one.test, "group": group}
            yield line("summary point", *np.atleast_2d(summary.point).T[::-1], **where)
            if summary.has_curve:
                rates = across(one.tables.points)
                yield line("summary", rates, summary.curve(rates), **where)
            if np.isfinite(summary.mean).all():
                yield line("confidence region", *summary.region(), **where)
                yield line("prediction region", *summary.region(prediction=True), **where)


def _by_test(result: SummaryROC) -> list[Table]:
    """With two tests, each has a column, so that the table fits a page."""
    level, entries = ci(result.level), {}
    for one in result.tests:
        further = {name: one.find(measure) for measure, name in _FURTHER.items()}
        entries[heading(one.test)] = {
            "Studies": f"{len(one.tables.names):,}",
            "Cases": f"{one.tables.cases.sum():,}",
            **rate_cells(one.rates(one.test, "summary_"), result.level),
            **{f"{name} ({level})": cell(own) if own else NOT_ESTIMABLE for name, own in further.items()},
        }
    caption = "Summary accuracy of each test."
    note = "DOR, diagnostic odds ratio; LR+ and LR−, positive and negative likelihood ratios."
    if len(entries) <= MOST_SAID:
        return [by_column(caption, "Measure", entries.items(), note=note)]
    names = list(next(iter(entries.values())))
    main, rest = (
        [{"Test": test} | {name: own[name] for name in part} for test, own in entries.items()]
        for part in (names[:4], names[4:])
    )
    return [*table(caption, main), *table("Summary ratios of each test.", rest, note=note, fold=True)]


def _review_figure(result: SummaryROC) -> Figure:
    level, shown = share(result.level), [one for one in result.tests if one.summary]
    caption = paragraph(
        f"Summary ROC plot of {'each test' if result.each else f'{len(result.tables.names):,} studies'}.",
        "Each open marker is one study." if result.each else _markers(result),
        "Grey lines join the results of one study." * review_plots.joins_studies(shown),
        f"Filled markers are the summary points, with their {level} confidence regions."
        if result.each
        else f"The diamond is the summary point, with its {level} confidence and prediction regions.",
        f"{'Each' if result.each else 'The'} summary curve spans only the observed range."
        * any(one.summary and one.summary.has_curve for one in shown),
    )
    drawing = review_plots.tests(shown) if result.each else one_test(result)
    return Figure("summary-roc", caption, drawing)


def _markers(result: SummaryROC) -> str:
    sized = len(result.tables.names) > FEW and np.ptp(result.tables.total.sum(axis=1)) > 0
    return f"Each open marker is one {result.unit}{', larger where it had more cases' if sized else ''}."


def _point(result: SummaryROC) -> str:
    tables = result.tables
    who = f"{len(tables.names):,} {result.units}"
    if tables.sharing == BOUND:
        who += " who shared their cases" if result.unit == "reader" else " of the same cases"
    return f"Across the {who}, summary {both_stated(result.rates(result.test, 'summary_'), result.level)}."


def _thresholds(question: Question) -> str:
    """A summary point belongs to no one threshold if the studies used several."""
    counts = question.data
    if not (isinstance(counts, Counts) and question.is_review):
        return ""
    used = {one.test: set(counts.of(one.test).threshold or ()) for one in fitted(question)}
    mixed = [named(test) for test, own in used.items() if len(own - {""}) > 1]
    of = f" of {listing(mixed) if len(mixed) <= MOST_SAID else f'{len(mixed)} tests'}" * bool(counts.test)
    return f"The studies{of} used different thresholds, over which the summary is an average." * bool(mixed)


def _area(result: SummaryROC, of: str = "") -> str:
    whole = result.get("summary_auc", result.test)
    if not whole.exists:
        return ""
    low, high = observed(result, SPECIFICITY)
    sides = [f"below {point(low)}"] * (low.value > 0) + [f"above {point(high)}"] * (high.value < 1)
    beyond = f", though the curve is extrapolated at specificities {listing(sides)}" * bool(sides)
    return f"The area under the summary ROC curve{of} was {stated(whole, result.level)}{beyond}."


def _for_a_patient(result: SummaryROC) -> str:
    positive, negative, odds = (result.find(measure, result.test) for measure in _FURTHER)
    if not (positive and negative and positive.exists):
        return ""
    values: list[Row] = [one for name in ("ppv", "npv") if (one := result.find(name, result.test))]
    return paragraph(
        capital(ratios(positive, negative, result.level)) + ".",
        f"The diagnostic odds ratio was {stated(odds, result.level)}." if odds else "",
        predictive(values[0], values[1], result.level) if values else "",
    )


def _caveats(result: SummaryROC) -> list[str]:
    """What the fit could not do, or did only at the edge of what the model allows."""
    assert result.summary is not None
    fit, edge = result.summary.fit, []
    if result.summary.has_curve and fit.on_boundary:
        edge = [
            "The fit was on the boundary: the correlation between logit sensitivity and specificity was "
            f"estimated as {number(fit.correlation, 0, signed=True)}, and is poorly determined."
        ]
    return [*_misleading(result), *edge]


def _misleading(result: SummaryROC) -> list[str]:
    """Why there is no curve, or why it should not be relied on."""
    summary, rows = result.summary, len(result.tables.names)
    assert summary is not None
    ends = [
        f"a {name} of {spread(observed(result, i))}"
        for i, name in enumerate(RATES)
        if np.isinf(summary.mean[i])
    ]
    if ends:
        return [
            f"Every {result.unit} had {listing(ends)}, which gives an exact interval and no summary curve."
        ]
    if not summary.has_curve:
        flat = listing(name for which, name in enumerate(RATES) if summary.fit.flat[which])
        return [
            f"The {result.units} varied no more in {flat} than chance would explain, so they trace no curve."
        ]
    few = f"With only {rows} {result.units}, the curve and its area are a rough guide."
    apart = f"The more sensitive {result.units} were more specific too, so they do not lie along one curve."
    return [few] * (rows < FEW) + [apart] * (summary.fit.correlation > _CLEARLY_POSITIVE)


def _too_few(result: SummaryROC) -> str:
    each = (
        f"For {name or 'the test'}, {both_stated(result.rates(result.test, reader=name), result.level)}."
        for name in result.tables.names
    )
    return paragraph(*each, f"A summary needs at least three {result.units}.")

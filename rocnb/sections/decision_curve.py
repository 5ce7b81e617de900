"""Whether acting on a predicted risk does more good than treating everyone, or no one."""

from collections.abc import Sequence
from itertools import groupby, product

import numpy as np

from rocnb.analysis.decision_curve import EVERYONE, THRESHOLDS, USUAL, DecisionCurves, decision_curve
from rocnb.analysis.results import Row
from rocnb.plots.decision_curve import by_cohort
from rocnb.report import words
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.tables import table
from rocnb.sections import calibration
from rocnb.text import ci, count, listing, named, number, paragraph, share, were

_MOST_COMPARED = 2
_EXPLAINED = Paragraph(
    "A risk threshold is the risk at which a patient would accept treatment. At a threshold of 10%, one true "
    "positive is worth nine false positives; the highest curve there is the best strategy for that patient.",
    "note",
)


def section(question: Question) -> Section | None:
    study = question.study
    if not (risks := [test for test in study.tests if study.scale(test).risk]):
        return None
    found = decision_curve(study, level=question.level)
    drawing = by_cohort(found)
    caption = paragraph(
        "Decision curves: true positives per case, less false positives weighted by the odds of the risk "
        "threshold.",
        f"Bands are pointwise {ci(found.level)}s." if any(len(tests) <= 2 for tests in found.cohorts) else "",
        "Curves can be compared only within a panel." if len(drawing.axes) > 1 else "",
    )
    changes = [one for one in found if one.is_difference]
    quoted = _quoted(found, changes)
    poor = [named(one.name) for one in calibration.risks(question) if one.fit.poor]
    text = paragraph(
        *(_useful(found, test) for test in risks[: words.MOST_NAMED]),
        *(_compared(one, found.level) for one in quoted),
        f"Since {listing(poor, most=words.MOST_NAMED)} {were(len(poor))} poorly calibrated, the risks "
        "cannot be taken at face value in choosing a threshold." * bool(poor),
    )
    blocks: list[Block] = [
        Paragraph(text),
        _EXPLAINED,
        Figure("decision curve", caption, drawing),
        *_table(found),
    ]
    blocks += _differences(found, changes)
    quotes = [*(found.get("decision_curve", test) for test in risks), *quoted]
    return Section("Decision curve", blocks, found, quotes=quotes)


def _quoted(found: DecisionCurves, changes: list[Row]) -> list[Row]:
    """The first pairs, each at a risk chosen in advance, or else at the usual one nearest the prevalence."""
    study, quoted = found.study, []
    for pair in list(dict.fromkeys(one.test for one in changes))[:_MOST_COMPARED]:
        rows = found.select("decision_curve", pair)
        declared = (scale.threshold for scale in map(study.scale, rows[0].sides) if scale.risk)
        aim = next(filter(None, declared), float(study.truth.mean()))
        quoted.append(min(rows, key=lambda one: abs(one.setting["threshold"] - aim)))
    return quoted


def _compared(one: Row, level: float) -> str:
    among = f" in the {count(one.n, 'case')} with both results" * one.on_complete_pairs
    return (
        f"At a threshold of {share(one.setting['threshold'])}, the difference in net benefit, "
        f"{named(one.test)}, was {words.difference(one, level, p=False)}{among}."
    )


def _differences(found: DecisionCurves, changes: list[Row]) -> list[Table]:
    lines = [
        {
            "Comparison": words.heading(one.test),
            "Risk threshold": share(one.setting["threshold"]),
            "Cases": f"{one.n:,}",
            f"Difference in net benefit ({ci(found.level)})": words.cell(one),
        }
        for one in changes
    ]
    note = "Each interval holds for its own threshold. A test that is not a risk is used at its cut-off."
    return table("Differences between decision curves.", lines, note=note, fold=True)


def _span(holds: Sequence[bool]) -> str:
    """The longest run of risk thresholds at which something holds; empty if there is none."""
    runs = groupby(zip(THRESHOLDS, holds, strict=True), lambda pair: pair[1])
    spans = [[threshold for threshold, _ in run] for held, run in runs if held]
    if not spans:
        return ""
    first, *rest = max(spans, key=len)
    span = (
        f"every risk threshold from {first:.0%} to {rest[-1]:.0%}"
        if rest
        else f"a risk threshold of {first:.0%}"
    )
    return span + (", and at some others" if len(spans) > 1 else "")


def _useful(found: DecisionCurves, test: str) -> str:
    curve = found.curves[test]
    if span := _span((curve.benefit > np.maximum(curve.treat_all, 0) + 1e-12).tolist()):
        return (
            f"Acting on {named(test)} had a higher estimated net benefit than treating everyone or no "
            f"one at {span}."
        )
    return f"Acting on {named(test)} did no better than treating everyone or no one, at any risk threshold."


def _table(found: DecisionCurves) -> list[Table]:
    lines = []
    for tests in found.cohorts:
        whose = {"cases": tests[0]} if len(found.cohorts) > 1 else {}
        for t, test in product(USUAL, tests):
            avoided = found.get("interventions_avoided", test, threshold=t)
            own = found.get("decision_curve", test, threshold=t)
            line = {
                "Risk threshold": f"{t:.0%}",
                "Test": test,
                f"Net benefit ({ci(found.level)})": words.cell(own),
                "Treat all": words.point(found.get("decision_curve", EVERYONE, threshold=t, **whose)),
                "Treatments avoided per 100": number(100 * avoided.value, 1),
            }
            lines.append(line)
    note = "Treatments avoided are net, against treating everyone. Treating no one has a net benefit of 0."
    return table("Decision curves at chosen risk thresholds.", lines, note=note, fold=True)

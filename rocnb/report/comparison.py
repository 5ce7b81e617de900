"""The sentences that state each test's result and compare the tests, with one reader or several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocnb.analysis.comparisons import Contrast, between_tests
from rocnb.analysis.results import RATES, Results, Row
from rocnb.analysis.samples import COMPLETE_PAIRS
from rocnb.report.blocks import Paragraph
from rocnb.report.words import (
    AUC_IN_FULL,
    MOST_NAMED,
    NAMES,
    difference,
    estimates,
    for_each,
    inconclusive,
    minus,
    point,
    shift_limits,
    specificities,
    stated,
    undecided,
)
from rocnb.stats.auc_difference import IDENTICAL
from rocnb.stats.obuchowski_rockette import WITH_FIXED
from rocnb.study import Study
from rocnb.text import ci, count, listing, named, p_clause, paragraph, sentence, were

_NEGLIGIBLE = 0.01  # an interval within this of zero leaves no room for a difference that matters


def of_each_test(study: Study, results: Results, measure: str) -> str:
    """A clause giving each test's value."""
    rows = [one for test in study.tests if (one := results.find(measure, test))]
    setting, noun = rows[0].setting, AUC_IN_FULL if measure == "auc" else NAMES[measure]
    if len(study.readers) > 1:
        noun = f"reader-averaged {noun}"
    if "specificity" in setting:
        noun += f" at {specificities(setting['specificity'])}"
    if "cutoff" in setting and study.has_curve:
        noun += f" (positive if {setting['cutoff']})"
    if not any(one.exists for one in rows):
        return f"the {noun} could not be estimated ({rows[0].method})"
    if len(study.tests) == 1:
        return f"the {noun} was {stated(rows[0], results.level)}"
    cases = 0 if measure in RATES or len(study.readers) > 1 else len(study.truth)
    return f"the {noun} was {estimates(rows, results.level, cases=cases)}"


def compared(study: Study, results: Results, measures: Sequence[str], *, margin: bool = False) -> list[str]:
    """Sentences on how the tests differ: each from the reference, or after a global test, every pair.

    With a `margin` the question was non-inferiority, and "inconclusive" would answer another.
    """
    level, several = results.level, len(measures) > 1
    overall = results.find("global_test", of=measures[0])
    families = [between_tests(results, study, measure) for measure in measures]
    if not overall:
        families = [[pair for pair in found if pair.reference == study.reference] for found in families]
    every = [pair for found in families for pair in found]
    if overall or max(map(len, families)) >= MOST_NAMED:
        return [_summed_up(results, found, name_measure=several) for found in families if found]
    if several and len(every) > 2:
        return [said for measure in measures for said in compared(study, results, [measure], margin=margin)]

    every.sort(key=lambda pair: not pair.row.shown(level))
    alone = len(every) == 1
    df = alone and len(study.readers) > 1
    clauses = [
        _on_pairs(results, pair) + clause(pair, level, neutral=margin or alone, df=df) for pair in every
    ]
    if alone and not margin and _is_open(every[0].row, level):
        return [
            sentence(*clauses),
            inconclusive(every[0].row, every[0].new, level),
            _if_fixed(every[0].row, level),
        ]
    return [sentence(*clauses), _if_fixed(every[0].row, level) if alone else ""]


def clause(pair: Contrast, level: float, *, neutral: bool = False, df: bool = False) -> str:
    """What a difference between two tests shows, and no more. `neutral` withholds "inconclusive"."""
    one, noun, new, reference = pair.row, NAMES[pair.row.measure], named(pair.new), named(pair.reference)
    if not one.exists:
        return f"the {noun} of {new} could not be compared with that of {reference} ({one.method})"
    if IDENTICAL in one.method:
        return (
            f"the results for {new} and {reference} ranked these cases identically, so the difference in "
            f"{noun} was 0, with no interval or test"
        )
    size = difference(one, level, df=df)
    if not _is_open(one, level):
        relation = {1: "higher than", -1: "lower than", 0: "close to"}[one.shown(level)]
        return f"the {noun} of {new} was {relation} that of {reference}, a difference of {size}"
    if neutral:
        return f"the difference in {noun}, {minus(pair.new, pair.reference)}, was {size}"
    which = "" if one.measure == "auc" else f"for {noun}, "
    outcome = undecided(one, level)
    return f"{which}the comparison of {new} with {reference} was {outcome}, with a difference of {size}"


def by_reader(results: Results, measure: str, test: str, new: str, reference: str) -> str:
    """How many readers' own differences fell each way; "" if they have none."""
    changes = {one.reader: one.value for one in results.select(measure, test, reader=None) if one.reader}
    if len(changes) < 2:
        return ""
    outcomes = {1: f"favoured {new}", -1: f"favoured {reference}", 0: "was zero"}
    (sign, most), *rest = Counter(int(np.sign(round(x, 12))) for x in changes.values()).most_common()
    whom = f"{most:,} of the {len(changes):,}" if rest else f"each of the {most:,}"
    tally = [f"{outcomes[sign]} for {whom} readers", *(f"{outcomes[other]} for {n:,}" for other, n in rest)]
    return f"The observed difference {listing(tally)}."


def warning(study: Study, measures: Sequence[str], caution: str) -> Paragraph:
    """What the first screen adds to the answer: the checks' `caution`, and any unfair comparison of AUCs."""
    unfair = measures[0] == "auc" and study.has_curve
    return Paragraph(paragraph(caution, yes_no_auc(study) if unfair else ""), "warning")


def yes_no_auc(study: Study) -> str:
    """Why the AUC of a yes/no test says little, and is no match for that of a scored one."""
    yes_no = [named(test) for test in study.tests if study.is_yes_no(test)]
    if len(yes_no) == len(study.tests):
        return "The AUC of a yes/no result is only the mean of its sensitivity and specificity."
    if not yes_no:
        return ""
    return (
        f"The AUC of a yes/no result ({listing(yes_no)}) is only the mean of its sensitivity and "
        "specificity, which understates it beside a test that has a whole curve."
    )


def _is_open(one: Row, level: float) -> bool:
    """Whether a difference was estimated, but neither shown nor shown to be negligible."""
    # A raw partial AUC has so short a scale that no difference in it can be dismissed.
    negligible = max(-one.low, one.high) < _NEGLIGIBLE and one.reliable and one.measure != "partial_auc"
    return one.exists and IDENTICAL not in one.method and not one.shown(level) and not negligible


def _on_pairs(results: Results, pair: Contrast) -> str:
    """Why a difference is not simply one test's own value minus the other's."""
    one, tests = pair.row, (pair.new, pair.reference)
    if not COMPLETE_PAIRS.items() <= one.setting.items():
        return ""
    left_out = sum(results.get(one.measure, test).n - one.n for test in tests)
    kind = {"sensitivity": "diseased case", "specificity": "non-diseased case"}.get(one.measure, "case")
    where = f"in the {count(one.n, kind)} with both results ({left_out:,} left out), "
    own = (results.find(one.measure, test, pair=one.test) for test in tests)
    values = {side.test: point(side) for side in own if side and side.exists}
    return f"{where}the {NAMES[one.measure]} was {for_each(values)}; " if values else where


def _if_fixed(one: Row, level: float) -> str:
    """The result for just these readers, beside that for readers in general."""
    fixed = next((check.estimate for check in one.checks if check.by == WITH_FIXED), None)
    if fixed is None or not fixed.se:
        return ""
    limits = shift_limits(replace(one, low=fixed.low, high=fixed.high))
    test = "" if one.denial(level) else f" ({p_clause(fixed.p)})"
    wider = fixed.high - fixed.low > one.high - one.low
    why = "; it is the wider because they agreed more closely than chance would predict" if wider else ""
    return f"For these readers alone, the {ci(level)} was {limits}{test}{why}."


def _summed_up(results: Results, found: Sequence[Contrast], *, name_measure: bool) -> str:
    """Too many comparisons to quote: any global test, then those that show a difference after adjustment."""
    level, measure = results.level, found[0].row.measure
    rows = {minus(new, old): one for one, new, old in found if one.exists}
    shown = [f"{difference(one, level)} for {name}" for name, one in rows.items() if one.shown(level)]
    clauses = []
    overall = results.find("global_test", of=measure)
    against = "" if overall else f" against {named(found[0].reference)}"
    if overall and overall.p >= 0:
        outcome = (
            "showed that the tests differed" if overall.shown(level) else f"was {undecided(overall, level)}"
        )
        clauses.append(f"the global test {outcome} ({p_clause(overall.p)})")
    if shown:
        clauses.append(f"the difference was {listing(shown[:MOST_NAMED])}")
        if more := len(shown[MOST_NAMED:]):
            clauses.append(f"{count(more, 'more pair')} also differed")
        if rest := len(rows) - len(shown):
            others = "comparison" if rest == 1 else f"{rest} comparisons"

            clauses.append(f"the other {others}{against} {were(rest)} inconclusive after adjustment")
    elif rows:
        largest = max(rows, key=lambda name: abs(rows[name].value))
        clauses.append(f"every comparison{against} was inconclusive after adjustment")
        clauses.append(f"the largest difference, {largest}, was {difference(rows[largest], level)}")
    text = "; ".join(clauses) or "the tests could not be compared"
    return sentence(f"for {NAMES[measure]}, {text}" if name_measure else text)

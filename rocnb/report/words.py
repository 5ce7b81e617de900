"""How every report names a measure, and prints an estimate or a difference."""

from collections.abc import Mapping, Sequence
from math import inf, isnan

import numpy as np

from rocnb.analysis.comparisons import beyond_margin, contrasts, is_difference
from rocnb.analysis.results import Results, Row, versus
from rocnb.stats.mcnemar import TOO_FEW_DIFFER
from rocnb.study import Study
from rocnb.text import (
    MINUS,
    NOT_ESTIMABLE,
    capital,
    ci,
    count,
    is_percentage,
    listing,
    named,
    number,
    p_clause,
    p_value,
    share,
    unrounded,
)

AUC_IN_FULL = "area under the ROC curve (AUC)"
MOST_NAMED = 4  # the tests, or groups, that one sentence can hold
NAMES = {
    "auc": "AUC",
    "partial_auc": "partial AUC",
    "partial_auc_standardised": "standardised partial AUC",
    "binormal_auc": "binormal AUC",
    "proper_auc": "proper binormal AUC",
    "net_benefit": "net benefit",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "positive predictive value",
    "npv": "negative predictive value",
    "lr_positive": "positive likelihood ratio",
    "lr_negative": "negative likelihood ratio",
    "diagnostic_odds_ratio": "diagnostic odds ratio",
    "ai_minus_readers": "sensitivity at the reader’s specificity",
}

_RATIOS = ("lr_positive", "lr_negative", "odds_ratio")


def title(measure: str) -> str:
    return capital(NAMES[measure])


# Estimates


def point(one: Row, *, precise: bool = False) -> str:
    """ "0.731", or "63.4%"."""
    unit = "%" if is_percentage(one.measure) and one.exists else ""
    return _digits(one.measure, one.value, precise) + unit


def limits(one: Row) -> str:
    unit = "%" if is_percentage(one.measure) else ""
    return " to ".join(end + unit for end in _ends(one))


def fraction(one: Row) -> str:
    return f"{round(one.value * one.n):,}/{one.n:,}" if one.exists else NOT_ESTIMABLE


def stated(one: Row, level: float, *, counts: bool = False) -> str:
    """For a sentence: "0.731 (95% CI 0.619 to 0.820)"."""
    if not one.exists:
        return "not estimable"
    details = [
        fraction(one) if counts else "",
        "" if isnan(one.low) else f"{ci(level)} {limits(one)}{_doubt(one)}",
    ]
    return _bracketed("infinite" if one.value == inf else point(one), *details)


def cell(one: Row, *, precise: bool = False) -> str:
    """For a table: "63.4% (48.1 to 76.4)". A precise area has the four decimals that other programs print."""
    return _bracketed(point(one, precise=precise), "" if isnan(one.low) else " to ".join(_ends(one, precise)))


def counted(one: Row) -> str:
    """A proportion's cell, with the counts behind it."""
    return f"{cell(one)}; {fraction(one)}" if one.exists else NOT_ESTIMABLE


def ratios(positive: Row, negative: Row, level: float, of: str = "") -> str:
    """A clause on the two likelihood ratios."""
    return (
        f"the positive likelihood ratio{of} was {stated(positive, level)}, and the negative "
        f"{stated(negative, level)}"
    )


def predictive(ppv: Row, npv: Row, level: float, of: str = "") -> str:
    """A sentence on the two predictive values at a stated prevalence."""
    return (
        f"At a prevalence of {share(ppv.setting['prevalence'])}, the positive predictive value{of} would be "
        f"{stated(ppv, level)} and the negative predictive value {stated(npv, level)}."
    )


def for_each(values: Mapping[str, str]) -> str:
    """ "0.731 for s100b and 0.824 for wfns", from each test's printed value."""
    return listing(f"{value} for {named(test)}" for test, value in values.items())


def estimates(rows: Sequence[Row], level: float, *, cases: int = 0) -> str:
    """Each test's estimate, or the extremes of many. One that rests on fewer than `cases` says so."""
    ranked = sorted((one for one in rows if one.exists), key=lambda one: one.value)
    if len(ranked) > MOST_NAMED:
        ends = for_each({one.test: stated(one, level) for one in (ranked[0], ranked[-1])})
        return f"between {ends}"
    if len(rows) > MOST_NAMED:
        return f"{estimates(ranked, level, cases=cases)}, and not estimable for the other tests"
    return listing(
        f"{stated(one, level)} for {named(one.test)}"
        + (f" in {count(one.n, 'case')}" if one.n < cases else "")
        for one in rows
    )


# Differences


def shift(measure: str, value: float, *, unit: bool = True) -> str:
    """The size of a difference: "0.0438", or "5.2 percentage points"."""
    return _digits(measure, value, True) + (" percentage points" if unit and is_percentage(measure) else "")


def shift_limits(one: Row) -> str:
    return " to ".join(shift(one.measure, end, unit=False) for end in (one.low, one.high))


def difference(one: Row, level: float, *, p: bool = True, df: bool = False) -> str:
    """For a sentence: "0.0438 (95% CI −0.0004 to 0.0880; p = 0.0517)"."""
    test = p_clause(one.p) if p and not isnan(one.p) else ""
    if test and df and not isnan(one.df):
        degrees = number(one.df, 2 if one.df < 1000 else 0).removesuffix(".00")
        test += ", 1 degree of freedom" if degrees == "1" else f", {degrees} degrees of freedom"
    interval = "" if isnan(one.low) else f"{ci(level)} {shift_limits(one)}{_doubt(one)}"
    return _bracketed(shift(one.measure, one.value), interval, test, _adjusted(one) if p else "")


def difference_cell(one: Row) -> str:
    return _bracketed(shift(one.measure, one.value, unit=False), "" if isnan(one.low) else shift_limits(one))


def either_cell(one: Row, study: Study, *, precise: bool = False) -> str:
    """For a column that holds both estimates and differences."""
    return difference_cell(one) if is_difference(one, study) else cell(one, precise=precise)


def margin_text(measure: str, margin: float) -> str:
    if not is_percentage(measure):
        return f"{margin:g}"
    return "1 percentage point" if margin == 0.01 else f"{100 * margin:g} percentage points"


def p_cell(one: Row) -> str:
    return NOT_ESTIMABLE if isnan(one.p) else p_value(one.p)


def deciding_p(one: Row) -> str:
    """For a table with one column of p-values: Holm's, where there were several comparisons."""
    return p_cell(one) if isnan(one.p_adjusted) else p_value(one.p_adjusted)


# Conclusions


def undecided(one: Row, level: float) -> str:
    """The word for a difference that is not shown, with the reason if its own interval excludes zero."""
    if one.p < 1 - level <= one.p_adjusted:
        return "inconclusive after allowing for the number of comparisons"
    if check := one.denial(level):
        evidence = "" if check.by == TOO_FEW_DIFFER else p_clause(check.estimate.p)
        return _bracketed(f"inconclusive, as it was not confirmed {check.by}", evidence)
    return "inconclusive"


def inconclusive(one: Row, new: str, level: float) -> str:
    """What a difference that is not shown leaves open."""
    if not one.low < 0 < one.high:
        return f"This is {undecided(one, level)}."
    return (
        f"This is inconclusive: for {named(new)}, the data are compatible with anything from a loss of "
        f"{shift(one.measure, -one.low, unit=False)} to a gain of {shift(one.measure, one.high)}."
    )


def non_inferiority(tested: Mapping[str, Row], reference: str, level: float) -> str:
    """`tested` holds each new test's difference in one measure, with the margin among its settings."""
    outcomes: dict[str, list[str]] = {"was shown": [], "was not shown": [], "was ruled out": []}
    for new, one in tested.items():
        margin = one.setting["margin"]
        moved = beyond_margin(one)
        # A limit just inside the margin must not be rounded onto it.
        scale, digits = (100, 1) if is_percentage(one.measure) else (1, 4)
        edges = (0, round(-scale * margin, 9))
        limit = unrounded(scale * one.low, digits, edges=edges)
        evidence = (
            "no interval" if isnan(one.low) else f"lower limit of the {ci(level)}, {limit}{_doubt(one)}"
        )
        test = "" if isnan(one.p) else f"one-sided {p_clause(one.p)}"
        outcome = {1: "was shown", 0: "was not shown", -1: "was ruled out"}[moved.shown(level)]
        denied = ""
        if check := moved.denial(level):
            denied = f"but this was not confirmed {check.by}"
            if moved.value > 0:
                other = unrounded(scale * (check.estimate.low - margin), digits, edges=edges)
                denied += f", where the lower limit was {other}"
        elif not moved.shown(level) and one.low > -margin:
            evidence += ", within the margin before adjustment"
        elif (1 - level) / 2 <= one.p < 1 - level:
            test += f", where {(1 - level) / 2:.3g} was needed"
        outcomes[outcome].append(_bracketed(named(new), evidence, test, _adjusted(one), denied))
    clauses = "; it ".join(f"{outcome} for {listing(tests)}" for outcome, tests in outcomes.items() if tests)
    return (
        f"With a margin of {margin_text(one.measure, margin)} in {NAMES[one.measure]}, non-inferiority to "
        f"{reference} {clauses}."
    )


def margin_sentences(study: Study, margins: Results) -> list[str]:
    """A sentence on non-inferiority to the reference test, for each measure that `margins` holds."""
    sentences = []
    for measure in dict.fromkeys(one.measure for one in margins):
        rows = {new: margins.find(measure, versus(new, study.reference)) for new in study.tests[1:]}
        tested = {new: one for new, one in rows.items() if one}
        sentences.append(non_inferiority(tested, named(study.reference), margins.level))
    return sentences


def scope(readers: tuple[str, ...], fixed: str | None = None) -> str:
    """Whom the result holds for, if not for similar readers and cases."""
    if len(readers) == 1:
        return "There was one reader, so the result holds for this reader only." if readers[0] else ""
    if fixed not in ("readers", "cases"):
        return "Two readers, treated as random, give very imprecise intervals." if len(readers) == 2 else ""
    few = {2: "two ", 3: "three "}.get(len(readers), "") if fixed == "readers" else ""
    return f"The {fixed} were treated as fixed, so the result holds for these {few}{fixed} only."


# Names


def cases(study: Study) -> str:
    """ "113 cases (41 diseased, 72 non-diseased)"."""
    source = "" if study.cluster is None else f" from {patients(study)}"
    classes = f"{study.n_diseased:,} diseased, {study.n_non_diseased:,} non-diseased"
    return f"{count(len(study.truth), 'case')} ({classes}){source}"


def patients(study: Study) -> str:
    assert study.cluster is not None
    return count(len(np.unique(study.cluster)), "patient")


def minus(new: str, reference: str) -> str:
    return f"{named(new)} minus {named(reference)}"


def heading(*tests: str) -> str:
    """A test, or the difference between two, as a table names it."""
    first, *rest = map(named, tests)
    return f" {MINUS} ".join([first if first == tests[0] else capital(first), *rest])


def headings(study: Study) -> dict[str, str]:
    """The heading of each test, and of each difference, by its name in the result table."""
    differences = {versus(*pair): heading(*pair) for pair in contrasts(study.tests)}
    return {test: heading(test) for test in study.tests} | differences


def specificities(span: tuple[float, float] | str) -> str:
    """The range of a partial AUC, which a row's setting holds as "0.8 to 1"."""
    low, high = map(float, span.split(" to ")) if isinstance(span, str) else span
    return f"specificities from {share(round(low, 3))} to {share(round(high, 3))}"


def _adjusted(one: Row) -> str:
    return "" if isnan(one.p_adjusted) else f"adjusted {p_clause(one.p_adjusted)}"


def _doubt(one: Row) -> str:
    return "" if one.reliable else ", which is unreliable with so few informative cases"


def _bracketed(value: str, *details: str) -> str:
    return f"{value} ({'; '.join(filter(None, details))})" if any(details) else value


def _ends(one: Row, precise: bool = False) -> tuple[str, str]:
    """An estimate is never rounded up to perfection, but its upper limit may be."""
    high = 1.0 if 0.9995 < one.high < 1 and not one.measure.endswith(_RATIOS) and not precise else one.high
    return _digits(one.measure, one.low, precise), _digits(one.measure, high, precise)


def _digits(measure: str, value: float, precise: bool = False) -> str:
    if is_percentage(measure):
        return unrounded(100 * value, 1, edges=(0, 100))
    if measure.endswith(_RATIOS):
        return unrounded(value, 1 if value >= 10 else 2, edges=(0, 1))
    if measure.endswith("per_1000"):
        return number(value, 1)
    return unrounded(value, 4 if precise or measure in ("partial_auc", "net_benefit") else 3, edges=(0, 1))

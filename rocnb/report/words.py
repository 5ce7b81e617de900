"""How every report names a measure, and prints an estimate or a difference."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import inf, isnan

import numpy as np

from rocnb.analysis.comparisons import beyond_margin, margin_text
from rocnb.analysis.results import Row, defaults, grouped, ranked, sides_of
from rocnb.measures import Format, about, is_percentage
from rocnb.stats.mcnemar import TOO_FEW_DIFFER
from rocnb.study import Rule, Study
from rocnb.styles import voice
from rocnb.text import (
    MINUS,
    NOT_ESTIMABLE,
    Name,
    capital,
    ci,
    count,
    extent,
    interval,
    listing,
    named,
    number,
    p_clause,
    p_value,
    paragraph,
    sentence,
    share,
    unrounded,
)

AUC_IN_FULL = "area under the ROC curve (AUC)"
MOST_NAMED = 4  # the tests, or groups, that one sentence can hold


IN_A_SENTENCE = "{} to {}".format  # two limits outside brackets, where a comma or a dash would mislead


def title(measure: str) -> str:
    return capital(about(measure).name)


# Estimates


def point(one: Row, *, precise: bool = False) -> str:
    """ "0.731", or "63.4%"."""
    return _printed(one, precise)[0] + ("%" if is_percentage(one.measure) and one.exists else "")


def limits(one: Row, join: Callable[[str, str], str] = interval) -> str:
    unit = "%" if is_percentage(one.measure) else ""
    return join(*(end + unit for end in _printed(one)[1:]))


def spread(rows: Iterable[Row]) -> str:
    """ "0.71 to 0.86"; or one value, if the least and the greatest print alike."""
    known = ranked(rows)
    return extent(range(len(known)), lambda place: point(known[place]))


def fraction(one: Row) -> str:
    return f"{round(one.value * one.n):,}/{one.n:,}" if one.exists else NOT_ESTIMABLE


def stated(one: Row, level: float, *, counts: bool = False) -> str:
    """For a sentence: "0.731 (95% CI 0.619 to 0.820)"."""
    if not one.exists:
        return "not estimable"
    size = "infinite" if one.value == inf else point(one)
    return _bracketed(size, fraction(one) if counts else "", _confidence(one, level, limits(one)))


def cell(one: Row, *, precise: bool = False) -> str:
    """For a table: "63.4% (48.1 to 76.4)". A precise one has as many decimals as other programs print."""
    value, low, high = _printed(one, precise)
    size = value if one.is_difference else point(one, precise=precise)
    return _bracketed(size, "" if isnan(one.low) else interval(low, high))


def counted(one: Row) -> str:
    """A proportion's cell, with the counts behind it."""
    return f"{cell(one)}; {fraction(one)}" if one.exists else NOT_ESTIMABLE


def cutoff(rule: str, test: Name = "") -> str:
    """What counts as positive, with no needless digits, and in the test's unit: "≥ 0.42 µg/L"."""
    short = rule.short if isinstance(rule, Rule) else rule
    return paragraph(short, voice().units.get(str(test), "") if short[-1:].isdigit() else "")


def ratios(positive: Row, negative: Row, level: float) -> str:
    """A clause on the two likelihood ratios."""
    return (
        f"the positive likelihood ratio was {stated(positive, level)}, and the negative "
        f"{stated(negative, level)}"
    )


def predictive(ppv: Row, npv: Row, level: float, of: str = "") -> str:
    """A sentence on the two predictive values at a stated prevalence."""
    return (
        f"At a prevalence of {share(ppv.setting['prevalence'])}, the positive predictive value{of} would be "
        f"{stated(ppv, level)} and the negative predictive value {stated(npv, level)}."
    )


def for_each(rows: Iterable[Row]) -> str:
    """ "0.731 for s100b and 0.824 for wfns"."""
    return listing(f"{point(one)} for {named(one.test)}" for one in rows)


def estimates(rows: Sequence[Row], level: float, *, cases: int = 0) -> str:
    """Each test's estimate, or the extremes of many. One that rests on fewer than `cases` says so."""

    def whose(one: Row) -> str:
        return named(one.test) + f" in {count(one.n, 'case')}" * (one.n < cases)

    def said(one: Row) -> str:
        return f"{stated(one, level)} for {whose(one)}"

    known = ranked(rows)
    if len(rows) <= 2 or not known:
        return listing(map(said, rows[:2]))
    if len(known) <= 2:
        return f"{estimates(known, level, cases=cases)}, and not estimable for the other tests"
    *others, best = known
    if len(known) > MOST_NAMED:
        return f"between {said(others[0])} and {said(best)}"
    rest = (f"{point(one)} for {whose(one)}" for one in reversed(others))
    return f"{said(best)}, against {listing(rest)}"


# Differences


def shift(measure: str, value: float, *, unit: bool = True) -> str:
    """The size of a difference: "0.0438", or "5.2 percentage points"."""
    size = _printed(Row(value, measure=measure, n=0), change=True)[0]
    return _in_points(measure, size) if unit else size


def shift_limits(one: Row, join: Callable[[str, str], str] = interval) -> str:
    return join(*_printed(one, change=True)[1:])


def difference(one: Row, level: float, *, p: bool = True) -> str:
    """For a sentence: "0.0438 (95% CI −0.0004 to 0.0880; p = 0.0517)". Holm's p-value replaces the plain."""
    test = (_adjusted(one) or p_clause(one.p)) if p and not isnan(one.p) else ""
    size = _in_points(one.measure, _printed(one, change=True)[0])
    return _bracketed(size, _confidence(one, level, shift_limits(one)), test)


def difference_cell(one: Row) -> str:
    """For a row that is a difference, though its names do not say so."""
    return _bracketed(_printed(one, change=True)[0], "" if isnan(one.low) else shift_limits(one))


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
        evidence = "" if check.by == TOO_FEW_DIFFER or isnan(check.estimate.p) else p_clause(check.estimate.p)
        return _bracketed(f"inconclusive, as it was not confirmed {check.by}", evidence)
    return "inconclusive"


def unless_shown(one: Row, level: float, verb: str = "is") -> str:
    """The clause that follows a difference which may not be claimed."""
    return "" if one.shown(level) else f", which {verb} {undecided(one, level)}"


def contrasted(
    values: str, one: Row, level: float, outcome: str = "", *, brief: bool = True, sides: Sequence[Row] = ()
) -> str:
    """A clause on two values, and then their difference: in the same sentence, if `brief`.

    Give the two as `sides`, if they may rest on other cases or readers than the difference does.
    """
    where = " where both had results" if sides and not is_between(one, *sides) else ""
    if brief:
        return sentence(f"{values}, a difference of {difference(one, level)}{where}{outcome}")
    return f"{sentence(values)} The difference was {difference(one, level)}{where}{outcome}."


def is_between(change: Row, new: Row, old: Row) -> bool:
    """False if missing results make a paired difference other than that between these two values."""
    return not abs(new.value - old.value - change.value) > 1e-9


def inconclusive(one: Row, new: str, level: float) -> str:
    """What a difference that is not shown leaves open."""
    if not one.low < 0 < one.high:
        return f"This is {undecided(one, level)}."
    _, loss, gain = _printed(replace(one, low=-one.low), change=True)
    return (
        f"This is inconclusive: for {named(new)}, the data are compatible with anything from a loss of "
        f"{loss} to a gain of {_in_points(one.measure, gain)}."
    )


def non_inferiority(tested: Iterable[Row], reference: str, level: float, *, brief: bool = False) -> str:
    """Measure by measure, from each new test's difference with the margin among its settings."""
    said = []
    for measure, rows in grouped(defaults(tested), lambda one: one.measure).items():
        by_sign = grouped(rows, lambda one: beyond_margin(one).shown(level))
        clauses = "; it ".join(
            f"was {outcome} for {listing((named(one.sides[0]) for one in by_sign[sign]), most=MOST_NAMED)}"
            for sign, outcome in {1: "shown", 0: "not shown", -1: "ruled out"}.items()
            if sign in by_sign
        )
        margin = f"{margin_text(measure, rows[0].setting['margin'])} in {about(measure).name}"
        said.append(f"With a margin of {margin}, non-inferiority to {reference} {clauses}.")
        if not brief and len(rows) <= MOST_NAMED:
            said += [_against_margin(one, named(one.sides[0]) * (len(rows) > 1), level) for one in rows]
    return paragraph(*said)


def _against_margin(one: Row, new: str, level: float) -> str:
    """The limit and the test on which non-inferiority rests."""
    subject = f"For {new}, the" if new else "The"
    if isnan(one.low):
        return f"{subject} difference had no interval."
    margin, moved = one.setting["margin"], beyond_margin(one)

    def limit(value: float) -> str:
        """One just inside the margin must not be rounded onto it."""
        scale, digits = _scale(one.measure, change=True)
        return unrounded(scale * value, digits, edges=(0, round(-scale * margin, 9)))

    test, remark = "" if isnan(one.p) else f"one-sided {_adjusted(one) or p_clause(one.p)}", ""
    if check := moved.denial(level):
        remark = f", but this was not confirmed {check.by}"
        if moved.value > 0:
            remark += f", where the lower limit was {limit(check.estimate.low - margin)}"
    elif not moved.shown(level) and one.low > -margin:
        remark = ", which was within the margin only before adjustment"
    elif (1 - level) / 2 <= (one.p if isnan(one.p_adjusted) else one.p_adjusted) < 1 - level:
        test += f", where {(1 - level) / 2:.3g} was needed"
    size = _bracketed(_in_points(one.measure, limit(one.low)), "" if one.reliable else "unreliable", test)
    return f"{subject} lower limit of the {ci(level)} for the difference was {size}{remark}."


def scope(readers: tuple[str, ...], fixed: str | None = None) -> str:
    """Whom the result holds for, if not for similar readers and cases."""
    if len(readers) == 1:
        return "There was one reader, so the result holds for this reader only." if readers[0] else ""
    if fixed not in ("readers", "cases"):
        return "Two readers, treated as random, give very imprecise intervals." if len(readers) == 2 else ""
    few = {2: "two ", 3: "three "}.get(len(readers), "") if fixed == "readers" else ""
    return f"The result holds for these {few}{fixed} only."


# Names


def cases_behind(one: Row) -> str:
    """ "41 diseased cases", for a sensitivity."""
    kind = {"sensitivity": "diseased case", "specificity": "non-diseased case"}.get(one.measure, "case")
    return count(one.n, kind)


def patients(study: Study) -> str:
    assert study.cluster is not None
    return count(len(np.unique(study.cluster)), voice().cluster)


def heading(test: Name) -> str:
    """A test, or the difference between two, as a table names it."""
    first, *rest = sides_of(test)
    return f" {MINUS} ".join([first if named(first) == first else capital(named(first)), *map(named, rest)])


def specificities(span: tuple[float, float]) -> str:
    """The range of a partial AUC."""
    return f"specificities from {share(round(span[0], 3))} to {share(round(span[1], 3))}"


def _adjusted(one: Row) -> str:
    return "" if isnan(one.p_adjusted) else f"adjusted {p_clause(one.p_adjusted)}"


def _confidence(one: Row, level: float, ends: str) -> str:
    doubt = "" if one.reliable else ", unreliable"
    return "" if isnan(one.low) else f"{ci(level)}{voice().style.after_ci}{ends}{doubt}"


def _in_points(measure: str, size: str) -> str:
    return f"{size} percentage point{'s' * (size.lstrip(MINUS) != '1')}" if is_percentage(measure) else size


def _bracketed(value: str, *details: str) -> str:
    return f"{value} ({'; '.join(filter(None, details))})" if any(details) else value


def _scale(measure: str, precise: bool = False, *, change: bool = False) -> tuple[int, int]:
    """What a value is multiplied by, and its usual decimals."""
    form, own = about(measure).format, voice()
    if form is Format.PERCENT:
        return 100, 1 if precise else own.percent_decimals
    if form is Format.COEFFICIENT:
        return 1, 4 if precise else 2
    if form is Format.COUNT:
        return 1, 1
    decimals = (own.change_decimals if change else own.decimals) + (form is Format.FINE)
    return 1, 4 if precise else min(decimals, 4)


def _printed(one: Row, precise: bool = False, *, change: bool = False) -> tuple[str, ...]:
    """The value and its limits, with the same decimals.

    There are more than usual where rounding would make a result look perfect, hide which side of zero a
    difference's limit is on, or be coarser than the whole interval.
    """
    if about(one.measure).format is Format.RATIO:
        ends = (one.value, one.low, one.high)
        return tuple(unrounded(end, 2 - (end >= 10) - (end >= 1000), edges=(0, 1)) for end in ends)
    change = change or one.is_difference
    scale, usual = _scale(one.measure, precise, change=change)
    value, low, high = scale * one.value, scale * one.low, scale * one.high
    edges = [(value, 0), (value, scale), (low, 0 if change else scale), (high, 0)]
    digits = max(len(unrounded(end, usual, edges=(edge,)).partition(".")[2]) for end, edge in edges)
    digits = max(digits, usual)
    while 0 < round(high - low, 9) < 10**-digits and digits < usual + 4:
        digits += 1
    return tuple(number(end, digits) for end in (value, low, high))

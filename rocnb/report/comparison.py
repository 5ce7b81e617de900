"""The sentences that state each test's result and compare the tests, with one reader or several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rocnb.analysis.accuracy import EVERY_RESULT
from rocnb.analysis.comparisons import between_tests, comparable_areas
from rocnb.analysis.readers import USED_BOTH
from rocnb.analysis.results import RATES, Results, Row
from rocnb.measures import about
from rocnb.report import words
from rocnb.report.words import difference, for_each, point, stated, undecided, unless_shown
from rocnb.stats.auc_difference import IDENTICAL
from rocnb.stats.obuchowski_rockette import WITH_FIXED
from rocnb.study import Study
from rocnb.text import Name, capital, ci, count, listing, named, p_clause, sentence, were

NO_CUTOFF = "To compare a yes/no result with a score, state the score’s planned cut-off (--threshold)."
_NEGLIGIBLE = 0.01  # an interval within this of zero leaves no room for a difference that matters
_MOST_QUOTED = 2  # comparisons, each with a sentence of its own


def of_each_test(study: Study, results: Results, measure: str, *, brief: bool = False) -> str:
    """A clause giving each test's value; and for a sole test, how far single readers lay from it."""
    rows = [one for test in study.tests if (one := results.find(measure, test))]
    noun = _noun(study, rows[0], brief=brief)
    if not any(one.exists for one in rows):
        return f"the {noun} could not be estimated ({rows[0].method})"
    if len(study.tests) > 1:
        cases = 0 if measure in RATES or len(study.readers) > 1 else len(study.truth)
        return f"the {noun} was {words.estimates(rows, results.level, cases=cases)}"
    own = [one for one in results.select(measure, reader=None) if one.reader and one.exists]
    ends = words.spread(own) if own else ""
    single = f", and single readers ranged from {ends}" * (" to " in ends)
    return f"the {noun} was {stated(rows[0], results.level)}{single}"


def headline(study: Study, results: Results, measure: str, *, margin: bool = False) -> str:
    """For the Summary: the tests' values, and how the best of the others differs from the reference.

    With a `margin` the question was non-inferiority, and "inconclusive" would answer another.
    """
    level = results.level
    found = [one for one in _from_reference(study, results, measure) if one.exists]
    if not found:
        return sentence(of_each_test(study, results, measure, brief=True))
    one = max(found, key=lambda one: _size(results.get(measure, one.sides[0])))
    outcome = ", which is inconclusive" if _is_open(one, level) and not margin else ""
    if outcome and one.p < 1 - level <= one.p_adjusted:
        outcome += " after adjustment"
    elif outcome and one.denial(level):
        outcome = ", which a more cautious analysis did not confirm"
    if len(study.tests) > 2:
        rivals = [one.sides[1], *(each.sides[0] for each in found)]
        best = max((results.get(measure, test) for test in rivals), key=_size)
        opening = "The" if len(rivals) == len(study.tests) else "Of the tests compared, the"
        pair = f"Its difference from {named(one.sides[1])} was"
        if best.test != one.sides[0]:
            pair = f"The next best, {named(one.sides[0])}, differed by"
        if where := _basis(results, one):
            pair = f"{capital(where)}{pair[0].lower()}{pair[1:]}"
        return (
            f"{opening} {_noun(study, best, brief=True)} was highest for {named(best.test)}, at "
            f"{point(best) if measure in RATES else stated(best, level)}. {pair} "
            f"{difference(one, level)}{outcome}."
        )
    if one.has(IDENTICAL):
        return sentence(
            of_each_test(study, results, measure, brief=True), "they ranked these cases identically"
        )
    where = "in complete pairs, " if one.on_complete_pairs and measure in RATES else _basis(results, one)
    sides = results.sides(one)
    values = f"{where}the {_noun(study, sides[0], brief=True)} was {for_each(sides)}"
    return words.contrasted(values, one, level, outcome)


def other_rate(study: Study, results: Results, primary: Sequence[str]) -> str:
    """For the Summary, since a sensitivity means little without its specificity, or the reverse."""
    if len(primary) != 1 or len(study.tests) > words.MOST_NAMED:
        return ""
    (other,) = set(RATES) - set(primary)
    rows = [results.get(other, test) for test in study.tests]
    return sentence(f"{other} was {for_each(rows) if rows[1:] else point(rows[0])}")


def compared(
    study: Study, results: Results, measures: Sequence[str], *, margin: bool = False, primary: bool = True
) -> list[str]:
    """Sentences on how the tests differ: each from the reference, or after a global test, every pair.

    Only of a sole `primary` comparison do they spell out what it leaves open, and for whom it holds.
    """
    level, said, unsettled = results.level, [], []
    for measure in measures:
        overall = results.find("global_test", of=measure)
        found = (
            between_tests(results, study, measure) if overall else _from_reference(study, results, measure)
        )
        if overall or len(found) > _MOST_QUOTED:
            said += _summed_up(results, found, overall) if found else []
            continue
        alone = primary and len(found) == len(measures) == 1
        crowded = len(found) * len(measures) > _MOST_QUOTED and not margin
        if crowded and found and all(_is_open(one, level) for one in found):
            unsettled.append(found[0])
            continue
        for one in sorted(found, key=lambda one: not one.shown(level)):
            if crowded and _basis(results, one):
                said.append(_in_brief(results, one))
            else:
                said += _in_full(results, one, margin=margin, alone=alone)
    if unsettled:
        names = listing(about(one.measure).name for one in unsettled)
        said.append(f"The differences from {named(unsettled[0].sides[1])} in {names} were inconclusive.")
    return said


def _in_brief(results: Results, one: Row) -> str:
    """One of several differences, where it is not that between the tests' own values."""
    where = f"in complete pairs (n = {one.n:,}), " if one.on_complete_pairs else _basis(results, one)
    values = f"{where}{about(one.measure).name} was {for_each(results.sides(one))}"
    return words.contrasted(
        values, one, results.level, unless_shown(one, results.level) * _is_open(one, results.level)
    )


def _in_full(results: Results, one: Row, *, margin: bool, alone: bool) -> Iterator[str]:
    level = results.level
    if where := _basis(results, one):
        if one.on_complete_pairs:
            unpaired = sum(results.get(one.measure, test).n - one.n for test in one.sides)
            where = f"{where.removesuffix(', ')} ({unpaired:,} left out), "
        yield sentence(f"{where}the {about(one.measure).name} was {for_each(results.sides(one))}")
    yield sentence(clause(one, level, neutral=margin or alone))
    if alone and not margin and _is_open(one, level):
        yield words.inconclusive(one, one.sides[0], level)
    if alone:
        yield _if_fixed(one, level)


def clause(one: Row, level: float, *, neutral: bool = False) -> str:
    """What a difference between two tests shows, and no more. `neutral` withholds "inconclusive"."""
    noun, (new, reference) = about(one.measure).name, map(named, one.sides)
    if not one.exists:
        return f"the {noun} of {new} could not be compared with that of {reference} ({one.method})"
    if one.has(IDENTICAL):
        return (
            f"the results for {new} and {reference} ranked these cases identically, so the difference in "
            f"{noun} was 0, with no interval or test"
        )
    size = difference(one, level)
    if not _is_open(one, level):
        relation = {1: "higher than", -1: "lower than", 0: "close to"}[one.shown(level)]
        return f"the {noun} of {new} was {relation} that of {reference}, a difference of {size}"
    outcome = "" if neutral else unless_shown(one, level)
    return f"the difference in {noun}, {named(one.test)}, was {size}{outcome}"


def by_reader(results: Results, measure: str, test: Name, new: str, reference: str) -> str:
    """How many readers' own differences fell each way; "" if they have none."""
    changes = {one.reader: one.value for one in results.select(measure, test, reader=None) if one.reader}
    if len(changes) < 2:
        return ""
    outcomes = {1: f"favoured {new}", -1: f"favoured {reference}", 0: "was zero"}
    (sign, most), *rest = Counter(int(np.sign(round(x, 12))) for x in changes.values()).most_common()
    whom = f"{most:,} of the {len(changes):,}" if rest else f"each of the {most:,}"
    tally = [f"{outcomes[sign]} for {whom} readers", *(f"{outcomes[other]} for {n:,}" for other, n in rest)]
    return f"The observed difference {listing(tally)}."


def yes_no_auc(study: Study, *, brief: bool = False) -> str:
    """Why the AUC of a yes/no test says little, and is no match for that of a scored one."""
    yes_no = [named(test) for test in study.tests if study.is_yes_no(test)]
    if len(yes_no) == len(study.tests):
        return "The AUC of a yes/no result is only the mean of its sensitivity and specificity."
    if not yes_no:
        return ""
    which = f"a yes/no result ({listing(yes_no, most=1)})"
    apart = not comparable_areas(study, study.tests)
    if brief:
        return f"The AUC understates {which}" + (
            ", which was therefore not compared with any score by AUC." if apart else " beside a score."
        )
    return (
        f"The AUC of {which} is only the mean of its sensitivity and specificity. That understates it beside "
        f"a test with a whole curve{', so it was not compared with any score by AUC' * apart}."
    )


def _is_open(one: Row, level: float) -> bool:
    """Whether a difference was estimated, but neither shown nor shown to be negligible."""
    # A raw partial AUC has so short a scale that no difference in it can be dismissed.
    negligible = max(-one.low, one.high) < _NEGLIGIBLE and one.reliable and one.measure != "partial_auc"
    return one.exists and not one.has(IDENTICAL) and not one.shown(level) and not negligible


def _noun(study: Study, one: Row, *, brief: bool = False) -> str:
    """The measure, with what is needed to know it. The `brief` Summary comes before the Methods."""
    noun = words.AUC_IN_FULL if one.measure == "auc" and brief else about(one.measure).name
    if len(study.readers) > 1:
        noun = f"readers’ average {noun}"
    if "specificity" in one.setting:
        noun += f" at {words.specificities(one.setting['specificity'])}"
    at_cutoff = "cutoff" in one.setting and study.has_curve and not study.calls
    if at_cutoff and not (brief and len(study.tests) > 1):
        noun += f" (positive if {words.cutoff(one.setting['cutoff'], one.test)})"
    return noun


def _from_reference(study: Study, results: Results, measure: str) -> list[Row]:
    """If the reference cannot be compared by this measure, the first test that can stands in for it."""
    found = between_tests(results, study, measure)
    return [one for one in found if one.sides[1] == found[0].sides[1]]


def _size(one: Row) -> float:
    return one.value if one.exists else -np.inf


def _p(one: Row) -> float:
    return one.p if one.p >= 0 else 1


def _basis(results: Results, one: Row) -> str:
    """The words that open a sentence on a difference which is not that between the tests' own values."""
    if one.has(USED_BOTH):
        return f"among the {results.sides(one)[0].setting['readers']:,} readers who used both tests, "
    return f"in the {words.cases_behind(one)} that had both results, " * one.on_complete_pairs


def _if_paired(one: Row) -> str:
    """Why a difference is not that between the two tests' own values."""
    if one.has(USED_BOTH):
        return " in the readers who used both"
    return f" in the {one.n:,} with both results" * one.on_complete_pairs


def _if_fixed(one: Row, level: float) -> str:
    """The result for just these readers, beside that for readers in general."""
    fixed = next((check.estimate for check in one.checks if check.by == WITH_FIXED), None)
    if fixed is None or not fixed.se:
        return ""
    limits = words.shift_limits(replace(one, low=fixed.low, high=fixed.high), words.IN_A_SENTENCE)
    test = "" if one.denial(level) else f" ({p_clause(fixed.p)})"
    wider = fixed.high - fixed.low > one.high - one.low
    why = "; it is the wider because they agreed more closely than chance would predict" if wider else ""
    return f"For these readers alone, the {ci(level)} was {limits}{test}{why}."


def _summed_up(results: Results, found: Sequence[Row], overall: Row | None) -> list[str]:
    """Too many comparisons to quote: any global test, the clearest differences, and a count of the rest."""
    level, noun = results.level, about(found[0].measure).name
    rows = sorted((one for one in found if one.exists), key=lambda one: (not one.shown(level), _p(one)))
    if not rows:
        return [f"The tests could not be compared in {noun}."]
    said, shown = [], sum(bool(one.shown(level)) for one in rows)
    if overall and overall.p >= 0:
        outcome = "showed a difference" if overall.shown(level) else f"was {undecided(overall, level)}"
        among = f", in the {count(overall.n, 'case')} with every result,"
        among *= EVERY_RESULT.items() <= overall.setting.items()
        said.append(f"The global test of equal {noun}{among} {outcome} ({p_clause(overall.p)}).")
    pairs = count(len(rows), "comparison") + ("" if overall else f" with {named(rows[0].sides[1])}")
    which = f"{'each' if shown == len(rows) > 1 else f'{shown:,}' if shown else 'none'} of the {pairs}"
    said.append(f"After adjustment, {which} showed a difference in {noun}.")
    quoted = rows[: min(max(shown, 1), _MOST_QUOTED)]
    sizes = listing(f"{difference(one, level)} for {named(one.test)}{_if_paired(one)}" for one in quoted)
    subject = "the clearest" if len(quoted) != shown else "this" if shown == 1 else "these"
    return [*said, capital(f"{subject} {were(len(quoted))} {sizes}.")]

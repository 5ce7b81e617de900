"""The tests of a review, compared in all studies and in those that used both."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from rocnb.analysis.results import RATES, Row
from rocnb.analysis.summary_comparison import ALL, BOTH, WITH_NORMAL, WITH_T, in_both
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.summaries import summarised
from rocnb.report.tables import notes_on, p_cells, table
from rocnb.report.words import cell, difference, for_each, heading, p_cell, point, unless_shown
from rocnb.stats.two_summaries import FEWEST_PAIRS, SEPARATE, SHARED
from rocnb.styles import voice
from rocnb.text import Versus, capital, ci, count, listing, named, number, p_clause, paragraph, sentence

_AID = (
    "Studies of different tests also differ in their patients, so a comparison across all studies can be "
    "confounded. Studies that used both tests are fewer, but compare like with like."
)


def section(question: Question) -> Section | None:
    result = summarised(question)
    changes = [one for one in result.quoted if isinstance(one.test, Versus) and _name(one) in RATES]
    pairs = list(dict.fromkeys(one.test for one in changes if isinstance(one.test, Versus)))
    if not pairs:
        return None
    if len(pairs) == 1:
        text, answer, aside = _one_pair(result, pairs[0])
    else:
        answer, aside = _many(result, changes, ALL, most=1), ""
        text = paragraph(_many(result, changes, ALL, most=3), _many(result, changes, BOTH, most=1))
    blocks: list[Block] = [
        Paragraph(text),
        *_differences(result, pairs, changes),
        Paragraph(_AID, "note"),
        _by_structure(result, pairs),
    ]
    supplies = ("PRISMA-DTA 16", "PRISMA-DTA 23")
    return Section(
        "Comparison of tests", blocks, answer=answer, aside=aside, quotes=changes, supplies=supplies
    )


def _name(one: Row) -> str:
    return one.measure.removeprefix("summary_")


def _scopes(result: SummaryROC, pair: Versus) -> dict[str, int]:
    """The sets of studies in which the pair was compared, and the size of each."""
    new, reference = (one.tables for test in pair for one in result.tests if one.test == test)
    sizes = {ALL: len({*new.names, *reference.names}), BOTH: len(in_both(new, reference))}
    return {studies: n for studies, n in sizes.items() if result.find("aic", pair, studies=studies)}


def _sides(result: SummaryROC, change: Row) -> list[Row]:
    """The two values that a difference is between, from its own model and studies."""
    studies, tests = change.setting["studies"], change.sides
    return [
        result.get(change.measure, test, studies=studies, compared_with=other)
        for test, other in (tests, tests[::-1])
    ]


def _one_pair(result: SummaryROC, pair: Versus) -> tuple[str, str, str]:
    """The paragraph, and the Summary's sentences on all studies and on those with both tests."""
    level, scopes = result.level, _scopes(result, pair)
    paired = len(in_both(*(one.tables for one in result.tests if one.test in pair)))
    where = {
        ALL: f"In all {scopes[ALL]:,} studies"
        + ", each of which used both tests" * (BOTH not in scopes and paired > 2),
        BOTH: f"In the {paired:,} studies that used both tests",
    }
    said = []
    for studies in scopes:
        rates = result.rates(pair, "summary_", studies=studies)
        shared = any(one.has(SHARED) for one in rates)
        said.append(
            f"{where[studies]}, with {'shared' if shared else 'test-specific'} variances, "
            f"{_clause(result, rates[0], values=shared or studies == BOTH)}. "
            f"{capital(_clause(result, rates[1], values=shared or studies == BOTH))}."
        )
    whole = result.rates(pair, "summary_", studies=ALL)
    clauses = [_brief(one, level) for one in whole]
    if all(one.exists and not one.shown(level) for one in whole):
        clauses = ["the differences in both were inconclusive"]
    answer = sentence(*clauses)
    aside = ""
    if BOTH in scopes:
        both = zip(whole, result.rates(pair, "summary_", studies=BOTH), strict=True)
        if changed := [_brief(one, level) for each, one in both if each.shown(level) != one.shown(level)]:
            answer = paragraph(answer, f"{where[BOTH]}, {listing(changed)}.")
        else:
            aside = f"The conclusion was the same in the {paired:,} studies that used both tests."
    elif paired < FEWEST_PAIRS:
        used = f"Only {count(paired, 'study', 'studies')}" if paired else "No study"
        said.append(f"{used} used both tests, so the comparison is indirect and may be confounded.")
        answer = paragraph(answer, "The comparison is indirect.")
    return paragraph(*said), answer, aside


def _clause(result: SummaryROC, change: Row, *, values: bool) -> str:
    name, level = _name(change), result.level
    if not change.exists:
        return f"{name} could not be compared, as it was 100% or 0% in every study of one test"
    outcome = unless_shown(change, level, "was")
    if values:
        each = for_each(_sides(result, change))
        return f"{name} was {each}, a difference of {difference(change, level)}{outcome}"
    return f"the difference in {name} ({named(change.test)}) was {difference(change, level)}{outcome}"


def _brief(change: Row, level: float) -> str:
    if not (sign := change.shown(level)):
        return f"the difference in {_name(change)} was {'inconclusive' if change.exists else 'not estimable'}"
    size = difference(change.scaled(sign), level, p=False)
    return f"the {_name(change)} of {named(change.sides[sign < 0])} was higher by {size}"


def _many(result: SummaryROC, changes: Sequence[Row], studies: str, *, most: int) -> str:
    own = [one for one in changes if one.setting["studies"] == studies and one.exists]
    if not own:
        return ""
    shown = sorted((one for one in own if one.shown(result.level)), key=lambda one: one.p)
    where = "all studies" if studies == ALL else "studies that used both tests of a pair"
    opening = (
        f"In {where}, {len(shown) or 'none'} of {len(own)} comparisons showed a difference after allowing "
        "for their number."
    )

    def said(one: Row) -> str:
        sign = one.shown(result.level)
        better, worse = _sides(result, one)[::sign]
        return capital(
            f"{'with shared variances, ' * one.has(SHARED)}the {_name(one)} of {named(better.test)} "
            f"({point(better)}) exceeded that of {named(worse.test)} ({point(worse)}) by "
            f"{difference(one.scaled(sign), result.level)}."
        )

    return paragraph(opening, *map(said, shown if len(shown) <= most else ()))


def _differences(result: SummaryROC, pairs: list[Versus], changes: list[Row]) -> list[Table]:
    """Several pairs have a table for each set of studies."""
    level, sole = ci(result.level), len(pairs) == 1
    lines: dict[str, list[dict[str, str]]] = {ALL: [], BOTH: []}
    for pair in pairs:
        names = [f"{heading(test)} ({level})" for test in pair] if sole else ["First test", "Second test"]
        for studies, n in _scopes(result, pair).items():
            which = f"{'All' if studies == ALL else 'Both tests'} ({n:,})" if sole else f"{n:,}"
            for one in result.rates(pair, "summary_", studies=studies):
                line = {"Tests": heading(pair) * (not sole), "Studies": which + "*" * one.has(SHARED)}
                line["Measure"] = capital(_name(one))
                line |= zip(names, map(cell if sole else point, _sides(result, one)), strict=True)
                lines[studies].append(line | {f"Difference ({level})": cell(one)} | p_cells(one))
    note = paragraph(
        notes_on(result, changes),
        "*The tests shared their variances in one model, so the summaries differ from each test’s own. "
        "Any other row has test-specific variances."
        if any(one.has(SHARED) for one in changes)
        else "Variances were test-specific.",
    )
    if sole:
        caption = f"Summary sensitivity and specificity compared, as {named(pairs[0])}."
        return table(caption, lines[ALL] + lines[BOTH], note=note)
    return [
        *table("Tests compared in all their studies.", lines[ALL], note=note),
        *table("Tests compared in the studies that used both.", lines[BOTH], note=note, fold=True),
    ]


def _by_structure(result: SummaryROC, pairs: list[Versus]) -> Table:
    """The quoted comparison, both structures as lme4 gives them, and what decided between them."""
    rows, alike = [], []
    for pair in pairs:
        for studies in _scopes(result, pair):
            which = "all studies" if studies == ALL else "studies of both"
            what = f"{heading(pair)}, {which}" if len(pairs) > 1 else capital(which)
            rows += [[what, *cells] for cells in _structures(result, pair, studies)]
        if (q := result.get("homogeneity_test", pair, studies=ALL)).exists:
            alike.append(p_clause(q.p) + f" for {named(pair)}" * (len(pairs) > 1))
    differences = (f"Difference in {name} ({ci(result.level)})" for name in RATES)
    columns = ["Studies", "Variances, interval", *differences, f"Joint {voice().style.p} value", "AIC"]
    note = paragraph(
        "Differences are in percentage points. The normal intervals are those that lme4 gives. The joint "
        "test is the likelihood ratio for sensitivity and specificity together. AIC, Akaike’s information "
        "criterion.",
        f"Cochran’s Q, for whether the difference varied between studies, gave {listing(alike)}."
        * bool(alike),
    )
    order = f", as {named(pairs[0])}" * (len(pairs) == 1)
    return Table(f"The comparison with each structure of variances{order}.", columns, rows, note, fold=True)


def _structures(result: SummaryROC, pair: Versus, studies: str) -> Iterator[list[str]]:
    """Only the structure that was chosen has a t interval."""
    chosen = result.get("aic", pair, studies=studies)
    for structure, spread in product((SEPARATE, SHARED), (WITH_T, WITH_NORMAL)):
        if spread is WITH_T and not chosen.has(structure):
            continue
        select = partial(result.select, test=pair, studies=studies, having=structure)
        usual = (next((one for one in select(f"summary_{name}") if one.has(spread)), None) for name in RATES)
        aic, joint = select("aic")[0], select("global_test", of="summary point")[0]
        quoted = aic is chosen and (spread is WITH_NORMAL) == result.conventional
        name = "Shared" if structure is SHARED else "Test-specific"
        name += (", t" if spread is WITH_T else ", normal") + " (quoted)" * quoted
        yield [name, *(cell(one) if one else "–" for one in usual), p_cell(joint), number(aic.value, 1)]

"""The differences between tests, or between an algorithm and readers: on average, and for each finding."""

from collections.abc import Sequence
from functools import partial

from rocnb.analysis.algorithms import READERS, readers_alone
from rocnb.analysis.comparisons import within_margin
from rocnb.analysis.findings import ByFinding
from rocnb.analysis.matching import MATCHED
from rocnb.analysis.results import RATES, Results, Row
from rocnb.measures import about, is_percentage
from rocnb.plots.forest import differences as difference_plot
from rocnb.plots.labels import label
from rocnb.report import words
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.comparison import NO_CUTOFF, yes_no_auc
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import daggers, marked, notes_on, p_cells, table
from rocnb.report.words import difference, heading, point
from rocnb.sections import analyses
from rocnb.sections.findings import AVERAGE, over
from rocnb.study import Study
from rocnb.text import Name, capital, ci, count, listing, named, paragraph, sentence

_MOST_DRAWN = 40
_OF_TESTS = "Comparison of the tests"


def section(question: Question) -> Section | None:
    result = analyses.findings(question)
    first, level, margin = result.first, question.level, question.settings.margin
    measures = question.primary
    if not first.algorithms and len(first.tests) == 1:
        return None
    primary = [one for measure in measures for one in _changes(result.overall, measure)]
    main = [one for one in primary if first.algorithms or one.sides[1] == first.reference]
    by_area = result.parts.values() if "auc" in measures and not first.algorithms else ()
    mixed = next((part for part in by_area if any(map(part.is_yes_no, part.tests))), None)
    tested = within_margin(main, margin, level) if margin else ()
    if not main:
        return _not_compared(mixed or first)
    margins = partial(words.non_inferiority, tested, _reference(result, first.reference), level)
    best = [max((one for one in main if one.measure == name), key=lambda x: x.value) for name in measures]
    whose = words.scope(readers_alone(first).readers, result.fixed)
    quoted = main if len(main) <= words.MOST_NAMED else best
    said = [_overall(result, one, neutral=bool(margin)) for one in quoted]
    said += [margins(), *(_by_finding(result, name) for name in measures if len(result.parts) > 1), whose]
    said.append(yes_no_auc(mixed) if mixed else "")
    # A rate that differs for some finding is not left to the supplement.
    secondary = [
        name
        for name in RATES
        if first.algorithms
        and name not in measures
        and any(one.shown(level) for own in result.each.values() for one in _changes(own, name))
    ]
    blocks: list[Block] = [Paragraph(paragraph(*said))]
    blocks += [one for measure in measures for one in _table(result, measure, fold=False)]
    blocks += [figure for measure in measures for figure in _forest(result, measure)]
    if secondary:
        own = (_by_finding(result, name) for name in secondary)
        blocks.append(Paragraph(paragraph("The algorithm was also compared at its own cut-offs.", *own)))
    for measure in dict.fromkeys([*secondary, MATCHED, "auc", *RATES]):
        blocks += _table(result, measure, fold=True) if measure not in measures else []
    each = [one for name in (*measures, *secondary) for one in _changes(result, name) if one.finding]
    answers = (_overall(result, one, neutral=bool(margin), brief=True, opens=one is best[0]) for one in best)
    return Section(
        "Comparison with the readers" if first.algorithms else _OF_TESTS,
        blocks,
        Results(tested, level=level),
        place=Place.PRIMARY,
        answer=paragraph(*answers, margins(brief=True), whose * (len(best) == 1 and not margin)),
        aside=_area(result, best[0]) or whose * (len(best) > 1 or bool(margin)),
        caution=paragraph(*(_exceptions(result, one) for one in (quoted if margin else best))),
        quotes=[*main, *each, *tested],
    )


def _not_compared(part: Study) -> Section:
    blocks = [Paragraph(yes_no_auc(part)), Paragraph(NO_CUTOFF, "note")]
    return Section(_OF_TESTS, blocks, place=Place.PRIMARY, caution=yes_no_auc(part, brief=True))


def _area(result: ByFinding, change: Row) -> str:
    """For the Summary, since a comparison at the readers' specificities says nothing of the curve."""
    area = result.overall.find("auc", change.test) if change.measure == MATCHED else None
    return f"The {words.AUC_IN_FULL} of {area.test} was {point(area)}." if area else ""


def _exceptions(result: ByFinding, average: Row) -> str:
    """For the Summary: the findings that an average hides, being worse where it is not, or the reverse."""
    sign = 1 if average.shown(result.level) < 0 else -1
    each = ((name, own.find(average.measure, average.test)) for name, own in result.each.items())
    if not (names := [name for name, one in each if one and one.shown(result.level) == sign]):
        return ""
    new, old = _sides(result.overall, average)
    return (
        f"For {listing(names, most=3)}, the {about(new.measure).name} of {named(new.test)} was "
        f"{'higher' if sign > 0 else 'lower'} than that of {_reference(result, old.test)}."
    )


def _reference(result: ByFinding, test: Name) -> str:
    return "the reader" + "s" * (len(result.first.humans) > 1) if result.first.algorithms else named(test)


def _changes(results: Results, measure: str) -> list[Row]:
    return [one for one in results.quoted if one.measure == measure and one.is_difference and one.is_overall]


def _sides(results: Results, one: Row) -> list[Row]:
    """The two values of which this is the difference, the new one first."""
    if one.measure == MATCHED:
        return [results.get("matched_sensitivity", one.test), results.get("sensitivity", READERS)]
    return results.sides(one)


def _overall(result: ByFinding, one: Row, *, neutral: bool, brief: bool = False, opens: bool = True) -> str:
    level, (new, old) = result.level, _sides(result.overall, one)
    noun = words.AUC_IN_FULL if brief and one.measure == "auc" else about(new.measure).name
    others, whose = _reference(result, old.test), "each" if len(result.first.humans) > 1 else "the"
    where = f" at {whose} reader’s own specificity" * (one.measure == MATCHED)
    if not one.exists:
        return sentence(
            f"the {noun} of {named(new.test)} could not be compared with that of {others} ({one.method})"
        )
    outcome = "" if neutral else words.unless_shown(one, level)
    if brief and outcome:
        outcome = ", which is inconclusive"
    values = f"the {noun}{where} was {point(new)} for {named(new.test)} and {point(old)} for {others}"
    return words.contrasted(
        f"{over(result)}, " * opens + values, one, level, outcome, brief=brief, sides=(new, old)
    )


def _by_finding(result: ByFinding, measure: str) -> str:
    """Which single findings show a difference, once their number is allowed for."""
    rows = [(name, one) for name, own in result.each.items() for one in _changes(own, measure) if one.exists]
    several = len({one.test for _, one in rows}) > 1
    shown = sorted((pair for pair in rows if pair[1].shown(result.level)), key=lambda pair: pair[1].p)
    noun = "" if measure == MATCHED else f" in {about(measure).name}"
    total = count(len(rows), "comparison" if several else "finding")
    if not shown:
        return (
            f"Taken one by one, no {'comparison' if several else 'finding'} showed a "
            f"difference{noun} after adjustment."
        )
    if len(shown) > 2:  # the clearest each way, so that no loss is hidden behind two gains
        shown[1:] = sorted(shown[1:], key=lambda pair: pair[1].value * shown[0][1].value > 0)
    sizes = (
        f"{difference(one, result.level)} for {name}{f', {named(one.test)}' * several}"
        for name, one in shown[:2]
    )
    which = "They included" if len(shown) > 2 else "These were" if len(shown) == 2 else "This was"
    return (
        f"Taken one by one, {len(shown):,} of the {total} showed a difference{noun} after adjustment. "
        f"{which} {listing(sizes)}."
    )


def _rows(result: ByFinding, measure: str) -> Sequence[tuple[str, Results, Row]]:
    each = [*result.each.items(), *[(AVERAGE, result.overall)] * (len(result.parts) > 1)]
    return [(name, own, one) for name, own in each for one in _changes(own, measure)]


def _table(result: ByFinding, measure: str, *, fold: bool) -> list[Table]:
    if not (rows := _rows(result, measure)):
        return []
    sole = len({one.test for _, _, one in rows}) == 1
    lines = []
    for name, own, one in rows:
        new, old = _sides(own, one)
        first, second = (capital(x.test) if x.test == READERS else heading(x.test) for x in (new, old))
        columns = (f"{first} ", f"{second}  ") if sole else ("First", "Second")
        line = {"Finding": name, "Comparison": f"{first} − {second}" * (not sole)}
        line |= dict(zip(columns, (point(new), point(old)), strict=True))
        lines.append(line | {f"Difference ({ci(result.level)})": marked(one)} | p_cells(one))
    note = paragraph(
        "The algorithm’s sensitivity is taken at each reader’s specificity, and both sides are means over "
        "readers." * (measure == MATCHED),
        "A difference rests on the results that both sides have."
        * any(not words.is_between(one, *_sides(own, one)) for _, own, one in rows),
        notes_on(result, [one for _, _, one in rows]),
        daggers(one for _, _, one in rows),
    )
    caption = f"{capital(about(measure).name)}: differences by finding."
    return table(caption, lines, note=note, fold=fold)


def _forest(result: ByFinding, measure: str) -> list[Figure]:
    rows = _rows(result, measure)
    if len({one.test for _, _, one in rows}) > 1 or not 1 < len(rows) <= _MOST_DRAWN:
        return []
    names = [name for name, _, _ in rows]
    lines = [(label(name, 30, names, lines=1), one) for name, _, one in rows if one.exists]
    what = f"Difference in {about(measure).name}"
    unit = " (percentage points)" * is_percentage(measure)
    drawn = difference_plot(lines, xlabel=what + unit, summaries=[-1])
    caption = f"{what}, for each finding and on average, with {ci(result.level)}s that are not adjusted."
    return [Figure(f"{measure} by finding", caption, drawn, fold=True)]

"""Several findings at once: their average, and one table and one figure of them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocnb.analysis.algorithms import READERS, readers_alone, sides
from rocnb.analysis.classification import AVERAGE_PRECISION, F1
from rocnb.analysis.comparisons import from_reference
from rocnb.analysis.findings import TOO_RARE, ByFinding
from rocnb.analysis.panel import CALLED
from rocnb.analysis.results import RATES, Row, ranked
from rocnb.measures import about
from rocnb.plots import findings as plots
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.performers import MEASURES, Who, cells, explained
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import listed, table
from rocnb.report.words import AUC_IN_FULL, MOST_NAMED, cutoff, heading, point, scope, stated
from rocnb.sections import analyses
from rocnb.stats.auc import EMPIRICAL
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.text import count, listing, named, paragraph, reader_name, sentence

AVERAGE = "Average"
_MAIN = ("auc", AVERAGE_PRECISION, *RATES, "ppv", F1)
_MOST_LINES = 45  # a page
_IN_ADVANCE = Note(methods="Cut-offs were chosen in advance.")
_AID = Paragraph(
    "Each finding counts equally in an average, however rare it is. For the full report of one finding, with "
    "its checks and fitted curves, choose it with --where.",
    "note",
)


def over(result: ByFinding) -> str:
    """The words that open a sentence on the overall result."""
    if len(result.parts) == 1:
        return f"for {next(iter(result.parts))}"
    return f"averaged over {'the ' * (not result.left_out)}{len(result.parts):,} findings"


def section(question: Question) -> Section:
    result = analyses.findings(question)
    first, level = result.first, question.level
    compared = bool(first.algorithms) or any(
        result.overall.find(question.primary[0], pair) for pair in from_reference(first)
    )
    measures = question.primary
    if first.algorithms:
        measures = ("auc", AVERAGE_PRECISION) if result.overall.find("auc", first.algorithms[0]) else RATES
    elif measures == ("auc",) and len(first.tests) == 1:
        measures += RATES
    tests = first.algorithms or first.tests
    rows = [one for name in measures for test in tests if (one := result.overall.find(name, test))]
    said = [_described(result, one) for one in rows] if len(rows) <= MOST_NAMED else _ranked(result, rows)
    cutoffs = _cutoffs(result)
    blocks: list[Block] = [Paragraph(paragraph(*said)), _main_table(result), _figure(result)]
    blocks += [*_every_reader(result), *cutoffs, _AID]
    lead = [one for one in rows if one.measure in question.primary and one.exists and not compared]
    values = listing(
        f"the {_noun(result, one, brief=True, again=one is not lead[0])} was {stated(one, level)}"
        for one in lead
    )
    answer = sentence(f"{over(result)}, {values}") if values else ""
    whose = scope(readers_alone(first).readers, result.fixed)
    notes = [EMPIRICAL] * any(one.measure == "auc" for one in result) + [CALLED] * bool(first.calls)
    own = (one for one in result.quoted if one.finding and one.measure in _MAIN[:4])
    return Section(
        "Accuracy by finding",
        blocks,
        result,
        place=Place.PRIMARY,
        answer=paragraph(answer, whose) * (not compared),
        caution=_caution(question.study, result),
        notes=notes + [_IN_ADVANCE] * bool(cutoffs),
        quotes=[*rows, *(one for one in own if not (one.is_difference or one.group))],
        supplies=["12a"] * bool(cutoffs),
    )


def _noun(result: ByFinding, one: Row, *, brief: bool = False, again: bool = False) -> str:
    first = result.first
    noun = AUC_IN_FULL if brief and not again and one.measure == "auc" else about(one.measure).name
    if first.algorithms or len(first.tests) > 1:
        noun += f" of {named(one.test)}"
    return f"readers’ mean {noun}" if brief and len(first.readers) > 1 else noun


def _described(result: ByFinding, one: Row) -> str:
    """An average, and the findings at either end."""
    each = {name: own for name, rows in result.each.items() if (own := rows.find(one.measure, one.test))}
    ends = [pick(each, key=lambda name: each[name].value) for pick in (min, max)]
    spread = " to ".join(f"{point(each[name])} for {name}" for name in ends)
    varied = point(each[ends[0]]) != point(each[ends[1]])
    if len(each) == 1:
        return sentence(f"{over(result)}, the {_noun(result, one)} was {stated(one, result.level)}")
    return f"The {_noun(result, one)} averaged {stated(one, result.level)}{f', from {spread}' * varied}."


def _ranked(result: ByFinding, rows: Sequence[Row]) -> list[str]:
    """Of many tests, just the best by each measure."""
    best = {one.measure: one for one in ranked(rows)}
    return [
        sentence(
            f"{over(result)}, the {about(name).name} was highest for {named(one.test)}, at "
            f"{stated(one, result.level)}"
        )
        for name, one in best.items()
    ]


def _caution(study: Study, result: ByFinding) -> str:
    if not (names := list(result.left_out)):
        return ""
    which = listing(names) if len(names) <= 2 else count(len(names), "finding")
    if set(result.left_out.values()) != {TOO_RARE}:
        return f"There were too few results to analyse {which}."
    verbs = sorted({"had" if study.of_finding(name).truth.mean() < 0.5 else "lacked" for name in names})
    return f"Too few cases {' or '.join(verbs)} {which} to analyse {'them' if names[1:] else 'it'}."


def _performers(result: ByFinding, *, each: bool) -> list[Who]:
    """Every test and algorithm; and for one with several readers, `each` of them or else their mean."""
    found = []
    everyone = dict.fromkeys(who for part in result.parts.values() for who in readers_alone(part).readers)
    for side in sides(result.first):
        for test in side.tests:
            name = "Readers" if test == READERS else heading(test)
            alone = test == READERS or len(side.tests) == 1
            if len(side.readers) == 1:
                found.append(Who(reader_name(side.readers[0]) if test == READERS else name, test))
            elif each:
                readers, _ = listed(list(everyone))
                found += [Who(f"{name}: " * (not alone) + reader_name(who), test, who) for who in readers]
            else:
                found.append(Who("Readers’ mean" if alone else name, test))
    return found


def _lines(
    result: ByFinding, each: Sequence[Who], measures: Sequence[str], bare: Sequence[str] = ()
) -> Iterator[dict[str, str]]:
    """Where a finding has several lines, they are indented under its name."""
    names = {f"{name} (n\u00a0=\u00a0{part.n_diseased:,})": name for name, part in result.parts.items()}
    for title, finding in (names | ({AVERAGE: ""} if len(names) > 1 else {})).items():
        own = [(who, cells(result, who, measures, bare=bare, finding=finding)) for who in each]
        own = [(who, line) for who, line in own if any(line.values())]
        if own and len(each) > 1:
            yield {"Finding": title, **dict.fromkeys(own[0][1], "")}
        for who, line in own:
            yield {"Finding": f"\u2003{who.heading}" if len(each) > 1 else title, **line}


def _main_table(result: ByFinding) -> Table:
    readers = readers_alone(result.first)
    few = len(readers.tests) == 1 and len(readers.readers) <= MOST_NAMED
    each = _performers(result, each=few)
    if (len(each) + 1) * (len(result.parts) + 1) > _MOST_LINES:
        each = _performers(result, each=False)
    called = any(one.measure in RATES for one in result)
    lines = list(_lines(result, each, _MAIN, (AVERAGE_PRECISION, "ppv", F1) * called))
    means = len(readers.readers) > 1 and not any(who.reader for who in each)
    reasons: dict[str, list[str]] = {}
    for name, reason in result.left_out.items():
        reasons.setdefault(reason, []).append(name)
        lines.append(dict.fromkeys(lines[0], "") | {"Finding": f"{name} (not analysed)"})
    note = paragraph(
        "n is the number of cases with the finding. The average weights the findings equally.",
        "Readers’ results are their means." * means,
        *(f"Not analysed, with {why}: {listing(names)}." for why, names in reasons.items()),
        explained(lines, result.level),
    )
    caption = f"Accuracy for each finding{', and on average' * (len(result.parts) > 1)}."
    return replace(table(caption, lines, note=note)[0], fold=False)  # however long, it is the result


def _every_reader(result: ByFinding) -> list[Table]:
    """Every measure with its interval, in tables that fit a page's width."""
    each, found = _performers(result, each=True), []
    captions = {
        "Areas": MEASURES[:2],
        "Sensitivity, specificity and accuracy": (*RATES, "accuracy"),
        "Predictive values and F1": ("ppv", "npv", F1),
    }
    for caption, measures in captions.items():
        lines = list(_lines(result, each, measures))
        found += table(f"{caption}, by finding.", lines, note=explained(lines, result.level), fold=True)
    return found


def _cutoffs(result: ByFinding) -> list[Table]:
    lines = [
        {"Finding": name, "Test": heading(test), "Positive if": cutoff(side.scale(test).rule(at), test)}
        for name, part in result.parts.items()
        for side in sides(part)
        for test in side.tests
        if not side.is_yes_no(test) and (at := side.threshold(test)) is not None
    ]
    return table("Cut-offs chosen in advance.", lines, fold=True)


def _figure(result: ByFinding) -> Figure:
    studies = sides(result.first)
    curved = any(side.has_curve for side in studies)
    points = any(one.measure in RATES for one in result)
    caption = paragraph(
        f"{'Empirical ROC curves' if curved else 'Sensitivity and specificity'} for each finding.",
        "Open markers are single readers." * (points and len(studies[-1].readers) > 1),
        "The axes show only the top left corner of the ROC plot." * (plots.corner(result)[0] < 1),
        f"The first {plots.MOST_PANELS} findings are shown." * (len(result.parts) > plots.MOST_PANELS),
    )
    return Figure("findings", caption, plots.by_finding(result))

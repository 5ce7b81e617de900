"""Each test at its cut-off, with one reader."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from rocnb.analysis.cutoffs import CORRECTED, COST, OTHER, YOUDEN, Cutoffs
from rocnb.analysis.operating_points import DECLARED, RATIOS, YES_NO, OperatingPoints, Point
from rocnb.analysis.results import RATES, Row, ranked
from rocnb.plots.accuracy import MOST_PANELS, across_prevalence
from rocnb.report import comparison, tables, words
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.words import cell, counted, cutoff, point, stated
from rocnb.sections import analyses
from rocnb.sections.auc import whom
from rocnb.sections.curves import differences, opening
from rocnb.sections.cutoffs import at_target
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.styles import voice
from rocnb.text import capital, ci, listing, named, paragraph, percent, sentence, share

_COLUMNS = 3  # cut-offs side by side in one table
_CELLS = {"tp": "True positives", "fn": "False negatives", "fp": "False positives", "tn": "True negatives"}
_ORIGINS = {YOUDEN: "by Youden’s index", COST: "by least cost", DECLARED: DECLARED, YES_NO: YES_NO}
_AID = (
    "Sensitivity and specificity are compared only at cut-offs fixed in advance, since one chosen from "
    "the data favours its own test. To compare them, give each test’s cut-off (--threshold)."
)


def section(question: Question) -> Section | None:
    study, points, chosen = question.study, analyses.points(question), analyses.chosen(question)
    main, several = points.mains, len(study.tests) > 1
    primary = [measure for measure in RATES if measure in question.primary]
    if not main:
        for measure in primary:
            analyses.require_estimate(points, measure)
        return None
    margin = question.settings.margin is not None
    quoted = main if len(main) <= _COLUMNS else []
    # A primary measure with no cut-off fixed in advance is read from the curve, at its target.
    target = chosen.at_target(study.reference, OTHER[primary[0]]) if primary and main[0].from_data else None
    text = [at_target(study, chosen, OTHER[primary[0]])] if target else []
    text += [_together(points, chosen) if several else _at(points, chosen, main[0])]
    text += [
        _further(points, at, several) for at in points.points if at.origin == DECLARED and at not in main
    ][:_COLUMNS]
    text += comparison.compared(study, points, RATES, margin=margin and bool(primary))
    meaning = [_consequences(points, at, several) for at in quoted if points.prevalence or not several]
    blocks: list[Block] = [Paragraph(paragraph(*text, *meaning))]
    blocks += [opening(question), *differences(question, points, primary)] if primary else []
    blocks += [Paragraph(_AID if several and any(at.from_data for at in main) else "", "note")]
    blocks += measures(study, points)
    if any(one.is_difference for one in points):
        blocks += tables.by_test(study, points, RATES, fold=True)
    rates = [one for one in points if one.measure in RATES]
    blocks += [
        *tables.by_method("Sensitivity and specificity", study, rates, points.level),
        _prevalence(points),
    ]
    corrected = [one for at in main for one in _corrected(chosen, at)]
    found = Section(
        "Sensitivity and specificity",
        blocks,
        points,
        place=placed(bool(primary)),
        notes=_notes(study, points),
        supplies=("12a", "23"),
    )
    found = replace(found, quotes=[*filter(None, [target]), *found.in_main_text, *corrected])
    if primary:
        aside = comparison.other_rate(study, points, primary) if several else ""
        return replace(found, answer=paragraph(_answer(question, primary), whom(question)), aside=aside)
    return replace(found, aside="" if several else _at(points, chosen, main[0], brief=True))


def measures(study: Study, points: OperatingPoints, groups: Sequence[str] = ("",)) -> list[Table]:
    """The 2 × 2 table at each cut-off, and all that follows from it."""
    shown = islice(product(points.points, groups), tables.MOST_LINES + 1)
    lines = [_line(study, points, at, group) for at, group in shown]
    caption = "Results against the reference standard, and accuracy"
    caption = ("Accuracy at each cut-off" if study.has_curve else caption) + ", by group" * any(groups)
    note = (
        f"Values are followed by the {ci(points.level)} and the counts. PPV and NPV: positive and negative "
        "predictive value, which hold only at the prevalence shown."
    )
    if study.split and any(at.origin not in (DECLARED, YES_NO) for at in points.points):
        note += " A cut-off that was not specified in advance was chosen in the development set."
    if any(at.from_data for at in points.points):
        note += " Values at a cut-off chosen from the data are not corrected for optimism here."
    note = paragraph(note, tables.cross_validated(study, study.tests))
    empty = any(line[name] == "0" for line in lines for name in _CELLS.values())
    ratios = (
        " With an empty cell a ratio may be 0 or infinite; its other limit adds 0.5 to each cell." * empty
    )
    if len(lines) <= _COLUMNS:
        names = [paragraph(line.pop("Test"), line.pop("Group")) for line in lines]
        found = tables.by_column(f"{caption}.", "Measure", zip(names, lines, strict=True), note=note + ratios)
        return [replace(found, fold=any(groups))]

    def only(*starts: str) -> list[dict[str, str]]:
        kept = ("Test", "Group", "Positive if", *starts)
        return [{name: value for name, value in line.items() if name.startswith(kept)} for line in lines]

    rates = only("Sensitivity", "Specificity", "Prevalence", "PPV", "NPV")
    return [
        *tables.table(f"{caption}.", rates, note=note, fold=any(groups)),
        *tables.table(f"{caption}: counts.", only("Cut-off", "True", "False"), fold=True),
        *tables.table(f"{caption}: ratios.", only(*map(words.title, RATIOS)), note=ratios.strip(), fold=True),
    ]


def _line(study: Study, points: OperatingPoints, at: Point, group: str) -> dict[str, str]:
    def one(measure: str, prevalence: float | None = None) -> Row:
        return points.at(at, measure, group=group, prevalence=prevalence)

    scored = at.origin != YES_NO
    line = {"Test": words.heading(at.test), "Group": group}
    line |= {"Positive if": cutoff(at.text, at.test) * scored, "Cut-off": capital(_origin(at)) * scored}
    line |= {name: f"{one(measure).value:,.0f}" for measure, name in _CELLS.items()}
    line |= {words.title(measure): counted(one(measure)) for measure in RATES}
    line["Prevalence"] = (
        percent(one("sensitivity").n / n, voice().percent_decimals) if (n := one("tp").n) else "–"
    )
    line |= {name.upper(): counted(one(name)) for name in ("ppv", "npv")}
    if given := points.prevalence:
        line |= {
            f"{name.upper()} at {share(given)} prevalence": cell(one(name, given)) for name in ("ppv", "npv")
        }
    return line | {words.title(name): cell(one(name)) for name in RATIOS}


def _answer(question: Question, primary: Sequence[str]) -> str:
    study, points, chosen = question.study, analyses.points(question), analyses.chosen(question)
    if len(study.tests) > 1:
        margin = question.settings.margin is not None
        return paragraph(*(comparison.headline(study, points, measure, margin=margin) for measure in primary))
    if points.mains and not points.mains[0].from_data:
        main = points.mains[0]
        return paragraph(_at(points, chosen, main, brief=True), _consequences(points, main, False))
    return at_target(study, chosen, OTHER[primary[0]])


def _at(points: OperatingPoints, chosen: Cutoffs, at: Point, *, brief: bool = False) -> str:
    """A sole test at its main cut-off, and where that came from."""
    corrected = _corrected(chosen, at)
    rows = corrected if brief and corrected else [points.at(at, name) for name in RATES]
    first, second = (stated(one, points.level, counts=not (brief and at.from_data)) for one in rows)
    both, rule = f"sensitivity was {first} and specificity {second}", cutoff(at.text, at.test)
    if at.origin == YES_NO:
        return sentence(both)
    if at.origin == DECLARED:
        return f"At the cut-off chosen in advance ({rule}), {both}."
    if at.validated:
        return f"At the cut-off chosen in the development set ({rule}), {both}."
    if brief:
        return (
            f"At a cut-off chosen from these data ({rule}), {'optimism-corrected ' * bool(corrected)}{both}."
        )
    ties = len(chosen.chosen[at.test, at.origin])
    which = f"the strictest of {ties} equally good cut-offs" if ties > 1 else "the cut-off"
    after = listing(map(point, corrected))
    after = f"Corrected for optimism, they were {after}." if after else "Both are likely to be optimistic."
    return f"At {which} chosen from these data {_origin(at)} ({rule}), {both}. {after}"


def _further(points: OperatingPoints, at: Point, several: bool) -> str:
    first, second = (point(points.at(at, name)) for name in RATES)
    where = f"for {named(at.test)} " * several + f"at {cutoff(at.text, at.test)}"
    return sentence(f"{where}, sensitivity was {first} and specificity {second}")


def _together(points: OperatingPoints, chosen: Cutoffs) -> str:
    """Several tests, whose intervals are left to the table."""
    main, fitted = points.mains, [at for at in points.mains if at.from_data]
    if len(main) > _COLUMNS:
        rows = [ranked(points.at(at, name) for at in main) for name in RATES]
        spans = listing(
            f"{each[0].measure} ranged from {point(each[0])} to {point(each[-1])}" for each in rows
        )
        optimistic = "Values at cut-offs chosen from the data are likely to be optimistic."
        return paragraph(f"Across the tests, {spans}.", optimistic * bool(fitted))
    values = "; ".join(
        f"{listing(point(points.at(at, name)) for name in RATES)} for {named(at.test)}"
        + f" ({cutoff(at.text, at.test)})" * (at.origin != YES_NO)
        for at in main
    )
    which = (
        "These cut-offs were"
        if fitted == main
        else f"For {listing(named(at.test) for at in fitted)} the cut-off was"
    )
    after = [listing(map(point, _corrected(chosen, at))) for at in fitted]
    each = (
        values + f" for {named(at.test)}" * (len(fitted) > 1)
        for values, at in zip(after, fitted, strict=True)
    )
    outcome = (
        f". Corrected for optimism, the values were {'; '.join(each)}"
        if all(after)
        else ", so the values are likely to be optimistic"
    )
    return paragraph(
        f"Sensitivity and specificity were {values}.",
        f"{which} chosen from the data{outcome}." * bool(fitted),
    )


def _corrected(chosen: Cutoffs, at: Point) -> list[Row]:
    return [
        one
        for measure in RATES
        for one in chosen.select(measure, at.test, having=CORRECTED, rule=at.origin, cutoff=at.text)
    ]


def _consequences(points: OperatingPoints, at: Point, several: bool) -> str:
    """What a result means: predictive values at the stated prevalence, or else the likelihood ratios."""
    test = f" of {named(at.test)}" if several else ""
    if points.prevalence is None:
        return sentence(
            words.ratios(points.at(at, "lr_positive"), points.at(at, "lr_negative"), points.level)
        )
    ppv, npv = (points.at(at, name, prevalence=points.prevalence) for name in ("ppv", "npv"))
    return words.predictive(ppv, npv, points.level, test)


def _prevalence(points: OperatingPoints) -> Figure:
    caption = (
        f"Predictive values against prevalence, with {share(points.level)} confidence bands. PPV is the "
        "chance of the disease after a positive result, and NPV the chance of its absence after a negative "
        "one. The curves assume that sensitivity and specificity stay the same, which needs a similar mix of "
        "cases."
    )
    return Figure(
        "predictive values", caption, across_prevalence(points, points.mains[:MOST_PANELS]), fold=True
    )


def _notes(study: Study, points: OperatingPoints) -> list[Note]:
    rules: dict[str, list[str]] = {}
    for at in points.points:
        if at.origin == DECLARED:
            rules.setdefault(at.test, []).append(cutoff(at.text, at.test))
    declared = [
        listing(own, word="or") + f" for {named(test)}" * (len(study.tests) > 1)
        for test, own in rules.items()
    ]
    said = f"A positive result was specified before this analysis as {listing(declared, most=6)}."
    youden = "Where no cut-off was specified, it was chosen by Youden’s index (Youden, 1950)."
    notes = [Note(methods=said)] if declared else []
    return notes + [Note(methods=youden)] * any(at.origin == YOUDEN for at in points.points)


def _origin(at: Point) -> str:
    return _ORIGINS.get(at.origin, f"for the {at.origin}")

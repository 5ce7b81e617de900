"""Cut-offs chosen from the data, and each curve read at a target, with one reader."""

from collections.abc import Sequence
from itertools import product

from rocnb.analysis.cutoffs import BEYOND, COST, OTHER, TARGETS, YOUDEN, Cutoffs
from rocnb.analysis.operating_points import cutoff_table
from rocnb.analysis.results import RATES, Results, Row
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.tables import cross_validated, table
from rocnb.report.words import MOST_NAMED, cell, counted, cutoff, fraction, heading, point, stated
from rocnb.sections import analyses
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.text import NOT_ESTIMABLE, Name, capital, ci, listing, named, paragraph, share

_MOST_TIES = 10
_AID = (
    "No cut-off is best for every purpose. Youden’s index and the point nearest the corner give "
    "sensitivity and specificity equal weight, whatever the prevalence and the harm of each error."
)


def section(question: Question) -> Section | None:
    study, chosen = question.study, analyses.chosen(question)
    if not chosen.chosen:
        return None
    every = cutoff_table(study, level=question.level)
    tests = [test for test in study.tests if (test, YOUDEN) in chosen.chosen]
    targets = [
        fixed
        for fixed, rule in TARGETS.items()
        if rule in chosen.asked and OTHER[fixed] not in question.primary
    ]
    quoted = [one for fixed in targets for test in tests if (one := chosen.at_target(test, fixed))]
    said = [at_target(study, chosen, fixed) for fixed in targets]
    said += [_best(study, chosen, tests, rule) for rule in chosen.asked or [YOUDEN]]
    said += ["These cut-offs were chosen in the development set."] * bool(study.split)
    hint = " To weigh those, give a weight and a prevalence (--weight, --prevalence)." * (
        COST not in chosen.asked
    )
    blocks: list[Block] = [
        Paragraph(
            paragraph(*said)
            if len(tests) <= MOST_NAMED
            else "Each test’s cut-off was chosen by several rules."
        ),
        Paragraph(_AID + hint, "note"),
        *best(study, chosen),
        *at_targets(study, chosen),
        *(one for test in tests for one in _every_cutoff(study, every, test)),
    ]
    return Section(
        "Choosing a cut-off",
        blocks,
        Results((*chosen, *every), level=question.level),
        place=placed(False, bool(chosen.asked)),
        notes=(_note(chosen, resampled=not study.split),),
        quotes=quoted,
    )


def best(study: Study, chosen: Cutoffs, groups: Sequence[str] = ("",)) -> list[Table]:
    ties: dict[tuple[str, Name, str], list[Row]] = {}
    for one in chosen.select("cutoff", group=None):
        if one.group in groups and one.exists:
            ties.setdefault((str(one.test), one.group, one.setting["rule"]), []).append(one)
    lines = []
    for test, group, rule in sorted(ties, key=lambda key: study.tests.index(key[0])):
        for one in ties[test, group, rule][:_MOST_TIES]:
            line = {
                "Test": heading(test) if len(study.tests) > 1 else "",
                "Group": str(group),
                "Rule": capital(_rule(one)) + (" (tie)" if len(ties[test, group, rule]) > 1 else ""),
                "Positive if": cutoff(one.setting["cutoff"], test),
            }
            rates = {measure: chosen.select(measure, test, group=group, **one.setting) for measure in RATES}
            for measure, (apparent, *_) in rates.items():
                line[capital(measure)] = f"{point(apparent)} ({fraction(apparent)})"
            for measure, (_, *corrected) in rates.items():
                line[f"Corrected {measure}"] = (
                    cell(corrected[0]) if corrected else NOT_ESTIMABLE * (not study.split)
                )
            lines.append(line)
    note = (
        "A cut-off performs better on the data that chose it than it will on new cases. Corrected values, "
        f"with {ci(chosen.level)}, allow for that by the bootstrap."
    )
    if study.split:
        note = (
            "Each cut-off was chosen in the development set, and its accuracy is that in the validation set."
        )
    if any(not one.exists and one.group in groups for one in chosen.select("cutoff", group=None)):
        note += " A rule is left out where it would call no result positive."
    if any(len(rows) > _MOST_TIES for rows in ties.values()):
        note += (
            f" Only the first {_MOST_TIES} of a rule’s ties are shown; the file of results lists them all."
        )
    return table(f"Best cut-offs by each rule{', by group' * any(groups)}.", lines, note=note, fold=True)


def at_targets(study: Study, chosen: Cutoffs, groups: Sequence[str] = ("",)) -> list[Table]:
    """Each curve read at the two targets."""
    lines, beyond = [], False
    for test, group in product(study.tests, groups):
        rows = {fixed: one for fixed in TARGETS if (one := chosen.at_target(test, fixed, group))}
        line = {"Test": heading(test), "Group": group}
        for fixed, one in rows.items():
            where = f"{capital(one.measure)} at {share(one.setting[fixed])} {fixed}"
            line[where] = cell(one) + " †" * one.has(BEYOND)
            beyond |= one.has(BEYOND)
        lines += [line] if rows else []
    note = f"Values, with {ci(chosen.level)}, are read from the straight line between observed points."
    note += " † Beyond the observed points: no cut-off gives this value." * beyond
    return table(f"Accuracy at a fixed target{', by group' * any(groups)}.", lines, note=note, fold=True)


def _rule(one: Row) -> str:
    fixed = next((fixed for fixed, rule in TARGETS.items() if rule == one.setting["rule"]), None)
    return f"{fixed} ≥ {share(one.setting['target'])}" if fixed else one.setting["rule"]


def at_target(study: Study, chosen: Cutoffs, fixed: str) -> str:
    rows = [one for test in study.tests if (one := chosen.at_target(test, fixed))]
    values = listing(
        stated(one, chosen.level)
        + f" for {named(one.test)}" * (len(study.tests) > 1)
        + ", by extrapolation" * one.has(BEYOND)
        for one in rows
    )
    return f"At {share(rows[0].setting[fixed])} {fixed}, {rows[0].measure} was {values}."


def _best(study: Study, chosen: Cutoffs, tests: list[str], rule: str) -> str:
    clauses, lacking = [], []
    for test in tests:
        every = chosen.select("cutoff", test, rule=rule)
        if rows := [one for one in every if one.exists]:
            cutoffs = listing((cutoff(one.setting["cutoff"], test) for one in rows), most=3)
            tied = f"{len(rows)} tied cut-offs ({cutoffs})" if len(rows) > 1 else cutoffs
            clauses.append(tied + f" for {named(test)}" * (len(study.tests) > 1))
        else:
            lacking.append(named(test))
    terms = every[0].setting
    if rule == COST:
        opening = (
            f"With one missed case counted as {terms['weight']:g} false positives, and a prevalence of "
            f"{share(terms['prevalence'])}, the expected cost was least at"
        )
    elif rule == YOUDEN:
        opening = "Youden’s index (sensitivity + specificity − 1) was greatest at"
    else:
        opening = f"The best cut-off with {_rule(every[0])} was"
    none = (
        f"By the {rule} rule, no cut-off for {listing(lacking)} did better than calling every "
        "result negative."
    )
    return paragraph(f"{opening} {listing(clauses)}." * bool(clauses), none * bool(lacking))


def _every_cutoff(study: Study, every: Results, test: str) -> list[Table]:
    columns = [every.select(measure, test) for measure in (*RATES, "ppv", "npv")]
    lines = [
        {
            "Positive if": cutoff(sensitivity.setting["cutoff"], test),
            "Sensitivity": counted(sensitivity),
            "Specificity": counted(specificity),
            "PPV": point(ppv),
            "NPV": point(npv),
        }
        for sensitivity, specificity, ppv, npv in zip(*columns, strict=True)
    ]
    note = (
        f"Values are followed by the {ci(every.level)} and the counts. A measurement is shown at round "
        "values spread along its curve. Predictive values (PPV, NPV) hold only at this sample’s prevalence."
    )
    note = paragraph(note, cross_validated(study, [test]))
    return table(f"Cut-off table for {named(test)}.", lines, note=note, fold=True)


def _note(chosen: Cutoffs, *, resampled: bool) -> Note:
    terms = {one.setting["rule"]: one.setting for one in chosen.select("cutoff", group=None)}
    rules = {
        rule: f"for a {fixed} of at least {share(terms[rule]['target'])}" for fixed, rule in TARGETS.items()
    }
    rules |= {COST: "by the least expected cost"} if COST in terms else {}
    asked = listing(rules[rule] for rule in chosen.asked)
    return Note(
        methods=f"Cut-offs were chosen from the data {asked}." * bool(asked),
        detail=paragraph(
            "The table of cut-offs chosen from the data has those by Youden’s index (Youden, 1950), by the "
            f"least distance from the top left corner of the ROC plot, {listing(rules.values())}.",
            f"Each choice was repeated in {chosen.resamples:,} bootstrap resamples."
            * bool(resampled and chosen.resamples),
        ),
    )

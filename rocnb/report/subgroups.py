"""Any measure within each group and between groups, in a paragraph and in tables."""

from collections.abc import Mapping, Sequence
from itertools import product

from rocnb.analysis.comparisons import contrasts, from_reference
from rocnb.analysis.results import Results, Row, grouped
from rocnb.measures import about
from rocnb.report.blocks import Paragraph, Table
from rocnb.report.tables import notes_on, p_cells, table
from rocnb.report.words import MOST_NAMED, cell, difference, heading, point, shift, stated, title, undecided
from rocnb.study import Study
from rocnb.text import Name, Versus, ci, count, in_quotes, listing, named, paragraph, sentence

EXPLORATORY = Paragraph(
    "Treat these comparisons as exploratory unless they were planned. Judge by the difference between "
    "groups, not by whether each group’s own interval excludes chance.",
    "note",
)
_MOST_DESCRIBED = 2


def described(
    study: Study, results: Results, measures: Sequence[str], algorithms: Mapping[Name, str] | None = None
) -> str:
    """The main results group by group, if they are few; and of all the others, any that the groups differ in.

    `algorithms` names each one's difference from the readers. Without any, tests differ from the reference.
    """
    differences = {test: f"{name} minus readers" for test, name in (algorithms or {}).items()}
    differences = differences or {pair: named(pair) for pair in from_reference(study)}
    main: dict[tuple[str, Name], str] = {}
    others: dict[tuple[str, Name], str] = {}
    for measure, (pair, words) in product(measures, differences.items()):
        kind = "" if measure == "net_benefit" else "difference in "
        if results.select(measure, pair, group=None):
            main[measure, pair] = f"{kind}{about(measure).name} ({words})"
    compared = bool(main)
    for measure, test in product(measures, study.tests):
        of = f" of {named(test)}" * bool(differences)
        (others if compared else main)[measure, test] = about(measure).name + of
    varies = any(one.shown(results.level) for key in main for one in _tested(results, *key))
    if len(study.tests) > 2 and len(study.readers) == 1 and list(measures) == ["auc"] and not varies:
        # Several differences that are alike in every group say less than the reference's own AUC.
        first = measures[0], study.reference
        others = main | others
        main = {first: others.pop(first)}
    if len(main) > _MOST_DESCRIBED or len(study.groups) > MOST_NAMED:
        opening = f"The analysis was repeated in each group: {in_quotes(study.groups, most=5)}."
        return paragraph(opening, _summed_up(results, main | others, other=False))
    told = [_in_full(study, results, *key, what) for key, what in main.items()]
    return paragraph(*told, _summed_up(results, others, other=True))


def tables(
    study: Study,
    results: Results,
    measures: Sequence[str],
    unfolded: Sequence[str],
    tests: Mapping[Name, str] | None = None,
) -> list[Table]:
    """One for each measure. `tests` has a heading for each name to show; unless given, the study's own."""
    every: list[Name] = [*study.tests, *contrasts(study.tests)]
    tests = tests or {test: heading(test) for test in every}
    ordered = sorted(measures, key=lambda measure: measure not in unfolded)
    return [one for name in ordered for one in _table(study, results, name, tests, fold=name not in unfolded)]


def _in_full(study: Study, results: Results, measure: str, test: Name, what: str) -> str:
    level, rows = results.level, _by_group(results, measure, test)
    within = [one for one in rows if not isinstance(one.group, Versus)]

    def size(one: Row) -> str:
        if len(within) > 2:  # the intervals are left to the table
            return shift(measure, one.value) if one.is_difference else point(one)
        return difference(one, level, p=False) if one.is_difference else stated(one, level)

    values = listing(f"{size(one)} in group “{one.group}”" for one in within if one.exists)
    said = [f"The {what} was {values}."] if values else []
    if lacking := [str(one.group) for one in within if not one.exists]:
        subject = "It" if values else f"The {what}"
        said.append(f"{subject} could not be estimated in {in_quotes(lacking)}, for want of results.")
    if between := _tested(results, measure, test):
        one = max(between, key=lambda one: (abs(one.shown(level)), abs(one.value)))
        outcome = "suggests that they differ" if one.shown(level) else f"is {undecided(one, level)}"
        which = "largest contrast" if len(between) > 1 else "contrast"
        said.append(
            f"The {which} between the groups, {_group(one)}, was {difference(one, level)}, which {outcome}."
        )
    return paragraph(*said)


def _summed_up(results: Results, quantities: Mapping[tuple[str, Name], str], *, other: bool) -> str:
    """How many contrasts between groups show a difference, and the clearest."""
    level = results.level
    found = [(what, one) for key, what in quantities.items() for one in _tested(results, *key)]
    shown = sorted((pair for pair in found if pair[1].shown(level)), key=lambda pair: pair[1].p)
    if not found:
        return ""
    total = count(len(found), "other " * other + "between-group contrast")
    measures = listing(dict.fromkeys(about(one.measure).name for _, one in found))
    return paragraph(
        f"Of {total} in {measures}, {f'{len(shown):,}' if shown else 'none'} suggested a difference.",
        *(
            sentence(f"for the {what}, {_group(one)} was {difference(one, level)}")
            for what, one in shown[:_MOST_DESCRIBED]
        ),
    )


def _table(
    study: Study, results: Results, measure: str, tests: Mapping[Name, str], *, fold: bool
) -> list[Table]:
    readers: dict[Name, str] = {}
    if study.groups_readers:
        readers = {group: f"{len(study.only(group=group).readers):,}" for group in study.groups}
    rows = [one for test in tests for one in _by_group(results, measure, test)]
    lines = (
        {
            "Test": tests[one.test] if len(tests) > 1 else "",
            "Group": _group(one),
            "Readers": readers.get(one.group, ""),
            "Cases": f"{one.n:,}",
            f"Estimate ({ci(results.level)})": cell(one),
            **p_cells(one),
        }
        for one in rows
    )
    note = notes_on(results, [one for one in rows if one.is_difference or not one.exists])
    if "2" in readers.values():
        note = paragraph(note, "The results of a group of two hold for those readers only.")
    if "1" in readers.values():
        note = paragraph(note, "A group of one is not contrasted, and its result holds for that reader only.")
    what = title(measure) if study.reference in tests else f"Difference in {about(measure).name}"
    return table(f"{what}, by group.", lines, note=note, fold=fold)


def _group(one: Row) -> str:
    return "“{}” minus “{}”".format(*one.group) if isinstance(one.group, Versus) else one.group


def _by_group(results: Results, measure: str, test: Name) -> list[Row]:
    """The default row in each group, and then for each contrast between groups."""
    each = grouped(
        (one for one in results.select(measure, test, group=None) if one.group), lambda one: one.group
    )
    return sorted((first for first, *_ in each.values()), key=lambda one: isinstance(one.group, Versus))


def _tested(results: Results, measure: str, test: Name) -> list[Row]:
    """The contrasts that have an estimate."""
    return [one for one in _by_group(results, measure, test) if isinstance(one.group, Versus) and one.exists]

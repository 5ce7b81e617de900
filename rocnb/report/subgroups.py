"""Any measure within each group and between groups, in a paragraph and in tables."""

from collections.abc import Mapping, Sequence
from itertools import permutations, product

from rocnb.analysis.comparisons import Contrast, is_difference
from rocnb.analysis.results import Results, Row, versus
from rocnb.report.blocks import Paragraph, Table
from rocnb.report.tables import notes_on, p_cells, table
from rocnb.report.words import (
    MOST_NAMED,
    NAMES,
    difference,
    either_cell,
    headings,
    minus,
    stated,
    title,
    undecided,
)
from rocnb.study import Study
from rocnb.text import ci, count, in_quotes, listing, named, paragraph, sentence, were

EXPLORATORY = Paragraph(
    "Treat these comparisons as exploratory unless they were planned. Judge by the difference between "
    "groups, not by whether each group’s own interval excludes chance.",
    "note",
)
_MOST_DESCRIBED = 2


def described(
    study: Study, results: Results, measures: Sequence[str], differences: Mapping[str, str] | None = None
) -> str:
    """The main results group by group, if they are few; and of all the others, any that the groups differ in.

    `differences` puts each main difference in words, by its name; unless given, they are from the reference.
    """
    differences = differences or {
        versus(new, study.reference): minus(new, study.reference) for new in study.tests[1:]
    }
    main, others = {}, {}
    for measure, (test, words) in product(measures, differences.items()):
        kind = "" if measure == "net_benefit" else "difference in "
        main[measure, test] = f"{kind}{NAMES[measure]} ({words})"
    for measure, test in product(measures, study.tests):
        if differences:
            others[measure, test] = f"{NAMES[measure]} of {named(test)}"
        else:
            main[measure, test] = NAMES[measure]
    if len(main) > _MOST_DESCRIBED or len(study.groups) > MOST_NAMED:
        opening = f"The analysis was repeated in each group: {in_quotes(study.groups, most=8)}."
        return paragraph(opening, _summed_up(study, results, main | others, other=False))
    told = [_in_full(study, results, *key, what) for key, what in main.items()]
    return paragraph(*told, _summed_up(study, results, others, other=True))


def tables(
    study: Study,
    results: Results,
    measures: Sequence[str],
    unfolded: Sequence[str],
    tests: Mapping[str, str] | None = None,
) -> list[Table]:
    """One for each measure. `tests` has a heading for each name to show; unless given, the study's own."""
    ordered = sorted(measures, key=lambda measure: measure not in unfolded)
    each = (
        _table(study, results, name, tests or headings(study), fold=name not in unfolded) for name in ordered
    )
    return [one for found in each for one in found]


def _in_full(study: Study, results: Results, measure: str, test: str, what: str) -> str:
    level, within = results.level, _within(study, results, measure, test)
    values = []
    for one in (one for one in within if one.exists):
        size = difference(one, level, p=False) if is_difference(one, study) else stated(one, level)
        values.append(f"{size} in group “{one.group}”")
    clauses = [f"the {what} was {listing(values)}"] if values else []
    if lacking := [one.group for one in within if not one.exists]:
        subject = "it" if values else f"the {what}"
        clauses.append(
            f"{subject} could not be estimated in {in_quotes(lacking)}, for want of cases or readers"
        )
    between = _tested(study, results, measure, test)
    if not between:
        return sentence(*clauses)
    one, new, reference = max(between, key=lambda pair: (abs(pair.row.shown(level)), abs(pair.row.value)))
    outcome = "suggests that they differ" if one.shown(level) else f"is {undecided(one, level)}"
    which = "largest contrast" if len(between) > 1 else "contrast"
    contrast = f"The {which} between the groups, “{new}” minus “{reference}”, was {difference(one, level)}"
    return f"{sentence(*clauses)} {contrast}, which {outcome}."


def _summed_up(
    study: Study, results: Results, quantities: Mapping[tuple[str, str], str], *, other: bool
) -> str:
    """The contrasts between groups that show a difference, and a count of the rest."""
    level = results.level
    found = [(what, pair) for key, what in quantities.items() for pair in _tested(study, results, *key)]
    shown = [
        f"in the {what}, by {difference(one, level)} for “{new}” minus “{reference}”"
        for what, (one, new, reference) in found
        if one.shown(level)
    ]
    clauses = []
    if shown:
        clauses.append(f"the groups appeared to differ {'; '.join(shown[:MOST_NAMED])}")
    if more := len(shown[MOST_NAMED:]):
        clauses.append(f"{count(more, 'more contrast')} also suggested a difference")
    if rest := len(found) - len(shown):
        contrasts = "contrast" if rest == 1 else f"{rest} contrasts"
        clauses.append(
            f"the {'other ' if shown or other else ''}{contrasts} between groups {were(rest)} inconclusive"
        )
    return sentence(*clauses)


def _table(
    study: Study, results: Results, measure: str, tests: Mapping[str, str], *, fold: bool
) -> list[Table]:
    readers = {}
    if study.groups_readers:
        readers = {group: f"{len(study.only(group=group).readers):,}" for group in study.groups}
    lines, explained = [], []
    for test, name in tests.items():
        rows = {one.group: one for one in _within(study, results, measure, test)}
        rows |= {f"“{new}” minus “{old}”": one for one, new, old in _between(study, results, measure, test)}
        for group, one in rows.items():
            change = is_difference(one, study)
            line = {
                "Test": name if len(tests) > 1 else "",
                "Group": group,
                "Readers": readers.get(group, ""),
                "Cases": f"{one.n:,}",
                f"Estimate ({ci(results.level)})": either_cell(one, study),
            }
            lines.append(line | (p_cells(one) if change else {"p": "", "Adjusted p": ""}))
            if change or not one.exists:
                explained.append(one)
    note = notes_on(results, explained)
    if "2" in readers.values():
        note = paragraph(note, "The results of a group of two hold for those readers only.")
    if "1" in readers.values():
        note = paragraph(note, "A group of one is not contrasted, and its result holds for that reader only.")
    what = title(measure) if study.reference in tests else f"Difference in {NAMES[measure]}"
    return table(f"{what}, by group.", lines, note=note, fold=fold)


def _within(study: Study, results: Results, measure: str, test: str) -> list[Row]:
    return [one for group in study.groups if (one := results.find(measure, test, group=group))]


def _between(study: Study, results: Results, measure: str, test: str) -> list[Contrast]:
    pairs = {versus(*pair): pair for pair in permutations(study.groups, 2)}
    names = dict.fromkeys(
        one.group for one in results.select(measure, test, group=None) if one.group in pairs
    )
    return [Contrast(results.get(measure, test, group=name), *pairs[name]) for name in names]


def _tested(study: Study, results: Results, measure: str, test: str) -> list[Contrast]:
    """The contrasts that have an estimate."""
    found = _between(study, results, measure, test)
    return [pair for pair in found if pair.row.exists]

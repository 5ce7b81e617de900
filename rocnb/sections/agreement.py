"""How far the readers agreed with each other: a sentence, and a table in the supplement."""

from collections.abc import Sequence

from rocnb.analysis.agreement import AC1, CALLS, EXACT, ICC, KAPPA, MEASUREMENTS, RATINGS, agreement
from rocnb.analysis.algorithms import readers_alone
from rocnb.analysis.results import Results, Row, grouped, ranked
from rocnb.report.blocks import Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.tables import daggers, marked, table
from rocnb.report.words import heading, point, stated
from rocnb.sections import analyses
from rocnb.stats.kappa import WEIGHTED
from rocnb.study import Study
from rocnb.text import capital, ci, listing, named, paragraph, reader_name, sentence

TITLE = "Agreement between readers"
_AID = Paragraph(
    "Agreement is not accuracy: readers can agree and both be wrong. Kappa is 0 for the agreement that "
    "chance would give and 1 for perfect agreement. It is lower when one result is rare, and Gwet’s AC1 is "
    "not.",
    "note",
)
_ON = {CALLS: "calls", RATINGS: "ratings", MEASUREMENTS: "scores"}
_HEADINGS = {EXACT: "Exact agreement", KAPPA: "Kappa", AC1: "Gwet’s AC", ICC: "ICC"}


def section(question: Question) -> Section | None:
    if not isinstance(question.data, Study) or len(question.data.humans) < 2:
        return None
    rows = (
        one.but(finding=finding)
        for finding, part in analyses.parts(question).items()
        for one in agreement(readers_alone(part), level=question.level)
    )
    results = Results(tuple(rows), level=question.level)
    if not results.rows:
        why = "No case was read by two readers under one test, so their agreement could not be measured."
        return Section(TITLE, [Paragraph(why, fold=True)])
    # Kappa speaks for calls and ratings, and the ICC for measurements.
    whole = [one for one in results.quoted if not one.reader]
    leading = [one for one in whole if one.measure == KAPPA]
    leading += [one for one in whole if one.measure == ICC and one.setting["of"] == MEASUREMENTS]
    said = (_of_kind(own, results) for own in grouped(leading, lambda one: one.setting["of"]).values())
    return Section(TITLE, [Paragraph(paragraph(*said)), *_tables(results), _AID], results, quotes=leading)


def _of_kind(rows: Sequence[Row], results: Results) -> str:
    """For one kind of result, under every test and for every finding."""
    level, kind, tests = results.level, rows[0].setting["of"], {one.test for one in results}
    if not (known := ranked(rows)):
        return f"Agreement on {_ON[kind]} could not be estimated, as {rows[0].method}."
    name = (
        "intraclass correlation" if kind == MEASUREMENTS else "weighted " * known[0].has(WEIGHTED) + "kappa"
    )
    what = f"the {name} between the readers’ {_ON[kind]}"
    if len(tests) == len(rows) == 1:
        exact = results.find(EXACT, finding=None, of=kind)
        share = f", with {point(exact)} exact agreement" if exact else ""
        return sentence(f"{what} was {stated(known[0], level)}{share}")
    shown = rows if len(rows) <= 2 else [known[0], known[-1]]
    whose = ([one.finding, named(one.test) * (len(tests) > 1)] for one in shown)
    each = [
        f"{stated(one, level)} for {' with '.join(filter(None, names))}"
        for one, names in zip(shown, whose, strict=True)
    ]
    return sentence(
        f"{what} " + (f"was {listing(each)}" if shown is rows else f"ranged from {' to '.join(each)}")
    )


def _tables(results: Results) -> list[Table]:
    """All the coefficients; and each pair of readers' kappa."""
    whole, pairs = ([one for one in results.quoted if bool(one.reader) == paired] for paired in (False, True))
    several = len({one.test for one in whole}) > 1

    def names(one: Row) -> dict[str, str]:
        return {
            "Finding": one.finding,
            "Test": heading(one.test) * several,
            "On": capital(_ON[one.setting["of"]]),
        }

    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for one in whole:
        empty = names(one) | {"Cases": f"{one.n:,}"} | dict.fromkeys(_HEADINGS.values(), "")
        lines.setdefault(tuple(names(one).values()), empty)[_HEADINGS[one.measure]] = marked(one)
    measures, level = {one.measure for one in whole}, ci(results.level)
    note = paragraph(
        f"Values are followed by the {level}. Cases are those with two or more reads.",
        "Gwet’s AC is AC1 for calls and AC2 for ratings, where it and kappa have linear weights."
        if any(one.has(WEIGHTED) for one in whole)
        else "Gwet’s AC is his agreement coefficient, AC1." * (AC1 in measures),
        "ICC, intraclass correlation for absolute agreement." * (ICC in measures),
        *(f"No estimate: {why}." for why in dict.fromkeys(one.method for one in whole if not one.exists)),
        daggers(whole),
    )
    each = [
        names(one)
        | {"Readers": listing(map(reader_name, (one.reader, one.setting["other"]))), "Cases": f"{one.n:,}"}
        | {f"Kappa ({level})": marked(one)}
        for one in pairs
    ]
    weights = "Ratings have linear weights." * any(one.has(WEIGHTED) for one in pairs)
    return [
        *table(f"{TITLE}.", list(lines.values()), note=note, fold=True),
        *table(
            "Cohen’s kappa for each pair of readers.",
            each,
            note=paragraph(weights, daggers(pairs)),
            fold=True,
        ),
    ]

"""Groups that only the diseased have, such as stage: sensitivity in each, and its AUC."""

import re
from dataclasses import replace

from rocnb.analysis.operating_points import YES_NO, OperatingPoints
from rocnb.analysis.results import Results, Row, ranked
from rocnb.report import words
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.subgroups import EXPLORATORY
from rocnb.report.tables import notes_on, p_cells, table
from rocnb.sections import analyses
from rocnb.stats.estimate import FEW_CASES
from rocnb.stats.notes import Note
from rocnb.study import NO_GROUP, Study
from rocnb.text import Versus, ci, listing, named, paragraph

_STAGED = Note(
    methods="Each group of diseased cases was compared with all the non-diseased cases, at the whole "
    "study’s cut-offs."
)


def section(question: Question) -> Section | None:
    study = question.study
    if not study.stages:
        return None
    aucs, points = analyses.aucs(question), analyses.points(question)
    stages = sorted(study.stages, key=_in_order)
    sensitivities = {
        at.test: [points.at(at, "sensitivity", group=stage) for stage in stages] for at in points.mains
    }
    areas = {test: [aucs.get("auc", test, group=stage) for stage in stages] for test in study.tests}
    described = study.tests[: words.MOST_NAMED]
    # The extremes among tiny groups would be chance.
    large = [stage for stage in stages if study.only(group=stage).n_diseased >= FEW_CASES]
    quoted = large if len(large) > 1 else stages
    small = f"Groups with fewer than {FEW_CASES} diseased cases are given in the table only."
    said = [
        _extremes(test, quoted, sensitivities.get(test, []), areas[test] * (not study.is_yes_no(test)))
        for test in described
    ]
    quotes = [one for test in described for one in (*sensitivities.get(test, ()), *areas[test])]
    blocks: list[Block] = [Paragraph(paragraph(small * (quoted != stages), *said)), EXPLORATORY]
    blocks += [
        *_table(study, sensitivities, areas, points),
        *_others(study, points),
        *_contrasts(aucs, points),
    ]
    return Section("Groups of the disease", blocks, notes=(_STAGED,), quotes=quotes, supplies=("17", "21a"))


def _in_order(stage: str) -> tuple[bool, list[str]]:
    """Alphabetical, which suits I, IIA, IIB, III and IV; but 2 comes before 10."""
    return stage == NO_GROUP, [
        part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", stage)
    ]


def _extremes(test: str, stages: list[str], sensitivities: list[Row], areas: list[Row]) -> str:
    def span(name: str, rows: list[Row], *, counts: bool = False) -> str:
        known = ranked(one for one in rows if one.group in stages)
        ends = [
            words.point(one) + f" ({words.fraction(one)})" * counts + f" in “{one.group}”"
            for one in known[:1] + known[1:][-1:]
        ]
        if len(known) > 2:
            return f"{name} ranged from {' to '.join(ends)}"
        return f"{name} was {' and '.join(ends)}" * bool(ends)

    clauses = filter(None, [span("sensitivity", sensitivities, counts=True), span("the AUC", areas)])
    return f"For {named(test)}, {said}." if (said := "; ".join(clauses)) else ""


def _table(
    study: Study, sensitivities: dict[str, list[Row]], areas: dict[str, list[Row]], points: OperatingPoints
) -> list[Table]:
    cutoffs = [
        f"{words.cutoff(at.text, at.test)} for {named(at.test)}" for at in points.mains if at.origin != YES_NO
    ]
    note = paragraph(
        f"Values are followed by the {ci(points.level)}. Each AUC is against all the non-diseased cases.",
        f"A result was positive if {listing(cutoffs)}." * bool(cutoffs),
        "A cut-off chosen from the data flatters sensitivity." * any(at.from_data for at in points.mains),
    )
    lines = [
        {
            "Test": words.heading(test) * (len(study.tests) > 1 and not i),
            "Group": str(area.group),
            "Sensitivity": words.counted(sensitivities[test][i]) if test in sensitivities else "",
            "AUC": "" if study.is_yes_no(test) else words.cell(area),
        }
        for test in study.tests
        for i, area in enumerate(areas[test])
    ]
    return [
        replace(one, fold=False) for one in table("Accuracy in each group of the disease.", lines, note=note)
    ]


def _others(study: Study, points: OperatingPoints) -> list[Table]:
    """Specificity, if the non-diseased are in several groups too."""
    lines = [
        {"Test": words.heading(at.test), "Group": group, "Specificity": words.counted(one)}
        for at in points.mains
        for group in study.groups
        if 0 < (one := points.at(at, "specificity", group=group)).n < points.at(at, "specificity").n
    ]
    return table(f"Specificity in each group, with {ci(points.level)}s and counts.", lines, fold=True)


def _contrasts(aucs: Results, points: Results) -> list[Table]:
    changes = [
        one
        for one in (*points.quoted, *aucs.quoted)
        if isinstance(one.group, Versus) and not isinstance(one.test, Versus) and one.exists
    ]
    lines = [
        {
            "Test": words.heading(one.test),
            "Measure": words.title(one.measure),
            "Groups": "“{}” minus “{}”".format(*one.group),
            f"Difference ({ci(aucs.level)})": words.cell(one),
            **p_cells(one),
        }
        for one in changes
    ]
    return table("Differences between the groups.", lines, note=notes_on(aucs, changes), fold=True)

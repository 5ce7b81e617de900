"""How often each rating meant disease, and the grey zone between a rule-out and a rule-in."""

from typing import Any, NamedTuple

import numpy as np

from rocnb.analysis.cutoffs import TARGETS
from rocnb.analysis.operating_points import DECLARED, OperatingPoints, Point
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Sample
from rocnb.measures import Format, declare
from rocnb.report import words
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.tables import table
from rocnb.sections import analyses
from rocnb.stats.estimate import Bools, Estimate
from rocnb.stats.strata import stratum
from rocnb.study import Scale
from rocnb.text import capital, ci, named, paragraph

OF_CASES = declare("share_of_cases", "share of cases", Format.PERCENT)
WITH_DISEASE = declare("share_diseased", "share with the disease", Format.PERCENT)
RATIO = declare("likelihood_ratio", "likelihood ratio", Format.RATIO)
_MOST_CATEGORIES = 11


class Band(NamedTuple):
    name: str
    of_cases: Row
    with_disease: Row
    ratio: Row


def section(question: Question) -> Section | None:
    """A test with two cut-offs is main text."""
    study, level, points = question.study, question.level, analyses.points(question)
    blocks: list[Block] = []
    rows, quotes = [], []
    for test in study.tests:
        sample, ends = Sample.of(study, test), _ends(points, test)
        rated = _categories(sample, study.scale(test), test, level)
        zoned = _zones(sample, *ends, level) if ends else []
        if not (rated or zoned):
            continue
        said = paragraph(_trend(test, rated) if rated else "", _grey(*ends, zoned, level) if ends else "")
        blocks.append(Paragraph(said, fold=not ends))
        name = named(test)
        blocks += _table(f"Results in each category of {name}.", "Category", rated, level, fold=not ends)
        blocks += _table(f"Results in each zone of {name}.", "Zone", zoned, level, fold=bool(rated))
        rows += [one for _, *own in (*rated, *zoned) for one in own]
        quotes += [one for _, *own in zoned for one in own]
    if not rows:
        return None
    results, place = Results(tuple(rows), level=level), placed(False, bool(quotes))
    return Section("Results by category", blocks, results, place=place, quotes=quotes)


def _categories(sample: Sample, scale: Scale, test: str, level: float) -> list[Band]:
    """Least suspicious first. A measurement has none, and a list of its values would list the patients."""
    scores = sample.curve.scores.tolist()
    rated = len(scores) <= min(_MOST_CATEGORIES, len(sample) / 4) or all(x in scale.words for x in scores)
    if len(scores) < 3 or not rated or scale.risk:
        return []
    return [_band(sample, sample.score == x, level, test, category=scale.label(x)) for x in scores]


def _zones(sample: Sample, low: Point, high: Point, level: float) -> list[Band]:
    """Ruled out under the `low` cut-off, ruled in from the `high` one, and the grey zone between."""
    zone, names = np.digitize(sample.score, [low.cutoff, high.cutoff]), ("rule-out", "grey", "rule-in")
    return [_band(sample, zone == place, level, low.test, zone=name) for place, name in enumerate(names)]


def _band(sample: Sample, inside: Bools, level: float, test: str, **setting: Any) -> Band:
    found, n = stratum(sample.truth, inside, sample.cluster, level=level), int(inside.sum())
    empty, (name,) = Estimate.missing("no results in this band"), setting.values()
    return Band(
        name,
        row(OF_CASES, found.of_cases, n=len(sample), test=test, **setting),
        row(WITH_DISEASE, found.with_disease if n else empty, n=n, test=test, **setting),
        row(RATIO, found.likelihood_ratio if n else empty, n=len(sample), test=test, **setting),
    )


def _ends(points: OperatingPoints, test: str) -> tuple[Point, Point] | None:
    """The outermost of the author's cut-offs; or else those for a target sensitivity and specificity."""
    own = sorted((at for at in points.points if at.test == test), key=lambda at: at.cutoff)
    if len(declared := [at for at in own if at.origin == DECLARED]) > 1:
        return declared[0], declared[-1]
    targeted = [at for at in own if at.origin in TARGETS.values()]
    if [at.origin for at in targeted] == [TARGETS["sensitivity"], TARGETS["specificity"]]:
        return targeted[0], targeted[1]
    return None


def _share(band: Band) -> str:
    return f"{words.point(band.with_disease)} ({words.fraction(band.with_disease)})"


def _trend(test: str, rated: list[Band]) -> str:
    first, *_, last = rated
    return (
        f"For {named(test)}, the share with the disease was {_share(first)} in the least suspicious category "
        f"(“{first.name}”) and {_share(last)} in the most (“{last.name}”)."
    )


def _grey(low: Point, high: Point, zoned: list[Band], level: float) -> str:
    out, (_, inside, diseased, _), within = zoned
    where = (
        f"The grey zone of {named(low.test)}, positive at {words.cutoff(low.text, low.test)} but not at "
        f"{words.cutoff(high.text, high.test)}, held"
    )
    if not diseased.exists:
        return f"{where} no cases."
    sides = [
        f"{_share(band)} of those ruled {how}"
        for band, how in ((out, "out"), (within, "in"))
        if band.with_disease.exists
    ]
    return paragraph(
        f"{where} {diseased.n:,} of {inside.n:,} cases ({words.point(inside)}).",
        f"Of these, {words.stated(diseased, level, counts=True)} had the disease"
        + f", against {' and '.join(sides)}" * bool(sides)
        + ".",
        "These cut-offs were chosen from the same data, which flatters them." * low.from_data,
    )


def _table(caption: str, kind: str, bands: list[Band], level: float, *, fold: bool) -> list[Table]:
    lines = [
        {
            kind: capital(name) if kind == "Zone" else name,
            "Cases": f"{diseased.n:,} ({words.point(inside)})",
            "Share with the disease": words.counted(diseased),
            "Likelihood ratio": words.cell(ratio),
        }
        for name, inside, diseased, ratio in bands
    ]
    note = (
        f"Estimates are followed by the {ci(level)}. The likelihood ratio is how much a result in that "
        f"{kind.lower()} multiplies the odds of the disease."
    )
    return table(caption, lines, note=note, fold=fold)

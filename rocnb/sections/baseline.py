"""A paper's Table 1: the characteristics named with --describe, by reference standard."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import floor, isnan, log10
from typing import Any

import numpy as np

from rocnb.analysis.baseline import FEWEST, Classes, Part, Summary, describe, tabulated
from rocnb.analysis.results import Results, Row, row
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.naming import category, column
from rocnb.report.outline import PARTICIPANTS
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.stats.baseline import DRAWS
from rocnb.stats.estimate import Estimate
from rocnb.stats.notes import Note
from rocnb.study import Covariate, Study
from rocnb.styles import voice
from rocnb.text import (
    NOT_ESTIMABLE,
    capital,
    interval,
    labelled,
    listing,
    number,
    p_value,
    paragraph,
    percent,
)

_TESTS = {
    "mann-whitney": "the Mann–Whitney test",
    "fisher": "Fisher’s exact test",
    "fisher drawn": "Fisher’s exact test",
    "clustered": "a score test that allows for clustering (Boos, 1992)",
}
_DRAWN = Note(
    detail=f"Where the possible tables were too many to list, Fisher’s test drew {DRAWS:,} of them."
)
_AMONG = {"everyone": "all", "diseased": "diseased", "non_diseased": "non-diseased"}
_INDENT = "\u2003"


def section(question: Question) -> Section | None:
    if not isinstance(study := question.data, Study) or not study.described:
        return None
    whole, split = replace(study.whole, described=study.described), study.split
    whole = replace(whole, covariates={name: tabulated(whole.covariates[name]) for name in study.described})
    sets = {"development": ~split.held_out, "validation": split.held_out} if split else None
    parts = describe(whole, study.described, sets, seed=question.settings.seed)
    blocks: list[Block] = [Paragraph(_typical(whole, parts)), _table(whole, parts)]
    used = [one.test for part in parts for one in _every(part) if not isnan(one.p)]
    tests = listing(dict.fromkeys(_TESTS[test] for test in used))
    notes = [Note(methods=f"Characteristics were compared by {tests}.")] if used else []
    results = Results(tuple(one for part in parts for one in _rows(whole, part)))
    notes += [_DRAWN] * ("fisher drawn" in used)
    supplies = [
        "20",
        *["TRIPOD+AI 20b"] * bool(study.models),
        *["TRIPOD+AI 20c"] * bool(study.models and split),
    ]
    return Section(PARTICIPANTS, blocks, results, place=Place.PARTICIPANTS, notes=notes, supplies=supplies)


def _typical(study: Study, parts: list[Part]) -> str:
    """A sentence on the first measurement, which is usually age."""
    columns = {name: each for part in parts for name, each in part.columns.items()}
    for name in study.described:
        quartiles = {title: one.everyone.quartiles for title, one in columns[name].items()}
        if all(own and not isnan(own[0]) for own in quartiles.values()):
            digits = _decimals(study.covariates[name])
            said: list[str] = []
            for title, own in quartiles.items():
                low, median, high = (number(value, digits) for value in own)
                spread = f"({'' if said else 'interquartile range '}{interval(low, high)})"
                said.append(paragraph(median, _unit(name), spread, title and f"in the {title} set"))
            # A heading such as "Age" is an ordinary word, but "PSA" is not.
            noun = re.sub(r"^[A-Z][a-z ]+(?=\(|$)", lambda word: word[0].lower(), column(name))
            return f"The median {noun} was {listing(said)}."
    return "Characteristics were tabulated by reference standard."


def _table(study: Study, parts: list[Part]) -> Table:
    titles = list(parts[0].sizes)
    kinds = list(_AMONG)[len(titles) > 1 :]  # two sets leave no room for totals
    columns, rows = ["Characteristic"], []
    for title in titles:
        columns += [capital(f"{title} set, " * bool(title) + _AMONG[kind]) for kind in kinds]
        columns.append(f"{voice().style.p} value")

    def line(name: str, cells: list[list[str]], p: list[str] | None = None) -> list[str]:
        return [
            name,
            *(cell for own, last in zip(cells, p or [""] * len(cells), strict=True) for cell in (*own, last)),
        ]

    for part in parts:
        sizes = [
            [f"{n:,}" for n in (ill + well, ill, well)[-len(kinds) :]] for ill, well in part.sizes.values()
        ]
        rows.append(line("Number of patients" if part.per_patient else "Number of cases", sizes))
        for name, by_set in part.columns.items():
            covariate, unit = study.covariates[name], _unit(name)
            sets: list[list[Summary]] = [[getattr(one, kind) for kind in kinds] for one in by_set.values()]
            heading = labelled(name) if labelled(name) != name else capital(column(name))
            p = [NOT_ESTIMABLE if isnan(one.p) else p_value(one.p) for one in by_set.values()]
            digits = _decimals(covariate)
            cells = [[_quartiles(one, digits) for one in own] for own in sets]
            rows.append(line(heading + f" ({unit})" * bool(unit), cells, p))
            for place, level in enumerate(covariate.levels):
                shares = [[_share(one, place) for one in own] for own in sets]
                rows.append(line(_INDENT + category(study, name, level), shares))
            if any(one.missing for own in sets for one in own):
                rows.append(line(f"{_INDENT}Missing", [[f"{one.missing:,}" for one in own] for own in sets]))
    levels = [bool(study.covariates[name].levels) for name in study.described]
    forms = ["medians (interquartile range)"] * (not all(levels)) + ["numbers (% of those known)"] * any(
        levels
    )
    few = any(cell == NOT_ESTIMABLE for cells in rows for cell in cells)
    note = paragraph(
        f"Values are {listing(forms, word='or')}.",
        f"Each {voice().style.p} value compares those with and without the disease.",
        "A patient counts as having the disease if any of their cases did." * parts[0].per_patient,
        f"A dash means too few values; quartiles need {FEWEST}." * few,
    )
    return Table("Characteristics by reference standard.", columns, rows, note)


def _quartiles(one: Summary, digits: int) -> str:
    if not one.quartiles:
        return ""
    low, median, high = (number(value, digits) for value in one.quartiles)
    return NOT_ESTIMABLE if median == NOT_ESTIMABLE else f"{median} ({interval(low, high)})"


def _share(one: Summary, place: int) -> str:
    n = one.counts[place]
    if not one.known:
        return NOT_ESTIMABLE
    near_an_end = 0 < min(n, one.known - n) < 0.01 * one.known
    return f"{n:,} ({percent(n / one.known, int(near_an_end))})"


def _decimals(covariate: Covariate) -> int:
    """No more than the data have, nor than three figures of the median, or two of the spread, need."""
    values = covariate.values[~np.isnan(covariate.values)]
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
    needed = [
        figures - 1 - floor(log10(size)) for figures, size in ((3, abs(median)), (2, high - low)) if size
    ]
    most = max([0, *needed])
    return next(
        (digits for digits in range(most) if np.allclose(values, values.round(digits), 1e-9, 0)), most
    )


def _unit(name: str) -> str:
    return voice().units.get(labelled(name), "")


def _every(part: Part) -> Iterator[Classes]:
    return (one for by_set in part.columns.values() for one in by_set.values())


def _rows(study: Study, part: Part) -> Iterator[Row]:
    for name, by_set in part.columns.items():
        for title, classes in by_set.items():
            where = {"column": name} | ({"set": title} if title else {})
            for kind, among in _AMONG.items():
                one: Summary = getattr(classes, kind)
                named = zip(("lower_quartile", "median", "upper_quartile"), one.quartiles, strict=False)
                counted = zip(study.covariates[name].levels, one.counts, strict=True)
                found: list[tuple[str, float, dict[str, Any]]]
                found = [(measure, value, {}) for measure, value in named if not isnan(value)]
                found += [("count", n, {"value": level}) for level, n in counted]
                for measure, value, more in found:
                    estimate = Estimate(value, method="observed")
                    yield row(f"baseline_{measure}", estimate, n=one.known, **where, among=among, **more)
            if not isnan(classes.p):
                tested = Estimate(classes.p, p=classes.p, method=classes.test)
                yield row("baseline_test", tested, n=classes.everyone.known, **where)

"""Several findings in the same cases: each by itself, adjusted for their number, and their average."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import isnan, nan

import numpy as np

from rocnb.analysis import over_findings
from rocnb.analysis.algorithms import (
    FEW_READERS,
    READERS,
    algorithm_alone,
    beside_readers,
    on_common_cases,
    readers_alone,
    sides,
)
from rocnb.analysis.classification import AVERAGE_PRECISION, F1, of_each
from rocnb.analysis.compare import compare, compare_rates
from rocnb.analysis.comparisons import HOLM, with_holm
from rocnb.analysis.matching import MATCHED
from rocnb.analysis.panel import has_findings, held_fixed, independent, shortage
from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.versus_readers import versus_readers
from rocnb.errors import InputError
from rocnb.stats.estimate import Estimate
from rocnb.stats.notes import Note
from rocnb.stats.over_findings import FEWEST
from rocnb.study import Study
from rocnb.text import listing

TOO_RARE = f"fewer than {FEWEST} cases with the finding, or without it"
_INCOMPLETE = "too few results from some test, reader or algorithm"
_ACROSS = Note(methods="That adjustment covered all the findings, for each measure.")
_ONLY_AVERAGED = (AVERAGE_PRECISION, "ppv", "npv", F1)  # over readers; no other analysis gives them
_KEPT = ("auc", *RATES, MATCHED, "matched_sensitivity")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ByFinding(Results):
    """The rows with no finding are the averages."""

    parts: dict[str, Study]  # the findings that could be analysed
    left_out: dict[str, str]  # the others, and why
    each: dict[str, Results]  # their rows, as if each were the only finding
    overall: Results  # the averages; or the rows of the only finding that could be analysed
    fixed: str

    @property
    def first(self) -> Study:
        """Any finding's study, for the names of its tests and readers."""
        return next(iter(self.parts.values()))


def apart(study: Study) -> tuple[dict[str, Study], dict[str, str]]:
    """Each finding that can be analysed, as a study; and for each other, the reason."""
    assert study.findings
    parts, left_out = {}, {}
    for name in study.findings.names:
        part = study.of_finding(name)
        if reason := _unfit(part, study):
            left_out[name] = reason
        else:
            parts[name] = on_common_cases(part)
    if not parts:
        raise InputError(
            f"No finding can be analysed: each has {listing(dict.fromkeys(left_out.values()), word='or')}.\n"
            "Check --finding and --truth. For a small study of one finding, choose it with --where."
        )
    return parts, left_out


def _unfit(part: Study, whole: Study) -> str:
    if min(independent(part, np.flatnonzero(part.truth == side)) for side in (True, False)) < FEWEST:
        return TOO_RARE
    names = [(one.tests, one.algorithms, min(len(one.humans), 2)) for one in (part, whole)]
    if names[0] != names[1]:
        return _INCOMPLETE
    try:
        studies = sides(on_common_cases(part))
        short = any(
            shortage(one) or shortage(one.decided) or one.decided.tests != one.tests for one in studies
        )
    except (InputError, ValueError):  # no case in common, or no call at all
        short = True
    return _INCOMPLETE * short


def by_finding(study: Study, *, level: float = 0.95, fixed: str | None = None, seed: int = 1) -> ByFinding:
    """Each finding's accuracy and comparisons, and their unweighted average, allowing for the shared cases.

    The study is read with `finding=`. For each measure, p-values are adjusted across all the findings. One
    that is too rare has rows with no estimate, and is left out of the average.
    """
    if not has_findings(study):
        raise InputError("This analysis needs several findings.\nRead the study with finding=.")
    parts, left_out = apart(study)
    first = next(iter(parts.values()))
    held = held_fixed(readers_alone(first), fixed, few=FEW_READERS if first.algorithms else 2)
    rows = _adjusted(
        one.but(finding=name) for name, part in parts.items() for one in _of_one(part, level, held, seed)
    )
    each = {
        name: Results(tuple(one.but(finding="") for one in rows if one.finding == name), level=level)
        for name in parts
    }
    whole = [part.ungrouped for part in parts.values()]
    means = tuple(_averages(whole, level, held, seed)) if len(parts) > 1 else ()
    wanted = dict.fromkeys((one.measure, one.test) for one in rows if one.is_overall)
    for name, reason in left_out.items():
        n = len(study.of_finding(name).truth)
        rows += [
            row(measure, Estimate.missing(reason), n=n, test=test, finding=name) for measure, test in wanted
        ]
    overall = Results(means, level=level) if means else next(iter(each.values()))
    return ByFinding(
        (*means, *rows), level=level, parts=parts, left_out=left_out, each=each, overall=overall, fixed=held
    )


def _of_one(part: Study, level: float, fixed: str, seed: int) -> Iterator[Row]:
    found: Iterable[Row]
    if part.algorithms:
        found = versus_readers(part, level=level, fixed=fixed if len(part.humans) > 1 else None, seed=seed)
    else:
        areas = compare(part, level=level, fixed=fixed) if part.has_curve else ()
        found = chain(areas, compare_rates(part, level=level, fixed=fixed))
    yield from (one for one in found if one.measure in _KEPT)
    for side in sides(part):
        if len(side.readers) > 1:
            yield from over_findings.averages([side], _ONLY_AVERAGED, level=level, fixed=fixed)
        yield from of_each(side if len(side.readers) > 1 else replace(side, readers=("",)), level)


def _averages(parts: Sequence[Study], level: float, fixed: str, seed: int) -> Iterator[Row]:
    changes, heights = [], []
    if not parts[0].algorithms:
        changes = over_findings.differences(parts, level=level, fixed=fixed)
    for name in parts[0].algorithms:
        rated, called = (
            [beside_readers(one, name) for one in each] for each in (parts, [x.decided for x in parts])
        )
        scored = all(algorithm_alone(part, name).has_curve for part in parts)
        if scored and all(pair.threshold(READERS) is not None for pair in called):
            if not set.intersection(*(set(pair.readers) for pair in called)):
                raise InputError(
                    "No reader judged every finding, so the findings cannot be averaged.\n"
                    "Report each set of findings that the same readers judged, with --where."
                )
            matching = over_findings.MatchingOver.of(called, level, fixed, seed)
            changes += matching.average()
            heights += [one for one in matching.usual() if one.measure in _KEPT]
        for pairs, measures in ((rated, ("auc",) if scored else ()), (called, RATES)):
            changes += over_findings.differences(pairs, measures, level=level, fixed=fixed)
    yield from chain(with_holm(changes), heights)
    for side in zip(*map(sides, parts), strict=True):
        yield from over_findings.averages(side, level=level, fixed=fixed)


def _adjusted(rows: Iterable[Row]) -> list[Row]:
    """Each measure's comparisons are one family across the findings, in place of a family within each."""
    changes, others = [], []
    for one in rows:
        if not (one.is_overall and one.is_difference):
            others.append(one)
        elif not (one.has(HOLM) and isnan(one.p_adjusted)):  # which only repeats the adjusted p-value
            changes.append(one.but(p_adjusted=nan))
    return [*(one.noting(_ACROSS) if one.p_adjusted >= 0 else one for one in with_holm(changes)), *others]

"""A study's flow diagram: who was left out, whose results were missing, and what the tests found."""

import numpy as np
from matplotlib.axes import Axes

from rocnb.plots.flow import Stage, flow
from rocnb.plots.labels import label
from rocnb.stats.estimate import Bools, Ints
from rocnb.study import Study
from rocnb.text import capital, count, named

_MOST_TESTS = 8
NEARLY_ALL = 0.9


def participants(study: Study) -> Axes:
    intake, gaps, n = study.intake, missing_results(study), len(study.whole.truth)
    lost, unit = sum(intake.left_out.values()), "read" if len(study.readers) > 1 else "result"
    missing = [
        f"{_name(study, test)}{count(each.sum(), unit)} missing" for test, each in gaps.items() if each.any()
    ]
    analysed = [f"{'Validation set' if study.split else 'Analysed'}: {count(len(study.truth), 'case')}"]
    if len(study.readers) > 1:
        analysed.append(f"{count(len(study.score), 'read')} by {count(len(study.humans), 'reader')}")
        analysed[-1] += f" and {count(len(study.algorithms), 'algorithm')}" if study.algorithms else ""
    stages = [Stage([*analysed, *_first(missing)])]
    if study.split:
        rest = study.split.development
        aside = [f"Development set: {count(len(rest.truth), 'case')}", f"Diseased: {rest.n_diseased:,}"]
        stages.insert(
            0, Stage([f"Included: {count(n, 'case')}"], [*aside, f"Non-diseased: {rest.n_non_diseased:,}"])
        )
    if lost:
        row = "case" if intake.rows - lost == n else "row"
        reasons = [f"{capital(reason)}: {rows:,}" for reason, rows in intake.left_out.items() if rows]
        entered = [f"In the data file: {count(intake.rows, row)}"]
        stages.insert(0, Stage(entered, [f"Left out: {count(lost, row)}", *reasons]))
    classes = ("Diseased", study.truth), ("Non-diseased", ~study.truth)
    return flow(stages, [_arm(study, name, members, gaps) for name, members in classes])


def missing_results(study: Study) -> dict[str, Ints]:
    """For each test, the results that each case lacks.

    A reader owes one for every case that they saw under any test, and for all if they saw nearly all. So none
    is missing where readers, or tests, were given different cases by design.
    """
    gaps = {test: np.zeros(len(study.truth), dtype=np.intp) for test in study.tests}
    by_reader: dict[str, dict[str, Ints]] = {}
    for test, reader, reads in study.cells():
        by_reader.setdefault(reader, {})[test] = reads.case
    for cases in by_reader.values():
        times = np.bincount(np.concatenate(list(cases.values())), minlength=len(study.truth))
        if times.max() == 1 < len(cases):
            continue
        for test, own in cases.items():
            gaps[test] += (times > 0) | (np.mean(times > 0) >= NEARLY_ALL)
            gaps[test][own] -= 1
    for position, test in enumerate(study.tests if len(study.readers) > 1 else ()):
        done = np.bincount(study.case[study.test == position], minlength=len(study.truth)) > 0
        gaps[test] *= done | (done.mean() >= NEARLY_ALL)
    return gaps


def _arm(study: Study, name: str, members: Bools, gaps: dict[str, Ints]) -> list[str]:
    """One class of cases, and what each test has for them."""
    lines = []
    for position, test in enumerate(study.tests):
        scores, cutoff = study.score[(study.test == position) & members[study.case]], study.threshold(test)
        if len(study.readers) > 1:
            found = count(len(scores), "read")
        elif cutoff is not None:
            positive = np.count_nonzero(scores >= cutoff)
            found = f"{positive:,}\u00a0positive, {len(scores) - positive:,}\u00a0negative"
        elif len(study.score) < len(study.truth) * len(study.tests):
            found = count(len(scores), "result")
        else:
            continue
        absent = gaps[test][members].sum()
        lines.append(_name(study, test) + found + (f", {absent:,}\u00a0missing" if absent else ""))
    return [f"{name}: {np.count_nonzero(members):,}", *_first(lines)]


def _name(study: Study, test: str) -> str:
    return f"{label(named(test), 66, study.tests, lines=1)}: " if len(study.tests) > 1 else ""


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_TESTS
    return lines if rest <= 1 else [*lines[:_MOST_TESTS], f"and {rest} more tests"]

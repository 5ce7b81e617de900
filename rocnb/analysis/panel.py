"""The panel of readers: checks on the design, and each reader's value under each test with its jackknife."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan, sqrt

import numpy as np

from rocnb.errors import InputError
from rocnb.stats import arguments, metrics
from rocnb.stats.clusters import units
from rocnb.stats.estimate import Bools, Floats, Ints
from rocnb.stats.metrics import Metric, classes
from rocnb.stats.notes import Note
from rocnb.stats.obuchowski_rockette import Performance, Shifts
from rocnb.study import Study
from rocnb.text import listing, quoted

CALLED = Note(
    methods="Sensitivity and specificity came from each reader’s own yes/no decision, and areas from the "
    "ratings."
)


def panel(study: Study, *, level: float, fixed: str | None) -> Study:
    """The study's human readers, having refused what no reader-study analysis can take."""
    if not isinstance(study, Study):
        raise InputError(
            f"This analysis needs each case's reads, but was given {type(study).__name__}.\n"
            "Use rocnb.read on a table with a row per read. For 2x2 counts, use rocnb.summary_roc."
        )
    if has_findings(study):
        raise InputError(
            "The study has several findings, which must not be pooled.\n"
            'Use rocnb.by_finding, or choose one with study.of_finding("NAME").'
        )
    arguments.confidence(level)
    if fixed is not None and str(fixed) not in ("readers", "cases", "none"):
        raise InputError(f'fixed is {fixed!r}. Give "readers", "cases" or "none", or leave it out.')
    if not study.humans:
        raise InputError("Every reader is named as an algorithm.\nLeave out --ai to compare them as readers.")
    study = study.only(readers=study.humans) if study.algorithms else study
    if len(study.readers) == 1 and fixed == "cases":
        who = f"only reader {study.readers[0]}" if study.readers[0] else "no readers"
        raise InputError(
            f"With cases fixed, the readers must be random, but the study has {who}.\nLeave out --fixed."
        )
    return study


def shortage(study: Study, metric: Metric = metrics.empirical_auc) -> list[str]:
    """What each reader lacks, under each test, for this metric and its jackknife."""
    lines, unit = [], "case" if study.cluster is None else "cluster"
    used = np.zeros((len(study.tests), len(study.readers)), dtype=bool)
    used[study.test, study.reader] = True
    for test, reader, reads in study.cells():
        for diseased in classes(metric):
            n = independent(study, reads.case[reads.truth == diseased])
            if n < 2:
                kind = f"{'' if diseased else 'non-'}diseased {unit}"
                has = f"only 1 {kind}" if n else f"no {kind}s"
                lines.append(
                    f"reader {reader} has {has} under test {test}" if reader else f"{test} has {has}"
                )
    if len(study.readers) > 1:
        alone = np.flatnonzero(used.sum(axis=1) == 1)
        lines += [f"test {study.tests[i]} has only reader {study.readers[used[i].argmax()]}" for i in alone]
    return lines


def users_of_both(study: Study, reference: str, new: str) -> Study | None:
    """The two tests with the readers who used both, if two or more did and others did not.

    Comparing every reader's average would confuse the tests with who used them.
    """
    used = [
        {name for name in study.readers if len(study.reads(test, name).case)} for test in (reference, new)
    ]
    both = tuple(name for name in study.readers if name in used[0] & used[1])
    return study.only(tests=(reference, new), readers=both) if 1 < len(both) < len(study.readers) else None


def require_cases(study: Study, metric: Metric = metrics.empirical_auc) -> None:
    if lines := shortage(study, metric):
        more = [f"and {len(lines) - 10:,} more"] if len(lines) > 10 else []
        whose = "reader's" if len(study.readers) > 1 else "test's"
        raise InputError(
            "\n  ".join(["There are too few cases for this analysis:", *lines[:10], *more])
            + "\nAt least two diseased and two non-diseased are needed each time. Add the missing rows, or"
            f" remove all of that {whose} rows."
        )


def analysable(group: Study, whole: Study, fixed: str | None, metric: Metric = metrics.empirical_auc) -> bool:
    """Whether one group has every test, and enough cases and readers, to be analysed as the whole is."""
    nothing_random = len(group.readers) == 1 and fixed == "cases"
    return group.tests == whole.tests and not nothing_random and not shortage(group, metric)


def held_fixed(study: Study, fixed: str | None, *, few: int = 2) -> str:
    """What the model takes as fixed: "readers", "cases" or "none".

    No published method generalises from a `few` readers, so they are fixed unless the user says otherwise.
    """
    if len(study.readers) == 1:
        return "readers"
    return fixed or ("readers" if len(study.readers) <= few else "none")


def discordant(study: Study, metric: Metric, new: str, reference: str) -> int:
    """The cases on which any reader's results under two tests differ, among those that count."""
    differs = np.zeros(len(study.truth), dtype=bool)
    for reader in study.readers:
        a, b = study.reads(new, reader), study.reads(reference, reader)
        if len(a.case) != len(b.case) or (a.case != b.case).any():
            return len(study.truth)
        differs[a.case[a.score != b.score]] = True
    return int((differs & counted(study.truth, metric)).sum())


def counted(truth: Bools, metric: Metric) -> Bools:
    """Which of these cases the metric rests on."""
    return np.where(truth, True in classes(metric), False in classes(metric))


def independent(study: Study, cases: Ints) -> int:
    """How many of these different cases are independent: all of them, or one from each cluster."""
    return len(cases) if study.cluster is None else units(study.cluster[cases])


def has_findings(study: object) -> bool:
    return isinstance(study, Study) and study.findings is not None and len(study.findings.names) > 1


def has_calls(study: Study) -> bool:
    """Whether every test gives a yes or a no: by its nature, by a call, or at a stated cut-off."""
    study = study.decided
    return all(study.threshold(test) is not None for test in study.tests)


def calls(study: Study) -> Study:
    """The study with each score replaced by 1 for positive and 0 for negative."""
    study = study.decided
    if lacking := [test for test in study.tests if study.threshold(test) is None]:
        raise InputError(
            f"This analysis needs yes/no results, but there is no cut-off for {quoted(lacking)}.\n"
            f"Give the one that was chosen in advance, for example: --threshold {lacking[0]}=3"
        )
    cutoffs = np.array([study.threshold(test) for test in study.tests])
    return replace(study, score=(study.score >= cutoffs[study.test]).astype(float))


def cutoff_rule(study: Study) -> str:
    """What counted as positive: "≥ 3", or "≥ 3 for A and ≥ 4 for B"."""
    study = study.decided
    rules = {test: study.scale(test).rule(study.threshold(test) or 0.0) for test in study.tests}
    same = len(set(rules.values())) == 1
    return rules[study.reference] if same else listing(f"{rule} for {test}" for test, rule in rules.items())


def performance(study: Study, *measures: Metric) -> Performance:
    """Every reader's value under every test, by each metric in turn, with jackknife covariances."""
    tests, readers = ({name: i for i, name in enumerate(names)} for names in (study.tests, study.readers))
    values = np.full((len(measures) * len(tests), len(readers)), nan)
    cells = {}
    for position, metric in enumerate(measures):
        among = counted(study.truth, metric)
        k = independent(study, np.flatnonzero(among))
        for test, reader, reads in study.cells():
            cell = position * len(tests) + tests[test], readers[reader]
            values[cell], left_out = metric(reads.truth, reads.score)
            used = among[reads.case]
            assert not np.isnan(left_out[used]).any(), "a metric of one class must be marked with `of_class`"
            unit, shift = _by_unit(study, reads.case[used], left_out[used] - values[cell])
            shift *= sqrt((k - 1) / k)
            cells[cell] = Shifts(unit, shift, float(shift.sum()) / sqrt(k))
    return Performance.from_jackknife(values, cells)


def _by_unit(study: Study, cases: Ints, shift: Floats) -> tuple[Ints, Floats]:
    """From the shift as each case is left out, the shift as each whole cluster is.

    It is exact for a proportion, and for an AUC unless a cluster holds both classes; then it omits only the
    pairs of cases within that cluster.
    """
    if study.cluster is None:
        return cases, shift
    clusters, member = np.unique(study.cluster[cases], return_inverse=True)
    truth = study.truth[cases].astype(np.intp)
    in_class, kind = np.bincount(truth)[truth], 2 * member + truth
    scaled = shift * (in_class - 1) / (in_class - np.bincount(kind)[kind])
    return clusters, np.bincount(member, scaled).astype(float)


def side_by_side(study: Study, groups: Sequence[str]) -> Study:
    """These groups' reads, with each test in each group as a test of its own, group by group."""
    assert study.group is not None
    place = np.full(len(study.groups), -1)
    place[[study.groups.index(name) for name in groups]] = range(len(groups))
    test = place[study.group] * len(study.tests) + study.test
    order = np.flatnonzero(test >= 0)
    order = order[np.argsort(test[order], kind="stable")]
    tests = tuple(map(str, range(len(groups) * len(study.tests))))
    return replace(study.taking(order), test=test[order], tests=tests, group=None, groups=()).compacted()

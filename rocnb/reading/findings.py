"""--finding: several findings for each case, each with its own truth, and perhaps its own cut-offs."""

from copy import copy
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading.cells import key
from rocnb.reading.column import Labels
from rocnb.reading.layout import Layout
from rocnb.reading.options import typed
from rocnb.reading.owners import agreed
from rocnb.reading.scales import Declared
from rocnb.reading.scores import Scores
from rocnb.study import Findings, Scale, Study, find
from rocnb.text import quoted

MOST_FINDINGS = 100
Scales = dict[str, dict[str, Scale]]  # by finding, and then by test or algorithm
Cutoffs = list[tuple[tuple[str, str], str]]  # the finding and the test or algorithm, or ""; the cut-off


def take_cutoffs(layout: Layout) -> Cutoffs:
    """Take from the options each --threshold that names a finding: "AF=0.4", or "network:AF=0.4"."""
    if not (column := layout.columns.get("finding")):
        return []
    if len(names := column.labels.names) > MOST_FINDINGS:
        raise InputError(
            f'Column "{column.name}" holds {len(names):,} different values, and a report takes at most '
            f"{MOST_FINDINGS} findings.\n--finding should name the column that says what each row looks for."
        )
    by_key = {key(name): name for name in names}

    def whose(name: str) -> tuple[str, str] | None:
        splits = [("", name), *((name[:i], name[i + 1 :]) for i, mark in enumerate(name) if mark == ":")]
        found = next(((by_key[key(one)], who.strip()) for who, one in splits if key(one) in by_key), None)
        if not found and ":" in name and layout.table.find(name) is None:
            find(splits[-1][1], tuple(names), "finding")
        return found

    return layout.options.take_cutoffs(whose)


def scales(layout: Layout, cutoffs: Cutoffs, declared: Declared, read: list[Scores]) -> Scales:
    """For each finding that has cut-offs of its own, the scales that they change."""
    if not cutoffs:
        return {}
    pools = {pool.name: (pool, scores) for pool, scores in zip(declared.pools, read, strict=True)}
    # Only a result with more than a yes or a no, and no call beside it, can want a cut-off.
    graded = tuple(
        name
        for name, (_, scores) in pools.items()
        if len(np.unique(scores.values[~np.isnan(scores.values)])) > 2
        and (name in declared.algorithms or not layout.options.call)
    )
    found: Scales = {}
    for (finding, who), cutoff in cutoffs:
        if not graded:
            raise InputError(
                f"--threshold {finding}={cutoff} does not apply, because every result is a yes or a no.\n"
                "Leave it out."
            )
        names = [find(who, graded, "graded test or algorithm")] if who else None
        for name in names or _meant(layout, declared, graded, finding, cutoff):
            pool, scores = pools[name]
            own = copy(declared)
            own.cutoffs, own.misses = {name: [cutoff]}, {}
            scale = own.scale(pool, scores)
            for miss in filter(None, chain(*own.misses.values())):
                layout.ask(miss)
            for each in (name, *pool.own_tests):
                if found.setdefault(finding, {}).setdefault(each, scale) != scale:
                    raise InputError(f'--threshold gives "{name}" two cut-offs for "{finding}".\nKeep one.')
    return found


def _meant(
    layout: Layout, declared: Declared, graded: tuple[str, ...], finding: str, cutoff: str
) -> tuple[str, ...]:
    """A cut-off that names only a finding is for the one scale there is, which the readers' tests share."""
    one_column = len(layout.results) == 1 or bool(layout.options.wide)
    if len(graded) == 1 or (one_column and set(graded).isdisjoint(declared.algorithms)):
        return graded
    raise InputError(
        f"--threshold {finding}={cutoff} does not say whose cut-off it is: {quoted(graded, word='or')}.\n"
        f"Name both, for example: --threshold {typed(f'{graded[-1]}:{finding}={cutoff}')}"
    )


def attach(study: Study, layout: Layout, first: Codes, subject: Labels | None, by_finding: Scales) -> Study:
    """The study, knowing each case's finding and subject. `first` is each case's first row."""
    finding, names = pd.factorize(layout.columns["finding"].labels.of(first))
    if len(names) == 1:
        layout.notes.append(f'The only finding was "{names[0]}".')
        return replace(study, scales={**study.scales, **by_finding.get(names[0], {})})
    subjects = pd.factorize(subject.codes[first] if subject else first)[0]
    findings = Findings(tuple(names), finding, subjects, study.cluster, by_finding)
    if study.cluster is not None:
        agreed(subjects, study.cluster, layout.columns["cluster"][first], "cluster")
    return replace(study, findings=findings, cluster=findings.unit)

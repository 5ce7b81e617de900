"""How the CPU time of each public analysis grows with ten times the work."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import rocnb
from benchmarks.speed import Line, fastest
from rocnb.simulate import Population, table

READERS, CASES = 12, 3000


def _study(readers: int, cases: int, cuts: tuple[float, ...] = (), seed: int = 5) -> Any:
    truth = Population({"old": 0.75, "new": 0.8}, cuts=cuts)
    return truth.study(readers=readers, diseased=cases // 3, non_diseased=2 * cases // 3, seed=seed)


def _algorithm(readers: int, cases: int) -> Any:
    reads = table(_study(readers + 1, cases)).query("test == 'old'").drop(columns="test")
    ai = reads.reader == reads.reader.iloc[0]
    scores = np.where(ai, reads.score, reads.score > 0.8)
    return rocnb.read(reads.assign(reader=reads.reader.mask(ai, "AI"), score=scores))


def _findings(readers: int, cases: int) -> Any:
    each = [table(_ratings(readers, cases, seed=seed)).assign(finding=f"F{seed}") for seed in range(2)]
    return rocnb.read(pd.concat(each), finding="finding")


_ratings, _calls = partial(_study, cuts=(0.3, 0.6, 0.8, 0.95)), partial(_study, cuts=(0.8,))
WORK: dict[str, tuple[Callable[[int, int], Any], Callable[[Any], object]]] = {
    "read": (lambda *size: table(_ratings(*size)), rocnb.read),
    "compare_calls": (_calls, rocnb.compare_calls),
    "compare_fitted": (_ratings, partial(rocnb.compare_fitted, model="proper")),
    "net_benefit": (_calls, partial(rocnb.net_benefit, weight=3, prevalence=0.1)),
    "summary_roc": (_calls, rocnb.summary_roc),
    "agreement": (_ratings, rocnb.agreement),
    "by_finding": (_findings, rocnb.by_finding),
    "versus_readers": (_algorithm, partial(rocnb.versus_readers, ai="AI")),
    "explorers.threshold": (_study, lambda study: rocnb.explorers.threshold(study).html()),
}


def _seconds(name: str, readers: int, cases: int) -> float:
    make, work = WORK[name]
    fresh = [make(readers, cases) for _ in range(2)]  # so that neither run profits from the other's cache
    return fastest(lambda: work(fresh.pop()), len(fresh), time.process_time)


def lines() -> Iterator[Line]:
    for name in WORK:
        small = _seconds(name, READERS, CASES)
        large = max(_seconds(name, 10 * READERS, CASES), _seconds(name, READERS, 10 * CASES))
        work = f"`rocnb.{name}`, ten times the readers or cases, the slower (CPU time)"
        yield Line(work, large, f"{READERS} readers × {CASES:,} cases", small, 15)

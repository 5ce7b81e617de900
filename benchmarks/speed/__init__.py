"""Speed and memory, each as a ratio beside a peer measured in the same run.

Each module of this package yields its measurements from `lines()`.
"""

import time
from collections.abc import Callable
from typing import NamedTuple


class Line(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    most: float  # the target: ours / theirs is at most this
    unit: str = "s"


def fastest(
    work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.perf_counter
) -> float:
    """Seconds for the quickest of several runs, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)

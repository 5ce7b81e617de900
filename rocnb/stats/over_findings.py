"""The average of a measure over several findings that were judged in the same cases.

A case is left out of every finding at once, so the variance holds the covariances between findings. The
average then goes through the Obuchowski-Rockette model as any other measure of a reader does.
"""

from collections.abc import Mapping, Sequence
from math import nan, sqrt
from typing import NamedTuple

import numpy as np

from rocnb.stats.clusters import units
from rocnb.stats.estimate import Bools, Floats, Ints
from rocnb.stats.metrics import Metric
from rocnb.stats.notes import Note
from rocnb.stats.obuchowski_rockette import Performance, Shifts

FEWEST = 5  # cases with a finding, and without it; a rarer one would weigh in the average on next to nothing
AVERAGED = Note(
    "mean over findings",
    "Findings were averaged with equal weights, with intervals that allow for their shared cases.",
)
UNCERTAIN = Note(
    detail="With readers fixed, or none, the interval for such an average used t, with the degrees of "
    "freedom of Pan and Wall (2002)."
)


class Judged(NamedTuple):
    """One reader's results for one finding under one test."""

    truth: Bools
    score: Floats
    unit: Ints  # the case, or its cluster, numbered alike for every finding


class Average(NamedTuple):
    performance: Performance
    shifts: Mapping[tuple[int, int], Shifts]  # by test and reader

    def degrees(self, reader: int | None = None) -> float:
        """Of freedom for the variance of a one-test mean over fixed readers, or of one reader's own.

        Where a test is very accurate, a few hard cases carry the variance, and it is then itself uncertain.
        So the degrees are 2v² over the variance of the estimate v (Pan and Wall, 2002).
        """
        own = [one for (_, whose), one in self.shifts.items() if reader in (None, whose)]
        _, unit = np.unique(np.concatenate([one.unit for one in own]), return_inverse=True)
        squares = np.bincount(unit, np.concatenate([one.shift for one in own])) ** 2
        most, spread = max(len(squares) - 1, 1), len(squares) * squares.var()
        return float(min(2 * squares.sum() ** 2 / spread, most)) if spread else most


def averaged(cells: Mapping[tuple[int, int], Sequence[Judged]], metric: Metric) -> Average:
    """Each finding counts equally. The keys are test and reader; each has an entry for every finding."""
    values, shifts = np.full(np.max(list(cells), axis=0) + 1, nan), {}
    for cell, findings in cells.items():
        each, unit, shift = zip(*(_jackknife(one, metric) for one in findings), strict=True)
        values[cell] = np.mean(each)
        shifts[cell] = Shifts(np.concatenate(unit), np.concatenate(shift) / len(findings), 0.0)
    return Average(Performance.from_jackknife(values, shifts), shifts)


def _jackknife(one: Judged, metric: Metric) -> tuple[float, Ints, Floats]:
    """The value, and its shifts, whose squares sum to its variance once they are added up within units."""
    value, left_out = metric(one.truth, one.score)
    counted = ~np.isnan(left_out)
    unit, left_out = one.unit[counted], left_out[counted]
    if (k := units(unit)) < 2:
        return value, one.unit[:1], np.zeros(1)
    n = len(left_out)
    return value, unit, (left_out - left_out.mean()) * (n - 1) / n * sqrt(k / (k - 1))

"""An algorithm's sensitivity at each reader's own specificity, minus the reader's, as rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np

from rocnb.analysis.algorithms import READERS
from rocnb.analysis.panel import independent
from rocnb.analysis.results import Row, row
from rocnb.analysis.samples import RESAMPLES
from rocnb.stats.estimate import Estimate, Ints, difference
from rocnb.stats.fingerprints import fingerprints
from rocnb.stats.matched import Given, Matched, match
from rocnb.stats.notes import Note, Own
from rocnb.stats.obuchowski_rockette import Performance
from rocnb.stats.reader_intervals import floored
from rocnb.study import Study

MATCHED, AT_AVERAGE = "ai_minus_readers", "ai_minus_average_point"
_RAISED = Note("standard error raised to its floor")
_MATCHED = Note(
    methods="We took the algorithm’s sensitivity at each reader’s own specificity, and subtracted the "
    "reader’s. This measure is rocnb’s own (see the supplement).",
    own=Own(
        "An algorithm against readers",
        "The algorithm’s sensitivity at each reader’s specificity, minus that reader’s, is averaged by the "
        "Obuchowski–Rockette method with bootstrap covariances. For m diseased cases the standard error is "
        "at least √2/m, or 2/m for one reader.",
    ),
)


@dataclass(frozen=True)
class Matching:
    """The comparison at each reader's specificity, with covariances from one bootstrap of the cases."""

    pair: Study
    level: float = 0.95
    fixed: str | None = None
    seed: int = 1
    most_resamples: int = 10_000  # so that the standard error moves by under 1% with the seed

    @property
    def resamples(self) -> int:
        """Only a variance is wanted, which 200 resamples give well enough where more would be slow."""
        cheap = max(RESAMPLES, 5_000_000 // len(self.pair.truth))
        affordable = min(cheap, 200_000_000 // len(self.pair.score))
        return min(self.most_resamples, max(200, round(affordable, -2)))

    @property
    def given(self) -> Given:
        pair, cutoff = self.pair, self.pair.threshold(READERS)
        assert cutoff is not None
        score = np.empty(len(pair.truth))
        score[pair.case[pair.test == 1]] = pair.score[pair.test == 1]
        reads = (pair.reads(READERS, reader) for reader in pair.readers)
        return pair.truth, score, [(one.case, one.score >= cutoff) for one in reads]

    @property
    def least(self) -> float:
        """The error of two discordant cases: with no disagreement at all, the limits are the familiar 3/n."""
        return sqrt(2) / self._diseased(np.arange(len(self.pair.truth)))

    @cached_property
    def _matched(self) -> Matched:
        keys, rng = fingerprints(self.pair)[0], np.random.default_rng(self.seed)
        return match([self.given], keys, self.pair.cluster, resamples=self.resamples, rng=rng)

    @cached_property
    def _performance(self) -> Performance:
        gaps = self._matched.algorithm - self._matched.reader
        return Performance.from_resamples(gaps[0], gaps[1:])

    def average(self) -> list[Row]:
        plain = self._named(self._performance.contrast([1], level=self.level, fixed=self.fixed))
        # With cases fixed, only a variance of zero needs a floor.
        least = self.least if self.fixed != "cases" or plain.se == 0 else 0
        estimates = [
            *floored(plain, least, level=self.level, remark=_RAISED),
            *(self._named(one.estimate) for one in plain.checks),
        ]
        return [self._row(MATCHED, one.clipped(-1, 1)) for one in estimates]

    def usual(self) -> Iterator[Row]:
        """The algorithm's curve against the readers' average point, and the two heights that explain it."""
        found = self._matched
        gap = found.at_average - found.reader.mean(axis=1)
        method = "the usual comparison, not recommended; readers fixed"
        plain = difference(float(gap[0]), float(gap[1:].std(ddof=1)), method, level=self.level)
        yield self._row(AT_AVERAGE, self._named(plain))
        for measure, value, where in (
            ("matched_sensitivity", found.algorithm[0].mean(), "each reader's specificity, averaged"),
            ("sensitivity_at_average_point", found.at_average[0], "the readers' average specificity"),
        ):
            yield self._row(measure, Estimate(float(value), method=f"the algorithm's, at {where}"))

    def by_reader(self) -> Iterator[Row]:
        found = self._performance
        heights = self._matched.algorithm[0]
        for reader, gap, se, height in zip(
            self.pair.readers, found.values[0], found.reader_se([1]), heights, strict=True
        ):
            cases = self.pair.reads(READERS, reader).case
            plain = self._named(difference(float(gap), float(se), "this reader only", level=self.level))
            at = Estimate(float(height), method="the algorithm's, at this reader's specificity")
            gaps = floored(plain, 2 / self._diseased(cases), level=self.level, remark=_RAISED)
            names: dict[str, Any] = {"n": len(cases), "test": self.pair.tests[1], "reader": reader}
            yield from (row(MATCHED, one.clipped(-1, 1), **names) for one in gaps)
            yield row("matched_sensitivity", at, **names)

    def _named(self, estimate: Estimate) -> Estimate:
        units = "cases" if self.pair.cluster is None else "clusters"
        how = (
            f"The algorithm’s curve was interpolated linearly. Covariances came from {self.resamples:,} "
            f"bootstrap resamples of the {units}, in each of which the specificities were matched again "
            "(Efron and Tibshirani, 1993)."
        )
        bootstrap = Note(f"bootstrap of {units}, {self.resamples:,} resamples", detail=how)
        return replace(estimate, notes=(_MATCHED, *estimate.notes)).noting(bootstrap)

    def _diseased(self, cases: Ints) -> int:
        return independent(self.pair, cases[self.pair.truth[cases]])

    def _row(self, measure: str, estimate: Estimate) -> Row:
        return row(measure, estimate, n=len(self.pair.truth), test=self.pair.tests[1])

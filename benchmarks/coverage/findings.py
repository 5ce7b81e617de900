"""The average over several findings that are judged in the same cases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage import Cell, Contrast, Trial
from rocnb.analysis.algorithms import READERS
from rocnb.analysis.over_findings import MatchingOver, averages, differences
from rocnb.analysis.results import defaults
from rocnb.stats.estimate import Floats
from rocnb.stats.over_findings import FEWEST
from rocnb.study import Findings, Scale, Study

_CUT = 1.2  # of a suspicion that is standard normal without the finding
_QUANTILES = ndtri((np.arange(2000) + 0.5) / 2000)


@dataclass(frozen=True)
class Design:
    """Findings go together in a case, and so do errors in judging them: some cases are hard throughout."""

    cases: int
    prevalence: tuple[float, ...]  # by finding
    auc: tuple[float, ...]
    readers: int = 1
    gain: float = 0.0  # in separation, of the second test
    skill: float = 0.0  # the standard deviation of a reader's separation
    rated: bool = False

    @property
    def separation(self) -> Floats:
        return np.sqrt(2) * ndtri(np.array(self.auc))

    def draw(self, rng: np.random.Generator, tests: tuple[str, ...]) -> list[Study]:
        """A finding too rare to analyse would be left out, so such a study is drawn again."""
        n, k, shape = self.cases, len(self.auc), (len(tests), self.readers)
        truth = np.zeros((k, n), dtype=bool)
        while truth.sum(axis=1).min() < FEWEST:
            truth = 0.6 * rng.normal(size=n) + 0.8 * rng.normal(size=(k, n)) < ndtri(self.prevalence)[:, None]
        hard, skill = rng.normal(size=(len(tests), 1, n)), self.skill * rng.normal(size=(*shape, 1))
        test, reader, case = np.indices((*shape, n)).reshape(3, -1)
        parts = []
        for present, separation in zip(truth, self.separation, strict=True):
            noise = 0.55 * hard + 0.55 * rng.normal(size=n) + np.sqrt(0.395) * rng.normal(size=(*shape, n))
            gain = self.gain * np.arange(len(tests))[:, None, None]
            score = np.where(present, separation + gain + skill - noise, noise).ravel()
            parts.append(
                Study(
                    present,
                    None,
                    test,
                    reader,
                    case,
                    np.digitize(score, self.edges).astype(float) if self.rated else score,
                    None,
                    tests,
                    tuple(map(str, range(self.readers))),
                    scales=dict.fromkeys(tests, Scale(threshold=3 if self.rated else _CUT)),
                    findings=Findings(("",), np.zeros(n, dtype=np.intp), np.arange(n)),
                )
            )
        return parts

    @property
    def edges(self) -> Floats:
        return np.array([-0.3, 0.5, _CUT, 2.0])

    def area(self, gain: float = 0.0) -> float:
        shift, spread = self.separation + gain, np.hypot(1, self.skill)
        if not self.rated:
            return float(ndtr(shift / np.hypot(1, spread)).mean())
        bounds = np.r_[-np.inf, self.edges, np.inf]
        ill, well = np.diff(ndtr((bounds - shift[:, None]) / spread)), np.diff(ndtr(bounds))
        return float((ill @ (np.cumsum(well) - well / 2)).mean())

    def found(self, gain: float = 0.0) -> Floats:
        return ndtr((self.separation + gain - _CUT) / np.hypot(1, self.skill))

    @property
    def model(self) -> str:
        return "none" if self.skill else "readers"

    def one_test(self, rng: np.random.Generator) -> dict[str, Trial]:
        p, d = np.array(self.prevalence), self.separation
        wanted = {"auc": self.area(), "sensitivity": self.found().mean()}
        if self.readers == 1 and not self.rated:
            wanted["f1"] = np.mean(2 * p * self.found() / (p * (1 + self.found()) + (1 - p) * ndtr(-_CUT)))
            right = p[:, None] * ndtr(-_QUANTILES)
            wanted["average_precision"] = np.mean(
                right / (right + (1 - p[:, None]) * ndtr(-_QUANTILES - d[:, None]))
            )
        rows = averages(self.draw(rng, ("A",)), tuple(wanted), fixed=self.model)
        names = {
            "auc": "AUC",
            "f1": "F1",
            "average_precision": "Average precision",
            "sensitivity": "Sensitivity",
        }
        return {
            f"{names[x.measure]}, over findings": Trial(wanted[x.measure], x) for x in rows if not x.reader
        }

    def two_tests(self, rng: np.random.Generator) -> dict[str, Trial]:
        found = differences(self.draw(rng, ("A", "B")), ("auc", "sensitivity"), fixed=self.model)
        area, rate = defaults(found)
        return {
            "Difference in AUC, over findings": Contrast(self.area(self.gain) - self.area(), area),
            "Difference in sensitivity, over findings": Contrast(
                (self.found(self.gain) - self.found()).mean(), rate
            ),
        }

    def algorithm(self, rng: np.random.Generator) -> dict[str, Trial]:
        """The algorithm is the first reader under the second test. Few resamples keep this affordable."""
        pairs = []
        for part in self.draw(rng, (READERS, "AI")):
            own = np.tile(part.reads("AI", "0").score, self.readers)
            pairs.append(replace(part, score=np.r_[part.score[part.test == 0], own]))
        matching = replace(MatchingOver.of(pairs, 0.95, "readers", 1), most_resamples=200)
        truth = float((self.found(self.gain) - self.found()).mean())
        return {"Algorithm minus readers, over findings": Contrast(truth, matching.average()[0])}


def cells() -> Iterator[Cell]:
    designs = {
        "3 findings, 150 cases": Design(150, (0.3, 0.2, 0.15), (0.75, 0.8, 0.85)),
        "5 findings, 300 cases, rated": Design(
            300, (0.2, 0.1, 0.1, 0.05, 0.3), (0.8, 0.85, 0.9, 0.9, 0.75), rated=True
        ),
        "4 findings, 400 cases": Design(400, (0.05, 0.1, 0.2, 0.1), (0.9, 0.95, 0.85, 0.92)),
        "6 rare findings, 800 cases, AUCs near 0.98": Design(
            800, (0.035, 0.04, 0.035, 0.02, 0.016, 0.045), (0.97, 0.99, 0.99, 0.98, 0.97, 0.98)
        ),
        "3 findings, 150 cases, 5 readers": Design(
            150, (0.3, 0.2, 0.15), (0.75, 0.8, 0.85), 5, skill=0.2, rated=True
        ),
    }
    near = Design(800, (0.035, 0.04, 0.035, 0.02, 0.016, 0.045), (0.994, 0.999, 0.9999, 0.997, 0.997, 0.999))
    yield Cell("6 rare findings, 800 cases, AUCs near 0.998", near.one_test)
    for place, (name, design) in enumerate(designs.items()):
        yield Cell(name, design.one_test)
        yield Cell(f"{name}, two tests", replace(design, gain=0.3 * (place == 2)).two_tests)
    yield Cell(
        "3 findings, 150 cases, 3 readers", Design(150, (0.3, 0.2, 0.15), (0.8, 0.85, 0.9), 3).algorithm
    )
    yield Cell(
        "3 findings, 300 cases, 2 readers", Design(300, (0.05, 0.1, 0.2), (0.9, 0.85, 0.92), 2, 0.4).algorithm
    )

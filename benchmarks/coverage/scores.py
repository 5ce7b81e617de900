"""Four kinds of score, each made from a normal suspicion, with its true curve."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from rocnb.stats.estimate import Bools, Floats

_FINE = tuple(np.linspace(-6, 12, 1500))


@dataclass(frozen=True)
class Kind:
    name: str
    edges: tuple[float, ...] = ()  # between ratings
    floor: float = -np.inf  # everything under it is reported as one value
    unseen: float = 0.0  # the share of the diseased who look like the non-diseased

    def ill(self, truth: Bools, rng: np.random.Generator) -> Bools:
        """The cases whose disease shows."""
        return truth & (rng.random(len(truth)) >= self.unseen)

    def score(self, suspicion: Floats) -> Floats:
        rated = np.searchsorted(self.edges, suspicion).astype(float)
        return rated if self.edges else np.maximum(suspicion, self.floor)

    def rates(self, ill: tuple[float, float], well: tuple[float, float] = (0, 1)) -> tuple[Floats, Floats]:
        """The true false-positive rates and sensitivities, from each class's mean and standard deviation."""
        edges = np.array(self.edges or _FINE)
        edges = np.concatenate([[np.inf], edges[edges > self.floor][::-1], [self.floor], [-np.inf]])
        alarms, found = (ndtr((mean - edges) / sd) for mean, sd in (well, ill))
        return alarms, self.unseen * alarms + (1 - self.unseen) * found

    def area(self, ill: tuple[float, float], well: tuple[float, float] = (0, 1), low: float = 0) -> float:
        """The true area from specificity `low` to 1, over the width of that range."""
        alarms, found = self.rates(ill, well)
        height = np.minimum(found, np.interp(1 - low, alarms, found))
        return float(np.trapezoid(height, np.minimum(alarms, 1 - low))) / (1 - low)


NORMAL, RATED = Kind("normal"), Kind("rated", edges=(-0.3, 0.4, 1.0, 1.7))
KINDS = (NORMAL, RATED, Kind("zero-inflated", floor=0.5), Kind("mixture", unseen=0.25))
PILED = Kind("piled ratings", edges=(0.85, 1.2, 1.6, 2.1))  # four in five non-diseased get the lowest

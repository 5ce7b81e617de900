"""What the two bivariate models share: their fitted form, and the search for it.

Each row (a reader or a study) has a true logit sensitivity and logit false-positive rate, always in that
order, drawn from one bivariate normal distribution. Each group of rows has its own mean.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, nan

import numpy as np

from rocnb.stats.estimate import Bools, Floats, Ints

_ZERO_SD = 0.001
_FULL_CORRELATION = 0.9999
_STEP = 1e-5
_LOWER = np.tril_indices(2)

# Parameters -> log-likelihood and its gradient. The last three are the Cholesky factor of the covariance
# between rows. They are left free in sign, so a zero variance or a full correlation is an ordinary maximum.
Likelihood = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Bivariate:
    mean: Floats  # groups x 2; infinite where a group's calls were all positive or all negative
    covariance: Floats  # of the flattened mean, with rows taken as independent
    between: Floats  # 2 x 2, between rows
    slope_se: float  # of the logarithm of the slope
    log_likelihood: float
    rows: int

    @property
    def sd(self) -> Floats:
        return np.sqrt(np.diag(self.between))

    @property
    def flat(self) -> Bools:
        """Whether each logit varies no more between rows than chance would explain."""
        return self.sd < _ZERO_SD

    @property
    def has_curve(self) -> bool:
        """Rows that do not vary in both sensitivity and specificity trace no curve."""
        return not self.flat.any()

    @property
    def correlation(self) -> float:
        """Between logit sensitivity and logit specificity: negative where rows differ in threshold."""
        return float(np.clip(-self.between[0, 1] / self.sd.prod(), -1, 1)) if self.has_curve else nan

    @property
    def slope(self) -> float:
        """Of Rutter and Gatsonis's curve, which is straight on logit axes (Harbord et al., 2007)."""
        return float(self.sd[0] / self.sd[1]) if self.has_curve else nan

    @property
    def on_boundary(self) -> bool:
        """Whether a variance is zero, or the correlation is −1 or +1."""
        return not self.has_curve or abs(self.correlation) > _FULL_CORRELATION


def empirical_logits(positive: Floats, total: Floats) -> tuple[Floats, Floats]:
    """Each row's logits and their inverse variances. No count may be zero."""
    negative = total - positive
    return np.log(positive / negative), positive * negative / total


def group_sums(values: Floats | Ints, group: Ints) -> Floats:
    sums = np.zeros((group.max() + 1, *values.shape[1:]))
    np.add.at(sums, group, values)
    return sums


def between_rows(parameters: Floats) -> Floats:
    factor = _factor(parameters)
    return factor @ factor.T


def factor_gradient(by_covariance: Floats, parameters: Floats) -> Floats:
    """Carry a gradient from the covariance between rows to its Cholesky factor."""
    return ((by_covariance + by_covariance.T) @ _factor(parameters))[_LOWER]


def scatter(residuals: Floats) -> Floats:
    return residuals.T @ residuals / len(residuals)


def starting_factor(spread: Floats) -> Floats:
    """Of this covariance, kept off the boundary, where the gradient always vanishes."""
    return np.linalg.cholesky(spread + 0.05 * np.eye(2))[_LOWER].astype(float)


def maximise(likelihood: Likelihood, start: Floats) -> tuple[Floats, float, Floats]:
    """The best parameters, their log-likelihood, and the observed information there."""
    from scipy.optimize import minimize  # slow to load, and only reviews need it

    def loss(parameters: Floats) -> tuple[float, Floats]:
        value, gradient = likelihood(parameters)
        return -value, -gradient

    best = minimize(loss, start, jac=True, method="BFGS", options={"gtol": 1e-6})
    information = np.array([loss(best.x + step)[1] - best.jac for step in _STEP * np.eye(len(start))]) / _STEP
    return best.x, -float(best.fun), (information + information.T) / 2


def invertible(information: Floats) -> bool:
    """Whether the likelihood falls away in every direction, by more than rounding error."""
    values = np.linalg.eigvalsh(information)
    return bool(values[0] > 1e-13 * values[-1])


def slope_se(parameters: Floats, information: Floats) -> float:
    """The delta-method standard error of log(first SD / second SD); infinite if the rows cannot tell."""
    a, b, c = parameters[-3:]
    if min(abs(a), np.hypot(b, c)) < _ZERO_SD or not invertible(information):
        return inf
    gradient = np.zeros(len(parameters))
    gradient[-3:] = 1 / a, -b / (b * b + c * c), -c / (b * b + c * c)
    return float(np.sqrt(gradient @ np.linalg.solve(information, gradient)))


def _factor(parameters: Floats) -> Floats:
    a, b, c = parameters[-3:]
    return np.array([[a, 0], [b, c]])

"""Two tests compared across studies: the bivariate model with test as a covariate (Deeks et al., 2023).

The Handbook gives it two structures. With shared variances, a study's two tables have one pair of random
effects, so the tests differ by the same odds ratio in every study. That is far too confident if they do not.
With test-specific variances, the model is the two tests' own summaries side by side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy import linalg, special

from rocnb.stats.bivariate import Bivariate, empirical_logits
from rocnb.stats.estimate import Estimate, Floats, Ints, chi_squared, difference
from rocnb.stats.glmm import Arguments, log_likelihood_if_equal, mixed_model
from rocnb.stats.notes import Note, Own
from rocnb.stats.summary import SIGN, Summary

FEWEST_PAIRS = 3
_HOMOGENEOUS = 0.10  # the usual level for Cochran's Q
COVARIATE = Note(
    "test as a covariate",
    "Tests were compared by adding test to the model as a covariate (Deeks et al., 2023). Variances were "
    "test-specific, unless shared ones fitted better and the difference between the tests was "
    "consistent across studies.",
    "A difference between tests has a delta-method interval and Wald’s test. Likelihood-ratio tests are "
    "listed too.",
    Own(
        "Choice of variances for comparing two tests",
        f"Shared variances are used only if at least {FEWEST_PAIRS} studies had both tests, that model has "
        "the lower AIC, and Cochran’s Q finds no heterogeneity at the 10% level. Q is summed over the "
        "within-study log odds ratios for sensitivity and for specificity, with 0.5 added to each cell.",
    ),
)
SEPARATE, SHARED = Note("test-specific variances"), Note("shared variances")


@dataclass(frozen=True, eq=False)
class TwoTests:
    """One structure, fitted. The new test comes first, then the reference."""

    structure: Note
    parts: Sequence[Arguments]
    fits: Sequence[Bivariate]

    @classmethod
    def separate(cls, parts: Sequence[Arguments], fits: Sequence[Bivariate]) -> "TwoTests":
        return cls(SEPARATE, parts, fits)

    @classmethod
    def shared(cls, parts: Sequence[Arguments], study: Ints) -> "TwoTests":
        """`study` is a code for each of the new test's rows, and then for each of the reference's."""
        test = np.repeat([0, 1], [len(part.group) for part in parts])
        positive, total = np.vstack([one.positive for one in parts]), np.vstack([one.total for one in parts])
        both = Arguments(positive, total, test, study)
        return cls(SHARED, [both], [mixed_model(*both)])

    @property
    def mean(self) -> Floats:
        return np.vstack([fit.mean for fit in self.fits])

    @property
    def log_likelihood(self) -> float:
        return sum(fit.log_likelihood for fit in self.fits)

    @property
    def aic(self) -> float:
        return 2 * (4 + 3 * len(self.fits) - self.log_likelihood)

    def summary(self, side: int, *, level: float, df: float = inf) -> Summary:
        fit, group = (self.fits[side], 0) if self.structure is SEPARATE else (self.fits[0], side)
        return Summary(fit, (), level=level, df=df, group=group)

    def difference(self, which: int, *, level: float, df: float = inf, logit: bool = False) -> Estimate:
        """In sensitivity or specificity, by the delta method; or in its logit. Both means must be finite."""
        values = SIGN[which] * self.mean[:, which]
        slopes = np.ones(2) if logit else special.expit(values) * special.expit(-values)
        new, reference = values if logit else special.expit(values)
        gradient = np.outer(slopes * [1, -1], np.eye(2)[which]).ravel()
        variance = gradient @ linalg.block_diag(*(fit.covariance for fit in self.fits)) @ gradient
        return difference(float(new - reference), float(np.sqrt(variance)), "", level=level, df=df)

    def likelihood_ratio(self, equal: Sequence[int]) -> Estimate:
        """The test that the two tests are equal in sensitivity, in specificity, or in both."""
        ratio = max(2 * (self.log_likelihood - log_likelihood_if_equal(self.parts, self.fits, equal)), 0)
        return chi_squared(ratio, len(equal), "likelihood-ratio chi-squared test")


def homogeneity(positive: Ints, total: Ints) -> Estimate:
    """Cochran's Q for whether two tests differ alike in every study. The arrays are 2 tests x studies x 2."""
    logits, precision = empirical_logits(np.add(positive, 0.5), np.add(total, 1.0))
    gaps, weights = logits[0] - logits[1], 1 / (1 / precision).sum(axis=0)
    q = np.sum(weights * (gaps - np.average(gaps, axis=0, weights=weights)) ** 2)
    return chi_squared(float(q), 2 * (len(gaps) - 1), "Cochran's Q of the within-study log odds ratios")


def chosen_first(separate: TwoTests, shared: TwoTests, alike: Estimate) -> list[TwoTests]:
    """AIC alone is no guide: it prefers shared variances well before their intervals can be trusted."""
    return [shared, separate] if alike.p > _HOMOGENEOUS and shared.aic < separate.aic else [separate, shared]

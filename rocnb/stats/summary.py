"""The summary point, curve and area that a bivariate fit implies, each with its interval."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from math import inf, isinf, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rocnb.stats.bivariate import Bivariate
from rocnb.stats.estimate import Estimate, Floats, chi_squared, critical, difference, wald
from rocnb.stats.notes import Note, Own

SENSITIVITY, SPECIFICITY = 0, 1
SIGN = np.array([1, -1])  # logit specificity is minus the logit false-positive rate
_NODES, _WEIGHTS = special.roots_legendre(200)
_WIDEST_SLOPE = 5.0  # on the log scale; a curve beyond this is level or upright to the eye
_LARGE_EFFECT = 1.5
CHI_SQUARED = Note("likelihood-ratio chi-squared test", "Groups were compared by the likelihood-ratio test.")
_OWN_TEST = Own(
    "Test between groups’ summary points",
    "The likelihood ratio, divided by the design effect of any shared cases, is read as Wilks’s lambda. If "
    "that effect is over 1.5, Wald’s statistic is read as Hotelling’s T² instead.",
)
_F_TEST = Note(
    methods="Groups were compared by a likelihood ratio, referred to an F distribution.", own=_OWN_TEST
)
_WALD_TEST = Note(
    methods="Groups were compared by Wald’s statistic, referred to an F distribution.", own=_OWN_TEST
)


@dataclass(frozen=True, eq=False)
class Summary:
    """One group of a fit. By default its intervals are the conventional ones, which suit many separate rows.

    A finite `df` allows for few rows: t replaces the normal.
    """

    fit: Bivariate
    method: tuple[Note | str, ...]  # what each of its estimates notes
    _: KW_ONLY
    level: float = 0.95
    df: float = inf
    shared: Floats | None = None  # the covariance of the flattened means from cases that the rows share
    group: int = 0

    @property
    def mean(self) -> Floats:
        return self.fit.mean[self.group]

    @cached_property
    def sources(self) -> tuple[Floats, Floats]:
        """The covariance of all groups' means: from sampling the rows, and from sampling their cases."""
        rows = self.fit.covariance
        return rows, np.zeros_like(rows) if self.shared is None else self.shared

    @property
    def covariance(self) -> Floats:
        own = slice(2 * self.group, 2 * self.group + 2)
        return np.add(*self.sources)[own, own]

    @property
    def point(self) -> Floats:
        """Sensitivity and false-positive rate."""
        return special.expit(self.mean)

    @property
    def has_curve(self) -> bool:
        return self.fit.has_curve and bool(np.isfinite(self.mean).all())

    def proportion(self, which: int) -> Estimate:
        """Summary sensitivity or specificity."""
        return self._wald(SIGN[which] * self.mean[which], np.eye(2)[which]).from_logit()

    def likelihood_ratio(self, *, positive: bool) -> Estimate:
        """Of a positive or a negative result at the summary point, by the delta method on the log scale."""
        share = self.point if positive else special.expit(-self.mean)
        return self._wald(np.log(share[0] / share[1]), SIGN * (1 - share)).from_log()

    def odds_ratio(self) -> Estimate:
        """The diagnostic odds ratio at the summary point."""
        return self._wald(self.mean @ SIGN, 1.0 * SIGN).from_log()

    def shift(self, which: int, reference: int) -> Estimate:
        """This group's logit sensitivity or specificity, less another group's: a log odds ratio."""
        value = SIGN[which] * (self.mean[which] - self.fit.mean[reference, which])
        se, df = self._spread(np.eye(2)[which], against=reference)
        return difference(float(value), se, "", level=self.level, df=df).noting(*self.method)

    def prediction(self, which: int) -> Estimate:
        """Where the true value of one more reader or study should lie (Higgins et al., 2009)."""
        return self._of_new_row().proportion(which)

    def region(self, *, prediction: bool = False) -> Floats:
        """The outline of the confidence or prediction region: false-positive rates, then sensitivities."""
        source = self._of_new_row() if prediction else self
        covariance, radius = source.covariance, source.radius
        if prediction and not isinf(self.df):
            # Few rows overstate the correlation, often as ±1, which leaves too thin an ellipse. The radius
            # becomes Hotelling's, since the region's whole shape is estimated.
            covariance = covariance * np.where(np.eye(2), 1, 1 - 2 / self.fit.rows)
            radius = radius * sqrt(1 + 1 / source.df)
        values, vectors = np.linalg.eigh(covariance)
        angle = np.linspace(0, 2 * np.pi, 361)
        outline = (vectors * np.sqrt(np.maximum(values, 0))) @ [np.cos(angle), np.sin(angle)]
        return special.expit(self.mean[:, None] + radius[:, None] * outline)[::-1]

    @property
    def radius(self) -> Floats:
        """Of the confidence region, in standard errors along each logit."""
        df = np.minimum([self._spread(axis)[1] for axis in np.eye(2)], 1e9)
        return np.sqrt(2 * special.fdtri(2, df, self.level))

    def curve(self, false_positive_rate: ArrayLike) -> Floats:
        """The sensitivity of Rutter and Gatsonis's curve."""
        return special.expit(self._height(special.logit(false_positive_rate), 0, self.fit.slope))

    def band(self, false_positive_rate: Floats) -> tuple[Floats, Floats]:
        """Pointwise confidence limits for the curve, strictly between false-positive rates of 0 and 1."""
        logit = special.logit(false_positive_rate)
        _, low, high = self._limits(lambda shift, slope: self._height(logit, shift, slope))
        return special.expit(low), special.expit(high)

    def area(self, start: float = 0.0, end: float = 1.0) -> Estimate:
        """The curve's mean height between two false-positive rates: over 0 to 1, its whole area."""
        logit = special.logit(start + (end - start) * (_NODES + 1) / 2)

        def logit_area(shift: float, slope: float) -> Floats:
            mean_height = special.expit(self._height(logit, shift, slope)) @ _WEIGHTS / 2
            return special.logit(np.clip(mean_height, 1e-12, 1 - 1e-12))

        value, low, high = map(float, self._limits(logit_area))
        df = self._spread(np.array([1, -self.fit.slope]))[1]
        se = (high - low) / (2 * critical(self.level, df))
        return wald(value, se, "", df=df).noting(*self.method).but(low=low, high=high).from_logit()

    def _height(self, logit: Floats, shift: float, slope: float) -> Floats:
        """Logit sensitivity on the line of this slope through the mean, moved by `shift` standard errors."""
        across = np.array([1, -slope])
        return self.mean[0] + slope * (logit - self.mean[1]) + shift * self._spread(across)[0]

    def _limits(self, quantity: Callable[[float, float], Floats]) -> tuple[Floats, Floats, Floats]:
        """A function of the curve, with limits that allow for doubt about both its height and its slope.

        Each is moved over its own interval, and the two effects are added in quadrature (Zou and Donner,
        2008). With few rows the slope is too uncertain for the delta method's straight line.
        """
        slope = self.fit.slope
        shift = critical(self.level, self._spread(np.array([1, -slope]))[1])
        turn = min(critical(self.level, self.df) * self.fit.slope_se, _WIDEST_SLOPE)
        value = quantity(0, slope)
        turned = np.array([quantity(0, slope * factor) for factor in np.exp(np.linspace(-turn, turn, 9))])
        below = np.hypot(value - quantity(-shift, slope), value - turned.min(axis=0))
        above = np.hypot(quantity(shift, slope) - value, turned.max(axis=0) - value)
        return value, value - below, value + above

    def _spread(self, weights: Floats, against: int | None = None) -> tuple[float, float]:
        """The standard error of a weighted sum of the two logits, with Satterthwaite's degrees of freedom."""
        groups = np.eye(len(self.fit.mean))
        contrast = np.outer(groups[self.group] - (0 if against is None else groups[against]), weights).ravel()
        rows, cases = (max(float(contrast @ source @ contrast), 0) for source in self.sources)
        return sqrt(rows + cases), self.df * (1 + cases / rows) ** 2 if rows > 0 else inf

    def _wald(self, value: float, weights: Floats) -> Estimate:
        se, df = self._spread(weights)
        return wald(float(value), se, "", level=self.level, df=df).noting(*self.method)

    def _of_new_row(self) -> "Summary":
        """Shared cases count twice: they blur the mean, and the fit took their noise out of the rows' spread,
        though it moves all rows together."""
        wider = self.fit.covariance + np.kron(np.eye(len(self.fit.mean)), self.fit.between)
        fit = replace(self.fit, covariance=wider)
        return replace(self, fit=fit, df=max(self.df - 1, 1), shared=2 * self.sources[1])


def group_test(grouped: Summary, pooled: Bivariate) -> Estimate:
    """The test that all groups have one summary point. Both fits are by maximum likelihood.

    With a finite `df`, the likelihood ratio is read as Wilks's lambda, whose F test is exact for two normal
    outcomes, once divided by the mean design effect of shared cases on the contrasts (Rao and Scott, 1981).
    A large effect, as when groups divide the cases, would leave that no power, so Wald's test is used.
    """
    fit, df = grouped.fit, 2 * (len(grouped.fit.mean) - 1)
    ratio = max(2 * (fit.log_likelihood - pooled.log_likelihood), 0)
    if isinf(grouped.df):
        return chi_squared(ratio, df, "").noting(*grouped.method, CHI_SQUARED)
    contrasts = np.kron(np.diff(np.eye(len(fit.mean)), axis=0), np.eye(2))
    rows, cases = (contrasts @ source @ contrasts.T for source in grouped.sources)
    effect = 1 + np.trace(np.linalg.pinv(rows) @ cases) / df
    if effect > _LARGE_EFFECT and np.isfinite(fit.mean).all():
        return _wald_test(contrasts @ fit.mean.ravel(), rows, cases, grouped)
    residual = 2 * (grouped.df - 1)
    f = float(np.expm1(ratio / effect / (2 * fit.rows)) * residual / df)
    method = *grouped.method, f"likelihood ratio as an F test, numerator df {df}", _F_TEST
    return Estimate(f, df=residual, p=float(special.fdtrc(df, residual, f))).noting(*method)


def _wald_test(gaps: Floats, rows: Floats, cases: Floats, grouped: Summary) -> Estimate:
    """Hotelling's T², on the covariance of `Summary.shift`, with Satterthwaite's degrees of freedom."""
    df, precision = len(gaps), np.linalg.pinv(rows + cases)
    from_rows = precision @ rows
    known = float(grouped.df * df / np.trace(from_rows @ from_rows))
    residual = max(known - 1, 1)
    f = float(gaps @ precision @ gaps) / df * residual / known
    method = *grouped.method, f"Wald statistic as an F test, numerator df {df}", _WALD_TEST
    return Estimate(f, df=residual, p=float(special.fdtrc(df, residual, f))).noting(*method)

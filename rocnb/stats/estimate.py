"""An estimate with its interval, and the ways of making one from a standard error."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf, isinf, isnan, nan
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from rocnb.stats.notes import Note
from rocnb.text import number

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]

FEW_CASES = 10  # in a class; with fewer, no published interval for a difference in area holds its level
UNRELIABLE = Note(
    "interval unreliable, with so few informative cases",
    "Intervals that rest on too few informative cases are marked as unreliable.",
)
_SECOND = Note(detail="An unreliable interval led to a claim only if a more cautious one agreed with it.")
_ON_FEW = Note(detail="The cautious interval used t, with degrees of freedom from the informative cases.")
_CAUTIOUS = "by a second method, made for small studies"


class Check(NamedTuple):
    """A second, more cautious analysis. A difference is claimed only if this shows it too."""

    by: str  # follows "it was not confirmed"
    estimate: Estimate
    note: Note


@dataclass(frozen=True, repr=False)
class Estimate:
    """A value and its confidence limits. What cannot be estimated is nan, with the reason in `method`.

    `method` is for people to read. Code learns what was done from `notes`, through `has`.
    """

    value: float
    se: float = nan
    low: float = nan
    high: float = nan
    method: str = ""
    df: float = nan
    p: float = nan
    p_adjusted: float = nan  # by Holm's rule, if this is one of several comparisons
    checks: tuple[Check, ...] = ()
    reliable: bool = True
    notes: tuple[Note, ...] = ()

    @classmethod
    def missing(cls, reason: str) -> Estimate:
        return cls(nan, method=reason)

    @property
    def exists(self) -> bool:
        return not isnan(self.value)

    @property
    def degrees(self) -> float:
        """Of freedom; infinite for the normal distribution."""
        return inf if isnan(self.df) else self.df

    def but(self, **changes: object) -> Self:
        """As `dataclasses.replace`, which is too slow for a report of 200,000 rows."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), **changes)
        return other

    def shown(self, level: float) -> int:
        """+1 or -1 for a difference that may be claimed, and 0 for one that may not."""
        if self.p_adjusted >= 1 - level or self.denial(level):
            return 0
        return self._excludes_zero(level) * (1 if self.value > 0 else -1)

    def denial(self, level: float) -> Check | None:
        """The check that does not show a difference which this estimate alone would."""
        failed = (one for one in self.checks if not one.estimate._excludes_zero(level))
        return next(failed, None) if self._excludes_zero(level) else None

    def _excludes_zero(self, level: float) -> bool:
        return (self.low > 0 or self.high < 0) if isnan(self.p) else self.p < 1 - level

    def checked(self, by: str, estimate: Estimate, note: Note) -> Self:
        return self.but(checks=(*self.checks, Check(by, estimate, note)))

    def doubted(self, cautious: Estimate | None = None) -> Self:
        """For a study too small for this interval to be trusted."""
        marked = self.noting(UNRELIABLE).but(reliable=False)
        return marked.checked(_CAUTIOUS, cautious, _SECOND) if cautious else marked

    def doubted_on(self, df: float, level: float) -> Self:
        """The same, with a t interval on these few degrees of freedom as the cautious result."""
        return self.doubted(difference(self.value, self.se, _ON_FEW, level=level, df=df))

    @property
    def cautious(self) -> Estimate:
        """The more cautious result beside an unreliable one; otherwise this one."""
        return next((one.estimate for one in self.checks if one.by == _CAUTIOUS), self)

    def noting(self, *remarks: Note | str) -> Self:
        """The same numbers, with these notes. Plain text only adds to `method`."""
        labels = (one if isinstance(one, str) else one.label for one in remarks)
        notes = (one for one in remarks if isinstance(one, Note))
        return self.but(method="; ".join(filter(None, [self.method, *labels])), notes=(*self.notes, *notes))

    def has(self, note: Note) -> bool:
        return note in self.notes

    @property
    def account(self) -> tuple[Note, ...]:
        """Every note on how this was found, and on how it was checked."""
        cautious = () if self.cautious is self else self.cautious.notes
        return (*self.notes, *(one.note for one in self.checks), *cautious)

    def with_error(self, se: float, *, level: float, df: float) -> Self:
        """The same difference, with the interval and test that follow from another standard error."""
        new = difference(self.value, se, "", level=level, df=df)
        return self.but(se=se, low=new.low, high=new.high, df=new.df, p=new.p)

    def clipped(self, least: float, most: float) -> Self:
        """With the limits cut to the range that the quantity can take."""
        return self.but(low=max(self.low, float(least)), high=min(self.high, float(most)))

    def scaled(self, factor: float, shift: float = 0.0) -> Self:
        """The estimate of shift + factor × this quantity."""
        low, high = sorted(shift + factor * limit for limit in (self.low, self.high))
        checks = tuple(one._replace(estimate=one.estimate.scaled(factor, shift)) for one in self.checks)
        value, se = shift + factor * self.value, abs(factor) * self.se
        return self.but(value=value, se=se, low=low, high=high, checks=checks)

    def mapped(self, function: Callable[[float], float]) -> Self:
        """A rising or falling function of this quantity. The limits are carried over, and `se` is not."""
        with np.errstate(over="ignore"):
            value, *limits = (float(function(x)) for x in (self.value, self.low, self.high))
        return self.but(value=value, se=nan, low=min(limits), high=max(limits))

    def from_log(self) -> Self:
        """The quantity of which this is the logarithm, with its standard error by the delta method."""
        found = self.mapped(np.exp)
        return found.but(se=self.se * found.value)

    def from_logit(self) -> Self:
        found = self.mapped(special.expit)
        return found.but(se=self.se * found.value * (1 - found.value))

    def spanning(self, low: float, high: float) -> Self:
        """With its limits widened to take in these."""
        return self.but(low=float(np.fmin(self.low, low)), high=float(np.fmax(self.high, high)))

    def __repr__(self) -> str:
        if not self.exists:
            return f"no estimate: {self.method}"
        limits = "" if np.isnan(self.low) else f" ({number(self.low)} to {number(self.high)})"
        return number(self.value) + limits


def critical(level: float, df: float = inf) -> float:
    """The multiple of the standard error on each side of a two-sided interval."""
    tail = (1 + level) / 2
    return float(special.ndtri(tail) if isinf(df) else special.stdtrit(df, tail))


def wald(value: float, se: float, method: Note | str, *, level: float = 0.95, df: float = inf) -> Estimate:
    """The value plus or minus a multiple of its standard error."""
    half = critical(level, df) * se
    return Estimate(value, se, value - half, value + half, df=nan if isinf(df) else df).noting(method)


def logit_wald(
    value: float, se: float, method: Note | str, *, level: float = 0.95, df: float = inf
) -> Estimate:
    """The same on the logit scale, by the delta method. It has no width at 0 or 1."""
    half = critical(level, df) * se / (value * (1 - value)) if 0 < value < 1 else 0.0
    low, high = special.expit(special.logit(value) + np.array([-half, half]))
    return Estimate(value, se, float(low), float(high), df=nan if isinf(df) else df).noting(method)


def difference(
    value: float, se: float, method: Note | str, *, level: float = 0.95, df: float = inf
) -> Estimate:
    """A Wald interval with the two-sided test against zero. With no variance there is no test."""
    interval = wald(value, se, method, level=level, df=df)
    size = -abs(value) / se if se > 0 else nan
    p = 2 * float(special.ndtr(size) if isinf(df) else special.stdtr(df, size))
    return replace(interval, p=p)


def chi_squared(value: float, df: int, method: Note | str, denominator: float = inf) -> Estimate:
    """A statistic with its p-value; from the F distribution, if there is a finite `denominator`."""
    p = special.chdtrc(df, value) if denominator == inf else special.fdtrc(df, denominator, value / df)
    return Estimate(value, df=df, p=float(p)).noting(method)


def holm(p: ArrayLike) -> Floats:
    """P-values adjusted for their number by Holm's (1979) step-down rule. A nan stays nan."""
    raw = np.asarray(p, dtype=float)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = raw.copy()
    adjusted[order] = np.minimum(1, np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)))
    return adjusted


def score_limits(
    value: float, variance: Callable[[float], float], z: float, lowest: float = 0.0, highest: float = 1.0
) -> tuple[float, float]:
    """The ends of the set of t with (value - t)² ≤ z² variance(t), by bisection."""

    def limit(inside: float, outside: float) -> float:
        for _ in range(48):
            t = (inside + outside) / 2
            if (value - t) ** 2 <= z * z * variance(t):
                inside = t
            else:
                outside = t
        return inside

    return limit(value, lowest), limit(value, highest)

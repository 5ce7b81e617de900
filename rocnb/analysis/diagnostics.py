"""How much of each curve was measured, how well the models fit it, and how two tests' curves relate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from rocnb.analysis.fits import Cell
from rocnb.analysis.results import Results, Row, row
from rocnb.stats.band import band
from rocnb.stats.crossing import crossing
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate, Floats
from rocnb.stats.extrapolation import MUCH_UNDETERMINED, extrapolated_share, undetermined_area
from rocnb.stats.fit import Fit
from rocnb.stats.goodness_of_fit import goodness_of_fit
from rocnb.text import Versus

_FAR_APART = 0.1  # in sensitivity or specificity
_SOME_UNDETERMINED = 0.05
_POOR_FIT = 0.01


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diagnostics(Results):
    """Rows for each curve. With readers, a test's own rows hold the mean over its readers."""

    fits: Mapping[Cell, Sequence[Fit]]  # one for each model

    @property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(test for test, _ in self.fits))

    def curves(self, test: str) -> list[Curve]:
        return [fits[0].curve for (name, _), fits in self.fits.items() if name == test]

    def undetermined(self, test: str) -> bool:
        """Whether the data leave enough of this test's curve open to warn about."""
        return self.get("undetermined_area", test).value > MUCH_UNDETERMINED

    def far_apart(self, new: str, reference: str) -> bool:
        """Whether the last points differ enough, and leave enough open, to move a difference in AUC."""
        open_area = max(self.get("undetermined_area", test).value for test in (new, reference))
        gap = self.get("last_point_gap", Versus(new, reference)).value
        return round(gap, 10) >= _FAR_APART and open_area > _SOME_UNDETERMINED

    def hooked(self, *tests: str) -> list[Row]:
        return [
            one for one in self.select("hook_specificity", reader=None) if one.test in tests and one.exists
        ]

    def poorly_fitted(self, model: str, *tests: str) -> list[Row]:
        found = self.select("goodness_of_fit", reader=None, curve=model)
        return [one for one in found if one.test in tests and one.value < _POOR_FIT]


def diagnose(
    fits: Mapping[Cell, Sequence[Fit]],
    pairs: Sequence[tuple[str, ...]],
    *,
    level: float,
    clusters: Mapping[Curve, tuple[float, float]],
) -> Diagnostics:
    """From each curve's fits, and the pairs of tests to compare, the new one first.

    `clusters` has each curve's design effects, if the cases are clustered.
    """

    def banded(curve: Curve, specificity: Floats) -> tuple[Floats, Floats, Floats]:
        return band(curve, specificity, level=level, design_effects=clusters.get(curve, (1, 1)))

    rows: list[Row] = []
    for test in dict.fromkeys(test for test, _ in fits):
        own = {reader: both for (name, reader), both in fits.items() if name == test}
        observed = [list(_observed(both[0].curve, test, reader)) for reader, both in own.items()]
        if "" not in own:
            rows += map(_mean, zip(*observed, strict=True))
        for (reader, both), measured in zip(own.items(), observed, strict=True):
            rows += [
                *measured,
                *(one for fitted in both for one in _fitted(fitted, test, reader, bool(clusters))),
            ]
    each = Diagnostics(tuple(rows), fits=fits)
    for new, reference in pairs:
        gap = max(
            abs(each.get(measure, new).value - each.get(measure, reference).value)
            for measure in ("last_sensitivity", "last_specificity")
        )
        between = {
            "last_point_gap": Estimate(gap, method="the larger of the gaps in sensitivity and specificity"),
            "crossing_specificity": _if_any(
                crossing(each.curves(new), each.curves(reference), banded),
                "where the empirical curves cross",
                "the curves do not clearly cross",
            ),
        }
        n = max(each.get("undetermined_area", test).n for test in (new, reference))
        rows += [row(measure, one, n=n, test=Versus(new, reference)) for measure, one in between.items()]
    return Diagnostics(tuple(rows), level=level, fits=fits)


def _observed(curve: Curve, test: str, reader: str) -> Iterator[Row]:
    n, (false_positive_rate, sensitivity) = curve.n_diseased + curve.n_non_diseased, curve.last_point
    last = "at the last operating point"
    for measure, value, method in (
        ("last_sensitivity", sensitivity, last),
        ("last_specificity", 1 - false_positive_rate, last),
        ("last_false_positives", curve.fp[-2], f"the false positives that the curve rests on, {last}"),
        ("lowest_score_share", (curve.diseased[0] + curve.non_diseased[0]) / n, "cases at the lowest score"),
        ("undetermined_area", undetermined_area(curve), f"(1 - sensitivity) x specificity {last}"),
    ):
        yield row(measure, Estimate(float(value), method=method), n=n, test=test, reader=reader)
    share = _if_any(extrapolated_share(curve), "share of the empirical AUC", "the empirical AUC is 0")
    yield row("extrapolated_share", share, n=n, test=test, reader=reader, curve="empirical")


def _fitted(fitted: Fit, test: str, reader: str, clustered: bool) -> Iterator[Row]:
    def named(measure: str, estimate: Estimate) -> Row:
        return row(measure, estimate, n=fitted.table.sum(), test=test, reader=reader, curve=fitted.model)

    share = fitted.extrapolated_share
    yield named(
        "extrapolated_share", _if_any(share, f"share of the {fitted.model} AUC", f"no fit: {fitted.reason}")
    )
    if fitted.shape:
        untested = Estimate.missing("Pearson's test needs independent cases")
        yield named("goodness_of_fit", untested if clustered else goodness_of_fit(fitted))
        if not fitted.proper:
            side = "lower" if fitted.shape.b < 1 else "higher"
            begins = f"a hook begins here, and runs to {side} specificities"
            yield named("hook_specificity", _if_any(1 - fitted.shape.hook, begins, "no visible hook"))


def _mean(rows: Sequence[Row]) -> Row:
    first, value = rows[0], float(np.mean([one.value for one in rows]))
    mean = _if_any(value, f"{first.method}; mean over readers", "some reader has no value")
    return row(first.measure, mean, n=max(one.n for one in rows), test=first.test, **first.setting)


def _if_any(value: float, method: str, otherwise: str) -> Estimate:
    return Estimate.missing(otherwise) if isnan(value) else Estimate(value, method=method)

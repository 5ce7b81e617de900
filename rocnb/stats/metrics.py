"""Measures of one reader under one test, each with its jackknife in closed form, so nothing is refitted."""

from collections.abc import Callable

import numpy as np

from rocnb.stats.auc import Area
from rocnb.stats.curve import Curve, categorise
from rocnb.stats.estimate import Bools, Floats

# Truth and scores in; out come the value, and the value with each case left out in turn. A case that plays
# no part in the measure, as a non-diseased one in sensitivity, has nan. Each class needs two cases.
Metric = Callable[[Bools, Floats], tuple[float, Floats]]


def classes(metric: Metric) -> tuple[bool, ...]:
    """The truth states of the cases that a metric rests on."""
    return getattr(metric, "classes", (True, False))


def of_class(diseased: bool) -> Callable[[Metric], Metric]:
    """Marks a metric that rests on one class only."""

    def mark(metric: Metric) -> Metric:
        vars(metric)["classes"] = (diseased,)
        return metric

    return mark


def empirical_auc(truth: Bools, score: Floats) -> tuple[float, Floats]:
    """The Mann-Whitney area. Leaving a case out removes its influence from a mean over one case fewer."""
    area = Area.of(truth, score)
    in_class = np.where(truth, area.curve.n_diseased, area.curve.n_non_diseased)
    return area.value, area.value - area.influence * in_class / (in_class - 1)


def partial_auc(specificity: tuple[float, float]) -> Metric:
    """The trapezoidal area between two specificities, not standardised."""

    def metric(truth: Bools, score: Floats) -> tuple[float, Floats]:
        curve, category = categorise(truth, score)
        wide, narrow = (_area_up_to(curve, 1 - limit) for limit in specificity)
        area, ill, well = (a - b for a, b in zip(wide, narrow, strict=True))
        return float(area), np.where(truth, ill[::-1][category], well[::-1][category])

    return metric


@of_class(diseased=True)
def sensitivity(truth: Bools, call: Floats) -> tuple[float, Floats]:
    """The share of diseased cases called positive (1)."""
    return _ratio(truth * call, truth.astype(float))


@of_class(diseased=False)
def specificity(truth: Bools, call: Floats) -> tuple[float, Floats]:
    """The share of non-diseased cases called negative (0)."""
    return sensitivity(~truth, 1 - call)


def average_precision(truth: Bools, score: Floats) -> tuple[float, Floats]:
    """The mean PPV at the diseased cases' own scores. A case moves it at every score up to its own."""
    curve, category = categorise(truth, score)
    m, found, called = curve.n_diseased, curve.diseased, (curve.tp + curve.fp)[:0:-1]
    tp, fewer = curve.tp[:0:-1], np.maximum(called - 1, 1)
    terms = found * tp / called
    above = terms.sum() - np.cumsum(terms)
    ill = (above + np.cumsum(found * (tp - 1) / fewer) - (tp - 1) / fewer) / (m - 1)
    well = (above + np.cumsum(found * tp / fewer)) / m
    return float(terms.sum() / m), np.where(truth, ill[category], well[category])


def f1(truth: Bools, call: Floats) -> tuple[float, Floats]:
    """Twice the true positives, over the diseased cases and the positive calls together."""
    return _ratio(2 * truth * call, truth + call)


def ppv(truth: Bools, call: Floats) -> tuple[float, Floats]:
    return _ratio(truth * call, call)


def npv(truth: Bools, call: Floats) -> tuple[float, Floats]:
    return ppv(~truth, 1 - call)


def _ratio(top: Floats, bottom: Floats) -> tuple[float, Floats]:
    with np.errstate(invalid="ignore"):
        left_out = (top.sum() - top) / (bottom.sum() - bottom)
        return float(top.sum() / bottom.sum()), np.where(bottom > 0, left_out, np.nan)


def _area_up_to(curve: Curve, rate: float) -> tuple[Floats, Floats, Floats]:
    """The area left of a false-positive rate; then, for each segment of the curve, the same area without one
    of the segment's diseased cases, and without one of its non-diseased cases."""
    m, n = curve.n_diseased, curve.n_non_diseased
    start, width, rise = (x.astype(float) for x in (curve.fp[:-1], np.diff(curve.fp), np.diff(curve.tp)))

    def ramp(run: Floats, length: Floats) -> Floats:
        """The area, over a run of false positives, under one true positive spread along a segment."""
        inside = np.clip(run, 0, length)
        return inside**2 / (2 * np.maximum(length, 1)) + np.maximum(run - length, 0)

    each = ramp(rate * n - start, width)
    total = rise @ each
    # Without a non-diseased case the limit moves, its own segment shortens, and later ones slide left.
    run = rate * (n - 1) - start
    earlier, later = rise * ramp(run, width), rise * ramp(run + 1, width)
    shorter = np.cumsum(earlier) - earlier + rise * ramp(run, width - 1) + later.sum() - np.cumsum(later)
    return total / (m * n), (total - each) / ((m - 1) * n), shorter / (m * (n - 1))

"""Which bars show a test's scores, and where a cut-off falls among them."""

from collections.abc import Callable
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from rocnb.plots.labels import label
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Floats, Ints
from rocnb.study import Scale
from rocnb.text import number

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Bins(NamedTuple):
    """Everything is in the axis's own coordinates, which are logarithms on a log scale."""

    position: Floats  # of each distinct score
    edges: Floats
    ticks: dict[float, str]
    line: Callable[[float], float]  # where a stored cut-off falls
    by_category: bool = False
    breaks: tuple[float, ...] = ()  # between the scale and a bar that stands apart from it
    logarithmic: bool = False
    decades: tuple[int, ...] = ()

    def shares(self, cases: Ints) -> Floats:
        """The percentage of one class in each bar."""
        return 100 * np.histogram(self.position, self.edges, weights=cases)[0] / cases.sum()


def bins(curve: Curve, scale: Scale, room: float, *, most: int = 12) -> Bins:
    """A bar for each score if there are at `most` so many, and otherwise for each range.

    `room` is the length of the axis, in letters. Skewed results go on a log scale. Zeros, results beyond a
    limit of detection, and far outliers get a bar that stands apart, so that every case is shown.
    """
    if len(curve.scores) <= most or all(score in scale.words for score in curve.scores):
        return _categories(curve, scale)
    return _measured(curve, scale, room)


def _categories(curve: Curve, scale: Scale) -> Bins:
    position = np.arange(len(curve.scores), dtype=float)
    words = [scale.words.get(score) or scale.label(score) for score in curve.scores]
    if not scale.words and len({_plain(score) for score in curve.scores}) == len(words):
        words = [_plain(-score if scale.lower else score) for score in curve.scores]
    ticks = {float(at): label(word, 22, words, lines=1) for at, word in enumerate(words)}
    edges = np.append(position, len(position)) - 0.5
    return Bins(position, edges, ticks, lambda cutoff: edges[np.searchsorted(curve.scores, cutoff)], True)


def _measured(curve: Curve, scale: Scale, room: float) -> Bins:
    sign = -1 if scale.lower else 1
    values = (sign * curve.scores)[::sign]  # rising, in the user's units
    classes = np.array([curve.diseased, curve.non_diseased])[:, ::sign]
    words = [scale.words.get(score, "") for score in curve.scores[[0, -1]][::sign]]
    shown = np.isfinite(values)
    shown[[0, -1]] &= [not word for word in words]
    positive = shown & (values > 0)
    logarithmic = bool(values[shown][0] >= 0) and _skewed(values[positive], classes[:, positive])
    along: Callable[[Any], Any] = np.log10 if logarithmic else np.asarray
    if logarithmic:
        shown = positive
    position = np.where(np.arange(len(values)) < shown.argmax(), -np.inf, np.inf)
    position[shown] = along(values[shown])
    low, high = _range(position[shown], classes[:, shown])

    count = int(np.clip(1.6 * np.sqrt(classes.sum()), 8, room))
    edges = np.linspace(low, high, count + 1)
    if not logarithmic:
        # Rounded results need bins of whole steps, or the bars alternate in height.
        step = np.diff(position[shown]).min()
        width = step * ceil((high - low + step) / count / step)
        edges = low - step / 2 + width * np.arange(ceil((high - low + step) / width - 1e-9) + 1)
    width, span, ends, breaks = edges[1] - edges[0], edges[-1] - edges[0], {}, []
    reach = edges[[0, -1]]  # of a cut-off that lies between the scale and a bar apart
    ticks = _ticks(edges[0], edges[-1], logarithmic, room)
    for side, beyond, word in ((-1, position < edges[0], words[0]), (1, position > edges[-1], words[1])):
        if not beyond.any():
            continue
        edge, (near, far) = edges[0 if side < 0 else -1], values[beyond][[-1, 0]][::-side]
        if near != far or not (word or near == 0):
            word = "<>"[side > 0] + _plain(10**edge if logarithmic else edge, 2 if logarithmic else 3)
        gap = max(width, span * 3 / room)
        position[beyond] = at = edge + side * (gap + width / 2)
        edges = np.sort([*edges, at - width / 2, at + width / 2])
        ends[at] = word or "0"
        breaks.append(edge + side * gap / 2)
        reach[int(side > 0)] = breaks[-1]
        ticks = {
            x: text for x, text in ticks.items() if abs(x - at) * room / span > len(text + ends[at]) / 2 + 2
        }

    def line(cutoff: float) -> float:
        """At its own value if that is on the scale, and always between the cases that it parts."""
        below = int(np.searchsorted(curve.scores, cutoff))
        if below in (0, len(values)):
            return float(edges[::sign][-1 if below else 0])
        at = along(sign * cutoff) if sign * cutoff > 0 or not logarithmic else -np.inf
        return float(np.clip(np.clip(at, *reach), *sorted(position[::sign][below - 1 : below + 1])))

    decades = tuple(range(ceil(low), floor(high) + 1)) if logarithmic else ()
    return Bins(position[::sign], edges, ticks | ends, line, False, tuple(breaks), logarithmic, decades)


def _quantiles(values: Floats, cases: Floats, shares: list[float]) -> Floats:
    return values[np.searchsorted(np.cumsum(cases), np.multiply(shares, cases.sum()))]


def _skewed(values: Floats, classes: Ints) -> bool:
    """Whether the upper half of the cases stretches far beyond the lower, and not just to a ceiling."""
    low, middle, upper, high = _quantiles(values, classes.sum(axis=0), [0.01, 0.5, 0.9, 0.99])
    return bool(high - middle > 5 * (middle - low) and high > 10 * low and upper < 0.95 * high)


def _range(values: Floats, classes: Ints) -> tuple[float, float]:
    """All the values, unless a few lie so far out that the rest would have under half the axis."""
    tails = np.array([_quantiles(values, cases, [0.05, 0.95]) for cases in classes if cases.any()])
    low, high = tails.min(), tails.max()
    near = values[(values >= low - (high - low) / 2) & (values <= high + (high - low) / 2)]
    if len(near) < 2 or np.ptp(near) > np.ptp(values) / 2:
        near = values
    return near[0], near[-1]


def _ticks(low: float, high: float, logarithmic: bool, room: float) -> dict[float, str]:
    """As many round values as can be read."""
    locators = (MaxNLocator(n, steps=[1, 2, 5, 10]) for n in range(7, 0, -1))
    choices = [np.asarray(locator.tick_values(low, high)) for locator in locators]
    if logarithmic and high - low >= 1:
        decades = np.arange(floor(low), ceil(high) + 1.0)
        choices = [np.add.outer(decades, np.log10([1, 3])).ravel()]
        choices += [decades[decades % every == 0] for every in range(1, len(decades) + 1)]
    ticks = {}
    for choice in choices:
        at = choice[(choice >= low) & (choice <= high)]
        powers = logarithmic and (low < -4 or high >= 6)
        ticks = {x: _plain(10**x if logarithmic else x, 12, power=powers) for x in at}
        lengths = np.array([len(text) for text in ticks.values()])
        if len(at) <= 8 and all(np.diff(at) * room / (high - low) >= (lengths[1:] + lengths[:-1]) / 2 + 1.5):
            break
    return ticks


def _plain(value: float, figures: int = 4, *, power: bool = False) -> str:
    """ "0.001" and "10,000"; far beyond those, a power of ten."""
    mantissa, exponent = f"{value:.{figures - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2])
    if (-4 <= int(exponent) <= 5 and not power) or decimals > 2:
        return number(float(f"{mantissa}e{exponent}"), max(decimals - int(exponent), 0))
    ten = "10" + str(int(exponent)).translate(_RAISED)
    return ten if mantissa == "1" else f"{number(float(mantissa), decimals)}×{ten}"

"""The scores of the two classes: diseased above the axis, non-diseased below (after Brismar)."""

from collections.abc import Callable
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rocnb.plots.labels import breadth, label
from rocnb.plots.style import DISEASED, INK, LINE, NON_DISEASED
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Floats, Ints
from rocnb.study import Scale
from rocnb.text import number

_MOST_BARS = 12
_LETTER = 0.07  # inches
_BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0.3}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Bars(NamedTuple):
    """Everything is in the axis's own coordinates, which are logarithms on a log scale."""

    position: Floats  # of each distinct score
    edges: Floats
    ticks: dict[float, str]
    line: float | None
    breaks: tuple[float, ...] = ()  # between the scale and a bar that stands apart from it
    logarithmic: bool = False
    decades: tuple[int, ...] = ()


def distributions(
    ax: Axes, curve: Curve, scale: Scale, *, cutoff: float | None = None, name: str = "", unit: str = ""
) -> None:
    """Each class as percentages of itself, in the user's units or words, with a line at a stored `cutoff`.

    Skewed results go on a log scale. Zeros, results beyond a limit of detection, and far outliers get a bar
    that stands apart, so that every case is shown.
    """
    figure: Any = ax.figure
    room = (figure.get_figwidth() / figure.axes[0].get_gridspec().ncols - 0.6) / _LETTER
    by_category = len(curve.scores) <= _MOST_BARS or all(score in scale.words for score in curve.scores)
    if by_category:
        bars = _categories(curve, scale, cutoff)
        ax.xaxis.set_inverted(scale.lower)
    else:
        bars = _measured(curve, scale, cutoff, room)
    for cases, sign, colour, text in (
        (curve.diseased, 1, DISEASED, "Diseased"),
        (curve.non_diseased, -1, NON_DISEASED, "Non-diseased"),
    ):
        shares = sign * 100 * np.histogram(bars.position, bars.edges, weights=cases)[0] / cases.sum()
        ax.stairs(shares, bars.edges, fill=True, color=colour, alpha=0.85, label=text)
        left = (sign > 0) != scale.lower  # each class is thinnest where the other lies
        place: dict[str, Any] = {"ha": "left" if left else "right", "va": "top" if sign > 0 else "bottom"}
        place |= {"transform": ax.transAxes, "color": colour, "bbox": _BACKING}
        ax.text(0.03 if left else 0.99, 0.99 if sign > 0 else 0.035, f"n = {cases.sum():,}", **place)
    if by_category:
        ax.vlines(bars.edges, *ax.dataLim.intervaly, color="white", linewidth=1.5)
    ax.axhline(0, color=INK, linewidth=0.7)
    for at in bars.breaks:
        cut: dict[str, Any] = {"ha": "center", "va": "center", "bbox": _BACKING, "zorder": 4}
        ax.text(at, 0, "//", transform=ax.get_xaxis_transform(), gid="break", **cut)
    if bars.line is not None:
        ax.axvline(bars.line, color=INK, linewidth=0.9, linestyle=(0, (3, 2)), zorder=2)

    crowded = len(bars.ticks) * (max(map(breadth, bars.ticks.values())) + 0.5) > room
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(list(bars.ticks), list(bars.ticks.values()), **(slanted if crowded and by_category else {}))
    ax.set_xticks(bars.decades, minor=True)
    said = ", ".join(filter(None, [unit, "log scale" * bars.logarithmic]))
    brackets = label(f"({said})", int(room) + 4) if said else ""
    gap = " " if breadth(name.rpartition("\n")[2] + brackets) <= room + 4 else "\n"
    bottom, top = ax.dataLim.intervaly
    spare = 0.17 * (top - bottom)
    ax.set(ylim=(bottom - spare, top + spare), xlabel=f"{name}{gap}{brackets}".strip(), ylabel="Cases (%)")
    ax.yaxis.set(
        major_locator=MaxNLocator(6, steps=[1, 2, 5, 10]),
        major_formatter=FuncFormatter(lambda y, _: f"{abs(y):g}" if abs(y) <= 100 else ""),
    )


def label_height(ax: Axes) -> float:
    """The inches that a panel's labels need beyond one line of ticks and one of name."""
    slanted = [breadth(tick.get_text()) for tick in ax.get_xticklabels() if tick.get_rotation()]
    return LINE * ax.get_xlabel().count("\n") + 0.55 * _LETTER * max(slanted, default=0)


def _categories(curve: Curve, scale: Scale, cutoff: float | None) -> _Bars:
    position = np.arange(len(curve.scores), dtype=float)
    words = [scale.words.get(score) or scale.label(score) for score in curve.scores]
    if not scale.words and len({_plain(score) for score in curve.scores}) == len(words):
        words = [_plain(-score if scale.lower else score) for score in curve.scores]
    ticks = {float(at): label(word, 22, words, lines=1) for at, word in enumerate(words)}
    line = None if cutoff is None else int(np.searchsorted(curve.scores, cutoff)) - 0.5
    return _Bars(position, np.append(position, len(position)) - 0.5, ticks, line)


def _measured(curve: Curve, scale: Scale, cutoff: float | None, room: float) -> _Bars:
    """`room` is the length of the axis, in letters."""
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
        ticks = {
            x: text for x, text in ticks.items() if abs(x - at) * room / span > len(text + ends[at]) / 2 + 2
        }

    line = None
    if cutoff is not None:
        line = float(along(sign * cutoff)) if sign * cutoff > 0 or not logarithmic else -np.inf
        if not low <= line <= high:
            # Off the scale, it goes in the break, or at the end if there is no bar beyond.
            side = 1 if line > high else -1
            line = next((at for at in breaks if side * (at - low) > 0), edges[0 if side < 0 else -1])
    decades = tuple(range(ceil(low), floor(high) + 1)) if logarithmic else ()
    return _Bars(position[::sign], edges, ticks | ends, line, tuple(breaks), logarithmic, decades)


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

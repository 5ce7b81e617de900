"""Numbers that do not belong with the rest: a code for a missing result, or a slip on a rating scale."""

import re

import numpy as np
from scipy import special

from rocnb.indexing import Codes
from rocnb.reading.numbers import Floats

FEWEST = 10  # results that it takes to show a scale
MOST = 4  # codes at one end of it
# Tails thin out about exponentially, on a log scale for a skewed marker. A gap of this many times the
# tail's own mean step comes once in a thousand columns.
FAR = 7
_CODE = re.compile(r"-?([5-9])\1*(\.\1+)?|-?9+[5-8]|-\d|-1+")


def strays(values: Floats, sizes: Codes) -> list[float]:
    """The values to ask about. `values` are of the distinct cells, and `sizes` counts each cell."""
    known = ~np.isnan(values)
    steps, at = np.unique(values[known], return_inverse=True)
    counts = np.bincount(at, sizes[known])
    long_code = np.array([abs(x) >= 77 and _is_code(x) for x in steps[: FEWEST + MOST]], dtype=bool)
    if len(long_code) == len(steps) and counts[~long_code].sum() < FEWEST + (not long_code.any()):
        # Too few to show a scale, so only a code that dwarfs them all is asked about.
        largest = np.abs(steps[~long_code]).max(initial=0)
        return [x for x in steps[long_code].tolist() if 0 < 5 * largest < abs(x)]
    low = _under(steps, counts)
    high = _over(steps[low:], counts[low:])
    end = len(steps) - high
    return [*steps[:low].tolist(), *_spikes(steps[low:end], counts[low:end]), *steps[end:].tolist()]


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.12g}"))


def _could_be_codes(counts: Codes, n: int) -> bool:
    """Whether the first n values leave enough others to show a scale."""
    return n < len(counts) - 1 and counts[n:].sum() >= max(FEWEST, counts.sum() / 2)


def _under(steps: Floats, counts: Codes) -> int:
    """How many of the lowest values stand apart: negative codes, or a zero where nothing else is near it."""
    for n in range(MOST, 0, -1):
        if not _could_be_codes(counts, n) or not all(_is_code(x) or x == 0 for x in steps[:n]):
            continue
        rest, sizes, last = steps[n:], counts[n:], steps[n - 1]
        far = (rest[0] - last) / _mean_step(-rest[::-1], sizes[::-1]) > (FAR if counts[n - 1] < 2 else 3)
        if last == 0:  # a scale may well pile up at zero, and then start again
            if far and len(rest) >= FEWEST and counts[:n].sum() <= counts.sum() / 5:
                return n
        elif last < 0 <= rest[0]:
            # A scale of whole points may run on below zero, if it thins out there as a tail does.
            points = list(steps[: n + 2]) == list(range(-n, 2)) and not (rest % 1).any()
            if not (points and (rest[-1] <= n + 1 or counts[n - 1] <= sizes[0] < sizes[1])):
                return n
        elif far and last < 9 * min(rest[0], -1):
            return n
    return 0


def _over(steps: Floats, counts: Codes) -> int:
    """How many of the highest values stand apart."""
    for n in range(MOST, 0, -1):
        if not _could_be_codes(counts[::-1], n):
            continue
        rest, sizes, off = steps[:-n], counts[:-n], steps[-n:]
        if _is_rating_scale(rest, sizes):
            beyond = off[0] - rest[-1] >= (
                2 if (off[0] == 9 or counts[-n] > 1) and len(rest) > np.ptp(rest) else 3
            )
            few = counts[-n:].sum() <= sizes.sum() / 4
            if beyond and all((_is_code(x) and x > 6) or (few and x > 3 * max(rest[-1], 4)) for x in off):
                return n
        elif all(map(_is_code, off)) and not _tops_a_hundred(rest, off[-1]):
            floor = min(rest[0], 0) - (not (rest % 1).any())  # so that the logarithm exists
            logs = np.log(np.maximum(steps - floor, 1e-300))
            gap = (logs[-n] - logs[-n - 1]) / _mean_step(logs[:-n], sizes)
            repeated = counts[-n:].max() >= 2 and off[0] - rest[-1] > 2 * np.diff(rest).min()
            if gap > (2 if repeated else FAR) or (gap > 2 and rest[-1] <= 1):
                return n
    return 0


def _is_rating_scale(steps: Floats, sizes: Codes) -> bool:
    """Ratings use most steps of a short scale. A count of nodes starts at none and thins out instead."""
    short = (
        -5 <= steps[0] <= 2 and steps[-1] <= 10 and not (steps % 0.5).any() and len(steps) >= np.ptp(steps)
    )
    thins = steps[0] == 0 and sizes.argmax() <= 1 and sizes[-1] < max(3, sizes.sum() / 10)
    return bool(short and not thins)


def _tops_a_hundred(rest: Floats, value: float) -> bool:
    """On a scale of 0 to 100, 99 is an answer."""
    return value < 100 and 85 <= rest[-1] <= 100


def _mean_step(steps: Floats, sizes: Codes) -> float:
    """How far the top quarter of the results lie, on average, above the result just under them."""
    above = np.cumsum(sizes[::-1])[::-1]
    base = max(int(np.count_nonzero(above >= max(5, sizes.sum() / 4))) - 2, 0)
    return float(np.average(steps[base + 1 :] - steps[base], weights=sizes[base + 1 :])) or np.inf


def _spikes(steps: Floats, counts: Codes) -> list[float]:
    """A code inside the range of a skewed marker shows by being far commoner than the values around it."""
    found = []
    for i in np.flatnonzero((counts >= 3) & (np.abs(steps) >= 77)):
        value = float(steps[i])
        if not _is_code(value) or _tops_a_hundred(steps, value):
            continue
        near = (np.abs(steps - value) <= abs(value) / 4) & (steps != value)
        unit = 1.0 if not (steps % 1).any() else 0.1
        usual = (counts[near].sum() + 1) / (abs(value) / 2 / unit)
        if special.pdtrc(counts[i] - 1, usual) < 1e-4 and counts[i] > 2 * counts[near].max(initial=1):
            found.append(value)
    return found

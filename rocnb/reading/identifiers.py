"""Which columns behave like a patient's number that repeats, whatever they are called.

Ages, node counts and sites repeat too. An identifier differs in having many values with few rows each, and
in some sign that its repeats are not chance.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import MISSING, key
from rocnb.reading.column import Column, Flags
from rocnb.reading.numbers import Floats, is_date, is_number

FEWEST = 10  # values, for a column that is not named like a patient's
RARE = 1e-4  # the chance of each sign in a column that is no identifier
_SAMPLE = 2000
_NUMBERED = re.compile(r"(\D*?)(\d{1,15})(\D*)")


def repeating(columns: Sequence[Column], witnesses: Sequence[Column]) -> list[Column]:
    """Those of `columns` that seem to name a patient in several rows, the likeliest first.

    `witnesses` are the columns in which one patient's rows would be alike, starting with the truth.
    """
    named = [column for column in columns if hints.names_patient(column.name) and repeats(column, fewest=2)]
    named = [column for column in named if len(column.labels.names) > 2 or len(column) <= 8]
    others = [column for column in columns if not hints.names_patient(column.name) and _could_name(column)]
    return named + [column for column in others if repeats(column) and _behaves(column, witnesses)]


def typed_once(column: Column) -> bool:
    """Whether the column seems to give each patient's number only on the first of their rows."""
    if column.blank[0] or column.blank.sum() < max(3, len(column) / 10):
        return False
    if hints.names_patient(column.name):
        return True
    prefix, values = _serials(column.labels.names)
    if values is None or len(values) < FEWEST or column.repeats or hints.names_measurement(column.name):
        return False
    return bool(prefix) or bool((np.diff(values) > 0).all())


def codes_of(column: Column) -> Codes:
    """Each row's identifier, or -1. "n/a" in two rows is not one patient."""
    codes, names = column.labels.codes, column.labels.names
    again = np.flatnonzero(np.bincount(codes[codes >= 0]) > 1)[:_SAMPLE]
    return np.where(np.isin(codes, [i for i in again if key(names[i]) in MISSING]), -1, codes)


def lacking(column: Column) -> Flags:
    """The rows with no identifier. "NA" is none among numbers, but may be initials among words."""
    names = column.labels.names
    words = (name for name in names if not name[-1].isdigit()) if _has_digits(names) else ()
    return column.blank | column.labels.among({word for word in words if key(word) in MISSING})


def _has_digits(names: list[str]) -> bool:
    return 2 * sum(any(map(str.isdigit, name)) for name in names[:50]) > len(names[:50])


def repeats(column: Column, fewest: int = FEWEST) -> bool:
    codes = codes_of(column)
    sizes = np.bincount(codes[codes >= 0])
    return bool(np.count_nonzero(sizes) >= fewest and sizes.max() > 1)


def _could_name(column: Column) -> bool:
    """Judged on a sample, so that most columns of a long table need not be read."""
    if hints.names_measurement(column.name) and not hints.names_identifier(column.name):
        return False
    sample = column.sample(_SAMPLE)
    names = sample.labels.names
    if sample.blank.mean() > 0.1 or len(names) < FEWEST or sample.value_labels:
        return False
    measured = sum(is_date(name) or (is_number(name) and not key(name).isdecimal()) for name in names[:50])
    return measured <= len(names[:50]) / 10


def _behaves(column: Column, witnesses: Sequence[Column]) -> bool:
    codes, names = codes_of(column), column.labels.names
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    n, k = int(sizes.sum()), int(np.count_nonzero(sizes))
    if sizes.max() > max(8, n / 5):
        return False
    prefix, values = _serials(names)
    rank = np.argsort(np.argsort(np.array(names) if values is None else values))
    has_digits = _has_digits(names)
    place = hints.names_place(column.name)
    if n / k > (2.5 if place else max(4, k / 5)):
        # Many rows each, as with slices or segments. A site would not have all its rows on one side.
        return bool(has_digits and not place and _alike(codes, rank, witnesses[0], within=0.05))
    if hints.names_identifier(column.name) and not place:
        return True
    if not has_digits and k < 2 * FEWEST:
        return False
    moves = np.diff(rank[codes[codes >= 0]])
    together = n - k >= 5 and int(np.count_nonzero(moves)) + 1 - k <= (n - k) / 5
    others = (each for each in witnesses if each is not column and len(each.labels.names) != len(names))
    return bool(
        # A value's rows are adjacent, though the table is not sorted by it.
        (together and min((moves < 0).sum(), (moves > 0).sum()) > k / 5)
        # Two eyes each, or three visits.
        or (k >= 1.5 * FEWEST and np.median(sizes) > 1 and np.mean(sizes == np.median(sizes)) >= 0.9)
        # Long codes such as "K7-1234", most of them different.
        or (
            values is None and k > n / 2 and np.mean([bool(re.search(r"\d{3}", x)) for x in names[:50]]) > 0.9
        )
        # Many different names, in order.
        or (together and not has_digits)
        or (values is not None and _numbering(values[sizes > 0], sizes[sizes > 0], bool(prefix), together))
        or any(_alike(codes, rank, each) for each in others)
    )


def _serials(names: list[str]) -> tuple[str, Floats | None]:
    """If nearly all the names are one prefix and a number, such as P17: that prefix, and the numbers."""
    forms = Counter(part[1] for name in names[:_SAMPLE] if (part := _NUMBERED.fullmatch(key(name))))
    if not forms or forms.most_common(1)[0][1] < 0.9 * len(names[:_SAMPLE]):
        return "", None
    values = np.array(
        [float(part[2]) if (part := _NUMBERED.fullmatch(key(name))) else np.nan for name in names]
    )
    return forms.most_common(1)[0][0], np.nan_to_num(values, nan=np.nanmedian(values))


def _numbering(values: Floats, sizes: Codes, prefixed: bool, together: bool) -> bool:
    """Whether the numbers were handed out, and not measured."""
    low, slots, n = values.min(), np.ptp(values) + 1, sizes.sum()
    if prefixed and len(values) > n / 4:
        return True
    if low >= 10_000 and np.gcd.reduce(np.diff(values).astype(np.int64)) == 1:
        # Among long numbers, two agree by chance about as often as two differ by one.
        ordered, near = np.sort(values), max(slots / len(values), 1)
        close = (np.searchsorted(ordered, ordered + near, side="right") - np.arange(len(values)) - 1).sum()
        chance = max(close, 1) / (2 * near)
        if together or special.pdtrc(n - len(values) - 1, chance) < 100 * RARE:
            return True
    if not (prefixed or low % 100 <= 1 or low > 3000) or slots > 3 * len(values):
        return False
    # A numbering fills its range more evenly than chance could.
    mean = n / slots
    dispersion = ((sizes - mean) ** 2).sum() / mean + (slots - len(values)) * mean
    level = abs(np.average(values - low, weights=sizes) / slots - 0.5) < 0.1  # where a count would thin out
    in_order = together and level and len(values) >= 1.5 * FEWEST
    return bool(in_order or special.chdtr(slots - 1, dispersion) < RARE)


def _alike(codes: Codes, rank: Codes, witness: Column, within: float = 0.5) -> bool:
    """Whether rows with one value are alike in the witness, while rows with neighbouring values are not.

    Patients of one age are alike in many things, but no more so than patients a year apart.
    """
    rng = np.random.default_rng(0)  # the order of the file must not decide who is beside whom
    rows = rng.permutation(np.flatnonzero((codes >= 0) & ~witness.blank))
    rows = rows[np.argsort(rank[codes[rows]], kind="stable")][: 5 * _SAMPLE]
    same = np.diff(codes[rows]) == 0
    if same.sum() < 5 or (~same).sum() < 5:
        return False
    values = witness[rows].numbers
    if np.isnan(values).any():  # words have no order
        values = rng.permutation(len(witness.labels.names))[witness.labels.codes[rows]]
    place = pd.Series(values).rank().to_numpy()
    gaps, chance = np.abs(np.diff(place)), np.abs(np.diff(rng.permutation(np.tile(place, 5))))
    inside, across = gaps[same].mean(), gaps[~same].mean()
    if not inside < within * across or across < 0.6 * chance.mean():
        return False
    z = (chance.mean() - inside) / (chance.std() / np.sqrt(same.sum()))
    return bool(special.ndtr(-z) < RARE)

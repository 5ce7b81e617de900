"""Columns that describe the cases, as numbers or as categories."""

import re

import numpy as np

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import key, meaning
from rocnb.reading.column import Column, Flags
from rocnb.reading.layout import Layout
from rocnb.reading.measurements import Measurements
from rocnb.reading.owners import agreed
from rocnb.study import Covariate
from rocnb.text import count, were

MOST_LEVELS = 20
_NEARLY_ALL = 0.7


def read_covariate(layout: Layout, column: Column, rows: Codes, option: str) -> Covariate:
    """One value for each of these rows.

    Words are categories, and so are labelled codes and a number with only two values.
    """
    if layout.identifies(column) or (
        hints.names_patient(column.name) and len(column.labels.names) > MOST_LEVELS
    ):
        raise InputError(
            f'Column "{column.name}" identifies the cases, and no identifier may reach a report.\n'
            f"Leave it out of {option}."
        )
    layout.check([column])
    column = column[rows]
    codes, cells = column.distinct
    read, sizes = Measurements.of(column, layout.missing), np.bincount(codes)
    if read.absent.all():
        raise InputError(f'Column "{column.name}" is empty.\nFill it in, or leave it out of {option}.')
    worded = np.isnan(read.values) | [cell in column.value_labels for cell in cells]
    worded[list(read.found.ambiguous)] = False
    in_words = 2 * sizes[worded & ~read.absent].sum() >= sizes[~read.absent].sum()
    if in_words or hints.names_identifier(column.name):
        _refuse_identifiers(layout, column, rows, ~read.absent[codes], option)
    if in_words:
        return _categories(layout, column, read, option)
    read = read.checked(column, layout.missing, option)
    values = np.where(read.absent, np.nan, read.values)
    for beyond, share, taken in (
        (read.found.below, 0.5, "half the limit"),
        (read.found.above, 1, "the limit"),
    ):
        if n := int(sizes[beyond].sum()):
            values[beyond] *= np.where(values[beyond] > 0, share, 1)
            side = "above" if share == 1 else "below"
            layout.notes.append(
                f'In column "{column.name}", {count(n, "value")} {side} a limit of detection {were(n)} taken '
                f"as {taken}."
            )
    steps = np.unique(values[~np.isnan(values)])
    if len(steps) != 2:
        return Covariate(values[codes])
    places = np.where(np.isnan(values), np.nan, values == steps[1])
    return Covariate(places[codes], tuple(f"{step:.12g}" for step in steps))


def _refuse_identifiers(layout: Layout, column: Column, rows: Codes, known: Flags, option: str) -> None:
    """Names, dates of birth and record numbers have nearly as many values as there are cases, or patients."""
    label = column.labels.codes[known]
    owners = [each.labels.codes[rows] for each in layout.having("case", "cluster")]
    holders = min(len(np.unique(owner[known] * (label.max() + 1) + label)) for owner in (rows, *owners))
    if (different := len(np.unique(label))) > max(_NEARLY_ALL * holders, 2):
        raise InputError(
            f'Column "{column.name}" has {different:,} different entries, nearly one for each patient, so '
            f"a report would print what identifies them.\nLeave it out of {option}, or merge its entries "
            "into a few categories."
        )


def _categories(layout: Layout, column: Column, read: Measurements, option: str) -> Covariate:
    """In the order of --order, or of their codes, or no before yes, or of the alphabet."""
    codes, labels = column.distinct[0], column.labels
    label = np.where(read.absent[codes], -1, labels.codes)
    used, first = np.unique(label, return_index=True)
    number = dict(zip(used.tolist(), np.nan_to_num(read.values[codes[first]], nan=np.inf), strict=True))
    number.pop(-1, None)
    if len(number) > MOST_LEVELS:
        raise InputError(
            f'Column "{column.name}" holds {len(number):,} different entries that are not numbers, and '
            f"{option} takes at most {MOST_LEVELS} categories.\nMerge them into fewer, or leave it out."
        )
    ranks = {key(word): rank for rank, word in enumerate(layout.order)}

    def place(i: int) -> tuple[float, float, bool, str]:
        name = key(labels.names[i])
        natural = re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)
        return ranks.get(name, np.inf), number[i], meaning(name) != "negative", natural

    order = sorted(number, key=place)
    places = np.full(len(labels.names) + 1, np.nan)  # the last is for -1
    places[order] = np.arange(len(order))
    layout.notes += column.spelling_notes()
    return Covariate(places[label], tuple(labels.names[i] for i in order))


def per_case(covariate: Covariate, column: Column, case: Codes) -> Covariate:
    """One value for each case, from one for each of its rows."""
    values = np.empty(case.max() + 1)
    values[case] = agreed(case, covariate.values, column, f'value of "{column.name}"')
    return Covariate(values, covariate.levels)

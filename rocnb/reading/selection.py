"""--where: the rows to analyse."""

import numpy as np

from rocnb.errors import InputError
from rocnb.reading import hints
from rocnb.reading.column import Column
from rocnb.reading.conditions import FALSE, TRUE, UNDETERMINED, Condition
from rocnb.reading.layout import Layout
from rocnb.text import quoted


def select(layout: Layout) -> None:
    """Keep the rows that meet every condition, and count the rest."""
    for typed in layout.options.where:
        with layout.questions.deferred():
            condition = Condition(typed, layout.table, layout.missing)
            layout.check(condition.columns)
            private = _private(layout, condition, "where")
            what = f"a condition on {quoted(private)}" if private else f'"{typed.replace(chr(34), "")}"'
            holds = condition.holds
            if not (holds == TRUE).any():
                raise InputError(f'No row meets the condition "{typed}".\nCheck --where.')
            table = layout.table.without(holds == FALSE, f"not meeting {what}")
            table = table.without(holds[holds != FALSE] == UNDETERMINED, f"a missing value in {what}")
            layout.adopt(table)


def printable(layout: Layout, condition: Condition, option: str) -> str:
    """A condition as it was typed; or nothing, if it picks cases by their identifiers."""
    return "" if _private(layout, condition, option) else condition.typed


def _private(layout: Layout, condition: Condition, option: str) -> list[str]:
    """Its columns that identify cases. With any, neither the report nor its notebook may quote it."""
    # A rule may well compare a measurement, which has as many values as a column of names.
    names = {one.name for one in condition.columns if _identifies(layout, one, numbers_too=option == "where")}
    if names:
        layout.private.add(option)
    return sorted(names)


def _identifies(layout: Layout, column: Column, *, numbers_too: bool) -> bool:
    """By its role or its heading; or by having a value of its own for a good share of the rows."""
    if layout.identifies(column) or hints.names_identifier(column.name):
        return True
    if hints.names_measurement(column.name) or column in [each.column for each in layout.results]:
        return False
    many = len(column.labels.names) > max(len(column) / 4, 5)
    return many and (numbers_too or np.isnan(column.numbers[~column.blank]).mean() > 0.5)

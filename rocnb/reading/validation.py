"""--validation: the rows that take no part in fitting models or in choosing cut-offs."""

import numpy as np

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading.checks import refuse_one_class
from rocnb.reading.column import Flags
from rocnb.reading.conditions import TRUE, UNDETERMINED, Condition
from rocnb.reading.layout import Layout
from rocnb.reading.selection import printable
from rocnb.stats.model import validation_set
from rocnb.study import Study
from rocnb.text import count, quoted


def condition(layout: Layout) -> Condition | None:
    typed = layout.options.validation
    return Condition(typed, layout.table, layout.missing, "--validation") if typed else None


def hold_out(layout: Layout, study: Study, condition: Condition, kept: Codes, case: Codes) -> Study:
    """The study of just these rows, with every model fitted to the others."""
    layout.check(condition.columns)
    held_out = _held_out(study, condition, kept, case)
    validation = validation_set(study, held_out, printable(layout, condition, "validation"))
    for what, part in (("development", study.where(~held_out[study.case])), ("validation", validation)):
        if lacking := [test for test in study.tests if test not in part.tests]:
            raise InputError(f"{quoted(lacking)} has no results in the {what} rows.\nCheck --validation.")
        try:
            refuse_one_class(part)
        except InputError as error:
            raise InputError(f"In the {what} rows of --validation: {error}") from None
    return validation


def _held_out(study: Study, condition: Condition, kept: Codes, case: Codes) -> Flags:
    holds, column = condition.holds[kept], condition.columns[0][kept]
    column[holds == UNDETERMINED].refuse(
        "does not say whether the row is for validation",
        "Fill these in, or leave their rows out with --where.",
    )
    if len(np.unique(holds)) < 2:
        raise InputError(
            f'{"Every" if holds[0] == TRUE else "No"} row meets the condition "{condition.typed}".\n'
            "--validation must pick some rows, and leave others for development."
        )
    patient = case if study.cluster is None else study.cluster[case]
    both = np.isin(patient, patient[holds == TRUE]) & np.isin(patient, patient[holds != TRUE])
    if both.any():
        n, first = len(np.unique(patient[both])), np.flatnonzero(patient == patient[both][0])
        places = " and ".join(column.where(int(first[(holds[first] == TRUE) == side][0])) for side in (0, 1))
        raise InputError(
            f"{count(n, 'patient has', 'patients have')} rows in both the development and the validation "
            f"set, as in {places}.\nValidation needs new patients. Keep each one's rows in one set."
        )
    return np.bincount(case, holds) > 0

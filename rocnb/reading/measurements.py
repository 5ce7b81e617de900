"""The numbers in a column that holds no test's results, such as age."""

from typing import NamedTuple

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.column import Column, Flags
from rocnb.reading.missing import Missing, coded, distinct_gaps
from rocnb.reading.numbers import Floats, Numbers, denoised, fault
from rocnb.reading.options import typed
from rocnb.reading.strays import strays


class Measurements(NamedTuple):
    """One entry for each of the column's distinct cells."""

    found: Numbers
    values: Floats
    absent: Flags

    @classmethod
    def of(cls, column: Column, missing: Missing) -> "Measurements":
        found = column.parsed()
        return cls(found, denoised(found.values), distinct_gaps(column, missing.own_codes(column)))

    def checked(self, column: Column, missing: Missing, option: str) -> "Measurements":
        """Refuse what is no number, and ask about what may be a code.

        A bare --missing code counts only where it stands apart: 99 may be no rating, but a real age.
        """
        (codes, cells), (found, values, absent) = column.distinct, self
        faults = np.full(len(cells), "", dtype=object)
        for i in np.flatnonzero(np.isnan(values) & ~absent).tolist():
            faults[i] = found.ambiguous.get(i) or fault(cells[i])
        column.refuse(
            faults[codes], f"{option} needs numbers here. Correct them, or use --missing COLUMN=CODE."
        )
        if missing.vouches(column.name):
            return self
        odd = np.isin(values, strays(np.where(absent, np.nan, values), np.bincount(codes)))
        absent = absent | (odd & coded(column, missing.codes()))
        if asked := values[odd & ~absent].tolist():
            code, real = (typed(f"{column.name}={word}") for word in (f"{asked[0]:g}", "none"))
            raise InputError(
                f'Column "{column.name}" has {asked[0]:g}, apart from its other values.\n'
                f"If that is a code for no value, use --missing {code}; if it is real, --missing {real}"
            )
        return self._replace(absent=absent)

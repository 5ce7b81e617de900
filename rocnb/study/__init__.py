"""The two shapes of data: case-level reads (`Study`) and 2x2 tables (`Counts`)."""

# ruff: noqa: F401 (the rest of rocnb imports these names from here)
from dataclasses import replace
from typing import TypeVar

from rocnb.errors import InputError
from rocnb.indexing import find
from rocnb.study.counts import Counts, Domain, Judgement
from rocnb.study.intake import Intake
from rocnb.study.reads import NO_GROUP, Calls, Covariate, Findings, Model, Reads, Split, Study
from rocnb.study.scale import Rule, Scale

Data = TypeVar("Data", bound=Study | Counts)


def with_intervals(study: Data, intervals: str | None) -> Data:
    """The study, to be analysed with "default" or "conventional" intervals; unchanged, for None."""
    if intervals not in (None, "default", "conventional"):
        raise InputError(f'intervals is {intervals!r}. Give "conventional", or leave it out.')
    if intervals is None or not isinstance(study, Study | Counts):
        return study
    return replace(study, conventional=intervals == "conventional")

"""Passing a study from the command to the kernel of its notebook, so that the data are read once."""

from __future__ import annotations

import os
import pickle
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocnb.study import Counts, Study

VARIABLE = "ROCNB_STUDY"  # in the kernel's environment: a file, in a folder that only this user can open


def offer(study: Study | Counts, path: Path) -> None:
    with path.open("wb") as file:
        pickle.dump(study, file, protocol=pickle.HIGHEST_PROTOCOL)


def received() -> Study | Counts | None:
    if VARIABLE not in os.environ:
        return None
    with Path(os.environ[VARIABLE]).open("rb") as file:
        return pickle.load(file)

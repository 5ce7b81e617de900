"""What one marking leaves for the next: the work that was read, and every mark that the lecturer gave."""

from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from rocnb.course.coursework.gradebook import Line
from rocnb.course.coursework.key import KEY
from rocnb.course.coursework.stored import read_json, write_json
from rocnb.course.coursework.submissions import Submission

FORMAT_VERSION = 2  # version 1 was the students alone, with the names of the typed columns
RECORD = KEY.with_name("marked.json")


def digest(answer: str | None) -> str:
    return sha256(" ".join((answer or "").split()).encode(errors="replace")).hexdigest()[:12]


@dataclass(frozen=True)
class Given:
    """A mark and a comment from the page of written answers."""

    mark: str
    comment: str
    answer: str  # the digest of what was marked
    at: float  # when, in milliseconds


@dataclass
class Marked:
    submission: Submission = field(default_factory=Submission)
    automatic: Line = field(default_factory=dict)  # their row of the gradebook, without what was typed
    typed: Line = field(default_factory=dict)
    given: dict[str, Given] = field(default_factory=dict)


@dataclass
class Record:
    students: dict[str, Marked] = field(default_factory=dict)  # by id
    column: str = ""  # the upload's options, as last given
    out_of: float | None = None

    def save(self, folder: Path) -> None:
        write_json(folder / RECORD, FORMAT_VERSION, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Record":
        if not (path := folder / RECORD).exists():
            return cls()
        damaged = (
            f'"{path}" is damaged.\nRestore it from a backup, or delete it and mark again with every '
            "submission and every file of written marks."
        )
        with read_json(path, FORMAT_VERSION, damaged) as stored:
            if not stored.pop("format_version", None):
                for one in stored.values():
                    one["typed"] = dict.fromkeys(one.get("typed", []), "")
                stored = {"students": stored}
            return cls({id: _marked(one) for id, one in stored.pop("students").items()}, **stored)


def _marked(one: dict[str, Any]) -> Marked:
    given = {name: Given(**each) for name, each in one.get("given", {}).items()}
    return Marked(Submission(**one["submission"]), dict(one["automatic"]), dict(one["typed"]), given)

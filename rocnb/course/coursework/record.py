"""What one marking leaves for the next: the work that was read, and every mark that the lecturer gave."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from rocnb.course.coursework.gradebook import Line
from rocnb.course.coursework.key import KEY, too_new, write_json
from rocnb.course.coursework.submissions import Submission
from rocnb.errors import InputError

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
        write_json(folder / RECORD, {"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def load(cls, folder: Path) -> "Record":
        path = folder / RECORD
        try:
            stored = json.loads(path.read_bytes()) if path.exists() else {}
            if "format_version" not in stored:
                for one in stored.values():
                    one["typed"] = dict.fromkeys(one.get("typed", []), "")
                stored = {"format_version": FORMAT_VERSION, "students": stored}
            if (version := stored.pop("format_version")) == FORMAT_VERSION:
                students = {
                    id: Marked(
                        Submission(**one["submission"]),
                        dict(one["automatic"]),
                        dict(one["typed"]),
                        {name: Given(**given) for name, given in one.get("given", {}).items()},
                    )
                    for id, one in stored.pop("students").items()
                }
                return cls(students, **stored)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                f'"{path}" is damaged.\nRestore it from a backup, or delete it and mark again with every '
                "submission and every file of written marks."
            ) from None
        raise too_new(f'"{path}"', version, FORMAT_VERSION)

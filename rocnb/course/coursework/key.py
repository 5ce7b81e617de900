"""The marking key: the secret, and each student's right answers."""

from __future__ import annotations

import hmac
import secrets
import unicodedata
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rocnb.course.coursework.questions import Choice, CutOff, Mistake, Question, Value, Written
from rocnb.course.coursework.stored import read_json, write_json
from rocnb.errors import InputError
from rocnb.reading.cells import text

FORMAT_VERSION = 2  # version 1 had no Choice, and knew students only by name
KEY = Path("key", "key.json")
_KINDS = {kind.__name__: kind for kind in (Value, CutOff, Choice, Written)}


def identity(name: str) -> str:
    """The same for a name in any letter case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def login(typed: str) -> str:
    """An identifier as the class's page compares it, in steps that `assignment.js` can repeat."""
    return text(unicodedata.normalize("NFKC", typed)).upper().lower()


@dataclass
class Export:
    """What the roster showed of the learning platform, which is what `upload.csv` must give back."""

    platform: str = ""
    columns: list[str] = field(default_factory=lambda: ["student"])  # that the upload repeats
    match: str = "student"  # the column by which the platform finds a student
    asks: list[str] = field(default_factory=list)  # the identifiers, as a student would call them
    grades: dict[str, float | None] = field(default_factory=dict)  # columns of marks, and their maximum
    grade: str = ""  # the one that is plainly this assignment's


@dataclass
class Student:
    id: str  # survives a spreadsheet, which may change a name such as 007
    name: str
    folder: str
    data_checksum: str
    questions: dict[str, Question]
    logins: list[str] = field(default_factory=list)  # any of which opens their version of the page
    full_name: str = ""  # on the platform, where a classmate may share it
    cells: dict[str, str] = field(default_factory=dict)  # of their row in the roster

    def __post_init__(self) -> None:
        self.logins = self.logins or [self.name]
        self.cells = self.cells or {"student": self.name}

    @property
    def columns(self) -> dict[str, str]:
        """Each question's column in the gradebook."""
        return {name: f"q{number}_{name}" for number, name in enumerate(self.questions, 1)}


@dataclass
class Key:
    title: str
    secret: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    students: list[Student] = field(default_factory=list)
    export: Export = field(default_factory=Export)

    def token(self, purpose: str) -> str:
        """A name for this setting of the assignment, which gives nothing away."""
        return hmac.digest(self.secret.encode(), f"\n{purpose}".encode(), "sha256").hex()[:24]

    def by_login(self) -> dict[str, Student]:
        """An identifier that two students share is neither's."""
        holders: dict[str, dict[str, Student]] = defaultdict(dict)
        for student in self.students:
            for one in student.logins:
                holders[login(one)][student.id] = student
        return {one: next(iter(found.values())) for one, found in holders.items() if len(found) == 1}

    def seed(self, name: str) -> int:
        """It depends on no other student, and cannot be worked out without the secret."""
        return int.from_bytes(hmac.digest(self.secret.encode(), identity(name).encode(), "sha256"))

    def save(self, folder: Path) -> None:
        students = [_stored(student) for student in self.students]
        parts = vars(self) | {"students": students, "export": vars(self.export)}
        write_json(folder / KEY, FORMAT_VERSION, parts)

    @classmethod
    def load(cls, folder: Path) -> Key:
        path = folder / KEY
        if not path.is_file():
            raise InputError(
                f'There is no marking key at "{path}".\nGive the folder that "rocnb coursework set" wrote.'
            )
        damaged = f'The marking key "{path}" is damaged.\nRestore it from a backup.'
        with read_json(path, FORMAT_VERSION, damaged) as stored:
            if not (students := [_student(**one) for one in stored["students"]]):
                raise ValueError
            return cls(stored["title"], stored["secret"], students, Export(**stored.get("export", {})))


def _stored(student: Student) -> dict[str, Any]:
    questions = {name: {"kind": type(one).__name__, **asdict(one)} for name, one in student.questions.items()}
    return vars(student) | {"questions": questions}


def _student(questions: dict[str, Any], **fields: Any) -> Student:
    return Student(**fields, questions={name: _question(**one) for name, one in questions.items()})


def _question(kind: str, **fields: Any) -> Question:
    if "mistakes" in fields:
        fields["mistakes"] = [Mistake(*one) for one in fields["mistakes"]]
    return _KINDS[kind](**fields)

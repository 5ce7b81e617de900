"""One student's work, with the automatic marks and those that the lecturer entered."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rocnb.course.coursework.gradebook import Line, points, same
from rocnb.course.coursework.key import Student
from rocnb.course.coursework.questions import NO_OPTION, RIGHT, UNREADABLE, Mistake, Written
from rocnb.course.coursework.record import Given, digest
from rocnb.course.coursework.submissions import Submission

BLANK, NOT_RUN, FOR_LECTURER = "not answered", "calculation not run", "for the lecturer"
_CHANGED = "is kept, but the answer has changed since you marked it"
_DOUBTFUL = NOT_RUN, UNREADABLE, NO_OPTION


@dataclass(frozen=True)
class Script:
    student: Student
    submission: Submission
    entered: Line = field(default_factory=dict)  # in the gradebook
    given: dict[str, Given] = field(default_factory=dict)  # on the page of written answers, by question

    @cached_property
    def verdicts(self) -> dict[str, str | Mistake]:
        """By question; empty if there is no work to mark."""
        return {name: self._judge(name) for name in self.student.questions if self.submission.answered}

    def _judge(self, name: str) -> str | Mistake:
        question, typed = self.student.questions[name], self.submission.answers.get(name, "")
        if not typed:
            return NOT_RUN if typed is None else BLANK
        return FOR_LECTURER if isinstance(question, Written) else question.judge(typed)

    def automatic(self, name: str) -> str:
        """The mark unless another is typed in the gradebook."""
        if name in self.given and self.given[name].mark:
            return self.given[name].mark
        verdict = self.verdicts.get(name, FOR_LECTURER)
        if verdict == FOR_LECTURER:
            return ""
        return f"{self.student.questions[name].marks:g}" if verdict == RIGHT else "0"

    def mark(self, name: str) -> str:
        return self.entered.get(self.student.columns[name], self.automatic(name))

    @cached_property
    def awaiting(self) -> list[str]:
        """The written answers that have no mark yet."""
        return [name for name in self.verdicts if points(self.mark(name)) is None]

    @property
    def unread(self) -> list[str]:
        """The answers that scored nothing because they could not be read, and have no typed mark."""
        doubtful = (name for name, verdict in self.verdicts.items() if verdict in (UNREADABLE, NO_OPTION))
        return [name for name in doubtful if self.student.columns[name] not in self.entered]

    def outdated(self, name: str) -> bool:
        """Whether a written answer's mark was given to an earlier answer."""
        given = self.given.get(name)
        return bool(given and given.mark and given.answer != digest(self.submission.answers.get(name)))

    @property
    def out_of(self) -> str:
        return f"{sum(question.marks for question in self.student.questions.values()):g}"

    @property
    def added_up(self) -> str:
        """Empty, not zero, for a student with no marks at all."""
        marks = [points(self.mark(name)) for name in self.student.questions]
        return "" if set(marks) == {None} else f"{sum(filter(None, marks)):g}"

    @property
    def total(self) -> str:
        return self.entered.get("total", self.added_up)

    def automatic_line(self) -> Line:
        """The row of the gradebook, before the lecturer's entries are laid over it."""
        columns = self.student.columns
        notes = [self.submission.remark] if self.submission.note else []
        notes += [f"{columns[name]} awaits your mark" for name in self.awaiting]
        notes += [f"{columns[name]}: {v}" for name, v in self.verdicts.items() if v in _DOUBTFUL]
        notes += ["handed in late"] if self.submission.late else []
        return {
            "id": self.student.id,
            "student": self.student.name,
            "status": self.submission.status,
            **{column: self.automatic(name) for name, column in columns.items()},
            "total": self.added_up,
            "out_of": self.out_of,
            "comment": "",
            "notes": "; ".join(notes),
        }

    def notices(self, earlier: Submission, typed: Line) -> Iterator[str]:
        """Entries of the lecturer's that deserve a second look, given the last marking's work and entries."""
        for column in [*self.student.columns.values(), "total"]:
            if typed.get(column) and column not in self.entered:
                yield f"{column} has been emptied, so your {typed[column]} there no longer counts"
        for name, column in self.student.columns.items():
            if (cell := self.entered.get(column)) is None:
                if self.outdated(name):
                    where = "mark it again on the page of written answers"
                    yield f"your {self.mark(name)} in {column} {_CHANGED}; {where}"
                continue
            mark, most = points(cell), self.student.questions[name].marks
            if mark is None:
                yield f'"{cell}" in {column} is not a number, so it is kept but not counted'
            elif not 0 <= mark <= most:
                yield f"{cell} in {column} is counted, although that question is out of {most:g}"
            elif earlier.answered and earlier.answers.get(name) != self.submission.answers.get(name):
                yield f"your {cell} in {column} {_CHANGED}"
            elif self.automatic(name) and mark != points(self.automatic(name)):
                yield f"your {cell} in {column} is kept in place of {self.automatic(name)}"
        automatic = self.automatic_line()
        for column in "status", "total", "out_of", "notes":
            if (cell := self.entered.get(column)) and not same(cell, automatic[column]):
                instead = f' in place of "{automatic[column]}"' if automatic[column] else ""
                yield f'your "{cell}" in {column} is kept{instead}'

"""Finding each student's work among the files that were handed in. Nothing in them is run."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from rocnb.course.coursework import inbox, platforms, saved
from rocnb.course.coursework.answers import answers_in
from rocnb.course.coursework.key import Key, Student, identity, login
from rocnb.course.coursework.platforms import CANVAS, WORKSHEET, Slot
from rocnb.course.coursework.questions import RIGHT, Written
from rocnb.course.coursework.roster import slug, words

MARKED, UNRUN, EMPTY, BROKEN, MISSING = "marked", "not run", "empty", "broken", "missing"
_WORK = (".html", ".htm", ".ipynb", ".zip")
_READ = (*_WORK, ".json", ".txt", "")  # a browser or a platform may change a file's ending
_DATA = (".csv", ".xlsx", ".png", ".jpg", ".ini", ".db")  # which often lie beside the work


@dataclass
class Submission:
    status: str = MISSING
    file: str = ""
    answers: dict[str, str | None] = field(default_factory=dict)
    note: str = ""
    folder: str = ""  # or zip, in which it was found
    saved: float = 0  # when the page saved it, or else when the file was last changed
    doubtful: bool = False  # its path names another student, who may have borrowed it
    feedback: str = ""  # the name under which the platform takes feedback on it
    late: bool = False  # as the platform says

    @property
    def answered(self) -> bool:
        return any(typed != "" for typed in self.answers.values())

    @property
    def standing(self) -> tuple[bool, bool, bool]:
        """A file never replaces one of higher standing, however much newer it is."""
        return self.answered, not self.doubtful, self.status != BROKEN

    @property
    def remark(self) -> str:
        return f"{self.file}: {self.note}"

    def refused(self, reason: str) -> "Submission":
        return replace(self, status=BROKEN, answers={}, note=reason)

    def noting(self, *notes: str) -> "Submission":
        return replace(self, note="; ".join(filter(None, [self.note, *notes])))

    def or_earlier(self, earlier: "Submission") -> "Submission":
        """Late work in a folder of its own must neither wipe out other marks, nor be undone by older work."""
        if not self.file:
            return earlier
        if earlier.answered and earlier.standing > self.standing:
            note = f"kept from the last marking, since {self.file} cannot replace it ({self.note})"
            feedback = max(self.feedback or earlier.feedback, earlier.feedback, key=platforms.arrival)
            return replace(earlier, note=note, feedback=feedback)
        # Canvas numbers its files as they arrive, which is surer than a student's clock.
        mine, theirs = (platforms.arrival(one.feedback) for one in (self, earlier))
        newer = theirs > mine if mine and theirs else earlier.saved > self.saved
        if newer and earlier.answered and earlier.standing == self.standing and earlier.folder != self.folder:
            if earlier.answers != self.answers:
                note = f'kept from "{earlier.folder}", since it is newer than {self.file} here'
                return replace(earlier, note=note, feedback=earlier.feedback or self.feedback)
            if mine and theirs:
                return earlier
        return replace(self, feedback=self.feedback or earlier.feedback)


class _Class:
    """The ways in which a file may point to a student."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.stamps = key.by_login()
        self.names = {identity(one.name): one for one in key.students}
        self.spellings = {slug(name): one for name, one in self.stamps.items()}
        self.spellings |= {slug(one.name): one for one in key.students}
        self.spellings |= {one.folder: one for one in key.students}
        self.namesakes: dict[tuple[str, ...], list[Student]] = defaultdict(list)
        self.numbers: dict[str, Student] = {}
        for one in key.students:
            self.namesakes[words(one.full_name or one.name)].append(one)
            if key.export.platform in (CANVAS, WORKSHEET) and one.cells.get(key.export.match):
                self.numbers[re.sub(r"\D", "", one.cells[key.export.match])] = one

    def owner(self, stamp: str) -> Student | None:
        """Whose version a file holds, by the name or identifier inside it."""
        return self.stamps.get(login(stamp)) or self.names.get(identity(stamp))

    def senders(self, slot: Slot | None) -> list[Student] | None:
        """Who handed it in, if the platform says: several if namesakes, and none if a stranger."""
        if slot is None:
            return None
        if slot.platform == CANVAS:
            known = [self.numbers[slot.number]] if slot.number in self.numbers else []
            return known if self.key.export.platform == CANVAS else None
        if self.key.export.platform == WORKSHEET and slot.number in self.numbers:
            return [self.numbers[slot.number]]
        # Moodle puts a student's group, and a hyphen, before their name.
        ends = (words(slot.name.split("-", cuts)[-1]) for cuts in range(slot.name.count("-") + 1))
        return next((self.namesakes[end] for end in ends if end in self.namesakes), None)

    def named(self, path: PurePosixPath) -> list[Student]:
        """The students whom a path names, the longest name first. "Ann Lee" does not also name "Ann"."""
        name = str(path).removesuffix(path.suffix)
        text = f"-{slug(name)}-".replace(f"-{saved.stem(self.key.title)}-", "--")
        held = sorted((one for one in self.spellings if one and f"-{one}-" in text), key=len, reverse=True)
        meant = re.findall(f"(?<=-)({'|'.join(held)})(?=-)", text)
        return list({self.spellings[one].id: self.spellings[one] for one in held if one in meant}.values())


def collect(source: Path, key: Key) -> tuple[dict[str, Submission], list[str]]:
    """The submission of each student who made one, by id, and a line for each file that is nobody's."""
    everyone, place = _Class(key), str(source.resolve())
    found: dict[str, list[Submission]] = defaultdict(list)
    strays = []
    for file in inbox.files(source):
        slot = platforms.slot(file.path)
        if not slot and file.path.suffix.lower() in _DATA:
            continue
        submission, stamp = _read(file)
        submission.folder = place
        if slot:
            submission.feedback, submission.late = slot.feedback, slot.late
        owner = everyone.owner(str(stamp.get("student", "")))
        other_title = not owner and stamp.get("assignment", key.title) != key.title
        if other_title or (owner and stamp.get("data_checksum") != owner.data_checksum):
            submission = submission.refused("it belongs to another assignment or class")
        elif not owner and submission.status != BROKEN and (stamp or not submission.answers):
            submission = submission.refused("it is not the work that was set")
        senders = everyone.senders(slot)
        if senders is not None:
            theirs = list(_as_sent(submission, owner, senders))
        else:
            theirs = list(_as_named(submission, owner, everyone.named(file.path)))
        for student, one in theirs:
            found[student.id].append(one)
        if not theirs:
            who = "several students have that name" if senders else "it is from no student in the key"
            strays.append(f"{submission.file}: {submission.noting(who).note}")
    return {id: _choose(submissions) for id, submissions in found.items()}, strays


def _read(file: inbox.File) -> tuple[Submission, dict[str, Any]]:
    """A file's answers, and the stamp that says whose version they answer."""
    broken = Submission(BROKEN, str(file.path), saved=file.changed)
    kind = "a notebook" if file.path.suffix.lower() == ".ipynb" else "saved answers"
    if file.path.suffix.lower() not in _READ:
        return broken.refused('it is neither the file that "Save my answers" makes nor a notebook'), {}
    try:
        content = file.read()
        if from_page := saved.read(content):
            submission = replace(broken, status=MARKED, answers=from_page.answers, saved=from_page.time)
            stamp = from_page.stamp
        else:
            notebook = json.loads(content)
            ran = any(cell.get("execution_count") or cell.get("outputs") for cell in notebook["cells"])
            stamp = dict(notebook.get("metadata", {}).get("rocnb", {}))
            submission = replace(
                broken, status=MARKED if ran else UNRUN, answers=answers_in(notebook["cells"])
            )
    except inbox.Unreadable as reason:
        return broken.refused(str(reason)), {}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return broken.refused(f"it cannot be read as {kind}"), {}
    if not submission.answered:
        submission.status = EMPTY if submission.status == MARKED else UNRUN
        submission.note = "it holds no answers"
    elif submission.status == UNRUN:
        submission.note = "the answers typed in it were marked"
    return submission, stamp


def _as_sent(
    submission: Submission, owner: Student | None, senders: list[Student]
) -> Iterator[tuple[Student, Submission]]:
    """A platform knows who handed a file in, so it counts for nobody else."""
    if owner and any(one is owner for one in senders):
        yield owner, submission
    elif len(senders) == 1:
        yield senders[0], _borrowed(submission, owner) if owner else submission


def _as_named(
    submission: Submission, owner: Student | None, named: list[Student]
) -> Iterator[tuple[Student, Submission]]:
    """A file as its owner's, and as that of anyone else whom its path names, who may have borrowed it."""
    if not (owner := owner or next(iter(named), None)):
        return
    others = [student for student in named if student is not owner]
    for student in others:
        yield student, _borrowed(submission, owner)
    if not others:
        yield owner, submission
    elif PurePosixPath(submission.file).stem not in (student.folder for student in others):
        yield owner, replace(submission, doubtful=True, feedback="").noting("it bears another student's name")


def _borrowed(submission: Submission, owner: Student) -> Submission:
    """It may be copied, or an identifier may have been mistyped, so the lecturer decides.

    The sender reads this note in their feedback, so it gives the owner's id and not their name.
    """
    if not submission.answered:
        return submission
    numbers = {name: one for name, one in owner.questions.items() if not isinstance(one, Written)}
    right = sum(one.judge(submission.answers.get(name) or "") == RIGHT for name, one in numbers.items())
    return submission.refused(
        f"it is another student's version ({owner.id}), for which {right} of {len(numbers)} answers are right"
    )


def _choose(submissions: list[Submission]) -> Submission:
    """The newest of those with the highest standing."""

    def is_work(one: Submission) -> bool:
        return PurePosixPath(one.file).suffix.lower() in _WORK

    chosen = max(submissions, key=lambda one: (one.standing, one.answered or is_work(one), one.saved))
    others = [one for one in submissions if one is not chosen]
    rivals = [one for one in others if one.answered and one.answers != chosen.answers]
    worse = [one for one in rivals if one.standing < chosen.standing]
    worse += [one for one in others if one.status == BROKEN and is_work(one)]
    notes = [f"{one.file} was passed over ({one.note})" for one in worse[:5]]
    if older := [one.file for one in rivals if one.standing == chosen.standing]:
        also = ", ".join(older[:5])
        notes.append(f"it is the newest of {len(older) + 1} with different answers (also {also})")
    return chosen.noting(*notes)

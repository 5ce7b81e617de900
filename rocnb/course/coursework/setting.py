"""rocnb coursework set."""

import shutil
from pathlib import Path

from rocnb.course.coursework.assignment import Assignment, locate
from rocnb.course.coursework.class_page import PAGE, ClassPage
from rocnb.course.coursework.key import KEY, Key, Student, identity
from rocnb.course.coursework.platforms import CANVAS
from rocnb.course.coursework.roster import Entry, Roster, folder_name, read_roster, recognised
from rocnb.course.coursework.stored import replacing
from rocnb.course.coursework.versions import Order, Version, versions
from rocnb.errors import InputError
from rocnb.report import ownership
from rocnb.report.scratch import scratch
from rocnb.text import count, quoted

DEFAULT = "cut-off"
_COPY = KEY.with_name("assignment.ipynb")


def set_work(roster: Path, folder: Path, assignment: str | None = None) -> list[str]:
    """Give each student on the roster whatever they lack, and return what to tell the lecturer.

    No existing file of a student's is touched, and nobody leaves the key.
    """
    ownership.refuse_edited(folder, [])
    listed = read_roster(roster)
    work, key = _open(folder, assignment)
    page = ClassPage(work, key, folder)
    known = {student.id for student in key.students}
    present = _enrol(listed, key, folder)
    lacking = {one.id for one in present if not all((folder / file).exists() for file in _files(one))}
    wanted = [one for one in key.students if one.id in lacking or one.id not in page.versions]
    orders = [Order(key.seed(one.name), one.name, _files(one)[1].name) for one in wanted]
    with scratch() as staged:
        for student, version in zip(wanted, versions(work, orders), strict=True):
            if student.id not in known:
                student.data_checksum, student.questions = version.checksum, version.questions
            if student.id in lacking:
                _write(student, version, key, staged)
            page.add(student, version)
        about_page = page.write(staged / PAGE, folder / _COPY)
        # The key goes first: with it, a run that was cut short can be finished by another.
        if not (folder / _COPY).exists():
            with replacing(folder / _COPY) as copy:
                shutil.copyfile(work.path, copy)
        key.save(folder)
        page.remember()
        keep = {file for file in ownership.files(staged) if file != PAGE and (folder / file).exists()}
        if (staged / PAGE).exists() and ownership.edited(folder, [PAGE]):
            keep.add(PAGE)
            about_page = [f'You have changed "{PAGE}", so it is NOT up to date. Move it away, and set again.']
        ownership.publish(staged, folder, keep=keep)

    added, restored = len(key.students) - len(known), len(lacking & known)
    lines = [f"The roster is from {listed.export.platform}."] * bool(listed.export.platform) + listed.passed
    out_of = sum(one.marks for one in key.students[0].questions.values())
    lines.append(f'Set "{key.title}" for {count(added, "new student")}. It is marked out of {out_of:g}.')
    if restored:
        lines.append(f"Made the missing files of {count(restored, 'student')} again, exactly as they were.")
    if unchanged := len(present) - added - restored:
        lines.append(f"Left the files of {count(unchanged, 'student')} as they were.")
    if gone := {one.name for one in key.students} - {one.name for one in present}:
        lines.append(f"Not on this roster, but still in the key and the gradebook: {quoted(sorted(gone))}.")
    return [
        *lines,
        "",
        *about_page,
        f"Notebooks, if you would rather hand out a folder each: {folder / 'students'}",
        f"Keep this to yourself, and back it up: {folder / KEY.parent}",
    ]


def _files(student: Student) -> list[Path]:
    return [Path("students", student.folder, student.folder + ending) for ending in (".ipynb", ".csv")]


def _open(folder: Path, name: str | None) -> tuple[Assignment, Key]:
    """The assignment and its key. Late students get the copy that was kept, whatever has changed since."""
    kept = Assignment(folder / _COPY) if (folder / _COPY).exists() else None
    work = kept if kept and not name else Assignment(locate(name or DEFAULT))
    key = Key.load(folder) if (folder / KEY).exists() else Key(work.title)
    if key.title != work.title or (kept and not kept.same_as(work)):
        raise InputError(
            f'"{folder}" already holds another assignment or draft: "{(kept or key).title}".\n'
            "Give each assignment a folder of its own. To add students to this one, leave out --assignment."
        )
    return work, key


def _enrol(roster: Roster, key: Key, folder: Path) -> list[Student]:
    """The roster's students, in the key. Those who are new to it have no questions yet."""
    found = recognised(roster, key)
    platform, earlier = roster.export.platform, key.export.platform
    if platform and earlier and (platform == CANVAS) != (earlier == CANVAS) and not any(found):
        raise InputError(
            f'"{folder}" was set from {earlier}, and this roster is of another class, from {platform}.\n'
            "Give each class a folder of its own."
        )
    if platform or not earlier:
        key.export = roster.export
    names, folders = {identity(one.name) for one in key.students}, {one.folder for one in key.students}
    students: dict[str, Student] = {}
    for entry, student in zip(roster.entries, found, strict=True):
        if student is None or student.id in students:
            name = _own_name(entry, names)
            own = folder_name(name, folders)
            student = Student(
                f"S{len(key.students) + 1:03}", name, own, "", {}, entry.logins, "", entry.cells
            )
            if any((folder / file).exists() for file in _files(student)):
                raise InputError(
                    f'"{folder / "students" / own}" exists, but the key has no such student, so that work '
                    f'could not be marked.\nRestore "{folder / KEY}" from a backup, or use another folder.'
                )
            key.students.append(student)
            names.add(identity(name))
            folders.add(own)
        # An identifier that has once opened a version must go on opening it.
        student.logins = list(dict.fromkeys(student.logins + entry.logins))
        student.cells |= entry.cells
        student.full_name = entry.name if platform else student.full_name
        students[student.id] = student
    return list(students.values())


def _own_name(entry: Entry, taken: set[str]) -> str:
    """A variant depends on the name, so a namesake's bears their identifier too."""
    name = entry.name
    while identity(name) in taken:
        name = f"{name} ({entry.logins[0]})"
    return name


def _write(student: Student, version: Version, key: Key, staged: Path) -> None:
    if version.checksum != student.data_checksum:
        raise InputError(
            f'The missing files of "{student.name}" cannot be made as they were: the assignment '
            "or the software has changed.\nRestore them from the student's copy or a backup."
        )
    if student.columns != key.students[0].columns:
        raise InputError("The assignment's draw(rng) must give everyone the same questions, in one order.")
    notebook, data = (staged / file for file in _files(student))
    data.parent.mkdir(parents=True)
    data.write_bytes(version.csv.encode())
    notebook.write_bytes(version.notebook.encode())

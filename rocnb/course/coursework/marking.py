"""rocnb coursework mark."""

from collections.abc import Sequence
from pathlib import Path

from rocnb.course.coursework import pages, upload, written
from rocnb.course.coursework.gradebook import Gradebook
from rocnb.course.coursework.key import Key
from rocnb.course.coursework.record import Marked, Record
from rocnb.course.coursework.script import Script
from rocnb.course.coursework.submissions import MARKED, MISSING, Submission, collect
from rocnb.errors import InputError
from rocnb.report import ownership
from rocnb.report.csv_file import write_csv
from rocnb.report.scratch import scratch
from rocnb.text import count, listing, quoted

_UPLOAD, _ZIP, _WRITTEN = "upload.csv", "feedback.zip", "written-answers.html"


def mark_work(folder: Path, *sources: Path, column: str = "", out_of: float | None = None) -> list[str]:
    """Mark every student in the key, and return what to tell the lecturer.

    A source is a zip, a folder or a file of submissions, or a file of marks for written answers.
    """
    if out_of is not None and not 0 < out_of < 1e6:
        raise InputError(f"--out-of cannot be {out_of:g}.\nGive the platform's maximum grade, such as 100.")
    key, record, marks = Key.load(folder), Record.load(folder), folder / "marks"
    if not sources and not record.students:
        raise InputError(
            "Nothing has been marked yet.\nAfter the folder, give the zip or folder of submissions."
        )
    record.column, record.out_of = column or record.column, out_of or record.out_of
    column = upload.grade_column(key, folder, record.column)
    gradebook = Gradebook(marks / "gradebook.csv", key)
    for student in key.students:
        record.students.setdefault(student.id, Marked())

    mark_files = [source for source in sources if written.holds_marks(source)]
    taken = written.take([*written.lying_in(folder), *written.lying_in(marks), *mark_files], key, record)
    latest = {id: one.submission for id, one in record.students.items()}
    strays = []
    for source in (source for source in sources if source not in mark_files):
        handed_in, unmatched = collect(source, key)
        latest |= {id: one.or_earlier(latest[id]) for id, one in handed_in.items()}
        strays += unmatched if handed_in or unmatched else [f'"{source}" holds no work']

    scripts, notices = [], []
    for student in key.students:
        last, work = record.students[student.id], latest[student.id]
        automatic = last.automatic or Script(student, work, given=last.given).automatic_line()
        script = Script(student, work, gradebook.entered(student.id, automatic, last.typed), last.given)
        scripts.append(script)
        notices += [f"{student.name}: {notice}" for notice in script.notices(last.submission, last.typed)]
        record.students[student.id] = Marked(work, script.automatic_line(), script.entered, last.given)

    gradebook.write([record.students[one.student.id].automatic | one.entered for one in scripts])
    record.save(folder)
    outputs = _publish(marks, key, scripts, column, record.out_of)

    marked = sum(script.submission.answered for script in scripts)
    commonest = pages.tally(scripts).head(5).itertuples()
    mistakes = [f"{one.mistake} (question {one.question}): {one.students}" for one in commonest]
    typed = notices and any(script.entered for script in scripts)
    hint = ["To give up an entry in the gradebook, empty its cell."] if typed else []
    return [
        f"Marked {marked:,} of {count(len(scripts), 'student')}.",
        *taken,
        *_list("Look at these", _odd(scripts)),
        *_list("Answers that could not be read, and got 0", _unread(scripts)),
        *_list("Not matched to a student", strays),
        *_list("Your own entries", notices + hint),
        *_list("Commonest mistakes", mistakes),
        f"\nGradebook: {gradebook.path}",
        *outputs,
        *_next_step(folder, scripts),
    ]


def _odd(scripts: list[Script]) -> list[str]:
    def line(name: str, work: Submission) -> str:
        late = ", handed in late" if work.late else ""
        return f"{name}: {work.status}{late}" + (f" ({work.remark})" if work.note else "")

    missing = [one.student.name for one in scripts if one.submission.status == MISSING]
    many = len(missing) > 10
    return [
        line(one.student.name, work)
        for one in scripts
        if (work := one.submission).status != MARKED or work.note or work.late
        if not (many and work.status == MISSING)
    ] + [f"{len(missing):,} are missing: {listing(missing, most=3)}"] * many


def _unread(scripts: list[Script]) -> list[str]:
    lines = []
    for script in scripts:
        for name in script.unread:
            typed = "".join(x if x.isprintable() else " " for x in script.submission.answers[name] or "")
            shown = typed if len(typed) <= 60 else f"{typed[:60]}…"
            lines.append(f'{script.student.name}: "{shown}" in {script.student.columns[name]}')
    if len(lines) > 10:
        lines[10:] = [f"and {len(lines) - 10:,} more, in the gradebook's notes"]
    return lines + ["To give a mark, type it in the gradebook."] * bool(lines)


def _publish(marks: Path, key: Key, scripts: list[Script], column: str, out_of: float | None) -> list[str]:
    """Write everything but the gradebook, and say where. A file that the lecturer has changed is left."""
    with scratch() as staged:
        (staged / "feedback").mkdir()
        for script in scripts:
            name = f"feedback/{script.student.folder}.html"
            (staged / name).write_text(pages.feedback(key.title, script), encoding="utf-8")
        for name in ownership.edited(marks, ownership.files(staged)):
            if (marks / name).is_file():  # the zip takes the lecturer's own words
                (staged / name).write_bytes((marks / name).read_bytes())
        (staged / _WRITTEN).write_text(written.page(key, scripts, marks), encoding="utf-8")
        write_csv(pages.tally(scripts), staged / "misconceptions.csv", encoding="utf-8-sig")
        table = upload.write_marks(staged / _UPLOAD, key.export, scripts, column, out_of)
        zipped = upload.write_feedback(staged / _ZIP, scripts, staged / "feedback")
        changed = ownership.edited(marks, ownership.files(staged))
        ownership.publish(staged, marks, keep=changed)

    def about(what: str, name: str, lines: Sequence[str]) -> list[str]:
        stale = ["You have changed this file, so it is NOT up to date. Move it away, and mark again."]
        return [f"{what}: {marks / name}", *(f"  {line}" for line in (stale if name in changed else lines))]

    kept = [name for name in changed if name not in (_UPLOAD, _ZIP)]
    return [
        f"Misconceptions: {marks / 'misconceptions.csv'}",
        f"Feedback for each student: {marks / 'feedback'}",
        *about("Marks to upload", _UPLOAD, table),
        *(about("Feedback to upload", _ZIP, zipped) if zipped else []),
        *([f"Left as you changed them, and so not updated: {quoted(kept)}."] if kept else []),
    ]


def _next_step(folder: Path, scripts: list[Script]) -> list[str]:
    page = folder / "marks" / _WRITTEN
    if waiting := sum(len(script.awaiting) for script in scripts):
        return [
            f"\nDo not upload yet: the totals lack your marks for {count(waiting, 'written answer')}.",
            f"Give them on this page: {page}",
        ]
    return [f"Written answers: {page}"] if written.asked(scripts) else []


def _list(heading: str, lines: list[str]) -> list[str]:
    return [f"\n{heading}:", *(f"  {line}" for line in lines)] if lines else []

"""Setting and marking a class of 600, against one report; and the size and speed of its page."""

import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed import Line, fastest
from rocnb.course.coursework.assignment import SHIPPED
from rocnb.course.coursework.key import Key

STUDENTS = 600


def _rocnb(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "rocnb", *map(str, arguments)], check=True, capture_output=True)


def write_roster(path: Path, students: int) -> None:
    rows = "".join(f"Student,{i},{7000 + i},s{i}@example.org\n" for i in range(students))
    path.write_text("First name,Last name,ID number,Email address\n" + rows, encoding="utf-8")


def hand_in(work: Path, path: Path) -> None:
    """Every student answers every question, in a zip as Moodle makes it."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(Key.load(work).students):
            content = {
                "format_version": 1,
                "student": student.logins[0],
                "data_checksum": student.data_checksum,
                "saved": "2027-01-01T09:00:00Z",
                "answers": {
                    name: getattr(one, "value", "In words.") for name, one in student.questions.items()
                },
            }
            saved = f'<script type="application/json" id="rocnb-answers">{json.dumps(content)}</script>'
            archive.writestr(f"{student.name}_{number}_assignsubmission_file/answers.html", saved)


def _open(tab: Page, page: Path) -> None:
    tab.goto(page.as_uri())
    tab.fill("#identifier", f"s{STUDENTS - 1}@example.org")
    tab.fill("#word", "heron")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#work")


def lines() -> Iterator[Line]:
    with TemporaryDirectory() as scratch:
        roster, submissions = Path(scratch, "roster.csv"), Path(scratch, "submissions.zip")
        write_roster(roster, STUDENTS)
        pages = []
        for name in sorted(path.stem for path in SHIPPED.glob("*.ipynb")):
            report = fastest(
                partial(_rocnb, "report", "--example", "breast-cytology", "-o", Path(scratch, "report")), 2
            )
            work = Path(scratch, name)
            # Once only: a second run would find the work already set.
            setting = fastest(
                partial(_rocnb, "coursework", "set", roster, "-o", work, "--assignment", name), 1
            )
            hand_in(work, submissions)
            marking = fastest(partial(_rocnb, "coursework", "mark", work, submissions), 1)
            assert len((work / "marks" / "upload.csv").read_bytes().splitlines()) == STUDENTS + 1
            yield Line(
                f"Setting and marking {STUDENTS} students, {name}", setting + marking, "one report", report, 5
            )
            pages.append(work / "assignment.html")

        page = max(pages, key=lambda path: path.stat().st_size)
        size = page.stat().st_size / 1e6
        yield Line(f"The largest of their pages, {page.parent.name}", size, "stated limit", 10, 1, "MB")
        with sync_playwright() as playwright:
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
            opening = fastest(partial(_open, browser.new_page(), page), 1)
            browser.close()
        yield Line("Opening that page, and a student's version in it", opening, "stated limit", 2, 1)

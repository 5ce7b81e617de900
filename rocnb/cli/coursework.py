"""rocnb coursework."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from rocnb import progress


def add(commands: Any) -> None:
    about = "Give each student an assignment with data of their own, and mark what comes back."
    parser = commands.add_parser("coursework", help="set and mark coursework", description=about)
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)

    about = (
        "Write DIR/assignment.html, one page to post for the whole class, and the marking key in DIR/key. "
        "Each student's notebook and data are also in DIR/students. "
        "Run it again to add late students: nobody else's version changes."
    )
    setting = steps.add_parser("set", help="make the page that the class answers", description=about)
    setting.add_argument(
        "roster",
        metavar="ROSTER",
        type=Path,
        help='the gradebook as Moodle or Canvas exports it, or a CSV or workbook with a "student" column',
    )
    setting.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="one for each assignment"
    )
    setting.add_argument(
        "--assignment",
        metavar="NAME",
        help="cut-off (unless stated), patient, abstract, reader-study, algorithm, or your notebook's path",
    )
    setting.set_defaults(run=_set)

    about = (
        "Write a gradebook, feedback, a page for marking written answers, and the files to upload, in "
        "DIR/marks. No student's code is run. Marking again keeps earlier work and every mark of yours."
    )
    marking = steps.add_parser("mark", help="mark what was handed in", description=about)
    marking.add_argument("folder", metavar="DIR", type=Path, help="the folder in which the work was set")
    marking.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        nargs="*",
        help="the platform's zip, a folder, one student's file, or your saved written-marks.json; "
        "leave it out to update the totals",
    )
    marking.add_argument(
        "--column", metavar="NAME", default="", help="the assignment's name on the platform; remembered"
    )
    marking.add_argument(
        "--out-of", metavar="N", type=float, help="scale the uploaded marks to this maximum; remembered"
    )
    marking.set_defaults(run=_mark)


def _set(options: Namespace) -> int:
    with progress.shown("Starting"):
        from rocnb.course.coursework.setting import set_work

    print(*set_work(options.roster, options.output, options.assignment), sep="\n")
    return 0


def _mark(options: Namespace) -> int:
    with progress.shown("Marking"):
        from rocnb.course.coursework.marking import mark_work

        said = mark_work(options.folder, *options.submissions, column=options.column, out_of=options.out_of)
    print(*said, sep="\n")
    return 0

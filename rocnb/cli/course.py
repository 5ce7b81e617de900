"""rocnb learn and rocnb site."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from rocnb import progress


def add(commands: Any) -> None:
    about = (
        "Copy the course to a folder, keeping any lesson that you have changed, and open it in JupyterLab."
    )
    learn = commands.add_parser("learn", help="take the course in JupyterLab", description=about)
    learn.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        default="rocnb-course",
        help="%(default)s unless stated",
    )
    learn.add_argument("--facilitator", action="store_true", help="also copy the journal-club notes")
    learn.set_defaults(run=_learn, notebooks=True)  # whose figures are shown

    about = "Write the course as web pages that open from disk, with no Python and no network."
    site = commands.add_parser("site", help="write the course as offline web pages", description=about)
    site.add_argument("folder", metavar="DIR", type=Path, help="where to write the pages")
    reads = "a class's files from the reading session, for the journal club on its own study"
    site.add_argument("--reads", metavar="FOLDER", type=Path, help=reads)
    site.set_defaults(run=_site)


def _learn(options: Namespace) -> int:
    with progress.shown("Starting"):
        from rocnb.course.learn import learn

    return learn(options.folder, facilitator=options.facilitator)


def _site(options: Namespace) -> int:
    with progress.shown("Starting"):
        from rocnb.course.site import site

    print(f"Open this in a browser: {site(options.folder, reads=options.reads)}")
    return 0

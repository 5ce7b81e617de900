"""The file that the class's page saves for a student to hand in.

It is a small web page, so that a student can open it to check it, and because Canvas returns feedback under
the name of the file that was handed in. Marking reads only the JSON inside it.
"""

import json
import re
from datetime import datetime
from textwrap import shorten
from typing import Any, NamedTuple

from rocnb.course.coursework.answers import as_text
from rocnb.course.coursework.inbox import Unreadable
from rocnb.course.coursework.roster import slug

FORMAT_VERSION = 1
_ANSWERS = re.compile(rb'<script[^<>]{0,80} id="rocnb-answers"[^<>]{0,80}>([^<]*)</script>')
_PAGE = b'id="rocnb-variants"'


class Saved(NamedTuple):
    answers: dict[str, str | None]
    time: float
    stamp: dict[str, Any]


def stem(title: str) -> str:
    """What a student's downloads are called: the first words of the title."""
    clause = slug(re.split("[,:]", title)[0])
    return shorten(clause.replace("-", " "), 40, placeholder="").replace(" ", "-") or "assignment"


def read(content: bytes) -> Saved | None:
    """None if this is some other kind of file."""
    if _PAGE in content:
        raise Unreadable('it is the assignment itself, and not the file that "Save my answers" makes')
    if not (found := _ANSWERS.search(content)):
        return None
    stored = json.loads(found[1])
    if stored["format_version"] != FORMAT_VERSION:
        raise Unreadable("it was saved in a newer format, which needs a newer rocnb")
    answers: dict[str, str | None] = {name: as_text(typed) for name, typed in stored["answers"].items()}
    # A clock that runs ahead must not keep this file newer than every resubmission.
    when = min(datetime.fromisoformat(stored["saved"]).timestamp(), datetime.now().timestamp())
    return Saved(answers, when, stored)

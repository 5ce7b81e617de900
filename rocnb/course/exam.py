"""The final test, and the record of learning."""

from pathlib import Path
from typing import Any

import yaml

from rocnb.course import contents
from rocnb.course.questions import identity
from rocnb.course.web import NEEDS_SCRIPTS, Part, part

LENGTH = 20


def bank() -> dict[str, dict[str, Any]]:
    """Every question, with its lesson. The right option is the first, and the page shuffles them."""
    written = yaml.safe_load(Path(__file__).with_name("exam.yaml").read_bytes())
    return {
        identity(one): {
            "lesson": contents.lessons()[number - 1].stem,
            "prompt": one["ask"],
            "options": [one["right"], *one["wrong"]],
            "why": one["why"],
        }
        for number, questions in written.items()
        for one in questions
    }


def _titles() -> dict[str, str]:
    return {path.stem: contents.title_of(path) for path in contents.route("all") if path != contents.TEST}


class FinalTest(Part):
    """Questions drawn afresh each time from the lessons on the learner's route."""

    def html(self) -> str:
        given = {"bank": bank(), "routes": contents.routes(), "length": LENGTH, "titles": _titles()}
        return part("exam", given | {"page": contents.TEST.stem}, NEEDS_SCRIPTS)

    def __repr__(self) -> str:
        return f"A test of {LENGTH} questions, from a bank of {len(bank())}"


class Record(Part):
    """What the learner has done, with room for reflection, to print and sign."""

    def html(self) -> str:
        return part("record", {"titles": _titles(), "course": contents.title_of(contents.START)})

    def __repr__(self) -> str:
        return "A record of learning"

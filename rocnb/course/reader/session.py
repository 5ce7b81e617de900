"""The reading session, and the views of it that the lessons bring back."""

from base64 import b64encode
from dataclasses import dataclass
from typing import Any, Literal

from rocnb.course.contents import READER
from rocnb.course.navigation import link
from rocnb.course.reader import classroom, films
from rocnb.course.web import NEEDS_SCRIPTS, Part, part


class ReadingSession(Part):
    """The learner reads each film unaided and then with the algorithm's prompt, and sees how they did."""

    def html(self) -> str:
        shown = {"films": films.session(), "examples": films.examples()}
        given = {name: [_film(one) for one in each] for name, each in shown.items()}
        file = {"columns": classroom.COLUMNS, "tests": classroom.TESTS, "format": classroom.FORMAT}
        return part("session", _facts() | given | file | {"page": READER.stem}, NEEDS_SCRIPTS)

    def __repr__(self) -> str:
        return f"A reading session of {films.FILMS} simulated films"


@dataclass(frozen=True)
class YourReads(Part):
    """The learner's reads as four outcomes, as a curve, among other readers, or against the algorithm."""

    view: Literal["outcomes", "curve", "readers", "algorithm"]

    def html(self) -> str:
        *others, stand_in = classroom.simulated_reads(6).tolist()
        given = _facts() | {"view": self.view, "stand_in": stand_in, "others": others}
        invitation = (
            f"<p>{link(READER, 'Read the films yourself')}, and your own results will appear here.</p>"
        )
        return part("yours", given, invitation)


def _facts() -> dict[str, Any]:
    return {
        "edition": films.EDITION,
        "truth": [int(bool(one.nodule)) for one in films.session()],
        "scores": [round(one.score, 6) for one in films.session()],
    }


def _film(film: films.Film) -> dict[str, Any]:
    image = f"data:image/jpeg;base64,{b64encode(film.jpeg).decode()}"
    return {"image": image, "side": films.SIDE, "nodule": film.nodule, "prompt": film.prompt}

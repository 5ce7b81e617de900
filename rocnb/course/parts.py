"""Parts of a page that work out what is typed into them, and the button that starts a meeting."""

from dataclasses import dataclass

from rocnb.course import club
from rocnb.course.web import NEEDS_SCRIPTS, Part, part
from rocnb.report.html import POLICY

# The boxes of the paper check, by the names of the options of `rocnb check`. The first group is always open.
BOXES = {
    "": {
        "sensitivity": "Sensitivity",
        "specificity": "Specificity",
        "diseased": "Diseased",
        "non_diseased": "Non-diseased",
        "prevalence": "Prevalence",
    },
    "The paper prints a 2 × 2 table": {
        "tp": "True positives",
        "fn": "False negatives",
        "fp": "False positives",
        "tn": "True negatives",
    },
    "It prints predictive values": {"ppv": "PPV", "npv": "NPV"},
    "It compares a second test, in the same patients": {
        "second_sensitivity": "Second sensitivity",
        "second_specificity": "Second specificity",
    },
}
_EXAMPLE = {
    "sensitivity": "86%",
    "specificity": "66%",
    "diseased": "50",
    "non_diseased": "50",
    "prevalence": "5%",
    "title": "An invented paper on a five-point CT score",
    "claim": "The score should be used for screening.",
}


@dataclass(frozen=True)
class PaperCheck(Part):
    """`rocnb check` for printed proportions, worked out in the browser, and a journal club made from it."""

    def html(self) -> str:
        kit = {
            "paper": club.PAPER,
            "claim": club.CLAIM,
            "timetable": [club.TIMETABLE.columns, club.TIMETABLE.rows],
            "exercises": list(club.EXERCISES.items()),
            "challenges": list(club.CHALLENGES.items()),
            "quadas": [[one.caption, one.columns, one.rows] for one in club.QUADAS],
            "instructions": club.QUADAS_INSTRUCTIONS,
            "credit": club.QUADAS_CREDIT,
            "policy": POLICY,
        }
        return part("checker", {"groups": BOXES, "example": _EXAMPLE, "kit": kit}, NEEDS_SCRIPTS)


@dataclass(frozen=True)
class OwnNumbers(Part):
    """What a test does to 1,000 people, from figures that the learner types. The boxes start with these."""

    sensitivity: str
    specificity: str
    prevalence: str

    def html(self) -> str:
        return part("thousand", {name.capitalize(): text for name, text in vars(self).items()}, NEEDS_SCRIPTS)


@dataclass(frozen=True)
class Meeting(Part):
    """The button that shows a journal-club pack as slides."""

    def html(self) -> str:
        return part("meeting")

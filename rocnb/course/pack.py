"""The parts of a journal-club pack that follow from a paper's printed numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rocnb import explorers
from rocnb.checking import check
from rocnb.checking.printed import Printed
from rocnb.explorers import Explorer, unprinted
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.findings import Findings
from rocnb.report.html import page
from rocnb.report.ownership import staging
from rocnb.report.request import parameters
from rocnb.study import Study

EXAMPLE = {
    "paper": "An invented paper on a five-point CT score",
    "claim": "The score should be used for screening.",
    "sensitivity": "86%",
    "specificity": "66%",
    "diseased": 50,
    "non_diseased": 50,
    "auc": "0.83",
    "interval": "0.81 to 0.85",
    "prevalence": "1%",
}
TIMETABLE = (
    ("0–10", "Opening vote"),
    ("10–25", "One person presents the paper"),
    ("25–45", "Recompute its numbers, in pairs"),
    ("45–60", "Change one assumption"),
    ("60–80", "Challenge the paper, in small groups"),
    ("80–90", "Closing vote"),
)
# Each question is asked if the paper printed any of the numbers beside it, or always if none is named.
_CALLS, _CURVE = ("sensitivity", "specificity", "tp"), ("auc", "diseased_ratings")
_SECOND, _CHANGES = ("second_auc",), ("sensitivity_change",)
EXERCISES = {
    "Turn each percentage back into whole patients.": ("sensitivity", "specificity"),
    "Work out the sensitivity and the specificity.": ("tp",),
    "Work out the sensitivity and specificity at each rating, and sketch the curve.": ("diseased_ratings",),
    "Guess how wide an AUC's interval should be with this many patients.": ("auc",),
    "Count what would happen to 1,000 of your own patients.": _CALLS + _CHANGES,
}
CHALLENGES = {
    "Were the patients like ours, with the same mild cases and look-alikes?": (),
    "Did everyone get the same reference standard, judged blind to the test?": (),
    "Was the cut-off fixed before the data were seen?": _CALLS,
    "Would we still use the test if the lower end of its interval were the truth?": (*_CALLS, "auc"),
    "Where is the curve's last measured point, and which part of the curve would we use?": _CURVE,
    "Did the same patients have both tests, and did the analysis use that? Do the curves cross?": _SECOND,
    "Is the new test better at telling the groups apart, or only quicker to say yes?": _CHANGES,
    "How many readers were there, and do the intervals allow for both readers and cases?": (),
    "At our prevalence, how many false alarms come with each find? Would our patients accept that?": (),
}
_NAMES = {
    "diseased": "Patients with the disease",
    "non_diseased": "Patients without it",
    "tp": "True positives",
    "fn": "False negatives",
    "fp": "False positives",
    "tn": "True negatives",
    "non_diseased_ratings": "Non-diseased ratings",
    "auc": "AUC",
    "interval": "Its confidence interval",
    "second_auc": "Second AUC",
    "p": "p for their difference",
    "prevalence": "Prevalence among our patients",
    "level": "Confidence level",
}


@dataclass(frozen=True, repr=False)
class Pack:
    paper: str
    claim: str
    numbers: Mapping[str, Any]  # keywords of `check`, as they were given

    @classmethod
    def from_notebook(cls, variables: Mapping[str, Any]) -> Pack:
        """From a notebook's parameters. With none given, it is the worked example."""
        given = parameters(variables, ["paper", "claim", *Printed.options(), "output"])
        numbers = {name: value for name, value in given.items() if name != "output"} or dict(EXAMPLE)
        paper = numbers.pop("paper", "The paper under discussion")
        claim = numbers.pop("claim", "This test should change what we do.")
        Printed.of(**numbers).checked()
        return cls(str(paper), str(claim), numbers)

    @cached_property
    def recomputed(self) -> Findings:
        return check(**self.numbers)

    @property
    def motion(self) -> Paragraph:
        return Paragraph(f"{self.paper.rstrip('.')}. We vote on this motion: “{self.claim}”")

    @property
    def timetable(self) -> Table:
        return Table("Timetable.", ["Minutes", "What happens"], TIMETABLE)

    @property
    def exercise(self) -> Paragraph:
        """What the pairs can work out by hand from the numbers given."""
        return Paragraph(" ".join(["Work in pairs.", *self._that_apply(EXERCISES)]))

    @property
    def printed(self) -> Table:
        rows = [[_name(option), str(value)] for option, value in self.numbers.items()]
        return Table("The numbers to work from.", ["Number", "Value"], rows)

    @property
    def challenges(self) -> Table:
        rows = [[str(i), text] for i, text in enumerate(self._that_apply(CHALLENGES), 1)]
        return Table("Questions for the paper.", ["No.", "Question"], rows)

    @property
    def ballot(self) -> Table:
        rows = [[when, "☐", "☐", "☐"] for when in ("Opening vote", "Closing vote")]
        return Table("Your votes on the motion.", ["", "Agree", "Disagree", "Cannot tell"], rows)

    def assumption(self) -> tuple[Paragraph, Explorer]:
        """What to vary, and its explorer: the nearest to a clinical decision that the numbers allow."""
        task, explorer = _assumption(Printed.of(**self.numbers).checked())
        return Paragraph(task), explorer

    def save(self, folder: str | Path) -> Path:
        """Write the handout and return its path. The answers go on a page of their own beside it."""
        sections: dict[str, list[Block]] = {
            "The meeting": [self.motion, self.timetable, self.ballot],
            "Recompute the paper's numbers": [self.exercise, self.printed],
            "Challenge the paper": [self.challenges],
        }
        handout = Path(folder).expanduser() / "handout.html"
        with staging(handout.parent) as staged:
            replace(self.recomputed, name="answers", title=f"Answers: {self.paper}").save(staged)
            (staged / handout.name).write_text(page("Journal club", sections), encoding="utf-8")

        return handout

    def _that_apply(self, questions: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [text for text, needs in questions.items() if not needs or self.numbers.keys() & set(needs)]

    def __repr__(self) -> str:
        return f"Journal-club pack: {self.paper}"


def _name(option: str) -> str:
    return _NAMES.get(option, option.replace("_", " ").capitalize())


def _assumption(printed: Printed) -> tuple[str, Explorer]:
    ill, well, level = printed.diseased, printed.non_diseased, printed.level
    if printed.has("sensitivity_change"):
        task = "Agree on your own prevalence, and on what one find is worth. Does the same test still win?"
        setting = {name: getattr(printed, name) for name in printed.has("weight", "prevalence")}
        return task, explorers.net_benefit(changes=printed.changes, **setting)
    if printed.has("tp") or len(printed.has("sensitivity", "specificity")) == 2:
        task = "Move the prevalence from the study's to your own. What does a positive result mean now?"
        return task, explorers.thousand_people(
            sensitivity=printed.tp / ill if printed.has("tp") else float(printed.sensitivity),
            specificity=printed.tn / well if printed.has("tp") else float(printed.specificity),
            prevalence=ill / (ill + well),
        )
    if printed.has("diseased_ratings"):
        task = "Move the cut-off. Which would you use to rule the disease out, and which to rule it in?"
        ratings = np.arange(len(printed.diseased_ratings)) + 1
        scores = np.r_[ratings.repeat(printed.diseased_ratings), ratings.repeat(printed.non_diseased_ratings)]
        return task, explorers.threshold(Study.from_reads(np.arange(ill + well) < ill, scores))
    if printed.has("second_auc"):
        task = (
            "Papers seldom print how alike two tests are. How alike must these be for the interval to exclude"
            " zero?"
        )
        return task, unprinted.correlation(
            float(printed.auc), float(printed.second_auc), ill, well, level=level
        )
    task = "Agree on the lowest value that would be of use. How large a study would rule out anything worse?"
    measure = printed.has("auc", "sensitivity", "specificity")[0]
    return task, unprinted.size(_name(measure), float(getattr(printed, measure)), ill, well, level=level)

"""What marking writes for people to read: feedback, and the tally of mistakes."""

from collections import Counter

import pandas as pd

from rocnb.course.coursework.gradebook import same
from rocnb.course.coursework.questions import NO_OPTION, RIGHT, UNREADABLE, WRONG, Choice, Mistake, Written
from rocnb.course.coursework.script import BLANK, FOR_LECTURER, NOT_RUN, Script
from rocnb.course.coursework.submissions import MISSING
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.html import page
from rocnb.report.outline import ANSWER
from rocnb.text import count

_OTHER = "some other wrong number"
_SAID = {
    RIGHT: "Right.",
    WRONG: "Not right. Compare your working with the one below.",
    UNREADABLE: "This could not be read as one number.",
    NO_OPTION: "This could not be read as the letter of one option.",
    BLANK: "You did not answer this question.",
    NOT_RUN: "Your answer is a calculation, but its result was not saved. Run every cell before you save.",
}


def feedback(title: str, script: Script) -> str:
    sections: dict[str, list[Block]] = {ANSWER: [Paragraph(_overall(script))]}
    if comment := script.entered.get("comment"):
        sections[ANSWER].append(Paragraph(f"From your lecturer: {comment}"))
    for number, (name, verdict) in enumerate(script.verdicts.items(), 1):
        question, typed = script.student.questions[name], script.submission.answers.get(name)
        blocks: list[Block] = [Paragraph(f"You answered: {typed}")] if typed else []
        if isinstance(verdict, Mistake):
            blocks.append(Paragraph(f"The likely mistake: {verdict.name}. {verdict.why}", kind="warning"))
        elif verdict != FOR_LECTURER:
            blocks.append(Paragraph(_SAID[verdict], kind="text" if verdict == RIGHT else "warning"))
        if name in script.given and script.given[name].comment:
            blocks.append(Paragraph(f"From your lecturer: {script.given[name].comment}"))
        if not isinstance(question, Written):
            if not same(script.automatic(name), script.mark(name)):
                blocks.append(Paragraph("Your lecturer has changed the mark for this question."))
            opening = "The" if isinstance(question, Choice) else "For your data the"
            # Apart, since the working may start with a number too.
            blocks += [Paragraph(f"{opening} answer is {question.shown}."), Paragraph(question.why)]
        mark = "not yet marked" if name in script.awaiting else f"{script.mark(name)} of {question.marks:g}"
        sections[f"{number}. {question.title}: {mark}"] = blocks
    return page(f"Feedback for {script.student.name}", sections, subtitle=title)


def _overall(script: Script) -> str:
    mark = f"Your mark is {script.total} of {script.out_of}" if script.total else "You have no mark"
    if script.awaiting:
        return f"{mark} so far, with {count(len(script.awaiting), 'answer')} still to be marked."
    if script.submission.answered:
        return f"{mark}."
    problem = f"Your file could not be marked: {script.submission.note}."
    if script.submission.status == MISSING:
        problem = "No work of yours was found."
    return f"{problem} {mark}." if script.total else f"{problem} Please speak to your lecturer."


def tally(scripts: list[Script]) -> pd.DataFrame:
    """How many students made each mistake: the named ones first, and the commonest of them first."""
    counts: Counter[tuple[int, str, str]] = Counter()
    answered: Counter[int] = Counter()
    for script in scripts:
        for number, (name, verdict) in enumerate(script.verdicts.items(), 1):
            answered[number] += verdict not in (BLANK, NOT_RUN)
            if isinstance(verdict, Mistake) or verdict == WRONG:
                mistake = verdict.name if isinstance(verdict, Mistake) else _OTHER
                counts[number, script.student.questions[name].title, mistake] += 1
    rows = [(*which, students, answered[which[0]]) for which, students in counts.items()]
    rows.sort(key=lambda row: (row[2] == _OTHER, -row[3], row[0]))
    return pd.DataFrame(rows, columns=["question", "title", "mistake", "students", "answered"])

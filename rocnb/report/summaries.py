"""What the sections on a summary ROC analysis share."""

from collections.abc import Sequence

from rocnb.analysis.results import RATES, Row
from rocnb.analysis.summary_roc import SummaryROC, summary_roc
from rocnb.report.question import Question, once
from rocnb.report.words import cell, heading, stated
from rocnb.stats.summary import SENSITIVITY
from rocnb.text import capital, ci, named

FEW = 5  # fewer rows than this say little about the spread between them
MOST_SAID = 2  # tests; more are left to the tables


@once
def summarised(question: Question) -> SummaryROC:
    return summary_roc(question.data, level=question.level, prevalence=question.settings.prevalence)


def fitted(question: Question) -> list[SummaryROC]:
    """Each test that has enough rows for a summary."""
    return [one for one in summarised(question).tests if one.summary]


def of_test(question: Question, result: SummaryROC, word: str = "for") -> str:
    """ " for CT", if there are other tests."""
    return f" {word} {named(result.test)}" if summarised(question).each else ""


def test_cell(question: Question, result: SummaryROC) -> dict[str, str]:
    return {"Test": heading(result.test) if summarised(question).each else ""}


def observed(result: SummaryROC, which: int) -> list[Row]:
    """The least and the greatest of the rows' own sensitivities or specificities."""
    values = result.tables.points[:, which] if which == SENSITIVITY else 1 - result.tables.points[:, which]
    return [Row(float(end), measure=RATES[which], n=0) for end in (values.min(), values.max())]


def both_stated(rates: Sequence[Row], level: float) -> str:
    return f"sensitivity was {stated(rates[0], level)} and specificity {stated(rates[1], level)}"


def rate_cells(rates: Sequence[Row], level: float) -> dict[str, str]:
    return {f"{capital(name)} ({ci(level)})": cell(one) for name, one in zip(RATES, rates, strict=True)}

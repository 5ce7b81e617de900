"""An algorithm against readers by the measure that was not primary; or, if they gave no ratings, its AUC."""

from rocnb.analysis.matching import MATCHED
from rocnb.report.against_readers import figures, reader_table, statement
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.words import estimates
from rocnb.sections import analyses
from rocnb.text import paragraph

_NO_POINTS = Paragraph(
    "The readers have no operating points. To compare at their specificities too, give the rating from which "
    "a read is positive, as --threshold.",
    "note",
)


def section(question: Question) -> Section | None:
    if not (result := analyses.algorithms(question).scored).algorithms:
        return None
    other = "auc" if result.primary == MATCHED else MATCHED
    title = "At the readers’ specificities" if other == MATCHED else "Area under the curve"
    if result.summary is None:
        return Section(title, [_NO_POINTS], place=Place.SUPPLEMENT)
    if not result.rated:
        rows = [result.get("auc", name) for name in result.algorithms]
        text = (
            f"The AUC was {estimates(rows, result.level)}. Yes/no calls give the readers no AUC to compare."
        )
        return Section(title, [Paragraph(text)], quotes=rows)
    details: list[Block] = [*figures(result, other), *reader_table(result, other)]
    text = paragraph(statement(result, other), "This was a secondary analysis.")
    quotes = [result.difference(name, other) for name in result.algorithms]
    return Section(title, [Paragraph(text), *(one.folded() for one in details)], quotes=quotes)

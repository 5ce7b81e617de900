"""A review's summary of findings: what the summary point means for 1,000 people tested."""

from collections.abc import Iterator

import numpy as np

from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.measures import Format, declare
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.summaries import MOST_SAID, fitted, of_test, summarised
from rocnb.report.tables import by_column
from rocnb.report.words import cell, heading, title
from rocnb.stats.notes import Note
from rocnb.study import Counts
from rocnb.text import NOT_ESTIMABLE, ci, interval, number, paragraph, share

OUTCOMES = (
    "true_positives_per_1000",
    declare("false_negatives_per_1000", "false negatives per 1,000", Format.COUNT),
    "false_positives_per_1000",
    declare("true_negatives_per_1000", "true negatives per 1,000", Format.COUNT),
)
_PER_1000 = Note(
    "summary point applied to 1,000",
    detail="Numbers per 1,000 follow from the summary point and its limits, at a fixed prevalence.",
)
_RARE = 20  # in 1,000; with fewer in a class, whole people would hide the interval


def section(question: Question) -> Section | None:
    counts, given = question.data, question.settings.prevalence
    if not (isinstance(counts, Counts) and question.is_review and (each := fitted(question))):
        return None
    prevalence, level = given or median_prevalence(counts), ci(question.level)
    results = Results(
        tuple(one for own in each for one in per_thousand(own, prevalence)), level=question.level
    )
    digits = int(1000 * min(prevalence, 1 - prevalence) < _RARE)

    def people(one: Row) -> str:
        return f"{number(one.value, digits)} ({interval(number(one.low, digits), number(one.high, digits))})"

    entries, said = {}, []
    for one in each:
        found, missed, alarms, _ = own = [results.get(measure, one.test) for measure in OUTCOMES]
        values = {title(name): one.find(name) for name in ("ppv", "npv")} if given else {}
        entries[heading(one.test) if summarised(question).each else f"Estimate ({level})"] = {
            **{title(kind.measure): people(kind) for kind in own},
            **{name: cell(value) if value else NOT_ESTIMABLE for name, value in values.items()},
        }
        sizes = [number(kind.value, digits) for kind in (found, missed, alarms)]
        said.append(
            f"Testing{of_test(question, one, 'with')} would find {sizes[0]} of them and miss {sizes[1]}, and "
            f"would give {sizes[2]} of the others a false-positive result."
        )
    source = "" if given else ", the median among the studies"
    opening = (
        f"At a prevalence of {share(prevalence)}{source}, {1000 * prevalence:.6g} of 1,000 cases would "
        "have the disease."
    )
    caption = f"Summary of findings for 1,000 cases tested, at a prevalence of {share(prevalence)}."
    note = (
        f"Brackets hold {level}s, which allow for uncertainty in the summary point and not in the prevalence."
    )
    if len(each) <= MOST_SAID:
        counted = by_column(caption, "Outcome", entries.items(), note=note)
    else:
        rows = [[test, *own.values()][:5] for test, own in entries.items()]
        counted = Table(caption, ["Test", *map(title, OUTCOMES)], rows, note)
    aid = (
        "The disease is often commoner in studies than in a clinic. Give your own prevalence (--prevalence)."
    )
    blocks: list[Block] = [
        Paragraph(paragraph(opening, *(said if len(each) <= MOST_SAID else ()))),
        counted,
        Paragraph("" if given else aid, "note"),
    ]
    place = placed(False, bool(given))
    return Section("Summary of findings", blocks, results, place=place, supplies=("PRISMA-DTA 24",))


def median_prevalence(counts: Counts) -> float:
    """Among the studies, to the two significant figures with which it is quoted."""
    sizes = counts.sizes
    return min(float(f"{np.median(sizes[:, 0] / sizes.sum(axis=1)):.2g}"), 0.99)


def per_thousand(result: SummaryROC, prevalence: float) -> Iterator[Row]:
    """What the summary point means for 1,000 people tested, in the order of `OUTCOMES`."""
    (sensitivity, specificity), ill = result.rates(result.test, "summary_"), 1000 * prevalence
    well = 1000 - ill
    found = (
        sensitivity.scaled(ill),
        sensitivity.scaled(-ill, ill),
        specificity.scaled(-well, well),
        specificity.scaled(well),
    )
    for measure, one in zip(OUTCOMES, found, strict=True):
        yield row(measure, one.noting(_PER_1000), n=one.n, test=result.test, prevalence=prevalence)

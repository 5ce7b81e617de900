"""An algorithm against readers by either measure: the sentences, the figure and the table of readers."""

from collections.abc import Mapping

from rocnb.analysis.algorithms import READERS
from rocnb.analysis.matching import MATCHED
from rocnb.analysis.results import Row
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.measures import about
from rocnb.plots.summary_roc import crowded
from rocnb.plots.versus_readers import MOST_BANDS, differences, overview
from rocnb.report.blocks import Figure, Table
from rocnb.report.tables import listed, notes_on, p_cells, table
from rocnb.report.words import (
    AUC_IN_FULL,
    MOST_NAMED,
    cell,
    contrasted,
    fraction,
    inconclusive,
    point,
    spread,
    stated,
    title,
    undecided,
)
from rocnb.text import capital, ci, listing, paragraph, reader_name, sentence, share, were

_MOST_UNFOLDED = 12  # lines


def whom(result: VersusReaders) -> str:
    return "the readers" if len(result.readers.readers) > 1 else "the reader"


def changes(result: VersusReaders, measure: str) -> dict[str, Row]:
    """Each algorithm minus the readers, the largest first."""
    found = {name: result.difference(name, measure) for name in result.algorithms}
    return dict(sorted(found.items(), key=lambda pair: -pair[1].value))


def sides(result: VersusReaders, measure: str) -> dict[str, Row]:
    """What the differences are between: the readers' value, and each algorithm's."""
    theirs, own = ("sensitivity", "matched_sensitivity") if measure == MATCHED else (measure, measure)
    return {READERS: result.get(theirs, READERS)} | {
        name: result.get(own, name) for name in result.algorithms
    }


def statement(result: VersusReaders, measure: str, *, brief: bool = False) -> str:
    """The two sides, their difference, and what it shows. If `brief`, it fits a Summary."""
    level, readers, values = result.level, result.readers.readers, sides(result, measure)
    lone, found = len(readers) == 1, changes(result, measure)
    shown = {
        name: point(one) if brief or measure == MATCHED else stated(one, level)
        for name, one in values.items()
    }
    noun = {MATCHED: "sensitivity", "auc": AUC_IN_FULL if brief else "AUC"}.get(measure, measure)
    whose = "the reader’s" if lone else f"the {len(readers):,} readers’ mean"
    opening, lead = f"{whose} {noun} was {shown[READERS]}", "That"
    if measure == MATCHED:
        lead = f"At {'that' if lone else 'each'} reader’s own specificity, the sensitivity"
        if not brief:
            span = spread(result.get("specificity", READERS, reader=name) for name in readers)
            opening += f", at {'specificities' if ' to ' in span else 'a specificity'} of {span}"
    said = [sentence(opening)]
    for name, one in list(found.items())[: 1 if brief or len(found) > MOST_NAMED else None]:
        best = f", the {'higher' if len(found) == 2 else 'highest'} of {len(found)} algorithms,"
        which = name + best * (len(found) > (1 if brief else MOST_NAMED))
        both = values[name], values[READERS]
        said.append(contrasted(f"{lead} of {which} was {shown[name]}", one, level, sides=both))
        lead = "That"
    # With a margin, the question was non-inferiority, and "inconclusive" would answer another.
    against_margin = result.margin and measure in result.measures
    if against_margin and (brief or not any(x.shown(level) for x in found.values())):
        return paragraph(*said)
    if len(found) == 1 and not one.shown(level):
        return paragraph(*said, "This is inconclusive." if brief else inconclusive(one, name, level))
    return paragraph(*said, _conclusion(found, level, whom(result), brief=brief))


def _conclusion(found: Mapping[str, Row], level: float, readers: str, *, brief: bool) -> str:
    outcomes: dict[str, list[str]] = {}
    for name, one in found.items():
        quality = "specific" if one.measure == "specificity" else "sensitive"
        words = ("worse", "better") if one.measure == "auc" else (f"less {quality}", f"more {quality}")
        open_ = "inconclusive" if brief else undecided(one, level)
        where = " at the same specificity" * (one.measure == MATCHED and not brief)
        outcome = f"{words[one.value > 0]} than {readers}{where}" if one.shown(level) else open_
        outcomes.setdefault(outcome, []).append(name)
    clauses = []
    for outcome, names in outcomes.items():
        who = listing(names) if len(names) <= (2 if brief else MOST_NAMED) else f"{len(names):,} algorithms"
        shown = found[names[0]].shown(level)
        clauses.append(
            f"{who} {were(len(names))} {outcome}" if shown else f"the result for {who} was {outcome}"
        )
    return f"{'On average' if readers.endswith('s') else 'In this study'}, {'; '.join(clauses)}."


def figures(result: VersusReaders, measure: str) -> list[Figure]:
    """The curves and the readers; and each reader's difference, for the main text if there is a margin."""
    names, level, summary = list(result.algorithms), share(result.level), result.summary
    beside = len(result.readers.readers) > 1
    band = f", with its pointwise {level} confidence band" * (len(names) <= MOST_BANDS)
    curves = result.scored.algorithms
    whose = "The" if len(names) == 1 else "Each" if len(curves) == len(names) else "Each scoring"
    parts = [
        f"Comparison of {listing(names, most=4)} with {whom(result)}.",
        f"{whose} algorithm’s empirical ROC curve{band}." * bool(curves),
    ]
    if measure != "auc" and summary is not None:
        joined = ", joined vertically to the curve" * (len(names) == 1 and measure == MATCHED)
        parts.append(
            f"Open markers are the readers{joined}, and the cross is their simple average."
            if beside
            else f"The open marker is the reader{joined}."
        )
        if summary.summary is not None and summary.summary.has_curve:
            parts.append("Their summary ROC curve is solid across their specificities and dashed beyond.")
        if crowded(summary.tables.points):
            parts.append("The inset enlarges the top left corner.")
    elif beside:
        parts.append("Thin grey lines are the readers’ curves, and the black line is their average.")
    if any(alone.threshold(name) is not None for name, alone in result.algorithms.items()):
        parts.append("A star is an algorithm’s own cut-off.")
    name = "algorithm and reader curves" if measure == "auc" else "algorithm and readers"
    # Both rates are in one picture, which comes with the first.
    again = measure in result.measures[1:]
    found = [] if again else [Figure(name, paragraph(*parts), overview(result, measure=measure))]
    if beside:
        margin = result.margin is not None and measure in result.measures
        caption = paragraph(
            f"The algorithm’s {about(measure).name}, minus the reader’s, with {level} confidence intervals.",
            "A diamond is the mean over readers.",
            "The dashed line is the non-inferiority margin." * margin,
        )
        found.append(Figure("each reader", caption, differences(result, measure=measure), fold=not margin))
    return found


def reader_table(result: VersusReaders, measure: str) -> list[Table]:
    """Each reader against each algorithm, and the mean."""
    readers, cut = listed(result.readers.readers)
    level, several = ci(result.level), len(result.algorithms) > 1
    mean = "Mean" if len(readers) > 1 else readers[0]

    def line(name: str, reader: str) -> dict[str, str]:
        cells = {"Algorithm": name * several, "Reader": reader_name(reader or mean)}
        if measure == MATCHED:
            for one in result.rates(READERS, reader=reader):
                cells[title(one.measure)] = f"{point(one)} ({fraction(one)})" if reader else point(one)
            cells["Algorithm’s sensitivity"] = point(result.get("matched_sensitivity", name, reader=reader))
        else:
            cells[f"{title(measure)} ({level})"] = cell(result.get(measure, READERS, reader=reader))
        change = result.difference(name, measure, reader=reader)
        return cells | {f"Algorithm minus reader ({level})": cell(change), **p_cells(change)}

    each = (*readers, "") if len(readers) > 1 else ("",)
    lines = [line(name, reader) for name in result.algorithms for reader in each]
    note = paragraph(
        "The algorithm’s sensitivity is at the reader’s specificity." * (measure == MATCHED),
        "A reader’s own comparison holds for that reader only, and is not adjusted." * (len(readers) > 1),
        notes_on(result, list(changes(result, measure).values())),
        cut,
    )
    caption = f"{capital(about(measure).name)}: {listing(result.algorithms, most=4)} against {whom(result)}."
    return table(caption, lines, note=note, fold=len(lines) > _MOST_UNFOLDED)

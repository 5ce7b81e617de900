"""The primary comparison of each algorithm with the readers, in a few sentences and one figure."""

from rocnb.analysis.algorithms import READERS
from rocnb.analysis.matching import AT_AVERAGE, MATCHED
from rocnb.analysis.results import Row
from rocnb.analysis.samples import Sample
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.plots.summary_roc import crowded
from rocnb.plots.versus_readers import MOST_BANDS, overview
from rocnb.report.blocks import Block, Figure, Paragraph
from rocnb.report.summary.answer import FEW, observed
from rocnb.report.words import (
    AUC_IN_FULL,
    MOST_NAMED,
    cases,
    difference,
    inconclusive,
    non_inferiority,
    scope,
    shift,
    stated,
    undecided,
)
from rocnb.stats.summary import SPECIFICITY
from rocnb.text import capital, count, listing, paragraph, percent, share, were

_FEW_CASES = 30


def answer(result: VersusReaders, caution: str = "") -> list[Block]:
    """`caution` is what the checks on the curves found, if anything."""
    warnings = paragraph(*_caveats(result), caution)
    return [Paragraph(primary(result)), Paragraph(warnings, "warning"), figure(result, result.primary)]


def primary(result: VersusReaders) -> str:
    whom = scope(result.readers.readers, result.fixed)
    return paragraph(statement(result, result.primary), _non_inferiority(result), whom)


def statement(result: VersusReaders, measure: str) -> str:
    """The two sides, their difference, and what it shows."""
    level, readers = result.level, result.readers
    changes = {name: result.difference(name, measure) for name in result.algorithms}
    lone = len(readers.readers) == 1
    who = f"reader {readers.readers[0]}" if lone else f"the {len(readers.readers):,} readers"
    opening = f"In {cases(readers)}, " if measure == result.primary else ""
    if measure == MATCHED:
        assert result.summary is not None
        theirs = percent(result.get("sensitivity", READERS).value)
        ours = [percent(result.get("matched_sensitivity", name).value) for name in changes]
        first = (
            f"{who} had a {'' if lone else 'mean '}sensitivity of {theirs}, at"
            f" {'a specificity' if lone else 'specificities'} of {observed(result.summary, SPECIFICITY)}. At"
            f" {'that specificity, the' if lone else 'each reader’s own specificity, the mean'} sensitivity"
        )
    else:
        ours = [stated(result.get("auc", name), level) for name in changes]
        first = (
            f"{who} had {'an' if lone else 'a mean'} {AUC_IN_FULL} of"
            f" {stated(result.get('auc', READERS), level)}. The AUC"
        )
    each = [
        f"of {name} was {value}, a difference of {difference(change, level)}"
        for (name, change), value in zip(changes.items(), ours, strict=True)
    ]
    rest = "; the other algorithms are tabulated" if len(each) > MOST_NAMED else ""
    text = capital(f"{opening}{first} {'; that '.join(each[:MOST_NAMED])}{rest}.")
    # With a margin, the question was non-inferiority, and "inconclusive" would answer another.
    if result.margin and measure == result.primary and not any(one.shown(level) for one in changes.values()):
        return text
    return f"{text} {_conclusion(changes, measure, level, 'the reader' if lone else 'the readers')}"


def figure(result: VersusReaders, measure: str) -> Figure:
    names, level, summary = list(result.algorithms), share(result.level), result.summary
    curves = (
        "The algorithm’s empirical ROC curve" if len(names) == 1 else "Each algorithm’s empirical ROC curve"
    )
    parts = [f"Comparison of {listing(names, most=4)} with the readers. (A) {curves}"]
    parts[0] += f", with its pointwise {level} confidence band." if len(names) <= MOST_BANDS else "."
    if measure == MATCHED and summary is not None:
        joined = ", joined vertically to the curve" if len(names) == 1 else ""
        average = ", and the cross is their simple average" if len(summary.tables.names) > 1 else ""
        parts.append(f"Open markers are the readers{joined}{average}.")
        if summary.summary is not None and summary.summary.has_curve:
            parts.append("Their summary ROC curve is solid across their specificities and dashed beyond.")
        if crowded(summary.tables.points):
            parts.append("The inset enlarges the top left corner.")
        what = "sensitivity at each reader’s specificity, minus that reader’s sensitivity"
    else:
        parts.append("Thin grey lines are the readers’ curves, and the black line is their average.")
        what = "AUC minus each reader’s AUC"
    if any(alone.threshold(name) is not None for name, alone in result.algorithms.items()):
        parts.append("A star is an algorithm’s own cut-off.")
    parts.append(
        f"(B) The algorithm’s {what}, with {level} confidence intervals; a diamond is the mean over readers."
    )
    if result.margin is not None and measure == result.primary:
        parts.append("The dashed line is the non-inferiority margin.")
    name = "algorithm-and-readers" if measure == MATCHED else "algorithm-and-reader-curves"
    return Figure(name, " ".join(parts), overview(result, measure=measure))


def _conclusion(changes: dict[str, Row], measure: str, level: float, readers: str) -> str:
    outcomes = {
        sign: [name for name, one in changes.items() if one.shown(level) == sign] for sign in (1, -1, 0)
    }
    if measure == MATCHED:
        than = f"sensitive than {readers} at the same specificity"
        verdicts = {1: f"more {than}", -1: f"less {than}"}
    else:
        verdicts = {1: f"better than {readers} by AUC", -1: f"worse than {readers} by AUC"}
    found = [
        f"{listing(names)} {were(len(names))} {verdict}"
        for sign, verdict in verdicts.items()
        if (names := outcomes[sign])
    ]
    if len(changes) == 1 and outcomes[0]:
        ((name, one),) = changes.items()
        return inconclusive(one, name, level)
    if outcomes[0]:
        reasons = {name: undecided(changes[name], level) for name in outcomes[0]}
        for why in dict.fromkeys(reasons.values()):
            found.append(
                f"the result for {listing(name for name in reasons if reasons[name] == why)} was {why}"
            )
    return f"{'On average' if readers.endswith('s') else 'In this study'}, {'; '.join(found)}."


def _non_inferiority(result: VersusReaders) -> str:
    if result.margin is None:
        return ""
    tested = {
        name: result.difference(name, result.primary, margin=result.margin) for name in result.algorithms
    }
    return non_inferiority(
        tested, "the readers" if len(result.readers.readers) > 1 else "the reader", result.level
    )


def _caveats(result: VersusReaders) -> list[str]:
    readers, found = result.readers, []
    few = []
    if 1 < len(readers.readers) < FEW and result.fixed != "readers":
        few.append(count(len(readers.readers), "reader"))
    if readers.n_diseased < _FEW_CASES:
        few.append(count(readers.n_diseased, "diseased case"))
    if few:
        found.append(
            f"The comparison rests on only {listing(few)}, and should be confirmed in a larger study."
        )
    for name, alone in result.algorithms.items():
        if result.primary == MATCHED and len(readers.readers) > 1:
            fair, usual = (result.get(measure, name) for measure in (MATCHED, AT_AVERAGE))
            if fair.low <= 0 < usual.low:
                found.append(
                    f"The usual comparison with the readers’ average point would have declared {name} better,"
                    f" by {shift(MATCHED, usual.value)}; that comparison is biased in an algorithm’s favour,"
                    " and its interval is too narrow."
                )
        if alone.is_yes_no(name):
            found.append(
                f"As {name} gave only yes/no results, its curve is two straight lines through one point,"
                " which understates it anywhere else; the comparison at that point is the fairer one."
            )
        elif result.primary == MATCHED and result.summary is not None:
            curve = Sample.of(alone, name).curve
            beyond = int((result.summary.tables.points[:, 1] > curve.last_point[0]).sum())
            if beyond and curve.last_point[1] < 1:
                found.append(
                    f"For {count(beyond, 'reader')}, specificity was lower than at any cut-off of {name},"
                    " whose curve was continued there by a straight line."
                )
    return found

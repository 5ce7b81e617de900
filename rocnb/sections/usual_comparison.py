"""What the comparison that most papers make would have claimed for an algorithm, and why it differs."""

from rocnb.analysis.algorithms import READERS
from rocnb.analysis.matching import AT_AVERAGE, MATCHED
from rocnb.analysis.results import Row
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.report.blocks import Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.words import difference, point, shift
from rocnb.sections import analyses
from rocnb.stats.obuchowski_rockette import CASES_FIXED
from rocnb.text import Versus, listing, paragraph

TITLE = "What the usual comparison would claim"
BIAS = "the average point lies below the curve that the readers are on"
NARROW = "its interval ignores the differences between readers"
_BENDS = Paragraph(
    "An ROC curve bends, so the average of readers who use different thresholds tends to fall below the "
    "curve that they lie on, and an algorithm with exactly their skill appears to beat them.",
    "note",
)
_MATERIAL = 0.25  # of the usual difference; a smaller bias is not what sets the two comparisons apart
_NARROWER = 0.9


def section(question: Question) -> Section | None:
    result = analyses.algorithms(question).scored
    if len(result.readers.readers) == 1 or not result.algorithms:
        return None
    return _across_readers(result) if result.summary is None else _at_average_point(result)


def cause(usual: Row, fair: Row, fixed: str, level: float) -> str:
    """Why only the usual comparison finds the algorithm better; "" if it does not, or for no one reason.

    Its bias is blamed only if the claim would fall without it, and the fair difference is well short of it.
    """
    if usual.shown(level) <= 0 or fair.low > 0:
        return ""
    reach, fair_reach = usual.value - usual.low, fair.value - fair.low
    if fair.value <= reach and fair.value < (1 - _MATERIAL) * usual.value:
        return BIAS
    return NARROW if fixed != "readers" and reach < _NARROWER * fair_reach else ""


def _at_average_point(result: VersusReaders) -> Section:
    level, (sensitivity, specificity) = result.level, map(point, result.rates(READERS))
    said = [
        "Many studies compare an algorithm’s curve with the readers’ average point (Oakden-Rayner and "
        f"Palmer, 2020), which here was a sensitivity of {sensitivity} at a specificity of {specificity}."
    ]
    causes: dict[str, list[str]] = {}
    for name in result.algorithms:
        fair, usual = result.difference(name, MATCHED), result.get(AT_AVERAGE, name)
        height = point(result.get("sensitivity_at_average_point", name))
        said.append(
            f"There, {name} had a sensitivity of {height}, a "
            f"difference of {difference(usual, level)}, against {shift(MATCHED, fair.value, unit=False)} "
            f"reader by reader. This {_claim(usual, fair, level)}"
            + (f": {why}." if (why := cause(usual, fair, result.fixed, level)) else ".")
        )
        if why and result.primary == MATCHED:
            causes.setdefault(why, []).append(name)
    caution = ""
    for why, names in list(causes.items())[:1]:
        fault = "is biased" if why == BIAS else "has too narrow an interval"
        caution = (
            f"The usual comparison, with the readers’ average point, {fault}, and would have declared "
            f"{listing(names, most=1)} better."
        )
    return Section(TITLE, [Paragraph(paragraph(*said)), _BENDS], place=Place.SUPPLEMENT, caution=caution)


def _across_readers(result: VersusReaders) -> Section | None:
    """Without operating points, the usual shortcut is a t test across the readers' AUCs."""
    if result.fixed != "none":
        return None
    said = ["Many studies compare the readers’ AUCs with the algorithm’s by a t test across readers."]
    for name in result.algorithms:
        usual = result.get("auc", Versus(name, READERS), having=CASES_FIXED)
        claim = _claim(usual, result.difference(name, "auc"), result.level)
        said.append(f"For {name} it gives a difference of {difference(usual, result.level)}, and {claim}.")
    said.append(
        "That test treats the cases as fixed, so it ignores that another sample would move every AUC."
    )
    return Section(TITLE, [Paragraph(paragraph(*said))], place=Place.SUPPLEMENT)


def _claim(usual: Row, fair: Row, level: float) -> str:
    claimed = usual.shown(level)
    if claimed == fair.shown(level):
        return "leads to the same conclusion"
    if not claimed:
        return "would have missed the difference"
    verdict = "better" if claimed > 0 else "worse"
    return f"would have declared the algorithm {verdict}, which the data do not establish"

"""Wording for printed changes in sensitivity and specificity."""

from collections.abc import Iterator

from rocnb.analysis.results import Results
from rocnb.checking.implied import net_benefit
from rocnb.checking.printed import PREVALENCES, Part, Printed
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.text import more_or_fewer, number, share, weight_text

_WEIGHTS = (1.0, 3.0, 10.0, 100.0)


def parts(printed: Printed) -> Iterator[Part]:
    if not printed.sensitivity_change:
        return
    sensitivity, specificity = printed.changes
    prevalence, weight = printed.prevalence, printed.weight
    prevalences = sorted({*PREVALENCES, prevalence or PREVALENCES[0]})
    weights = sorted({*_WEIGHTS, weight or _WEIGHTS[0]})
    found = net_benefit(sensitivity, specificity, prevalences, weights)

    text = f"With the new test, sensitivity {_moved(sensitivity)} and specificity {_moved(specificity)}."
    if prevalence and weight:
        value = round(found.get("net_benefit", prevalence=prevalence, weight=weight).value, 12)
        text += (
            f" At a prevalence of {share(prevalence)} and a weight of {weight:,g}, net benefit is "
            f"{number(100 * value, 2, signed=True)} percentage points ({number(value, 4, signed=True)}), "
            f"which favours {_winner(value)}."
        )
    if prevalence:
        text += (
            f" Among 1,000 patients at a prevalence of {share(prevalence)}, the new test gives "
            f"{more_or_fewer(1000 * prevalence * sensitivity)} true positives and "
            f"{more_or_fewer(-1000 * (1 - prevalence) * specificity)} false positives."
        )
    if sensitivity * specificity >= 0:
        winner = _winner(sensitivity + specificity)
        text += f" There is no trade-off, and so no break-even weight: {winner} wins at every weight."
    elif prevalence:
        even = _break_even(found, prevalence)
        text += (
            f" The break-even weight is {even}: the new test is the better one if a true positive is worth "
            f"{'more' if sensitivity > 0 else 'less'} than {even} false positives."
        )
    else:
        text += " Which test is better depends on the prevalence and on the weight."

    rows = []
    for p in prevalences:
        values = [100 * one.value for one in found.select("net_benefit", prevalence=p)]
        rows.append([share(p), _break_even(found, p), *(number(value, 1, signed=True) for value in values)])
    table = Table(
        "Net benefit in percentage points; above zero favours the new test.",
        ["Prevalence", "Break-even weight", *(f"W = {w:,g}" for w in weights)],
        rows,
        note="W is the number of false positives that one true positive is worth (Halligan et al., "
        "2015). The two changes alone give no interval, so any of these could be due to chance.",
    )
    blocks: list[Block] = [Paragraph(text), table]
    if not printed.changes_in_points:
        unit = "The changes were read as proportions. If they are percentage points, add a % sign."
        blocks.insert(1, Paragraph(unit, kind="note"))
    # The reader's own setting comes first among the rows, as the one that the sentences quote.
    own = {"prevalence": prevalence, "weight": weight}
    yield Part("Net benefit", blocks, sorted(found, key=lambda one: not one.setting.items() <= own.items()))


def _moved(change: float) -> str:
    if change == 0:
        return "is unchanged"
    size = f"{100 * abs(change):g}"
    return f"{'rises' if change > 0 else 'falls'} by {size} percentage point{'' if size == '1' else 's'}"


def _winner(gain: float) -> str:
    return f"the {'new' if gain > 0 else 'old'} test" if gain else "neither test"


def _break_even(found: Results, prevalence: float) -> str:
    return weight_text(found.get("break_even_weight", prevalence=prevalence).value)

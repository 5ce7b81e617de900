"""Wording for an AUC's interval, and for the difference between two AUCs."""

from collections.abc import Iterator

from rocnb.checking.implied import CORRELATIONS, PrintedArea
from rocnb.checking.printed import Part, Printed, PValue
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.words import limits
from rocnb.stats.rounding import Rounded
from rocnb.text import ci, number, p_clause, p_value, share, unrounded

_VERDICTS = {
    "plausible": "is {width} wide, which is plausible.",
    "narrow": "is {width} wide, which is implausibly narrow for one result from each patient. Ask whether it "
    "is one standard error each way, or came from pooled readers, several lesions in a patient, or folds of "
    "a cross-validation. Scores piled in one category, or an average over readers, can rightly narrow it.",
    "wide": "is {width} wide, which is wider than these group sizes explain. That is right if it allows for "
    "differences between readers or centres, or if fewer patients were analysed.",
    "outside": "is impossible: it does not hold the AUC.",
    "certain": "is {width} wide. No study of this size can be that sure.",
}


def parts(printed: Printed) -> Iterator[Part]:
    if not printed.auc:
        return
    area = PrintedArea(printed.auc, printed.diseased, printed.non_diseased, printed.level)
    if printed.interval or not printed.has("second_auc", "diseased_ratings"):
        yield _interval(area, printed.interval)
    if printed.second_auc:
        yield _difference(area, printed.second_auc, printed.p)


def _interval(area: PrintedArea, interval: tuple[Rounded, Rounded] | None) -> Part:
    rows, (narrowest, widest) = [area.expected()], area.usual_widths()
    usual = (
        f"With {area.diseased:,} diseased and {area.non_diseased:,} non-diseased patients, an AUC of "
        f"{area.auc} would have a {share(area.level)} interval of about {limits(rows[0])}. The usual methods "
        f"give a width of {number(narrowest)} to {number(widest)}."
    )
    blocks: list[Block] = [Paragraph(usual)]
    if interval:
        low, high = interval
        verdict = area.verdict(low, high)
        said = _VERDICTS[verdict].format(width=number(float(high) - float(low)))
        text = f"The printed interval, {low} to {high}, {said}"
        blocks.insert(0, Paragraph(text, kind="text" if verdict == "plausible" else "warning"))
        if high.exact > 1:
            text = "An AUC cannot pass 1. A symmetric (Wald) interval can, and is then a poor guide."
            blocks.insert(1, Paragraph(text, kind="warning"))
        rows.append(area.as_printed(low, high))
    return Part("The AUC's interval", blocks, rows)


def _difference(area: PrintedArea, second: Rounded, p: PValue | None) -> Part:
    title, first, found = "The two AUCs", area.auc, area.differences(second)
    apart, close = (found.get("auc", correlation=r) for r in (CORRELATIONS[0], CORRELATIONS[-1]))
    gap, slack = abs(apart.value), float(first.step + second.step) / 2  # rounding may hide this much
    on_p: list[Block] = [Paragraph(_printed_p(p, area, second, gap, slack))] if p else []
    if gap == 0:
        text = f"The AUCs are equal as printed. Rounding hides their difference, of at most {number(slack)}."
        return Part(title, [Paragraph(text), *on_p], found)
    finer = min(first, second, key=lambda auc: auc.step)
    text = (
        f"AUCs of {first} and {second} differ by {finer.like(gap)}. In separate groups of patients that "
        f"would give {p_clause(apart.p)}. In the same patients it depends on the correlation between the two "
        f"AUCs, which papers seldom print: at {CORRELATIONS[-1]}, {p_clause(close.p)}."
    )
    alpha = 1 - found.level
    if 0 < (needed := area.correlation_for(second, gap, alpha)) < 0.995:
        text += f" It falls below {alpha:.3g} once the correlation passes {number(needed, 2)}."
    rows = []
    for r in CORRELATIONS:
        default, conventional = found.select("auc", correlation=r)
        span = f"{unrounded(default.low)} to {unrounded(default.high)}"
        rows.append([f"{r:g}" if r else "0 (unpaired)", span, p_value(default.p), p_value(conventional.p)])
    table = Table(
        "The second AUC minus the first, at each correlation.",
        ["Correlation", ci(found.level), "p", "p (Hanley-McNeil)"],
        rows,
        note="Standard errors assume normal scores; the last column uses those of Hanley and McNeil (1982). "
        "Only the patients' own scores can give the paired result.",
    )
    return Part(title, [Paragraph(text), *on_p, table], found)


def _printed_p(p: PValue, area: PrintedArea, second: Rounded, gap: float, slack: float) -> str:
    """From the range of correlations that would give it. Only the data could show it wrong."""
    smallest, largest = (0.0, float(p.printed)) if p.bound else p.printed.limits
    least = area.correlation_for(second, gap + slack, largest)
    most = area.correlation_for(second, max(gap - slack, 0), smallest) if smallest > 0 else 1.0
    subject = f"The printed p {'<' if p.bound else '='} {p.printed}"
    if least > 0.95:
        return (
            f"{subject} needs the two tests to rank patients almost identically, or much smaller standard "
            "errors than ours. That can happen, as with one model and a small addition to it; ask how it "
            "was tested."
        )
    if most < 0:
        return (
            f"{subject} is larger than even an unpaired test would give. It may rightly allow for "
            "differences between readers, clustering or several comparisons."
        )
    if least <= 0:
        return f"{subject} is compatible with these numbers, even with no correlation."
    span = "or more" if most > 0.95 else f"to {number(most, 2)}"
    return (
        f"{subject} is compatible with a paired test: allowing for rounding, it needs a correlation of about "
        f"{number(least, 2)} {span}."
    )

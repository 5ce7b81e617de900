"""Wording for a second test's sensitivity and specificity, against the first's."""

from collections.abc import Iterator

from rocnb.checking.counts import impossible, recover, span
from rocnb.checking.implied import Recovered, paired_bounds
from rocnb.checking.printed import SECOND, Part, Printed
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.words import counted
from rocnb.stats.proportions import TwoByTwo
from rocnb.text import ci, more_or_fewer, number, p_clause, percent, share, weight_text

TITLE = "The second test"


def parts(printed: Printed) -> Iterator[Part]:
    if not printed.has(*SECOND):
        return
    second = (
        Recovered("sensitivity", printed.second_sensitivity, printed.diseased),
        Recovered("specificity", printed.second_specificity, printed.non_diseased),
    )
    first, _ = recover(printed)
    blocks: list[Block] = [Paragraph(f"A {span(one)}.") if one.counts else impossible(one) for one in second]
    if first is None or not all(one.counts for one in second):
        yield Part(TITLE, [*blocks, Paragraph("The tests can be compared only if both have counts.")], ())
        return
    rows, cells, sentences = [], [], []
    for one, before in zip(second, (first.tp, first.tn), strict=True):
        old, new, best, worst = found = paired_bounds(
            one.measure, before, one.nearest, one.total, printed.level
        )
        rows += found
        cells.append([one.measure.capitalize(), counted(old), counted(new)])
        sentences.append(_difference(one.measure, best.value, best.p, worst.p))
    note = (
        "Both tests are taken to have been given to the same patients. The p-values are McNemar's exact ones "
        "(McNemar, 1947), for the least and the most that the tests can have disagreed. Papers seldom "
        "print that."
    )
    blocks += [
        Table(f"Each test, with its {ci(printed.level)}.", ["", "First test", "Second test"], cells),
        Paragraph(" ".join(sentences)),
        Paragraph(_trade(first, second[0].nearest, second[1].nearest, printed.prevalence)),
        Paragraph(note, kind="note"),
    ]
    yield Part(TITLE, blocks, rows)


def _difference(measure: str, gain: float, best: float, worst: float) -> str:
    if not gain:
        return f"The two tests have the same {measure}."
    least, most = p_clause(best), p_clause(worst)
    bounds = least if least == most else f"at best {least}, at worst {most}"
    return (
        f"The second test's {measure} is {number(100 * abs(gain), 1)} percentage points "
        f"{'higher' if gain > 0 else 'lower'} ({bounds})."
    )


def _trade(first: TwoByTwo, tp: int, tn: int, own: float | None) -> str:
    prevalence = own or first.n_diseased / first.n
    finds = 1000 * prevalence * (tp - first.tp) / first.n_diseased
    alarms = 1000 * (1 - prevalence) * (first.tn - tn) / first.n_non_diseased
    setting = f"a prevalence of {share(own)}" if own else f"the study's prevalence of {percent(prevalence)}"
    text = (
        f"Among 1,000 patients at {setting}, the second test would give {more_or_fewer(finds)} true "
        f"positives and {more_or_fewer(alarms)} false positives, on average."
    )
    if finds * alarms <= 0:
        return text
    return (
        f"{text} It is the better test if a true positive is worth {'more' if finds > 0 else 'less'} than "
        f"{weight_text(alarms / finds)} false positives."
    )

"""The net benefit of each test over the reference, at the author's weight and prevalence."""

from collections.abc import Callable
from math import isinf

from rocnb.analysis.comparisons import from_reference
from rocnb.analysis.net_benefit import FORMULA, NetBenefit
from rocnb.analysis.results import Row
from rocnb.explorers.net_benefit import of_tradeoff
from rocnb.plots.net_benefit import overview
from rocnb.report import subgroups, words
from rocnb.report.blocks import Block, Figure, Live, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.tables import MOST_TABULATED, p_cells, table
from rocnb.sections import analyses
from rocnb.stats.resample import PERCENTILE
from rocnb.styles import voice
from rocnb.text import (
    Versus,
    capital,
    ci,
    interval,
    listing,
    more_or_fewer,
    named,
    paragraph,
    reader_name,
    share,
    weight_text,
)

_MOST_DESCRIBED = 3
_RELATED = {
    "net_reclassification_index": "Net reclassification index (ignores W and prevalence)",
    "weighted_net_reclassification_index": "Weighted net reclassification index",
    "weighted_comparison": "Weighted comparison (equals net benefit)",
    "relative_utility": "Difference in relative utility",
    "decision_curve_difference": "Difference between decision curves, at a risk of 1/(1 + W)",
}
_EXPLAINED = Paragraph(
    f"Net benefit is {FORMULA}. Above zero, it favours the new test. Its unit is net true positives per "
    "diseased case.",
    "note",
)


def section(question: Question) -> Section | None:
    if not (found := analyses.gain(question)):
        return None
    study, primary = found.study, "net_benefit" in question.primary
    pairs = from_reference(study)[:_MOST_DESCRIBED]
    benefits = [one for pair in pairs if (one := found.find("net_benefit", pair))]
    verdict = _verdict(found, benefits)
    blocks: list[Block] = [_EXPLAINED]
    for pair in pairs:
        said = paragraph(_changes(found, pair), _per_thousand(found, pair), _break_even(found, pair))
        blocks.append(Paragraph(paragraph(verdict if pair is pairs[0] else "", said)))
    blocks += [_figure(found, pairs), *_counts(found, fold=not primary), *_by_method(found), *_related(found)]
    if study.groups and benefits:
        blocks.append(Paragraph(subgroups.described(study, found, ["net_benefit"])))
        blocks += subgroups.tables(study, found, ["net_benefit"], ["net_benefit"] * primary)
    return Section(
        "Net benefit",
        [*blocks, *_sliders(found, pairs[0])],
        found,
        place=placed(primary, asked=found.weight is not None),
        answer=verdict if primary else "",
        aside=_changes(found, pairs[0]) if primary else verdict if len(pairs) == 1 else "",
        quotes=[*benefits, *(one for pair in pairs for one in found.rates(pair))],
    )


def _verdict(found: NetBenefit, benefits: list[Row]) -> str:
    """Empty unless the author gave both a weight and a prevalence."""
    if found.weight is None or found.prevalence is None:
        return ""
    each = []
    for one in benefits:
        new, reference = map(named, one.sides)
        sign = one.shown(found.level)
        outcome = (
            f"favours {new if sign > 0 else reference}" if sign else f"is {words.undecided(one, found.level)}"
        )
        each.append(f"of {new} over {reference} was {words.difference(one, found.level)}, which {outcome}.")
    return paragraph(
        f"At a prevalence of {share(found.prevalence)}, with one true positive worth {found.weight:,g} false "
        f"positive{'s' if found.weight != 1 else ''}, the net benefit {' That '.join(each)}",
        "The other comparisons are tabulated." if len(found.tradeoffs) > len(benefits) else "",
    )


def _changes(found: NetBenefit, pair: Versus) -> str:
    sensitivity, specificity = (words.difference(one, found.level, p=False) for one in found.rates(pair))
    among = ", in the cases with both results" * any(one.on_complete_pairs for one in found.rates(pair))
    return (
        f"From {named(pair.reference)} to {named(pair.new)}, sensitivity changed by {sensitivity} and "
        f"specificity by {specificity}{among}."
    )


def _per_thousand(found: NetBenefit, pair: Versus) -> str:
    if found.prevalence is None:
        return ""
    true, false = (found.get(f"{kind}_positives_per_1000", pair).value for kind in ("true", "false"))
    where = "" if found.weight else f" at a prevalence of {share(found.prevalence)}"
    return (
        f"Per 1,000 cases{where}, that is {more_or_fewer(true)} true positives and {more_or_fewer(false)} "
        "false positives."
    )


def _break_even(found: NetBenefit, pair: Versus) -> str:
    gained, lost = found.tradeoffs[pair.new].changes
    if gained == lost == 0:
        return "With neither changed, there is no break-even weight."
    if gained * lost >= 0:
        better = named(pair.new if gained + lost > 0 else pair.reference)
        return (
            f"In this sample {better} was at least as good on both counts, so there is no break-even weight."
        )
    sensitive = named(pair.new if gained > 0 else pair.reference)
    show: Callable[[float], str]
    if even := found.find("break_even_weight", pair):
        what, show = "weight (W)", weight_text
    elif even := found.find("break_even_prevalence", pair):
        what, show = f"prevalence at W = {found.weight:,g}", lambda value: f"{weight_text(100 * value)}%"
    else:
        return (
            "Which test is better therefore depends on the prevalence, and on how many false positives one "
            f"true positive is worth (W): the higher they are, the more they favour {sensitive}."
        )
    span = voice().style.after_ci + interval(
        show(even.low), "infinity" if isinf(even.high) else show(even.high)
    )
    return (
        f"The break-even {what} was {show(even.value)} ({ci(found.level)}{span}); above it, the "
        f"estimate favours {sensitive}."
    )


def _figure(found: NetBenefit, pairs: list[Versus]) -> Figure:
    caption = f"Which test is better at each weight and prevalence, by the {ci(found.level)} for net benefit"
    if found.prevalence is not None:
        caption = (
            f"Net benefit against W, at a prevalence of {share(found.prevalence)}, with its "
            f"{share(found.level)} confidence band (left). {caption} (right)"
        )
    marks = ["", "The straight line marks the stated value.", "The circle marks the stated values."]
    caption = paragraph(
        f"{caption}. W is the number of false positives that one true positive is worth.",
        marks[bool(found.weight) + bool(found.prevalence)],
        f"The first {len(pairs)} comparisons are shown." if len(pairs) < len(found.tradeoffs) else "",
    )
    return Figure("net benefit", caption, overview(found, [pair.new for pair in pairs]))


def _sliders(found: NetBenefit, pair: Versus) -> list[Block]:
    hint = "Move the sliders to see whether the conclusion holds for other weights and prevalences."
    if lacking := [f"--{name}" for name in ("weight", "prevalence") if getattr(found, name) is None]:
        hint = (
            f"There is no single net benefit without {listing(lacking)}, which the data cannot supply. "
            "The sliders start at an arbitrary position: move them to your own setting."
        )
    sample = round(min(max(float(found.study.truth.mean()), 0.01), 0.9), 2)
    start = found.weight or 1, found.prevalence or sample
    explorer = of_tradeoff(found.tradeoffs[pair.new], named(pair.new), named(pair.reference), *start)
    return [Paragraph(hint, "note"), Live(explorer)]


def _counts(found: NetBenefit, *, fold: bool) -> list[Table]:
    lines = [
        {
            "Test": words.heading(true.test),
            "True positives": words.cell(true),
            "False positives": words.cell(found.get("false_positives_per_1000", true.test)),
        }
        for true in found.select("true_positives_per_1000")
    ]
    caption = (
        f"Results per 1,000 cases at a prevalence of {share(found.prevalence or 0)}, with {ci(found.level)}s."
    )
    return table(caption, lines, fold=fold)


def _by_method(found: NetBenefit) -> list[Table]:
    reader = None if len(found.study.readers) <= MOST_TABULATED else ""
    rows = [one for one in found.select("net_benefit", reader=reader) if one.exists]
    lines = [
        {
            "For": reader_name(str(one.reader)) or "Whole study",
            "Comparison": words.heading(one.test),
            f"Net benefit ({ci(found.level)})": words.difference_cell(one),
            **p_cells(one),
            "Method": capital(one.method),
        }
        for one in rows
    ]
    by = "by reader and by" if any(one.reader for one in rows) else "by"
    note = "The bootstrap follows Halligan et al. (2015)." if any(one.has(PERCENTILE) for one in rows) else ""
    return table(f"Net benefit {by} each method.", lines, note=note, fold=True)


def _related(found: NetBenefit) -> list[Table]:
    estimate = f"Estimate ({ci(found.level)})"
    lines = [
        {"Measure": name, "Comparison": words.heading(one.test), estimate: words.difference_cell(one)}
        for measure, name in _RELATED.items()
        for one in found.select(measure)
    ]
    note = "All but the first are multiples of net benefit, and so lead to the same conclusion."
    return table(
        "Measures related to net benefit.", lines, note=note if found.find("net_benefit") else "", fold=True
    )

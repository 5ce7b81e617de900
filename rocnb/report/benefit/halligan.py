"""The net benefit of each test over the reference, in sentences, figures and tables."""

from collections.abc import Callable
from math import isinf

from rocnb.analysis.net_benefit import NetBenefit
from rocnb.analysis.panel import has_calls, shortage
from rocnb.analysis.results import Row, versus
from rocnb.explorers.net_benefit import of_tradeoff
from rocnb.plots.net_benefit import overview
from rocnb.report import subgroups
from rocnb.report.blocks import Block, Figure, Live, Paragraph, Table
from rocnb.report.methods import holm
from rocnb.report.tables import MOST_TABULATED, table
from rocnb.report.words import (
    cell,
    difference,
    difference_cell,
    headings,
    limits,
    p_cell,
    undecided,
)
from rocnb.study import Study
from rocnb.text import capital, ci, listing, more_or_fewer, named, paragraph, reader_name, share, weight_text

_MOST_DESCRIBED = 3
_FORMULA = (
    "the change in sensitivity plus the change in specificity × (1/W) × (1 − p)/p, where p is the prevalence "
    "and one more true positive is worth W more false positives"
)
_UNIT = "Its unit is net true positives per diseased case."
_RELATED = {
    "net_reclassification_index": "Net reclassification index (ignores W and prevalence)",
    "weighted_net_reclassification_index": "Weighted net reclassification index",
    "weighted_comparison": "Weighted comparison (equals net benefit)",
    "relative_utility": "Difference in relative utility",
    "decision_curve_difference": "Difference between decision curves, at a risk of 1/(1 + W)",
}


def applies(study: Study) -> bool:
    """Whether the study has tests to compare, all with yes/no results or a cut-off chosen in advance."""
    return len(study.tests) > 1 and has_calls(study) and not shortage(study)


def sentence(results: NetBenefit) -> str:
    """For the first screen; empty unless the user gave both a weight and a prevalence."""
    if results.weight is None or results.prevalence is None:
        return ""
    reference, each = results.study.reference, []
    for new in results.tradeoffs:
        one = results.get("net_benefit", versus(new, reference))
        sign = one.shown(results.level)
        outcome = (
            f"favours {named(new if sign > 0 else reference)}"
            if sign
            else f"is {undecided(one, results.level)}"
        )
        each.append(
            f"of {named(new)} over {named(reference)} was {difference(one, results.level)}, which {outcome}"
        )
    rest = f"; {len(each) - _MOST_DESCRIBED} more tests are tabulated" if len(each) > _MOST_DESCRIBED else ""
    return (
        f"At a prevalence of {share(results.prevalence)}, with one more true positive worth "
        f"{results.weight:,g} false positive{'s' if results.weight != 1 else ''}, the net benefit "
        f"{'; that '.join(each[:_MOST_DESCRIBED])}{rest}."
    )


def blocks(results: NetBenefit) -> list[Block]:
    study = results.study
    described = list(results.tradeoffs)[:_MOST_DESCRIBED]
    opening = f"Net benefit is {_FORMULA}. Above zero, it favours the new test. {_UNIT}"
    found: list[Block] = [Paragraph(opening, "note")]
    found += [Paragraph(paragraph(_changes(results, new), *_consequences(results, new))) for new in described]
    found.append(_figure(results, described))
    if results.prevalence is not None:
        found.append(_per_thousand(results, results.prevalence))
    if study.groups and results.find("net_benefit"):
        found.append(Paragraph(subgroups.described(study, results, ["net_benefit"])))
        found += subgroups.tables(study, results, ["net_benefit"], ["net_benefit"])
    found += [*_by_reader(results), *_related(results)]
    hint = "Move the sliders to see whether the conclusion holds for other weights and prevalences."
    if results.weight is None or results.prevalence is None:
        lacking = [f"--{name}" for name in ("weight", "prevalence") if getattr(results, name) is None]
        hint = (
            f"There is no single net benefit without {listing(lacking)}, which the data cannot supply. "
            "The sliders start at an arbitrary position: move them to your own setting."
        )
    new, sample = described[0], round(min(max(study.n_diseased / len(study.truth), 0.01), 0.9), 2)
    start = results.weight or 1, results.prevalence or sample
    explorer = of_tradeoff(results.tradeoffs[new], named(new), named(study.reference), *start)
    return [*found, Paragraph(hint, "note"), Live(explorer)]


def methods(results: NetBenefit) -> list[str]:
    trade = next(iter(results.tradeoffs.values()))
    sentences = [f"Net benefit was {_FORMULA} (Halligan et al., 2015).", _UNIT]
    if trade.one_reader:
        sentences.append("Its interval was recovered from those of the two changes (Zou and Donner, 2008).")
    else:
        sentences.append(
            "It was computed for each reader and averaged, with an Obuchowski–Rockette interval."
        )
        if resampled := _bootstrap(results.select("net_benefit")):
            how = resampled.method.replace("; ", " is also given, as a ")
            sentences.append(f"Following Halligan et al. (2015), a {how}.")
    if results.select("break_even_weight") or results.select("break_even_prevalence"):
        sentences.append(
            "The limits of the break-even point were read off the confidence band for net benefit."
        )
    related = "the net reclassification index (Pencina et al., 2008)"
    if results.select("net_benefit"):
        related += (
            ", its weighted form (Pencina et al., 2011), the weighted comparison (Moons et al., 1997) and "
            "relative utility (Baker et al., 2009)"
        )
        if len(results.tradeoffs) > 1:
            sentences.append(holm("tests"))
    return [paragraph(*sentences, f"We also give {related}.")]


def _changes(results: NetBenefit, new: str) -> str:
    name, level = versus(new, results.study.reference), results.level
    sensitivity, specificity = (difference(one, level, p=False) for one in results.rates(name))
    return (
        f"From {named(results.study.reference)} to {named(new)}, sensitivity changed by "
        f"{sensitivity} and specificity by {specificity}."
    )


def _consequences(results: NetBenefit, new: str) -> list[str]:
    name, level, sentences = versus(new, results.study.reference), results.level, []
    if results.prevalence is not None:
        found, alarms = (results.get(f"{kind}_positives_per_1000", name) for kind in ("true", "false"))
        sentences.append(
            f"Per 1,000 patients at a prevalence of {share(results.prevalence)}, that is "
            f"{more_or_fewer(found.value)} diseased patients found and "
            f"{more_or_fewer(alarms.value)} false alarms."
        )
    if rows := results.select("net_benefit", name):
        resampled = _bootstrap(rows)
        also = f"; the bootstrap interval was {limits(resampled)}" if resampled else ""
        sentences.append(f"At W = {results.weight:,g}, net benefit was {difference(rows[0], level)}{also}.")
    return [*sentences, _break_even(results, new)]


def _break_even(results: NetBenefit, new: str) -> str:
    reference = results.study.reference
    gain, loss = results.tradeoffs[new].changes
    if gain == loss == 0:
        return "With neither changed, there is no break-even weight."
    if gain * loss >= 0:
        better = named(new if gain + loss > 0 else reference)
        return (
            f"In this sample {better} was at least as good on both counts, so there is no break-even weight."
        )
    sensitive = named(new if gain > 0 else reference)
    show: Callable[[float], str]
    if even := results.find("break_even_weight", versus(new, reference)):
        what, show = "weight", weight_text
    elif even := results.find("break_even_prevalence", versus(new, reference)):
        what, show = f"prevalence at W = {results.weight:,g}", _prevalence_text
    else:
        return (
            "Which test is better therefore depends on W and on the prevalence: the higher they are, the "
            f"more they favour {sensitive}."
        )
    span = f"{show(even.low)} to {'infinity' if isinf(even.high) else show(even.high)}"
    return (
        f"The break-even {what} was {show(even.value)} ({ci(results.level)} {span}); above it, the estimate "
        f"favours {sensitive}."
    )


def _prevalence_text(value: float) -> str:
    return f"{weight_text(100 * value)}%"


def _bootstrap(rows: list[Row]) -> Row | None:
    return next((one for one in rows if one.low < one.high and one.method.startswith("bootstrap")), None)


def _figure(results: NetBenefit, tests: list[str]) -> Figure:
    weight, prevalence = results.weight, results.prevalence
    caption = (
        f"Which test is better at each weight and prevalence, by the {ci(results.level)} for net benefit"
    )
    if prevalence is not None:
        caption = (
            f"Net benefit against W, at a prevalence of {share(prevalence)}, with its "
            f"{share(results.level)} confidence band (left). {caption} (right)"
        )
    caption += "."
    if weight is not None and prevalence is not None:
        caption += " The circle marks the stated values."
    elif weight is not None or prevalence is not None:
        caption += " The straight line marks the stated value."
    if len(tests) < len(results.tradeoffs):
        caption += f" The first {len(tests)} comparisons are shown."
    return Figure("net benefit", caption, overview(results, tests))


def _per_thousand(results: NetBenefit, prevalence: float) -> Table:
    names = headings(results.study)
    body = [
        [name, *(cell(results.get(f"{kind}_positives_per_1000", test)) for kind in ("true", "false"))]
        for test, name in names.items()
        if results.select("true_positives_per_1000", test)
    ]
    caption = (
        f"Per 1,000 patients, of whom {1000 * prevalence:g} have the disease, with {ci(results.level)}s."
    )
    return Table(caption, ["Test", "Diseased patients found", "False alarms"], body)


def _by_reader(results: NetBenefit) -> list[Table]:
    names, reader = headings(results.study), None if len(results.study.readers) <= MOST_TABULATED else ""
    rows = [one for one in results.select("net_benefit", reader=reader) if one.exists]
    lines = [
        {
            "For": reader_name(one.reader) or "Whole study",
            "Comparison": names[one.test],
            f"Net benefit ({ci(results.level)})": cell(one),
            "p": p_cell(one),
            "Method": capital(one.method),
        }
        for one in rows
    ]
    by = "by reader and by" if any(one.reader for one in rows) else "by"
    return table(f"Net benefit {by} each method.", lines, fold=True)


def _related(results: NetBenefit) -> list[Table]:
    names, estimate = headings(results.study), f"Estimate ({ci(results.level)})"
    lines = [
        {"Measure": name, "Comparison": names[one.test], estimate: difference_cell(one)}
        for measure, name in _RELATED.items()
        for one in results.select(measure)
    ]
    note = "All but the first are multiples of net benefit, and so lead to the same conclusion."
    return table(
        "Measures related to net benefit.", lines, note=note if results.find("net_benefit") else "", fold=True
    )

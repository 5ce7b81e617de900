"""The tables and figures of the methods, the fitted curves and the diagnostics."""

from collections import defaultdict
from collections.abc import Callable

from rocnb.analysis.fits import Cell
from rocnb.analysis.results import Results, Row
from rocnb.analysis.verdict import PARTIAL, Comparison, Line, Verdict
from rocnb.plots.fits import fitted_panels
from rocnb.plots.verdict import method_forests
from rocnb.report.blocks import Figure, Table
from rocnb.report.tables import doubts, listed, table
from rocnb.report.words import cell, deciding_p, heading, point, specificities
from rocnb.sections.dependence.findings import crossing, curves_named, method, named
from rocnb.stats.extrapolation import undetermined_area
from rocnb.stats.fit import MODELS
from rocnb.styles import voice
from rocnb.text import (
    NOT_ESTIMABLE,
    Versus,
    capital,
    ci,
    listing,
    number,
    p_value,
    paragraph,
    percent,
    readers_named,
    share,
)

_MOST_COMPARISONS = 6
_MOST_PANELS = 10


def by_method(checked: Verdict, *, fold: bool) -> Table:
    first, several, compared = checked.comparisons[0], len(checked.comparisons) > 1, checked.compares
    rows, p = [line.row for one in checked.comparisons for line in one.lines], voice().style.p
    holm = any(one.p_adjusted >= 0 for one in rows)

    def cells(one: Comparison, line: Line) -> dict[str, str]:
        sides = [point(side) for side in line.sides] or [NOT_ESTIMABLE] * 2
        own = dict(zip(one.tests[::-1], sides[::-1], strict=True)) if compared and not several else {}
        return {
            "Comparison" if compared else "Test": heading(line.row.test) * (several and line is one.lines[0]),
            "Method": _with_setting(line.row) + " (primary)" * line.primary,
            **{f"{heading(test)} ": value for test, value in own.items()},  # a test may be named "Method"
            f"{'Difference' if compared else 'AUC'} ({ci(checked.level)})": _estimate(line.row),
            f"{'Adjusted ' * holm}{p} value": deciding_p(line.row) * compared,
        }

    adjusted = "Holm-adjusted within each method" if holm else "not adjusted for the number of comparisons"
    note = paragraph(
        "Rows not marked as primary are sensitivity analyses.",
        "The partial AUC is standardised, so that 0.5 is chance and 1 is perfect."
        * any(one.measure == PARTIAL and one.exists for one in rows),
        f"The fitted rows leave out {readers_named(checked.left_out)}."
        if checked.left_out and checked.averaged
        else "",
        f"The {p} values are {adjusted}." * (compared and several),
        f"The {p} values test for a difference, and not for non-inferiority." * bool(first.margin),
        doubts(rows, checked.level) * compared,
        *dict.fromkeys(f"{capital(one.method)}." for one in rows if not one.exists),
    )
    lines = [cells(one, line) for one in checked.comparisons for line in one.lines]
    return table(
        f"The {'difference' if compared else 'AUC'} under each method.", lines, note=note, fold=fold
    )[0]


def fits(checked: Verdict) -> Table:
    def cells(curve: Cell, own: Results) -> dict[str, str]:
        hook = own.find("hook_specificity", reader=None)
        tests = [own.find("goodness_of_fit", reader=None, curve=model) for model in MODELS]
        areas = {model: own.get(f"{model}_auc", reader=curve[1]) for model in MODELS}
        return {
            "Empirical AUC": number(checked.diagnostics.fits[curve][0].curve.area, voice().decimals),
            **{f"{capital(model)} AUC ({ci(checked.level)})": _estimate(one) for model, one in areas.items()},
            "Hook": NOT_ESTIMABLE if not hook else percent(hook.value, 0) if hook.exists else "none",
            f"Fit, {voice().style.p}": " / ".join(
                p_value(p.value) if p and p.exists else NOT_ESTIMABLE for p in tests
            ),
        }

    failed = defaultdict(list)
    for curve, both in checked.diagnostics.fits.items():
        for reason in {one.reason for one in both if not one.exists}:
            failed[reason].append(curve)
    note = paragraph(
        "Hook: the specificity at which the binormal curve begins to bend the wrong way, to cross the chance "
        "line. Fit: Pearson’s goodness-of-fit test of the binormal / proper model; a dash means clustered "
        "data or too few well-filled categories, and below 0.01 a fit was called poor.",
        *(f"No fit for {curves_named(checked, some)}: {why}." for why, some in failed.items()),
    )
    return _by_curve(checked, "Fitted AUCs, hooks and goodness of fit.", cells, note)


def diagnostics(checked: Verdict) -> Table:
    shown: dict[str, tuple[str, Callable[[float, int], str], int]] = {
        "Last sensitivity": ("last_sensitivity", percent, 0),
        "Last specificity": ("last_specificity", percent, 0),
        "False positives": ("last_false_positives", number, 0),
        "At lowest score": ("lowest_score_share", percent, 0),
        "Undetermined area": ("undetermined_area", number, 2),
        "Extrapolated share": ("extrapolated_share", percent, 0),
    }

    def cells(curve: Cell, own: Results) -> dict[str, str]:
        return {
            name: " / ".join(printed(one.value, digits) for one in own.select(measure, reader=None))
            for name, (measure, printed, digits) in shown.items()
        }

    note = (
        "The last operating point calls every case positive but those at the lowest, or least suspicious, "
        "score. The undetermined area is that of the rectangle between this point and the top right corner. "
        "The extrapolated share is the part of the empirical / binormal / proper AUC to the right of the "
        "point; it is 0 once sensitivity has reached 100%."
    )
    if pairs := [Versus(*one.tests) for one in checked.comparisons if len(one.tests) > 1]:
        apart = listing(heading(pair) for pair in pairs if checked.diagnostics.far_apart(*pair))
        crossed = listing(heading(pair) for pair in pairs if crossing(checked, pair))
        note += f" Last points far enough apart to matter: {apart or 'none'}."
        note += f" Curves that clearly cross: {crossed or 'none'}."
    return _by_curve(checked, "How much of each curve was measured.", cells, note)


def forest(checked: Verdict) -> Figure:
    shown = sorted(checked.comparisons, key=lambda one: one not in checked.disputed)[:_MOST_COMPARISONS]
    figure = method_forests(
        {tuple(named(checked, test) for test in one.tests): one for one in shown},
        {line.row.measure: capital(method(line.row.measure)) for one in shown for line in one.lines},
    )
    caption = paragraph(
        f"The difference under each method, with its {ci(checked.level)}.",
        "A diamond marks the primary analysis." * any(line.primary for line in shown[0].lines),
        f"{len(shown)} of the {len(checked.comparisons)} comparisons are shown."
        * (len(shown) < len(checked.comparisons)),
    )
    return Figure("methods compared", caption, figure, fold=True)


def curves(checked: Verdict, *, fold: bool) -> Figure:
    fits, tests = checked.diagnostics.fits, checked.diagnostics.tests
    readers = list(dict.fromkeys(reader for _, reader in fits))

    def openness(cells: list[Cell]) -> tuple[int, float]:
        """Fitted curves come first, and among them the least measured."""
        firsts = [fits[one][0] for one in cells]
        return -sum(one.exists for one in firsts), -sum(undetermined_area(one.curve) for one in firsts)

    if 1 < len(tests) <= _MOST_PANELS // 2 and len(fits) == len(tests) * len(readers) > len(tests):
        columns = min(len(readers), _MOST_PANELS // len(tests))
        kept = sorted(readers, key=lambda reader: openness([(test, reader) for test in tests]))[:columns]
        shown = [one for one in fits if one[1] in kept]
    else:
        first = sorted(fits, key=lambda one: (bool(one[1]), openness([one])))[:_MOST_PANELS]
        shown = [one for one in fits if one in first]
        columns = len(shown) if len(shown) < 5 else -(-len(shown) // 2)

    def name(test: str, reader: str) -> str:
        who = capital(readers_named([reader])) if reader else ""
        return (
            who
            if who and (len(tests) == 1 or checked.study.algorithms)
            else f"{heading(test)}\n{who}".strip()
        )

    caption = paragraph(
        "Fitted ROC curves with their observed points. Lines are solid as far as the last operating point "
        "and dashed beyond it, where the area is extrapolated (hatched).",
        f"Of the {len(fits)} curves, {len(shown)} are shown, with preference for those that could be fitted "
        "and were most extrapolated." * (len(shown) < len(fits)),
    )
    figure = fitted_panels({name(*one): fits[one] for one in shown}, columns=columns)
    return Figure("fitted curves", caption, figure, fold=fold)


def _by_curve(
    checked: Verdict, caption: str, cells: Callable[[Cell, Results], dict[str, str]], note: str
) -> Table:
    own = defaultdict(list)
    for one in checked:
        own[one.test, one.reader].append(one)
    readers, cut = listed(checked.study.humans)
    lines = [
        {"Test": heading(test), "Reader": reader, **cells((test, reader), Results(tuple(own[test, reader])))}
        for test, reader in checked.diagnostics.fits
        if reader in ("", *readers)
    ]
    return table(caption, lines, note=paragraph(note, cut), fold=True)[0]


def _with_setting(one: Row) -> str:
    name = capital(method(one.measure))
    if "specificity" in one.setting:
        return f"{name}, {specificities(one.setting['specificity'])}"
    if one.measure == "net_benefit":
        return f"{name}, W = {one.setting['weight']:g}, prevalence {share(one.setting['prevalence'])}"
    return name


def _estimate(one: Row) -> str:
    return cell(one) if one.exists else "no estimate"

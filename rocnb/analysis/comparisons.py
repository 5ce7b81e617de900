"""Which pairs are compared, how their p-values are adjusted, and how they stand against a margin."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from math import isnan, nan
from operator import attrgetter

import numpy as np
from scipy import special

from rocnb.analysis.results import Results, Row, defaults, grouped, row
from rocnb.errors import InputError
from rocnb.measures import about, is_percentage
from rocnb.stats.estimate import Estimate, critical, difference, holm
from rocnb.stats.notes import Note
from rocnb.stats.recovered import recovered
from rocnb.study import NO_GROUP, Counts, Study
from rocnb.text import Name, Versus, share

HOLM = Note(methods="Multiple comparisons were adjusted for by Holm’s method (Holm, 1979).")
_UNLIKE = Note("only one of the two has a curve")
_INDEPENDENT_GROUPS = Note(
    "Wald test between independent groups", "Independent groups were compared by a Wald test."
)
_SMALL_GROUP = 15  # cases behind a group's estimate
_ALL_PAIRS_UP_TO = 5


def contrasts(names: tuple[str, ...]) -> list[Versus]:
    """Each name against the first; among a few names, every other pair too."""
    pairs = [Versus(new, reference) for reference, new in combinations(names, 2)]
    return pairs if len(names) <= _ALL_PAIRS_UP_TO else pairs[: len(names) - 1]


def group_contrasts(groups: tuple[str, ...]) -> list[Versus]:
    """Cases whose group was not recorded are contrasted only if there is just one group besides."""
    return contrasts(tuple(name for name in groups if name != NO_GROUP)) or contrasts(groups)


def comparable_areas(study: Study, tests: Iterable[str]) -> bool:
    """A yes/no test's point encloses less than the curve that it lies on, though pROC compares them."""
    return study.conventional or len(set(map(study.is_yes_no, tests))) == 1


def unfair(change: Row) -> Row:
    """A difference between areas that are not comparable. It is listed, but never shown or quoted."""
    return change.noting(_UNLIKE).checked("like for like", Estimate.missing(""), _UNLIKE).but(fair=False)


def from_reference(study: Study) -> list[Versus]:
    return [Versus(new, study.reference) for new in study.tests[1:]]


def between_tests(results: Results, study: Study, measure: str) -> list[Row]:
    """The default row of each difference between tests that the results hold."""
    return [one for pair in contrasts(study.tests) if (one := results.find(measure, pair))]


def main_test(study: Study) -> Name:
    """The first difference's name in the result table, or the sole test's."""
    return Versus(study.tests[1], study.reference) if len(study.tests) > 1 else study.reference


def quoted_first(study: Study | Counts, estimates: Sequence[Estimate], usual: int = -1) -> list[Estimate]:
    """The default comes first, unless the study asks for the conventional one, which is at `usual`."""
    if not study.conventional:
        return list(estimates)
    others = list(estimates)
    return [replace(others.pop(usual), checks=()), *others]


def with_holm(rows: Iterable[Row], family: Callable[[Row], object] = attrgetter("measure")) -> Iterator[Row]:
    """Where a family has several comparisons, each default row gains Holm's p-value, which is listed too.

    Rows that have no p-value pass through.
    """
    for members in grouped(rows, family).values():
        each = grouped(members, attrgetter("quantity")).values()
        adjusted = holm([first.p for first, *_ in each])
        tested = np.count_nonzero(~np.isnan(adjusted))
        for (first, *others), p in zip(each, adjusted.tolist(), strict=True):
            if tested < 2 or isnan(p):
                yield from [first, *others]
                continue
            own = first.but(p=p).noting(f"p Holm-adjusted for {tested} comparisons", HOLM)
            yield from [first.but(p_adjusted=p).noting(HOLM), *others, own]


def between_groups(rows: Iterable[Row], level: float, *, cases: int = 0) -> Iterator[Row]:
    """From the rows of one test or difference within groups, how each measure differs between them.

    The groups are taken as independent. `cases` is their number, if the groups share them.
    """
    for measure, own in grouped(defaults(rows), attrgetter("measure")).items():
        sound = {str(one.group): one for one in own if one.low < one.high}
        for pair in group_contrasts(tuple(sound)):
            new, reference = (sound[group] for group in pair)
            change = recovered(new, reference.scaled(-1), level=level)
            if new.se and reference.se and isnan(new.df) and isnan(reference.df):
                change = difference(change.value, change.se, _INDEPENDENT_GROUPS, level=level)
            if not (new.reliable and reference.reliable) or min(new.n, reference.n) < _SMALL_GROUP:
                change = change.doubted(recovered(new.cautious, reference.cautious.scaled(-1), level=level))
            yield row(
                measure, change, n=cases or new.n + reference.n, test=new.test, group=pair, **new.setting
            )


def on_margin_scale(measure: str) -> str:
    """A margin in partial AUC is always on the standardised scale."""
    return "partial_auc_standardised" if measure == "partial_auc" else measure


def against_margin(study: Study, results: Results, measures: Iterable[str], margin: float | None) -> Results:
    """Whether each test is no worse than the reference by more than a margin. Without one, no rows."""
    if margin is None:
        return Results((), level=results.level)
    pairs = product(map(on_margin_scale, measures), from_reference(study))
    changes = (results.find(measure, pair) for measure, pair in pairs)
    return Results(within_margin(filter(None, changes), margin, results.level), level=results.level)


def within_margin(changes: Iterable[Row], margin: float, level: float) -> tuple[Row, ...]:
    """These differences tested for non-inferiority, as one family for each measure."""
    rows = tuple(with_holm(non_inferiority(one, margin, level) for one in changes))
    if not any(one.exists for one in rows):
        raise InputError(
            "--margin cannot apply here, because the tests cannot be compared by the primary measure.\n"
            "Choose another with --primary, or give each score’s planned cut-off with --threshold."
        )
    return rows


def margin_text(measure: str, margin: float) -> str:
    if not is_percentage(measure):
        return f"{margin:g}"
    return "1 percentage point" if margin == 0.01 else f"{100 * margin:g} percentage points"


def non_inferiority(change: Row, margin: float, level: float) -> Row:
    """The same difference, with the one-sided p-value against a loss as large as the margin.

    The p-value comes from the lower limit, so the two agree even where the interval is lopsided.
    """
    se, p = (change.value - change.low) / critical(level, change.degrees), nan
    if se > 0:
        p = float(special.stdtr(change.degrees, -(change.value + margin) / se))
    checks = tuple(one for one in change.checks if not isnan(one.estimate.low))
    said = (
        f"Non-inferiority was judged one-sidedly at the {share((1 - level) / 2)} level, against a loss of "
        f"{margin_text(change.measure, margin)} in {about(change.measure).name}."
    )
    setting = {**change.setting, "margin": margin}
    return replace(
        change.noting(Note("one-sided test of non-inferiority", said)),
        p=p,
        p_adjusted=nan,
        checks=checks,
        setting=setting,
    )


def beyond_margin(tested: Row) -> Estimate:
    """A row from `non_inferiority`, measured from the largest acceptable loss and with two-sided p-values."""
    moved = tested.scaled(1, tested.setting["margin"])
    checks = tuple(one._replace(estimate=replace(one.estimate, p=nan)) for one in moved.checks)
    return replace(moved, p=nan, p_adjusted=2 * tested.p_adjusted if moved.value > 0 else nan, checks=checks)

"""Whether each conclusion survives the method: the same comparison by every measure, with the diagnostics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rocnb.analysis.algorithms import FEW_READERS, beside_readers, readers_alone, sides
from rocnb.analysis.compare import compare
from rocnb.analysis.comparisons import against_margin, beyond_margin, comparable_areas, contrasts, with_holm
from rocnb.analysis.diagnostics import Diagnostics, diagnose
from rocnb.analysis.fits import Cell, FittedAreas, compare_fitted
from rocnb.analysis.net_benefit import net_benefit
from rocnb.analysis.panel import has_calls, held_fixed, panel
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.analysis.results import Results, Row, defaults, row
from rocnb.analysis.samples import Sample
from rocnb.stats.agreement import Agreement, of_areas, of_differences
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate
from rocnb.stats.fit import MODELS, Fit
from rocnb.stats.partial_auc import USUAL_RANGE
from rocnb.study import Study
from rocnb.text import Name, Versus

_AREAS = ("auc", "binormal_auc", "proper_auc")
PARTIAL = "partial_auc_standardised"
Span = tuple[float, float]
_NO_RANGE = "some curve has no false positives, so no range of specificity is common to all"


class Line(NamedTuple):
    row: Row
    sides: tuple[Row, ...]  # each test's own value, if the measure gives one
    primary: bool
    conclusion: int  # 1 if it favours the first test, -1 the second, 0 if it is inconclusive
    agreement: Agreement  # with the first line of its comparison


class Comparison(NamedTuple):
    """Two tests, the new one first, by each measure; or one test's AUC, where there is nothing to compare."""

    tests: tuple[str, ...]
    lines: tuple[Line, ...]  # the primary measure first, if it is among them
    margin: float | None = None  # if so, conclusions are about a loss of this size, not about zero

    def that(self, *agreements: Agreement) -> list[Line]:
        return [line for line in self.lines[1:] if line.agreement in agreements]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Verdict(Results):
    """A study of yes/no results has no curve to check, and so no rows and no comparisons."""

    study: Study
    diagnostics: Diagnostics
    comparisons: tuple[Comparison, ...] = ()
    fitted: tuple[FittedAreas, ...] = ()

    @property
    def compares(self) -> bool:
        """Whether there are differences to judge, and not just each test's own AUC."""
        return any(len(one.tests) > 1 for one in self.comparisons)

    @property
    def left_out(self) -> list[str]:
        """The readers who are in no fitted average."""
        return list(dict.fromkeys(reader for found in self.fitted for reader in found.left_out))

    @property
    def averaged(self) -> bool:
        """Whether enough readers remained for a fitted average."""
        return any(found.averaged for found in self.fitted)

    @property
    def disputed(self) -> list[Comparison]:
        return [one for one in self.comparisons if one.that(Agreement.DISAGREES)]


def verdict(
    study: Study,
    *,
    level: float = 0.95,
    seed: int = 1,
    fixed: str | None = None,
    partial: Span | None = None,
    weight: float | None = None,
    prevalence: float | None = None,
    primary: str | None = None,
    margin: float | None = None,
) -> Verdict:
    """Each comparison by empirical, binormal, proper and partial AUC, and by net benefit where it is defined.

    The others are judged against the `primary` measure, or against the empirical AUC if that is not one of
    them. `partial` is the range of a primary partial AUC. With a `margin` on a primary AUC, the conclusion to
    check is non-inferiority. Algorithms are compared with the readers.
    """
    panel(study, level=level, fixed=fixed)
    if study.algorithms:
        fixed = held_fixed(readers_alone(study), fixed, few=FEW_READERS)

    def analysed(part: Study) -> _Analyses:
        model = fixed if len(part.readers) > 1 else None
        return _Analyses(part, level, model, primary or "auc", partial, weight, prevalence, margin, seed)

    # `main` gives the comparisons, and `alone` each algorithm's own curve.
    alone, main = [], []
    if not study.algorithms and study.has_curve:
        main = [analysed(study)]
    elif study.algorithms:
        rated = readers_alone(study).has_curve
        parts = [part for part in sides(study)[:-1] if part.has_curve]
        alone = list(map(analysed, parts))
        # Readers who gave only yes/no calls have no curve, which leaves each algorithm by itself.
        main = [analysed(beside_readers(study, part.reference)) for part in parts] if rated else alone
    comparisons = [one.comparison(tests) for one in main for tests in one.compared]

    fits: dict[Cell, list[Fit]] = {}
    rows: list[Row] = []
    clusters: dict[Curve, tuple[float, float]] = {}
    for one in dict.fromkeys([*main, *alone]):
        # Beside the readers an algorithm is repeated for each of them, so its own rows come from `alone`.
        repeated = () if one in alone else study.algorithms
        cells = [cell for cell in one.fitted[0].fits if cell[0] not in repeated]
        fits |= {cell: [found.fits[cell] for found in one.fitted] for cell in cells}
        if study.cluster is not None:
            clusters |= {
                fits[cell][0].curve: Sample.of(one.study, *cell).design_effects(level) for cell in cells
            }
        rows += [
            each for each in one.results if each.test not in repeated and (each.measure != "auc" or not alone)
        ]
    pairs = [one.tests for one in comparisons if len(one.tests) > 1]
    diagnostics = diagnose(fits, pairs, level=level, clusters=clusters)
    return Verdict(
        (*rows, *diagnostics),
        level=level,
        study=study,
        diagnostics=diagnostics,
        comparisons=tuple(comparisons),
        fitted=tuple(found for one in main for found in one.fitted),
    )


@dataclass(frozen=True, eq=False)
class _Analyses:
    """Each measure comes from the analysis that the rest of the report uses, so the two cannot differ."""

    study: Study
    level: float
    fixed: str | None
    primary: str
    partial: Span | None
    weight: float | None
    prevalence: float | None
    margin: float | None
    seed: int

    @property
    def compared(self) -> Sequence[tuple[str, ...]]:
        study = self.study
        pairs = [
            pair
            for pair in contrasts(study.tests)
            if comparable_areas(study, pair) or self.primary == "net_benefit"
        ]
        return pairs or [(test,) for test in study.tests if not study.is_yes_no(test)]

    @cached_property
    def fitted(self) -> list[FittedAreas]:
        return [compare_fitted(self.study, model, level=self.level, fixed=self.fixed) for model in MODELS]

    @cached_property
    def benefit(self) -> list[Row]:
        if None in (self.weight, self.prevalence) or len(self.study.tests) == 1 or not has_calls(self.study):
            return []
        stakes: dict[str, Any] = {"weight": self.weight, "prevalence": self.prevalence}
        found = net_benefit(self.study, **stakes, level=self.level, fixed=self.fixed, resamples=0)
        return [one for one in found.select("net_benefit") if one.exists]

    @cached_property
    def primary_partial(self) -> Results:
        """The partial AUC as the report gives it, where that is the primary measure."""
        wanted = self.primary == "partial_auc" and len(self.study.tests) > 1
        return self._partial(self.study, self.partial) if wanted else Results(())

    @cached_property
    def common_partial(self) -> Results:
        """The partial AUC from specificity 1 to 0.8, or to the first curve's last point if that comes sooner.

        Over a wider range it would be the whole AUC again, and agree with it for that reason.

        A reader study has one range for all its tests, because its comparisons are adjusted together.
        """
        study, rows = self.study, []
        pairs = contrasts(study.tests)
        ends = [(test, one.curve.last_point[0]) for (test, _), one in self.fitted[0].fits.items()]

        def lowest(tests: Sequence[str]) -> float:
            return max(1 - min(end for test, end in ends if test in tests), USUAL_RANGE[0])

        # Conventional intervals are resampled, and match the partial AUC's own table only if drawn alike.
        together = len(study.readers) > 1 or (study.conventional and len(set(map(lowest, pairs))) == 1)
        for family in [pairs] if together and pairs else [[pair] for pair in pairs]:
            tests = tuple(test for test in study.tests if any(test in pair for pair in family))
            if (low := lowest(tests)) < 1:
                found = self._partial(study.only(tests=tests), (low, 1.0))
                rows += [one for one in found if not one.reader]
            else:
                rows += [
                    row(PARTIAL, Estimate.missing(_NO_RANGE), n=len(study.truth), test=pair)
                    for pair in family
                ]
        # Pairs that share a range each list the same rows for their common test.
        unique = {(one.quantity, one.method): one for one in rows}
        found = Results(tuple(unique.values()))
        if together:
            return found
        # Each pair was analysed by itself, but they are one family, as under every other method.
        changes = [found.get(PARTIAL, pair) for pair in pairs]
        swapped = dict(zip(map(id, changes), defaults(with_holm(changes)), strict=True))
        return Results(tuple(swapped.get(id(one), one) for one in found))

    @cached_property
    def results(self) -> Results:
        empirical = compare(self.study.ungrouped, level=self.level, fixed=self.fixed)
        fitted = [one for found in self.fitted for one in found]
        return Results((*empirical.select("auc"), *fitted, *self.common_partial, *self.benefit))

    @cached_property
    def _every(self) -> Results:
        return Results((*self.primary_partial, *self.results))

    def comparison(self, tests: tuple[str, ...]) -> Comparison:
        name: Name = Versus(*tests) if len(tests) > 1 else tests[0]
        measures = (*_AREAS, PARTIAL, "net_benefit") if len(tests) > 1 else _AREAS
        listed = (self.results.find(measure, name) for measure in measures)
        rows = [one for one in listed if one]
        own = (one for one in rows if one.measure == self.primary)
        primary = self.primary_partial.find(PARTIAL, name) or next(own, None)
        if primary is not None:
            rows = [one for one in rows if (one.measure, one.setting) != (primary.measure, primary.setting)]
            rows.insert(0 if primary.exists else 1, primary)
        margin = self.margin if self.primary in _AREAS and tests[1:] == (self.study.reference,) else None
        judged = [self._beyond(one, margin) if margin else one for one in rows]

        def line(one: Row, change: Estimate) -> Line:
            if len(tests) == 1:
                return Line(one, (), one is primary, 0, of_areas(rows[0], one))
            weak = None  # the partial AUC's estimate, if either is one, which uses only part of the data
            if PARTIAL in (one.measure, rows[0].measure):
                weak = change if one.measure == PARTIAL else judged[0]
            agreement = of_differences(judged[0], change, self.level, weak=weak)
            if weak is not None and any(map(self.study.is_yes_no, tests)):
                agreement = Agreement.UNKNOWN
            sign = change.shown(self.level)
            return Line(one, self._sides(one, tests), one is primary, sign, agreement)

        return Comparison(tests, tuple(map(line, rows, judged)), margin)

    def _beyond(self, change: Row, margin: float) -> Estimate:
        """A difference measured from the largest acceptable loss in AUC, and judged as the answer is."""
        if change.measure == "net_benefit":
            return Estimate.missing("the margin is on another scale")
        if not change.exists:
            return change
        tested = against_margin(self.study, self.results, [change.measure], margin)
        return beyond_margin(tested.get(change.measure, change.test))

    def _sides(self, change: Row, tests: tuple[str, ...]) -> tuple[Row, ...]:
        """Each test's value on the cases that the difference rests on."""
        setting = {**change.setting, "pair": change.test if change.on_complete_pairs else None}
        own = [self._every.select(change.measure, test, **setting) for test in tests]
        return tuple(rows[0] for rows in own) if change.exists and all(own) else ()

    def _partial(self, study: Study, span: Span | None) -> Results:
        return partial_aucs(study.ungrouped, span, level=self.level, fixed=self.fixed, seed=self.seed)

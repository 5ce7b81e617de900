"""An algorithm against readers: at each reader's own specificity, by AUC, and at its own cut-off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from rocnb.analysis.algorithms import (
    FEW_READERS,
    READERS,
    algorithm_alone,
    beside_readers,
    named,
    on_common_cases,
    readers_alone,
)
from rocnb.analysis.compare import compare, compare_calls
from rocnb.analysis.comparisons import non_inferiority, with_holm
from rocnb.analysis.matching import AT_AVERAGE, MATCHED, Matching
from rocnb.analysis.panel import calls, has_calls, held_fixed, panel, require_cases
from rocnb.analysis.readers import analyse, groups_apart
from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.samples import Sample
from rocnb.analysis.summary_roc import SummaryROC, of_calls
from rocnb.errors import InputError
from rocnb.stats import arguments, metrics
from rocnb.study import Study, with_intervals
from rocnb.text import Name, Versus, quoted

_NO_POINTS = "the readers gave ratings and no --threshold, so they have no operating points"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VersusReaders(Results):
    study: Study  # with every algorithm marked, on the cases that both sides have
    set_aside: int  # the cases that only one side has
    readers: Study
    algorithms: dict[str, Study]
    summary: SummaryROC | None  # None if the readers have no operating points
    measures: tuple[str, ...]  # the primary: "ai_minus_readers", "auc", or one or both rates
    fixed: str
    margin: float | None

    @property
    def primary(self) -> str:
        return self.measures[0]

    @property
    def scored(self) -> "VersusReaders":
        """Without any algorithm that gave only yes or no, and so has no curve to compare."""
        return replace(self, algorithms={k: one for k, one in self.algorithms.items() if one.has_curve})

    @property
    def rated(self) -> bool:
        """Whether the readers have curves of their own."""
        return self.readers.has_curve

    def difference(self, algorithm: str, measure: str, **where: Any) -> Row:
        """The default row for one algorithm minus the readers, by any measure."""
        return self.get(measure, difference_name(algorithm, measure), **where)


def difference_name(algorithm: str, measure: str) -> Name:
    """The name in the `test` column of an algorithm's difference from the readers."""
    return algorithm if measure == MATCHED else Versus(algorithm, READERS)


def versus_readers(
    study: Study,
    ai: str | Sequence[str] | None = None,
    *,
    level: float = 0.95,
    fixed: str | None = None,
    margin: float | None = None,
    primary: str | None = None,
    seed: int = 1,
    intervals: str | None = None,
) -> VersusReaders:
    """Compare each algorithm, held fixed, with readers; with readers in general, if there are four or more.

    Where readers have operating points, the primary measure is `ai_minus_readers`: the algorithm's
    sensitivity at each reader's specificity, minus the reader's own, averaged over readers. Otherwise
    it is the difference in AUC. An algorithm that gave only yes or no is compared in sensitivity and
    specificity. A `margin` adds a test of non-inferiority on the primary measure.
    """
    study = with_intervals(study, intervals)
    panel(study, level=level, fixed=fixed)
    names = named(study, ai)
    study = replace(study, algorithms=tuple(dict.fromkeys(study.algorithms + names)))
    panel(study, level=level, fixed=fixed)  # again, since there may now be no readers left
    given, study = len(study.truth), on_common_cases(study, names)
    readers = readers_alone(study)
    require_cases(readers)
    measures = primary_against(study, names, primary)
    arguments.margin(margin)
    arguments.whole_number("seed", seed)
    fixed = held_fixed(readers, fixed, few=FEW_READERS)
    algorithms = {name: algorithm_alone(study, name) for name in names}
    found = [one for name in names for one in _differences(study, name, level, fixed, seed)]
    if margin is not None:
        differences = Results(tuple(found))
        found += [
            non_inferiority(differences.get(measure, difference_name(name, measure)), margin, level)
            for measure in measures
            for name in names
        ]
    summary = of_calls(calls(readers), level) if has_calls(readers) else None
    rows = [
        *with_holm(found, _family),
        *(one for alone in algorithms.values() for one in _by_itself(alone, level)),
        *(() if readers.is_yes_no(READERS) else compare(readers, level=level, fixed=fixed)),
    ]
    if summary is not None:
        rows += chain(*compare_calls(readers, level=level, fixed=fixed), summary)
    return VersusReaders(
        tuple(rows),
        level=level,
        study=study,
        set_aside=given - len(study.truth),
        readers=readers,
        algorithms=algorithms,
        summary=summary,
        measures=measures,
        fixed=fixed,
        margin=margin,
    )


def primary_against(study: Study, names: Sequence[str], asked: str | None) -> tuple[str, ...]:
    """Straight lines through a yes/no result's one point lie under its curve, so they are never compared."""
    if asked not in (None, MATCHED, "auc", *RATES):
        raise InputError(
            f"--primary {asked} cannot apply to an algorithm against readers.\n"
            f"Use {MATCHED}, auc, sensitivity or specificity."
        )
    readers, algorithms = readers_alone(study), [algorithm_alone(study, name) for name in names]
    yes_no = quoted(one.reference for one in algorithms if not one.has_curve)
    if yes_no and asked in (MATCHED, "auc"):
        raise InputError(
            f"--primary {asked} cannot apply here, because {yes_no} gave only yes or no.\nLeave it out."
        )
    if yes_no or asked in RATES:
        uncut = [one.reference for one in algorithms if one.threshold(one.reference) is None]
        if uncut or not has_calls(readers):
            why = f"{yes_no} gave only yes or no" if yes_no else f"--primary is {asked}"
            raise InputError(
                f"As {why}, the comparison needs a cut-off for {quoted(uncut) or 'the readers'}.\n"
                "Give the result from which a case is positive, for example: --threshold "
                + (f'"{uncut[0]}=0.5"' if uncut else "3")
            )
        return (asked,) if asked else RATES
    if asked == MATCHED and not has_calls(readers):
        raise InputError(
            f"--primary {MATCHED} cannot apply here, because {_NO_POINTS}.\n"
            "Give the rating from which a read is positive, for example: --threshold 3"
        )
    if asked == "auc" and readers.is_yes_no(READERS):
        raise InputError(
            "--primary auc cannot apply here, because the readers gave no ratings.\nLeave it out."
        )
    return (asked or (MATCHED if has_calls(readers) else "auc"),)


def _differences(study: Study, name: str, level: float, fixed: str | None, seed: int) -> Iterator[Row]:
    """Every comparison of one algorithm that the data allow."""
    pair, results = beside_readers(study, name), []
    called = beside_readers(study.decided, name) if study.calls else pair
    require_cases(called)
    scored = algorithm_alone(study, name).has_curve
    if scored and called.threshold(READERS) is not None:
        whole = Matching(called, level, fixed, seed)
        yield from [*whole.average(), *whole.usual(), *whole.by_reader()]

        def average(part: Study) -> list[Row]:
            return Matching(part, level, held_fixed(part, fixed), seed).average()

        yield from chain(*groups_apart(called, MATCHED, average, level=level, fixed=fixed, test=name))
    if scored and not pair.is_yes_no(READERS):
        results.append(analyse(pair, "auc", metrics.empirical_auc, level=level, fixed=fixed))
    if has_calls(called):
        results += compare_calls(called, level=level, fixed=fixed)
    for result in results:
        yield from (one for one in result if one.test == Versus(name, READERS))
        if result.measure == "auc" and fixed == "none":
            # The t test across readers, which many papers give.
            across = result.performance.estimate([-1, 1], level=level, fixed="cases")
            yield row("auc", across, n=len(pair.truth), test=Versus(name, READERS))


def _by_itself(alone: Study, level: float) -> Iterator[Row]:
    """The algorithm's own AUC, and its accuracy at its cut-off."""
    name, cutoff = alone.reference, alone.threshold(alone.reference)
    yield from compare(alone, level=level)
    if cutoff is not None:
        sample, rule = Sample.of(alone, name), alone.scale(name).rule(cutoff)
        yield from (sample.proportion(measure, cutoff, level, test=name, cutoff=rule) for measure in RATES)


def _family(one: Row) -> object:
    """Several algorithms are several chances of a finding, so their whole-study p-values are adjusted."""
    adjusted = one.is_overall and one.measure != AT_AVERAGE
    return one.measure, one.reader, one.group, "margin" in one.setting, "" if adjusted else one.test

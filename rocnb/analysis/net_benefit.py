"""The net benefit of each test over the reference, with or without readers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf, nan
from typing import Any

import numpy as np

from rocnb.analysis.compare import compare_rates
from rocnb.analysis.comparisons import from_reference, with_holm
from rocnb.analysis.net_benefit_bootstrap import bootstrap
from rocnb.analysis.panel import (
    calls,
    discordant,
    has_calls,
    held_fixed,
    panel,
    performance,
    require_cases,
    shortage,
    users_of_both,
)
from rocnb.analysis.readers import groups_apart
from rocnb.analysis.results import COMPLETE_PAIRS, RATES, Results, Row, row
from rocnb.analysis.samples import RESAMPLES, Pair, Sample
from rocnb.errors import InputError
from rocnb.stats import arguments, metrics
from rocnb.stats.estimate import Estimate
from rocnb.stats.mcnemar import few_discordant
from rocnb.stats.net_benefit import Tradeoff, exchange_rate, related_measures
from rocnb.stats.notes import Note
from rocnb.stats.recovered import recovered
from rocnb.study import Study, with_intervals
from rocnb.text import Name, Versus

FORMULA = (
    "the change in sensitivity plus the change in specificity × (1/W) × (1 − p)/p, where p is the prevalence "
    "and one more true positive is worth W more false positives"
)
_HALLIGAN = Note(
    methods=f"Net benefit was {FORMULA} (Halligan et al., 2015).",
    detail="The unit of net benefit is net true positives per diseased case.",
)
_BREAK_EVEN = Note(
    "limits read off the confidence band for net benefit",
    detail="The limits of the break-even point were read off the confidence band for net benefit.",
)
_RECLASSIFIED = Note(detail="The net reclassification index is that of Pencina et al. (2008).")
_RELATED = Note(
    detail="Multiples of net benefit are its weighted form (Pencina et al., 2011), the weighted comparison "
    "(Moons et al., 1997) and relative utility (Baker et al., 2009)."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NetBenefit(Results):
    study: Study
    tradeoffs: Mapping[str, Tradeoff]  # by the name of the new test
    weight: float | None
    prevalence: float | None
    fixed: str


def has_rivals(study: Study) -> bool:
    """Whether the study has tests to compare, all with yes/no results or a cut-off chosen in advance."""
    return len(study.tests) > 1 and has_calls(study) and not shortage(study.decided)


def net_benefit(
    study: Study,
    *,
    weight: float | None = None,
    prevalence: float | None = None,
    level: float = 0.95,
    fixed: str | None = None,
    seed: int = 1,
    resamples: int = RESAMPLES,
    intervals: str | None = None,
) -> NetBenefit:
    """Change in sensitivity + change in specificity × (1/W) × (1 − p)/p, for each test against the reference.

    One more true positive is worth `weight` more false positives, where the disease has this `prevalence`.
    Neither has a default: without both there is no net benefit, only the changes that it would rest on.
    """
    study = panel(with_intervals(study, intervals), level=level, fixed=fixed).decided
    _check(study, weight, prevalence, seed, resamples)
    require_cases(study)
    called = calls(study)
    changes = compare_rates(study, level=level, fixed=fixed)
    stated: dict[str, Any] = {"weight": weight, "prevalence": prevalence}
    rate = None if weight is None or prevalence is None else float(exchange_rate(weight, prevalence))
    benefits, rows, tradeoffs = [], [], {}
    model: dict[str, Any] = {"level": level, "fixed": fixed}

    def default(part: Study) -> list[Estimate]:
        assert rate is not None
        return _estimates(part, _tradeoff(part, level, fixed), rate)[:1]

    for new in study.tests[1:]:
        name, whole = Versus(new, study.reference), called.only(tests=(study.reference, new))
        pair = _paired(whole)
        names: dict[str, Any] = {"n": len(pair.truth), "test": name}
        names |= {} if pair is whole or len(pair.readers) > 1 else COMPLETE_PAIRS
        trade = tradeoffs[new] = _tradeoff(pair, level, fixed)
        even = _break_even(trade, new, study.reference)
        if prevalence is not None:
            weights = even.mapped(lambda x: (1 - prevalence) / prevalence / x if x else inf)
            rows.append(row("break_even_weight", weights, **names, prevalence=prevalence))
        elif weight is not None:
            prevalences = even.mapped(lambda x: 1 / (1 + x * weight))
            rows.append(row("break_even_prevalence", prevalences, **names, weight=weight))
        rows.append(row("net_reclassification_index", trade.estimates(1.0)[0].noting(_RECLASSIFIED), **names))
        if rate is None:
            continue
        estimates = _estimates(pair, trade, rate)
        if resamples and not trade.one_reader:
            estimates.append(bootstrap(pair, rate, trade, resamples, seed))
        benefits += [row("net_benefit", one, **names, **stated) for one in estimates]
        for measure, factor in related_measures(**stated).items():
            rows.append(row(measure, estimates[0].scaled(factor).noting(_RELATED), **names, **stated))
        if trade.performance.crossed and not trade.one_reader:
            for reader, n in zip(pair.readers, _cases_per_reader(pair), strict=True):
                sensitivity, specificity = changes.rates(name, reader=reader)
                one = recovered(sensitivity, specificity.scaled(rate), level=level).noting("this reader only")
                rows.append(row("net_benefit", one, n=n, test=name, reader=reader, **stated))
        within, between = groups_apart(pair, "net_benefit", default, **model, test=name, **stated)
        benefits += within
        rows += between
    counts = [] if prevalence is None else _per_thousand(changes, study, prevalence)
    every = (*with_holm(benefits, lambda one: one.group), *changes, *counts, *rows)
    return NetBenefit(
        every, level=level, study=study, tradeoffs=tradeoffs, fixed=held_fixed(study, fixed), **stated
    )


def _cases_per_reader(pair: Study) -> list[int]:
    each = ([pair.reads(test, reader).case for test in pair.tests] for reader in pair.readers)
    return [len(np.union1d(*cases)) for cases in each]


def _check(study: Study, weight: float | None, prevalence: float | None, seed: int, resamples: int) -> None:
    if len(study.tests) == 1:
        raise InputError(
            f'Net benefit compares two tests, but the study has only "{study.reference}".\n'
            "Name a second score column, or the column that says which test each row is."
        )
    arguments.weight(weight)
    arguments.prevalence(prevalence)
    arguments.whole_number("seed", seed)
    arguments.whole_number("number of resamples", resamples)


def _paired(pair: Study) -> Study:
    """The readers who used both tests; or with one reader, the cases that have both, unless too few do."""
    both = (np.bincount(pair.case) == 2)[pair.case]
    if len(pair.readers) > 1:
        return users_of_both(pair, *pair.tests) or pair
    if both.all() or not both.any():
        return pair
    complete = pair.where(both)
    return pair if shortage(complete) else complete


def _tradeoff(pair: Study, level: float, fixed: str | None) -> Tradeoff:
    found = performance(pair, metrics.sensitivity, metrics.specificity)
    cases = pair.n_diseased, pair.n_non_diseased
    if len(pair.readers) > 1:
        return Tradeoff(found, cases, held_fixed(pair, fixed), level, plain=pair.conventional)
    reference, new = pair.tests
    both = Pair.of(Sample.of(pair, new), Sample.of(pair, reference), (new, reference))
    parts = tuple(both.rates(rate, (1, 1), level)[1][0] for rate in RATES)
    return Tradeoff(found, cases, "readers", level, parts)


def _estimates(pair: Study, trade: Tradeoff, rate: float) -> list[Estimate]:
    first, *others = (one.noting(_HALLIGAN) for one in trade.estimates(rate))
    if pair.conventional:
        return [replace(first, checks=()), *others]
    differing = discordant(pair, metrics.empirical_auc, *pair.tests)
    return [first if trade.fixed == "cases" else few_discordant(first, differing), *others]


def _break_even(trade: Tradeoff, new: str, reference: str) -> Estimate:
    """The exchange rate at which net benefit is zero."""
    sensitivity, specificity = trade.changes
    if not trade.changes.any():
        return Estimate.missing("none: the two tests had the same sensitivity and the same specificity")
    if sensitivity * specificity >= 0:
        better = new if sensitivity + specificity > 0 else reference
        how = "better" if sensitivity * specificity else "at least as good"
        return Estimate.missing(f"none: {better} was {how} on both sensitivity and specificity")
    return Estimate(float(-sensitivity / specificity), nan, *trade.undecided()).noting(_BREAK_EVEN)


def _per_thousand(changes: Results, study: Study, prevalence: float) -> Iterator[Row]:
    ill, well = 1000 * prevalence, 1000 * (1 - prevalence)
    names: tuple[Name, ...] = (*study.tests, *from_reference(study))
    for test in names:
        found, cleared = changes.rates(test)
        alarms = cleared.scaled(-well, well if test in study.tests else 0.0)
        yield row("true_positives_per_1000", found.scaled(ill), n=found.n, test=test, prevalence=prevalence)
        yield row("false_positives_per_1000", alarms, n=cleared.n, test=test, prevalence=prevalence)

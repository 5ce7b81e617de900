"""The summary ROC curve of readers or studies that each give one operating point."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, product
from math import nan
from typing import Any

import numpy as np

from rocnb.analysis.compare import compare_calls
from rocnb.analysis.comparisons import contrasts, with_holm
from rocnb.analysis.panel import calls, panel
from rocnb.analysis.pooling import FEWEST, INDEPENDENT, REITSMA, TOO_FEW, UNBOUNDED, Tables, proportion
from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.summary_comparison import compare_summaries
from rocnb.errors import InputError
from rocnb.stats import arguments, proportions
from rocnb.stats.estimate import Estimate
from rocnb.stats.glmm import mixed_model
from rocnb.stats.notes import Note
from rocnb.stats.reitsma import reitsma
from rocnb.stats.summary import Summary, group_test
from rocnb.study import Counts, Study, with_intervals
from rocnb.text import quoted

NO_CURVE = "the rows vary no more than chance in sensitivity or specificity, so they trace no curve"
_SMALL_GROUPS = "comparing groups needs two groups, and two more rows than groups"
_CURVE = Note(
    methods="The summary curve (Rutter and Gatsonis, 2001) came from the same model (Harbord et al., 2007).",
    detail="The area under the summary curve was integrated over all specificities. Its interval and the "
    "curve’s band combine the uncertainty in the curve’s height and slope (Zou and Donner, 2008).",
)
_PREDICTED = Note(
    methods="Heterogeneity was described by prediction intervals (Higgins et al., 2009).",
    detail="Prediction intervals add the variance between tables; with t, they lose a degree of freedom.",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SummaryROC(Results):
    """Where a study has several tests, the rows cover them all and the other fields describe the first."""

    test: str
    unit: str  # "reader" or "study"
    tables: Tables
    summary: Summary | None  # None with too few rows
    grouped: Tables | None
    by_group: dict[str, Summary]
    conventional: bool = False
    assumed: bool = False  # counts were taken to share their cases only because their totals are equal
    each: tuple["SummaryROC", ...] = ()  # of several tests, each one's own

    @property
    def tests(self) -> tuple["SummaryROC", ...]:
        """Each test by itself, the reference first."""
        return self.each or (self,)

    @property
    def units(self) -> str:
        return "studies" if self.unit == "study" else f"{self.unit}s"


def summary_roc(
    study: Study | Counts,
    *,
    level: float = 0.95,
    shared_cases: bool | None = None,
    prevalence: float | None = None,
    intervals: str | None = None,
) -> SummaryROC:
    """The summary point, curve and area by the bivariate binomial mixed model, with Reitsma's listed too.

    The default intervals allow for readers who share their cases. Reads show how far they do. Counts cannot,
    so they follow `shared_cases`, and otherwise are taken to be shared if every row has the same totals.
    A `prevalence` adds predictive values at the summary point. A review's tests are also compared.
    """
    study = with_intervals(study, intervals)
    arguments.confidence(level)
    arguments.prevalence(prevalence)
    if shared_cases not in (None, True, False):
        raise InputError(f"shared_cases is {shared_cases!r}. Give True or False, or leave it out.")
    if isinstance(study, Counts):
        shared = study.shared_cases if shared_cases is None else shared_cases
        if len(study.tests) > 1:
            return _of_tests(study, shared, level, prevalence)
        return _of_counts(study, shared, level, prevalence)
    study = panel(study, level=level, fixed=None)
    if shared_cases is not None:
        raise InputError("shared_cases cannot apply here, because the reads show it.\nLeave it out.")
    averaged = compare_calls(study, level=level)
    each = [of_calls(calls(study.only(tests=(test,))), level, prevalence) for test in study.tests]
    return replace(each[0], rows=tuple(chain(*each, *averaged)))


def reader_tables(called: Study, *, grouped: bool = False) -> Tables:
    """The tables of a one-test study of 0/1 calls. A reader needs both classes in a group to count in it."""
    parts: dict[str, list[Any]] = {name: [] for name in (called.groups if grouped else ("",))}
    for position, reader in enumerate(called.readers):
        own = slice(*np.searchsorted(called.reader, [position, position + 1]))
        case, call = called.case[own], called.score[own]
        for code, readers in enumerate(parts.values()):
            inside = called.group[own] == code if grouped and called.group is not None else slice(None)
            truth = called.truth[case[inside]]
            if truth.any() and not truth.all():
                readers.append((reader, case[inside], call[inside]))
    return Tables.of_calls(parts, called) if any(parts.values()) else reader_tables(called)


def of_calls(called: Study, level: float, prevalence: float | None = None) -> SummaryROC:
    """The summary alone, of a one-test study whose scores are 0 and 1."""
    grouped = reader_tables(called, grouped=True) if called.groups else None
    return _summarise(called, reader_tables(called), grouped, level, prevalence)


def _of_tests(counts: Counts, shared: bool | None, level: float, prevalence: float | None) -> SummaryROC:
    if shared or counts.unit != "study":
        raise InputError(
            "Tests that were read on the same cases cannot be compared from their counts.\n"
            "Summarise one test at a time, or give one row for each read."
        )
    each = tuple(_of_counts(counts.of(test), False, level, prevalence) for test in counts.tests)
    tables = {one.test: one.tables for one in each if one.summary}
    compared = compare_summaries(tables, level, counts.conventional)
    return replace(each[0], rows=tuple(chain(*each, compared)), each=each)


def _of_counts(counts: Counts, shared: bool | None, level: float, prevalence: float | None) -> SummaryROC:
    totals = np.column_stack([counts.tp + counts.fn, counts.fp + counts.tn])
    if empty := [name for name, sizes in zip(counts.names, totals, strict=True) if not sizes.all()]:
        raise InputError(
            f"The table has no diseased cases, or no non-diseased cases, for {quoted(empty)}.\n"
            "A point on an ROC plot needs both. Correct or remove each such row."
        )
    assumed = shared is None and len(totals) > 1 and bool((totals == totals[0]).all())
    tables = Tables.of_counts(counts, shared=bool(shared or assumed))
    grouped = Tables.of_counts(counts, shared=bool(shared or assumed), grouped=True) if counts.group else None
    result = _summarise(counts, tables, grouped, level, prevalence)
    rows = list(_each_row(counts, level))
    if counts.unit == "study" and result.summary:
        for model in tables.mixed(level, counts.conventional):
            ratio = model.odds_ratio() if np.isfinite(model.mean).all() else Estimate.missing(UNBOUNDED)
            rows.append(row("summary_dor", ratio, n=tables.cases.sum()))
    return replace(result, rows=(*result, *(one.but(test=result.test) for one in rows)), assumed=assumed)


def _each_row(counts: Counts, level: float) -> Iterator[Row]:
    for name, *cells in zip(counts.names, counts.tp, counts.fn, counts.fp, counts.tn, strict=True):
        table = proportions.TwoByTwo(*map(int, cells))
        shares = ("sensitivity", table.tp, table.n_diseased), ("specificity", table.tn, table.n_non_diseased)
        for (measure, right, n), interval in product(shares, (proportions.wilson, proportions.exact)):
            yield row(measure, interval(right, n, level=level), n=n, reader=name)
        yield row("lr_positive", proportions.lr_positive(table, level=level), n=table.n, reader=name)
        yield row("lr_negative", proportions.lr_negative(table, level=level), n=table.n, reader=name)


def _summarise(
    data: Study | Counts, tables: Tables, grouped: Tables | None, level: float, prevalence: float | None
) -> SummaryROC:
    test, conventional, n = data.tests[0], data.conventional, tables.cases.sum()
    summary, by_group = None, {}

    def each_model(of: Tables) -> list[Summary]:
        return [*of.mixed(level, conventional), *of.normal(level)]

    if len(tables.names) < FEWEST:
        measures = ("summary_sensitivity", "summary_specificity", "summary_auc")
        rows = [row(measure, Estimate.missing(TOO_FEW), n=n) for measure in measures]
    else:
        summary = (models := each_model(tables))[0]
        rows = [*_point_and_area(tables, models), *_at_the_point(tables, summary, prevalence)]
        rows += [*_heterogeneity(tables, models), *_average_point(tables, summary)]
    if grouped is not None and (len(grouped.groups) < 2 or grouped.df < 2):
        rows.append(row("global_test", Estimate.missing(_SMALL_GROUPS), n=n, of="summary point"))
    elif grouped is not None:
        models = each_model(grouped)
        by_group = {name: replace(models[0], group=i) for i, name in enumerate(grouped.groups)}
        rows += _between_groups(grouped, models, n)
    return SummaryROC(
        tuple(one.but(test=test) for one in rows),
        level=level,
        test=test,
        unit=data.unit if isinstance(data, Counts) else "reader",
        tables=tables,
        summary=summary,
        grouped=grouped,
        by_group=by_group,
        conventional=conventional,
    )


def _point_and_area(tables: Tables, models: list[Summary]) -> Iterator[Row]:
    """For the one group that the models are set to."""
    position = models[0].group
    cases, group = tables.cases[position], tables.groups[position]
    for (which, name), model in product(enumerate(RATES), models):
        n = int(cases[which])
        yield row(f"summary_{name}", proportion(model, which, n), n=n, group=group)
    for model in models:
        yield row("summary_auc", _area(model), n=cases.sum(), group=group)
    rates = tables.points[tables.group == position, 1]
    if rates.min() < rates.max():
        span = f"{1 - rates.max():.6g}-{1 - rates.min():.6g}"
        for model in models:
            area = _area(model, rates.min(), rates.max())
            yield row("summary_mean_sensitivity", area, n=cases.sum(), group=group, specificity=span)


def _area(model: Summary, start: float = 0.0, end: float = 1.0) -> Estimate:
    if not model.has_curve:
        return Estimate(nan).noting(*model.method, NO_CURVE)
    return model.area(start, end).noting(_CURVE)


def _at_the_point(tables: Tables, summary: Summary, prevalence: float | None) -> Iterator[Row]:
    n = tables.cases.sum()
    for positive, sign, value in ((True, "positive", "ppv"), (False, "negative", "npv")):
        finite = np.isfinite(summary.mean).all()
        ratio = summary.likelihood_ratio(positive=positive) if finite else Estimate.missing(UNBOUNDED)
        yield row(f"summary_lr_{sign}", ratio, n=n)
        if prevalence is not None:
            disease = proportions.post_test(prevalence, [ratio.value, ratio.low, ratio.high])
            right, low, high = map(float, disease if positive else 1 - disease[[0, 2, 1]])
            se = right * (1 - right) * ratio.se / ratio.value
            estimate = replace(ratio, value=right, se=se, low=low, high=high)
            yield row(value, estimate, n=n, prevalence=prevalence)


def _heterogeneity(tables: Tables, models: list[Summary]) -> Iterator[Row]:
    n, (default, _, *others) = tables.cases.sum(), models
    for which, name in enumerate(RATES):
        finite = np.isfinite(default.mean[which])
        new_row = default.prediction(which).noting(_PREDICTED) if finite else Estimate.missing(UNBOUNDED)
        yield row(f"predicted_{name}", new_row, n=n)
        for model in (default, *others):
            yield row(f"sd_logit_{name}", Estimate(float(model.fit.sd[which])).noting(*model.method), n=n)
    for model in (default, *others):
        method = *model.method, "" if model.has_curve else NO_CURVE
        yield row("logit_correlation", Estimate(model.fit.correlation).noting(*method), n=n)


def _average_point(tables: Tables, summary: Summary) -> Iterator[Row]:
    """The point that most papers report, and how far below the curve it lies."""
    sensitivity, rate = map(float, tables.points.mean(axis=0))
    for name, value, n in zip(RATES, (sensitivity, 1 - rate), tables.cases[0], strict=True):
        yield row(f"average_{name}", Estimate(value, method="unweighted mean of the rows"), n=n)
    gap = Estimate.missing(NO_CURVE)
    if summary.has_curve:
        method = "summary curve minus average point, in sensitivity at the average specificity"
        gap = Estimate(float(summary.curve(rate)) - sensitivity, method=method)
    yield row("average_point_gap", gap, n=tables.cases.sum())


def _between_groups(tables: Tables, models: list[Summary], n: int) -> Iterator[Row]:
    """Each group has its own mean, and all have the same spread between rows."""
    together = np.zeros_like(tables.group)
    pooled = mixed_model(tables.positive, tables.total, together)
    apart, joined = (
        reitsma(tables.positive, tables.total, group, restricted=False) for group in (tables.group, together)
    )
    normal = Summary(apart, ("Reitsma's model (maximum likelihood)", REITSMA, INDEPENDENT))
    for model, null in ((models[0], pooled), (models[1], pooled), (normal, joined)):
        yield row("global_test", group_test(model, null), n=n, of="summary point")
    for position in range(len(tables.groups)):
        yield from _point_and_area(tables, [replace(model, group=position) for model in models])
    for which, name in enumerate(RATES):
        family = []
        for pair in contrasts(tables.groups):
            new, reference = map(tables.groups.index, pair)
            shifts = [
                replace(model, group=new).shift(which, reference)
                if np.isfinite(model.fit.mean[[new, reference], which]).all()
                else Estimate(nan).noting(*model.method, f"in one group {UNBOUNDED}")
                for model in models
            ]
            family += [row(f"{name}_log_odds_ratio", one, n=n, group=pair) for one in shifts]
        yield from with_holm(family)

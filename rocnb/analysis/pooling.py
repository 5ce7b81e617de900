"""A set of 2x2 tables, and the summary of them by each model in turn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocnb.stats import proportions, shared_cases
from rocnb.stats.bivariate import Bivariate, group_sums
from rocnb.stats.estimate import Estimate, Floats, Ints
from rocnb.stats.glmm import mixed_model
from rocnb.stats.notes import Note, Own
from rocnb.stats.reitsma import reitsma
from rocnb.stats.summary import Summary
from rocnb.study import Counts, Study
from rocnb.text import MINUS

FEWEST = 3
TOO_FEW = "fewer than three rows, which cannot show how rows vary"
UNBOUNDED = "every row is at 0% or every row at 100%, so the logit is infinite"
MIXED = Note(
    "binomial mixed model",
    "Sensitivity and specificity were summarised by the bivariate binomial mixed model (Chu and Cole, 2006).",
    "The mixed model was fitted by maximum likelihood, with the Laplace approximation and no continuity "
    "correction. Its intervals were computed on the logit scale.",
)
REITSMA = Note(
    detail="The bivariate normal model (Reitsma et al., 2005) was fitted too, by restricted maximum "
    "likelihood."
)
ALL_CORRECTED, ZEROS_CORRECTED = Note("0.5 added to every row"), Note("0.5 added to rows with a zero")
INDEPENDENT = Note(
    "rows taken as independent", "Its intervals were Wald’s, with the 2 × 2 tables taken as independent."
)
FEW_ROWS = Note(
    methods="Its intervals used the t distribution.",
    detail="The summary’s t distribution had one degree of freedom fewer than the number of 2 × 2 tables.",
)
_SHARED = Own(
    "Summary of readers who share their cases",
    "The variance of each summary logit gains r/(np(1 − p)), for a proportion p of n cases. Here r is the "
    "mean correlation between readers’ results, or 1 if only counts are known. The degrees of freedom are "
    "those of Satterthwaite (1946). A prediction counts this term twice.",
)
MEASURED = Note(
    methods="A term of rocnb’s own allowed for the readers’ shared cases (see the supplement).", own=_SHARED
)
BOUND = Note(
    methods="The 2 × 2 tables shared their cases, so a term of rocnb’s own added the largest covariance "
    "that this could cause (see the supplement).",
    own=_SHARED,
)
_SHARING = {MEASURED: "shared cases measured", BOUND: "shared cases at their bound"}


@dataclass(frozen=True, eq=False)
class Tables:
    """One row per reader or study; or, where groups divide the cases, per reader and group."""

    names: tuple[str, ...]
    positive: Ints  # rows x 2: positive calls among the diseased, and among the non-diseased
    total: Ints
    group: Ints
    groups: tuple[str, ...]  # just "" when the rows are taken together
    cases: Ints  # groups x 2: the different cases behind each group
    sharing: Note  # MEASURED, BOUND or INDEPENDENT
    agreement: Floats

    @classmethod
    def of_counts(cls, counts: Counts, *, shared: bool, grouped: bool = False) -> Tables:
        labels = counts.group if grouped and counts.group else [""] * len(counts.names)
        groups, group = _codes(labels)
        positive = np.column_stack([counts.tp, counts.fp])
        total = positive + np.column_stack([counts.fn, counts.tn])
        cases = np.array(
            [(np.max if shared else np.sum)(total[group == i], axis=0) for i in range(len(groups))]
        )
        agreement = shared * shared_cases.full_agreement(len(groups))
        return cls(
            counts.names, positive, total, group, groups, cases, BOUND if shared else INDEPENDENT, agreement
        )

    @classmethod
    def of_calls(cls, parts: dict[str, list[tuple[str, Ints, Floats]]], study: Study) -> Tables:
        """From each group's readers, each with their cases and 0/1 calls."""
        groups, group = _codes([name for name, readers in parts.items() for _ in readers])
        names, read, called = zip(*(reader for readers in parts.values() for reader in readers), strict=True)
        calls = [(case, call == 1) for case, call in zip(read, called, strict=True)]

        def by_class(case: Ints) -> tuple[int, int]:
            diseased = int(np.count_nonzero(study.truth[case]))
            return diseased, len(case) - diseased

        seen = [np.bincount(np.concatenate([case for _, case, _ in parts[name]])) for name in groups]
        unit = np.arange(len(study.truth)) if study.cluster is None else study.cluster
        readers_per_unit = np.bincount(np.concatenate([np.unique(unit[case]) for case in read]))
        return cls(
            names,
            np.array([by_class(case[positive]) for case, positive in calls]),
            np.array([by_class(case) for case in read]),
            group,
            groups,
            np.array([by_class(np.flatnonzero(times)) for times in seen]),
            MEASURED if readers_per_unit.max() > 1 else INDEPENDENT,
            shared_cases.agreement(study.truth, calls, group, study.cluster),
        )

    def only(self, names: Sequence[str]) -> Tables:
        """These rows, in this order, of tables that were made from counts and have no groups."""
        place = {name: i for i, name in enumerate(self.names)}
        rows = [place[name] for name in names]
        total = self.total[rows]
        cases = (np.max if self.sharing is BOUND else np.sum)(total, axis=0, keepdims=True)
        own = {"positive": self.positive[rows], "total": total, "group": self.group[rows], "cases": cases}
        return replace(self, names=tuple(names), **own)

    @property
    def points(self) -> Floats:
        """Each row's sensitivity and false-positive rate."""
        return self.positive / self.total

    @property
    def with_zero(self) -> int:
        """How many rows have an empty cell."""
        return int(((self.positive == 0) | (self.positive == self.total)).any(axis=1).sum())

    @property
    def df(self) -> int:
        """A reader who appears in several groups still counts once."""
        return min(len(self.names) - len(self.groups), len(set(self.names)) - 1)

    @cached_property
    def fit(self) -> Bivariate:
        return mixed_model(self.positive, self.total, self.group)

    def default(self, level: float) -> Summary:
        """The mixed model, allowing for few rows and for any cases that they share."""
        per_row = group_sums(self.total, self.group) / np.bincount(self.group)[:, None]
        shared = shared_cases.covariance(self.agreement, self.fit.mean, per_row)
        label = f"{_SHARING.get(self.sharing, 'separate cases')}, t distribution"
        method = _named(self.fit, MIXED, label, FEW_ROWS, self.sharing if self.sharing in _SHARING else "")
        return Summary(self.fit, method, level=level, df=self.df, shared=shared)

    def mixed(self, level: float, conventional: bool) -> list[Summary]:
        """The mixed model with the intervals that are quoted, and then with the others."""
        models = [self.default(level), Summary(self.fit, _named(self.fit, MIXED, INDEPENDENT), level=level)]
        return models[::-1] if conventional else models

    def normal(self, level: float) -> list[Summary]:
        """Reitsma's model, under each rule for zero cells."""
        found = []
        rules: dict[bool, Note | str] = {True: ALL_CORRECTED, False: ZEROS_CORRECTED}
        for correct_all, rule in rules.items() if self.with_zero else [(True, "")]:
            fit = reitsma(self.positive, self.total, self.group, correct_all=correct_all)
            found.append(
                Summary(fit, _named(fit, "Reitsma's model (REML)", REITSMA, rule, INDEPENDENT), level=level)
            )
        return found


def proportion(model: Summary, which: int, cases: int) -> Estimate:
    """Summary sensitivity or specificity, which rests on this many cases."""
    estimate = model.proportion(which)
    if np.isfinite(model.mean[which]):
        return estimate
    # The fit gives no interval, but the cases do: each counts once, however many readers saw it.
    exact = proportions.exact(round(estimate.value) * cases, cases, level=model.level)
    return replace(exact, method="").noting(*model.method, UNBOUNDED, "exact interval on the cases")


def _codes(labels: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    place = {name: i for i, name in enumerate(dict.fromkeys(labels))}
    return tuple(place), np.array([place[name] for name in labels])


def _named(fit: Bivariate, *parts: Note | str) -> tuple[Note | str, ...]:
    edge = f"correlation {fit.correlation:+.0f}".replace("-", MINUS) if fit.has_curve else "zero variance"
    return (*parts, f"on the boundary ({edge})" if fit.on_boundary else "")

"""A combined test: its predictors as the terms of a logistic model, refused if it has no fit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from rocnb.errors import InputError
from rocnb.stats import logistic
from rocnb.stats.estimate import Bools, Floats
from rocnb.stats.optimism import cross_validated
from rocnb.study import Split, Study
from rocnb.text import count, quoted

_MOST_TIED = 0.05  # of the pairs of cases
FEWEST_EVENTS = 5
ENOUGH_PER_TERM = 10  # Peduzzi et al., 1996


class Term(NamedTuple):
    """One coefficient's column: a measurement, its logarithm, or one category against the baseline."""

    predictor: str
    logged: bool = False
    level: str = ""
    baseline: str = ""

    def values(self, study: Study) -> Floats:
        covariate = study.covariates[self.predictor]
        if self.level:
            return (covariate.values == covariate.levels.index(self.level)).astype(float)
        return np.log(covariate.values) if self.logged else covariate.values


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    name: str
    terms: tuple[Term, ...]  # after the intercept
    cases: Bools  # of the study that it was fitted to: those with every predictor
    fit: logistic.Logistic

    @classmethod
    def of(cls, study: Study, name: str) -> Fitted:
        """Fit one of the study's models to all its cases that have every predictor."""
        cases = complete(study, name)
        truth = study.truth[cases]
        _refuse_few(name, truth, 1)
        terms = tuple(
            term for each in study.models[name].predictors for term in _terms(study, name, each, cases)
        )
        _refuse_few(name, truth, len(terms))
        design = _design(study, terms)[cases]
        _refuse_redundant(name, terms, design)
        fit = logistic.fit(truth, design, cluster=None if study.cluster is None else study.cluster[cases])
        if fit.separated:
            raise _separation(name, terms, fit)
        return cls(name, terms, cases, fit)

    @property
    def events(self) -> int:
        """The cases in the rarer class."""
        return int(min(self.fit.truth.sum(), (~self.fit.truth).sum()))

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(term.predictor for term in self.terms))

    @property
    def thin(self) -> bool:
        return self.events < ENOUGH_PER_TERM * len(self.terms)

    def columns(self, predictor: str) -> list[int]:
        return [i for i, term in enumerate(self.terms, start=1) if term.predictor == predictor]

    def risks(self, study: Study) -> Floats:
        """For each case of any study with these predictors; nan where one is missing."""
        for predictor in study.models[self.name].predictors:
            covariate = study.covariates[predictor]
            known = {label for term in self.terms if term.predictor == predictor for label in term[2:]}
            present = np.unique(covariate.values[complete(study, self.name)]) if covariate.levels else ()
            if new := [label for i in present if (label := covariate.levels[int(i)]) not in known]:
                raise InputError(
                    f'"{predictor}" is {quoted(new, word="or")} only in the validation rows, so '
                    f'"{self.name}" cannot give those cases a risk.\n'
                    "Merge that category with another, or leave the predictor out of --combine."
                )
        # Summed row by row, so that cases with the same predictors tie exactly.
        log_odds = (_design(study, self.terms) * self.fit.coefficients).sum(axis=1)
        return np.where(complete(study, self.name), special.expit(log_odds), np.nan)


def with_cross_validated_risks(study: Study) -> Study:
    """Each of the study's models gives every case a risk from a fit to the other folds.

    Leaving a diseased case out lowers its own risk, so cross-validation breaks every tie against the model.
    Where many cases tie, each risk is therefore rounded to the nearest that the model can give.
    """
    for name, model in study.models.items():
        fitted, risk = Fitted.of(study, name), np.full(len(study.truth), np.nan)
        held_out = cross_validated(fitted.fit, rng=np.random.default_rng(0))
        alike = np.unique(fitted.fit.design, axis=0, return_counts=True)[1]
        n = int(alike.sum())
        coarse = bool(alike @ (alike - 1) > _MOST_TIED * n * (n - 1))
        if coarse:
            steps = np.unique((fitted.fit.design * fitted.fit.coefficients).sum(axis=1))
            held_out = steps[np.searchsorted((steps[:-1] + steps[1:]) / 2, held_out)]
        risk[fitted.cases] = special.expit(held_out)
        models = {**study.models, name: model._replace(fitted_to=n, coarse=coarse)}
        study = replace(study.with_test(name, risk, study.scale(name)), models=models)
    return study


def validation_set(study: Study, held_out: Bools, condition: str = "") -> Study:
    """The cases that were held out, with each model's risks from a fit to the others."""
    for name in study.models:
        fitted = Fitted.of(study.where(~held_out[study.case]), name)
        study = study.with_test(name, fitted.risks(study), study.scale(name))
    return replace(study.where(held_out[study.case]), split=Split(study, held_out, condition))


def complete(study: Study, name: str) -> Bools:
    """Which cases have every predictor of a model."""
    return ~np.isnan(sum(study.covariates[each].values for each in study.models[name].predictors))


def _design(study: Study, terms: tuple[Term, ...]) -> Floats:
    return np.column_stack([np.ones(len(study.truth)), *(term.values(study) for term in terms)])


def _terms(study: Study, name: str, predictor: str, cases: Bools) -> list[Term]:
    covariate = study.covariates[predictor]
    steps = np.unique(covariate.values[cases])
    if len(steps) < 2:
        raise InputError(
            f'"{predictor}" is the same in all {count(int(cases.sum()), "case")} that "{name}" is fitted to, '
            "so it predicts nothing.\nLeave it out of --combine."
        )
    if not covariate.levels:
        return [Term(predictor, logged=predictor in study.models[name].logged)]
    baseline, *others = (covariate.levels[int(step)] for step in steps)
    return [Term(predictor, level=level, baseline=baseline) for level in others]


def _refuse_few(name: str, truth: Bools, terms: int) -> None:
    needed = max(FEWEST_EVENTS, terms + 1)
    if min(truth.sum(), (~truth).sum()) < needed:
        raise InputError(
            f'"{name}" would be fitted to {truth.sum():,} diseased and {(~truth).sum():,} non-diseased cases '
            f"with every predictor, which is too few: it needs at least {needed} of each, and "
            f"{ENOUGH_PER_TERM} of each for every coefficient is advised.\n"
            "Use fewer predictors in --combine, or more cases."
        )


def _refuse_redundant(name: str, terms: tuple[Term, ...], design: Floats) -> None:
    standard = logistic.standardised(design)[0]
    own = np.abs(np.diag(np.linalg.qr(standard, mode="r"))) / np.sqrt(len(design))
    if (own < 1e-5).any():
        predictor = terms[int((own < 1e-5).argmax()) - 1].predictor
        raise InputError(
            f'In "{name}", "{predictor}" can be worked out from the predictors before it, so their effects '
            "cannot be told apart.\nLeave it out of --combine."
        )


def _separation(name: str, terms: tuple[Term, ...], fit: logistic.Logistic) -> InputError:
    """Name the predictor that does it alone, if one does."""
    start = f'"{name}" has no finite odds ratios, because'
    for predictor in dict.fromkeys(term.predictor for term in terms):
        own = [i for i, term in enumerate(terms, start=1) if term.predictor == predictor]
        if not logistic.fit(fit.truth, fit.design[:, [0, *own]]).separated:
            continue
        if not (baseline := terms[own[0] - 1].baseline):
            return InputError(
                f'{start} "{predictor}" alone separates the diseased from the non-diseased (separation).\n'
                "Check that it is not part of the reference standard. Leave it out of --combine, and report "
                "it with --score."
            )
        members = {terms[i - 1].level: fit.design[:, i] == 1 for i in own}
        members[baseline] = ~np.any(list(members.values()), axis=0)
        pure = [level for level, cases in members.items() if len(np.unique(fit.truth[cases])) == 1]
        return InputError(
            f'{start} the cases in which "{predictor}" is {quoted(pure, word="or")} are all diseased or all '
            "non-diseased (separation).\nMerge that category with another, or leave the predictor out of "
            "--combine."
        )
    return InputError(
        f"{start} its predictors together separate the diseased from the non-diseased (separation). That is "
        "usually a sign of too many predictors for the cases.\nUse fewer in --combine."
    )

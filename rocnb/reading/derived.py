"""Tests that are made from other columns, by --rule and --combine."""

from typing import Any

import numpy as np

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import validation
from rocnb.reading.cells import key, squash
from rocnb.reading.column import Column
from rocnb.reading.conditions import TRUE, UNDETERMINED, Condition
from rocnb.reading.covariates import per_case, read_covariate
from rocnb.reading.layout import Layout
from rocnb.reading.numbers import Floats, number
from rocnb.reading.options import typed
from rocnb.reading.scales import with_cutoffs
from rocnb.reading.scores import CALLS
from rocnb.reading.selection import printable
from rocnb.stats.model import with_cross_validated_risks
from rocnb.study import Covariate, Model, Scale, Study
from rocnb.text import flag

_EXAMPLES = {"rule": "Positive MRI=rating >= 4 or density > 0.15", "combine": "Panel=age,marker1,marker2"}


class Derived:
    """What these options ask of a table. They take their own --threshold and --reference out of the rest."""

    def __init__(self, layout: Layout) -> None:
        self.layout, options = layout, layout.options
        rules, listed = ([_named(one, item) for item in getattr(options, one)] for one in ("rule", "combine"))
        self.rules, names = dict(rules), [name for name, _ in rules + listed]
        taken = [each.test or each.column.name for each in layout.results]
        for i, name in enumerate(names):
            if key(name) in map(key, taken + names[:i]):
                raise InputError(f'Two tests are named "{name}".\nGive each a name of its own.')
        predictors = {name: self._predictors(name, columns) for name, columns in listed}
        logged = {layout.table.column(name).name for name in options.log}
        if stray := sorted(logged.difference(*predictors.values())):
            raise InputError(f"--log {typed(stray[0])} is no predictor of any --combine.\nLeave it out.")
        self.models = {name: Model(each, logged.intersection(each)) for name, each in predictors.items()}
        self.names, by_key = names, {squash(name): name for name in names}
        self.reference = by_key.get(squash(options.reference))
        options.reference = "" if self.reference else options.reference
        # With no other test, a cut-off that has no name is the first model's.
        by_key[""] = "" if layout.results else next(iter(self.models), "")
        self.cutoffs = options.take_cutoffs(lambda name: by_key.get(squash(name)) or None)
        if own := next((name for name, _ in self.cutoffs if name in self.rules), None):
            raise InputError(f'"{own}" is a rule, which is already yes or no.\nLeave out its --threshold.')

    def _predictors(self, name: str, listed: str) -> tuple[str, ...]:
        table = self.layout.table
        parts = (
            [listed] if table.find(listed) is not None else filter(None, map(str.strip, listed.split(",")))
        )
        headings = tuple(table.column(part).name for part in parts)
        if not headings or len(set(headings)) < len(headings):
            raise InputError(f'"{name}" needs its predictors, each once.\nCheck --combine.')
        return headings

    def columns(self) -> list[Column]:
        """Those that the tests are made from."""
        table = self.layout.table
        named = [table.column(name) for model in self.models.values() for name in model.predictors]
        return named + [column for name in self.rules for column in self._rule(name).columns]

    def in_conditions(self) -> tuple[str, ...]:
        conditions = [*map(self._rule, self.rules), *filter(None, [validation.condition(self.layout)])]
        return tuple(column.name for condition in conditions for column in condition.columns)

    def _rule(self, name: str) -> Condition:
        return Condition(self.rules[name], self.layout.table, self.layout.missing, "--rule")

    def entries(self, rows: Codes) -> dict[str, Floats]:
        """Each test's result in these rows, or nan. A model's is 0, until `finish` has fitted it."""
        layout, found = self.layout, {}
        columns = self.columns()
        layout.check(columns)
        if (truth := layout.columns["truth"].name) in [column.name for column in columns]:
            raise InputError(
                f'Column "{truth}" is the reference standard, so no test may be made from it.\n'
                "Check --rule and --combine."
            )
        for name in self.rules:
            holds = self._rule(name).holds[rows]
            found[name] = np.where(holds == UNDETERMINED, np.nan, holds == TRUE)
            if len(np.unique(holds[holds != UNDETERMINED])) < 2:
                raise InputError(f'"{name}" gives every case the same result.\nCheck its --rule.')
        for name, model in self.models.items():
            values = [self._predictor(each, rows, each in model.logged).values for each in model.predictors]
            found[name] = np.where(np.isnan(values).any(axis=0), np.nan, 0.0)
            if np.isnan(found[name]).all():
                raise InputError(f'No case has every predictor of "{name}".\nUse fewer in --combine.')
        return found

    def _predictor(self, name: str, rows: Codes, logged: bool) -> Covariate:
        column = self.layout.table.column(name)
        covariate = read_covariate(self.layout, column, rows, "--combine")
        if logged and covariate.levels:
            raise InputError(f'"{name}" holds categories, which have no logarithm.\nLeave out its --log.')
        if logged:
            column[rows][covariate.values <= 0].refuse(
                "has no logarithm",
                f"Leave out --log {typed(name)}; or, for a value under a limit of detection, write that "
                "limit, as in <0.01.",
            )
        return covariate

    def fields(self, kept: Codes, case: Codes) -> dict[str, Any]:
        """Those of the study. `case` numbers the rows that were `kept`."""
        layout, covariates = self.layout, {}
        predictors = [name for model in self.models.values() for name in model.predictors]
        for name in dict.fromkeys(layout.described + predictors):
            with layout.questions.deferred():
                column = layout.table.column(name)
                values = read_covariate(
                    layout, column, kept, "--combine" if name in predictors else "--describe"
                )
                covariates[name] = per_case(values, column[kept], case)
        rules = {name: printable(layout, self._rule(name), "rule") for name in self.rules}
        described = tuple(dict.fromkeys(layout.described))
        return {"covariates": covariates, "described": described, "models": self.models, "rules": rules}

    def scales(self) -> dict[str, Scale]:
        found = {name: Scale(declared=True, words=CALLS) for name in self.rules}
        for name in self.models:
            cutoffs = [cutoff for own, cutoff in self.cutoffs if own == name]
            found[name] = with_cutoffs(Scale(declared=True, risk=True), cutoffs, _risk)
        return found

    def finish(self, study: Study, kept: Codes, case: Codes) -> Study:
        """With every model's risks; and with --validation, just those rows."""
        if not (self.models or self.layout.options.validation):
            return study
        self.layout.questions.settle()
        if condition := validation.condition(self.layout):
            return validation.hold_out(self.layout, study, condition, kept, case)
        return with_cross_validated_risks(study)


def _named(option: str, item: str) -> tuple[str, str]:
    """What stands on each side of NAME=."""
    name, _, rest = map(str.strip, item.partition("="))
    unnamed = option == "rule" and (name.endswith(("<", ">", "!")) or not set(rest[1:]) & set("=<>≤≥≠"))
    if not name or not rest or unnamed:
        raise InputError(
            f'{flag(option)} "{item}" needs a name for the test, then =, then what it is made from.\n'
            f'Write it like this: {flag(option)} "{_EXAMPLES[option]}"'
        )
    return name, rest


def _risk(cutoff: str) -> float:
    found = number(cutoff)
    value = float(found.values[0])
    value = round(value / 100, 14) if found.percent or value > 1 else value
    if not 0 < value < 1:
        raise InputError(f"--threshold {cutoff} is not a risk.\nGive a number from 0 to 1, or a percentage.")
    return value

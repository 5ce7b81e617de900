"""A model's AUC in the cases that fitted it, and its differences from other tests, corrected for optimism."""

from dataclasses import replace
from math import nan

import numpy as np

from rocnb.analysis.samples import Pair, Sample
from rocnb.stats.auc import WIDER, Area
from rocnb.stats.auc_difference import IDENTICAL, paired, unpaired
from rocnb.stats.estimate import Estimate
from rocnb.stats.model import Fitted
from rocnb.stats.notes import Note
from rocnb.stats.optimism import Optimism, corrected_area, corrected_difference, optimism
from rocnb.study import Study
from rocnb.text import labelled

APPARENT = Note("apparent, not corrected for optimism")
CROSS_VALIDATED = Note("cross-validated risks")
NESTED = Note(
    "nested, so tested as added value",
    "A model was held to differ from its own predictors only if the others added value (Demler et "
    "al., 2012).",
)
BY_ADDED_VALUE = "by the test of added value"


def unvalidated(study: Study) -> list[str]:
    """The models that were fitted to just these cases. In a part of them, the cross-validated risks serve."""
    models = (test for test in study.tests if test in study.models)
    return [test for test in models if study.models[test].fitted_to == len(study.reads(test).case)]


def as_exception(study: Study, area: Estimate, where: str) -> Estimate:
    """Where the other AUCs have Wald intervals, the Methods must say which have the default one."""
    if not study.conventional:
        return area
    own = replace(WIDER, methods=f"{where}, {WIDER.methods[0].lower()}{WIDER.methods[1:]}")
    return replace(area, notes=tuple(own if note is WIDER else note for note in area.notes))


class Corrections:
    def __init__(self, study: Study, models: list[str], level: float) -> None:
        self.study, self.level = study, level
        self.fitted = {name: Fitted.of(study, name) for name in models}
        self._known: dict[tuple[str, bytes], tuple[Area, Optimism]] = {}

    def areas(self, test: str, sample: Sample) -> list[Estimate]:
        """The corrected AUC, and then the apparent one."""
        area, bias = self._apparent(test, sample)
        found = corrected_area(area, bias, level=self.level), area.default(self.level).noting(APPARENT)
        return [as_exception(self.study, one, "For a model in the cases that fitted it") for one in found]

    def difference(self, pair: Pair) -> Estimate:
        (new, own), (reference, other) = map(self._apparent, pair.tests, (pair.new, pair.reference))
        apparent = (paired if pair.paired else unpaired)(new, reference, level=self.level)[0]
        if apparent.has(IDENTICAL):
            return apparent
        found = corrected_difference(apparent, own.less(other), level=self.level)
        if added := self._added(*pair.tests) or self._added(*pair.tests[::-1]):
            return replace(found.noting(NESTED), p=nan).checked(BY_ADDED_VALUE, added, Note())
        return found

    def _apparent(self, test: str, sample: Sample) -> tuple[Area, Optimism]:
        if test not in self.fitted:
            return Area.of(sample.truth, sample.score, sample.cluster), Optimism()
        if (key := (test, sample.case.tobytes())) not in self._known:
            model, rng = self.fitted[test], np.random.default_rng(self.study.models[test].seed)
            among = np.isin(np.flatnonzero(model.cases), sample.case)
            area = Area.of(sample.truth, model.risks(self.study)[sample.case], sample.cluster)
            self._known[key] = area, optimism(model.fit, among, rng=rng)
        return self._known[key]

    def _added(self, larger: str, smaller: str) -> Estimate | None:
        """The test of what a model adds to one of its predictors, or to a model of some of them."""
        if larger not in self.fitted:
            return None
        terms = self.fitted[larger].terms
        if smaller in self.fitted:
            shared = set(self.fitted[smaller].terms)
        else:
            shared = {term for term in terms if smaller in (term.predictor, labelled(term.predictor))}
        if not shared or not shared < set(terms):
            return None
        return self.fitted[larger].fit.added_value([i for i, one in enumerate(terms, 1) if one not in shared])

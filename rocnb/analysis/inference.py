"""The one loop over tests, pairs of tests, readers and groups. An inference gives it each one's rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Self

from rocnb.analysis.comparisons import comparable_areas, contrasts, unfair, with_holm
from rocnb.analysis.results import Row, grouped, sides_of
from rocnb.study import Study
from rocnb.text import Name, Versus


@dataclass(frozen=True, kw_only=True)
class Inference(ABC):
    """How a measure is estimated, in a study or in one of its groups. Each default row comes first.

    One reader has the methods of pROC (`samples`), and several those of Obuchowski and Rockette (`readers`).
    The second would serve one reader too, but its jackknife does not give DeLong's p-value.
    """

    study: Study
    level: float
    group: Name = ""

    @abstractmethod
    def of_test(self, test: str) -> Iterable[Row]: ...

    @abstractmethod
    def of_pair(self, tests: Versus) -> Iterable[Row]:
        """The difference; and the two values that it is between, if they are not the tests' own."""

    @abstractmethod
    def between_groups(self, name: Name, within: Sequence[Row]) -> Iterable[Row]:
        """How a test's value, or a difference between tests, varies. `within` has its rows in the groups."""

    @property
    def is_area(self) -> bool:
        return False

    def alike(self, *tests: str) -> bool:
        return not self.is_area or comparable_areas(self.study, tests)

    def of_all_tests(self) -> Iterable[Row]:
        return ()

    def of_reader(self, name: Name, reader: str) -> Iterable[Row]:
        return ()

    def within(self, group: str) -> Self:
        return replace(self, group=group)

    def of_tests(self) -> list[Row]:
        """Each test, and the comparisons between them as one family."""
        own = [one for test in self.study.tests for one in self.of_test(test)]
        compared = (
            one for pair in contrasts(self.study.tests) for one in self._marked(pair, self.of_pair(pair))
        )
        overall = self.of_all_tests() if self.alike(*self.study.tests) else ()
        return [*own, *overall, *with_holm(compared, lambda one: (one.measure, one.fair))]

    def _marked(self, name: Name, rows: Iterable[Row]) -> Iterable[Row]:
        return (
            rows
            if self.alike(*sides_of(name))
            else (unfair(one) if one.test == name else one for one in rows)
        )

    def rows(self) -> tuple[Row, ...]:
        """The whole study, each reader, each group, and how the groups differ."""
        study, rows = self.study, self.of_tests()
        names: list[Name] = [*study.tests, *contrasts(study.tests)]
        for name, reader in product(names, study.readers):
            rows += self._marked(name, self.of_reader(name, reader))
        if not study.groups:
            return tuple(rows)
        within = [one for group in study.groups for one in self.within(group).of_tests()]
        by_name = grouped(within, lambda one: one.test)
        between = (self._marked(name, self.between_groups(name, by_name.get(name, []))) for name in names)
        return tuple(chain(rows, within, *map(with_holm, between)))

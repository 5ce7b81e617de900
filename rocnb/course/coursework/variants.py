"""One student's data and answers, drawn again until they teach what the assignment is meant to teach."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import combinations
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from rocnb.course.coursework.questions import Numeric, Question, Written
from rocnb.errors import InputError

MOST_DRAWS = 2000


@dataclass(frozen=True, repr=False)
class Variant:
    """The student gets `table` as a CSV file and `given` as parameters. `questions` go in the key."""

    table: pd.DataFrame
    questions: Mapping[str, Question]
    given: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def csv(self) -> str:
        return self.table.to_csv(index=False, lineterminator="\n")

    @property
    def checksum(self) -> str:
        return sha256(self.csv.encode()).hexdigest()[:12]

    def __repr__(self) -> str:
        lines = []
        for name, question in self.questions.items():
            if isinstance(question, Written):
                lines.append(f"{name}: {question.guide}")
            else:
                form = ".4g" if isinstance(question, Numeric) else ""
                lines.append(f"{name}: {question.shown}")
                lines += [f"    {mistake.name}: {mistake.value:{form}}" for mistake in question.mistakes]
        return "\n".join(lines)


Draw = Callable[[np.random.Generator], Variant]


class _Unsuitable(Exception):
    pass


def require(holds: object, rule: str) -> None:
    """Throw this draw away unless the rule holds."""
    if not holds:
        raise _Unsuitable(rule)


def suitable(draw: Draw, rng: np.random.Generator) -> Variant:
    """The first draw that meets the assignment's rules, and in which every mistake can be recognised."""
    broken: Counter[str] = Counter()
    for _ in range(MOST_DRAWS):
        try:
            variant = draw(rng)
            if not isinstance(variant, Variant):
                raise InputError("The assignment's draw(rng) must return a Variant(table, questions).")
            for name, question in variant.questions.items():
                if isinstance(question, Numeric):
                    _require_distinct(name, question)
            return variant
        except _Unsuitable as rule:
            broken[str(rule)] += 1
    rule_text, times = broken.most_common(1)[0]
    raise InputError(
        f'None of {MOST_DRAWS:,} draws was suitable: {times:,} broke the rule "{rule_text}".\n'
        "Change how the data are drawn, or relax the rule."
    )


def _require_distinct(name: str, question: Numeric) -> None:
    values = [("the right answer", value) for value in question.accepted]
    values += [(mistake.name, mistake.value) for mistake in question.mistakes]
    require(all(isfinite(value) for _, value in values), f"every answer to {name} is a number")
    for (first, a), (second, b) in combinations(values, 2):
        require(first == second or not question.confusable(a, b), f"in {name}, {second} differs from {first}")


def example(draw: Draw) -> Variant:
    """A variant that belongs to no student, with which to try an assignment."""
    return suitable(draw, np.random.default_rng(0))

"""The questions of an assignment, each holding one student's right answer and likely mistakes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from rocnb.stats.rounding import parse
from rocnb.text import number, percent

RIGHT, WRONG, UNREADABLE, NO_OPTION = "right", "wrong", "not one number", "not one letter"

_NUMBER = re.compile(r"(?<![\w.])[-+−–]?[.]?\d+(?:[.,·]\d+)*(?:e[-+]?\d{1,3})?")
# Words with numbers that are not the answer: "analysis 2", a bracket after the answer, "per 1,000", a CI.
_LABEL = re.compile(r"\b(analysis|question) ?\d\b(?![.,]\d)|np\.(float|int)\d+")
_REMARK = re.compile(r"(?<=\d)([^\d(\[]*)[(\[].*[)\]]|95 ?% ?ci.*")
_THOUSAND = r"(?:per|in|of)(?: the| every)? 1[,. ]?000\b"
_ASIDE = re.compile(f"{_REMARK.pattern}|{_THOUSAND}")
_EQUALS = re.compile(r"(?<![<>])=(?![<>])|≈(?= *[-+−–.\d])")
# Two numbers that make one: "43/50", "12 of the 46", "1 in 5" or "3.6:1". `readable` in assignment.js agrees.
_FRACTION = re.compile(r"\d *(/|÷|(out )?of( the)?) *[.\d]|(?<![.,\d])\d+ in \d|\d *: *1(?![.,]?\d)")

# Ways to word a cut-off, and whether a score equal to it then falls on the low side. The first match counts.
_OF_IT = r"(?=.*(\d|\b(this|that|it)\b)|\W*$)"  # "over 40" or "over this", but not "45, best over all"
_WORDINGS = {
    r"less than or equal": True,
    r"≥|>=|=>|\bat least|\b(or|and) (more|above|over|higher|greater)\b|than or equal": False,
    r"≤|<=|=<|\bat most|\b(or|and) (less|below|under|lower)\b": True,
    rf"(>|\b(above|over|(more|greater|higher) than)(?![a-z])){_OF_IT}": True,
    rf"(<|\b(below|under|(less|lower) than)(?![a-z])){_OF_IT}": False,
}


class Mistake(NamedTuple):
    """A wrong answer that has a name. `why` tells the student what went wrong."""

    name: str
    value: Any  # a number; or for a Choice, a letter
    why: str


class Reading(NamedTuple):
    """What an answer says."""

    number: float
    percent: bool = False
    low_side: bool | None = None  # as in _WORDINGS, if it is worded as a cut-off
    how_many: float | None = None  # the 12 of "12 of 46"


def read_number(typed: str) -> Reading | None:
    """The one number in "0.86", "AUC = 0.86 (0.80 to 0.91)", "86%", "43/50" or "≥ 45 ng/mL"."""
    whole = _LABEL.sub("", typed[:300].lower()).replace("->", " ").replace("> =", ">=").replace("< =", "<=")
    text = _EQUALS.split(_ASIDE.sub(r"\1", whole))[-1]
    digits = _NUMBER.findall(text)
    figures = (parse(one) or parse(one.replace(",", "")) for one in digits)
    values = [float(figure) for figure in figures if figure]
    if len(digits) == len(values) == 2 and values[1] and _FRACTION.search(text):
        part, total = values
        counts = total.is_integer() and (total == 1000 or (part.is_integer() and 0 <= part <= total))
        return Reading(part / total, how_many=part if counts else None)
    if not len(digits) == len(values) == 1:
        return None
    in_percent = bool(re.search(r"%|per ?cent", text))
    if not in_percent and re.search(rf"\d\D*{_THOUSAND}", _EQUALS.split(_REMARK.sub(r"\1", whole))[-1]):
        return Reading(values[0] / 1000, how_many=values[0])
    # A bracket with another number in it is about something else: "45 (sensitivity over 80%)".
    words = _ASIDE.sub(
        lambda aside: aside[0] if _NUMBER.findall(aside[0]) in ([], digits) else aside[1] or "", whole
    )
    low_side = next((low for pattern, low in _WORDINGS.items() if re.search(pattern, words)), None)
    return Reading(values[0], in_percent, low_side)


@dataclass(frozen=True)
class Written:
    """An answer in words, which the lecturer marks with the help of `guide`."""

    title: str
    _: KW_ONLY
    guide: str
    marks: float = 2


@dataclass(frozen=True)
class Numeric:
    """`why` is the working, which the feedback shows."""

    title: str
    value: float
    _: KW_ONLY
    why: str
    mistakes: Sequence[Mistake] = ()
    marks: float = 1

    def matches(self, given: Reading, value: float) -> bool:
        raise NotImplementedError

    def confusable(self, first: float, second: float) -> bool:
        """Whether one answer could match both values."""
        raise NotImplementedError

    @property
    def accepted(self) -> list[float]:
        return [self.value]

    @property
    def shown(self) -> str:
        return f"{self.value:.4g}"

    def judge(self, typed: str) -> str | Mistake:
        """RIGHT, the mistake that gives this answer, WRONG, or UNREADABLE."""
        if (given := read_number(typed)) is None:
            return UNREADABLE
        if any(self.matches(given, value) for value in self.accepted):
            return RIGHT
        return next((one for one in self.mistakes if self.matches(given, one.value)), WRONG)


@dataclass(frozen=True, kw_only=True)
class Value(Numeric):
    """A number, right if it is `within` this much of the value or of any in `also`.

    Where the value is a `proportion`, 0.86, 86% and 86 are the same answer. Where it is not, "12 of 46" may
    mean 12.
    """

    within: float = 0.0055  # two decimals, even if rounded from three: 0.8246, shown as 0.825, given as 0.83
    proportion: bool = False
    also: Sequence[float] = ()

    @property
    def accepted(self) -> list[float]:
        return [self.value, *self.also]

    @property
    def shown(self) -> str:
        return f"{number(self.value)} ({percent(self.value)})" if self.proportion else super().shown

    def matches(self, given: Reading, value: float) -> bool:
        readings = [given.number / 100 if given.percent else given.number]
        if given.how_many is not None:
            readings += [] if self.proportion else [given.how_many]
        elif self.proportion:
            readings.append(given.number / 100)
        return any(abs(reading - value) <= self.within + 1e-9 for reading in readings)

    def confusable(self, first: float, second: float) -> bool:
        as_percent = min(abs(first / 100 - second), abs(first - second / 100)) <= 1.01 * self.within
        return abs(first - second) <= 2 * self.within or (self.proportion and as_percent)


@dataclass(frozen=True, kw_only=True)
class CutOff(Numeric):
    """Right if it splits these scores as `value` does. It means "at least", or with `lower`, "at most"."""

    scores: Sequence[float]
    lower: bool = False

    @property
    def shown(self) -> str:
        return f"{'≤' if self.lower else '≥'} {self.value:g}"

    def _split(self, cutoff: float, low_side: bool | None = None) -> int:
        """How many of the scores fall on the low side."""
        low_side = self.lower if low_side is None else low_side
        return (bisect_right if low_side else bisect_left)(sorted(self.scores), cutoff)

    def matches(self, given: Reading, value: float) -> bool:
        return self._split(given.number, given.low_side) == self._split(value)  # a % is only the unit

    def confusable(self, first: float, second: float) -> bool:
        return self._split(first) == self._split(second)


@dataclass(frozen=True)
class Choice:
    """One of the lettered options in the question's text. Each wrong letter is the value of a Mistake."""

    title: str
    value: str
    _: KW_ONLY
    why: str
    mistakes: Sequence[Mistake]
    marks: float = 1

    def __post_init__(self) -> None:
        letters = [self.value, *(one.value for one in self.mistakes)]
        if len(set(letters)) != len(letters) or not all(re.fullmatch("[A-Z]", str(x)) for x in letters):
            raise ValueError(f'each option of "{self.title}" needs a capital letter of its own')

    @property
    def letters(self) -> list[str]:
        return sorted([self.value, *(one.value for one in self.mistakes)])

    @property
    def shown(self) -> str:
        return self.value

    def judge(self, typed: str) -> str | Mistake:
        """RIGHT, the mistake behind this option, or NO_OPTION. "b", "(B)" and "B. Because…" are alike."""
        found = re.match(r"\W*(?:OPTION |ANSWER )?([A-Z])(?:\W*$|[.):] )", typed[:300].upper())
        verdicts: dict[str, str | Mistake] = {one.value: one for one in self.mistakes}
        return (verdicts | {self.value: RIGHT}).get(found[1], NO_OPTION) if found else NO_OPTION


Question = Numeric | Choice | Written

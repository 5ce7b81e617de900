"""How numbers and citations are printed, and in whose words. A report sets these while it is written.

Journals change their rules, so a style is a starting point and never a claim of compliance.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Artwork(NamedTuple):
    """The files that a journal asks for."""

    format: str
    widths: tuple[int, int]  # of a single and a double column, in mm
    dpi: int = 300


@dataclass(frozen=True)
class Style:
    p: str = "p"
    equals: str = " {} "  # around the sign that follows p
    least_p: float = 0.001
    p_digits: tuple[tuple[float, int], ...] = ((0.1, 3),)  # decimals below each bound, and otherwise two
    leading_zero: bool = True  # of a p-value
    after_ci: str = " "
    between: str = " to "  # two limits, neither of them negative
    decimal: str = "."
    most_decimals: int = 3  # of an AUC
    citations: str = "author-year"  # or "parentheses" or "superscript", which are numbered
    artwork: Artwork | None = None
    american: bool = False  # spelling


_AMA = Style(p="P", p_digits=((0.01, 3),), leading_zero=False, american=True)
STYLES = {
    "plain": Style(),
    "ama": replace(
        _AMA, after_ci=", ", between="-", citations="superscript", artwork=Artwork("pdf", (85, 175))
    ),
    "radiology": replace(
        _AMA,
        after_ci=": ",
        between=", ",
        most_decimals=2,
        citations="parentheses",
        artwork=Artwork("tiff", (86, 174), 1200),
    ),
    "lancet": Style(
        equals="{}",
        least_p=0.0001,
        p_digits=((0.01, 4), (0.1, 3)),
        between="–",
        decimal="·",
        citations="superscript",
        artwork=Artwork("pdf", (107, 175)),
    ),
}
IN_FULL = ((0.1, 4),)  # as many digits of a p-value as other programs print


@dataclass(frozen=True)
class Voice:
    """Outside a report, numbers keep enough digits to be compared with another program's."""

    style: Style = Style(p_digits=IN_FULL)
    decimals: int = 3  # of an AUC
    change_decimals: int = 4  # of a difference between AUCs
    percent_decimals: int = 1
    labels: Mapping[str, str] = field(default_factory=dict)  # how a column, test or value is printed
    units: Mapping[str, str] = field(default_factory=dict)  # by printed name
    cluster: str = "patient"  # what holds several cases
    flags: bool = True  # advice names the command's options, which a form does not have


_VOICE = ContextVar("voice", default=Voice())  # noqa: B039 (it is frozen)
voice = _VOICE.get


@contextmanager
def speaking(new: Voice) -> Iterator[None]:
    token = _VOICE.set(new)
    try:
        yield
    finally:
        _VOICE.reset(token)

"""Numbers and lists as a journal prints them."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from rocnb.styles import voice

MINUS = "−"
NOT_ESTIMABLE = "–"


class Versus(NamedTuple):
    """The name of a difference between two tests, or two groups. No user's name can be taken for one."""

    new: str
    reference: str

    def __str__(self) -> str:
        return f"{self.new} - {self.reference}"


Name = str | Versus


def number(value: float, digits: int = 3, *, signed: bool = False) -> str:
    """Fixed decimals, a true minus sign, and never "nan" or a negative zero."""
    if math.isnan(value):
        return NOT_ESTIMABLE
    size = "∞" if math.isinf(value) else f"{abs(value):,.{digits}f}"
    if not size.strip("0."):
        return size
    return (MINUS if value < 0 else "+" if signed else "") + size


def unrounded(value: float, digits: int = 3, *, edges: tuple[float, ...] = (0,)) -> str:
    """As `number`, with up to three more digits where rounding would land on an edge by mistake."""
    most = digits + 3
    while digits < most and round(value, digits) in edges and round(value, 9) not in edges:
        digits += 1
    return number(value, digits)


def weight_text(weight: float) -> str:
    """Three significant figures, or two below 1, and no exponent."""
    if not 0 < weight < 100:
        return number(weight, 0)
    digits = 2 - math.floor(math.log10(weight)) - (weight < 1)
    return f"{weight:.{digits}f}".rstrip("0").rstrip(".")


def more_or_fewer(patients: float) -> str:
    """A change in a number of patients: "3.5 more", "0.04 fewer"."""
    size = number(abs(patients), 1) if abs(patients) >= 0.1 else f"{abs(patients):.1g}"
    return f"{size} {'more' if patients > 0 else 'fewer'}" if round(patients, 4) else "no more"


def percent(value: float, digits: int = 1) -> str:
    """A proportion as a percentage."""
    return NOT_ESTIMABLE if math.isnan(value) else f"{number(100 * value, digits)}%"


def extent(values: Collection[Any], printed: Callable[[Any], str] = "{:,}".format) -> str:
    """ "40 to 50", or just "50" if the least and the greatest print alike."""
    low, high = printed(min(values)), printed(max(values))
    return low if low == high else f"{low} to {high}"


def p_value(p: float) -> str:
    """ "0.027", or "< 0.001". Digits are added until rounding cannot carry p across 0.05."""
    style = voice().style
    digits = next((digits for bound, digits in style.p_digits if p < bound), 2)
    while digits < 8 and p != 0.05 and round(p, digits) == 0.05:
        digits += 1
    sign, size = "", number(p, digits)
    if not style.least_p <= p <= 0.99:
        sign, size = (">", "0.99") if p > 0.99 else ("<", f"{style.least_p:g}")
    return (style.equals.format(sign).lstrip() if sign else "") + size[0 if style.leading_zero else 1 :]


def p_clause(p: float) -> str:
    """ "p = 0.027", or "p < 0.001"."""
    style, shown = voice().style, p_value(p)
    sign = shown[0] if shown[0] in "<>" else "="
    return style.p + style.equals.format(sign) + shown.lstrip("<> ")


def interval(low: str, high: str) -> str:
    """Two printed limits. A dash beside a minus sign would be misread."""
    between = voice().style.between
    return low + (" to " if low.startswith(MINUS) and "," not in between else between) + high


def listing(items: Iterable[str], *, word: str = "and", most: int | None = None) -> str:
    """ "a, b and c"; past `most` items, "a, b and 7 more"."""
    names = list(items)
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {word} {names[-1]}"


def quoted(items: Iterable[object], *, word: str = "and", most: int = 12) -> str:
    """A listing of the user's own labels, each in quotation marks."""
    return listing((f'"{item}"' for item in items), word=word, most=most)


def in_quotes(labels: Iterable[str], *, word: str = "and", most: int | None = None) -> str:
    """The same for a manuscript, which has curly ones."""
    return listing((f"“{label}”" for label in labels), word=word, most=most)


def count(n: int, noun: str, plural: str = "") -> str:
    """ "1 reader", "1,200 readers"."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def were(n: int) -> str:
    """The verb that follows a count."""
    return "was" if n == 1 else "were"


def capital(text: str) -> str:
    """For the project's own words; a user's label keeps its case."""
    return text[:1].upper() + text[1:]


def paragraph(*sentences: str) -> str:
    """The sentences that have something to say."""
    return " ".join(filter(None, sentences))


def sentence(*clauses: str) -> str:
    """The clauses as one sentence; nothing, if there are none."""
    return capital("; ".join(clauses)) + "." if clauses else ""


def share(value: float) -> str:
    """A proportion that the user gave, as a percentage with no needless digits."""
    return f"{100 * value:.6g}%"


def ci(level: float) -> str:
    return f"{share(level)} CI"


def labelled(name: str) -> str:
    """A column or a value as the author wants it printed. A report's tests and groups already are."""
    return voice().labels.get(name, name)


def named(test: Name) -> str:
    """As a sentence can name it: "test 2" and "the score", not "2" and "score"; or "B minus A"."""
    if isinstance(test, Versus):
        return " minus ".join(map(named, test))
    return f"test {test}" if len(test) < 2 or test.isdigit() else "the score" if test == "score" else test


def flag(option: str) -> str:
    """An option as it is typed on the command line."""
    return "--" + option.replace("_", "-")


def with_flag(words: str, option: str) -> str:
    """ "the prevalence (--prevalence)", for a reader who can type that."""
    return f"{words} ({flag(option)})" if voice().flags else words


def readers_named(names: Sequence[str]) -> str:
    """ "reader 4", "readers R03 and R05"; "Reader 4" if that is the name already."""
    if all(name.casefold().startswith("reader") for name in names):
        return listing(names)
    return f"{'readers' if len(names) > 1 else 'reader'} {listing(names)}"


def reader_name(reader: str) -> str:
    """For a table or a figure, where a bare number does not read as a name."""
    return f"Reader {reader}" if reader.isdigit() else reader

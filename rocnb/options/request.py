"""A command's options, declared once for the command line, forms, files and notebooks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from rocnb.errors import InputError, suggestion
from rocnb.options.convert import PERCENTAGES, REPEATING, Convert, area, change, figure
from rocnb.text import flag, listing, share


class Box(NamedTuple):
    """An option's field in the form, in a clinician's words."""

    label: str
    example: str = ""


class Option(NamedTuple):
    topic: str
    convert: Convert
    metavar: str
    help: str
    default: Any
    box: Box | None
    only: tuple[str, ...]  # the templates that can use it, if not all

    @property
    def repeats(self) -> bool:
        return self.convert in REPEATING

    def serves(self, template: str) -> bool:
        return not self.only or template in self.only


Options = Mapping[str, Option]


def option(
    topic: str,
    convert: Convert,
    metavar: str,
    help: str,
    default: Any = None,
    *,
    box: Box | None = None,
    only: tuple[str, ...] = (),
) -> Any:
    """Declare an option, as a field of a `Request`."""
    default = () if convert in REPEATING else default
    return field(
        default=default, metadata={Option: Option(topic, convert, metavar, help, default, box, only)}
    )


@dataclass(frozen=True)
class Request:
    """Subclasses declare their options. Build one with `of`, which converts and checks the values."""

    @classmethod
    def options(cls) -> Options:
        return {one.name: one.metadata[Option] for one in fields(cls)}

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From loosely typed values, of which the blank ones count as not given."""
        known, values = cls.options(), {}
        for name, value in given.items():
            if name not in known:
                raise InputError(f'There is no option "{name}".{suggestion(name, known)}')
            if not is_blank(value):
                try:
                    values[name] = known[name].convert(value)
                except ValueError as problem:
                    raise InputError(f"{flag(name)} {problem}") from None
        return cls(**values)

    def has(self, *names: str) -> list[str]:
        """Those of these options that are not at their defaults."""
        defaults = {name: self.options()[name].default for name in names}
        # A pilot may be a DataFrame, which has no plain answer to `!= None`.
        return [
            name
            for name, default in defaults.items()
            if (getattr(self, name) is not None if default is None else getattr(self, name) != default)
        ]

    def need(self, purpose: str, *names: str) -> None:
        if lacking := [flag(name) for name in names if not self.has(name)]:
            raise InputError(f"{purpose} also needs {listing(lacking)}.")

    def refuse(self, names: str | Iterable[str], reason: str) -> None:
        """Stop if the user gave this option, or any of these. `reason` follows "because"."""
        if extra := self.has(*([names] if isinstance(names, str) else names)):
            pronoun = "it" if len(extra) == 1 else "them"
            raise InputError(
                f"{listing(map(flag, extra))} cannot apply here, because {reason}.\nLeave {pronoun} out."
            )


def taken(given: Mapping[str, Any], options: Options) -> str:
    """How the proportions among these valid options were read, since 0.5 may have meant 0.5%."""
    read = []
    for name, value in given.items():
        convert = options[name].convert
        if is_blank(value) or "%" in str(value) or convert not in (*PERCENTAGES, area, change):
            continue
        found = convert(value)
        if convert in PERCENTAGES:
            ends = found if isinstance(found, tuple) else [found]
            read.append(f"{flag(name)} as {' to '.join(share(float(end)) for end in ends)}")
        elif abs(float(figure(value))) > 1:
            read.append(f"{flag(name)} as {found:g}")
    return f"Took {listing(read)}." if read else ""


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, list | tuple) and not value)

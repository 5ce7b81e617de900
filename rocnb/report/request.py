"""A command's options, declared once for the command line, forms, files and notebooks."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Self

from rocnb.errors import InputError, suggestion
from rocnb.report.convert import PERCENTAGES, Convert, area, change, figure
from rocnb.text import flag, listing, share

Options = Mapping[str, Field[Any]]


def option(topic: str, convert: Convert, metavar: str, help: str, default: Any = None) -> Any:
    about = {"topic": topic, "convert": convert, "metavar": metavar, "help": help}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Request:
    """Subclasses declare their options. Build one with `of`, which converts and checks the values."""

    @classmethod
    def options(cls) -> Options:
        return {one.name: one for one in fields(cls)}

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From loosely typed values, of which the blank ones count as not given."""
        known, values = cls.options(), {}
        for name, value in given.items():
            if name not in known:
                raise InputError(f'There is no option "{name}".{suggestion(name, known)}')
            if not _blank(value):
                try:
                    values[name] = known[name].metadata["convert"](value)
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
        convert = options[name].metadata["convert"]
        if _blank(value) or "%" in str(value) or convert not in (*PERCENTAGES, area, change):
            continue
        found = convert(value)
        if convert in PERCENTAGES:
            ends = found if isinstance(found, tuple) else [found]
            read.append(f"{flag(name)} as {' to '.join(share(float(end)) for end in ends)}")
        elif abs(float(figure(value))) > 1:
            read.append(f"{flag(name)} as {found:g}")
    return f"Took {listing(read)}." if read else ""


def parameters(variables: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The known options that have a value among a notebook's variables.

    papermill only warns of a misspelt parameter, so a near miss is refused here.
    """
    for name, value in variables.items():
        plain = isinstance(value, str | int | float | list) and not name.startswith("_")
        if plain and name not in known and get_close_matches(name.lower(), known, cutoff=0.8):
            remedy = "If it is a variable of your own, give it another name."
            raise InputError(f'There is no option "{name}".{suggestion(name, known)}\n{remedy}')
    return {name: variables[name] for name in known if not _blank(variables.get(name))}


def _blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, list | tuple) and not value)

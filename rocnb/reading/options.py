"""The options of `read`, as plain text whatever type they arrived in."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from rocnb.errors import InputError, suggestion
from rocnb.options import READING
from rocnb.options.convert import OneOf
from rocnb.reading.cells import NO, YES, key, text
from rocnb.text import flag, listing

SIDES = ("positive", "negative", "exclude")  # the options that say what a truth label means
FIELD = re.compile(r"\{(reader|test)\}", re.IGNORECASE)  # in --wide and --call

Owner = TypeVar("Owner")


class Options:
    """Each reading option is an attribute: a list if it repeats, and empty if it was not given."""

    threshold: list[str]
    reference: str

    def __init__(self, given: Mapping[str, Any]) -> None:
        for name in given.keys() - READING.keys():
            raise InputError(f'There is no option "{name}".{suggestion(name, READING)}')
        for name, option in READING.items():
            items, several = _items(given.get(name)), option.default == ()
            if not several and len(items) > 1:
                raise InputError(f"{flag(name)} takes one value, but was given {len(items)}.\nKeep one.")
            if items and isinstance(option.convert, OneOf):
                if key(items[0]) not in (choices := option.convert.choices):
                    raise InputError(f'{flag(name)} is "{items[0]}".\nUse {listing(choices, word="or")}.')
                items = [key(items[0])]
            setattr(self, name, items if several else "".join(items))
        if len(order := _items(given.get("order"))) == 1:
            self.order = list(filter(None, map(text, order[0].split(","))))
        if self.shared_cases and key(self.shared_cases) not in YES | NO:
            raise InputError(f'--shared-cases is "{self.shared_cases}".\nUse yes or no.')

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @property
    def no_counts(self) -> bool:
        """Whether the user has said that each row stands for itself alone."""
        return key(self.count) == "none"

    @property
    def cutoffs(self) -> list[tuple[str, str, str]]:
        """Each --threshold as its name, its cut-off and the whole. NAME>X is short for NAME=>X."""
        found = []
        for item in self.threshold:
            spelt_out = item if "=" in item else re.sub("(?=[<>])", "=", item, count=1)
            name, _, cutoff = spelt_out.rpartition("=")
            found.append((name.strip(), cutoff.strip(), item))
        return found

    def take_cutoffs(self, whose: Callable[[str], Owner | None]) -> list[tuple[Owner, str]]:
        """Take away each --threshold whose name has an owner, and give that owner with the cut-off."""
        found = [(whose(name), cutoff, item) for name, cutoff, item in self.cutoffs]
        self.threshold = [item for owner, _, item in found if owner is None]
        return [(owner, cutoff) for owner, cutoff, _ in found if owner is not None]

    @property
    def sides(self) -> dict[str, str]:
        """The side that each truth label was given, by its key."""
        return {key(label): side for side, label in self.given(SIDES)}

    def given(self, options: Iterable[str]) -> list[tuple[str, str]]:
        """Every value of these options, each after its option's name."""
        return [(option, value) for option in options for value in _items(getattr(self, option))]

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """An option that cannot apply is refused, never ignored."""
        for name in names:
            if getattr(self, name):
                raise InputError(f"{flag(name)} does not apply, because {reason}.\nLeave it out.")


def typed(value: str) -> str:
    """A value as it would be typed after an option."""
    return value if value.lstrip("-").replace("_", "").replace(".", "").isalnum() else f'"{value}"'


def each_typed(option: str, values: Iterable[str]) -> str:
    """An option that repeats, as it would be typed with these values."""
    return " ".join(f"--{option} {typed(value)}" for value in values)


def _items(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        value = [f"{text(name)}={one}" for name, each in value.items() for one in _items(each) or [""]]
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return [text(item) for item in (value if several else [value]) if item is not None and text(item)]

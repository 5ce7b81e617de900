"""A form's fields: one for each option, in a clinician's words."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from html import escape
from typing import Any, ClassVar

import ipywidgets as ui

from rocnb.options import convert
from rocnb.options.request import Box, Option

Changed = Callable[[str], None]  # is told the name of the field
Value = str | list[str]
_OTHER = "other"
_ITEM = re.compile(r'(?:(?<!\w)"[^"]*"|[^;])+')  # up to a semicolon that is not in quotation marks


class Field(ui.VBox):
    """A label beside its control. The value is as the option takes it, and empty if nothing was chosen."""

    offered: tuple[str, ...] | None = None  # all that can be chosen, unless the value is typed

    def __init__(self, name: str, box: Box, control: ui.Widget, changed: Changed) -> None:
        words = f'<div style="line-height: 1.3; padding-top: 6px">{escape(box.label)}</div>'
        self._row = ui.HBox([ui.HTML(words, layout={"flex": "0 0 22em"}), control])
        super().__init__([self._row])
        self.add_class(f"rocnb-field-{name}")
        self.name, self.box, self.control, self._changed = name, box, control, changed

    @property
    def value(self) -> Any:
        return self.control.value

    @value.setter
    def value(self, value: Value) -> None:
        self.control.value = value

    def add(self, item: str) -> None:
        """Choose this, beside what was chosen before if the option takes several."""
        now = self.value
        self.value = list(dict.fromkeys([*now, item])) if isinstance(now, list) else item

    def holds(self, item: str) -> bool:
        return item in self.value if isinstance(self.value, list) else item == self.value

    def drop(self, item: str) -> None:
        if self.holds(item):
            self.value = [one for one in self.value if one != item] if isinstance(self.value, list) else ""

    def beneath(self, widgets: list[ui.Widget]) -> None:
        self.children = [self._row, *widgets]

    def words(self, value: str) -> str:
        """A value, as the field shows it."""
        return value

    def _tell(self, _: Any = None) -> None:
        self._changed(self.name)


class Typed(Field):
    def __init__(self, name: str, box: Box, changed: Changed) -> None:
        self.text = _text(box.example and f"such as {box.example}", self._tell)
        super().__init__(name, box, ui.VBox([self.text]), changed)

    @property
    def value(self) -> Any:
        return self._read()

    @value.setter
    def value(self, value: Value) -> None:
        self.text.value = value if isinstance(value, str) else "; ".join(value)

    def _read(self) -> Value:
        return _unquoted(self.text.value)


class Items(Typed):
    """Several, with semicolons between them."""

    def _read(self) -> Value:
        return _items(self.text)


class Pairs(Typed):
    """For items that read NAME=TEXT: a box beside each likely name, and one in which to type any others."""

    def __init__(self, name: str, box: Box, changed: Changed) -> None:
        super().__init__(name, box, changed)
        self.boxes: dict[str, ui.Text] = {}

    @property
    def value(self) -> Any:
        named = [f"{name}={item}" for name, text in self.boxes.items() for item in _items(text)]
        return named + _items(self.text)

    @value.setter
    def value(self, value: Value) -> None:
        parts = [item.partition("=") for item in value]
        for name, text in self.boxes.items():
            text.value = "; ".join(rest for first, _, rest in parts if first == name)
        self.text.value = "; ".join("".join(one) for one in parts if one[0] not in self.boxes)

    def offer(self, choices: Iterable[str]) -> None:
        if (names := list(dict.fromkeys(choices))) != list(self.boxes):
            value, self.boxes = self.value, {name: _text("", self._tell, name) for name in names}
            self.value, self.control.children = value, [*self.boxes.values(), self.text]
            self.text.placeholder = f"{'any others, ' * bool(names)}such as {self.box.example}"


class Pattern(Typed):
    """The usual patterns of a wide table's headings are chosen in words, and any other is typed."""

    USUAL: ClassVar = {
        "": "—",
        "{test}": "A separate test",
        "{reader}": "A reader",
        "{reader}_{test}": "A reader and then a test, as in R1_CT",
        "{test}_{reader}": "A test and then a reader, as in CT_R1",
    }

    def __init__(self, name: str, box: Box, changed: Changed) -> None:
        super().__init__(name, box, changed)
        options = [*((words, one) for one, words in self.USUAL.items()), ("Something else…", _OTHER)]
        self.menu = ui.Dropdown(options=options, layout={"width": "26em"})
        self.control.children = [self.menu]
        self.menu.observe(self._chosen, "value")
        self.text.observe(self._typed, "value")

    def words(self, value: str) -> str:
        return self.USUAL.get(value, value)

    def _chosen(self, _: Any) -> None:
        self.control.children = [self.menu, self.text] if self.menu.value == _OTHER else [self.menu]
        if self.menu.value != _OTHER:
            self.value = self.menu.value

    def _typed(self, _: Any) -> None:
        self.menu.value = self.value if self.value in self.USUAL else _OTHER


class Menu(Field):
    def __init__(self, name: str, box: Box, changed: Changed) -> None:
        super().__init__(name, box, ui.Dropdown(layout={"width": "26em"}), changed)
        self.offer([])
        self.control.observe(self._tell, "value")

    @property
    def value(self) -> Any:
        return self.control.value or ""

    @value.setter
    def value(self, value: Value) -> None:
        if value and value not in (self.offered or ()):
            self.offer([*(self.offered or ()), str(value)])
        self.control.value = value or ""

    def offer(self, choices: Iterable[str], unasked: str = "") -> None:
        """Keep what was chosen if it is still a choice. `unasked` is what is used when nothing is."""
        self.offered = tuple(dict.fromkeys(choices))
        blank = f"{unasked} (found by its name)" if unasked else "—"
        if (options := ((blank, ""), *((one, one) for one in self.offered))) != self.control.options:
            chosen, self.control.options = self.value, options
            self.control.value = chosen if chosen in self.offered else ""


class Ticks(Field):
    """Tick boxes in place of a list of several choices, which would need Ctrl-click."""

    def __init__(self, name: str, box: Box, changed: Changed) -> None:
        super().__init__(name, box, ui.Box(layout={"flex_flow": "row wrap", "flex": "1"}), changed)
        self.boxes: dict[str, ui.Checkbox] = {}
        self.offered = ()
        self._ticked: list[str] = []  # in the order of ticking, since the first test is the reference

    @property
    def value(self) -> Any:
        return list(self._ticked)

    @value.setter
    def value(self, value: Value) -> None:
        self._ticked = list(value)
        self.offer([*(self.offered or ()), *value])
        self._tell()

    def offer(self, choices: Iterable[str], unasked: str = "") -> None:
        self.offered = tuple(dict.fromkeys(choices))
        self._ticked = [one for one in self._ticked if one in self.offered]
        self.boxes = {one: self.boxes.get(one) or self._box(one) for one in self.offered}
        for one, box in self.boxes.items():
            box.value = one in self._ticked
        self.control.children = list(self.boxes.values())

    def _box(self, choice: str) -> ui.Checkbox:
        def clicked(_: Any) -> None:
            if box.value != self.holds(choice):
                (self.add if box.value else self.drop)(choice)

        layout = {"width": "auto", "margin": "2px 18px 2px 2px"}
        box = ui.Checkbox(description=untypeset(choice), indent=False, layout=layout)
        box.observe(clicked, "value")
        return box


def fields_for(
    options: Mapping[str, Option], changed: Changed, listed: Collection[str], **kinds: Callable[..., Field]
) -> dict[str, Any]:
    """A field for each option that has a box. Those that are `listed` wait to be offered their choices."""
    fields: dict[str, Any] = {}
    for name, option in options.items():
        if not (box := option.box):
            continue
        if name in kinds:
            fields[name] = kinds[name](name, box, changed)
        elif isinstance(option.convert, convert.OneOf) or option.convert is convert.yes_no:
            fields[name] = Menu(name, box, changed)
            fields[name].offer(getattr(option.convert, "choices", ("yes", "no")))
        else:
            one, several = (Menu, Ticks) if name in listed else (Typed, Items)
            fields[name] = (several if option.repeats else one)(name, box, changed)
    return fields


def untypeset(text: str) -> str:
    """JupyterLab typesets a box's description as mathematics."""
    return text.replace("$", r"\$")


def _text(hint: str, changed: Callable[[Any], None], name: str = "") -> ui.Text:
    style = {"description_width": "13em"}
    text = ui.Text(description=untypeset(name), placeholder=hint, layout={"width": "26em"}, style=style)
    text.continuous_update = False
    text.observe(changed, "value")
    return text


def _items(text: ui.Text) -> list[str]:
    return [item for part in _ITEM.findall(text.value) if (item := _unquoted(part))]


def _unquoted(typed: str) -> str:
    """Without the quotation marks that a terminal would need."""
    text = typed.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1] else text

"""A form of a few numbers, in tabs, whose findings follow them."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import ipywidgets as ui

from rocnb.errors import InputError
from rocnb.forms import advice, looks, memory
from rocnb.forms.fields import fields_for
from rocnb.forms.transfer import Links
from rocnb.options.request import Box, Options
from rocnb.report.findings import Findings
from rocnb.styles import Voice, speaking


class ShortForm(looks.Page):
    """Only the boxes in view are used. The result follows each entry, so it never describes older numbers."""

    def __init__(
        self,
        question: str,
        tabs: Mapping[str, Sequence[str]],
        options: Options,
        boxes: Mapping[str, Box],
        verb: str,
        work: Callable[..., Findings],
        **offered: Iterable[str],
    ) -> None:
        """`offered` has the choices of any list that depends on the folder."""
        self._tabs, self._work, self._key = tabs, work, f"form:{work.__name__}"
        boxed = {name: options[name]._replace(box=box) for name, box in boxes.items()}
        self.fields = fields_for(boxed, self._unless_quiet(lambda _: self._update()), offered)
        self.kind = ui.ToggleButtons(options=list(tabs), style={"button_width": "auto"})
        self.button = looks.button(verb, lambda: self._update(insist=True), button_style="primary")
        self.boxes, self.refusal, self.result, self.links = ui.VBox(), ui.VBox(), ui.HTML(), ui.VBox()
        parts = self.kind, self.boxes, looks.row([self.button]), self.refusal, self.result, self.links
        super().__init__(ui.HTML(f"<b>{question}</b>"), *parts)
        last = memory.recall().get(self._key, {})
        self.kind.value = last["tab"] if last.get("tab") in [*tabs] else self.kind.value
        self.kind.observe(self._new_tab, "value")
        self._asked = [name for name in last if name in self.fields]
        with self._quietly():
            for name in self._asked:
                self.fields[name].value = last[name]
            for name, choices in offered.items():
                self.fields[name].offer(choices)
        self._update()

    def _new_tab(self, _: object) -> None:
        self._asked = []
        self._update()

    def _update(self, *, insist: bool = False) -> None:
        """A refusal waits for the button, since the form may be only half filled in."""
        given = {name: value for name in self._names() if (value := self.fields[name].value)}
        if given or self._key in memory.recall():
            memory.remember(self._key, given | {"tab": self.kind.value})
        self.result.value, self.refusal.children, self.links.children = "", (), ()
        try:
            if not given:
                raise InputError("Fill in the boxes first.")
            with speaking(Voice(flags=False)):
                found = self._work(**given)
            self.result.value = found._repr_html_()
            page = "Open this as a page, to print or save", f"{found.name}.html", found.page().encode()
            self.links.children = [Links([page])]
        except InputError as mistake:
            if insist:
                message = "Fill in more of the boxes." if "  rocnb " in str(mistake) else str(mistake)
                self._asked += advice.wanted(message, self.fields)
                self.refusal.children = [ui.HTML(looks.notice(advice.reworded(message, self.fields), "warn"))]
        self.boxes.children = [self.fields[name] for name in self._names()]

    def _names(self) -> list[str]:
        """The tab's own fields, and any that belong to no tab and that a refusal has asked for."""
        extra = (name for name in self._asked if not any(name in tab for tab in self._tabs.values()))
        return list(dict.fromkeys([*self._tabs[self.kind.value], *extra]))

"""What the forms are built of, besides fields."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as ui

# JupyterLab styles the tables of a cell's output, but not those inside a widget.
_STYLE = """<style>
.rocnb-form .widget-html-content { min-width: 0; line-height: 1.5 }
.rocnb-form :is(p, figure) { margin: .7em 0 }
.rocnb-form :is(th, td) { padding: .15em .7em; border-bottom: 1px solid #8884 }
.rocnb-form table { border-collapse: collapse; text-align: left }
.rocnb-form img { max-width: 100% }
.rocnb-form .warning { padding-left: .7em; border-left: 4px solid #b45309 }
.rocnb-form a { color: var(--jp-content-link-color); text-decoration: underline }
.rocnb-form .widget-button { border: 1px solid var(--jp-border-color1); border-radius: 4px }
/* Leaving a box updates the form, which can move a button from under a click that has begun. */
.rocnb-form .widget-button:active::after { content: ""; position: fixed; inset: 0; z-index: 9 }
</style>"""


class Page(ui.VBox):
    """A whole form."""

    _quiet = False

    def __init__(self, *parts: ui.Widget) -> None:
        super().__init__([ui.HTML(_STYLE), *parts], layout={"max_width": "66em"})
        self.add_class("rocnb-form")

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Change controls without the form answering each change, as it answers the user's."""
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def _unless_quiet(self, answer: Callable[[Any], None]) -> Callable[[Any], None]:
        """What to give a control, to be told of the user's changes alone."""
        return lambda change: None if self._quiet else answer(change)

    def __repr__(self) -> str:
        return "A form. To bring it up, choose Run ▸ Run All Cells in the menu."

    def _repr_html_(self) -> str:
        """What a saved notebook reopens with. Our JupyterLab extension knows it by its class."""
        return f'<p class="rocnb-saved">{self!r}</p>'


def heading(words: str) -> ui.HTML:
    return ui.HTML(f'<h3 style="margin: 0.8em 0 0">{words}</h3>')


def notice(html: str, tone: str) -> str:
    style = f"border-left: 4px solid var(--jp-{tone}-color1); padding: 0.4em 0.8em; white-space: pre-wrap"
    role = "alert" if tone == "warn" else "status"
    return f'<div class="tex2jax_ignore mathjax_ignore" role="{role}" style="{style}">{html}</div>'


def waiting(words: str) -> str:
    return f'<label role="status">{words}… <progress></progress></label>'


def button(label: str, pressed: Callable[..., None], **more: Any) -> ui.Button:
    made = ui.Button(description=label, tooltip=label, layout={"width": "auto", "max_width": "100%"}, **more)
    made.on_click(lambda _: pressed())
    return made


def row(widgets: Iterable[ui.Widget]) -> ui.Box:
    return ui.Box(list(widgets), layout={"flex_flow": "row wrap"})


def show(widget: ui.Widget, shown: object) -> None:
    widget.layout.display = None if shown else "none"

"""The fields of the start notebook's form: one for each option, in a clinician's words."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as ui

from rocnb.text import flag

# The fields that come first.
MAIN = {
    "sheet": "Worksheet",
    "truth": "Reference standard",
    "positive": "Labels that mean disease",
    "negative": "Labels that mean no disease",
    "exclude": "Labels to leave out",
    "score": "Test results",
    "lower": "A low result means disease",
    "case": "Case number",
    "reader": "Reader",
    "test": "Test or reading condition",
    "cluster": "Patient, if several lesions each",
    "group": "Subgroups",
}
# Those that are folded away, each with an example for its empty box.
MORE = {
    "where": ("Analyse only these rows", "age >= 50 and site = A"),
    "missing": ("Values that mean no result, or none", "99; QNS"),
    "ignore": ("Columns that play no part", ""),
    "count": ("Column that counts the cases in each row, or none", "frequency"),
    "hidden": ("Hidden, filtered or struck-out rows", "skip, or keep"),
    "join": ("Another file with more columns for the same cases", "truth.xlsx"),
    "encoding": ("Encoding of a text file", "cp1250"),
    "wide": ("Pattern of the headings, if each reader has a column", "{reader}_{test}"),
    "ai": ("Readers that are algorithms", ""),
    "order": ("Worded ratings, least suspicious first", "normal, equivocal, abnormal"),
    "higher": ("A high result means disease", ""),
    "risk": ("Results that are predicted risks", ""),
    "reference": ("Test to compare the others with", "unaided"),
    "threshold": ("Cut-off chosen in advance", "4.8, or CRP=10; ESR=30"),
    "shared_cases": ("Rows of 2 × 2 counts are from the same cases", "yes"),
    "primary": ("Primary measure, named in advance", "auc, or sensitivity"),
    "partial": ("Range of specificity for a partial AUC", "0.8, 1"),
    "target_sensitivity": ("Give the specificity at this sensitivity", "90%"),
    "target_specificity": ("Give the sensitivity at this specificity", "90%"),
    "prevalence": ("Prevalence where the test will be used", "25%"),
    "weight": ("False positives worth one true positive", "3"),
    "fixed": ("Treat readers or cases as fixed", "readers, cases or none"),
    "intervals": ("Quote the results as other programs give them", "conventional"),
    "margin": ("Non-inferiority margin", "0.05"),
    "level": ("Confidence level, if not 95%", "90%"),
    "seed": ("Seed for resampling, if not 1", "2"),
    "title": ("Title of the report", ""),
    "output": ("Folder for the report", ""),
}
COLUMNS = ("truth", "case", "reader", "test", "cluster", "group")
TICKED = ("positive", "negative", "exclude", "score", "lower", "higher", "risk", "ai", "ignore")
LISTED = ("threshold", "missing", "join")  # typed with semicolons between


class Ticks(ui.Box):
    """Tick boxes in place of a list of several choices, which would need Ctrl-click."""

    def __init__(self, changed: Callable[[Any], None]) -> None:
        super().__init__(layout={"flex_flow": "row wrap", "flex": "1"})
        self.changed = changed
        self.boxes: dict[str, ui.Checkbox] = {}

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(self.boxes)

    @options.setter
    def options(self, names: Iterable[str]) -> None:
        self.boxes = {name: self.boxes.get(name) or self._box(name) for name in names}
        self.children = list(self.boxes.values())

    @property
    def value(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.value]

    def _box(self, name: str) -> ui.Checkbox:
        layout = {"width": "auto", "margin": "2px 18px 2px 2px"}
        # JupyterLab typesets a description, so "$" has to be escaped.
        box = ui.Checkbox(description=name.replace("$", r"\$"), indent=False, layout=layout)
        box.observe(self.changed, "value")
        return box


def new_field(name: str, changed: Callable[[Any], None]) -> Any:
    """The empty field for an option."""
    if name in TICKED:
        return Ticks(changed)
    layout = {"width": "22em"}
    if name in (*COLUMNS, "sheet"):
        widget = ui.Dropdown(layout=layout)
    else:
        example = MORE[name][1]
        widget = ui.Text(placeholder=example and f"such as {example}", layout=layout, continuous_update=False)
    widget.observe(changed, "value")
    return widget


def field_label(name: str) -> ui.HTML:
    """Each field shows its option, since a refusal names the option to give."""
    words = MAIN[name] if name in MAIN else MORE[name][0]
    return ui.HTML(
        f'<div style="line-height: 1.3; padding-top: 6px">{escape(words)} '
        f'<code style="opacity: 0.65; white-space: nowrap">{flag(name)}</code></div>',
        layout={"flex": "0 0 23em"},
    )

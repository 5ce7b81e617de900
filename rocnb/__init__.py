"""Teach and report ROC analysis of diagnostic tests."""

from importlib import import_module
from typing import Any

__version__ = "0.5.0"

# Loaded on first use, so that `rocnb --help` does not wait for numpy and pandas.
_HOMES = {
    "InputError": "errors",
    "Study": "study",
    "Counts": "study",
    "Estimate": "stats.estimate",
    "auc": "stats.auc",
    "read": "reading.read",
    "example": "reading.examples",
    "compare": "analysis.compare",
    "compare_calls": "analysis.compare",
    "agreement": "analysis.agreement",
    "by_finding": "analysis.findings",
    "compare_fitted": "analysis.fits",
    "net_benefit": "analysis.net_benefit",
    "summary_roc": "analysis.summary_roc",
    "versus_readers": "analysis.versus_readers",
    "check": "checking",
    "plan": "planning",
    "parameters": "options.notebook",
    "write_report": "course.own_study",
    "Table": "report.blocks",
    "Figure": "report.blocks",
}
# These load matplotlib or ipywidgets, so `import *` leaves them out.
_SHOWN = {
    "Report": "report.document",
    "Form": "forms.report",
    "CheckForm": "forms.check",
    "PlanForm": "forms.plan",
}
_MODULES = ("simulate", "explorers", "sections", "stats", "plots")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if home := (_HOMES | _SHOWN).get(name):
        return getattr(import_module(f"rocnb.{home}"), name)
    if name in _MODULES:
        return import_module(f"rocnb.{name}")
    raise AttributeError(f"module 'rocnb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_SHOWN, *_MODULES]

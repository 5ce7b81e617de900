"""Which report template fits a study, and which options each template can use."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocnb.analysis.panel import has_calls, has_findings
from rocnb.errors import InputError
from rocnb.options import OPTIONS, Settings
from rocnb.options.notebook import cell as parameters_cell
from rocnb.resources import NOTEBOOKS
from rocnb.study import Counts, Study
from rocnb.text import listing, named

if TYPE_CHECKING:
    from nbformat import NotebookNode

TEMPLATES = {
    "accuracy": "a study with no more than one reader",
    "readers": "a study of several readers",
    "algorithm": "a comparison of an algorithm with readers",
    "summary": "a summary of readers' or studies' operating points",
    "findings": "a study of several findings for each case",
}
# What each analyses until it is given data.
EXAMPLES = {
    "accuracy": "breast-cytology",
    "readers": "simulated-readers",
    "algorithm": "simulated-algorithm",
    "summary": "simulated-counts",
    "findings": "simulated-findings",
}


def path(template: str) -> Path:
    return NOTEBOOKS / "reports" / f"{template}.ipynb"


def filled_in(template: str, given: Mapping[str, Any], edition: str = "") -> NotebookNode:
    """The template with these settings in its one parameters cell."""
    import nbformat  # slow to load, and of no use to a report's kernel

    notebook = nbformat.read(path(template), as_version=4)
    options = {name: option for name, option in OPTIONS.items() if option.serves(template)}
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = parameters_cell(options, given)
        elif edition and cell.source == "report.save()":
            cell.source = f'report.save(edition="{edition}")'
    return notebook


def choose(study: Study | Counts, settings: Settings) -> str:
    """The template for this study, having refused any option that it cannot use."""
    template = _fitting(study, settings)
    if isinstance(study, Study) and template == "findings" and len(study.readers) == 1:
        settings.refuse("fixed", "a model of readers needs several")
    if isinstance(study, Study) and template == "accuracy" and study.readers[0]:
        lone = study.readers[0]
        settings.refuse("fixed", f'there is one reader, "{lone}", and a model of readers needs several')
    unused = [name for name, option in OPTIONS.items() if not option.serves(template)]
    settings.refuse(unused, f"this is {TEMPLATES[template]}")
    return template


def require(template: str, fitting: str) -> None:
    """Stop a template that was opened by hand on another kind of study."""
    if fitting != template:
        raise InputError(
            f"This notebook is for {TEMPLATES.get(template, 'no kind of study')}, and the data are "
            f"{TEMPLATES[fitting]}.\n"
            f"Use {path(fitting).name}, or let `rocnb report` choose."
        )


def _fitting(study: Study | Counts, settings: Settings) -> str:
    if isinstance(study, Counts):
        return "summary"
    if has_findings(study):
        return "findings"
    if study.algorithms:
        return "algorithm"
    if len(study.readers) == 1:
        return "accuracy"
    if len(study.tests) > 1 or not has_calls(study):
        return "readers"
    if settings.primary or settings.fixed or study.calls or len(study.readers) == 2:
        return "summary" if settings.primary == "summary_sensitivity" else "readers"
    return "summary" if study.is_yes_no(study.reference) or study.groups_readers else "readers"


def title(template: str, study: Study | Counts, disease: str | None) -> str:
    """A title for a report that was given none."""
    sought = f" for {disease}" if disease else ""
    if isinstance(study, Counts) or template == "summary":
        several = study.tests if isinstance(study, Counts) and study.test else ()
        of = f" of {listing(map(named, several)) if len(several) <= 4 else f'{len(several)} tests'}" * bool(
            several
        )
        return (
            f"Summary accuracy{of}{sought} across {study.units if isinstance(study, Counts) else 'readers'}"
        )
    if template == "findings" and study.findings:
        sought = sought or f" for {len(study.findings.names):,} findings"
    if study.algorithms:
        return f"{listing(study.algorithms, most=3)} compared with readers{sought}"
    names = listing(map(named, study.tests)) if len(study.tests) <= 4 else f"{len(study.tests)} tests"
    tests = "" if study.tests == ("score",) else f" of {names}"
    return ("Reader study" if template == "readers" else "Diagnostic accuracy") + tests + sought

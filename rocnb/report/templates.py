"""Which report template fits a study, and which options each template can use."""

from pathlib import Path

from rocnb.errors import InputError
from rocnb.report.settings import ANALYSIS, OPTIONS, Settings
from rocnb.resources import NOTEBOOKS
from rocnb.study import Counts, Study
from rocnb.text import listing, named

# Template: what it is for, and the analysis options that it has no use for.
TEMPLATES = {
    "accuracy": ("a study with no more than one reader", {"fixed"}),
    "readers": ("a study of several readers", {"target_sensitivity", "target_specificity", "risk"}),
    "algorithm": (
        "a comparison of an algorithm with readers",
        {"partial", "target_sensitivity", "target_specificity", "prevalence", "weight", "risk"},
    ),
    "summary": (
        "a summary of readers' or studies' operating points",
        {name for name in OPTIONS if OPTIONS[name].metadata["topic"] == ANALYSIS}
        - {"primary", "prevalence", "intervals", "level", "seed"},
    ),
}


def path(template: str) -> Path:
    return NOTEBOOKS / "reports" / f"{template}.ipynb"


def choose(study: Study | Counts, settings: Settings) -> str:
    """The template for this study, having refused any option that it cannot use."""
    template = _fitting(study, settings)
    purpose, unused = TEMPLATES[template]
    if isinstance(study, Study) and template == "accuracy" and study.readers[0]:
        lone = study.readers[0]
        settings.refuse("fixed", f'there is one reader, "{lone}", and a model of readers needs several')
    for name in sorted(unused):
        settings.refuse(name, f"this is {purpose}")
    return template


def require(template: str, study: Study | Counts, settings: Settings) -> None:
    """Stop a template that was opened by hand on another kind of study."""
    fitting = choose(study, settings)
    if fitting != template:
        raise InputError(
            f"This notebook is for {TEMPLATES[template][0]}, and the data are {TEMPLATES[fitting][0]}.\n"
            f"Use {path(fitting).name}, or let `rocnb report` choose."
        )


def _fitting(study: Study | Counts, settings: Settings) -> str:
    if isinstance(study, Counts):
        return "summary"
    if study.algorithms:
        return "algorithm"
    if len(study.readers) == 1:
        return "accuracy"
    if len(study.tests) > 1 or study.threshold(study.reference) is None:
        return "readers"
    if settings.primary or settings.fixed:
        return "summary" if settings.primary == "summary_sensitivity" else "readers"
    return "summary" if study.is_yes_no(study.reference) or study.groups_readers else "readers"


def title(template: str, study: Study | Counts) -> str:
    """A title for a report that was given none."""
    if isinstance(study, Counts) or template == "summary":
        return f"Summary accuracy across {study.units if isinstance(study, Counts) else 'readers'}"
    if template == "algorithm":
        return f"{listing(study.algorithms, most=3)} compared with readers"
    names = listing(map(named, study.tests)) if len(study.tests) <= 4 else f"{len(study.tests)} tests"
    tests = "" if study.tests == ("score",) else f" of {names}"
    return ("Reader study" if template == "readers" else "Diagnostic accuracy") + tests

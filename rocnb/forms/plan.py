"""A form for the size of a study."""

from pathlib import Path

from rocnb.forms.short import ShortForm
from rocnb.options.request import Box
from rocnb.planning import OPTIONS, plan
from rocnb.planning.assumptions import PILOT_OPTIONS
from rocnb.reading.sources import data_files

_AIM = ("prevalence", "cases", "power", "level")
TABS = {
    "Estimate accuracy": ("sensitivity", "specificity", "auc", "precision", "prevalence", "cases", "level"),
    "Beat chance": ("auc", *_AIM),
    "Compare two tests": ("auc", "difference", "correlation", *_AIM),
    "Compare across readers": (
        *("auc", "difference", "readers", "correlation", "reader_sd", "reader_correlation", "fixed"),
        *_AIM,
    ),
    "Use a pilot study": ("pilot", "difference", "readers", "fixed", "cases", "power", "level"),
}
BOXES = {
    "sensitivity": Box("Sensitivity that you expect", "90%"),
    "specificity": Box("Specificity that you expect", "80%"),
    "auc": Box("AUC that you expect; with two tests, the old one's", "0.80"),
    "precision": Box("Margin of error that you want, each way", "5%"),
    "difference": Box("Smallest change in AUC that would matter", "0.05"),
    "correlation": Box("Correlation between the two tests, if not 0.5", "0.7"),
    "readers": Box("Readers", "6"),
    "reader_sd": Box("SD of the readers' true changes in AUC, if not 0.02", "0.03"),
    "reader_correlation": Box("Correlation between two readers' changes, if not 0.2", "0.3"),
    "fixed": Box("Treat readers or cases as fixed (optional)"),
    "prevalence": Box("Share of the cases that will be diseased (optional)", "20%"),
    "cases": Box("Cases in all, if the size is already settled (optional)", "200"),
    "power": Box("Power, if not 80%", "90%"),
    "level": Box("Confidence level, if not 95%", "90%"),
    "pilot": Box("The pilot's data, from this notebook's folder"),
    # These appear only if a refusal asks for them.
    "ratio": Box("Non-diseased cases for each diseased one", "3"),
    "diseased": Box("Diseased cases", "50"),
    "non_diseased": Box("Non-diseased cases", "150"),
    **{name: Box(option.box.label if option.box else name) for name, option in PILOT_OPTIONS.items()},
}


class PlanForm(ShortForm):
    """A form for `rocnb plan`."""

    def __init__(self) -> None:
        files = [path.name for path in data_files(Path())]
        super().__init__(
            "What should the study do?", TABS, OPTIONS, BOXES, "Plan the study", plan, pilot=files
        )

"""A form for the checks that need Python: rating tables, AUCs and net benefit."""

from rocnb.checking import check
from rocnb.checking.printed import CHANGES, TALLIES, Printed
from rocnb.forms.short import ShortForm
from rocnb.options.request import Box

TABS = {
    "Rating table": TALLIES,
    "One or two AUCs": ("auc", "interval", "second_auc", "p", "diseased", "non_diseased"),
    "New test against old": (*CHANGES, "prevalence", "weight"),
}

BOXES = {
    "diseased": Box("Patients with the disease", "50"),
    "non_diseased": Box("Patients without it", "50"),
    "diseased_ratings": Box("Diseased, from the least suspicious rating", "2, 5, 10, 18, 15"),
    "non_diseased_ratings": Box("Non-diseased, in the same order", "18, 15, 10, 5, 2"),
    "auc": Box("AUC", "0.83"),
    "interval": Box("Its 95% interval (optional)", "0.75 to 0.91"),
    "second_auc": Box("Second AUC (optional)", "0.90"),
    "p": Box("Their p-value (optional)", "0.03"),
    "sensitivity_change": Box("Change in sensitivity, new minus old", "7%"),
    "specificity_change": Box("Change in specificity, new minus old", "-2.5%"),
    "prevalence": Box("Your prevalence (optional)", "5%"),
    "weight": Box("False alarms worth one true find (optional)", "3"),
}


class CheckForm(ShortForm):
    def __init__(self) -> None:
        super().__init__("What does the paper print?", TABS, Printed.options(), BOXES, "Check", check)

"""Which measure answers a study's question, and which options cannot apply to it."""

from rocnb.analysis.algorithms import sides
from rocnb.analysis.comparisons import on_margin_scale
from rocnb.analysis.findings import apart
from rocnb.analysis.matching import MATCHED
from rocnb.analysis.net_benefit import has_rivals
from rocnb.analysis.panel import calls, has_calls, require_cases
from rocnb.analysis.results import RATES
from rocnb.analysis.versus_readers import primary_against
from rocnb.errors import InputError
from rocnb.measures import Need, about
from rocnb.options import Settings
from rocnb.study import Counts, Study

_ONE_TEST = "there is only one test, and no second test to compare it with"


def primary_measures(study: Study | Counts, settings: Settings, template: str) -> tuple[str, ...]:
    """The AUC unless the user named another measure; sensitivity and specificity for yes/no results."""
    if isinstance(study, Counts) or template == "summary":
        if settings.primary != "summary_sensitivity":
            settings.refuse("primary", "the primary result of a summary ROC analysis is summary_sensitivity")
        return "summary_sensitivity", "summary_specificity"
    if template == "findings":
        return _for_findings(study, settings)
    if template == "algorithm":
        return primary_against(study, study.algorithms, settings.primary) if study.humans else ("auc",)
    yes_no = [study.is_yes_no(test) for test in study.tests]
    several = len(study.readers) > 1
    if len(study.tests) == 1:
        settings.refuse("margin", _ONE_TEST)
    if several:
        _refuse_for_readers(study, settings)
    else:
        _refuse_for_one_reader(study, settings, all(yes_no))
    if settings.primary is None:
        # One reader's two curves can be compared with each other, whatever stands beside them.
        by_rates = any(yes_no) and has_calls(study) and (several or yes_no.count(False) < 2)
        return RATES if by_rates else ("auc",)
    for need in about(settings.primary).needs or ():
        if not _met(need, study, settings):
            raise InputError(
                f"--primary {settings.primary} cannot apply here, because it needs {need.value}."
            )
    return (on_margin_scale(settings.primary),)


def _for_findings(study: Study, settings: Settings) -> tuple[str, ...]:
    """One measure must serve every finding, so without a cut-off for each it is the AUC."""
    if settings.primary not in (None, "auc", *RATES, MATCHED):
        settings.refuse("primary", f"several findings are averaged only in auc, the two rates or {MATCHED}")
    kind = "algorithm" if study.algorithms else "readers" if len(study.readers) > 1 else "accuracy"
    parts = apart(study)[0].values()
    if not any(side.has_curve for part in parts for side in sides(part)) and settings.primary == "auc":
        settings.refuse("primary", "every result is a yes or a no, which has no curve")
    each = {primary_measures(part, settings, kind) for part in parts}
    if study.algorithms and RATES in each:  # an algorithm gave only yes or no, for some finding at least
        for part in parts:
            primary_against(part, part.algorithms, RATES[0])  # asks for any cut-off that is lacking
        return RATES
    if RATES in each and all(map(has_calls, parts)):
        return RATES
    return each.pop() if len(each) == 1 else ("auc",)


def _met(need: Need, study: Study, settings: Settings) -> bool:
    """The summary and algorithm templates are not chosen unless their own needs are met."""
    target = settings.target_specificity if settings.primary == "sensitivity" else settings.target_sensitivity
    return {
        Need.CURVE: not any(map(study.is_yes_no, study.tests)),
        Need.POINT: has_calls(study) or bool(target and len(study.tests) == 1),
        Need.RIVALS: has_rivals(study),
        Need.STAKES: bool(settings.weight and settings.prevalence),
        Need.READERS: len(study.readers) > 1,
    }.get(need, False)


def _refuse_for_readers(study: Study, settings: Settings) -> None:
    require_cases(study)
    if settings.threshold and any(study.scale(test).cutoffs for test in study.tests):
        calls(study)  # refuses cut-offs for only some of the tests
    if len(study.tests) == 1:
        settings.refuse("weight", _ONE_TEST)
    if not has_calls(study):
        for name in ("weight", "prevalence"):
            settings.refuse(name, "the readers gave ratings, and no cut-off was stated with --threshold")


def _refuse_for_one_reader(study: Study, settings: Settings, yes_no: bool) -> None:
    if yes_no:
        for target in ("target_sensitivity", "target_specificity"):
            settings.refuse(target, "a yes/no result has only one operating point")
    if has_rivals(study):
        return
    if yes_no:
        settings.refuse("weight", "one yes/no test has no cut-off to choose, and no test to be compared with")
    elif settings.weight and not settings.prevalence:
        raise InputError(
            "--weight cannot apply without a prevalence, on which the cost-weighted cut-off also "
            "depends.\nAdd the prevalence where the test would be used, for example: --prevalence 0.1"
        )

"""The analyses that several topics rest on. Each is run once for a report."""

from importlib import import_module

from rocnb.analysis.compare import compare, compare_calls, predictive_values
from rocnb.analysis.cutoffs import Cutoffs, choose_cutoffs
from rocnb.analysis.operating_points import OperatingPoints, at_cutoffs
from rocnb.analysis.panel import has_calls
from rocnb.analysis.partial_auc import MEASURES, partial_aucs
from rocnb.analysis.results import RATES, Results
from rocnb.errors import InputError
from rocnb.measures import about
from rocnb.report.question import Question, once


@once
def aucs(question: Question) -> Results:
    return compare(question.study, **question.model)


@once
def partial(question: Question) -> Results:
    settings = question.settings
    return partial_aucs(question.study, settings.partial, seed=settings.seed, **question.model)


@once
def chosen(question: Question) -> Cutoffs:
    """The cut-offs that the data choose, with one reader."""
    settings = question.settings
    return choose_cutoffs(
        question.study,
        target_sensitivity=settings.target_sensitivity,
        target_specificity=settings.target_specificity,
        **question.stakes,
        level=question.level,
        seed=settings.seed,
    )


@once
def points(question: Question) -> OperatingPoints:
    prevalence = question.settings.prevalence
    return at_cutoffs(question.study, chosen(question), prevalence=prevalence, level=question.level)


@once
def each_rate(question: Question) -> dict[str, Results]:
    """Several readers' sensitivity and their specificity, if they made calls."""
    study = question.study
    return dict(zip(RATES, compare_calls(study, **question.model), strict=True)) if has_calls(study) else {}


@once
def calls(question: Question) -> Results:
    """Both rates together, with predictive values if there is a prevalence."""
    rows = [one for results in each_rate(question).values() for one in results]
    if rows and (prevalence := question.settings.prevalence):
        rows += predictive_values(question.study, prevalence, **question.model)
    return Results(tuple(rows), level=question.level)


def of_measure(question: Question, measure: str) -> Results:
    """The results that hold a measure's rows; they are empty if the study has none."""
    if measure in RATES:
        return each_rate(question).get(measure, Results(())) if question.has_readers else points(question)
    if measure in MEASURES:
        return partial(question)
    if measure == "auc":
        return aucs(question)
    if measure == "net_benefit":
        return import_module("rocnb.sections.net_benefit").gain(question) or Results(())
    return import_module("rocnb.sections.dependence").checked(question)


def require_estimate(results: Results, measure: str) -> None:
    """Refuse a primary measure that these data cannot give."""
    if not any(one.exists for one in results.select(measure)):
        one = results.find(measure)
        other = ", or give a range with --partial" if measure in MEASURES else ""
        raise InputError(
            f"The primary measure, {about(measure).name}, has no estimate: "
            f"{one.method if one else 'the data do not allow it'}.\nChoose another with --primary{other}."
        )

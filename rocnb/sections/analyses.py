"""The analyses that several topics rest on. Each is run once for a report."""

from typing import TYPE_CHECKING

from rocnb.analysis.algorithms import on_common_cases
from rocnb.analysis.compare import compare, compare_calls, predictive_values
from rocnb.analysis.cutoffs import Cutoffs, choose_cutoffs
from rocnb.analysis.findings import ByFinding, by_finding
from rocnb.analysis.net_benefit import NetBenefit, has_rivals, net_benefit
from rocnb.analysis.operating_points import OperatingPoints, at_cutoffs
from rocnb.analysis.panel import has_calls
from rocnb.analysis.partial_auc import MEASURES, partial_aucs
from rocnb.analysis.results import RATES, Results
from rocnb.analysis.versus_readers import VersusReaders, versus_readers
from rocnb.errors import InputError
from rocnb.measures import about
from rocnb.report.question import Question, once
from rocnb.study import Study

if TYPE_CHECKING:
    from rocnb.analysis.verdict import Verdict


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


@once
def gain(question: Question) -> NetBenefit | None:
    """None unless there are tests to compare, each with yes/no results or a cut-off chosen in advance."""
    if not has_rivals(question.study):
        return None
    return net_benefit(question.study, **question.stakes, **question.model, seed=question.settings.seed)


@once
def checked(question: Question) -> "Verdict":
    from rocnb.analysis.verdict import verdict  # slow to load, and reviews fit no such curves

    study, settings = question.study, question.settings
    if study.algorithms:
        return verdict(on_common_cases(study), primary=question.primary[0], **question.model)
    asked = {"margin": settings.margin, "partial": settings.partial, **question.stakes, **question.model}
    return verdict(study, primary=question.primary[0], seed=settings.seed, **asked)


@once
def algorithms(question: Question) -> VersusReaders:
    settings = question.settings
    return versus_readers(
        question.study, primary=settings.primary, margin=settings.margin, seed=settings.seed, **question.model
    )


@once
def findings(question: Question) -> ByFinding:
    return by_finding(question.study, seed=question.settings.seed, **question.model)


def parts(question: Question) -> dict[str, Study]:
    """The study of each finding that can be analysed. An ordinary study is one, with no name."""
    return findings(question).parts if question.template == "findings" else {"": question.study}


def of_measure(question: Question, measure: str) -> Results:
    """The results that hold a measure's rows; they are empty if the study has none."""
    if measure in RATES:
        return each_rate(question).get(measure, Results(())) if question.has_readers else points(question)
    if measure in MEASURES:
        return partial(question)
    if measure == "auc":
        return aucs(question)
    if measure == "net_benefit":
        return gain(question) or Results(())
    return checked(question)


def require_estimate(results: Results, measure: str) -> None:
    """Refuse a primary measure that these data cannot give."""
    if not any(one.exists for one in results.select(measure)):
        one = results.find(measure)
        other = ", or give a range with --partial" if measure in MEASURES else ""
        raise InputError(
            f"The primary measure, {about(measure).name}, has no estimate: "
            f"{one.method if one else 'the data do not allow it'}.\nChoose another with --primary{other}."
        )

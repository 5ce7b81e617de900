"""The figure that a report opens on, and the curves that other figures draw."""

from collections.abc import Sequence
from itertools import product

from rocnb.analysis.accuracy import roc_curves
from rocnb.analysis.comparisons import contrasts, main_test
from rocnb.analysis.corrections import unvalidated
from rocnb.analysis.results import RATES, Results
from rocnb.measures import about
from rocnb.plots import accuracy, reader_study
from rocnb.report.blocks import Figure
from rocnb.report.question import Question, once
from rocnb.report.words import heading, title
from rocnb.sections import analyses
from rocnb.text import Versus, capital, ci, listing, named, paragraph, share

_MOST_LINES = 12


@once
def curves(question: Question) -> accuracy.Curves:
    """With one reader."""
    return roc_curves(question.study, level=question.level)


def opening(question: Question) -> Figure:
    """The ROC curves, in one panel."""
    study, level, aucs = question.study, question.level, analyses.aucs(question)
    tests = study.tests[: accuracy.MOST_PANELS]
    s, yes_no = "s" * (len(tests) > 1), [test for test in tests if study.is_yes_no(test)]
    whose = f"the first {len(tests)} tests" if len(tests) < len(study.tests) else listing(map(named, tests))
    whose += " in the validation set" * bool(study.split)
    caption = [f"empirical receiver operating characteristic (ROC) curve{s} of {whose}"]
    if question.has_readers:
        caption[0] = f"Reader-averaged {caption[0]}: the mean sensitivity at each specificity."
        drawn = reader_study.overview(study, aucs)
    else:
        band = f", with its pointwise {share(level)} confidence band" * (not s)
        caption[0] = capital(f"{caption[0]}{band}.")
        if len(yes_no) == len(tests):
            caption[0] = f"Sensitivity and specificity of {whose}, with their {ci(level)}s."
        elif yes_no:
            caption.append(f"A yes/no test is one point, with its {ci(level)}s.")
        if any(study.scale(test).threshold is not None for test in tests if test not in yes_no):
            caption.append("A ring marks the cut-off chosen in advance.")
        if models := [named(test) for test in unvalidated(study) if test in tests]:
            caption.append(
                f"For {listing(models)}, the curve is cross-validated and the AUC corrected for optimism."
            )
        drawn = accuracy.overview(study, curves(question), aucs, analyses.points(question))
    area = "AUC, area under the curve." * (len(yes_no) < len(tests))
    return Figure("roc", paragraph(*caption, "The diagonal is chance.", area), drawn)


def differences(question: Question, results: Results, measures: Sequence[str]) -> list[Figure]:
    """A forest plot of the primary measures. It is for the main text where there is a margin to see."""
    study, level, margin = question.study, ci(question.level), question.settings.margin
    what = listing(about(measure).name for measure in measures)
    quantity = f"Difference in {what}" if len(study.tests) > 1 else capital(what)
    if question.has_readers:
        if not all(results.find(measures[0], pair) for pair in contrasts(study.tests)):
            return []
        drawn = reader_study.by_reader(study, results, measures[0], xlabel=quantity, margin=margin)
        caption = f"{quantity}, averaged over readers, with {'unadjusted ' * (len(study.tests) > 2)}{level}s."
        if reader_study.shows_readers(study, results, measures[0]):
            which = f", {named(main_test(study))}," * (len(study.tests) > 1)
            caption = f"{quantity}{which} for each reader and on average, with {level}s."
    else:
        lines = [
            (f"{title(measure)}: " * (len(measures) > 1) + heading(one.test), one)
            for measure, new in product(measures, study.tests[1:_MOST_LINES])
            if (one := results.find(measure, Versus(new, study.reference))) and one.low < one.high
        ]
        if len(lines) < 1 + (margin is None):
            return []
        xlabel = quantity + " (percentage points)" * (measures[0] in RATES)
        drawn = accuracy.differences(lines, xlabel=xlabel, margin=margin)
        caption = f"{quantity} from {named(study.reference)}, with {level}{'s' * (len(lines) > 1)}."
    caption += " The dashed line is the non-inferiority margin." * bool(margin)
    return [Figure(quantity, caption, drawn, fold=not margin)]

"""The Methods of a reader study, saying what was done and nothing that was not."""

from collections.abc import Collection, Mapping

from rocnb.analysis.panel import cutoff_rule, held_fixed
from rocnb.analysis.readers import PAIR_ALONE
from rocnb.analysis.results import Results, versus
from rocnb.report import methods as shared
from rocnb.report.settings import Settings
from rocnb.study import Study
from rocnb.text import paragraph


def methods(
    study: Study, measures: Mapping[str, Results], primary: Collection[str], settings: Settings
) -> list[str]:
    return [_measures(study, measures, primary, settings), _model(study, measures, primary, settings)]


def _measures(
    study: Study, measures: Mapping[str, Results], primary: Collection[str], settings: Settings
) -> str:
    sentences = [
        shared.primary(primary, "the reader-averaged "),
        "Each measure was computed for each reader under each test, and averaged with equal weight for "
        "every reader.",
        shared.empirical_auc(study, "a single reader’s"),
    ]
    if "partial_auc" in measures and measures["partial_auc"].get("partial_auc").exists:
        origin = (
            "a range chosen by the authors"
            if settings.partial
            else "specificities from 80% to 100%, cut to the part that every reader’s curve covered"
        )
        sentences.append(
            f"The partial AUC was the trapezoidal area over {origin}, and was also standardised (McClish, "
            "1989)."
        )
    if "sensitivity" in measures and study.has_curve:
        sentences.append(
            f"For sensitivity and specificity, a positive read was defined as {cutoff_rule(study)}; the "
            "cut-off was not chosen from these data."
        )
    if "sensitivity" in measures:
        sentences.append("A single reader’s sensitivity and specificity have Wilson (1927) intervals.")
        if len(study.tests) > 1 and not study.conventional:
            sentences.append("A reader’s own change in each has a score interval (Tango, 1998).")
    if settings.prevalence:
        sentences.append(
            "Predictive values follow from the averaged sensitivity and specificity by Bayes’ theorem, with "
            "delta-method intervals on the logit scale."
        )
    return paragraph(*sentences)


def _model(
    study: Study, measures: Mapping[str, Results], primary: Collection[str], settings: Settings
) -> str:
    areas, tests = measures["auc"], study.tests
    fixed = held_fixed(study, settings.fixed)
    unit = "case" if study.cluster is None else "patient (cluster), to allow for several cases in one patient"
    covariances = (
        f", with covariances from the jackknife, leaving out each {unit}" if settings.fixed != "cases" else ""
    )
    sentences = [
        f"The analysis followed Obuchowski and Rockette (1995){covariances}.",
        shared.reader_model(fixed, compared=len(tests) > 1, conventional=study.conventional),
    ]
    if settings.fixed != "cases":
        if fixed == "none":
            sentences.append("A negative estimate of the covariance between readers was taken as zero.")
        if len(study.score) < len(tests) * len(study.readers) * len(study.truth):
            sentences.append(
                "Covariances were averaged over all pairs of readers, including any with no case in common; "
                "missing reads were not imputed."
            )
    scales = "; those for differences were computed on the plain scale" if len(tests) > 1 else ""
    sentences += [
        shared.confidence(settings.level, tests=len(tests) > 1),
        "" if study.conventional else f"Intervals for averages were computed on the logit scale{scales}.",
    ]
    if len(tests) > 2:
        alone = PAIR_ALONE in areas.get("auc", versus(tests[1], tests[0])).method
        error = (
            "each with its own standard error, since the tests did not all share their cases and readers"
            if alone
            else "with a pooled standard error"
        )
        sentences += [f"A global test was followed by pairwise comparisons, {error}.", shared.holm("pairs")]
    sentences.append(shared.non_inferiority(next(iter(primary)), settings.margin, settings.level))
    sentences.append(shared.explained(*measures.values()))
    if study.groups:
        sentences.append(
            "The model was fitted within each group, and groups were compared by a contrast in a joint model."
        )
    return paragraph(*sentences)

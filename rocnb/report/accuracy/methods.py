"""The Methods paragraphs, which name only what the result rows show was done."""

from rocnb.analysis.comparisons import HOLM
from rocnb.analysis.cutoffs import COST, TARGETS, Cutoffs
from rocnb.analysis.operating_points import DECLARED, OperatingPoints
from rocnb.analysis.partial_auc import PartialAucs
from rocnb.analysis.results import Results
from rocnb.analysis.samples import COMPLETE_PAIRS
from rocnb.report import methods
from rocnb.report.words import specificities
from rocnb.stats.auc_difference import NO_VARIANCE
from rocnb.study import Study
from rocnb.text import listing, named, paragraph, share

_GROUPS = "The analyses were repeated in each group, at the whole study’s cut-offs, and the groups compared."


def paragraphs(
    study: Study,
    measures: tuple[str, ...],
    aucs: Results,
    partial: PartialAucs,
    chosen: Cutoffs,
    points: OperatingPoints,
    margins: Results,
) -> list[str]:
    several, judged = aucs.used(HOLM) or points.used(HOLM), next(iter(margins), None)
    general = paragraph(
        methods.primary(measures, "the " if "auc" in measures[0] else ""),
        methods.confidence(aucs.level, tests=any(one.p >= 0 for one in aucs)),
        methods.holm("comparisons of each measure") if several else "",
        methods.non_inferiority(judged.measure, judged.setting["margin"], aucs.level) if judged else "",
        _GROUPS if study.groups else "",
        "With one reader, variation between readers could not be estimated." if study.readers[0] else "",
    )
    return [
        general,
        _areas(study, aucs, partial),
        _cutoffs(study, chosen),
        paragraph(_points(study, points), methods.explained(aucs, points)),
    ]


def _areas(study: Study, aucs: Results, partial: PartialAucs) -> str:
    said = [methods.empirical_auc(study, "each")]
    if kinds := [kind for kind in ("paired", "unpaired") if any(one.method.startswith(kind) for one in aucs)]:
        by = (
            "by DeLong’s method" if study.cluster is None else "with Obuchowski’s variance for clustered data"
        )
        said.append(f"AUCs were compared {by}, in {listing(kinds)} analyses.")
    if aucs.select("auc", **COMPLETE_PAIRS):
        said.append("Paired comparisons used only the cases with both results.")
    if kinds and study.cluster is not None and not study.conventional:
        said.append(
            "The t distribution was used, with one degree of freedom fewer than the patients in the rarer "
            "class."
        )
    if aucs.used(NO_VARIANCE):
        said.append(
            "A difference with no variance took its limits from the two AUCs’ own (Zou and Donner, 2008)."
        )
    if partial.span:
        said.append(
            f"The partial AUC, over {specificities(partial.span)}, was analysed in the same way, and is "
            "given raw and standardised (McClish, 1989)."
        )
    return paragraph(*said)


def _cutoffs(study: Study, chosen: Cutoffs) -> str:
    if not chosen.rows:
        return ""
    terms = {one.setting["rule"]: one.setting for one in chosen.select("cutoff", group=None)}
    rules = [
        "by Youden’s index (Youden, 1950)",
        "by the least distance from the top left corner of the ROC plot",
    ]
    rules += [f"for a {fixed} of at least {share(terms[rule]['target'])}" for fixed, rule in TARGETS.items()]
    if COST in terms:
        rules.append(
            f"by the least expected cost, with a missed case counted as {terms[COST]['weight']:g} false "
            f"positives at a prevalence of {share(terms[COST]['prevalence'])}"
        )
    said = [
        "Sensitivity at a fixed specificity, and the reverse, were interpolated linearly.",
        "Their CIs are bootstrap percentiles. The pointwise confidence band combines"
        if study.conventional
        else "Their CIs, and the pointwise confidence band, combine",
        "the Wilson intervals of both proportions (Zou and Donner, 2008).",
        f"Cut-offs were chosen from the data {listing(rules)}; all tied cut-offs are reported.",
    ]
    if chosen.resamples:
        said.append(
            "Their sensitivity and specificity were corrected for optimism by repeating the choice in "
            f"{chosen.resamples:,} bootstrap resamples (Efron and Tibshirani, 1993)."
        )
    return paragraph(*said)


def _points(study: Study, points: OperatingPoints) -> str:
    said = []
    if declared := [f"{one.text} for {named(one.test)}" for one in points.points if one.origin == DECLARED]:
        said.append(f"A positive result was specified before this analysis as {listing(declared)}.")
    said.append(
        "Proportions have Wilson (1927) intervals, with exact intervals (Clopper and Pearson, 1934) listed "
        "too. Likelihood ratios and odds ratios have intervals on the log scale (Simel et al., 1991)."
    )
    if points.used("0.5 added"):
        said.append("Where a cell was empty, 0.5 was added to each cell for the limits only.")
    said.append(
        "Predictive values at other prevalences follow from the likelihood ratios by Bayes’ theorem "
        "(Mercaldo et al., 2007)."
    )
    if points.used("McNemar"):
        said.append(
            "Sensitivities and specificities on the same cases were compared by McNemar’s test (McNemar, "
            "1947), with score intervals (Tango, 1998)."
        )
    if points.used("chi-squared"):
        said.append(
            "Proportions in different cases were compared by the chi-squared test, with score intervals."
        )
    if study.cluster is not None:
        said.append(
            "All these intervals and tests allow for several cases in one patient through their design "
            "effect (Rao and Scott, 1992), with degrees of freedom from the number of patients (Korn and "
            "Graubard, 1998); any bootstrap drew whole patients."
        )
    return paragraph(*said)

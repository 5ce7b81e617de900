"""The sentences that the Methods of several reports share."""

from collections.abc import Collection

from rocnb.analysis.comparisons import INDEPENDENT_GROUPS, on_margin_scale
from rocnb.analysis.results import Results
from rocnb.report.words import NAMES, margin_text
from rocnb.stats.estimate import UNRELIABLE
from rocnb.stats.mcnemar import MELDED, MID_P, TOO_FEW_DIFFER
from rocnb.stats.reader_intervals import FLOORED
from rocnb.stats.recovered import RECOVERED
from rocnb.study import Study
from rocnb.text import listing, paragraph, share

_READER_MODELS = {
    "none": (
        "Readers and cases were both treated as random, so that the conclusions extend to similar readers "
        "and cases; intervals and tests use the t distribution with the degrees of freedom of Hillis (2007)."
    ),
    "readers": (
        "Cases were treated as random and readers as fixed, so that the conclusions hold for these readers "
        "only; intervals and tests use the normal distribution."
    ),
    "cases": (
        "Readers were treated as random and cases as fixed, so that the conclusions hold for these cases "
        "only; intervals and tests use the t distribution."
    ),
}
_REMARKS = {
    MID_P: (
        "With fewer than 25 discordant pairs, the mid-p form of McNemar’s test was used (Fagerland et al., "
        "2013)."
    ),
    MELDED: (
        "Where that test did not confirm a score interval, the exact test and its interval were given (Fay "
        "and "
        "Lumbard, 2021)."
    ),
    FLOORED: (
        "Where errors were rare, the standard error of a difference in a proportion was raised to 0.6/n, by "
        "a "
        "rule of rocnb’s own (see the supplement)."
    ),
    INDEPENDENT_GROUPS: "Differences in independent groups were compared by a Wald test.",
    RECOVERED: (
        "The interval for a sum or difference of two results was recovered from their own intervals (Zou and "
        "Donner, 2008)."
    ),
    UNRELIABLE: "Where informative cases were too few for any interval to hold, it is marked as unreliable.",
}
_SECOND = {
    True: "limits recovered from the two results’ own intervals (Zou and Donner, 2008)",
    False: "a t interval with degrees of freedom from the informative cases",
}


def primary(measures: Collection[str], article: str) -> str:
    names = listing(NAMES[measure] for measure in measures)
    return (
        f"The primary {'measures were' if len(measures) > 1 else 'measure was'} {article}{names}; other "
        "results are secondary, and were not adjusted for the number of measures."
    )


def confidence(level: float, *, tests: bool) -> str:
    sides = ", and p-values are two-sided" if tests else ""
    return f"Confidence intervals (CIs) are at the {share(level)} level{sides}."


def holm(of: str) -> str:
    adjusted = f"p-values adjusted for the number of {of} (Holm, 1979)"
    return f"Conclusions follow {adjusted}; intervals were not adjusted."


def reader_model(fixed: str, *, compared: bool, conventional: bool) -> str:
    both = fixed == "none" and compared and not conventional
    claim = "A conclusion was drawn only if the analysis with readers fixed supported it too." if both else ""
    return paragraph(_READER_MODELS[fixed], claim)


def explained(*results: Results) -> str:
    """The sentence for each remark that a quoted row's method has."""
    rows = [(one, each.level) for each in results for one in each.quoted]
    methods = " ".join({one.method for one, _ in rows})
    said = [sentence for remark, sentence in _REMARKS.items() if remark in methods]
    if second := {_SECOND[RECOVERED in one.cautious.method] for one, _ in rows if one.cautious is not one}:
        said.append(
            f"Such a difference was claimed only if also shown by {listing(sorted(second), word='or')}."
        )
    if any((check := one.denial(level)) and check.by == TOO_FEW_DIFFER for one, level in rows):
        said.append(
            "No claim was made where the tests differed on so few cases that even all of them "
            "falling "
            "one way would not be significant by McNemar’s mid-p test (Fagerland et al., 2013)."
        )
    return paragraph(*said)


def non_inferiority(measure: str, margin: float | None, level: float) -> str:
    if margin is None:
        return ""
    return (
        f"Non-inferiority was judged one-sidedly at the {share((1 - level) / 2)} level, against a loss of "
        f"{margin_text(measure, margin)} in {NAMES[on_margin_scale(measure)]}."
    )


def empirical_auc(study: Study, whose: str) -> str:
    """`whose` is the one curve that an interval is for, such as "a single reader’s"."""
    source = "DeLong et al. (1988)"
    if study.cluster is not None:
        source = "Obuchowski (1997), which allows for several cases in one patient"
    interval = (
        "each confidence limit was the wider of that on the logit scale and that of a score interval "
        "(Newcombe, "
        "2006), a combination of rocnb’s own (see the supplement)"
    )
    if study.conventional:
        interval = "the interval was Wald’s"
        source = "the jackknife" if len(study.humans) > 1 and "reader" in whose else source
    return (
        "The area under the receiver operating characteristic (ROC) curve (AUC) was the empirical area, with "
        f"ties counted as one half. For {whose} AUC, the standard error was that of {source}, and {interval}."
    )

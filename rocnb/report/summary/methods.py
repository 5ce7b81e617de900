"""What was done to make a summary ROC curve."""

from rocnb.analysis.pooling import BOUND, MEASURED
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.report.methods import explained
from rocnb.stats.summary import WALD_TEST
from rocnb.text import paragraph, share


def methods(result: SummaryROC) -> list[str]:
    """The paragraphs on the summary itself. With too few rows there was none."""
    if result.summary is None:
        return []
    unit, units, level = result.unit, result.units, share(result.level)
    source = " (Oakden-Rayner and Palmer, 2020)" if unit == "reader" else ""
    model = [
        "Sensitivity and specificity were summarised with the bivariate binomial mixed model (Chu and Cole,"
        f" 2006), with a pair of random effects for each {unit}{source}, fitted by maximum"
        " likelihood with the Laplace approximation and no continuity correction.",
        "The bivariate normal model (Reitsma et al., 2005) was fitted too, by restricted maximum likelihood.",
    ]
    if result.tables.with_zero:
        model.append(
            "For that, 0.5 was added to every table and, separately, to only those with a zero cell."
        )
    if result.summary.has_curve:
        model.append(
            "The summary curve is that of Rutter and Gatsonis (2001), derived from the bivariate parameters"
            " (Harbord et al., 2007), and its area was integrated over all specificities. Its band and the"
            " interval for its area combine the uncertainty in its height and in its slope (Zou and Donner,"
            " 2008)."
        )
    intervals = [
        f"The {level} confidence intervals were computed on the logit scale, with the t distribution on k − 1"
        f" degrees of freedom for k {units}.",
        _sharing(result),
        f"Prediction intervals add the variance between {units}, with one degree of freedom fewer (Higgins"
        " et al., 2009).",
    ]
    if result.conventional:
        intervals = [
            f"The {level} confidence intervals were Wald’s, on the logit scale, with the {units} taken as"
            " independent. Prediction intervals add the variance between them.",
            "Groups were compared by the likelihood-ratio test." if result.by_group else "",
        ]
    elif result.by_group:
        intervals += _group_test(result)
        if result.grouped and len(result.grouped.names) > len(result.tables.names):
            intervals.append(
                "A reader’s results in different groups were taken as unrelated, which is cautious."
            )
    return [paragraph(*model), paragraph(*intervals)]


def row_methods(result: SummaryROC) -> list[str]:
    """The paragraph on each row's own results, and on the readers' average."""
    text = f"Each {result.unit}’s sensitivity and specificity are uncorrected, with Wilson (1927) intervals."
    if result.select("lr_positive", reader=None):
        text += (
            " Exact intervals (Clopper and Pearson, 1934) were also computed. Likelihood ratios have"
            " intervals on the log scale (Simel et al., 1991)."
        )
    else:
        text += (
            " Their averages over readers were analysed by the method of Obuchowski and Rockette (1995),"
            " with jackknife covariances and "
        ) + (
            "the degrees of freedom of Hillis (2007)."
            if len(result.tables.names) > 2
            else "the readers fixed."
        )
    return [paragraph(text, explained(result))]


def _group_test(result: SummaryROC) -> list[str]:
    model = (
        f"Groups were compared by giving each its own mean, with a common covariance between {result.units}."
    )
    if result.used(WALD_TEST):
        return [
            model,
            "Wald’s statistic, with the shared cases’ covariance, was referred to an F distribution.",
        ]
    return [
        model,
        "The likelihood ratio was referred to an F distribution, as Wilks’s lambda, to allow for the number"
        f" of {result.units}.",
        "It was first divided by the design effect of the shared cases."
        if result.tables.sharing == MEASURED
        else "",
    ]


def _sharing(result: SummaryROC) -> str:
    df = "with the degrees of freedom of Satterthwaite (1946)"
    if result.tables.sharing == MEASURED:
        return (
            "Because readers read the same cases, the covariance that they shared was added to the variance"
            " of the summary point: the mean correlation between different readers’ results, times 1/(np(1 −"
            f" p)) for a proportion p of n cases, {df}. This term is rocnb’s own."
        )
    if result.tables.sharing == BOUND:
        why = "were taken, from their equal totals, to share" if result.assumed else "shared"
        return (
            f"The {result.units} {why} their cases, but only counts were available, so the largest covariance"
            " that sharing can cause, 1/(np(1 − p)) for a proportion p of n cases, was added to the"
            f" variance, {df}. This term is rocnb’s own."
        )
    return f"The {result.units} were taken to have separate cases."

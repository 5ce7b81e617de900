"""The methods that are rocnb's own, which no reviewer could look up. A report lists those that it used."""

from rocnb.analysis.matching import MATCHED
from rocnb.analysis.pooling import BOUND, MEASURED
from rocnb.analysis.results import Results
from rocnb.report.blocks import Table
from rocnb.stats.auc import WIDER
from rocnb.stats.band import COMBINED
from rocnb.stats.reader_intervals import FLOORED
from rocnb.stats.summary import F_TEST

TITLE = "Methods particular to rocnb"
# What each is for, the words in a row's method or in the report that show it was used, and its formula.
OWN = {
    "Interval for one AUC": (
        [WIDER],
        "Each limit is the wider of that on the logit scale and that of Newcombe’s score interval. For ties, "
        "Newcombe’s variance is reduced by Σ mn(m + n + 1) / (12M²N²), summed over the scores that m of the "
        "M diseased and n of the N non-diseased cases share. A partial AUC is treated alike, as a share of "
        "its range.",
    ),
    "Sensitivity at a specificity, and the ROC band": (
        [COMBINED, "band combines"],
        "The distance to each Wilson limit of sensitivity is added in quadrature to the curve’s rise between "
        "the Wilson limits of specificity. For that rise, each upright step is sloped over 1/(N + 1) of the "
        "axis, for N non-diseased cases.",
    ),
    "Difference between readers’ average proportions": (
        [FLOORED],
        "The standard error is at least 0.6/n, for the n cases that the proportion rests on. Net benefit "
        "takes this floor for each of its two changes.",
    ),
    "Summary of readers who share their cases": (
        [MEASURED, BOUND],
        "The variance of each summary logit gains r/(np(1 − p)), for a proportion p of n cases. Here r is "
        "the "
        "mean correlation between readers’ results, or 1 if only counts are known. The degrees of freedom "
        "are "
        "Satterthwaite’s. A prediction counts this term twice.",
    ),
    "Prediction region": (
        ["prediction region"],
        "For k rows, the correlation is multiplied by 1 − 2/k, and the squared radius by 1 + 1/(k − 2).",
    ),
    "Test between groups’ summary points": (
        [F_TEST],
        "The likelihood ratio, divided by the design effect of any shared cases, is read as Wilks’s lambda. "
        "If "
        "that effect is over 1.5, Wald’s statistic is read as Hotelling’s T² instead.",
    ),
    "An algorithm against readers": (
        [MATCHED],
        "The algorithm’s sensitivity at each reader’s specificity, minus that reader’s, is averaged by the "
        "Obuchowski–Rockette method with bootstrap covariances. For m diseased cases the standard error is "
        "at "
        "least √2/m, or 2/m for one reader.",
    ),
}


def own_methods(results: Results, text: str) -> list[Table]:
    """A table for the supplement of a report with these results and this text."""
    said = " ".join({text, *(f"{one.measure} {one.method}" for one in results.quoted if one.exists)})
    lines = [
        [purpose, formula] for purpose, (signs, formula) in OWN.items() if any(sign in said for sign in signs)
    ]
    caption = "Methods that are rocnb’s own, and are not published elsewhere."
    note = "The rocnb manual gives their coverage in simulation."
    return [Table(caption, ["Used for", "Method"], lines, note, fold=True)] if lines else []

"""What was done to compare algorithms with readers."""

from rocnb.analysis.matching import MATCHED
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.report import methods as shared
from rocnb.report import summary
from rocnb.text import paragraph


def methods(result: VersusReaders) -> list[str]:

    clustered = result.study.cluster is not None
    role = {True: "The primary measure", False: "A secondary measure"}
    measures = {}
    if result.summary is not None:
        measures[MATCHED] = (
            f"{role[result.primary == MATCHED]} was the algorithm’s sensitivity at each reader’s own"
            " specificity, minus that reader’s sensitivity, averaged over readers. The algorithm’s empirical"
            f" ROC curve was interpolated linearly. Covariances came from {result.resamples:,} bootstrap"
            f" resamples of the {'clusters' if clustered else 'cases, stratified by disease status'} (Efron"
            " and Tibshirani, 1993), in each of which the specificities were matched again. This measure is"
            " rocnb’s own (see the supplement)."
        )
    if result.rated:
        measures["auc"] = (
            f"{role[result.primary == 'auc']} was the algorithm’s empirical AUC minus the mean of the"
            f" readers’, with covariances from a jackknife over {'clusters' if clustered else 'cases'}."
        )
    inference = paragraph(
        "The analysis followed Obuchowski and Rockette (1995), with the algorithm treated as fixed.",
        shared.reader_model(result.fixed, compared=True, conventional=result.study.conventional),
        shared.confidence(result.level, tests=True),
        shared.holm("algorithms") if len(result.algorithms) > 1 else "",
        shared.non_inferiority(result.primary, result.margin, result.level),
        shared.explained(result),
        shared.empirical_auc(result.study, "the algorithm’s own"),
        "Its pointwise band combines Wilson (1927) intervals for sensitivity and specificity.",
    )
    paragraphs = [" ".join([measures.pop(result.primary), *measures.values()]), inference]
    return paragraphs + (summary.methods(result.summary) if result.summary else [])

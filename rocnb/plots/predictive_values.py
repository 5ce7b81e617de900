"""What a result means for a patient, at every prevalence."""

import numpy as np
from matplotlib.axes import Axes

from rocnb.plots.style import DISEASED, INK, MUTED, NON_DISEASED
from rocnb.stats.estimate import Estimate
from rocnb.stats.proportions import post_test


def predictive_values(
    ax: Axes, lr_positive: Estimate, lr_negative: Estimate, *, sample: float, stated: float | None = None
) -> None:
    """PPV and NPV with their bands, marking the sample's prevalence and any that was stated."""
    prevalence = (1 - np.cos(np.linspace(0.02, np.pi - 0.02, 100))) / 2
    for ratio, name, colour, line in (
        (lr_positive, "PPV", DISEASED, "-"),
        (lr_negative, "NPV", NON_DISEASED, "--"),
    ):
        disease = post_test(prevalence, np.array([[ratio.value], [ratio.low], [ratio.high]]))
        value, low, high = 100 * (disease if name == "PPV" else 1 - disease)
        ax.fill_between(100 * prevalence, low, high, color=colour, alpha=0.15, linewidth=0)
        ax.plot(100 * prevalence, value, color=colour, linestyle=line, label=name)
    ax.axvline(100 * sample, color=MUTED, linewidth=0.9, linestyle=":", label="This sample")
    if stated is not None:
        ax.axvline(100 * stated, color=INK, linewidth=0.8, label="Stated prevalence")
    ax.set(xlim=(0, 100), ylim=(0, 102), xlabel="Prevalence (%)", ylabel="Predictive value (%)")

"""An algorithm's curve over the readers, and the differences between them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocnb.analysis.accuracy import banded
from rocnb.analysis.algorithms import READERS
from rocnb.analysis.matching import MATCHED
from rocnb.analysis.samples import Sample
from rocnb.analysis.versus_readers import VersusReaders
from rocnb.plots.forest import differences as difference_plot
from rocnb.plots.forest import reader_forest
from rocnb.plots.labels import label, paired, with_area
from rocnb.plots.roc import average_curve, reader_curves, roc
from rocnb.plots.style import MUTED, legend_clear, series, square, styled
from rocnb.plots.summary_roc import magnified, rows_and_curve
from rocnb.text import reader_name

MOST_BANDS = 3
_MOST_LINES = 20
_SPECIFICITIES = 1 - np.linspace(0, 1, 301) ** 2  # closest where a figure may be enlarged


@styled
def versus_readers(result: VersusReaders, *, measure: str | None = None) -> Axes:
    """Each algorithm's curve and band, over the readers' points and summary curve.

    For "auc" it is over the readers' own curves. The `measure` is the primary one unless stated.
    """
    ax, measure = square(), measure or result.primary
    own = {name: Sample.of(alone, name) for name, alone in result.algorithms.items()}
    summary = result.summary
    if summary is None or measure == "auc":
        reader_curves(ax, result.readers, READERS)
        if len(result.readers.readers) > 1:
            name = with_area("Readers’ average", result.get("auc", READERS).value, 38)
            average_curve(ax, result.readers, READERS, name)
        _algorithms(result, own, ax)
    else:

        def draw(ax: Axes) -> None:
            rows_and_curve(summary, ax, band=False)
            _algorithms(result, own, ax)
            if len(own) == 1 and measure == MATCHED:
                sensitivity, rate = summary.tables.points.T
                reach = next(iter(own.values())).curve.sensitivity_at(1 - rate)
                ax.vlines(rate, sensitivity, reach, color=MUTED, linewidth=0.7, zorder=1)

        magnified(ax, draw, summary.tables.points)
    ax.legend(loc="lower right", handlelength=2.6)
    return ax


def differences(result: VersusReaders, *, measure: str | None = None) -> Axes:
    """Each algorithm minus each reader, and the average. Too many lines leave just the averages."""
    measure, names, readers = measure or result.primary, list(result.algorithms), result.readers.readers
    xlabel = "Algorithm minus reader, " + (
        "in AUC"
        if measure == "auc"
        else f"in {'sensitivity' if measure == MATCHED else measure} (percentage points)"
    )
    margin = result.margin if measure in result.measures else None
    if len(names) == 1 and len(readers) > 1:
        test = result.difference(names[0], measure).test
        return reader_forest(result, measure, test, xlabel=xlabel, margin=margin)
    each = len(readers) > 1 and len(names) * (len(readers) + 1) <= _MOST_LINES
    lines, summaries = [], []
    for name in names:
        for reader in readers if each else ():
            title = paired(name, "−", reader_name(reader), 24, [*names, *readers], lines=1)
            lines.append((title, result.difference(name, measure, reader=reader)))
        summaries.append(len(lines))
        title = label(name, 20, names, lines=1 if each else 3) + " − readers" * (len(readers) > 1)
        lines.append((title, result.difference(name, measure)))
    return difference_plot(lines, xlabel=xlabel, margin=margin, summaries=summaries)


@styled
def overview(result: VersusReaders, *, measure: str | None = None) -> Figure:
    """The curves and the readers in one panel."""
    return legend_clear(versus_readers(result, measure=measure))


def _algorithms(result: VersusReaders, own: dict[str, Sample], ax: Axes) -> None:
    for index, (name, sample) in enumerate(own.items(), 1):
        curve, limits = banded(sample, _SPECIFICITIES, result.level)
        band, style = limits if len(own) <= MOST_BANDS else None, series(index)
        # The enlarged corner needs every step. Dashes mean extrapolation here, so the first line is solid.
        look = {"linewidth": 1.5, "linestyle": "-" if index == 1 else style["linestyle"]}
        if name in result.scored.algorithms:
            roc(ax, curve, index, band=band, steps=4000, label=with_area(name, curve.area, 38, own), **look)
        if (cutoff := result.algorithms[name].threshold(name)) is not None:
            at = curve.point(cutoff)
            star = {"color": style["color"], "markersize": 13, "markeredgecolor": "white", "zorder": 7}
            point = curve.false_positive_rate[at], curve.sensitivity[at]
            ax.plot(*point, "*", markeredgewidth=0.5, label=f"{label(name, 22, own)} at its cut-off", **star)

"""The same differences under each method."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from rocnb.analysis.verdict import Comparison
from rocnb.plots.forest import forest
from rocnb.plots.labels import depth, paired
from rocnb.plots.style import DOUBLE, LINE, grow, panels, styled
from rocnb.styles import voice


@styled
def method_forests(comparisons: Mapping[tuple[str, ...], Comparison], names: Mapping[str, str]) -> Figure:
    """A forest plot for each pair of tests, on one scale. `names` has a label for each measure."""
    heights = [0.3 + 0.18 * len(one.lines) for one in comparisons.values()]
    figure, grid = panels(
        len(heights), width=DOUBLE, height=0.45 + sum(heights), sharex=True, height_ratios=heights
    )
    among = {test for pair in comparisons for test in pair}
    titles = [paired(new, "−", reference, 66, among, lines=2) for new, reference in comparisons]
    grow(figure, len(titles) * LINE * (depth(titles) - 1))
    for ax, title, one in zip(grid, titles, comparisons.values(), strict=True):
        forest(
            [(names[line.row.measure], line.row) for line in one.lines],
            xlabel="Difference" if ax is grid[-1] else "",
            null=0,
            digits=voice().change_decimals,
            summaries=[i for i, line in enumerate(one.lines) if line.primary],
            ax=ax,
        )
        ax.set_title(title)
    return figure

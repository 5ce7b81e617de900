"""Estimates with their intervals, one to a line."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes

from rocnb.analysis.results import Results, Row
from rocnb.measures import is_percentage
from rocnb.plots.labels import depth, label
from rocnb.plots.style import DOUBLE, INK, LINE, MUTED, axes, grow, styled
from rocnb.stats.estimate import Estimate
from rocnb.text import Name, interval, number, reader_name, unrounded

MOST_READERS = 24  # that a forest plot names


@styled
def forest(
    lines: Sequence[tuple[str, Estimate]],
    *,
    xlabel: str,
    null: float | None = None,
    summaries: Collection[int] = (),
    digits: int | None = 3,
    ax: Axes | None = None,
) -> Axes:
    """Lines run from the top. Those whose positions are in `summaries` get a diamond and a bold name.

    The numbers are printed on the right, unless `digits` is None.
    """
    ax = axes(ax, width=DOUBLE, height=0.6 + 0.2 * len(lines))
    value, low, high = np.array([(one.value, one.low, one.high) for _, one in lines]).T
    y = np.arange(len(lines))
    summary = np.isin(y, [i % len(lines) for i in summaries])
    ax.hlines(y, low, high, color=INK, linewidth=np.where(summary, 1.8, 1.0).tolist())
    ax.plot(value[~summary], y[~summary], "s", color=INK, markersize=3.5)
    ax.plot(value[summary], y[summary], "D", color=INK, markerfacecolor="white", markersize=6)
    names = [name for name, _ in lines]
    ax.set_yticks(y, names, parse_math=False)
    if depth(names) > 1:
        needed = 0.8 + len(names) * LINE * 1.25 * depth(names)
        grow(ax.figure, needed - ax.figure.bbox.height / ax.figure.dpi)
    for tick, bold in zip(ax.get_yticklabels(), summary, strict=True):
        tick.set_fontweight("bold" if bold else "normal")
    if digits is not None:
        # Room on the right, since browsers set the numbers a little wider than matplotlib measures them.
        ax.figure.figure.set_layout_engine("constrained", rect=(0, 0, 0.985, 1), wspace=0.05)
        for position, (_, one) in enumerate(lines):
            ax.text(1.02, position, _printed(one, digits), transform=ax.get_yaxis_transform(), va="center")
    ax.set_ylim(len(lines) - 0.4, -0.6)
    return _framed(ax, xlabel, null)


def caterpillar(
    lines: Sequence[Estimate],
    summary: tuple[str, Estimate],
    *,
    units: str,
    xlabel: str,
    null: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """For more lines than can be named: sorted by value, over their summary."""
    ax, (name, pooled) = axes(ax, width=DOUBLE, height=3), summary
    value, low, high = np.array(sorted((one.value, one.low, one.high) for one in lines)).T
    y = np.linspace(1, 0.1, len(lines))
    ax.hlines(y, low, high, color=MUTED, linewidth=0.4)
    ax.plot(value, y, "s", color=INK, markersize=1.5)
    ax.hlines(0, pooled.low, pooled.high, color=INK, linewidth=1.8)
    ax.plot(pooled.value, 0, "D", color=INK, markerfacecolor="white", markersize=6)
    ax.set_yticks([0, 0.55], [name, f"{len(lines):,} {units},\nin order"])
    return _framed(ax, xlabel, null)


@styled
def differences(
    lines: Sequence[tuple[str, Row]],
    *,
    xlabel: str,
    margin: float | None = None,
    summaries: Collection[int] = (),
    digits: int | None = None,
) -> Axes:
    """Named differences in the units of the text, against zero and any margin."""
    shown = [(name, as_printed(one)) for name, one in lines]
    ax = forest(shown, xlabel=xlabel, null=0, summaries=summaries, digits=digits)
    return _with_margin(ax, margin, lines[0][1])


@styled
def reader_forest(
    results: Results,
    measure: str,
    test: Name,
    *,
    xlabel: str,
    null: float | None = 0,
    margin: float | None = None,
    digits: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each reader's result, and their average. Many readers are sorted, and not named."""
    rows: dict[str, Row] = {}
    for one in results.select(measure, test, reader=None):
        rows.setdefault(str(one.reader), as_printed(one))
    average = "Average", rows.pop("")
    if len(rows) > MOST_READERS:
        ax = caterpillar(list(rows.values()), average, units="readers", xlabel=xlabel, null=null, ax=ax)
    else:
        lines = [(label(reader_name(reader), 22, rows), one) for reader, one in rows.items()]
        ax = forest([*lines, average], xlabel=xlabel, null=null, summaries=[-1], digits=digits, ax=ax)
    return _with_margin(ax, margin, average[1])


def _with_margin(ax: Axes, margin: float | None, like: Row) -> Axes:
    """A dashed line at the loss that a non-inferiority margin allows, if there is one."""
    if margin:
        limit = -margin * (100 if is_percentage(like.measure) else 1)
        ax.axvline(limit, color=INK, linewidth=0.9, linestyle=(0, (3, 2)), gid="margin")
    return ax


def as_printed(one: Row) -> Row:
    """In the units that the text uses: a proportion as a percentage."""
    return one.scaled(100) if is_percentage(one.measure) else one


def _framed(ax: Axes, xlabel: str, null: float | None) -> Axes:
    if null is not None:
        ax.axvline(null, color=MUTED, linewidth=0.7, zorder=1)
    ax.set_xlabel(xlabel)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax


def _printed(one: Estimate, digits: int) -> str:
    if not one.exists:
        return "no estimate"
    limits = interval(unrounded(one.low, digits), unrounded(one.high, digits))
    return number(one.value, digits) + ("" if np.isnan(one.low) else f" ({limits})")

"""The participant flow diagram."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from rocnb.plots.labels import label
from rocnb.plots.style import DOUBLE, INK, axes, styled

_LINE, _GAP = 0.14, 0.22  # inches


class Stage(NamedTuple):
    """The lines of a box, and of the box beside the arrow that leaves it."""

    lines: Sequence[str]
    aside: Sequence[str] = ()


@styled
def flow(stages: Sequence[Stage], arms: Sequence[Sequence[str]]) -> Axes:
    """Down through the stages, the last of which divides into two arms."""
    boxes: list[tuple[str, float, float, float, float]] = []  # text, centre, width, top, bottom
    arrows: list[tuple[tuple[float, float], tuple[float, float]]] = []

    def box(lines: Sequence[str], centre: float, width: float, top: float) -> float:
        text = "\n".join(label(line, int(106 * width), lines=6) for line in lines)
        boxes.append((text, centre, width, top, top + _LINE * (text.count("\n") + 2)))
        return boxes[-1][-1]

    y = fork = 0.0
    for stage in stages:
        if y:
            arrows.append(((0.5, fork), (0.5, y)))
        fork = box(stage.lines, 0.5, 0.47, y)
        y = fork + _GAP
        if stage.aside:
            bottom = box(stage.aside, 0.775, 0.42, fork + _GAP / 2)
            middle, y = (fork + _GAP / 2 + bottom) / 2, bottom + _GAP * 0.7
            arrows.append(((0.5, middle), (0.565, middle)))
    bottom = max(box(arm, centre, 0.47, y + _GAP) for centre, arm in zip((0.25, 0.75), arms, strict=True))
    arrows += [((centre, y), (centre, y + _GAP)) for centre in (0.25, 0.75)]

    ax = axes(None, width=DOUBLE, height=bottom + 0.12)
    ax.set(xlim=(0, 1), ylim=(bottom + 0.02, -0.02))
    ax.set_axis_off()
    ax.plot([0.5, 0.5, 0.25, 0.75], [fork, y, y, y], color=INK, linewidth=0.7)
    for text, centre, width, top, end in boxes:
        end = bottom if top > y else end  # the arms are equally deep
        ax.bar(centre, end - top, width, top, facecolor="white", edgecolor=INK, linewidth=0.7)
        ax.text(centre, (top + end) / 2, text, ha="center", va="center", linespacing=1.3)
    style = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
    for start, tip in arrows:
        ax.annotate("", tip, start, arrowprops=style)
    return ax

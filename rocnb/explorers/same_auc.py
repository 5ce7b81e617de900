"""Lesson 5: tests with the same area that are not interchangeable."""

import numpy as np

from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import sensitivity
from rocnb.explorers.pieces import STEPS, bars, labelled_bar, roc_points, shading
from rocnb.explorers.reconstructions import MORE_SENSITIVE, MORE_SPECIFIC
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, MUTED, NON_DISEASED, marker, series, styled

CROSSING_AUC = 0.8
SLOPES = {"Test A": 0.5, "Test B": 2.0}  # of the binormal model


@styled
def crossing_curves() -> Explorer:
    """Two curves with one area, compared over only the specificities that are of use."""
    acceptable = Slider("Lowest acceptable specificity", np.arange(20) / 20, "{:.0%}")
    explorer = Explorer("Curves that cross", lowest=acceptable)
    left, right = explorer.panels(
        "Two ROC curves that cross. Test A is higher at high specificity and test B at low. The range"
        " in use is shaded.",
        "Bars of each test's average sensitivity over the shaded range.",
        widths=(1.3, 1),
    )

    def average(span: float, slope: float) -> float:
        """The mean sensitivity over false-positive rates from 0 to `span`."""
        middles = span * (np.arange(2000) + 0.5) / 2000
        return float(sensitivity(CROSSING_AUC, middles, slope).mean())

    def row(span: float, slope: float) -> list[str]:
        at_the_end = sensitivity(CROSSING_AUC, span, slope)
        return [f"{CROSSING_AUC:.2f}", f"{span * average(span, slope):.3f}", f"{at_the_end:.0%}"]

    explorer.derive(span=lambda lowest: 1 - lowest)
    explorer.area(square(left), lambda span: bars(span / 2, 1, width=span), facecolor=MUTED, alpha=0.15)
    explorer.line(left, lambda span: (span, [0, 1]), color=MUTED, linewidth=1)
    explorer.drag(left, lambda span: (span, 0.4), "lowest", upright=True)
    right.set(xlim=(-0.6, 1.6), ylim=(0, 100), ylabel="Average sensitivity in the range (%)")
    right.set_xticks([0, 1], list(SLOPES))
    for i, (name, slope) in enumerate(SLOPES.items()):
        left.plot(STEPS, sensitivity(CROSSING_AUC, STEPS, slope), label=name, **series(i))
        style = shading(series(i)["color"])
        labelled_bar(explorer, right, i, lambda span: 100 * average(span, slope), "{:.0f}%", **style)
    left.legend(loc="lower right")
    explorer.table(
        ["", "Whole AUC", "Partial AUC", "Sensitivity at that specificity"],
        list(SLOPES),
        lambda span: [row(span, slope) for slope in SLOPES.values()],
    )
    explorer.say(lambda span: f"Over this range a perfect test would have a partial AUC of {span:.3f}.")
    explorer.say("Both curves are models.")
    return explorer


@styled
def equal_areas() -> Explorer:
    """Halligan, Altman and Mallett's two tests with an AUC of 0.89, and what each does to 10,000 patients."""
    tests = {"More sensitive": MORE_SENSITIVE, "More specific": MORE_SPECIFIC}
    explorer = Explorer(
        "Two tests with an AUC of 0.89",
        prevalence=Slider("Prevalence", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7], "{:.0%}", start=0.5),
        cutoff=Slider("Call positive", range(2, 6), "ratings from {}", start=3),
    )
    left, right = explorer.panels(
        "The two tests' ROC curves, with each one's point at the current threshold.",
        "Bars of the missed cancers and false alarms that each test gives in 10,000 patients.",
        widths=(1, 1.2),
    )
    explorer.derive(  # each has a value for either test
        x=lambda cutoff: np.array([one.false_positive_rate[one.point(cutoff)] for one in tests.values()]),
        y=lambda cutoff: np.array([one.sensitivity[one.point(cutoff)] for one in tests.values()]),
        missed=lambda prevalence, y: 10_000 * (prevalence * (1 - y)),
        alarms=lambda prevalence, x: 10_000 * ((1 - prevalence) * x),
    )
    square(left)
    right.set(xlim=(-0.6, 1.6), ylim=(0, 8000), ylabel="Per 10,000 patients")
    right.yaxis.set_major_formatter("{x:,.0f}")
    right.set_xticks([0, 1], list(tests))
    # Both are mistakes, so both are hatched; the pattern tells them apart without colour.
    crossed = shading(DISEASED, wrong=True) | {"hatch": "xxxxx"}
    striped = shading(NON_DISEASED, wrong=True)
    for i, (name, curve) in enumerate(tests.items()):
        left.plot(*roc_points(curve), label=name, marker=marker(i), markersize=3, **series(i))
        explorer.points(
            left, lambda x, y: (x[i], y[i]), "cutoff", marker=marker(i), markersize=7, **series(i)
        )
        labelled_bar(explorer, right, i - 0.2, lambda missed: missed[i], "{:,.0f}", width=0.36, **crossed)
        labelled_bar(explorer, right, i + 0.2, lambda alarms: alarms[i], "{:,.0f}", width=0.36, **striped)
    left.legend(loc="lower right")
    right.legend(right.patches[:2], ["Missed", "False alarms"], loc="upper right", ncols=2)
    areas = [f"{curve.area:.2f}" for curve in tests.values()]
    explorer.table(
        ["", "AUC", "Sensitivity", "Specificity"],
        list(tests),
        lambda x, y: [[areas[i], f"{y[i]:.0%}", f"{1 - x[i]:.0%}"] for i in range(2)],
    )
    explorer.say(
        lambda missed, alarms: (
            f"In 10,000 patients the more sensitive test misses {missed[0]:,.0f} and raises {alarms[0]:,.0f}"
            f" false alarms; the more specific test misses {missed[1]:,.0f} and raises {alarms[1]:,.0f}."
        )
    )
    explorer.say("The ratings are reconstructions.")
    return explorer

"""Readers along one curve, and their average point beneath it, after Oakden-Rayner (2020)."""

from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import sensitivity
from rocnb.explorers.pieces import STEPS
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, INK, MUTED, series, styled
from rocnb.stats.estimate import Floats
from rocnb.text import number, percent

READERS, READERS_AUC, MIDDLE_RATE = 9, 0.85, 0.2


def readers(spread: float) -> tuple[Floats, Floats]:
    """Equally skilled readers, with thresholds up to `spread` standard deviations from the middle one's."""
    rates = ndtr(ndtri(MIDDLE_RATE) + spread * np.linspace(-1, 1, READERS))
    return rates, sensitivity(READERS_AUC, rates)


def leads(spread: float, algorithm: float) -> Floats:
    """The algorithm's lead, in points of sensitivity, over the average point and over each reader."""
    rates, found = readers(spread)
    at_average, at_each = sensitivity(algorithm, rates.mean()), sensitivity(algorithm, rates).mean()
    return 100 * (np.array([at_average, at_each]) - found.mean())


def _specificities(spread: float) -> str:
    strictest, *_, laxest = 1 - readers(spread)[0]
    if not spread:
        return f"{laxest:.0%} for all"
    return f"{laxest:.0%} to {percent(strictest, 1 if strictest > 0.99 else 0)}"


@styled
def average_reader() -> Explorer:
    """Spread equally skilled doctors along their curve, and watch an algorithm seem to overtake them."""
    explorer = Explorer(
        "The average doctor sinks",
        spread=Slider("Spread of the doctors' specificities", np.arange(19) / 10, _specificities, start=0.3),
        algorithm=Slider("Algorithm's skill", np.arange(76, 93) / 100, "AUC {:.2f}", start=READERS_AUC),
    )
    left, right = explorer.panels(
        "Nine doctors on one ROC curve, a cross at their average point beneath it, and the algorithm's"
        " curve.",
        "Two bars for the algorithm's lead in sensitivity: over the average point, and over each doctor in"
        " turn.",
    )
    square(left).plot(STEPS, sensitivity(READERS_AUC, STEPS), color=MUTED, linewidth=0.8)
    explorer.points(left, readers, color=INK, markersize=4.5, label="Doctors")
    for end in 0, -1:
        explorer.drag(left, lambda spread: np.array(readers(spread))[:, end], "spread")
    average = {"color": DISEASED, "marker": "X", "markersize": 8, "label": "Their average point"}
    explorer.points(left, lambda spread: np.mean(readers(spread), axis=1), **average)
    machine = {"label": "Algorithm", **series(1)}
    explorer.line(left, lambda algorithm: (STEPS, sensitivity(algorithm, STEPS)), **machine)
    left.legend(loc="lower right")

    explorer.derive(leads=leads)
    right.set(xlim=(-22, 31), ylim=(-0.6, 1.8), yticks=[], xlabel="Algorithm's lead in sensitivity (points)")
    right.spines.left.set_visible(False)
    ways = (("Against the average point", 1, DISEASED), ("Against each doctor in turn", 0, INK))
    for i, (name, y, colour) in enumerate(ways):
        right.plot([0, 0], [y - 0.25, y + 0.25], color=MUTED, linewidth=0.8)
        right.text(0, y + 0.35, name, color=colour, fontweight="bold", ha="center")
        explorer.line(
            right, lambda leads: ([0, leads[i]], y), color=colour, linewidth=14, solid_capstyle="butt"
        )
    explorer.table(
        ["", *(name for name, *_ in ways)],
        ["Algorithm's lead"],
        lambda leads: [[f"{number(lead, 1, signed=True)} points" for lead in leads]],
    )
    explorer.say(f"The {READERS} doctors are invented, each with an AUC of exactly {READERS_AUC:.2f}.")
    return explorer


@styled
def two_doctors() -> Explorer:
    """Two doctors on one curve, and the straight line between them on which their average lies."""
    specificities = np.arange(30, 100) / 100
    explorer = Explorer(
        "An average cuts the corner",
        first=Slider("Doctor A's specificity", specificities, "{:.0%}", start=0.93),
        second=Slider("Doctor B's specificity", specificities, "{:.0%}", start=0.47),
    )
    (ax,) = explorer.panels(
        "Two doctors on one ROC curve. A straight line joins them, and their average is halfway along it,"
        " beneath the curve."
    )

    def on_curve(specificity: Any) -> Floats:
        return np.array([1 - specificity, ndtr(ndtri(0.93) - ndtri(specificity))])  # through 50% and 93%

    square(ax).plot(*on_curve(STEPS), color=INK)
    explorer.derive(
        a=lambda first: on_curve(first),
        b=lambda second: on_curve(second),
        middle=lambda a, b: (a + b) / 2,
        above=lambda middle: on_curve(1 - middle[0]),
    )
    explorer.line(ax, lambda a, b: np.c_[a, b], color=MUTED, linestyle="--", linewidth=1)
    explorer.line(ax, lambda middle, above: np.c_[middle, above], color=DISEASED, linewidth=2)
    explorer.points(
        ax, lambda middle: middle, color=DISEASED, marker="X", markersize=8, label="Their average"
    )
    for name, key, at in (("A", "first", lambda a: a), ("B", "second", lambda b: b)):
        explorer.derive(doctor=at)
        explorer.points(ax, lambda doctor: doctor, key, color=INK)
        explorer.text(ax, lambda doctor: doctor + np.array([0.04, -0.09]), name, weight="bold")
    ax.legend(loc="lower right")
    explorer.say(lambda middle: f"Their average has sensitivity {middle[1]:.0%}")
    explorer.say(lambda middle: f"at specificity {1 - middle[0]:.0%}.")
    explorer.say(lambda above: f"A doctor on their curve would find {above[1]:.0%} there.")
    return explorer

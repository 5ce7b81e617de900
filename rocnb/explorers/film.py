"""Lesson 1: a threshold on how abnormal a film looks, in two overlapping groups, after Brismar (1991)."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr

from rocnb.explorers.controls import Slider, Switch
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import SCORES, bell
from rocnb.explorers.outcomes import CURVE, DISTRIBUTIONS, four_outcomes, two_by_two
from rocnb.explorers.pieces import AXES, labelled_bar, shading, switched_square, under
from rocnb.explorers.rules import Rule
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, INK, MUTED, NON_DISEASED, styled
from rocnb.stats.estimate import Floats
from rocnb.stats.proportions import TwoByTwo
from rocnb.text import count

PATIENTS, CENTRE, SPREAD, USUAL_SEPARATION = 100, 35, 10, 15
OVER_READER, UNDER_READER = 35, 50  # their thresholds
THIS_FILM = 45
HISTORIES = {"Previous sarcoma, coughing blood": 300, "Fit, before a hernia repair": 2}  # diseased per 1,000

THRESHOLD = Slider("Threshold", range(101), "{} points", start=45)
SEPARATION = Slider("Separation of the groups", range(36), "{} points", start=USUAL_SEPARATION)


def rates(threshold: Floats | float, separation: float) -> Floats:
    """The false-positive rate and the sensitivity."""
    return ndtr(np.array([CENTRE - threshold, CENTRE + separation - threshold]) / SPREAD)


def outcomes(threshold: int, separation: int, ill: int = PATIENTS, well: int = PATIENTS) -> TwoByTwo:
    """In groups of these sizes, to the nearest patient."""
    alarms, sensitivity = rates(threshold, separation).tolist()
    return TwoByTwo.expected(ill, well, sensitivity, alarms)


def _draw_groups(explorer: Explorer, ax: Axes, counts: Rule = outcomes) -> None:
    explorer.derive(cut=lambda threshold: threshold, counts=counts)
    ax.set(xlim=(-1, 101), xlabel="How abnormal the film looks (points)")
    non_diseased = under(*bell(CENTRE, SPREAD, -1))
    four_outcomes(explorer, ax, lambda separation: under(*bell(CENTRE + separation, SPREAD)), non_diseased, 1)


def _draw_curve(explorer: Explorer, ax: Axes) -> None:
    explorer.line(ax, lambda separation: rates(SCORES, separation), color=INK)
    explorer.points(ax, rates, "threshold", color=INK)


@styled
def one_threshold() -> Explorer:
    """What `threshold` shows when it is given no study."""
    explorer = Explorer("One threshold, four outcomes", threshold=THRESHOLD, separation=SEPARATION, axes=AXES)
    left, right = explorer.panels(DISTRIBUTIONS, CURVE, widths=(1.3, 1))
    _draw_groups(explorer, left)
    _draw_curve(explorer, switched_square(explorer, right))
    two_by_two(explorer)
    explorer.say(f"A model of {PATIENTS} diseased and {PATIENTS} non-diseased patients.")
    explorer.say(lambda threshold: f"A score of {threshold} or more is called positive.")
    return explorer


@styled
def trade_off() -> Explorer:
    """Sensitivity and specificity against the threshold."""
    explorer = Explorer(
        "Sensitivity and specificity against the threshold", threshold=THRESHOLD, separation=SEPARATION
    )
    left, right = explorer.panels(
        DISTRIBUTIONS, "As the threshold rises, sensitivity falls to 0% and specificity climbs to 100%."
    )
    _draw_groups(explorer, left)
    explorer.derive(found=lambda separation: 100 * rates(SCORES, separation)[1])
    cleared = 100 - 100 * rates(SCORES, 0)[0]
    right.set(xlim=(0, 100), ylim=(-2, 112), xlabel="Threshold (points)", ylabel="Called rightly (%)")
    explorer.line(right, lambda found: (SCORES, found), color=DISEASED)
    right.plot(SCORES, cleared, color=NON_DISEASED, linestyle="--")
    right.text(2, 104, "Sensitivity", color=DISEASED, fontweight="bold")
    right.text(99, 104, "Specificity", color=NON_DISEASED, fontweight="bold", ha="right")
    explorer.line(right, lambda threshold: (threshold, [0, 100]), color=INK, linewidth=1)
    explorer.drag(right, lambda threshold: (threshold, 50), "threshold", upright=True)
    explorer.points(right, lambda threshold, found: (threshold, found[threshold]), color=DISEASED)
    explorer.points(right, lambda threshold: (threshold, cleared[threshold]), color=NON_DISEASED, marker="s")
    two_by_two(explorer)
    return explorer


@styled
def two_readers() -> Explorer:
    """An over-reader stays put while an under-reader changes threshold, or skill."""
    explorer = Explorer(
        "An over-reader and an under-reader",
        threshold=Slider("Reader B's threshold", range(101), "{} points", start=UNDER_READER),
        separation=Slider("Reader B's separation (skill)", range(36), "{} points", start=USUAL_SEPARATION),
    )
    left, right = explorer.panels(
        f"Reader B. {DISTRIBUTIONS}",
        "Each reader's ROC curve and point. With equal skill they share a curve.",
        widths=(1.3, 1),
    )
    _draw_groups(explorer, left)
    left.set_xlabel("How abnormal the film looks to reader B (points)")
    first = rates(OVER_READER, USUAL_SEPARATION)
    square(right).plot(*rates(SCORES, USUAL_SEPARATION), color=MUTED, linestyle=":")
    right.plot(*first, "s", color=MUTED, markerfacecolor="white", markersize=9)
    right.text(first[0] - 0.1, first[1] + 0.02, "A", fontweight="bold")
    _draw_curve(explorer, right)
    explorer.derive(second=rates)
    explorer.text(
        right, lambda second: (second[0] + 0.04, max(second[1] - 0.08, 0.02)), "B", fontweight="bold"
    )
    explorer.table(
        ["", "Sensitivity", "Specificity"],
        ["Reader A", "Reader B"],
        lambda second: [[f"{y:.0%}", f"{1 - x:.0%}"] for x, y in (first, second)],
    )

    def verdict(separation: int) -> str:
        if separation == USUAL_SEPARATION:
            return "The readers are on the same curve: they are equally skilled."
        side, skill = ("above", "more") if separation > USUAL_SEPARATION else ("below", "less")
        return f"B's curve (solid) lies {side} A's (dotted): B is {skill} skilled, whatever the threshold."

    explorer.say(verdict)
    return explorer


@styled
def two_histories() -> Explorer:
    """One film, and what a threshold does to 1,000 patients with each of two histories."""
    explorer = Explorer("One film, two histories", history=Switch("History", HISTORIES), threshold=THRESHOLD)
    left, right = explorer.panels(
        f"{DISTRIBUTIONS} A triangle marks this film, at {THIS_FILM} points.",
        "Bars of the missed lesions and the false alarms among 1,000 patients with this history.",
        widths=(1.5, 1),
    )
    explorer.derive(separation=USUAL_SEPARATION)
    _draw_groups(
        explorer, left, lambda history, cut, separation: outcomes(cut, separation, history, 1000 - history)
    )
    left.plot(THIS_FILM, 0, "^", color=INK, markerfacecolor="white", markersize=8, zorder=5)
    pointer = {"arrowstyle": "-", "linewidth": 0.6, "shrinkB": 5}
    left.annotate("This film", (THIS_FILM, 0), (76, -0.45), arrowprops=pointer)
    right.set(xlim=(-0.6, 1.6), ylim=(0, 1100), ylabel="Per 1,000 patients with this history")
    right.set_xticks([0, 1], ["Missed", "False alarms"])
    labelled_bar(explorer, right, 0, lambda counts: counts.fn, "{}", **shading(DISEASED, wrong=True))
    labelled_bar(explorer, right, 1, lambda counts: counts.fp, "{}", **shading(NON_DISEASED, wrong=True))
    explorer.say(lambda cut: f"This film is reported as {'abnormal' if cut <= THIS_FILM else 'normal'}.")
    explorer.say(lambda history: f"Of 1,000 patients with this history, {history} have a lesion.")
    explorer.say(lambda counts: f"You miss {counts.fn} of them, and raise {count(counts.fp, 'false alarm')}.")
    return explorer

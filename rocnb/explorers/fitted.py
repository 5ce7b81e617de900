"""Lesson 6: three ways to finish a curve beyond its last operating point, and how they disagree."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr, ndtri

from rocnb.explorers.controls import Slider, Switch
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import bell
from rocnb.explorers.pieces import RING, STEPS, bars, roc_points, shading, under
from rocnb.explorers.rules import Rule
from rocnb.plots.square import PERCENT, square
from rocnb.plots.style import DISEASED, INK, MUTED, NON_DISEASED, styled
from rocnb.reading.examples import example
from rocnb.stats.binormal import Binormal
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Floats
from rocnb.stats.extrapolation import extrapolated_share
from rocnb.stats.fit import fit
from rocnb.study import Study
from rocnb.text import count, number, percent

LINES: dict[str, dict[str, Any]] = {
    "Straight line": {"color": INK, "linestyle": ":"},
    "Binormal fit": {"color": "#AA4499", "linestyle": "--"},
    "Proper fit": {"color": "#009E73", "linestyle": "-."},
}
# One model reader can see about two lesions in three. No fit assumes this, so none wins by construction.
VISIBLE, SEPARATION = 0.65, 2.6
TRUE_AUC = VISIBLE * ndtr(SEPARATION / np.sqrt(2)) + (1 - VISIBLE) / 2
LAST_POINTS = np.array([2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 50]) / 100


class Finished(NamedTuple):
    """A whole curve. Everything is nan where the model cannot be fitted."""

    auc: float
    extrapolated_share: float
    sensitivity: Callable[[Floats], Floats]  # at false-positive rates


def finish(curve: Curve) -> dict[str, Finished]:
    """The empirical curve and both fits, under the names in `LINES`."""
    found = [Finished(curve.area, extrapolated_share(curve), lambda x: curve.sensitivity_at(1 - x))]
    for one in (fit(curve, "binormal"), fit(curve, "proper")):
        sensitivity = one.shape.sensitivity if one.shape else lambda x: x * np.nan
        found.append(Finished(one.auc, one.extrapolated_share, sensitivity))
    return dict(zip(LINES, found, strict=True))


def through(false_positive_rate: Floats, sensitivity: Floats) -> Curve:
    """The rating table of a model reader who has these operating points, strictest first."""
    cases = 100_000  # so many that rounding to whole cases does not make the fits jitter
    well, ill = (np.diff(np.round(cases * np.r_[0, x, 1])) for x in (false_positive_rate, sensitivity))
    return Curve.from_counts(diseased=ill[::-1], non_diseased=well[::-1])


def ratings(last: float) -> Curve:
    """The four operating points of the reader who sees `VISIBLE`, the last at this false-positive rate."""
    rate = last * np.array([0.1, 0.3, 0.6, 1])
    return through(rate, VISIBLE * ndtr(SEPARATION + ndtri(rate)) + (1 - VISIBLE) * rate)


def _observed(explorer: Explorer, ax: Axes, curve: Rule, finished: Rule) -> None:
    """A curve's points, with a ring round the last, and a table of its areas. It derives both rules."""
    explorer.derive(curve=curve, finished=finished)
    explorer.points(square(ax), lambda curve: roc_points(curve)[:, 1:-1], color=INK, markersize=3.5)
    explorer.points(ax, lambda curve: curve.last_point, **RING)
    explorer.table(
        ["", *LINES],
        ["AUC", "Share of it beyond the last point"],
        lambda finished: [
            ["no fit" if np.isnan(one.auc) else number(one.auc, 2) for one in finished.values()],
            [percent(one.extrapolated_share, 0) for one in finished.values()],
        ],
    )


def _all_finished(explorer: Explorer, ax: Axes, curve: Rule) -> None:
    """The same, with the curve finished in every way."""
    _observed(explorer, ax, curve, finish)
    for name, style in LINES.items():
        explorer.line(ax, lambda finished: (STEPS, finished[name].sensitivity(STEPS)), label=name, **style)
    ax.legend(loc="lower right")


@styled
def last_point() -> Explorer:
    """Move one reader's last operating point, after Gur, Bandos and Rockette (2008), and see AUCs move."""
    explorer = Explorer(
        "One reader, one skill, three AUCs",
        last=Slider("False-positive rate at the last point", LAST_POINTS, "{:.0%}", start=0.05),
        fit=Switch("Finish the curve by", list(LINES)),
    )
    left, right = explorer.panels(
        "An ROC curve, solid through four measured points and dashed beyond the last, over a hatched area.",
        "The AUC by each method against the place of the last point. They draw together as it moves right.",
        widths=(1, 1.15),
    )
    every = {last: finish(ratings(last)) for last in LAST_POINTS}
    _observed(explorer, left, ratings, lambda last: every[last])
    explorer.derive(chosen=lambda finished, fit: finished[fit], beyond=lambda last: last + (1 - last) * STEPS)
    hatched: dict[str, Any] = {"facecolor": "none", "edgecolor": "#B5B5B5", "hatch": "////", "zorder": 0.5}
    explorer.area(left, lambda beyond, chosen: under(beyond, chosen.sensitivity(beyond)), **hatched)
    explorer.line(left, lambda last, chosen: (last * STEPS, chosen.sensitivity(last * STEPS)), color=INK)
    explorer.line(
        left, lambda beyond, chosen: (beyond, chosen.sensitivity(beyond)), color=INK, linestyle="--"
    )
    left.text(0.98, 0.04, "Hatched: no data", ha="right", bbox={"color": "white", "pad": 2})

    right.set(xlim=(0, 0.52), ylim=(0.65, 0.92), xlabel="False-positive rate at the last point", ylabel="AUC")
    right.xaxis.set_major_formatter(PERCENT)
    right.axhline(TRUE_AUC, color=MUTED, linewidth=0.6, label="True AUC")
    for name, style in LINES.items():
        right.plot(LAST_POINTS, [finished[name].auc for finished in every.values()], label=name, **style)
    right.legend(loc="lower right")
    explorer.points(right, lambda last, chosen: (last, chosen.auc), "last", color=INK)
    explorer.drag(left, lambda curve: curve.last_point, "last")
    explorer.say(
        lambda curve, last: (
            f"The last point has sensitivity {curve.last_point[1]:.0%} and specificity {1 - last:.0%}."
            f" This reader is invented, and their skill never changes: the true AUC is {TRUE_AUC:.2f}."
        )
    )
    return explorer


@styled
def hook() -> Explorer:
    """Spread out the scores of the diseased, and watch the binormal curve grow a hook."""
    wider = Slider("Spread of the diseased scores", np.arange(4, 17) / 4, "{:g} × as wide")
    explorer = Explorer("How a curve gets a hook", spread=wider)
    left, right = explorer.panels(
        "Two bell curves of scores. When the diseased one is wider, it is the higher of the two at the far"
        " left.",
        "Three curves finished from four points. The binormal one can end beneath the chance line.",
        widths=(1.15, 1),
    )
    rates, scores = np.array([0.01, 0.04, 0.1, 0.2]), np.linspace(-7, 10, 171)
    # The diseased scores are moved as they are spread, so that the last point stays at 60% sensitivity.
    explorer.derive(model=lambda spread: Binormal(ndtri(0.6) - ndtri(rates[-1]) / spread, 1 / spread))
    left.set(xlim=scores[[0, -1]], ylim=(0, 1.25), yticks=[], ylabel="Share of the group")
    left.set_xticks([-4.5, 7.5], ["Looks very normal", "Looks very abnormal"])
    left.set_xlabel("The hidden score that the binormal model assumes")
    left.plot(*bell(0, 1, 1, scores), color=NON_DISEASED, linestyle="--", label="Non-diseased")
    diseased = {"color": DISEASED, "label": "Diseased"}
    explorer.line(left, lambda model, spread: bell(model.a * spread, spread, 1 / spread, scores), **diseased)
    left.legend(loc="upper right")
    _all_finished(explorer, right, lambda model: through(rates, model.sensitivity(rates)))

    def crossing(model: Binormal) -> str:
        if np.isnan(model.hook):
            return "There is no hook to be seen."
        rate = ndtr(model.a / (1 - model.b))
        return f"Past a false-positive rate of {rate:.0%}, the binormal curve is worse than guessing."

    explorer.say(crossing)
    explorer.say("This reader is invented, and the ringed last point never moves.")
    return explorer


@styled
def piled_scores() -> Explorer:
    """Step through ten readers who score most cases zero, after Halligan, Altman and Mallett (2015)."""
    study = cast(Study, example("simulated-colonography"))
    curves = [Curve.from_scores(*study.reads("unaided", reader)[1:]) for reader in study.readers]
    explorer = Explorer(
        "Scores piled at zero", reader=Slider("Reader", range(1, len(curves) + 1), "number {}")
    )
    left, right = explorer.panels(
        "One reader's scores, with polyps above the axis and without below. The bars at zero are by far the"
        " tallest.",
        "The reader's operating points, crowded against the left edge, and three ways of finishing the"
        " curve.",
        widths=(1.15, 1),
    )

    def histogram(scores: Floats, patients: Floats) -> tuple[Floats, Floats]:
        edges = np.arange(-9.5, 101, 10)  # zero has a bar of its own; the others hold 1 to 10, and so on
        return bars(edges[1:] - 5.5, np.histogram(scores, edges, weights=patients)[0], width=8)

    def pile(curve: Curve) -> str:
        zeros, alarms = curve.diseased[0] + curve.non_diseased[0], count(curve.fp[-2], "false positive")
        return f"This reader scored {zeros} of {len(study.truth)} patients zero, and had {alarms}."

    _all_finished(explorer, right, lambda reader: curves[reader - 1])
    left.set(xlim=(-12, 102), ylim=(-52, 52), xlabel="Confidence that there is a polyp", ylabel="Patients")
    left.set_xticks([-5, 20, 40, 60, 80, 100], ["0", "20", "40", "60", "80", "100"])
    left.yaxis.set_major_formatter(lambda value, _: f"{abs(value):.0f}")
    left.axhline(0, color=INK, linewidth=0.7)
    explorer.area(left, lambda curve: histogram(curve.scores, curve.diseased), **shading(DISEASED))
    explorer.area(left, lambda curve: histogram(curve.scores, -curve.non_diseased), **shading(NON_DISEASED))
    left.text(100, 42, "With polyps", color=DISEASED, fontweight="bold", ha="right")
    left.text(100, -46, "Without polyps", color=NON_DISEASED, fontweight="bold", ha="right")
    explorer.say(pile)
    explorer.say("Simulated data.")
    return explorer

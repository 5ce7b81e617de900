"""Lesson 4: choosing a cut-off, and how well the choice lasts."""

from typing import Any, NamedTuple

import numpy as np

from rocnb.explorers import film
from rocnb.explorers.controls import Slider, Switch
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.normal import SCORES
from rocnb.explorers.outcomes import CURVE, DISTRIBUTIONS, operating_point, rating_outcomes, two_by_two
from rocnb.explorers.pieces import RING, bars, roc_points
from rocnb.explorers.reconstructions import ZERO_TO_FOURTEEN as TEST
from rocnb.plots.square import square
from rocnb.plots.style import DISEASED, FAINT, INK, MUTED, styled
from rocnb.stats import cutoffs
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Floats, Ints
from rocnb.text import listing, number

CUTOFFS = np.arange(16)  # the last calls nobody positive
ALARMS, SENSITIVITY = roc_points(TEST)[:, ::-1]  # at each of them
WEIGHTS = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
PREVALENCES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
STUDIES = 100


@styled
def cut_off() -> Explorer:
    """Every cut-off of the 0–14 test, with Youden's index and the distance from the corner."""
    called = Slider("Call positive", CUTOFFS, lambda c: f"{c} or more" if c <= 14 else "nobody", start=9)
    explorer = Explorer("The 0–14 test", cutoff=called)
    left, right = explorer.panels(
        DISTRIBUTIONS,
        f"{CURVE} Lines show its height above the diagonal and its distance from the corner.",
        widths=(1.3, 1),
    )
    rating_outcomes(explorer, left, TEST, "Score")
    explorer.derive(x=lambda cutoff: ALARMS[cutoff], y=lambda cutoff: SENSITIVITY[cutoff])
    square(right).plot(ALARMS, SENSITIVITY, color=INK, marker="o", markersize=2.5, linewidth=1)
    explorer.line(right, lambda x, y: (x, [x, y]), color=DISEASED, linewidth=2, label="Youden's index")
    explorer.line(right, lambda x, y: ([0, x], [1, y]), color=MUTED, linestyle=":", label="To the corner")
    explorer.points(right, operating_point, "cutoff", color=INK)
    right.legend(loc="lower right")
    two_by_two(explorer, digits=1)
    explorer.say(lambda x, y: f"Youden's index is {y - x:.3f}.")
    explorer.say(lambda x, y: f"The distance to the corner is {np.hypot(x, 1 - y):.3f}.")
    explorer.say("The scores are a reconstruction.")
    return explorer


@styled
def costs() -> Explorer:
    """The cut-off that does least harm, given the prevalence and what a miss costs."""
    explorer = Explorer(
        "The cut-off that does least harm",
        weight=Slider("One miss is as bad as", WEIGHTS, _false_alarms, start=1),
        prevalence=Slider("Prevalence", PREVALENCES, "{:.0%}", start=0.5),
        cutoff=Slider("Your own cut-off", CUTOFFS[:-1], "{} or more", start=9),
    )
    left, right = explorer.panels(
        "Bars of the total harm at each cut-off, with an arrow over the lowest and your own shaded.",
        "The ROC curve, with your cut-off and the best one marked. A line of equal harm touches the best.",
        widths=(1.3, 1),
    )

    def harm(weight: float, prevalence: float) -> Floats:
        total = weight * prevalence * (1 - SENSITIVITY) + (1 - prevalence) * ALARMS
        return 100 * total / total.max()

    def best(weight: float, prevalence: float) -> Ints:
        return np.sort(CUTOFFS[::-1][cutoffs.best(TEST, cutoffs.cost_weighted(weight, prevalence))])

    def equal_harm(weight: float, prevalence: float, best: Ints) -> tuple[Floats, Floats]:
        angle, along = np.arctan2(1 - prevalence, weight * prevalence), np.array([-1.5, 1.5])
        return ALARMS[best[0]] + along * np.cos(angle), SENSITIVITY[best[0]] + along * np.sin(angle)

    def mistakes(weight: float, prevalence: float, cutoff: int, best: Ints) -> list[list[str]]:
        rows = []
        for one in cutoff, best[0]:
            missed, alarms = 1e5 * prevalence * (1 - SENSITIVITY[one]), 1e5 * (1 - prevalence) * ALARMS[one]
            rows.append([str(one), *(f"{n:,.0f}" for n in (missed, alarms, weight * missed + alarms))])
        return rows

    explorer.derive(harm=harm, best=best)
    left.set(xlim=(-0.7, 14.7), ylim=(0, 112), xticks=TEST.scores)
    left.set(xlabel="Cut-off (positive from this score)", ylabel="Total harm (% of the worst choice)")
    grey: dict[str, Any] = {"facecolor": FAINT, "edgecolor": MUTED, "linewidth": 0.5}
    explorer.area(left, lambda harm: bars(CUTOFFS[:-1], harm[:-1]), **grey)
    explorer.area(left, lambda harm, cutoff: bars(cutoff, harm[cutoff]), facecolor=MUTED)
    explorer.line(left, lambda cutoff: (cutoff, [0, 106]), color=INK, linewidth=1.6)
    explorer.drag(left, lambda cutoff: (cutoff, 104), "cutoff", upright=True)
    least: dict[str, Any] = {"color": DISEASED, "marker": "v", "markersize": 7, "label": "Least harm"}
    explorer.points(left, lambda best, harm: (best, harm.min() + 6), **least)
    square(right).plot(ALARMS, SENSITIVITY, color=INK, marker="o", markersize=2.5, linewidth=1)
    explorer.line(right, equal_harm, color=DISEASED, linestyle="--", linewidth=1, label="Equal harm")
    explorer.points(right, lambda best: (ALARMS[best], SENSITIVITY[best]), **least)
    yours = {"color": INK, "markersize": 5, "label": "Your own cut-off"}
    explorer.points(right, lambda cutoff: (ALARMS[cutoff], SENSITIVITY[cutoff]), "cutoff", **yours)
    right.legend(loc="lower right")
    columns = ["In 100,000", "Cut-off", "Missed", "False alarms", "Harm"]
    explorer.table(columns, ["Your own", "The best"], mistakes)
    explorer.say(
        lambda best: f"The cut-off that does least harm is {listing(map(str, best), word='or, equally,')}."
    )
    return explorer


def _false_alarms(weight: float) -> str:
    return f"{weight:,g} false alarms" if weight > 1 else f"{weight:g} false alarm"


class Sample(NamedTuple):
    """A simulated study, and the false-positive rate and sensitivity of the cut-off that it chose."""

    curve: Curve
    cutoff: float
    seen: Floats  # in the study
    true: Floats  # in the population

    @property
    def optimism(self) -> float:
        """How far the study overstated Youden's index."""
        alarms, sensitivity = self.seen - self.true
        return sensitivity - alarms


def simulated_studies(size: int) -> list[Sample]:
    """Studies of lesson 1's model, with whole-number scores, each choosing by Youden's index."""
    truth, rng = np.arange(2 * size) < size, np.random.default_rng(size)
    samples = []
    for _ in range(STUDIES):
        scores = rng.normal(film.CENTRE + film.USUAL_SEPARATION * truth, film.SPREAD).round()
        curve = Curve.from_scores(truth, scores)
        best = cutoffs.best(curve, cutoffs.youden)[0]
        true = film.rates(curve.cutoffs[best] - 0.5, film.USUAL_SEPARATION)
        samples.append(Sample(curve, curve.cutoffs[best], roc_points(curve)[:, best], true))
    return samples


@styled
def fresh_sample() -> Explorer:
    """What each study's best cut-off promised, and what it delivers in new patients."""
    explorer = Explorer(
        "The same cut-off in new patients",
        study=Slider("Simulated study", range(1, STUDIES + 1), lambda i: f"{i} of {STUDIES}"),
        size=Switch("Patients in each study", {f"{n} + {n}": n for n in (15, 40, 400)}, start=40),
    )
    left, right = explorer.panels(
        "One study's ROC curve and the true curve. A line joins the study's best point to the same"
        " cut-off's true point.",
        "For every study, the cut-off chosen and how far it overstated Youden's index. Most lie above zero.",
    )
    explorer.derive(
        samples=simulated_studies,
        sample=lambda samples, study: samples[study - 1],
        chosen=lambda samples: [one.cutoff for one in samples],
        optimism=lambda samples: [one.optimism for one in samples],
    )
    square(left).plot(*film.rates(SCORES, film.USUAL_SEPARATION), color=MUTED, linestyle=":")
    explorer.line(left, lambda sample: roc_points(sample.curve), color=INK, linewidth=1)
    explorer.line(left, lambda sample: np.c_[sample.seen, sample.true], color=DISEASED, linewidth=1)
    explorer.points(left, lambda sample: sample.seen, color=INK, label="In the study")
    explorer.points(left, lambda sample: sample.true, color=DISEASED, marker="s", label="In new patients")
    left.legend(loc="lower right")

    right.set(xlim=(26, 62), xlabel="Cut-off that the study chose")
    right.set(ylim=(-0.25, 0.45), ylabel="Youden's index: study − new patients")
    right.axhline(0, color=INK, linewidth=0.7)
    right.text(26.7, 0.41, "Study too hopeful", color=MUTED)
    right.text(26.7, -0.23, "Study too gloomy", color=MUTED)
    faint = {"color": MUTED, "markersize": 3, "alpha": 0.6, "markeredgewidth": 0}
    explorer.points(right, lambda chosen, optimism: (chosen, optimism), **faint)
    explorer.points(right, lambda sample: (sample.cutoff, sample.optimism), **RING)
    explorer.table(
        ["", "Sensitivity", "Specificity", "Youden's index"],
        ["In the study", "In new patients"],
        lambda sample: [
            [f"{y:.0%}", f"{1 - x:.0%}", number(y - x, 2)] for x, y in (sample.seen, sample.true)
        ],
    )
    explorer.say(
        lambda sample, chosen, optimism: (
            f"This study chose a cut-off of {sample.cutoff:.0f}."
            f" The {STUDIES} studies chose cut-offs from {min(chosen):.0f} to {max(chosen):.0f},"
            f" and overstated Youden's index by {number(sum(optimism) / STUDIES, 2)} on average."
        )
    )
    return explorer

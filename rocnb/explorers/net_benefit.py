"""Net benefit as the weight and the prevalence move, after Halligan, Altman and Mallett (2015)."""

from numbers import Real
from typing import cast

import numpy as np
from matplotlib.axes import Axes

from rocnb.analysis.net_benefit import net_benefit as analyse
from rocnb.errors import InputError
from rocnb.explorers.controls import Slider
from rocnb.explorers.explorer import Explorer
from rocnb.plots.labels import label
from rocnb.plots.net_benefit import Band, verdict_map, weight_axis
from rocnb.plots.style import INK, MUTED, styled
from rocnb.reading.examples import example
from rocnb.stats.estimate import Floats
from rocnb.stats.net_benefit import Tradeoff, break_even_weight, exchange_rate
from rocnb.study import Study, find
from rocnb.text import ci, number, share, weight_text

WEIGHTS = (
    *(0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70),
    *(100, 150, 200, 300, 500, 700, 1000, 1500, 2250),
)
PERCENTS = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90)
_ROUNDING = 1e-12
TESTED = 100_000  # so many that even a rare disease gives whole patients

FOUND = "Diseased patients found"
CURVE = "Net benefit against the weight W, at the current prevalence, with a dot at the current weight."
MAP = "A map over weight and prevalence of where each test is better, with a dot at the current position."


@styled
def net_benefit(
    study: Study | None = None,
    *,
    test: str | None = None,
    changes: tuple[float, float] | None = None,
    weight: float = 3,
    prevalence: float = 0.5,
    level: float = 0.95,
    fixed: str | None = None,
) -> Explorer:
    """Move the weight and the prevalence, and see which test wins and what it means for patients.

    It shows a study's `test`, or else its second, against its reference; or bare `changes` in sensitivity and
    specificity, which have no interval; or, given neither, a reconstruction of Halligan's study.
    """
    numbers = isinstance(weight, Real) and isinstance(prevalence, Real)
    if not (numbers and 0 < weight < np.inf and 0 < prevalence < 1):
        raise InputError(
            "Start from a weight above 0, such as 3, and a prevalence between 0 and 1, such as 0.25."
        )
    if changes is not None:
        if study is not None or test is not None:
            raise InputError("Give either a study or the changes in sensitivity and specificity, not both.")
        if level != 0.95 or fixed is not None:
            raise InputError("Bare changes have no interval, so `level` and `fixed` do not apply to them.")
        return _printed(changes, weight, prevalence)
    shown = cast(Study, example("reconstructed-net-benefit")) if study is None else study
    results = analyse(shown, level=level, fixed=fixed)
    reference, *others = results.study.tests
    new = others[0] if test is None else find(test, tuple(others), "new test")
    found = "Patients with polyps found" if study is None else FOUND
    explorer = of_tradeoff(results.tradeoffs[new], new, reference, weight, prevalence, found, TESTED)
    if study is None:
        explorer.say("These are reconstructed data, made to match Halligan’s printed result.")
    return explorer


@styled
def of_tradeoff(
    trade: Tradeoff,
    new: str,
    reference: str,
    weight: float,
    prevalence: float,
    found: str = FOUND,
    tested: int = 1000,
) -> Explorer:
    """The explorer for an analysis that has already been run. A report's counts 1,000, as its tables do."""
    explorer = _explorer(trade.band, tuple(trade.changes), (new, reference), weight, prevalence, trade.level)
    before, after, cleared_before, cleared_after = trade.performance.means

    def patients(prevalence: float) -> list[list[str]]:
        ill, well = tested * prevalence, tested * (1 - prevalence)
        pairs = (ill * before, ill * after), (well * (1 - cleared_before), well * (1 - cleared_after))
        return [_people(a, b, whole=tested == TESTED) for a, b in pairs]

    explorer.table([f"Per {tested:,} patients", reference, new, "Change"], [found, "False alarms"], patients)
    return explorer


def _printed(changes: tuple[float, float], weight: float, prevalence: float) -> Explorer:
    pair = np.array(changes, dtype=object)
    if pair.shape != (2,) or not all(isinstance(x, Real) and abs(float(x)) <= 1 for x in pair):
        raise InputError(
            "Give the changes in sensitivity and specificity as proportions, such as (0.07, -0.025)."
        )
    sensitivity, specificity = changes

    def band(rate: Floats) -> tuple[Floats, Floats, Floats]:
        return (sensitivity + specificity * rate,) * 3

    def patients(prevalence: float) -> list[list[str]]:
        counts = sensitivity * prevalence, -specificity * (1 - prevalence)
        return [[number(TESTED * count, 0, signed=True)] for count in counts]

    explorer = _explorer(band, changes, ("the new test", "the old test"), weight, prevalence, None)
    explorer.table([f"Per {TESTED:,} patients", "Change"], [FOUND, "False alarms"], patients)
    explorer.say("These printed numbers have no interval, so chance is not allowed for.")
    return explorer


def _explorer(
    band: Band,
    changes: tuple[float, ...],
    tests: tuple[str, str],
    weight: float,
    prevalence: float,
    level: float | None,
) -> Explorer:
    new, reference = tests
    weights = sorted({*WEIGHTS, weight})
    prevalences = sorted({round(x / 100, 9) for x in PERCENTS} | {prevalence})
    explorer = Explorer(
        "Net benefit",
        weight=Slider("False alarms worth one more true positive (W)", weights, "{:,g}", start=weight),
        prevalence=Slider("Prevalence", prevalences, share, start=prevalence),
    )
    left, right = explorer.panels(CURVE, MAP)
    explorer.derive(benefit=lambda weight, prevalence: band(exchange_rate(weight, prevalence)))
    _curve(explorer, left, band, weight)
    left.set_ylabel(f"Net benefit of {label(new, 16, [reference], lines=1)}")
    verdict_map(right, band, tests)
    weight_axis(right, weight)
    right.set_ylim(prevalences[0], prevalences[-1])
    explorer.points(
        right,
        lambda weight, prevalence: (weight, prevalence),
        "weight",
        "prevalence",
        color=INK,
        clip_on=False,
    )

    def verdict(benefit: Floats) -> str:
        value, low, high = benefit
        interval = f" ({ci(level)} {number(low)} to {number(high)})" if level else ""
        if low > _ROUNDING:
            outcome = f"{new} is better"
        elif high < -_ROUNDING:
            outcome = f"{reference} is better"
        else:
            outcome = "the data cannot tell which test is better" if level else "the two break even"
        return f"Net benefit {number(value, signed=True)}{interval}: {outcome}."

    def balance(prevalence: float) -> str:
        if not any(changes):
            return "The two have the same sensitivity and specificity, so neither gains from any W."
        even = break_even_weight(*changes, prevalence=prevalence)
        if np.isnan(even):
            return "There is no break-even weight, since one test is at least as good on both counts."
        return f"The two break even at W = {weight_text(even)}."

    explorer.say(verdict)
    explorer.say(balance)
    return explorer


def _curve(explorer: Explorer, ax: Axes, band: Band, start: float) -> None:
    """Net benefit against the weight, with a dot at the derived value `benefit`."""
    weights = np.geomspace(*weight_axis(ax, start), 90)
    reach = max(2 * float(np.abs(band(np.array(0.0))).max()), 0.05)
    ax.axhline(0, color=MUTED, linewidth=0.7)
    ax.set_ylim(-1.04 * reach, 1.04 * reach)
    explorer.derive(
        lines=lambda prevalence: np.clip(band(exchange_rate(weights, prevalence)), -3 * reach, 3 * reach),
        height=lambda benefit: np.clip(benefit[0], -reach, reach),
        off_scale=lambda benefit, height: np.sign(benefit[0] - height),
    )
    around = np.r_[weights, weights[::-1]]
    explorer.area(ax, lambda lines: (around, np.r_[lines[1], lines[2, ::-1]]), facecolor=INK, alpha=0.13)
    explorer.line(ax, lambda lines: (weights, lines[0]), color=INK)
    explorer.drag(ax, lambda weight, height: (weight, height), "weight", upright=True)
    # A value off the scale becomes an arrowhead, since a dot at the edge would be read as that value.
    for side, marker in ((-1, "v"), (0, "o"), (1, "^")):
        explorer.derive(shown=lambda height, off_scale: height if off_scale == side else np.nan)
        explorer.points(ax, lambda weight, shown: (weight, shown), color=INK, marker=marker, clip_on=False)


def _people(before: float, after: float, *, whole: bool) -> list[str]:
    """A row of the table, with the same decimals throughout so that it adds up."""
    change = round(after) - round(before) if whole else after - before
    digits = 0 if whole else 2 if 0 < abs(change) < 1 else 1
    return [number(before, digits), number(after, digits), number(change, digits, signed=True)]

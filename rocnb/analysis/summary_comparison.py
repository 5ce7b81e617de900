"""The tests of a review, compared in pairs: in all their studies, and in those that used both."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from math import inf, nan

import numpy as np

from rocnb.analysis.comparisons import contrasts, with_holm
from rocnb.analysis.pooling import Tables, proportion
from rocnb.analysis.results import RATES, Row, row
from rocnb.stats.estimate import Estimate
from rocnb.stats.glmm import Arguments
from rocnb.stats.notes import Note
from rocnb.stats.two_summaries import COVARIATE, FEWEST_PAIRS, TwoTests, chosen_first, homogeneity
from rocnb.text import Versus

ALL, BOTH = "all", "both tests"  # the `studies` setting
WITH_T = Note(
    "t distribution",
    detail="A comparison used t, with one degree of freedom fewer than the less studied test had studies.",
)
WITH_NORMAL = Note("normal distribution")
_UNBOUNDED = "every study of one test is at 0% or 100%, so the logit is infinite"
_EQUAL = {"summary point": (0, 1), "sensitivity": (0,), "specificity": (1,)}


def compare_summaries(tables: Mapping[str, Tables], level: float, conventional: bool) -> Iterator[Row]:
    """`tables` holds each test that has a summary, the reference first."""
    found: dict[str, list[Row]] = {ALL: [], BOTH: []}
    for pair in contrasts(tuple(tables)):
        sides = [tables[test] for test in pair]
        found[ALL] += _compared(pair, sides, ALL, level, conventional)
        both = in_both(*sides)
        if FEWEST_PAIRS <= len(both) < max(len(side.names) for side in sides):
            paired = [side.only(both) for side in sides]
            found[BOTH] += _compared(pair, paired, BOTH, level, conventional)
    differences = [f"summary_{name}" for name in RATES]
    for rows in found.values():
        yield from with_holm(one for one in rows if one.is_difference and one.measure in differences)
        yield from (one for one in rows if not (one.is_difference and one.measure in differences))


def in_both(new: Tables, reference: Tables) -> list[str]:
    """The studies that used both tests."""
    others = set(reference.names)
    return [name for name in new.names if name in others]


def _compared(
    pair: Versus, sides: list[Tables], studies: str, level: float, conventional: bool
) -> Iterator[Row]:
    """The quoted row of each quantity comes first; then the two structures as lme4 gives them."""
    both = in_both(*sides)
    alike = Estimate.missing(f"fewer than {FEWEST_PAIRS} studies used both tests")
    if len(both) >= FEWEST_PAIRS:
        paired = [side.only(both) for side in sides]
        alike = homogeneity(
            np.array([one.positive for one in paired]), np.array([one.total for one in paired])
        )
    parts = [Arguments(side.positive, side.total, side.group) for side in sides]
    study = np.unique([*sides[0].names, *sides[1].names], return_inverse=True)[1]
    separate = TwoTests.separate(parts, [side.fit for side in sides])
    models = chosen_first(separate, TwoTests.shared(parts, study), alike)
    ways = [(models[0], WITH_T), *((model, WITH_NORMAL) for model in models)]
    if conventional:
        ways[:2] = ways[1::-1]

    sizes = np.zeros((study.max() + 1, 2), dtype=int)  # a study's cases count once
    np.maximum.at(sizes, study, np.vstack([side.total for side in sides]))
    of_pair = partial(row, n=sizes.sum(), test=pair, studies=studies)
    finite, counts = (
        [bool(np.isfinite(own).all()) for own in separate.mean.T],
        [len(side.names) for side in sides],
    )
    for (which, name), (model, spread) in product(enumerate(RATES), ways):
        notes = COVARIATE, model.structure, spread
        for logit, measure in ((False, f"summary_{name}"), (True, f"{name}_log_odds_ratio")):
            change = Estimate(nan).noting(_UNBOUNDED)
            if finite[which]:
                df = min(counts) - 1 if spread is WITH_T else inf
                change = model.difference(which, level=level, df=df, logit=logit).noting(*notes)
            yield of_pair(measure, change if logit else change.clipped(-1, 1), n=sizes[:, which].sum())
        for side, (test, other) in enumerate((pair, pair[::-1])):
            own = model.summary(side, level=level, df=counts[side] - 1 if spread is WITH_T else inf)
            n = int(sides[side].cases[0, which])
            value = proportion(own, which, n).noting(*notes)
            yield row(f"summary_{name}", value, n=n, test=test, studies=studies, compared_with=other)
    for (of, equal), model in product(_EQUAL.items(), models):
        ratio = model.likelihood_ratio(equal) if all(finite) else Estimate.missing(_UNBOUNDED)
        yield of_pair("global_test", ratio.noting(model.structure), of=of)
    yield from (of_pair("aic", Estimate(model.aic).noting(model.structure)) for model in models)
    yield of_pair("homogeneity_test", alike)

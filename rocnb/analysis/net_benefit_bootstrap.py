"""Halligan, Altman and Mallett's (2015) bootstrap interval for the net benefit in a reader study."""

from math import nan

import numpy as np

from rocnb.stats.estimate import Estimate, Floats
from rocnb.stats.fingerprints import fingerprints
from rocnb.stats.net_benefit import Tradeoff
from rocnb.stats.resample import case_weights, draws, percentile
from rocnb.study import Study

_MOST_READS_RESAMPLED = 250_000


def bootstrap(pair: Study, rate: float, trade: Tradeoff, resamples: int, seed: int) -> Estimate:
    """The paper's percentile interval, from resampling whichever of readers and cases are random."""
    over = {"none": "readers and cases", "readers": "cases", "cases": "readers"}[trade.fixed]
    if len(pair.score) > _MOST_READS_RESAMPLED:
        return Estimate.missing(f"bootstrap not run on more than {_MOST_READS_RESAMPLED:,} reads")
    rng, values = np.random.default_rng(seed), trade.performance.values
    case_keys, reader_keys = fingerprints(pair)
    if trade.fixed == "cases":
        rates = np.broadcast_to(values, (resamples, *values.shape))
    else:
        batches = case_weights(pair.truth, case_keys, resamples=resamples, rng=rng, cluster=pair.cluster)
        rates = np.concatenate([_reweighted(pair, weights.astype(float)) for weights in batches])
    chosen = np.ones((resamples, 1, len(pair.readers)))
    if trade.fixed != "readers":
        # Readers who each kept to one test are drawn within it.
        order, used = np.argsort(reader_keys), ~np.isnan(values[:2])
        for team in used[:1] if trade.performance.crossed else used:
            chosen[:, 0, order[team[order]]] = draws(int(team.sum()), resamples, rng)
    # A reader left with no case of one class sits that resample out.
    counts = (chosen * ~np.isnan(rates)).sum(axis=2)
    kept = counts.all(axis=1)
    benefits = np.nansum(chosen * rates, axis=2)[kept] / counts[kept] @ [-1, 1, -rate, rate]
    if len(benefits) < 2:
        return Estimate.missing("too few resamples for the bootstrap")
    method = f"bootstrap over {over}; percentile interval from {resamples:,} resamples"
    return percentile(float(trade.changes @ [1, rate]), benefits, level=trade.level).but(method=method)


def _reweighted(pair: Study, weights: Floats) -> Floats:
    """The four rows of a trade-off for each reader, under each resample of the cases."""
    rates = np.full((len(weights), 4, len(pair.readers)), nan)
    place, by_case = {name: j for j, name in enumerate(pair.readers)}, np.ascontiguousarray(weights.T)
    for test, reader, (case, truth, call) in pair.cells():
        # Not a matrix product, whose threads would wait on one another whenever a core is busy.
        right, wrong = (
            np.array([by_case[case[side & outcome]].sum(axis=0) for side in (truth, ~truth)])
            for outcome in (call == truth, call != truth)
        )
        with np.errstate(invalid="ignore"):
            rates[:, pair.tests.index(test) :: 2, place[reader]] = (right / (right + wrong)).T
    return rates

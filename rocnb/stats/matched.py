"""An algorithm's sensitivity at each reader's own specificity, and at the readers' average specificity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rocnb.stats.estimate import Bools, Floats, Ints
from rocnb.stats.fingerprints import Keys
from rocnb.stats.resample import case_weights, sensitivities
from rocnb.stats.shared_cases import Calls

Given = tuple[Bools, Floats, Calls]  # the truth and the algorithm's score for each case, and the calls


@dataclass(frozen=True, eq=False)
class Matched:
    """The first row of each array is the sample itself, and the others are resamples of its cases."""

    reader: Floats  # sensitivity, one column per reader
    algorithm: Floats  # sensitivity at that reader's specificity, on that reader's cases
    at_average: Floats  # the algorithm's sensitivity at the mean of the readers' specificities


def match(
    findings: Sequence[Given], keys: Keys, unit: Ints | None, *, resamples: int, rng: np.random.Generator
) -> Matched:
    """The mean over findings, of which there may be just one.

    `keys` are the fingerprints of all their cases in turn. A `unit` of those is drawn whole.
    """
    truth = np.concatenate([one[0] for one in findings])
    batches = case_weights(truth, keys, resamples=resamples, rng=rng, cluster=unit)
    comparisons, ends = [_comparison(*one) for one in findings], np.cumsum([len(one[0]) for one in findings])
    found: list[list[tuple[Floats, ...]]] = [[] for _ in findings]
    for weights in chain([np.ones((1, ends[-1]), dtype=np.intp)], batches):
        for own, compare, part in zip(found, comparisons, np.split(weights, ends[:-1], axis=1), strict=True):
            own.append(compare(part))
    stacked = (map(np.concatenate, zip(*own, strict=True)) for own in found)
    # A resample may miss every diseased case of a reader who read only a few, or of a rare finding.
    filled = ([np.where(np.isnan(values), values[0], values) for values in own] for own in stacked)
    return Matched(*(np.mean(values, axis=0) for values in zip(*filled, strict=True)))


def _comparison(truth: Bools, score: Floats, calls: Calls) -> Callable[[Ints], tuple[Floats, Floats, Floats]]:
    """From weights for the cases, a row for each resample, to the fields of `Matched`."""
    order = np.argsort(-score, kind="stable")
    rank = np.argsort(order)
    diseased = truth[order]
    ends = np.flatnonzero(np.append(score[order][1:] != score[order][:-1], True))
    read, called = np.zeros((2, len(calls), len(truth)), dtype=bool)
    sharing: dict[bytes, list[int]] = {}  # readers of the same cases, who share one curve
    for reader, (case, positive) in enumerate(calls):
        read[reader, rank[case]], called[reader, rank[case]] = True, positive
        sharing.setdefault(case.tobytes(), []).append(reader)

    def compare(weights: Ints) -> tuple[Floats, Floats, Floats]:
        in_order = weights[:, order].astype(float)
        ill, well = in_order * diseased, in_order * ~diseased
        reader, algorithm, false_positive_rate = np.empty((3, len(weights), len(calls)))
        for members in sharing.values():
            seen = read[members[0]]
            tp, fp = _points(ill * seen, ends), _points(well * seen, ends)
            with np.errstate(invalid="ignore"):
                reader[:, members] = ill @ called[members].T / tp[:, -1:]
                false_calls = well @ called[members].T
                algorithm[:, members] = sensitivities(tp, fp, false_calls)
                false_positive_rate[:, members] = false_calls / fp[:, -1:]
        if len(sharing) > 1:
            tp, fp = _points(ill, ends), _points(well, ends)
        known = ~np.isnan(false_positive_rate)
        with np.errstate(invalid="ignore"):
            average = np.nansum(false_positive_rate, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
            return reader, algorithm, sensitivities(tp, fp, np.round(average * fp[:, -1:], 7))[:, 0]

    return compare


def _points(weights: Floats, ends: Ints) -> Floats:
    """Cases called positive at each cut-off, from none to all."""
    return np.pad(np.cumsum(weights, axis=1)[:, ends], ((0, 0), (1, 0)))

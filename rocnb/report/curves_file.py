"""curves.csv: every point of every ROC curve, for those who draw their own figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocnb.stats.curve import Curve, averaged
from rocnb.stats.estimate import Floats
from rocnb.stats.proportions import TwoByTwo
from rocnb.study import Counts, Scale, Study

_NAMES = ["test", "reader", "group", "finding"]
_TEXTS = ["curve", *_NAMES, "positive_if"]
_COUNTS = ["tp", "fn", "fp", "tn"]
COLUMNS = [
    "curve",
    "test",
    "reader",
    "group",
    "positive_if",
    "cutoff",
    *_COUNTS,
    "sensitivity",
    "specificity",
    "finding",
]

Line = dict[str, Any]  # by column, one value for the whole curve or one for each point


def line(curve: str, false_positive_rate: Floats, sensitivity: Floats, **columns: Any) -> Line:
    """The points of one curve. Keywords fill the other columns."""
    return {"curve": curve, "sensitivity": sensitivity, "specificity": 1 - false_positive_rate, **columns}


def every_point(data: Study | Counts, fitted: Iterable[Line], names: Mapping[str, str]) -> pd.DataFrame:
    """What was observed, and then the curves that sections `fitted`. `names` renames tests and groups."""
    lines = [*_observed(data), *fitted]

    def column(name: str) -> Any:
        texts, parts = name in _TEXTS, []
        for one in lines:
            part = np.asarray(one.get(name, "" if texts else np.nan), dtype=object if texts else None)
            parts.append(np.broadcast_to(part, len(one["sensitivity"])))
        whole = pd.Series(np.concatenate(parts), dtype=object if texts else None, copy=False)
        if name in _COUNTS:
            return whole.astype("Int64")
        return whole.replace(dict(names)) if name in _NAMES else whole

    return pd.DataFrame({name: column(name) for name in COLUMNS}, copy=False)


def _observed(data: Study | Counts) -> Iterator[Line]:
    if isinstance(data, Counts):
        counts = {name: getattr(data, name) for name in _COUNTS}
        rates = data.fp / np.maximum(data.fp + data.tn, 1), data.tp / np.maximum(data.tp + data.fn, 1)
        yield line("point", *rates, test=data.test or "", reader=data.names, group=data.group or "", **counts)
        return
    if data.findings and len(data.findings.names) > 1:
        for name in data.findings.names:
            yield from (one | {"finding": name} for one in _observed(data.of_finding(name)))
        return
    if data.calls:
        yield from _calls(data.decided)
    for group in ("", *data.groups):
        part, humans = data.only(group=group) if group else data, defaultdict(list)
        for test, reader, reads in part.cells():
            if reads.truth.any() and not reads.truth.all():
                curve = Curve.from_scores(reads.truth, reads.score)
                if reader not in part.algorithms:
                    humans[test].append(curve)
                if not (group and data.groups_readers):
                    yield _empirical(curve, part.scale(test, reader), test=test, reader=reader, group=group)
        for test, curves in humans.items():
            if len(curves) > 1 and not part.is_yes_no(test):
                yield line("average", *averaged(curves), test=test, group=group)


def _calls(decided: Study) -> Iterator[Line]:
    """Each reader's own decision, which need not lie on the curve of their ratings."""
    for test, reader, (_, truth, call) in decided.cells():
        if reader not in decided.algorithms and truth.any() and not truth.all():
            table = TwoByTwo.from_calls(truth, call == 1)
            rates = np.array([[table.fp / table.n_non_diseased], [table.tp / table.n_diseased]])
            counts = {name: getattr(table, name) for name in _COUNTS}
            yield line("point", *rates, test=test, reader=reader, **counts)


def _empirical(curve: Curve, scale: Scale, **names: str) -> Line:
    """The first point calls nobody positive, and so has no cut-off."""
    cutoffs: Any = np.r_[np.nan, (-1 if scale.lower else 1) * curve.scores[::-1]] + 0.0
    if scale.words:
        cutoffs = np.array(
            ["", *(scale.label(score).replace("−", "-") for score in curve.scores[::-1])], dtype=object
        )
    return line(
        "empirical",
        curve.false_positive_rate,
        curve.sensitivity,
        **names,
        positive_if="<=" if scale.lower else ">=",
        cutoff=cutoffs,
        tp=curve.tp,
        fn=curve.n_diseased - curve.tp,
        fp=curve.fp,
        tn=curve.n_non_diseased - curve.fp,
    )

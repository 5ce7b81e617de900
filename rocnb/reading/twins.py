"""One case under two identifiers, such as "12" and "Case 12", which would pass for two cases."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd

from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import key, unpadded
from rocnb.reading.column import Labels
from rocnb.text import count

_NUMBER, _WORD = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")
_MOST_ALIKE = 100  # identifiers with one number; more are told apart by their words alone

Pair = tuple[int, int]


def find(labels: Labels, slot: Codes, truth: Codes | None = None) -> list[Pair]:
    """The labels that seem to be another's, each with that other. A case has one row in each `slot`.

    They differ only by added words, and nothing shows them to be two cases: they are never in one slot, and
    have one truth. If many pairs so worded are two cases, as with 1 to 30 and B1 to B30, then all are.
    """
    if not (series := _alike(labels.names)):
        return []
    rows = pd.DataFrame({"label": labels.codes, "slot": slot, "truth": -1 if truth is None else truth})
    rows = rows[rows.label.isin(np.concatenate(series).ravel())]
    slots, truths = (rows.groupby("label")[name].agg(set).to_dict() for name in ("slot", "truth"))
    found = []
    for pairs in series:
        same = [
            (a, b) for a, b in pairs if not slots[a] & slots[b] and len((truths[a] | truths[b]) - {-1}) < 2
        ]
        if len(same) >= 0.9 * len(pairs):
            found += [(a, b) if len(slots[a]) < len(slots[b]) else (b, a) for a, b in same]
    return sorted(found)


def question(pairs: list[Pair], labels: Labels, where: Callable[[int], str]) -> str:
    """What to ask about them, given the place of each row."""

    def first(label: int) -> str:
        return f'"{labels.names[label]}" in {where(int(np.argmax(labels.codes == label)))}'

    lines = [f"{count(len(pairs), 'identifier seems', 'identifiers seem')} to be written in two ways:"]
    lines += [f"  {first(odd)}, and {first(usual)}" for odd, usual in pairs[:10]]
    lines += [f"  and {len(pairs) - 10:,} more"] if len(pairs) > 10 else []
    return "\n".join(
        [*lines, "Write each case’s identifier in one way. If they are different cases, use --count none"]
    )


def mixed(names: list[str]) -> bool:
    """Whether identifiers differ in more than their numbers. If not, none need be looked at."""
    return len(set(_NUMBER.sub("", "\n".join(names)).split("\n"))) > 1


def _alike(names: list[str]) -> list[list[Pair]]:
    """The pairs with the same numbers, of which one has all the other's words; by how the two are worded."""
    numbered, series = defaultdict(list), defaultdict(list)
    for i, name in enumerate(map(key, names)):
        if numbers := tuple(_NUMBER.findall(unpadded(name))):
            numbered[numbers].append((tuple(_WORD.findall(name)), i))
    for group in numbered.values():
        for (ours, a), (theirs, b) in combinations(sorted(group)[:_MOST_ALIKE], 2):
            series[ours, theirs].append((a, b))
    return [pairs for wordings, pairs in series.items() if _only_added(*wordings)]


def _only_added(*wordings: tuple[str, ...]) -> bool:
    """A word such as "case" or "pt" says nothing, so "pt12" may be "A12". "B12" may not."""
    ours, theirs = ({word for word in words if not hints.names_patient(word)} for words in wordings)
    return ours <= theirs or theirs <= ours

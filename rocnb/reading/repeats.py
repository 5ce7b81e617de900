"""Several 2x2 tables from one study, which are never taken as independent without a question."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.reading import hints
from rocnb.reading.cells import key
from rocnb.reading.column import Column, Flags
from rocnb.reading.layout import Layout
from rocnb.reading.options import typed
from rocnb.study import Counts
from rocnb.text import count, quoted

# "Ahn 2019 (adults)" is a part of Ahn 2019. "Ahn 2019b" is another paper, by convention.
_PART = re.compile(r"([^\W\d].*?\b(?:19|20)\d\d\b[)\]]?)\W+\w.*")
_ANSWERS = (
    "If such rows hold different patients, use --repeats add to sum them, or --repeats separate to count "
    "each as a study. If they hold the same patients, as at two cut-offs, keep one."
)


def settle_repeats(layout: Layout, counts: Counts) -> Counts:
    """The counts with one row for each study and test, in the way that --repeats says."""
    column, how = layout.columns.get(counts.unit), layout.options.repeats
    if counts.unit != "study" or not column:
        layout.options.refuse(["repeats"], "the rows are not named as studies")
    if not column:
        return counts
    stems = [found[1] if (found := _PART.fullmatch(name)) else name for name in counts.names]
    stems = stems if counts.unit == "study" else list(counts.names)
    numbered = next((one for one in layout.free if _numbers_studies(one, counts)), None)
    study = numbered.texts() if numbered else stems
    again, same_name = _again(counts, study), _again(counts, counts.names)
    apart = next((one for one in layout.free if not _again(counts, counts.names, one.texts()).any()), None)
    with layout.questions.deferred():
        remedy = f"Give each {counts.unit} one row and a name of its own, and delete any row of totals."
        if same_name.any() and apart:
            remedy += f' Column "{apart.name}" tells them apart, so --where can choose among them.'
        repeated = np.where(same_name & (not how), "is in an earlier row too", "")
        column.refuse(
            np.where(column.blank, "has no name", repeated),
            remedy + f"\n{_ANSWERS}" * bool(counts.unit == "study" and same_name.any()),
        )
    if not (again | same_name).any():
        layout.options.refuse(["repeats"], "no study has two rows for one test")
        return counts
    if not how:
        if numbered:
            layout.ask(
                f'Column "{numbered.name}" repeats {quoted(dict.fromkeys(np.array(study)[again]), most=5)}, '
                f"as if a study had several rows.\n{_ANSWERS} If the column plays no part, use --ignore "
                + typed(numbered.name)
            )
        elif parts := list(dict.fromkeys(np.array(study)[again & ~same_name])):
            layout.ask(f"Several rows seem to be parts of one study: {quoted(parts, most=5)}.\n{_ANSWERS}")
        return counts
    split = count(len({key(name) for name in np.array(study)[again | same_name]}), "study", "studies")
    if how == "add":
        counts = _added(counts, study, stems)
    done = "added together" if how == "add" else "counted as separate studies"
    layout.notes.append(f"For {split} with several rows for one test, the rows were {done}.")
    return _told_apart(counts, apart if how == "separate" else None)


def _again(counts: Counts, *labels: Sequence[str]) -> Flags:
    """The rows that agree with an earlier one in the test and all these labels. A blank agrees with none."""
    keys = pd.DataFrame({i: list(map(key, each)) for i, each in enumerate(labels)})
    return (keys.assign(test=counts.test or 0).duplicated() & (keys[0] != "")).to_numpy()


def _numbers_studies(column: Column, counts: Counts) -> bool:
    named = re.search("study|trial|paper|article", key(column.name)) and hints.names_identifier(column.name)
    return bool(named and _again(counts, column.texts()).any())


def _added(counts: Counts, study: Sequence[str], stems: Sequence[str]) -> Counts:
    """A study takes the worst of its rows' judgements, and one name under every test."""
    parts: dict[object, list[int]] = {}
    for i, name in enumerate(study):
        parts.setdefault((key(name) or i, counts.test and counts.test[i]), []).append(i)
    merged = list(parts.values())
    shared_name = {key(study[rows[0]]): stems[rows[0]] for rows in merged if len(rows) > 1}
    group = counts.group
    if group and (mixed := [stems[rows[0]] for rows in merged if len({group[i] for i in rows}) > 1]):
        raise InputError(
            f"The rows of {quoted(dict.fromkeys(mixed))} are in different groups, so they cannot be added.\n"
            "Use --repeats separate, or leave out --group."
        )
    first = counts.only([rows[0] for rows in merged])
    tp, fn, fp, tn = np.array([counts.cells[rows].sum(axis=0) for rows in merged]).T
    worst = (one.worst(merged) for one in counts.bias)
    names = tuple(shared_name.get(key(study[rows[0]]), counts.names[rows[0]]) for rows in merged)
    return replace(first, names=names, tp=tp, fn=fn, fp=fp, tn=tn, bias=tuple(worst))


def _told_apart(counts: Counts, apart: Column | None) -> Counts:
    """Rows of one name and test gain the label that tells them apart, or else a number."""
    keys = list(zip(map(key, counts.names), counts.test or [""] * len(counts.names), strict=True))
    labels, times, seen = apart.texts() if apart else None, Counter(keys), Counter[tuple[str, str]]()
    names = []
    for i, (name, own) in enumerate(zip(counts.names, keys, strict=True)):
        seen[own] += 1
        names.append(f"{name} ({(labels and labels[i]) or seen[own]})" if times[own] > 1 else name)
    return replace(counts, names=tuple(names))

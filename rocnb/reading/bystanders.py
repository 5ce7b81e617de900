"""Columns of a wide table that fit the pattern of the headings, but hold no reader's results."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from rocnb.reading import hints
from rocnb.reading.cells import MISSING, key, meaning
from rocnb.reading.layout import Layout, Results
from rocnb.reading.numbers import Floats, is_number
from rocnb.reading.options import each_typed
from rocnb.text import quoted

# What is noted beside a read.
_ASIDE = re.compile(r"(.*[ _])?(comments?|notes?|remarks?|date|reading[ _]time)|(time|seconds)( ?\(.*)?")
# What is often graded like a rating. It may also be what the readers rated, as in "Lee grade".
_GRADED = re.compile(
    r"(.*[ _])?(grade|quality|difficulty|severity|subtlety|class|category|type|level|status|count|number"
    r"|lesions|nodes|parity|pain|ecog|nyha|gleason|[a-z]+-?rads"
    r"|consensus|majority|final|panel|agreed|(adjudicat|arbitrat)[a-z]+)([ _(].*)?"
)
SAMPLE = 1000  # rows that show a column's scale


def without_bystanders(layout: Layout, found: list[Results], *, bare: bool) -> list[Results]:
    """Leave out what plainly is no result, and ask if in doubt. A `bare` pattern fits any heading."""
    algorithms = [each for each in found if key(each.reader) in map(key, layout.options.ai)]
    kept = _crossed([each for each in found if each not in algorithms and not _named_as_other(each)])
    if not bare:
        doubtful = _unlike_readers(kept)
    elif kept and kept[0].reader:
        kept = _readable(kept)
        doubtful = _unlike_readers(kept) + _off_scale(kept) + _odd_ones_out(layout, kept)
    else:
        doubtful = [each for each in kept if _about_patient(each.test)]
    if kept and kept[0].reader:
        doubtful += _out_of_step(layout, [each for each in kept if each not in doubtful])
    if names := [each.column.name for each in kept if each in doubtful]:
        layout.ask(
            f"It is not clear that {quoted(names)} should be read as results like the other columns.\n"
            f"If not, use {each_typed('ignore', names)}\n"
            f"If so, name every column of results: {each_typed('score', (one.column.name for one in kept))}\n"
            "Name an algorithm's column with --ai."
        )
    chosen = {*([each for each in kept if each not in doubtful] or kept), *algorithms}
    return [each for each in found if each in chosen]


def _like_reader(results: Results) -> bool:
    return bool(hints.READER.fullmatch(key(results.reader)))


def _about_patient(name: str) -> bool:
    return hints.names_measurement(name) or hints.names_place(name)


def _named_as_other(results: Results) -> bool:
    reader, test = key(results.reader), key(results.test)
    if not _like_reader(results) and (hints.TOTAL.fullmatch(reader) or _about_patient(results.reader)):
        return True
    return bool(_ASIDE.fullmatch(reader) or _ASIDE.fullmatch(test))


def _out_of_step(layout: Layout, found: list[Results]) -> list[Results]:
    """Readers follow the truth and one another. A covariate does not, and a mean follows them exactly."""
    if not 3 <= len(found) <= 200:
        return []
    values = np.array([each.column.sample(SAMPLE).numbers for each in found])
    odd = [each for i, each in enumerate(found) if _sums_up(i, values, found)]
    ranks = pd.DataFrame(values.T).rank()
    scores = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy().T
    total = scores.sum(axis=0)
    if truth := layout.columns.get("truth"):
        codes = truth.sample(SAMPLE).labels.codes
        side = (codes == np.bincount(codes + 1).argmax() - 1) * 2.0
        side -= side.mean()
        total += side * np.sign(side @ total)
    with np.errstate(all="ignore"):
        follows = np.array(
            [
                own @ (total - own) / np.sqrt((own @ own) * ((total - own)[own != 0] ** 2).sum())
                for own in scores
            ]
        )
        z = np.arctanh(np.clip(follows, -0.999, 0.999)) * np.sqrt((~np.isnan(values)).sum(axis=1) - 3.0)
    ends = [(np.nanmin(own, initial=np.inf), np.nanmax(own, initial=-np.inf)) for own in values]
    for i, each in enumerate(found):
        others = np.delete(z, i)
        if z[i] < 2 and not np.isnan(others).all():
            own_range = ends.count(ends[i]) == 1 and len(set(ends)) == 2
            if np.nanmedian(others) - z[i] > (1.5 if own_range else 2.5):
                odd.append(each)
    return [each for each in odd if not _like_reader(each)]


def _sums_up(i: int, values: Floats, found: list[Results]) -> bool:
    """Whether a column is the mean, sum, median or highest of the others under its test."""
    others = values[[j for j, each in enumerate(found) if j != i and key(each.test) == key(found[i].test)]]
    whole = ~np.isnan(others).any(axis=0) & ~np.isnan(values[i])
    own, others = values[i, whole], others[:, whole]
    if len(others) < 2 or min(len(np.unique(np.round(own - other, 6))) for other in others) < 3:
        return False  # it is as close as that to one other reader
    return any(
        np.allclose(own, of(others, axis=0), atol=0.051) for of in (np.mean, np.sum, np.median, np.max)
    )


def _crossed(found: list[Results]) -> list[Results]:
    """Without "tumour_mm", which fits "{reader}_{test}" but shares its test with no reader."""
    tests = Counter(key(each.test) for each in found)
    readers = {key(each.reader) for each in found if tests[key(each.test)] > 1}
    return [each for each in found if not readers or key(each.reader) in readers]


def _readable(found: list[Results]) -> list[Results]:
    """Without a reader who has only words or nothing, where most have numbers or yes and no."""
    readable = set()
    for each in found:
        words = {word for word in each.column.sample(SAMPLE).texts() if key(word) not in MISSING}
        if any(map(is_number, words)) or (words and all(map(meaning, words))):
            readable.add(each)
    if len(readable) <= len(found) / 2:
        return found
    return [each for each in found if each in readable or _like_reader(each)]


def _unlike_readers(found: list[Results]) -> list[Results]:
    """ "PSA" beside "R1" and "R2", unless it is under one of their tests."""
    like = list(filter(_like_reader, found))
    tests = {key(each.test) for each in like} - {""}
    others = [each for each in found if each not in like and key(each.test) not in tests]
    return others if len(like) > 1 else []


def _off_scale(found: list[Results]) -> list[Results]:
    """Readers share a scale, so one column that runs far higher, or is two low values, is something else."""
    tops, steps = {}, {}
    for each in found:
        values = np.abs(each.column.sample(SAMPLE).numbers)
        if len(values := values[~np.isnan(values)]):
            tops[each], steps[each] = np.quantile(values, 0.9), len(np.unique(values))
    if len(tops) < 3:
        return []
    usual = np.median(list(tops.values()))
    return [
        each
        for each, top in tops.items()
        if top > 3 * max(usual, 1) or (steps[each] <= 2 and top <= usual / 2 and usual > 1)
    ]


def _odd_ones_out(layout: Layout, found: list[Results]) -> list[Results]:
    """On the readers' own scale, only a column's name or place can show that it is something else."""
    fences = sorted(column.position for column in (*layout.columns.values(), *layout.patients()))
    blocks = np.searchsorted(fences, [each.column.position for each in found])
    # Where two or more have one of these traits, a column without it is in doubt.
    traits = [
        [not _GRADED.fullmatch(key(each.reader)) for each in found],
        [len(each.reader) == 1 or each.reader.isdecimal() for each in found],  # A, B, C or 1, 2, 3
        list(blocks == np.bincount(blocks).argmax()),  # on the usual side of the case and truth columns
    ]
    common = [trait for trait in traits if sum(trait) > 1]
    odd = [each for i, each in enumerate(found) if not all(trait[i] for trait in common)]
    return [each for each in odd if not _like_reader(each)]

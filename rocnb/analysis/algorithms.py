"""A study with algorithms, taken apart: the readers, each algorithm, and the two side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocnb.errors import InputError
from rocnb.stats.estimate import Bools
from rocnb.study import Scale, Study, find
from rocnb.text import quoted

FEW_READERS = 3  # so few are taken as fixed, since the comparison otherwise has almost no power
READERS = "readers"  # the name of the readers' side in the result table


def named(study: Study, ai: str | Sequence[str] | None) -> tuple[str, ...]:
    """The algorithms that the user means: those given, or else those that the study was read with."""
    typed = study.algorithms if ai is None else list(ai) if isinstance(ai, list | tuple) else [ai]
    if len(study.readers) == 1:
        raise InputError(
            "An algorithm is compared with readers, but the study has only one reader, or none.\n"
            "Put the algorithm's name in the reader column, and name that column with --reader."
        )
    if not typed:
        raise InputError(
            f"No reader is named as an algorithm.\nSay which of {quoted(study.readers, word='or')} is one,"
            f' for example: ai="{study.readers[-1]}"'
        )
    names = tuple(dict.fromkeys(find(name, study.readers, "reader") for name in typed))
    if READERS in names:
        raise InputError(f'"{READERS}" is the name that results give to the readers.\nRename the algorithm.')
    return names


def readers_test(study: Study) -> str:
    """The test under which the readers are compared: the first that several of them used."""
    humans = study.only(readers=study.humans)
    users = [test for test, _, _ in humans.cells()]
    return next((test for test in humans.tests if users.count(test) > 1), humans.reference)


def on_common_cases(study: Study, names: Sequence[str] = ()) -> Study:
    """Only the cases that a reader read and each algorithm, or each of these, scored."""
    if not (names := names or study.algorithms):
        return study
    theirs = (study.test == study.tests.index(readers_test(study))) & _by(study, study.humans)
    common = np.ones(len(study.truth), dtype=bool)
    for reads in (theirs, *(_by(study, [name]) for name in names)):
        common &= np.bincount(study.case[reads], minlength=len(common)) > 0
    if not common.any():
        raise InputError(
            f"The readers and {quoted(names)} have no case in common.\n"
            "Give each case the same identifier in all its rows, and name that column with --case."
        )
    return study if common.all() else study.where(common[study.case])


def sides(study: Study) -> list[Study]:
    """Each algorithm by itself, and then the readers."""
    return [*(algorithm_alone(study, name) for name in study.algorithms), readers_alone(study)]


def readers_alone(study: Study) -> Study:
    """As one test, to set against the algorithms. A study that has none is given back as it is."""
    if not study.algorithms:
        return study
    test = readers_test(study)
    return _renamed(study.only(tests=(test,), readers=study.humans), READERS, study.scale(test))


def algorithm_alone(study: Study, name: str) -> Study:
    """One algorithm as a test with no reader. It never inherits the readers' cut-off."""
    own, theirs = study.only(readers=(name,)), readers_test(study)
    if len(own.tests) > 1 and theirs not in own.tests:
        raise InputError(
            f'The algorithm "{name}" has scores under {quoted(own.tests)}, so it is unclear which to use.\n'
            "Give each version its own name in the reader column."
        )
    test = theirs if theirs in own.tests else own.reference
    by_test = study.scale(test)
    if by_test.threshold == study.scale(theirs).threshold:
        by_test = replace(by_test, threshold=None, words={})
    scale = study.scales.get(name, by_test)
    if scale.threshold is None:
        scale = replace(scale, threshold=by_test.threshold)
    own = replace(own.only(tests=(test,)), readers=("",), algorithms=(), group=None, groups=(), calls=None)
    return _renamed(own, name, scale)


def beside_readers(study: Study, name: str) -> Study:
    """The readers as one test and the algorithm as another, which "reads" whatever each reader read.

    This is how a reader-study analysis holds the algorithm fixed. Cases that it did not score are left out.
    """
    theirs, alone = readers_test(study), algorithm_alone(study, name)
    own = _by(study, [name])
    if len(np.unique(study.test[own])) > 1:
        own &= study.test == study.tests.index(theirs)
    score = np.full(len(study.truth), np.nan)
    score[study.case[own]] = study.score[own]
    scored = ~np.isnan(score[study.case])
    kept = np.flatnonzero(_by(study, study.humans) & (study.test == study.tests.index(theirs)) & scored)
    readers = readers_alone(study)
    return replace(
        study.taking(np.tile(kept, 2)),
        test=np.repeat([0, 1], len(kept)),
        score=np.concatenate([study.score[kept], score[study.case[kept]]]),
        calls=None,
        tests=(READERS, name),
        algorithms=(),
        scales={**readers.scales, **alone.scales},
    ).compacted()


def _by(study: Study, readers: Sequence[str]) -> Bools:
    return np.isin(study.reader, [study.readers.index(name) for name in readers])


def _renamed(study: Study, test: str, scale: Scale) -> Study:
    """A one-test study under a new name. A yes/no result keeps its meaning in any part of the study."""
    study = replace(study, tests=(test,), scales={test: scale})
    return replace(study, scales={test: replace(scale, threshold=study.threshold(test))})

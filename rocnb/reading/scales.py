"""What the options declare about each test and algorithm: direction, cut-off, risk and reference."""

from typing import NamedTuple

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.cells import key, squash
from rocnb.reading.column import Flags, Labels
from rocnb.reading.layout import Layout
from rocnb.reading.options import Options, typed
from rocnb.reading.scores import Scores
from rocnb.study import Scale, find
from rocnb.text import quoted


class Pool(NamedTuple):
    """Entries that share a scale: those of all the readers under one test, or all of one algorithm's."""

    name: str
    entries: Flags
    own_tests: list[str]  # for an algorithm: the tests that no reader used
    shared_tests: list[str]  # and those that readers used too


class Declared:
    """The options by the name that each was given: a test, an algorithm or the one column of scores."""

    def __init__(self, layout: Layout, test: Labels, reader: Labels) -> None:
        self.options = options = layout.options
        self.questions = layout.questions
        self.misses: dict[str, list[str]] = {}  # by the name that a cut-off was given: "" where it fits
        if reader.names == [""]:
            options.refuse(["ai"], "no column names the readers (see --reader and --wide)")
        chosen = {_find(name, reader.names, "reader") for name in options.ai}
        if chosen == set(reader.names):
            options.refuse(
                ["ai"], "it leaves no reader to compare with; --test compares algorithms with each other"
            )
        self.algorithms = tuple(name for name in reader.names if name in chosen)
        for i in np.unique(test.codes[~reader.among(self.algorithms)]) if self.algorithms else ():
            if test.names[i] in self.algorithms:  # as where readers and tests are both numbered
                test.names[i] = f"test {test.names[i]}"
        self.pools = _pools(test, reader, self.algorithms)

        first, several = layout.results[0], len(layout.results) > 1
        # The name of a sole score column stands for every pool, unless it is the test's name too.
        self.column = [] if several or first.column.name in test.names else [first.column.name]
        names = list(dict.fromkeys([*self.column, *test.names, *self.algorithms]))
        self.risk, self.lower, self.higher = (
            {_named(option, name, names) for name in getattr(options, option)}
            for option in ("risk", "lower", "higher")
        )
        headings = [column.name for column in layout.table.columns if column.name]
        for name, _ in layout.missing.given:
            if name:
                _named("missing", name, list(dict.fromkeys(names + headings)))
        if both := sorted(self.lower & self.higher):
            raise InputError(f"{quoted(both)} is given to both --lower and --higher.\nKeep one.")
        self.cutoffs = _cutoffs(options, names, need_names=several and not options.wide and not first.reader)
        if len(test.names) == 1:
            options.refuse(["reference"], "there is only one test")
        self.reference = _find(options.reference or self.pools[0].name, test.names, "test")

    def is_risk(self, pool: Pool) -> bool:
        return not self.risk.isdisjoint([pool.name, *pool.own_tests, *self.column])

    def scale(self, pool: Pool, scores: Scores) -> Scale:
        """The narrowest name that an option was given decides."""
        names = [pool.name, *pool.own_tests]
        stated = [name for name in names + self.column if name in self.lower | self.higher]
        # An algorithm follows a test that it shares with readers, but is still checked for being reversed.
        lower = not self.lower.isdisjoint(stated[:1] or pool.shared_tests)
        if lower and scores.risk:
            raise InputError(
                f"{scores.name} is given to both --risk and --lower, but a higher risk means disease.\n"
                "Keep one."
            )
        # A cut-off for the whole column, or with no name, is for the readers only.
        if pool.name not in self.algorithms:
            names += [*self.column, ""]
        cutoff, whose = None, [name for name in names if name in self.cutoffs]
        if whose and not scores.guessed:
            with self.questions.deferred():
                cutoff = scores.cutoff(self.cutoffs[whose[0]])
                self.misses.setdefault(whose[0], []).append(scores.missed_by(self.cutoffs[whose[0]], cutoff))
        sign = -1.0 if lower else 1.0  # and adding 0.0 turns -0.0 into 0.0
        return Scale(
            lower=lower,
            declared=bool(stated or scores.guessed or (scores.ordered and self.options.order)),
            words={sign * value + 0.0: word for value, word in scores.words.items()},
            threshold=None if cutoff is None else sign * cutoff + 0.0,
            risk=scores.risk,
        )


def _pools(test: Labels, reader: Labels, algorithms: tuple[str, ...]) -> list[Pool]:
    human = ~reader.among(algorithms)
    shared = [test.names[i] for i in np.unique(test.codes[human])]
    pools = [Pool(name, human & test.among([name]), [], []) for name in shared]
    for name in algorithms:
        entries = reader.among([name])
        tests = [test.names[i] for i in np.unique(test.codes[entries])]
        own = [each for each in tests if each not in shared]
        pools.append(Pool(name, entries, own, [each for each in tests if each in shared]))
    return pools


def _cutoffs(options: Options, names: list[str], *, need_names: bool) -> dict[str, str]:
    """Each cut-off as it was typed, by its name or by ""."""
    given: dict[str, str] = {}
    for item in options.threshold:
        name, _, cutoff = (part.strip() for part in item.rpartition("="))
        if name.endswith(("<", ">")):
            raise InputError(
                f'--threshold "{item}" holds an inequality.\n'
                "Give the value alone: positive means at least that, or at most with --lower."
            )
        if not name and need_names:
            raise InputError(
                f"--threshold {item} does not say which score it is for: {quoted(names, word='or')}.\n"
                f"Name it, for example: --threshold {typed(names[0])}={item}"
            )
        name = name and _named("threshold", name, names)
        if given.setdefault(name, cutoff) != cutoff:
            whose = f' for "{name}"' if name else ""
            raise InputError(f"--threshold gives two cut-offs{whose}: {given[name]} and {cutoff}.\nKeep one.")
    return given


def _named(option: str, name: str, names: list[str]) -> str:
    try:
        return _find(name, names, "score, test or algorithm")
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def _find(typed: str, names: list[str], kind: str) -> str:
    """As a label in the file would be matched."""
    for fold in (key, squash):
        if len(same := [name for name in names if fold(name) == fold(typed)]) == 1:
            return same[0]
    return find(typed, tuple(names), kind)

"""The results of one test or algorithm as numbers, and its cut-off on the same scale."""

import re
from collections.abc import Iterable

import numpy as np

from rocnb.errors import InputError, suggestion
from rocnb.reading.cells import MISSING, dash, first_spellings, key, meaning, text
from rocnb.reading.column import Column
from rocnb.reading.layout import Layout
from rocnb.reading.missing import coded
from rocnb.reading.numbers import Floats, Numbers, denoised, fault, is_number, lists, number
from rocnb.reading.options import each_typed
from rocnb.reading.options import typed as quote
from rocnb.reading.strays import strays
from rocnb.text import count, listing, quoted, were

MOST_WORDS = 20
# A labelled code at the suspicious end of a scale: "not assessed", "unreadable", "indeterminate".
_NO_ANSWER = re.compile(r"\b(not |non|un|in)[\w -]*(ed|able|ate|stic)$")
CALLS = {0.0: "negative", 1.0: "positive"}


class Scores:
    """Ratings in `order`, yes/no calls or measurements, as the file has them, before any direction applies.

    `calls` are the sides of the truth's labels, which may be calls too. Indices are of the distinct cells.
    A cell that is asked about counts as missing meanwhile.
    """

    def __init__(
        self, column: Column, name: str, layout: Layout, calls: dict[str, str], *, risk: bool
    ) -> None:
        self.column, self.ask, order = column, layout.ask, layout.order
        self.codes, self.cells = column.distinct
        codes = layout.missing.codes(name, column.name)
        self.vouched = layout.missing.vouches(name, column.name)
        self.scope = f"{name}=" if len(layout.results) > 1 and not layout.results[0].reader else ""
        found = column.parsed()
        self.name, self.risk = f'"{name}"', risk
        self.sizes = np.bincount(self.codes)
        self.values = found.values  # nan where missing
        self.words: dict[float, str] = {}  # for the values that are known by a word
        self.limits = [-np.inf, np.inf]  # of detection
        self.ordered = self.percent = self.guessed = False
        self.faults = np.full(len(self.cells), "", dtype=object)  # why a cell cannot be read
        self.notes: list[str] = []

        # Only a few of a million measurements are words, so only those are looked at.
        few = len(self.cells) <= len(order) + MOST_WORDS or bool(column.value_labels)
        words = {i: column.word(self.cells[i]) for i in np.flatnonzero(few | np.isnan(self.values)).tolist()}
        all_words = len(words) == len(self.cells)
        ranks = {key(word): rank for rank, word in enumerate(order, start=1)}
        missing = {i: column.word(self.cells[i]) for i in np.flatnonzero(coded(column, codes)).tolist()}
        words = {i: word for i, word in words.items() if i not in missing}
        absent = (MISSING | {"unknown"}) - set(ranks)
        if all_words and "-" in absent and self._dash_is_negative(words):
            absent -= {"-"}
        missing |= {i: words.pop(i) for i in list(words) if key(words[i]) in absent}
        self.values[list(missing)] = np.nan
        unread = {i for i in words if np.isnan(self.values[i]) and i not in found.ambiguous}
        listed = {i for i, word in words.items() if key(word) in ranks}
        calls = {key(label): side for label, side in calls.items()}
        sides = {i: calls.get(key(word)) or meaning(word) for i, word in words.items()}

        if all_words and listed and (len(listed) == len(words) or listed & unread):
            self._rank(words, ranks, order)
        elif all_words and unread and _are_calls(words, sides):
            self._call(words, sides)
        elif all_words and unread and not order and (numbered := _by_number(words.values())):
            self._rank(words, {key(word): rank for rank, word in enumerate(numbered, start=1)}, numbered)
        elif 2 * self._size(unread) > len(column) - self._size(missing) and all_words:
            self._ask_for_order(words, order)
        else:
            for i in words:
                self.faults[i] = fault(self.cells[i]) if i in unread else found.ambiguous.get(i, "")
                if self.cells[i] in column.value_labels:
                    self.words[float(self.values[i])] = words[i]
            self._measure(found)
        self.values[self.faults != ""] = np.nan
        if len(missing) and len(np.unique(self.values[~np.isnan(self.values)][:MOST_WORDS])) == 1:
            self.ask(
                f"Every result of {self.name} is the same, and {self._size(missing):,} are empty or "
                "missing.\n"
                "If an empty cell means a negative result, write that in it."
            )
        if written := {i: word for i, word in missing.items() if word}:
            self._note(written, "entered", "taken as missing")
        if risk:
            reason = "is not a risk, for --risk: a number from 0 to 1, or a percentage with its sign"
            self.faults[(self.values < 0) | (self.values > 1)] = reason

    def cutoff(self, typed: str) -> float:
        """A threshold, typed as a number or in the rating's words, on the scale of the values."""
        named = {key(word): value for value, word in self.words.items()}
        if key(typed) in named:
            return named[key(typed)]
        found = number(typed)
        value = float(denoised(found.values)[0])
        if np.isnan(value) or found.below or found.above or (self.ordered and value not in self.words):
            use = quoted(self.words.values(), word="or") if self.ordered else "a plain number, such as 4.8"
            near = suggestion(typed, self.words.values())
            raise InputError(f'--threshold "{typed}" is not a result of {self.name}.{near}\nUse {use}.')
        if not self.limits[0] <= value <= self.limits[1]:
            raise InputError(
                f"--threshold {typed} lies beyond a limit of detection of {self.name}, "
                "where results cannot be told apart.\nChoose a cut-off within the measured range."
            )
        if self.percent and not self.risk and not found.percent and 0 < value < 1:
            raise InputError(
                f"The results of {self.name} are percentages, so --threshold {typed} could be {typed}% or "
                f"{100 * value:.12g}%.\nWrite it with its percent sign."
            )
        fractions = self.risk or (not self.percent and np.nanmax(self.values) <= 1)
        if fractions and (found.percent or (self.risk and value > 1)):
            value = float(_hundredth(value))
            self.notes.append(f"The cut-off of {typed} for {self.name} was taken as {value:.12g}.")
        if self.risk and not 0 <= value <= 1:
            raise InputError(
                f"--threshold {typed} is not a risk.\nGive a number from 0 to 1, or a percentage."
            )
        return value

    def missed_by(self, typed: str, cutoff: float) -> str:
        """The question to ask if a cut-off lies beyond every result, and so divides nothing."""
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        if low <= cutoff <= high or cutoff in self.words:
            return ""
        remedy = "Give it in the units of the results, or leave it out."
        if low <= cutoff / 100 <= high <= 1:
            remedy = f"If it is a percentage, write {typed}% in place of {typed}"
        elif cutoff < 1 and low <= 100 * cutoff <= high <= 100:
            remedy = f"If the results are percentages, write {100 * cutoff:.12g} in place of {typed}"
        return (
            f"--threshold {typed} lies beyond every result of {self.name}, {low:.6g} to {high:.6g}.\n{remedy}"
        )

    def _dash_is_negative(self, words: dict[int, str]) -> bool:
        dashes, means = [i for i, word in words.items() if key(word) == "-"], dash(words.values())
        if dashes and means == "either" and not self.vouched:
            self.ask(
                f'{self.name} has "-" in {count(self._size(dashes), "cell")}, beside words for both positive '
                "and negative.\n"
                f"If it means no result, use --missing={quote(self.scope + '-')}; if it means negative, "
                f"--missing {quote(self.scope + 'none')}"
            )
        return means == "negative" or (means == "either" and self.vouched)

    def _rank(self, words: dict[int, str], ranks: dict[str, int], order: list[str]) -> None:
        """Each word becomes its place in `order`."""
        for i, word in words.items():
            self.values[i] = ranks.get(key(word), np.nan)
            if key(word) not in ranks:
                self.faults[i] = f"is not in --order.{suggestion(word, order)}".rstrip(".")
        self.words, self.ordered = {float(rank): word for rank, word in enumerate(order, start=1)}, True
        self.notes.append(
            f"The ratings of {self.name} were ranked in this order: {quoted(order, most=len(order))}."
        )

    def _call(self, words: dict[int, str], sides: dict[int, str]) -> None:
        """Yes becomes 1 and no 0, each known by its commonest spelling."""
        for i in sorted(words, key=lambda i: self.sizes[i]):
            self.values[i] = value = float(sides[i] == "positive")
            self.words[value] = words[i]
        meant = [f'"{self.words[value]}" as {CALLS[value]}' for value in sorted(self.words)]
        self.notes.append(f"For {self.name}, results were counted as follows: {listing(meant)}.")

    def _ask_for_order(self, words: dict[int, str], order: list[str]) -> None:
        labels = list(first_spellings(words.values()).values())
        problem = "none of which is in --order" if order else "whose order is not known"
        self.ask(
            f"The results of {self.name} are the words {quoted(labels, most=MOST_WORDS)}, {problem}.\n"
            'List them from the least to the most suspicious, with commas between: --order "first,second,..."'
        )
        self.values[list(words)], self.guessed, self.ordered = list(words), True, True

    def _measure(self, found: Numbers) -> None:
        separator = self.column.grid.separator
        if not self.vouched and (listed := lists(self.cells, self.values, self.sizes, separator)):
            self.faults[list(listed)] = list(listed.values())
            self.values[list(listed)] = np.nan
        elif found.decimal_commas:
            self.notes.append(f"Commas in the results of {self.name} were read as decimal marks.")
        if found.percent:
            self._percentages(found.percent)
        self.values = denoised(self.values)
        measured = self.values.copy()
        measured[found.below + found.above] = np.nan
        odd = strays(measured, self.sizes)
        top = max(self.words, default=np.nan)
        if top not in odd and len(self.words) > 2 and _NO_ANSWER.fullmatch(key(self.words[top])):
            odd.append(top)
        if odd and not self.vouched:
            self._ask_about_strays(odd, measured)
        for beyond, sign in ((found.below, -1), (found.above, 1)):
            if beyond := [i for i in beyond if not np.isnan(self.values[i])]:
                self._tie(beyond, sign, measured)

    def _ask_about_strays(self, odd: list[float], measured: Floats) -> None:
        cells = np.isin(measured, odd)
        found = listing(f"{x:.12g} in {count(self.sizes[measured == x].sum(), 'cell')}" for x in odd)
        self.values[cells] = measured[cells] = np.nan
        low, high = np.nanmin(measured), np.nanmax(measured)
        unlike = (
            "far more often than the values around it"
            if low < odd[0] < high
            else "apart from the other results"
        )
        codes = each_typed("missing", (f"{self.scope}{x:.12g}" for x in odd))
        self.ask(
            f"{self.name} has {found}, {unlike} ({low:.6g} to {high:.6g}), starting at "
            f"{self.column.where(cells[self.codes])}.\n"
            f"If that is a code for no result, use {codes}; if it is a real value, "
            f"--missing {quote(self.scope + 'none')}"
        )

    def _percentages(self, signed: list[int]) -> None:
        """45% stays 45, in the user's units, unless it is a risk or stands among fractions."""
        values, n = self.values, self._size(signed)
        plain = np.setdiff1d(np.flatnonzero(~np.isnan(values)), signed)
        fractions = [i for i in plain if 0 < values[i] < 1] if (values[plain] <= 1).all() else []
        self.percent = self._size(fractions) <= n
        if self.percent:
            self.faults[fractions] = "could be a fraction or a percentage, among percentages"
            if self.risk:
                values[:] = _hundredth(values)
        else:
            values[signed] = _hundredth(values[signed])
        read_as = "45" if self.percent and not self.risk else "0.45"
        self.notes.append(
            f"For {self.name}, {count(n, 'result')} had a percent sign (45% was read as {read_as})."
        )

    def _tie(self, beyond: list[int], sign: int, measured: Floats) -> None:
        """Results under (-1) or over (1) a limit of detection tie, outside every measured value."""
        furthest = np.nanmax(sign * measured, initial=-np.inf)
        overlapping = [i for i in beyond if furthest > sign * self.values[i]]
        self.faults[overlapping] = f"cannot be ranked against the measured value {sign * furthest:.12g}"
        inner = min(beyond, key=lambda i: sign * self.values[i])
        limit = self.limits[0 if sign < 0 else 1] = float(self.values[inner])
        # Half a lower limit is the laboratory's convention. Only the rank enters the analysis.
        tied = limit / 2 if sign < 0 < limit else limit + sign * (abs(limit) / 100 or 1)
        self.values[beyond], self.words[tied] = tied, text(self.cells[inner])
        ranked = "ranked as tied," if self._size(beyond) > 1 else "ranked"
        side = "below" if sign < 0 else "above"
        words = {i: text(self.cells[i]) for i in beyond}
        self._note(words, "reported", f"{ranked} {side} every measured value")

    def _size(self, cells: Iterable[int]) -> int:
        return int(self.sizes[list(cells)].sum())

    def _note(self, words: dict[int, str], given: str, treated: str) -> None:
        n, spelt = self._size(words), quoted(dict.fromkeys(words.values()), word="or")
        self.notes.append(f"For {self.name}, {count(n, 'result')} {given} as {spelt} {were(n)} {treated}.")


def _are_calls(words: dict[int, str], sides: dict[int, str]) -> bool:
    """Yes and no, but not "normal", "benign" and "malignant", which may be three grades."""
    grades = {(sides[i], key(word)[:1]) for i, word in words.items() if key(word) not in ("0", "1", "+", "-")}
    return all(sides.values()) and len(grades) == len({side for side, _ in grades})


def _by_number(words: Iterable[str]) -> list[str]:
    """Ratings that each carry their own step, such as "PI-RADS 3" or "2 - benign", in its order."""
    labels = first_spellings(words).values()
    steps = {
        int(found[1]): label for label in labels if (found := re.fullmatch(r"[^\d<>≤≥]*(\d)(?: \D*)?", label))
    }
    whole = len(steps) == len(labels) > 2 and not any(map(is_number, labels))
    if not whole or _NO_ANSWER.search(key(steps[max(steps)])):
        return []
    return [steps[step] for step in sorted(steps)]


def _hundredth(values: Floats | float) -> Floats:
    """Rounded, so that 7% equals a typed 0.07."""
    return np.round(np.asarray(values, dtype=float) / 100, 14)

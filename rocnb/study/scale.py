"""How a test's results were written, and what counts as positive."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rocnb.text import MINUS


class Rule(str):
    """What counts as positive, in full; and `short`, with only the digits that tell the results apart."""

    short: str


@dataclass(frozen=True)
class Scale:
    """How the stored scores of one test or algorithm, where higher always means disease, were written."""

    lower: bool = False  # lower meant disease, so the stored scores are negated
    declared: bool = False  # the user stated the direction
    words: Mapping[float, str] = field(default_factory=dict)  # stored score -> "equivocal", "<0.01"
    threshold: float | None = None  # the stored score from which a result is positive, chosen in advance
    risk: bool = False  # the scores are predicted risks
    call: str = ""  # the scores are the readers' own yes or no, and this made one a yes: "recall = 1"
    further: tuple[float, ...] = ()  # other cut-offs chosen in advance; `threshold` is the primary one
    strict: Mapping[float, float] = field(default_factory=dict)  # cut-off -> the score that it lies just over

    @property
    def cutoffs(self) -> tuple[float, ...]:
        """All that were chosen in advance, the primary first."""
        return () if self.threshold is None else (self.threshold, *self.further)

    def label(self, score: float) -> str:
        """A stored score in the user's units or words."""
        value = -score if self.lower else score
        return self.words.get(score) or f"{MINUS if value < 0 else ''}{abs(value):.12g}"

    def rule(self, cutoff: float) -> str:
        """What counts as positive at a stored cut-off: "≥ 4.8", "≤ 28", "equivocal or higher", "> 37"."""
        if self.call:
            return self.call
        if cutoff in self.strict:
            return f"{'<' if self.lower else '>'} {self.label(self.strict[cutoff])}"
        if cutoff in self.words:
            return f"{self.words[cutoff]} or {'lower' if self.lower else 'higher'}"
        return f"{'≤' if self.lower else '≥'} {self.label(cutoff)}"

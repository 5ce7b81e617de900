"""A study with what is asked of it, which is all that a section is given."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

from rocnb.options import READING, Settings
from rocnb.reading.examples import example
from rocnb.reading.read import read
from rocnb.report import templates
from rocnb.report.naming import relabelled, renamed, voice_of
from rocnb.report.primary import primary_measures
from rocnb.study import Counts, Study, with_intervals
from rocnb.styles import Voice

T = TypeVar("T")


def study_of(settings: Settings) -> Study | Counts:
    """Read the data that these settings describe."""
    how = {name: value for name, value in settings.given().items() if name in READING}
    data = example(settings.example, **how) if settings.example else read(settings.data, **how)
    if isinstance(data, Study) and data.models:
        data = replace(
            data, models={name: one._replace(seed=settings.seed) for name, one in data.models.items()}
        )
    return with_intervals(data, settings.intervals)


@dataclass(frozen=True, eq=False, repr=False)
class Question:
    data: Study | Counts  # with its tests, readers and groups named as the author wants them printed
    settings: Settings
    template: str
    primary: tuple[str, ...]  # the measure, or sensitivity and specificity together
    voice: Voice
    renamed: dict[str, str]
    known: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Study | Counts, settings: Settings) -> Question:
        """The primary measure is settled before any result is seen. An option with no use is refused."""
        template = templates.choose(data, settings)
        primary, voice = primary_measures(data, settings, template), voice_of(data, settings)
        labels = renamed(data, settings, voice.labels)
        return cls(relabelled(data, labels), settings, template, primary, voice, labels)

    @property
    def study(self) -> Study:
        """For the sections that need each case's reads."""
        assert isinstance(self.data, Study)
        return self.data

    @property
    def has_readers(self) -> bool:
        return len(self.study.readers) > 1

    @property
    def is_review(self) -> bool:
        return isinstance(self.data, Counts) and self.data.unit == "study"

    @property
    def level(self) -> float:
        return self.settings.level

    @property
    def model(self) -> dict[str, Any]:
        """The keywords of a reader-study analysis."""
        return {"level": self.level, "fixed": self.settings.fixed}

    @property
    def stakes(self) -> dict[str, Any]:
        return {"weight": self.settings.weight, "prevalence": self.settings.prevalence}


def once(analysis: Callable[[Question], T]) -> Callable[[Question], T]:
    """For an analysis that several sections use: it is run when first needed, and kept."""

    @wraps(analysis)
    def kept(question: Question) -> T:
        if analysis not in question.known:
            question.known[analysis] = analysis(question)
        return question.known[analysis]

    return kept

"""A class's reads as a reader study, for its journal club. No student is named."""

import re
from pathlib import Path
from typing import cast

import pandas as pd

from rocnb.analysis.compare import compare
from rocnb.course.reader.classroom import TESTS, simulated_class
from rocnb.errors import InputError
from rocnb.plots.style import INK, MUTED, axes, styled
from rocnb.reading.read import read
from rocnb.report.blocks import Figure, Paragraph
from rocnb.study import Study
from rocnb.text import number, p_clause

SIMULATED_STUDENTS = 12
_GAIN = "prompted - unaided"
_AS_SAVED = "The folder should hold one file from each student, as “Save my reads” gave it, and nothing else."
# A sentence, or its second half, that advises an option of `rocnb report`.
_OPTION = re.compile(r"(?:; or,|(?:^ *|(?<=\.) )(?=[A-Z]))[^.;\n]* --[a-z][^.\n]*\.?", re.MULTILINE)


def _read(source: Path | pd.DataFrame, **options: str) -> Study:
    """Neither `rocnb site` nor the pack takes options for reading, so a refusal must not advise any."""
    try:
        return cast(Study, read(source, **options))
    except InputError as mistake:
        said = _OPTION.sub(lambda advice: "." if advice[0].startswith(";") else "", str(mistake))
        raise InputError(f"{said.rstrip()}\n{_AS_SAVED}") from None


class ClassStudy:
    """From the folder of files that a class saved, or else from a simulated class."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.simulated = not folder
        source = Path(folder).expanduser() if folder else simulated_class(SIMULATED_STUDENTS)
        self.ratings = _read(source)
        if self.ratings.tests != TESTS or len(self.ratings.readers) < 2:
            raise InputError(f'"{folder}" does not hold the reads of two or more students.\n{_AS_SAVED}')
        self.calls = _read(source, score="call")
        self.results = compare(self.ratings)

    @property
    def about(self) -> Paragraph:
        study = self.ratings
        readers = len(study.readers)
        who = f"A simulated class of {readers}" if self.simulated else f"In our class, {readers} people"
        return Paragraph(
            f"{who} read the same {len(study.truth)} simulated chest films, of which {study.n_diseased} had "
            "a nodule. Each film was rated unaided, and at once rated again with an algorithm's prompt."
        )

    @property
    def answer(self) -> Paragraph:
        before, after, gain = (self.results.get("auc", test) for test in (*TESTS, _GAIN))
        rose = sum(self.results.get("auc", _GAIN, reader=name).value > 1e-9 for name in self.ratings.readers)
        verdict = "So the prompt helps readers like these."
        if gain.high < 0:
            verdict = "So the prompt hinders readers like these."
        elif not gain.low > 0:
            verdict = "So the study cannot tell whether the prompt helps."
        interval = f" (95% CI {number(gain.low)} to {number(gain.high)}; {p_clause(gain.p)})"
        return Paragraph(
            f"The average AUC was {number(before.value)} unaided and {number(after.value)} with the prompt. "
            f"It rose for {rose} of the {len(self.ratings.readers)} readers. Allowing for both readers "
            f"and cases, the gain was {number(gain.value)}{interval if gain.p >= 0 else ''}. {verdict}"
        )

    @property
    @styled
    def figure(self) -> Figure:
        ax = axes(None, width=3.6, height=1.8)
        for name in self.ratings.readers:
            areas = [self.results.get("auc", test, reader=name).value for test in TESTS]
            ax.plot(areas, "o-", color=MUTED, alpha=0.5, linewidth=0.7, markersize=2.5)
        ax.plot([self.results.get("auc", test).value for test in TESTS], "o-", color=INK, linewidth=2.5)
        ax.set(xlim=(-0.25, 1.25), xticks=[0, 1], xticklabels=["Unaided", "With the prompt"], ylabel="AUC")
        kind = "simulated reader" if self.simulated else "reader"
        return Figure("class", f"Each thin line is one {kind}, and the thick line is their average.", ax)

    def __repr__(self) -> str:
        return repr(self.about)

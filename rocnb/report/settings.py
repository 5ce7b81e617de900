"""Every option of a report."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocnb.errors import InputError
from rocnb.report import convert
from rocnb.report.request import Request, option, parameters
from rocnb.text import flag

if TYPE_CHECKING:
    from rocnb.study import Counts, Study

PRIMARY = (
    "auc",
    "partial_auc",
    "binormal_auc",
    "proper_auc",
    "sensitivity",
    "specificity",
    "net_benefit",
    "summary_sensitivity",
    "ai_minus_readers",
)
PATHS = ("data", "join")
ROWS, COLUMNS, MEANING, ANALYSIS, REPORT = (
    "files and rows",
    "columns",
    "what the values mean",
    "analysis",
    "report",
)


@dataclass(frozen=True, kw_only=True)
class Settings(Request):
    data: tuple[str, ...] = option(
        REPORT, convert.texts, "DATA", "a CSV, Excel, ODS, SPSS, Stata or iMRMC file, or a folder", ()
    )
    example: str | None = option(
        REPORT, convert.text, "NAME", "use an example study; '--example list' names them"
    )
    output: str | None = option(REPORT, convert.text, "DIR", "the report's folder; NAME-report unless stated")
    title: str | None = option(REPORT, convert.text, "TEXT", "the report's title")

    join: tuple[str, ...] = option(
        ROWS, convert.texts, "FILE", "more columns, such as the truth, matched by case", ()
    )
    where: tuple[str, ...] = option(
        ROWS, convert.texts, "CONDITION", 'analyse only these rows: "age >= 50 and site = A"', ()
    )
    sheet: str | None = option(ROWS, convert.text, "NAME", "the worksheet")
    hidden: str | None = option(
        ROWS, convert.one_of("keep", "skip"), "keep/skip", "hidden, filtered or struck-out rows"
    )
    encoding: str | None = option(ROWS, convert.text, "NAME", "of a text file, such as cp1250")

    truth: str | None = option(COLUMNS, convert.text, "COL", "the reference standard")
    score: tuple[str, ...] = option(COLUMNS, convert.texts, "COL", "a test's result; one column per test", ())
    case: str | None = option(COLUMNS, convert.text, "COL", "the case's identifier")
    reader: str | None = option(COLUMNS, convert.text, "COL", "who read the case")
    test: str | None = option(COLUMNS, convert.text, "COL", "which test or reading condition the row is")
    cluster: str | None = option(COLUMNS, convert.text, "COL", "the patient, where each has several lesions")
    group: str | None = option(COLUMNS, convert.text, "COL", "subgroups of cases, readers or studies")
    count: str | None = option(COLUMNS, convert.text, "COL", "how many cases each row stands for, or none")
    ignore: tuple[str, ...] = option(COLUMNS, convert.texts, "COL", "a column that plays no part", ())
    wide: str | None = option(
        COLUMNS, convert.text, "PATTERN", 'one row per case, with columns like "{reader}_{test}"'
    )

    positive: tuple[str, ...] = option(
        MEANING, convert.texts, "LABEL", "a truth label that means disease", ()
    )
    negative: tuple[str, ...] = option(
        MEANING, convert.texts, "LABEL", "a truth label that means no disease", ()
    )
    exclude: tuple[str, ...] = option(MEANING, convert.texts, "LABEL", "a truth label to leave out", ())
    missing: tuple[str, ...] = option(
        MEANING, convert.texts, "[NAME=]CODE", "a value that means no result, or none", ()
    )
    lower: tuple[str, ...] = option(MEANING, convert.texts, "NAME", "a score whose low end means disease", ())
    higher: tuple[str, ...] = option(
        MEANING, convert.texts, "NAME", "a score whose high end means disease", ()
    )
    order: tuple[str, ...] = option(
        MEANING, convert.words, '"a,b,c"', "worded ratings, least suspicious first", ()
    )
    reference: str | None = option(MEANING, convert.text, "TEST", "the test that others are compared with")
    threshold: tuple[str, ...] = option(MEANING, convert.texts, "[NAME=]X", "a cut-off chosen in advance", ())
    risk: tuple[str, ...] = option(MEANING, convert.texts, "COL", "a score that is a predicted risk", ())
    ai: tuple[str, ...] = option(MEANING, convert.texts, "NAME", "a reader that is an algorithm", ())
    shared_cases: bool | None = option(
        MEANING, convert.yes_no, "yes/no", "whether rows of counts share their cases"
    )

    primary: str | None = option(
        ANALYSIS, convert.one_of(*PRIMARY), "MEASURE", "the measure named in advance"
    )
    partial: tuple[float, float] | None = option(
        ANALYSIS, convert.span, "LOW,HIGH", "specificities for partial AUC"
    )
    target_sensitivity: float | None = option(ANALYSIS, convert.inside, "P", "give specificity here")
    target_specificity: float | None = option(ANALYSIS, convert.inside, "P", "give sensitivity here")
    prevalence: float | None = option(ANALYSIS, convert.inside, "P", "for predictive values and net benefit")
    weight: float | None = option(
        ANALYSIS, convert.positive, "W", "false positives that one true positive is worth"
    )
    fixed: str | None = option(
        ANALYSIS,
        convert.one_of("readers", "cases", "none"),
        "readers/cases/none",
        "what to treat as fixed; two readers are, unless stated",
    )
    intervals: str | None = option(
        ANALYSIS,
        convert.one_of("default", "conventional"),
        "conventional",
        "quote the results as pROC, MRMCaov and lme4 give them",
    )
    margin: float | None = option(ANALYSIS, convert.inside, "M", "a non-inferiority margin")
    level: float = option(ANALYSIS, convert.level, "P", "the confidence level; 0.95 unless stated", 0.95)
    seed: int = option(ANALYSIS, convert.whole(0, 2**32 - 1), "N", "the bootstrap's seed; 1 unless stated", 1)

    def __post_init__(self) -> None:
        if len(self.has("data", "example")) != 1:
            raise InputError(
                "Give either a data file or an example, such as: rocnb report --example breast-cytology"
            )

    @classmethod
    def from_notebook(cls, variables: Mapping[str, Any]) -> Settings:
        """The settings among a notebook's variables. A data file displaces the template's example."""
        given = parameters(variables, OPTIONS)
        return cls.of(**given | ({"example": None} if "data" in given else {}))

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults, in the plain types that papermill and YAML take."""
        values = {name: getattr(self, name) for name in self.has(*OPTIONS)}
        values |= {name: values[name][0] for name in PATHS if len(values.get(name, ())) == 1}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    def with_paths(self, change: Callable[[Path], str]) -> Settings:
        """With every data file's path made whole, and then changed."""
        paths: dict[str, Any] = {
            name: tuple(change(Path(path).expanduser().resolve()) for path in getattr(self, name))
            for name in PATHS
        }
        return replace(self, **paths)

    def read(self) -> Study | Counts:
        """The study that these settings describe."""
        from rocnb.reading.examples import example
        from rocnb.reading.read import read
        from rocnb.study import with_intervals

        how = {
            name: value
            for name, value in self.given().items()
            if OPTIONS[name].metadata["topic"] in (ROWS, COLUMNS, MEANING)
        }
        study = example(self.example, **how) if self.example else read(self.data, **how)
        return with_intervals(study, self.intervals)

    def seen_from(self, folder: Path) -> dict[str, Any]:
        """The options as a report's folder keeps them. Data nearby gets a relative path, so both can move."""
        folder = folder.resolve()

        def kept(path: Path) -> str:
            return (
                Path(os.path.relpath(path, folder)).as_posix()
                if path.is_relative_to(folder.parent)
                else str(path)
            )

        stored = self.with_paths(kept).given() | {"seed": self.seed}
        stored.pop("output", None)
        return stored

    def command(self) -> str:
        """The equivalent command, quoted for this system's shell."""
        words = ["rocnb", "report"]
        for name, value in self.given().items():
            if OPTIONS[name].metadata["convert"] in (convert.words, convert.span):
                value = ",".join(map(str, value))
            for item in value if isinstance(value, list) else [value]:
                item = ("yes" if item else "no") if isinstance(item, bool) else str(item)
                if name == "data":
                    words.append(f"./{item}" if item.startswith("-") else item)
                else:
                    words += [f"{flag(name)}={item}"] if item.startswith("-") else [flag(name), item]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


OPTIONS = Settings.options()

"""Every option of a report, declared once.

A declaration makes the option of the command, the key of a settings file, the field of the form and the
parameter of the templates. One that says how to read the data is also a keyword of `rocnb.read`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rocnb.errors import InputError
from rocnb.measures import MEASURES
from rocnb.options import convert
from rocnb.options.convert import inside, one_of, text, texts
from rocnb.options.request import Box, Request, option
from rocnb.options.shell import SHELL, line
from rocnb.styles import STYLES
from rocnb.text import flag

PATHS = ("data", "join")
REPORT, ROWS, COLUMNS, MEANING = "report", "files and rows", "columns", "what the values mean"
MODELS, ANALYSIS, WORDS = "combined tests and validation", "analysis", "words and style"
_PRIMARY = [key for key, one in MEASURES.items() if one.needs is not None]
_CASES = ("accuracy", "readers", "algorithm", "findings")  # the templates that compare tests case by case


@dataclass(frozen=True, kw_only=True)
class Settings(Request):
    data: tuple[str, ...] = option(
        REPORT, texts, "DATA", "a CSV, Excel, ODS, SPSS, Stata or iMRMC file, or a folder"
    )
    example: str | None = option(REPORT, text, "NAME", "an example study, in place of a file")
    output: str | None = option(REPORT, text, "DIR", "the report's folder", box=Box("Folder for the report"))
    title: str | None = option(REPORT, text, "TEXT", "the report's title", box=Box("Title of the report"))

    sheet: str | None = option(ROWS, text, "NAME", "the worksheet", box=Box("Worksheet"))
    join: tuple[str, ...] = option(
        ROWS,
        texts,
        "FILE",
        "more columns, such as the truth, matched by case",
        box=Box("Another file with more columns for the same cases"),
    )
    where: tuple[str, ...] = option(
        ROWS,
        texts,
        "CONDITION",
        'analyse only these rows: "age >= 50 and site = A"',
        box=Box("Analyse only these rows", "age >= 50 and site = A"),
    )
    hidden: str | None = option(
        ROWS,
        one_of("keep", "skip"),
        "keep/skip",
        "keep or skip hidden, filtered and struck-out rows",
        box=Box("Hidden, filtered or struck-out rows", "skip, or keep"),
    )
    encoding: str | None = option(
        ROWS, text, "NAME", "of a text file, such as cp1250", box=Box("Encoding of a text file", "cp1250")
    )

    truth: str | None = option(COLUMNS, text, "COL", "the reference standard", box=Box("Reference standard"))
    score: tuple[str, ...] = option(
        COLUMNS, texts, "COL", "a test's result; one column per test", box=Box("Test results")
    )
    case: str | None = option(COLUMNS, text, "COL", "the case's identifier", box=Box("Case number"))
    reader: str | None = option(COLUMNS, text, "COL", "who read the case", box=Box("Reader"))
    test: str | None = option(
        COLUMNS,
        text,
        "COL",
        "which test or reading condition the row is",
        box=Box("Test or reading condition"),
    )
    cluster: str | None = option(
        COLUMNS,
        text,
        "COL",
        "the patient, where each has several lesions",
        box=Box("Patient, if several lesions each"),
    )
    group: str | None = option(
        COLUMNS, text, "COL", "subgroups of cases, readers or studies", box=Box("Subgroups")
    )
    finding: str | None = option(
        COLUMNS,
        text,
        "COL",
        "which of a case's several findings the row is about",
        box=Box("Finding, if each case is judged on several"),
    )
    count: str | None = option(
        COLUMNS,
        text,
        "COL",
        "how many cases each row stands for, or none",
        box=Box("Column that counts the cases in each row, or none", "frequency"),
    )
    ignore: tuple[str, ...] = option(
        COLUMNS, texts, "COL", "a column that plays no part", box=Box("Columns that play no part")
    )
    wide: str | None = option(
        COLUMNS,
        text,
        "PATTERN",
        'one row per case, with columns like "{reader}_{test}"',
        box=Box("Each column of results is", "rating {reader} {test}"),
    )
    describe: tuple[str, ...] = option(
        COLUMNS,
        texts,
        "COL",
        "a row of the baseline table",
        box=Box("Columns for the baseline table"),
    )
    bias: tuple[str, ...] = option(
        COLUMNS,
        texts,
        "COL",
        "a risk-of-bias or applicability rating of a review's studies",
        box=Box("A review's ratings of bias"),
        only=("summary",),
    )

    positive: tuple[str, ...] = option(
        MEANING,
        texts,
        "LABEL",
        "a truth label that means disease",
        box=Box("Labels that mean disease"),
    )
    negative: tuple[str, ...] = option(
        MEANING,
        texts,
        "LABEL",
        "a truth label that means no disease",
        box=Box("Labels that mean no disease"),
    )
    exclude: tuple[str, ...] = option(
        MEANING, texts, "LABEL", "a truth label to leave out", box=Box("Labels to leave out")
    )
    missing: tuple[str, ...] = option(
        MEANING,
        texts,
        "[NAME=]CODE",
        "a value that means no result, or none",
        box=Box("Values that mean no result, or none", "99; QNS"),
    )
    lower: tuple[str, ...] = option(
        MEANING,
        texts,
        "NAME",
        "a score whose low end means disease",
        box=Box("A low result means disease"),
    )
    higher: tuple[str, ...] = option(
        MEANING,
        texts,
        "NAME",
        "a score whose high end means disease",
        box=Box("A high result means disease"),
    )
    order: tuple[str, ...] = option(
        MEANING,
        convert.words,
        '"a,b,c"',
        "worded ratings, least suspicious first",
        (),
        box=Box("Worded ratings, least suspicious first", "normal, equivocal, abnormal"),
    )
    reference: str | None = option(
        MEANING,
        text,
        "TEST",
        "the test that others are compared with",
        box=Box("Test to compare the others with", "unaided"),
    )
    threshold: tuple[str, ...] = option(
        MEANING,
        texts,
        "[NAME=]X",
        "a cut-off chosen in advance: 3, CT=3 for one test, or >3; the first is primary",
        box=Box("Cut-off chosen in advance", "4.8"),
    )
    call: str | None = option(
        MEANING,
        text,
        "CONDITION",
        'the reader\'s yes or no beside the rating: "recall = 1"',
        box=Box("The reader’s own positive decision, beside the rating", "recall = 1"),
        only=("readers", "algorithm", "findings"),
    )
    risk: tuple[str, ...] = option(
        MEANING,
        texts,
        "COL",
        "a score that is a predicted risk",
        box=Box("Results that are predicted risks"),
        only=("accuracy", "algorithm", "findings"),
    )
    ai: tuple[str, ...] = option(
        MEANING,
        texts,
        "NAME",
        "a reader that is an algorithm",
        box=Box("Readers that are algorithms"),
        only=("algorithm", "findings"),
    )
    shared_cases: bool | None = option(
        MEANING,
        convert.yes_no,
        "yes/no",
        "whether rows of counts share their cases",
        box=Box("Rows of 2 × 2 counts are from the same cases", "yes"),
        only=("summary",),
    )

    rule: tuple[str, ...] = option(
        MODELS,
        texts,
        '"NAME=CONDITION"',
        "a yes/no test made from other columns",
        box=Box("A yes/no test made from other columns", "Positive MRI=rating >= 4 or density > 0.15"),
        only=("accuracy",),
    )
    combine: tuple[str, ...] = option(
        MODELS,
        texts,
        '"NAME=a,b,c"',
        "a logistic model of these columns, as a test",
        box=Box("Columns to combine into one test", "Panel=age, marker1, marker2"),
        only=("accuracy",),
    )
    log: tuple[str, ...] = option(
        MODELS,
        texts,
        "COL",
        "a predictor that enters as its natural logarithm",
        box=Box("Predictors to take the logarithm of"),
        only=("accuracy",),
    )
    validation: str | None = option(
        MODELS,
        text,
        "CONDITION",
        "these rows give the results; the rest fit models and choose cut-offs",
        box=Box("Rows kept for validation", "cohort = B"),
        only=("accuracy",),
    )
    repeats: str | None = option(
        MEANING,
        one_of("add", "separate"),
        "add/separate",
        "for a study split into rows of other patients",
        box=Box("In a review, a study's rows for different patients", "add, or separate"),
        only=("summary",),
    )

    primary: str | None = option(
        ANALYSIS,
        one_of(*_PRIMARY),
        "MEASURE",
        "the measure named in advance",
        box=Box("Primary measure, named in advance", "auc, or sensitivity"),
    )
    partial: tuple[float, float] | None = option(
        ANALYSIS,
        convert.span,
        "LOW,HIGH",
        "two specificities, for a partial AUC",
        box=Box("Range of specificity for a partial AUC", "0.8, 1"),
        only=("accuracy", "readers"),
    )
    target_sensitivity: float | None = option(
        ANALYSIS,
        inside,
        "P",
        "give the specificity at this sensitivity",
        box=Box("Give the specificity at this sensitivity", "90%"),
        only=("accuracy",),
    )
    target_specificity: float | None = option(
        ANALYSIS,
        inside,
        "P",
        "give the sensitivity at this specificity",
        box=Box("Give the sensitivity at this specificity", "90%"),
        only=("accuracy",),
    )
    prevalence: float | None = option(
        ANALYSIS,
        inside,
        "P",
        "where the test would be used, for predictive values and net benefit",
        box=Box("Prevalence where the test will be used", "25%"),
        only=("accuracy", "readers", "summary"),
    )
    weight: float | None = option(
        ANALYSIS,
        convert.positive,
        "W",
        "false positives that one true positive is worth",
        box=Box("False positives worth one true positive", "3"),
        only=("accuracy", "readers"),
    )
    fixed: str | None = option(
        ANALYSIS,
        one_of("readers", "cases", "none"),
        "readers/cases/none",
        "what to treat as fixed; two readers are, unless stated",
        box=Box("Treat readers or cases as fixed", "readers, cases or none"),
        only=("readers", "algorithm", "findings"),
    )
    intervals: str | None = option(
        ANALYSIS,
        one_of("default", "conventional"),
        "conventional",
        "conventional quotes the results as pROC, MRMCaov and lme4 give them",
        box=Box("Quote the results as other programs give them", "conventional"),
    )
    margin: float | None = option(
        ANALYSIS,
        inside,
        "M",
        "the loss allowed in the primary measure, for non-inferiority",
        box=Box("Non-inferiority margin", "0.05"),
        only=_CASES,
    )
    level: float = option(
        ANALYSIS,
        convert.level,
        "P",
        "the confidence level; 0.95 unless stated",
        0.95,
        box=Box("Confidence level, if not 95%", "90%"),
    )
    seed: int = option(
        ANALYSIS,
        convert.whole(0, 2**32 - 1),
        "N",
        "makes any resampling repeatable; 1 unless stated",
        1,
        box=Box("Seed for resampling, if not 1", "2"),
    )

    disease: str | None = option(
        WORDS,
        text,
        "NAME",
        'what the test looks for: "pancreatic cancer"',
        box=Box("What the test looks for", "pancreatic cancer"),
    )
    noun: str | None = option(
        WORDS,
        text,
        "NOUN",
        "what a case is: patient, lesion, examination",
        box=Box("What a case is", "patient, or lesion"),
    )
    label: tuple[str, ...] = option(
        WORDS,
        convert.pairs,
        "NAME=TEXT",
        "how a column, test or value is printed",
        box=Box("How to print a column, test or value", "ca199=CA 19-9; M=male"),
    )
    unit: tuple[str, ...] = option(
        WORDS,
        convert.pairs,
        "NAME=TEXT",
        "the unit of a column or test",
        box=Box("Units", "ca199=U/mL; age=years"),
    )
    style: str = option(
        WORDS,
        one_of(*STYLES),
        "/".join(STYLES),
        f"numbers, citations and figure files: {', '.join(STYLES)}",
        "plain",
        box=Box("Journal style", ", ".join(STYLES)),
    )

    def __post_init__(self) -> None:
        if len(self.has("data", "example")) != 1:
            raise InputError(
                "Give either a data file or an example, such as: rocnb report --example breast-cytology"
            )

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults, in the plain types that papermill and YAML take."""
        values = {name: getattr(self, name) for name in self.has(*OPTIONS)}
        values |= {name: values[name][0] for name in PATHS if len(values.get(name, ())) == 1}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    def command(self, shell: str = SHELL) -> str:
        """The equivalent command, quoted for this system's shell unless another is named."""
        words = ["rocnb", "report"]
        for name, value in self.given().items():
            if OPTIONS[name].convert in (convert.words, convert.span):
                value = ",".join(map(str, value))
            for item in value if isinstance(value, list) else [value]:
                item = ("yes" if item else "no") if isinstance(item, bool) else str(item)
                if name == "data":
                    words.append(f"./{item}" if item.startswith("-") else item)
                else:
                    words += [f"{flag(name)}={item}"] if item.startswith("-") else [flag(name), item]
        return line(words, shell)


OPTIONS = Settings.options()
READING = {name: one for name, one in OPTIONS.items() if one.topic in (ROWS, COLUMNS, MEANING, MODELS)}

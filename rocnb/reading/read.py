"""`read`: from files or a DataFrame to a Study or Counts."""

import re
from dataclasses import replace
from typing import Any

from rocnb.reading import summaries
from rocnb.reading.assemble import assemble
from rocnb.reading.cases import ask_about_twins, find_tests, name_readers_after_files
from rocnb.reading.derived import Derived
from rocnb.reading.layout import NAMES, Layout, Results
from rocnb.reading.options import Options
from rocnb.reading.questions import Questions
from rocnb.reading.reader_columns import ask_if_readers
from rocnb.reading.scattered import gather
from rocnb.reading.selection import select
from rocnb.reading.sources import Sources, open_data
from rocnb.reading.tallies import expand_tallies
from rocnb.reading.two_by_two import two_by_two
from rocnb.reading.wide import read_headings
from rocnb.study import Counts, Study


def read(source: Sources, *, join: Sources | None = None, **keywords: Any) -> Study | Counts:
    """Read a study from CSV, a workbook, SPSS, Stata, JAFROC, iMRMC or a DataFrame; or from several.

    The keywords are the options of `rocnb report`; one that repeats takes a value or a list. A table with
    columns tp, fn, fp and tn gives `Counts`. What was left out or recoded is in the result's `intake`.
    Everything that is unclear is raised in one `InputError`.
    """
    options, questions = Options(keywords), Questions()
    with questions.deferred():
        data = open_data(source, options, join, questions)
        layout = Layout(data.table, options, questions, stacked=data.stacked)
        study = two_by_two(layout) or _study(layout)
    questions.settle()
    dropped = {reason: layout.size(rows) for reason, rows in layout.table.dropped.items()}
    left_out = {**dropped, **study.intake.left_out}
    intake = replace(
        study.intake,
        source=data.name,
        checksum=data.checksum,
        rows=study.intake.rows + sum(dropped.values()),
        left_out={_curly(reason): n for reason, n in left_out.items() if n},
        private=tuple(sorted(layout.private)),
        notes=tuple(map(_curly, dict.fromkeys(layout.notes))),
    )
    if isinstance(study, Study) and study.split:
        study = replace(study, split=replace(study.split, whole=replace(study.whole, intake=intake)))
    return replace(study, intake=intake)


def _study(layout: Layout) -> Study:
    layout.options.refuse(
        ["shared_cases", "bias", "repeats"], "it is for a table of 2x2 counts, and this table has cases"
    )
    if not read_headings(layout):
        layout.find_score(NAMES["score"])
    derived = Derived(layout)
    # With no other test, a column that these are made from shows which rows hold results.
    if alone := bool(derived.names and not layout.results):
        layout.results = [Results(derived.columns()[0])]
    if layout.results:
        name_readers_after_files(layout)
        find_tests(layout)
        if "truth" in layout.columns:
            summaries.set_aside(layout)
            ask_about_twins(layout)
            gather(layout)
    select(layout)
    expand_tallies(layout)
    ask_if_readers(layout)
    layout.name_tests()
    if "truth" not in layout.columns:
        layout.ask_for("truth", "that says whether each case has the disease")
    if not layout.results:
        wide = '\nIf there is a column for each reader and test, describe them: --wide "{reader}_{test}"'
        layout.ask_for("score", "of test results", wide)
    if "truth" not in layout.columns or not layout.results:
        layout.questions.settle()
    layout.results = [] if alone else layout.results
    return assemble(layout, derived)


def _curly(sentence: str) -> str:
    """Refusals keep straight quotation marks for the terminal; a manuscript has curly ones."""
    return re.sub(r'"([^"]*)"', r"“\1”", sentence)

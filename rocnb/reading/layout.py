"""Which column has which role."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rocnb.errors import InputError, suggestion
from rocnb.indexing import Codes
from rocnb.reading import hints
from rocnb.reading.cells import UNSAVED
from rocnb.reading.column import Column, Flags
from rocnb.reading.missing import Missing, gaps
from rocnb.reading.options import SIDES, Options
from rocnb.reading.questions import Questions
from rocnb.reading.table import Table
from rocnb.text import count

# Names that mean one thing in any study. "Outcome", "result" and "radiologist" do not.
NAMES = {
    "truth": ("truth", "reference standard", "gold standard", "ground truth"),
    "case": ("case",),
    "reader": ("reader", "reader id"),
    "test": ("test",),
    "cluster": ("cluster",),
    "group": ("group",),
    "score": ("score", "rating"),
}
MODALITY = ("modality", "modality id")
CONDITION = ("treatment", "condition")  # a test only where it tells apart the reads of one case
FILE = "file"  # the column that stacked files gain


class Results(NamedTuple):
    """A column of scores, with the reader and test that its heading names."""

    column: Column
    reader: str = ""
    test: str = ""


class Layout:
    """What is known of a table so far. Columns go first to the options, then to roles by their names."""

    def __init__(
        self, table: Table, options: Options, questions: Questions, *, stacked: bool = False
    ) -> None:
        self.table, self.options, self.questions, self.stacked = table, options, questions, stacked
        self.ask, self.missing = questions.ask, Missing(options.missing)
        roles: dict[Column, str] = {}
        given = options.given([*NAMES, "finding", *([] if options.no_counts else ["count"]), "ignore"])
        for role, name in given:
            with questions.deferred():
                _assign(roles, table.column(name), role)
        if len(roles) < len(given):
            questions.settle()
        for name in options.risk:  # each names a score column, or else a test or algorithm
            if table.find(name) is not None and roles.get(table.column(name)) != "score":
                _assign(roles, table.column(name), "score")
        self.columns = {role: column for column, role in roles.items() if role not in ("score", "ignore")}
        self.ignored = [column for column, role in roles.items() if role == "ignore"]
        self.results = [Results(column) for column, role in roles.items() if role == "score"]
        self.free = [column for column in table.columns if column.name and column not in roles]
        self.described = []  # the headings of the covariates
        for name in options.describe:
            with questions.deferred():
                self.described.append(table.column(name).name)
        self.order = options.order  # of worded ratings; a table of counts may give it too
        self.notes = list(table.notes)  # for the report: every step adds what it recoded
        self.size: Callable[[Codes], int] = len  # how many cases some rows of the grid stand for
        self.private: set[str] = set()  # the options whose conditions may name a case
        for role, names in NAMES.items():
            if role != "score":  # in a wide table, "score" may be a heading like any other
                self.find(role, names)

    def find(self, role: str, names: tuple[str, ...]) -> None:
        """Give a role that has no column the first free one with any of these names."""
        column = None if role in self.columns else self._claim(names)
        # A template's unfilled "group" or "cluster" column asks for nothing.
        if column and (role not in ("group", "cluster") or column.labels.names):
            self.columns[role] = column

    def find_score(self, names: tuple[str, ...]) -> None:
        if not self.results and (column := self._claim(names)):
            self.results = [Results(column)]

    def _claim(self, names: tuple[str, ...]) -> Column | None:
        for position in map(self.table.find, names):
            if position is not None and (column := self.table.at(position)) in self.free:
                self.free.remove(column)
                return column
        return None

    def patients(self) -> list[Column]:
        """The free columns that are named like a patient's number."""
        return [column for column in self.free if hints.names_patient(column.name)]

    def cases(self) -> list[Column]:
        """The case's column, or else those that may be it."""
        return self.having("case") or self.patients()

    def having(self, *roles: str) -> list[Column]:
        """The columns of those of these roles that have one."""
        return [self.columns[role] for role in roles if role in self.columns]

    def identifies(self, column: Column) -> bool:
        """Whether this is the column of cases or of clusters, in these rows or in others."""
        return column.name in [each.name for each in self.having("case", "cluster")]

    @property
    def varying(self) -> list[Column]:
        """The reader, test and finding columns that tell a case's rows apart."""
        return [column for column in self.having("reader", "test", "finding") if column.varies]

    @property
    def used(self) -> list[Column]:
        return [*self.columns.values(), *(each.column for each in self.results)]

    def untold(self, truth: Column) -> Flags:
        """The rows with no reference standard. A label that an option names is one, even "NA"."""
        stated = [label for _, label in self.options.given(SIDES)]
        return gaps(truth, self.missing.truth_codes(truth)) & ~truth.labels.among([*stated, "-"])

    def adopt(self, table: Table) -> None:
        """Go on with other rows of the same table, with each column in the role that it had."""
        new = dict(zip(self.table.columns, table.columns, strict=True))
        self.columns = {role: new[column] for role, column in self.columns.items()}
        self.results = [each._replace(column=new[each.column]) for each in self.results]
        self.free, self.ignored = [new[each] for each in self.free], [new[each] for each in self.ignored]
        self.table = table

    def check(self, columns: Iterable[Column]) -> None:
        """Ask what matters only in a column that is used."""
        for column in columns:
            if doubt := self.table.doubts.get(column.name):
                self.ask(doubt)
            codes, cells = column.distinct
            if not column.grid.separator and (unsaved := (cells == UNSAVED)[codes]).any():
                n = int(unsaved.sum())
                self.ask(
                    f'In column "{column.name}", {count(n, "formula has", "formulas have")} no saved value, '
                    f"starting at {column.where(unsaved)}.\n"
                    "Open the workbook in Excel or LibreOffice and save it, which works them out."
                )

    def name_tests(self) -> None:
        """Of several score columns, each is a test."""
        if len(self.results) > 1 and not (self.results[0].reader or self.results[0].test):
            self.results = [Results(each.column, test=each.column.name) for each in self.results]
            if (column := self.columns.pop("test", None)) and (self.options.test or column.varies):
                raise InputError(
                    f'Tests are named twice: by column "{column.name}", and by the several score columns.\n'
                    "Keep one --score, or put each test in a column of its own."
                )

    def ask_for(self, role: str, what: str, otherwise: str = "") -> None:
        near = suggestion(role, (column.name for column in self.free))
        self.ask(
            f'No column is named "{role}".{near} {self.table.listing()}\n'
            f"Name the column {what} with --{role}.{otherwise}"
        )


def _assign(roles: dict[Column, str], column: Column, role: str) -> None:
    if other := roles.get(column):
        twice = f"twice to --{role}" if other == role else f"to both --{other} and --{role}"
        raise InputError(f'Column "{column.name}" is given {twice}.\nKeep one.')
    roles[column] = role

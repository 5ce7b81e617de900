"""What one topic adds to a report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum

from rocnb.analysis.results import Results, Row
from rocnb.report.blocks import Block
from rocnb.report.curves_file import Line
from rocnb.stats.notes import Note


class Place(IntEnum):
    """In the order in which a paper runs."""

    PARTICIPANTS = 0
    PRIMARY = 1
    MAIN = 2
    SUPPLEMENT = 3  # for an analysis that the author did not ask for


@dataclass(frozen=True, eq=False)
class Section:
    """In a section of the main text, a block with `fold=True` goes to the supplement."""

    title: str
    blocks: Sequence[Block]
    results: Results = field(default=Results(()))  # for results.csv
    _: KW_ONLY
    place: Place = Place.MAIN
    answer: str = ""  # for the Summary
    aside: str = ""  # the same, if there is room
    caution: str = ""  # for the first screen, as a warning
    notes: Sequence[Note] = ()  # on what was done, where no row records it
    quotes: Sequence[Row] | None = None  # the rows in the main text; unless given, all whole-study defaults
    supplies: Sequence[str] = ()  # the checklist's items that it answers
    curves: Callable[[], Iterable[Line]] = tuple  # the lines that it fitted, for curves.csv

    @property
    def in_main_text(self) -> Sequence[Row]:
        if self.place is Place.SUPPLEMENT:
            return ()
        if self.quotes is not None:
            return self.quotes
        return [one for one in self.results.quoted if one.is_overall]


def placed(primary: bool, asked: bool = True) -> Place:
    return Place.PRIMARY if primary else Place.MAIN if asked else Place.SUPPLEMENT

"""What a data file gives the form to choose from: its sheets, its columns, and the labels in them."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from rocnb.options import OPTIONS
from rocnb.reading.layout import MODALITY, NAMES, Layout
from rocnb.reading.options import Options
from rocnb.reading.questions import Questions
from rocnb.reading.sources import data_files, open_data
from rocnb.reading.table import Table
from rocnb.reading.wide import read_headings
from rocnb.reading.workbook import SheetNeeded

COLUMNS = [name for name, option in OPTIONS.items() if option.metavar == "COL"]
ROLES = [name for name in COLUMNS if not OPTIONS[name].repeats and name != "count"]
FROM_FILE = (
    *COLUMNS,
    "sheet",
    "positive",
    "negative",
    "exclude",
    "ai",
    "lower",
    "higher",
    "threshold",
    "label",
    "unit",
)
MOST_CHOICES, FIRST_ROWS = 50, 5

Fields = Mapping[str, Any]


def stamps(*paths: str) -> tuple[object, ...]:
    """What changes when one of these files, or a file in one of these folders, is saved again."""
    files = (file for path in map(Path, paths) for file in (data_files(path) if path.is_dir() else [path]))
    return tuple((file.resolve(), file.exists() and file.stat().st_mtime_ns) for file in files)


def table_of(path: str, fields: Fields) -> Table:
    """The data with any joined files. A workbook's sheets are offered if one has to be chosen."""
    join, how = tuple(fields["join"].value), [fields[name].value for name in ("sheet", "encoding", "hidden")]
    try:
        return _table(path, join, *how, fields["case"].value if join else "", stamps(path, *join))
    except SheetNeeded as needed:
        fields["sheet"].offer(needed.sheets)
        raise


@lru_cache(maxsize=1)
def _table(
    path: str, join: tuple[str, ...], sheet: str, encoding: str, hidden: str, case: str, _: object
) -> Table:
    options = Options({"sheet": sheet, "encoding": encoding, "hidden": hidden, "case": case})
    return open_data(Path(path), options, tuple(map(Path, join)), Questions()).table


def first_rows(table: Table) -> str:
    columns = [column for column in table.columns if column.name]
    head = "".join(f"<th>{escape(column.name)}</th>" for column in columns)
    rows = zip(*(column[np.arange(len(column))[:FIRST_ROWS]].texts() for column in columns), strict=True)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell[:40])}</td>" for cell in row) + "</tr>" for row in rows
    )
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto; white-space: nowrap">'
        f"<table><tr>{head}</tr>{body}</table></div>"
        f"The first {min(FIRST_ROWS, len(table.rows))} of {len(table.rows):,} rows."
    )


def layout_of(table: Table, fields: Fields) -> Layout:
    """With the roles that were chosen, of those that are in this table."""
    given = {role: fields[role].value for role in ROLES if fields[role].value in table.names}
    given |= {name: [one for one in fields[name].value if one in table.names] for name in ("score", "ignore")}
    layout = Layout(
        table, Options(given | {name: fields[name].value for name in ("wide", "ai")}), Questions()
    )
    layout.find("test", MODALITY)
    return layout


def offer(table: Table, fields: Fields) -> None:
    """Fill the lists. A choice that the table does not allow is dropped."""
    names, layout = [name for name in table.names if name], layout_of(table, fields)
    found = {role: column.name for role, column in layout.columns.items()}
    choices = {
        "count": ["none", *names],
        "score": [name for name in names if name not in found.values()],
        "risk": None,  # offered below, from the results
    }
    for name in COLUMNS:
        if (own := choices.get(name, names)) is not None:
            fields[name].offer(own, "" if fields[name].value else found.get(name, ""))

    truths, readers, tests = (_labels(layout, role) for role in ("truth", "reader", "test"))
    for side in ("positive", "negative", "exclude"):
        fields[side].offer(truths)
    # Offered first, since reading the headings may end in a request to name an algorithm's column.
    headings = list(fields["score"].offered) if "{reader}" in fields["wide"].value else []
    if headings:
        fields["ai"].offer(fields["ai"].value + headings)
    if read_headings(layout):
        readers += [each.reader for each in layout.results if each.reader]
        scores = [each.test or "score" for each in layout.results]
    else:
        layout.find_score(NAMES["score"])
        scores = [each.column.name for each in layout.results]
    fields["ai"].offer(readers + headings)
    for name in ("lower", "higher", "risk"):
        fields[name].offer(scores + tests + fields["ai"].value)
    # Only names that are in the file, since "score" stands in for one that is not.
    results = [name for name in dict.fromkeys(scores) if name != "score"]
    others = [one for name in ("describe", "log", "bias") for one in fields[name].value]
    fields["threshold"].offer(results if len(results) > 1 and not readers else [])
    fields["label"].offer((results + tests or scores) + others)
    fields["unit"].offer(results + [one for one in others if not fields["bias"].holds(one)])


def _labels(layout: Layout, role: str) -> list[str]:
    """The labels in a role's column, if they are few enough to choose from."""
    names = layout.columns[role].labels.names if role in layout.columns else []
    return list(names) if len(names) <= MOST_CHOICES else []

"""Which rows belong together: to one case, one patient or one subgroup."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading import identifiers, twins
from rocnb.reading.cells import MISSING, key, meaning
from rocnb.reading.column import Column, Labels, duplicated
from rocnb.reading.layout import CONDITION, FILE, MODALITY, Layout
from rocnb.reading.options import each_typed, typed
from rocnb.reading.owners import together
from rocnb.study import NO_GROUP
from rocnb.text import count, quoted


def link_rows(layout: Layout) -> Labels | None:
    """The case of each row, if a case has a row for each reader or test. None if each row is a case."""
    columns, varying = layout.columns, layout.varying
    if not varying:
        return None
    if "case" not in columns and not _find_case(layout, varying):
        each = "finding" if "finding" in columns else "test"
        layout.notes.append(
            f"No case was identified in more than one row, so each {each} was taken to have its own cases."
        )
        return None
    columns["case"] = _told_apart(columns["case"], columns.get("truth"))
    case, cluster = columns["case"], columns.get("cluster")
    if cluster and duplicated(case, *varying) and not duplicated(case, cluster, *varying):
        layout.notes.append("Cases were numbered within each cluster.")
        return nested(case.labels, cluster.labels)
    return case.labels


def ask_about_twins(layout: Layout) -> None:
    """Before any row is left out, since --where would find a case under only one of its identifiers."""
    varying, naming = layout.varying, layout.cases() + layout.having("cluster")
    if not varying or layout.options.no_counts or not any(twins.mixed(one.labels.names) for one in naming):
        return
    slot = together(*(column.labels.codes for column in varying))
    truth, cluster = layout.columns["truth"], layout.columns.get("cluster")
    sides = pd.factorize(pd.Series([meaning(name) or name for name in truth.labels.names]))[0]
    side = np.where(
        layout.untold(truth) | ("finding" in layout.columns), -1, np.append(sides, -1)[truth.labels.codes]
    )
    for case in layout.cases():
        labels = (
            nested(case.labels, cluster.labels) if cluster and duplicated(case, *varying) else case.labels
        )
        if pairs := twins.find(labels, slot, side):
            layout.ask(twins.question(pairs, labels, case.where))


def _told_apart(case: Column, truth: Column | None) -> Column:
    """R0161 and R161 are one case, unless many such pairs differ in truth and no case as written does."""
    if not truth or not case.labels.respelt:
        return case
    written = replace(case, zeros_matter=True)
    merged = len(written.labels.names) - len(case.labels.names)
    conflicts, left = (_pairs(each, truth) - len(each.labels.names) for each in (case, written))
    return written if left <= 0 and conflicts > max(2, merged / 10) else case


def name_readers_after_files(layout: Layout) -> None:
    """Of stacked files with no other readers, each is one reader, unless they have different patients."""
    file = layout.stacked and layout.table.column(FILE)
    if not file or file not in layout.free or "reader" in layout.columns or layout.results[0].reader:
        return
    cases = layout.cases() or [
        column for column in layout.free if column is not file and _links(column, [file])
    ]
    truth = layout.columns.get("truth")
    for case in cases:
        pairs = [_pairs(case, other) for other in (file, truth or case)]
        # Sites that each number their patients from 1 share numbers, but not truths.
        if pairs[0] > len(case.labels.names) and pairs[1] <= 1.1 * len(case.labels.names):
            layout.find("reader", (FILE,))
            layout.notes.append("Each file was taken as one reader’s, and gave the reader its name.")
            return
    layout.ask(
        f"The {len(file.labels.names):,} files hold different cases, so they may be from different sites or "
        "from readers with cases of their own.\n"
        f"To pool sites, use --ignore {FILE}; to compare them too, --group {FILE}. "
        f"If each file is a reader or a test, use --reader {FILE} or --test {FILE}."
    )
    layout.ignored.append(file)
    layout.free.remove(file)


def _pairs(first: Column, second: Column) -> int:
    """How many different pairs of labels the rows have."""
    return int(together(first.labels.codes, second.labels.codes).max()) + 1


def find_tests(layout: Layout) -> None:
    """ "Modality" names the tests beside a reader column, or where one reader has several rows for a case."""
    if layout.results[0].test or (len(layout.results) > 1 and not layout.results[0].reader):
        return
    if "reader" in layout.columns:
        layout.find("test", MODALITY)
    names, apart = MODALITY + CONDITION, layout.having("reader", "finding")
    offered = "test" not in layout.columns and any(layout.table.find(name) is not None for name in names)
    if offered and any(duplicated(case, *apart) for case in layout.cases()):
        layout.find("test", names)


def _find_case(layout: Layout, varying: list[Column]) -> bool:
    """Take the one identifier that repeats. Only tests can do without, if no column might link their rows."""
    likely = [column for column in layout.patients() if column.repeats]
    if len(likely) == 1:
        layout.find("case", (likely[0].name,))
        return True
    likely = likely or [column for column in layout.free if _links(column, varying)]
    likely = likely or [
        column for column in _repeating(layout, layout.free) if not duplicated(column, *varying)
    ]
    if not likely and layout.columns.get("reader") not in varying:
        return False
    names = [column.name for column in likely]
    hint = f"It may be {quoted(names, word='or')}." if names else layout.table.listing()
    remedy = f"Name the column that identifies the case: --case {typed(names[0]) if names else 'COLUMN'}"
    if layout.columns.get("reader") not in varying:
        remedy += f"\nIf each test had its own cases, use {each_typed('ignore', names)}"
    layout.ask(f"Nothing says which rows belong to the same case. {hint}\n{remedy}")
    if likely:
        layout.find("case", (names[0],))
    return bool(likely)


def _links(column: Column, varying: list[Column]) -> bool:
    """Whether a column behaves like a case number: never twice for one reader and test, and mostly shared."""
    shared = len(column.labels.names) <= 0.75 * len(column)
    return shared and not column.blank.any() and not duplicated(column, *varying)


def nested(case: Labels, cluster: Labels, link: str = "of") -> Labels:
    """Lesions that are numbered afresh for each patient."""
    codes = together(case.codes, cluster.codes)
    used, first = np.unique(codes, return_index=True)
    pairs = zip(case.codes[first[used >= 0]], cluster.codes[first[used >= 0]], strict=True)
    return Labels(codes, [f"{case.names[own]} {link} {cluster.names[whose]}" for own, whose in pairs])


def check_independence(layout: Layout, rows: Codes, linked: Labels | None) -> None:
    """Ask about rows of one patient that would pass for different patients."""
    case, cluster = layout.columns.get("case"), layout.columns.get("cluster")
    if linked:
        rows = rows[np.unique(linked.codes[rows], return_index=True)[1]]
    elif layout.columns.get("reader") in layout.varying:
        return  # the case has been asked for
    # Sites may each number their patients from 1.
    file = layout.stacked and not linked and layout.table.column(FILE)[rows]
    within = [cluster[rows]] if cluster else [file] if file else []

    def again(column: Column) -> bool:
        named = identifiers.codes_of(column) >= 0
        return not within or duplicated(column[named], within[0][named])

    if case and not linked and identifiers.repeats(case[rows], fewest=1) and again(case[rows]):
        name = typed(case.name)
        instead = f" in place of --case {name}" if layout.options.case else ""
        _ask_about_repeats(layout, case[rows], f"--cluster {name}{instead}", f"--ignore {name}{instead}")
    elif cluster:
        return
    elif found := [column for column in _repeating(layout, layout.free, rows) if again(column)]:
        ignored = each_typed("ignore", (column.name for column in found))
        _ask_about_repeats(layout, found[0], f"--cluster {typed(found[0].name)}", ignored)
    elif found := [column for column in _repeating(layout, layout.ignored, rows) if again(column)]:
        layout.notes.append(
            f'The {len(rows):,} cases had {len(found[0].labels.names):,} values of "{found[0].name}", and '
            "were analysed as independent."
        )
    elif not case:
        _ask_about_gaps(layout, rows)


def _repeating(layout: Layout, columns: list[Column], rows: Codes | None = None) -> list[Column]:
    witnesses = [layout.columns["truth"], *(each.column for each in layout.results[:3]), *layout.free[:30]]
    parts = {column: column if rows is None else column[rows] for column in (*witnesses, *columns)}
    return identifiers.repeating([parts[each] for each in columns], [parts[each] for each in witnesses])


def _ask_about_repeats(layout: Layout, column: Column, clustered: str, ignored: str) -> None:
    codes, names = identifiers.codes_of(column), column.labels.names
    sizes = np.bincount(codes[codes >= 0])
    repeated = np.flatnonzero(sizes > 1)
    lines = [
        f'Column "{column.name}" repeats {count(len(repeated), "identifier")}, as if patients had several '
        "rows:"
    ]
    for i in repeated[:3]:
        second = column.where(int(np.flatnonzero(codes == i)[1]))
        lines.append(f"  {names[i]} is in {sizes[i]:,} rows, the second in {second}")
    lines += [
        f"If these rows are different lesions or visits of one patient, use {clustered}",
        f"If they are different patients, use {ignored}",
        f"If they are different tests, readers or findings, use --case {typed(column.name)} and name those "
        "columns with --test, --reader and --finding, or choose one with --where.",
    ]
    layout.ask("\n".join(lines))


def _ask_about_gaps(layout: Layout, rows: Codes) -> None:
    """A patient's number that is typed only on the first of their rows."""
    top = rows[:2000]
    if any(not column[top].blank.any() for column in layout.patients()):
        return
    if column := next((each[rows] for each in layout.free if identifiers.typed_once(each[top])), None):
        name, first = typed(column.name), column.where(column.blank)
        layout.ask(
            f'Column "{column.name}" is empty in {count(column.blank.sum(), "row")} with a result, starting '
            f"at {first}.\n"
            f"If they belong to the patient above, fill them in and use --cluster {name}; if not, use "
            f"--ignore {name}"
        )


def read_groups(layout: Layout, rows: Codes, of_readers: Codes) -> pd.Categorical:
    """The subgroup of each of these rows. Those without one stay in the study, as a group of their own.

    An algorithm needs none where the groups are of readers, so only the rows `of_readers` are counted.
    """
    column = layout.columns["group"][rows]
    # "NA" may be North America, and "-" a receptor status.
    absent = (MISSING - {"na", "-"}) | layout.missing.own_codes(column)
    named = [name for name in column.labels.names if key(name) not in absent]
    if not named:
        raise InputError(
            f'Column "{column.name}" is empty, so it gives no groups.\nFill it in, or delete it.'
        )
    groups = column.labels.of(np.arange(len(column))).set_categories([*named, NO_GROUP]).fillna(NO_GROUP)
    layout.notes += column.spelling_notes()
    if n := (groups[np.isin(rows, of_readers)] == NO_GROUP).sum():
        layout.notes.append(
            f'{count(n, "row")} with no entry in column "{column.name}" formed the group "{NO_GROUP}".'
        )
    return groups

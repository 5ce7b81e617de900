"""Tables with one column for each reader and test."""

import re

from rocnb.errors import InputError
from rocnb.reading.bystanders import without_bystanders
from rocnb.reading.calls import holds_calls
from rocnb.reading.cells import first_spellings, key
from rocnb.reading.column import Column
from rocnb.reading.hints import CONDITION, READER
from rocnb.reading.layout import FILE, Layout, Results
from rocnb.reading.options import FIELD
from rocnb.text import count, listing, quoted, were


def read_headings(layout: Layout) -> bool:
    """Take as results the columns that `--wide` or a two-row header describes. Whether there are such."""
    table, options, identifiers = layout.table, layout.options, layout.patients()
    named = [each.column for each in layout.results]
    others = [*identifiers, *map(table.column, layout.described)]
    others += [column for column in layout.free if holds_calls(layout, column)]
    columns = named or [column for column in layout.free if column not in others]
    columns = [column for column in columns if not (layout.stacked and column.name == FILE)]
    tiers = {column: table.tiers[column.position] for column in columns if column.position in table.tiers}
    two_rows = len({key(lower) for _, lower in tiers.values()}) < len(tiers)
    if not options.wide and not two_rows:
        return False
    fields = _fields(options.wide) if options.wide else _tier_order(list(tiers.values()))
    options.refuse(fields, "the column headings name the " + listing(f"{field}s" for field in fields))
    if two_rows and len(fields) == 2:
        _refuse_orphans(layout, columns, tiers, fields[0])
        fitting = [Results(column, **dict(zip(fields, pair, strict=True))) for column, pair in tiers.items()]
    else:
        fitting = _matching(options.wide, columns)
    bare = bool(FIELD.fullmatch(options.wide))
    results = fitting if named else without_bystanders(layout, fitting, bare=bare)
    taken = {each.column for each in results}
    unfit = [column.name for column in named if column not in taken]
    if unfit or not results:
        head = f"Column {quoted(unfit)} does not fit" if unfit else "No column fits"
        raise InputError(
            f'{head} --wide "{options.wide}". {table.listing()}\n'
            'Write the pattern as the headings are written: "{reader}_{test}" fits "R1_CT".'
        )
    if "reader" in fields:
        # An algorithm reads under no condition, so its column has only its name.
        own = [column for column in layout.free if key(column.name) in map(key, options.ai)]
        results = results + [Results(c, **dict.fromkeys(fields, c.name)) for c in own if c not in taken]
    _take(layout, results, fields)
    if n := sum(each.column in layout.free for each in fitting):
        layout.notes.append(f"{count(n, 'other column')} {were(n)} taken to hold no results.")
    return True


def _take(layout: Layout, results: list[Results], fields: list[str]) -> None:
    """Give each reader and test one spelling, and name them all, so that a wrong one is seen."""
    names = {field: first_spellings(getattr(each, field) for each in results) for field in fields}
    layout.results = [
        Results(each.column, **{field: names[field][key(getattr(each, field))] for field in fields})
        for each in results
    ]
    taken = {each.column for each in results}
    layout.free = [column for column in layout.free if column not in taken]
    layout.columns = {role: column for role, column in layout.columns.items() if role not in fields}
    found = listing(
        f"{count(len(each), field)} ({quoted(each.values(), most=len(each))})"
        for field, each in names.items()
    )
    layout.notes.append(
        f"Results were read from {count(len(results), 'column')}, whose headings named {found}."
    )


def _fields(pattern: str) -> list[str]:
    fields = [field.lower() for field in FIELD.findall(pattern)]
    if not fields or len(set(fields)) < len(fields) or "}{" in pattern or "{" in FIELD.sub("", pattern):
        raise InputError(
            f'--wide "{pattern}" is not a pattern for the column headings.\n'
            'Use {reader}, {test} or both, with what stands between them: --wide "{reader}_{test}"'
        )
    return fields


def _tier_order(tiers: list[tuple[str, str]]) -> list[str]:
    """Only the names can show which row is the readers': there may be more tests than readers."""
    upper, lower = (list(dict.fromkeys(tier)) for tier in zip(*tiers, strict=True))
    for hint, order in ((READER, ["reader", "test"]), (CONDITION, ["test", "reader"])):
        above, below = (sum(bool(hint.fullmatch(key(name))) for name in tier) for tier in (upper, lower))
        if above != below:
            return order if above > below else order[::-1]
    raise InputError(
        f"The header has {quoted(upper)} over {quoted(lower)}, and either row could name the readers.\n"
        'Use --wide "{reader}_{test}" if they are in the upper row, '
        'or --wide "{test}_{reader}" if in the lower.'
    )


def _refuse_orphans(
    layout: Layout, columns: list[Column], tiers: dict[Column, tuple[str, str]], upper: str
) -> None:
    """A heading of the lower row needs one above it, or its results would be lost."""
    lowers = {key(lower) for _, lower in tiers.values()}
    for column in columns:
        if column not in tiers and key(column.name) in lowers:
            place = column.grid.where(layout.table.header_row, column.position, column.name)
            raise InputError(
                f"The heading in {place} has no {upper} above it.\n"
                f"Put each {upper}'s name above the first of their columns, or above every one."
            )


def _matching(pattern: str, columns: list[Column]) -> list[Results]:
    """Split each heading by the pattern; if hardly any fits, each of space, _ and - stands for the others."""
    loose = len(_split(pattern, columns, ".+", loose=False)) < 2
    # "R1_with_AI" and "Dr_Lee_CT" split in two ways; the right one gives fewer readers and tests.
    return min(
        (_split(pattern, columns, wildcard, loose=loose) for wildcard in (".+?", ".+")),
        key=lambda split: len({key(each.reader) for each in split}) + len({key(each.test) for each in split}),
    )


def _split(pattern: str, columns: list[Column], wildcard: str, *, loose: bool) -> list[Results]:
    regex = ""
    for i, part in enumerate(FIELD.split(pattern)):  # plain text and fields, by turns
        if i % 2:
            regex += f"(?P<{part.lower()}>{wildcard})"
        else:
            regex += "[ _-]+".join(map(re.escape, re.split("[ _-]+", part))) if loose else re.escape(part)
    found = []
    for column in columns:
        if match := re.fullmatch(regex, column.name, re.IGNORECASE):
            names = {field: name.strip() for field, name in match.groupdict().items()}
            found.append(Results(column, **names))
    return found

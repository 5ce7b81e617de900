"""--bias: the judgements of QUADAS-2, as words, or as numbers whose meaning is known."""

import re

import numpy as np

from rocnb.errors import InputError
from rocnb.reading.cells import key
from rocnb.reading.column import Column
from rocnb.reading.layout import Layout
from rocnb.reading.missing import gaps
from rocnb.study import Domain, Judgement
from rocnb.text import quoted

_METADTA = (Judgement.LOW, Judgement.HIGH, Judgement.UNCLEAR)  # what 1, 2 and 3 mean under its headings
_METADTA_HEADING = re.compile("(rob|ac)_(ps|it|rs|ft)")
_WORDS = {word: one for one in _METADTA for word in (one.name.lower(), one.name[0].lower())}
_WORDS["?"] = Judgement.UNCLEAR
_CODES = ("1", "2", "3")
_PADDING = re.compile(r"\b(risk|of|bias|concerns?)\b|[\s_]")
_APPLICABILITY = re.compile("^ac_|applicab|concern")
# MetaDTA's headings are codes, and RevMan's are whole questions.
_TITLES = {
    "Patient selection": "^(rob|ac)_ps$|^domain.*(selection of|included) patients",
    "Index test": "^(rob|ac)_it$|^domain.*index test",
    "Reference standard": "^(rob|ac)_rs$|^domain.*reference standard",
    "Flow and timing": "^rob_ft$|^domain.*flow",
}


def read_domains(layout: Layout) -> tuple[Domain, ...]:
    """One for each column that --bias names."""
    domains = []
    coded: dict[tuple[Judgement, ...], list[str]] = {}
    for column in dict.fromkeys(map(layout.table.column, layout.options.bias)):
        with layout.questions.deferred():
            order = _order(layout, column) if any(key(name) in _CODES for name in column.labels.names) else ()
            domains.append(_domain(layout, column, _WORDS | dict(zip(_CODES, order, strict=False))))
            coded.setdefault(order, []).append(column.name)
    for order, names in coded.items():
        if order:
            meanings = "1 was read as {}, 2 as {} and 3 as {}".format(*(one.name.lower() for one in order))
            layout.notes.append(f"In {quoted(names)}, {meanings}.")
    if len(domains) == len(layout.options.bias) and not any(coded):
        layout.options.refuse(["order"], "no column of --bias holds numbers")
    return tuple(domains)


def _order(layout: Layout, column: Column) -> tuple[Judgement, ...]:
    """What 1, 2 and 3 mean. Reviewers put "unclear" second as often as third, so it is never guessed."""
    stated = tuple(_WORDS[key(word)] for word in layout.options.order if key(word) in _WORDS)
    if len(layout.options.order) == len(set(stated)) == len(_CODES):
        return stated
    if not layout.options.order and _METADTA_HEADING.fullmatch(key(column.name)):
        return _METADTA
    raise InputError(
        "The judgements of --bias are numbers, and reviews differ in what 1, 2 and 3 mean.\n"
        'Use --order "low,unclear,high" if 2 is unclear, or --order "low,high,unclear" if 2 is high.'
    )


def _domain(layout: Layout, column: Column, meanings: dict[str, Judgement]) -> Domain:
    layout.check([column])
    words = [_PADDING.sub("", key(text)) for text in column.texts()]
    known = np.isin(words, list(meanings))
    column[~known & ~gaps(column, layout.missing.codes())].refuse(
        "is not a judgement of QUADAS-2", "Write low, high or unclear; or number the three 1, 2 and 3."
    )
    if not known.any():
        raise InputError(f'Column "{column.name}" is empty.\nFill it in, or leave it out of --bias.')
    heading = key(column.name)
    title = next((title for title, pattern in _TITLES.items() if re.search(pattern, heading)), column.name)
    test = column.name.partition("?: ")[2]  # RevMan has a column for each group of index tests
    if title != column.name and key(test) not in ("", "all tests"):
        title += f" ({test})"
    concerns = _APPLICABILITY.search(heading) or any("concern" in key(name) for name in column.labels.names)
    judged = tuple(meanings.get(word, Judgement.ABSENT) for word in words)
    return Domain(column.name, title, bool(concerns), judged)

"""A refusal in the form's own words, with a button for each answer that it offers.

Messages name options as a terminal takes them. Here each becomes the label of its field.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import NamedTuple

import ipywidgets as ui

from rocnb.forms import looks
from rocnb.forms.fields import Field
from rocnb.text import capital

_OPTION = re.compile(
    r"""(?<![\w"-])--(?P<name>[a-z][a-z-]*[a-z])"""
    r"""(?P<rest>[ =](?:"(?P<double>[^\n]*?)"(?=[\s,;.]|$)|'(?P<single>[^'\n]*)'|(?P<bare>\S*[^\s,;.:)])))?"""
)
# After any other option that is typed, a value is only an example of what to type.
_EXACT = ("missing", "where", "wide")
# The form shows the columns, and a heading that is not there was never typed in it.
_NEEDLESS = re.compile(
    r'No column is named "(truth|score)"\..*\n *|\n *If there is a column for each reader.*'
)
# A clause that gives one answer, and says when it is right. Only others like it may follow on its line.
_CLAUSE = r""" ((?:(?!--)[^\n]){9,}?),(?: use)?((?: --[a-z-]+[ =](?:"[^"\n]*"|[^\s";]+))+)"""
_WHEN = re.compile(rf"(?:\n *If|; if){_CLAUSE}(?=(?:; if{_CLAUSE})*$)", re.M)

Answer = tuple[tuple[str, str], ...]  # options, each with its value


class Mention(NamedTuple):
    field: Field
    value: str
    start: int
    end: int


def mentions(message: str, fields: Mapping[str, Field]) -> Iterator[Mention]:
    at = 0
    while match := _OPTION.search(message, at):
        at = match.end("name")
        if field := fields.get(match["name"].replace("-", "_")):
            value = match["double"] or match["single"] or ""
            value = value or (match["bare"] if match["bare"] and _is_value(match, field) else "")
            at = match.end() if value else at
            yield Mention(field, value, match.start(), at)


def wanted(message: str, fields: Mapping[str, Field]) -> list[str]:
    """The names of the fields that a message speaks of."""
    return [one.field.name for one in mentions(message, fields)]


def _is_value(match: re.Match[str], field: Field) -> bool:
    """As against the next word of the sentence. A line that ends in a command has no full stop."""
    word, after = match["bare"], match.string[match.end() :]
    if field.offered is not None:
        return word in field.offered
    last = after[:1] in ("", "\n") or after.startswith(f" --{match['name']} ")
    return last or word == "none" or bool(re.search(r"[\d=]", word))


def reworded(message: str, fields: Mapping[str, Field]) -> str:
    """As HTML."""
    parts, at = [], 0
    for one in mentions(message, fields):
        between = message[at : one.start]
        named = _named(one.field, one.value)
        parts += [", " if at and between == " " else escape(between), f"“<b>{escape(named)}</b>”"]
        at = one.end
    return "".join(parts) + escape(message[at:])


def answers(message: str, fields: Mapping[str, Field]) -> list[Answer]:
    """Options that stand together in a message make one answer."""
    found: list[list[tuple[str, str]]] = []
    end = -2
    for field, value, start, until in mentions(message, fields):
        exact = field.name in _EXACT if field.offered is None else value in field.offered
        if value and exact and not field.holds(value):
            if start > end + 1:
                found.append([])
            found[-1].append((field.name, value))
            end = until
    return list(dict.fromkeys(map(tuple, found)))


def _named(field: Field, value: str) -> str:
    label = field.box.label.removesuffix(" (optional)")
    return f"{label}: {field.words(value)}" if value else label


def asked(message: str, fields: Mapping[str, Field], choose: Callable[[Answer], None]) -> list[ui.Widget]:
    """Each question of a refusal, with its buttons beneath it."""
    shown = []
    for question in _NEEDLESS.sub("", message).split("\n\n"):
        labels = {one: "; ".join(_named(fields[n], v) for n, v in one) for one in answers(question, fields)}
        for line in _WHEN.finditer(question):
            for one in answers(line[2], fields):
                labels[one], question = capital(line[1]), question.replace(line[0], "")
        buttons = [looks.button(label, lambda one=one: choose(one)) for one, label in labels.items()]
        shown += [ui.HTML(looks.notice(reworded(question, fields), "warn")), looks.row(buttons)]
    return shown

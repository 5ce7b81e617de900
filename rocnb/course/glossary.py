"""Marks the glossary's terms in a page's prose, so that each can be opened where it stands."""

import re
from functools import cache
from html import escape

from nbformat import NotebookNode

from rocnb.course import contents

# Words that the lessons also use in their everyday sense.
_EVERYDAY = {"accuracy", "detection", "miss", "reader", "spectrum", "w", "weight"}
# Headings, tables, formulas and steps to try; then links, code, mathematics and HTML within a line.
_UNTOUCHED = r"^(?:[#|$<]|\d+\. ).*|\[[^\]]*\]\([^)]*\)|`[^`]*`|\$[^$]*\$|<[^>]*>"


@cache
def definitions() -> dict[str, str]:
    """Each entry as "Name: meaning", under the name and its bracketed alternative, in lower case."""
    text = "\n".join(cell.source for cell in contents.load(contents.GLOSSARY).cells)
    found = {}
    for name, meaning in re.findall(r"^\*\*(.+?)\.\*\* (.*?) \[Lesson", text, re.M):
        for term in filter(None, re.split(r" \(|\)$", name.lower())):
            found[term] = f"{name}: {meaning.replace('*', '')}"
    return {term: entry for term, entry in found.items() if term not in _EVERYDAY}


def mark_terms(notebook: NotebookNode) -> None:
    """Mark each term's first use in each section. One in bold is being defined there, and is left alone."""
    terms = "|".join(map(re.escape, sorted(definitions(), key=len, reverse=True)))
    pattern = re.compile(rf"{_UNTOUCHED}|(\*\*.*?\*\*)|(?<![\w-])({terms})s?(?![\w-])", re.I | re.M)
    seen: set[str] = set()

    def mark(found: re.Match[str]) -> str:
        if found[0].startswith("## "):
            seen.clear()
        if found[0].startswith("## Sources"):
            seen.update(definitions().values())
        seen.update(definitions()[term] for term in re.findall(terms, (found[1] or "").lower()))
        if not found[2] or (entry := definitions()[found[2].lower()]) in seen:
            return found[0]
        seen.add(entry)
        return f'<a class="rocnb-term" tabindex="0" title="{escape(entry)}">{found[0]}</a>'

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = pattern.sub(mark, cell.source)

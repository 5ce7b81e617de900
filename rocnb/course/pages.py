"""An executed notebook as one page that needs no Python and no network."""

import re
from collections.abc import Mapping
from html import escape
from itertools import groupby
from pathlib import Path

import mistune
from latex2mathml.converter import convert
from mistune.util import striptags
from nbformat import NotebookNode

from rocnb.course.contents import MACHINERY, tags, title
from rocnb.course.navigation import Guide
from rocnb.course.web import once
from rocnb.report.html import shell

_CSS = Path(__file__).with_name("pages.css").read_text(encoding="utf-8")
_SOLVED = '<details class="code"><summary>Optional: an exercise in Python, solved</summary>{}</details>'
_PRINT = '<p class="print"><button onclick="print()">Print the handout</button></p>'
_LINK = re.compile(r'<a href="(?![^"]*://)[^"#]*?([^"#/]+\.(?:ipynb|md))(#[^"]*)?"([^>]*)>(.*?)</a>', re.S)


class _Renderer(mistune.HTMLRenderer):
    """Writes mathematics as MathML."""

    def heading(self, text: str, level: int, **_: object) -> str:
        # The same anchor as JupyterLab gives it.
        return super().heading(text, level, id=striptags(text).replace(" ", "-"))

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return f'<div class="scroll" tabindex="0">{_mathml(text, "block")}</div>'

    def table(self, text: str) -> str:
        return f'<div class="scroll" tabindex="0"><table>{text}</table></div>'


def _mathml(latex: str, display: str) -> str:
    # A browser takes <mtext> for mere space, and so leaves no room around a sign between two words.
    mathml = convert(latex, display=display)
    return mathml.replace("<mtext>", '<mi mathvariant="normal">').replace("</mtext>", "</mi>")


# For the course's own prose, which may hold HTML.
prose = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table", "math"])


def relinked(html: str, links: Mapping[str, str]) -> str:
    """`links` maps notebooks' file names to their pages; a link to any other notebook becomes plain text."""

    def link(found: re.Match[str]) -> str:
        name, place, attributes, text = found.groups("")
        return f'<a href="{links[name]}{place}"{attributes}>{text}</a>' if name in links else text

    return _LINK.sub(link, html)


def page(notebook: NotebookNode, *, links: Mapping[str, str] = {}, name: str = "") -> str:
    """The page, with one switch for all its code. `name` is the lesson's, to keep the learner's place."""
    parts = []
    for cell in notebook.cells:
        if tags(cell) & {"facilitator", "jupyter"}:
            continue
        body = str(prose(cell.source)) if cell.cell_type == "markdown" else _code(cell)
        kind = "cell handout" if "handout" in tags(cell) else "cell"
        parts.append(f'<div class="{kind}">{relinked(body, links)}</div>')
    parts.insert(1, Guide(name, python=any(' class="code">' in part for part in parts)).html())
    if any("handout" in tags(cell) for cell in notebook.cells):
        parts.insert(1, _PRINT)
    return shell(title(notebook), "<main>" + once("\n".join(parts)) + "</main>", css=_CSS)


def _code(cell: NotebookNode) -> str:
    outputs: list[Mapping[str, str]] = []
    for printed, group in groupby(cell.get("outputs", []), lambda one: "text" in one):
        pieces = [one.text if printed else one.data for one in group]
        outputs += [{"text/plain": "".join(pieces)}] if printed else pieces  # text arrives in pieces
    shown = "".join(_output(data, cell.metadata.get("alt", "")) for data in outputs)
    source = f'<pre tabindex="0"><code>{escape(cell.source)}</code></pre>'
    if tags(cell) & MACHINERY:
        return shown
    if "solution" in tags(cell):
        return _SOLVED.format(source + shown)
    return f'<div class="code">{source}</div>{shown}'


def _output(data: Mapping[str, str], alt: str) -> str:
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    if "image/png" in data:
        image = data["image/png"].strip()
        return f'<figure><img alt="{escape(alt)}" src="data:image/png;base64,{image}"></figure>'
    if "text/markdown" in data:
        return str(mistune.create_markdown(plugins=["table"])(data["text/markdown"]))
    text = data["text/plain"].rstrip()
    if text.startswith("<Axes"):  # what a plot returns, beside its image
        return ""
    kind = "result" if "  " in text else "result sentences"  # columns line up only in a fixed-width font
    return f'<pre class="{kind}">{escape(text)}</pre>'

"""An executed notebook as one page that needs no Python and no network."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path, PurePosixPath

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
_NOTEBOOK_LINK = re.compile(r'<a href="[^"]*?([\w-]+\.ipynb)">')


class _Renderer(mistune.HTMLRenderer):
    """Writes mathematics as MathML, and points links between notebooks at their pages."""

    def __init__(self, links: Mapping[str, str]) -> None:
        super().__init__(escape=False)
        self.links = links

    def link(self, text: str, url: str, title: str | None = None) -> str:
        target, mark, place = url.partition("#")
        if not target.endswith((".ipynb", ".md")) or "://" in target:
            return super().link(text, url, title)
        name = self.links.get(PurePosixPath(target).name)
        return super().link(text, name + mark + place, title) if name else text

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


def markdown(links: Mapping[str, str]) -> mistune.Markdown:
    """For the course's own prose, which may hold HTML."""
    return mistune.create_markdown(renderer=_Renderer(links), plugins=["table", "math"])


def page(notebook: NotebookNode, *, links: Mapping[str, str] = {}, name: str = "") -> str:
    """The page, with one switch for all its code.

    `links` maps notebooks' file names to their pages; a link to any other notebook becomes plain text.
    `name` is the lesson's, to keep the learner's place in it.
    """
    prose, parts = markdown(links), []
    for cell in notebook.cells:
        if tags(cell) & {"facilitator", "jupyter"}:
            continue
        body = str(prose(cell.source)) if cell.cell_type == "markdown" else _code(cell)
        body = _NOTEBOOK_LINK.sub(lambda to: f'<a href="{links[to[1]]}">' if to[1] in links else to[0], body)
        kind = "cell handout" if "handout" in tags(cell) else "cell"
        parts.append(f'<div class="{kind}">{body}</div>')
    parts.insert(1, Guide(name, python=any(' class="code">' in part for part in parts)).html())
    if any("handout" in tags(cell) for cell in notebook.cells):
        parts.insert(1, _PRINT)
    return shell(title(notebook), "<main>" + once("\n".join(parts)) + "</main>", css=_CSS)


def _code(cell: NotebookNode) -> str:
    shown = "".join(
        _output(output, cell.metadata.get("alt", "")) for output in _joined(cell.get("outputs", []))
    )
    source = f'<pre tabindex="0"><code>{escape(cell.source)}</code></pre>'
    if tags(cell) & MACHINERY:
        return shown
    if "solution" in tags(cell):
        return _SOLVED.format(source + shown)
    return f'<div class="code">{source}</div>{shown}'


def _joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs, with printed text that arrived in pieces put back together."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and "text" in output and "text" in joined[-1]:
            joined[-1] = NotebookNode(text=joined[-1].text + output.text)
        else:
            joined.append(output)
    return joined


def _output(output: NotebookNode, alt: str) -> str:
    data = output.get("data", {"text/plain": output.get("text", "")})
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

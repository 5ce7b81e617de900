"""What the lecturer's code cells show, as HTML, without a kernel.

A kernel for each student would take longer than everything else together. Students' own code is never run.
"""

import ast
import io
import re
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import cache
from html import escape
from types import CodeType
from typing import Any
from unittest.mock import patch

import mistune
import pandas as pd
from nbformat import NotebookNode

_MOST_ROWS = 500
_markdown = mistune.create_markdown(plugins=["table"])


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType | None]:
    """A cell's statements, and its last expression if Jupyter would show that."""
    tree = ast.parse(re.sub(r"(?m)^%(matplotlib|config|pip)\b.*", "", source), "cell")
    last = None
    if tree.body and isinstance(end := tree.body[-1], ast.Expr) and not source.rstrip().endswith(";"):
        tree.body.pop()
        last = compile(ast.Expression(end.value), "cell", "eval")
    return compile(tree, "cell", "exec"), last


def run(cell: NotebookNode, names: dict[str, Any]) -> str:
    """Run a cell among these variables."""
    printed, parts = io.StringIO(), []
    alt = cell.metadata.get("alt", "A figure")

    def display(*values: object, **_: object) -> None:
        if text := printed.getvalue().rstrip():
            kind = "" if "  " in text else " sentences"  # columns line up only in a fixed-width font
            parts.append(f'<pre class="printed{kind}">{escape(text)}</pre>')
        printed.seek(0)
        printed.truncate()
        parts.extend(f'<div class="output">{html}</div>' for one in values if (html := _html(one, alt)))

    def figures(*_: object, **__: object) -> None:
        if plt := sys.modules.get("matplotlib.pyplot"):
            display(*map(plt.figure, plt.get_fignums()))

    names["display"] = display
    body, last = _compiled(cell.source)
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stand_ins: dict[str, Callable[..., None]] = {
            "IPython.display.display": display,
            "matplotlib.pyplot.show": figures,
        }
        for target, stand_in in stand_ins.items():
            if f"{target.rpartition('.')[2]}(" in cell.source or target.rpartition(".")[0] in cell.source:
                stack.enter_context(patch(target, stand_in))
        exec(body, names)
        display(eval(last, names) if last else None)
        figures()
    return "".join(parts)


def _html(value: Any, alt: str) -> str:
    if isinstance(value, pd.Series):
        value = value.to_frame("" if value.name is None else value.name)
    if isinstance(value, pd.DataFrame):
        # Row numbers mean nothing to someone who is not using pandas.
        numbered = isinstance(value.index, pd.RangeIndex) and value.index.name is None
        table = value.to_html(border=0, index=not numbered, max_rows=_MOST_ROWS, na_rep="")
        return re.sub(r"\n *", "", table)
    first = value[0] if isinstance(value, list | tuple) and value else value
    if type(first).__module__.startswith("matplotlib"):  # or what a call to draw on a figure returned
        return _picture(value, alt) if hasattr(value, "savefig") else ""
    for method, convert in ("_repr_html_", str), ("html", str), ("_repr_markdown_", _markdown):
        if callable(show := getattr(value, method, None)) and (shown := show()):
            return str(convert(shown))
    for kind, method in ("png", "_repr_png_"), ("jpeg", "_repr_jpeg_"), ("svg+xml", "_repr_svg_"):
        if callable(show := getattr(value, method, None)) and (shown := show()):
            shown = shown[0] if isinstance(shown, tuple) else shown
            packed = shown if isinstance(shown, str) and "svg" not in kind else _base64(shown)
            return _image(kind, packed, alt)
    return "" if value is None else f'<pre class="printed">{escape(repr(value))}</pre>'


def _picture(figure: Any, alt: str) -> str:
    import matplotlib.pyplot as plt

    with plt.rc_context({"svg.fonttype": "none"}):
        figure.savefig(drawn := io.BytesIO(), format="svg", bbox_inches="tight", metadata={"Date": None})
    plt.close(figure)
    return _image("svg+xml", _base64(drawn.getvalue()), alt)


def _base64(content: str | bytes) -> str:
    return b64encode(content.encode() if isinstance(content, str) else content).decode()


def _image(kind: str, packed: str, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/{kind};base64,{packed}">'

"""How an answer gets into a student's notebook, and out again without running anything."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rocnb.course.coursework.questions import read_number

_LONGEST = 20_000
_SHOWN = re.compile(r"^Your answer to (\w+): (.*?)\nSave the notebook to keep it", re.M | re.S)
# A call whose text may not be Python: up to the next call, without its closing bracket and comment.
_CALL = re.compile(
    r"""^answer\(\s*["'](\w+)["']\s*,(.*?)(?:\)\s*(?:#[^\n]*)?)?(?=^answer\(|\Z)""", re.M | re.S
)
_ARITHMETIC = re.compile(r"""[-+\d.,/ "']+""")  # such as -2.5 or 43/50, which needs no running


def answer(name: str, value: Any = "", /) -> None:
    """Show an answer, so that it is saved with the notebook: text, a number, or an estimate from rocnb."""
    value = getattr(value, "value", value)
    if hasattr(value, "shape") and np.size(value) == 1:
        value = np.ravel(value)[0]
    if typed := as_text(value):
        print(f"Your answer to {name}: {typed}\nSave the notebook to keep it.")
    else:
        print("Not answered yet. Type between the quotation marks, then press Shift+Enter.")


def as_text(value: object) -> str:
    if value is None or value is ...:
        return ""
    text = f"{value:.12g}" if isinstance(value, float | np.floating) else str(value)
    return text.strip()[:_LONGEST].encode(errors="replace").decode()


def answers_in(cells: list[Mapping[str, Any]]) -> dict[str, str | None]:
    """Every answer in a notebook's cells; None for a calculation that was never run.

    Where a question is answered twice, the later answer counts.
    """
    found: dict[str, str | None] = {}
    for cell in cells:
        printed = "".join("".join(output.get("text", "")) for output in cell.get("outputs", []))
        shown = _SHOWN.findall(printed[-5 * _LONGEST :])
        saved: dict[str, str | None] = {name: as_text(typed) for name, typed in shown}
        source = "".join(cell["source"])
        # A cell turned into text by a stray key press still holds its answer.
        if cell["cell_type"] == "code" or source.startswith("answer("):
            for name, typed, certain in _calls(source):
                # What is typed is newer than any output. A calculation has only its output.
                if (certain and typed) or not saved.get(name):
                    saved[name] = typed
        found |= {name: typed for name, typed in saved.items() if typed or not found.get(name)}
    return found


def _calls(source: str) -> Iterator[tuple[str, str | None, bool]]:
    """The name and text of each call of `answer`, and whether Python would read that text as we do."""
    if "answer" not in source or len(source) > 5 * _LONGEST:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # 86% without its quotation marks is not Python, but it is an answer.
        for name, rest in _CALL.findall(source):
            yield name, as_text(rest.strip().strip("\"'“”,")), False
        return
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Name("answer"), [ast.Constant(str(name)), first, *_] as arguments)):
                # "0,86" without its quotation marks is two arguments.
                typed = ",".join(ast.get_source_segment(source, one) or "" for one in arguments[1:])
                if isinstance(first, ast.Constant) and len(arguments) == 2:
                    yield name, as_text(first.value), True
                elif _ARITHMETIC.fullmatch(typed) and read_number(typed.strip("\"'")) is not None:
                    yield name, typed.strip("\"'"), True
                else:
                    yield name, None, False

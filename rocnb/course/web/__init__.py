"""The parts of a page that respond. Each is HTML that works alike in JupyterLab and on the site.

A script `NAME.js` here defines `rocnb.NAME`, and `NAME.css` styles it. A part carries every script that it
names, directly or not, so it works alone in a notebook's output.
"""

import json
import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
_ASSET = re.compile(r'<(script|style) data-rocnb="\w+">.*?</\1>', re.S)


class Part:
    """Shows itself in a notebook."""

    def html(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return self.html()


def part(name: str, given: Any = None, markup: str = "") -> str:
    """An element that holds `markup`, and is handed to `rocnb.NAME.mount` with the data in `given`."""
    data = escape(json.dumps(given, ensure_ascii=False, separators=(",", ":")), quote=False).replace(
        "'", "&#39;"
    )
    # JupyterLab would take digits and arrow keys as shortcuts, and dollar signs as mathematics.
    return (
        f'{assets(name)}<div class="rocnb-part rocnb-{name} tex2jax_ignore mathjax_ignore"'
        f" data-lm-suppress-shortcuts=\"true\" data-given='{data}'>{markup}</div>"
        f'<script>rocnb.dom.mount("{name}", document.currentScript.previousElementSibling)</script>'
    )


@cache
def assets(name: str) -> str:
    """A script and those that it needs, each after its own needs, with their styles."""
    script = (_HERE / f"{name}.js").read_text(encoding="utf-8")
    needs = sorted({"dom", *re.findall(r"\brocnb\.(\w+)", script)} - {name})
    css = _HERE / f"{name}.css"
    style = f'<style data-rocnb="{name}">{css.read_text(encoding="utf-8")}</style>' if css.exists() else ""
    return once("".join(map(assets, needs)) + f'{style}<script data-rocnb="{name}">{script}</script>')


def once(html: str) -> str:
    """The same HTML with only the first copy of each script and style."""
    seen: dict[str, int] = {}
    return _ASSET.sub(lambda one: one[0] if seen.setdefault(one[0], one.start()) == one.start() else "", html)


NEEDS_SCRIPTS = "<noscript><p>This part of the page needs JavaScript, which is switched off.</p></noscript>"

"""What the class's page and the lecturer's page share."""

import json
from pathlib import Path


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def scripts(id: str, content: object, *names: str) -> str:
    """A page's data, in which no text can end the element, and the scripts that read it."""
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    code = "\n".join(map(asset, ["browser.js", *names]))
    return f'<script type="application/json" id="{id}">{data}</script><script type="module">{code}</script>'

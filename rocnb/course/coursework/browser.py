"""What the class's page and the lecturer's page share."""

import json
from pathlib import Path


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def scripts(name: str, id: str, content: object) -> str:
    """A page's data, in which no text can end the element, and the script that reads it."""
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<script type="application/json" id="{id}">{data}</script>'
        f'<script type="module">{asset("browser.js")}\n{asset(name)}</script>'
    )

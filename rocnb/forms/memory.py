"""The last choices, by form or data file, kept in the folder so that a form reopens as it was left."""

import json
from contextlib import suppress
from pathlib import Path

from rocnb.forms.fields import Value

FILE, FORMAT = Path(".rocnb-form.json"), 1
Choices = dict[str, Value]


def recall() -> dict[str, Choices]:
    """By source, the latest last. A file that cannot be understood is as good as none."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(FILE.read_bytes())
        if stored["format"] == FORMAT:
            return {source: _plain(choices) for source, choices in stored["sources"].items()}
    return {}


def remember(source: str, choices: Choices) -> None:
    others = {name: theirs for name, theirs in recall().items() if name != source}
    with suppress(OSError):  # a folder that is read-only can still be reported on
        stored = {"format": FORMAT, "sources": others | {source: choices}}
        FILE.write_text(json.dumps(stored, indent=1), encoding="utf-8")


def _plain(choices: Choices) -> Choices:
    return {name: one if isinstance(one, str) else list(map(str, one)) for name, one in choices.items()}

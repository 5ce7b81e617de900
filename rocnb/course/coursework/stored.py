"""The lecturer's own files: written whole or not at all, and read by their format number."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rocnb.errors import InputError
from rocnb.report import ownership
from rocnb.report.scratch import scratch


@contextmanager
def replacing(path: Path, *, shared: bool = True) -> Iterator[Path]:
    """Somewhere to write a file that then takes the place of `path`, whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch(path.parent, shared=shared) as near:
            yield near / path.name
            ownership.move(near / path.name, path)
    except OSError as problem:
        raise ownership.unwritable(path, problem) from None


def write_json(path: Path, version: int, content: dict[str, Any]) -> None:
    """For the lecturer's eyes only, on a system that other people use."""
    with replacing(path, shared=False) as new:
        new.touch(0o600)
        content = {"format_version": version, **content}
        stored = json.dumps(content, indent=1, ensure_ascii=False, default=lambda array: array.tolist())
        new.write_text(stored, encoding="utf-8", errors="replace")


@contextmanager
def read_json(path: Path, newest: int, damaged: str) -> Iterator[dict[str, Any]]:
    """A file of any format so far. If the block finds it malformed, the lecturer is told `damaged`."""
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.get("format_version", 1)) in range(1, newest + 1):
            yield stored
            return
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(damaged) from None
    raise InputError(
        f'"{path}" has format version {version}, and this rocnb reads up to version {newest}.\nUpgrade rocnb.'
    )

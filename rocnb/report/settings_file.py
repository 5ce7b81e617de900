"""settings.yaml: everything needed to make a report again."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from rocnb.errors import InputError
from rocnb.options import PATHS, Settings

NAME = "settings.yaml"
FORMAT = 1
KEPT_HERE = f"as in {NAME}"  # what a report's notebook says in place of a condition that may name a case


class Stored(NamedTuple):
    options: dict[str, Any]
    checksum: str  # of the data when the file was written; empty in a file written by hand


def write(settings: Settings, checksum: str, folder: Path, staged: Path) -> None:
    """Write the file in `staged`, for a report that will be kept in `folder`."""
    content = {"format": FORMAT, **seen_from(settings, folder), "checksum": checksum}
    head = f"# To make this report again: rocnb report --settings {NAME}\n"
    (staged / NAME).write_text(
        head + yaml.safe_dump(content, sort_keys=False, allow_unicode=True), encoding="utf-8"
    )


def seen_from(settings: Settings, folder: Path) -> dict[str, Any]:
    """The options as a report's folder keeps them."""
    paths: dict[str, Any] = {
        name: tuple(
            _kept(Path(path).expanduser().resolve(), folder.resolve()) for path in getattr(settings, name)
        )
        for name in PATHS
    }
    return replace(settings, output=None, **paths).given() | {"seed": settings.seed}


def _kept(path: Path, folder: Path) -> str:
    """Data nearby get a relative path, so that both can move. No path names the user's account."""
    home = Path.home().resolve()
    if path.is_relative_to(home) and not (path.is_relative_to(folder.parent) and folder.is_relative_to(home)):
        return f"~/{path.relative_to(home).as_posix()}"
    nearby = path.is_relative_to(folder.parent) or (home.name in str(path) and path.anchor == folder.anchor)
    return Path(os.path.relpath(path, folder)).as_posix() if nearby else str(path)


def load(path: Path) -> Stored:
    """The options in a file. Paths in it count from the file's own folder."""
    try:
        options = _plain(yaml.compose(path.read_bytes(), yaml.SafeLoader))
    except OSError as problem:
        raise InputError(f'Cannot read the settings file "{path}": {problem.strerror}.') from None
    except (yaml.YAMLError, ValueError) as problem:
        raise InputError(
            f'"{path}" is not valid YAML: {problem}\nCorrect it, and save it as UTF-8.'
        ) from None
    if not isinstance(options, dict):
        raise InputError(f'"{path}" holds no settings. Each line should read like "truth: outcome".')
    version = options.pop("format", str(FORMAT))
    if version != str(FORMAT):
        raise InputError(
            f'"{path}" has format {version}, and this rocnb reads format {FORMAT}. Upgrade rocnb.'
        )

    def from_here(given: Any) -> Any:
        if isinstance(given, list):
            return list(map(from_here, given))
        return str(path.parent / Path(given).expanduser()) if isinstance(given, str) and given else given

    options |= {name: from_here(options[name]) for name in (*PATHS, "output") if name in options}
    return Stored(options, options.pop("checksum", None) or "")


def says(folder: Path, settings: Settings) -> bool:
    """Whether the folder has a settings file, with just these settings."""
    with suppress(InputError):
        return seen_from(Settings.of(**load(folder / NAME).options), folder) == seen_from(settings, folder)
    return False


def completed(options: dict[str, Any]) -> dict[str, Any]:
    """A notebook's options, with any that it leaves to the file beside it."""
    names = [name for name, value in options.items() if isinstance(value, str) and value == KEPT_HERE]
    stored = load(Path(NAME)).options if names and Path(NAME).exists() else {}
    if lacking := [name for name in names if not stored.get(name)]:
        raise InputError(
            f'This notebook leaves "{lacking[0]}" to {NAME}, so as to name no case, but it is not there.\n'
            f"Put the report’s {NAME} beside the notebook, or type the condition in the settings."
        )
    return options | {name: stored[name] for name in names}


def _plain(node: yaml.Node | None, depth: int = 0) -> Any:
    """YAML's structure with every value left as typed, since it would turn Yes into true and 01 into 1."""
    if node is None or node.tag.endswith(":null"):
        return None
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if depth > 1:
        raise ValueError(f"line {node.start_mark.line + 1} has a list inside a list.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, depth + 1) for item in node.value]
    found = {}
    for key, value in node.value:
        name = str(key.value) if depth else str(key.value).strip().lower().replace("-", "_")
        if name in found:
            raise ValueError(f'"{name}" is set twice. For several values, write {name}: [one, another]')
        found[name] = _plain(value, depth + 1)
    return found

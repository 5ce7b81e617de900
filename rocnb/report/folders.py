"""Which folder a report goes to, so that it never takes the place of another study's, or of a newer one."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from rocnb.errors import InputError
from rocnb.options import Settings
from rocnb.report import ownership, settings_file

NOTEBOOK = "report.ipynb"


def choose(settings: Settings, checksum: str) -> Path:
    """The folder that was named; or else NAME-report, numbered if another study's report is there."""
    if settings.output:
        refuse_another_study(folder := Path(settings.output).expanduser(), settings, checksum)
        return folder
    first = Path(*settings.data[:1])
    first = first.resolve() if first.is_dir() else first  # "." has no name of its own
    name = f"{settings.example or first.stem}-report"
    candidates = (Path(name if copy == 1 else f"{name}-{copy}") for copy in count(1))
    return next(folder for folder in candidates if not _another_study(folder, settings, checksum))


def made(settings: Settings, checksum: str) -> Path | None:
    """The folder in which a report was last made with just these settings and data, if there is one."""
    with suppress(InputError, OSError, RuntimeError):  # the last, for the home folder of no such user
        folder, name = choose(settings, checksum), settings_file.NAME
        if settings_file.says(folder, settings) and not ownership.edited(folder, [name]):
            return folder if settings_file.load(folder / name).checksum == checksum else None
    return None


def refuse_another_study(folder: Path, settings: Settings, checksum: str) -> None:
    if other := _another_study(folder, settings, checksum):
        raise InputError(
            f'"{folder}" holds the report of other data ({other}), so nothing was replaced.\n'
            "Write to another folder, or delete that report first."
        )


def refuse_outdated(folder: Path, edition: str) -> None:
    """A report that has a notebook of its own is rewritten by that notebook, and by no earlier one."""
    if (folder / NOTEBOOK).exists() and ownership.edition(folder) not in ("", edition):
        raise InputError(
            f'The report in "{folder}" is newer than this notebook, so nothing was '
            f"replaced.\nClose this notebook without saving, and open that folder's {NOTEBOOK}; or "
            "set another output."
        )


def _another_study(folder: Path, settings: Settings, checksum: str) -> str:
    """The data of the report in this folder, unless they are these: the same files, or the same content."""
    try:
        stored = settings_file.load(folder / settings_file.NAME)
        theirs = Settings.of(**stored.options)
    except InputError:
        return ""
    files = ({Path(path).expanduser().resolve() for path in one.data} for one in (theirs, settings))
    same = set.intersection(*files) or (settings.example and settings.example == theirs.example)
    if same or stored.checksum in ("", checksum):
        return ""
    return theirs.example or ", ".join(
        Path(*Path(path).resolve().parts[-2:]).as_posix() for path in theirs.data
    )

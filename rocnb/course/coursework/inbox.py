"""The files that were handed in, from folders and zips. A zip is read in memory, and never unpacked."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from rocnb.errors import InputError, suggestion
from rocnb.reading.cells import text
from rocnb.text import count

LARGEST_FILE = 50_000_000
LARGEST_ZIP = 1_000_000_000  # unpacked, with the zips inside it
MOST_FILES = 20_000
_DEEPEST = 2  # a student's zip, inside the platform's
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Unreadable(Exception):
    """Why a file was not read, as a clause about it."""


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within what the lecturer named
    changed: float
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise Unreadable(f"it is over {LARGEST_FILE // 10**6} MB")
        try:
            with self.open() as stream:
                return stream.read(self.size)  # and no more, whatever a zip really holds
        except _UNREADABLE:
            raise Unreadable("it is damaged, or has a password") from None


@dataclass
class _Allowance:
    size: int = LARGEST_ZIP
    files: int = MOST_FILES

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members)
        if size > self.size or len(members) > self.files:
            raise Unreadable(
                f"it holds {size / 10**6:,.0f} MB in {count(len(members), 'file')}, and the limit for all "
                f"is {LARGEST_ZIP // 10**6:,} MB and {MOST_FILES:,} files"
            )
        self.size -= size
        self.files -= len(members)


def files(source: Path) -> Iterator[File]:
    """Those in a folder or a zip, or one alone. A file from a zip can be read until the next is asked for."""
    if source.is_dir():
        for path in sorted(filter(Path.is_file, source.rglob("*"))):
            yield from _unpacked(_on_disk(path, path.relative_to(source).as_posix()), _Allowance(), 0)
    elif not source.is_file():
        near = suggestion(source.name, (other.name for other in source.parent.glob("*")))
        raise InputError(
            f'There is no file or folder "{source}".{near}\n'
            "Give the zip of submissions as you downloaded it, or a folder of them."
        )
    elif source.suffix.lower() == ".zip":
        try:
            yield from _members(source, PurePosixPath(), _Allowance(), 1)
        except Unreadable as reason:
            raise InputError(
                f'"{source}" was not read, and nothing was changed: {reason}.\n'
                "Download it again, and if it is too large, a few students at a time."
            ) from None
    else:
        yield _on_disk(source, source.name)


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(text(name.encode(errors="replace").decode()).replace("\\", "/").lstrip("/"))


def _on_disk(path: Path, name: str) -> File:
    about = path.stat()
    return File(_path(name), about.st_mtime, about.st_size, lambda: path.open("rb"))


def _unpacked(file: File, allowance: _Allowance, depth: int) -> Iterator[File]:
    """A file, or what it holds; but not the copies that Jupyter and macOS hide."""
    if any(part.startswith((".", "__MACOSX")) and part != ".." for part in file.path.parts):
        return
    if file.path.suffix.lower() != ".zip":
        yield file
        return
    try:
        if depth >= _DEEPEST:
            raise Unreadable("it lies inside too many zips")
        with io.BytesIO(file.read()) if depth else file.open() as stream:
            yield from _members(stream, file.path, allowance, depth + 1)
    except (Unreadable, OSError) as reason:
        yield File(file.path, file.changed, 0, partial(_refuse, str(reason)))


def _refuse(reason: str) -> IO[bytes]:
    raise Unreadable(reason)


def _members(
    source: Path | IO[bytes], inside: PurePosixPath, allowance: _Allowance, depth: int
) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(source)
    except _UNREADABLE:
        raise Unreadable("it is not a whole zip") from None
    with archive:
        members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
        allowance.spend(members)
        for member in members:
            opener: Callable[[], IO[bytes]] = partial(archive.open, member)
            # Python can bound the memory that these two methods take, and no platform uses another.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                opener = partial(_refuse, "it is compressed in an unusual way")
            file = File(inside / _path(_name(member)), _changed(member), member.file_size, opener)
            yield from _unpacked(file, allowance, depth)


def _name(member: zipfile.ZipInfo) -> str:
    """Canvas and macOS write names in UTF-8 without setting the flag that says so."""
    with suppress(UnicodeError):
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    return member.filename


def _changed(member: zipfile.ZipInfo) -> float:
    with suppress(ValueError, OSError, OverflowError):
        return datetime(*member.date_time).timestamp()
    return 0

"""What differs on Windows: code pages, locks, permissions and the shell. Most of it can be tried anywhere."""

import json
import os
import shlex
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rocnb.cli import main
from rocnb.course.coursework.stored import replacing
from rocnb.errors import InputError
from rocnb.options import Settings, shell
from rocnb.report import ownership, scratch

windows = pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")
SAYING = """
from rocnb.cli import streams
with streams.forgiving():
    print("\\u22120.16 (0.1\\u20130.3), \\u2265 4, \\u201cGr\\u00f6\\u00dfe\\u201d \\u809d")
"""


def write(folder, text="first"):
    with ownership.staging(folder) as staged:
        (staged / "figures").mkdir()
        for name in ("report.docx", "report.html", "figures/roc.svg"):
            (staged / name).write_text(text)


def texts(folder):
    return {(folder / name).read_text() for name in ownership.files(folder)}


@pytest.mark.parametrize(
    ("code_page", "name"), [("cp1252", "Größe"), ("cp437", "Größe"), ("ascii", "Gr\\xf6\\xdfe")]
)
def test_a_pipe_gets_its_signs_in_ascii(code_page, name):
    environment = os.environ | {"PYTHONIOENCODING": code_page}
    said = subprocess.check_output([sys.executable, "-c", SAYING], env=environment)
    assert said.decode(code_page).strip() == f'-0.16 (0.1-0.3), >= 4, "{name}" \\u809d'


def test_a_file_gets_every_character(tmp_path):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment.pop("PYTHONIOENCODING", None)
    with (tmp_path / "said.txt").open("wb") as file:
        subprocess.run([sys.executable, "-c", SAYING], env=environment, stdout=file, check=True)
    assert (tmp_path / "said.txt").read_text(encoding="utf-8").strip() == "−0.16 (0.1–0.3), ≥ 4, “Größe” 肝"


def test_a_command_needs_no_window_for_its_figures(tmp_path):
    command = [sys.executable, "-m", "rocnb", "plan", "--auc", "0.8", "-o", tmp_path]
    subprocess.run(command, env=os.environ | {"MPLBACKEND": "module://a_broken_toolkit"}, check=True)
    assert list(tmp_path.glob("*.png"))


def test_a_file_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    write(tmp_path)
    read = Path.read_bytes

    def locked(path):
        if path == tmp_path / "report.docx":
            raise PermissionError(13, "Permission denied", str(path))
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", locked)
    with pytest.raises(InputError, match=r"(?s)report\.docx.*Close any program"):
        write(tmp_path, "second")
    assert texts(tmp_path) == {"first"}


@windows
@pytest.mark.parametrize("sharing", [0, 1], ids=["to no one", "for reading, as by Word"])
def test_an_open_word_file_is_refused_before_the_analysis(tmp_path, capsys, sharing):
    import _winapi

    write(tmp_path)
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(
        str(tmp_path / "report.docx"), access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    try:
        assert main(["report", "--example", "breast-cytology", "-o", str(tmp_path)]) == 2
    finally:
        _winapi.CloseHandle(handle)
    said, errors = capsys.readouterr()
    assert "Running" not in said and "report.docx" in errors and "Close any program" in errors
    assert texts(tmp_path) == {"first"}


@windows
def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path):
    write(tmp_path)
    threading.Timer(0.5, (tmp_path / "report.html").open().close).start()
    write(tmp_path, "second")
    assert texts(tmp_path) == {"second"}


def test_a_scratch_folder_that_cannot_be_removed_costs_nothing(tmp_path, monkeypatch):
    remove = os.rmdir

    def held(path, **options):
        if scratch.PREFIX in str(path):
            raise PermissionError(13, "Permission denied")
        remove(path, **options)

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(scratch, "PAUSES", [0])
    monkeypatch.setattr(os, "rmdir", held)
    write(tmp_path / "new")
    assert list(tmp_path.glob(f"new/{scratch.PREFIX}*"))
    assert len(ownership.files(tmp_path / "new")) == 3


def test_nothing_is_moved_out_of_an_owner_only_folder(tmp_path, monkeypatch):
    """Windows gives such a folder's files its permissions, and they keep them."""
    private, sources, make, replace = [], [], os.mkdir, Path.replace

    def making(path, mode=0o777):
        private.extend([Path(path)] * (mode == 0o700))
        make(path, mode)

    monkeypatch.setattr(os, "mkdir", making)
    monkeypatch.setattr(Path, "replace", lambda source, to: sources.append(source) or replace(source, to))
    write(tmp_path / "report")
    with replacing(tmp_path / "gradebook.csv") as new:
        new.write_text("marks")
    assert private and len(sources) == 5
    assert not [source for source in sources if set(source.parents) & set(private)]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_published_files_have_the_permissions_of_any_new_file(tmp_path):
    (tmp_path / "any").touch()
    with ownership.staging(tmp_path) as staged:
        (staged / "report.html").touch(0o600)
    assert len({stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}) == 1


AWKWARD = [
    *["my data.csv", r"C:\Users\O'Neil\study.xlsx", "a,b", "$HOME", "$(x)", "a`b", "{reader}_{test}", ">=3"],
    *["a;b", "a|b", "a&b", "@a", "#1", "007", "1e3", "1kb", "0.50", "0.5", "25%", "O’Neil", "“a”", "=a", "é"],
    "--threshold=-1.5",
]
QUOTED = ['site = "A B"', 'a"|"b', "my folder\\", 'a\\"b']


def test_the_command_is_quoted_for_the_shell_that_is_named():
    settings = Settings.of(data="O'Neil $1.csv", order="low,high", threshold=4)
    assert (
        settings.command(shell.POWERSHELL) == "rocnb report 'O''Neil $1.csv' --order 'low,high' --threshold 4"
    )
    assert shlex.split(settings.command(shell.POSIX))[2] == "O'Neil $1.csv"
    assert settings.command() == settings.command(shell.POWERSHELL if os.name == "nt" else shell.POSIX)


def received(tmp_path, words, named, *program):
    """What a program is given, when the line is run by a real shell."""
    if not shutil.which(program[0]):
        pytest.skip(f"needs {program[0]}")
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = shell.line([Path(sys.executable).stem, "echo.py", *words], named)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    return json.loads(subprocess.check_output([*program, line], cwd=tmp_path, env=environment))


@pytest.mark.skipif(os.name == "nt", reason="POSIX shells")
@pytest.mark.parametrize("program", ["bash", "zsh"])
def test_a_posix_shell_passes_every_word(tmp_path, program):
    assert received(tmp_path, AWKWARD + QUOTED, shell.POSIX, program, "-c") == AWKWARD + QUOTED


def test_powershell_passes_every_word(tmp_path):
    assert received(tmp_path, AWKWARD, shell.POWERSHELL, "pwsh", "-NoProfile", "-Command") == AWKWARD


@windows
def test_windows_reads_the_words_that_powershell_leaves_alone():
    start, marker, rest = shell.line(["rocnb", *AWKWARD, *QUOTED], shell.POWERSHELL).split(" ", 2)
    echo = subprocess.list2cmdline(
        [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    )
    assert (start, marker) == ("rocnb", "--%")
    assert json.loads(subprocess.check_output(f"{echo} {rest}")) == AWKWARD + QUOTED

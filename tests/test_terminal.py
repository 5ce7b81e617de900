"""Help and progress."""

import io
import re
import shlex
import sys
from contextlib import contextmanager
from threading import Event
from unittest.mock import Mock

import nbformat
import pytest

from rocnb import progress
from rocnb.cli import help, main, parser
from rocnb.options import OPTIONS
from rocnb.text import flag


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.written = Event()

    def isatty(self):
        return True

    def write(self, text):
        self.written.set()
        return super().write(text)


def test_help_has_each_option_once_in_groups_that_can_be_taken_in(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        main(["report", "--help"])
    text = capsys.readouterr().out
    groups = [re.findall(r"(?m)^  (?:-\w[ A-Z]*, )?(--[\w-]+)", part) for part in text.split("\n\n")]
    expected = [flag(name) for name in OPTIONS if name != "data"] + ["--help", "--settings"]
    assert sorted(name for group in groups for name in group) == sorted(expected)
    assert max(map(len, groups)) <= 10 and max(map(len, text.splitlines())) <= 80
    assert {"--truth", "--score"} <= set([group for group in groups if group][1])


def test_the_examples_in_the_help_are_commands():
    lines = re.findall(r"(?m)  rocnb ([a-z][^(\n]*)", f"{help.START}\n{help.EXAMPLES}")
    assert len(lines) == 7 and all("run" in parser().parse_args(shlex.split(line)) for line in lines)


@pytest.mark.parametrize(("stream", "patience"), [(Terminal, 3600), (io.StringIO, 0)])
def test_short_work_and_redirected_output_show_no_progress(monkeypatch, stream, patience):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "PATIENCE", patience)
    with progress.shown("Pages", 4) as step:
        step()
    assert not sys.stderr.getvalue()


def test_long_work_shows_its_steps_and_then_erases_them(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.shown("Pages", 4) as step:
        step()
        assert terminal.written.wait(60)
    assert re.fullmatch(r"(\rPages: +25%[^\r]* 1/4 \[\d\d:\d\d\])+\r +\r", terminal.getvalue())


def test_a_report_shows_its_reading_and_counts_every_step_of_its_analysis(tmp_path, monkeypatch):
    lines = []

    @contextmanager
    def shown(doing, steps=None, *, wanted=True):
        step = Mock()
        yield step
        lines.append((doing, wanted, steps, step.call_count))

    monkeypatch.setattr(progress, "shown", shown)
    assert main(["report", "--example", "halligan-five-point", "-o", str(tmp_path)]) == 0
    cells = nbformat.read(tmp_path / "report.ipynb", as_version=4).cells
    ran = sum(bool(cell.get("execution_count")) for cell in cells)
    assert lines == [("Reading the data", True, None, 0), ("Analysing", True, ran, ran)]

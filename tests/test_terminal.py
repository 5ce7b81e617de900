"""Help and progress."""

import io
import re
import shlex
import sys
import time

import pytest

from rocnb import progress
from rocnb.cli import help, main, parser
from rocnb.options import OPTIONS
from rocnb.report import question
from rocnb.text import flag


class Terminal(io.StringIO):
    def isatty(self):
        return True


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


@pytest.mark.parametrize(
    ("stream", "seconds", "seen"), [(Terminal, 1.8, True), (Terminal, 0, False), (io.StringIO, 1.8, False)]
)
def test_only_long_work_shows_progress_and_only_on_a_terminal(monkeypatch, stream, seconds, seen):
    monkeypatch.setattr(sys, "stderr", stream())
    with progress.shown("Pages", 4) as step:
        step()
        time.sleep(seconds)
    shown = sys.stderr.getvalue()
    assert ("1/4 [00:01]" in shown and shown.endswith(" \r")) if seen else not shown


def test_a_report_shows_its_reading_and_its_analysis(tmp_path, monkeypatch):
    read = question.study_of
    monkeypatch.setattr(question, "study_of", lambda settings: time.sleep(1.8) or read(settings))
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert main(["report", "--example", "halligan-five-point", "-o", str(tmp_path)]) == 0
    shown = sys.stderr.getvalue()
    shares = [int(share) for share in re.findall(r"Analysing: +(\d+)%", shown)]
    assert "Reading the data... [00:01]" in shown
    assert shares == sorted(shares) and shares[0] < shares[-1] <= 100

"""A command whose reader has gone, as after `| head`."""

import os
import subprocess
import sys

import pytest

from rocnb.course.reader.classroom import simulated_class

PAPER = ["--sensitivity", "86", "--specificity", "66", "--diseased", "50", "--non-diseased", "50"]


def unheard(*arguments, stderr=subprocess.PIPE):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        command = [sys.executable, "-m", "rocnb", *map(str, arguments)]
        return subprocess.run(command, stdout=pipe, stderr=stderr)


@pytest.mark.parametrize("arguments", [[], ["--help"], ["check", *PAPER]], ids=["bare", "help", "check"])
def test_it_ends_quietly(arguments):
    done = unheard(*arguments)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_mistake_keeps_its_exit_status():
    assert unheard("check", "--sensitivity", "860", stderr=subprocess.STDOUT).returncode == 2


def test_a_report_is_still_written(tmp_path):
    reads = simulated_class(1).query("test == 'unaided'")[["case", "truth", "score"]]
    reads.to_csv(tmp_path / "reads.csv", index=False)
    done = unheard("report", tmp_path / "reads.csv", "-o", tmp_path / "out")
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "out" / "report.html").exists()

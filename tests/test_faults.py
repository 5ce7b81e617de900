"""A run that goes wrong says so plainly, and leaves no folder, temporary file or process behind."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support import kernels, shell_status

from rocnb.cli import main
from rocnb.errors import InputError, RunError
from rocnb.report import kernel, ownership, templates, workers
from rocnb.report.scratch import scratch

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, terminals or limits")
REPORT = ["report", "--example", "halligan-five-point"]
PAPER = ["check", "--sensitivity", "86", "--specificity", "66", "--diseased", "50", "--non-diseased", "50"]


@pytest.fixture
def place(tmp_path, monkeypatch):
    """An empty working folder and an empty one for temporary files, which must end as they began."""
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path


def left(place):
    return sorted(path.name for path in place.glob("*/*"))


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen([sys.executable, "-m", "rocnb", *arguments], **pipes | options)


def first_kernel(process):
    while process.poll() is None:
        if found := next(kernels(process), None):
            return found
        time.sleep(0.05)
    pytest.fail(f"no kernel was started: {process.communicate()}")


def ended(process):
    running = psutil.wait_procs([process], timeout=10)[1]
    return all(one.status() == psutil.STATUS_ZOMBIE for one in running)


def is_plain(message):
    return "Traceback" not in message and 1 <= len(message.splitlines()) <= 3


def with_cell(monkeypatch, code):
    monkeypatch.setattr(templates, "filled_in", lambda *_: new_notebook(cells=[new_code_cell(code)]))


def test_a_kernel_that_is_killed_as_it_starts(place):
    process = start(*REPORT)
    first_kernel(process).kill()
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1 and is_plain(errors) and "was stopped from outside" in errors
    assert left(place) == []


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import os, tempfile; tempfile.mkdtemp(); os._exit(1)", "was stopped from outside"),
        ("raise OSError(28, 'No space left on device')", "disk is full"),
        ("bytearray(2**60)", "ran out of memory"),
        ("{}['auc']", "KeyError: 'auc'"),
    ],
    ids=["killed", "disk", "memory", "bug"],
)
def test_a_fault_inside_the_notebook(place, monkeypatch, capfd, code, said):
    with_cell(monkeypatch, code)
    assert main(REPORT) == 1
    errors = capfd.readouterr().err
    capfd.close()  # on Windows, its own temporary files have names until then
    assert is_plain(errors) and said in errors
    assert left(place) == []


def test_the_traceback_is_there_for_the_asking(place, monkeypatch, capsys):
    with_cell(monkeypatch, "def deep_inside():\n    return 1 / 0\ndeep_inside()")
    assert main(["--traceback", *REPORT]) == 1
    errors = capsys.readouterr().err
    assert "deep_inside" in errors and "\x1b" not in errors


def test_a_fault_outside_the_notebook(place, monkeypatch, capsys):
    monkeypatch.setattr(kernel, "run", lambda *_, **__: [][0])
    assert main(REPORT) == 1
    errors = capsys.readouterr().err
    assert is_plain(errors) and "IndexError" in errors and "--traceback" in errors
    assert left(place) == []


@posix
@pytest.mark.parametrize(
    ("arguments", "room"), [(REPORT, 9000), ([*PAPER, "-o", "page"], 500)], ids=["report", "check"]
)
def test_a_disk_with_no_room(place, monkeypatch, arguments, room):
    """The system's limit on a file's size fails a write as a full disk does."""
    import resource

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # which would be cut short too
    process = start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1 and is_plain(errors) and "Make room" in errors
    assert left(place) == []


def test_a_disk_that_fills_keeps_the_earlier_report(tmp_path, monkeypatch):
    def write(text):
        with ownership.staging(tmp_path) as staged:
            (staged / "report.html").write_text(text)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write("earlier")
    monkeypatch.setattr("shutil.copyfile", full)
    with pytest.raises(RunError, match="no room"):
        write("later")
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", ownership.LEDGER}
    assert (tmp_path / "report.html").read_text() == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_could_not_be_saved_is_not_a_success():
    with Path("/dev/full").open("w") as full:
        process = start(*PAPER, stdout=full)
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1 and is_plain(errors) and "could not be saved" in errors


@posix
@pytest.mark.parametrize("files", [1, 2])
def test_a_hang_up(place, files):
    (place / "a.yaml").write_text("example: halligan-five-point")
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}  # even under nohup
    process = start("report", "--settings", *["../a.yaml"] * files, start_new_session=True, **heeding)
    running = first_kernel(process)
    for _ in range(2):  # from the system, and from the shell
        os.killpg(process.pid, signal.SIGHUP)
        time.sleep(0.02)
    errors = process.communicate(timeout=300)[1]
    assert (shell_status(process), errors) == (130, "Stopped.\n")
    assert ended(running) and left(place) == []


@posix
def test_under_nohup_a_hang_up_changes_nothing(place):
    process = start(*REPORT, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    first_kernel(process)
    process.send_signal(signal.SIGHUP)
    process.communicate(timeout=300)
    assert process.returncode == 0 and left(place) == ["halligan-five-point-report"]


def test_a_batch_goes_on_when_a_worker_is_killed(place):
    (place / "a.yaml").write_text("example: halligan-five-point")
    process = start("report", "--settings", "../a.yaml", "../a.yaml")
    orphan = first_kernel(process)
    worker = next(one for one in orphan.parents() if "--multiprocessing-fork" in one.cmdline())
    worker.kill()
    said, errors = process.communicate(timeout=300)
    assert process.returncode == 1 and "1 of 2 reports made" in said
    assert is_plain(errors) and "was stopped from outside" in errors
    assert ended(orphan) and left(place) in (["a-report"], ["a-report-2"])


def job(number):
    with scratch():
        if number == 2:
            os._exit(1)
    if number == 4:
        raise InputError("Four.")
    workers.step()
    return 10 // number


@pytest.mark.parametrize("processes", [1, 2])
def test_each_job_has_its_own_outcome(place, processes):
    steps = []
    one, dead, bug, refused, five = workers.attempts(job, [1, 2, 0, 4, 5], processes, lambda: steps.append(1))
    assert (one, five, len(steps)) == (10, 2, 3)
    assert isinstance(dead, RunError) and isinstance(refused, InputError)
    assert "ZeroDivisionError" in str(bug) and "10 // number" in bug.details
    assert left(place) == []


def test_setting_coursework_stops_when_a_worker_dies(place, monkeypatch, capsys):
    import nbformat

    from rocnb.course.coursework import versions
    from rocnb.resources import NOTEBOOKS

    notebook = nbformat.read(NOTEBOOKS / "coursework" / "cut-off.ipynb", as_version=4)
    dying = "import multiprocessing, os\nif multiprocessing.parent_process():\n    os._exit(1)"
    notebook.cells.append(new_code_cell(dying))
    nbformat.write(notebook, place / "dying.ipynb")
    (place / "class.csv").write_text("student\na\nb\nc\n")
    monkeypatch.setattr(versions, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    assert main(["coursework", "set", "../class.csv", "-o", "week", "--assignment", "../dying.ipynb"]) == 1
    errors = capsys.readouterr().err
    assert is_plain(errors) and "was stopped from outside" in errors
    assert left(place) == []

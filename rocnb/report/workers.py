"""Jobs on every core. A process that dies fails only its own job, which the standard pools cannot offer."""

import os
import signal
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from multiprocessing import get_context
from multiprocessing.connection import wait
from pathlib import Path
from pickle import dumps, loads
from typing import Any, TypeVar

from rocnb.errors import InputError, RunError, explained, stopped
from rocnb.lazy import ONE_THREAD, forgo_extras
from rocnb.report.scratch import scratch

Job = TypeVar("Job")
Result = TypeVar("Result")
_STEP = "step"
_parent: Any = None  # in a worker, its end of the pipe


def count(jobs: int) -> int:
    return min(jobs, os.cpu_count() or 1)


def attempts(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    processes: int | None = None,
    on_step: Callable[[], None] = lambda: None,
) -> Generator[Result | InputError | RunError]:
    """Each job's result, or the reason for none, in order. Closing this stops the workers."""
    waiting = list(enumerate(jobs))[::-1]
    workers: dict[Any, Any] = {}  # each process, by its pipe
    busy: dict[Any, int] = {}
    done: dict[int, Any] = {}

    def start() -> Any:
        context = get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(dumps(function), theirs, temporary), daemon=True)
            process.start()
        workers[ours] = process
        return ours

    def assign(pipe: Any) -> None:
        busy[pipe], job = waiting.pop()
        with suppress(OSError):  # a worker that has died is noticed when its answer is read
            pipe.send(job)

    def receive(pipe: Any) -> None:
        try:
            message = pipe.recv()
        except (EOFError, OSError):
            done[busy.pop(pipe)] = stopped("A process that was doing part of the work")
            pipe = start() if waiting else None
        else:
            if message == _STEP:
                return on_step()
            (done[busy.pop(pipe)],) = message
        if waiting:
            assign(pipe)

    with scratch() as temporary:
        try:
            for pipe in [start() for _ in range(count(min(processes or len(jobs), len(jobs))))]:
                assign(pipe)
            for index in range(len(jobs)):
                while index not in done:
                    for pipe in wait(list(busy)):
                        receive(pipe)
                yield done.pop(index)
        finally:
            for pipe, process in workers.items():
                if pipe in busy:
                    process.terminate()
                pipe.close()
            for process in workers.values():
                process.join(10)
                process.kill()


def results(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    processes: int | None = None,
    on_step: Callable[[], None] = lambda: None,
) -> Generator[Result]:
    """As `attempts`, but the first failure is raised."""
    with closing(attempts(function, jobs, processes, on_step)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, InputError | RunError):
                raise outcome
            yield outcome


def step() -> None:
    """In a job, tell the parent that one part of it is done."""
    if _parent:
        _parent.send(_STEP)


def _serve(pickled: bytes, pipe: Any, temporary: Path) -> None:
    global _parent
    _parent = pipe
    tempfile.tempdir = str(temporary)  # which the parent removes, even if this process is killed
    for name in ("SIGINT", "SIGHUP", "SIGBREAK"):  # these reach the parent too, which stops the workers
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: None)
    signal.signal(signal.SIGTERM, _stop)
    os.environ.update(ONE_THREAD | os.environ)
    forgo_extras()
    function = loads(pickled)  # which imports its module
    with suppress(EOFError, OSError):  # the parent has finished, or has gone
        while True:
            job = pipe.recv()
            try:
                outcome = function(job)
            except Exception as problem:
                outcome = explained(problem)
            pipe.send([outcome])


def _stop(*_: object) -> None:
    raise SystemExit

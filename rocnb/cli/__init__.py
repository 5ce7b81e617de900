"""The `rocnb` command. Each subcommand imports what it needs only when it runs, so that help is instant."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NoReturn

from rocnb import __version__
from rocnb.cli import course, coursework, findings, report, streams
from rocnb.cli.help import START, Layout
from rocnb.errors import InputError, RunError, explained
from rocnb.lazy import forgo_extras

# Ctrl-C, a request to end, a closed terminal, and Ctrl-Break on Windows.
_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.formatter_class = Layout

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}\nFor the options, run: {self.prog} --help")


def parser() -> argparse.ArgumentParser:
    about = "Learn, teach and report ROC analysis of diagnostic tests."
    whole = _Parser(prog="rocnb", description=about, epilog=START)
    whole.add_argument("--version", action="version", version=f"rocnb {__version__}")
    whole.add_argument("--traceback", action="store_true", help="show where in rocnb a fault arose")
    commands = whole.add_subparsers(title="commands", metavar="COMMAND")
    for module in (report, findings, course, coursework):
        module.add(commands)
    return whole


@streams.forgiving()
def main(arguments: Sequence[str] | None = None) -> int:
    forgo_extras()
    options = argparse.Namespace(traceback=False)
    with _stoppable():
        try:
            (whole := parser()).parse_args(arguments, options)
            if "run" not in options:
                whole.print_help()
                return 0
            with nullcontext() if "notebooks" in options else _windowless():
                status = int(options.run(options))
            if failure := streams.lost():
                raise RunError(
                    f"The work is done, but what it printed could not be saved: {failure.strerror}.\n"
                    "Make room on that disk, or send the output elsewhere."
                )
            return status
        except KeyboardInterrupt:
            print("Stopped.", file=sys.stderr)
            return 130
        except Exception as problem:
            told = explained(problem)
            print(
                told.told(in_full=options.traceback) if isinstance(told, RunError) else told, file=sys.stderr
            )
            return 2 if isinstance(told, InputError) else 1


@contextmanager
def _windowless() -> Iterator[None]:
    """On a desktop, Matplotlib would make a window for each figure, and fail where Python's Tk is broken."""
    before = os.environ.get("MPLBACKEND")
    os.environ["MPLBACKEND"] = "agg"
    try:
        yield
    finally:
        del os.environ["MPLBACKEND"]
        os.environ.update({"MPLBACKEND": before} if before else {})


@contextmanager
def _stoppable() -> Iterator[None]:
    """Every way of asking a command to stop cleans up as Ctrl-C does. One that `nohup` ignores stays so."""

    def stop(*_: object) -> None:
        for number in before.keys() - {signal.SIGINT}:  # a hang-up comes twice, and must not cut that short
            signal.signal(number, signal.SIG_IGN)
            del before[number]
        raise KeyboardInterrupt

    before = {one: signal.getsignal(one) for one in _STOPS if signal.getsignal(one) != signal.SIG_IGN}
    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

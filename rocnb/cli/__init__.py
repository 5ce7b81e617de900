"""The `rocnb` command. Each subcommand imports what it needs only when it runs, so that help is instant."""

import argparse
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from rocnb import __version__
from rocnb.cli import course, coursework, findings, report, streams
from rocnb.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}\nFor the options, run: {self.prog} --help")


@streams.forgiving()
def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="rocnb", description="Learn, teach and report ROC analysis of diagnostic tests.")
    parser.add_argument("--version", action="version", version=f"rocnb {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (report, course, findings, coursework):
        module.add(commands)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        options = parser.parse_args(arguments)
        if "run" not in options:
            parser.print_help()
            return 0
        return int(options.run(options))
    except InputError as mistake:
        print(mistake, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130

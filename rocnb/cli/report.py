"""rocnb report."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from rocnb.cli.help import EXAMPLES, TASKS
from rocnb.cli.options import add_options, say, typed
from rocnb.errors import InputError, RunError
from rocnb.options import OPTIONS, Settings


def add(commands: Any) -> None:
    parser = commands.add_parser(
        "report",
        help="turn a study's table into a report",
        usage="rocnb report DATA [DATA ...] [-o DIR] [options]\n       rocnb report --example NAME\n"
        "       rocnb report --settings FILE [FILE ...]",
        description="Analyse an accuracy study, a reader study or a table of 2x2 counts. A column "
        "named after its role (truth, score, case, reader, test, cluster, group) needs no option. "
        "'--example list' names the examples. The report's folder is NAME-report unless stated. "
        f"An option that repeats can be given several times.\n\n{EXAMPLES}",
    )
    groups = add_options(parser, OPTIONS, TASKS)
    settings_help = "take the options from a file; several files make several reports, in parallel"
    groups["seed"].add_argument(
        "--settings", metavar="FILE", nargs="+", action="extend", type=Path, help=settings_help
    )
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    given, files = typed(options, OPTIONS), options.settings or []
    if given.get("example") == "list":
        from rocnb.reading.examples import catalogue

        print("\n".join(f"{name:28} {about['about']}" for name, about in catalogue().items()))
        return 0
    if len(files) > 1:
        return _run_many(files, given, in_full=options.traceback)
    from rocnb.report.batch import report_from
    from rocnb.report.run import make_report

    finished = report_from(files[0], given, say=say) if files else make_report(Settings.of(**given), say=say)
    say(f"\n{finished.answer}\n")
    print(f"Report: {finished.folder / 'report.html'}")
    return 0


def _run_many(files: list[Path], given: dict[str, Any], *, in_full: bool) -> int:
    from rocnb.report.batch import report_all

    outcomes = report_all(files, given)
    for file, outcome in zip(files, outcomes, strict=True):
        if isinstance(outcome, Exception):
            told = outcome.told(in_full=in_full) if isinstance(outcome, RunError) else str(outcome)
            print(f"Failed: {file}\n  " + told.replace("\n", "\n  "), file=sys.stderr)
        else:
            print(f"Report: {outcome.folder / 'report.html'}")
            if outcome.data_changed:
                print("  The data have changed.")
    failures = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
    print(f"{len(files) - len(failures)} of {len(files)} reports made.")
    if not failures:
        return 0
    return 2 if all(isinstance(failure, InputError) for failure in failures) else 1

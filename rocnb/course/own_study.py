"""`rocnb report` from Python, which lesson 10 shows."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocnb.report.run import Finished


def write_report(data: Any = None, **options: Any) -> "Finished":
    """Write a report's folder, with the command's options. The result has `.answer` and `.folder`."""
    # Here, so that `from rocnb import *` loads no notebook library.
    from rocnb.options import Settings
    from rocnb.report.run import make_report

    return make_report(Settings.of(data=data, **options), say=lambda _: None)  # a terminal shows progress

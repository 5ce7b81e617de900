"""Loading only what is used."""

import sys
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # for our own processes: the matrices are small, so more only spin


def namespace(package: str, homes: Mapping[str, str]) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, whose names load on first use.

    A home is a module of rocnb, or `module:function` where the function is named like a module of the
    package, which would hide it.
    """

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, _, own_name = homes[name].partition(":")
        return resolve_name(f"rocnb.{module}:{own_name or name}")

    return find, lambda: list(homes)


def forgo_extras() -> None:
    """For rocnb's own processes, and never a user's.

    nbformat loads jsonschema, which takes most of a second to build a parser of web addresses if this
    optional package is installed, as it is with JupyterLab. No notebook needs it.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

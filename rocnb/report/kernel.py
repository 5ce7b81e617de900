"""Running a notebook through papermill, in this Python, quietly.

Only what starts a kernel is imported at first, so that the kernel can load while its caller does.
"""

from __future__ import annotations

import logging
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync

from rocnb.errors import InputError, RunError, fault, stopped
from rocnb.lazy import ONE_THREAD
from rocnb.report.scratch import scratch

if TYPE_CHECKING:
    from nbformat import NotebookNode

# papermill warns of comments that it cannot parse, and of parameters that Settings checks better. Its errors
# are raised too.
logging.getLogger("papermill").setLevel(logging.CRITICAL)


class Kernel(AsyncKernelManager):
    """This Python's kernel, whatever other `python3` kernels are installed."""

    def __init__(self, **options: Any) -> None:
        # Socket files in the working folder, where the platform has them, expose no port to other users.
        address = {"transport": "tcp"} if os.name == "nt" else {"transport": "ipc", "ip": "kernel-ipc"}
        super().__init__(**options, **address, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.clients: list[AsyncKernelClient] = []

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        plots = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        options["env"] = ONE_THREAD | os.environ | options.get("env", {}) | plots
        await super().start_kernel(**options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def client(self, **options: Any) -> AsyncKernelClient:  # type: ignore[override]
        self.clients.append(super().client(**options))
        return self.clients[-1]


@contextmanager
def started(cwd: Path, environment: Mapping[str, str] = {}, preload: str = "pass") -> Iterator[Kernel]:
    """A kernel, which runs `preload` while the caller goes on. It leaves no process and no file."""
    ensure_event_loop(prefer_selector_loop=True)  # which ZeroMQ needs on Windows
    with scratch() as temporary:
        kernel = Kernel(kernel_name="python3", connection_file=str(temporary / "kernel.json"))
        arguments = ["--HistoryManager.hist_file=:memory:", f"--InteractiveShellApp.exec_lines={preload}"]
        try:
            with chdir(cwd):
                run_sync(kernel.start_kernel)(
                    env={**environment, "TMPDIR": str(temporary)}, extra_arguments=arguments
                )
            yield kernel
        finally:
            if process := getattr(kernel.provisioner, "process", None):
                process.kill()
                process.wait()
            for client in kernel.clients:
                client.stop_channels()
            with chdir(cwd):
                run_sync(kernel.cleanup_resources)()


def execute(
    notebook: Path | NotebookNode,
    parameters: Mapping[str, Any] | None = None,
    cwd: Path | None = None,
    after_cell: Callable[[NotebookNode], None] = lambda _: None,
) -> NotebookNode:
    """Run a notebook in a new kernel. `cwd` is a temporary folder unless given."""
    import nbformat

    with scratch() as temporary, started(cwd or temporary) as kernel:
        read = nbformat.read(notebook, as_version=4) if isinstance(notebook, Path) else notebook
        return run(read, kernel, cwd or temporary, parameters, after_cell)


def run(
    notebook: NotebookNode,
    kernel: Kernel,
    cwd: Path,
    parameters: Mapping[str, Any] | None = None,
    after_cell: Callable[[NotebookNode], None] = lambda _: None,
) -> NotebookNode:
    """The executed notebook, from a kernel that was started in `cwd`. A refusal inside it is raised here."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    try:
        # papermill treats braces in a path as placeholders, so it is given no paths.
        executed = papermill.execute_notebook(
            notebook,
            None,
            parameters=dict(parameters or {}),
            cwd=cwd,
            kernel_name="python3",
            language="python",
            km=kernel,
            start_timeout=300,  # a first start, under a virus scanner, can take over the usual minute
            progress_bar=False,
            on_cell_executed=lambda cell, **_: after_cell(cell),
        )
    except papermill.PapermillExecutionError as failure:
        for kind in (InputError, RunError):
            if failure.ename == kind.__name__:
                raise kind(failure.evalue) from None
        details = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(failure.traceback))  # without its colours
        raise fault(failure.ename, failure.evalue, details) from None
    except RuntimeError as failure:
        if isinstance(failure, DeadKernelError) or str(failure).startswith("Kernel died"):
            raise stopped("The Python that was running the notebook") from None
        if str(failure).startswith("Kernel didn't respond"):
            raise RunError(
                "The Python that runs the notebook did not answer.\n"
                "The computer may be very busy, or a firewall may be blocking Python's local connections."
            ) from None
        raise
    # Ctrl-C reaches papermill as a request to stop after the present cell, and it returns what it has.
    if any(cell.metadata.papermill["status"] != "completed" for cell in executed.cells):
        raise KeyboardInterrupt
    executed.metadata.papermill = {}
    return executed

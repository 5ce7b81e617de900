"""`rocnb learn` as a user runs it, with Jupyter's own settings and records kept in a scratch folder."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# JupyterLab would otherwise fetch news, updates and a list of extensions.
_OFFLINE = [
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def learning(scratch: Path, *, plain: bool = False) -> Iterator[dict[str, Any]]:
    """Serve the course from `scratch/course`, and give the server's record, with its url and token.

    With `plain`, a course that is there already is served by `jupyter lab` itself.
    """
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(scratch / name) for name in homes}
    environment["JUPYTER_PATH"] = str(Path(__file__).parents[1] / "jupyter")  # an install only copies it
    (scratch / homes[0]).mkdir(exist_ok=True)
    settings = {"ServerApp": {"open_browser": False, "port": 0}, "LabApp": {"open_browser": False}}
    (scratch / homes[0] / "jupyter_config.json").write_text(json.dumps(settings), encoding="utf-8")
    program = ["jupyterlab", "--ip=127.0.0.1", "--allow-root", *_OFFLINE] if plain else ["rocnb", "learn"]
    command = [sys.executable, "-m", *program, str(scratch / "course")]
    log = scratch / "learn.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            # Its record is written between the two announcements.
            while b"To access the server" not in log.read_bytes():
                if server.poll() is not None:
                    raise RuntimeError(log.read_text(encoding="utf-8", errors="replace"))
                time.sleep(0.2)
            (record,) = (scratch / homes[2]).glob("jpserver-*.json")
            address = json.loads(record.read_bytes())
            # Jupyter announces itself just before it listens.
            while server.poll() is None and not _listening(address["hostname"], address["port"]):
                time.sleep(0.1)
            yield address
        finally:
            server.terminate()


def _listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0

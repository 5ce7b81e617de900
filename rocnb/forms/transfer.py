"""Files between the browser and Python, wherever they are on disk and however large."""

from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import count
from pathlib import Path

import anywidget
import traitlets

_HERE = Path(__file__).parent


class Upload(anywidget.AnyWidget):
    """Copies a file to the current folder in pieces, since Jupyter silently drops a message over 10 MB."""

    _esm = (_HERE / "upload.js").read_text(encoding="utf-8")
    accept = traitlets.Unicode().tag(sync=True)

    def __init__(self, arrived: Callable[[Path], None], accept: str) -> None:
        super().__init__(accept=accept)
        self._arrived = arrived
        self._upload, self._pieces, self._failure = 0.0, BytesIO(), ""
        self.on_msg(lambda _, message, buffers: self.receive(**message, piece=b"".join(buffers)))

    def receive(self, *, id: float, upload: float, name: str, size: int, at: int, piece: bytes) -> None:
        """Say how much has arrived. The browser goes on from there, and asks with no piece meanwhile."""
        if new := upload != self._upload:
            self._upload, self._pieces, self._failure = upload, BytesIO(), ""
        path = None
        if (new or piece) and at == self._pieces.tell() and at + self._pieces.write(piece) == size:
            try:
                path = _keep(self._pieces.getvalue(), Path(Path(name).name))
            except OSError as error:
                self._failure = f"“{name}” could not be copied to this folder: {error.strerror}."
            self._pieces.truncate(0)  # which frees it, and keeps the position
        self.send({"id": id, "at": self._pieces.tell(), "failure": self._failure})
        if path:
            self._arrived(path)


def _keep(content: bytes, name: Path) -> Path:
    """Under a number if another file has the name. A file that is there already is not copied twice."""
    for copy in count(1):
        if not (path := name.with_stem(f"{name.stem}-{copy}") if copy > 1 else name).exists():
            break
        if path.is_file() and path.read_bytes() == content:
            return path
    path.touch(exist_ok=False)
    try:
        path.write_bytes(content)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path


class Links(anywidget.AnyWidget):
    """A web page opens in a tab of its own, where its sliders work, and any other file is downloaded.

    JupyterLab's own viewer blocks scripts, keeps an older copy open, and serves only its own folder.
    """

    _esm = (_HERE / "links.js").read_text(encoding="utf-8")
    files = traitlets.List(traitlets.Dict()).tag(sync=True)

    def __init__(self, files: Iterable[tuple[str, str, bytes]]) -> None:
        each = [{"label": label, "name": name, "content": content} for label, name, content in files]
        super().__init__(files=each)

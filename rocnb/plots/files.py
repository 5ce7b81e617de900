"""A finished figure as a file: for the screen, for Word, and as a journal asks for its artwork."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from rocnb.plots.fonts import HOUSE, lend_fonts
from rocnb.plots.style import DOUBLE, SINGLE, STYLE

_MM = 25.4
# No date or version, so that the same figure is the same file.
_OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None, "Creator": None, "Format": None, "Type": None}},
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None, "Creator": None, "Producer": None}},
}


def render(figure: Figure, format: str, *, dpi: int = 300, widths: tuple[int, int] | None = None) -> bytes:
    """`widths` are a journal's single and double column, in mm. Text keeps its size at either."""
    file, size = BytesIO(), (figure.get_figwidth(), figure.get_figheight())
    with _drawing():
        _lay_out(figure)
        if widths:
            width = widths[int(size[0] > (SINGLE + DOUBLE) / 2)] / _MM
            figure.set_size_inches(width, width * size[1] / size[0])
        if format == "pdf":
            # Publishers ask for TrueType, but Matplotlib embeds some East Asian fonts wrongly in that form.
            lent = any(text.get_fontfamily()[0] == HOUSE for text in figure.findobj(Text))
            mpl.rcParams["pdf.fonttype"] = 3 if lent else 42
        try:
            if format == "tiff":
                _pixels(figure, dpi).save(file, "tiff", compression="tiff_lzw", dpi=(dpi, dpi))
            else:
                figure.savefig(file, format=format, dpi=dpi, **_OPTIONS[format])
        finally:
            figure.set_size_inches(size)
    return file.getvalue()


@contextmanager
def _drawing() -> Iterator[None]:
    """Quietly: the report itself says which letters have no font, and a lent font may have no bold."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with mpl.rc_context(STYLE | {"svg.fonttype": "none"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield
    finally:
        log.setLevel(level)


def _lay_out(figure: Figure) -> None:
    """Once, and not for each format, which nearly halves the time that a figure takes."""
    lend_fonts(figure)
    if engine := figure.get_layout_engine():
        # Square panels move on the first passes, and clip their labels.
        for _ in range(4 if any(ax.get_aspect() != "auto" for ax in figure.axes) else 1):
            before = [ax.get_position().extents for ax in figure.axes]
            engine.execute(figure)
            if np.allclose(before, [ax.get_position().extents for ax in figure.axes], atol=0.005):
                break
        figure.set_layout_engine(None)


def _pixels(figure: Figure, dpi: int) -> Image.Image:
    """Without the transparency that `savefig` adds, which submission systems refuse."""
    before, shown = figure.dpi, figure.canvas
    canvas = FigureCanvasAgg(figure)
    try:
        figure.set_dpi(dpi)
        canvas.draw()
        pixels = canvas.buffer_rgba()
        return Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
    finally:
        figure.set_dpi(before)
        figure.set_canvas(shown)

"""A small figure with a slider, of one student's own data.

A page for 600 students can afford neither the time nor the space of an Explorer for each of them, so this
writes its SVG directly. As in an Explorer, Python works out every position, and the browser shows one.
"""

from collections.abc import Iterable, Sequence
from html import escape
from math import floor, log10

import numpy as np
from numpy.typing import ArrayLike

_LEFT, _TOP, _WIDTH, _HEIGHT = 54, 10, 310, 270
_COLOURS = ("#222222", "#0072B2", "#D55E00", "#009E73", "#AA4499")
_DASHES = ("", "6 3", "2 3", "8 3 2 3", "1 5")
_MARKERS = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5l5 9h-10z",
    "m0-6l5 6-5 6-5-6z",
)
_BESIDE = 'x="-5" y="-6" text-anchor="end" stroke="#fff" stroke-width="3" paint-order="stroke"'
_RING = 'r="7" fill="none" stroke="#D55E00" stroke-width="3"'
# JupyterLab takes the arrow keys, and the focus, for the cell that was clicked.
_KEYS = 'data-lm-suppress-shortcuts="true" onclick="this.focus()"'
_MOVE = (
    "for(const e of this.closest('figure').querySelectorAll('[data-stop]'))"
    "e.style.display=e.dataset.stop==this.value?'':'none';"
    "this.setAttribute('aria-valuetext',this.parentNode.querySelectorAll('b')[this.value].textContent)"
)

Limits = tuple[float, float]


class Chart:
    """`description` is the text alternative. With `percent`, both axes show proportions as percentages."""

    def __init__(
        self,
        description: str,
        *,
        x: str,
        y: str,
        xlim: Limits = (0, 1),
        ylim: Limits = (0, 1),
        percent: bool = True,
    ) -> None:
        self.description, self._labels, self._limits = description, (x, y), (xlim, ylim)
        self._form = "{:.0%}" if percent else "{:g}"
        self._drawn: list[str] = []
        self._key: list[str] = []
        self._control = ""

    def line(self, x: ArrayLike, y: ArrayLike, label: str = "") -> "Chart":
        """A line with no label is drawn faintly, as a guide."""
        style = 'fill="none" stroke="#999"'
        if label:
            style = f'fill="none" stroke="{self._next(_COLOURS)}" stroke-width="2"'
            style += f' stroke-dasharray="{self._next(_DASHES) or "none"}"'
            self._name(label, f'<path d="M0 7h24" {style}/>')
        self._drawn.append(f'<path d="M{"L".join(self._places(x, y))}" {style}/>')
        return self

    def points(self, x: ArrayLike, y: ArrayLike, label: str, *, names: Iterable[object] = ()) -> "Chart":
        """`names` are written beside the points."""
        marker, fill, places = self._next(_MARKERS), f'fill="{self._next(_COLOURS)}"', self._places(x, y)
        self._name(label, f'<path d="M12 7{marker}" {fill}/>')
        self._drawn.append(f'<path d="{"".join(f"M{at}{marker}" for at in places)}" {fill}/>')
        for at, name in zip(places, names, strict=False):
            self._drawn.append(f'<text transform="translate({at})" {_BESIDE}>{escape(str(name))}</text>')
        return self

    def slider(
        self, name: str, stops: Iterable[object], x: ArrayLike, y: ArrayLike, says: Iterable[str]
    ) -> "Chart":
        """A ring that moves through the points `(x, y)`. Each stop has a label, and a sentence to show."""
        labels, sentences = [escape(str(stop)) for stop in stops], []
        for i, (at, label, said) in enumerate(zip(self._places(x, y), [*labels], says, strict=True)):
            stop = f'data-stop="{i}"' + ' style="display:none"' * (i > 0)
            self._drawn.append(f'<circle {stop} transform="translate({at})" {_RING}/>')
            labels[i] = f"<b {stop}>{label}</b>"
            sentences.append(f"<span {stop}>{escape(said)}</span>")
        self._control = (
            f"<div>{escape(name)}: {''.join(labels)}"
            f'<input type="range" aria-label="{escape(name)}" min="0" max="{len(labels) - 1}" value="0" '
            f'autocomplete="off" style="display:block;width:100%;height:2em;margin:0" '
            f'oninput="{_MOVE}" {_KEYS}>'
            f'</div><div aria-live="polite" style="min-height:3.1em">{"".join(sentences)}</div>'
        )
        return self

    def _next(self, styles: Sequence[str]) -> str:
        return styles[len(self._key) % len(styles)]

    def _name(self, label: str, sample: str) -> None:
        swatch = f'<svg width="24" height="14" aria-hidden="true">{sample}</svg>'
        self._key.append(f'<span style="white-space:nowrap;margin:0 .5em">{swatch} {escape(label)}</span> ')

    def _places(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        (left, right), (bottom, top) = self._limits
        across = _LEFT + _WIDTH * (np.ravel(x) - left) / (right - left)
        down = _TOP + _HEIGHT * (top - np.ravel(y)) / (top - bottom)
        return [f"{a:.1f} {d:.1f}" for a, d in zip(across.tolist(), down.tolist(), strict=True)]

    def _axes(self) -> str:
        (xlim, ylim), (x, y) = self._limits, map(escape, self._labels)
        grid, texts = [], []
        for limits, rule, anchor in (
            (xlim, f"v-{_HEIGHT}", 'y="17" text-anchor="middle"'),
            (ylim, f"h{_WIDTH}", 'x="-5" y="4" text-anchor="end"'),
        ):
            ticks = _ticks(*limits)
            across = rule[0] == "v"
            edge = [ylim[0] if across else xlim[0]] * len(ticks)
            for tick, at in zip(ticks, self._places(*(ticks, edge)[:: 1 if across else -1]), strict=True):
                grid.append(f"M{at}{rule}")
                texts.append(f'<text transform="translate({at})" {anchor}>{self._form.format(tick)}</text>')
        return (
            f'<path d="{"".join(grid)}" stroke="#e4e4e4"/>{"".join(texts)}'
            f'<path d="M{_LEFT} {_TOP}v{_HEIGHT}h{_WIDTH}" fill="none" stroke="#222"/>'
            f'<text x="{_LEFT + _WIDTH / 2}" y="{_TOP + _HEIGHT + 37}" text-anchor="middle">{x}</text>'
            f'<text transform="translate(12 {_TOP + _HEIGHT / 2})rotate(-90)" text-anchor="middle">{y}</text>'
        )

    def _repr_html_(self) -> str:
        return (
            '<figure class="tex2jax_ignore" style="max-width:30em;margin:0;padding:.6em;background:#fff;'
            'color:#222;border:1px solid #d9d9d9;border-radius:8px">'
            f'<svg role="img" aria-label="{escape(self.description)}" viewBox="0 0 386 324" font-size="13" '
            f'fill="#222" style="width:100%;overflow:visible">'
            f"{self._axes()}{''.join(self._drawn)}</svg>"
            f'<div style="text-align:center;font-size:.9em;margin-bottom:.4em">{"".join(self._key)}</div>'
            f"{self._control}</figure>"
        )

    def __repr__(self) -> str:
        return f"[Chart] {self.description}"


def _ticks(low: float, high: float) -> list[float]:
    """At most seven round numbers."""
    unit = 10 ** floor(log10((high - low) / 6))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 6.01)
    return (np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9) * step + 0.0).tolist()

"""The parts of a figure that move: how each is drawn, and what it becomes in the SVG.

Each can `place` itself as it is at the start, for the still figure. For the page it draws a `stand_in`,
whatever the start, so that matplotlib writes an element with its style. Then it adapts that element, and
says what `changes` in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from rocnb.explorers.rules import Tabulated
from rocnb.stats.estimate import Floats

Change = tuple[Element, str, Tabulated]  # an element, one of its attributes, and that attribute's texts
TEXT = "text"  # stands for an element's content where an attribute's name is expected


@dataclass
class Line:
    artist: Line2D
    ax: Axes
    rule: Tabulated

    def place(self) -> None:
        self.artist.set_data(*_points(self.rule.at()).T)

    def stand_in(self) -> None:
        self.artist.set_data(*_inside(self.ax).T)

    def changes(self, group: Element) -> Iterator[Change]:
        path, symbols = group.find("path"), group.find("g")
        if path is None:
            path = SubElement(group, "path", style="fill: none")
        if symbols is not None:
            # Matplotlib writes one element for each marker. An SVG marker follows the path by itself.
            name = f"{group.get('id')}-marker"
            marker = SubElement(group, "marker", id=name, markerUnits="userSpaceOnUse", overflow="visible")
            marker.append(symbols[0])
            symbols[0].attrib.update(x="0", y="0")
            path.attrib.update({f"marker-{at}": f"url(#{name})" for at in ("start", "mid", "end")})
            path.attrib.update(symbols.attrib)
            group.remove(symbols)
        page = _to_page(self.ax)
        yield path, "d", self.rule.map(lambda xy: _path(page.transform(_points(xy))))


@dataclass
class Area:
    artist: PathPatch
    ax: Axes
    rule: Tabulated
    between: Tabulated | None

    def place(self) -> None:
        outlines = [Path([*piece, piece[0]], closed=True) for piece in _pieces(_points(self.rule.at()))]
        self.artist.set_path(Path.make_compound_path(*outlines))
        if self.between:
            window = Path(self._window(self.between.at()), closed=True)
            self.artist.set_clip_path(window, self.ax.transData)

    def stand_in(self) -> None:
        self.artist.set_path(Path(_inside(self.ax)))
        self.artist.set_clip_path(None)

    def changes(self, group: Element) -> Iterator[Change]:
        page = _to_page(self.ax)
        yield group[0], "d", self.rule.map(lambda xy: _path(page.transform(_points(xy)), close="Z"))
        if self.between:
            name = f"{group.get('id')}-clip"
            window = SubElement(SubElement(group, "clipPath", id=name), "path")
            group.set("clip-path", f"url(#{name})")
            yield window, "d", self.between.map(lambda ends: _path(page.transform(self._window(ends))))

    def _window(self, ends: tuple[float, float]) -> Floats:
        """The outline of the part of the axes between these ends."""
        (left, right), (bottom, top) = np.clip(ends, *self.ax.get_xbound()), self.ax.get_ylim()
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


@dataclass
class Label:
    artist: Text
    ax: Axes
    words: Tabulated
    position: Tabulated

    def place(self) -> None:
        self.artist.set(text=self.words.at(), position=self.position.at())

    def stand_in(self) -> None:
        self.artist.set(text="Ag", position=self._origin())

    def changes(self, group: Element) -> Iterator[Change]:
        yield next(group.iter("text")), TEXT, self.words.map(str)
        page = _to_page(self.ax, self.artist.get_transform())
        origin = page.transform(self._origin())
        shifts = self.position.map(lambda xy: page.transform(xy) - origin)
        yield group, "transform", shifts.map("translate({0[0]:.1f} {0[1]:.1f})".format)

    def _origin(self) -> Floats:
        return (self.ax.transAxes - self.artist.get_transform()).transform((0.5, 0.5))


@dataclass
class Sometimes:
    artist: Artist
    rule: Tabulated

    def place(self) -> None:
        self.artist.set_visible(bool(self.rule.at()))

    def stand_in(self) -> None:
        self.artist.set_visible(True)

    def changes(self, group: Element) -> Iterator[Change]:
        yield group, "display", self.rule.map(lambda shown: "inline" if shown else "none")


Part = Line | Area | Label | Sometimes


@dataclass
class Grip:
    """Where a line or a point can be taken hold of, and the controls that dragging it moves."""

    ax: Axes
    rule: Tabulated
    moves: Sequence[str]
    upright: bool

    def packed(self) -> list[Any]:
        """As `grips` in explorer.js names them."""
        panel = cast(Any, self.ax.figure).figure.subfigs.index(self.ax.figure)
        places = _to_page(self.ax).transform(list(self.rule.results.values())).round(1).tolist()
        return [panel, self.moves, self.upright, list(self.rule.controls), places]


def _points(xy: Any) -> Floats:
    return np.column_stack(np.broadcast_arrays(*(np.asarray(values, dtype=float).ravel() for values in xy)))


def _pieces(points: Floats) -> list[Floats]:
    """The runs of points between gaps. As in matplotlib, a nan makes a gap."""
    gaps = ~np.isfinite(points).all(axis=1)
    if not gaps.any():
        return [points] if len(points) else []
    edges = np.flatnonzero(np.diff(gaps, prepend=True, append=True))
    return [points[start:stop] for start, stop in edges.reshape(-1, 2)]


def _path(points: Floats, close: str = "") -> str:
    """The `d` of an SVG path."""
    text = ""
    for piece in _pieces(points.round(1)):
        numbers = " ".join(map("{:g}".format, piece.ravel().tolist()))
        # A lone point needs a segment, of no length, to carry its marker.
        text += f"M{numbers}{close if len(piece) > 1 else 'h0'}"
    return text


def _inside(ax: Axes) -> Floats:
    return (ax.transAxes - ax.transData).transform([(0.4, 0.4), (0.5, 0.6), (0.6, 0.4)])


def _to_page(ax: Axes, transform: Transform | None = None) -> Transform:
    """From data to the SVG's units, which are points measured from the top left."""
    figure = ax.figure.figure
    scale = 72 / figure.dpi
    flip = Affine2D().scale(scale, -scale).translate(0, 72 * figure.get_figheight())
    return cast(Transform, ((transform or ax.transData) + flip).frozen())

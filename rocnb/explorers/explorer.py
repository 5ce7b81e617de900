"""A figure whose parts follow sliders.

Matplotlib draws the figure once. Each moving part is tabulated here over only the controls that it depends
on, so the page has nothing to compute: `explorer.js` looks values up and sets them.
"""

import base64
import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from io import StringIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.text import Text

from rocnb.errors import InputError, suggestion
from rocnb.explorers.controls import Control
from rocnb.explorers.parts import TEXT, Area, Change, Grip, Label, Line, Part, Sometimes
from rocnb.explorers.rules import Rule, Tabulated, tabulate
from rocnb.plots.style import DOUBLE, SINGLE, STYLE, styled

SCRIPT = Path(__file__).with_name("explorer.js").read_text(encoding="utf-8")
CSS = Path(__file__).with_name("explorer.css").read_text(encoding="utf-8")


class Explorer:
    """Controls, panels, and rules that tie the one to the other.

    A rule is a function whose parameters are named after controls, such as `lambda cutoff: (cutoff, [0, 1])`,
    or a constant. It is called as soon as it is given, once for each combination of the positions of those
    controls, so it can use a loop's variable. Axes never rescale, so set their limits.
    """

    def __init__(self, title: str, **controls: Control) -> None:
        self.title = title
        self.controls = controls
        self._named = {
            key: Tabulated({key: control}, {(i,): value for i, value in enumerate(control.values)})
            for key, control in controls.items()
        }
        self._figure = Figure(layout="constrained", dpi=STYLE["figure.dpi"])
        self._descriptions: Sequence[str] = ()
        self._parts: list[Part] = []
        self._grips: list[Grip] = []
        self._tables: list[tuple[Sequence[str], Sequence[str], Tabulated]] = []
        self._sentences: list[Tabulated] = []

    def derive(self, **rules: Rule) -> None:
        """Name the result of each rule, so that later rules can take it as they take a control."""
        for name, rule in rules.items():
            self._named[name] = tabulate(rule, self._named)

    @styled
    def panels(self, *descriptions: str, widths: Sequence[float] | None = None) -> list[Axes]:
        """One set of axes for each text alternative: side by side, or in turn on a narrow screen."""
        self._descriptions = descriptions
        self._figure.set_size_inches(DOUBLE if len(descriptions) > 1 else 1.2 * SINGLE, 2.6)
        slots = self._figure.subfigures(1, len(descriptions), squeeze=False, width_ratios=widths)[0]
        for number, slot in enumerate(slots):
            slot.set_gid(f"panel-{number}")
        return [slot.subplots() for slot in slots]

    def line(self, ax: Axes, rule: Rule, **style: Any) -> Line2D:
        """A line through the rule's `(x, y)`, styled as by `ax.plot`. A nan makes a gap."""
        (artist,) = ax.plot([], [], **style)
        self._parts.append(Line(artist, ax, tabulate(rule, self._named)))
        return artist

    def points(self, ax: Axes, rule: Rule, *moves: str, **style: Any) -> Line2D:
        """Markers at the rule's `(x, y)`: one, many or none. One can be dragged, if it `moves` controls."""
        if moves:
            self.drag(ax, rule, *moves)
        return self.line(ax, rule, **{"marker": "o", "linestyle": "", "markersize": 6, "zorder": 4, **style})

    def area(self, ax: Axes, rule: Rule, *, between: Rule | None = None, **style: Any) -> PathPatch:
        """The inside of the outline `(x, y)`, shown only between the `(left, right)` of a second rule."""
        artist = PathPatch(Outline([(0, 0)]), **{"linewidth": 0, **style})
        ax.add_artist(artist)
        artist.set_in_layout(False)
        limits = None if between is None else tabulate(between, self._named)
        self._parts.append(Area(artist, ax, tabulate(rule, self._named), limits))
        return artist

    def text(self, ax: Axes, at: Rule, words: Rule, **style: Any) -> Text:
        """One line of text at `(x, y)`, styled as by `ax.text`."""
        artist = ax.text(0, 0, "", in_layout=False, **style)
        self._parts.append(Label(artist, ax, tabulate(words, self._named), tabulate(at, self._named)))
        return artist

    def show(self, drawn: Artist | Iterable[Any], when: Rule) -> None:
        """Show anything drawn, moving or not, only while the rule is true."""
        shown = tabulate(when, self._named)
        self._parts += [Sometimes(artist, shown) for artist in flatten([drawn]) if artist is not None]

    def drag(self, ax: Axes, at: Rule, *moves: str, upright: bool = False) -> None:
        """Let a mouse or finger drag the point `(x, y)`, or the `upright` line through it.

        The controls named in `moves` go to whichever positions bring it nearest to the pointer.
        """
        self._grips.append(Grip(ax, tabulate(at, self._named), moves, upright))

    def table(self, columns: Sequence[str], rows: Sequence[str], rule: Rule) -> None:
        """A table under the panels. `columns` starts with the corner; the rule gives rows of text."""
        self._tables.append((columns, rows, tabulate(rule, self._named)))

    def say(self, rule: Rule) -> None:
        """A sentence under the figure that says what it shows now. Screen readers announce it."""
        self._sentences.append(tabulate(rule, self._named).map(str))

    def words(self, **values: Any) -> str:
        """The tables and sentences, with the controls at these values or labels, or else where they start.

        A number between two positions of a slider is answered for one of them, and a first line says which.
        """
        positions, lines = {}, []
        for key, value in values.items():
            if key not in self.controls:
                raise InputError(f'This explorer has no control "{key}".{suggestion(key, self.controls)}')
            control = self.controls[key]
            positions[key] = at = control.position(value)
            if value not in (control.values[at], control.labels[at]):
                lines.append(f"{control.name}: {control.labels[at]} (the slider has no stop at {value})")
        for columns, rows, cells in self._tables:
            body = [[row, *map(str, texts)] for row, texts in zip(rows, cells.at(positions), strict=True)]
            lines += [" | ".join(filter(None, texts)) for texts in (columns, *body)]
        lines.append(" ".join(sentence.at(positions) for sentence in self._sentences))
        return "\n".join(lines).strip()

    def figure(self) -> Figure:
        """The still figure, with the controls where they start."""
        for part in self._parts:
            part.place()
        return self._figure

    def html(self) -> str:
        """A fragment of HTML that needs no Python and no network. Without scripts it is the still figure."""
        return self._html(*self._page())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """In JupyterLab it is ipywidgets, whose controls are linked to the figure inside the browser."""
        from rocnb.explorers.widget import linked  # a report needs no widgets, and they are slow to import

        markup, tables = self._page()
        box = linked(
            self.controls, f'<style>{CSS}</style><div class="explorer">{markup}</div>', tables, SCRIPT
        )
        return {**box._repr_mimebundle_(), "text/html": self._html(markup, tables), "text/plain": repr(self)}

    def __repr__(self) -> str:
        settings = "; ".join(f"{c.name}: {c.labels[c.start]}" for c in self.controls.values())
        return f"Explorer: {self.title}\n{settings}\n{self.words()}".strip()

    def _html(self, markup: str, tables: str) -> str:
        controls = "".join(control.html(key) for key, control in self.controls.items())
        return (
            f'<div class="rocnb-explorer" role="group" aria-label="{escape(self.title)}"'
            f' data-tables="{tables}">'
            f'<style>{CSS}</style><div class="explorer">'
            # The form keeps one explorer's radio buttons apart from another's, and is never submitted.
            f'<form method="dialog">{controls}</form>{markup}</div></div>'
            f'<script type="module">{SCRIPT}\nmountAll();</script>'
        )

    def _page(self) -> tuple[str, str]:
        """The markup as it is at the start, and the packed tables of everything that changes in it."""
        root = Element("div")
        changes = [*self._draw(root), *self._write(root)]
        tables: list[list[Any]] = []
        for element, attribute, texts in changes:
            if attribute == TEXT:
                element.text = texts.at()
            else:
                element.set(attribute, texts.at())
            distinct: dict[str, int] = {}
            index = [distinct.setdefault(text, len(distinct)) for text in texts.results.values()]
            if len(distinct) > 1:
                part = element.attrib.setdefault("data-part", str(len(tables)))
                controls, values = list(texts.controls), list(distinct)
                tables.append([part, attribute, controls, values, index])  # as `mount` names them
        labels = {name: control.labels for name, control in self.controls.items()}
        content = [labels, tables, [grip.packed() for grip in self._grips]]
        packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), 6, mtime=0)
        return tostring(root, encoding="unicode", method="html"), base64.b64encode(packed).decode()

    def _svg(self) -> Element:
        """The figure with a stand-in for each part. The caller may hold the figure, so it is put back."""
        figure = self.figure()
        with mpl.rc_context({**STYLE, "svg.fonttype": "none"}):
            if layout := figure.get_layout_engine():
                layout.execute(figure)  # with the real parts, and not again with their stand-ins
            figure.set_layout_engine("none")
            for number, part in enumerate(self._parts):
                part.artist.set_gid(f"part-{number}")
                part.stand_in()
            figure.savefig(drawn := StringIO(), format="svg", metadata={"Date": None})
        self.figure().set_layout_engine(layout)
        svg = fromstring(drawn.getvalue())
        for element in svg.iter():
            element.tag, element.tail = element.tag.rpartition("}")[2], None
            element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        return svg

    def _draw(self, root: Element) -> Iterator[Change]:
        """Cut the figure into one SVG for each panel, so that a phone can show one at a time."""
        figure, svg, parent = self._figure, self._svg(), SubElement(root, "div", {"class": "panels"})
        groups = {group.get("id"): group for group in svg.iter("g")}
        for slot, description in zip(figure.subfigs, self._descriptions, strict=True):
            left, _, width, _ = (72 / figure.dpi * size for size in slot.bbox.bounds)
            panel = SubElement(parent, "svg", {"role": "img", "aria-label": description})
            panel.set("viewBox", f"{left:.1f} 0 {width:.1f} {72 * figure.get_figheight():.1f}")
            panel.set("style", f"--width: {width:.0f}")
            panel.append(groups[slot.get_gid()])
        # Clip paths and hatching, which all the panels share. They would fail inside a hidden panel.
        shared = SubElement(root, "svg", {"class": "shared", "aria-hidden": "true"})
        shared.extend(svg.findall("defs")[1:])  # the first is a style sheet
        for part in self._parts:
            yield from part.changes(groups[part.artist.get_gid()])

    def _write(self, parent: Element) -> Iterator[Change]:
        """The tables and the sentences."""
        readout = SubElement(parent, "div", {"class": "readout"})
        for columns, rows, cells in self._tables:
            table = SubElement(readout, "table")
            head = SubElement(table, "tr")
            for column in columns:
                SubElement(head, "th", scope="col").text = column
            for i, row in enumerate(rows):
                line = SubElement(table, "tr")
                SubElement(line, "th", scope="row").text = row
                for j in range(len(columns) - 1):
                    yield SubElement(line, "td"), TEXT, cells.map(lambda texts: str(texts[i][j]))
        paragraph = SubElement(readout, "p", {"aria-live": "polite"})
        for sentence in self._sentences:
            span = SubElement(paragraph, "span")
            span.tail = " "
            yield span, TEXT, sentence

"""The report as part of a manuscript: summary, Methods, Results, references, supplement."""

import re
from collections.abc import Iterable
from io import BytesIO
from itertools import repeat
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from xml.sax.saxutils import escape

import docx
import numpy as np
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Mm, Pt, RGBColor

from rocnb.report.blocks import LOWERED, SUPERSCRIPT, Block, Figure, Live, Paragraph, Table
from rocnb.report.outline import ANSWER, METHODS, REFERENCES, Numbered, Sections, numbered, part

TEXT_WIDTH = 170  # mm, on A4
_W = nsdecls("w")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CLAUSE = re.compile(r"\b([Pp]) ([=<>]) ")
_ITALIC = re.compile(r"\b(P)(?=\xa0[=<>]| value)")
_WIDER = dict.fromkeys(ascii_uppercase + "mw", 0.5) | dict.fromkeys("MW%", 1.0)
_RAISED = '<w:vertAlign w:val="superscript"/>'
_UNDERLINED = '<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>'

# Name: size in points, bold, space before, space after.
_STYLES = {
    "Normal": (11, False, 0, 8),
    "Title": (17, True, 0, 4),
    "Heading 1": (13, True, 16, 6),
    "Heading 2": (11, True, 12, 4),
    "Caption": (9.5, False, 6, 8),
    "Note": (9, False, 3, 10),
    "Cell": (8.5, False, 1.5, 1.5),
    "Bibliography": (10, False, 0, 3),
}


def write_word(title: str, sections: Sections, path: Path, *, subtitle: str = "", warning: str = "") -> None:
    document = _blank(title)
    _text(document, title, "Title")
    _text(document, subtitle, "Note")
    if warning:
        _text(document, warning, "Note", "Before submitting")
    content = numbered(sections)
    main, supplement = (_printed(part(content, supplement=folded)) for folded in (False, True))
    headings = {ANSWER: "Summary", METHODS: METHODS, REFERENCES: REFERENCES}
    first_result = next((name for name in main if name not in headings), None)
    for name, pairs in main.items():
        if name == first_result:
            _text(document, "Results", "Heading 1")
        _text(document, headings.get(name, name), "Heading 1" if name in headings else "Heading 2")
        _blocks(document, name, pairs)
    if supplement:
        _text(document, "Supplement", "Heading 1").paragraph_format.page_break_before = True
    for name, pairs in supplement.items():
        _text(document, "Further references" if name == REFERENCES else name, "Heading 2")
        _blocks(document, name, pairs)
    document.save(str(path))


def _printed(content: Numbered) -> Numbered:
    """Explorers and reading notes belong to the screen, and are left out."""
    found = {
        name: [
            pair for pair in pairs if not isinstance(pair[1], Live) and getattr(pair[1], "kind", "") != "note"
        ]
        for name, pairs in content.items()
    }
    return {name: pairs for name, pairs in found.items() if pairs}


def _blocks(document: Any, name: str, pairs: list[tuple[str, Block]]) -> None:
    for label, block in pairs:
        _block(document, label, block, "Bibliography" if name == REFERENCES else "Normal")


def _blank(title: str) -> Any:
    document: Any = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = _NOT_XML.sub("", title)[:255], "", ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((210 - TEXT_WIDTH) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    for name, (size, bold, before, after) in _STYLES.items():
        styles = document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The default template's theme fonts and rules would override what is set here.
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = "Times New Roman", Pt(size), bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.2 if name == "Normal" else 1.0
    listed = document.styles["Bibliography"].paragraph_format
    listed.left_indent, listed.first_line_indent = Mm(5), Mm(-5)
    return document


def _text(document: Any, text: str, style: str, label: str = "") -> Any:
    paragraph = document.add_paragraph()
    paragraph._p.style = style.replace(" ", "")  # by its id, since python-docx is slow to look up a name
    if label:
        paragraph.add_run(f"{label}. ").bold = True
    paragraph._p.extend(parse_xml(f"<w:p {_W}>{_runs(text)}</w:p>"))
    return paragraph


def _runs(text: str, *, bold: bool = False) -> str:
    """As XML: with raised citations, and an italic P that stays on one line with its value."""
    text, runs = _CLAUSE.sub("\\1\u00a0\\2\u00a0", escape(_NOT_XML.sub("", text))), []
    for position, piece in enumerate(SUPERSCRIPT.split(text)):
        for place, letters in enumerate(_ITALIC.split(piece.translate(LOWERED))):
            look = "<w:b/>" * bold + "<w:i/>" * (place % 2) + _RAISED * (position % 2)
            lines = (f'<w:t xml:space="preserve">{line}</w:t>' for line in letters.split("\n"))
            runs.append(f"<w:r><w:rPr>{look}</w:rPr>{'<w:br/>'.join(lines)}</w:r>")
    return "".join(runs)


def _block(document: Any, label: str, block: Block, style: str) -> None:
    if isinstance(block, Paragraph):
        _text(document, block.citing(label), style)
    elif isinstance(block, Figure):
        holder = document.add_paragraph()
        holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        picture = holder.add_run().add_picture(
            BytesIO(block.png), width=min(Inches(block.width), Mm(TEXT_WIDTH))
        )
        picture._inline.docPr.set("descr", _NOT_XML.sub("", block.description))
        _text(document, block.caption, "Caption", label).paragraph_format.keep_together = True
    elif isinstance(block, Table):
        _text(document, block.caption, "Caption", label).paragraph_format.keep_with_next = True
        _table(document, block)
        _text(document, block.note, "Note")


def _table(document: Any, block: Table) -> None:
    """A native table with a journal's three rules. A short one stays on one page."""
    lines = [[_NOT_XML.sub("", str(cell)) for cell in cells] for cells in [block.columns, *block.rows]]
    table = document.add_table(0, len(block.columns))
    table.autofit = False
    rules = "".join(f'<w:{side} w:val="single" w:sz="8"/>' for side in ("top", "bottom"))
    table._tbl.tblPr.insert_element_before(
        parse_xml(f"<w:tblBorders {_W}>{rules}</w:tblBorders>"), "w:tblLayout"
    )
    widths = _widths(lines, block.numeric)
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    style, numeric = document.styles["Cell"].style_id, block.numeric

    def cell(text: str, centred: bool, width: float, head: bool) -> str:
        cramped = centred and not head and _mm([text]) > width + 0.5
        look = "<w:keepNext/>" * (head or len(lines) <= 20) + '<w:jc w:val="center"/>' * centred
        return (
            f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{Mm(width).twips}"/>{_UNDERLINED * head}</w:tcPr>'
            f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{look}</w:pPr>'
            + _runs(text.replace(" (", "\n(", 1) if cramped else text, bold=head)
            + "</w:p></w:tc>"
        )

    # Written as XML, since python-docx takes a millisecond over each cell.
    for position, cells in enumerate(lines):
        flags = "<w:cantSplit/>" + "<w:tblHeader/>" * (position == 0)
        inside = "".join(cell(*each, position == 0) for each in zip(cells, numeric, widths, strict=True))
        table._tbl.append(parse_xml(f"<w:tr {_W}><w:trPr>{flags}</w:trPr>{inside}</w:tr>"))


def _mm(texts: Iterable[str]) -> float:
    """Room for the longest. A capital or an m is half as wide again as most letters, and a W or a % twice."""
    return 4.5 + 1.45 * max(
        (len(text) + sum(map(_WIDER.get, text, repeat(0))) for text in set(texts)), default=0
    )


def _widths(lines: list[list[str]], numeric: list[bool]) -> list[float]:
    """Column widths in mm. Numbers are kept on one line if they can be, and no word is broken."""
    columns = list(zip(*lines, strict=True))
    words = np.array([_mm(" ".join(column).split()) for column in columns])
    whole = np.maximum(words, [_mm(column[1:]) for column in columns])
    stages = [words, np.where(numeric, whole, np.minimum(whole, np.maximum(words, 24))), whole]
    totals = [stage.sum() for stage in stages]
    widths = np.array([np.interp(TEXT_WIDTH, totals, column) for column in np.transpose(stages)])
    return list(widths * TEXT_WIDTH / widths.sum())

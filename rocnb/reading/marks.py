"""What a worksheet shows besides its values, none of which calamine reports."""

import io
import posixpath
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile, is_zipfile

from rocnb.reading.grid import position

_ON = ("1", "true")
# The start of anything in a sheet's XML that `_xlsx_sheet` would report, bar a struck-out style.
_WORTH_PARSING = re.compile(rb"""(?:hidden=["'][1t]| ht=["']0["'])|[<:]f[ >/]""")
_DIMENSION = re.compile(rb"""dimension ref=["'][A-Z0-9]+:([A-Z]+)(\d+)""")


@dataclass
class Marks:
    """Rows and columns count from 0."""

    hidden: list[int] = field(default_factory=list)  # by hand, by a filter or in a closed outline
    struck: list[int] = field(default_factory=list)  # rows in which a value is struck out
    unsaved: list[tuple[int, int]] = field(default_factory=list)  # formulas that were never calculated
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # top, bottom and column; ODS only
    values: int = 0
    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)

    def value(self, row: int, column: int, *, struck: bool, times: int = 1) -> None:
        self.values += times
        self.lowest = max(self.lowest, (row, column))
        if column > self.rightmost[1]:
            self.rightmost = row, column
        if struck:
            self.struck.append(row)

    @property
    def far_cell(self) -> tuple[int, int] | None:
        """A stray value that would make a small table vast."""
        rows, columns = self.lowest[0] + 1, self.rightmost[1] + 1
        if not _is_sparse(rows * columns, self.values):
            return None
        return self.lowest if rows > self.values else self.rightmost


def _is_sparse(area: int, values: int) -> bool:
    return area > max(1_000_000, 100 * values)


def read_marks(data: bytes) -> defaultdict[str, Marks]:
    """By the name of the sheet."""
    if not is_zipfile(io.BytesIO(data)):
        return defaultdict(Marks, _xls(data))
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        read = _ods if "content.xml" in parts else _xlsb if "xl/workbook.bin" in parts else _xlsx
        return defaultdict(Marks, read(archive))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _part(archive: ZipFile, name: str) -> bytes:
    """Names in a package ignore letter case, and some programs write them with backslashes."""
    found = [each for each in archive.namelist() if each.replace("\\", "/").lower() == name.lower()]
    return archive.read(found[0]) if found else b""


def _targets(archive: ZipFile, workbook: str) -> dict[str, str]:
    links = ElementTree.fromstring(_part(archive, f"xl/_rels/{workbook}.rels"))
    paths = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]) for link in links}
    return {name: posixpath.normpath(path)[1:] for name, path in paths.items()}


def _xlsx(archive: ZipFile) -> Iterator[tuple[str, Marks]]:
    styles = ElementTree.fromstring(_part(archive, "xl/styles.xml") or b"<none/>")
    strikes = [font.find("{*}strike") for font in styles.iterfind("{*}fonts/{*}font")]
    fonts = {str(i) for i, one in enumerate(strikes) if one is not None and one.get("val", "1") in _ON}
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    struck = {str(i) for i, one in formats if one.get("fontId") in fonts}
    book, targets = (
        ElementTree.fromstring(_part(archive, "xl/workbook.xml")),
        _targets(archive, "workbook.xml"),
    )
    stale = any(one.get("fullCalcOnLoad") in _ON for one in book.iterfind("{*}calcPr"))
    for sheet in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        xml = _part(archive, targets[sheet["id"]])
        size = _DIMENSION.search(xml, 0, 2000)
        dense = size and not _is_sparse((position(size[1].decode()) + 1) * int(size[2]), xml.count(b"c>"))
        if xml and (struck or not dense or _WORTH_PARSING.search(xml)):
            yield sheet["name"], _xlsx_sheet(xml, struck, stale)


def _xlsx_sheet(xml: bytes, struck: set[str], stale: bool) -> Marks:
    marks, row, zeros, calculated = Marks(), -1, [], False
    for _, line in ElementTree.iterparse(io.BytesIO(xml)):
        if not line.tag.endswith("}row"):
            continue
        space, row, column = line.tag.removesuffix("row"), int(line.get("r", row + 2)) - 1, -1
        if line.get("hidden") in _ON or line.get("ht") == "0":
            marks.hidden.append(row)
        for cell in line:
            column = position(cell.attrib["r"].rstrip("0123456789")) if "r" in cell.attrib else column + 1
            if not len(cell):
                continue
            marks.value(row, column, struck=cell.get("s") in struck)
            if cell.find(space + "f") is not None:
                saved = cell.findtext(space + "v")
                if saved == "0":
                    zeros.append((row, column))
                elif saved or cell.get("t") == "str":  # a formula may give empty text
                    calculated = True
                else:
                    marks.unsaved.append((row, column))
        line.clear()
    if stale and not calculated:  # XlsxWriter saves 0 for every formula, and asks Excel to work them out
        marks.unsaved += zeros
    return marks


def _ods(archive: ZipFile) -> Iterator[tuple[str, Marks]]:
    struck: set[str] = set()
    defaults: list[str] = []  # each column's style
    marks, row = Marks(), 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        tag = _local(element.tag)
        if tag not in ("style", "table-column", "table-row", "table"):
            continue
        about = _attributes(element)
        if tag == "style":
            if any(_attributes(one).get("text-line-through-style", "none") != "none" for one in element):
                struck.add(about["name"])
        elif tag == "table-column":
            times = min(int(about.get("number-columns-repeated", 1)), 16_384)
            defaults += [about.get("default-cell-style-name", "")] * times
        elif tag == "table":
            yield about.get("name", ""), marks
            marks, row, defaults = Marks(), 0, []
        else:
            rows, before = range(row, row + int(about.get("number-rows-repeated", 1))), marks.values
            _ods_row(element, rows, marks, struck, defaults)
            if about.get("visibility", "visible") != "visible" and marks.values > before:
                marks.hidden += rows
            row = rows.stop
        element.clear()


def _ods_row(line: Element, rows: range, marks: Marks, struck: set[str], defaults: list[str]) -> None:
    column = 0
    for cell in line:
        about = _attributes(cell)
        times = int(about.get("number-columns-repeated", 1))
        if "value-type" in about:
            marks.value(rows[-1], column + times - 1, struck=False, times=times * len(rows))
            styles = {about.get("style-name") or "".join(defaults[column : column + 1])}
            if struck & styles.union(_attributes(span).get("style-name", "") for span in cell.iter()):
                marks.struck += rows
        elif "formula" in about and not len(cell):
            marks.unsaved += [(row, column) for row in rows]
        if (tall := int(about.get("number-rows-spanned", 1))) > 1 and about.get(
            "number-columns-spanned", "1"
        ) == "1":
            marks.merged.append((rows[0], rows[0] + tall - 1, column))
        column += times


def _xls(data: bytes) -> Iterator[tuple[str, Marks]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    struck = {one.xf_index for one in book.xf_list if book.font_list[one.font_index].struck_out}
    for sheet in book.sheets():
        marks = Marks(hidden=[row for row, about in sheet.rowinfo_map.items() if about.hidden])
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.value != "":
                    marks.value(row, column, struck=cell.xf_index in struck)
        yield sheet.name, marks


# Record types of [MS-XLSB], section 2.3.2.
_ROW, _CELLS, _FONT, _FORMAT, _SHEET, _CELL_FORMATS = 0, range(2, 12), 43, 47, 156, 617


def _xlsb(archive: ZipFile) -> Iterator[tuple[str, Marks]]:
    fonts: list[bool] = []
    struck: list[bool] = []
    for kind, body in _records(_part(archive, "xl/styles.bin")):
        if kind == _FONT:
            fonts.append(bool(body[2] & 8))
        elif kind == _CELL_FORMATS:
            struck.clear()  # those so far were the formats of named styles
        elif kind == _FORMAT:
            struck.append(fonts[struct.unpack_from("<H", body, 4)[0]])
    styles = {i for i, is_struck in enumerate(struck) if is_struck}
    targets = _targets(archive, "workbook.bin")
    for about in (body for kind, body in _records(_part(archive, "xl/workbook.bin")) if kind == _SHEET):
        end = 12 + 2 * struct.unpack_from("<I", about, 8)[0]
        link, name = about[12:end].decode("utf-16-le"), about[end + 4 :].decode("utf-16-le")
        marks, row = Marks(), 0
        for kind, body in _records(_part(archive, targets[link])):
            if kind == _ROW:
                (row,) = struct.unpack_from("<I", body)
                if body[11] & 16:
                    marks.hidden.append(row)
            elif kind in _CELLS:
                column, style = struct.unpack_from("<II", body)
                marks.value(row, column, struck=style & 0xFFFFFF in styles)
        yield name, marks


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each record's type and body. Its type and its length come first, at seven bits to the byte."""
    stream = io.BytesIO(data)

    def number() -> int:
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + (number() << 7)

    while stream.tell() < len(data):
        yield number(), stream.read(number())

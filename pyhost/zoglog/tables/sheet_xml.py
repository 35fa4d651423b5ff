"""What python-calamine does not tell about a sheet of xlsx or ods, and its XML does.

That is its size before it is loaded, formulas with no saved value, and in ods errors and merges.
"""

import io
import posixpath
import re
import zipfile
import zlib
from typing import NamedTuple
from xml.etree import ElementTree

from zoglog.errors import InputError, LimitError
from zoglog.files import MAX_BYTES
from zoglog.tables.raw import Fault

MAX_CELLS = 50_000_000
"""The largest used area of a sheet. calamine allocates all of it, empty cells too."""

Area = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, from 0, of the first and of the last cell."""

_UNSAVED = Fault(
    "#UNSAVED",
    "a formula has no saved value. Open the workbook in a spreadsheet program, and save it.",
)
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*+(?<!/)>')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')
_ANY_FORMULA = re.compile(rb"[<:]f[ >/]")
_ROWS = re.compile(rb"""number-rows-repeated=["'](\d{1,18})""")
_COLUMNS = re.compile(rb"""number-columns-repeated=["'](\d{1,18})""")
_DAMAGED = zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, ValueError, RuntimeError, KeyError
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


class Extras(NamedTuple):
    """Cells that have no value, by row and column; and the merged areas, if they are known."""

    faults: dict[tuple[int, int], Fault]
    merged: list[Area] | None


def error_cell(text: str) -> Fault:
    """Return the fault of a cell that shows an error, such as ``#DIV/0!``."""
    advice = f"Correct it, or declare it missing with missing=[{text!r}] (--missing)."
    return Fault(text, f"{text!r} is an error of the spreadsheet. {advice}")


def check_size(content: bytes, origin: str) -> None:
    """Refuse a zipped workbook that is too large to open. calamine opens all sheets of an ods."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise LimitError(f"{origin} unpacks to more than {MAX_BYTES >> 30} GiB. Split it.")
            xml = archive.read("content.xml")
    except _DAMAGED:
        return  # no ods file, or one that calamine will report
    for sheet in re.split(rb"<table:table\s", xml)[1:]:
        name = re.match(rb'[^>]*?table:name="([^"]*)"', sheet)
        _check_area(*_ods_area(sheet), name[1].decode(errors="replace") if name else "", origin)


def _ods_area(xml: bytes) -> tuple[int, int]:
    """Return a sheet's height and width up to its last values. Styled cells run on far past."""
    y = height = width = 0
    for row in re.split(rb"<table:table-row(?=[\s/>])", xml)[1:]:
        y += 1 + sum(int(n) - 1 for n in _ROWS.findall(row, 0, row.find(b">")))
        if (last := max(row.rfind(b"office:value"), row.rfind(b"table:formula"))) >= 0:
            end = row.find(b">", last)
            cells = row.count(b"<table:table-cell", 0, end) + row.count(b"<table:covered", 0, end)
            repeats = sum(int(n) - 1 for n in _COLUMNS.findall(row, 0, end))
            height, width = y, max(width, cells + repeats)
    return height, width


def inspect_sheet(content: bytes, sheet: str, origin: str) -> Extras:
    """Check a sheet's size before calamine loads it, and find what calamine will leave out.

    Raises:
        LimitError: The sheet is too large to load.
    """
    if not content.startswith(b"PK"):
        return Extras({}, None)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "content.xml" in archive.namelist():
                return _inspect_ods(archive.read("content.xml"), sheet, origin)
            if "xl/workbook.xml" in archive.namelist():
                return _inspect_xlsx(archive, sheet, origin)
    except _DAMAGED as error:
        raise InputError(f"Cannot read {origin} as a workbook: {error}.") from None
    return Extras({}, None)


def _inspect_xlsx(archive: zipfile.ZipFile, sheet: str, origin: str) -> Extras:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    keys = {
        entry.get("name"): value
        for entry in book.iterfind(".//{*}sheet")
        for key, value in entry.items()
        if key.endswith("}id")
    }
    xml = archive.read(posixpath.join("xl", targets[keys[sheet]]).lstrip("/"))
    declared = _DIMENSION.search(xml, 0, 4096)
    if not declared or _column(declared[1]) * int(declared[2]) > MAX_CELLS:
        filled = _FILLED.findall(xml)  # the declared area also counts cells that are only styled
        width = max(map(_column, {letters for letters, _ in filled}), default=0)
        _check_area(max((int(digits) for _, digits in filled), default=0), width, sheet, origin)
    merged = [
        ((int(top) - 1, _column(left) - 1), (int(bottom) - 1, _column(right) - 1))
        for left, top, right, bottom in _MERGED.findall(xml, xml.rfind(b"sheetData>"))
    ]
    saved = _saved_values(xml) if _ANY_FORMULA.search(xml) else {}
    # A library that cannot calculate saves 0 for each formula, and asks for a calculation.
    asks = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    unsaved = (None, "0") if asks and set(saved.values()) <= {None, "0"} else (None,)
    faults = {place: _UNSAVED for place, value in saved.items() if value in unsaved}
    return Extras(faults, merged)


def _saved_values(xml: bytes) -> dict[tuple[int, int], str | None]:
    """Return the text that is saved with each formula, or None."""
    saved, y = {}, 0
    for _, row in ElementTree.iterparse(io.BytesIO(xml)):
        if row.tag.endswith("}row"):
            y, x, space = int(row.get("r", y + 1)), 0, row.tag[:-3]
            for cell in row:
                x = _column(cell.get("r", "").rstrip("0123456789").encode()) or x + 1
                if cell.find(space + "f") is not None and cell.get("t") != "inlineStr":
                    value = cell.findtext(space + "v")
                    saved[y - 1, x - 1] = value if cell.get("t") == "str" else value or None
            row.clear()
    return saved


def _inspect_ods(xml: bytes, sheet: str, origin: str) -> Extras:
    faults: dict[tuple[int, int], Fault] = {}
    merged: list[Area] = []
    if not any(sign in xml for sign in (b":formula=", b"-spanned=", b'"error"')):
        return Extras(faults, merged)
    tables = ElementTree.fromstring(xml).iter(_TABLE + "table")
    wanted = [table for table in tables if table.get(_TABLE + "name") == sheet]
    y = 0
    for row in wanted[0].iter(_TABLE + "table-row") if wanted else ():
        x, rows = 0, int(row.get(_TABLE + "number-rows-repeated", 1))
        for cell in row:
            columns = int(cell.get(_TABLE + "number-columns-repeated", 1))
            down = int(cell.get(_TABLE + "number-rows-spanned", 1))
            across = int(cell.get(_TABLE + "number-columns-spanned", 1))
            if down * across > 1:
                merged.append(((y, x), (y + down - 1, x + across - 1)))
            if fault := _ods_fault(cell):
                _check_area(y + rows, x + columns, sheet, origin)
                faults |= {(y + i, x + j): fault for i in range(rows) for j in range(columns)}
            x += columns
        y += rows
    return Extras(faults, merged)


def _ods_fault(cell: ElementTree.Element) -> Fault | None:
    is_formula = _TABLE + "formula" in cell.attrib
    if not is_formula and cell.get(_CALC + "value-type") != "error":
        return None
    text = "".join(cell.itertext()).strip()
    if cell.get(_CALC + "value-type") == "error" or re.fullmatch(
        r"#[A-Z/0]+[!?]|#N/A|Err:\d+", text
    ):
        return error_cell(text or "#ERROR")
    # A formula that gives empty text has an empty paragraph.
    return None if len(cell) or _OFFICE + "value-type" in cell.attrib else _UNSAVED


def _check_area(height: int, width: int, sheet: str, origin: str) -> None:
    if width * height > MAX_CELLS:
        raise LimitError(
            f"Sheet {sheet!r} of {origin} spans {height:,} rows and {width:,} columns, which "
            f"is over {MAX_CELLS:,} cells. Delete any far-off cell, or save it as CSV."
        )


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

"""What python-calamine does not tell about an xlsx sheet: its size, errors and merged cells."""

import io
import posixpath
import re
import zipfile
import zlib
from typing import Any, NamedTuple
from xml.etree import ElementTree

from zoglog.errors import InputError, LimitError
from zoglog.files import MAX_BYTES

MAX_CELLS = 50_000_000
"""The largest used area of a sheet. calamine allocates all of it, empty cells too."""

_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*+(?<!/)>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')
_ERROR = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]{0,80} t="e"[^>]*+>(?:<f[^<]*+(?:</f>)?)?<v>([^<]*+)'
)


class Extras(NamedTuple):
    """Cells of a sheet that calamine reads as empty, by row and column from 0."""

    errors: dict[tuple[int, int], str]  # such as #DIV/0!
    merged: list[tuple[int, int, int]]  # the first row, last row and column of a merged cell

    def restore(self, grid: list[list[Any]], top: int, left: int) -> None:
        """Fill them into the used area of the sheet. A merged cell holds for all of its rows."""
        height, width = len(grid), len(grid[0])
        for (y, x), text in self.errors.items():
            if 0 <= y - top < height and 0 <= x - left < width:
                grid[y - top][x - left] = text
        for first, last, x in self.merged:
            if 0 <= first - top < height and 0 <= x - left < width:
                for row in grid[first - top + 1 : last - top + 1]:
                    row[x - left] = grid[first - top][x - left]


def inspect_sheet(content: bytes, sheet: str, origin: str) -> Extras:
    """Check a sheet's size before calamine loads it, and find what calamine will leave out.

    Raises:
        LimitError: The sheet is too large to load.
    """
    xml = _sheet_xml(content, sheet, origin)
    declared = _DIMENSION.search(xml, 0, 4096)
    if not declared or _column(declared[1]) * int(declared[2]) > MAX_CELLS:
        filled = _FILLED.findall(xml)  # the declared area also counts cells that are only styled
        width = max(map(_column, {letters for letters, _ in filled}), default=0)
        height = max((int(digits) for _, digits in filled), default=0)
        if width * height > MAX_CELLS:
            raise LimitError(
                f"Sheet {sheet!r} of {origin} spans {height:,} rows and {width:,} columns, which "
                f"is over {MAX_CELLS:,} cells. Delete any far-off cell, or save it as CSV."
            )
    errors = _ERROR.findall(xml) if b' t="e"' in xml else []
    merged = _MERGED.findall(xml, xml.rfind(b"</sheetData>"))
    return Extras(
        {(int(y) - 1, _column(x) - 1): text.decode(errors="replace") for x, y, text in errors},
        [(int(first) - 1, int(last) - 1, _column(x) - 1) for x, first, last in merged],
    )


def check_size(content: bytes, origin: str) -> None:
    """Refuse a zipped workbook that unpacks to too much."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return  # an xls file, or one that calamine will report
    if size > MAX_BYTES:
        raise LimitError(f"{origin} unpacks to more than {MAX_BYTES >> 30} GiB. Split it.")


def _sheet_xml(content: bytes, sheet: str, origin: str) -> bytes:
    """Return a sheet's XML, or nothing if the workbook is not laid out as xlsx."""
    if not content.startswith(b"PK"):
        return b""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            for entry in book.iterfind(".//{*}sheet"):
                for key, value in entry.items() if entry.get("name") == sheet else ():
                    if key.endswith("}id"):
                        return archive.read(posixpath.join("xl", targets[value]).lstrip("/"))
    except KeyError:
        pass
    except (
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        EOFError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(f"Cannot read {origin} as a workbook: {error}.") from None
    return b""


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

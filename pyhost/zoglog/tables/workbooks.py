"""Spreadsheets. Their cells are spelt as text and then typed just as a text file's are."""

import io
from datetime import date, time
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from zoglog.errors import InputError, suggestion
from zoglog.files import read_bytes
from zoglog.tables.cells import RawColumn, warn
from zoglog.tables.layout import SAMPLE, Line, assemble, find_layout
from zoglog.tables.options import Options
from zoglog.tables.table import Table
from zoglog.tables.xlsx import check_size, inspect_sheet

_COVER_ROWS = 5


def read_workbook(path: Path, options: Options) -> Table:
    """Read one sheet of an Excel or OpenDocument workbook."""
    content = read_bytes(path)
    try:
        grid, first = _grid(content, options.sheet, path.name)
    except BaseException as error:
        # A panic in Rust arrives as a BaseException whose class cannot be imported.
        if (
            not isinstance(error, CalamineError | OSError)
            and type(error).__name__ != "PanicException"
        ):
            raise
        raise InputError(f"Cannot read {path} as a workbook: {error}.") from None
    numbered = [
        (number, row)
        for number, row in enumerate(grid, first)
        if _text(row[0]) or any(map(_text, row))
    ]
    lines = [Line(number, list(map(_text, row))) for number, row in islice(numbered, SAMPLE)]
    header, skipped = find_layout(lines, path.name, options)
    rows = [row for number, row in numbered if number > skipped]
    columns = [_column(list(map(itemgetter(i), rows))) for i in range(len(grid[0]))]
    row_numbers = [number for number, _ in numbered if number > skipped]
    return assemble(header, columns, row_numbers, path.name, None, options)


def _grid(content: bytes, wanted: str | int | None, origin: str) -> tuple[list[list[Any]], int]:
    """Return the used cells of a sheet, and the number of their first row."""
    check_size(content, origin)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    cover = None
    for name in _candidates(book, wanted, origin):
        extras = inspect_sheet(content, name, origin)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        grid, (top, left) = sheet.to_python(), sheet.start
        extras.restore(grid, top, left)
        if sheet.height > 1 and (sheet.width > 1 or sheet.height > _COVER_ROWS):
            if cover:
                warn(f"{origin} starts with a sheet of a few notes, so sheet {name!r} is read.")
            return grid, top + 1
        cover = cover or (grid, top + 1)
    return cover or ([], 1)


def _candidates(book: Any, wanted: str | int | None, origin: str) -> list[str]:
    names: list[str] = book.sheet_names
    if wanted is None:
        return [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return [names[wanted]]
    if found := [name for name in names if name.casefold() == str(wanted).casefold()]:
        return found
    hint = suggestion(wanted, names) or f" Its sheets are: {', '.join(names)}."
    raise InputError(f"{origin} has no sheet {wanted!r}.{hint}")


def _column(cells: list[Any]) -> RawColumn:
    if bool in set(map(type, cells)):  # as keys, True and 1 would be one cell
        return RawColumn.of(list(map(_text, cells)))
    return RawColumn.of(cells, _text)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)

"""Spreadsheets. Text in them is read as a text file's is, and other cells keep their values."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, time
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from zoglog.errors import InputError, suggestion, warn
from zoglog.files import read_bytes
from zoglog.tables.headers import Line
from zoglog.tables.layout import SAMPLE, assemble, find_layout
from zoglog.tables.options import Options
from zoglog.tables.raw import Fault, RawColumn, numbered
from zoglog.tables.sheet_xml import Area, check_size, error_cell, inspect_sheet
from zoglog.tables.table import Table

_Grid = list[list[Any]]
_COVER_ROWS = 5


def read_workbook(path: Path, options: Options) -> Table:
    """Read one sheet of an Excel or OpenDocument workbook."""
    with _reading(path):
        name, grid, merged = _sheet(read_bytes(path), options.sheet, path.name)
    origin = path.name if options.sheet is None else f"{path.name} {name}"
    # A cell merged across is most often a title, so it fills its columns only below the header.
    for (top, left), (bottom, _) in merged:
        _fill(grid, (top, left), (bottom, left))
    filled = [(n, row) for n, row in enumerate(grid, 1) if _text(row[0]) or any(map(_text, row))]
    columns_used = (x for x in range(len(grid[0]) if grid else 0) if any(_text(r[x]) for r in grid))
    margin = next(columns_used, 0)
    lines = [Line(n, list(map(_text, row[margin:]))) for n, row in islice(filled, SAMPLE)]
    layout = find_layout(lines, origin, options)
    for first, last in merged:
        if first[0] >= layout.skipped:
            _fill(grid, first, last)
    rows = [row for number, row in filled if number > layout.skipped]
    columns = [_column(list(map(itemgetter(x), rows))) for x in range(margin, len(grid[0]))]
    row_numbers = [number for number, _ in filled if number > layout.skipped]
    return assemble(layout, columns, row_numbers, origin, None, options)


def sheet_names(path: Path) -> list[str]:
    """Return the names of a workbook's sheets, or none if the file is no workbook."""
    with suppress(InputError), _reading(path), CalamineWorkbook.from_path(path) as book:
        return book.sheet_names
    return []


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust arrives as a BaseException whose class cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, CalamineError | OSError)):
            raise
        raise InputError(f"Cannot read {path} as a workbook: {error}.") from None


def _sheet(content: bytes, wanted: str | int | None, origin: str) -> tuple[str, _Grid, list[Area]]:
    """Return a sheet's name, its cells from A1 on, and its merged areas."""
    check_size(content, origin)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    cover = None
    for name in _candidates(book, wanted, origin):
        faults, merged = inspect_sheet(content, name, origin)
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged is None)
        if sheet.start is None and not faults:
            continue
        grid: _Grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        _put(grid, faults)
        found = name, grid, sheet.merged_cell_ranges if merged is None else merged
        if not _is_cover(grid, sheet.height, sheet.width):
            if cover:
                warn(f"{origin} starts with a sheet of a few notes, so sheet {name!r} is read.")
            return found
        cover = cover or found
    return cover or (str(wanted), [], [])


def _is_cover(grid: _Grid, height: int, width: int) -> bool:
    """Tell whether a sheet is one line, or a few that have a sentence and so are no list."""
    if height > _COVER_ROWS or (height > 1 and width > 1):
        return False
    return height <= 1 or any(len(_text(cell).split()) > 2 for row in grid for cell in row)


def _put(grid: _Grid, cells: dict[tuple[int, int], Fault]) -> None:
    """Put cells in their places, which may lie outside of the area that has values."""
    if cells:
        width = max(len(grid[0]) if grid else 0, *(x + 1 for _, x in cells))
        grid += [[] for _ in range(len(grid), max(y + 1 for y, _ in cells))]
        for row in grid:
            row += [""] * (width - len(row))
        for (y, x), cell in cells.items():
            grid[y][x] = cell


def _fill(grid: _Grid, first: tuple[int, int], last: tuple[int, int]) -> None:
    """Copy the first cell of an area to the others."""
    (top, left), (bottom, right) = first, last
    for row in grid[top : bottom + 1]:
        for x in range(left, min(right + 1, len(row))):
            row[x] = grid[top][left]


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
    if not {bool, time, CellError}.isdisjoint(map(type, cells)):  # as keys, True is 1
        cells = list(map(_comparable, cells))
    distinct, indices = numbered(cells)
    stored = {place: cell for place, cell in enumerate(distinct) if type(cell) is not str}
    return RawColumn(map(_text, distinct), indices, stored)


def _comparable(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return error_cell(cell.value)
    return _text(cell) if isinstance(cell, bool | time) else cell


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, Fault | CellError):
        return cell.text if isinstance(cell, Fault) else cell.value
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)

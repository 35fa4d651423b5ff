"""Writing tables. Text stays text: no cell can become a spreadsheet formula."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from operator import itemgetter
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, LimitError
from zoglog.files import PathLike, replacing, suffix, write_text
from zoglog.tables.columns import Written
from zoglog.tables.memory import builtin
from zoglog.tables.numerals import amounts, restated, whole
from zoglog.tables.table import column_names

__all__ = ["csv_text", "write_table"]

_FORMULA = r"'*(?:[-+=@].|[\t\r])"
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_TEXT = 1_048_576, 16_384, 32_767

_Columns = list[list[Any]]


def write_table(path: PathLike, names: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file atomically.

    None, NaN and NaT are empty cells, and a duration is its number of seconds. A value
    that the format has no type for is written as its ``str``.
    In CSV and TSV, text that a spreadsheet would run as a formula gets a leading apostrophe,
    which `read_table` takes off again.

    Raises:
        InputError: The extension is unknown, a row has the wrong length, writing fails, or the
            file is a workbook whose other sheets would be lost.
        LimitError: The table does not fit a spreadsheet.
    """
    path, kind = Path(path), suffix(path)
    binary = kind in (".xlsx", ".parquet") and path.suffix.lower() == kind
    if not binary and kind not in (".csv", ".tsv", ".json", ".jsonl"):
        raise InputError(
            f"Cannot write a table to {path.name}: use .csv, .tsv, .xlsx, .parquet or .json."
        )
    header, columns = _columns(names, rows)
    if kind == ".parquet":
        from zoglog.tables.parquet import write_parquet

        with replacing(path) as scratch:
            write_parquet(scratch, header, columns)
    elif kind == ".xlsx":
        _check_one_sheet(path)
        with replacing(path) as scratch:
            scratch.write_bytes(_workbook(header, columns))
    elif kind in (".csv", ".tsv"):
        write_text(path, _delimited(header, columns, "," if kind == ".csv" else "\t"))
    else:
        write_text(path, _json(header, columns, as_lines=kind == ".jsonl"))


def csv_text(names: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """Return what `write_table` would write to a .csv file."""
    return _delimited(*_columns(names, rows), ",")


def _columns(names: Iterable[str], rows: Iterable[Iterable[Any]]) -> tuple[list[str], _Columns]:
    header = column_names(names)
    body = [row if isinstance(row, tuple | list) else tuple(row) for row in rows]
    for number, row in enumerate(body, 1):
        if len(row) != len(header):
            raise InputError(f"Row {number} has {len(row)} values for {len(header)} columns.")
    return header, [_plain_column(list(map(itemgetter(i), body))) for i in range(len(header))]


def _plain_column(values: list[Any]) -> list[Any]:
    kinds = set(map(type, values)) - {type(None), str, Written, int, bool, date, datetime}
    if kinds == {float}:
        return [value if value == value else None for value in values]
    return list(map(_plain, values)) if kinds else values


def _plain(value: Any) -> Any:
    """Return None, or a truth value, number, date or text."""
    value = builtin(value)
    if isinstance(value, timedelta):
        return whole(value.total_seconds())
    if isinstance(value, Decimal) and not value.is_finite():
        return restated(value, None)
    if type(value).__module__ == "numpy":
        value = value.tolist()
    is_plain = value is None or isinstance(value, int | float | Decimal | date | Written)
    return value if is_plain else str(value)


def _guarded(values: Sequence[Any]) -> Sequence[Any]:
    """Spell truth values, and put an apostrophe before text that looks like a formula."""
    kinds = set(map(type, values))
    if bool in kinds:
        values = [str(value).lower() if type(value) is bool else value for value in values]
    if any(issubclass(kind, str) for kind in kinds):
        is_formula = re.compile(_FORMULA, re.DOTALL).match
        guards = {
            each: "'" + each
            for each in set(values)
            if isinstance(each, str) and is_formula(each)
            if not (type(each) is Written and amounts([each]))  # -5.50 is no formula
        }
        values = list(map(guards.get, values, values)) if guards else values
    return values


def _delimited(header: Sequence[str], columns: _Columns, separator: str) -> str:
    import csv

    stream = io.StringIO()
    # The csv module quotes only the line ends that it writes, so it has to write both.
    writer = csv.writer(stream, delimiter=separator, lineterminator="\r\n")
    writer.writerow(_guarded(header))
    writer.writerows(zip(*map(_guarded, columns), strict=True))
    return stream.getvalue()


def _json(header: Sequence[str], columns: _Columns, as_lines: bool) -> str:
    import json

    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    keys = list(map(encode, header))

    def cell(value: Any) -> str:
        if type(value) is Decimal:
            return str(value)
        return encode(str(value) if value in (math.inf, -math.inf) else value)  # JSON has none

    records = [
        "{" + ", ".join(f"{key}: {cell(value)}" for key, value in zip(keys, row, strict=True)) + "}"
        for row in zip(*columns, strict=True)
    ]
    if as_lines:
        return "".join(record + "\n" for record in records)
    return "[\n" + ",\n".join(records) + "\n]\n"


def _check_one_sheet(path: Path) -> None:
    from zoglog.tables.workbooks import sheet_names

    if path.is_file() and len(names := sheet_names(path)) > 1:
        raise InputError(
            f"Writing {path.name} would lose its sheets {', '.join(names)}. Choose another name."
        )


def _workbook(header: Sequence[str], columns: _Columns) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped, unused-ignore]

    body = list(zip(*columns, strict=True))
    if len(body) >= _SHEET_ROWS or len(header) > _SHEET_COLUMNS:
        raise LimitError(
            f"A spreadsheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} columns at most. "
            "Write .csv or .parquet."
        )
    stream = io.BytesIO()
    try:
        with xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
            _fill(book, header, body)
    except xlsxwriter.exceptions.FileCreateError as error:  # it keeps rows in temporary files
        raise error.args[0] from None
    return stream.getvalue()


def _fill(book: Any, header: Sequence[str], body: list[tuple[Any, ...]]) -> None:
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True})
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    sheet.freeze_panes(1, 0)
    for x, name in enumerate(header):
        longest = max(len(str(row[x])) for row in [header, *body[:100]])
        sheet.set_column(x, x, min(longest + 2, 80))
        sheet.write_string(0, x, name, bold)
    for y, row in enumerate(body, 1):
        for x, cell in enumerate(row):
            if cell is None:
                continue
            if isinstance(cell, bool):
                sheet.write_boolean(y, x, cell)
            elif _is_sheet_number(cell):
                sheet.write_number(y, x, cell)
            elif isinstance(cell, date) and cell.year > 1900 and not getattr(cell, "tzinfo", 0):
                sheet.write_datetime(y, x, cell, moment if isinstance(cell, datetime) else day)
            elif len(text := str(cell)) > _SHEET_TEXT:
                raise LimitError(
                    f"Row {y}, column {header[x]!r} has over {_SHEET_TEXT:,} characters, "
                    "which a spreadsheet cell cannot hold. Write .csv or .parquet."
                )
            elif text.startswith("<r>") and text.endswith("</r>"):
                # xlsxwriter would take this for its own markup, and not escape it.
                sheet.write_rich_string(y, x, text[0], text[1], text[2:])
            else:
                sheet.write_string(y, x, text)


def _is_sheet_number(cell: Any) -> bool:
    """Tell whether a spreadsheet, which keeps 15 digits and has no infinity, can hold a number."""
    if isinstance(cell, Decimal):
        return Decimal(f"{float(cell):.15g}") == cell
    return (
        math.isfinite(cell)
        if isinstance(cell, float)
        else isinstance(cell, int) and abs(cell) < 10**15
    )

"""Writing tables. Text stays text: no cell can become a spreadsheet formula."""

import gzip
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice, repeat
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from zoglog.errors import InputError, LimitError
from zoglog.files import PathLike, replacing, suffix, write_text
from zoglog.tables.columns import Written
from zoglog.tables.indexed import ColumnRows, IndexedRows
from zoglog.tables.memory import builtin
from zoglog.tables.numerals import amounts, restated, whole
from zoglog.tables.table import Table, column_names

__all__ = ["check_output", "csv_blocks", "write_table"]

_FORMULA = r"'*(?:[-+=@].|[\t\r])"
_NOT_PLAIN = {"", *"'-+=@\t\r"}  # how an empty text starts, or a formula may
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_TEXT = 1_048_576, 16_384, 32_767

_BLOCK = 20_000
_WIDEST = 80

_Columns = list[list[Any]]
_Rows = Iterable[Iterable[Any]]


def write_table(
    path: PathLike,
    names: Iterable[str],
    rows: _Rows,
    *,
    sheets: Mapping[str, tuple[Iterable[str], _Rows]] | None = None,
) -> None:
    """Write a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file atomically.

    None, NaN and NaT are empty cells, and a duration is its number of seconds. A value
    that the format has no type for is written as its ``str``.
    In CSV and TSV, text that a spreadsheet would run as a formula gets a leading apostrophe,
    which `read_table` takes off again. A workbook gets further `sheets`, each of names and rows,
    after the table's own, which is then called Rows.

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
    if kind in (".csv", ".tsv"):
        with replacing(path) as scratch, scratch.open("wb") as file:
            is_packed = path.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) if is_packed else file as stream:
                for text in csv_blocks(names, rows, "," if kind == ".csv" else "\t"):
                    stream.write(text.encode(errors="backslashreplace"))
    elif kind == ".parquet":
        from zoglog.tables.parquet import write_parquet

        header, columns = _columns(names, rows)
        with replacing(path) as scratch:
            write_parquet(scratch, header, columns)
    elif kind == ".xlsx":
        tables = {"Rows" if sheets else "Sheet1": (names, rows), **(sheets or {})}
        _check_sheets(path, list(tables))
        with replacing(path) as scratch:
            scratch.write_bytes(_workbook({name: _columns(*each) for name, each in tables.items()}))
    else:
        write_text(path, _json(*_columns(names, rows), as_lines=kind == ".jsonl"))


def check_output(output: PathLike | None, source: PathLike, table: Table) -> None:
    """Refuse to write a table over its own file, if that has more in it than the table."""
    if output is None or table.is_whole or not (Path(output).exists() and Path(source).exists()):
        return
    if Path(output).samefile(source):
        raise InputError(
            f"Writing {output} would replace the input, and lose all that it holds besides these "
            "rows: other sheets or rows, titles, totals or formulas. Choose another name."
        )


def csv_blocks(names: Iterable[str], rows: _Rows, separator: str = ",") -> Iterator[str]:
    """Yield what `write_table` would write to a .csv file, for some rows at a time."""
    header = column_names(names)
    yield _delimited([[name] for name in header], separator) or "\r\n"
    if isinstance(rows, IndexedRows):
        yield from _indexed_blocks(rows, separator)
        return
    if isinstance(rows, ColumnRows) and rows.is_whole:
        spelled = partial(_cell_texts, separator=separator, is_alone=len(header) == 1)
        yield from (_lines(columns, separator) for columns in rows.blocks(spelled))
        return
    remaining, first = iter(rows), 1
    while block := list(islice(remaining, _BLOCK)):
        yield _delimited(_columns(header, block, first)[1], separator)
        first += len(block)


def _indexed_blocks(rows: IndexedRows, separator: str) -> Iterator[str]:
    """Spell each value once, however many rows have it."""
    import numpy as np

    texts = []
    for place, values in enumerate(rows.values):
        used, own = rows.used(place), np.empty(len(values), object)
        own[used] = _cell_texts(values.take(used).tolist(), separator, len(rows.values) == 1)
        texts.append(own)
    for block in rows.blocks():
        columns = [own.take(indices).tolist() for own, indices in zip(texts, block, strict=True)]
        yield _lines(columns, separator)


def _lines(columns: list[list[str]], separator: str) -> str:
    step = 2 * len(columns)
    parts = [*[separator] * (step - 1), "\r\n"] * len(columns[0])
    for place, cells in enumerate(columns):
        parts[2 * place :: step] = cells
    return "".join(parts)


def _cell_texts(values: list[Any], separator: str, is_alone: bool) -> list[str]:
    """Return each value as a cell. An empty one is quoted only if it is alone in its row."""
    import csv

    kinds = set(map(type, values))
    if kinds == {str} and (
        min(values) >= "A" or _NOT_PLAIN.isdisjoint(map(itemgetter(slice(1)), values))
    ):
        joined = "".join(values)
        if not any(mark in joined for mark in ('"', "\r", "\n")):
            if separator not in joined:
                return values
            return [f'"{text}"' if separator in text else text for text in values]
    is_whole = kinds - {type(None)} in ({bool}, {int})
    if is_whole and 2 * len(distinct := list(set(values))) < len(values):
        texts = dict(zip(distinct, _cell_texts(distinct, separator, is_alone), strict=True))
        return list(map(texts.__getitem__, values))
    lines: list[str] = []
    cells = _guarded(_plain_column(values))
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
    writer.writerows(zip(cells) if is_alone else zip(cells, repeat("")))
    return list(map(itemgetter(slice(-2 if is_alone else -3)), lines))


def _columns(names: Iterable[str], rows: _Rows, first: int = 1) -> tuple[list[str], _Columns]:
    header = column_names(names)
    body = [row if isinstance(row, tuple | list) else tuple(row) for row in rows]
    for number, row in enumerate(body, first):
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
        texts = values if kinds == {str} else [each for each in values if isinstance(each, str)]
        guards = {
            each: "'" + each
            for each in filter(is_formula, set(texts))
            if not (type(each) is Written and amounts([each]))  # -5.50 is no formula
        }
        values = list(map(guards.get, values, values)) if guards else values
    return values


def _delimited(columns: _Columns, separator: str) -> str:
    import csv

    stream = io.StringIO()
    # The csv module quotes only the line ends that it writes, so it has to write both.
    writer = csv.writer(stream, delimiter=separator, lineterminator="\r\n")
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


def _check_sheets(path: Path, written: list[str]) -> None:
    from zoglog.tables.workbooks import sheet_names

    if path.is_file() and len(names := sheet_names(path)) > 1 and names != written:
        raise InputError(
            f"Writing {path.name} would lose its sheets {', '.join(names)}. Choose another name."
        )


def _workbook(tables: Mapping[str, tuple[list[str], _Columns]]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped, unused-ignore]

    for header, columns in tables.values():
        if max(map(len, columns), default=0) >= _SHEET_ROWS or len(header) > _SHEET_COLUMNS:
            raise LimitError(
                f"A spreadsheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} columns at most. "
                "Write .csv or .parquet."
            )
    stream = io.BytesIO()
    try:
        with xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
            for number, (name, (header, columns)) in enumerate(tables.items()):
                _fill(book, name, header, list(zip(*columns, strict=True)), wraps=number > 0)
    except xlsxwriter.exceptions.FileCreateError as error:  # it keeps rows in temporary files
        raise error.args[0] from None
    return stream.getvalue()


def _fill(book: Any, title: str, header: list[str], body: list[Any], wraps: bool) -> None:
    sheet = book.add_worksheet(title)
    wrapped = book.add_format({"text_wrap": True, "valign": "top"}) if wraps else None
    bold = book.add_format({"bold": True})
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    sheet.freeze_panes(1, 0)
    for x, name in enumerate(header):
        longest = max(len(str(row[x])) for row in [header, *body[:100]])
        sheet.set_column(x, x, min(longest + 2, _WIDEST), wrapped)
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

"""`read_table`, which picks the reader for a source."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from zoglog.files import PathLike, suffix
from zoglog.tables.memory import from_memory
from zoglog.tables.options import Options
from zoglog.tables.table import Name, Table

__all__ = ["read_table"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_RECORDS = (".parquet", ".pq", ".json", ".jsonl", ".ndjson")


def read_table(
    source: Any,
    *,
    columns: Name | Iterable[Name] | None = None,
    sheet: str | int | None = None,
    header: bool | int | Iterable[str] | None = None,
    missing: Any = None,
    text: bool | Name | Iterable[Name] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> Table:
    """Read a table from a file or from memory.

    Args:
        source: A path, a pandas or polars frame, a numpy array, a dict of columns, an
            iterable of tuples or dicts, or a `Table`. Values in memory are never reinterpreted.
        columns: The columns to keep, in this order. The others are not checked.
        sheet: A workbook's sheet, by name or by position from 0. By default, the first
            visible one that is not empty.
        header: Whether the first row holds the names; or the number of the row that does,
            from 1; or the names themselves, for a table that has none. By default a file's
            header is detected, and columns without names are c1, c2, ...
        missing: A value, or several, that means "missing" in every column.
        text: Columns of a file that stay text whatever they look like, or True for all.
        separator: The character between cells; a space stands for any run of blanks.
        decimal: The decimal mark, "." or ",", for a file whose numbers do not show it.
        dates: "dmy" or "mdy", for a file whose dates do not show their order.

    Raises:
        InputError: The source cannot be read, is ambiguous, or has a stray cell or row.
        LimitError: The file is too large.

    >>> read_table([("ann", 31), ("bob", None)], header=["name", "age"]).missing
    {'name': 0, 'age': 1}
    """
    names = None
    if not (header is None or isinstance(header, int)):
        names, header = [str(name) for name in _several(header)], None
    options = Options(
        columns=None if columns is None else _several(columns),
        sheet=sheet,
        header=header,
        names=names,
        missing=_several(missing),
        text=text if isinstance(text, bool) else _several(text),
        separator=separator,
        decimal=decimal,
        dates=dates,
    )
    options.check()
    if isinstance(source, str | os.PathLike):
        return _from_file(source, options)
    return from_memory(source, options)


def _from_file(path: PathLike, options: Options) -> Table:
    if suffix(path) in _WORKBOOKS:
        from zoglog.tables.workbooks import read_workbook

        return read_workbook(Path(path), options)
    if suffix(path) in _RECORDS:
        from zoglog.tables.records import read_records

        return read_records(Path(path), options)
    from zoglog.tables.delimited import read_delimited

    return read_delimited(Path(path), options)


def _several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]

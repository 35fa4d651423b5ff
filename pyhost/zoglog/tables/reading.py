"""`read_table`, which picks the reader for a source."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from zoglog.errors import InputError
from zoglog.files import PathLike, suffix
from zoglog.tables.memory import from_memory
from zoglog.tables.options import Options
from zoglog.tables.table import Name, Table

__all__ = ["read_table"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_JSON = (".json", ".jsonl", ".ndjson")
_DATABASES = (".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".ddb")


def read_table(
    source: Any,
    *,
    columns: Name | Iterable[Name] | None = None,
    sheet: str | int | None = None,
    table_name: str | None = None,
    query: str | None = None,
    header: bool | int | Iterable[str] | None = None,
    expected: Name | Iterable[Any] | Callable[[], Iterable[Any]] | None = None,
    totals: bool | None = None,
    missing: Any = None,
    text: bool | Name | Iterable[Name] | None = None,
    numeric: Name | Iterable[Name] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    exact: bool | None = None,
    lazy: bool = False,
) -> Table:
    """Read a table from a file, a database or memory.

    Args:
        source: A path, a DB-API connection, a pandas or polars frame, a numpy array, a dict of
            columns, an iterable of tuples or dicts, or a `Table`.
        columns: The columns to keep, in this order. The others are not checked.
        sheet: A workbook's sheet, by name or by position from 0. By default, the first
            visible one that is not empty.
        table_name: A database's table or view. A file that has only one needs no name.
            In a JSON object, the key that holds the rows.
        query: The SQL that gives the rows of a database.
        header: Whether the first row holds the names; or the number of the row that does,
            from 1; or the names themselves, for a table that has none. By default the file
            must make it evident. Columns without names are c1, c2, ...
        expected: Names that the caller will look for, or a function that finds them if need be.
            A first row that has one is the header. Of a list among them, it needs two in place.
        totals: Whether the rows of a text file or sheet that are labelled as totals are totals,
            to be left out, or data. By default their sums must make it evident.
        missing: A value, or several, that means "missing" in every column.
        text: Columns that are text whatever they look like, or True for all of a file's.
        numeric: Columns in which every cell is a number, 007 and 12E3 included.
        encoding: That of a text file with no byte-order mark. By default UTF-8.
        separator: The character between cells; a space stands for any run of blanks.
        decimal: The decimal mark, "." or ",", for a file whose numbers do not show it.
        dates: "dmy" or "mdy", for a file whose dates do not show their order.
        exact: With True, each number that is not whole is a `Decimal`. With False, it is a float,
            unless it is stored as a decimal that has more digits than a float. By default, what
            is stored as a decimal stays one.
        lazy: Check a file's column only when it is first used. See `Table.as_written`.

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
        table_name=table_name,
        query=query,
        header=header,
        totals=totals,
        expected=expected if callable(expected) else lambda: _several(expected),
        numeric=_several(numeric),
        encoding=encoding or "utf-8",
        exact=exact,
        lazy=lazy,
        names=names,
        missing=_several(missing),
        text=text if isinstance(text, bool) else _several(text),
        separator=separator,
        decimal=decimal,
        dates=dates,
    )
    options.check()
    is_file = isinstance(source, str | os.PathLike)
    if suffix(source) in _DATABASES if is_file else callable(getattr(source, "cursor", None)):
        from zoglog.tables.databases import read_database

        return read_database(Path(source) if is_file else source, options)
    if query is not None and not is_file:
        raise InputError(f"query= needs a database's connection, not a {type(source).__name__}.")
    return _from_file(source, options) if is_file else from_memory(source, options)


def _from_file(path: PathLike, options: Options) -> Table:
    if suffix(path) in _WORKBOOKS:
        from zoglog.tables.workbooks import read_workbook

        return read_workbook(Path(path), options)
    if suffix(path) in _PARQUET:
        from zoglog.tables.parquet import read_parquet

        return read_parquet(Path(path), options)
    if suffix(path) in _JSON:
        from zoglog.tables.records import read_records

        return read_records(Path(path), options)
    from zoglog.tables.delimited import read_delimited

    return read_delimited(Path(path), options)


def _several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]

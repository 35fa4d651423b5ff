"""Parquet and JSON files, whose values carry their own types."""

import json
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, LimitError
from zoglog.files import read_bytes, read_text, suffix
from zoglog.tables.columns import ListColumn
from zoglog.tables.dates import ISO_DAY
from zoglog.tables.memory import from_memory
from zoglog.tables.options import Options
from zoglog.tables.table import Table


def read_records(path: Path, options: Options) -> Table:
    """Read Parquet, a JSON list of rows or dict of columns, or one JSON row a line."""
    if suffix(path) in (".parquet", ".pq"):
        return from_memory(_parquet(path), options, path.name)
    if suffix(path) == ".json":
        source = _json(read_text(path), path, 1)
        if not isinstance(source, list | dict):
            raise InputError(f"{path.name} holds neither a list of rows nor a dict of columns.")
    else:
        lines = enumerate(read_text(path).split("\n"), 1)
        source = [_json(line, path, number) for number, line in lines if line.strip()]
    table = from_memory(source, options, path.name)
    text = table.names if options.text is True else table.select(options.text or ()).names
    columns = [table.column(n) if n in text else _dated(table.column(n)) for n in table.names]
    return Table(table.names, map(ListColumn, columns), table.row_numbers, table.origin)


def _dated(values: list[Any]) -> list[Any]:
    """Return dates for a column of ISO dates, which JSON can only hold as text."""
    with suppress(TypeError, ValueError):
        if all(value is None or ISO_DAY.fullmatch(value) for value in values):
            return [value and date.fromisoformat(value) for value in values]
    return values


def _parquet(path: Path) -> Any:
    import polars as pl

    try:
        return pl.read_parquet(read_bytes(path))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {error}") from None


def _json(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text, parse_constant=lambda name: None if name == "NaN" else float(name))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} line {first_line + error.lineno - 1}: {error.msg}."
        ) from None
    except (RecursionError, ValueError):
        raise LimitError(f"{path.name} nests too deeply, or holds too long a number.") from None

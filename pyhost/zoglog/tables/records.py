"""JSON files, whose values carry their own types, apart from dates."""

import json
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, LimitError
from zoglog.files import read_text, suffix
from zoglog.sentences import abridged
from zoglog.tables.memory import as_table
from zoglog.tables.options import Options
from zoglog.tables.stored import with_dates, with_options
from zoglog.tables.table import Table


def read_records(path: Path, options: Options) -> Table:
    """Read a JSON list of rows or dict of columns, or one JSON row a line."""
    text = read_text(path, options.encoding)
    decode = json.JSONDecoder(parse_float=Decimal if options.exact else None).decode
    if suffix(path) == ".json":
        source = _json(decode, text, path, 1)
        if isinstance(source, dict):
            source = _unwrapped(source, path.name, options.table_name)
        if not isinstance(source, list | dict):
            raise InputError(f"{path.name} holds neither a list of rows nor a dict of columns.")
        if isinstance(source, dict):
            source = _columns(source, path.name, options)
    else:
        lines = enumerate(text.split("\n"), 1)
        source = [_json(decode, line, path, number) for number, line in lines if line.strip()]
    return with_options(with_dates(as_table(source, options, path.name), options), options)


def _unwrapped(source: dict[str, Any], origin: str, key: str | None) -> Any:
    """Return what is under `key`, if anything, or else an object that is a table itself."""
    if key in source:
        return source[key]
    sizes = {len(value) if isinstance(value, list) else None for value in source.values()}
    is_split = source.keys() - {"index"} == {"columns", "data"}
    if is_split or all(isinstance(value, dict) for value in source.values()):
        return source
    lists = {name: value for name, value in source.items() if isinstance(value, list)}
    rows = [name for name, value in lists.items() if value and isinstance(value[0], dict)]
    if len(sizes) == 1 and None not in sizes and len(rows) < len(source):
        return source
    if keys := rows or (None in sizes and list(lists)):
        raise InputError(
            f"{origin} is an object with the keys {abridged(list(source))}. Name the one that "
            f"holds the rows, as in table_name={keys[0]!r} (--table-name)."
        )
    if lists:
        raise InputError(f"The columns of {origin} are lists of different lengths.")
    raise InputError(f"{origin} is an object with no list. If it is one row, put it in [ ].")


def _columns(source: dict[str, Any], origin: str, options: Options) -> Any:
    """Return the table in one of the forms that pandas' ``to_json`` writes, or else `source`."""
    if source.keys() - {"index"} == {"columns", "data"} and isinstance(source["data"], list):
        names, rows = source["columns"], source["data"]
        if isinstance(names, list) and all(
            isinstance(r, list) and len(r) == len(names) for r in rows
        ):
            return {str(name): [row[i] for row in rows] for i, name in enumerate(names)}
    if not (source and all(isinstance(column, dict) for column in source.values())):
        return source
    index = list(dict.fromkeys(key for column in source.values() for key in column))
    columns = {name: list(map(column.get, index)) for name, column in source.items()}
    if all(map(str.isdigit, index)):
        return columns
    if all(map(str.isdigit, source)) and options.header is None:
        return list(source.values())
    if options.header is None:
        raise InputError(
            f"The keys of {origin}, such as {next(iter(source))!r}, may name its columns or its "
            "rows. Say which: header=True (--header) for columns, header=False for rows."
        )
    if options.header:
        return {"index": index} | columns
    return [{"index": key} | row for key, row in source.items()]


def _json(decode: Callable[[str], Any], text: str, path: Path, first_line: int) -> Any:
    try:
        return decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} line {first_line + error.lineno - 1}: {error.msg}."
        ) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise LimitError(f"{path.name} nests too deeply, or holds too long a number.") from None

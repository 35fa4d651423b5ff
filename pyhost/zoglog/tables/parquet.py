"""Parquet files, with what pandas and Arrow note in them that Parquet has no type for."""

import base64
import json
import struct
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from zoglog.errors import InputError
from zoglog.files import read_bytes
from zoglog.tables.duck import connected, fetched, identifier, staged
from zoglog.tables.options import Options
from zoglog.tables.stored import named_table, stored_column, with_options
from zoglog.tables.table import Table

_MOST_DIGITS = 38  # of a decimal in DuckDB, which reads a wider one as a float
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", date: "DATE"}


def read_parquet(path: Path, options: Options) -> Table:
    """Read a Parquet file. A named index of pandas comes first, and an unnamed one is dropped."""
    with connected(f"read {path} as Parquet") as database, staged(read_bytes(path)) as copy:
        values = fetched(database.read_parquet(copy, hive_partitioning=False))
        schema = "SELECT name, num_children, precision FROM parquet_schema(?)"
        names = _names(database.execute(schema, [copy]).fetchall(), path.name)
        notes = database.execute("SELECT key, value FROM parquet_kv_metadata(?)", [copy]).fetchall()
    try:
        columns = _as_noted(dict(zip(names, values, strict=True)), dict(notes), path.name)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, struct.error):
        raise InputError(f"Cannot read {path} as Parquet: its schema is damaged.") from None
    stored = [stored_column(each, options.exact) for each in columns.values()]
    table = named_table(list(columns), stored, len(values[0]), path.name, options)
    return with_options(table, options)


def _names(schema: Sequence[Any], origin: str) -> list[str]:
    """Return the columns' names. DuckDB would rename those that differ only in letter case."""
    names, inside = [], 0
    for name, children, digits in schema[1:]:
        if (digits or 0) > _MOST_DIGITS:
            raise InputError(
                f"{origin}, column {name!r} has decimals of over {_MOST_DIGITS} digits, which "
                "would be rounded. Store them with fewer, or as text."
            )
        names += [name] * (not inside)
        inside = max(inside - 1, 0) + (children or 0)
    return names


def _as_noted(
    columns: dict[str, Sequence[Any]], notes: dict[bytes, bytes], origin: str
) -> dict[str, Sequence[Any]]:
    if b"ARROW:schema" in notes:
        units = _duration_units(base64.b64decode(notes[b"ARROW:schema"]))
        for name, unit in zip(list(columns), units, strict=True):
            if unit is not None:
                columns[name] = [
                    None
                    if count is None
                    else timedelta(microseconds=int(count) * 10**6 // 1000**unit)
                    for count in columns[name]
                ]
    frame = json.loads(notes.get(b"pandas", b'{"columns": [], "index_columns": []}'))
    for column in frame["columns"]:
        if str(column["numpy_type"]).startswith("period"):
            raise InputError(
                f"{origin}, column {column['name']!r} holds periods, which only pandas can read. "
                "Pass the frame, or store them as dates or text."
            )
    named = {each.get("field_name", each["name"]): each["name"] for each in frame["columns"]}
    index: dict[str, Sequence[Any]] = {}
    length = len(next(iter(columns.values())))
    for level in frame["index_columns"]:
        if isinstance(level, str):
            name, values = named[level], columns.pop(level, ())
        else:
            name, values = level["name"], range(level["start"], level["stop"], level["step"])
        if name is not None and name not in columns and len(values) == length:
            index[name] = values
    return index | columns


def _duration_units(message: bytes) -> list[int | None]:
    """Return for each field of an Arrow schema the unit of its durations, if it holds any.

    0 is seconds, 1 milliseconds and so on. The slots are those of Arrow's Message.fbs and
    Schema.fbs, in the binary form of FlatBuffers.
    """

    def read(kind: str, at: int) -> int:
        return int(struct.unpack_from(f"<{kind}", message, at)[0])

    def follow(at: int) -> int:
        return at + read("I", at)

    def slot(table: int, number: int) -> int:
        slots = table - read("i", table)
        offset = read("H", slots + 4 + 2 * number) if 4 + 2 * number < read("H", slots) else 0
        return offset and table + offset

    root = follow(8 if read("i", 0) == -1 else 4)
    fields = follow(slot(follow(slot(root, 2)), 1))
    units: list[int | None] = []
    for at in range(fields + 4, fields + 4 + 4 * read("I", fields), 4):
        if read("B", slot(follow(at), 2)) == 18:
            unit = slot(follow(slot(follow(at), 3)), 0)
            units.append(read("B", unit) if unit else 1)
        else:
            units.append(None)
    return units


def write_parquet(target: Path, header: Sequence[str], columns: Sequence[list[Any]]) -> None:
    """Write plain values. A column that Parquet has no one type for is written as text."""
    if not header:
        raise InputError("Parquet cannot hold a table without columns.")
    kinds = list(map(_type, columns))
    texts = [[None if each is None else _text(each) for each in values] for values in columns]
    lines = "\n".join(map(json.JSONEncoder().encode, zip(*texts, strict=True)))
    chosen = ", ".join(
        f"cells[{at}]::{kind} AS {identifier(name)}"
        for at, (name, kind) in enumerate(zip(header, kinds, strict=True), 1)
    )
    with connected("write Parquet") as database, staged(lines.encode()) as copy:
        database.execute(
            f"COPY (SELECT {chosen} FROM read_json($1, format = 'newline_delimited', records = "
            "false, columns = {cells: 'VARCHAR[]'})) TO $2 (FORMAT parquet, USE_TMP_FILE false)",
            [copy, str(target)],
        )


def _type(values: list[Any]) -> str:
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    widest = max((abs(value) for value in present if type(value) is int), default=0)
    if kinds == {int, float} and widest <= 2**53:
        return "DOUBLE"
    if kinds <= {int, Decimal} and (Decimal in kinds or widest >= 2**63):
        numbers = list(map(Decimal, present))
        places = max(0, *(-int(number.as_tuple().exponent) for number in numbers))
        digits = max(0, *(number.adjusted() + 1 for number in numbers)) + places
        return f"DECIMAL({_MOST_DIGITS}, {places})" if digits <= _MOST_DIGITS else "VARCHAR"
    if kinds == {datetime} and len(zoned := {bool(each.tzinfo) for each in present}) == 1:
        return "TIMESTAMPTZ" if True in zoned else "TIMESTAMP"
    return _TYPES.get(kinds.pop(), "VARCHAR") if len(kinds) == 1 else "VARCHAR"


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)

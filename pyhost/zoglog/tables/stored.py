"""Columns whose source stores their types: frames, Parquet, JSON and databases."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from zoglog.errors import InputError
from zoglog.tables.cells import ColumnReader, Spelling
from zoglog.tables.columns import ArrayColumn, Column, LazyColumn, ListColumn, is_number_type
from zoglog.tables.dates import NO_ZONE, aligned, from_iso, spelt, without_zone
from zoglog.tables.numerals import restated
from zoglog.tables.options import Options
from zoglog.tables.raw import RawColumn, numbered
from zoglog.tables.table import Table, column_names
from zoglog.values import label


def stored_column(values: Sequence[Any], exact: bool | None) -> Column:
    """Give stored values the types that their text would get in a file: 2.0 is 2, and so on."""
    if hasattr(values, "dtype"):
        return ArrayColumn(values)  # type: ignore[arg-type]
    kinds = set(map(type, values))
    if float in kinds or Decimal in kinds:
        values = [restated(value, exact) for value in values]
    if textual := {kind for kind in kinds if kind.__module__ in ("uuid", "ipaddress")}:
        values = [str(value) if type(value) in textual else value for value in values]
    return ListColumn(aligned(values) if datetime in kinds else values)


def named_table(
    labels: Sequence[object],
    columns: Sequence[Column],
    length: int,
    origin: str | None,
    options: Options,
) -> Table:
    """Return columns under their labels, or under the names that the user gave."""
    labels = options.given_names(len(columns), origin) or labels
    return Table(column_names(labels), columns, range(1, length + 1), origin)


def with_dates(table: Table, options: Options) -> Table:
    """Read dates and times, for a source that can only hold them as text.

    ISO text is one wherever it stands, and another spelling where it fills its column.
    """
    declared = options.declared(table.names, table.origin)
    if options.columns is not None:
        wanted = table.select(options.columns).names
        declared |= {name: "unread" for name in table.names if name not in wanted}

    def read(name: str, column: Column) -> Column:
        values = column.values()
        if name not in declared:
            values = list(map(from_iso, values))
            if str in set(map(type, values)) and all(map(_may_be_date, values)):
                return _as_in_a_file(values, name, table.source, options, None)
        return stored_column(values, options.exact)

    return table.changed(read)


def with_options(table: Table, options: Options) -> Table:
    """Apply the options that hold for every source."""
    if options.text is True:  # it says how to read text, of which there is none to read
        options = options._replace(text=())
    declared = options.declared(table.names, table.origin)
    if options.columns is not None:
        table = table.select(options.columns)

    def read(name: str, column: Column) -> Column:
        if options.missing:
            column = _blanked(column.values(), options.missing)
        if declared.get(name) == "text":
            return ListColumn([None if each is None else label(each) for each in column.values()])
        if name in declared and not column.is_numeric():
            column = _as_in_a_file(column.values(), name, table.source, options, "numeric")
        has_times = type(column) is ListColumn and datetime in set(map(type, column.values()))
        if has_times and (row := without_zone(column.values())) is not None:
            raise InputError(f"{table.source(row)}, column {name!r}: {column.cell(row)} {NO_ZONE}.")
        if options.exact and float in set(map(type, values := column.values())):
            return stored_column(values, True)
        return column

    if options.lazy:
        return table.changed(
            lambda name, column: LazyColumn(
                partial(read, name, column),
                column.as_written if isinstance(column, LazyColumn) else lambda: column,
            )
        )
    return table.changed(read)


def _blanked(values: Sequence[Any], marks: Sequence[Any]) -> Column:
    marks = list(marks)
    for mark in [mark for mark in marks if isinstance(mark, str)]:
        with suppress(ValueError):  # the command line gives -999 as text
            marks.append(float(mark))
    return ListColumn([None if value in marks else value for value in values])


def _may_be_date(value: Any) -> bool:
    if isinstance(value, str):
        return bool((parts := spelt(value)) and len(parts["y"] or "") == 4)
    return value is None or isinstance(value, date)


def _as_in_a_file(
    values: Sequence[Any],
    name: str,
    source: Callable[[int], str],
    options: Options,
    declared: str | None,
) -> Column:
    """Read the text in a column as a file's is read."""
    cells, indices = numbered(
        [
            "" if each is None else each if is_number_type(type(each)) else str(each)
            for each in values
        ]
    )
    stored = {place: cell for place, cell in enumerate(cells) if not isinstance(cell, str)}
    raw = RawColumn(map(str, cells), indices, stored)
    return ColumnReader(raw, name, Spelling([raw], None, options), source, declared).read()

"""Tables from objects in memory, whose values already have their types."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any

from zoglog.errors import InputError
from zoglog.tables.columns import ArrayColumn, Column, IndexedColumn, ListColumn
from zoglog.tables.options import Options
from zoglog.tables.table import Table, column_names

_Parts = tuple[Sequence[object], list[Column], int]  # labels, columns, number of rows


def from_memory(source: Any, options: Options, origin: str | None = None) -> Table:
    """Wrap a frame, an array, a dict of columns or an iterable of rows."""
    if isinstance(source, Table):
        table = source
    else:
        labels, columns, length = _parts(source, options)
        if not (columns or length):  # no rows tell nothing, so any names fit
            labels = options.names or options.columns or ()
            columns = [ListColumn([]) for _ in labels]
        labels = options.given_names(len(columns), origin) or labels
        table = Table(column_names(labels), columns, range(1, length + 1), origin)
    if options.columns is not None:
        table = table.select(options.columns)
    if options.missing:
        columns = [_blanked(table.column(name), options.missing) for name in table.names]
        table = Table(table.names, columns, table.row_numbers, table.origin)
    return table


def _parts(source: Any, options: Options) -> _Parts:
    if _is(source, "polars", "LazyFrame"):
        source = source.collect()
    if _is(source, "polars", "Series") or _is(source, "pandas", "Series"):
        source = source.to_frame()
    if _is(source, "polars", "DataFrame"):
        return source.columns, [_column(series) for series in source], len(source)
    if _is(source, "pandas", "DataFrame"):
        if all(name is not None and name not in source.columns for name in source.index.names):
            source = source.reset_index()
        return list(source.columns), [_column(each) for _, each in source.items()], len(source)
    if _is(source, "numpy", "ndarray"):
        return _from_array(source)
    if _is(source, "pyarrow", "Table"):
        source = source.to_pydict()
    if isinstance(source, Mapping):
        return _from_columns(source)
    if not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "readline"):
        raise InputError(
            f"Expected a table, but got {type(source).__name__}. Give a file's path, a frame, "
            "an array, a dict of columns, or rows as tuples or dicts."
        )
    return _from_rows(source if isinstance(source, list) else list(source), options)


def _from_array(array: Any) -> _Parts:
    if array.dtype.names:
        return _from_columns({name: array[name] for name in array.dtype.names})
    if array.ndim not in (1, 2):
        raise InputError(f"A table has 2 dimensions, but this array has {array.ndim}.")
    if _is(array, "numpy", "matrix"):
        array = array.A
    columns = [_column(each) for each in (array.T if array.ndim == 2 else [array])]
    return [None] * len(columns), columns, len(array)


def _from_columns(source: Mapping[Any, Any]) -> _Parts:
    columns: list[Column] = []
    length = 0
    for name, values in source.items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise InputError(
                f"Column {name!r} must be a list of values, not {type(values).__name__}. "
                "For one row, put the dict in a list."
            )
        sized: Any = values if hasattr(values, "__len__") else list(values)
        if columns and len(sized) != length:
            raise InputError(
                f"Column {name!r} has {len(sized)} values, but {next(iter(source))!r} has {length}."
            )
        length = len(sized)
        columns.append(_column(sized))
    return list(source), columns, length


def _from_rows(rows: list[Any], options: Options) -> _Parts:
    if not rows:
        return (), [], 0
    kinds = set(map(type, rows))
    if all(issubclass(kind, Mapping) for kind in kinds):
        keys = list(dict.fromkeys(chain.from_iterable(rows)))
        return keys, [ListColumn([row.get(key) for row in rows]) for key in keys], len(rows)
    if not all(issubclass(kind, tuple | list) for kind in kinds):
        rows = [_row(row, number) for number, row in enumerate(rows, 1)]
    width = len(rows[0])
    if len(set(map(len, rows))) > 1:
        number, row = next(each for each in enumerate(rows, 1) if len(each[1]) != width)
        raise InputError(f"Row {number} has {len(row)} values, but row 1 has {width}.")
    labels = getattr(rows[0], "_fields", [None] * width)
    if options.header:
        if options.header > len(rows):
            raise InputError(f"The header cannot be row {options.header} of {len(rows)}.")
        labels, rows = rows[options.header - 1], rows[options.header :]
    return labels, [ListColumn(list(map(itemgetter(i), rows))) for i in range(width)], len(rows)


def _row(row: Any, number: int) -> Sequence[Any]:
    """Return a row as a sequence. A lone value is a row of one."""
    if isinstance(row, Mapping):
        raise InputError(f"Row {number} is a dict, but other rows are not.")
    if _is(row, "numpy", "ndarray") or _is(row, "numpy", "generic"):
        row = row.tolist()
    return row if isinstance(row, Sequence) and not isinstance(row, str | bytes) else (row,)


def _column(values: Any) -> Column:
    if _is(values, "polars", "Series"):
        if values.dtype.is_float() or values.dtype.is_decimal():
            return ArrayColumn(values.cast(float).to_numpy())
        if values.dtype.is_integer() and not values.has_nulls() and "128" not in str(values.dtype):
            return ArrayColumn(values.to_numpy())
        items = values.to_list()
        return ListColumn(_days(items) if values.dtype == sys.modules["polars"].Datetime else items)
    if _is(values, "pandas", "Series"):
        if _is(values.dtype, "numpy", "dtype") and values.dtype.kind in "iufM":
            return _column(values.to_numpy())
        if values.dtype.name in ("str", "string", "category"):
            indices, entries = values.factorize(use_na_sentinel=False)
            found = [None if _is_absent(entry) else entry for entry in entries.tolist()]
            return IndexedColumn(found, indices.astype("int32"))
        items = values.astype(object).to_numpy(copy=True)
        items[values.isna().to_numpy()] = None
        return ListColumn(items.tolist())
    if _is(values, "numpy", "ndarray"):
        if values.ndim == 1 and values.dtype.kind in "iuf" and not hasattr(values, "mask"):
            return ArrayColumn(values)
        if values.dtype.kind == "M":
            return ListColumn(_days(values.astype("datetime64[us]").tolist()))
        if values.dtype.kind == "O":
            return ListColumn([None if _is_absent(value) else value for value in values.tolist()])
        return ListColumn(values.tolist())
    return ListColumn(list(values))


def _days(moments: list[Any]) -> list[Any]:
    """Return dates for timestamps that are all at midnight, which is how frames hold dates."""
    if any(m and (m.hour or m.minute or m.second or m.microsecond or m.tzinfo) for m in moments):
        return moments
    return [moment and moment.date() for moment in moments]


def _is_absent(value: Any) -> bool:
    """Tell whether a value is one of the marks that ``DataFrame.to_numpy`` leaves in a gap."""
    if isinstance(value, float):
        return value != value
    return type(value).__name__ in ("NAType", "NaTType")


def _blanked(values: list[Any], marks: Sequence[Any]) -> Column:
    marks = list(marks)
    for mark in [mark for mark in marks if isinstance(mark, str)]:
        with suppress(ValueError):  # the command line gives -999 as text
            marks.append(float(mark))
    return ListColumn([None if value in marks else value for value in values])


def _is(value: Any, module: str, name: str) -> bool:
    """Test for a library's class without importing the library."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))

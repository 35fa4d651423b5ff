"""Tables from objects in memory, whose values already have their types."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

from zoglog.errors import InputError
from zoglog.tables.columns import ArrayColumn, Column, IndexedColumn, ListColumn
from zoglog.tables.dates import aligned
from zoglog.tables.options import Options
from zoglog.tables.stored import named_table, stored_column, with_options
from zoglog.tables.table import Table
from zoglog.values import is_missing

_Parts = tuple[Sequence[object], list[Column], int]  # labels, columns, number of rows
_PLAIN = {str, int, bool, type(None), date, datetime, timedelta}


def from_memory(source: Any, options: Options) -> Table:
    """Wrap a frame, an array, a dict of columns or an iterable of rows."""
    table = source if isinstance(source, Table) else as_table(source, options, None)
    return with_options(table, options)


def as_table(source: Any, options: Options, origin: str | None) -> Table:
    """Return all the columns of an object in memory, under their names."""
    labels, columns, length = _parts(source, options)
    if not (columns or length):  # no rows tell nothing, so any names fit
        labels = options.names or options.columns or ()
        columns = [ListColumn([]) for _ in labels]
    return named_table(labels, columns, length, origin, options)


def _parts(source: Any, options: Options) -> _Parts:
    exact = options.exact
    if _is(source, "polars", "LazyFrame"):
        source = source.collect()
    if _is(source, "polars", "Series") or _is(source, "pandas", "Series"):
        source = source.to_frame()
    if _is(source, "polars", "DataFrame"):
        return source.columns, [_column(series, exact) for series in source], len(source)
    if _is(source, "pandas", "DataFrame"):
        if named := [n for n in source.index.names if n is not None and n not in source.columns]:
            source = source.reset_index(named)
        return (
            list(source.columns),
            [_column(each, exact) for _, each in source.items()],
            len(source),
        )
    if _is(source, "numpy", "ndarray"):
        return _from_array(source)
    if _is(source, "pyarrow", "Table"):
        columns = [stored_column(each.to_pylist(), options.exact) for each in source.columns]
        return source.column_names, columns, len(source)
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
        keys = _keys(rows)
        return keys, [_given([row.get(key) for row in rows]) for key in keys], len(rows)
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
    return labels, [_given(list(map(itemgetter(i), rows))) for i in range(width)], len(rows)


def _keys(rows: Sequence[Mapping[Any, Any]]) -> list[Any]:
    """Return the keys in the order that the records show, also where the first lacks some.

    >>> _keys([{"id": 1, "income": 2}, {"id": 3, "debt": 4, "income": 5}])
    ['id', 'debt', 'income']
    """
    orders = list(dict.fromkeys(map(tuple, rows)))
    keys = list(dict.fromkeys(chain.from_iterable(orders)))
    if len(fullest := max(orders, key=len)) == len(keys):
        return list(fullest)
    sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(keys)), ()))
    place = {key: index for index, key in enumerate(keys)}
    for before, after in {pair for order in orders for pair in pairwise(order)}:
        sorter.add(place[after], place[before])
    try:
        sorter.prepare()
    except CycleError:  # the records disagree
        return list(dict.fromkeys(chain(fullest, keys)))
    found, ready = [], set(sorter.get_ready())
    while ready:
        found.append(first := min(ready))
        sorter.done(first)
        ready = ready.union(sorter.get_ready()) - {first}
    return [keys[index] for index in found]


def _row(row: Any, number: int) -> Sequence[Any]:
    """Return a row as a sequence. A lone value is a row of one."""
    if isinstance(row, Mapping):
        raise InputError(f"Row {number} is a dict, but other rows are not.")
    if _is(row, "numpy", "ndarray") or _is(row, "numpy", "void"):
        row = list(row) if row.dtype.kind in "Mm" else row.tolist()
    return row if isinstance(row, Sequence) and not isinstance(row, str | bytes) else (row,)


def _column(values: Any, exact: bool | None = None) -> Column:
    if _is(values, "polars", "Series"):
        is_integer = values.dtype.is_integer() and "128" not in str(values.dtype)
        if values.dtype.is_float() or (is_integer and not values.has_nulls()):
            return ArrayColumn(values.to_numpy())
        return stored_column(values.to_list(), exact)
    if _is(values, "pandas", "Series"):
        if _is(values.dtype, "numpy", "dtype") and values.dtype.kind in "iufMm":
            return _column(values.to_numpy())
        if values.dtype.name in ("str", "string", "category"):
            indices, entries = values.factorize(use_na_sentinel=False)
            found = stored_column(_given(entries.tolist()).values(), exact).values()
            return IndexedColumn(found, indices.astype("int32"))
        return stored_column(_given(values.tolist()).values(), exact)
    if _is(values, "numpy", "ndarray"):
        if values.ndim == 1 and values.dtype.kind in "iuf" and not hasattr(values, "mask"):
            return ArrayColumn(values)
        if values.dtype.kind in "Mm":
            return ListColumn(aligned(values.astype(f"{values.dtype.kind}8[us]").tolist()))
        values = values.tolist()
    return _given(list(values))


def _given(values: list[Any]) -> Column:
    """Keep Python's own values, and bring those of numpy and pandas into line with a frame's."""
    kinds = set(map(type, values)) - _PLAIN
    if any(kind.__module__.startswith(("numpy", "pandas")) for kind in kinds):
        return ListColumn(aligned(list(map(builtin, values))))
    if float in kinds and any(v != v for v in values if type(v) is float):
        return stored_column(values, None)  # as a frame's records, in which a gap made 1 into 1.0
    return ListColumn(values)


def builtin(value: Any) -> Any:
    """Return Python's own value for one of numpy or pandas: None, a time, a duration or text."""
    module = type(value).__module__
    if not module.startswith(("numpy", "pandas")):
        return None if type(value) is float and value != value else value
    if is_missing(value) and not isinstance(value, str):
        return None
    if _is(value, "numpy", "generic"):
        kind = value.dtype.kind
        return (value.astype(f"{kind}8[us]") if kind in "Mm" else value).item()
    if isinstance(value, datetime):
        return value.to_pydatetime(warn=False)  # type: ignore[attr-defined]
    if isinstance(value, timedelta):
        return value.to_pytimedelta()  # type: ignore[attr-defined]
    return str(value) if type(value).__name__ in ("Interval", "Period") else value


def _is(value: Any, module: str, name: str) -> bool:
    """Test for a library's class without importing the library."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))

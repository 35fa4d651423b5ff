"""The ways in which a column is stored. Each converts only when it is asked to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import repeat
from numbers import Number
from operator import is_
from typing import TYPE_CHECKING, Any, Protocol

from zoglog.tables.numerals import MAX_WHOLE, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Codes = tuple[NDArray[np.int32], list[Any]]
    Entries = tuple[Sequence[Any], NDArray[np.int32] | None]


class Column(Protocol):
    """What `Table` asks of a column. The methods of `Table` say what each means."""

    def values(self) -> Sequence[Any]: ...
    def cell(self, row: int) -> Any: ...
    def missing(self) -> int: ...
    def is_numeric(self) -> bool: ...
    def numbers(self) -> NDArray[np.float64]: ...
    def codes(self) -> Codes: ...
    def entries(self) -> Entries:
        """Return values and each row's index into them, or None if they are the rows' own."""


class ListColumn:
    """Python values of any kind, as they were given."""

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values

    def values(self) -> Sequence[Any]:
        return self._values

    def cell(self, row: int) -> Any:
        return self._values[row]

    def missing(self) -> int:
        return sum(map(is_, self._values, repeat(None)))

    def is_numeric(self) -> bool:
        kinds = set(map(type, self._values)) - {type(None)}
        return bool(kinds) and all(map(is_number_type, kinds))

    def numbers(self) -> NDArray[np.float64]:
        import numpy as np

        return np.array(self._values, dtype=np.float64)

    def codes(self) -> Codes:
        import numpy as np

        keys = self._values
        kinds = set(map(type, keys))
        if not (kinds <= {str, int, float, type(None)} or kinds <= {bool, type(None)}):
            keys = [_key(value) for value in keys]
        index = dict.fromkeys(keys, -1)
        levels = [key for key in index if key is not None and key == key]
        index.update(zip(levels, range(len(levels)), strict=True))
        codes = np.fromiter(map(index.__getitem__, keys), np.int32, len(keys))
        if keys is not self._values:
            originals = dict(zip(reversed(keys), reversed(self._values), strict=True))
            levels = [originals[key] for key in levels]
        return codes, levels

    def entries(self) -> Entries:
        return self._values, None


class IndexedColumn:
    """A list of values in order of first use, and for each row an index into it."""

    def __init__(self, entries: Sequence[Any], indices: NDArray[np.int32]) -> None:
        self._entries = ListColumn(entries)
        self._indices = indices

    def values(self) -> Sequence[Any]:
        import numpy as np

        entries = np.fromiter(self._entries.values(), object)
        values: list[Any] = entries[self._indices].tolist()
        return values

    def cell(self, row: int) -> Any:
        return self._entries.cell(self._indices[row])

    def missing(self) -> int:
        return int((self.codes()[0] < 0).sum()) if self._entries.missing() else 0

    def is_numeric(self) -> bool:
        return self._entries.is_numeric()

    def numbers(self) -> NDArray[np.float64]:
        return self._entries.numbers().take(self._indices)

    def codes(self) -> Codes:
        codes, levels = self._entries.codes()
        return codes.take(self._indices), levels

    def entries(self) -> Entries:
        return self._entries.values(), self._indices


class ArrayColumn:
    """A numpy array of integers, or of floats in which NaN is missing and 2.0 is 2."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array

    def values(self) -> Sequence[Any]:
        array = self._array
        if array.dtype.kind == "f":
            floats = _doubles(array)
            is_whole = (floats == floats.round()) & (abs(floats) <= MAX_WHOLE)
            array = floats.astype(object)
            array[is_whole] = floats[is_whole].astype("int64")
            array[floats != floats] = None
        values: list[Any] = array.tolist()
        return values

    def cell(self, row: int) -> Any:
        value = self._array[row]
        if value.dtype.kind != "f":
            return value.item()
        return whole(_doubles(value).item()) if value == value else None

    def missing(self) -> int:
        return int((self._array != self._array).sum())

    def is_numeric(self) -> bool:
        return True

    def numbers(self) -> NDArray[np.float64]:
        return self._array.astype("float64")

    def codes(self) -> Codes:
        import numpy as np

        distinct, inverse = np.unique(self._array, return_inverse=True)
        first = np.full(len(distinct), len(inverse))
        np.minimum.at(first, inverse, np.arange(len(inverse)))
        order = np.argsort(first)
        order = order[distinct[order] == distinct[order]]
        renumbered = np.full(len(distinct), -1, np.int32)
        renumbered[order] = np.arange(len(order))
        return renumbered[inverse], distinct[order].tolist()

    def entries(self) -> Entries:
        import numpy as np

        distinct, inverse = np.unique(self._array, return_inverse=True)
        return ArrayColumn(distinct).values(), inverse.astype(np.int32)


class Written(str):
    """A file's text that starts with a sign. If it is a number, it is written out unguarded."""


class LazyColumn:
    """A file's column, which is checked and given its values when it is first used."""

    def __init__(self, read: Callable[[], Column], as_written: Callable[[], Column]) -> None:
        self._read = read
        self.as_written = cache(as_written)

    @cached_property
    def _column(self) -> Column:
        return self._read()

    @property
    def is_used(self) -> bool:
        return "_column" in vars(self)

    def values(self) -> Sequence[Any]:
        return self._column.values()

    def cell(self, row: int) -> Any:
        return self._column.cell(row)

    def missing(self) -> int:
        return self._column.missing()

    def is_numeric(self) -> bool:
        return self._column.is_numeric()

    def numbers(self) -> NDArray[np.float64]:
        return self._column.numbers()

    def codes(self) -> Codes:
        return self._column.codes()

    def entries(self) -> Entries:
        return self._column.entries()


def _doubles(floats: Any) -> Any:
    """Widen floats by their digits, so that a float32's 0.1 is still 0.1."""
    return (floats.astype(str) if floats.itemsize < 8 else floats).astype("float64")


def is_number_type(kind: type) -> bool:
    """Tell whether values of this type are real numbers. Truth values are not."""
    return issubclass(kind, Number) and not issubclass(kind, bool | complex)


def _key(value: Any) -> Any:
    """Return a dictionary key for any value. It keeps True apart from 1."""
    if isinstance(value, bool):
        return bool, value
    if isinstance(value, list):
        return list, tuple(map(_key, value))
    try:
        hash(value)
    except TypeError:
        return type(value), repr(value)
    return value

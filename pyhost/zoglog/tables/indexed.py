"""Many rows over few distinct values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from zoglog.tables.columns import Column

__all__ = ["ColumnRows", "IndexedRows"]

_BLOCK = 16_384


class IndexedRows:
    """Distinct rows in the order of their indices, which `write_table` writes quickly.

    Args:
        values: For each column, an array of objects.
        tables: The rows in any order, as arrays of columns x rows of indices into `values`.
    """

    def __init__(self, values: Sequence[NDArray[Any]], tables: Iterable[Any]) -> None:
        import numpy as np

        self.values, self._bits = values, [len(each).bit_length() for each in values]
        if sum(self._bits) < 64:  # a row is one integer, which sorts several times faster
            keys = np.concatenate(list(map(self._packed, tables)))
            keys.sort()
            self._rows = keys[np.append(True, keys[1:] != keys[:-1])]
        else:
            whole = np.concatenate(list(tables), axis=1)
            whole = whole[:, np.lexsort(whole[::-1])]
            self._rows = whole.T[np.append(True, (whole[:, 1:] != whole[:, :-1]).any(axis=0))]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(map(self._tuples, self.blocks()))

    def blocks(self) -> Iterator[Sequence[NDArray[Any]]]:
        """Yield the indices of each column, for some rows at a time."""
        for start in range(0, len(self), _BLOCK):
            yield [self._indices(start, place) for place in range(len(self.values))]

    def used(self, place: int) -> NDArray[Any]:
        """Return the distinct indices in a column."""
        import numpy as np

        is_used = np.zeros(len(self.values[place]), bool)
        for start in range(0, len(self), _BLOCK):
            is_used[self._indices(start, place)] = True
        return np.flatnonzero(is_used)

    def _packed(self, table: Any) -> NDArray[Any]:
        keys: NDArray[Any] = table[0].astype("int64")
        for bits, indices in zip(self._bits[1:], table[1:], strict=True):
            keys <<= bits
            keys |= indices
        return keys

    def _indices(self, start: int, place: int) -> NDArray[Any]:
        rows: NDArray[Any] = self._rows[start : start + _BLOCK]
        shift, mask = sum(self._bits[place + 1 :]), (1 << self._bits[place]) - 1
        indices: NDArray[Any] = rows[:, place] if rows.ndim == 2 else rows >> shift & mask
        return indices

    def _tuples(self, block: Sequence[NDArray[Any]]) -> Iterator[tuple[Any, ...]]:
        columns = (values[at].tolist() for values, at in zip(self.values, block, strict=True))
        return zip(*columns, strict=True)


class ColumnRows(Iterator[tuple[Any, ...]]):
    """Rows that are made as they are taken, or that `write_table` writes a column at a time.

    Args:
        stored: The first columns.
        made: For each further column, what gives its values in a range of rows.
    """

    def __init__(
        self, count: int, stored: Sequence[Column], made: Sequence[Callable[[range], list[Any]]]
    ) -> None:
        self._count, self._stored, self._made = count, stored, made
        self._rows: Iterator[tuple[Any, ...]] | None = None

    def __next__(self) -> tuple[Any, ...]:
        if self._rows is None:
            self._rows = chain.from_iterable(zip(*each, strict=True) for each in self.blocks(list))
        return next(self._rows)

    @property
    def is_whole(self) -> bool:
        """Whether no row has been taken."""
        return self._rows is None

    def blocks(self, change: Callable[[Any], list[Any]]) -> Iterator[list[list[Any]]]:
        """Yield the changed columns of some rows at a time. A stored value is changed once."""
        stored = [_sliced(*column.entries(), change) for column in self._stored]
        for start in range(0, self._count, _BLOCK):
            rows = range(self._count)[start : start + _BLOCK]
            part = slice(rows.start, rows.stop)
            yield [each(part) for each in stored] + [change(each(rows)) for each in self._made]


def _sliced(
    entries: Sequence[Any], indices: NDArray[Any] | None, change: Callable[[Any], list[Any]]
) -> Callable[[slice], list[Any]]:
    if indices is None:
        return lambda part: change(list(entries[part]))
    import numpy as np

    changed = np.fromiter(change(list(entries)), object, len(entries))
    return lambda part: changed.take(indices[part]).tolist()

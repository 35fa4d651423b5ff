"""A file's column before its cells have values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from zoglog.tables.columns import Column, IndexedColumn, ListColumn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Fault(NamedTuple):
    """A spreadsheet's cell that has no value: how it shows, and what is wrong with it."""

    text: str
    cause: str


class RawColumn:
    """A column as text: cells in order of first use, seldom repeated, and which one a row has.

    Attributes:
        stored: For the places in `cells` where a spreadsheet holds no text, what it does hold:
            a number, a date, a duration or a `Fault`.
    """

    def __init__(
        self,
        cells: Iterable[str],
        indices: list[int] | NDArray[np.int32],
        stored: Mapping[int, Any] | None = None,
    ) -> None:
        self.cells = list(map(str.strip, cells))
        self.stored = stored or {}
        self._indices = indices

    def __len__(self) -> int:
        return len(self._indices)

    @classmethod
    def of(cls, cells: Sequence[str]) -> RawColumn:
        """Make a column from the cell of each row."""
        return cls(*numbered(cells))

    def cell(self, row: int) -> str:
        """Return the cell of a row, counted from 0."""
        return self.cells[self._indices[row]]

    def rows(self, cells: Collection[str]) -> list[int]:
        """Return the rows that have one of these cells."""
        places = {place for place, cell in enumerate(self.cells) if cell in cells}
        return [row for row, at in enumerate(self._index_list()) if at in places] if places else []

    @property
    def texts(self) -> list[str]:
        """The cells that the file holds as text."""
        if not self.stored:
            return self.cells
        return [cell for place, cell in enumerate(self.cells) if place not in self.stored]

    def without(self, rows: Collection[int]) -> RawColumn:
        """Return the column without these rows."""
        used, indices = numbered(
            [at for row, at in enumerate(self._index_list()) if row not in rows]
        )
        stored = {new: self.stored[old] for new, old in enumerate(used) if old in self.stored}
        return RawColumn(map(self.cells.__getitem__, used), indices, stored)

    @cached_property
    def counts(self) -> Counter[str]:
        """The number of rows that have each cell."""
        return Counter(map(self.cells.__getitem__, self._index_list()))

    def count(self, cells: Iterable[str]) -> int:
        """Return the number of rows that have one of these cells."""
        marks = list(map(set(cells).__contains__, self.cells))
        if isinstance(self._indices, list):
            return sum(map(marks.__getitem__, self._indices))
        import numpy as np

        return int(np.count_nonzero(np.array(marks).take(self._indices)))

    def first_row(self, cell: str) -> int:
        """Return the first row, from 0, that has this cell."""
        return self._index_list().index(self.cells.index(cell))

    def filled(self, values: Sequence[Any]) -> Column:
        """Return the column that has these values in place of the distinct cells."""
        if isinstance(self._indices, list):
            return ListColumn(list(map(values.__getitem__, self._indices)))
        return IndexedColumn(values, self._indices)

    def _index_list(self) -> list[int]:
        return self._indices if isinstance(self._indices, list) else self._indices.tolist()


def numbered(cells: Sequence[Any]) -> tuple[list[Any], list[int]]:
    """Return the distinct cells in order of first use, and each row's place among them."""
    index = dict.fromkeys(cells, 0)
    distinct = list(index)
    index.update(zip(distinct, range(len(index)), strict=True))
    return distinct, list(map(index.__getitem__, cells))

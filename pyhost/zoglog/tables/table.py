"""The table type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError, suggestion
from zoglog.sentences import abridged
from zoglog.tables.columns import Column, LazyColumn, ListColumn, is_number_type
from zoglog.values import folded

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zoglog.tables.columns import Codes

__all__ = ["Name", "Table", "column_names", "folded", "position", "positions", "squeezed"]

Name = str | int
"""A column's name, or its position counted from 0."""


class Table:
    """Named columns of one length, which know where each row came from. See `read_table`.

    Attributes:
        names: The names of the columns.
        origin: The base name of the file, or None.
        row_numbers: For each row, its line or spreadsheet row; 1, 2, ... in memory.
        is_whole: Whether the table is all that its file holds: no title, total or other sheet.
        keeps: What its reader can use again for as long as the table lives.
    """

    def __init__(
        self,
        names: Iterable[str],
        columns: Iterable[Column],
        row_numbers: Sequence[int],
        origin: str | None = None,
        is_whole: bool = True,
    ) -> None:
        self.names = tuple(names)
        self.origin = origin
        self.row_numbers = row_numbers
        self.is_whole = is_whole
        self.keeps: object = None
        self._columns = dict(zip(self.names, columns, strict=True))
        self._codes: dict[str, Codes] = {}

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __repr__(self) -> str:
        origin = f" from {self.origin}" if self.origin else ""
        return f"<Table of {len(self):,} rows{origin}: {abridged(self.names, 20)}>"

    @cached_property
    def missing(self) -> dict[str, int]:
        """The number of missing cells in each column."""
        return {name: column.missing() for name, column in self._columns.items()}

    def name(self, name: Name) -> str:
        """Return the exact name of a column that is given by position or in another case."""
        if name in self._columns:
            return str(name)
        return self.names[position(name, self.names, self.origin)]

    def column(self, name: Name) -> list[Any]:
        """Return a column's values. None is missing."""
        return list(self._columns[self.name(name)].values())

    def stored(self, name: Name) -> Column:
        """Return a column as it is stored."""
        return self._columns[self.name(name)]

    def rows(self) -> list[tuple[Any, ...]]:
        """Return the rows."""
        columns = [column.values() for column in self._columns.values()]
        return list(zip(*columns, strict=True)) if columns else [()] * len(self)

    def row(self, row: int) -> tuple[Any, ...]:
        """Return one row, counted from 0."""
        return tuple(column.cell(row) for column in self._columns.values())

    def select(self, names: Name | Iterable[Name]) -> Table:
        """Return a table of these columns, in this order. It shares their storage."""
        chosen = [self.names[index] for index in positions(names, self.names, self.origin)]
        return self._of({name: self._columns[name] for name in chosen})

    def with_column(self, name: str, values: Sequence[Any]) -> Table:
        """Return a table that also has this column, or has it in place of one of that name."""
        if len(values) != len(self):
            raise InputError(f"Column {name!r} has {len(values)} values for {len(self)} rows.")
        return self._of(self._columns | {name: ListColumn(values)})

    def take(self, rows: Sequence[int]) -> Table:
        """Return a table of these rows, counted from 0. They still know where they came from."""
        taken = [_taken(column, rows) for column in self._columns.values()]
        return Table(self.names, taken, [self.row_numbers[row] for row in rows], self.origin, False)

    def changed(self, change: Callable[[str, Column], Column]) -> Table:
        """Return the table that has ``change(name, column)`` in place of each column."""
        return self._of({name: change(name, each) for name, each in self._columns.items()})

    def as_written(self, used: bool = True) -> Table:
        """Return the cells as the file spells them, for a table read with ``lazy=True``.

        A column is text unless its values would be written in just the same way. With
        ``used=False``, the columns that have been used keep their values.
        """
        return self.changed(
            lambda _, column: (
                column.as_written()
                if isinstance(column, LazyColumn) and (used or not column.is_used)
                else column
            )
        )

    def _of(self, columns: dict[str, Column]) -> Table:
        table = Table(columns, columns.values(), self.row_numbers, self.origin, self.is_whole)
        table.keeps = self.keeps
        return table

    def is_numeric(self, name: Name) -> bool:
        """Tell whether a column holds numbers, and nothing else but missing cells."""
        return self._columns[self.name(name)].is_numeric()

    def numbers(self, name: Name) -> NDArray[np.float64]:
        """Return a column as a new array of floats. NaN is missing.

        Raises:
            InputError: A cell is neither a number nor a truth value. The message names its row.
        """
        name = self.name(name)
        column = self._columns[name]
        if not column.is_numeric():
            for row, value in enumerate(column.values()):
                if not (value is None or isinstance(value, bool) or is_number_type(type(value))):
                    raise InputError(
                        f"{self.source(row)}, column {name!r}: {value!r} is not a number."
                    )
        try:
            return column.numbers()
        except OverflowError:
            raise InputError(f"Column {name!r} holds a number too large for a float.") from None

    def codes(self, name: Name) -> tuple[NDArray[np.int32], list[Any]]:
        """Return each row's index into the column's distinct values, and those values.

        The values are in order of first appearance. The index of None and of NaN is -1.
        """
        if (name := self.name(name)) not in self._codes:
            self._codes[name] = self._columns[name].codes()
        codes, levels = self._codes[name]
        return codes.copy(), levels.copy()

    def source(self, row: int) -> str:
        """Say where a row, counted from 0, came from: ``staff.csv row 7``."""
        return f"{self.origin or ''} row {self.row_numbers[row]}".lstrip()


def _taken(column: Column, rows: Sequence[int]) -> Column:
    if not isinstance(column, LazyColumn):
        return ListColumn(list(map(column.values().__getitem__, rows)))
    taken = LazyColumn(
        lambda: ListColumn(list(map(column.values().__getitem__, rows))),
        lambda: _taken(column.as_written(), rows),
    )
    if column.is_used:
        taken.values()
    return taken


def column_names(labels: Iterable[object]) -> list[str]:
    """Make labels into distinct names. A column without a label is c1, c2, ... by its place.

    >>> column_names(["age", "", "age"])
    ['age', 'c2', 'age_2']
    """
    texts = ["" if label is None else str(label) for label in labels]
    taken = set(texts)
    copies: dict[str, int] = {}
    names = []
    for place, text in enumerate(texts, 1):
        name = stem = text or f"c{place}"
        if stem in copies or not text:
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        taken.add(name)
        names.append(name)
    return names


def position(name: Name, names: Sequence[str], origin: str | None) -> int:
    """Find a column by its exact name, its position, or its name in another letter case."""
    if str(name) in names:
        return names.index(str(name))
    if hasattr(name, "__index__") and -len(names) <= int(name) < len(names):
        return int(name) % len(names)
    alike = [index for index, each in enumerate(names) if folded(each) == folded(name)]
    if len(alike) == 1:
        return alike[0]
    hint = suggestion(name, names) or f" Its columns are: {abridged(names, 20)}."
    raise InputError(f"{origin or 'The table'} has no column {name!r}.{hint}")


def positions(wanted: Name | Iterable[Name], names: Sequence[str], origin: str | None) -> list[int]:
    """Find one column or several. None may be named twice."""
    exact: dict[Name, int] = {name: index for index, name in enumerate(names)}
    found: dict[int, None] = {}
    for name in [wanted] if isinstance(wanted, str | int) else wanted:
        index = exact[name] if name in exact else position(name, names, origin)
        if index in found:
            raise InputError(f"Column {names[index]!r} is named twice.")
        found[index] = None
    return list(found)


def squeezed(name: str) -> str:
    """Return what a column's name shares with the Prolog variable that it binds.

    >>> squeezed("Date of birth") == squeezed("DateOfBirth")
    True
    """
    return re.sub(r"[\W_]", "", name).casefold()

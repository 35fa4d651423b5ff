"""Large tables that stay in Python until Prolog needs their rows. See ``program/held.pl``."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from threading import get_ident
from typing import TYPE_CHECKING, Any

from zoglog.bridge.wire import Rows
from zoglog.terms import Term

if TYPE_CHECKING:
    from zoglog.tables import Table
    from zoglog.tables.columns import Column

__all__ = ["HeldTables"]

_FIRST_ROWS = 100
_FEW = 1000
_CELL_TYPES = {str, int, float, bool, Decimal, date, datetime, type(None)}


class HeldTables:
    """The tables that one knowledge base holds, by their keys. A sandboxed base holds none.

    Attributes:
        waiting: The keys of those whose last rows Prolog has not asked for.
    """

    least_rows = 20_000
    """A smaller table is given to Prolog at once."""

    def __init__(self, sandbox: bool) -> None:
        self.tables: dict[int, Table] = {}
        self.waiting: set[int] = set()
        self._keys, self._sandbox = count(1), sandbox
        self._indexes: dict[tuple[int, int], tuple[Any, Any]] = {}
        self._offered_by: dict[int, int] = {}

    def offer(self, table: Table) -> Rows | Term:
        """Return a table's rows for Prolog, or the first of them and the key for the rest."""
        if self._sandbox or len(table) < max(self.least_rows, _FIRST_ROWS + 1):
            return Rows(table.rows())
        kept = table.changed(lambda _, column: _copy(column))
        if not all(_is_plain(kept.stored(name).entries()[0]) for name in kept.names):
            return Rows(table.rows())  # any error in a cell is raised now
        self._offered_by[key := next(self._keys)] = get_ident()
        self.tables[key] = kept
        self.waiting.add(key)
        return Term("held", key, [*map(list, self.rows(key, 0, _FIRST_ROWS)[0])], len(table))

    def rows(self, key: int, start: int, stop: int) -> list[Rows]:
        """Return some rows, in a list of their own, which crosses the bridge fastest."""
        if stop == len(self.tables[key]):
            self.waiting.discard(key)
        return [_taken(self.tables[key], range(start, stop))]

    def like(self, key: int, cells: list[list[Any]]) -> list[Any]:
        """Return the places and the rows that may have each ``[place, cell]``, if they are few."""
        import numpy as np

        table, matches = self.tables[key], []
        for place, cell in cells:
            if cell in ("true", "false"):  # which Python may have as a bool
                continue
            if (key, place) not in self._indexes:
                entries, indices = table.stored(table.names[place - 1]).entries()
                hashes = np.fromiter(map(hash, entries), np.int64, len(entries))
                hashes = hashes if indices is None else hashes.take(indices)
                order = hashes.argsort()
                self._indexes[key, place] = hashes[order], order
            hashes, order = self._indexes[key, place]
            ends = (hashes.searchsorted(hash(cell), side) for side in ("left", "right"))
            matches.append(order[slice(*ends)])
            if len(matches[-1]) <= _FEW // 50:
                break
        if not matches or len(fewest := min(matches, key=len)) > _FEW:
            return []
        return [places := sorted(fewest.tolist()), _taken(table, places)]

    def keep(self, keys: Iterable[int]) -> None:
        """Let go of all other tables, but for those that another thread is about to add."""
        offered = self._offered_by
        for key in [key for key, thread in list(offered.items()) if thread == get_ident()]:
            del offered[key]
        for key in set(self.tables).difference(keys, list(offered)):
            del self.tables[key]
            self.waiting.discard(key)
            self._indexes = {}


def _taken(table: Table, rows: Sequence[int]) -> Rows:
    columns = []
    for entries, indices in (table.stored(name).entries() for name in table.names):
        places = rows if indices is None else indices.take(rows).tolist()
        columns.append(map(entries.__getitem__, places))
    return Rows(zip(*columns, strict=True))


def _copy(column: Column) -> Column:
    """Return a column that shares nothing with a frame or a list that its owner may change."""
    from zoglog.tables.columns import IndexedColumn, ListColumn

    entries, indices = column.entries()
    return ListColumn(list(entries)) if indices is None else IndexedColumn(list(entries), indices)


def _is_plain(cells: Any) -> bool:
    kinds = set(map(type, cells))
    if Decimal in kinds and not all(abs(c.adjusted()) < 100 for c in cells if type(c) is Decimal):
        return False
    try:
        "".join(cells if kinds == {str} else [c for c in cells if type(c) is str]).encode()
    except UnicodeEncodeError:
        return False
    return kinds <= _CELL_TYPES

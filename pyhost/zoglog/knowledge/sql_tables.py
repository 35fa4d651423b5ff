"""A knowledge base's facts as the tables of one job in SQL."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.knowledge.program import Program
from zoglog.tables.coding import Coded, Symbols, coded, repeats
from zoglog.tables.columns import Column, IndexedColumn, ListColumn
from zoglog.tables.workspace import Workspace

__all__ = ["CodedTable", "SqlTables"]


class CodedTable:
    """A table whose columns are coded when they are first used.

    Attributes:
        name: What it is to the user.
        count: The number of its rows.
        arrays: What SQL may read so far, by the names that ``sql/lookups.pl`` describes.
    """

    def __init__(
        self,
        name: str,
        count: int,
        columns: Callable[[], Sequence[Column]],
        code: Callable[[Column], Coded],
    ) -> None:
        self.name, self.count = name, count
        self.arrays: dict[str, NDArray[Any]] = {}
        self._columns, self._code = cache(columns), code
        self._coded: dict[int, Coded] = {}

    def __getitem__(self, index: int) -> Coded:
        """Return a column, counted from 0."""
        if index not in self._coded:
            self._coded[index] = column = self._code(self._columns()[index])
            self.arrays[f"v{index + 1}"] = column.values
            if column.tags is not None:
                self.arrays[f"k{index + 1}"] = column.tags
        return self._coded[index]

    def key(self, places: Sequence[int]) -> list[float]:
        """Say how nearly the columns at these places, counted from 1, are a key."""
        marks, share, mean, most = repeats([self[place - 1].values for place in places])
        if marks is not None:
            self.arrays["_".join(["d", *map(str, places)])] = marks
        return [share, mean, most]


class SqlTables:
    """The tables that a job reads, whose atoms are numbered alike.

    Attributes:
        symbols: The numbers of the atoms.
        tables: The tables, by number.
    """

    def __init__(self, program: Program) -> None:
        self._program, self.symbols = program, Symbols()
        exact = program.call("program/decimals", "exact_base")
        self._code = partial(coded, symbols=self.symbols, exact=exact)
        self.tables: list[CodedTable] = []
        self._beside: set[int] = set()

    def add(self, name: str, count: int, columns: Sequence[Column]) -> CodedTable:
        """Add a table that is no part of the base."""
        self.tables.append(CodedTable(name, count, lambda: columns, self._code))
        return self.tables[-1]

    def columns(self, predicate: Sequence[Any]) -> CodedTable:
        """Add the facts of ``[Module, Name, Arity]``."""
        ask = partial(self._program.call, "host/api/sql")
        stamp, count = ask("facts_state", *predicate)
        name = f"{predicate[1]}/{predicate[2]}"
        if stamp.name == "table":
            table = self._program.held.tables[stamp.args[0]]
            return self.add(name, count, list(map(table.stored, table.names)))

        def fetched() -> list[Column]:
            edits = ask("fact_edits", *predicate)
            if edits and (table := self._program.held.tables.get(edits[0])):
                columns = enumerate(map(table.stored, table.names))
                return [_edited(column, index, *edits[1:]) for index, column in columns]
            return list(map(ListColumn, ask("fact_columns", *predicate)))

        self.tables.append(CodedTable(name, count, fetched, self._code))
        return self.tables[-1]

    def are_same(self, given: int, number: int, place: int) -> bool:
        """Tell whether a column of table 0 is one of another table, both counted from 1."""
        ours, theirs = self.tables[0][given - 1], self.tables[number][place - 1]
        is_same = ours.tags is None and ours[2:] == theirs[2:] and ours.kinds != ["other"]
        if is_same := is_same and np.array_equal(ours.values, theirs.values):
            self._beside.add(number)
        return is_same

    def share(self, workspace: Workspace) -> None:
        """Let SQL read what has been used of each table."""
        for number, table in enumerate(self.tables):
            arrays = {"r": np.arange(table.count, dtype=np.int32), **table.arrays}
            for other in self._beside if number == 0 else ():
                arrays |= {f"t{other}_{name}": a for name, a in self.tables[other].arrays.items()}
            workspace.add(f"t{number}", arrays)


def _edited(
    column: Column, index: int, places: list[int] | str, before: list[Any], after: list[Any]
) -> Column:
    """Return the column at `index` of a table, after the changes that ``fact_edits/5`` gives."""
    entries, indices = column.entries()
    every = np.arange(len(entries) + len(before) + len(after), dtype=np.int32)
    own, first, last = np.split(every, [len(entries), len(entries) + len(before)])
    kept = own if indices is None else indices
    rows = np.concatenate([first, kept if places == "all" else kept.take(np.array(places)), last])
    return IndexedColumn([*entries, *(row[index] for row in before + after)], rows)

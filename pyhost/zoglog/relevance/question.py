"""A table as integers, which is all that a determination depends on."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import choice, number
from zoglog.errors import InputError
from zoglog.ranges import Bins, column_cuts, in_ranges
from zoglog.tables import Table

Nulls = Literal["equal", "distinct", "ignore"]
Indices = NDArray[np.intp]


class Coded:
    """A table's cells as codes below its number of rows. Two cells agree if their codes do."""

    def __init__(self, table: Table, nulls: Nulls, bins: Bins = 0) -> None:
        self.table = table = in_ranges(table, column_cuts(table, bins))
        self.nulls = choice("nulls", nulls, get_args(Nulls))
        self.names = table.names
        self.index = {name: index for index, name in enumerate(table.names)}
        self.codes = np.empty((len(table.names), len(table)), np.int32)
        self.known: list[int] = []  # for each column, the first code of a missing cell
        for row, name in zip(self.codes, table.names, strict=True):
            row[:], levels = table.codes(name)
            gaps = np.flatnonzero(row < 0)
            row[gaps] = len(levels) + (0 if nulls == "equal" else np.arange(len(gaps)))
            self.known.append(len(levels))


class Question:
    """What determines this column, with so many exceptions allowed?"""

    def __init__(self, coded: Coded, target: str, max_error: float) -> None:
        self.max_error = number("max_error", max_error, 0, 1)
        if max_error == 1:
            raise InputError("max_error must be below 1, or every row could be an exception.")
        self.coded = coded
        self.target = target
        self.index = coded.index[target]
        self.candidates = len(coded.names) - 1  # the columns that an answer was chosen from

    @property
    def target_codes(self) -> NDArray[np.int32]:
        """The target's code in every row of the table."""
        codes: NDArray[np.int32] = self.coded.codes[self.index]
        return codes

    @property
    def rows(self) -> Indices:
        """The rows that count."""
        if self.coded.nulls == "ignore":
            return np.flatnonzero(self.target_codes < self.coded.known[self.index])
        return np.arange(len(self.target_codes))

    @cached_property
    def budget(self) -> int:
        """The number of exceptions allowed."""
        return int(self.max_error * len(self.rows) + 1e-9)  # 0.29 * 100 is just below 29

    @cached_property
    def frequencies(self) -> tuple[NDArray[np.float64], Indices]:
        """The distinct shares that the target's values have, and how many values have each."""
        counts = np.bincount(self.target_codes[self.rows])
        distinct, values = np.unique(counts[counts > 0], return_counts=True)
        return distinct / max(counts.sum(), 1), values

    def groups(self, names: Iterable[str]) -> tuple[Indices, Indices]:
        """Group the rows that count by these columns. Return each row's group, and the sizes."""
        rows = self.rows
        keys, bound = np.zeros(len(rows), np.int64), 1
        for name in names:
            codes = self.coded.codes[self.coded.index[name]].take(rows)
            levels = int(codes.max(initial=0)) + 1
            if bound * levels >= 2**63:
                keys, bound = np.unique(keys, return_inverse=True)[1], len(rows)
            keys, bound = keys * levels + codes, bound * levels
        if bound > 4 * len(rows):
            return np.unique(keys, return_inverse=True, return_counts=True)[1:]
        sizes = np.bincount(keys)
        return (np.cumsum(sizes > 0) - 1)[keys], sizes[sizes > 0]

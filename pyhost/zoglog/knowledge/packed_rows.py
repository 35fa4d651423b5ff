"""Rows from the masks that ``prolog/zoglog/host/api/closure_rows.pl`` sends."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.tables.indexed import IndexedRows

__all__ = ["Symbols"]


class Symbols:
    """A closure's values in standard order, given with their numbers in its masks."""

    def __init__(self, values: list[Any], numbers: list[int]) -> None:
        self._values = np.fromiter(values, object, len(values))
        self._ranks = np.zeros(max(numbers) + 1, np.int32)
        self._ranks[numbers] = np.arange(len(numbers))

    def rows(self, arity: int, column: int, texts: list[str]) -> IndexedRows:
        """Return the sorted rows, emptying `texts`. `column` is packed, from 1."""
        tables = (self._ranks[_numbers(texts.pop(), arity, column)] for _ in range(len(texts)))
        return IndexedRows([self._values] * arity, tables)


def _numbers(text: str, arity: int, column: int) -> NDArray[np.int64]:
    """Return the numbers of the values, as arguments x facts."""
    groups = np.fromstring(text, np.int64, sep=" ").reshape(-1, arity + bool(column))
    if not column:
        return groups.T
    words = np.ascontiguousarray(groups[:, -1], "<u8")
    bits = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))
    group = bits >> 6
    return np.insert(groups[group, :-2].T, column - 1, groups[group, -2] + (bits & 63), axis=0)

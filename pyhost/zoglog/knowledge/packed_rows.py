"""Rows from the masks that ``prolog/zoglog/host/api/closure_rows.pl`` sends."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Symbols"]

_CHUNK = 16_384


class Symbols:
    """A closure's values in standard order, given with their numbers in its masks."""

    def __init__(self, values: list[Any], numbers: list[int]) -> None:
        self._values = np.fromiter(values, object, len(values))
        self._ranks = np.zeros(max(numbers) + 1, np.int32)
        self._ranks[numbers] = np.arange(len(numbers))

    def rows(
        self, arity: int, column: int, texts: list[str]
    ) -> Iterator[Iterator[tuple[Any, ...]]]:
        """Yield the sorted rows in chunks, emptying `texts`. `column` is packed, from 1."""
        tables = (self._ranks[_numbers(texts.pop(), arity, column)] for _ in range(len(texts)))
        for table in _sorted(tables, (len(self._values),) * arity):
            yield zip(*self._values[table].tolist(), strict=True)


def _numbers(text: str, arity: int, column: int) -> NDArray[np.int64]:
    """Return the numbers of the values, as arguments x facts."""
    groups = np.fromstring(text, np.int64, sep=" ").reshape(-1, arity + bool(column))
    if not column:
        return groups.T
    words = np.ascontiguousarray(groups[:, -1], "<u8")
    bits = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))
    group = bits >> 6
    return np.insert(groups[group, :-2].T, column - 1, groups[group, -2] + (bits & 63), axis=0)


def _sorted(tables: Iterator[NDArray[Any]], shape: tuple[int, ...]) -> Iterator[NDArray[Any]]:
    if math.prod(shape) < 2**63:  # so a row is one integer, which sorts several times faster
        keys = np.concatenate([np.ravel_multi_index(tuple(table), shape) for table in tables])
        keys.sort()
        for start in range(0, len(keys), _CHUNK):
            yield np.array(np.unravel_index(keys[start : start + _CHUNK], shape))
    else:
        whole = np.concatenate(list(tables), axis=1)
        yield whole[:, np.lexsort(whole[::-1])]

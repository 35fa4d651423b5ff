"""Rows from the masks that ``prolog/zoglog/forward/export.pl`` sends."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["unpacked"]

_CHUNK = 65_536


def unpacked(
    arity: int, column: int, values: list[Any], numbers: list[int], texts: list[str]
) -> Iterator[Iterator[tuple[Any, ...]]]:
    """Yield the rows in chunks, in the order of `values`. `column` is the packed one, from 1."""
    ranks = np.zeros(max(numbers) + 1, np.int32)
    ranks[numbers] = np.arange(len(numbers))
    objects = np.fromiter(values, object, len(values))
    chunks = []
    while texts:
        chunks.append(ranks[_numbers(texts.pop(), arity, column)])
    table = np.concatenate(chunks, axis=1)
    del chunks
    table = table[:, _order(table, len(values))]
    for start in range(0, table.shape[1], _CHUNK):
        yield zip(*objects[table[:, start : start + _CHUNK]].tolist(), strict=True)


def _numbers(text: str, arity: int, column: int) -> NDArray[np.int64]:
    """Return the numbers of the values, as arguments x facts."""
    groups = np.fromstring(text, np.int64, sep=" ").reshape(-1, arity + bool(column))
    if not column:
        return groups.T
    words = np.ascontiguousarray(groups[:, -1], "<u8")
    bits = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))
    group = bits >> 6
    return np.insert(groups[group, :-2].T, column - 1, groups[group, -2] + (bits & 63), axis=0)


def _order(table: NDArray[np.int32], count: int) -> NDArray[np.intp]:
    if count ** len(table) >= 2**63:
        return np.lexsort(table[::-1])
    return np.argsort(np.ravel_multi_index(tuple(table), (count,) * len(table)))

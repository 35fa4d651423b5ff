"""A large text whose every line is one whole row, split into its distinct cells.

No string is made for a cell that repeats an earlier one, and the text is read a block at a time.
That is several times quicker than a CSV reader's strings, and needs little memory.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.tables.raw import RawColumn

__all__ = ["regular_columns"]

_BLOCK = 1 << 23
_LONGEST = 48  # bytes; longer cells are compared as strings
_SLOT_BITS = 19
_MASKS = np.array([256**size - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Cells:
    """One column so far."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.indices: list[NDArray[np.int32]] = []
        self._places: dict[str, int] = {}

    def add(self, texts: list[str], indices: NDArray[Any], is_varied: bool) -> None:
        if is_varied:  # numbering the distinct cells pays only where they repeat
            places = np.arange(len(self.texts), len(self.texts) + len(texts), dtype=np.int32)
            self.texts += texts
        else:
            new = [text for text in dict.fromkeys(texts) if text not in self._places]
            self._places.update(zip(new, range(len(self.texts), 2**31), strict=False))
            self.texts += new
            places = np.fromiter(map(self._places.__getitem__, texts), np.int32, len(texts))
        self.indices.append(places.take(indices))


def regular_columns(text: str, start: int, separator: str, width: int) -> list[RawColumn] | None:
    """Split the lines from `start` on, or return None if any needs the csv module's care."""
    columns = [_Cells() for _ in range(width)]
    for block in _blocks(text, start):
        content = block.encode() + bytes(_LONGEST + 8)
        if "\0" in block or (ends := _cell_ends(block, content, separator, width)) is None:
            return None
        starts = np.append(0, ends[:-1] + 1).reshape(-1, width).T.copy()
        sizes = ends.reshape(-1, width).T - starts
        for column, own, size in zip(columns, starts, sizes, strict=True):
            firsts = _first_alike(content, own, size)
            is_first = firsts == np.arange(len(firsts))
            texts = _texts(content, own[is_first], size[is_first], '"' in block)
            is_varied = 2 * len(texts) > len(own) and size.max() <= _LONGEST
            column.add(texts, (is_first.cumsum() - 1).take(firsts), is_varied)
    raws: list[RawColumn] = []
    is_blank: Any = np.True_
    while columns:
        column = columns.pop(0)
        raws.append(RawColumn(column.texts, indices := np.concatenate(column.indices)))
        if is_blank.any():
            is_empty = (
                not all(raws[-1].cells) and np.array([not c for c in raws[-1].cells])[indices]
            )
            is_blank = is_blank & is_empty
    return None if is_blank.any() else raws


def _blocks(text: str, start: int) -> Iterator[str]:
    stop = len(text)
    while text[stop - 1] == "\n":
        stop -= 1
    while start < stop:
        end = text.find("\n", start + _BLOCK, stop)
        yield text[start : stop if end < 0 else end] + "\n"
        start = stop if end < 0 else end + 1


def _cell_ends(block: str, content: bytes, separator: str, width: int) -> NDArray[Any] | None:
    codes = np.frombuffer(content, np.uint8)
    is_end = (codes == ord(separator)) | (codes == ord("\n"))
    if '"' in block:
        if not _is_quoted_plainly(block, separator):
            return None
        is_end &= ~np.logical_xor.accumulate(codes == ord('"'))
    ends = np.flatnonzero(is_end)
    if len(ends) != width * block.count("\n"):
        return None
    return ends if (codes[ends[width - 1 :: width]] == ord("\n")).all() else None


def _is_quoted_plainly(block: str, separator: str) -> bool:
    """Tell whether each quote encloses a whole cell of one line."""
    inside = f"[^\\n{re.escape(separator)}]"
    return '"' not in re.sub(f'"(?<!{inside}")(?:[^"\\n]|"")*+"(?!{inside})', "", block)


def _first_alike(content: bytes, starts: NDArray[Any], sizes: NDArray[Any]) -> NDArray[Any]:
    """Return for each cell an equal one that is no later: mostly the first, and at worst itself."""
    firsts, rows = np.arange(len(starts)), np.arange(len(starts))
    if (longest := int(sizes.max())) > _LONGEST:
        return firsts
    everywhere: NDArray[Any] = np.ndarray(len(content) - 7, "<u8", content, strides=1)
    words = [
        everywhere[starts + at] & _MASKS.take(sizes - at, mode="clip")
        for at in range(0, max(longest, 1), 8)
    ]
    keys = np.zeros(len(rows), np.uint64)
    for word in words:
        keys = (keys ^ word ^ keys >> np.uint64(32)) * _MIXER
    slots, table = keys >> np.uint64(64 - _SLOT_BITS), np.empty(1 << _SLOT_BITS, np.int32)
    for _ in range(3):  # each round settles the first of the cells that share a slot
        own = slots.take(rows).astype(np.intp)
        table[own[::-1]] = rows[::-1]
        found = table.take(own)
        is_equal = np.logical_and.reduce([word.take(found) == word.take(rows) for word in words])
        firsts[rows[is_equal]] = found[is_equal]
        if not len(rows := rows[~is_equal]):
            break
    return firsts


def _texts(content: bytes, starts: NDArray[Any], sizes: NDArray[Any], quotes: bool) -> list[str]:
    ends = (sizes + 1).cumsum()
    places = np.arange(ends[-1]) + np.repeat(starts + sizes + 1 - ends, sizes + 1)
    codes = np.frombuffer(content, np.uint8).take(places)
    codes[ends - 1] = ord("\n")
    texts = codes[:-1].tobytes().decode().split("\n")
    return [t[1:-1].replace('""', '"') if t[:1] == '"' else t for t in texts] if quotes else texts

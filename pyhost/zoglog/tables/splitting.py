"""A large text whose every line is one whole row, split into its distinct cells.

No string is made for a cell that repeats an earlier one, and the text is read a block at a time.
That is several times quicker than a CSV reader's strings, and needs little memory.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.tables.numbering import Numbering
from zoglog.tables.raw import RawColumn

__all__ = ["regular_columns"]

_BLOCK = 1 << 20
_LONGEST = 96  # bytes; a longer cell is numbered by a dict
_LONG = 0xFF  # which starts no text
_MASKS = (np.tri(_LONGEST + 1, _LONGEST, -1, np.uint8) * np.uint8(0xFF)).view("<u8")
_FACTORS = np.full(_LONGEST // 4, 0xD1342543DE82EF95, np.uint64).cumprod()


class _Cells:
    """One column so far. A cell is its bytes, padded with zeros to a whole number of words."""

    def __init__(self) -> None:
        self._numbering = Numbering("S8")
        self._long: dict[bytes, int] = {}
        self._indices: list[NDArray[np.int32]] = []

    def add(self, content: bytes, starts: NDArray[Any], sizes: NDArray[Any]) -> None:
        long = np.flatnonzero(sizes > _LONGEST)
        spans = zip(starts[long].tolist(), sizes[long].tolist(), strict=True)
        places = [self._long.setdefault(content[at : at + n], len(self._long)) for at, n in spans]
        sizes[long] = 0
        width = (int(sizes.max()) + 7) // 8 or 1
        everywhere: Any = np.ndarray(len(content) - _LONGEST, f"S{8 * width}", content, strides=1)
        cells = everywhere[starts]
        words = cells.view("<u8").reshape(-1, width)
        words &= _MASKS[:, :width].take(sizes, axis=0)
        words[long, 0] = np.array(places, np.uint64) << 8 | _LONG
        hashes = np.einsum("ij,j->i", words.view("<u4"), _FACTORS[: 2 * width])
        self._indices.append(self._numbering.numbers(cells, hashes))

    def raw(self) -> tuple[RawColumn, NDArray[np.int32]]:
        cells = self._numbering.items
        lines = np.full((len(cells), cells.itemsize + 1), ord("\n"), np.uint8)
        lines[:, :-1] = cells.view(np.uint8).reshape(len(cells), -1)
        lines[long := np.flatnonzero(lines[:, 0] == _LONG), :-1] = 0
        text = lines.tobytes().translate(None, b"\0").decode()
        texts = text.split("\n")[:-1]
        for place, cell in zip(long.tolist(), self._long, strict=True):
            texts[place] = cell.decode()
        if '"' in text or self._long:
            texts = [each[1:-1].replace('""', '"') if each[:1] == '"' else each for each in texts]
        return RawColumn(texts, indices := np.concatenate(self._indices)), indices


def regular_columns(text: str, start: int, separator: str, width: int) -> list[RawColumn] | None:
    """Split the lines from `start` on, or return None if any needs the csv module's care."""
    columns = [_Cells() for _ in range(width)]
    for block in _blocks(text, start, _BLOCK * max(1, min(width // 4, 8))):
        content = block.encode() + bytes(_LONGEST)
        if "\0" in block or (ends := _cell_ends(block, content, separator, width)) is None:
            return None
        starts = np.append(0, ends[:-1] + 1).reshape(-1, width).T.copy()
        sizes = ends.reshape(-1, width).T - starts
        for column, own, size in zip(columns, starts, sizes, strict=True):
            column.add(content, own, size)
    raws: list[RawColumn] = []
    is_blank: Any = np.True_
    while columns:
        raw, indices = columns.pop(0).raw()
        raws.append(raw)
        if is_blank.any():
            is_blank &= not all(raw.cells) and np.array([not each for each in raw.cells])[indices]
    return None if is_blank.any() else raws


def _blocks(text: str, start: int, size: int) -> Iterator[str]:
    stop = len(text)
    while text[stop - 1] == "\n":
        stop -= 1
    while start < stop:
        end = text.find("\n", start + size, stop)
        yield text[start : stop if end < 0 else end] + "\n"
        start = stop if end < 0 else end + 1


def _cell_ends(block: str, content: bytes, separator: str, width: int) -> NDArray[Any] | None:
    codes = np.frombuffer(content, np.uint8)
    is_end = codes == ord("\n")
    lines = np.count_nonzero(is_end)
    is_end |= codes == ord(separator)
    if '"' in block:
        if not _is_quoted_plainly(block, separator):
            return None
        is_end &= ~np.logical_xor.accumulate(codes == ord('"'))
    ends = np.flatnonzero(is_end)
    if len(ends) != width * lines:
        return None
    return ends if (codes[ends[width - 1 :: width]] == ord("\n")).all() else None


def _is_quoted_plainly(block: str, separator: str) -> bool:
    """Tell whether each quote encloses a whole cell of one line."""
    inside = f"[^\\n{re.escape(separator)}]"
    return '"' not in re.sub(f'"(?<!{inside}")(?:[^"\\n]|"")*+"(?!{inside})', "", block)

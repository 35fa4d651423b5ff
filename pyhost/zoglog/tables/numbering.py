"""A hash table in numpy, which numbers a million items several times faster than a dict."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Numbering"]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK = 1 << 15  # items at a time, so that the arrays stay in the processor's cache


class Numbering:
    """Numbers items from 0, in order of first use. A collision takes the next slot.

    Attributes:
        count: The number of distinct items so far.
    """

    def __init__(self, dtype: Any) -> None:
        self.count = 0
        self._items: NDArray[Any] = np.zeros(0, dtype)
        self._hashes = np.zeros(0, np.uint32)
        self._slots = np.full(2, -1, np.int32)

    @property
    def items(self) -> NDArray[Any]:
        """The distinct items, by number."""
        return self._items[: self.count]

    def numbers(self, items: NDArray[Any], hashes: NDArray[Any]) -> NDArray[np.int32]:
        """Return the number of each item. Equal items must have equal hashes, of 64 bits."""
        hashes = hashes.view(np.uint64)
        mixed = ((hashes ^ hashes >> 32) * _MIXER >> 32).astype(np.uint32)
        self._reserve(self.count + len(items), np.promote_types(self._items.dtype, items.dtype))
        numbers = np.empty(len(items), np.int32)
        for start in range(0, len(items), _BLOCK):
            block = slice(start, start + _BLOCK)
            numbers[block] = self._add(items[block], mixed[block])
        return numbers

    def _add(self, items: NDArray[Any], hashes: NDArray[np.uint32]) -> NDArray[Any]:
        """Store all the items after the known ones, and keep those that find no earlier equal."""
        start, stop = self.count, self.count + len(items)
        self._items[start:stop], self._hashes[start:stop] = items, hashes
        slots = self._settled(start, stop)
        found = self._slots.take(slots)
        if len(new := np.flatnonzero(found == np.arange(start, stop))) not in (0, len(items)):
            self._slots[slots.take(new)] = np.arange(start, start + len(new))
            self._items[start : start + len(new)] = items.take(new)
            self._hashes[start : start + len(new)] = hashes.take(new)
            found = self._slots.take(slots)
        self.count += len(new)
        return found

    def _settled(self, start: int, stop: int) -> NDArray[np.intp]:
        """Return the slot of each of these stored items. The first of its kind takes a free one."""
        slots, items, mask = self._slots, self._items, len(self._slots) - 1
        rows, hashes = np.arange(start, stop), self._hashes[start:stop]
        at = settled = hashes.astype(np.intp) & mask
        while len(rows):
            found = slots.take(at)
            if len(free := np.flatnonzero(found < 0)[::-1]):
                taken = at.take(free)
                slots[taken] = rows.take(free)
                found[free] = slots.take(taken)
            differs = self._hashes.take(found) != hashes
            alike = np.flatnonzero(~differs & (found != rows))
            differs[alike] = items.take(found.take(alike)) != items.take(rows.take(alike))
            left = np.flatnonzero(differs)
            rows, hashes, at = rows.take(left), hashes.take(left), at.take(left) + 1 & mask
            settled[rows - start] = at
        return settled

    def _reserve(self, size: int, dtype: Any) -> None:
        if size > len(self._items) or dtype != self._items.dtype:
            room = 2 * size if dtype.hasobject else 4 * size  # unwritten bytes take no memory
            items, hashes = np.empty(room, dtype), np.empty(room, np.uint32)
            items[: self.count], hashes[: self.count] = self.items, self._hashes[: self.count]
            self._items, self._hashes = items, hashes
        if 2 * size > len(self._slots):
            self._slots = np.full(4 << size.bit_length(), -1, np.int32)
            for start in range(0, self.count, _BLOCK):
                self._settled(start, min(start + _BLOCK, self.count))

"""The reasons of rows that SQL has decided. ``sql/wordings.pl`` says why one example will do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.bridge.wire import Rows
from zoglog.knowledge.batching import Deadline
from zoglog.knowledge.program import Program
from zoglog.knowledge.shapes import Cells
from zoglog.tables.coding import KINDS

__all__ = ["Wordings"]

_FLOAT, _ATOM, _MISSING, _OTHER = map(KINDS.index, ("float", "atom", "missing", "other"))
_AS_THEY_ARE = {
    "-(words,'$leaf'(0))": re.compile(r"[^_]*+|(?:[^\d\0]*+\d[^\0]*+\0)*+"),
    "-(term,'$leaf'(0))": re.compile(r"(?:[a-z][a-z_]*+\d\w*+\0)*+", re.ASCII),
}
"""For a slot that is one atom, the ids that it shows unchanged. Each ends with a NUL."""

_Sort = tuple[Any, str, tuple[str, ...], list[Any]]


class Wordings:
    """Words the rows of one job."""

    def __init__(self, program: Program, deadline: Deadline) -> None:
        self._program, self._deadline = program, deadline

    def sorts(
        self, cells: Cells, outline: str, leaves: list[Any], sides: list[list[int]]
    ) -> Iterator[_Sort]:
        """Yield the rows, kind, wording and slots of each wording that the rows of a case have."""
        labels = _labels(len(cells.places), _differences(cells, leaves, sides))
        firsts = np.unique(labels, return_index=True)[1]
        examples = [
            self._example(cells.take(firsts[at : at + 1]), leaves) for at in range(len(firsts))
        ]
        found = iter(self._call("example_wordings", outline, [e[1] for e in examples if e]))
        alike: dict[Any, list[int]] = defaultdict(list)
        for label, example in enumerate(examples):
            if example and (wording := next(found)):
                kind, texts, slots = wording
                shown = tuple((text, tuple(places)) for text, places in slots)
                tags = tuple(example[0][place] for _, places in shown for place in places)
                alike[kind, tuple(texts), shown, tags].append(label)
        for (kind, texts, shown, _), same in alike.items():
            rows = np.flatnonzero(np.isin(labels, same))
            own = cells.take(rows)
            slots = {
                (text, places): self._texts(own, text, [leaves[at] for at in places])
                for text, places in set(shown)
            }
            yield rows, kind, texts, list(map(slots.__getitem__, shown))

    def _example(self, cells: Cells, leaves: list[Any]) -> tuple[list[int], list[Any]] | None:
        """Return a row's tags and values, if Prolog can be sent them as they are."""
        tags = [int(cells.numbers(leaf[0])[0]) for leaf in leaves]
        varying = {tag for tag, leaf in zip(tags, leaves, strict=True) if _varies(leaf)}
        if _OTHER in varying or (cells.is_exact and _FLOAT in varying):
            return None
        return tags, [cells.leaf_values(leaf)[0] for leaf in leaves]

    def _texts(self, cells: Cells, slot: str, leaves: list[Any]) -> NDArray[Any]:
        """Return a slot's texts. Prolog words each distinct value once, but for plain names."""
        if slot in _AS_THEY_ARE:
            tag, cell, _ = leaves[0]
            if type(cell) is list and cells.take(slice(1)).numbers(tag)[0] == _ATOM:
                names = cells.symbols.atoms(cells.numbers(cell).astype(np.intp))
                if _AS_THEY_ARE[slot].fullmatch("\0".join([*names.tolist(), ""])):
                    return names
        parts = (cells.numbers(part) for leaf in leaves for part in leaf[1:] if type(part) is list)
        labels = _labels(len(cells.places), parts)
        firsts = np.empty(labels.max() + 1, np.intp)
        firsts[labels] = np.arange(len(labels))
        values = list(zip(*map(cells.take(firsts).leaf_values, leaves), strict=True)) or [()]
        texts = self._call("filled_slot", slot, Rows(values))
        return np.fromiter(texts, object, len(texts)).take(labels)

    def _call(self, name: str, *arguments: object) -> Any:
        return self._program.call("host/api/sql", name, *arguments, timeout=self._deadline.left())


def _varies(leaf: list[Any]) -> bool:
    return list in map(type, leaf)


def _differences(cells: Cells, leaves: list[Any], sides: list[list[int]]) -> Iterator[NDArray[Any]]:
    """Yield the columns on which a row's wording may depend."""
    tags = [cells.numbers(tag) for tag, _, _ in leaves]
    values = [cells.numbers(cell) / cells.numbers(bottom) for _, cell, bottom in leaves]
    numbers, atoms = [tag <= _FLOAT for tag in tags], [tag == _ATOM for tag in tags]
    yield from (tag for tag, leaf in zip(tags, leaves, strict=True) if type(leaf[0]) is list)
    for alike in (numbers, atoms):
        places = [at for at, some in enumerate(alike) if some.any()]
        for one, other in combinations(places, 2):
            if _varies(leaves[one]) or _varies(leaves[other]):
                yield (values[one] == values[other]) & alike[one] & alike[other]
    for one, other in sides:
        gap = abs(values[one] - values[other])
        if (is_close := numbers[one] & numbers[other] & (gap > 0) & (gap < 1)).any():
            yield from (is_close, values[one] * is_close, values[other] * is_close)


def _labels(count: int, columns: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """Number the rows from 0, so that those which agree in all the columns have one number."""
    labels, size = np.zeros(count, np.int64), 1
    for column in columns:
        if column.min() != column.max():
            own = column if column.dtype == bool else np.unique(column, return_inverse=True)[1]
            labels, size = labels * (int(own.max()) + 1) + own, size * (int(own.max()) + 1)
            if size > 2**31:
                labels = np.unique(labels, return_inverse=True)[1]
                size = int(labels.max()) + 1
    if size > 4 * count:
        return np.unique(labels, return_inverse=True)[1]
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]

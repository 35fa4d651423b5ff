"""Results in columns: what each way of deciding a table's rows hands to an `Audit`."""

import re
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

__all__ = ["Collector", "Group", "gathered", "plain_list"]


class Group(NamedTuple):
    """Rows with one kind of result. A reason is kept as the texts that fill the kind's wording.

    Each column is a list or a numpy array, with an item for each of `rows`.

    Attributes:
        kind: The reason without its values. Groups with the same `kind` and `holds` are one kind.
            If it is empty, they must have the same `wording`.
        holds: None for rows that raised an error.
        wording: The texts before, between and after the slots.
        rows: The rows, counted from 0, in ascending order.
        slots: A column of texts for each slot.
        outputs: A column for each variable of the answer, or none if the goal does not hold.
    """

    kind: str
    holds: bool | None
    wording: tuple[str, ...]
    rows: Sequence[int]
    slots: Sequence[Sequence[str]] = ()
    outputs: Sequence[Sequence[Any]] = ()

    def reasons(self, part: slice) -> Iterable[str]:
        """Return the reasons of a part of the group's rows."""
        if not self.slots:
            return repeat(self.wording[0])
        pieces: list[Iterable[str]] = [repeat(self.wording[0])]
        for slot, text in zip(self.slots, self.wording[1:], strict=True):
            pieces += [plain_list(slot[part]), repeat(text)]
        return map("".join, zip(*pieces, strict=False))


def plain_list(column: Sequence[Any]) -> Sequence[Any]:
    """Return a column with Python's own values in it."""
    return column.tolist() if hasattr(column, "tolist") else column


def gathered(
    groups: Iterable[Group], rows: range, values: Callable[[Group, slice], Iterable[Any]]
) -> list[Any]:
    """Return a column for `rows`, from ``values(group, part)``. A row with no value has None."""
    column: list[Any] = [None] * len(rows)
    for group in groups:
        part = slice(bisect_left(group.rows, rows.start), bisect_left(group.rows, rows.stop))
        if part.start < part.stop:
            places = _shifted(group.rows[part], -rows.start)
            deque(map(column.__setitem__, places, values(group, part)), maxlen=0)
    return column


def _shifted(rows: Any, by: int) -> Iterable[int]:
    return (rows + by).tolist() if hasattr(rows, "dtype") else map(by.__add__, rows)


class Collector:
    """Makes groups of rows that come one at a time, in ascending order."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, Group] = {}

    def add(
        self,
        row: int,
        kind: tuple[str, bool | None, tuple[str, ...]],
        texts: Sequence[str] = (),
        outputs: Sequence[Any] = (),
    ) -> None:
        """Add a row to the group whose `kind`, `holds` and `wording` are given."""
        group: Any = self._groups.get(kind)
        if group is None:
            columns: list[list[list[Any]]] = [[[] for _ in each] for each in (texts, outputs)]
            group = self._groups[kind] = Group(*kind, array("i"), *columns)
        group.rows.append(row)
        deque(map(list.append, group.slots, texts), maxlen=0)
        deque(map(list.append, group.outputs, outputs), maxlen=0)

    def add_error(self, row: int, error: Exception) -> None:
        """Add a row that raised an error. Errors are of a kind if only their numbers differ."""
        parts = re.split(r"(\d+)", f"error: {error}")
        self.add(row, ("", None, tuple(parts[::2])), parts[1::2])

    def groups(self) -> list[Group]:
        """Return the groups so far."""
        return list(self._groups.values())

"""The kinds of reason in an audit: which groups of rows make one, and how it reads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from zoglog.knowledge.groups import Group, plain_list
from zoglog.values import label

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = ["Kind", "effect", "ranked", "sentence"]

_GAP = "…"
_SAMPLED_ROWS = 20
_SENTENCE = 5  # spaces; a slot with fewer holds a value


@dataclass(frozen=True)
class Kind:
    """The rows that have one reason, apart from its names and numbers.

    Attributes:
        number: Its place among the kinds, from 1, which is what the ``kind`` column has.
        holds: Whether the goal holds for its rows. None for rows that raised an error.
        count: The number of its rows.
        reason: Their sentence, with ``{Variable}`` or ``…`` for what differs between them.
        example: The first of them, counted from 0.
        effect: In a diff, what became of them: ``12 have another answer, 3 now hold``.
    """

    number: int
    holds: bool | None
    count: int
    reason: str
    example: int
    effect: str
    _rule: Callable[[int], str | None] = field(repr=False, compare=False)

    @cached_property
    def rule(self) -> str | None:
        """The example's general rule, as Prolog text. None for an error, or a side effect."""
        return self._rule(self.example)


def ranked(groups: Iterable[Group], by_result: bool) -> list[list[Group]]:
    """Return the groups of each kind, the commonest kind first."""
    kinds: dict[object, list[Group]] = {}
    for group in groups:
        kinds.setdefault((group.kind or group.wording, by_result and group.holds), []).append(group)
    return sorted(
        kinds.values(),
        key=lambda same: (-sum(len(g.rows) for g in same), min(g.rows[0] for g in same)),
    )


def sentence(groups: list[Group], table: Table, columns: Mapping[str, str]) -> str:
    """Word a kind: in full if its rows share one wording, and otherwise by their shared gist."""
    if len({group.wording for group in groups}) > 1:
        gists = [gist for gist in map(_gist, groups) if gist is not None]
        if len(gists) < len(groups):
            return groups[0].kind.partition("\n")[0]
        groups = gists
    first, *later = groups[0].wording
    return first + "".join(
        _slot(groups, at, table, columns) + text for at, text in enumerate(later)
    )


def _gist(group: Group) -> Group | None:
    """Return a group with only the part of its wording that its kind has, and those slots."""
    gist = group.kind.partition("\n")[0]
    whole, texts = _GAP.join(group.wording), tuple(gist.split(_GAP))
    uncited = re.sub(r" \[[^][]*\]$", "", gist)
    found = re.search(re.escape(uncited), whole, re.IGNORECASE)
    if found is None or whole.count(_GAP) != len(group.slots):
        return None
    start = whole.count(_GAP, 0, found.start())
    return group._replace(wording=texts, slots=group.slots[start : start + len(texts) - 1])


def _slot(groups: list[Group], at: int, table: Table, columns: Mapping[str, str]) -> str:
    """Return a slot's text if it never varies, or else the name of the variable that it is."""
    sample = [
        (int(row), text)
        for group in groups
        for row, text in zip(
            group.rows[:_SAMPLED_ROWS], plain_list(group.slots[at][:_SAMPLED_ROWS]), strict=True
        )
    ]
    first: str = sample[0][1]
    if all(text == first for _, text in sample) and all(
        set(plain_list(group.slots[at][:])) == {first} for group in groups
    ):
        return first
    for variable, column in columns.items():
        cells = table.stored(column)
        if all(label(cells.cell(row)) == text for row, text in sample):
            return f"{{{variable}}}"
    if first.count(" ") < _SENTENCE:
        return _GAP
    return _shared_words({text for group in groups for text in plain_list(group.slots[at][:])})


def _shared_words(sentences: Iterable[str]) -> str:
    """Return the words that a model's sentences share, with a gap for each run of the others."""
    split = [sentence.split(" ") for sentence in sentences]
    words = [same[0] if len(set(same)) == 1 else _GAP for same in zip(*split, strict=False)]
    if len(set(map(len, split))) > 1:
        words = [*takewhile(_GAP.__ne__, words), _GAP]
    return re.sub(f"{_GAP}( {_GAP})+", _GAP, " ".join(words))


def effect(groups: list[Group], held: Sequence[bool | None]) -> str:
    """Say what became of a kind's rows in a diff, given whether each row `held` before."""
    moves = Counter(_move(held[row], group.holds) for group in groups for row in group.rows)
    return ", ".join(f"{count:,} {verbs[count > 1]}" for verbs, count in moves.most_common())


def _move(held: bool | None, holds: bool | None) -> tuple[str, str]:
    """Say what became of one row, and of several."""
    if holds is None:
        return "now raises an error", "now raise an error"
    if held is None:
        return "no longer raises an error", "no longer raise an error"
    if held == holds:
        return "has another answer", "have another answer"
    return ("now holds", "now hold") if holds else ("no longer holds", "no longer hold")

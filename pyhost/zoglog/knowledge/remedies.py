"""Remedies: the smallest changes to facts that would make a goal hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from zoglog.arguments import whole
from zoglog.errors import InputError
from zoglog.knowledge.goals import Goal, checked_text
from zoglog.knowledge.program import Program
from zoglog.terms import Term

__all__ = ["Change", "Changeable", "Remedy", "remedies"]

Changeable = str | Iterable[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Change:
    """One cell with another value, or one fact that is added or removed.

    Attributes:
        predicate: The name of the table or predicate.
        source: Where the fact is recorded, or None for a new fact.
        column: The column's name, or its number from 1 if it has none. None for a whole fact.
        old: The cell's value, or the fact to remove, or None.
        new: The value that it would need, or the fact to add, or None.
        fact: The whole fact, as it is recorded or as it would be added.
    """

    predicate: str
    source: str | None
    column: str | int | None
    old: Any
    new: Any
    fact: Term | str


@dataclass(frozen=True)
class Remedy:
    """Changes that together make a goal hold. ``str(remedy)`` says them in words."""

    text: str
    changes: tuple[Change, ...]

    def __str__(self) -> str:
        return self.text


def remedies(
    program: Program,
    goal: Goal,
    values: dict[str, Any],
    change: Changeable | None,
    limit: int,
    timeout: float | None,
) -> list[Remedy]:
    """Do what `KnowledgeBase.remedies` describes."""
    limit = whole("limit", limit, 1)
    text = checked_text(goal, values)
    allowed = [] if change is None else _declarations(change)
    if change is not None and not allowed:
        raise InputError('change names nothing. Give a table, as in {"person": ["savings"]}.')
    found = program.call(
        "host/api/remedies", "remedy_rows", text, values, allowed, limit, timeout=timeout
    )
    return [Remedy(words, tuple(Change(*row) for row in rows)) for words, rows in found]


def _declarations(change: Changeable) -> list[Term]:
    tables = change if isinstance(change, Mapping) else dict.fromkeys(_listed(change))
    return [
        Term("changeable", checked_text(facts, name="change"), _columns(columns))
        for facts, columns in tables.items()
    ]


def _columns(columns: Any) -> list[Any]:
    if columns is None or columns is True:
        return []
    if not isinstance(columns, Mapping):
        return _listed(columns)
    return [name if to is None else Term("=", name, _range(to)) for name, to in columns.items()]


def _range(values: Any) -> Any:
    if isinstance(values, tuple) and len(values) == 2:
        return Term("between", *values)
    return _listed(values)


def _listed(given: Any) -> list[Any]:
    if isinstance(given, set | frozenset):
        return sorted(given, key=repr)
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]

"""Which view of a knowledge base the running thread or task has."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from zoglog.bridge.blocks import Stack
from zoglog.bridge.cursors import Cursor

__all__ = ["Block", "Scope", "scope_of", "scoped"]


class Block:
    """One ``with kb.transaction()`` or ``with kb.suppose()``.

    Attributes:
        parent: The block that it is inside.
        state: ``open``, and then ``kept`` or ``undone``.
        cursors: The iterators that were made in it, and may have answers to compute.
        held: What other modules keep for as long as it lasts, by name.
    """

    def __init__(self, stack: Stack, parent: "Block | None") -> None:
        self.stack, self.parent = stack, parent
        self.state = "open"
        self.cursors: set[Cursor] = set()
        self.held: dict[str, Any] = {}

    def heir(self) -> "Block | None":
        """Return the block that has this one's changes now, or None if the base has them."""
        if self.state != "kept":
            return self
        return self.parent and self.parent.heir()


class Scope(NamedTuple):
    """The block that requests go to, and the token of a read that spans several of them."""

    block: Block | None = None
    reading: object = None


_OUTSIDE = Scope()
_scopes: ContextVar[Mapping[object, Scope] | None] = ContextVar("zoglog scopes", default=None)


def scope_of(base: object) -> Scope:
    """Return this thread's or task's view of a base."""
    scopes = _scopes.get()
    return scopes.get(base, _OUTSIDE) if scopes else _OUTSIDE


@contextmanager
def scoped(base: object, scope: Scope) -> Iterator[None]:
    """Have that view for a while. It may end in another context than it began in."""
    before = scope_of(base)
    _scopes.set({**(_scopes.get() or {}), base: scope})
    try:
        yield
    finally:
        scopes = {**(_scopes.get() or {}), base: before}
        _scopes.set({key: each for key, each in scopes.items() if each != _OUTSIDE})

"""Whose turn it is to read a knowledge base, and to change it."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import get_ident
from typing import Any

from zoglog.bridge.blocks import Stack
from zoglog.bridge.cursors import Cursor
from zoglog.bridge.engines import Engine
from zoglog.bridge.gate import Absence, Gate, acquire
from zoglog.bridge.scopes import Scope, scope_of, scoped
from zoglog.errors import InputError, LimitError

__all__ = ["OvertakenError", "Turns"]

_SECONDS_FOR_A_BLOCK = 5.0


class Turns:
    """One writer at a time prepares its change unseen, and has the base alone only to commit.

    Attributes:
        cursors: The open iterators, but for those of blocks.
        blocks: The stacks of the blocks that have begun, and that no change has overtaken.
    """

    def __init__(self) -> None:
        self.gate = Gate()
        self.cursors: set[Cursor] = set()
        self.blocks: set[Stack] = set()
        self._lock = threading.Lock()
        self._writer: tuple[int, Stack | None] = (0, None)

    def enter(self, token: object, deadline: float | None) -> None:
        """Begin to read, until the token is taken out of the gate's readers."""
        self.gate.enter(token, scope_of(self).reading, deadline)

    @contextmanager
    def reading(self, deadline: float | None) -> Iterator[None]:
        """Have the requests inside, and those of threads given this scope, see one state."""
        scope, token = scope_of(self), object()
        if scope.reading in self.gate.readers:
            yield
            return
        try:
            self.enter(token, deadline)
            with scoped(self, Scope(None, token)):
                yield
        finally:
            self.gate.readers.pop(token, None)

    @contextmanager
    def writing(self, stack: Stack | None, deadline: float | None) -> Iterator[None]:
        """Be the one writer: this thread, or else the block on that stack."""
        me = get_ident()
        thread, holder = self._writer
        if holder is stack and (stack is not None or thread == me):
            yield
            return
        if thread == me:
            raise InputError(
                "This thread is in the middle of another change to the knowledge base, so this one "
                "would wait for ever. Do not `await` inside `with kb.transaction()`."
            )
        if not self._lock.acquire(blocking=False):
            with self.away(0):
                acquire(self._lock, deadline)
        try:
            self._writer = me, stack
            yield
        finally:
            self._writer = 0, None
            self._lock.release()

    def away(self, seconds: float) -> "_Away":
        """Let changes go on without this thread's requests after so long, which ends them."""
        return _Away(self, seconds)

    def be_alone(self, engine: Engine, stack: Stack | None, changed: Any, kind: str) -> None:
        """Close the gate for the engine's transaction, until its `alone` is closed.

        A ``removal`` cannot be hidden from other blocks. It waits for them a while, and ends them.
        """
        until = time.monotonic() + _SECONDS_FOR_A_BLOCK

        def others() -> set[object]:
            waiting = kind == "removal" and time.monotonic() < until
            return {each for each in self.blocks.copy() if waiting and each is not stack}

        def outlast() -> None:
            with scoped(self, Scope(None, scope_of(self).reading)):
                for cursor in self.cursors.copy():
                    cursor.outlast(changed)

        if engine.alone is None:
            with ExitStack() as held:
                held.enter_context(self.writing(stack, engine.deadline))
                if self.gate.closer != get_ident():
                    with self.away(0):
                        self.gate.close(engine.deadline, outlast, others)
                    held.callback(self.gate.open)
                engine.alone = held.pop_all()
        if changed != "all":
            engine.deadline = None  # a change that was made must not be said to have timed out
        if kind == "removal":
            self.blocks.intersection_update([stack])


class _Away:
    """A class and not a generator, since each call from Prolog to Python makes one."""

    __slots__ = ("absence", "absent", "before", "seconds")

    def __init__(self, turns: Turns, seconds: float) -> None:
        self.absent, self.seconds = turns.gate.absent, seconds
        self.absence = Absence(scope_of(turns).reading, seconds and time.monotonic() + seconds)

    def __enter__(self) -> None:
        me = get_ident()
        self.before = self.absent.get(me)
        self.absent[me] = self.absence

    def __exit__(self, *exception: object) -> None:
        if self.before is None:
            del self.absent[get_ident()]
        else:
            self.absent[get_ident()] = self.before
        if self.seconds and self.absence.overtaken:
            raise OvertakenError(
                "The knowledge base was changed while this goal waited for Python, which took more "
                f"than {self.seconds:g} seconds. Ask again."
            )


class OvertakenError(LimitError):
    """It ends the request, where a function's own exception could be caught in Prolog."""

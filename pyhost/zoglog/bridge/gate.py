"""Keeps the requests that read a knowledge base apart from the instant at which it changes."""

import math
import threading
import time
from collections.abc import Callable
from threading import get_ident

from zoglog.errors import TimeLimitError

__all__ = ["Absence", "Gate", "acquire"]

_POLL = 0.0001
_FIRST_PATIENCE = 0.02


class Absence:
    """A thread has left Prolog in the middle of a request, and is not waited for after `until`.

    Attributes:
        reading: The token of the longer read that its request is part of, if there is one.
        overtaken: A change has been made without waiting for it.
    """

    __slots__ = ("overtaken", "reading", "until")

    def __init__(self, reading: object, until: float) -> None:
        self.reading, self.until, self.overtaken = reading, until, False


def _check(deadline: float | None) -> None:
    if deadline is not None and time.monotonic() >= deadline:
        raise TimeLimitError(
            "The time ran out while waiting for another thread's use of the knowledge base."
        )


def acquire(lock: threading.Lock, deadline: float | None) -> None:
    """Take a lock, or raise `TimeLimitError` at the deadline."""
    while not lock.acquire(timeout=0.05):
        _check(deadline)


class Gate:
    """Any number of readers pass, except while one writer has it closed.

    A reader takes no lock. It puts a token in `readers` and then looks at `closer`, and a writer
    sets `closer` and then looks at `readers`, so one of the two sees the other.

    Attributes:
        readers: The thread of each token that is inside. A token is used again and again, and may
            never be seen outside. But `get_ident` makes a new object for each visit.
        absent: The threads that are in a callback, or are themselves about to make a change.
        closer: The thread that has it closed, or 0.
    """

    def __init__(self) -> None:
        self.readers: dict[object, int] = {}
        self.absent: dict[int, Absence] = {}
        self.closer = 0
        self._open = threading.Event()
        self._open.set()

    def enter(self, token: object, reading: object, deadline: float | None) -> None:
        """Go in, until the token is taken out of `readers`. Who is inside already never waits."""
        me = self.readers[token] = get_ident()
        while self.closer not in (0, me) and reading not in self.readers and me not in self.absent:
            del self.readers[token]
            while not self._open.wait(0.05):
                _check(deadline)
            self.readers[token] = me

    def close(
        self, deadline: float | None, prepare: Callable[[], None], others: Callable[[], set[object]]
    ) -> None:
        """Return with nobody inside. `prepare` is called before it closes, and again after.

        `others` gives what else to wait for, which begins only by passing the gate.

        Long requests are waited for with the gate open. If another begins meanwhile, the gate is
        not kept closed for it either, at first; but for twice as long each time, so a writer
        always gets its turn.
        """
        prepare()
        patience = _FIRST_PATIENCE
        try:
            while True:
                self._open.clear()
                self.closer = get_ident()
                if self._left(None, others, time.monotonic() + patience, deadline):
                    break
                slow = self._inside(others)
                self.open()
                self._left(slow, others, math.inf, deadline)
                patience *= 2
            prepare()
        except BaseException:
            self.open()
            raise

    def open(self) -> None:
        """Let readers in again."""
        self.closer = 0
        self._open.set()

    def _inside(self, others: Callable[[], set[object]]) -> dict[object, int]:
        return self.readers.copy() | dict.fromkeys(others(), 0)

    def _left(
        self,
        tokens: dict[object, int] | None,
        others: Callable[[], set[object]],
        until: float,
        deadline: float | None,
    ) -> bool:
        """Wait for these readers, or for all, to leave. Return False if they have not by then."""
        pause = _POLL
        while inside := self._inside(others):
            now = time.monotonic()
            gone = {thread: each for thread, each in self.absent.copy().items() if each.until < now}
            parts = {each.reading for each in gone.values()}
            if all(
                thread in gone
                or token in parts
                or (tokens is not None and tokens.get(token) is not thread)
                for token, thread in inside.items()
            ):
                if tokens is not None:
                    break
                for thread in gone.keys() & inside.values():
                    gone[thread].overtaken = True
                if all(self.absent.get(thread) is each for thread, each in gone.items()):
                    break
            if now >= until:
                return False
            _check(deadline)
            time.sleep(pause)
            pause = min(2 * pause, 0.002)
        return True

"""A Prolog transaction that stays open while Python runs the body of a ``with`` block.

A transaction is a Prolog goal, so it needs a stack to wait on. A thread lends one: it runs an
engine into the transaction, which calls back, and inside that call the thread runs whatever it is
sent. Prolog's calls to Python are sent the other way, so that a user's functions run in the user's
own thread.
"""

import itertools
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from zoglog.bridge.engines import Engine
from zoglog.bridge.runtime import System

__all__ = ["Stack", "lending"]

_requests = itertools.count(1)


class _Lending(threading.local):
    stack: "Stack | None" = None


lending = _Lending()
"""In a thread that lends its stack, `stack` is that."""


class _StoppedError(Exception):
    """Ends the request that made a callback."""


class Stack:
    """An engine's goals that wait in calls to Python, one on top of another.

    Attributes:
        turn: Held by the thread that is using it.
        waiting: For each such goal, what must be called before one below it can go on.
        floor: How many of those are below a callback or an inner block, and so cannot go on.
    """

    def __init__(self, system: System, engine: Engine, answer: Callable[[str], str]) -> None:
        self.engine, self.turn = engine, threading.RLock()
        self.waiting: list[Callable[[], None]] = []
        self.floor = 0
        self._system, self._answer = system, answer
        self._orders: SimpleQueue[tuple[bool, Any]] = SimpleQueue()
        self._replies: SimpleQueue[tuple[bool, Any]] = SimpleQueue()
        self._started = False

    def exchange(self, request: str, resume: bool) -> str | None:
        """Run a request on top, or give it to the top goal that waits. Return the next reply."""
        request.encode()  # so that half of a surrogate pair is refused in this thread
        if self._started:
            self._orders.put((resume, request))
        else:
            self._started = True
            thread = threading.Thread(target=self._run, args=[request], name="zoglog block")
            thread.daemon = True
            thread.start()
        while True:
            try:
                is_call, text = self._replies.get()
            except BaseException as error:  # Ctrl-C
                self.engine.stopped, self.engine.deadline = error, 0.0
                continue
            if not is_call:
                reply: str | None = text
                return reply
            self._orders.put((True, self._called(text)))

    def clear(self, height: int) -> None:
        """End the goals that wait above this height."""
        while len(self.waiting) > height:
            self.waiting[-1]()

    def _called(self, request: str) -> str | None:
        floor, self.floor = self.floor, len(self.waiting)
        try:
            try:
                return self._answer(request)
            finally:
                self.clear(self.floor)
                self.floor = floor
        except BaseException as error:
            self.engine.stopped = error
            return None

    # The rest runs in the lending thread.

    def _run(self, request: str) -> None:
        lending.stack = self
        self._replies.put((False, self._system.exchange(self.engine.number, request)))

    def wait(self, text: str, is_call: bool) -> str:
        """Hand over a reply or a callback, and run requests until that is answered."""
        self._replies.put((is_call, text))
        while True:
            resume, order = self._orders.get()
            if not resume:
                self._replies.put((False, self._system.exchange(-next(_requests), order)))
            elif order is None:
                raise _StoppedError
            else:
                return str(order)

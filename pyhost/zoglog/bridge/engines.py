"""The engines of one knowledge base, and the budget that all engines' tables share."""

import itertools
import os
import weakref
from contextlib import ExitStack, suppress
from functools import partial

from zoglog.bridge.runtime import System
from zoglog.errors import InputError

__all__ = ["Engine", "Pool"]

_MOST_IDLE = 8
_TABLE_MEGABYTES = "512"
_numbers = itertools.count(1)
_pools: "weakref.WeakSet[Pool]" = weakref.WeakSet()


class Engine:
    """A Prolog engine, and the request that it is running.

    Attributes:
        goals: The number and output names of each goal that it has read.
        left: The seconds that its request has left, while the clock is stopped.
        tables: The bytes that its tables take, roughly.
        spent: It is to be ended, for the room that they take, as soon as it is idle.
        alone: What opens the gate again, if its request has closed it.
    """

    __slots__ = (
        "alone", "deadline", "goals", "left", "number", "signalled", "spent", "stopped", "tables",
        "thread",
    )  # fmt: skip

    def __init__(self) -> None:
        self.number = next(_numbers)
        self.goals: dict[tuple[str, ...], tuple[int, list[str]]] = {}
        self.thread = self.tables = 0
        self.deadline: float | None = None
        self.left: float | None = None
        self.signalled = self.spent = False
        self.alone: ExitStack | None = None
        self.stopped: BaseException | None = None

    def let_others_in(self) -> None:
        """Its transaction has ended."""
        alone, self.alone = self.alone, None
        if alone is not None:
            alone.close()


class Pool:
    """Hands out engines. Ending one is the only way to get back all that its tables took."""

    def __init__(self, system: System, root: str) -> None:
        self._system, self._root = system, root
        self._budget = _table_budget()
        self.engines: dict[int, Engine] = {}
        self.idle: list[Engine] = []
        _pools.add(self)

    def new(self) -> Engine:
        """Return an engine that has run nothing."""
        engine = Engine()
        self._system.open(engine.number, self._root)
        self.engines[engine.number] = engine
        return engine

    def release(self, engine: Engine) -> None:
        """Make an engine idle. A finalizer may get here, so this must not call Prolog."""
        idle = self.idle
        if engine.spent:
            self.discard(engine)
        elif not idle:
            idle.append(engine)
        elif all(engine.number < last.number for last in idle[-1:]):
            idle.append(engine)  # the oldest engine is used first, as it has the tables
        elif len(idle) < _MOST_IDLE:
            idle.insert(0, engine)
        else:
            self.discard(engine)

    def discard(self, engine: Engine) -> None:
        """End an engine, in a moment."""
        engine.spent = True
        if self.engines.pop(engine.number, None):
            self._system.later(partial(self._system.exchange, 0, f"close({engine.number})"))

    def close(self) -> None:
        """End every engine now."""
        self.idle.clear()
        while self.engines:
            number, engine = self.engines.popitem()
            engine.spent = True
            self._system.exchange(0, f"close({number})")

    def note_tables(self, engine: Engine, used: int, limit: int) -> None:
        """Keep the engine within half its own limit, and the process within its budget."""
        engine.tables = used
        engine.spent = engine.spent or 2 * used > limit
        kept = [
            (each, pool)
            for pool in list(_pools)
            for each in list(pool.engines.values())
            if not each.spent
        ]
        excess = sum(each.tables for each, _ in kept) - self._budget
        while excess > 0 and kept:
            largest, pool = found = max(kept, key=lambda pair: pair[0].tables)
            kept.remove(found)
            largest.spent, excess = True, excess - largest.tables
            with suppress(ValueError):  # it is in use
                pool.idle.remove(largest)
                pool.discard(largest)


def _table_budget() -> int:
    text = os.environ.get("ZOGLOG_TABLE_MB") or _TABLE_MEGABYTES
    if not text.isdecimal():
        raise InputError(f"ZOGLOG_TABLE_MB is a whole number of megabytes, not {text!r}.")
    return int(text) * 1_000_000

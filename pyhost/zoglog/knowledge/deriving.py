"""Deriving closures: the choice between Prolog and SQL, and what is kept for the next time."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from zoglog.arguments import choice, whole
from zoglog.bridge import Session
from zoglog.bridge.scopes import Scope
from zoglog.errors import InputError
from zoglog.knowledge.closure import Closure, Predicate, wanted_terms
from zoglog.knowledge.goals import Goal, goal_text
from zoglog.knowledge.program import Program
from zoglog.progress import Progress
from zoglog.terms import Term

if TYPE_CHECKING:
    from zoglog.knowledge.sql_closure import SqlClosure

__all__ = ["Closures"]

_WORTH_NUMPY = 30_000  # the facts above which sending masks pays for importing numpy
_MOST_CELLS = 200  # and once it is imported
_MOST_KEPT = 4

_FEW_ROWS = 1_000  # below this, SQL is not considered
_MANY_ROWS = 20_000  # from this, it is tried first
# In between, Prolog gets some inferences first. They suffice where its bit masks are full.
_LEAST_INFERENCES, _INFERENCES_FOR_A_ROW = 5_000_000, 400
_INFERENCES_FOR_A_FACT = 100
# Prolog takes a changing closure over when SQL's runs have cost about as much as its own would.
_RUNS_BEFORE_UPDATES, _ROWS_FOR_A_RUN = 2, 100_000
_GOALS_BY_SQL = 5  # after so many, it pays to give Prolog the rows, where a goal reads few


class Closures:
    """Derives a knowledge base's closures, and keeps the latest few for a later call to update."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._lock, self._large_goals = threading.RLock(), count()
        self._kept: dict[tuple[str, ...], _Lineage] = {}  # the least recently used first

    def derive(
        self,
        names: tuple[Goal, ...],
        values: dict[str, Any],
        limits: dict[str, int],
        route: str,
        timeout: float | None,
    ) -> Closure:
        """Do what `KnowledgeBase.derive` describes."""
        choice("route", route, ("auto", "prolog", "sql"))
        session = self._program.session
        options = [Term(option, whole(option, limit, 1)) for option, limit in limits.items()]
        wanted = wanted_terms(session, names, values)
        key = tuple(sorted(set(map(goal_text, names))))
        with session.reading(timeout), self._lock:
            block = session.block()
            kept = self._kept if block is None else block.held.setdefault("closures", {})
            lineage = kept.pop(key, None) or _Lineage(self._program, self._lock, self._large_goals)
            kept[key] = lineage
            if len(kept) > _MOST_KEPT:
                del kept[next(iter(kept))]
            return Closure(lineage.derive(wanted, options, route, timeout))


class _Store:
    """A closure on the Prolog side, which is freed when nothing refers to this."""

    def __init__(self, session: Session, number: int) -> None:
        self.number = number
        self.symbols: Any = None
        self.known = 0
        self.readers: weakref.WeakSet[_PrologFacts] = weakref.WeakSet()
        system = session._system
        drop = partial(system.exchange, 0, f"call('host/api/forward',drop_closure,[{number}])")
        weakref.finalize(self, system.later, drop).atexit = False


class _Lineage:
    """The closures that one knowledge base derives, in turn, for the same predicates."""

    def __init__(self, program: Program, lock: threading.RLock, large_goals: Iterator[int]) -> None:
        self._large_goals = large_goals
        self._program, self.session = program, program.session
        self._lock, self._block = lock, self.session.block()
        self.latest: _Store | None = None
        self._by_sql: tuple[str, SqlClosure] | None = None  # with the digest of what was wanted
        self._sql_runs = 0

    @contextmanager
    def turn(self, timeout: float | None) -> Iterator[None]:
        """Have its closures to oneself, in the view of the base that they were derived from."""
        session, block = self.session, self._block and self._block.heir()
        if block is not None and block.state != "open":
            raise InputError(
                "This closure was derived inside a `with` block whose changes have been undone. "
                "Take what you need of it inside the block."
            )
        scope = Scope(block, session.scope().reading)
        with session.within(scope), session.reading(timeout), self._lock:
            yield

    def call(
        self, name: str, *arguments: object, timeout: float | None, file: str = "forward"
    ) -> Any:
        """Call a predicate of a file in ``host/api``."""
        progress = Progress("Facts derived")

        def report(name: str, arity: int, round: int, facts: int) -> None:
            progress.update(facts, f"{name}/{arity} in round {round:,}")

        with self.turn(timeout):
            self.session.functions["derive_progress"] = report
            return self._program.call(f"host/api/{file}", name, *arguments, timeout=timeout)

    def derive(
        self, wanted: list[object], options: list[Any], route: str, timeout: float | None
    ) -> _PrologFacts | _SqlFacts:
        """Take the route that is likely to be quicker, and Prolog's where SQL cannot be trusted."""
        left = _Countdown(self.session.limit(timeout))
        if route == "prolog":
            return self.by_prolog(wanted, options, left())
        earlier = "none" if self.latest is None or route == "sql" else self.latest.number
        rows, digest, has_goal = self.call(
            "closure_input", wanted, earlier, timeout=left(), file="closure_sql"
        )
        if route == "auto" and rows < _FEW_ROWS:
            return self.by_prolog(wanted, options, left())
        if self._by_sql and self._by_sql[0] == digest and self.is_current(self._by_sql[1]):
            return _SqlFacts(self, self._by_sql[1], wanted, options, has_goal)
        if route == "auto" and has_goal and next(self._large_goals) >= _GOALS_BY_SQL:
            return self.by_prolog(wanted, options, left())
        if route == "auto" and (patience := self._patience(rows)):
            limited = [*options, Term("patience", patience)]
            if facts := self._attempt(wanted, limited, left()):
                return facts
        from zoglog.knowledge.sql_closure import sql_closure

        (rounds,) = (each.args[0] for each in options if each.name == "max_rounds")
        if closure := sql_closure(self._program, wanted, rounds, route == "sql", left()):
            self._by_sql, self._sql_runs, self.latest = (digest, closure), self._sql_runs + 1, None
            return _SqlFacts(self, closure, wanted, options, has_goal)
        return self.by_prolog(wanted, options, left())

    def is_current(self, closure: SqlClosure) -> bool:
        """Return whether the clauses that `closure` rests on are as they were."""
        now = self.call("closure_stamp", closure.rests_on, timeout=None, file="closure_sql")
        return bool(now == closure.stamp)

    def by_prolog(
        self, wanted: list[object], options: list[Any], timeout: float | None
    ) -> _PrologFacts:
        """Update the latest closure if that can be done, and otherwise derive a new one."""
        facts = self._attempt(wanted, options, timeout)
        assert facts is not None
        return facts

    def _patience(self, rows: int) -> int:
        """Return the inferences that Prolog gets before SQL is tried."""
        if self._by_sql is None:
            return max(_LEAST_INFERENCES, _INFERENCES_FOR_A_ROW * rows) if rows < _MANY_ROWS else 0
        if self._sql_runs == _RUNS_BEFORE_UPDATES + rows // _ROWS_FOR_A_RUN:
            return _INFERENCES_FOR_A_FACT * (rows + self._by_sql[1].derived)
        return 0

    def _attempt(
        self, wanted: list[object], options: list[Any], timeout: float | None
    ) -> _PrologFacts | None:
        store = self.latest
        if store is not None and (versions := [each.version for each in store.readers]):
            options = [*options, Term("keep", min(versions))]
        earlier = "none" if store is None else store.number
        summary = self.call("derive_closure", wanted, options, earlier, timeout=timeout)
        if summary is None:
            return None
        number, version, predicates = summary
        if store is None or number != store.number:
            self.latest = store = _Store(self.session, number)
        return _PrologFacts(self, store, version, predicates)


class _Countdown:
    """Gives the seconds that are left of one time limit, for each of several requests."""

    def __init__(self, seconds: float | None) -> None:
        self._end = None if seconds is None else time.monotonic() + seconds

    def __call__(self) -> float:
        return float("inf") if self._end is None else max(self._end - time.monotonic(), 1e-6)


class _PrologFacts:
    """One version of a closure on the Prolog side."""

    route = "prolog"

    def __init__(self, lineage: _Lineage, store: _Store, version: int, summary: list[Any]) -> None:
        self._lineage, self.store, self.version = lineage, store, version
        self.call = lineage.call
        self.predicates = [Predicate(name, arity, rules) for name, arity, _, rules in summary]
        self._sizes: list[int] = [size for _, _, size, _ in summary]
        store.readers.add(self)

    def size(self, index: int) -> int:
        return self._sizes[index]

    def rows(self, index: int, timeout: float | None) -> Iterable[tuple[Any, ...]]:
        arity = self.predicates[index].arity
        derived = sum(n for n, p in zip(self._sizes, self.predicates, strict=True) if p.has_rules)
        with self._lineage.turn(timeout):
            store = self.store
            wish = [_MOST_CELLS if derived > _WORTH_NUMPY else _WORTH_NUMPY, store.known]
            first, *words = self.call(
                "closure_rows", store.number, self.version, index, wish, timeout=timeout
            )
            if not words:
                return zip(*[iter(first)] * arity, strict=True)
            from zoglog.knowledge.packed_rows import Symbols

            if first:
                store.symbols, store.known = Symbols(*first), len(first[0])
            rows: Iterable[tuple[Any, ...]] = store.symbols.rows(arity, *words)
            return rows

    def prove(
        self, name: str, text: str | None, values: dict[str, Any], timeout: float | None
    ) -> Any:
        lineage, store = self._lineage, self.store
        with lineage.turn(timeout):
            number = self.call("provable_closure", store.number, self.version, timeout=timeout)
            if number != store.number:
                store.readers.discard(self)
                self.store, self.version = _Store(lineage.session, number), 0
                self.store.readers.add(self)
                if lineage.latest is store:
                    lineage.latest = self.store
            return self.call(name, number, text, values, timeout=timeout)


class _SqlFacts:
    """A closure that SQL derived. It has no proofs, so Prolog derives again what one needs."""

    route = "sql"

    def __init__(
        self,
        lineage: _Lineage,
        closure: SqlClosure,
        wanted: list[object],
        options: list[Any],
        has_goal: bool,
    ) -> None:
        self._lineage, self._closure = lineage, closure
        self.call, self.predicates, self.size = lineage.call, closure.predicates, closure.size
        self._derive_all = partial(lineage.by_prolog, wanted, options)
        self._all: _PrologFacts | None = None
        self._is_whole = not has_goal

    def rows(self, index: int, timeout: float | None) -> Iterable[tuple[Any, ...]]:
        return self._closure.rows(index)

    def prove(
        self, name: str, text: str | None, values: dict[str, Any], timeout: float | None
    ) -> Any:
        with self._lineage.turn(timeout):
            if self._all is None:
                if not self._lineage.is_current(self._closure):
                    raise InputError(
                        "The knowledge base has changed since this closure was derived. "
                        "Derive it again."
                    )
                if text is not None and self._is_whole:
                    known = self._closure.rests_on
                    found = self.call("on_demand", name, known, text, values, timeout=timeout)
                    if found is not None:
                        return found
                self._all = self._derive_all(timeout)
            return self._all.prove(name, text, values, timeout)

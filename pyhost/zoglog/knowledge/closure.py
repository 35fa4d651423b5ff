"""The result of forward chaining."""

import re
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from zoglog.arguments import choice, whole
from zoglog.bridge import Session
from zoglog.bridge.checks import check_parameters
from zoglog.bridge.scopes import Scope
from zoglog.errors import InputError, suggestion
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.knowledge.goals import Goal, checked_text, goal_text
from zoglog.progress import Progress
from zoglog.terms import Term, term_text

__all__ = ["Closure", "Closures", "Firing", "is_goal", "wanted_terms"]

_WORTH_NUMPY = 30_000  # the facts above which sending masks pays for importing numpy
_MOST_CELLS = 200  # and once it is imported
_MOST_KEPT = 4


class Firing(NamedTuple):
    """One use of a rule: the last step in the proof of a derived fact.

    Attributes:
        height: The number of steps on the longest path through that proof. A given fact has 1.
        fact: The fact, as Prolog text.
        source: The rule's file and line.
        bindings: The values of the rule's variables.
    """

    height: int
    fact: str
    source: str | None
    bindings: dict[str, Any]

    def __str__(self) -> str:
        bound = ", ".join(f"{n} = {term_text(v, operators=True)}" for n, v in self.bindings.items())
        return f"{self.fact}  [{self.source or 'asserted rule'}]{bound and '  '}{bound}"


class _Predicate(NamedTuple):
    name: str
    arity: int
    size: int
    has_rules: bool

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class _Store:
    """A closure on the Prolog side, which is freed when nothing refers to this."""

    def __init__(self, session: Session, number: int) -> None:
        self.number = number
        self.symbols: Any = None
        self.known = 0
        self.readers: weakref.WeakSet[Closure] = weakref.WeakSet()
        system = session._system
        drop = partial(system.exchange, 0, f"call('host/api/forward',drop_closure,[{number}])")
        weakref.finalize(self, system.later, drop).atexit = False


class _Lineage:
    """The closures that one knowledge base derives, in turn, for the same predicates."""

    def __init__(self, session: Session, lock: "threading.RLock") -> None:
        self.session, self._lock, self._block = session, lock, session.block()
        self.latest: _Store | None = None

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

    def call(self, name: str, *arguments: object, timeout: float | None) -> Any:
        """Call a predicate of ``host/api/forward.pl``."""
        session, progress = self.session, Progress("Facts derived")

        def report(name: str, arity: int, round: int, facts: int) -> None:
            progress.update(facts, f"{name}/{arity} in round {round:,}")

        with self.turn(timeout):
            session.functions["derive_progress"] = report
            return session.call("host/api/forward", name, session.root, *arguments, timeout=timeout)

    def derive(self, wanted: list[object], options: list[Any], timeout: float | None) -> "Closure":
        """Update the latest closure if that can be done, and otherwise derive a new one."""
        store = self.latest
        if store is not None and (versions := [each._version for each in store.readers]):
            options = [*options, Term("keep", min(versions))]
        earlier = "none" if store is None else store.number
        number, version, predicates = self.call(
            "derive_closure", wanted, options, earlier, timeout=timeout
        )
        if store is None or number != store.number:
            self.latest = store = _Store(self.session, number)
        return Closure(self, store, version, [_Predicate(*each) for each in predicates])


class Closures:
    """Derives a knowledge base's closures, and keeps the latest few for a later call to update."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.RLock()
        self._kept: dict[tuple[str, ...], _Lineage] = {}  # the least recently used first

    def derive(
        self,
        names: tuple[Goal, ...],
        values: dict[str, Any],
        limits: dict[str, int],
        timeout: float | None,
    ) -> "Closure":
        """Do what `KnowledgeBase.derive` describes."""
        options = [Term(option, whole(option, limit, 1)) for option, limit in limits.items()]
        wanted = wanted_terms(self._session, names, values)
        key = tuple(sorted(set(map(goal_text, names))))
        with self._session.reading(timeout), self._lock:
            block = self._session.block()
            kept = self._kept if block is None else block.held.setdefault("closures", {})
            lineage = kept.pop(key, None) or _Lineage(self._session, self._lock)
            kept[key] = lineage
            if len(kept) > _MOST_KEPT:
                del kept[next(iter(kept))]
            return lineage.derive(wanted, options, timeout)


def wanted_terms(session: Session, names: Iterable[Goal], values: dict[str, Any]) -> list[object]:
    """Return names and goals as ``host/api/forward.pl`` takes them. `values` bind the goals."""
    check_parameters(values)
    wanted: list[object] = []
    unused = set(values)
    for name in names:
        if not isinstance(name, str | Term):
            raise InputError(
                f"derive takes names or goals, such as 'needs' or 'needs(git, D)'; not {name!r}."
            )
        if is_goal(name):
            text = checked_text(name)
            own = set(session.call("host/queries", "variable_names", session.root, text))
            unused -= own
            wanted.append(Term("goal", text, {n: v for n, v in values.items() if n in own}))
        elif found := re.fullmatch(r"(.+)/(\d{1,4})", str(name)):
            wanted.append(Term("/", found[1], int(found[2])))
        else:
            wanted.append(name)
    if unused:
        raise InputError(f"No goal that is to be derived has the variable {min(unused)}.")
    return wanted


def is_goal(name: Goal) -> bool:
    """Return whether this is a goal, and not the name of a predicate."""
    return isinstance(name, Term) or name.rstrip(" .").endswith((")", "}"))


class Closure:
    """The facts that followed from a knowledge base when `KnowledgeBase.derive` was called.

    Its counts and rows stay as they were. `why` and `trace` raise an `InputError` once a clause
    that it rests on has changed.
    """

    def __init__(
        self, lineage: _Lineage, store: _Store, version: int, predicates: list[_Predicate]
    ):
        self._lineage, self._store, self._version = lineage, store, version
        self._predicates = predicates
        store.readers.add(self)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}: {count:,}" for name, count in self.counts().items())
        return f"<Closure {shown}>"

    def predicates(self, name: str | None = None) -> list[str]:
        """Return ``name/arity`` for each predicate in the closure, or for a name or a goal."""
        if name is not None and is_goal(name):
            return [self._lineage.call("goal_indicator", checked_text(name), timeout=None)]
        return [str(each) for each in self._predicates if name in (None, each.name, str(each))]

    def counts(self) -> dict[str, int]:
        """Return the number of facts of each predicate that has rules, by ``name/arity``."""
        return {str(each): each.size for each in self._predicates if each.has_rules}

    def count(self, name: str | None = None) -> int:
        """Return the number of facts of a predicate, or of all that have rules."""
        if name is None:
            return sum(each.size for each in self._predicates if each.has_rules)
        return self._predicates[self._index(name)].size

    def rows(self, name: str, *, timeout: float | None = None) -> list[tuple[Any, ...]]:
        """Return the arguments of each fact of a predicate, in Prolog's standard order."""
        return list(self._rows(name, timeout))

    def frame(
        self,
        name: str,
        columns: Iterable[str] | None = None,
        *,
        library: str = "pandas",
        timeout: float | None = None,
    ) -> Any:
        """Return `rows` as a data frame of ``"pandas"`` or ``"polars"``."""
        from importlib import import_module

        choice("library", library, ("pandas", "polars"))
        names = self._names(name, columns)
        try:
            module = import_module(library)
        except ImportError:
            raise InputError(f"{library} is not installed: pip install {library}") from None
        rows = self.rows(name, timeout=timeout)
        if library == "pandas":
            return module.DataFrame(rows, columns=names)
        return module.DataFrame(rows, names, orient="row", infer_schema_length=None)

    def save(
        self,
        name: str,
        path: PathLike,
        columns: Iterable[str] | None = None,
        *,
        timeout: float | None = None,
    ) -> None:
        """Write `rows` to a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file."""
        from zoglog.tables import write_table

        write_table(path, self._names(name, columns), self._rows(name, timeout))

    def why(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> Explanation:
        """Return a proof of least height for the first fact that matches, or else why not."""
        return Explanation.from_steps(self._proving("closure_why", goal, values, timeout))

    def trace(
        self, goal: Goal | None = None, /, *, timeout: float | None = None, **values: Any
    ) -> list[Firing]:
        """Return the firing that derives each fact, or each that matches `goal`.

        Firings are ordered by height, then by the file and line of the rule, then by fact.
        """
        rows = self._proving("closure_trace", goal, values, timeout)
        return [Firing(height, fact, source, dict(bound)) for height, fact, source, bound in rows]

    def _proving(
        self, name: str, goal: Goal | None, values: dict[str, Any], timeout: float | None
    ) -> Any:
        check_parameters(values)
        text = None if goal is None else checked_text(goal)
        lineage, store = self._lineage, self._store
        with lineage.turn(timeout):
            number = lineage.call("provable_closure", store.number, self._version, timeout=timeout)
            if number != store.number:
                store.readers.discard(self)
                self._store, self._version = _Store(lineage.session, number), 0
                self._store.readers.add(self)
                if lineage.latest is store:
                    lineage.latest = self._store
            return lineage.call(name, number, text, values, timeout=timeout)

    def _rows(self, name: str, timeout: float | None) -> Iterator[tuple[Any, ...]]:
        index = self._index(name)
        predicate = self._predicates[index]
        if not (predicate.size and predicate.arity):
            return iter([()] * predicate.size)
        with self._lineage.turn(timeout):
            store = self._store
            wish = [_MOST_CELLS if self.count() > _WORTH_NUMPY else _WORTH_NUMPY, store.known]
            first, *words = self._lineage.call(
                "closure_rows", store.number, self._version, index, wish, timeout=timeout
            )
            if not words:
                return zip(*[iter(first)] * predicate.arity, strict=True)
            from zoglog.knowledge.packed_rows import Symbols

            if first:
                store.symbols, store.known = Symbols(*first), len(first[0])
            return chain.from_iterable(store.symbols.rows(predicate.arity, *words))

    def _index(self, name: str) -> int:
        known = self._predicates
        found = [i for i, each in enumerate(known) if name in (each.name, str(each))]
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(str(known[i]) for i in found)
            raise InputError(f"{name} could be {choices}. Say which.")
        hint = suggestion(name, [each.name for each in known])
        raise InputError(f"{name} is not in the closure.{hint}")

    def _names(self, name: str, columns: Iterable[str] | None) -> list[str]:
        predicate = self._predicates[self._index(name)]
        if columns is None:
            return [f"c{number + 1}" for number in range(predicate.arity)]
        names = [columns] if isinstance(columns, str) else list(columns)
        if len(names) != predicate.arity:
            raise InputError(f"{predicate} needs {predicate.arity} column names, not {len(names)}.")
        return names

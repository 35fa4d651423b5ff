"""The result of forward chaining."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

from zoglog.arguments import choice
from zoglog.bridge import Session
from zoglog.bridge.checks import check_parameters
from zoglog.errors import InputError, suggestion
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.knowledge.goals import Goal, checked_text
from zoglog.terms import Term, term_text

__all__ = ["Closure", "Facts", "Firing", "Predicate", "wanted_terms"]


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


class Predicate(NamedTuple):
    """One predicate of a closure."""

    name: str
    arity: int
    has_rules: bool

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class Facts(Protocol):
    """What a `Closure` reads, on either route. `call` reaches ``host/api/forward.pl``."""

    route: str
    predicates: list[Predicate]

    @property
    def call(self) -> Callable[..., Any]: ...
    @property
    def size(self) -> Callable[[int], int]: ...
    def rows(self, index: int, timeout: float | None) -> Iterable[tuple[Any, ...]]: ...
    def prove(
        self, name: str, text: str | None, values: dict[str, Any], timeout: float | None
    ) -> Any: ...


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

    Attributes:
        route: ``"prolog"`` or ``"sql"``, whichever derived the facts.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts, self._predicates, self.route = facts, facts.predicates, facts.route

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}: {count:,}" for name, count in self.counts().items())
        return f"<Closure {shown}>"

    def predicates(self, name: str | None = None) -> list[str]:
        """Return ``name/arity`` for each predicate in the closure, or for a name or a goal."""
        if name is not None and is_goal(name):
            return [self._facts.call("goal_indicator", checked_text(name), timeout=None)]
        return [str(each) for each in self._predicates if name in (None, each.name, str(each))]

    def counts(self) -> dict[str, int]:
        """Return the number of facts of each predicate that has rules, by ``name/arity``."""
        numbered = enumerate(self._predicates)
        return {str(each): self._facts.size(at) for at, each in numbered if each.has_rules}

    def count(self, name: str | None = None) -> int:
        """Return the number of facts of a predicate, or of all that have rules."""
        if name is None:
            return sum(self._facts.size(at) for at, p in enumerate(self._predicates) if p.has_rules)
        return self._facts.size(self._index(name))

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
        return self._facts.prove(name, text, values, timeout)

    def _rows(self, name: str, timeout: float | None) -> Iterable[tuple[Any, ...]]:
        size = self._facts.size(index := self._index(name))
        if size and self._predicates[index].arity:
            return self._facts.rows(index, timeout)
        return [()] * size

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

"""A ground program: numbered atoms, and clauses that each make one choice.

Atoms count from 1, and a literal is an atom or its negative. A choice has several outcomes, whose
weights lie side by side in one flat list. Choice 0 has one outcome of weight 1, so a certain rule
is a clause like any other. Every other choice belongs to one clause.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple, Protocol, TypeVar

from zoglog.errors import InputError
from zoglog.sentences import abridged

__all__ = [
    "NEVER",
    "Algebra",
    "Clause",
    "Findings",
    "Ground",
    "Slice",
    "components",
    "holding",
    "literals",
    "rule",
]

NEVER = -1
"""The head of an outcome that cannot happen while the body holds."""

Findings = Mapping[int, bool]
_Value = TypeVar("_Value")


class Clause(NamedTuple):
    """If `body` holds, so does the head of the outcome that `choice` takes. 0 is no head."""

    heads: tuple[int, ...]
    body: tuple[int, ...]
    choice: int


def rule(head: int, *body: int) -> Clause:
    """Return a certain clause."""
    return Clause((head,), body, 0)


class Algebra(Protocol[_Value]):
    """Sets of worlds, in some representation."""

    none: _Value

    def outcome(self, choice: int, outcome: int) -> _Value:
        """Return the worlds in which a choice has this outcome."""

    def both(self, left: _Value, right: _Value, /) -> _Value:
        """Return the intersection."""

    def either(self, left: _Value, right: _Value, /) -> _Value:
        """Return the union."""

    def negated(self, worlds: _Value, /) -> _Value:
        """Return the complement."""


def components(roots: Iterable[int], successors: Callable[[int], list[int]]) -> list[list[int]]:
    """Return the strongly connected components below `roots`, each after those that it needs."""
    found: list[list[int]] = []
    low: dict[int, float] = {}
    open_: list[int] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        open_.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, place, rest = path[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(open_)
                    path.append((other, len(open_), iter(successors(other))))
                    open_.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] == place:
                    found.append(open_[place:])
                    while len(open_) > place:
                        low[open_.pop()] = float("inf")
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found


class Ground:
    """The clauses that Prolog found.

    Attributes:
        names: The text of each atom. One that was made up here has none.
        distributions: The weights of each choice's outcomes. The last outcome has no head.
        first: Where each choice's outcomes start in `weights`.
        defining: For each atom, the clauses that have it as a head, each with that outcome.
    """

    def __init__(
        self, names: list[str], distributions: Sequence[Sequence[float]], clauses: list[Clause]
    ) -> None:
        self.names, self.distributions, self.clauses = names, distributions, clauses
        self.first = [0, *accumulate(map(len, distributions))]
        self.weights = list(chain.from_iterable(distributions))
        self.defining: dict[int, list[tuple[Clause, int]]] = defaultdict(list)
        for clause in clauses:
            for outcome, head in enumerate(clause.heads):
                if head > 0:
                    self.defining[head].append((clause, outcome))

    def new_atom(self) -> int:
        """Return an atom that nothing mentions yet."""
        self.names.append("")
        return len(self.names) - 1

    def chained(self, clause: Clause) -> Iterator[Clause]:
        """Yield clauses that say the same as `clause`, with at most two literals in a body."""
        before: tuple[int, ...] = ()
        for literal in clause.body:
            yield rule(atom := self.new_atom(), *before, literal)
            before = (atom,)
        yield clause._replace(body=before)


class Slice:
    """The part of a program that some atoms depend on.

    Attributes:
        components: Its atoms. Those that depend on one another are together, after all they need.
        component_of: The position of each atom's component.
        clauses: Its clauses, without the heads that lie outside it.
        cyclic: Whether an atom depends on itself.
        linear: Whether no body has two atoms that depend on its head.

    Raises:
        InputError: An atom depends on its own negation.
    """

    def __init__(self, ground: Ground, roots: Iterable[int]) -> None:
        self.ground, self.roots = ground, list(roots)
        self.components = components(self.roots, self._needs)
        self.component_of = {a: i for i, atoms in enumerate(self.components) for a in atoms}
        self.cyclic, self.linear = False, True
        for atoms in self.components:
            if len(atoms) > 1 or atoms[0] in self._needs(atoms[0]):
                self.cyclic = True
                self._check_cycle(set(atoms))
                atoms[:] = self._breadth_first(atoms)[::-1]

    @cached_property
    def clauses(self) -> list[Clause]:
        """Its clauses, without the heads that lie outside it."""
        inside, clauses = {0, NEVER, *self.component_of}, []
        seen: set[int] = set()
        for atom in self.component_of:
            for clause, _ in self.ground.defining[atom]:
                if clause.choice:
                    if clause.choice in seen:
                        continue
                    seen.add(clause.choice)
                    if not inside.issuperset(clause.heads):
                        heads = tuple(head * (head in inside) for head in clause.heads)
                        clause = Clause(heads, clause.body, clause.choice)
                clauses.append(clause)
        return clauses

    def evaluate(self, algebra: Algebra[_Value]) -> dict[int, _Value]:
        """Return the worlds whose least model has each atom."""
        values = dict.fromkeys(self.component_of, algebra.none)
        for atoms in self.components:
            changed = True
            while changed:
                changed = False
                for atom in reversed(atoms):
                    value = values[atom]
                    for clause, outcome in self.ground.defining[atom]:
                        start = algebra.outcome(clause.choice, outcome)
                        value = algebra.either(value, holding(algebra, values, clause.body, start))
                    if value != values[atom]:
                        values[atom], changed = value, len(atoms) > 1
        return values

    def _needs(self, atom: int) -> list[int]:
        return [abs(each) for clause, _ in self.ground.defining[atom] for each in clause.body]

    def _breadth_first(self, atoms: list[int]) -> list[int]:
        left, order = set(atoms[1:]), atoms[:1]
        for atom in order:
            order += [each for each in dict.fromkeys(self._needs(atom)) if each in left]
            left.difference_update(self._needs(atom))
        return order

    def _check_cycle(self, atoms: set[int]) -> None:
        for atom in sorted(atoms):
            for clause, _ in self.ground.defining[atom]:
                self.linear &= len(atoms.intersection(clause.body)) < 2
                for literal in clause.body:
                    if -literal in atoms:
                        raise self._negative_cycle(atom, -literal)

    def _negative_cycle(self, head: int, negated: int) -> InputError:
        before, queue = {negated: 0}, deque([negated])
        while head not in before:
            atom = queue.popleft()
            fresh = [each for each in self._needs(atom) if each not in before]
            before |= dict.fromkeys(fresh, atom)
            queue += fresh
        path = [head]
        while path[-1] != negated:
            path.append(before[path[-1]])
        names = self.ground.names
        cycle = [names[atom] for atom in reversed(path) if names[atom]]
        return InputError(
            f"{cycle[-1]} depends on its own negation, so it has no probability: it needs "
            f"\\+{abridged(cycle).replace(', ', ', which needs ')}."
        )


def holding(
    algebra: Algebra[_Value], values: Mapping[int, _Value], literals: Iterable[int], start: _Value
) -> _Value:
    """Return those of the worlds `start` in which all the literals hold."""
    for literal in literals:
        value = values[literal] if literal > 0 else algebra.negated(values[-literal])
        start = algebra.both(start, value)
    return start


def literals(findings: Findings) -> list[int]:
    """Return findings as literals."""
    return [atom if holds else -atom for atom, holds in findings.items()]

"""Exact inference by a sweep over the clauses, for programs whose recursion is linear.

The clauses are taken in an order that keeps few atoms live, each in a slot. An atom that a body
needs before its own clauses are all done is guessed. One that is guessed true must come to be
founded, which is what stops a cycle from proving itself.

A state has a word for each slot: 0 for false, `FOUNDED`, or else a bit for each pending atom that
would found this one, itself included. An atom that is not yet guessed looks like a pending one.

A layer branches on a choice or a guess, and then runs steps, which are rows of
(kind, outcome, slot, the slot of the atom that recurs, a mask of true slots, one of false slots):

FIRE: If the masks match, the slot is proved from the atom that recurs, or outright.
DENY: The slot is false, so nothing may have proved it.
CLOSE: No clause of the slot's atom is left, so if it is true something must have proved it.
SETTLE: The same for an atom that was not guessed, which is false unless something has.
DROP: The slot is free again.
RELEASE: No clause of the slot's atom is left, and it founds nothing but what it already has.

Guesses multiply the states, and a cycle that nothing else uses needs none. Its atoms stay pending
until they are released, and the few that are asked about stay live until the sweep ends.
"""

from collections import Counter, defaultdict
from collections.abc import MutableSequence, Sequence
from itertools import accumulate, chain
from math import inf

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.probabilistic import sweep_kernels as kernels
from zoglog.probabilistic.ground import Clause, Ground, Slice, rule
from zoglog.probabilistic.sweep_kernels import ANY, CLOSE, DENY, DROP, FIRE, RELEASE, SETTLE, SLOTS
from zoglog.probabilistic.task import Budget, Task, TooDearError

__all__ = ["Sweep", "warm_up"]

_LONGEST_BODY = 8
_MOST_KEPT = 1  # atoms that stay live, in place of guesses
_SECONDS_PER_ARC = 1e-7
_MOST_ARCS = 100_000_000
_BYTES_PER_ARC = 16
_CHUNK = 1 << 20  # arcs between two looks at the clock
_MOST_TRIAL_SECONDS = 0.15


class Sweep:
    """A `Method`, once `compile` has been called.

    Attributes:
        price: A guess at the seconds that it takes. With cycles, it may be 100 times too low.
    """

    def __init__(self, task: Task) -> None:
        self._task, part = task, _with_short_bodies(task.part)
        self._component_of = part.component_of
        self._alias = _aliases(part)
        self._clauses = self._without_aliases(part)
        self._order, self.price = _ordered(self._clauses, part.cyclic)

    def compile(self) -> "Sweep":
        """Find every state, and the arcs between them.

        Raises:
            TooDearError: There are too many.
        """
        task = self._task
        common = set.intersection(*({self._literal(*f) for f in c.items()} for c in task.cases))
        asked = [*task.targets, *chain.from_iterable(task.cases)]
        watched = {abs(self._literal(atom)) for atom in asked} - set(map(abs, common))
        layers = _Layers(task.part, self._order, self._component_of, watched, common)
        self._common, self._guess, self._made = common, layers.guess, layers.made
        self._outcome_at = np.array([*layers.outcome_at, len(layers.weight_of)])
        self._weight_of = np.array(layers.weight_of)
        steps = np.array(layers.steps, np.int64).reshape(-1, 6)
        step_at = np.array([*layers.step_at, len(steps)])
        possible = np.array(task.part.ground.weights)[self._weight_of] > 0
        possible[0] = not any(-literal in common for literal in common)
        self._unfold(possible, step_at, steps, layers)
        self._ruled_out = [self._against(case) for case in range(len(task.cases))]
        return self

    def marginals(self, weights: Sequence[float]) -> tuple[float, list[float]]:
        """See `Method`."""
        total, shares = self._weigh(self._logs(weights), 0)
        return total, [self._share(self._literal(atom), shares) for atom in self._task.targets]

    def counts(
        self, weights: Sequence[float], times: Sequence[int], tally: MutableSequence[float]
    ) -> list[float]:
        """See `Method`."""
        logs, totals, summed = self._logs(weights), [], np.zeros(len(self._weight_of))
        for case, count in enumerate(times):
            total, shares = self._weigh(logs, case)
            totals.append(total)
            summed += count * shares
        np.add.at(np.asarray(tally), self._weight_of, summed)
        return totals

    def likeliest(self, weights: Sequence[float]) -> dict[int, int]:
        """See `Method`."""
        _, path = self._weigh(self._logs(weights), 0, heaviest=True)
        return {choice: int(path[span].argmax()) for choice, span in self._made.items()}

    def _unfold(
        self, possible: NDArray[np.bool_], step_at: Ints, steps: Ints, layers: "_Layers"
    ) -> None:
        width, live = layers.width, np.array(layers.live)
        budget, sizes = self._task.budget, np.ones(len(step_at), np.int64)
        states = np.array([[1 << np.arange(width)]] * 2, np.uint32)
        table, chunks = np.empty(0, np.int32), []
        layer = total = 0
        while layer < len(step_at) - 1:
            needed = int(sizes[layer] * (self._outcome_at[layer + 1] - self._outcome_at[layer]))
            memory = (total + needed) * _BYTES_PER_ARC + needed * (8 * width + 16)
            # The layers to come that have as many live atoms are seldom much smaller.
            ahead = needed * (1 + np.count_nonzero(live[layer:] >= live[layer]) // 5)
            if total + ahead > _MOST_ARCS * budget.effort or memory > budget.memory:
                raise TooDearError
            budget.check(needed * _SECONDS_PER_ARC / 2)
            room = max(needed, min(total + 500, _CHUNK))
            if room > states.shape[1] or not layer:  # pages that are never used cost nothing
                kept = states[layer % 2, : sizes[layer]]
                states = np.empty((2, 2 * room, width), np.uint32)
                states[layer % 2, : len(kept)], table = kept, np.empty(8 * room, np.int32)
            arcs = np.empty(room, np.int32)
            layer, used = kernels.unfold(
                layer, self._outcome_at, possible, step_at, steps, sizes, states, table, arcs
            )
            chunks.append(arcs[:used])
            total += used
        self._sizes, self._arcs = sizes, np.concatenate(chunks)

    def _logs(self, weights: Sequence[float]) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(np.asarray(weights, float)[self._weight_of])
        return logs

    def _weigh(self, logs: Floats, case: int, heaviest: bool = False) -> tuple[float, Floats]:
        self._task.budget.check(len(self._arcs) * _SECONDS_PER_ARC / 10)
        logs, out = logs.copy(), np.empty(len(logs))
        logs[self._ruled_out[case]] = -inf
        return kernels.weigh(self._outcome_at, self._sizes, self._arcs, logs, heaviest, out), out

    def _against(self, case: int) -> Ints:
        """Return the outcomes of guesses that contradict a case."""
        own = {self._literal(*finding) for finding in self._task.cases[case].items()} - self._common
        guesses = [self._guess.get(abs(literal), -(literal < 0)) + (literal < 0) for literal in own]
        return np.array(guesses, np.int64)  # 0 starts every path, and so rules out all

    def _share(self, literal: int, shares: Floats) -> float:
        if abs(literal) not in self._guess:
            return float(literal in self._common)
        place = self._guess[abs(literal)]
        return float(shares[place + (literal > 0)] / ((shares[place] + shares[place + 1]) or 1))

    def _literal(self, atom: int, holds: bool = True) -> int:
        return _resolved(self._alias, atom if holds else -atom)

    def _without_aliases(self, part: Slice) -> list[Clause]:
        alias, clauses = self._alias, part.clauses
        if alias:
            clauses = [
                Clause(heads, tuple(_resolved(alias, each) for each in body), choice)
                for heads, body, choice in clauses
                if heads[0] not in alias
            ]
        unproved = {abs(self._literal(atom)) for atom in part.roots}
        return clauses + [rule(0, atom) for atom in unproved if not part.ground.defining[atom]]


def warm_up() -> None:
    """Call each kernel once, for ``zoglog compile``."""
    ground = Ground(["", "a", "b"], [[1.0], [0.5, 0.5]], [Clause((1, 0), (), 1), rule(2, 1, 2)])
    task = Task("marginals", Slice(ground, [2]), [{}], Budget(), [2])
    Sweep(task).compile().marginals(ground.weights)


def _with_short_bodies(part: Slice) -> Slice:
    if all(len(clause.body) <= _LONGEST_BODY for clause in part.clauses):
        return part
    ground, clauses = part.ground, list[Clause]()
    for clause in part.clauses:
        clauses += ground.chained(clause) if len(clause.body) > _LONGEST_BODY else [clause]
    return Slice(Ground(ground.names, ground.distributions, clauses), part.roots)


def _aliases(part: Slice) -> dict[int, int]:
    """Find the atoms that only repeat one literal."""
    alias: dict[int, int] = {}
    for atom in part.component_of:
        if len(ways := part.ground.defining[atom]) == 1:
            _, body, choice = ways[0][0]
            if not choice and len(body) == 1 and (same := _resolved(alias, body[0])) != atom:
                alias[atom] = same
    return alias


def _resolved(alias: dict[int, int], literal: int) -> int:
    while abs(literal) in alias:
        literal = alias[literal] if literal > 0 else -alias[-literal]
    return literal


def _ordered(clauses: list[Clause], cyclic: bool) -> tuple[list[Clause], float]:
    """Return the clauses in a good order, and its price."""
    scopes = [frozenset([*(h for h in c.heads if h > 0), *map(abs, c.body)]) for c in clauses]
    if max(map(len, scopes), default=0) > SLOTS:
        return [], inf
    # A fact that serves one group of atoms comes just before it is used, and takes no turn.
    derived = {h for c, s in zip(clauses, scopes, strict=True) if len(s) > 1 for h in c.heads}
    served: dict[int, set[frozenset[int]]] = defaultdict(set)
    for scope in set(scopes):
        for atom in scope - derived if len(scope) > 1 else ():
            served[atom].add(scope & derived)
    private = {atom for atom, groups in served.items() if len(groups) == 1}
    facts: dict[int, list[Clause]] = defaultdict(list)
    groups: dict[frozenset[int], list[Clause]] = defaultdict(list)
    for clause, scope in zip(clauses, scopes, strict=True):
        (facts[min(scope)] if scope <= private else groups[scope]).append(clause)

    around: dict[int, set[int]] = defaultdict(set)
    for scope in groups:
        for atom in (rest := scope - private):
            around[atom] |= rest
    atoms = list(around)
    number = {atom: index for index, atom in enumerate(atoms)}
    start = np.array([0, *accumulate(map(len, around.values()))])
    neighbours = np.array([number[a] for each in around.values() for a in each], np.int64)
    order, price = _best_order(start, neighbours, cyclic)

    turn = {atoms[vertex]: index for index, vertex in enumerate(order.tolist())}

    def when(scope: frozenset[int]) -> tuple[int, ...]:
        # In an atom's turn its own clauses come first, since fewer states tell a closed atom apart.
        first, *others = sorted([turn[atom] for atom in scope - private])
        proves = any(atoms[order[first]] in clause.heads for clause in groups[scope])
        return first, not proves, *(-other for other in others)

    ordered: list[Clause] = []
    for scope in sorted(groups, key=when):
        for clause in groups[scope]:
            for literal in clause.body if facts else ():
                ordered += facts.pop(abs(literal), ())
            ordered.append(clause)
    return ordered, price


def _best_order(start: Ints, neighbours: Ints, cyclic: bool) -> tuple[Ints, float]:
    """Try orders while that is cheap beside the best one so far. The result is repeatable.

    Without cycles one is enough, since the junction tree takes what is dear.
    """
    count, random = len(start) - 1, np.random.default_rng(0)
    if not count:
        return start[:0], 0.0
    growth = 3.0 if cyclic else 2.0  # about what each live atom multiplies the states by
    effort = 3e-5 + 1e-7 * len(neighbours)
    best, price, kept, spent = start, inf, np.zeros(count), 0.0
    noise = kept
    while not spent or (cyclic and spent < min(2 * price, _MOST_TRIAL_SECONDS)):
        order, widths = kernels.narrow_order(start, neighbours, noise)
        arcs = np.diff(start)[order] @ growth ** np.minimum(widths, 99)
        if (found := float(arcs) * _SECONDS_PER_ARC) <= price:
            best, price, kept = order, found, noise
        spent += effort
        if price > 1e6 and spent > 20 * effort:  # no luck would make it fit
            break
        noise, redrawn = (
            kept.copy(),
            random.integers(count, size=random.integers(count // 8 + 2) + 1),
        )
        noise[redrawn] = random.normal(0, 1.5, len(redrawn))
    return best, price


def _needing_no_guess(
    clauses: list[Clause], component_of: dict[int, int], watched: set[int], known: set[int]
) -> set[int]:
    """Return the atoms of cycles that only their own clauses use, and few questions concern."""
    recurring, used = set(), {component_of.get(abs(literal)) for literal in known}
    for heads, body, _ in clauses:
        above = {component_of.get(head) for head in heads if head}
        for literal in body:
            if above == {own := component_of.get(abs(literal))}:
                recurring.add(own)
            else:
                used.add(own)
    recurring -= used
    atoms = {head for c in clauses for head in c.heads if component_of.get(head, -1) in recurring}
    return atoms if len(atoms & watched) <= _MOST_KEPT else set()


class _Layers:
    """The layers of a sweep, with their steps.

    Attributes:
        outcome_at, step_at: Where each layer's outcomes and steps start.
        weight_of: For each outcome, the place of its weight among the program's.
        guess: For each guessed atom, its outcome "false". The next is "true".
        made: The outcomes of each choice.
        live: How many atoms are live as each layer starts.
    """

    def __init__(
        self,
        part: Slice,
        clauses: list[Clause],
        component_of: dict[int, int],
        watched: set[int],
        known: set[int],
    ) -> None:
        self.outcome_at, self.step_at, self.weight_of = [0], [0], [0]
        self.steps: list[int] = []
        self.guess: dict[int, int] = {}
        self.made: dict[int, slice] = {}
        self.width, self.live = 0, [0]
        self._watched, self._known = watched, known
        self._slot: dict[int, int] = {}
        self._free: list[int] = []
        self._decided: set[int] = set()
        self._proofs = Counter(chain.from_iterable(clause.heads for clause in clauses))
        uses = Counter(map(abs, chain.from_iterable(clause.body for clause in clauses)))
        self._unguessed: set[int] = set()
        if part.cyclic:
            self._unguessed = _needing_no_guess(clauses, component_of, watched, known)
        uses.update(kept := sorted(self._unguessed & watched))
        for heads, body, choice in clauses:
            masks = [0, 0]
            for literal in body:
                if abs(literal) not in self._decided:
                    self._decide(abs(literal))
                masks[literal < 0] |= 1 << self._slot[abs(literal)]
            if choice:
                first = self._branch(range(*part.ground.first[choice : choice + 2]))
                self.made[choice] = slice(first, first + len(heads))
            for outcome, head in enumerate(heads):
                if head:
                    slot, link = self._place(head) if head > 0 else -1, -1
                    for literal in body:
                        if component_of.get(literal, -1) == component_of.get(head):
                            link = self._slot[literal]
                    self.steps += FIRE, outcome if choice else ANY, slot, link, *masks
            for head in heads:
                self._proofs[head] -= 1
                if head > 0 and not self._proofs[head]:
                    self._close(head)
                    if not uses[head]:
                        self._drop(head)
            for atom in map(abs, body):
                uses[atom] -= 1
                if not uses[atom] and not self._proofs[atom]:
                    self._drop(atom)
        for atom in kept:
            self.guess[atom], mask = self._branch((0, 0)), 1 << self._slot[atom]
            self.steps += FIRE, 0, -1, -1, mask, 0, FIRE, 1, -1, -1, 0, mask

    def _branch(self, weights: Sequence[int]) -> int:
        self.outcome_at.append(len(self.weight_of))
        self.step_at.append(len(self.steps) // 6)
        self.weight_of += weights
        self.live.append(len(self._slot))
        return self.outcome_at[-1]

    def _step(self, kind: int, atom: int, outcome: int = ANY) -> None:
        self.steps += kind, outcome, self._slot[atom], 0, 0, 0

    def _place(self, atom: int) -> int:
        if atom not in self._slot:
            self._slot[atom] = self._free.pop() if self._free else self.width
            self.width = max(self.width, self._slot[atom] + 1)
            if self.width > SLOTS:
                raise TooDearError
            if atom in self._known or -atom in self._known:
                self._decided.add(atom)
                if -atom in self._known:
                    self._step(DENY, atom)
        return self._slot[atom]

    def _decide(self, atom: int) -> None:
        self._place(atom)
        if atom in self._unguessed:
            return
        if not self._proofs[atom]:
            self._close(atom)
        elif atom not in self._decided:
            self._make_guess(atom)

    def _make_guess(self, atom: int) -> None:
        self.guess[atom] = self._branch((0, 0))
        self._step(DENY, atom, 0)
        self._decided.add(atom)

    def _close(self, atom: int) -> None:
        if atom in self._unguessed:
            self._step(RELEASE, atom)
            return
        if atom in self._watched and atom not in self._decided:
            self._make_guess(atom)
        self._step(CLOSE if atom in self._decided else SETTLE, atom)
        self._decided.add(atom)

    def _drop(self, atom: int) -> None:
        self._step(DROP, atom)
        self._free.append(self._slot.pop(atom))

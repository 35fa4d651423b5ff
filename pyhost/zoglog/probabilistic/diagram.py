"""Exact inference by a binary decision diagram, which takes any program but has no known price.

It is plain Python, so the smallest programs need neither numpy nor numba.

A choice among n outcomes is n - 1 bits, and its outcome is the first that is set. A bit's two
weights are scaled to sum to 1 (or to have the maximum 1), so one that a path skips costs nothing.
"""

from collections.abc import Callable, Iterable, MutableSequence, Sequence
from decimal import Decimal
from itertools import accumulate
from math import inf, log
from operator import add
from typing import Any

from zoglog.probabilistic.ground import NEVER, Slice, components, holding, literals
from zoglog.probabilistic.task import Task, TooDearError

__all__ = ["BYTES_PER_STEP", "Diagram"]

BYTES_PER_STEP = 250
_BETWEEN_CHECKS = 20_000  # steps
_SAFE_TOTAL = 1e-240  # below this, what underflowed may have mattered


class _Nodes:
    """Reduced, ordered diagrams. 0 and 1 are the leaves, and a node is above its children.

    Each choice goes above those that came before it, so adding it to a diagram is cheap.
    """

    none = 0

    def __init__(self, task: Task, most_steps: float) -> None:
        self.level, self.low, self.high = [-1, -1], [0, 1], [0, 1]
        self.bits: dict[int, range] = {}  # the levels of each choice's bits, the first on top
        self.levels = 0
        self._task, self._steps_left = task, most_steps
        self._until_check = 0
        self._unique: dict[int, int] = {}
        self._negations = {0: 1, 1: 0}
        self._outcomes = {0: [1]}
        self.both, self.either = self._operation(1), self._operation(0)
        for choice in _ordered(task.part):
            self._add(choice)

    def outcome(self, choice: int, outcome: int) -> int:
        possible = self._task.part.ground.distributions[choice][outcome] > 0
        return self._outcomes[choice][outcome] if possible else 0

    def negated(self, node: int) -> int:
        if node not in self._negations:
            self._spend(1)
            other = self._node(
                self.level[node], self.negated(self.low[node]), self.negated(self.high[node])
            )
            self._negations[node], self._negations[other] = other, node
        return self._negations[node]

    def below(self, roots: Iterable[int]) -> list[int]:
        """Return the inner nodes under `roots`, children first."""
        seen, queue = {0, 1}, list(roots)
        for node in queue:
            if node not in seen:
                seen.add(node)
                queue += self.low[node], self.high[node]
        return sorted(seen)[2:]

    def _add(self, choice: int) -> None:
        start, found = self.levels, [1]
        self.levels += len(self._task.part.ground.distributions[choice]) - 1
        self.bits[choice] = range(self.levels - 1, start - 1, -1)
        for level in range(start, self.levels):
            found = [self._node(level, 0, 1), *(self._node(level, each, 0) for each in found)]
            self._spend(len(found))
        self._outcomes[choice] = found

    def _node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        node = self._unique.setdefault((level << 26 | low) << 26 | high, len(self.level))
        if node == len(self.level):
            self.level.append(level)
            self.low.append(low)
            self.high.append(high)
        return node

    def _spend(self, steps: int) -> None:
        self._until_check -= steps
        if self._until_check < 0:
            self._task.budget.check()
            if self._steps_left <= 0:
                raise TooDearError
            self._until_check = int(min(_BETWEEN_CHECKS, self._steps_left + 1))
            self._steps_left -= self._until_check

    def _operation(self, neutral: int) -> Callable[[int, int], int]:
        known: dict[int, int] = {}
        level, low, high, make = self.level, self.low, self.high, self._node

        def apply(a: int, b: int) -> int:
            if a > b:
                a, b = b, a
            if a < 2 or a == b:
                return b if a == neutral else a
            if (node := known.get(key := a << 26 | b)) is None:
                self._until_check -= 1
                if self._until_check < 0:
                    self._spend(0)
                if level[a] == level[b]:
                    node = make(level[a], apply(low[a], low[b]), apply(high[a], high[b]))
                elif level[a] > level[b]:
                    node = make(level[a], apply(low[a], b), apply(high[a], b))
                else:
                    node = make(level[b], apply(a, low[b]), apply(a, high[b]))
                known[key] = node
            return node

        return apply


def _ordered(part: Slice) -> list[int]:
    """Return the choices depth first, which keeps those of one subproof together."""

    def is_fact(atom: int) -> bool:
        return not any(clause.body for clause, _ in part.ground.defining[atom])

    def below(node: int) -> list[int]:  # a component, or the negative of a choice
        found = []
        for atom in part.components[node] if node >= 0 else ():
            for (_, body, choice), _ in part.ground.defining[atom]:
                found += [part.component_of[a] for a in sorted(map(abs, body), key=is_fact)]
                found += [-choice] if choice else []
        return found

    roots = (part.component_of[atom] for atom in part.roots)
    return [-node for (node,) in components(roots, below) if node < 0]


class Diagram:
    """A `Method`.

    Raises:
        TooDearError: Building it takes more than `most_steps`.
    """

    def __init__(self, task: Task, most_steps: float) -> None:
        self._first = task.part.ground.first
        self._nodes = nodes = _Nodes(task, min(most_steps, task.budget.memory / BYTES_PER_STEP))
        try:
            values, allowed = task.part.evaluate(nodes), 1
            for heads, body, choice in task.part.clauses if task.goal == "likeliest" else ():
                if heads[-1] == NEVER:
                    never = holding(nodes, values, body, nodes.outcome(choice, len(heads) - 1))
                    allowed = nodes.both(allowed, nodes.negated(never))
            self._cases = [holding(nodes, values, literals(case), allowed) for case in task.cases]
            self._targets = [nodes.both(self._cases[0], values[atom]) for atom in task.targets]
        except RecursionError:
            raise TooDearError from None
        self._orders = [nodes.below([root, *self._targets]) for root in self._cases]

    def marginals(self, weights: Sequence[float]) -> tuple[float, list[float]]:
        """See `Method`."""
        _, _, up = self._upward(self._shares(weights, add), 0, add)
        total = up[self._cases[0]]
        return _log(total), [float(up[root] / total) for root in self._targets if total]

    def counts(
        self, weights: Sequence[float], times: Sequence[int], tally: MutableSequence[float]
    ) -> list[float]:
        """See `Method`."""
        nodes, totals, shares = self._nodes, [], self._shares(weights, add)
        slopes, possible = [0.0] * nodes.levels, 0
        for case, root in enumerate(self._cases):
            clear, set_, up = self._upward(shares, case, add)
            totals.append(_log(up[root]))
            if not up[root]:
                continue
            possible += times[case]
            down = dict.fromkeys(up, 0 * up[root]) | {root: times[case] / up[root]}
            for node in reversed(self._orders[case]):
                level, low, high = nodes.level[node], nodes.low[node], nodes.high[node]
                down[low] += down[node] * clear[level]
                down[high] += down[node] * set_[level]
                slopes[level] += float(down[node] * (up[high] - up[low]) * clear[level])
        for choice, levels in nodes.bits.items():
            reached = float(possible)
            for place, level in enumerate(levels, self._first[choice]):
                # A bit after the first that is set changes nothing, so it keeps its prior.
                count = shares[1][level] * (reached + slopes[level])
                tally[place] += count
                reached -= count
            tally[self._first[choice + 1] - 1] += reached
        return totals

    def likeliest(self, weights: Sequence[float]) -> dict[int, int]:
        """See `Method`."""
        nodes, node = self._nodes, self._cases[0]
        clear, set_, up = self._upward(self._shares(weights, max), 0, max)
        is_set = [one >= zero for zero, one in zip(clear, set_, strict=True)]
        while node > 1:
            level, low, high = nodes.level[node], nodes.low[node], nodes.high[node]
            is_set[level] = set_[level] * up[high] >= clear[level] * up[low]
            node = high if is_set[level] else low
        return {
            choice: [*(is_set[level] for level in levels), True].index(True)
            for choice, levels in nodes.bits.items()
        }

    def _shares(
        self, weights: Sequence[float], plus: Callable[[Any, Any], Any]
    ) -> tuple[list[float], list[float]]:
        """Return each bit's weight when it is clear, and when it is set."""
        clear, set_ = [1.0] * self._nodes.levels, [0.0] * self._nodes.levels
        for choice, levels in self._nodes.bits.items():
            own = [float(w) for w in weights[self._first[choice] : self._first[choice + 1]]]
            rest = list(accumulate(reversed(own), plus))[::-1]
            for k, level in enumerate(levels):
                if rest[k]:
                    clear[level], set_[level] = rest[k + 1] / rest[k], own[k] / rest[k]
        return clear, set_

    def _upward(
        self, shares: tuple[list[Any], list[Any]], case: int, plus: Callable[[Any, Any], Any]
    ) -> tuple[list[Any], list[Any], dict[int, Any]]:
        """Return the shares and each node's weight, as decimals where floats are too coarse."""
        level, low, high = self._nodes.level, self._nodes.low, self._nodes.high
        clear, set_ = shares
        for number in (float, Decimal):
            if number is Decimal:
                clear, set_ = list(map(Decimal, clear)), list(map(Decimal, set_))
            up: dict[int, Any] = {0: number(0), 1: number(1)}
            for node in self._orders[case]:
                up[node] = plus(
                    clear[level[node]] * up[low[node]], set_[level[node]] * up[high[node]]
                )
            if up[self._cases[case]] > _SAFE_TOTAL:
                break
        return clear, set_, up


def _log(total: float | Decimal) -> float:
    if not total:
        return -inf
    return float(total.ln()) if isinstance(total, Decimal) else log(total)

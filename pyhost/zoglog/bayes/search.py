"""Searches for a graph with a high score. A graph is each variable's parents, as a bit mask."""

from collections import deque

import numpy as np

from zoglog.bayes.graph import Floats, topological
from zoglog.bayes.scoring import Scorer, members
from zoglog.progress import Progress

__all__ = ["Search"]

_GAIN = 1e-6  # a smaller gain is rounding, as between two directions of one arc
_TABU = 30  # how many moves stay forbidden, and how many may go by without a new best


class Search:
    """Hill climbing over arcs, and a search over orders, under the same constraints."""

    def __init__(
        self, scorer: Scorer, required: list[int], forbidden: list[int], max_parents: int
    ) -> None:
        self._scorer, self._size = scorer, scorer.size
        self._required, self._max_parents = required, max_parents
        self._barred = [list(members(mask)) for mask in forbidden]
        self._grown: list[dict[int, list[int]]] = [{} for _ in required]
        self._shrunk: list[dict[int, tuple[float, int]]] = [{} for _ in required]

    def total(self, graph: list[int]) -> float:
        """Return a graph's score."""
        return sum(self._scorer.score(child, parents) for child, parents in enumerate(graph))

    def climb(self, start: list[int]) -> list[int]:
        """Add, remove or reverse the best arc at each step, and cross plateaus with a tabu list."""
        graph, best, lead, stalled = list(start), list(start), 0.0, 0
        # toggle[child, parent] is the gain of adding that arc, or of removing it if it is there.
        toggle = np.array([self._toggles(child, graph[child]) for child in range(self._size)])
        present = np.zeros(toggle.shape, bool)
        for child, parents in enumerate(graph):
            present[child, list(members(parents))] = True
        tabu: deque[tuple[int, int]] = deque(maxlen=_TABU)
        progress = Progress("Arcs")
        while stalled < _TABU:
            moves = np.stack([toggle, np.where(present, toggle + toggle.T, -np.inf)])
            for a, b in tabu if stalled else ():
                moves[:, a, b] = moves[:, b, a] = -np.inf
            move = self._best_move(graph, np.round(moves / _GAIN))
            if move is None:
                break
            reverse, child, parent = move
            lead += moves[move]
            for a, b in ((child, parent), (parent, child))[: 1 + reverse]:
                graph[a] ^= 1 << b
                present[a, b] ^= True
                toggle[a] = self._toggles(a, graph[a])
            tabu.append((child, parent))
            stalled += 1
            if lead > _GAIN:
                best, lead, stalled = list(graph), 0.0, 0
                tabu.clear()
            progress.update(int(present.sum()))
        return best

    def reorder(self, order: list[int], random: np.random.Generator) -> list[int]:
        """Move each variable to its best place in the order, until none moves.

        Each variable takes its best parents among those before it. This is the best-order score
        search of Andrews and others. It escapes the wrong early arcs that trap hill climbing.
        """
        moved, progress, count = True, Progress("Variables placed"), 0
        while moved:
            moved = False
            for variable in random.permutation(self._size).tolist():
                moved |= self._place(order, variable)
                progress.update(count := count + 1)
        graph, before = [0] * self._size, 0
        for variable in order:
            graph[variable] = self._best_parents(variable, before)[1]
            before |= 1 << variable
        return graph

    def order_of(self, graph: list[int], random: np.random.Generator) -> list[int]:
        """Return a random order in which parents come first."""
        shuffled = random.permutation(self._size).tolist()
        return topological({child: list(members(graph[child])) for child in shuffled})

    def _gains(self, child: int, parents: int) -> Floats:
        if parents.bit_count() >= self._max_parents:
            return np.full(self._size, -np.inf)
        gains = self._scorer.gains(child, parents)
        gains[self._barred[child]] = -np.inf
        return gains

    def _toggles(self, child: int, parents: int) -> Floats:
        gains, now = self._gains(child, parents), self._scorer.score(child, parents)
        for parent in members(parents & ~self._required[child]):
            gains[parent] = self._scorer.score(child, parents ^ 1 << parent) - now
        return gains

    def _best_move(self, graph: list[int], moves: Floats) -> tuple[int, int, int] | None:
        """Return the best move that makes no cycle, as (reverse, child, parent)."""
        while moves.flat[best := int(moves.argmax())] > -np.inf:
            moves.flat[best] = -np.inf
            reverse, pair = divmod(best, self._size**2)
            child, parent = divmod(pair, self._size)
            if reverse:
                cyclic = _reaches(graph, parent, graph[child] ^ 1 << parent)
            else:
                cyclic = not graph[child] >> parent & 1 and _reaches(graph, child, 1 << parent)
            if not cyclic:
                return reverse, child, parent
        return None

    def _place(self, order: list[int], variable: int) -> bool:
        place, bit = order.index(variable), 1 << variable
        del order[place]
        best_parents, needs = self._best_parents, self._required[variable]
        scores, before, passed, blocked = [], 0, 0.0, False
        for other in [*order, None]:
            allowed = not blocked and needs & before == needs
            scores.append(passed + best_parents(variable, before)[0] if allowed else -np.inf)
            if other is not None:
                passed += best_parents(other, before)[0] - best_parents(other, before | bit)[0]
                blocked |= bool(self._required[other] & bit)
                before |= 1 << other
        best = int(np.argmax(scores))
        moved = scores[best] > scores[place] + 100 * _GAIN
        order.insert(best if moved else place, variable)
        return moved

    def _best_parents(self, child: int, allowed: int) -> tuple[float, int]:
        """Grow a set of parents greedily within `allowed`, and then shrink it."""
        parents, grown = self._required[child], self._grown[child]
        while True:
            if parents not in grown:
                gains = self._gains(child, parents)
                ranked = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > _GAIN)]
                grown[parents] = [1 << each for each in ranked.tolist()]
            for bit in grown[parents]:
                if bit & allowed:
                    parents |= bit
                    break
            else:
                return self._shrunk[child].get(parents) or self._shrink(child, parents)

    def _shrink(self, child: int, parents: int) -> tuple[float, int]:
        result = self._scorer.score(child, parents), parents
        fewer = [parents ^ 1 << each for each in members(parents & ~self._required[child])]
        score, best = max(
            ((self._scorer.score(child, mask), mask) for mask in fewer), default=result
        )
        if score > result[0]:
            result = self._shrink(child, best)
        self._shrunk[child][parents] = result
        return result


def _reaches(graph: list[int], source: int, targets: int) -> bool:
    """Tell whether `source` is one of `targets`, or an ancestor of one."""
    seen = frontier = targets
    while frontier:
        above = 0
        for variable in members(frontier):
            above |= graph[variable]
        frontier = above & ~seen
        seen |= above
    return bool(seen >> source & 1)

"""Searches for a graph with a high score. A graph is each variable's parents, as a bit mask."""

from collections import deque
from operator import itemgetter

import numpy as np

from zoglog.bayes.graph import Floats, topological
from zoglog.bayes.learning.scoring import Scorer, members
from zoglog.progress import Progress

__all__ = ["Search"]

_GAIN = 1e-6  # a smaller gain is rounding, as between two directions of one arc
_PAIRS = 8  # how many of a variable's best candidates are tried with a second parent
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

    def optimum(self) -> list[int]:
        """Return the best of all graphs, by dynamic programming over every set of variables."""
        families = [self._best_within_each_set(child) for child in range(self._size)]
        best: list[tuple[float, dict[int, int]]] = [(0.0, {})]
        for chosen in range(1, 1 << self._size):
            options = []
            for last in members(chosen):
                score, graph = best[chosen ^ 1 << last]
                own, parents = families[last][chosen ^ 1 << last]
                options.append((score + own, graph | {last: parents}))
            best.append(max(options, key=itemgetter(0)))
        return [best[-1][1][child] for child in range(self._size)]

    def climb(self, start: list[int], random: np.random.Generator) -> list[int]:
        """Add, remove or reverse the best arc at each step, and cross plateaus with a tabu list."""
        graph, best, lead, stalled = list(start), list(start), 0.0, 0
        # toggle[child, parent] is the gain of adding that arc, or of removing it if it is there.
        toggle = np.array([self._toggles(child, graph[child]) for child in range(self._size)])
        present = np.zeros(toggle.shape, bool)
        for child, parents in enumerate(graph):
            present[child, list(members(parents))] = True
        tabu: deque[tuple[int, int]] = deque(maxlen=_TABU)
        ties = random.random(toggle.shape) / 2  # the two directions of an arc often score alike
        progress = Progress("Arcs")
        while stalled < _TABU:
            moves = np.stack([toggle, np.where(present, toggle + toggle.T, -np.inf)])
            for a, b in tabu if stalled else ():
                moves[:, a, b] = moves[:, b, a] = -np.inf
            move = self._best_move(graph, np.round(moves / _GAIN) + ties)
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

    def leap(self, graph: list[int], random: np.random.Generator) -> list[int]:
        """Add pairs of parents that only help together, as in an exclusive or, and climb on."""
        graph = list(graph)
        while True:
            leapt = False
            for child in range(self._size):
                leapt |= self._add_pair(graph, child)
            if not leapt:
                return graph
            graph = self.climb(graph, random)

    def order_of(self, graph: list[int], random: np.random.Generator) -> list[int]:
        """Return a random order in which parents come first."""
        shuffled = random.permutation(self._size).tolist()
        return topological({child: list(members(graph[child])) for child in shuffled})

    def shaken(self, graph: list[int], random: np.random.Generator) -> list[int]:
        """Return an order for a graph, in which the variables near a random family are shuffled."""
        order = self.order_of(graph, random)
        families = [parents | 1 << child for child, parents in enumerate(graph)]
        sizes = np.array([family.bit_count() ** 3 for family in families])
        centre = near = families[random.choice(self._size, p=sizes / sizes.sum())]
        for family in families:
            if family & centre:
                near |= family
        places = [place for place, variable in enumerate(order) if near >> variable & 1]
        for place, variable in zip(
            places, random.permutation([order[p] for p in places]).tolist(), strict=True
        ):
            order[place] = variable
        # Sorting by the required arcs moves only the variables that break them.
        placed, pending, result = 0, deque(order), []
        while pending:
            variable = next(each for each in pending if not self._required[each] & ~placed)
            pending.remove(variable)
            placed |= 1 << variable
            result.append(variable)
        return result

    def _gains(self, child: int, parents: int) -> Floats:
        if parents.bit_count() >= self._max_parents:
            return np.full(self._size, -np.inf)
        gains = self._scorer.gains(child, parents)
        gains[self._barred[child]] = -np.inf
        return gains

    def _best_within_each_set(self, child: int) -> list[tuple[float, int]]:
        best: list[tuple[float, int]] = []
        permitted = {self._required[child]}
        for parents in range(1 << self._size):
            options = [(-np.inf, 0), *(best[parents ^ 1 << each] for each in members(parents))]
            if parents in permitted:
                addable = np.flatnonzero(self._gains(child, parents) > -np.inf).tolist()
                permitted.update(parents | 1 << each for each in addable)
                options.append((self._scorer.score(child, parents), parents))
            best.append(max(options, key=itemgetter(0)))
        return best

    def _toggles(self, child: int, parents: int) -> Floats:
        gains, now = self._gains(child, parents), self._scorer.score(child, parents)
        for parent in members(parents & ~self._required[child]):
            gains[parent] = self._scorer.score(child, parents ^ 1 << parent) - now
        return gains

    def _best_move(self, graph: list[int], moves: Floats) -> tuple[int, int, int] | None:
        """Return the best move that makes no cycle, as (reverse, child, parent)."""
        above, width = _ancestors(graph), (self._size + 7) // 8
        packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in above), np.uint8)
        reaches = np.unpackbits(packed.reshape(-1, width), 1, self._size, "little").view(bool)
        moves[0][reaches.T] = -np.inf
        while moves.flat[best := int(moves.argmax())] > -np.inf:
            moves.flat[best] = -np.inf
            reverse, pair = divmod(best, self._size**2)
            child, parent = divmod(pair, self._size)
            others = members(graph[child] ^ 1 << parent)
            if not (reverse and any(above[other] >> parent & 1 for other in others)):
                return reverse, child, parent
        return None

    def _add_pair(self, graph: list[int], child: int) -> bool:
        parents, gains = graph[child], self._gains(child, graph[child])
        above = _ancestors(graph)
        for first in np.argsort(-gains, kind="stable")[:_PAIRS].tolist():
            if gains[first] > -np.inf and not above[first] >> child & 1:
                both = gains[first] + self._gains(child, parents | 1 << first)
                for second in np.argsort(-both)[: np.count_nonzero(both > _GAIN)].tolist():
                    if not above[second] >> child & 1:
                        graph[child] |= 1 << first | 1 << second
                        return True
        return False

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


def _ancestors(graph: list[int]) -> list[int]:
    """Return the set of each variable and its ancestors."""
    above, done = [0] * len(graph), 0
    pending = list(range(len(graph)))
    while pending:
        variable = pending[-1]
        if waiting := graph[variable] & ~done:
            pending.append(waiting.bit_length() - 1)
        elif not above[pending.pop()]:
            mask = 1 << variable
            for parent in members(graph[variable]):
                mask |= above[parent]
            above[variable], done = mask, done | 1 << variable
    return above

"""Variable elimination: pruned, planned, and priced before anything large is computed."""

from collections.abc import Iterator
from functools import partial
from math import inf, log, prod
from typing import Any

import numpy as np

from zoglog.bayes.coded_net import SOFT, CodedNet, Findings
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference.elimination_kernels import (
    LOG_MAX,
    LOG_SUM,
    SUM,
    Inputs,
    distribute,
    eliminate,
    relevant_factors,
    sort_into_buckets,
    trace_back,
)
from zoglog.bayes.inference.junction_kernels import SAFE_TOTAL
from zoglog.bayes.inference.ordering_kernels import greedy_order

__all__ = ["Elimination"]

_HOPELESS = 1e15  # entries
_TRIAL = 250  # trying one more order costs about as much as this many entries for each variable
_MOST_EFFORT = 3e8
# (edges weighted by their states?, the share of the table's size in a variable's price)
_HEURISTICS = ((True, 1e-3), (False, 1e-3), (False, 1e3), (False, 1.0))
_NO_VALUES = np.empty(0)


def _redraws(count: int) -> Iterator[tuple[Any, Floats]]:
    """Yield a mask of about a sixth of `count` variables, and new noise for them."""
    random, shape = np.random.default_rng(0), (32, count)  # one draw costs as much as a small order
    while True:
        masks = random.random(shape) < 1 / 6 + 1 / count
        yield from zip(masks, np.exp(random.normal(0, 0.35, shape)), strict=True)


class Elimination:
    """The plan of one elimination, with its cost.

    Attributes:
        entries: The size of all the buckets' tables, which the running time follows.
        bytes: The memory that running it takes.
    """

    def __init__(
        self,
        coded: CodedNet,
        findings: Findings,
        targets: list[int],
        *,
        prune: bool = True,
        reuse: float = 1,
        like: "Elimination | None" = None,
    ) -> None:
        """Plan to keep `targets`. The search for an order counts on `reuse` runs to repay it.

        `like` lends its order, and must differ from this elimination in the tables' numbers alone.
        """
        codes, likelihoods, self._scale = findings
        for target in targets:
            if codes[target] >= 0:  # it must keep its axis, so the finding becomes a likelihood
                codes, likelihoods = codes.copy(), likelihoods.copy()
                likelihoods[coded.spans[target]] = np.arange(coded.cards[target]) == codes[target]
                codes[target] = SOFT
        self._cards, self._state_at, self._codes = coded.cards, coded.state_at, codes
        self._shape = [len(coded.states[target]) for target in targets]
        kept = np.array(targets, np.int64)
        relevant = relevant_factors(*coded.arrays, coded.positive, codes, likelihoods, kept, prune)
        hidden, self._factors = relevant[0], relevant[1:]
        self._found: tuple[float, float, Ints, Ints] = (
            like._found if like else self._search(coded, hidden, kept, reuse)
        )
        self.entries, self._messages, self.bucket_at, self.buckets = self._found
        self.bytes = 8 * self._messages

    def _search(
        self, coded: CodedNet, hidden: Ints, targets: Ints, reuse: float
    ) -> tuple[float, float, Ints, Ints]:
        """Try orders while that is cheap beside the best one so far. The result is repeatable."""
        greedy = partial(greedy_order, coded.cards, hidden, targets, *self._factors[:2])
        weights = (coded.ones, coded.weights)
        best = greedy(coded.weights, 1e-3, coded.ones, _HOPELESS)
        effort = _TRIAL * (len(hidden) + 40)
        if best[0] * reuse < 4 * effort:
            return best
        redraws = _redraws(len(coded.cards))
        # Each heuristic climbs on its own, by redrawing part of the noise of its best order.
        climbers = [(inf, coded.ones)] * len(_HEURISTICS)
        trial = 1
        while trial < 4 or 4 * trial * effort < min(best[0] * reuse, _MOST_EFFORT):
            which = trial % len(_HEURISTICS)
            if trial > 24 and trial % 3:
                which = min(range(len(climbers)), key=lambda each: climbers[each][0])
            record, noise = climbers[which]
            if trial >= len(_HEURISTICS):
                noise = np.where(*next(redraws), noise)
            weighted, share = _HEURISTICS[which]
            found = greedy(weights[weighted], share, noise, min(record, _HOPELESS))
            if found[0] <= record:
                climbers[which] = (found[0], noise)
            if found[0] < best[0]:
                best = found
            trial += 1
            if trial > 12 and best[0] > _HOPELESS / 1000:  # no luck would make it fit
                break
        return best

    def joint(self) -> tuple[Floats, float]:
        """Return the targets' posterior, and a log total that is -inf for impossible evidence.

        Without targets, that total is the log of the probability of the evidence.
        """
        size = prod(self._shape)
        result, shift = self._run(SUM)[0][-size:], 0.0
        if (total := result.sum()) < SAFE_TOTAL:
            result = self._run(LOG_SUM)[0][-size:]
            if (shift := float(result.max())) == -inf:
                return result, -inf
            result = np.exp(result - shift)
            total = result.sum()
        return (result / total).reshape(self._shape), log(total) + shift + self._scale

    def marginals(self, out: Floats) -> bool:
        """Write the posterior of each variable that is eliminated, or tell that there is none.

        The plan must have no targets. This takes twice its `bytes`, and thrice the time of `joint`.
        """
        arena, inputs = self._run(mode := SUM)
        if arena[-1] < SAFE_TOTAL:
            del arena
            arena, inputs = self._run(mode := LOG_SUM)
        if arena[-1] == -inf:
            return False
        plan = self._cards, self._state_at, self.bucket_at, self.buckets
        distribute(*plan, inputs, mode, arena, np.zeros(len(arena)), out)
        return True

    def most_probable(self) -> Ints | None:
        """Return the likeliest state of every variable, or None for impossible evidence."""
        (arena, inputs), best = self._run(LOG_MAX), self._codes.copy()
        trace_back(self._cards, self.bucket_at, self.buckets, inputs, arena, best)
        return best if arena[-prod(self._shape)] > -inf else None

    def products(self) -> Floats:
        """Return every bucket's table, one after another."""
        products = np.empty(int(self.entries))
        self._run(SUM, products)
        return products

    def _run(self, mode: int, products: Floats = _NO_VALUES) -> tuple[Floats, Inputs]:
        scope_at, scopes, _, values = self._factors
        inputs = sort_into_buckets(self._cards, scope_at, scopes, self.bucket_at, self.buckets)
        arena = np.empty(len(values) + int(self._messages))
        eliminate(self._cards, values, self.bucket_at, self.buckets, inputs, mode, arena, products)
        return arena, inputs

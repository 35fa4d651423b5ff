"""Learns the arcs and tables of a classifier, from codes whose last variable is the class.

A feature's table is drawn towards its distribution in the class alone, so a parent that splits
the rows too finely costs little.
"""

from itertools import combinations
from math import prod

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from zoglog.bayes.graph import Floats
from zoglog.bayes.learning.parameters import count_family
from zoglog.progress import Progress

__all__ = ["feature_forest", "smoothed_table"]

Codes = NDArray[np.int32]  # variables × rows
_LARGEST_TABLE = 1 << 20


def smoothed_table(columns: Codes, cards: list[int], family: list[int], prior: float) -> Floats:
    """Return a family's table. The class, if it is a parent, must be the first."""
    counts, states = count_family(columns, cards, family), cards[family[-1]]
    simpler = [v for v in family[:-1] if v == len(cards) - 1] + family[-1:]
    base = np.full(states, 1 / states)
    if simpler != family:
        base = smoothed_table(columns, cards, simpler, prior)
        base = base.reshape(-1, *[1] * (len(family) - 2), states)
    weight = prior * states
    table: Floats = (counts + weight * base) / (counts.sum(-1, keepdims=True) + weight)
    return table


def feature_forest(columns: Codes, cards: list[int], prior: float) -> list[int]:
    """Return the feature that each one depends on besides the class, or -1.

    This is Friedman, Geiger and Goldszmidt's tree, but an arc's weight is what it gains when each
    row is predicted from the others. So an arc that only fits noise, or an ID, is left out.
    """
    target = len(cards) - 1
    gains, progress = np.zeros((target, target)), Progress("Pairs", target * (target - 1) // 2)
    for done, (a, b) in enumerate(combinations(range(target), 2)):
        if min(cards[a], cards[b]) > 1 and prod(cards[v] for v in (a, b, -1)) <= _LARGEST_TABLE:
            counts = count_family(columns, cards, [target, a, b])
            gains[a, b] = _gain(counts, prior) + _gain(counts.swapaxes(1, 2), prior)
        progress.update(done)
    forest = minimum_spanning_tree(-np.where(gains > 1e-6, gains, 0))
    parents, placed = np.full(target, -1), np.zeros(target, bool)
    for root in range(target):
        if not placed[root]:
            members, above = breadth_first_order(forest, root, directed=False)
            parents[members[1:]], placed[members] = above[members[1:]], True
    found: list[int] = parents.tolist()
    return found


def _gain(counts: Floats, prior: float) -> float:
    """Return the leave-one-out log likelihood that a parent adds: class × parent × child."""
    weight, alone = prior * counts.shape[-1], counts.sum(1)
    c, parent, child = np.nonzero(counts)
    seen = counts[c, parent, child]
    without = (alone[c, child] - 1 + prior) / (alone.sum(1)[c] - 1 + weight)
    given = (seen - 1 + weight * without) / (counts.sum(2)[c, parent] - 1 + weight)
    return float((seen * np.log(given / without)).sum())

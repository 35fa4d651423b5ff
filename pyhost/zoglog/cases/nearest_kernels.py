"""Finding the nearest cases: their distances, and the best k of many."""

import numpy as np

from zoglog.estimators import Array
from zoglog.jit import kernel


@kernel(interpret=True, _nrt=False)
def smallest(costs: Array, found: Array) -> int:
    """Fill `found` with the indices of the least finite costs, ties by index. Count them."""
    count = 0
    bound = np.inf
    for at in range(len(costs)):
        cost = costs[at]
        if cost < bound:
            count = min(count + 1, len(found))
            slot = count - 1
            while slot > 0 and costs[found[slot - 1]] > cost:
                found[slot] = found[slot - 1]
                slot -= 1
            found[slot] = at
            if count == len(found):
                bound = costs[found[count - 1]]
    return count


@kernel(_nrt=False, fastmath={"contract"})
def squared_distances(columns: Array, query: Array, weights: Array, out: Array) -> None:
    """Measure a query against every case. `columns` is features x cases."""
    for case in range(len(out)):
        out[case] = 0.0
    for feature in range(len(query)):
        column, centre, weight = columns[feature], query[feature], weights[feature]
        for case in range(len(out)):
            gap = column[case] - centre
            out[case] += weight * gap * gap


def squares_from(query: Array, columns: Array, weights: Array | None = None) -> Array:
    """Return `squared_distances` as a new array. The weights are 1 by default."""
    squares = np.empty(columns.shape[1])
    squared_distances(columns, query, np.ones(len(query)) if weights is None else weights, squares)
    return squares

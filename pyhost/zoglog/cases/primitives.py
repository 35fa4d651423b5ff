"""The small kernels that the others share: random numbers, and the best k of many.

A random stream is an array of one uint64, which a draw advances (SplitMix64). Each query or
tree owns a stream, so that results depend neither on the batch nor on the threads.

Kernels that allocate nothing are compiled with ``_nrt=False``, which spares every call the
atomic reference count of each array that it is passed.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.jit import kernel

Array = NDArray[Any]


def stream(seed: int) -> Array:
    """Return a new random stream."""
    return np.array([seed], np.uint64)


@kernel(_nrt=False)
def uniform(random: Array) -> float:
    """Draw from [0, 1)."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@kernel(_nrt=False)
def below(random: Array, count: int) -> int:
    """Draw from 0 to `count` - 1."""
    return int(uniform(random) * count)


@kernel(_nrt=False)
def normal(random: Array) -> float:
    """Draw from the standard normal distribution."""
    radius = math.sqrt(-2 * math.log(1 - uniform(random)))
    return radius * math.cos(2 * math.pi * uniform(random))


@kernel(_nrt=False)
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

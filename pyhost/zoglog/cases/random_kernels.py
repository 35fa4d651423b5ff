"""Random numbers for the other kernels.

A random stream is an array of one uint64, which a draw advances (SplitMix64). Each query or
tree owns a stream, so that results depend neither on the batch nor on the threads.

Kernels that allocate nothing are compiled with ``_nrt=False``, which spares every call the
atomic reference count of each array that it is passed.
"""

import math

import numpy as np

from zoglog.estimators import Array
from zoglog.jit import kernel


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

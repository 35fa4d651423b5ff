"""Standard units, in which a value that few rows have cannot shout."""

import numpy as np

from zoglog.estimators import Array, Floats, Ints
from zoglog.estimators.encoding import is_rare

__all__ = ["LEAST_SPREAD", "lopsided"]

LEAST_SPREAD = 0.25
"""The least share of the step from a column's usual value to its others that is one unit."""

_GLANCE = 33  # rows, which are enough to find a value that nearly all have
_BY_CHANCE = 1e-3
_SEVERAL = 10  # columns, which can be judged together


def lopsided(inputs: Floats, classes: Ints) -> tuple[Floats, Array]:
    """Look at the columns in which most rows have one value, such as a flag that is seldom 1.

    Return for each column the size of the step to its other values, or 0, and whether to ignore it.
    That is so if they are rare, as a text may be, since a model would learn their rows by heart.
    But rare values count if their rows share a class beyond chance, in their own column or over
    all such columns, as with the words of texts. They also count if most columns have them.
    """
    glance = np.sort(inputs[:: max(len(inputs) // _GLANCE, 1)], axis=0)
    usual, width = glance[len(glance) // 2], inputs.shape[1]
    steps, rare, telling = np.zeros(width), np.zeros(width, bool), np.zeros(width, bool)
    shares = np.bincount(classes) / len(classes)
    pairs, alike = np.zeros(width), np.zeros(width)
    for column in np.flatnonzero(2 * (glance == usual).sum(axis=0) > len(glance)):
        if len(odd := np.flatnonzero(inputs[:, column] != usual[column])):
            steps[column] = np.sqrt(np.mean((inputs[odd, column] - usual[column]) ** 2))
            rare[column] = is_rare(len(odd), len(inputs) - len(odd))
        if rare[column]:
            counts = np.bincount(classes[odd])
            pairs[column], alike[column] = len(odd) * (len(odd) - 1), counts @ (counts - 1)
            if counts.max() == len(odd):
                telling[column] = shares[classes[odd[0]]] ** len(odd) < _BY_CHANCE
    doubtful = rare & ~telling
    if doubtful.sum() >= _SEVERAL and _agree(pairs[doubtful] / 2, alike[doubtful] / 2, shares):
        doubtful[:] = False
    return steps, doubtful & (rare.sum() <= max(width / 2, 1) < width)


def _agree(pairs: Floats, alike: Floats, shares: Floats) -> bool:
    """Tell whether, of the pairs of rows in each column, more are of one class than by chance."""
    chance = shares @ shares
    # Two pairs that have a row in common are not independent, unless the classes are of one size.
    triples = pairs * (np.sqrt(1 + 8 * pairs) - 3)
    variance = pairs.sum() * chance * (1 - chance) + triples.sum() * ((shares**3).sum() - chance**2)
    return bool(alike.sum() - chance * pairs.sum() > 3 * np.sqrt(variance))

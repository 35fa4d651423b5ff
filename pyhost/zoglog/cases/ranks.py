"""The space in which a classifier's trees cut: one axis of ranks for each feature.

A random cut of a skewed number, such as an income, would nearly always fall in its empty tail.
A cut of its ranks does not. A text's values are put in order by the classes that go with them
(Coppersmith, Hong and Hosking, 1999), so that one cut can part many of them from the rest.
"""

from dataclasses import dataclass

import numpy as np

from zoglog.estimators import Array, Encoding

_MOST_KNOTS = 1024


@dataclass
class Ranks:
    """Maps encoded rows to ranks.

    Attributes:
        factors: What each encoded column is multiplied by.
        starts: The first of each run of columns that add up to one axis.
        knots: For each axis, the rising values that have the ranks 0, 1, ...
    """

    factors: Array
    starts: Array
    knots: list[Array]

    @classmethod
    def of(cls, encoding: Encoding, numbers: Array, classes: Array) -> "Ranks":
        """Learn the axes from encoded rows and their class codes."""
        starts = np.flatnonzero((encoding.level < 0) | (np.diff(encoding.owner, prepend=-1) > 0))
        ranks = cls(np.ones(numbers.shape[1]), starts, [])
        for start, end in zip(starts, [*starts[1:], numbers.shape[1]], strict=True):
            if end - start > 1:
                ranks.factors[start:end] = _level_order(numbers[:, start:end], classes)
        for column in ranks._axes(numbers).T:
            values = np.unique(column)
            kept = np.linspace(0, len(values) - 1, min(len(values), _MOST_KNOTS))
            ranks.knots.append(values[kept.round().astype(int)])
        return ranks

    def _axes(self, numbers: Array) -> Array:
        return np.add.reduceat(numbers * self.factors, self.starts, axis=1)

    def __call__(self, numbers: Array) -> Array:
        axes = zip(self._axes(numbers).T, self.knots, strict=True)
        return np.column_stack([np.interp(axis, at, np.arange(len(at))) for axis, at in axes])


def _level_order(flags: Array, classes: Array) -> Array:
    """Rank a text's 0/1 columns along the direction in which their classes differ most.

    The rank 0 is left for the values that have no column, in the place of an average row.
    """
    counts = np.array([np.bincount(classes, flag) for flag in flags.T])
    usual, sizes = np.bincount(classes) / len(classes), counts.sum(1, keepdims=True)
    profiles = (counts + usual) / (sizes + 1) - usual
    direction = np.linalg.svd(profiles * np.sqrt(sizes), full_matrices=False).Vh[0]
    # Its sign, and the order of equals, must not hang on rounding.
    scores = (profiles @ direction).round(9)
    scores *= np.sign(scores[np.abs(scores).argmax()])
    order = np.append(scores, 0).argsort(kind="stable").argsort()
    return np.asarray(order[:-1] - order[-1])

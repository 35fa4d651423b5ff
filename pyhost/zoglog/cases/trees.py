"""The forest that retrieves precedents, and the boosted trees that help to adapt them."""

from dataclasses import dataclass

import numpy as np

from zoglog.cases import tree_kernels as kernels
from zoglog.cases.random_kernels import stream
from zoglog.estimators import Array

_UNLIMITED = 1 << 30
_FOLDS = 5
_ENOUGH_HELD_OUT = 3000


def inner_folds(size: int, seed: int) -> list[tuple[Array, Array]]:
    """Return the training and held-out rows of as many folds as it takes to tune."""
    tests = np.array_split(np.random.default_rng(seed).permutation(size), min(_FOLDS, size))
    needed = -(-_ENOUGH_HELD_OUT // len(tests[0]))
    tests = [test[:_ENOUGH_HELD_OUT] for test in tests[:needed]]
    return [(np.setdiff1d(np.arange(size), test), test) for test in tests]


@dataclass
class Trees:
    """Trees in the layout of `tree_kernels`."""

    nodes: Array
    values: Array
    roots: Array

    @classmethod
    def empty(cls, count: int, size: int) -> "Trees":
        """Return room for `count` trees of `size` nodes."""
        room = count * size
        return cls(np.zeros((room, 3), np.int32), np.zeros(room, np.float32), np.zeros(count, int))

    def trim(self, used: int) -> None:
        """Give back the room that was not used."""
        self.nodes, self.values = self.nodes[:used].copy(), self.values[:used].copy()

    def __call__(self, points: Array) -> Array:
        """Return the boosted sum of the trees."""
        out = np.zeros(len(points))
        kernels.add_trees(self.nodes, self.values, self.roots, _single(points), kernels.RATE, out)
        return out

    def valid(self, width: int) -> bool:
        """Whether every path stays inside the arrays, and ends."""
        size = len(self.values)
        inner = np.flatnonzero(self.nodes[:, kernels.FEATURE] >= 0)
        left = self.nodes[inner, kernels.LEFT]
        return bool(
            self.nodes.shape == (size, 3)
            and np.all(self.nodes[:, kernels.FEATURE] < width)
            and np.all((inner < left) & (left < size - 1))
            and np.all((self.roots >= 0) & (self.roots < size))
        )


@dataclass
class Forest:
    """Extra-trees in which two rows are as alike as they share leaves."""

    trees: Trees
    orders: Array

    @classmethod
    def grow(
        cls,
        points: Array,
        target: Array,
        count: int,
        leaf: int,
        seed: int,
        widths: tuple[int, int] | None = None,
    ) -> "Forest":
        """Grow `count` trees. Half choose each cut among all features, half among a third.

        `widths` gives two other numbers of features to choose among.
        A `target` of integers holds classes. Each tree numbers them in an order of its own.
        """
        size, width = points.shape
        columns, random = _single(points.T), stream(seed)
        trees = Trees.empty(count, 2 * size)
        # Shuffled, so that among identical rows the file's order does not pick the precedents.
        shuffler = np.random.default_rng(seed)
        orders = np.tile(shuffler.permutation(size).astype(np.int32), (count, 1))
        free = 0
        for at, rows in enumerate(orders):
            tries = (widths or (max(width // 3, 1), width))[at % 2]
            numbers = target
            if target.dtype.kind == "i":
                numbers = shuffler.permutation(target.max() + 1).astype(float)[target]
            trees.roots[at] = free
            free = kernels.grow(
                columns, numbers, rows, trees.nodes, trees.values, free,
                _UNLIMITED, leaf, tries, random,
            )  # fmt: skip
        trees.trim(free)
        return cls(trees, orders)

    def precedents(self, points: Array, count: int, leaf: int) -> tuple[Array, Array]:
        """Return the rows and the weights of each point's precedents, the heaviest first."""
        shape = len(points), min(count, self.orders.shape[1])
        cases, weights = np.zeros(shape, np.int64), np.zeros(shape)
        trees = self.trees
        kernels.precedents(
            trees.nodes, trees.values, trees.roots, self.orders,
            leaf, _single(points), cases, weights,
        )  # fmt: skip
        return cases, weights

    def valid(self, size: int, width: int) -> bool:
        """Whether the trees index only `size` rows of `width` features."""
        return bool(
            self.trees.valid(width)
            and self.orders.shape == (len(self.trees.roots), size)
            and np.all((self.orders >= 0) & (self.orders < size))
            and np.all(self.trees.nodes[:, kernels.MIDDLE].astype(np.uint32) <= size)
        )


class Booster:
    """Gradient boosting that learns from the rows `train`, and tracks the residual of all rows."""

    def __init__(self, points: Array, target: Array, train: Array, seed: int) -> None:
        self.residual = target.copy()
        self._points, self._columns = _single(points), _single(points.T)
        self._train = train.astype(np.int32)
        self._random = stream(seed)

    def boost(self, rounds: int) -> Trees:
        """Fit `rounds` more trees, and return them."""
        trees = Trees.empty(rounds, 2 << kernels.DEPTH)
        arrays = trees.nodes, trees.values, trees.roots
        data = self._points, self._columns, self.residual, self._train
        trees.trim(kernels.boost(*data, *arrays, self._random))
        return trees


def _single(points: Array) -> Array:
    return np.ascontiguousarray(points, np.float32)

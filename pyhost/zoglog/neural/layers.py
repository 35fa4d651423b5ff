"""Forward and backward passes through dense layers, and the steps that follow a gradient.

All weights lie in one vector, so a step is a few whole-array operations. A layer's matrix is
units × (inputs + 1), with the bias last. Activations are units × rows with a last row of ones,
so the bias needs no pass of its own and the softmax reduces along contiguous memory.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from zoglog.estimators import Array

__all__ = ["ACTIVATIONS", "Backprop", "adam_step", "matrices", "momentum_step", "weight_count"]


class Activation(NamedTuple):
    """A function that works in place, and its derivative in terms of its output."""

    apply: Callable[[Array], object]
    slope: Callable[[Array], Array]


def _sigmoid(values: Array) -> None:
    values *= 0.5
    np.tanh(values, out=values)  # which, unlike exp, cannot overflow
    values *= 0.5
    values += 0.5


def _relu(values: Array) -> None:
    values *= values > 0  # numpy's maximum with a scalar is not vectorised


ACTIVATIONS = {
    "relu": Activation(_relu, lambda out: out > 0),
    "tanh": Activation(lambda values: np.tanh(values, out=values), lambda out: 1 - out * out),
    "sigmoid": Activation(_sigmoid, lambda out: out - out * out),
}


def weight_count(sizes: Sequence[int]) -> int:
    """Return how many weights and biases join layers of these sizes."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def matrices(vector: Array, sizes: Sequence[int]) -> list[Array]:
    """Return each layer's matrix, as a view of the vector of all weights."""
    views, start = [], 0
    for inputs, units in pairwise(sizes):
        views.append(vector[start : (start := start + units * (inputs + 1))].reshape(units, -1))
    return views


class Backprop:
    """The cross-entropy of a softmax network and its gradient, in the precision of `weights`.

    The penalty is ``alpha / 2`` times the squared weights, biases apart.
    """

    def __init__(self, weights: Array, sizes: Sequence[int], activation: str, alpha: float) -> None:
        self.weights, self.gradient = weights, np.empty_like(weights)
        self._layers, self._gradients = matrices(weights, sizes), matrices(self.gradient, sizes)
        self._decay = np.full_like(weights, alpha)
        for layer in matrices(self._decay, sizes):
            layer[:, -1] = 0
        self._sizes, self._activation = sizes, ACTIVATIONS[activation]
        self._buffers: dict[int, tuple[list[Array], list[Array], Array]] = {}

    def run(
        self,
        inputs: Array,
        classes: Array,
        importance: Array | None = None,
        *,
        backward: bool = True,
    ) -> float:
        """Return the mean loss over rows × (inputs + 1), and set `gradient` if `backward`.

        Each row's loss is multiplied by its `importance`.
        """
        count, kind = len(inputs), self.weights.dtype
        if count not in self._buffers:
            self._buffers[count] = (
                [np.ones((size + 1, count), kind) for size in self._sizes[1:-1]],
                [np.empty((size, count), kind) for size in self._sizes[1:]],
                np.arange(count),
            )
        hidden, errors, columns = self._buffers[count]
        outputs = [inputs.T, *hidden]
        for layer, below, above in zip(self._layers, outputs, hidden, strict=False):
            self._activation.apply(np.matmul(layer, below, out=above[:-1]))
        error = np.matmul(self._layers[-1], outputs[-1], out=errors[-1])
        error -= np.maximum.reduce(error)
        flat, wanted = error.ravel(), classes * count + columns
        right = flat[wanted]
        np.maximum(error, -40.0, out=error)  # keeps denormal numbers, which are slow, out
        sums = np.add.reduce(np.exp(error, out=error))
        losses = np.log(sums) - right
        loss = float(np.add.reduce(losses) if importance is None else losses @ importance) / count
        penalty = self.weights * self._decay
        if backward:
            error /= sums * count
            flat[wanted] -= 1 / count
            if importance is not None:
                error *= importance
            for at in range(len(hidden), -1, -1):
                np.matmul(errors[at], outputs[at].T, out=self._gradients[at])
                if at:
                    np.matmul(self._layers[at][:, :-1].T, errors[at], out=errors[at - 1])
                    errors[at - 1] *= self._activation.slope(outputs[at][:-1])
            self.gradient += penalty
        return loss + float(penalty @ self.weights) / 2


def adam_step(weights: Array, gradient: Array, moments: Array, step: int, rate: float) -> None:
    """Take Adam's step number `step`, counted from 1. `gradient` is used up.

    The moments are kept as decayed sums; their factors 1 - β are folded into the rate.
    """
    first, second = moments
    first *= 0.9
    first += gradient
    second *= 0.999
    second += np.square(gradient, out=gradient)
    unbias = math.sqrt((1 - 0.999**step) / 0.001)
    np.sqrt(second, out=gradient)
    gradient += 1e-8 * unbias
    np.divide(first, gradient, out=gradient)
    gradient *= rate * unbias * 0.1 / (1 - 0.9**step)
    weights -= gradient


def momentum_step(
    weights: Array, gradient: Array, velocity: Array, momentum: float, rate: float
) -> None:
    """Take a step of gradient descent with momentum. `gradient` is used up."""
    velocity *= momentum
    velocity += gradient
    weights -= np.multiply(velocity, rate, out=gradient)

"""The multilayer perceptron."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from zoglog.arguments import choice, generator, number, positive, whole
from zoglog.errors import InputError, LimitError, warn
from zoglog.estimators import Array, Floats, Ints
from zoglog.neural.base import NeuralClassifier, NotConvergedWarning, Rows, softmax
from zoglog.neural.contributions import Split
from zoglog.neural.layers import (
    ACTIVATIONS,
    Backprop,
    adam_step,
    matrices,
    momentum_step,
    weight_count,
)
from zoglog.progress import Progress

__all__ = ["MAX_WEIGHTS", "MultilayerPerceptron"]

MAX_WEIGHTS = 1 << 26
"""The most weights that a network may have."""

_ROWS = 2048  # predicted at once, so that hidden activations stay small
_HOLD_OUT_FROM = 300  # fewer rows cannot spare enough to tell when to stop


class MultilayerPerceptron(NeuralClassifier):
    """Dense layers under a softmax, trained by back-propagation in single precision.

    Args:
        hidden_layer_sizes: The units in each hidden layer.
        activation: ``"relu"``, ``"tanh"`` or ``"sigmoid"``.
        solver: ``"adam"``, or ``"sgd"`` for gradient descent with `momentum`.
        learning_rate: The step size. By default 0.003 for Adam and 0.1 for gradient descent.
        momentum: The share of the last step that gradient descent repeats.
        alpha: The loss gains alpha / 2 times the sum of the squared weights.
        batch_size: The rows in each step.
        max_iter: The most epochs.
        tol: The least fall in the loss that counts as progress.
        n_iter_no_change: Stop after this many epochs without progress; None never stops early.
        validation_fraction: The share of rows held out to judge progress, and to choose the
            epoch whose weights are kept. By default 0.1 from 300 rows up, and else none.
        standardize: Train on inputs of mean 0 and variance 1.
        random_state: Seeds the first weights and the order of the rows.

    Attributes:
        weights_: All the weights, as one vector. See `layers_`.
        sizes_: The number of inputs, of units in each hidden layer, and of classes.
        validation_curve_: The loss on the held-out rows after each epoch.
        converged_: Whether progress ended before `max_iter`.

    >>> xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MultilayerPerceptron().fit(xor, [0, 1, 1, 0]).predict(xor).tolist()
    [0, 1, 1, 0]
    """

    def __init__(
        self,
        hidden_layer_sizes: int | Sequence[int] = (100,),
        *,
        activation: str = "relu",
        solver: str = "adam",
        learning_rate: float | None = None,
        momentum: float = 0.9,
        alpha: float = 1e-3,
        batch_size: int = 200,
        max_iter: int = 2000,
        tol: float = 1e-4,
        n_iter_no_change: int | None = 20,
        validation_fraction: float | None = None,
        standardize: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.alpha = alpha
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.standardize = standardize
        self.random_state = random_state

    def _check_parameters(self) -> None:
        choice("activation", self.activation, tuple(ACTIVATIONS))
        choice("solver", self.solver, ("adam", "sgd"))
        choice("standardize", self.standardize, (True, False))
        number("momentum", self.momentum, 0, 0.999)
        number("alpha", self.alpha)
        number("tol", self.tol)
        whole("batch_size", self.batch_size, 1)
        whole("max_iter", self.max_iter, 1)
        if self.learning_rate is not None:
            positive("learning_rate", self.learning_rate)
        if self.n_iter_no_change is not None:
            whole("n_iter_no_change", self.n_iter_no_change, 1)
        if self.validation_fraction is not None:
            number("validation_fraction", self.validation_fraction, 0, 0.5)

    def _start(self, inputs: Floats, rng: np.random.Generator) -> None:
        given: Any = self.hidden_layer_sizes
        sizes = given if np.iterable(given) else [given]
        hidden = [whole("Each of hidden_layer_sizes", size, 1) for size in sizes]
        self.sizes_ = [inputs.shape[1], *hidden, len(self.classes_)]
        if (count := weight_count(self.sizes_)) > MAX_WEIGHTS:
            raise LimitError(f"The network has {count:,} weights; the limit is {MAX_WEIGHTS:,}.")
        self.weights_ = rng.uniform(-1, 1, count)
        for layer in self.layers_:  # Glorot's range, which is wider for the flatter sigmoid
            layer *= math.sqrt(6 / sum(layer.shape)) * (2 if self.activation == "sigmoid" else 1)
        # An input that never varied must not move predictions when it later does.
        self.layers_[0][:, :-1] *= inputs.any(axis=0)
        self.moments_, self.n_steps_ = np.zeros((2, count), np.float32), 0
        self.validation_curve_: list[float] = []

    @property
    def layers_(self) -> list[Floats]:
        """Each layer's units × (inputs + 1), bias last. The first takes standard units."""
        return matrices(self.weights_, self.sizes_)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train from random weights until progress ends or `max_iter` is spent.

        `y` has a column for each output, or names them. A row counts by its `sample_weight`.
        """
        return self._learn(X, y, sample_weight)

    def _fit(self, coded: Floats, labels: Array, importance: Floats | None) -> None:
        rng = generator(self.random_state)
        rows = self._begin(coded, labels, importance, None, self.standardize)
        self._start(rows.inputs, rng)
        rows, (kept, held) = _with_ones(rows, np.float32), self._hold_out(rows.classes, rng)
        network, check = self._network(np.float32), _taken(rows, held)
        progress, patience = Progress("Epochs", self.max_iter), self.n_iter_no_change or math.inf
        best, lowest, mark, idle = network.weights, math.inf, math.inf, 0
        while self.n_iter_ < self.max_iter and idle < patience:
            rng.shuffle(kept)
            self.loss_curve_.append(loss := self._epoch(network, rows, kept))
            if len(held):
                self.validation_curve_.append(loss := network.run(*check, backward=False))
                if loss < lowest:
                    best, lowest = network.weights.copy(), loss
            mark, idle = (loss, 0) if loss < mark - self.tol else (mark, idle + 1)
            progress.update(self.n_iter_, f"loss {loss:.4g}")
        self.weights_, self.converged_ = best.astype(float), idle >= patience
        if self.n_iter_no_change and not self.converged_:
            message = f"The loss was still falling after {self.n_iter_:,} epochs. Raise max_iter."
            warn(message, NotConvergedWarning)

    def _pass(self, coded: Floats, labels: Array, importance: Floats | None, classes: Any) -> None:
        if hasattr(self, "weights_"):
            rows = self._batch(coded, labels, importance, classes)
        else:
            rows = self._begin(coded, labels, importance, classes, self.standardize)
            self._start(rows.inputs, generator(self.random_state))
        network, self.moments_ = self._network(np.float32), self.moments_.copy()
        loss = self._epoch(network, _with_ones(rows, np.float32), rows.places)
        self.weights_, self.loss_curve_ = network.weights.astype(float), [*self.loss_curve_, loss]

    def _hold_out(self, classes: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Return the rows to train on, and those held out: a share of each class."""
        share = self.validation_fraction
        if share is None:
            share = 0.1 * (len(classes) >= _HOLD_OUT_FROM and self.n_iter_no_change is not None)
        order = rng.permutation(len(classes))
        order = order[classes[order].argsort(kind="stable")]
        sizes = np.bincount(classes)
        held = np.arange(len(order)) < np.repeat(
            sizes.cumsum() - sizes + np.floor(share * sizes), sizes
        )
        return order[~held], order[held]

    def _network(self, precision: type) -> Backprop:
        return Backprop(self.weights_.astype(precision), self.sizes_, self.activation, self.alpha)

    def _epoch(self, network: Backprop, rows: Rows, order: Ints) -> float:
        weights, gradient, moments = network.weights, network.gradient, self.moments_
        rate = float(self.learning_rate or (0.003 if self.solver == "adam" else 0.1))
        # Even batches: a last one of a few rows would end each epoch on a noisy step.
        size, total = -(-len(order) // -(-len(order) // self.batch_size)), 0.0
        with np.errstate(all="ignore"):
            for start in range(0, len(order), size):
                batch = order[start : start + size]
                total += len(batch) * network.run(*_taken(rows, batch))
                self.n_steps_ += 1
                if self.solver == "adam":
                    adam_step(weights, gradient, moments, self.n_steps_, rate)
                else:
                    momentum_step(weights, gradient, moments[0], float(self.momentum), rate)
                if self.n_steps_ % 128 == 0:  # before they decay into slow, denormal numbers
                    weights *= abs(weights) > 1e-12
                    moments *= abs(moments) > 1e-25
            if not math.isfinite(total + float(weights @ weights)):
                raise InputError("The weights overflowed. Standardize, or lower learning_rate.")
        self.n_iter_ += 1
        return total / len(order)

    def gradient_check(self, X: Any, y: Any) -> float:
        """Return the relative gap between back-propagation's gradient and finite differences.

        It is taken in double precision, at the fitted weights or else the first ones, over up to
        100 weights of each layer. A right gradient gives less than about 1e-5.
        """
        rng, model = generator(self.random_state), self
        self._check_parameters()
        if hasattr(self, "classes_"):
            self._need_one_output("gradient_check")
            given = self._batch(*self._further(X, y), None, None)
        else:
            model = clone(self)
            coded, labels = model._describe(X, y)
            model._need_one_output("gradient_check")
            given = model._begin(coded, labels, None, None, self.standardize)
            model._start(given.inputs, rng)
        network, (rows, classes, *_) = model._network(np.float64), _with_ones(given, np.float64)
        # Training leaves idle units at exactly 0, where ReLU has no derivative.
        network.weights += rng.normal(0, 1e-3, len(network.weights))
        network.run(rows, classes)
        layers = matrices(np.arange(len(network.weights)), model.sizes_)
        chosen = np.concatenate([rng.permutation(layer.ravel())[:100] for layer in layers])
        exact, measured = network.gradient[chosen], np.zeros(len(chosen))
        for at, index in enumerate(chosen):
            weight = network.weights[index]
            for step in (1e-7, -1e-7):
                network.weights[index] = weight + step
                measured[at] += network.run(rows, classes, backward=False) / (2 * step)
            network.weights[index] = weight
        return float(np.linalg.norm(exact - measured) / np.linalg.norm([exact, measured]))

    def _passes(self, inputs: Floats) -> list[tuple[Floats, Floats]]:
        """Return each layer's nets and outputs, for rows of encoded inputs."""
        values, passes = (inputs - self.centre_) / self.scale_, []
        for depth, layer in enumerate(self.layers_, 2):
            values = nets = values @ layer[:, :-1].T + layer[:, -1]
            if depth < len(self.sizes_):
                ACTIVATIONS[self.activation].apply(values := nets.copy())
            passes.append((nets, values))
        return passes

    def _scores(self, inputs: Floats) -> Floats:
        starts = range(0, max(len(inputs), 1), _ROWS)
        return np.concatenate([self._passes(inputs[at : at + _ROWS])[-1][0] for at in starts])

    def predict_proba(self, X: Any) -> Any:
        """Return rows × classes of probabilities. For several outputs, see `decision_function`."""
        return self._per_class(list(map(softmax, self._all_scores(X))), lambda pair: pair[:, 1])

    def _split(self, inputs: Floats, winner: int, rival: int) -> Split:
        """Replace each unit by its secant between the average row and this one (DeepLIFT)."""
        *hidden, (scores, _) = self._passes(np.array([self.centre_, inputs]))
        *below, top = self.layers_
        slopes = (top[winner] - top[rival])[:-1]
        for layer, (nets, outputs) in zip(below[::-1], hidden[::-1], strict=True):
            rise, run = outputs[1] - outputs[0], nets[1] - nets[0]
            tangent = ACTIVATIONS[self.activation].slope(outputs[1]).astype(float)
            slopes = (
                slopes * np.divide(rise, run, out=tangent, where=abs(run) > 1e-9) @ layer[:, :-1]
            )
        base = float(scores[0, winner] - scores[0, rival])
        return Split(base, slopes / self.scale_, inputs, self.centre_)

    def _loss_name(self) -> str:
        return "cross-entropy"

    def _check_weights(self) -> None:
        ends = self.sizes_[0], self.sizes_[-1], weight_count(self.sizes_)
        if ends != (len(self.centre_), len(self.classes_), len(self.weights_)):
            raise ValueError("the weights do not fit the inputs and classes")


def _with_ones(rows: Rows, precision: type) -> Rows:
    inputs: Array = np.ones((len(rows.inputs), rows.inputs.shape[1] + 1), precision)
    with np.errstate(over="ignore"):  # training reports it
        inputs[:, :-1] = rows.inputs
    return rows._replace(inputs=inputs)


def _taken(rows: Rows, some: Ints) -> tuple[Array, Ints, Floats | None]:
    importance = None if rows.importance is None else rows.importance[some]
    return rows.inputs.take(some, axis=0), rows.classes[some], importance

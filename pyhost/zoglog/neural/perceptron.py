"""The single-layer perceptron."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils.metaestimators import available_if

from zoglog.arguments import choice, generator, number, positive, whole
from zoglog.errors import InputError, LimitError, warn
from zoglog.estimators import Array, Floats, Ints, input_errors
from zoglog.neural.base import NeuralClassifier, NotConvergedWarning, Rows, softmax
from zoglog.neural.contributions import Split
from zoglog.neural.outputs import one_each
from zoglog.neural.pocket import Pocket
from zoglog.progress import Progress

__all__ = ["MAX_TRACE", "Perceptron", "Update"]

MAX_TRACE = 1 << 24
"""The most numbers that a trace may hold."""

_EXHAUSTIVE = 64  # up to this many rows, the weights are scored after every update
_RUNS = 64  # a larger table is shuffled once, and then visited as this many runs in random order
_WORK = 1 << 24  # multiplications between reports of progress


class Update(NamedTuple):
    """The weights after an update, with the bias last. Epochs and rows count from 1."""

    epoch: int
    row: int
    weights: Floats


class Perceptron(NeuralClassifier):
    """A linear classifier that learns from one row at a time.

    The sign rule is Δw = c (d - y) x with d and y in ±1, and sign(0) = +1. The delta rule is
    Δw = c (d - o) λ o (1 - o) x with d in 0 and 1, and o = 1 / (1 + exp(-λ net)). With more than
    two classes each has a unit and the highest wins; the sign rule then corrects the right unit
    and the one that won.

    Args:
        rule: ``"sign"`` or ``"sigmoid"``.
        learning_rate: The step c.
        slope: The sigmoid's λ.
        max_iter: The most epochs.
        tol: The delta rule stops once it separates the classes and its loss moves less than this.
        initial_weights: A weight for each input and then the bias; a row of those for each
            class if there are more than two, or for each output. Zeros by default.
        standardize: Train on inputs of mean 0 and variance 1. Weights are always given and
            reported in the inputs' own units. By default, true without `initial_weights`.
        shuffle: Visit rows in random order. By default, true without `initial_weights`.
        trace: Record every update.
        random_state: Seeds the order of the rows.

    Attributes:
        coef_: Units × inputs: the best weights seen by `fit`, or the last of `partial_fit`.
        intercept_: Each unit's bias.
        errors_: How many of the rows last trained on these weights get wrong.
        separated_: Whether that is none. If not, `fit` gives a `NotConvergedWarning`.
        n_updates_: How many updates were made.

    >>> model = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> model.separated_, model.predict([[1, 1], [0, 1]]).tolist()
    (True, [1, 0])
    """

    def __init__(
        self,
        rule: str = "sign",
        *,
        learning_rate: float = 0.2,
        slope: float = 1.0,
        max_iter: int = 1000,
        tol: float = 1e-5,
        initial_weights: Any = None,
        standardize: bool | None = None,
        shuffle: bool | None = None,
        trace: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.rule = rule
        self.learning_rate = learning_rate
        self.slope = slope
        self.max_iter = max_iter
        self.tol = tol
        self.initial_weights = initial_weights
        self.standardize = standardize
        self.shuffle = shuffle
        self.trace = trace
        self.random_state = random_state

    def _check_parameters(self) -> None:
        choice("rule", self.rule, ("sign", "sigmoid"))
        positive("learning_rate", self.learning_rate)
        positive("slope", self.slope)
        whole("max_iter", self.max_iter, 1)
        number("tol", self.tol)
        for name in ("standardize", "shuffle", "trace"):
            choice(name, getattr(self, name), (None, True, False))

    def _switch(self, value: bool | None) -> bool:
        return self.initial_weights is None if value is None else bool(value)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train until the classes are separated or `max_iter` is spent, and keep the best.

        `y` has a column for each output, or names them. A row counts by its `sample_weight`.
        """
        return self._learn(X, y, sample_weight)

    def _fit(self, coded: Floats, labels: Array, importance: Floats | None) -> None:
        rng = generator(self.random_state) if self._switch(self.shuffle) else None
        rows = self._begin(coded, labels, importance, None, self._switch(self.standardize), rng)
        self._start()
        self._train(rows, self.max_iter, rng, keep_best=True)
        if not self.separated_:
            warn(
                f"The perceptron did not separate the classes in {self.n_iter_:,} epochs. It keeps "
                f"the best weights seen, which get {self.errors_:,} of {len(coded):,} rows wrong "
                f"for {self.target_names_[0]}. "
                "If no line separates them, try a multilayer perceptron.",
                NotConvergedWarning,
            )

    def _pass(self, coded: Floats, labels: Array, importance: Floats | None, classes: Any) -> None:
        if hasattr(self, "coef_"):
            rows = self._batch(coded, labels, importance, classes)
        else:
            rows = self._begin(coded, labels, importance, classes, self._switch(self.standardize))
            self._start()
        self._train(rows, 1, None, keep_best=False)

    def _new_outputs(self) -> list[Self]:
        starts = one_each("initial_weights", self.initial_weights, self.target_names_)
        pairs = zip(super()._new_outputs(), starts, strict=True)
        return [output.set_params(initial_weights=start) for output, start in pairs]

    def _gather(self) -> None:
        super()._gather()
        self.separated_: bool = all(output.separated_ for output in self.outputs_)
        self.coef_: Floats = np.vstack([output.coef_ for output in self.outputs_])
        self.intercept_: Floats = np.hstack([output.intercept_ for output in self.outputs_])

    def _start(self) -> None:
        shape = (1 if len(self.classes_) == 2 else len(self.classes_), len(self.centre_) + 1)
        self.standard_weights_ = np.zeros(shape)
        self.n_updates_, self.updates_ = 0, np.empty((0, 2 + math.prod(shape)))
        if self.initial_weights is None:
            return
        with input_errors():
            given = np.array(self.initial_weights, float, ndmin=2)
        if given.shape != shape or not np.isfinite(given).all():
            raise InputError(
                f"initial_weights needs {shape[0]} × {shape[1]} finite numbers: one for each of "
                f"{', '.join(self.encoding_.names(self.features_))}, and then the bias."
            )
        self.standard_weights_[:, :-1] = given[:, :-1] * self.scale_
        self.standard_weights_[:, -1] = given[:, -1] + given[:, :-1] @ self.centre_

    def _in_own_units(self, weights: Floats) -> Floats:
        slopes = weights[..., :-1] / self.scale_
        return np.concatenate([slopes, weights[..., -1:] - slopes @ self.centre_[:, None]], axis=-1)

    def _train(
        self,
        given: Rows,
        epochs: int,
        rng: np.random.Generator | None,
        keep_best: bool,
    ) -> None:
        from zoglog.neural.perceptron_kernels import train

        inputs, classes, importance, rows = given
        weights, count = self.standard_weights_.copy(), len(inputs)
        shares = np.empty(0) if importance is None else importance
        # A net that is 0 but for rounding fires, and of equal units the first wins. The nudge
        # ends up in the bias, so that predictions agree with training however they are summed.
        ties = np.arange(len(weights), 0, -1, dtype=float) * (1e-10 * self.learning_rate)
        slope = float(self.slope) if self.rule == "sigmoid" else 0.0
        rule = float(self.learning_rate), slope, float(self.tol), ties
        run = count if rng is None else -(-count // _RUNS)
        exhaustive = keep_best and count <= _EXHAUSTIVE
        recorded = count if self.trace or exhaustive else 0  # the most updates to note an epoch
        chunk = max(1, (_WORK // 16 if recorded else _WORK) // (count * weights.size))
        pocket, progress = Pocket(inputs, classes, importance, ties), Progress("Epochs", epochs)
        curve, over = [math.inf], False
        if keep_best and self.initial_weights is not None:
            pocket.offer(self.standard_weights_[None])
        if self.trace:
            _check_trace(count * weights.size)
        while len(curve) <= epochs and not over:
            # Chunks grow, since separable data is done after a few epochs.
            size = min(chunk, epochs + 1 - len(curve), 100 + len(curve))
            starts = np.arange(0, count, run)[None].repeat(size, axis=0)
            if rng is not None:
                rng.permuted(starts, axis=1, out=starts)
            losses, kept = np.full(size + 1, curve[-1]), np.empty((size, *weights.shape))
            places = np.empty((size * recorded, 2), np.int64)
            trace = np.empty((size * recorded, *weights.shape))
            ran, made, over = train(
                inputs, classes, shares, starts, run, *rule, weights, losses, kept, places, trace
            )
            if not abs(weights).max() < 1e150:
                raise InputError("The weights overflowed. Standardize, or lower learning_rate.")
            if keep_best:
                pocket.offer(trace[:made] if exhaustive else kept[:ran])
            if self.trace:
                self._extend_trace(places[:made, 0], rows[places[:made, 1]], trace[:made])
            curve += losses[1 : ran + 1].tolist()
            self.n_iter_, self.n_updates_ = self.n_iter_ + ran, self.n_updates_ + made
            progress.update(len(curve) - 1, f"loss {curve[-1]:.4g}")
        pocket.offer(weights[None])
        self.standard_weights_, self.errors_ = pocket.best()
        own = self._in_own_units(self.standard_weights_)
        self.coef_, self.intercept_ = own[:, :-1].copy(), own[:, -1] + ties
        self.separated_, self.loss_curve_ = not self.errors_, self.loss_curve_ + curve[1:]

    def _extend_trace(self, epochs: Ints, rows: Ints, weights: Floats) -> None:
        _check_trace(self.updates_.size + weights.size)
        flat = self._in_own_units(weights).reshape(-1, self.standard_weights_.size)
        added = np.column_stack([epochs + self.n_iter_ + 1, rows + 1, flat])
        self.updates_ = np.concatenate([self.updates_, added])

    @property
    def trace_(self) -> list[Update]:
        """Every update, if `trace` is on."""
        self._need_one_output("trace_")
        weights = self.updates_[:, 2:].reshape(-1, *self.standard_weights_.shape)
        places = self.updates_[:, :2].astype(int).tolist()
        return [
            Update(epoch, row, each[0] if len(each) == 1 else each)
            for (epoch, row), each in zip(places, weights, strict=True)
        ]

    def _scores(self, inputs: Floats) -> Floats:
        nets: Floats = inputs @ self.coef_.T + self.intercept_
        return nets if nets.shape[1] > 1 else np.concatenate([np.zeros(nets.shape), nets], axis=1)

    @available_if(lambda self: self.rule == "sigmoid")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Return the sigmoid's outputs, scaled to add up to 1. They are not calibrated.

        Several outputs are laid out as in `decision_function`.
        """
        scaled = (scores * self.slope for scores in self._all_scores(X))
        shares = [softmax(net if net.shape[1] == 2 else -np.logaddexp(0, -net)) for net in scaled]
        return self._per_class(shares, lambda pair: pair[:, 1])

    def _split(self, inputs: Floats, winner: int, rival: int) -> Split:
        scores = self._scores(self.centre_[None])[0]
        slopes = self.coef_ if len(self.coef_) > 1 else np.vstack([0 * self.coef_, self.coef_])
        base = float(scores[winner] - scores[rival])
        return Split(base, slopes[winner] - slopes[rival], inputs, self.centre_)

    def _loss_name(self) -> str:
        return "share of rows corrected" if self.rule == "sign" else "mean of ½ (d - o)²"

    def _check_weights(self) -> None:
        shape = (1 if len(self.classes_) == 2 else len(self.classes_), len(self.encoding_.owner))
        found = self.coef_.shape, self.standard_weights_[:, 1:].shape, self.intercept_.shape
        if found != (shape, shape, shape[:1]) or self.updates_.shape[1] != 2 + shape[0] * (
            shape[1] + 1
        ):
            raise ValueError("the weights do not fit the inputs and classes")


def _check_trace(size: int) -> None:
    if size > MAX_TRACE:
        raise LimitError(f"A trace holds at most {MAX_TRACE:,} numbers. Use fewer rows or epochs.")

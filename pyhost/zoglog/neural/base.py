"""What both perceptrons share: classes, standard units, explanations and plots."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning

from zoglog.errors import InputError, ZoglogWarning, located
from zoglog.estimators import (
    Array,
    Encoding,
    Floats,
    Ints,
    TableEstimator,
    all_or_nothing,
    input_errors,
)
from zoglog.estimators.targets import checked_targets, checked_weights, spelt_as, split_targets
from zoglog.explanation import Explanation
from zoglog.neural.contributions import Split, explain_lead
from zoglog.neural.outputs import explain_outputs, one_each, side_by_side
from zoglog.neural.units import LEAST_SPREAD, lopsided
from zoglog.sentences import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class NotConvergedWarning(ZoglogWarning, ConvergenceWarning):  # type: ignore[misc]
    """Training used up `max_iter` before it reached its goal."""


def softmax(scores: Floats) -> Floats:
    """Turn each row of scores into probabilities."""
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


class Rows(NamedTuple):
    """Rows to train on: their inputs in standard units, classes, weights and first positions."""

    inputs: Floats
    classes: Ints
    importance: Floats | None
    places: Ints


class NeuralClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A classifier that scores each class from weighted inputs.

    Attributes:
        classes_: The labels, sorted. If several outputs differ in theirs, a list of those.
        outputs_: With several outputs, a model for each, which has the other attributes.
        centre_: What is subtracted from each encoded input before training.
        scale_: What it is then divided by.
        loss_curve_: The loss in each epoch.
        n_iter_: The number of epochs.
    """

    classes_: Any
    loss_curve_: list[float]
    n_iter_: int
    outputs_: Sequence[Self] = ()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        return tags

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _fit(self, coded: Floats, labels: Array, importance: Floats | None) -> None:
        """Train one output from the start. The weights of the rows have a mean of 1."""
        raise NotImplementedError

    def _pass(self, coded: Floats, labels: Array, importance: Floats | None, classes: Any) -> None:
        """Make one pass for one output."""
        raise NotImplementedError

    def _new_outputs(self) -> list[Self]:
        """Return an untrained model for each target, that knows the features."""
        outputs = [clone(self) for _ in self.target_names_]
        for output, name in zip(outputs, self.target_names_, strict=True):
            vars(output).update(self._state()["fitted"], target_names_=[name])
        return outputs

    def _gather(self) -> None:
        """Take from `outputs_` the attributes that describe them all."""
        each = [output.classes_ for output in self.outputs_]
        self.classes_ = each[0] if all(np.array_equal(own, each[0]) for own in each) else each
        self.n_iter_ = max(output.n_iter_ for output in self.outputs_)

    def _describe(self, X: Any, y: Any) -> tuple[Floats, Array]:
        """Forget what was learned, and do as `_training` does. Several targets get `outputs_`."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        coded, labels = self._training(X, y)
        if labels.ndim > 1:
            self.outputs_ = self._new_outputs()
        return coded, labels

    @all_or_nothing
    def _learn(self, X: Any, y: Any, sample_weight: Any) -> Self:
        self._check_parameters()
        coded, labels, importance = _weighed(*self._describe(X, y), sample_weight)
        if importance is not None:
            importance /= importance.mean()
        if not self.outputs_:
            self._fit(coded, labels, importance)
            return self
        for output, column in zip(self.outputs_, labels.T, strict=True):
            with located(output.target_names_[0]):
                output._fit(coded, checked_targets(self, column, len(coded)), importance)
        self._gather()
        return self

    @all_or_nothing
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Make one pass over these rows, in order. The first call fixes features and units.

        A row's step is multiplied by its `sample_weight`. With several outputs, `classes` has a
        list for each.
        """
        self._check_parameters()
        given = self._further(X, y) if hasattr(self, "classes_") else self._describe(X, y)
        coded, labels, importance = _weighed(*given, sample_weight)
        if not self.outputs_:
            self._pass(coded, labels, importance, classes)
            return self
        self.outputs_, each = list(map(copy, self.outputs_)), self.target_names_
        for output, column, own in zip(
            self.outputs_, labels.T, one_each("classes", classes, each), strict=True
        ):
            with located(output.target_names_[0]):
                output._pass(coded, checked_targets(self, column, len(coded)), importance, own)
        self._gather()
        return self

    def _scores(self, inputs: Floats) -> Floats:
        """Return rows × classes for encoded inputs. The highest score wins."""
        raise NotImplementedError

    def _split(self, inputs: Floats, winner: int, rival: int) -> Split:
        """Split the lead of one class over another among the encoded inputs of one row."""
        raise NotImplementedError

    def _begin(
        self,
        coded: Floats,
        labels: Array,
        importance: Floats | None,
        classes: Any,
        standardize: bool,
        rng: np.random.Generator | None = None,
    ) -> Rows:
        """Learn the classes and the units. The rows are shuffled if `rng` is given."""
        with input_errors():
            self.classes_ = np.unique(labels if classes is None else classes)
        if len(self.classes_) < 2:
            raise InputError(
                f"There is only one class, {self.classes_.tolist()}, and at least two are needed. "
                "With partial_fit, name them all in classes=."
            )
        count, ones = len(coded), np.ones(len(coded))
        rows = np.arange(count) if rng is None else rng.permutation(count)
        inputs, positions = coded.take(rows, axis=0), self._positions(labels)[rows]
        with np.errstate(over="ignore", invalid="ignore"):
            means = ones @ inputs / count
            if any(self.features_.levels) or np.isnan(means).any():
                self.encoding_ = Encoding.of(self.features_, coded)
                inputs = self.encoding_(inputs)
                means = ones @ inputs / count
            else:  # plain numbers, whose medians would take longer than the training
                number = np.full(len(means), Encoding.NUMBER)
                self.encoding_ = Encoding(np.arange(len(means)), number, means)
            self.centre_, self.scale_ = means * standardize, np.ones(len(means))
            if standardize:
                steps, ignored = lopsided(inputs, positions)
                inputs -= means
                spread = np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / count)
                varies = spread > 1e-11 * abs(means)
                steps[self.encoding_.level != Encoding.NUMBER] = 1
                self.scale_[varies] = np.maximum(spread, LEAST_SPREAD * steps)[varies]
                if getattr(self, "initial_weights", None) is None:  # or it has a weight already
                    varies &= ~ignored
                inputs *= varies / self.scale_
        if not np.isfinite(sizes := means + self.scale_).all():
            name = self.encoding_.names(self.features_)[np.isfinite(sizes).argmin()]
            raise InputError(f"The values of {name} are too large to compute with.")
        self.loss_curve_, self.n_iter_ = [], 0
        return Rows(inputs, positions, None if importance is None else importance[rows], rows)

    def _further(self, X: Any, y: Any) -> tuple[Floats, Array]:
        """Return more rows for a fitted model, coded, and their checked targets."""
        table, cells, _ = split_targets(self, X, y)
        coded = self._coded(X if cells is y else table)
        labels = checked_targets(self, cells, len(coded), table)
        if labels.size != len(coded) * len(self.target_names_):
            raise InputError(f"y must have a column for each of {listed(self.target_names_)}.")
        return coded, labels

    def _batch(self, coded: Floats, labels: Array, importance: Floats | None, classes: Any) -> Rows:
        """Return more rows in the units of the first ones."""
        if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes must stay {self.classes_.tolist()}, as in the first call.")
        inputs = np.ascontiguousarray((self.encoding_(coded) - self.centre_) / self.scale_)
        return Rows(inputs, self._positions(labels), importance, np.arange(len(inputs)))

    def _positions(self, labels: Array) -> Ints:
        labels = spelt_as(self.classes_, labels, self.target_names_[0])
        with input_errors():
            positions: Ints = np.minimum(self.classes_.searchsorted(labels), len(self.classes_) - 1)
        if (unknown := self.classes_[positions] != labels).any():
            raise InputError(
                f"The label {labels[unknown].tolist()[0]!r} is not among {self.classes_.tolist()}. "
                "Name every class in classes= on the first call of partial_fit."
            )
        return positions

    def _state(self) -> dict[str, Any]:
        state = super()._state()
        if self.outputs_:
            state["fitted"]["outputs_"] = [output._state() for output in self.outputs_]
        return state

    def _restore(self) -> None:
        if self.outputs_:
            states: Any = self.outputs_
            self.outputs_ = [self._from_state(state) for state in states]
            if [output.features_ for output in self.outputs_] != [self.features_] * len(
                self.target_names_
            ):
                raise ValueError("the outputs do not fit the inputs and targets")
            self._gather()
        elif not self.centre_.shape == self.scale_.shape == self.encoding_.owner.shape:
            raise ValueError("the units do not fit the inputs")
        else:
            self._check_weights()

    def _check_weights(self) -> None:
        """Raise a ValueError if the weights from a file do not fit the inputs and classes."""
        raise NotImplementedError

    def _all_scores(self, X: Any) -> list[Floats]:
        """Return rows × classes for each output."""
        coded = self._coded(X)
        return [output._scores(output.encoding_(coded)) for output in self.outputs_ or [self]]

    def _per_class(self, values: list[Floats], of_two: Callable[[Floats], Floats]) -> Any:
        """Return rows × outputs if each of several has two classes, and else an array for each."""
        if not self.outputs_:
            return values[0]
        binary = all(each.shape[1] == 2 for each in values)
        return np.column_stack(list(map(of_two, values))) if binary else values

    def decision_function(self, X: Any) -> Any:
        """Return each class's score, or with two classes the second one's lead.

        Several outputs give a column each, or if one has more than two classes an array each.
        """
        scores = self._all_scores(X)
        if len(scores) == 1 and scores[0].shape[1] == 2:
            return _lead(scores[0])
        return self._per_class(scores, _lead)

    def predict(self, X: Any) -> Array:
        """Return each row's class, or with several outputs rows × outputs."""
        outputs: Sequence[Self] = self.outputs_ or [self]
        pairs = zip(self._all_scores(X), outputs, strict=True)
        labels: list[Array] = [output.classes_[scores.argmax(axis=1)] for scores, output in pairs]
        return side_by_side(labels) if self.outputs_ else labels[0]

    def explain(self, row: Any) -> Explanation:
        """Split the predicted class's lead over the runner-up among the inputs, exactly.

        `row` is a sequence, a dict by feature name, or a frame of one row.
        """
        features = self._fitted()
        cells = features.cells(row)
        if self.outputs_:
            each = [output.explain(cells) for output in self.outputs_]
            return explain_outputs(self.target_names_, each)
        inputs = self.encoding_(features.row(cells))
        pair = np.argsort(-self._scores(inputs[None])[0], kind="stable")[:2]
        split, (winner, rival) = self._split(inputs, *pair.tolist()), self.classes_[pair].tolist()
        target = self.target_names_[0]
        return explain_lead(target, winner, rival, split, features, self.encoding_, cells)

    def plot_loss(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the loss in each epoch."""
        from zoglog.neural.plots import plot_loss

        self._need_one_output("plot_loss")
        return plot_loss(self.loss_curve_, self._loss_name(), ax)

    def _need_one_output(self, method: str) -> None:
        self._fitted()
        if self.outputs_:
            raise InputError(
                f"This model has the outputs {listed(self.target_names_)}, and {method} is for "
                f"one. Call it on one of them, as in model.outputs_[0].{method}."
            )

    def _loss_name(self) -> str:
        raise NotImplementedError

    def plot_boundary(
        self,
        X: Any,
        y: Any = None,
        features: Sequence[str | int] | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot each class's region over two numeric features, with the rows of `X` on top.

        Other inputs are held at their means in `X`. Points take their colour from `y`, or else
        from the prediction, and a row that the model gets wrong has a ring. `features` defaults to
        the first two that are numbers.
        """
        from zoglog.neural.plots import plot_boundary

        self._need_one_output("plot_boundary")
        inputs, known = self._encoded(X), self.features_
        plain = np.flatnonzero(self.encoding_.level == Encoding.NUMBER)
        columns = dict(zip(self.encoding_.owner[plain].tolist(), plain.tolist(), strict=True))
        chosen = [
            each if isinstance(each, int) else known.position(each)
            for each in (list(columns)[:2] if features is None else features)
        ]
        if len(chosen) != 2 or len(set(chosen) & set(columns)) != 2:
            names = ", ".join(known.names[at] for at in columns) or "none"
            raise InputError(f"A boundary needs two of the numeric features. They are: {names}.")
        positions = self._scores(inputs).argmax(axis=1)
        if y is not None:
            positions = self._positions(self._further(X, y)[1])
        axes = {known.names[at]: columns[at] for at in chosen}
        return plot_boundary(self._scores, inputs, positions, self.classes_.tolist(), axes, ax)


def _lead(scores: Floats) -> Floats:
    return scores[:, 1] - scores[:, 0]


def _weighed(coded: Floats, labels: Array, given: Any) -> tuple[Floats, Array, Floats | None]:
    """Return the rows whose weight is not 0, and their weights."""
    if (weights := checked_weights(given, len(coded))) is None:
        return coded, labels, None
    return coded[weights > 0], labels[weights > 0], weights[weights > 0]

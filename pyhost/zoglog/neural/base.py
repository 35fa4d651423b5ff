"""What both perceptrons share: classes, standard units, explanations and plots."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

from zoglog.errors import InputError, ZoglogWarning
from zoglog.estimators import Array, Encoding, Floats, Ints, TableEstimator, input_errors
from zoglog.estimators.targets import checked_targets
from zoglog.explanation import Explanation
from zoglog.neural.contributions import Split, explain_lead
from zoglog.tables import read_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEAST_FLAG_SPREAD = 0.25


class NotConvergedWarning(ZoglogWarning, ConvergenceWarning):  # type: ignore[misc]
    """Training used up `max_iter` before it reached its goal."""


def softmax(scores: Floats) -> Floats:
    """Turn each row of scores into probabilities."""
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


class NeuralClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A classifier that scores each class from weighted inputs.

    Attributes:
        classes_: The labels, sorted.
        centre_: What is subtracted from each encoded input before training.
        scale_: What it is then divided by.
        loss_curve_: The loss in each epoch.
        n_iter_: The number of epochs.
    """

    classes_: Array
    loss_curve_: list[float]

    def _scores(self, inputs: Floats) -> Floats:
        """Return rows × classes for encoded inputs. The highest score wins."""
        raise NotImplementedError

    def _split(self, inputs: Floats, winner: int, rival: int) -> Split:
        """Split the lead of one class over another among the encoded inputs of one row."""
        raise NotImplementedError

    def _begin(
        self,
        X: Any,
        y: Any,
        classes: Any,
        standardize: bool,
        rng: np.random.Generator | None = None,
    ) -> tuple[Floats, Ints, Ints]:
        """Learn features, classes and units. Returns inputs, class positions and row positions.

        The rows are shuffled if `rng` is given.
        """
        coded, labels = self._training(X, y)
        with input_errors():
            self.classes_ = np.unique(labels if classes is None else classes)
        if len(self.classes_) < 2:
            raise InputError(
                f"There is only one class, {self.classes_.tolist()}, and at least two are needed. "
                "With partial_fit, name them all in classes=."
            )
        count, ones = len(coded), np.ones(len(coded))
        rows = np.arange(count) if rng is None else rng.permutation(count)
        inputs = coded.take(rows, axis=0)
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
                inputs -= means
                spread = np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / count)
                varies = spread > 1e-11 * abs(means)
                # An uncommon text must not shout: its 0/1 column is never stretched far.
                least = _LEAST_FLAG_SPREAD * (self.encoding_.level != Encoding.NUMBER)
                self.scale_[varies] = np.maximum(spread, least)[varies]
                inputs *= varies / self.scale_
        if not np.isfinite(sizes := means + self.scale_).all():
            name = self.encoding_.names(self.features_)[np.isfinite(sizes).argmin()]
            raise InputError(f"The values of {name} are too large to compute with.")
        self.loss_curve_, self.n_iter_ = [], 0
        return inputs, self._positions(labels)[rows], rows

    def _batch(self, X: Any, y: Any, classes: Any) -> tuple[Floats, Ints]:
        """Return more rows in the units of the first ones, and their class positions."""
        if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes must stay {self.classes_.tolist()}, as in the first call.")
        if isinstance(y, str):
            X = read_table(X, expected=y)
            y = X.column(y)
        inputs = (self._encoded(X) - self.centre_) / self.scale_
        return np.ascontiguousarray(inputs), self._positions(checked_targets(self, y, len(inputs)))

    def _positions(self, labels: Array) -> Ints:
        with input_errors():
            positions = np.minimum(self.classes_.searchsorted(labels), len(self.classes_) - 1)
        if (unknown := self.classes_[positions] != labels).any():
            raise InputError(
                f"The label {labels[unknown].tolist()[0]!r} is not among {self.classes_.tolist()}. "
                "Name every class in classes= on the first call of partial_fit."
            )
        return positions

    def _restore(self) -> None:
        if not self.centre_.shape == self.scale_.shape == self.encoding_.owner.shape:
            raise ValueError("the units do not fit the inputs")

    def decision_function(self, X: Any) -> Floats:
        """Return each class's score, or with two classes the second one's lead."""
        scores = self._scores(self._encoded(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Array:
        """Return each row's class."""
        positions = self._scores(self._encoded(X)).argmax(axis=1)
        labels: Array = self.classes_[positions]
        return labels

    def explain(self, row: Any) -> Explanation:
        """Split the predicted class's lead over the runner-up among the inputs, exactly.

        `row` is a sequence, a dict by feature name, or a frame of one row.
        """
        features = self._fitted()
        cells = features.cells(row)
        inputs = self.encoding_(features.row(cells))
        pair = np.argsort(-self._scores(inputs[None])[0], kind="stable")[:2]
        split, (winner, rival) = self._split(inputs, *pair.tolist()), self.classes_[pair].tolist()
        target = self.target_names_[0]
        return explain_lead(target, winner, rival, split, features, self.encoding_, cells)

    def plot_loss(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the loss in each epoch."""
        from zoglog.neural.plots import plot_loss

        self._fitted()
        return plot_loss(self.loss_curve_, self._loss_name(), ax)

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
        from the prediction. `features` defaults to the first two that are numbers.
        """
        from zoglog.neural.plots import plot_boundary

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
        positions = self._scores(inputs).argmax(axis=1) if y is None else self._batch(X, y, None)[1]
        axes = {known.names[at]: columns[at] for at in chosen}
        return plot_boundary(self._scores, inputs, positions, self.classes_.tolist(), axes, ax)

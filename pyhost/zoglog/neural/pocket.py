"""Keeping the best weights that a perceptron has had."""

import numpy as np

from zoglog.estimators import Floats, Ints

__all__ = ["Pocket"]

_WAITING = 128  # candidates that are scored together, as one matrix product
_BLOCK = 1 << 15  # nets that are computed at once, so that they stay in cache


class Pocket:
    """Holds the weights that get fewest rows wrong; of equals, the latest.

    Weights are units × (inputs + 1), and `ties` is added to their biases. Unless `importance`
    is None, a row counts by it.
    """

    def __init__(
        self, inputs: Floats, classes: Ints, importance: Floats | None, ties: Floats
    ) -> None:
        self._inputs, self._classes, self._ties = inputs, classes, ties
        self._importance = importance
        self._waiting: list[Floats] = []

    def offer(self, candidates: Floats) -> None:
        """Take a stack of weights."""
        self._waiting.append(candidates)
        if sum(map(len, self._waiting)) >= _WAITING:
            self.best()

    def best(self) -> tuple[Floats, int]:
        """Return the best weights so far, and how many rows they get wrong."""
        candidates = np.concatenate(self._waiting)[::-1]
        starts = range(0, len(candidates), 4 * _WAITING)
        errors, costs = np.hstack(
            [self._errors(candidates[at : at + starts.step]) for at in starts]
        )
        best = (errors if self._importance is None else costs).argmin()
        self._waiting = [candidates[best : best + 1].copy()]
        return self._waiting[0][0], int(errors[best])

    def _errors(self, candidates: Floats) -> Floats:
        """Return how many rows each candidate gets wrong, and below that their importance."""
        count, units, width = candidates.shape
        slopes = candidates[:, :, :-1].reshape(-1, width - 1)
        biases = (candidates[:, :, -1] + self._ties)[:, :, None]
        errors, size = np.zeros((2, count)), max(_BLOCK // len(slopes), 64)
        for start in range(0, len(self._inputs), size):
            nets = (slopes @ self._inputs[start : start + size].T).reshape(count, units, -1)
            wanted = self._classes[start : start + size]
            if units == 1:
                wrong = (nets[:, 0] > -biases[:, 0]) != (wanted == 1)
            else:
                nets += biases
                own = nets.reshape(count, -1).take(wanted * len(wanted) + np.arange(len(wanted)), 1)
                wrong = nets.max(axis=1) > own
            errors[0] += wrong.sum(axis=1, dtype=np.uint16)
            if self._importance is not None:
                errors[1] += wrong @ self._importance[start : start + size]
        return errors

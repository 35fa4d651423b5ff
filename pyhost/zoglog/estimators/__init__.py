"""What every scikit-learn estimator of zoglog shares: its input, its errors and its files.

An estimator derives from a scikit-learn mixin and `TableEstimator`::

    @all_or_nothing
    def fit(self, X, y):
        coded, y = self._training(X, y)
        self.encoding_ = Encoding.of(self.features_, coded)
        ...

    def predict(self, X):
        numbers = self._encoded(X)       # or self._coded(X), before text is spread out

    def explain(self, row):
        numbers = self.encoding_(self._fitted().row(row))
"""

from typing import TYPE_CHECKING

from zoglog.estimators.arrays import Array, Floats, Ints
from zoglog.estimators.encoding import Encoding
from zoglog.estimators.features import Features
from zoglog.lazy import on_demand

if TYPE_CHECKING:
    from zoglog.estimators.base import NotFittedError, TableEstimator, all_or_nothing
    from zoglog.estimators.inputs import input_errors

__all__ = [
    "Array",
    "Encoding",
    "Features",
    "Floats",
    "Ints",
    "NotFittedError",
    "TableEstimator",
    "all_or_nothing",
    "input_errors",
]

__getattr__ = on_demand(
    __name__,
    {"base": ["NotFittedError", "TableEstimator", "all_or_nothing"], "inputs": ["input_errors"]},
)

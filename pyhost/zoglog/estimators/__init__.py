"""What every scikit-learn estimator of zoglog shares: its input, its errors and its files.

An estimator derives from a scikit-learn mixin and `TableEstimator`::

    def fit(self, X, y):
        coded, y = self._training(X, y)
        self.encoding_ = Encoding.of(self.features_, coded)
        ...

    def predict(self, X):
        numbers = self._encoded(X)       # or self._coded(X), before text is spread out

    def explain(self, row):
        numbers = self.encoding_(self._fitted().row(row))
"""

from zoglog.estimators.base import NotFittedError, TableEstimator, input_errors
from zoglog.estimators.features import Encoding, Features, Floats

__all__ = ["Encoding", "Features", "Floats", "NotFittedError", "TableEstimator", "input_errors"]

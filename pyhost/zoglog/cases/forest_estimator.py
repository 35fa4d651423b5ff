"""What the estimators share whose precedents come from a forest."""

from typing import Any

import numpy as np

from zoglog.arguments import whole
from zoglog.cases.base import CaseEstimator
from zoglog.errors import LimitError
from zoglog.estimators import Array, Features
from zoglog.estimators.features import UNSEEN

MAX_LEAVES = 50_000_000
"""The most rows times trees. A fitted forest takes up to 36 bytes for each."""

_OVERHANG = 0.1  # how far past the cases a query may lie, as a share of each feature's range


class ForestEstimator(CaseEstimator):
    """An estimator with the parameters ``n_precedents`` and ``n_trees``."""

    def _learn_cases(self, X: Any, y: Any) -> None:
        whole("n_precedents", self.n_precedents, 1, 10_000)
        whole("n_trees", self.n_trees, 1, 10_000)
        coded, y = self._training(X, y)
        if len(y) * self.n_trees > MAX_LEAVES:
            raise LimitError(
                f"{len(y):,} rows times {self.n_trees} trees is over {MAX_LEAVES:,}. Lower n_trees."
            )
        self._store(coded, y)

    def _bound(self, points: Array) -> None:
        """Note what the cases' points cover."""
        margin = _OVERHANG * np.ptp(points, axis=0)
        self._low, self._high = points.min(0) - margin, points.max(0) + margin
        self._complete = ~np.isnan(self.cases_).any(0)

    def _novel(self, coded: Array) -> Array:
        """Mark each cell that no case is like: out of bounds, newly missing, or a new text."""
        points = self._scaled(coded)
        outside = self.encoding_.by_feature((points < self._low) | (points > self._high)) > 0
        # Where most texts are unique, as names are, a new one is to be expected.
        few = [0 < 2 * len(levels or ()) <= len(self.cases_) for levels in self.features_.levels]
        novel: Array = outside | (np.isnan(coded) & self._complete) | ((coded == UNSEEN) & few)
        return novel

    def _novel_features(self, row: Array) -> Features:
        return self.features_.select(np.flatnonzero(self._novel(row[None])[0]).tolist())

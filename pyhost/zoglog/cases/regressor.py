"""`CaseRegressor`: a weighted sum of precedents, each adapted to the query."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from sklearn.base import RegressorMixin
from threadpoolctl import ThreadpoolController

from zoglog.arguments import number
from zoglog.cases.adaptation import PARTS, Adaptation, local_shifts, spread, tune
from zoglog.cases.base import Scale
from zoglog.cases.estimates import Estimate, Precedent
from zoglog.cases.forest_estimator import ForestEstimator
from zoglog.cases.gaussian_process import Process
from zoglog.cases.nearest_kernels import squares_from
from zoglog.cases.trees import Forest, Trees
from zoglog.errors import InputError
from zoglog.estimators import Array, all_or_nothing
from zoglog.explanation import Explanation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["CaseRegressor"]

_REACH_SAMPLE = 500
_REACH_MARGIN = 1.25

_thread_pools = cache(ThreadpoolController)


class Adapted(NamedTuple):
    """Each query's precedents (queries x precedents), with their solutions adapted to it.

    `beyond` is how far each query lies past the bounds to which it was held.
    """

    cases: Array
    weights: Array
    solutions: Array
    slopes: Array
    beyond: Array

    @property
    def prediction(self) -> Array:
        total: Array = (self.weights * self.solutions).sum(1)
        return total


class CaseRegressor(RegressorMixin, ForestEstimator):  # type: ignore[misc]
    """Predicts Σ wᵢ·(yᵢ + g(x) − g(xᵢ)) over the precedents i of a query x.

    The precedents are the training rows that share most leaves with the query in a forest of
    extremely randomised trees. g is a blend of models, whose shares come from inner
    cross-validation. Features may be text or dates, and may be missing.

    Args:
        n_precedents: The most precedents behind one prediction.
        n_trees: The size of the forest.
        coverage: The share of true values that a prediction interval should hold.
        random_state: The seed.
        n_jobs: The number of threads. Results do not depend on it.

    Attributes:
        shares_: Each part's share of g, by name.
        inner_rmse_: The error on the inner folds.
        reach_: The distance to the nearest case beyond which a query is far.

    Examples:
        >>> area = np.arange(20.0, 120.0)
        >>> model = CaseRegressor().fit(area[:, None], 3 * area)
        >>> model.predict([[70.5]]).round(1)
        array([211.5])
    """

    _records = (Adaptation, Forest, Process, Scale, Trees)

    def __init__(
        self,
        n_precedents: int = 100,
        *,
        n_trees: int = 200,
        coverage: float = 0.9,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_precedents = n_precedents
        self.n_trees = n_trees
        self.coverage = coverage
        self.random_state = random_state
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the cases `X`. `y` holds their solutions, or names that column of `X`."""
        number("coverage", self.coverage, 0, 1)
        self._learn_cases(X, y)
        if len(self.cases_) < 2:
            raise InputError("CaseRegressor needs at least 2 cases, but got 1 sample.")
        self.target_scale_ = Scale.of(self.solutions_)
        self._derive()
        seed = self._seed()
        # On small matrices, the threads of numpy's and scipy's BLAS get in each other's way.
        with _thread_pools().limit(limits=1, user_api="blas"):
            sizes = int(self.n_trees), int(self.n_precedents)
            tuned = tune(self._points, self._target, *sizes, seed, self.n_jobs)
        self.forest_, self.leaf_, self.adaptation_ = tuned.forest, tuned.leaf, tuned.adaptation
        self.fixed_ = self.adaptation_.fixed(self._points)
        shares = self.adaptation_.shares.tolist()
        self.shares_ = dict(zip(("none", *PARTS), (max(1 - sum(shares), 0), *shares), strict=True))

        # Conformal scores: each held-out error, relative to how much its precedents disagree.
        errors, spreads = np.abs(tuned.errors) * self._unit, tuned.spreads * self._unit
        self.inner_rmse_ = float(np.sqrt(np.mean(errors**2)))
        self.least_spread_ = float(errors.mean() / 2 + 1e-12 * self._unit)
        self.scores_ = np.sort(errors / (spreads + self.least_spread_))
        self.reach_ = self._reach(seed)
        return self

    def _derive(self) -> None:
        """Compute what a model file need not hold."""
        self._points = self._case_points()
        self._columns = np.ascontiguousarray(self._points.T)
        self._bound(self._points)
        self._target = self.target_scale_(self.solutions_)
        self._unit = float(self.target_scale_.unit)

    def _restore(self) -> None:
        self._derive()
        size, width = self._points.shape
        sized = self.solutions_.shape == self.fixed_.shape == (size,)
        if not (
            sized and self.forest_.valid(size, width) and self.adaptation_.boosted.valid(width)
        ):
            raise ValueError("its arrays do not fit together")

    def _reach(self, seed: int) -> float:
        """Return a little more than how far 99% of the cases are from their nearest other."""
        sample = np.random.default_rng(seed).permutation(len(self._points))[:_REACH_SAMPLE]
        squares = (squares_from(point, self._columns) for point in self._points[sample])
        gaps = [each[each > 0].min() for each in squares if each.any()]
        return float(_REACH_MARGIN * np.sqrt(np.quantile(gaps or [0], 0.99)))

    def _bounded(self, coded: Array) -> Array:
        """Return queries as points, held close to the cases' range, where g can be trusted."""
        return self._scaled(coded).clip(self._low, self._high)

    def _adapt(self, coded: Array) -> Adapted:
        queries = self._bounded(coded)
        cases, weights = self.forest_.precedents(queries, self.n_precedents, self.leaf_)
        shifts = self.adaptation_.fixed(queries)[:, None] - self.fixed_[cases]
        slopes = self.adaptation_.local(self._points, self._target, cases, weights)
        if self.shares_["local_ridge"]:
            shifts += local_shifts(slopes, queries, self._points, cases)
        beyond = np.linalg.norm(self._scaled(coded) - queries, axis=1)
        return Adapted(cases, weights, self.solutions_[cases] + self._unit * shifts, slopes, beyond)

    def predict(self, X: Any) -> Array:
        """Return the prediction for each row."""
        return self._batched(lambda part: self._adapt(part).prediction, self._coded(X))

    def _estimates(self, adapted: Adapted, coverage: float) -> Array:
        """Return each query's prediction, and the low and high ends of its interval."""
        rank = max(math.ceil(coverage * (len(self.scores_) + 1)), 1)
        score = self.scores_[rank - 1] if rank <= len(self.scores_) else math.inf
        margin = score * (spread(adapted.solutions, adapted.weights) + self.least_spread_)
        # Past the bounds the estimate stands still, but the truth may not. A linear trend in
        # independent features moves by at most one standard deviation for each of theirs.
        margin += self._unit * adapted.beyond
        middle = adapted.prediction
        return np.column_stack([middle, middle - margin, middle + margin])

    def predict_interval(self, X: Any, coverage: float | None = None) -> Array:
        """Return each row's (low, high). It is infinite if the cases are too few to tell."""
        level = number("coverage", self.coverage if coverage is None else coverage, 0, 1)
        coded = self._coded(X)
        return self._batched(lambda part: self._estimates(self._adapt(part), level), coded)[:, 1:]

    def _distances(self, coded: Array) -> Array:
        return np.sqrt([squares_from(point, self._columns).min() for point in self._scaled(coded)])

    def _far(self, coded: Array) -> Array:
        far: Array = (self._distances(coded) > self.reach_) | self._novel(coded).any(1)
        return far

    def is_far(self, X: Any) -> Array:
        """Mark the rows that are unlike every case. Their intervals promise nothing."""
        return self._batched(self._far, self._coded(X))

    def predict_columns(self, X: Any) -> dict[str, Array]:
        """Return the prediction, its interval and the far flag, as named columns."""
        coded = self._coded(X)
        found = self._batched(lambda part: self._estimates(self._adapt(part), self.coverage), coded)
        names = f"predicted {self.target_names_[0]}", "low", "high"
        return dict(zip(names, found.T, strict=True)) | {"far": self._batched(self._far, coded)}

    def explain(self, row: Any) -> Explanation:
        """Return a prediction's precedents, their weights, and the adaptation by feature.

        `row` is a dict by feature name, a sequence, or a frame of one row. In the root's `data`,
        ``prediction`` is ``average`` plus the sum of ``adaptation``, and is also the sum of
        ``weight * (solution + sum(adaptation))`` over the steps of kind ``fact``.
        """
        features = self._fitted()
        cells, coded = features.cells(row), features.row(row)[None]
        adapted = self._adapt(coded)
        used = adapted.weights[0] > 0
        cases, weights = adapted.cases[0, used].tolist(), adapted.weights[0, used].tolist()
        split = self._unit * self.adaptation_.by_feature(
            self.encoding_, self._bounded(coded)[0], self._points[cases], adapted.slopes[0]
        )
        precedents = [
            Precedent(
                self._source(at),
                at,
                features.values(self.cases_[at]),
                float(self.solutions_[at]),
                weight,
                dict(zip(features.names, shifts, strict=True)),
            )
            for at, weight, shifts in zip(cases, weights, split.tolist(), strict=True)
        ]
        prediction, low, high = self._estimates(adapted, self.coverage)[0].tolist()
        return Estimate(
            target=self.target_names_[0],
            query=features.shown(cells),
            prediction=prediction,
            precedents=precedents,
            interval=(low, high),
            coverage=self.coverage,
            novel=self._novel_features(coded[0]),
            distance=float(self._distances(coded)[0]),
            reach=self.reach_,
        ).explain()

    def plot_explanation(self, row: Any, ax: "Axes | None" = None) -> "Axes":
        """Draw the steps from the precedents' average, feature by feature, to the prediction."""
        from zoglog.cases.plots import waterfall

        return waterfall(self.explain(row).data, ax)

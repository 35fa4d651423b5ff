"""The five retrievers of ESCBR. Each ranks the cases for a query; all work on scaled features."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from zoglog.cases.nearest_kernels import smallest, squares_from
from zoglog.errors import InputError
from zoglog.estimators import Array

RETRIEVERS = ("knn", "weighted_knn", "k_means", "gaussian_mixture", "fuzzy_c_means")

Retriever = str | Callable[[Array, Array, int], Any]
"""A name, or ``retriever(problems, query, count)``, which returns case indices, best first."""

_CLUSTERS = 8
_FUZZINESS = 1.5  # the usual 2 draws all centres to the mean when there are many features
_FUZZY_STEPS = 30


def _memberships(points: Array, centres: Array) -> Array:
    squares = cdist(points, centres, "sqeuclidean") + 1e-12
    pull = (squares.min(1, keepdims=True) / squares) ** (1 / (_FUZZINESS - 1))
    shares: Array = pull / pull.sum(1, keepdims=True)
    return shares


@dataclass
class Clustering:
    """What the retrievers learn once. Retained cases are placed in it without a refit.

    Attributes:
        relevance: Each feature's absolute correlation with the solutions.
        centres: Those of k-means.
        means: Those of a Gaussian mixture, with diagonal `variances` and `proportions`.
        fuzzy: The centres of fuzzy c-means.
    """

    relevance: Array
    centres: Array
    means: Array
    variances: Array
    proportions: Array
    fuzzy: Array

    @classmethod
    def of(cls, points: Array, solutions: Array, local: int, seed: int) -> "Clustering":
        """Fit to scaled problems and solutions, with about `local` cases a cluster or more."""
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        count = min(max(len(points) // local, 1), _CLUSTERS)
        # Rough clusters serve as well as converged ones: they only propose neighbours.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            centres = KMeans(count, n_init=1, random_state=seed).fit(points).cluster_centers_
            mixture = GaussianMixture(
                count, covariance_type="diag", reg_covar=1e-2, max_iter=30, random_state=seed
            ).fit(points if len(points) > 1 else points.repeat(2, axis=0))
        fuzzy = centres
        for _ in range(_FUZZY_STEPS):
            pull = _memberships(points, fuzzy) ** _FUZZINESS + 1e-300
            fuzzy = pull.T @ points / pull.sum(0)[:, None]
        deviations = np.maximum(points.std(0), 1e-12)[:, None]
        relevance = np.abs(points.T @ solutions / len(points) / deviations).mean(1) + 1e-3
        return cls(
            relevance, centres, mixture.means_, mixture.covariances_, mixture.weights_, fuzzy
        )

    def place(self, points: Array) -> tuple[Array, Array, Array]:
        """Return each point's k-means cluster, likeliest component and fuzzy memberships."""
        precisions = 1 / self.variances
        squares = points**2 @ precisions.T - 2 * points @ (self.means * precisions).T
        offsets = (self.means**2 * precisions + np.log(self.variances)).sum(1)
        component = (squares + offsets - 2 * np.log(self.proportions)).argmin(1)
        cluster = cdist(points, self.centres, "sqeuclidean").argmin(1)
        return cluster, component, _memberships(points, self.fuzzy)


class CaseIndex:
    """The cases, laid out for the retrievers."""

    def __init__(self, points: Array, clustering: Clustering) -> None:
        self.points = points
        self._clustering = clustering
        self._columns = np.ascontiguousarray(points.T)
        self._cluster, self._component, memberships = clustering.place(points)
        self._memberships = np.ascontiguousarray(memberships.T)
        if clustering.relevance.shape != points.shape[1:]:
            raise ValueError("the feature weights do not fit the cases")

    def retrieve(
        self, query: Array, retrievers: Sequence[Retriever], count: int
    ) -> tuple[list[Array], Array]:
        """Return each retriever's best cases, and every case's squared distance."""
        squares = squares_from(query, self._columns)
        cluster, component, memberships = self._clustering.place(query[None])
        costs: dict[str, Callable[[], Array]] = {
            "knn": lambda: squares,
            "weighted_knn": lambda: squares_from(query, self._columns, self._clustering.relevance),
            "k_means": lambda: np.where(self._cluster == cluster, squares, np.inf),
            "gaussian_mixture": lambda: np.where(self._component == component, squares, np.inf),
            # Distance settles ties, as between cases that all belong wholly to one cluster.
            "fuzzy_c_means": lambda: (
                squares_from(memberships[0], self._memberships) + 1e-9 * squares
            ),
        }
        lists = []
        for retriever in retrievers:
            if isinstance(retriever, str):
                found = np.empty(count, np.int64)
                # A cluster can be empty, and then the nearest cases stand in for it.
                lists.append(
                    found[: smallest(costs[retriever](), found) or smallest(squares, found)]
                )
            else:
                lists.append(self._checked(retriever(self.points, query, count))[:count])
        return lists, squares

    def _checked(self, returned: Any) -> Array:
        found = np.asarray(returned)
        size = len(self.points)
        whole = found.ndim == 1 and found.size and found.dtype.kind in "iu"
        if not (whole and found.min() >= 0 and found.max() < size):
            raise InputError(
                f"A retriever must return indices from 0 to {size - 1}, but returned {returned!r}."
            )
        return np.array(list(dict.fromkeys(found.tolist())), np.int64)

"""ESCBR: case-based regression by two stacked ensembles, of retrievers and of generators."""

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.base import RegressorMixin

from zoglog.arguments import choice, number, whole
from zoglog.cases.base import CaseEstimator, Scale
from zoglog.cases.citations import described, heaviest_first, precedent, step
from zoglog.cases.escbr import search_kernels as kernels
from zoglog.cases.escbr.generator_kernels import DISTANCE_FLOOR, GENERATORS, PCA
from zoglog.cases.escbr.retrievers import RETRIEVERS, CaseIndex, Clustering, Retriever
from zoglog.cases.escbr.search_kernels import Search
from zoglog.cases.random_kernels import stream
from zoglog.errors import InputError
from zoglog.estimators import Array, all_or_nothing, input_errors
from zoglog.estimators.targets import checked_targets
from zoglog.explanation import Explanation
from zoglog.sentences import counted, figure
from zoglog.terms import Term

__all__ = ["ESCBR", "GENERATORS", "Neighbours"]

_BATCH = 256


class Neighbours(NamedTuple):
    """The cases that a user's generator or objective is given, best first.

    Attributes:
        offsets: Each case's scaled features, less the query's (cases x columns).
        solutions: Their solutions, in the targets' own units (cases x targets).
        distances: Their distances from the query.
    """

    offsets: Array
    solutions: Array
    distances: Array


Generator = str | Callable[[Neighbours, np.random.Generator], Any]
Objective = Callable[[Array, Neighbours], Any]


def algorithm_name(algorithm: Any) -> str:
    """Return the name of a built-in algorithm, or of a user's function."""
    return algorithm if isinstance(algorithm, str) else getattr(algorithm, "__name__", "custom")


class ESCBR(RegressorMixin, CaseEstimator):  # type: ignore[misc]
    """Ensemble Stacking Case-Based Reasoning, for one or many targets.

    In each iteration, every process may retrieve some cases with a retriever drawn at random.
    The nearest of all retrieved cases form the global set. Each process then generates a
    candidate from that set, and the candidate with the least objective so far is kept.

    Args:
        n_iterations: The method's *it*.
        n_processes: Its *np*.
        n_local: Its *nl*, the most cases that one process retrieves.
        n_global: Its *ng*, the size of the global set.
        retrievers: Names from `RETRIEVERS`, or functions ``(problems, query, count)`` of scaled
            features that return case indices, best first.
        generators: Names from `GENERATORS`, or functions ``(neighbours, rng)`` that return a
            solution.
        objective: A function ``(candidates, neighbours)`` that returns a cost for each row of
            `candidates`. The default is Σ ‖s − sᵢ‖ / dᵢ².
        drift: The noise that the default objective adds to each sᵢ, as a multiple of dᵢ.
        random_state: The seed. A row's prediction does not depend on the other rows.
        n_jobs: The number of threads of `predict`.

    Examples:
        >>> ESCBR().fit([[0], [1], [2], [9]], [5, 6, 7, 20]).predict([[1.1]])
        array([6.])
    """

    _records = (Clustering, Scale)
    _agents: ClassVar[bool] = False

    def __init__(
        self,
        n_iterations: int = 100,
        n_processes: int = 50,
        n_local: int = 10,
        n_global: int = 10,
        *,
        retrievers: Sequence[Retriever] = RETRIEVERS,
        generators: Sequence[Generator] = GENERATORS,
        objective: Objective | None = None,
        drift: float = 0.0,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_iterations = n_iterations
        self.n_processes = n_processes
        self.n_local = n_local
        self.n_global = n_global
        self.retrievers = retrievers
        self.generators = generators
        self.objective = objective
        self.drift = drift
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _check_params(self) -> None:
        whole("n_iterations", self.n_iterations, 1, 1_000_000)
        whole("n_processes", self.n_processes, 2, 100_000)
        whole("n_local", self.n_local, 1, 1000)
        whole("n_global", self.n_global, 1, 1000)
        number("drift", self.drift)
        for name, known in (("retrievers", RETRIEVERS), ("generators", GENERATORS)):
            if not isinstance(chosen := getattr(self, name), list | tuple) or not chosen:
                raise InputError(f"{name} must be a list of names or functions, not {chosen!r}.")
            for one in chosen:
                if not callable(one):
                    choice(f"Each of the {name}", one, known)
        if self.objective is not None and not callable(self.objective):
            raise InputError(f"objective must be a function or None, not {self.objective!r}.")

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Store the cases. `y` holds their solutions, or names those columns of `X`."""
        self._check_params()
        coded, y = self._training(X, y)
        self._store(coded, y.reshape(len(y), -1))
        self.flat_ = y.ndim == 1
        targets = Scale.of(self.solutions_)
        self.units_, self.seed_ = targets.unit, self._seed()
        points = self._case_points()
        self.clustering_ = Clustering.of(points, targets(self.solutions_), self.n_local, self.seed_)
        self._index = CaseIndex(points, self.clustering_)
        return self

    def _restore(self) -> None:
        self._index = CaseIndex(self._case_points(), self.clustering_)
        shape = len(self.cases_), len(self.units_)
        if not self.solutions_.size or self.solutions_.shape != shape:
            raise ValueError("its arrays do not fit together")

    def _source(self, at: int) -> str:
        retained = at - len(self.row_numbers_)
        return super()._source(at) if retained < 0 else f"retained case {retained + 1}"

    def _start(self, query: Array) -> tuple[Search, Array]:
        """Return a new search, and the cases of its pool."""
        found, squares = self._index.retrieve(query, self.retrievers, self.n_local)
        pool = np.unique(np.concatenate(found))
        order = np.argsort(squares[pool], kind="stable")
        places = np.argsort(order)
        longest = max(self.n_local, self.n_global)
        size, targets = self.n_processes, len(self.units_)
        lists = np.zeros((len(found) + 1, longest), np.int64)
        for row, cases in zip(lists, found, strict=False):
            row[: len(cases)] = places[pool.searchsorted(cases)]
        pool = pool[order]
        kinds = [kernels.CUSTOM if callable(g) else GENERATORS.index(g) for g in self.generators]
        search = Search(
            agents=self._agents,
            drift=float(self.drift),
            kinds=np.array(kinds),
            units=self.units_.copy(),
            problems=self._index.points[pool] - query,
            solutions=self.solutions_[pool],
            distances=np.sqrt(squares[pool]),
            lists=lists,
            lengths=np.array([*map(len, found), 0]),
            most_local=int(self.n_local),
            most_global=int(self.n_global),
            seen=np.zeros(len(pool), bool),
            state=np.zeros((size, kernels.FIRST_PEER + kernels.PEERS), np.int64),
            retriever_odds=np.full((size, len(found)), 1 / len(found)),
            generator_odds=np.full((size, len(kinds)), 1 / len(kinds)),
            candidates=np.zeros((size, targets)),
            scores=np.zeros(size),
            best=np.zeros(kernels.SOLUTION + targets),
            memo=np.full((len(lists), longest + 1, PCA + 1, targets), np.nan),
            work=np.empty((3, max(longest, len(query), len(found), len(kinds)))),
            random=stream(self.seed_ << 32 | zlib.crc32(query.tobytes())),
        )
        return search, pool

    def _iterate(self, search: Search) -> Iterator[None]:
        """Run the search one iteration at a time, with the user's functions in their places."""
        rng = np.random.default_rng(search.random)

        def neighbours(source: int, count: int) -> Neighbours:
            members = search.lists[source, :count]
            parts = search.problems, search.solutions, search.distances
            return Neighbours(*(part[members] for part in parts))

        for iteration in range(self.n_iterations):
            stale = kernels.act(search, iteration) and iteration > 0
            kernels.reuse(search)
            chosen = search.state[:, kernels.GENERATOR]
            for one in np.flatnonzero(search.kinds[chosen] == kernels.CUSTOM).tolist():
                made = self.generators[chosen[one]](neighbours(*kernels.sources(search, one)), rng)
                search.candidates[one] = _returned(made, len(self.units_), "A generator")
            if self.objective is None:
                kernels.revise(search, stale)
            else:
                rows = [search.candidates, search.best[kernels.SOLUTION :]]
                candidates = np.vstack(rows[: 1 + stale])
                costs = self.objective(candidates, neighbours(-1, search.lengths[-1]))
                costs = _returned(costs, len(candidates), "The objective", infinite=True)
                search.scores[:] = costs[: self.n_processes]
                if stale:
                    search.best[kernels.SCORE] = costs[-1]
            kernels.select(search, iteration)
            yield

    def _solve(self, query: Array) -> tuple[Search, Array]:
        search, pool = self._start(query)
        if self.objective is None and kernels.CUSTOM not in search.kinds:
            kernels.run(search, int(self.n_iterations))
        else:
            for _ in self._iterate(search):
                pass
        return search, pool

    def _solutions(self, coded: Array) -> Array:
        self._check_params()

        def solve(queries: Array) -> Array:
            found = [self._solve(query)[0].best[kernels.SOLUTION :] for query in queries]
            return np.reshape(found, (-1, len(self.units_)))

        return self._batched(solve, self._scaled(coded), _BATCH)

    def predict(self, X: Any) -> Array:
        """Search for each row's solution. The cases stay as they are: see `retain`."""
        found = self._solutions(self._coded(X))
        return found[:, 0] if self.flat_ else found

    def retain(self, X: Any, y: Any = None) -> int:
        """Add the cases that are new, without a refit, and return how many those were.

        Without `y`, each row is retained with the solution that the search finds for it.
        """
        coded = self._coded(X)
        solutions = self._solutions(coded) if y is None else checked_targets(self, y, len(coded))
        solutions = solutions.reshape(len(coded), -1)
        if solutions.shape[1] != len(self.units_):
            raise InputError(f"y has {solutions.shape[1]} targets, not {len(self.units_)}.")
        known = len(self.cases_)
        cases = np.vstack([self.cases_, coded])
        solutions = np.vstack([self.solutions_, solutions])
        whole = np.nan_to_num(np.hstack([cases, solutions]), nan=np.inf)
        firsts = np.unique(whole, axis=0, return_index=True)[1]
        kept = np.union1d(np.arange(known), firsts)
        self.cases_, self.solutions_ = cases[kept], solutions[kept]
        self._restore()
        return len(kept) - known

    def explain(self, row: Any) -> Explanation:
        """Return the global set behind a prediction, and the generator that found it."""
        coded = self._fitted().row(row)
        self._check_params()
        search, pool = self._solve(self._scaled(coded))
        members = search.lists[-1, : search.lengths[-1]]
        pulls = np.maximum(search.distances[members], DISTANCE_FLOOR) ** -2.0

        def plain(values: Array) -> Any:
            return values[0].item() if self.flat_ else values.tolist()

        def worded(values: Array) -> str:
            return described(dict(zip(self.target_names_, values.tolist(), strict=True)))

        cited = []
        for member, weight in zip(members, (pulls / pulls.sum()).tolist(), strict=True):
            case, known = self.features_.values(self.cases_[pool[member]]), search.solutions[member]
            distance = float(search.distances[member])
            cited.append(
                precedent(
                    self._source(pool[member]),
                    plain(known),
                    f"A case with {described(case)} had {worded(known)}, at distance "
                    f"{figure(distance)}.",
                    index=int(pool[member]),
                    distance=distance,
                    weight=weight,
                    solution=plain(known),
                    case=case,
                )
            )
        best, solution = search.best, search.best[kernels.SOLUTION :]
        generator = algorithm_name(self.generators[int(best[kernels.BY_GENERATOR])])
        iteration, score = int(best[kernels.ITERATION]) + 1, float(best[kernels.SCORE])
        found = step(
            Term("generated", generator, iteration),
            f"The generator {generator} proposed it in iteration {iteration}, and none of the "
            f"{self.n_iterations * self.n_processes:,} candidates scored better.",
            generator=generator,
            iteration=iteration,
            objective=score if math.isfinite(score) else None,
        )
        if self._agents:
            found.data["retriever"] = algorithm_name(
                self.retrievers[int(best[kernels.BY_RETRIEVER])]
            )
        return step(
            Term(
                "estimate",
                self.target_names_[0] if self.flat_ else self.target_names_,
                plain(solution),
            ),
            f"The estimate is {worded(solution)}, which agrees best with "
            f"{counted(len(cited), 'similar case')}.",
            found,
            *chain(*heaviest_first(cited)),
            query=self.features_.values(coded),
            prediction=plain(solution),
        )


def _returned(values: Any, count: int, who: str, infinite: bool = False) -> Array:
    """Check what a user's function returned."""
    with input_errors():
        numbers = np.asarray(values, float).ravel()
    if len(numbers) != count or (np.isnan(numbers) if infinite else ~np.isfinite(numbers)).any():
        raise InputError(f"{who} must return {counted(count, 'number')}, but returned {values!r}.")
    return numbers

"""The function g that adapts a precedent to a query, and the inner folds that choose it.

g is a blend of a linear model, a ridge regression on the query's own precedents, a Gaussian
process and boosted trees. Its shares sum to at most 1; the rest is "no adaptation". Points and
targets are standardised here.
"""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import nnls
from sklearn.linear_model import RidgeCV

from zoglog.cases.gaussian_process import Process, fit_process
from zoglog.cases.tree_kernels import local_slopes
from zoglog.cases.trees import Booster, Forest, Trees, inner_folds
from zoglog.estimators import Array, Encoding
from zoglog.progress import Progress

PARTS = ("linear", "gaussian_process", "boosting", "local_ridge")

_LEAVES = (1, 4, 12, 32)
_LOCAL_PENALTY = 0.1
_ROUNDS = 25
_MOST_ROUNDS = 800


@dataclass
class Adaptation:
    """The blend. `shares` follows `PARTS`."""

    shares: Array
    slopes: Array
    process: Process
    boosted: Trees

    def fixed(self, points: Array) -> Array:
        """Return the part of g that is the same for every query."""
        values: Array = points @ self.slopes * self.shares[0]
        for share, part in ((self.shares[1], self.process), (self.shares[2], self.boosted)):
            if share:
                values += share * part(points)
        return values

    def local(self, points: Array, target: Array, cases: Array, weights: Array) -> Array:
        """Return the slopes (queries x columns) of the part that depends on the precedents."""
        if not self.shares[3]:
            return np.zeros((len(cases), points.shape[1]))
        slopes: Array = self.shares[3] * _slopes(points, target, cases, weights)
        return slopes

    def by_feature(self, encoding: Encoding, query: Array, cases: Array, slopes: Array) -> Array:
        """Split g(query) - g(case) by feature, as cases x features. `slopes` are `local`'s.

        The case becomes the query one feature at a time, and each feature is given the change in
        g at its step. The steps telescope, so the split is exact. Averaging the order of the
        columns with its reverse shares the interaction of any two features equally between them.
        """
        before = encoding.owner < np.arange(encoding.owner[-1] + 2)[:, None]
        split = encoding.by_feature(slopes * (query - cases))
        for shifts, case in zip(split, cases, strict=True):
            paths = np.vstack([np.where(before, query, case), np.where(before, case, query)])
            forward, backward = np.diff(self.fixed(paths).reshape(2, -1))
            shifts += (forward - backward) / 2 * (encoding.by_feature(np.abs(query - case)) > 0)
        return split


@dataclass
class Tuned:
    """A fitted model, with each held-out row's error and the spread of its adapted precedents."""

    forest: Forest
    leaf: int
    adaptation: Adaptation
    errors: Array
    spreads: Array


def _slopes(points: Array, target: Array, cases: Array, weights: Array) -> Array:
    slopes = np.empty((len(cases), points.shape[1]))
    local_slopes(points, target, cases, weights, _LOCAL_PENALTY, slopes)
    return slopes


def local_shifts(slopes: Array, queries: Array, points: Array, cases: Array) -> Array:
    """Return slope · (query - precedent), as queries x precedents."""
    shifts: Array = np.empty(cases.shape)
    step = max((1 << 20) // (cases.shape[1] * points.shape[1]), 1)
    for start in range(0, len(cases), step):
        part = slice(start, start + step)
        gaps = queries[part, None] - points[cases[part]]
        shifts[part] = (gaps @ slopes[part, :, None])[..., 0]
    return shifts


def spread(adapted: Array, weights: Array) -> Array:
    """Return the weighted standard deviation of each query's adapted precedents."""
    mean = (weights * adapted).sum(1, keepdims=True)
    deviation: Array = np.sqrt((weights * (adapted - mean) ** 2).sum(1))
    return deviation


def _linear(points: Array, target: Array) -> Array:
    if len(points) < 3:
        return np.zeros(points.shape[1])
    slopes: Array = RidgeCV(np.logspace(-3, 4, 15)).fit(points, target).coef_
    return slopes


def _boost_folds(
    points: Array, target: Array, folds: list[tuple[Array, Array]], seed: int, run: Parallel
) -> tuple[int, Array]:
    """Return the best number of rounds, and each fold's values there (rows x folds)."""
    boosters = [Booster(points, target, train, seed + at) for at, (train, _) in enumerate(folds)]
    least, best, values = np.inf, 0, np.zeros(0)
    for rounds in range(_ROUNDS, _MOST_ROUNDS + 1, _ROUNDS):
        run(delayed(booster.boost)(_ROUNDS) for booster in boosters)
        loss = sum(
            (b.residual[test] ** 2).sum() for b, (_, test) in zip(boosters, folds, strict=True)
        )
        if loss < 0.998 * least:
            least, best = loss, rounds
            values = np.column_stack([target - booster.residual for booster in boosters])
        elif rounds >= best + 2 * _ROUNDS:
            break
    return best, values


def _shares(shifts: Array, wanted: Array) -> Array:
    """Return the least-squares shares that are not negative and sum to at most 1."""
    heavy = 1e3 * (np.abs(shifts).max() + 1e-9) * np.sqrt(len(wanted))
    with_none = np.column_stack([shifts, np.zeros(len(wanted))])
    shares = nnls(np.vstack([with_none, np.full(len(PARTS) + 1, heavy)]), np.append(wanted, heavy))[
        0
    ]
    shares[shares < 0.01] = 0  # not worth its time in every prediction
    scaled: Array = shares[:-1] / shares.sum()
    return scaled


def tune(
    points: Array, target: Array, trees: int, count: int, seed: int, n_jobs: int | None
) -> Tuned:
    """Choose the leaf size, the rounds and the shares on inner folds, then fit to all rows."""
    size = len(points)
    everything = np.arange(size)
    folds = inner_folds(size, seed)
    tests = [test for _, test in folds]
    run = Parallel(n_jobs, require="sharedmem")
    progress = Progress("Fitting, step", 4)

    process, smooth = fit_process(points, target, tests, seed)
    progress.update(1)
    rounds, boosted = _boost_folds(points, target, folds, seed, run)
    progress.update(2)

    def retrieve(at: int) -> list[tuple[Array, Array, Array]]:
        """For each leaf size: a fold's weights, precedents' targets, and shifts by each part."""
        train, test = folds[at]
        forest = Forest.grow(points[train], target[train], -(-trees // 2), 1, seed + at)
        linear = points @ _linear(points[train], target[train])
        fixed = np.column_stack([linear, smooth[:, at], boosted[:, at]])
        found = []
        for leaf in _LEAVES:
            cases, weights = forest.precedents(points[test], count, leaf)
            # Folds differ in size by a row, and so may their numbers of precedents.
            padding = (0, 0), (0, min(count, size) - cases.shape[1])
            cases, weights = train[np.pad(cases, padding)], np.pad(weights, padding)
            slopes = _slopes(points, target, cases, weights)
            local = local_shifts(slopes, points[test], points, cases)
            found.append(
                (weights, target[cases], np.dstack([fixed[test, None] - fixed[cases], local]))
            )
        return found

    retrieved = run(delayed(retrieve)(at) for at in range(len(folds)))
    progress.update(3)
    truth = target[np.concatenate(tests)]
    trials = []
    for leaf, by_fold in zip(_LEAVES, zip(*retrieved, strict=True), strict=True):
        weights, known, shifts = map(np.concatenate, zip(*by_fold, strict=True))
        shares = _shares(np.einsum("qk,qkp->qp", weights, shifts), truth - (weights * known).sum(1))
        adapted = known + shifts @ shares
        trials.append((leaf, shares, truth - (weights * adapted).sum(1), spread(adapted, weights)))
    leaf, shares, errors, spreads = min(trials, key=lambda trial: float(trial[2] @ trial[2]))

    booster = Booster(points, target, everything, seed)
    forest, final = run(
        [
            delayed(Forest.grow)(points, target, trees, leaf, seed),
            delayed(booster.boost)(round(rounds * 1.1) if shares[2] else 0),
        ]
    )
    adaptation = Adaptation(shares, _linear(points, target), process, final)
    return Tuned(forest, leaf, adaptation, errors, spreads)

"""A Gaussian process with a Matérn 5/2 kernel and one length scale for each feature.

Its mean is a ridge regression on Nyström features of at most `_CENTRES` rows, which is the exact
process up to that size. It learns from at most `_MOST_ROWS` rows, since more would barely move so
few coefficients.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from zoglog.estimators import Array

_CENTRES = 1200
_MOST_ROWS = 20 * _CENTRES
_BLOCK = 400
_BLOCKS = 3
_STEPS = 25
_PRIOR = 1.0
_ROWS_A_SCALE = 30
_CHUNK = 2048
_CACHED = 64  # rows of the kernel that stay in the processor's cache


def _radii(left: Array, right: Array) -> Array:
    """Return √5 times the distances."""
    squares = left @ right.T
    squares *= -10
    squares += 5 * np.einsum("ij,ij->i", left, left)[:, None]
    squares += 5 * np.einsum("ij,ij->i", right, right)
    radii: Array = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return radii


def matern(left: Array, right: Array) -> Array:
    """Return the kernel between the rows of two scaled matrices."""
    out = np.empty((len(left), len(right)))
    for start in range(0, len(left), _CACHED):
        radii = _radii(left[start : start + _CACHED], right)
        kernel = np.divide(radii, 3, out=out[start : start + _CACHED])
        kernel += 1
        kernel *= radii
        kernel += 1
        kernel *= np.exp(np.negative(radii, out=radii), out=radii)
    return out


def evidence(logs: Array, points: Array, target: Array) -> tuple[float, Array]:
    """Return minus the log marginal likelihood, up to a constant, and its gradient.

    `logs` holds the logarithms of the inverse length scales, then of the ratio of noise to
    signal. The signal's variance is set to its best value, which has a closed form.
    """
    size, noise = len(target), np.exp(logs[-1])
    scaled = points * np.exp(logs[:-1])
    radii = _radii(scaled, scaled)
    decay = np.exp(-radii)
    slope = (1 + radii) * decay
    covariance = slope + radii * radii * decay / 3
    covariance.flat[:: size + 1] += noise
    factor = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
    alpha = linalg.cho_solve((factor, True), target, check_finite=False)
    variance = target @ alpha / size + 1e-12
    loss = size / 2 * np.log(variance) + np.log(factor.diagonal()).sum()
    inverse = linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    by_noise = noise / 2 * (inverse.trace() - alpha @ alpha / variance)
    # dpotri fills one triangle. The diagonal, counted twice here, cancels in `by_scale`.
    pull = (np.outer(alpha, alpha / variance) - inverse - inverse.T) * slope
    by_scale = 5 / 3 * (pull.sum(1) @ scaled**2 - (scaled * (pull @ scaled)).sum(0))
    return float(loss), np.append(by_scale, by_noise)


def _tune(points: Array, target: Array) -> tuple[Array, float]:
    """Return the inverse length scales and the noise, from a few blocks of shuffled rows."""
    size, width = points.shape
    used = min(size, _BLOCK * _BLOCKS)
    blocks = np.array_split(np.arange(used), -(-used // _BLOCK))

    def objective(logs: Array) -> tuple[float, Array]:
        # The prior draws the scales together, or many features would let them fit the noise.
        apart = np.append(logs[:-1] - logs[:-1].mean(), 0)
        loss, gradient = _PRIOR / 2 * apart @ apart, _PRIOR * apart
        for block in blocks:
            part, slope = evidence(logs, points[block], target[block])
            loss, gradient = loss + part, gradient + slope
        return loss / used, gradient / used

    start = np.append(np.full(width, np.log(0.5 / np.sqrt(width))), np.log(0.05))
    logs = optimize.minimize(
        objective,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=[(-7, 3)] * width + [(-13, 5)],
        options={"maxfun": _STEPS, "ftol": 1e-4},
    ).x
    return np.exp(logs[:-1]), float(np.exp(logs[-1]))


@dataclass
class Process:
    """The mean of a fitted process."""

    scales: Array
    centres: Array
    coefficients: Array

    def __call__(self, points: Array) -> Array:
        out = np.empty((len(points), *self.coefficients.shape[1:]))
        for start in range(0, len(points), _CHUNK):
            part = slice(start, start + _CHUNK)
            out[part] = matern(points[part] * self.scales, self.centres) @ self.coefficients
        return out


def fit_process(
    points: Array, target: Array, held_out: list[Array], seed: int
) -> tuple[Process, Array]:
    """Return the process, and its values (rows x folds) when each fold is held out."""
    size, width = points.shape
    if width * _ROWS_A_SCALE <= size:
        return _fit(points, target, held_out, seed)
    # With few rows for each scale, the scales would remember the held-out rows and win the blend.
    trains = (np.setdiff1d(np.arange(size), rows) for rows in held_out)
    inner = [_fit(points[rows], target[rows], [], seed)[0](points) for rows in trains]
    return _fit(points, target, [], seed)[0], np.column_stack(inner)


def _fit(points: Array, target: Array, held_out: list[Array], seed: int) -> tuple[Process, Array]:
    """As `fit_process`, but the folds share the length scales of all rows."""
    shuffled = np.random.default_rng(seed).permutation(len(points))
    scales, noise = _tune(points[shuffled], target[shuffled])
    scaled = points * scales
    centres = np.unique(scaled[shuffled[:_CENTRES]], axis=0)
    jitter = 1e-9 * np.eye(len(centres))
    factor = linalg.cholesky(matern(centres, centres) + jitter, lower=True, check_finite=False)

    def moments(rows: Array) -> tuple[Array, Array]:
        gram, moment = np.zeros_like(factor), np.zeros(len(factor))
        for start in range(0, len(rows), _CHUNK):
            part = rows[start : start + _CHUNK]
            basis = linalg.solve_triangular(
                factor,
                matern(scaled[part], centres).T,
                lower=True,
                overwrite_b=True,
                check_finite=False,
            )
            gram += basis @ basis.T
            moment += basis @ target[part]
        return gram, moment

    folds = [moments(rows) for rows in held_out]
    others = shuffled[~np.isin(shuffled, np.concatenate([[], *held_out]))]
    gram, moment = moments(np.sort(others[: _MOST_ROWS - sum(map(len, held_out))]))
    gram += sum(fold[0] for fold in folds) + noise * np.eye(len(factor))
    moment += sum(fold[1] for fold in folds)

    def solve(gram: Array, moment: Array) -> Array:
        weights = linalg.cho_solve(linalg.cho_factor(gram, check_finite=False), moment)
        solved: Array = linalg.solve_triangular(factor, weights, trans="T", lower=True)
        return solved

    process = Process(scales, centres, solve(gram, moment))
    if not folds:
        return process, np.empty((len(points), 0))
    inner = np.column_stack([solve(gram - fold[0], moment - fold[1]) for fold in folds])
    return process, Process(scales, centres, inner)(points)

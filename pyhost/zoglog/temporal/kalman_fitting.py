"""Learning a Kalman filter's matrices by EM (Shumway and Stoffer, 1982).

Plain EM can take thousands of steps. So each iteration takes two and leaps on in their direction,
as SQUAREM does (Varadhan and Roland, 2008). EM also barely moves a variance that is far too small,
so before it stops, each variance is tried at other orders of magnitude.
"""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import numpy as np

from zoglog.errors import InputError, LimitError
from zoglog.temporal.arrays import Floats
from zoglog.temporal.observations import patterns

__all__ = ["NOISES", "Fitter", "structural"]

NOISES = ("process_noise", "observation_noise")

Matrices = dict[str, Floats]

_COVARIANCES = (*NOISES, "start_covariance")
_FACTORS = (0.1, 3.0, 1e1, 1e2, 1e3, 1e4, 1e6, 1e8)  # of a standard deviation
_LONGEST_LEAP = 2.0  # in the logarithm of a standard deviation
_LEAPS = 4
_UNUSABLE = (InputError, LimitError, np.linalg.LinAlgError)


class Fitter:
    """Fits the matrices named in `learn` to `runs`, which are pairs of values and controls.

    `build` makes a filter of matrices. `least` is the gain in log-likelihood that is worth having.
    """

    def __init__(
        self,
        build: Callable[..., Any],
        start: Matrices,
        runs: list[tuple[Floats, Floats | None]],
        learn: Collection[str],
        least: float,
    ) -> None:
        self._build, self._runs, self._learn, self._least = build, runs, learn, least
        self._free = {name: _free_cells(start[name]) for name in _COVARIANCES if name in learn}

    def improved(self, start: Matrices) -> tuple[Matrices, float]:
        """Return matrices that are at least as likely, and the log-likelihood of `start`."""
        model = self._build(**start)
        before = sum(model.log_likelihood(*run) for run in self._runs)
        best, highest = start, before
        with np.errstate(all="ignore"), suppress(*_UNUSABLE):  # as where data have no noise at all
            second = self._step(first := self._step(start))
            if (score := self._score(second)) > highest:
                best, highest = second, score
            best, highest = self._leap([start, first, second], highest) or (best, highest)
        if highest - before < 10 * self._least:
            best = self._rescaled(best, highest)
        return best, before

    def _score(self, matrices: Matrices) -> float:
        try:
            model = self._build(**matrices)
            return float(sum(model.log_likelihood(*run) for run in self._runs))
        except _UNUSABLE:
            return -math.inf

    def _leap(self, path: list[Matrices], highest: float) -> tuple[Matrices, float] | None:
        """Follow the curve through three steps of EM, if that leads above `highest`."""
        a, b, c = (np.concatenate([self._flat(m, name) for name in self._learn]) for m in path)
        pace, bend = b - a, c - 2 * b + a
        length = min(np.sqrt((pace @ pace) / (bend @ bend)), 1e4)
        for _ in range(_LEAPS if length > 1 else 0):
            with suppress(*_UNUSABLE):
                point = a + 2 * length * pace + length**2 * bend
                landed = self._step(self._unflat(point, path[-1]))
                if (score := self._score(landed)) > highest:
                    return landed, score
            length = max(length / 3, 1.0)
        return None

    def _flat(self, matrices: Matrices, name: str) -> Floats:
        """Lay a matrix out. A covariance becomes correlations and logarithms of deviations."""
        if name not in self._free:
            return matrices[name].ravel()
        unit = _units(matrices[name])
        cells: Floats = matrices[name] / np.outer(unit, unit)
        np.fill_diagonal(cells, np.log(unit))
        return cells.ravel()

    def _unflat(self, point: Floats, near: Matrices) -> Matrices:
        matrices = dict(near)
        for name in self._learn:
            cells, point = np.split(point, [near[name].size])
            matrices[name] = cells = cells.reshape(near[name].shape)
            if name in self._free:
                unit = _units(near[name])
                unit *= np.exp(
                    (cells.diagonal() - np.log(unit)).clip(-_LONGEST_LEAP, _LONGEST_LEAP)
                )
                np.fill_diagonal(cells, 1.0)
                matrices[name] = _valid(cells * np.outer(unit, unit) * self._free[name])
        return matrices

    def _rescaled(self, best: Matrices, highest: float) -> Matrices:
        for name, free in self._free.items():
            for chosen in np.eye(len(free), dtype=bool)[free.diagonal()]:
                matrix = best[name]
                for factor in _FACTORS:
                    scale = np.where(chosen, factor, 1.0)
                    trial = best | {name: matrix * np.outer(scale, scale)}
                    if (score := self._score(trial)) > highest + self._least:
                        best, highest = trial, score
                    elif factor > 1 and score < highest - 1:  # past the peak
                        break
        return best

    def _step(self, old: Matrices) -> Matrices:
        """Take one step of EM."""
        paired, n = self._build(**_with_previous_state(old)), len(old["transition"])
        smoothed = [paired.smooth(*run) for run in self._runs]
        firsts = np.array([means[0, :n] for means, _ in smoothed])
        mean = firsts.mean(0) if "start_mean" in self._learn else old["start_mean"]
        spread = sum(covariances[0, :n, :n] for _, covariances in smoothed)
        spread = (spread + (firsts - mean).T @ (firsts - mean)) / len(firsts)
        new = {"start_mean": mean, "start_covariance": spread}
        new |= self._moves(old, smoothed) | self._readings(old, smoothed)
        for name, free in self._free.items():
            new[name] = _valid(new.get(name, old[name]) * free)
        return old | {name: new[name] for name in self._learn if name in new}

    def _moves(self, old: Matrices, smoothed: list[Any]) -> Matrices:
        """Refit the way from each state to the next."""
        n, control = len(old["transition"]), old.get("control")
        means = np.vstack([means[1:] for means, _ in smoothed])
        if not len(means):
            return {}
        spread = np.sum([covariances[1:].sum(0) for _, covariances in smoothed], axis=0)
        slopes, free = old["transition"], ["transition" in self._learn] * n
        if control is not None:
            inputs = np.vstack([inputs[1:] for _, inputs in self._runs if inputs is not None])
            means, spread = np.hstack([means, inputs]), np.pad(spread, (0, control.shape[1]))
            slopes = np.hstack([slopes, control])
            free += ["control" in self._learn] * control.shape[1]
        to_errors = np.eye(len(spread))
        to_errors[:n, n:] = -slopes
        change, noise = _regress(means @ to_errors.T, to_errors @ spread @ to_errors.T, free)
        transition, control = np.hsplit(slopes + change, [n])
        return {"transition": transition, "control": control, "process_noise": noise}

    def _readings(self, old: Matrices, smoothed: list[Any]) -> Matrices:
        """Refit the sensors. The error of a missing reading is regressed on those of the others."""
        sensors, noise = old["observation"], old["observation_noise"]
        m, n = sensors.shape
        values = np.vstack([values for values, _ in self._runs])
        states = np.vstack([means[:, :n] for means, _ in smoothed])
        covariances = np.concatenate([each[:, :n, :n] for _, each in smoothed])
        means, spread = [], np.zeros((m + n, m + n))
        for seen, rows in patterns(values):
            if len(seen):
                gain = noise[:, seen] @ _inverse(noise[seen[:, None], seen])
                errors = values[rows[:, None], seen] - states[rows] @ sensors[seen].T
                means.append(np.hstack([errors @ gain.T, states[rows]]))
                from_state = np.vstack([-gain @ sensors[seen], np.eye(n)])
                spread += from_state @ covariances[rows].sum(0) @ from_state.T
                if len(seen) < m:
                    spread[:m, :m] += len(rows) * (noise - gain @ noise[seen])
        change, noise = _regress(np.vstack(means), spread, ["observation" in self._learn] * n)
        return {"observation": sensors + change, "observation_noise": noise}


def _with_previous_state(matrices: Matrices) -> Matrices:
    """Return the model whose state also holds the state before, so that smoothing relates them."""
    n = len(matrices["transition"])
    grown = {"observation": ((0, 0), (0, n)), "control": ((0, n), (0, 0))}
    paired = {name: np.pad(matrix, grown.get(name, (0, n))) for name, matrix in matrices.items()}
    paired["transition"][n:, :n] = np.eye(n)
    return paired | {"observation_noise": matrices["observation_noise"]}


def _regress(means: Floats, spread: Floats, free: list[bool]) -> tuple[Floats, Floats]:
    """Return the slopes of errors on the `free` causes, and the covariance that is left.

    Each row of `means` holds a step's errors and then its causes. `spread` sums their covariances.
    """
    moments, size = means.T @ means + spread, len(spread) - len(free)
    used, slopes = size + np.flatnonzero(free), np.zeros((size, len(free)))
    slopes[:, free] = moments[:size, used] @ _inverse(moments[used[:, None], used])
    return slopes, (moments[:size, :size] - slopes @ moments[size:, :size]) / len(means)


def _units(covariance: Floats) -> Floats:
    return np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1.0))


def _inverse(covariance: Floats) -> Floats:
    """Return a pseudo-inverse whose cut-off does not depend on the units."""
    units = np.outer(*[_units(covariance)] * 2)
    return np.linalg.pinv(covariance / units, hermitian=True) / units


def _valid(matrix: Floats) -> Floats:
    """Return a covariance that rounding or a leap may have made indefinite, mended."""
    units = np.outer(*[_units(matrix)] * 2)
    sizes, axes = np.linalg.eigh(matrix / units)
    if sizes[0] < 0:
        matrix = (axes * np.abs(sizes)) @ axes.T * units * (matrix != 0)
    return (matrix + matrix.T) / 2


def _free_cells(covariance: Floats) -> Any:
    """A diagonal covariance stays diagonal, and a variance of zero stays zero."""
    varies = covariance.diagonal() > 0
    diagonal = np.count_nonzero(covariance) == varies.sum()
    return np.diag(varies) if diagonal else np.outer(varies, varies)


def structural(values: Floats, names: list[str], trend: bool) -> dict[str, Any]:
    """Return a first guess of a filter in which each feature follows a level of its own."""
    noise, eye = np.empty(len(names)), np.eye(len(names))
    for at, (name, column) in enumerate(zip(names, values.T, strict=True)):
        moves = np.diff(column[~np.isnan(column)])
        if len(moves) < 2:
            raise InputError(f"{name} has fewer than 3 observed values to learn from.")
        if not moves.any():
            raise InputError(f"{name} never changes, so it has no noise to learn.")
        if len(names) > 1 and moves[0] and np.mean(moves == moves[0]) > 0.8:
            raise InputError(f"{name} only counts the steps. Choose the other columns (--column).")
        noise[at] = np.mean(moves**2) / 3
    parts = ["level", "slope"][: 1 + trend]
    return {
        "transition": np.kron(eye, [[1, 1], [0, 1]] if trend else [[1]]),
        "observation": np.kron(eye, [[1, 0]] if trend else [[1]]),
        "process_noise": np.kron(noise, [1, 0.01] if trend else [1]),
        "observation_noise": noise,
        "start_mean": np.kron(np.nanmean(values, axis=0), [1, 0] if trend else [1]),
        "start_covariance": np.repeat(1e4 * np.nanvar(values, axis=0), len(parts)),
        "states": parts if len(names) == 1 else [f"{n}_{part}" for n in names for part in parts],
    }

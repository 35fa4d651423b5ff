"""Learning a hidden Markov model: reading the sequences, guessing a start, and climbing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from zoglog.arguments import Seed, choice, generator, number, whole
from zoglog.errors import InputError, warn
from zoglog.ranges import are_measurements
from zoglog.sentences import abridged
from zoglog.temporal import arrays, fitting
from zoglog.temporal.arrays import Floats, Ints
from zoglog.temporal.chain import Chain
from zoglog.temporal.emissions import Discrete, Gaussian
from zoglog.temporal.fitting import Climbed, encode_each, split
from zoglog.temporal.observations import (
    Names,
    as_table,
    is_table,
    measurements,
    spelt_out,
    steps_of,
)
from zoglog.values import folded, is_missing, label

__all__ = ["climb", "gather", "search"]


def gather(emission: Discrete | Gaussian, sequences: Any) -> tuple[Any, Ints]:
    """Encode one or several sequences, and return them end to end with their bounds."""
    width = emission.means.shape[1] if isinstance(emission, Gaussian) else 1
    return _joined(emission, split(sequences, width))


def _joined(emission: Discrete | Gaussian, sequences: list[Any]) -> tuple[Any, Ints]:
    parts = [part for part in encode_each(emission.encode, sequences) if len(part)]
    return np.concatenate(parts), np.cumsum([0, *map(len, parts)])


def climb(
    chain: Chain, encoded: Any, bounds: Ints, max_iter: int, tol: float, pseudocount: float
) -> Climbed[Chain]:
    """Repeat Baum-Welch steps until they gain less than `tol` an observation."""
    data = encoded, bounds, number("pseudocount", pseudocount)
    return fitting.climb(lambda each: each.improved(*data), chain, len(encoded), max_iter, tol)


def search(
    sequences: Any,
    states: int,
    kind: str | None,
    restarts: int,
    options: tuple[int, float, float],
    random_state: Seed,
    n_jobs: int | None,
) -> Climbed[Chain]:
    """Climb from random starts with the last arguments of `climb`, and return the likeliest."""
    from joblib import Parallel, delayed

    choice("emission", kind, (None, "discrete", "gaussian", "full"))
    arrays.check_cells(whole("n_states", states, 1), states)
    if isinstance(sequences, Iterator):  # it may be split twice
        sequences = list(sequences)
    parts = _read(sequences, 1 if kind in (None, "discrete") else None)
    if kind is None and _are_measured(parts):
        kind, parts = "gaussian", _read(sequences, None)
    plain = _symbols(parts) if kind in (None, "discrete") else _features(parts)
    encoded, bounds = _joined(plain, parts)
    rng, starts = generator(random_state), []
    for restart in range(whole("restarts", restarts, 1)):
        # States that persist are the usual case. Every third start assumes nothing.
        stay = 0.0 if restart % 3 == 2 else 0.7
        transition = stay * np.eye(states) + (1 - stay) * rng.dirichlet([3] * states, states)
        emission = (
            _guess_symbols(plain, encoded, states, rng)
            if isinstance(plain, Discrete)
            else _guess_gaussians(plain, encoded, states, kind == "full", rng)
        )
        starts.append(Chain(np.full(states, 1 / states), transition, emission))
    results: list[Climbed[Chain]] = Parallel(n_jobs, prefer="threads")(
        delayed(climb)(chain, encoded, bounds, *options) for chain in starts
    )
    return max(results, key=lambda result: result.history[-1])


def _read(sequences: Any, width: int | None) -> list[Any]:
    parts = map(spelt_out, split(sequences, width))
    return [as_table(part) if is_table(part) else part for part in parts]


def _are_measured(sequences: list[Any]) -> bool:
    """Tell whether observations are numbers that measure, and not symbols."""
    parts = [np.empty(0)]
    for sequence in sequences:
        if is_table(sequence) and len(sequence.names) > 1:  # one of them may just number the steps
            raise InputError(
                f"The table has the columns {abridged(sequence.names)}. Choose one (--column), "
                "or for several measurements choose the emission 'gaussian'."
            )
        steps = steps_of(sequence.column(0) if is_table(sequence) else sequence)
        if isinstance(next((step for step in steps if not is_missing(step)), None), str):
            return False
        try:
            parts.append(measurements(steps, None).ravel())
        except InputError:
            return False
    numbers = np.concatenate(parts)
    values = np.unique(numbers := numbers[~np.isnan(numbers)])
    if (values % 1).any():
        return True
    if not are_measurements(len(values), len(numbers)):
        return False
    if values[0] >= 0 and values[-1] < 1.2 * len(values) and 4 * len(values) <= len(numbers):
        message = (
            f"The numbers {values[0]:.0f} to {values[-1]:.0f} look like codes, and are taken as "
            "symbols. Choose the emission 'discrete' to say so, or 'gaussian' if they measure."
        )
        warn(message)
        return False
    return True


def _symbols(sequences: list[Any]) -> Discrete:
    """Return one state that emits every symbol in the sequences."""
    found: dict[str, Any] = {}
    for sequence in sequences:
        steps = sequence.column(sequence.names[0]) if is_table(sequence) else steps_of(sequence)
        try:
            values = dict.fromkeys(steps.ravel().tolist() if hasattr(steps, "ravel") else steps)
        except TypeError:
            raise InputError(
                "A symbol is text or a number, but a step here holds several."
            ) from None
        for value in values:
            if isinstance(value, float | np.floating) and not is_missing(value):
                if not value.is_integer():
                    raise InputError(f"{value} is a measurement. Choose the emission 'gaussian'.")
                value = int(value)
            if not is_missing(value):
                found.setdefault(folded(label(value)), value)
    if not found:
        raise InputError("There are no observations to learn from.")
    names = sorted(found.values(), key=lambda name: (isinstance(name, str), name))
    return Discrete(np.full((1, len(names)), 1 / len(names)), Names(names, len(names), "symbol"))


def _features(sequences: list[Any]) -> Gaussian:
    """Return one state that emits as many features as the sequences have."""
    first = sequences[0]
    shape = (1, measurements(first, None).shape[1])
    return Gaussian(np.zeros(shape), np.ones(shape), first.names if is_table(first) else None)


def _guess_symbols(plain: Discrete, codes: Ints, states: int, rng: np.random.Generator) -> Discrete:
    size = len(plain.symbols)
    weights = np.bincount(codes, minlength=size)[:size] * rng.gamma(1.5, size=(states, size))
    return Discrete(weights / weights.sum(axis=1, keepdims=True), plain.symbols)


def _guess_gaussians(
    plain: Gaussian, values: Floats, states: int, full: bool, rng: np.random.Generator
) -> Gaussian:
    """Spread the means over the data, as k-means++ does."""
    if (empty := np.isnan(values).all(axis=0)).any():
        name = plain.features[empty.argmax()] if plain.features else empty.argmax() + 1
        raise InputError(f"Feature {name} has no observed value to learn from.")
    centre, unit = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    unit[unit <= 1e-12 * abs(centre)] = 1.0
    points = np.nan_to_num((values[rng.permutation(len(values))[:5000]] - centre) / unit)
    means, gaps = [], np.full(len(points), 1e9)
    for _ in range(states):
        tried = points[rng.choice(len(points), 4, p=(gaps + 1e-12) / (gaps + 1e-12).sum())]
        left = np.minimum(gaps, ((points - tried[:, None]) ** 2).sum(axis=2))
        best = left.sum(axis=1).argmin()
        means.append(tried[best])
        gaps = left[best]
    spread = unit**2 * max(gaps.mean() / len(unit), 0.01)
    covariances = [np.diag(spread) if full else spread] * states
    return Gaussian(np.array(means) * unit + centre, covariances, plain.features)

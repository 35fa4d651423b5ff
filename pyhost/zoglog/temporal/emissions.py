"""What the states of a hidden Markov model emit: symbols, or Gaussian measurements."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zoglog.errors import InputError
from zoglog.sentences import abridged
from zoglog.temporal import arrays
from zoglog.temporal.arrays import Floats, Ints, padded, rows_of
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.observations import (
    Names,
    as_table,
    feature_names,
    is_table,
    measurements,
    patterns,
    spelt_out,
    steps_of,
)

__all__ = ["Discrete", "Gaussian", "Likelihoods", "cumulative", "floored", "renormalised"]

_LEAST_VARIANCE = 1e-8  # of a learned state, as a share of the variance of all the data


class Likelihoods(NamedTuple):
    """Step t's likelihood in each state is ``table[positions[t]] * exp(shifts[positions[t]])``."""

    table: Floats
    shifts: Floats
    positions: Ints


def floored(probabilities: Floats) -> Floats:
    """Lay out probabilities for the scaled kernels, which need none between 0 and their floor."""
    from zoglog.temporal.hmm_kernels import FLOOR

    return padded(np.where(probabilities > 0, np.maximum(probabilities, FLOOR), 0.0))


def renormalised(counts: Floats, old: Floats, pseudocount: float) -> Floats:
    """Turn rows of counts into distributions. Zeros of `old` stay, as does a row never used."""
    counts = np.where(old > 0, counts + pseudocount, 0.0)
    sums = counts.sum(axis=-1, keepdims=True)
    rows: Floats = np.divide(counts, sums, out=old.copy(), where=sums > 0)
    return rows


def cumulative(rows: Floats) -> Floats:
    """Return running sums that end at exactly 1, so that every uniform draw finds a state."""
    sums: Floats = rows.cumsum(axis=-1)
    return sums / sums[..., -1:]


class Discrete:
    """A table of state × symbol. Encoded observations are its columns, or one past if missing."""

    def __init__(self, matrix: Floats, symbols: Names) -> None:
        self.matrix = matrix
        self.symbols = symbols

    @cached_property
    def _by_symbol(self) -> Floats:
        return np.vstack([self.matrix.T, np.ones(len(self.matrix))])

    @cached_property
    def _logs(self) -> Floats:
        return padded(arrays.log(self._by_symbol), -math.inf)

    @cached_property
    def _scaled(self) -> tuple[Floats, Floats]:
        highest = self._by_symbol.max(axis=1)
        highest[highest == 0] = 1.0
        return floored(self._by_symbol / highest[:, None]), np.log(highest)

    def encode(self, observations: Any) -> Ints:
        """Check a sequence of symbols, and return their codes."""
        if is_table(observations := spelt_out(observations, self.symbols.labels)):
            table = as_table(observations, symbols=self.symbols.values)
            if len(table.names) != 1:
                raise InputError(
                    f"Symbols come in one column, but there are {len(table.names)}: "
                    f"{abridged(table.names)}. Choose one (--column)."
                )
            codes = self.symbols.encode_column(table, table.names[0], strict=True).astype(np.int64)
        else:
            codes = self.symbols.codes(steps_of(observations))
        return codes if codes.min(initial=0) >= 0 else codes % (len(self.symbols) + 1)

    def decode(self, encoded: Ints) -> list[Any]:
        """Return observations as plain Python values."""
        names = (*self.symbols.values, None)
        return [names[code] for code in encoded.tolist()]

    def logs(self, encoded: Ints) -> tuple[Floats, Ints]:
        """Return a padded table of log-likelihoods, and each step's row in it."""
        return self._logs, encoded

    def scaled(self, encoded: Ints) -> Likelihoods:
        """Return the likelihoods for the scaled kernels."""
        return Likelihoods(*self._scaled, encoded)

    def refit(self, encoded: Ints, beliefs: Floats, pseudocount: float) -> "Discrete":
        """Return the emissions that best fit observations with these padded state beliefs."""
        from zoglog.temporal.hmm_kernels import tally

        counts = np.zeros(self._logs.shape)
        tally(beliefs, encoded, counts)
        by_state = counts[:-1, : len(self.matrix)].T
        return Discrete(renormalised(by_state, self.matrix, pseudocount), self.symbols)

    def expected(self, beliefs: Floats) -> Floats:
        """Return time × symbol, for beliefs of time × state."""
        return beliefs @ self.matrix

    def draw(self, path: Ints, rng: np.random.Generator) -> list[Any]:
        """Draw an observation from each state of a path."""
        codes = np.empty_like(path)
        for state, row in enumerate(cumulative(self.matrix)):
            here = np.flatnonzero(path == state)
            codes[here] = row.searchsorted(rng.random(len(here)), side="right")
        return self.symbols.at(codes)


class Gaussian:
    """Gaussian emissions for a `HiddenMarkovModel`.

    Args:
        means: A number for each state, or state × feature.
        covariances: Variances in the shape of `means`, or state × feature × feature. Learning
            keeps the form that is given.
        features: The columns that hold the features, where observations come as a table.

    >>> Gaussian([0, 10], [1, 4]).means.shape
    (2, 1)
    """

    def __init__(self, means: Any, covariances: Any, features: Iterable[str] | None = None) -> None:
        centres, spread = arrays.finite(means, "means"), arrays.finite(covariances, "covariances")
        centres = centres[:, None] if centres.ndim == 1 else centres
        self._means = arrays.finite(centres, "means", (None, None))
        states, width = self._means.shape
        self._diagonal = spread.ndim < 3
        if self._diagonal:
            spread = spread[:, None] if spread.ndim == 1 else spread
            spread = arrays.finite(spread, "covariances", (states, width))
            if (spread <= 0).any():
                state = np.argwhere(spread <= 0)[0, 0]
                raise InputError(f"covariances[{state}] holds a variance that is not positive.")
        else:
            spread = arrays.finite(spread, "covariances", (states, width, width))
            for state, matrix in enumerate(spread):
                _, root = arrays.covariance(matrix, f"covariances[{state}]", width)
                if not root.any(axis=0).all():
                    raise InputError(f"covariances[{state}] is singular, so it has no density.")
        self._covariances = spread
        self.features = feature_names(features, width)

    @property
    def means(self) -> Floats:
        """State × feature."""
        return arrays.frozen(self._means)

    @property
    def covariances(self) -> Floats:
        """State × feature if diagonal, else state × feature × feature."""
        return arrays.frozen(self._covariances)

    def __repr__(self) -> str:
        return f"Gaussian({self._means.tolist()}, {self._covariances.tolist()})"

    def encode(self, observations: Any) -> Floats:
        """Check a sequence of measurements, and return it as steps × features."""
        return measurements(observations, self._means.shape[1], self.features)

    def decode(self, encoded: Floats) -> list[Any]:
        """Return observations as plain Python values."""
        rows = [[None if math.isnan(cell) else cell for cell in row] for row in encoded.tolist()]
        return [row if len(row) > 1 and set(row) != {None} else row[0] for row in rows]

    def logs(self, encoded: Floats) -> tuple[Floats, Ints]:
        """Return a padded table of log densities, and each step's row in it."""
        from zoglog.temporal.hmm_kernels import gaussian_rows

        states, width = self._means.shape
        table, steps = rows_of(len(encoded), states), np.arange(len(encoded))
        centres = padded(-self._means.T)
        # Diagonal factors are the same whichever features are missing.
        for seen, rows in [(steps, steps)] if self._diagonal else patterns(encoded):
            if self._diagonal:
                factors = diagonal = self._covariances**-0.5
            else:
                factors = np.zeros((states, width, width))
                root = np.linalg.cholesky(self._covariances[:, seen[:, None], seen])
                factors[:, seen[:, None], seen] = np.linalg.inv(root)
                diagonal = factors.diagonal(axis1=1, axis2=2)
            heights = padded(arrays.log(diagonal.T / math.sqrt(math.tau)), -math.inf)
            whitening = padded(factors.reshape(states, -1).T)
            gaussian_rows(encoded, rows, centres, whitening, heights, self._diagonal, table)
        return table, steps

    def scaled(self, encoded: Floats) -> Likelihoods:
        """Return the likelihoods for the scaled kernels."""
        from zoglog.temporal.hmm_kernels import shift_rows

        (table, steps), shifts = self.logs(encoded), np.empty(len(encoded))
        shift_rows(table, shifts)
        return Likelihoods(np.exp(table, out=table), shifts, steps)

    def refit(self, encoded: Floats, beliefs: Floats, pseudocount: float) -> "Gaussian":
        """Return the emissions that best fit observations with these padded state beliefs."""
        # Moments are taken in standard units, so that a large offset cancels nothing.
        columns = np.ascontiguousarray(encoded.T)
        seen = ~np.isnan(columns)
        sizes = np.maximum(seen.sum(axis=1), 1)
        centre = np.where(seen, columns, 0.0).sum(axis=1) / sizes
        columns = np.where(seen, columns - centre[:, None], 0.0)
        unit = np.sqrt(np.einsum("ij,ij->i", columns, columns) / sizes)
        unit[unit <= 1e-12 * abs(centre)] = 1.0
        columns /= unit[:, None]
        states, means = len(self._means), (self._means - centre) / unit
        if self._diagonal:
            moments = np.vstack([seen, columns, columns**2]) @ beliefs
            mass, first, second = np.split(moments[:, :states].T, 3, axis=1)
            used = mass > 1e-30
            means = np.divide(first, mass, out=means, where=used)
            spread = np.maximum(second / np.where(used, mass, 1.0) - means**2, _LEAST_VARIANCE)
            spread = np.where(used, spread * unit**2, self._covariances)
        else:
            units = np.outer(unit, unit)
            means, spread = _refit_full(encoded, columns, beliefs, means, self._covariances / units)
            spread *= units
        return Gaussian(means * unit + centre, spread, self.features)

    def expected(self, beliefs: Floats) -> Estimate:
        """Return the mean and covariance of each step's mixture, for beliefs of time × state."""
        means, within = beliefs @ self._means, self._covariances
        if self._diagonal:
            within = within[:, None] * np.eye(means.shape[1])
        gaps = self._means - means[:, None]
        between = (gaps * beliefs[..., None]).mT @ gaps
        return Estimate(means, np.tensordot(beliefs, within, 1) + between)

    def draw(self, path: Ints, rng: np.random.Generator) -> Floats:
        """Draw an observation from each state of a path."""
        noise = rng.standard_normal((len(path), self._means.shape[1]))
        for state, spread in enumerate(self._covariances):
            root = np.linalg.cholesky(np.diag(spread) if self._diagonal else spread)
            noise[path == state] @= root.T
        return self._means[path] + noise


def _refit_full(
    encoded: Floats, columns: Floats, beliefs: Floats, means: Floats, spread: Floats
) -> tuple[Floats, Floats]:
    """Do an EM step in which a missing feature is regressed, in each state, on those seen."""
    states, width = means.shape
    moments = np.zeros((states, width + 1, width + 1))  # of the vector (1, features)
    for seen, rows in patterns(encoded):
        if not len(seen):
            continue
        known = np.vstack([np.ones(len(rows)), columns[seen[:, None], rows]])
        weights = beliefs if len(rows) == len(beliefs) else beliefs[rows]
        sums = np.stack([(known * row) @ weights for row in known]).transpose(2, 0, 1)[:states]
        slopes = np.linalg.solve(spread[:, seen[:, None], seen], spread[:, seen]).mT
        complete = np.zeros((states, width + 1, len(seen) + 1))
        complete[:, 0, 0] = 1.0
        complete[:, 1:, 0] = means - np.einsum("sij,sj->si", slopes, means[:, seen])
        complete[:, 1:, 1:] = slopes
        moments += complete @ sums @ complete.mT
        moments[:, 1:, 1:] += sums[:, :1, :1] * (spread - slopes @ spread[:, seen])
    used = moments[:, 0, 0] > 1e-30
    moments = moments[used] / moments[used, :1, :1]
    means[used] = moments[:, 0, 1:]
    sizes, axes = np.linalg.eigh(moments[:, 1:, 1:] - moments[:, 1:, :1] * moments[:, :1, 1:])
    spread[used] = (axes * np.maximum(sizes, _LEAST_VARIANCE)[:, None]) @ axes.mT
    return means, (spread + spread.mT) / 2

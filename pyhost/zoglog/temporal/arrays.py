"""Checking the arrays that users give, and laying them out for the kernels."""

from typing import Any

import numpy as np

from zoglog.bayes.graph import Floats, Ints
from zoglog.errors import InputError, LimitError

__all__ = [
    "LANES",
    "MAX_CELLS",
    "Floats",
    "Ints",
    "check_cells",
    "covariance",
    "distributions",
    "finite",
    "frozen",
    "log",
    "padded",
    "rows_of",
    "unmasked",
]

LANES = 8
"""How many states the kernels handle at once."""

MAX_CELLS = 1 << 28
"""The most numbers that one working array may hold: 2 GiB."""

_ROUNDING = 0.011  # thirds typed as 0.33


def check_cells(steps: int, width: int) -> None:
    """Refuse work that needs `width` numbers for each of `steps`, if that is too many."""
    if steps * width > MAX_CELLS:
        raise LimitError(
            f"{steps:,} steps of {width:,} numbers each are over the limit of {MAX_CELLS:,} "
            "numbers. Split the sequence, or filter it as a stream."
        )


def rows_of(rows: int, states: int) -> Floats:
    """Return unset rows, widened to whole lanes, that start on a cache line."""
    width = -(-states // LANES) * LANES
    check_cells(rows, width)
    memory = np.empty(rows * width + LANES)
    skip = -memory.__array_interface__["data"][0] % 64 // 8
    return memory[skip : skip + rows * width].reshape(rows, width)


def padded(matrix: Floats, filler: float = 0.0) -> Floats:
    """Return a copy of a matrix in `rows_of`, with `filler` in the added columns."""
    wide = rows_of(*matrix.shape)
    wide[:, : matrix.shape[1]] = matrix
    wide[:, matrix.shape[1] :] = filler
    return wide


def log(values: Floats) -> Floats:
    """Return logarithms, with -inf for zero and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def frozen(array: Floats) -> Floats:
    """Return a view that cannot be written to, since models keep tables derived from it."""
    view = array.view()
    view.flags.writeable = False
    return view


def unmasked(values: Any) -> Any:
    """Return a masked array, or a list that holds some, with NaN or None for what is masked.

    numpy's own conversions drop the mask, and so expose the values under it.
    """
    if isinstance(values, list | tuple):
        if not values or type(values[0]) in (str, int, float):  # single values hide nothing
            return values
        holds_some = any(hasattr(kind, "filled") for kind in set(map(type, values)))
        return list(map(unmasked, values)) if holds_some else values
    if not hasattr(values, "filled"):
        return values
    if not values.mask.any():
        return values.data[()]
    if values.dtype.kind in "iuf":
        return values.astype(float).filled(np.nan)[()]
    return np.where(values.mask, np.array(None), values.data)[()]


def finite(values: Any, name: str, shape: tuple[int | None, ...] | None = None) -> Floats:
    """Copy finite numbers into an array. None in `shape` is any size; leading ones are implied."""
    try:
        array = np.array(unmasked(values), dtype=float, order="C", ndmin=len(shape or ()))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold numbers, in rows of equal length.") from None
    if not array.size:
        raise InputError(f"{name} is empty.")
    if shape is not None and (
        array.ndim != len(shape)
        or any(size not in (None, found) for size, found in zip(shape, array.shape, strict=True))
    ):
        wanted = " × ".join("any" if size is None else str(size) for size in shape)
        found = " × ".join(map(str, array.shape))
        raise InputError(f"{name} must have the shape {wanted}, but has the shape {found}.")
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise InputError(f"{name}{place or ''} is missing or infinite.")
    return array


def distributions(values: Any, name: str, shape: tuple[int | None, ...]) -> Floats:
    """Check that each row is a distribution, and normalise those that miss 1 by rounding."""
    array = finite(values, name, shape)
    if (array < 0).any():
        raise InputError(f"{name}{np.argwhere(array < 0)[0].tolist()} is a negative probability.")
    sums = array.sum(axis=-1, keepdims=True)
    errors = abs(sums - 1)
    if errors.max() > _ROUNDING:
        row = int(errors.argmax())
        place = f"{name}[{row}]" if array.ndim > 1 else name
        raise InputError(f"The probabilities in {place} add up to {sums.flat[row]:.6g}, not to 1.")
    # Dividing by a sum that is 1 but for its last bits would change a model each time it is read.
    return array / np.where(errors > 1e-14, sums, 1.0)


def covariance(values: Any, name: str, size: int) -> tuple[Floats, Floats]:
    """Check a covariance, given as a matrix, its diagonal or one variance, and find a root.

    Returns the matrix, and an R with R Rᵀ equal to it. The matrix may be singular.
    """
    matrix = finite(values, name)
    if matrix.shape in ((), (size,)):
        matrix = np.eye(size) * matrix
    matrix = finite(matrix, name, (size, size))
    if (matrix.diagonal() < 0).any():
        raise InputError(f"{name} holds a negative variance.")
    # As correlations, so that the tolerances do not depend on the units.
    spread = np.sqrt(matrix.diagonal())
    if np.count_nonzero(matrix) == np.count_nonzero(spread):
        return matrix, np.diag(spread)
    unit = np.where(spread > 0, spread, 1.0)
    correlation = matrix / unit / unit[:, None]
    if not abs(correlation - correlation.T).max() <= 1e-8:
        raise InputError(f"{name} is a covariance, so it must be symmetric.")
    sizes, axes = np.linalg.eigh(correlation)
    if sizes[0] < -1e-8:
        raise InputError(f"{name} is no covariance: it is not positive semi-definite.")
    return matrix, spread[:, None] * axes * np.sqrt(np.where(sizes > 1e-15 * size, sizes, 0.0))

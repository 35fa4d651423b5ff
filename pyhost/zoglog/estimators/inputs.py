"""The forms in which users give an estimator its `X`, brought down to a table or a matrix."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from zoglog.errors import InputError, LimitError, ZoglogError
from zoglog.estimators.arrays import Array, Floats
from zoglog.tables import Table, read_table

MAX_DENSE = 1 << 27
"""The most cells of a sparse matrix, which the learners hold as a dense one."""


class _InputTypeError(InputError, TypeError):
    """Where scikit-learn's conventions ask for a TypeError."""


@contextmanager
def input_errors() -> Iterator[None]:
    """Raise the errors of scikit-learn's validators as `InputError`."""
    try:
        yield
    except ZoglogError:
        raise
    except (TypeError, ValueError) as error:
        kind = _InputTypeError if isinstance(error, TypeError) else InputError
        raise kind(str(error)) from None


def without_index(X: Any, wanted: Iterable[object] = ()) -> Any:
    """Return a pandas frame without its index, which labels rows and is no feature.

    A level of the index whose name is `wanted` becomes a column. Anything else stays as it is.
    """
    if not (hasattr(X, "reset_index") and any(name is not None for name in X.index.names)):
        return X
    kept = {*X.index.names} & {*wanted} - {None, *getattr(X, "columns", ())}
    return (X.reset_index(list(kept)) if kept else X).reset_index(drop=True)


def unmasked(cells: Any) -> Any:
    """Return a masked array, or a list of them, with NaN or None where it is masked."""
    if isinstance(cells, list | tuple) and np.ma.MaskedArray in map(type, cells):
        cells = np.ma.array(cells)
    if not isinstance(cells, np.ma.MaskedArray):
        return cells
    gap: Any = np.nan if cells.dtype.kind in "fiub" else None
    return np.where(cells.mask, gap, cells.data) if cells.mask.any() else cells.data


def dense(cells: Any) -> Any:
    """Return a sparse matrix as an array. Anything else stays as it is."""
    if not hasattr(cells, "toarray"):
        return cells
    if math.prod(cells.shape) > MAX_DENSE:
        raise LimitError(
            f"The sparse matrix has {math.prod(cells.shape):,} cells, zeros included, and the "
            f"limit is {MAX_DENSE:,}. Give fewer rows at a time, or select fewer columns."
        )
    return cells.toarray()


def named_table(X: Any, wanted: Iterable[object] = ()) -> Table | None:
    """Return `X` as a table if its columns have names. `wanted` is for `without_index`."""
    if isinstance(X, Table):
        return X
    if hasattr(X, "columns"):
        named = all(isinstance(name, str) for name in X.columns)
    else:
        records = isinstance(X, list | tuple) and len(X) > 0 and isinstance(X[0], Mapping)
        named = records or (isinstance(X, str | os.PathLike | Mapping) and not hasattr(X, "nnz"))
    return read_table(without_index(X, wanted), expected=map(str, wanted)) if named else None


def cell_array(X: Any) -> Array:
    """Return an array-like as rows x columns, with its cells as they were given."""
    if type(X) is np.ndarray and X.dtype.kind in "fiub" and X.ndim == 2 and X.size:
        return X
    from sklearn.utils import check_array

    with input_errors():
        X = unmasked(dense(X))
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, dtype=object)  # or else numpy would turn the numbers into text
        cells: Array = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    return cells


def matrix_or_table(X: Any) -> Floats | Table:
    """Return an array-like as a matrix, or as a table if it holds text."""
    cells = cell_array(X)
    if cells.dtype.kind in "OUS" and any(isinstance(cell, str) for cell in cells.flat):
        return read_table({f"x{at}": column.tolist() for at, column in enumerate(cells.T)})
    with input_errors():
        matrix = np.ascontiguousarray(cells, dtype=float)
    if np.isinf(matrix).any():
        row, column = np.argwhere(np.isinf(matrix))[0]
        raise InputError(f"X[{row}, {column}] is infinity, but must be a finite number.")
    return matrix


def numbered_row(table: Table, number: int | None) -> Table:
    """Return the row that has this number in its file, or with None the first."""
    numbers = list(table.row_numbers)
    if not numbers or (number is not None and number not in numbers):
        span = f"Its rows are {numbers[0]} to {numbers[-1]}." if numbers else "It is empty."
        raise InputError(f"{table.origin} has no row {1 if number is None else number}. {span}")
    return table.take([0 if number is None else numbers.index(number)])

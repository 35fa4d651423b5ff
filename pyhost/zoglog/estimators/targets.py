"""An estimator's `y`: taken from the columns of `X` where it names them, and checked."""

import math
import numbers
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils import column_or_1d, get_tags
from sklearn.utils.multiclass import check_classification_targets

from zoglog.errors import InputError
from zoglog.estimators.arrays import Array, Floats
from zoglog.estimators.inputs import dense, input_errors, named_table, unmasked
from zoglog.tables import Table
from zoglog.values import Levels, is_missing


def split_targets(model: Any, X: Any, y: Any) -> tuple[Table | None, Any, list[str]]:
    """Return the features' table if `X` has names, the targets, and any names that those have."""
    if y is None:
        name = type(model).__name__
        raise InputError(f"{name} requires y to be passed, but the target y is None.")
    wanted = [y] if isinstance(y, str) else []
    texts = isinstance(y, list | tuple) and all(isinstance(one, str) for one in y)
    if texts and len(set(y)) == len(y):
        wanted = list(y)
    table = named_table(X, wanted)
    if texts and is_classifier(model) and table is not None and len(table) == len(y):
        wanted = []  # a label for each row
    if table is None and isinstance(y, str):
        raise InputError(f"y is the name {y!r}, but X's columns have no names.")
    if table is None or not wanted:
        own = [y.name] if isinstance(getattr(y, "name", None), str) and y.name else []
        return table, y, [str(name) for name in getattr(y, "columns", own)]
    targets = table.select(wanted)
    if not (rest := [name for name in table.names if name not in targets.names]):
        raise InputError("The table has no column besides the target.")
    cells = targets.rows() if len(wanted) > 1 else targets.column(targets.names[0])
    return table.select(rest), cells, list(targets.names)


def checked_targets(model: Any, y: Any, count: int, table: Table | None = None) -> Array:
    """Return `count` checked targets. `table` names the place of a bad one."""
    with input_errors():
        y = np.asarray(given := unmasked(dense(y)))
        if y.dtype.kind == "U" and (y.ndim == 2 or not is_classifier(model)):
            y = np.array(given, dtype=object)  # so that numbers do not become text
        one_column = y.ndim != 2 or (y.shape[1] == 1 and is_classifier(model))
        if one_column or not get_tags(model).target_tags.multi_output:
            if y.ndim == 2 and y.shape[1] > 1:
                name = type(model).__name__
                raise InputError(f"{name} takes one target, but y has {y.shape[1]} columns.")
            y = column_or_1d(y, warn=True)
        if len(y) != count:
            raise InputError(f"X has {count} rows, but y has {len(y)}.")
        if is_classifier(model) and _are_labels(y):
            return np.asarray(y)
        if y.dtype.kind not in "fiub" or not np.isfinite(y).all():
            for at, row in enumerate(y.reshape(count, -1).tolist()):
                for cell in row:
                    if fault := _fault(model, cell):
                        place = table.source(at) if table else f"row {at + 1}"
                        raise InputError(f"The target y {fault} ({place}).")
        if not is_classifier(model):
            return np.array(y, dtype=float, order="C")
        if y.ndim == 2:  # each column has classes of its own, and is checked alone
            return np.asarray(y)
        if y.dtype == object and not isinstance(y[0], str):
            y = np.array(y.tolist())
        check_classification_targets(y)
    return np.asarray(y)


def checked_weights(sample_weight: Any, count: int) -> Floats | None:
    """Return a weight for each of `count` rows, as a new array, or None if none are given."""
    if sample_weight is None:
        return None
    with input_errors():
        weights = np.array(np.asarray(unmasked(sample_weight)), float)
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise InputError(f"X has {count} rows, but sample_weight has the shape {weights.shape}.")
    if not (valid := np.isfinite(weights) & (weights >= 0)).all():
        at = int(valid.argmin())
        raise InputError(f"sample_weight must be 0 or more, but is {weights[at]} (row {at + 1}).")
    if not weights.any():
        raise InputError("Every sample_weight is zero, so no row counts.")
    return weights


def spelt_as(classes: Array, labels: Array, name: str) -> Array:
    """Return the labels as `classes` spells them: a file has ``True`` as text, and a frame not."""
    if isinstance(labels[0], str) == isinstance(classes[0], str):
        return labels
    codes = Levels(classes.tolist(), name).encode(labels.tolist())
    if codes.max() < 0:
        raise InputError(f"The labels of {name} are like {classes[0]}, but y has {labels[0]!r}.")
    return np.where(codes < 0, labels.astype(object), classes.astype(object)[codes.clip(0)])


def class_codes(y: Array) -> tuple[Array, Array]:
    """Return the sorted classes, and the position of each target among them."""
    if y.dtype != object:
        return np.unique(y, return_inverse=True)
    places = {name: at for at, name in enumerate(sorted(set(y)))}  # numpy would sort every cell
    return np.array(list(places), object), np.fromiter(map(places.get, y), np.int64, len(y))


def _are_labels(y: Array) -> bool:
    """Whether the targets are texts that repeat, and so need no check one by one."""
    if y.ndim > 1 or y.dtype.kind not in "OU" or set(map(type, cells := y.tolist())) != {str}:
        return False
    distinct = set(cells)
    return 2 * len(distinct) <= len(cells) and not any(map(is_missing, distinct))


def _fault(model: Any, target: Any) -> str:
    if is_missing(target):
        return "is missing (NaN)"
    if isinstance(target, numbers.Real):
        return "is infinity" if math.isinf(target) else ""
    if is_classifier(model) or hasattr(target, "__float__"):
        return ""
    return f"must be a number, but is {target!r}"

"""What the fitting of every temporal model shares: its sequences, and its stopping rule."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from zoglog.arguments import number, whole
from zoglog.errors import InputError, located
from zoglog.files import suffix
from zoglog.progress import Progress
from zoglog.temporal.observations import is_table, spelt_out, steps_of
from zoglog.values import is_missing

__all__ = ["Climbed", "climb", "encode_each", "split"]

_Model = TypeVar("_Model")


class Climbed(NamedTuple, Generic[_Model]):
    """The result of fitting, with the log-likelihood before each iteration."""

    model: _Model
    history: list[float]
    converged: bool


def climb(
    improved: Callable[[_Model], tuple[_Model, float]],
    model: _Model,
    steps: int,
    max_iter: int,
    tol: float,
) -> Climbed[_Model]:
    """Improve a model until an iteration gains less than `tol` for each of the data's `steps`.

    `improved` returns a better model, and the log-likelihood of the one that it was given.
    """
    least = number("tol", tol) * steps
    progress = Progress("EM iterations", whole("max_iter", max_iter, 1))
    history: list[float] = []
    for done in range(1, max_iter + 1):
        model, score = improved(model)
        history.append(score)
        progress.update(done, f"log-likelihood {score:,.2f}")
        if done > 1 and abs(score - history[-2]) < least:
            return Climbed(model, history, True)
    return Climbed(model, history, False)


def encode_each(encode: Callable[[Any], Any], sequences: list[Any]) -> list[Any]:
    """Encode sequences, so that an error names its sequence. They must not all be empty."""
    parts = []
    for at, sequence in enumerate(sequences, 1):
        with located(f"Sequence {at}") if len(sequences) > 1 else nullcontext():
            parts.append(encode(sequence))
    if not any(map(len, parts)):
        raise InputError("There are no observations to learn from.")
    return parts


def _is_cell(value: Any) -> bool:
    return isinstance(value, str) or not np.iterable(value)


def _depth(value: Any) -> int:
    """Return how many levels of sequence lie above the first observed value."""
    if isinstance(value, str):  # a symbol, which may well look like page.html
        return 2 if suffix(value) in (".csv", ".tsv", ".xlsx", ".parquet") else 0
    if isinstance(value, Mapping) and all(map(_is_cell, value.values())):
        return 0  # one step's values, by name
    if is_table(value):
        return 2
    if isinstance(value, list | tuple):
        first = next((item for item in value if not is_missing(item)), None)
        return 1 + _depth(first)
    return int(np.ndim(value))


def split(sequences: Any, width: int | None) -> list[Any]:
    """Return a list of sequences, given one or several. `width` counts a step's values."""
    if is_table(sequences := spelt_out(sequences)):
        return [sequences]
    items = steps_of(sequences)
    depth = _depth(items)
    if depth != 2:
        return list(items) if depth > 2 else [items]
    if isinstance(items, np.ndarray):
        return list(items) if width == 1 and items.shape[1] > 1 else [items]
    if any(isinstance(step, Mapping) for item in items if _depth(item) for step in item):
        return list(items)
    lengths = {len(item) for item in items if _depth(item)}
    if width is None and len(lengths) == 1 and len(items) > 1 and lengths != {1}:
        raise InputError(
            f"These {len(items)} lists could be sequences, or the steps of one sequence. "
            "Give each sequence as a numpy array of steps × features."
        )
    several = (len(lengths) > 1 or len(items) == 1) if width is None else width == 1
    return list(items) if several and lengths != {1} else [items]

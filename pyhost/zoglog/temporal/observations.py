"""Turning users' observations into arrays."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from zoglog.errors import InputError, located
from zoglog.files import suffix
from zoglog.temporal.arrays import Floats, Ints, unmasked
from zoglog.values import Levels, is_missing, label, plain

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = [
    "Names",
    "as_table",
    "feature_names",
    "is_table",
    "measurements",
    "patterns",
    "read_steps",
    "spelt_out",
    "steps_of",
]

_NAT = -(2.0**63)  # what numpy makes of NaT as a float

Columns = Sequence[str] | Callable[["Table"], Sequence[str]] | None
"""The columns that hold observations, or a function that finds them. None is all."""


def is_table(source: object) -> bool:
    """Say whether observations come as named columns: a path, a frame, a dict or a `Table`."""
    return isinstance(source, str | os.PathLike | Mapping) or any(
        hasattr(type(source), mark) for mark in ("columns", "is_numeric")
    )


def spelt_out(observations: Any, symbols: Iterable[str] = ()) -> Any:
    """Return text like ``"GATTACA"`` as a list of letters. A path, with its extension, stays."""
    if not isinstance(observations, str) or suffix(observations)[1:].isalpha():
        return observations
    if any(len(symbol) > 1 for symbol in symbols):
        raise InputError(
            f"Expected a list of symbols, or a file's path, but got the text {observations!r}."
        )
    return list(observations)


def as_table(source: Any, columns: Columns = None, symbols: Iterable[Any] = ()) -> "Table":
    """Return the observations in a table: its `columns`, or all."""
    return read_steps(source, columns, symbols)[1]


def read_steps(
    source: Any, columns: Columns = None, symbols: Iterable[Any] = (), **reading: Any
) -> tuple["Table", "Table"]:
    """Return a whole table, and its observations. Refuses a file in which a step could be lost."""
    from zoglog.tables import read_table
    from zoglog.tables.layout import UnclearHeaderError

    reading = {"expected": None if callable(columns) else columns, "lazy": True} | reading
    try:
        whole = read_table(source, **reading)
    except UnclearHeaderError:
        if not ((symbols := list(symbols)) or callable(columns)):
            raise
        named: dict[str, Any] = reading | {"header": True}  # its names are checked below
        whole = read_table(source, **named)
    columns = columns(whole) if callable(columns) else columns
    table = whole.select(columns) if columns else whole
    if not isinstance(source, os.PathLike | str):
        return whole, table
    # With another column, such as a date, a missing observation would not leave its row empty.
    gaps = np.flatnonzero(np.diff(table.row_numbers) > 1)
    if len(gaps) and len(table.names) == len(whole.names):
        raise InputError(
            f"After {table.source(int(gaps[0]))} comes an empty row, which may be a step with "
            "nothing observed. Delete it, or add a column that numbers the steps."
        )
    known = {label(symbol).casefold() for symbol in symbols}
    if reading.get("header") is None and not columns and table.names[0].casefold() in known:
        raise InputError(
            f"{table.origin} starts with {table.names[0]!r}, which may be a header or an "
            "observation. Say which with --header or --no-header (header= in read_table)."
        )
    return whole, table


def steps_of(observations: Any) -> Any:
    """Return a list or array with one item a step."""
    observations = unmasked(observations)
    if hasattr(observations, "__array__") and np.ndim(observations):
        return np.asarray(observations)
    if isinstance(observations, set | np.ndarray) or not isinstance(observations, Iterable):
        raise InputError(f"Expected a sequence of observations, but got {observations!r}.")
    return observations if isinstance(observations, list) else unmasked(list(observations))


class Names(Levels):
    """The states, symbols or features of a model: 0, 1, ... unless they are `named`.

    With `positional`, and if no name is a number, a whole number is a position.
    """

    def __init__(
        self, names: Iterable[Any] | None, size: int, noun: str, *, positional: bool = False
    ) -> None:
        super().__init__(range(size) if names is None else names, "the model", noun)
        if len(self) != size:
            raise InputError(f"Expected {size} {noun} names, but got {len(self)}.")
        if odd := [name for name in self.values if not isinstance(name, str | int | float)]:
            raise InputError(f"A {noun} is named by text or a number, not by {odd[0]!r}.")
        self.named = names is not None
        numeric = any(text.lstrip("-").replace(".", "", 1).isdigit() for text in self.labels)
        counting = self.labels == tuple(map(str, range(size)))
        self._positional = (positional and not numeric) or counting

    def code(self, value: object) -> int:
        """Return the position that `value` names or is, or `MISSING`, or `UNKNOWN`."""
        number = plain(value)
        if self._positional and type(number) in (int, float) and number in range(len(self)):
            return int(number)
        return super().code(value)

    def codes(self, values: Any) -> Ints:
        """Return the codes of a list or array of observations."""
        if isinstance(values, np.ndarray):
            if values.ndim == 2 and values.shape[1] == 1:
                values = values[:, 0]
            whole = values.ndim == 1 and values.size and values.dtype.kind in "iu"
            if whole and self._positional and values.min() >= 0 and values.max() < len(self):
                return np.require(values, np.int64, ["C", "W", "E"])
            values = values.tolist()
        return self.encode(values, lambda at: f"Observation {at + 1}")

    def at(self, codes: Ints) -> list[Any]:
        """Return the names at some positions."""
        names: list[Any] = (np.array(self.values, object)[codes] if self.named else codes).tolist()
        return names


def feature_names(features: Iterable[str] | None, count: int) -> tuple[str, ...] | None:
    """Check the names of the columns that hold a model's measurements."""
    return None if features is None else Names(features, count, "feature").labels


def measurements(
    observations: Any, width: int | None, features: Sequence[str] | None = None
) -> Floats:
    """Return numeric observations as steps × `width`, with NaN where one is missing."""
    if is_table(observations):
        table = as_table(observations, features)
        array = np.column_stack([table.numbers(name) for name in table.names])
    else:
        steps = steps_of(observations)
        try:
            array = np.asarray(steps, dtype=float)
            if (array == _NAT).any():
                array = np.where(array == _NAT, math.nan, array)
        except (TypeError, ValueError, OverflowError):
            rows = [_measurement(step, at, features) for at, step in enumerate(steps, 1)]
            width = width or max((len(row) for row in rows if row is not None), default=1)
            for at, row in enumerate(rows, 1):
                if row is not None and len(row) != width:
                    raise InputError(
                        f"Observation {at} has {len(row)} values, but {width} are needed."
                    ) from None
            array = np.array([row or [math.nan] * width for row in rows])
    if array.ndim == 1:
        blank = np.isnan(array).all()
        array = np.full((len(array), width or 1), math.nan) if blank else array[:, None]
    if array.ndim != 2 or width not in (None, array.shape[1]) or not array.shape[1]:
        raise InputError(
            f"Expected one row a step, with {width or 'some'} number(s) each, but the "
            f"observations have the shape {' × '.join(map(str, array.shape))}."
        )
    if (huge := abs(array) > 1e150).any():
        raise InputError(f"Observation {np.argwhere(huge)[0, 0] + 1} is infinite or too large.")
    return np.require(array, float, ["C", "W", "E"])


def _measurement(step: Any, at: int, features: Sequence[str] | None) -> list[float] | None:
    if is_missing(step):
        return None
    if isinstance(step, Mapping) and features:
        known = Levels(features, "the model", "feature")
        with located(f"Observation {at}"):
            given = {known.index(name): value for name, value in step.items()}
        step = [given.get(code) for code in range(len(known))]
    cells = step if isinstance(step, list | tuple | np.ndarray) else [step]
    try:
        return [math.nan if is_missing(cell) else float(cell) for cell in cells]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"Observation {at} must be numeric, but is {step!r}.") from None


def patterns(values: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yield each set of features that are observed together, with the steps at which they are."""
    seen = ~np.isnan(values)
    if seen.all():
        yield np.arange(values.shape[1]), np.arange(len(values))
        return
    order = np.lexsort(np.packbits(seen, axis=1).T)
    changes = np.flatnonzero((seen[order[1:]] != seen[order[:-1]]).any(axis=1)) + 1
    for rows in np.split(order, changes):
        yield np.flatnonzero(seen[rows[0]]), rows

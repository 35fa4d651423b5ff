"""Turning users' observations into arrays."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from zoglog.bayes.states import States, state_text
from zoglog.errors import InputError, suggestion
from zoglog.temporal.arrays import Floats, Ints
from zoglog.terms import Term

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = [
    "MISSING",
    "Names",
    "as_table",
    "is_missing",
    "is_table",
    "measurements",
    "steps_of",
]

MISSING = -1
"""The code of a missing observation."""

_PROLOG_NONE = Term("@", "none")


def is_missing(value: object) -> bool:
    """Say whether a value is None, NaN, pandas' NA or Prolog's ``@(none)``."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    if isinstance(value, Term):
        return value == _PROLOG_NONE
    return value is None or type(value).__name__ == "NAType"


def is_table(source: object) -> bool:
    """Say whether observations come as named columns: a path, a frame, a dict or a `Table`."""
    return isinstance(source, os.PathLike | Mapping) or any(
        hasattr(type(source), mark) for mark in ("columns", "is_numeric")
    )


def as_table(
    source: Any, columns: Sequence[str] | None = None, symbols: Iterable[Any] = (), **reading: Any
) -> "Table":
    """Read `columns` of a table, or all. Refuses a file in which a step could go unnoticed."""
    from zoglog.tables import read_table

    whole = read_table(source, **reading)
    table = whole.select(columns) if columns else whole
    if not isinstance(source, os.PathLike | str):
        return table
    # With another column, such as a date, a missing observation would not leave its row empty.
    gaps = np.flatnonzero(np.diff(table.row_numbers) > 1)
    if len(gaps) and len(table.names) == len(whole.names):
        raise InputError(
            f"After {table.source(int(gaps[0]))} comes an empty row, which may be a step with "
            "nothing observed. Delete it, or add a column that numbers the steps."
        )
    known = {state_text(symbol).casefold() for symbol in symbols}
    if reading.get("header") is None and not columns and table.names[0].casefold() in known:
        raise InputError(
            f"{table.origin} starts with {table.names[0]!r}, which may be a header or an "
            "observation. Say which with --header or --no-header (header= in read_table)."
        )
    return table


def steps_of(observations: Any) -> Any:
    """Return a list or array with one item a step."""
    if hasattr(observations, "__array__") and np.ndim(observations):
        return np.asarray(observations)
    if isinstance(observations, set | np.ndarray) or not isinstance(observations, Iterable):
        raise InputError(f"Expected a sequence of observations, but got {observations!r}.")
    return observations if isinstance(observations, list) else list(observations)


class Names:
    """The states or symbols of a model, and the ways in which users may spell them.

    A value matches as a network's state does, and then without regard to case. With
    `positional`, and if no name is a number, a whole number is a position.
    """

    def __init__(
        self, names: Iterable[Any] | None, size: int, what: str, *, positional: bool = False
    ) -> None:
        self.what = what
        self.named = names is not None
        self._states = States(f"the {what} list", range(size) if names is None else names)
        self.names: tuple[Any, ...] = self._states.values
        if len(self.names) != size:
            raise InputError(f"Expected {size} {what} names, but got {len(self.names)}.")
        if odd := [name for name in self.names if not isinstance(name, str | int | float)]:
            raise InputError(f"A {what} is named by text or a number, not by {odd[0]!r}.")
        texts = [state_text(name) for name in self.names]
        self._codes = {text: code for code, text in enumerate(texts)}
        self._folded: dict[str, int | None] = {}
        for code, text in enumerate(texts):
            self._folded[text.casefold()] = None if text.casefold() in self._folded else code
        numeric = any(text.lstrip("-").replace(".", "", 1).isdigit() for text in texts)
        self._positional = (positional and not numeric) or texts == list(map(str, range(size)))

    def _find(self, value: Any) -> int | None:
        if type(value) is str and value in self._codes:
            return self._codes[value]
        if is_missing(value):
            return MISSING
        number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
        if number and self._positional:
            return int(value) if value in range(len(self.names)) else None
        try:
            return self._states.index(value)
        except InputError:
            return self._folded.get(state_text(value).strip().casefold())

    def code(self, value: object, place: str = "") -> int:
        """Return the position of a name, or `MISSING`."""
        if (code := self._find(value)) is not None:
            return code
        known = ", ".join(map(str, self.names[:12])) + (", ..." if len(self.names) > 12 else "")
        raise InputError(
            f"{place}{place and ': '}{state_text(value)!r} is not a known {self.what} ({known})."
            + suggestion(value, self.names)
        )

    def codes(self, values: Any) -> Ints:
        """Return the positions of a list or array of names."""
        if isinstance(values, np.ndarray):
            if values.ndim == 2 and values.shape[1] == 1:
                values = values[:, 0]
            plain = values.ndim == 1 and values.size and values.dtype.kind in "iu"
            if plain and self._positional and values.min() >= 0 and values.max() < len(self.names):
                return np.require(values, np.int64, ["C", "W", "E"])
            values = values.tolist()
        try:
            known = {value: self._find(value) for value in set(values)}
            return np.fromiter(map(known.__getitem__, values), np.int64, len(values))
        except TypeError:  # an unknown or unhashable value
            places = enumerate(values, 1)
            return np.array([self.code(value, f"Observation {at}") for at, value in places])

    def column_codes(self, table: "Table", name: str) -> Ints:
        """Return the positions of the names in a table's column."""
        cells, levels = table.codes(name)
        found = [self._find(level) for level in levels]
        if None in found:
            level = found.index(None)
            self.code(levels[level], f"{table.source(int((cells == level).argmax()))}, {name}")
        return np.array([*found, MISSING], np.int64)[cells]

    def at(self, codes: Ints) -> list[Any]:
        """Return the names at some positions."""
        names: list[Any] = (np.array(self.names, object)[codes] if self.named else codes).tolist()
        return names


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
        for name in step:
            if name not in features:
                raise InputError(
                    f"Observation {at}: {name!r} is not measured.{suggestion(name, features)}"
                )
        step = [step.get(name) for name in features]
    cells = step if isinstance(step, list | tuple | np.ndarray) else [step]
    try:
        return [math.nan if is_missing(cell) else float(cell) for cell in cells]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"Observation {at} must be numeric, but is {step!r}.") from None

"""One column of a `CaseBase`: its values, how it measures similarity, and how it filters."""

import datetime
import math
import numbers
import re
from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from zoglog.arguments import choice, positive
from zoglog.cases.similarity_kernels import NUMBER_MEASURES, add_levels, add_numbers
from zoglog.errors import InputError
from zoglog.estimators import Array
from zoglog.estimators.features import as_date, finite_number
from zoglog.values import folded, is_missing, label, plain

Measure = str | tuple[str, float] | Mapping[Any, Mapping[Any, float]] | Callable[[Any, Any], float]


def _words(left: str, right: str) -> float:
    ours, theirs = set(re.findall(r"\w+", left)), set(re.findall(r"\w+", right))
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else float(left == right)


def _spelling(left: str, right: str) -> float:
    return SequenceMatcher(None, left, right, autojunk=False).ratio()


_TEXT_MEASURES = {"words": _words, "spelling": _spelling}
_MOST_CLASSES = 20


def _key(value: object) -> str:
    return folded(label(value))


def _with_room(array: Array, at: int) -> Array:
    return array if at < len(array) else np.resize(array, 2 * at + 8)


def _proportion(value: Any) -> bool:
    return isinstance(value, numbers.Real | np.bool_) and 0 <= float(value) <= 1


class Attribute:
    """A growing column. Its first known values settle whether it holds numbers, dates or text."""

    def __init__(self, name: str, values: list[Any]) -> None:
        self.name = name
        self.weight = 1.0
        self.measure: Measure | None = None
        self._pairs: dict[tuple[str, str], float] = {}
        self.values = [None if is_missing(value) else value for value in values]
        self._index()

    def _index(self) -> None:
        types = set(map(type, self.values)) - {type(None)}
        self.known = bool(types)
        self.dates = self.known and all(issubclass(kind, datetime.date) for kind in types)
        self.numeric = self.dates or (
            self.known and bool not in types and all(issubclass(k, numbers.Number) for k in types)
        )
        self._numbers = np.array(
            [self._number(v) for v in self.values] if self.numeric else [], float
        )
        self._span: float | None = None
        self._classes: bool | None = None
        self._levels: dict[str, int] = {}
        self._examples: list[Any] = []
        self._codes: Array | None = None

    def _number(self, value: Any) -> float:
        return math.nan if value is None else finite_number(self.name, value, self.dates)

    def _code(self, value: Any) -> int:
        if value is None:
            return 0
        if (key := _key(value)) not in self._levels:
            self._examples.append(value)
            self._levels[key] = len(self._examples)
        return self._levels[key]

    def _coded(self) -> Array:
        if self._codes is None:
            self._codes = np.array([self._code(value) for value in self.values], np.int64)
        return self._codes[: len(self.values)]

    def checked(self, value: Any) -> Any:
        """Return a value as this column holds it: "3" is 3 in a column of numbers."""
        value = plain(value)
        if is_missing(value):
            return None
        if not self.numeric:
            if not self.known:
                self._check_measure(self.measure, Attribute(self.name, [value]))
            return value
        number = self._number(value)
        if self.dates and not isinstance(value, datetime.date):
            return as_date(number)
        return (int(number) if number.is_integer() else number) if isinstance(value, str) else value

    def put(self, at: int, value: Any) -> None:
        """Store a checked value in place `at`, which may be one past the end."""
        self.values[at : at + 1] = [value]
        if not self.known and value is not None:
            self._index()
        if self.numeric:
            self._numbers = _with_room(self._numbers, at)
            self._numbers[at], self._span, self._classes = self._number(value), None, None
        if self._codes is not None:
            self._codes = _with_room(self._codes, at)
            self._codes[at] = self._code(value)

    def holds_classes(self) -> bool:
        """Tell whether its numbers look like class codes: few, whole, and repeated or close."""
        if self._classes is None:
            cells = self._numbers[: len(self.values)]
            # The first cells rule out most measurements, and spare each `put` a sort of them all.
            if len(np.unique(cells[:200])) > _MOST_CLASSES + 1:
                return False
            codes = np.unique(known := cells[~np.isnan(cells)])
            self._classes = bool(
                0 < len(codes) <= _MOST_CLASSES
                and not (codes % 1).any()
                and (len(known) >= 3 * len(codes) or np.ptp(codes) <= max(8, 2 * len(codes)))
            )
        return self._classes

    @staticmethod
    def _check_measure(measure: Any, column: "Attribute") -> None:
        if measure is None or callable(measure) or isinstance(measure, Mapping):
            return
        place = f"The similarity of {column.name}"
        name = measure
        if isinstance(measure, tuple) and len(measure) == 2 and measure[0] in NUMBER_MEASURES:
            name, scale = measure
            positive(f"The scale of {column.name}", scale)
        choice(place, name, [*NUMBER_MEASURES, *_TEXT_MEASURES])
        if name in NUMBER_MEASURES and name != "exact" and column.known and not column.numeric:
            raise InputError(f"{place} cannot be {name}, because it holds text.")

    def set_measure(self, measure: Measure) -> None:
        """Choose how two values compare."""
        chosen: Any = tuple(measure) if isinstance(measure, list) else measure
        self._check_measure(chosen, self)
        if isinstance(chosen, Mapping):
            rows = chosen.values()
            if not all(isinstance(r, Mapping) and all(map(_proportion, r.values())) for r in rows):
                raise InputError(
                    f"The similarity table of {self.name} must be "
                    "{value: {value: a number from 0 to 1}}."
                )
            chosen = {_key(a): {_key(b): s for b, s in row.items()} for a, row in chosen.items()}
            given = {(a, b): near for a, row in chosen.items() for b, near in row.items()}
            self._pairs = {(b, a): near for (a, b), near in given.items()} | given
        self.measure = chosen

    def _scale(self, name: str) -> float:
        if self._span is None:
            cells = self._numbers[: len(self.values)]
            span = float(np.fmax.reduce(cells) - np.fmin.reduce(cells))
            self._span = span if 1e-300 < span < math.inf else 1.0
        return self._span / 4 if name == "gaussian" else self._span

    def add(self, query: Any, weight: float, total: Array, rows: Array | None = None) -> None:
        """Add the weighted similarity of a checked query to `total`, for all cases or `rows`."""
        name, scale = self.measure if isinstance(self.measure, tuple) else (self.measure, None)
        if self.numeric and (name is None or name in NUMBER_MEASURES):
            name = str(name or "linear")
            cells = self._numbers[: len(self.values)] if rows is None else self._numbers[rows]
            measure, scale = NUMBER_MEASURES.index(name), float(scale or self._scale(name))
            add_numbers(cells, self._number(query), measure, scale, weight, total)
            return
        codes, key = self._coded(), _key(query)
        near = np.zeros(len(self._examples) + 1)
        if name is None or name in NUMBER_MEASURES:
            near[self._levels.get(key, 0)] = key in self._levels
        else:
            wanted = range(1, len(near)) if rows is None else set(codes[rows].tolist()) - {0}
            for code in wanted:
                near[code] = self._between(query, self._examples[code - 1])
        add_levels(codes if rows is None else codes[rows], near, weight, total)

    def _between(self, query: Any, value: Any) -> float:
        if callable(self.measure):
            if not _proportion(near := self.measure(query, value)):
                raise InputError(
                    f"The similarity of {self.name} must be from 0 to 1, "
                    f"but is {near!r} for {query!r} and {value!r}."
                )
            return near
        if isinstance(self.measure, str):
            return _TEXT_MEASURES[self.measure](label(query).casefold(), label(value).casefold())
        pair = _key(query), _key(value)
        return self._pairs.get(pair, float(pair[0] == pair[1]))

    def passes(self, condition: Any) -> Array:
        """Mark the cases that meet a value, a list or set of values, a (low, high) or a test."""
        if isinstance(condition, tuple):
            if len(condition) != 2 or (self.known and not self.numeric):
                raise InputError(
                    f"A tuple is a range (low, high) of numbers or dates, but {self.name} was "
                    f"given {condition!r}. Use a list for a choice of values."
                )
            if not self.known:
                return np.zeros(len(self.values), bool)
            cells, (low, high) = self._numbers[: len(self.values)], map(self._number, condition)
            inside: Array = ~(np.isnan(cells) | (cells < low) | (cells > high))
            return inside
        if callable(condition):
            codes = self._coded()
            met: Array = np.array([False, *(bool(condition(v)) for v in self._examples)])[codes]
            return met
        options = condition if isinstance(condition, list | set | frozenset) else [condition]
        options = [self.checked(option) for option in options]
        if self.numeric:
            cells = self._numbers[: len(self.values)]
            missing: Array = np.isnan(cells) & (None in options)
            return missing | np.isin(cells, [self._number(option) for option in options])
        codes = self._coded()
        return np.isin(codes, [0 if v is None else self._levels.get(_key(v), -1) for v in options])

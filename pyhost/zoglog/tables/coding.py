"""A column as numbers, which is how SQL gets it. ``prolog/zoglog/sql/values.pl`` reads them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import compress
from math import copysign, lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoglog.tables.columns import Column
from zoglog.tables.numbering import Numbering
from zoglog.terms import Term

__all__ = ["KINDS", "Coded", "Symbols", "coded", "repeats"]

KINDS = ("exact", "float", "atom", "date", "missing", "other")
"""What a tag means. An exact number is an integer or a decimal."""

_EXACT, _FLOAT, _ATOM, _DATE, _MISSING, _OTHER = range(len(KINDS))
_TAGS = {int: _EXACT, float: _FLOAT, type(None): _MISSING}
_LIMIT = 10**15
_FINEST = 10**9


class Symbols:
    """Numbers atoms from 0, so that SQL never sees their text."""

    def __init__(self) -> None:
        self._numbering = Numbering(object)
        self._looked_up: dict[str, int] = {}

    def __len__(self) -> int:
        return self._numbering.count

    def code(self, text: str) -> int:
        """Return an atom's number."""
        if text not in self._looked_up:
            self._looked_up[text] = int(self.codes([text])[0])
        return self._looked_up[text]

    def codes(self, texts: Sequence[str]) -> NDArray[np.int32]:
        """Return the numbers of many atoms."""
        hashes = np.fromiter(map(hash, texts), np.int64, len(texts))
        return self._numbering.numbers(np.fromiter(texts, object, len(texts)), hashes)

    def atoms(self, codes: NDArray[Any]) -> NDArray[Any]:
        """Return the atoms that have these numbers."""
        return self._numbering.items.take(codes)

    def order(self, codes: NDArray[Any] | None = None) -> NDArray[Any]:
        """Return these numbers, or all, in the standard order of their atoms: by code point."""
        codes = np.arange(len(self), dtype=np.int32) if codes is None else codes
        return codes.take(self.atoms(codes).argsort(kind="stable"))


class Coded(NamedTuple):
    """A column's cells, each as one number.

    Attributes:
        values: A number times `scale`, an atom's code, or a date as yyyymmdd. Otherwise -1.
        tags: Each cell's place in `KINDS`, or None if there is only one kind.
        low: The least of the numbers, as it is stored; `high` is the greatest.
    """

    values: NDArray[Any]
    tags: NDArray[np.int8] | None
    kinds: list[str]
    low: float
    high: float
    scale: int


def coded(column: Column, symbols: Symbols, exact: bool) -> Coded:
    """Return a column as numbers. In a base with `exact` decimals, a float counts as it prints."""
    entries, indices = column.entries()
    tags, values, scale = _coded_entries(entries, symbols, exact)
    numbers = values[tags <= _FLOAT]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    kinds = [KINDS[tag] for tag in np.flatnonzero(np.bincount(tags))]
    if len(values) and "float" not in kinds:
        values = values.astype(np.min_scalar_type(-int(np.abs(values).max()) - 1))
    if indices is not None:
        values, tags = values.take(indices), tags.take(indices) if len(kinds) > 1 else tags
    return Coded(values, tags if len(kinds) > 1 else None, kinds, low, high, scale)


def _coded_entries(
    entries: Sequence[Any], symbols: Symbols, exact: bool
) -> tuple[NDArray[np.int8], NDArray[Any], int]:
    types = set(map(type, entries))
    if types == {str}:
        return np.full(len(entries), _ATOM, np.int8), symbols.codes(entries), 1
    if not types.isdisjoint((str, bool)):  # the atoms are numbered together
        is_atom = np.array([type(each) in (str, bool) for each in entries])
        tags, values = np.full(len(entries), _ATOM, np.int8), np.empty(len(entries))
        atoms = compress(entries, is_atom.tolist())
        values[is_atom] = symbols.codes([a if type(a) is str else str(a).lower() for a in atoms])
        others = list(compress(entries, (~is_atom).tolist()))
        tags[~is_atom], values[~is_atom], scale = _coded_entries(others, symbols, exact)
        return tags, values, scale
    if types == {int} and min(entries) > -_LIMIT and max(entries) < _LIMIT:
        return np.full(len(entries), _EXACT, np.int8), np.array(entries, np.int64), 1
    if not exact and types <= {int, float, type(None)}:
        with suppress(OverflowError):
            values = np.array(entries, np.float64)
            tags = np.fromiter(map(_TAGS.__getitem__, map(type, entries)), np.int8, len(entries))
            is_plain = (abs(values) < _LIMIT) & ((values != 0) | ~np.signbit(values))
            tags[~is_plain & (tags != _MISSING)] = _OTHER
            return tags, np.where(is_plain, values, -1), 1
    scale = 1
    if exact and not types.isdisjoint((float, Decimal)):
        entries = [_ratio(each) if type(each) in (float, Decimal) else each for each in entries]
        scale = lcm(*{each.bottom for each in entries if type(each) is _Ratio})
    cells = np.array([_cell(each, scale) for each in entries], np.float64).reshape(-1, 2)
    return cells[:, 0].astype(np.int8), cells[:, 1].copy(), scale


class _Ratio(NamedTuple):
    top: int
    bottom: int


def _ratio(number: float | Decimal) -> object:
    decimal = Decimal(str(number))
    if not (decimal.is_finite() and abs(decimal.adjusted()) < 20):
        return ...
    ratio = _Ratio(*decimal.as_integer_ratio())
    return ... if _FINEST % ratio.bottom else ratio


def _cell(value: Any, scale: int) -> tuple[int, float]:
    kind = type(value)
    if kind is float:
        if 0 < abs(value) < _LIMIT or (value == 0 and copysign(1, value) > 0):
            return _FLOAT, value
    elif kind is int or kind is _Ratio:
        scaled = value * scale if kind is int else value.top * (scale // value.bottom)
        if abs(scaled) < _LIMIT:
            return _EXACT, scaled
    elif kind is date:
        return _DATE, value.year * 10000 + value.month * 100 + value.day
    elif value is None:
        return _MISSING, -1
    elif kind is Term and value.name == "date" and list(map(type, value.args)) == [int] * 3:
        year, month, day = value.args
        if 1 <= year <= 9999 and 1 <= month <= 12 and 1 <= day <= 31:
            return _DATE, year * 10000 + month * 100 + day
    return _OTHER, -1


def repeats(columns: Sequence[NDArray[Any]]) -> tuple[NDArray[np.int8] | None, float, float, int]:
    """Say how often the rows of these columns are repeated.

    Returns:
        If few rows are: 0, 1 or 2 for a row that is the only, the first or a later one of its kind.
        Then the share of the rows that are repeated, and the mean and the greatest number of rows
        that are like a row.
    """
    keys = _numbered(columns[0])
    for column in map(_numbered, columns[1:]):
        keys = _numbered(keys.astype(np.int64) * (int(column.max(initial=0)) + 1) + column)
    counts = np.bincount(keys)
    if (most := int(counts.max(initial=0))) <= 1:
        return None, 0, 1, 1
    alike = counts[keys]
    repeated, marks = np.flatnonzero(alike > 1), None
    if 10 * len(repeated) < len(keys):
        marks = np.zeros(len(keys), np.int8)
        marks[repeated] = 2
        marks[repeated[np.unique(keys[repeated], return_index=True)[1]]] = 1
    return marks, len(repeated) / len(keys), float(alike.mean()), most


def _numbered(column: NDArray[Any]) -> NDArray[Any]:
    """Return small numbers from 0, which are equal where the cells are."""
    if column.dtype.kind == "i" and len(column):
        low, high = int(column.min()), int(column.max())
        if high - low < 4 * len(column):
            return column.astype(np.int64) - low
    return np.unique(column, return_inverse=True)[1]

"""Ranges of numbers as states: where to cut measurements, and how a range is named.

A range's name says all there is to know about it, so every file format keeps it.

>>> range_names([18, 65.5])
['under_18', 'from_18_to_65.5', 'from_65.5']
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import number, whole

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = [
    "MAX_STATES",
    "Bins",
    "Range",
    "are_measurements",
    "column_cuts",
    "even_cuts",
    "given_cuts",
    "in_ranges",
    "range_names",
    "ranges_named",
    "usual_cuts",
]

Bins = int | Mapping[str, int | Iterable[float]] | Literal["auto"] | None
"""How many ranges measurements get, or for some columns that count or the cuts.

0 is none. With "auto" or None, the count follows from the number of rows.
"""

MAX_STATES = 1000

Range = tuple[float, float, int]
"""The least number of a range, the greatest, and the position of its state."""

_FEW = 10  # distinct numbers, which are states however few the rows
_MANY = 30  # distinct numbers, past which they are measurements however many the rows
_SLACK = 0.1  # the share of a range's rows by which a cut may move to a rounder number

_NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf)"
_WORDS = re.compile(rf"(?i)under_({_NUMBER})|from_({_NUMBER})(?:_to_({_NUMBER}))?")
_BRACKETS = re.compile(rf"(?i)([\[\](]) *({_NUMBER}) *[,;_] *({_NUMBER}) *([\[\])])")


def are_measurements(distinct: int, rows: int) -> bool:
    """Tell whether numbers repeat too seldom for each of them to be a state of its own."""
    # To pay for an arc between two variables of k states, BIC needs about (3k)² rows.
    return distinct > min(max(math.sqrt(rows) / 3, _FEW), _MANY)


def column_cuts(table: "Table", bins: Bins) -> dict[str, list[float]]:
    """Return the cuts of every column. One that is not to be cut has none."""
    chosen: dict[str, Any] = {}
    count = None
    if isinstance(bins, Mapping):
        chosen = {table.name(name): wanted for name, wanted in bins.items()}
    elif bins not in (None, "auto"):
        count = whole("bins", bins, 0, MAX_STATES)
    cuts: dict[str, list[float]] = {name: [] for name in table.names}
    for name in table.names:
        if name in chosen:
            cuts[name] = given_cuts(name, chosen[name], partial(_finite, table, name))
        elif count != 0 and table.is_numeric(name):
            cuts[name] = usual_cuts(_finite(table, name), count)
    return cuts


def in_ranges(table: "Table", cuts: Mapping[str, Sequence[float]]) -> "Table":
    """Return the table with the name of its range in place of each number that has cuts."""
    for name, own in cuts.items():
        if own:
            numbers, names = table.numbers(name), np.array([*range_names(own), None], object)
            places = np.where(np.isnan(numbers), -1, np.searchsorted(own, numbers, "right"))
            table = table.with_column(name, names[places].tolist())
    return table


def usual_cuts(numbers: NDArray[np.float64], count: int | None) -> list[float]:
    """Cut finite numbers if they are measurements. More rows can support more ranges."""
    if count == 0 or not are_measurements(len(np.unique(numbers)), len(numbers)):
        return []
    return even_cuts(numbers, max(count or int(math.log2(len(numbers)) / 2), 2))


def given_cuts(name: str, wanted: Any, numbers: Callable[[], NDArray[np.float64]]) -> list[float]:
    """Return the cuts for a column's entry in `Bins`. `numbers` gives its finite ones."""
    if not isinstance(wanted, Iterable):
        count = whole(f"bins of {name}", wanted, 0, MAX_STATES)
        return even_cuts(numbers(), max(count, 2)) if count else []
    cuts = sorted({number(f"A cut of {name}", cut, -math.inf) for cut in wanted})
    return cuts if len(numbers()) else []


def _finite(table: "Table", name: str) -> NDArray[np.float64]:
    numbers = table.numbers(name)
    return numbers[np.isfinite(numbers)]


def even_cuts(numbers: NDArray[np.float64], count: int) -> list[float]:
    """Return round numbers that cut finite ones into at most `count` ranges of about one size."""
    values, sizes = np.unique(numbers, return_counts=True)
    if len(values) <= count:
        return [_roundest(low, high) for low, high in pairwise(values.tolist())]
    weights = sizes.astype(float)
    for _ in range(20):  # a value that most rows have, such as 0, takes one range and no more
        weights = np.minimum(weights, weights.sum() / count)
    below = weights.cumsum()[:-1] * (count / weights.sum())  # at each gap, counted in ranges
    cuts = {}
    for target in range(1, count):
        misses = abs(below - target)
        gaps = np.flatnonzero(misses <= max(misses.min(), _SLACK))
        cut = _roundest(float(values[gaps[0]]), float(values[gaps[-1] + 1]))
        cuts[values.searchsorted(cut)] = cut
    return sorted(cuts.values())


def _roundest(low: float, high: float) -> float:
    """Return a number above `low` and up to `high`, with as few digits as it can have."""
    middle = math.nextafter(low / 2 + high / 2, high)
    size = math.floor(math.log10(max(-low, high)))
    rounded = (round(middle, digits - size) for digits in range(17))
    return 0.0 if low < 0 <= high else next((cut for cut in rounded if low < cut <= high), high)


def range_names(cuts: Iterable[float | str]) -> list[str]:
    """Name the ranges around rising cuts. A number at a cut is in the range above it.

    The names start with a letter and have no brackets, since other programs read no others in BIF.
    """
    texts = [
        cut if isinstance(cut, str) else np.format_float_positional(cut + 0.0, trim="-")
        for cut in cuts
    ]
    inner = [f"from_{low}_to_{high}" for low, high in pairwise(texts)]
    return [f"under_{texts[0]}", *inner, f"from_{texts[-1]}"]


def ranges_named(labels: Sequence[str]) -> list[Range]:
    """Return the states' ranges in order, or [] if a state is no range or two ranges overlap."""
    ranges = []
    for code, text in enumerate(labels):
        if found := _WORDS.fullmatch(text):
            end = found[1] or found[3]
            parts = "[", found[2] or "-inf", end or "inf", ")" if end else "]"
        elif found := _BRACKETS.fullmatch(text):
            parts = found[1], found[2], found[3], found[4]
        else:
            return []
        low, high = float(parts[1]), float(parts[2])
        least = low if parts[0] == "[" else math.nextafter(low, math.inf)
        ranges.append((least, high if parts[3] == "]" else math.nextafter(high, -math.inf), code))
    ranges.sort()
    return ranges if all(lower[1] < upper[0] for lower, upper in pairwise(ranges)) else []

"""Users' tables and rows as matrices of numbers.

A *coded* matrix has a column for each feature. Text is the index of its level, or `UNSEEN`; a
date counts days, a duration seconds; a missing value is NaN.
`Encoding` turns that into plain numbers.
"""

import datetime
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.errors import InputError, suggestion
from zoglog.tables import Table
from zoglog.tables.table import folded
from zoglog.terms import Term

__all__ = [
    "MAX_LEVELS",
    "UNSEEN",
    "Encoding",
    "Features",
    "Floats",
    "as_number",
    "cell_text",
    "is_missing",
    "refuse_stray_text",
]

Floats = NDArray[np.float64]

UNSEEN = -1.0
"""The code of a text that the training data did not have."""

MAX_LEVELS = 64
"""How many of a text feature's commonest values get a column of their own."""

_EPOCH = datetime.datetime(1970, 1, 1)
_DAY = datetime.timedelta(days=1)


def is_missing(cell: object) -> bool:
    """Whether a cell is None, NaN, blank, or pandas' NA or NaT."""
    if isinstance(cell, str):
        return not cell.strip()
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def cell_text(cell: object) -> str:
    """Return a cell as a label, so that 3, 3.0 and "3" are one label."""
    if isinstance(cell, bool | np.bool_):
        return str(cell).lower()
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return str(cell).strip()


def as_number(cell: Any, date: bool = False) -> float | None:
    """Return a cell as a number, a date as days since 1970, or None if it is no such thing."""
    try:
        if isinstance(cell, datetime.timedelta):
            return cell.total_seconds()
        if not date:
            return float({"true": 1, "false": 0}.get(cell, cell) if type(cell) is str else cell)
        if isinstance(cell, Term):  # date(Y, M, D) from a rule
            cell = datetime.datetime(*map(int, cell.args))  # type: ignore[arg-type]
        return (datetime.datetime.fromisoformat(str(cell)).replace(tzinfo=None) - _EPOCH) / _DAY
    except (TypeError, ValueError, OverflowError):
        return None


@dataclass
class Features:
    """The names of a model's inputs, and what each holds.

    Attributes:
        levels: For each feature its texts, commonest first, or None if it is no text.
        dates: For each feature, whether it holds dates.
        ignored: The names that a dict may hold besides: those of the targets.
    """

    names: list[str]
    levels: list[list[str] | None]
    dates: list[bool]
    ignored: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def numbered(cls, count: int) -> "Features":
        """Return the numeric features x0, x1, ..."""
        return cls([f"x{at}" for at in range(count)], [None] * count, [False] * count)

    @classmethod
    def of(cls, table: Table) -> "Features":
        """Return the features that a table's columns hold."""
        features = cls.numbered(len(table.names))
        features.names = list(table.names)
        for at, name in enumerate(table.names):
            if table.is_numeric(name):
                continue
            cells = [cell for cell in table.column(name) if not is_missing(cell)]
            if cells and all(isinstance(cell, datetime.date) for cell in cells):
                features.dates[at] = True
            elif not all(isinstance(cell, datetime.timedelta) for cell in cells):
                levels = [level for level, _ in Counter(map(cell_text, cells)).most_common()]
                refuse_stray_text(table, name)
                features.levels[at] = levels
        return features

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return _lookup(self.names)

    @cached_property
    def _codes(self) -> list[dict[str, int] | None]:
        return [None if levels is None else _lookup(levels) for levels in self.levels]

    def position(self, name: object) -> int:
        """Return the index of a feature. Case and spacing count only to tell two apart."""
        at = _find(self._positions, str(name))
        if at is None:
            raise InputError(f"There is no feature {name!r}.{suggestion(name, self.names)}")
        return at

    def code(self, at: int, cell: object, place: Callable[[], str] | None = None) -> float:
        """Return one cell of feature `at` as a number."""
        if is_missing(cell):
            return math.nan
        if (codes := self._codes[at]) is not None:
            found = _find(codes, cell_text(cell))
            return UNSEEN if found is None else found
        number = as_number(cell, self.dates[at])
        if number is None or math.isinf(number):
            kind = "a date such as 2024-12-31" if self.dates[at] else "a finite number"
            where = f" ({place()})" if place else ""
            raise InputError(f"{self.names[at]} must be {kind}, but is {cell!r}{where}.")
        return number

    def value(self, at: int, code: float) -> float | str | None:
        """Return what a code of feature `at` stands for: None if it is missing or unseen."""
        levels = self.levels[at]
        if math.isnan(code) or (levels is not None and code == UNSEEN):
            return None
        if self.dates[at]:
            moment = _EPOCH + datetime.timedelta(seconds=round(code * 86400))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        if levels is not None:
            return levels[int(code)]
        return int(code) if float(code).is_integer() and abs(code) < 1e15 else float(code)

    def values(self, coded: Floats) -> dict[str, float | str | None]:
        """Return what a coded row stands for, by feature name."""
        return {self.names[at]: self.value(at, code) for at, code in enumerate(coded.tolist())}

    def cells(self, row: Any) -> list[Any]:
        """Return a row's cells in the features' order. A feature that is not named is missing.

        `row` is a sequence, a dict by name, a pandas Series, or a frame or table of one row.
        """
        if isinstance(row, Table) or hasattr(row, "columns"):
            if len(row) != 1:
                raise InputError(f"Expected one row, but got {len(row)}.")
            names = list(row.names if isinstance(row, Table) else row.columns)
            rows = row.rows() if hasattr(type(row), "rows") else row.itertuples(index=False)
            row = self._named(names, next(iter(rows)))
        elif hasattr(row, "iloc"):
            row = self._named(list(row.index), list(row))
        if isinstance(row, Mapping):
            cells: list[Any] = [None] * len(self)
            for name, cell in row.items():
                if name not in self.ignored:
                    cells[self.position(name)] = cell
            return cells
        if isinstance(row, str) or not np.iterable(row):
            raise InputError(f"A row is a dict or a sequence of values, but got {row!r}.")
        cells = list(row)
        if len(cells) == 1 and np.ndim(cells[0]) == 1:
            cells = list(cells[0])
        if len(cells) != len(self):
            raise InputError(f"The row has {len(cells)} values, but {len(self)} are expected.")
        return cells

    def _named(self, names: Sequence[Any], cells: Sequence[Any]) -> Sequence[Any]:
        """Pick the features out of a frame's row, which may hold the target too."""
        if not all(isinstance(name, str) for name in names) or self == self.numbered(len(names)):
            return cells
        return [cells[at] for at in self._columns(names)]

    def _columns(self, names: Sequence[str]) -> list[int]:
        positions = _lookup(names)
        found = []
        for name in self.names:
            if (at := _find(positions, name)) is None:
                raise InputError(f"The table has no column {name!r}.{suggestion(name, names)}")
            found.append(at)
        return found

    def row(self, row: Any) -> Floats:
        """Return one row, as `cells` takes it, coded."""
        return np.array([self.code(at, cell) for at, cell in enumerate(self.cells(row))], float)

    def matrix(self, table: Table, by_name: bool = True) -> Floats:
        """Return a table coded. Other columns are ignored."""
        coded = np.empty((len(table), len(self)))
        for at, column in enumerate(self._columns(table.names) if by_name else range(len(self))):
            name = table.names[column]
            if self.levels[at] is None and not self.dates[at] and table.is_numeric(name):
                coded[:, at] = table.numbers(name)
                if not np.isinf(coded[:, at]).any():
                    continue
            known: dict[object, float] = {}
            cells = table.column(name)
            for index, cell in enumerate(cells):
                if cell not in known:
                    known[cell] = self.code(at, cell, lambda at=index: table.source(at))  # type: ignore[misc]
            coded[:, at] = [known[cell] for cell in cells]
        return coded


def _lookup(texts: Sequence[str]) -> dict[str, int]:
    loose = {folded(text): at for at, text in reversed(list(enumerate(texts)))}
    return loose | {text: at for at, text in enumerate(texts)}


def _find(lookup: dict[str, int], text: str) -> int | None:
    found = lookup.get(text)
    return lookup.get(folded(text)) if found is None else found


def refuse_stray_text(table: Table, name: str) -> None:
    """One typo must not turn a column of measurements into hundreds of labels."""
    if table.origin is not None:
        return  # the file's reader has checked this, and lets the user declare a column text
    try:
        levels = {cell_text(cell) for cell in set(table.column(name)) if not is_missing(cell)}
    except TypeError:
        raise InputError(f"Column {name!r} holds lists or dicts. Give one value a cell.") from None
    words = {level for level in levels if as_number(level) is None}
    if 0 < len(words) * 10 <= len(levels):
        at, cell = next(
            pair for pair in enumerate(table.column(name)) if cell_text(pair[1]) in words
        )
        raise InputError(
            f"Column {name!r} holds numbers, but has {cell!r} ({table.source(at)}). "
            "Correct that cell, or name it as a missing value."
        )


@dataclass
class Encoding:
    """Turns a coded matrix into numbers that any learner can use.

    A number keeps its column, and a missing one becomes the median. Text gets a 0/1 column for
    each of its `MAX_LEVELS` commonest values, or one column if it has two values. A feature
    that was ever missing in training gets a 0/1 column that says so.

    Attributes:
        owner: For each column, the index of its feature.
        level: For each column, the code that sets it to 1; `NUMBER` or `MISSING` otherwise.
        fill: For each column, its value where the feature is missing or its text is unseen.
    """

    NUMBER = -2
    MISSING = -3

    owner: NDArray[np.intp]
    level: NDArray[np.intp]
    fill: Floats

    @classmethod
    def of(cls, features: Features, coded: Floats) -> "Encoding":
        """Return the encoding of a training matrix."""
        columns: list[tuple[int, int, float]] = []
        for at, levels in enumerate(features.levels):
            known = coded[~np.isnan(coded[:, at]), at]
            if levels is None:
                columns.append((at, cls.NUMBER, float(np.median(known)) if len(known) else 0.0))
            else:
                shares = np.bincount(known.astype(int), minlength=len(levels)) / max(len(known), 1)
                # A text that occurs once, such as a name, tells nothing about another row.
                repeated = max(int((shares * len(known) > 1.5).sum()), 1)
                kept = [1] if len(levels) == 2 else range(min(repeated, MAX_LEVELS))
                columns += [(at, code, shares[code]) for code in kept]
            if 0 < len(known) < len(coded):
                columns.append((at, cls.MISSING, 1.0))
        owner, level, fill = zip(*columns, strict=True)
        return cls(np.array(owner, np.intp), np.array(level, np.intp), np.array(fill, float))

    @cached_property
    def _tests(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return self.level == self.NUMBER, self.level >= 0

    def __call__(self, coded: Floats) -> Floats:
        """Encode a coded matrix, or one coded row."""
        is_number, is_level = self._tests
        cells = coded.take(self.owner, axis=-1)
        unknown = np.isnan(cells)
        if not is_number.all():
            unknown |= is_level & (cells == UNSEEN)
            cells = np.where(is_number, cells, cells == self.level)
        np.copyto(cells, self.fill, where=unknown)
        return cells

    def names(self, features: Features) -> list[str]:
        """Return the columns' names, such as ``age``, ``city=Lyon`` and ``age missing``."""
        endings = {self.NUMBER: "", self.MISSING: " missing"}
        return [
            features.names[at] + (endings[code] if code < 0 else f"={features.value(at, code)}")
            for at, code in zip(self.owner.tolist(), self.level.tolist(), strict=True)
        ]

    def by_feature(self, amounts: Floats) -> Floats:
        """Sum amounts that are given for each column, along the last axis, for each feature."""
        return np.add.reduceat(amounts, np.flatnonzero(np.diff(self.owner, prepend=-1)), axis=-1)

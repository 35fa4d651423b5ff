"""Users' tables and rows as matrices of numbers.

A *coded* matrix has a column for each feature. Text is the index of its level, or `UNSEEN`; a
date counts days, a duration seconds; a missing value is NaN.
"""

import datetime
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from zoglog.errors import InputError
from zoglog.estimators.arrays import Floats
from zoglog.estimators.inputs import dense
from zoglog.tables import Table
from zoglog.tables.table import position, positions
from zoglog.terms import Term
from zoglog.values import UNKNOWN, Levels, is_missing, label

UNSEEN = -1.0
"""The code of a text that the training data did not have."""

_EPOCH = datetime.datetime(1970, 1, 1)
_DAY = datetime.timedelta(days=1)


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


def finite_number(name: str, cell: object, date: bool) -> float:
    """Return `as_number` of a cell of the column `name`, or say why it has none."""
    number = as_number(cell, date)
    if number is None or not math.isfinite(number):
        kind = "a date such as 2024-12-31" if date else "a finite number"
        raise InputError(f"{name} must be {kind}, but is {cell!r}.")
    return number


def as_date(days: float) -> datetime.date:
    """Return the date that `as_number` counts so, with its time unless that is midnight."""
    moment = _EPOCH + datetime.timedelta(seconds=round(days * 86400))
    return moment if moment.time() != datetime.time() else moment.date()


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
    def of(cls, table: Table, labels: Collection[str] = ()) -> "Features":
        """Return the features that a table's columns hold. Those in `labels` are text."""
        features = cls.numbered(len(table.names))
        features.names = list(table.names)
        for at, name in enumerate(table.names):
            if table.is_numeric(name) and name not in labels:
                continue
            codes, distinct = table.codes(name)
            counts = zip(distinct, np.bincount(codes[codes >= 0]).tolist(), strict=True)
            known = [(cell, count) for cell, count in counts if not is_missing(cell)]
            if known and all(isinstance(cell, datetime.date) for cell, _ in known):
                features.dates[at] = True
            elif not all(isinstance(cell, datetime.timedelta) for cell, _ in known):
                levels: Counter[str] = Counter()
                for cell, count in known:
                    levels[label(cell)] += count
                features.levels[at] = [level for level, _ in levels.most_common()]
        return features

    def select(self, places: Sequence[int]) -> "Features":
        """Return the features in these places."""
        parts: Any = self.names, self.levels, self.dates
        return Features(*([part[at] for at in places] for part in parts))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _positions(self) -> dict[object, int]:
        return {name: at for at, name in enumerate(self.names)}

    @cached_property
    def _levels(self) -> list[Levels | None]:
        pairs = zip(self.levels, self.names, strict=True)
        return [None if levels is None else Levels(levels, name) for levels, name in pairs]

    def position(self, name: object) -> int:
        """Return the index of a feature. Case and spacing count only to tell two apart."""
        at = self._positions.get(name)
        return position(str(name), self.names, "The model") if at is None else at

    def code(self, at: int, cell: object) -> float:
        """Return one cell of feature `at` as a number."""
        if is_missing(cell):
            return math.nan
        if (levels := self._levels[at]) is not None:
            return UNSEEN if (code := levels.code(cell)) == UNKNOWN else code
        return finite_number(self.names[at], cell, self.dates[at])

    def value(self, at: int, code: float) -> float | str | None:
        """Return what a code of feature `at` stands for: None if it is missing or unseen."""
        levels = self.levels[at]
        if math.isnan(code) or (levels is not None and code == UNSEEN):
            return None
        if self.dates[at]:
            return str(as_date(code))
        if levels is not None:
            return levels[int(code)]
        return int(code) if float(code).is_integer() and abs(code) < 1e15 else float(code)

    def values(self, coded: Floats) -> dict[str, float | str | None]:
        """Return what a coded row stands for, by feature name."""
        return {self.names[at]: self.value(at, code) for at, code in enumerate(coded.tolist())}

    def shown(self, cells: Sequence[Any]) -> dict[str, float | str | None]:
        """Return `values` for a row's cells, in which a text that is unseen stands as given."""
        values = self.values(self.row(cells)).items()
        return {
            name: label(cell) if value is None and not is_missing(cell) else value
            for (name, value), cell in zip(values, cells, strict=True)
        }

    def cells(self, row: Any) -> list[Any]:
        """Return a row's cells in the features' order. A feature that is not named is missing.

        `row` is a sequence, a dict by name, a pandas Series, or a frame or table of one row.
        """
        row = dense(row)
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
        return [cells[at] for at in positions(self.names, names, None)]

    def row(self, row: Any) -> Floats:
        """Return one row, as `cells` takes it, coded."""
        return np.array([self.code(at, cell) for at, cell in enumerate(self.cells(row))], float)

    def matrix(self, table: Table, by_name: bool = True) -> Floats:
        """Return a table coded. Other columns are ignored."""
        coded = np.empty((len(table), len(self)))
        for at, name in enumerate(map(table.name, self.names) if by_name else table.names):
            if self.levels[at] is None and not self.dates[at] and table.is_numeric(name):
                coded[:, at] = table.numbers(name)
                if not np.isinf(coded[:, at]).any():
                    continue
            indices, distinct = table.codes(name)
            codes: list[float] = []
            try:
                for cell in distinct:
                    codes.append(self.code(at, cell))
            except InputError as error:
                place = table.source(int(np.argmax(indices == len(codes))))
                raise InputError(f"{str(error).removesuffix('.')} ({place}).") from None
            coded[:, at] = np.array([*codes, math.nan])[indices]
        return coded


def refuse_stray_text(table: Table, name: str) -> None:
    """One typo must not turn a column of measurements into hundreds of labels."""
    if table.origin is not None or table.is_numeric(name):
        return  # a file's reader has checked this, and lets the user declare a column text
    try:
        levels = {label(cell) for cell in set(table.column(name)) if not is_missing(cell)}
    except TypeError:
        raise InputError(f"Column {name!r} holds lists or dicts. Give one value a cell.") from None
    words = {level for level in levels if as_number(level) is None}
    if 0 < len(words) * 10 <= len(levels):
        at, cell = next(pair for pair in enumerate(table.column(name)) if label(pair[1]) in words)
        raise InputError(
            f"Column {name!r} holds numbers, but has {cell!r} ({table.source(at)}). "
            f"Correct that cell, or declare it missing with read_table(..., missing=[{cell!r}])."
        )

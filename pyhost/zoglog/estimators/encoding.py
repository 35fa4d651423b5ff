"""Coded matrices, as `Features` makes them, turned into the plain numbers that learners use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.estimators.arrays import Floats, Ints
from zoglog.estimators.features import UNSEEN, Features

MAX_LEVELS = 64
"""How many of a text feature's commonest values get a column of their own."""

_TREE_LEVELS = 32
_FEW_ROWS = 5
_RARER = 20


@dataclass
class Encoding:
    """Turns a coded matrix into numbers that any learner can use.

    A number keeps its column, and a missing one becomes the median. Text gets a 0/1 column for
    each of its `MAX_LEVELS` commonest values, or one column if it has two values. A feature
    that was missing in training gets a 0/1 column that says so.

    A value is rare if at most `_FEW_ROWS` rows have it, and another is over `_RARER` times as
    common. A model would learn those rows by heart, so a rare text counts as unseen, and a
    feature that is rarely missing gets no column for that.

    Attributes:
        owner: For each column, the index of its feature.
        level: For each column, the code that sets it to 1; `NUMBER` or `MISSING` otherwise.
        fill: For each column, its value where the feature is missing or its text is unseen.
        rare: For each column, the first code of a rare text. Levels come commonest first.
    """

    NUMBER = -2
    MISSING = -3

    owner: Ints
    level: Ints
    fill: Floats
    rare: Floats | float = np.inf

    @classmethod
    def of(cls, features: Features, coded: Floats) -> "Encoding":
        """Return the encoding of a training matrix."""
        columns: list[tuple[int, int, float]] = []
        rare = np.full(len(features), np.inf)
        for at, levels in enumerate(features.levels):
            known = coded[~np.isnan(coded[:, at]), at]
            if levels is None:
                columns.append((at, cls.NUMBER, float(np.median(known)) if len(known) else 0.0))
            else:
                counts = np.bincount(known.astype(int), minlength=len(levels))
                counts[is_rare(counts, counts[0])] = 0
                rare[at] = np.count_nonzero(counts)
                # A text that occurs once, such as a name, tells nothing about another row.
                repeated = max(int((counts > 1).sum()), 1)
                kept = [1] if len(levels) == 2 else range(min(repeated, MAX_LEVELS))
                columns += [(at, code, counts[code] / counts.sum()) for code in kept]
            gaps = len(coded) - len(known)
            if gaps and len(known) and not is_rare(gaps, len(known)):
                columns.append((at, cls.MISSING, 1.0))
        return cls._of_columns(columns, rare)

    @classmethod
    def for_trees(cls, features: Features) -> "Encoding":
        """Return an encoding that fills nothing in, so that a test on it is true of the row.

        A missing number stays NaN. Text with many values keeps its codes, or is NaN if unseen.
        """
        columns: list[tuple[int, int, float]] = []
        for at, levels in enumerate(features.levels):
            if levels and len(levels) <= _TREE_LEVELS:
                columns += [(at, code, 0.0) for code in range(len(levels))]
            else:
                columns.append((at, cls.NUMBER, np.nan))
        return cls._of_columns(columns, [len(each) if each else np.inf for each in features.levels])

    @classmethod
    def _of_columns(cls, columns: list[tuple[int, int, float]], rare: Any) -> "Encoding":
        owner, level, fill = np.reshape(columns, (-1, 3)).T
        owner = owner.astype(np.int64)
        return cls(owner, level.astype(np.int64), fill.copy(), np.array(rare, float)[owner])

    @cached_property
    def _tests(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        is_number = self.level == self.NUMBER
        return is_number, (self.level >= 0) | (is_number & np.isfinite(self.rare))

    def __call__(self, coded: Floats) -> Floats:
        """Encode a coded matrix, or one coded row."""
        is_number, is_text = self._tests
        cells = coded.take(self.owner, axis=-1)
        unknown = np.isnan(cells)
        if is_text.any() or not is_number.all():
            unknown |= is_text & ((cells == UNSEEN) | (cells >= self.rare))
            cells = np.where(is_number, cells, cells == self.level)
        np.copyto(cells, self.fill, where=unknown)
        return cells

    def blended(self, coded: Floats) -> Floats:
        """Return a coded matrix in which a text that is rare, or rarely missing, is the commonest.

        Such rows would otherwise lie together at `fill`, and be any such query's only neighbours.
        """
        rare = np.full(coded.shape[1], np.inf)
        rare[self.owner] = self.rare
        unflagged = np.isfinite(rare)
        unflagged[self.owner[self.level == self.MISSING]] = False
        return np.where((coded >= rare) | (np.isnan(coded) & unflagged), 0.0, coded)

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


def is_rare(count: Any, commonest: int) -> Any:
    """Tell whether so few rows have a value that a model would learn them by heart."""
    return (count <= _FEW_ROWS) & (count * _RARER < commonest)

"""A few columns as the classifier sees them: as keys to look up, and as numbers for a tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.errors import InputError
from zoglog.tables import Table
from zoglog.tables.columns import is_number_type

_MOST_INDICATORS = 32
_LARGEST = 1e30  # scikit-learn's trees sum their input as float32


class Attribute:
    """One column of the training table.

    A text column matches by its text, so 1 and "1" are one value. It gives the tree an indicator
    for each value or, if it has many, one number that ranks them.
    """

    def __init__(self, table: Table, name: str) -> None:
        self.name = name
        self.numeric = table.is_numeric(name)
        keys = dict.fromkeys(self._key(level) for level in table.codes(name)[1])
        self.levels = list(keys) if self.numeric else sorted(keys)
        self._index = {key: code for code, key in enumerate(self.levels)}
        self._indicators = not self.numeric and 0 < len(keys) <= _MOST_INDICATORS
        self.width = len(keys) if self._indicators else 1

    def encode(self, table: Table, name: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Return each row's code (-1 if missing, -2 if new), and its features for the tree."""
        indices, levels = table.codes(name)
        keys = levels
        if not (self.numeric and table.is_numeric(name)):
            keys = [self._key(level) for level in levels]
            if None in keys:
                stray = keys.index(None)
                raise InputError(
                    f"{table.source(int(np.argmax(indices == stray)))}, column {name!r}: "
                    f"{levels[stray]!r} is not a number, as the training values were."
                )
        codes = np.array([*(self._index.get(key, -2) for key in keys), -1], np.int32)
        if self.numeric:
            features = np.array([*keys, np.nan], float).clip(-_LARGEST, _LARGEST)[:, None]
        elif self._indicators:
            features = codes[:, None] == np.arange(self.width)
        else:
            features = np.where(codes < 0, np.nan, codes)[:, None]
        return codes[indices], features.astype(np.float32)[indices]

    def test(self, feature: int, threshold: float, above: bool, value: Any) -> tuple[str, Any]:
        """Say what a tree's test found: a relation, and the value that it compares with."""
        if self._indicators:
            return "is" if above else "is not", self.levels[feature]
        if value is None or value != value:
            return "is", None
        if self.numeric and threshold < _LARGEST:
            return "is above" if above else "is at most", float(f"{threshold:.7g}")
        return "is", value

    def _key(self, value: Any) -> Any:
        if not self.numeric:
            if isinstance(value, bool | np.bool_):
                return str(value).lower()
            return str(int(value) if isinstance(value, float) and value.is_integer() else value)
        try:
            return value if is_number_type(type(value)) else float(value)
        except (TypeError, ValueError):
            return None


def encode(
    attributes: Sequence[Attribute], table: Table, names: Sequence[str]
) -> tuple[NDArray[np.void], NDArray[np.float32]]:
    """Return each row's codes as one sortable key, and the tree's input."""
    codes = np.zeros((len(table), max(len(attributes), 1)), np.int32)
    features = [] if attributes else [np.zeros((len(table), 1), np.float32)]
    for place, (attribute, name) in enumerate(zip(attributes, names, strict=True)):
        codes[:, place], block = attribute.encode(table, name)
        features.append(block)
    return codes.view(f"V{4 * codes.shape[1]}").ravel(), np.hstack(features)

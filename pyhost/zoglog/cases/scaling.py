"""Standardising, so that no feature counts for more because of its unit."""

from dataclasses import dataclass

import numpy as np

from zoglog.cases.primitives import Array
from zoglog.errors import InputError

_LARGEST = 1e100
_FLAG_UNIT = 0.5**0.5  # a 0/1 mismatch then counts as much as two random values of a number differ


@dataclass
class Scale:
    """Each column's mean and standard deviation."""

    mean: Array
    unit: Array

    @classmethod
    def of(cls, values: Array, flags: Array | None = None) -> "Scale":
        """Measure the columns. `flags` marks 0/1 columns, where rarity must not inflate a gap."""
        if np.abs(values).max() > _LARGEST:
            raise InputError(f"The data holds a number beyond ±{_LARGEST:g}. Rescale it.")
        unit = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 0)
        unit = np.where(unit > 0, unit, 1.0)
        return cls(
            np.asarray(values.mean(axis=0)),
            unit if flags is None else np.where(flags, _FLAG_UNIT, unit),
        )

    def __call__(self, values: Array) -> Array:
        # The bound keeps squared distances finite.
        scaled: Array = ((values - self.mean) / self.unit).clip(-_LARGEST, _LARGEST)
        return scaled

"""The states of a variable."""

from bisect import bisect
from collections.abc import Container, Iterable
from functools import cached_property
from math import inf, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.errors import InputError
from zoglog.ranges import Range, ranges_named
from zoglog.values import MISSING, UNKNOWN, Levels, label

__all__ = ["State", "States"]

State = Any
"""A state is text, a number or a bool. It is kept as given, and matched by its label."""


class States(Levels):
    """The ordered states of one variable, which is their `owner`.

    Where they are ranges, a number names the one that holds it.
    """

    def __init__(self, variable: str, values: Iterable[State]) -> None:
        super().__init__(values, variable, "state")
        if not self.values:
            raise InputError(f"{variable} has no states.")

    @cached_property
    def ranges(self) -> list[Range]:
        """The range of each state in rising order, or [] if the states are not ranges."""
        return ranges_named(self.labels)

    def code(self, value: object) -> int:
        """Return the position of the state that `value` names, or `MISSING`, or `UNKNOWN`."""
        if (code := super().code(value)) != UNKNOWN or not self.ranges:
            return code
        try:
            number = float(label(value))
        except ValueError:
            number = nan
        least, greatest, code = self.ranges[bisect(self.ranges, (number, inf, inf)) - 1]
        return code if least <= number <= greatest else UNKNOWN

    def encode_column(
        self, table: Any, name: str, *, strict: bool = False, gaps: Container[object] = ()
    ) -> NDArray[np.int32]:
        """Return the codes of a `Table`'s column. Measurements are placed all at once."""
        if self.ranges and table.is_numeric(name):
            numbers, (least, greatest, codes) = table.numbers(name), np.array(self.ranges).T
            at = least.searchsorted(numbers, "right") - 1
            if not ((numbers < least[at]) | (numbers > greatest[at])).any():
                return np.where(np.isnan(numbers), MISSING, codes[at]).astype(np.int32)
        return super().encode_column(table, name, strict=strict, gaps=gaps)

"""The states of a variable."""

from collections.abc import Iterable
from typing import Any

from zoglog.errors import InputError
from zoglog.values import Levels

__all__ = ["State", "States"]

State = Any
"""A state is text, a number or a bool. It is kept as given, and matched by its label."""


class States(Levels):
    """The ordered states of one variable, which is their `owner`."""

    def __init__(self, variable: str, values: Iterable[State]) -> None:
        super().__init__(values, variable, "state")
        if not self.values:
            raise InputError(f"{variable} has no states.")

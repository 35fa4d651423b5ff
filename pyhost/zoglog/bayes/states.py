"""The states of a variable, and how a value from a user, a rule or a table names one."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from zoglog.errors import InputError, suggestion

__all__ = ["State", "States", "state_text"]

State = Any
"""A state is text, a number or a bool. It is kept as given, and matched by its text."""


def state_text(state: State) -> str:
    """Return the text by which a state is matched, shown and written."""
    return str(state).lower() if isinstance(state, bool | np.bool_) else str(state)


def _meaning(text: str) -> object:
    """Return what is left of a text once a table reader has typed it, or a person: `1.0`, `Yes`."""
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            pass
    return text.strip().casefold()


class States:
    """The ordered states of one variable."""

    __slots__ = ("known", "values", "variable")

    def __init__(self, variable: str, values: Iterable[State]) -> None:
        if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
            raise InputError(f"The states of {variable} must be a list, but got {values!r}.")
        self.variable = variable
        self.values = tuple(v.item() if isinstance(v, np.generic) else v for v in values)
        self.known: dict[object, int] = {}
        if not self.values:
            raise InputError(f"{variable} has no states.")
        for index, value in enumerate(self.values):
            if value is None or value != value or type(value).__hash__ is None:
                raise InputError(f"{value!r} cannot be a state of {variable}.")
            for key in (value, state_text(value)):
                if self.known.setdefault(key, index) != index:
                    raise InputError(f"{variable} has the state {value!r} twice.")

    def index(self, value: State) -> int:
        """Return the position of the state that `value` names."""
        text = state_text(value)
        if text in self.known:
            return self.known[text]
        if isinstance(value, int | float | np.number | np.bool_) and value in self.known:
            return self.known[value]
        texts = [state_text(each) for each in self.values]
        meaning = _meaning(text)
        alike = [index for index, each in enumerate(texts) if _meaning(each) == meaning]
        if len(alike) == 1:
            return alike[0]
        listed = ", ".join(texts[:12]) + (", ..." if len(texts) > 12 else "")
        raise InputError(
            f"{self.variable} has no state {text!r}. Its states are {listed}."
            + suggestion(text, texts)
        )

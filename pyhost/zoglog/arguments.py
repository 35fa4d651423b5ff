"""Checks of the plain arguments that many functions take. Each returns what it has checked."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from zoglog.errors import InputError, suggestion
from zoglog.sentences import listed

if TYPE_CHECKING:
    import numpy as np

__all__ = ["Seed", "choice", "generator", "number", "positive", "whole"]

Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"
"""What every ``random_state`` may be."""

_Choice = TypeVar("_Choice")


def whole(name: str, value: object, least: int = 0, most: float = math.inf) -> int:
    """Check a whole number from `least` to `most`."""
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise _refusal(name, f"a whole number {_span(least, most)}", value)
    return int(value)


def number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    """Check a finite number from `least` to `most`."""
    if not (_is_finite(value) and least <= value <= most):
        raise _refusal(name, f"a number {_span(least, most)}", value)
    return float(value)


def positive(name: str, value: Any) -> float:
    """Check a finite number above 0."""
    if not (_is_finite(value) and value > 0):
        raise _refusal(name, "a number above 0", value)
    return float(value)


def choice(name: str, value: _Choice, choices: Collection[object]) -> _Choice:
    """Check that a value is one of a few."""
    if value not in list(choices):
        raise _refusal(name, listed(map(repr, choices), "or"), value, suggestion(value, choices))
    return value


def generator(random_state: Seed) -> "np.random.Generator":
    """Return the generator for a ``random_state``. One that is given is drawn from."""
    import numpy as np

    if isinstance(random_state, np.random.RandomState):
        random_state = int(random_state.randint(2**31 - 1))
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise _refusal(
            "random_state", "None, a seed from 0 up or a generator", random_state
        ) from None


def _is_finite(value: Any) -> bool:
    return bool(abs(value) < 1e308) if issubclass(type(value), Real) else False


def _span(least: float, most: float) -> str:
    return f"of at least {least}" if most == math.inf else f"from {least} to {most}"


def _refusal(name: str, wanted: str, value: object, hint: str = "") -> InputError:
    return InputError(f"{name} must be {wanted}, but is {value!r}.{hint}")

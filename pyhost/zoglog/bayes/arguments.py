"""Checks of the plain arguments that several methods take."""

from math import inf
from numbers import Integral, Real

import numpy as np

from zoglog.errors import InputError

__all__ = ["Seed", "amount", "generator", "whole"]

Seed = int | np.random.Generator | None


def whole(name: str, value: object, least: int = 0) -> int:
    """Return an argument that must be a whole number."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, at least {least}, but got {value!r}.")
    return int(value)


def amount(name: str, value: object) -> float:
    """Return an argument that must be a finite number, and not negative."""
    if not isinstance(value, Real) or not 0 <= float(value) < inf:
        raise InputError(f"{name} must be a number, at least 0, but got {value!r}.")
    return float(value)


def generator(seed: Seed) -> np.random.Generator:
    """Return the generator for a `random_state`."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"random_state must be a seed or a Generator, not {seed!r}.") from None

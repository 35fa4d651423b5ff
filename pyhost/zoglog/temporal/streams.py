"""Filtering one observation at a time."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

__all__ = ["Stream"]

_Belief = TypeVar("_Belief")


class Stream(Generic[_Belief]):
    """A filter that takes one observation at a time, in constant memory. See ``model.stream()``.

    Attributes:
        steps: How many observations it has taken.
        belief: The belief after the last of them, or None before the first.
        log_likelihood: Of all of them.
        surprise: Minus the log-likelihood of the last one, given those before it.
    """

    def __init__(self, advance: Callable[..., tuple[_Belief, float, Any]]) -> None:
        self._advance = advance
        self._memory: Any = None
        self.steps = 0
        self.belief: _Belief | None = None
        self.log_likelihood = 0.0
        self.surprise = 0.0

    def update(self, observation: Any = None, **options: Any) -> _Belief:
        """Take the next observation, and return the belief. One that is refused changes nothing."""
        belief, score, self._memory = self._advance(
            self.steps, self._memory, observation, **options
        )
        self.steps += 1
        self.belief, self.surprise = belief, -score
        self.log_likelihood += score
        return belief

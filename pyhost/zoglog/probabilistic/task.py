"""What is asked of an exact method, and what it may spend."""

import time
from collections.abc import MutableSequence, Sequence
from copy import copy
from dataclasses import dataclass, field
from math import inf
from typing import Literal, Protocol

from zoglog.errors import LimitError, TimeLimitError
from zoglog.probabilistic.ground import Findings, Slice

__all__ = ["Budget", "Method", "Task", "TooDearError"]

_MEGABYTES = 2048


class TooDearError(LimitError):
    """An exact method would need more than it may spend."""


class Budget:
    """The time and memory of one question. `effort` is its share of each method's usual work."""

    def __init__(self, seconds: float | None = None, megabytes: int | None = None) -> None:
        self.memory = (megabytes or _MEGABYTES) << 20
        self.effort = 1.0
        self._deadline = inf if seconds is None else time.monotonic() + seconds

    def for_extras(self) -> "Budget":
        """Return the budget of what can be left out."""
        other = copy(self)
        other.effort = 0.2
        return other

    def check(self, ahead: float = 0) -> None:
        """Raise if the time is up, or would be after `ahead` seconds that cannot be interrupted."""
        if time.monotonic() + ahead >= self._deadline:
            raise TimeLimitError(
                "The probability needs more time. Raise timeout=, or ask for an estimate with "
                "samples= (--samples)."
            )


@dataclass(frozen=True)
class Task:
    """A question about a slice.

    Attributes:
        goal: Which function of the `Method` will be called.
        cases: Sets of findings. Only `counts` has more than one.
        targets: The atoms whose probabilities are wanted.
    """

    goal: Literal["marginals", "counts", "likeliest"]
    part: Slice
    cases: Sequence[Findings]
    budget: Budget
    targets: Sequence[int] = field(default=())


class Method(Protocol):
    """A task, compiled. `weights` may be others than the program's, but must keep its zeros."""

    def marginals(self, weights: Sequence[float]) -> tuple[float, list[float]]:
        """Return a number that is -inf for impossible findings, and each target's probability.

        Without targets, that number is the log of the probability of the findings.
        """

    def counts(
        self, weights: Sequence[float], times: Sequence[int], tally: MutableSequence[float]
    ) -> list[float]:
        """Return each case's log probability. Add each outcome's posterior to `tally`, `times`."""

    def likeliest(self, weights: Sequence[float]) -> dict[int, int]:
        """Return the outcomes of the choices in the heaviest world, which must exist."""

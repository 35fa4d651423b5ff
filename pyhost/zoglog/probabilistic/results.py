"""What questions about uncertain facts return, where that is more than a number."""

from dataclasses import dataclass
from typing import NamedTuple

from zoglog.sentences import figure

__all__ = ["Choice", "Estimate", "Fit", "World"]


class Estimate(NamedTuple):
    """A probability found by sampling, with its standard error.

    `samples` counts the worlds that agreed with the evidence.
    """

    value: float
    error: float
    samples: int

    def __str__(self) -> str:
        return f"about {figure(self.value)} ± {figure(self.error, digits=2)}"


class Choice(NamedTuple):
    """What one uncertain clause chose: one of its `heads`, or None, with that `probability`."""

    heads: tuple[str, ...]
    chosen: str | None
    probability: float
    source: str | None

    def __str__(self) -> str:
        return self.chosen or ", ".join(f"\\+{head}" for head in self.heads)


@dataclass(frozen=True)
class World:
    """The likeliest outcome of the choices that matter.

    Attributes:
        probability: That of all its choices together, given the evidence.
        choices: One for each instance of an uncertain clause whose body holds, in source order.
        goals: Whether each goal that was asked holds in it.
    """

    probability: float
    choices: list[Choice]
    goals: dict[str, bool]

    @property
    def facts(self) -> dict[str, bool]:
        """Whether each uncertain head was chosen."""
        chosen = {choice.chosen for choice in self.choices}
        return {head: head in chosen for choice in self.choices for head in choice.heads}

    def __str__(self) -> str:
        return "\n".join([*map(str, self.choices), f"% probability {figure(self.probability)}"])


@dataclass(frozen=True)
class Fit:
    """Probabilities learned from examples. As text, it is the clauses with their numbers.

    Attributes:
        parameters: The probability of each ``t(_)::`` head, by its text, in source order. One that
            no example bears on is left out.
        log_likelihood: The log of the probability of all the examples.
    """

    parameters: dict[str, float]
    clauses: list[str]
    log_likelihood: float
    rounds: int
    converged: bool

    def __str__(self) -> str:
        return "".join(self.clauses)

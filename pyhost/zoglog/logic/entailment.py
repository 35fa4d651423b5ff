"""Entailment."""

from dataclasses import dataclass
from typing import Any

from zoglog.logic.displayed import Displayed
from zoglog.logic.interpretations import Model, model_data, model_text, read_model
from zoglog.logic.sources import Formulas, ask_within, source

__all__ = ["Entailment", "entails"]


@dataclass(frozen=True)
class Entailment(Displayed):
    """Whether a conclusion follows. It is true if it does.

    Attributes:
        holds: Whether the conclusion is true in every model of the premises.
        counter_model: If not, a model of the premises in which it is false: a dict of truth
            values, or a `FiniteModel`. It is None if the prover found no small one.
    """

    holds: bool
    counter_model: Model | None

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return "yes" if self else f"no, by this counter-model:\n{model_text(self.counter_model)}"

    def to_dict(self) -> dict[str, Any]:
        """Return the result for JSON."""
        return {"holds": self.holds, "counter_model": model_data(self.counter_model)}


def entails(premises: Formulas, conclusion: Formulas, *, timeout: float | None = 60) -> Entailment:
    """Decide whether `conclusion` is true in every model of `premises`.

    Propositional formulas go to a truth table or, beyond 16 atoms, to a SAT solver. Others go
    to the prover. Free variables are universal.

    Raises:
        InputError: A formula has a syntax error.
        TimeLimitError: It was not decided within `timeout` seconds.

    Examples:
        >>> entails(["p -> q", "q"], "p")
        Entailment(holds=False, counter_model={'p': False, 'q': True})
    """
    result = ask_within(timeout, "entails", source(premises), source(conclusion))
    return Entailment(result["holds"], read_model(result["model"]))

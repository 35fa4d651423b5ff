"""The entailment constraints that tell four kinds of learning apart."""

from dataclasses import dataclass
from typing import Any

from zoglog.logic.displayed import Displayed
from zoglog.logic.entailment import Entailment
from zoglog.logic.interpretations import model_text, read_model
from zoglog.logic.sources import Formulas, ask_within, source

__all__ = ["Constraint", "LearningConstraints", "learning_constraints"]

_STATEMENTS = {
    "induction": "hypothesis & description |= classification",
    "ebl": "background |= hypothesis",
    "rbl": "background & description & classification |= hypothesis",
    "kbil": "background & hypothesis & description |= classification",
}
_VACUOUS = {
    "inconsistent": "its premises contradict each other",
    "already": "the background already entails the hypothesis",
}


@dataclass(frozen=True)
class Constraint(Entailment):
    """One of the four entailments.

    Attributes:
        statement: What must entail what.
        vacuous: Why it holds for nothing, or None.
    """

    statement: str
    vacuous: str | None

    def __str__(self) -> str:
        if not self:
            return f"no   {self.statement}\n{model_text(self.counter_model)}"
        return f"yes  {self.statement}" + (f"\n  only because {self.vacuous}" * bool(self.vacuous))

    def to_dict(self) -> dict[str, Any]:
        """Return the result for JSON."""
        return super().to_dict() | {"statement": self.statement, "vacuous": self.vacuous}


@dataclass(frozen=True)
class LearningConstraints(Displayed):
    """The constraints of pure induction, and of explanation-, relevance- and knowledge-based
    learning. `consistent` says whether the background has a model."""

    induction: Constraint
    ebl: Constraint
    rbl: Constraint
    kbil: Constraint
    consistent: bool

    @property
    def satisfied(self) -> tuple[str, ...]:
        """The names of the constraints that hold, vacuously or not."""
        return tuple(name for name in _STATEMENTS if getattr(self, name))

    def __str__(self) -> str:
        lines = [] if self.consistent else ["The background is inconsistent: it entails anything."]
        for name in _STATEMENTS:
            lines.append(f"{name:11}" + str(getattr(self, name)).replace("\n", "\n" + " " * 14))
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Return the result for JSON."""
        constraints = {name: getattr(self, name).to_dict() for name in _STATEMENTS}
        return constraints | {"consistent": self.consistent}


def learning_constraints(
    background: Formulas,
    hypothesis: Formulas,
    description: Formulas,
    classification: Formulas,
    *,
    timeout: float | None = 60,
) -> LearningConstraints:
    """Say which kinds of learning could lead from an example to `hypothesis`.

    Raises:
        InputError: A formula has a syntax error.
        TimeLimitError: They were not all decided within `timeout` seconds.

    Examples:
        >>> learning_constraints([], "sharp -> kills", "sharp", "kills").satisfied
        ('induction', 'rbl', 'kbil')

    References:
        Russell and Norvig, Artificial Intelligence: A Modern Approach, 3rd edition, chapter 19.
    """
    given = list(map(source, (background, hypothesis, description, classification)))
    result = ask_within(timeout, "learning", given)
    constraints = {
        name: Constraint(
            found["holds"], read_model(found["model"]), _STATEMENTS[name], _VACUOUS.get(why)
        )
        for name, found, why in result["constraints"]
    }
    return LearningConstraints(**constraints, consistent=result["consistent"])

"""The first-order prover, and the check of its refutations."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zoglog.bridge.checks import check_nesting
from zoglog.errors import LimitError, TimeLimitError
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.logic.displayed import Displayed
from zoglog.logic.interpretations import Model, model_data, model_text, read_model
from zoglog.logic.sources import Formulas, ask, is_formula, seconds, source, thawed
from zoglog.terms import Term, term_text

__all__ = ["Verdict", "prove", "verify_refutation"]


@dataclass(frozen=True)
class Verdict(Displayed):
    """What the prover found. It is true with a refutation, and false if there can be none.

    Attributes:
        status: The SZS status: ``Theorem`` or ``CounterSatisfiable`` where there is a conjecture,
            else ``Unsatisfiable`` or ``Satisfiable``; or ``Timeout`` or ``GaveUp``.
        proof: The checked refutation, if there is one.
        model: A finite model, or counter-model, if one was found.
        answers: Values that make an existential conjecture true.
        alternatives: Where there are no `answers`, groups of values of which at least one does.
        name: The name of the problem's file, if it has one.
    """

    status: str
    proof: Explanation | None = field(default=None, repr=False)
    model: Model | None = field(default=None, repr=False)
    answers: list[dict[str, Any]] = field(default_factory=list)
    alternatives: list[list[dict[str, Any]]] = field(default_factory=list, repr=False)
    name: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        if not self.decided:
            error = TimeLimitError if self.status == "Timeout" else LimitError
            raise error(f"The status is {self.status}, which is neither yes nor no. See .decided.")
        return self.proof is not None

    @property
    def decided(self) -> bool:
        """Whether the status says anything about the problem: it is not Timeout or GaveUp."""
        return self.status not in ("Timeout", "GaveUp")

    @property
    def summary(self) -> str:
        """The ``% SZS status`` line, and a line for each answer."""
        lines = [f"% SZS status {self.status}" + (f" for {self.name}" if self.name else "")]
        for group in [[answer] for answer in self.answers] + self.alternatives:
            options = [", ".join(f"{k} = {v}" for k, v in _texts(a).items()) for a in group]
            lines.append(f"% Answer: {' or '.join(options)}")
        if self.status == "Theorem" and self.proof is not None and not _uses_goal(self.proof):
            lines.append("% The premises contradict each other, so anything follows from them.")
        return "\n".join(lines)

    def __str__(self) -> str:
        if self.proof is not None:
            return f"{self.summary}\n{self.proof}"
        if not self.decided:
            return self.summary
        heading = "Model" if self.status == "Satisfiable" else "Counter-model"
        return f"{self.summary}\n{heading}:\n{model_text(self.model)}"

    def to_dict(self) -> dict[str, Any]:
        """Return the result for JSON, with the answers' values as Prolog text."""
        return {
            "status": self.status,
            "answers": list(map(_texts, self.answers)),
            "alternatives": [list(map(_texts, group)) for group in self.alternatives],
            "model": model_data(self.model),
            "proof": None if self.proof is None else self.proof.to_dict(),
        }


def _texts(answer: dict[str, Any]) -> dict[str, str]:
    return {name: term_text(value) for name, value in answer.items()}


def _uses_goal(proof: Explanation) -> bool:
    return any(step.data.get("rule") == "denial" for step in proof.walk())


def _problem(premises: Formulas, conjecture: "Formulas | None") -> tuple[object, object]:
    if conjecture is None:
        return ([], source(premises)) if is_formula(premises) else (source(premises), [])
    return source(premises), source(conjecture)


def prove(
    premises: Formulas, conjecture: "Formulas | None" = None, *, timeout: float | None = 10
) -> Verdict:
    """Try to prove `conjecture` from `premises`, or to find a counter-model.

    Given alone, a formula is the conjecture, a TPTP problem brings its own, and a list of
    formulas is tested for a contradiction. When the time runs out the status is ``Timeout``,
    and to use the verdict as true or false raises `TimeLimitError`.

    Raises:
        InputError: A formula has a syntax error, or uses a part of TPTP that is not supported.

    Examples:
        >>> prove(["forall x. man(x) -> mortal(x)", "man(socrates)"], "exists x. mortal(x)")
        Verdict(status='Theorem', answers=[{'x': 'socrates'}])
    """
    given, goal = _problem(premises, conjecture)
    result = ask("prove", given, goal, seconds(timeout)) or {"status": "Timeout"}
    from_file = isinstance(given, Term) and given.name == "tptp" and given.args[1] != "none"
    groups = [
        [{name: thawed(value) for name, value in pairs} for pairs in group]
        for group in result.get("answers", ())
    ]
    return Verdict(
        result["status"],
        Explanation.from_steps(result["proof"]) if "proof" in result else None,
        read_model(result.get("model")),
        [group[0] for group in groups if len(group) == 1],
        [group for group in groups if len(group) > 1],
        Path(given.args[1]).stem if isinstance(given, Term) and from_file else None,
    )


def verify_refutation(
    proof: Explanation | PathLike,
    premises: Formulas,
    conjecture: "Formulas | None" = None,
    *,
    timeout: float | None = None,
) -> bool:
    """Replay a refutation, or its JSON file, against the problem as `prove` took it.

    The check shares no code with the prover's search or with the clausifier.

    Returns:
        True. Anything else is an error.

    Raises:
        VerificationError: A step does not follow, or is not a formula of the problem.
    """
    tree = Explanation.read(proof) if isinstance(proof, str | os.PathLike) else proof
    rows = []
    for kind, goal, _, _, data, children in tree.steps():
        check_nesting(goal, "A step")
        rows.append([kind, goal, None, None, {"rule": str(data.get("rule"))}, children])
    return bool(ask("check", rows, *_problem(premises, conjecture), timeout=timeout))

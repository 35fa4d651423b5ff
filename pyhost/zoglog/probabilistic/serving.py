"""Answers ``prob/2,3`` for Prolog, which has ground the question."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from zoglog.probabilistic.exact import marginals
from zoglog.probabilistic.reading import read_findings, read_ground
from zoglog.probabilistic.reasons import influences, likeliest_proofs
from zoglog.probabilistic.task import Budget, TooDearError
from zoglog.sentences import percent

__all__ = ["answer"]


def answer(
    allowance: Sequence[Any], wanted: str, sent: Sequence[Any], goals: list[int], given: list[int]
) -> list[Any]:
    """Return the ``probabilities`` of the goals, or the ``reasons`` for that of the one goal.

    Among reasons, a probability is a pair of the number and its text.
    """
    ground, budget = read_ground(sent), Budget(*allowance)
    findings = read_findings(ground, given)
    values = marginals(ground, goals, findings, budget)
    if wanted == "probabilities":
        return values

    def condition(choice: int, outcome: int) -> list[Any]:
        return [choice, outcome, _shown(ground.distributions[choice][outcome if choice else 0])]

    proofs, moving, budget = [], [], budget.for_extras()
    with suppress(TooDearError):
        for probability, conditions in likeliest_proofs(ground, goals[0], budget):
            shown = [condition(c, k) for c, k in conditions if c or ground.names[k]]
            proofs.append([_shown(probability), shown])
    with suppress(TooDearError):
        for choice, outcome, so, not_ in influences(ground, goals[0], findings, values[0], budget):
            moving.append([choice, outcome, _shown(so, not_), _shown(not_, so)])
    return [_shown(values[0]), proofs, moving]


def _shown(probability: float, other: float | None = None) -> list[Any]:
    return [probability, percent(float(f"{probability:.12g}"), other)]

"""Explains a posterior by the findings that moved it."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from zoglog.bayes.d_separation import Trails
from zoglog.bayes.evidence import Evidence, finding_terms, finding_text, soft_findings
from zoglog.bayes.graph import Graph
from zoglog.bayes.states import State
from zoglog.explanation import Explanation
from zoglog.sentences import counted, percent
from zoglog.terms import Term
from zoglog.values import label

__all__ = ["change_words", "explain", "shift_between"]

Posterior = Callable[[Evidence], dict[State, float]]
"""Gives one variable's posterior under any evidence."""


def explain(
    net: Graph,
    variable: str,
    given: Posterior,
    findings: Evidence,
    state: State,
    shown: Mapping[str, str] | None = None,
) -> Explanation:
    """Explain P(variable = state | findings). With no state, take the likeliest.

    `shown` has each finding in words, for a reader who is not to be told of the arcs.
    """
    posterior = given(findings)
    state = (
        max(posterior, key=posterior.__getitem__) if state is None else net.state(variable, state)
    )
    probability, prior = posterior[state], given({})[state]
    soft = soft_findings(findings)
    trails = Trails(net, [variable], findings.keys() - soft, soft)
    steps = []
    for name, value in findings.items():
        without = probability
        if name in trails:
            without = given({**findings, name: None})[state]
        alone = given({name: value})[state]
        shift = shift_between(without, probability)
        data = {
            "variable": name,
            "likelihoods" if name in soft else "state": value,
            "shift": shift,
            "without": without,
            "alone": alone,
            "paths": [] if shown else trails.paths(name),
        }
        text = _sentence(
            net, shown[name] if shown else finding_text(name, value), probability, prior, data
        )
        goal = Term("finding", Term("=", name, value), shift)
        steps.append(Explanation(str(goal), "model", data=data, text=text))
    # Findings that make each other redundant shift nothing, and are told apart by acting alone.
    steps.sort(key=lambda s: (-abs(s.data["shift"]), -abs(s.data["alone"] - prior)))
    text = f"The probability that {variable} is {label(state)} is {percent(probability)}"
    if findings:
        count = counted(len(findings), "finding") if len(findings) > 1 else "finding"
        text += f", against {percent(prior)} before the {count}"
    goal = Term("probability", Term("=", variable, state), finding_terms(findings), probability)
    data = {
        "variable": variable,
        "state": state,
        "probability": probability,
        "prior": prior,
        "posterior": {label(each): p for each, p in posterior.items()},
    }
    return Explanation(str(goal), "model", steps, data=data, text=f"{text}.")


def _sentence(net: Graph, finding: str, now: float, prior: float, data: dict[str, Any]) -> str:
    if not data["shift"]:
        if abs(data["alone"] - prior) <= 1e-12 * prior:
            return f"{finding} does not change it."
        return (
            f"{finding} adds nothing to the other findings; "
            f"alone it would give {percent(data['alone'], prior)}."
        )
    routes = " and ".join(_route(net, path) for path in data["paths"] if len(path) > 1)
    return f"{finding} {change_words(data['without'], now)}{routes and ', along '}{routes}."


def shift_between(without: float, now: float) -> float:
    """Return how far a probability moved, or 0 if that is only rounding."""
    return now - without if abs(now - without) > 1e-12 * without else 0.0


def change_words(without: float, now: float) -> str:
    """Return words such as ``raises it from 10% to 30%``."""
    before, after = percent(without, now), percent(now, without)
    change = f"from {before} to {after}" if before != after else "very slightly"
    return f"{'raises' if now > without else 'lowers'} it {change}"


def _route(net: Graph, path: list[str]) -> str:
    words = [path[0]]
    for before, name in pairwise(path):
        words.append(f"{'→' if before in net.parents(name) else '←'} {name}")
    return " ".join(words if len(words) < 10 else [*words[:4], "…", *words[-4:]])

"""Interventions: variables that are set from outside, and so no longer follow their parents."""

from collections.abc import Callable, Mapping

from zoglog.bayes.evidence import Evidence, finding_terms, finding_text
from zoglog.bayes.explaining import change_words, shift_between
from zoglog.bayes.graph import Graph, Node, make_node
from zoglog.bayes.states import State
from zoglog.errors import ImpossibleEvidenceError, InputError
from zoglog.explanation import Explanation
from zoglog.sentences import listed
from zoglog.terms import Term
from zoglog.values import is_missing, label

__all__ = ["Actions", "forced", "refuse_contradiction", "settings", "with_actions"]

Actions = Mapping[str, State]
"""The state that each of some variables is set to."""


def settings(net: Graph, do: Actions) -> dict[str, State]:
    """Check interventions, and return them with the states as the network spells them."""
    if not isinstance(do, Mapping):
        raise InputError(f"do must be a dict of a state for each variable, but got {do!r}.")
    for name, value in do.items():
        if isinstance(value, Mapping | list | tuple) or is_missing(value):
            raise InputError(f"do needs one state to set {name} to, but got {value!r}.")
    return {name: net.state(name, value) for name, value in do.items()}


def forced(node: Node, state: State) -> Node:
    """Return a node with no parents, which is sure to be in `state`."""
    return make_node("chance", [node.states], [each == state for each in node.states.values])


def refuse_contradiction(actions: Actions, findings: Evidence) -> None:
    """Raise an error if a variable is found in another state than it was set to."""
    for name, state in actions.items():
        if not isinstance(found := findings.get(name, state), list) and found != state:
            raise ImpossibleEvidenceError(
                f"The evidence is impossible: {finding_text(name, found)}, but it is set to "
                f"{label(state)}. Findings are what is seen after an intervention.",
                {name: found},
            )


def with_actions(
    why: Explanation,
    findings: Evidence,
    actions: Actions,
    posterior: Callable[..., dict[State, float]],
) -> Explanation:
    """Add, to the explanation of a probability under `actions`, what each of them changes."""
    variable, state, now = (why.data[key] for key in ("variable", "state", "probability"))
    steps = []
    for name, value in actions.items():
        others = {other: each for other, each in actions.items() if other != name}
        try:
            without = posterior(findings, do=others)[state]
            shift = shift_between(without, now)
            effect = change_words(without, now) if shift else "does not change it"
        except ImpossibleEvidenceError:
            without, shift, effect = None, 0.0, "is what makes the findings possible"
        goal = Term("intervention", Term("=", name, value), shift)
        data = {"variable": name, "set_to": value, "shift": shift, "without": without}
        text = f"Setting {name} to {label(value)} {effect}."
        steps.append(Explanation(str(goal), "model", data=data, text=text))
    steps.sort(key=lambda step: -abs(step.data["shift"]))
    given = [Term("do", term) for term in finding_terms(actions)] + finding_terms(findings)
    done = listed(f"{name} is set to {label(value)}" for name, value in actions.items())
    return Explanation(
        str(Term("probability", Term("=", variable, state), given, now)),
        "model",
        [*steps, *why.children],
        data=why.data,
        text=f"If {done}, the{str(why.text).removeprefix('The')}",
    )

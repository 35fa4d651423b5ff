"""Goals as users give them, made into text that Prolog may read."""

from collections.abc import Iterable

from zoglog.bridge.checks import check_nesting, check_parameters
from zoglog.errors import InputError
from zoglog.terms import Term, Var, term_text

__all__ = ["Goal", "checked_text", "goal_text"]

Goal = str | Term


def goal_text(goal: Goal) -> str:
    """Return the text of a goal that is given as text or as a `Term`."""
    if not isinstance(goal, str | Term):
        raise InputError(f"A goal is Prolog text or a Term, not a {type(goal).__name__}.")
    return goal if isinstance(goal, str) else term_text(goal, variable=_variable_text)


def checked_text(goal: Goal, parameters: Iterable[str] = (), name: str = "The goal") -> str:
    """Return `goal_text`, after the checks that a prepared query gets from its session."""
    check_parameters(parameters)
    check_nesting(text := goal_text(goal), name)
    return text


def _variable_text(variable: Var) -> str:
    check_parameters([variable.name])
    return variable.name

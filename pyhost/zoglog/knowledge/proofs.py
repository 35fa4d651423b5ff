"""Explanations on their way from Prolog, and back to its checker."""

from typing import Any

from zoglog.bridge.checks import check_nesting
from zoglog.bridge.wire import Failure, without_collection
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.knowledge.program import Program
from zoglog.terms import Term

__all__ = ["explain_rows", "verify"]


def explain_rows(
    program: Program,
    goal: str,
    parameters: list[str],
    rows: object,
    options: list[Term],
    timeout: float | None,
) -> list[Explanation | Exception]:
    """Return an explanation, or else the goal's exception, for each row of values."""
    found: list[Any] = program.call(
        "host/api/explaining", "why_rows", goal, parameters, rows, options, timeout=timeout
    )
    with without_collection():
        return [
            program.session.error(steps)
            if type(steps) is Failure
            else Explanation.from_steps(steps)
            for steps in found
        ]


def verify(program: Program, why: Explanation, timeout: float | None) -> bool:
    """Do what `KnowledgeBase.verify` describes."""
    if not isinstance(why, Explanation):
        raise InputError(f"verify takes an Explanation, not a {type(why).__name__}.")
    steps = why.steps()
    for text in (str(why.data.get("query")), *(step[1] for step in steps)):
        check_nesting(text, "A step")
    verified: bool = program.call("host/api/explaining", "verify_rows", steps, timeout=timeout)
    return verified

"""Explanations on their way from Prolog, and back to its checker."""

from typing import Any

from zoglog.bridge.checks import check_nesting
from zoglog.bridge.wire import Failure, without_collection
from zoglog.errors import InputError, VerificationError
from zoglog.explanation import Explanation
from zoglog.explanation.step import Record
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


def verify(
    program: Program, why: Explanation, trust_effects: bool, timeout: float | None
) -> list[str]:
    """Do what `KnowledgeBase.verify` describes, and return what has changed since `why`."""
    from zoglog.explanation.document import summary

    if not isinstance(why, Explanation):
        raise InputError(f"verify takes an Explanation, not a {type(why).__name__}.")
    for number, step in enumerate(why.walk()):
        check_nesting(step.goal, "A step")
        if step.holds == (step.kind == "failed"):
            raise VerificationError(
                f'Step {number}, {step.goal}, does not follow: its "holds" contradicts its kind'
            )
    check_nesting(str([why.data.get("query"), why.data.get("missing")]), "A step")
    steps = why.steps()
    steps[0][4] = why.data | {"fingerprint": why.fingerprint}
    options = [Term("trust_effects", bool(trust_effects))]
    changes: list[str] = program.call(
        "host/api/explaining", "verify_rows", steps, options, timeout=timeout
    )
    if said := getattr(why, "record", Record()).summary:
        for name, value in summary(why).items():
            if said.get(name, value) == value:
                continue
            if name != "reason" or why.fingerprint != {"version": 1}:
                raise VerificationError(
                    f'The saved "{name}" does not follow from the steps, which give {value!r}'
                )
            changes.append(f'The saved "reason" is in older words. It now reads: {value}')
    return changes

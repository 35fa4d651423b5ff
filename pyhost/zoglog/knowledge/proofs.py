"""Explanations on their way from Prolog, and back to its checker."""

from typing import Any

from zoglog.bridge.checks import check_nesting
from zoglog.bridge.wire import Failure, without_collection
from zoglog.errors import InputError, VerificationError
from zoglog.explanation import Explanation
from zoglog.explanation.step import record_of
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
    if why.data.get("brief"):
        return _verify_brief(program, why, trust_effects, timeout)
    for number, step in enumerate(why.walk()):
        check_nesting(step.goal, "A step")
        if step.holds == (step.kind == "failed"):
            raise VerificationError(
                f'Step {number}, {step.goal}, does not follow: its "holds" contradicts its kind'
            )
    check_nesting(str([why.data.get("query"), why.data.get("missing")]), "A step")
    with without_collection():
        steps = why.steps()
    steps[0][4] = why.data | {"fingerprint": why.fingerprint}
    record = record_of(why)
    options = [Term("trust_effects", bool(trust_effects)), Term("letter", bool(record.letter))]
    found: tuple[list[str], Any] = program.call(
        "host/api/explaining", "verify_rows", steps, options, timeout=timeout
    )
    changes, letter = found
    if record.letter:
        fresh = Explanation(why.goal, why.kind, why.children, why.source, why.data, why.text)
        fresh.record = record._replace(letter=letter)
        if fresh.reason != why.reason:
            raise VerificationError(
                f'The saved "reason" does not follow from the steps, which give {fresh.reason!r}'
            )
        if fresh.brief() != why.brief():
            raise VerificationError(
                f'The saved "brief" does not follow from the steps, which give:\n{fresh.brief()}'
            )
    for name, value in summary(why).items() if record.summary else ():
        if (record.summary or {}).get(name, value) == value:
            continue
        if name != "reason" or "version" not in (why.fingerprint or {}):
            raise VerificationError(
                f'The saved "{name}" does not follow from the steps, which give {value!r}'
            )
        changes.append(f'The saved "reason" is in older words. It now reads: {value}')
    return changes


def _verify_brief(
    program: Program, brief: Explanation, trust_effects: bool, timeout: float | None
) -> list[str]:
    """Check a brief against the proof that it came from, or else against a new one."""
    from zoglog.explanation.document import summary

    whole = record_of(brief).whole
    if not isinstance(whole, Explanation):
        whole = _explained_again(program, brief, timeout)
    changes = verify(program, whole, trust_effects, timeout)
    fresh = next((each for each in (whole.brief(), *whole.unmet) if each == brief), None)
    said = record_of(brief).summary or {}
    if (
        fresh is None
        or brief.reason != fresh.reason
        or summary(fresh) | dict(said) != summary(fresh)
    ):
        raise VerificationError(f"The brief does not follow. The rules give:\n{whole.brief()}")
    return changes


def _explained_again(program: Program, brief: Explanation, timeout: float | None) -> Explanation:
    query = brief.data.get("query", brief.data.get("part_of"))
    if not isinstance(query, str) or not program.call(
        "host/api/explaining", "repeatable_query", query, timeout=timeout
    ):
        raise VerificationError(
            "The brief rests on a side effect, a consultation or a closure, so verify cannot "
            "check it alone. Verify the full explanation, which has its brief."
        )
    suggest = Term("suggest", "missing" in brief.data or "remedies" in brief.data)
    (whole,) = explain_rows(program, query, [], [[]], [suggest], timeout)
    if isinstance(whole, Exception):
        raise whole
    return whole

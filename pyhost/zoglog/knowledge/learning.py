"""Explanation-based learning: turning proofs into rules that give the same answers sooner."""

from collections.abc import Iterable
from typing import Any

from zoglog.arguments import choice
from zoglog.bridge.wire import Rows
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.goals import Goal, checked_text, goal_text
from zoglog.knowledge.learned import Rule
from zoglog.knowledge.learning_reports import KeptRule, LearningReport, Profile, ProfileEntry
from zoglog.knowledge.program import Program
from zoglog.terms import Term

__all__ = ["generalize", "learn", "profile"]


def generalize(
    program: Program, example: Goal | Explanation, values: dict[str, Any], timeout: float | None
) -> Rule:
    """Do what `KnowledgeBase.generalize` describes."""
    if isinstance(example, Explanation):
        example = str(example.data.get("query", example.goal))
    text = checked_text(example, values)
    clause, conditions, line, *proofs = program.call(
        "host/api/ebl", "generalized", text, values, timeout=timeout
    )
    general, concrete = map(Explanation.from_steps, proofs)
    return Rule(clause, tuple(conditions), general, concrete, (text, values), line)


def learn(
    program: Program,
    goal: Goal | Iterable[Goal],
    rows: Any,
    keep: str,
    complete: bool,
    timeout: float | None,
) -> LearningReport:
    """Do what `KnowledgeBase.learn` describes."""
    choice("keep", keep, ("paying", "all"))
    queries = _queries(goal, _bindings(program, goal, rows))
    options = [Term("keep", keep), Term("complete", bool(complete))]
    with program.session.writing(timeout):
        trained, held_out, speedup, predicates = program.call(
            "host/api/ebl", "learnt", queries, options, timeout=timeout
        )
    rules = [KeptRule(*rule) for *_, kept in predicates for rule in kept]
    rules.sort(key=lambda rule: -(rule.gain or 0))
    verdicts = {modes: verdict for modes, verdict, _ in predicates}
    return LearningReport(tuple(rules), speedup if rules else 1.0, trained, held_out, verdicts)


def profile(
    program: Program, goal: Goal | Iterable[Goal], rows: Any, timeout: float | None
) -> Profile:
    """Do what `KnowledgeBase.profile` describes."""
    bound = _bindings(program, goal, rows)
    queries = _queries(goal, bound)
    count, total, found = program.call("host/api/ebl", "profiled", queries, timeout=timeout)
    entries = [
        ProfileEntry(name, calls, time, time / total, advice, modes and f":- learnable({modes}).")
        for name, calls, time, advice, modes in found
    ]
    if bound is None:
        return Profile(count, total, tuple(entries), {})
    from zoglog.knowledge.sql_route import routes

    return Profile(count, total, tuple(entries), routes(program, bound, timeout))


def _bindings(program: Program, goal: Goal | Iterable[Goal], rows: Any) -> Bindings | None:
    if rows is None:
        return None
    if not isinstance(goal, str | Term):
        raise InputError("With rows, give one goal whose variables they bind.")
    return Bindings(program.session, goal_text(goal), rows, outputs=None)


def _queries(goal: Goal | Iterable[Goal], bound: Bindings | None) -> list[list[Any]]:
    if bound is not None:
        values = bound.values(range(len(bound.table)))
        queries = [[bound.goal, bound.parameters, Rows(values)]] if values else []
    else:
        goals = goal if isinstance(goal, Iterable) and not isinstance(goal, str | Term) else [goal]
        queries = [[checked_text(each, name="A goal"), [], [[]]] for each in goals]
    if not queries:
        raise InputError("There are no queries to learn from.")
    return queries

"""Deciding every row of a table. Prolog takes the rows that no quicker route does."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from zoglog.arguments import choice
from zoglog.bridge.wire import Failure
from zoglog.errors import ZoglogError
from zoglog.explanation import Explanation
from zoglog.knowledge.audit import Audit, Subject
from zoglog.knowledge.batching import CHUNK, Deadline, Given, in_chunks, row_error
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.groups import Collector, Group, plain_list
from zoglog.knowledge.learning import generalize
from zoglog.knowledge.program import Program
from zoglog.knowledge.proofs import explain_rows

__all__ = ["ROUTES", "audit", "first_answers", "is_few", "routed", "subject_of"]

Route = Callable[[Program, Bindings, bool, float | None], Iterable[Group]]

_ROWS_FOR_SQL = 25_000
_DEAR_ROWS_FOR_SQL = 2_000  # that need reasons, or for which Prolog would have to fetch a table


def _by_sql(
    program: Program, bound: Bindings, reasons: bool, timeout: float | None
) -> Iterable[Group]:
    is_dear = reasons or program.held.waiting
    if len(bound.table) < (_DEAR_ROWS_FOR_SQL if is_dear else _ROWS_FOR_SQL):
        return ()
    from zoglog.knowledge.sql_route import decided

    return decided(program, bound, reasons, timeout)


ROUTES: list[Route] = [_by_sql]
"""Each is called with the program, the rows, whether reasons are wanted, and the seconds left.

The first that returns any groups is the last to be asked. They must be what Prolog would give.
"""

_Kind = tuple[str, bool, tuple[str, ...]]
_Decision = tuple[_Kind, Sequence[str], Sequence[Any]] | Exception
_UNWORDED: dict[bool, _Kind] = {holds: ("", holds, ("",)) for holds in (False, True)}


def audit(
    program: Program,
    bound: Bindings,
    reasons: bool,
    n_jobs: int | None,
    errors: str,
    timeout: float | None,
) -> Audit:
    """Do what `KnowledgeBase.audit` describes."""
    deadline = Deadline(program.session.limit(timeout))
    with program.session.reading(timeout):
        groups, raised = _decide(program, bound, reasons, n_jobs, errors, deadline)
        found = Audit(subject_of(program, bound), groups, raised, reasons)
        if bound.has_suspects:
            outputs = {name: found.column(name) for name in bound.free}
            bound.check_answers(found.column("holds"), outputs, deadline.left())
    return found


def _decide(
    program: Program,
    bound: Bindings,
    reasons: bool,
    n_jobs: int | None,
    errors: str,
    deadline: Deadline,
) -> tuple[list[Group], dict[int, Exception]]:
    """Return groups that have each row once, and the exceptions of the rows that raised one."""
    choice("errors", errors, ("raise", "return"))
    groups, rows = routed(program, bound, reasons, deadline)
    work = partial(_reasoned if reasons else _answered, errors, is_few(rows, bound))
    size = CHUNK // 40 if reasons else CHUNK
    collector, raised, numbers = Collector(), {}, iter(rows)
    for chunk in in_chunks(program, bound, rows, work, size, n_jobs, deadline):
        for decision, row in zip(chunk, numbers, strict=False):
            if isinstance(decision, Exception):
                raised[row] = row_error(decision, bound.table.source(row), errors)
                collector.add_error(row, decision)
            else:
                collector.add(row, *decision)
    return groups + collector.groups(), raised


def routed(
    program: Program, bound: Bindings, reasons: bool, deadline: Deadline
) -> tuple[list[Group], Sequence[int]]:
    """Return the groups that a quicker route gives, and the rows that it leaves to Prolog."""
    offers = (list(route(program, bound, reasons, deadline.left())) for route in ROUTES)
    groups = [group for group in next(filter(None, offers), []) if len(group.rows)]
    return groups, _left_over(groups, len(bound.table))


def _left_over(groups: list[Group], count: int) -> Sequence[int]:
    if not groups:
        return range(count)
    import numpy as np

    is_left = np.ones(count, bool)
    for group in groups:
        is_left[np.asarray(group.rows)] = False
    return plain_list(is_left.nonzero()[0])  # type: ignore[arg-type]


def is_few(rows: Sequence[int], bound: Bindings) -> bool:
    """Tell whether so few rows are left that the held tables had better stay held."""
    return 50 * len(rows) < len(bound.table)


def first_answers(
    errors: str, are_few: bool, program: Program, given: Given, timeout: float | None
) -> Any:
    """Return the names in the answers, and each row's answer as Prolog sends it."""
    return (are_few and _spared(errors, program, given, timeout)) or program.call(
        "host/api/batches", "first_answers", *given, errors, timeout=timeout
    )


def _spared(errors: str, program: Program, given: Given, timeout: float | None) -> Any:
    if not program.held.waiting:
        return []
    return program.call("host/api/spared", "spared_answers", *given, errors, timeout=timeout)


def _answered(
    errors: str, are_few: bool, program: Program, given: Given, timeout: float | None
) -> list[_Decision]:
    _, found = first_answers(errors, are_few, program, given, timeout)
    return [
        program.session.error(answer)
        if type(answer) is Failure
        else (_UNWORDED[answer is not None], (), _values(answer))
        for answer in found
    ]


def _reasoned(
    errors: str, are_few: bool, program: Program, given: Given, timeout: float | None
) -> list[_Decision]:
    spared = are_few and _spared(errors, program, given, timeout)
    if spared and all(type(answer) is Failure for answer in spared[1]):  # errors need no proof
        return list(map(program.session.error, spared[1]))
    worded, found = program.call(
        "host/api/auditing", "row_reasons", *given, errors, timeout=timeout
    )
    kinds = [(kind, holds, tuple(texts)) for kind, holds, texts in worded]
    return [
        program.session.error(row)
        if type(row) is Failure
        else (kinds[row[0]], row[2:], _values(row[1]))
        for row in found
    ]


def _values(answer: Any) -> Sequence[Any]:
    """Return an answer's values, without any constraints on them."""
    return (answer or ()) if answer is None or type(answer) is list else answer.args[0]


def subject_of(program: Program, bound: Bindings) -> Subject:
    """Return what an `Audit` needs to know of the goal and its rows."""

    def why(row: int) -> Explanation:
        (found,) = explain_rows(
            program, bound.goal, bound.parameters, bound.values([row]), [], None
        )
        if isinstance(found, Exception):
            raise found
        return found

    def rule(row: int) -> str | None:
        values = dict(zip(bound.parameters, bound.values([row])[0], strict=True))
        try:
            return str(generalize(program, bound.goal, values, None))
        except ZoglogError:
            return None

    is_pure = program.call("host/api/batches", "has_no_effect", bound.goal)
    again = (why, rule if is_pure else lambda _: None, is_pure)
    return Subject(bound.goal, bound.table, bound.columns, bound.free, bound.path, *again)

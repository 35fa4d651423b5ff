"""A list with an answer or an explanation for each row: ``ask_many`` and ``why_many``."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from zoglog.arguments import choice
from zoglog.bridge.wire import without_collection
from zoglog.explanation import Explanation
from zoglog.knowledge.answers import Answer, answers_of
from zoglog.knowledge.auditing import first_answers, is_few, routed
from zoglog.knowledge.batching import CHUNK, Deadline, Given, in_chunks, row_error
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.groups import Group, gathered, plain_list
from zoglog.knowledge.program import Program
from zoglog.terms import Term

__all__ = ["answer_rows", "explain_each"]


def answer_rows(
    program: Program, bound: Bindings, n_jobs: int | None, errors: str, timeout: float | None
) -> list[Any]:
    """Do what `KnowledgeBase.ask_many` describes."""
    choice("errors", errors, ("raise", "return"))
    deadline = Deadline(program.session.limit(timeout))
    answers: list[Any] = []
    with program.session.reading(timeout):
        groups, rows = routed(program, bound, False, deadline)
        work = partial(_answers, errors, is_few(rows, bound))
        for chunk in in_chunks(program, bound, rows, work, CHUNK, n_jobs, deadline):
            _name_rows(chunk, rows[len(answers) :], bound, errors)
            answers += chunk
        if groups:
            left = zip(rows, answers, strict=True)
            with without_collection():
                answers = gathered(groups, range(len(bound.table)), partial(_grouped, bound.free))
            for row, answer in left:
                answers[row] = answer
        _check(bound, answers, deadline)
    return answers


def explain_each(
    program: Program,
    bound: Bindings,
    n_jobs: int | None,
    errors: str,
    suggest: bool,
    timeout: float | None,
) -> list[Any]:
    """Do what `KnowledgeBase.why_many` describes."""
    choice("errors", errors, ("raise", "return"))
    deadline, work = Deadline(program.session.limit(timeout)), partial(_proofs, errors, suggest)
    rows = range(len(bound.table))
    pairs: list[Any] = []
    with program.session.reading(timeout):
        for chunk in in_chunks(program, bound, rows, work, CHUNK // 40, n_jobs, deadline):
            _name_rows([answer for answer, _ in chunk], rows[len(pairs) :], bound, errors)
            pairs += chunk
        _check(bound, [answer for answer, _ in pairs], deadline)
    return [why for _, why in pairs]


def _answers(
    errors: str, are_few: bool, program: Program, given: Given, timeout: float | None
) -> list[Any]:
    names, found = first_answers(errors, are_few, program, given, timeout)
    with without_collection():
        return answers_of(program.session, names, found)


def _proofs(
    errors: str, suggest: bool, program: Program, given: Given, timeout: float | None
) -> list[Any]:
    """Return each row's answer and explanation, or its exception twice."""
    options = [Term("errors", errors), Term("suggest", suggest)]
    names, found = program.call(
        "host/api/explaining", "answers_why", *given, options, timeout=timeout
    )
    with without_collection():
        answers = answers_of(program.session, names, [answer for answer, _ in found])
        return [
            (answer, answer if steps is None else Explanation.from_steps(steps))
            for answer, (_, steps) in zip(answers, found, strict=True)
        ]


def _grouped(names: list[str], group: Group, part: slice) -> Iterable[Answer]:
    if not group.holds:
        return ()
    columns = [plain_list(column[part]) for column in group.outputs]
    rows = zip(*columns, strict=True) if columns else repeat((), part.stop - part.start)
    return map(Answer, map(zip, repeat(names), rows))


def _name_rows(answers: list[Any], rows: Sequence[int], bound: Bindings, errors: str) -> None:
    """Pass each exception among the answers of the first `rows` to `row_error`."""
    if any(issubclass(kind, Exception) for kind in set(map(type, answers))):
        for answer, row in zip(answers, rows, strict=False):
            if isinstance(answer, Exception):
                row_error(answer, bound.table.source(row), errors)


def _check(bound: Bindings, answers: list[Any], deadline: Deadline) -> None:
    if bound.has_suspects:
        holds = [isinstance(answer, dict) for answer in answers]
        outputs = {
            name: [answer[name] if isinstance(answer, dict) else None for answer in answers]
            for name in bound.free
        }
        bound.check_answers(holds, outputs, deadline.left())

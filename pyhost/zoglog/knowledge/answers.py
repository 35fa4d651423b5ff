"""Answers to goals."""

from collections.abc import Generator, Iterable, Iterator
from itertools import chain, repeat
from typing import Any, Self, cast

from zoglog.bridge import Session
from zoglog.bridge.wire import Failure, without_collection
from zoglog.terms import Term, Var, term_text

__all__ = ["Answer", "Answers", "answer_of", "answers_of"]


class Answer(dict[str, Any]):
    """The values of a goal's variables. It is true even when it is empty.

    Attributes:
        constraints: The goals that still constrain its unbound variables, such as ``X in 4..sup``.
    """

    __slots__ = ()

    constraints: tuple[Term, ...] = ()

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        bound = (
            f"{name} = {term_text(value, operators=True)}"
            for name, value in self.items()
            if value != Var(name)
        )
        return ", ".join([*bound, *map(str, self.constraints)]) or "true"


class _Constrained(Answer):
    """Only an answer with constraints pays for the room to hold them."""


def answer_of(session: Session, names: list[str], row: Any) -> Answer:
    """Return the answer that Prolog sent as `row`, or raise the error that it sent."""
    if type(row) is list:
        return Answer(zip(names, row))  # noqa: B905 - the keyword doubles the cost
    if type(row) is Failure:
        raise session.error(row)
    values, constraints = row.args
    answer = _Constrained(zip(names, values, strict=True))
    answer.constraints = tuple(constraints)
    return answer


def answers_of(session: Session, names: list[str], rows: list[Any]) -> list[Any]:
    """Return an answer, None or an exception for each row that Prolog sent."""
    return [
        Answer(zip(names, row)) if type(row) is list  # noqa: B905
        else None if row is None
        else session.error(row) if type(row) is Failure
        else answer_of(session, names, row)
        for row in rows
    ]  # fmt: skip


class Answers(chain[Answer]):
    """A lazy iterator of answers. It is a `chain` so that no Python code runs for each."""

    names: list[str]
    _batches: Generator[Any, None, None]
    _eager: list[bool]

    @classmethod
    def of(cls, session: Session, goal: str, values: dict[str, Any], timeout: float | None) -> Self:
        """Read the goal now, so that a mistake in it is raised here and not while iterating."""
        eager = [False]
        batches = session.batches(goal, values, timeout, eager)
        names = next(batches)
        answers = cast(Self, cls.from_iterable(_answers(session, names, batches)))
        answers.names, answers._batches, answers._eager = names, batches, eager
        return answers

    def __length_hint__(self) -> Any:
        # list() and its like ask for this, and then take every answer.
        self._eager[0] = True
        return NotImplemented

    def close(self) -> None:
        """Give up the remaining answers."""
        self._batches.close()


def _answers(
    session: Session, names: list[str], batches: Iterable[list[Any]]
) -> Iterator[Iterable[Answer]]:
    for rows in batches:
        if {list}.issuperset(map(type, rows)):
            with without_collection():
                answers = list(map(Answer, map(zip, repeat(names), rows)))
            yield answers
        else:
            yield (answer_of(session, names, row) for row in rows)

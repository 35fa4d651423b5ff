"""The questions of a consultation, its result, and its answers as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, NamedTuple

from zoglog.bridge.checks import check_nesting
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.knowledge.answers import Answer
from zoglog.values import folded

__all__ = ["Consultation", "Question", "Rule", "Unfinished", "answer_rows", "save_answers"]


class Rule(NamedTuple):
    """A rule that is waiting for an answer, in the words of its templates."""

    goal: str
    text: str
    conditions: tuple[str, ...]
    source: str | None

    def __str__(self) -> str:
        cited = f" [{self.source}]" if self.source else ""
        return f"{self.text} if {' and '.join(self.conditions)}{cited}"


class _Command(Enum):
    UNDO = "undo"


@dataclass(frozen=True)
class Question:
    """What a consultation needs to know. ``str()`` gives its words.

    Attributes:
        text: Its words.
        goal: Its goal as Prolog text, with ``_`` in the place of a value that is asked for.
        kind: The answer that it takes.
        options: The choices of a menu.
        bounds: The least and the greatest number allowed. None is no limit.
        why: The rules that need the answer, innermost first.
        UNDO: A callback returns this to take back its last answer.
    """

    text: str
    goal: str
    kind: Literal["yes_no", "menu", "number", "value"]
    options: tuple[Any, ...]
    bounds: tuple[float | None, float | None]
    why: tuple[Rule, ...]

    UNDO = _Command.UNDO

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Consultation:
    """A finished consultation. It is true if its goal holds, and ``result["X"]`` is a binding.

    Attributes:
        bindings: The goal's first answer, or None.
        why: Its proof, or why it has none.
    """

    bindings: Answer | None
    why: Explanation

    def __bool__(self) -> bool:
        return self.holds

    def __getitem__(self, variable: str) -> Any:
        if self.bindings is None:
            raise KeyError(variable)
        return self.bindings[variable]

    def __str__(self) -> str:
        return self.why.reason

    @property
    def holds(self) -> bool:
        """Whether the goal is true."""
        return self.why.holds

    @property
    def answers(self) -> dict[str, Any]:
        """The answer to each question's goal, in order: "yes", "no", a value, or None."""
        return dict(self.why.data["answers"])

    @property
    def unknown(self) -> list[str]:
        """The goals of the questions that were answered with "unknown"."""
        return [goal for goal, answer in self.answers.items() if answer is None]

    def save_answers(self, path: PathLike) -> None:
        """Write the answers as a table, which ``interview(answers=path)`` replays."""
        save_answers(path, self.answers)


class Unfinished(InputError):
    """A question got no answer. `answers` has those that were given before it."""

    answers: Mapping[str, Any] = {}


def save_answers(path: PathLike, answers: Mapping[str, Any]) -> None:
    """Write a table with the columns ``goal`` and ``answer``. Unknown is an empty cell."""
    from zoglog.tables import write_table

    rows = [(goal, None if value is None else str(value)) for goal, value in answers.items()]
    write_table(path, ["goal", "answer"], rows)


def answer_rows(source: Any) -> list[list[Any]]:
    """Return ``[goal, answer]``, with its place in a table, for each answer to replay."""
    rows = _table_rows(source) if not isinstance(source, Mapping) else [*map(list, source.items())]
    for goal, *_ in rows:
        check_nesting(str(goal), "The goal of an answer")
    return rows


def _table_rows(source: Any) -> list[list[Any]]:
    from zoglog.tables import read_table

    # As text, since "none" and "NA" may be options of a menu.
    table = read_table(source, text=True, missing=[""], expected=["goal", "answer"])
    names = {folded(name): name for name in table.names}
    if not len(table):
        return []
    if not {"goal", "answer"} <= names.keys():
        raise InputError(
            f"{table.origin or 'A table of answers'} needs the columns goal and answer, "
            f"and has: {', '.join(table.names)}."
        )
    pairs = zip(table.column(names["goal"]), table.column(names["answer"]), strict=True)
    return [[goal or "", answer, table.source(row)] for row, (goal, answer) in enumerate(pairs)]

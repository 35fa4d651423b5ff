"""Consultations: backward chaining that asks for what it lacks."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from zoglog.bridge.checks import check_nesting
from zoglog.errors import InputError, UndefinedError
from zoglog.explanation import Explanation
from zoglog.knowledge.answers import answer_of
from zoglog.knowledge.program import Program
from zoglog.knowledge.questions import Consultation, Question, Rule, Unfinished, answer_rows
from zoglog.terms import Term

__all__ = ["Console", "consult"]

_numbers = itertools.count()


class Console(Protocol):
    """Where a person reads questions and types answers."""

    def say(self, text: str) -> None:
        """Show some lines."""

    def line(self, prompt: str) -> str | None:
        """Show a prompt, and return what is typed, or None if nothing more will be."""


class _Input:
    def say(self, text: str) -> None:
        print(text)

    def line(self, prompt: str) -> str | None:
        try:
            return input(prompt)
        except EOFError:
            return None


class _Nobody:
    def say(self, text: str) -> None:
        pass

    def line(self, prompt: str) -> None:
        return None


def consult(
    program: Program,
    text: str,
    values: Mapping[str, Any],
    answer: Callable[[Question], Any] | None,
    answers: Any,
    console: Console | None,
    timeout: float | None,
) -> Consultation:
    """Do what `KnowledgeBase.interview` describes."""
    if answer is not None and not callable(answer):
        raise InputError("answer= takes a function. Give ready answers as answers=.")
    if answer is not None:
        kind, ask = "callback", _asking(answer)
    else:
        kind, ask = "console", _talking(console or (_Input() if answers is None else _Nobody()))
    known = [] if answers is None else answer_rows(answers)
    outcome, *result = _run(program, text, values, known, kind, ask, timeout)
    if outcome == "stopped":
        words, asked, given = result
        ended = f'The interview ended with no answer to {asked}: "{words}"'
        error: UndefinedError | Unfinished
        error = UndefinedError(words) if asked is None else Unfinished(ended)
        error.answers = dict(given)
        raise error
    names, row, steps = result
    why = Explanation.from_steps(steps)
    return Consultation(answer_of(program.session, names, row) if why else None, why)


def _run(
    program: Program,
    text: str,
    values: Mapping[str, Any],
    known: list[list[Any]],
    kind: str,
    ask: Callable[..., object],
    timeout: float | None,
) -> Any:
    session, name = program.session, f"interview {next(_numbers)}"

    def wait(*arguments: Any) -> object:
        with session.waiting():
            return ask(*arguments)

    session.functions[name] = wait
    try:
        return program.call(
            "host/api/consultation", "consult_rows", text, list(values), list(values.values()),
            known, Term(kind, name), timeout=timeout,
        )  # fmt: skip
    finally:
        del session.functions[name]


def _asking(answer: Callable[[Question], Any]) -> Callable[..., object]:
    def ask(chain: Any, text: str, goal: str, kind: Any, options: Any, bounds: Any) -> object:
        why = tuple(Rule(head, words, tuple(body), source) for head, words, body, source in chain)
        given = answer(Question(text, goal, kind, tuple(options), tuple(bounds), why))
        return "undo" if given is Question.UNDO else [given]

    return ask


def _talking(console: Console) -> Callable[..., object]:
    def talk(verb: str, text: str) -> str | None:
        if verb == "say":
            console.say(text)
            return None
        if (typed := console.line(text)) is not None:
            check_nesting(typed, "The reply")
        return typed

    return talk

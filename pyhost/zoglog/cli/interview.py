"""``zoglog interview``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import json_option, output_option
from zoglog.cli.output import finish, json_value, note, show
from zoglog.cli.rules import with_rules
from zoglog.errors import UndefinedError
from zoglog.explanation.wording import one_line

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["interview"]


class _Terminal:
    """The dialogue goes to standard error, so that standard output holds only the result."""

    def __init__(self) -> None:
        self.greeted = self.interrupted = False

    def say(self, text: str) -> None:
        note(_printable(text))

    def line(self, prompt: str) -> str | None:
        if not self.greeted:
            self.say("At any question you may type unknown, why, how, undo, quit or help.")
            self.greeted = True
        click.echo(f"\n{_printable(prompt)}", err=True, nl=False)
        try:
            typed = sys.stdin.readline()
        except KeyboardInterrupt:  # as quit, so that the answers are saved
            typed, self.interrupted = "", True
        if not (typed and sys.stdin.isatty()):
            self.say(typed.strip())
        return typed or None


def _printable(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))


@click.command()
@with_rules
@click.argument("goal")
@click.option("--answers", metavar="TABLE", help="Replay these answers, and ask only for the rest.")
@click.option(
    "--save-answers",
    "saved",
    metavar="TABLE",
    help="Write the answers here, also if you quit before the end.",
)
@output_option
@json_option
def interview(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goal: str,
    answers: str | None,
    saved: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Prove GOAL by asking you about its askable predicates.

    -o saves the proof as .svg, .png, .html, .json or .dot.
    """
    from zoglog.knowledge.questions import Unfinished, save_answers

    if saved is not None and saved != answers and not Path(saved).exists():
        save_answers(saved, {})  # a bad name is refused before anyone answers
    terminal = _Terminal()
    try:
        result = kb.interview(goal, answers=answers, console=terminal)
    except (Unfinished, UndefinedError) as stopped:
        if saved is not None:
            save_answers(saved, stopped.answers)
            terminal.say(f"To go on from here, add --answers {saved}")
        if terminal.interrupted:
            raise KeyboardInterrupt from None
        raise
    if terminal.greeted:
        terminal.say("")
    data = {
        "holds": result.holds,
        "bindings": json_value(result.bindings),
        "answers": result.answers,
        "why": result.why.to_dict(),
    }
    # A failure's tree has every rule that was tried, which is for -o.
    lines: list[object] = [result.bindings, result.why] if result else ["false", result.why.reason]
    if result and result.why.text:
        lines.insert(1, result.why.reason)
    if result.unknown:
        lines.append(f"Not known: {', '.join(result.unknown)}")
    show(as_json, data, "\n".join(map(str, lines)))
    if saved is not None:
        result.save_answers(saved)
    if output is not None:
        result.why.save(output)
    finish(result)

"""``zoglog prob``."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, output_option, seed_option
from zoglog.cli.output import finish, note, show, show_table
from zoglog.cli.rules import with_rules
from zoglog.errors import InputError
from zoglog.files import write_text
from zoglog.sentences import counted, figure

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase
    from zoglog.probabilistic import Fit, World

__all__ = ["prob"]


@click.command()
@click.option(
    "-q", "--query", "goals", multiple=True, metavar="GOAL", help="Ask this, in place of query/1."
)
@click.option(
    "-e",
    "--evidence",
    multiple=True,
    metavar="GOAL[=false]",
    help="Take this as known, in place of evidence/1,2. Both options may be repeated.",
)
@click.option("--samples", type=click.IntRange(min=1), help="Estimate, from this many worlds.")
@click.option("--most-probable", is_flag=True, help="Print the likeliest world.")
@click.option("--learn", type=FILE, metavar="EXAMPLES", help="Print the t(_):: clauses, learned.")
@seed_option
@output_option
@json_option
@with_rules
def prob(
    kb: "KnowledgeBase",
    goals: tuple[str, ...],
    evidence: tuple[str, ...],
    samples: int | None,
    most_probable: bool,
    learn: Path | None,
    seed: int,
    output: Path | None,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Print the probability of each query, given the evidence.

    With -o, they go to a table, or the clauses of --learn to a Prolog file.
    """
    if (samples is not None) + most_probable + (learn is not None) > 1:
        raise InputError("Choose one of --samples, --most-probable and --learn.")
    question: Any = (goals or None, dict(map(_finding, evidence)) or None)
    if learn is not None:
        if goals or evidence:
            raise InputError("--learn takes its evidence from the examples, and answers no query.")
        _show_fit(kb.learn_probabilities(learn, random_state=seed), as_json, output)
    elif most_probable:
        _show_world(kb.most_probable(*question), as_json, output)
    elif samples is not None:
        found = kb.probabilities(*question, samples=samples, random_state=seed)
        if output is not None:
            rows = [(goal, *each) for goal, each in found.items()]
            show_table(["goal", "estimate", "error", "samples"], rows, False, output)
        _show({g: e._asdict() for g, e in found.items()}, map(str, found.values()), as_json, output)
    else:
        exact = kb.probabilities(*question)
        if output is not None:
            show_table(["goal", "probability"], exact.items(), False, output)
        _show(exact, (f"{value:.8g}" for value in exact.values()), as_json, output)


def _finding(text: str) -> tuple[str, bool]:
    goal, _, value = text.rpartition("=")
    if goal and value.strip().lower() in ("true", "false", "yes", "no", "1", "0"):
        return goal, value.strip().lower() in ("true", "yes", "1")
    return text, True


def _show(data: dict[str, Any], texts: Iterable[str], as_json: bool, output: Path | None) -> None:
    if as_json or (output is None and data):
        lines = (f"{goal}: {text}" for goal, text in zip(data, texts, strict=True))
        show(as_json, data, "\n".join(lines))
    finish(data)


def _show_world(world: "World", as_json: bool, output: Path | None) -> None:
    if output is not None:
        rows = [("; ".join(heads), *rest) for heads, *rest in world.choices]
        show_table(["heads", "chosen", "probability", "source"], rows, False, output)
    choices = [choice._asdict() for choice in world.choices]
    show(as_json, asdict(world) | {"choices": choices}, str(world))


def _show_fit(fit: "Fit", as_json: bool, output: Path | None) -> None:
    if output is not None:
        write_text(output, str(fit))
    show(as_json, asdict(fit), str(fit).rstrip())
    ending = "Converged" if fit.converged else "Stopped, without converging,"
    rounds = counted(fit.rounds, "round")
    note(f"{ending} after {rounds}. Log likelihood: {figure(fit.log_likelihood)}.")

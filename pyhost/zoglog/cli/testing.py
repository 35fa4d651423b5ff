"""``zoglog test``."""

from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import json_option
from zoglog.cli.output import finish, show
from zoglog.cli.rules import with_rules

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["test"]


@click.command()
@with_rules
@click.option("--goal", help="The goal that the table of --each has cases of.")
@click.option("--each", metavar="TABLE", help="Cases, with a column holds or expected_VARIABLE.")
@click.option("--coverage", is_flag=True, help="Also list the clauses that no case uses.")
@json_option
def test(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goal: str | None,
    each: str | None,
    coverage: bool,
    as_json: bool,
) -> None:
    """Run plunit blocks and tables of expected results, and explain each failure."""
    if (goal is None) != (each is None):
        raise click.UsageError("Give both --goal and --each, or neither.")
    trial = kb.test(goal, each, coverage=coverage, **reading)
    show(as_json, trial.to_dict() if as_json else None, "" if as_json else str(trial))
    finish(trial)

"""``zoglog remedies``."""

from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import json_option
from zoglog.cli.output import finish, json_value, show
from zoglog.cli.rules import with_rules

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["remedies"]


@click.command()
@with_rules
@click.argument("goal")
@click.option(
    "--change",
    "changeable",
    multiple=True,
    metavar="TABLE[=COLUMN,...]",
    help="Columns whose cells may change, or facts that may come and go. May be repeated.",
)
@click.option(
    "--limit", type=click.IntRange(min=1), default=10, show_default=True, help="The most to show."
)
@json_option
def remedies(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goal: str,
    changeable: tuple[str, ...],
    limit: int,
    as_json: bool,
) -> None:
    """Find the smallest changes that would make GOAL hold. The status is 1 if none is found."""
    change: dict[str, list[str | int]] = {}
    for given in changeable:
        facts, _, columns = given.partition("=")
        names = filter(None, map(str.strip, columns.split(",")))
        change.setdefault(facts, []).extend(int(n) if n.isdecimal() else n for n in names)
    found = kb.remedies(goal, change=change or None, limit=limit)
    holds = not found and kb.holds(goal)
    rows = [{"text": r.text, "changes": [vars(each) for each in r.changes]} for r in found]
    none = "It holds already." if holds else "No remedy was found."
    show(as_json, json_value(rows), "\n".join(map(str, found)) or none)
    finish(holds or found)

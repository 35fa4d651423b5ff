"""``zoglog learn``."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option
from zoglog.cli.output import finish, show
from zoglog.cli.rules import each_option, with_rules
from zoglog.files import read_text

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["learn"]


@click.command()
@with_rules
@click.option("--goal", "goals", multiple=True, help="A past query. May be repeated.")
@each_option
@click.option("--queries", metavar="FILE", help="A file of past queries, one on each line.")
@click.option("--profile", is_flag=True, help="Only show where the time goes, and what to declare.")
@click.option(
    "--keep",
    type=click.Choice(["paying", "all"]),
    default="paying",
    show_default=True,
    help="Keep the rules that save time on held-out queries, or all.",
)
@click.option("-o", "--output", type=FILE, help="Save the rules to this file, if any are kept.")
@json_option
def learn(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goals: tuple[str, ...],
    each: str | None,
    queries: str | None,
    profile: bool,
    keep: str,
    output: Path | None,
    as_json: bool,
) -> None:
    """Learn rules that answer queries like past ones sooner. The status is 1 if none paid."""
    examples = _examples(goals, each, queries, reading)
    if output is not None:
        _check_output(output, profile)
    if profile:
        found = kb.profile(*examples)
        show(as_json, found.to_dict(), str(found))
        return
    report = kb.learn(*examples, keep=keep)
    if output is not None and kb.learned:
        kb.learned.save(output)
    show(as_json, report.to_dict(), str(report))
    finish(report)


def _examples(
    goals: tuple[str, ...], each: str | None, queries: str | None, reading: dict[str, Any]
) -> tuple[Any, Any]:
    if each is not None:
        from zoglog.tables import read_table

        if len(goals) != 1 or queries is not None:
            raise click.UsageError("--each takes one --goal, and no --queries.")
        reading["expected"] = re.findall(r"\b[A-Z]\w*", goals[0])
        return goals[0], read_table(each, **reading, lazy=True)
    if queries is None and not goals:
        raise click.UsageError("Give past queries: --goal with --each, or --queries.")
    lines = (line.strip() for line in read_text(queries).splitlines()) if queries else ()
    return [*goals, *(line for line in lines if line and not line.startswith("%"))], None


def _check_output(output: Path, profile: bool) -> None:
    """Learned rules end in ``.pl`` as the user's own do, so a slip must not overwrite those."""
    if profile:
        raise click.UsageError("--profile learns nothing, so there is nothing for -o to save.")
    if output.is_file() and (old := read_text(output)).strip() and "zoglog_learned(" not in old:
        raise click.UsageError(f"{output} is not a file of learned rules. Choose another name.")

"""``--each`` and ``zoglog diff``: a table goes in, and comes out with a result on each row."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from zoglog.cli.common import json_option, output_option
from zoglog.cli.output import finish, note, show, show_table
from zoglog.cli.rules import outputs_option, with_opener
from zoglog.sentences import counted

if TYPE_CHECKING:
    from zoglog.knowledge import Audit, KnowledgeBase

__all__ = ["diff", "show_audit", "show_sql"]


def show_audit(audit: "Audit", output: Path | None, as_json: bool) -> NoReturn:
    """Print an audit's rows, or save them and note its kinds. Then exit."""
    if output is not None:
        audit.save(output)
        note(f"Wrote {counted(len(audit), 'row')} to {output}.")
    if as_json or output is None:
        show_table(*audit.rows(as_text=not as_json), as_json, None)
    if output is not None or audit.old is not None:
        note(str(audit))
    finish(True, list(audit.errors.values()))


def show_sql(
    kb: "KnowledgeBase", goal: str, each: str | None, as_json: bool, **options: Any
) -> NoReturn:
    """Print the SQL that would decide a table's rows. Then exit."""
    if each is None:
        raise click.UsageError("--sql needs --each.")
    text = kb.sql(goal, each, **options)
    show(as_json, text, text)
    finish(True)


@click.command()
@click.argument("old")
@click.argument("new")
@click.argument("goal")
@click.option("--each", metavar="TABLE", required=True, help="The rows to compare the results of.")
@outputs_option
@with_opener
@output_option
@json_option
def diff(
    old: str,
    new: str,
    goal: str,
    each: str,
    outputs: tuple[str, ...],
    opened: Callable[..., "KnowledgeBase"],
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
) -> None:
    """Show the rows whose result differs between OLD and NEW, and why.

    -o saves them as a table, or as a report in .html. The exit status is 0 whichever rows change.
    """
    changed = opened(old).diff(opened(new), goal, each, outputs=outputs, **reading)
    show_audit(changed, output, as_json)

"""``--each``: a table goes in, and comes out with a result on each row."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from zoglog.cli.common import show
from zoglog.cli.output import json_value
from zoglog.knowledge import KnowledgeBase
from zoglog.tables import Table, read_table, write_table
from zoglog.tables.table import column_names
from zoglog.tables.writing import csv_text

__all__ = ["answer_each", "explain_each"]


def answer_each(
    kb: KnowledgeBase, goal: str, path: str, read: dict[str, Any], out: Path | None, as_json: bool
) -> int:
    """Write each row with its first answer. Return the exit status."""
    table = read_table(path, **read)
    answers = kb.ask_many(goal, table, errors="return")
    names = list(next((answer for answer in answers if isinstance(answer, dict)), ()))
    blank = (None,) * len(names)
    results = [
        (None, *blank) if isinstance(answer, Exception)
        else (False, *blank) if answer is None
        else (True, *answer.values())
        for answer in answers
    ]  # fmt: skip
    _write(table, ["holds", *names], results, out, as_json)
    return _status(answer for answer in answers if isinstance(answer, Exception))


def explain_each(
    kb: KnowledgeBase, goal: str, path: str, read: dict[str, Any], out: Path | None, as_json: bool
) -> int:
    """Write each row with its reason. Return the exit status."""
    table = read_table(path, **read)
    results: list[tuple[bool | None, str]] = []
    errors: list[Exception] = []
    for why in kb.why_many(goal, table, errors="return"):
        if isinstance(why, Exception):
            errors.append(why)
            results.append((None, f"error: {why}"))
        else:
            results.append((why.holds, why.reason))
    _write(table, ["holds", "reason"], results, out, as_json)
    return _status(errors)


def _write(
    table: Table, added: list[str], results: list[Any], output: Path | None, as_json: bool
) -> None:
    names = column_names([*table.names, *added])
    rows = [(*row, *result) for row, result in zip(table.rows(), results, strict=True)]
    if output is not None:
        write_table(output, names, rows)
        held = sum(result[0] is True for result in results)
        click.echo(f"The goal holds for {held:,} of {len(rows):,} rows. Wrote {output}.", err=True)
    if as_json:
        show(as_json, [json_value(dict(zip(names, row, strict=True))) for row in rows], "")
    elif output is None:
        click.echo(csv_text(names, rows).replace("\r\n", "\n"), nl=False)


def _status(errors: Iterable[Exception]) -> int:
    if found := list(errors):
        click.echo(f"Error in {len(found):,} of the rows. The first is {found[0]}", err=True)
    return 2 if found else 0

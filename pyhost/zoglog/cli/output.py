"""A command's output and its exit status.

Results go to standard output, and everything else to standard error.
"""

import datetime
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from zoglog.explanation import Explanation
from zoglog.files import suffix
from zoglog.sentences import counted
from zoglog.terms import term_text

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = [
    "ERROR",
    "finish",
    "json_value",
    "note",
    "show",
    "show_beside",
    "show_explanation",
    "show_table",
]

ERROR = 2
"""The exit status of an error."""


def finish(yes: object, errors: Sequence[Exception] = ()) -> NoReturn:
    """Exit with 0 for yes and 1 for no, or with `ERROR` if rows of a table had `errors`."""
    if errors:
        note(f"Error in {len(errors):,} of the rows. The first is {errors[0]}")
    sys.exit(ERROR if errors else 0 if yes else 1)


def note(text: str) -> None:
    """Say something that is not the result."""
    click.echo(text, err=True)


def show(as_json: bool, data: object, text: str) -> None:
    """Print a result: `data` as JSON, or else `text`."""
    click.echo(json.dumps(data, ensure_ascii=False, default=str) if as_json else text)


def show_explanation(why: Explanation, as_json: bool, output: Path | None = None) -> None:
    """Print an explanation, and save it too where ``-o`` names a file."""
    if output is not None:
        why.save(output)
    show(as_json, why.to_dict() if as_json else None, "" if as_json else str(why))


def show_table(
    names: Iterable[str], rows: Iterable[Sequence[Any]], as_json: bool, output: Path | None
) -> None:
    """Print a table as CSV, or write it where ``-o`` says. JSON has an object for each row."""
    from zoglog.tables.table import column_names
    from zoglog.tables.writing import csv_blocks, write_table

    names = column_names(names)
    if output is not None:
        rows = list(rows)
        write_table(output, names, rows)
        note(f"Wrote {counted(len(rows), 'row')} to {output}.")
    if as_json:
        show(True, [dict(zip(names, map(json_value, row), strict=True)) for row in rows], "")
    elif output is None:
        for text in csv_blocks(names, rows):
            click.echo(text.replace("\r\n", "\n"), nl=False)


def show_beside(
    table: "Table", results: Mapping[str, Iterable[Any]], as_json: bool, output: Path | None
) -> None:
    """Show a table's own columns, as its file spells them, and then each column of `results`."""
    is_text = not as_json and (output is None or suffix(output) in (".csv", ".tsv"))
    table = table.as_written(used=is_text)
    rows = zip(*map(table.column, table.names), *results.values(), strict=True)
    show_table([*table.names, *results], rows, as_json, output)


def json_value(value: object) -> object:
    """Return a cell or an answer as JSON can hold it. What it cannot hold becomes Prolog text."""
    finite = isinstance(value, float) and math.isfinite(value)
    if value is None or finite or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)  # which is written with the same digits
    if isinstance(value, list):
        return [json_value(item) for item in value]
    if isinstance(value, dict):
        return {key: json_value(item) for key, item in value.items()}
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return term_text(value, operators=True)

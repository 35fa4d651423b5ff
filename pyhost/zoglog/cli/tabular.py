"""The options of every command that reads a table."""

import functools
from collections.abc import Callable
from typing import Any

import click

__all__ = ["table_options"]

# Each is stored under "table_" and the keyword of read_table, so no command's own name clashes.
_OPTIONS = [
    click.option("--sheet", "table_sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option(
        "--header/--no-header",
        "table_header",
        default=None,
        help="Whether the table's first row holds the names.  [default: detected]",
    ),
    click.option(
        "--header-row",
        "table_row",
        type=click.IntRange(min=1),
        metavar="N",
        help="The row that holds the names.",
    ),
    click.option(
        "--column-names", "table_names", metavar="A,B,...", help="Names for a table that has none."
    ),
    click.option(
        "--missing",
        "table_missing",
        multiple=True,
        metavar="TEXT",
        help="A cell that means missing. May be repeated.",
    ),
    click.option(
        "--text-column",
        "table_text",
        multiple=True,
        metavar="NAME",
        help="A column that stays text. May be repeated.",
    ),
    click.option(
        "--separator",
        "table_separator",
        metavar="CHAR",
        help=r"The character between cells (\t for a tab).  [default: detected]",
    ),
    click.option(
        "--decimal-mark",
        "table_decimal",
        type=click.Choice([".", ","]),
        help="How to read 1,234 and 1.234.",
    ),
    click.option(
        "--date-order",
        "table_dates",
        type=click.Choice(["dmy", "mdy"]),
        help="How to read 01/02/2024.",
    ),
]


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how to read a table.

    The command gets them as one argument, for ``read_table(path, **reading)``. It always has
    the keys ``sheet``, ``header`` and ``missing``, and the others only where they were given.
    """

    @functools.wraps(command)
    def run(*arguments: Any, **options: Any) -> Any:
        header, row, names = (options.pop(f"table_{key}") for key in ("header", "row", "names"))
        if names is not None and row is None and not header:
            header = [name.strip() for name in names.split(",")]
        elif names is not None or (row is not None and header is False):
            raise click.UsageError("Give one of --header, --header-row and --column-names.")
        reading = {
            "sheet": options.pop("table_sheet"),
            "header": row or header,
            "missing": list(options.pop("table_missing")) or None,
        }
        for key in ("text", "separator", "decimal", "dates"):
            if value := options.pop(f"table_{key}"):
                reading[key] = "\t" if value == r"\t" else value
        return command(*arguments, reading=reading, **options)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run

"""The options of every command that reads a table."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click

from zoglog.cli.common import pairs

__all__ = ["bins_options", "own_options", "table_options"]

# Each is stored under "table_" and the keyword of read_table, so no command's own name clashes.
_OPTIONS = [
    click.option("--sheet", "table_sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option(
        "--table-name",
        "table_table_name",
        metavar="NAME",
        help="The table of a SQLite or DuckDB file.",
    ),
    click.option("--sql-query", "table_query", metavar="SQL", help="Or the query for its rows."),
    click.option(
        "--keep-columns", "table_columns", metavar="A,B,...", help="Read only these, in this order."
    ),
    click.option(
        "--header/--no-header",
        "table_header",
        default=None,
        help="Whether the table's first row holds the names.  [default: as the file shows]",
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
        "--numeric-column",
        "table_numeric",
        multiple=True,
        metavar="NAME",
        help="A column in which every cell is a number. May be repeated.",
    ),
    click.option(
        "--encoding", "table_encoding", metavar="NAME", help="Of a text file.  [default: utf-8]"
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
        "--totals/--no-totals",
        "table_totals",
        default=None,
        help="Whether rows labelled as totals are totals, to be left out, or data.",
    ),
    click.option(
        "--date-order",
        "table_dates",
        type=click.Choice(["dmy", "mdy"]),
        help="How to read 01/02/2024.",
    ),
]

# The parameters by which commands name a table's columns. A row that has one is the header.
_NAMING = ("target", "targets", "attributes", "drop", "by")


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
        if (totals := options.pop("table_totals")) is not None:
            reading["totals"] = totals
        if columns := options.pop("table_columns"):
            reading["columns"] = [name.strip() for name in columns.split(",")]
        for key in (
            "table_name",
            "query",
            "text",
            "numeric",
            "encoding",
            "separator",
            "decimal",
            "dates",
        ):
            if value := options.pop(f"table_{key}"):
                reading[key] = "\t" if value == r"\t" else value
        if named := [name for key in _NAMING for name in _several(options.get(key))]:
            reading["expected"] = named
        return command(*arguments, reading=reading, **options)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def own_options(settings: Sequence[str], names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Return the keywords of `read_table` for each name, from settings like ``a.header=false``."""
    found: dict[str, dict[str, Any]] = {name: {} for name in names}
    for setting in settings:
        key, equals, text = setting.partition("=")
        name, _, option = key.rpartition(".")
        if not equals or name not in found:
            raise click.UsageError(
                f"--facts-option takes NAME.OPTION=VALUE, with a NAME of --facts; not {setting}."
            )
        value: Any = "\t" if text == r"\t" else text
        if option in ("header", "text") and text.lower() in ("true", "false"):
            value = text.lower() == "true"
        elif option == "header" and text.isdecimal():
            value = int(text)
        elif option in ("header", "columns", "missing", "text", "numeric"):
            value = [part.strip() for part in text.split(",")]
        found[name][option] = value
    return found


def _several(value: Any) -> Sequence[str]:
    return [value] if isinstance(value, str) else value or ()


def bins_options(default: int | None) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add ``--bins`` and ``--cuts``, and pass the command their meaning as ``bins``."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @click.option(
            "--bins",
            multiple=True,
            metavar="[COLUMN=]N",
            help="How many ranges measurements get, or auto; 0 keeps each value. May be repeated, "
            f"with columns.  [default: {'auto' if default is None else default}]",
        )
        @click.option(
            "--cuts", multiple=True, metavar="COLUMN=A,B,...", help="Where its ranges meet."
        )
        @functools.wraps(command)
        def run(bins: list[str], cuts: list[str], **options: Any) -> Any:
            return command(bins=_bins(bins, cuts) if bins or cuts else default, **options)

        return run

    return decorate


def _bins(counts: list[str], cuts: list[str]) -> Any:
    if len(counts) == 1 and not cuts and "=" not in counts[0]:
        return "auto" if counts[0].lower() == "auto" else click.INT(counts[0])
    return {name: click.INT(text) for name, text in pairs(counts, "COLUMN=N").items()} | {
        name: [click.FLOAT(cut) for cut in text.split(",")]
        for name, text in pairs(cuts, "COLUMN=A,B,...").items()
    }

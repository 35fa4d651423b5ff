"""The options of every command that opens a knowledge base."""

import functools
from collections.abc import Callable
from typing import Any

import click

from zoglog.cli.common import pairs
from zoglog.cli.tabular import own_options, table_options

__all__ = ["each_option", "outputs_option", "sql_option", "with_opener", "with_rules"]

each_option = click.option(
    "--each",
    metavar="TABLE",
    help="Run the goal for each row, whose columns bind the variables that they are named like.",
)

outputs_option = click.option(
    "--output-variable",
    "outputs",
    multiple=True,
    metavar="NAME",
    help="With --each, a variable that is a result though a column looks like it. May be repeated.",
)

sql_option = click.option(
    "--sql", is_flag=True, help="With --each, only print the SQL that would decide a large table."
)

_OPTIONS = [
    click.option(
        "--facts",
        multiple=True,
        metavar="NAME=TABLE",
        help="Add a table's rows as facts of NAME. May be repeated.",
    ),
    click.option(
        "--facts-option",
        "facts_options",
        multiple=True,
        metavar="NAME.OPTION=VALUE",
        help="How to read one of those tables alone, as in banned.header=false. May be repeated.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help="Stop with an error after this long.",
    ),
    click.option("--learned", metavar="FILE", help="Use the rules that `zoglog learn` saved."),
    click.option("--sandbox", is_flag=True, help="Refuse shell, file and network goals."),
    click.option("--memory-mb", type=int, metavar="N", help="The memory that a sandbox may use."),
]


def with_opener(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how to open a knowledge base, and the table options.

    The command gets the function `opened`, from files to a base, and `reading` as from
    `table_options`.
    """

    @table_options
    @functools.wraps(command)
    def run(
        facts: tuple[str, ...],
        facts_options: tuple[str, ...],
        learned: str | None,
        timeout: float | None,
        sandbox: bool,
        memory_mb: int | None,
        reading: dict[str, Any],
        **options: Any,
    ) -> Any:
        from zoglog.knowledge import KnowledgeBase

        tables = [next(iter(pairs([given], "NAME=TABLE").items())) for given in facts]
        own = own_options(facts_options, [name for name, _ in tables])

        def opened(*files: str) -> KnowledgeBase:
            kb = KnowledgeBase(*files, sandbox=sandbox, timeout=timeout, memory_mb=memory_mb)
            for name, table in tables:
                kb.add_facts(name, table, **reading | own[name])
            if learned is not None:
                kb.learned.load(learned)
            return kb

        return command(opened=opened, reading=reading, **options)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def with_rules(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add ``FILE...`` and the options of `with_opener`. The command gets the base as `kb`."""

    @click.argument("files", nargs=-1, metavar="FILE...")
    @with_opener
    @functools.wraps(command)
    def run(files: tuple[str, ...], opened: Callable[..., Any], **options: Any) -> Any:
        return command(kb=opened(*files), **options)

    return run

"""``zoglog cases``: estimates and votes from precedents, and the retrieval of similar cases."""

from pathlib import Path
from typing import Any

import click

from zoglog.cli.common import FILE, json_option, output_option, pairs
from zoglog.cli.estimating import add_estimator_commands
from zoglog.cli.output import finish, show_explanation
from zoglog.cli.tabular import table_options
from zoglog.errors import InputError
from zoglog.tables import read_table

__all__ = ["cases"]


@click.group()
def cases() -> None:
    """Estimate from precedents, classify by their vote (--method vote), and find similar cases."""


add_estimator_commands(
    cases,
    "zoglog.cases.kinds:CaseEstimator",
    {
        "precedents": "CaseRegressor",
        "vote": "CaseClassifier",
        "escbr": "ESCBR",
        "agents": "ESCBRAgents",
    },
)


@cases.command()
@click.argument("table", type=FILE)
@click.argument("values", nargs=-1, required=True, metavar="ATTRIBUTE=VALUE...")
@click.option("-k", type=click.IntRange(min=1), default=5, show_default=True, help="How many.")
@click.option("--target", "targets", multiple=True, metavar="COLUMN", help="A column to propose.")
@click.option("--combine", multiple=True, metavar="TARGET=mean|vote", help="How to propose it.")
@click.option("--weight", "weights", multiple=True, metavar="NAME=NUMBER", help="A weight.")
@click.option(
    "--similarity",
    "measures",
    multiple=True,
    metavar="NAME=MEASURE[:SCALE]",
    help="linear, gaussian, at_least, at_most, exact, words or spelling.",
)
@click.option(
    "--where", multiple=True, metavar="NAME=VALUE", help="Keep a value, or a range LOW..HIGH."
)
@table_options
@output_option
@json_option
def retrieve(
    table: Path,
    values: tuple[str, ...],
    k: int,
    targets: tuple[str, ...],
    combine: tuple[str, ...],
    weights: tuple[str, ...],
    measures: tuple[str, ...],
    where: tuple[str, ...],
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
) -> None:
    """Find the rows of TABLE that are most like the values given."""
    from zoglog.cases import CaseBase

    base = CaseBase(
        read_table(table, **reading),
        targets,
        similarity={name: _measure(text) for name, text in pairs(measures).items()},
        weights={name: _number(text) for name, text in pairs(weights).items()},
        combine=pairs(combine),
    )
    filters = {name: _condition(text) for name, text in pairs(where).items()}
    why = base.explain(pairs(values, "ATTRIBUTE=VALUE"), k, where=filters)
    show_explanation(why, as_json, output)
    finish(why)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"Expected a number, but got {text!r}.") from None


def _measure(text: str) -> str | tuple[str, float]:
    name, colon, scale = text.partition(":")
    return (name, _number(scale)) if colon else name


def _condition(text: str) -> str | tuple[str | None, str | None]:
    low, dots, high = text.partition("..")
    return (low or None, high or None) if dots else text

"""The options and the output that all commands share."""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from zoglog.errors import InputError
from zoglog.explanation import Explanation

__all__ = ["json_option", "output_option", "pairs", "seed_option", "show", "show_explanation"]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to this file. Its extension sets the format.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The random seed."
)


def pairs(texts: Iterable[str], shape: str = "NAME=VALUE") -> dict[str, str]:
    """Read options of the form ``NAME=VALUE``."""
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"Expected {shape}, but got {text!r}.")
        if found.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, as {found[name]!r} and as {value!r}.")
    return found


def show(as_json: bool, data: object, text: str) -> None:
    """Print a result: `data` as JSON, or else `text`."""
    click.echo(json.dumps(data, ensure_ascii=False, default=str) if as_json else text)


def show_explanation(why: Explanation, as_json: bool, output: Path | None = None) -> None:
    """Print an explanation, and save it too where ``-o`` names a file."""
    if output is not None:
        why.save(output)
    show(as_json, why.to_dict() if as_json else None, "" if as_json else str(why))

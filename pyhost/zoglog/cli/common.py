"""The options that all commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from zoglog.errors import InputError

__all__ = ["FILE", "json_option", "output_option", "pairs", "required_output", "seed_option"]

FILE = click.Path(dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_OUTPUT_HELP = "Write the result to this file. Its extension sets the format."
output_option = click.option("-o", "--output", type=FILE, help=_OUTPUT_HELP)
required_output = click.option("-o", "--output", type=FILE, required=True, help=_OUTPUT_HELP)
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

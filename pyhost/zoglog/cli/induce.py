"""``zoglog induce``."""

import re
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, seed_option
from zoglog.cli.output import finish, show
from zoglog.cli.rules import with_rules
from zoglog.files import read_text, write_text

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["induce"]

_COUNT = click.IntRange(min=1)
_SEAL = "% `zoglog induce` will not overwrite this file once you edit it. Checksum: "


@click.command()
@with_rules
@click.option("--positive", multiple=True, metavar="GOAL", help="An example that must hold.")
@click.option("--negative", multiple=True, metavar="GOAL", help="An example that must fail.")
@click.option("--goal", help="The goal to learn from a table, such as 'approved(Id)'.")
@click.option("--each", metavar="TABLE", help="That table. Its columns bind the goal's variables.")
@click.option("--label", metavar="COLUMN", help="The column that has the answer.")
@click.option("--value", help="The label that means yes, if the goal has no variable for it.")
@click.option("--use", multiple=True, metavar="PREDICATE", help="Use only these predicates.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A predicate or column not to use.")
@click.option("--max-rules", type=_COUNT, default=30, show_default=True, help="For each class.")
@click.option("--max-conditions", type=_COUNT, default=12, show_default=True, help="In one rule.")
@click.option("--holdout", default=0.2, show_default=True, help="The share to measure accuracy on.")
@seed_option
@click.option("-o", "--output", type=FILE, help="Save the rules to this Prolog file.")
@json_option
def induce(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    positive: tuple[str, ...],
    negative: tuple[str, ...],
    goal: str | None,
    each: str | None,
    label: str | None,
    use: tuple[str, ...],
    seed: int,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn rules from examples: by default, those of the files' pos/1 and neg/1.

    Examples, --use and --ignore may be repeated. At --timeout the best rules so far are printed.
    The status is 1 if none were found.
    """
    examples: tuple[Any, Any] = (positive or None, negative or None)
    if goal or each or label:
        from zoglog.tables import read_table

        if not (goal and each and label) or positive or negative:
            raise click.UsageError("--goal, --each and --label go together, in place of examples.")
        reading["expected"] = [*re.findall(r"\b[A-Z]\w*", goal), label]
        examples = goal, read_table(each, **reading, lazy=True)
    old = read_text(output) if output and output.is_file() else ""
    if old and old != _sealed(old.rpartition(_SEAL)[0]):
        raise click.UsageError(
            f"{output} is not a file of induced rules, or has been edited. Choose another name."
        )
    options["timeout"] = click.get_current_context().params["timeout"]
    theory = kb.induce(*examples, label=label, predicates=use or None, random_state=seed, **options)
    if output is not None and theory:
        write_text(output, _sealed(str(theory)))
    show(as_json, theory.to_dict(), str(theory).rstrip())
    finish(theory)


def _sealed(rules: str) -> str:
    return f"{rules}{_SEAL}{zlib.crc32(rules.encode()):08x}\n"

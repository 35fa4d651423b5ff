"""``zoglog derive``."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import json_option, output_option
from zoglog.cli.output import finish, json_value, show, show_explanation
from zoglog.cli.rules import with_rules
from zoglog.errors import InputError
from zoglog.terms import Term, term_text

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase
    from zoglog.knowledge.closure import Closure

__all__ = ["derive"]

_LIMIT = click.IntRange(min=1)


@click.command()
@click.option(
    "-p",
    "--predicate",
    "names",
    multiple=True,
    metavar="NAME",
    help="Derive only NAME, NAME/ARITY, or what a goal needs. May be repeated.",
)
@click.option("--count", is_flag=True, help="Print how many facts there are, and not the facts.")
@click.option("--trace", is_flag=True, help="Print the rule and bindings that derive each fact.")
@click.option("--why", metavar="GOAL", help="Print a proof of least height for a fact.")
@click.option("--columns", metavar="A,B", help="Name the columns of the table that -o writes.")
@click.option("--max-rounds", type=_LIMIT, help="Let a recursion that makes values go this deep.")
@click.option("--max-firings", type=_LIMIT, help="Let such recursions make this many values.")
@click.option(
    "--route",
    type=click.Choice(["auto", "prolog", "sql"]),
    help="Derive in Prolog, or by SQL wherever that is exact.",
)
@output_option
@json_option
@with_rules
def derive(
    kb: "KnowledgeBase",
    names: tuple[str, ...],
    count: bool,
    trace: bool,
    why: str | None,
    columns: str | None,
    output: Path | None,
    as_json: bool,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    """Run the rules forward, and print the facts that follow.

    With -o, one predicate's rows go to a table, or the proof of --why to a picture or page.
    """
    if count + trace + (why is not None) > 1 or (trace and output):
        raise InputError("Choose one of --count, --trace and --why. --trace takes no -o.")
    closure = kb.derive(*names, **{option: value for option, value in settings.items() if value})
    if why is not None:
        explanation = closure.why(why)
        show_explanation(explanation, as_json, output)
        finish(explanation.holds)
    counts = {name: closure.count(name) for name in _chosen(closure, names)}
    if output is not None:
        if len(counts) != 1:
            raise InputError(f"-o writes one predicate. Choose with -p: {', '.join(counts)}.")
        headings = [heading.strip() for heading in columns.split(",")] if columns else None
        closure.save(next(iter(counts)), output, headings)
    if count or output is not None:
        show(as_json, counts, "\n".join(f"{name}: {size:,}" for name, size in counts.items()))
    elif trace:
        _show_trace(closure, as_json)
    else:
        _show_facts(closure, list(counts), as_json)
    finish(any(counts.values()))


def _chosen(closure: "Closure", names: tuple[str, ...]) -> list[str]:
    found = dict.fromkeys(each for name in names for each in closure.predicates(name))
    return list(found or closure.counts())


def _show_trace(closure: "Closure", as_json: bool) -> None:
    firings = closure.trace()
    data = [each._asdict() | {"bindings": json_value(each.bindings)} for each in firings]
    show(as_json, data, "\n".join(map(str, firings)))


def _show_facts(closure: "Closure", indicators: list[str], as_json: bool) -> None:
    if as_json:
        show(True, {n: [json_value(list(row)) for row in closure.rows(n)] for n in indicators}, "")
        return
    for indicator in indicators:
        name = indicator.rpartition("/")[0]
        facts = (Term(name, *row) if row else name for row in closure.rows(indicator))
        click.echo("".join(f"{term_text(fact, operators=True)}.\n" for fact in facts), nl=False)

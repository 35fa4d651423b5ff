"""``zoglog ask``, ``why``, ``verify``, ``check`` and ``repl``."""

import sys
import warnings
from itertools import islice
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import json_option, output_option
from zoglog.cli.each import show_audit, show_sql
from zoglog.cli.output import finish, json_value, show, show_explanation, show_table
from zoglog.cli.rules import each_option, outputs_option, sql_option, with_rules
from zoglog.errors import VerificationError, ZoglogWarning
from zoglog.explanation import Explanation

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["ask", "check", "repl", "verify", "why"]


@click.command()
@with_rules
@click.argument("goal")
@each_option
@outputs_option
@sql_option
@click.option("--limit", type=click.IntRange(min=1), help="Stop after this many answers.")
@click.option("--count", is_flag=True, help="Print only the number of answers.")
@output_option
@json_option
def ask(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goal: str,
    each: str | None,
    outputs: tuple[str, ...],
    sql: bool,
    limit: int | None,
    count: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Print the answers to GOAL."""
    if sql:
        show_sql(kb, goal, each, as_json, outputs=outputs, **reading)
    if each is not None:
        if limit or count:
            raise click.UsageError("--each takes neither --limit nor --count.")
        show_audit(kb.audit(goal, each, reasons=False, outputs=outputs, **reading), output, as_json)
    if count and not limit:
        found = kb.count(goal)
        show(as_json, found, str(found))
        finish(found)
    answers = kb.ask(goal)
    if not limit:
        length_hint(answers)  # says that every answer is wanted
    chosen = islice(answers, limit) if limit else answers
    if not (count or output or as_json):
        found = 0
        for answer in chosen:
            sys.stdout.write(f"{answer}\n")
            found += 1
        sys.stdout.write("" if found else "false\n")
        finish(found)
    rows = list(chosen)
    if output is not None:
        cells = [tuple(row.values()) or (True,) for row in rows]
        show_table(answers.names or ["holds"], cells, False, output)
    if count:
        show(as_json, len(rows), str(len(rows)))
    elif as_json:
        show(as_json, json_value(rows), "")
    finish(rows)


@click.command()
@with_rules
@click.argument("goal")
@each_option
@outputs_option
@click.option("--brief", is_flag=True, help="Show only what decided, in the templates' words.")
@sql_option
@output_option
@json_option
def why(
    kb: "KnowledgeBase",
    reading: dict[str, Any],
    goal: str,
    each: str | None,
    outputs: tuple[str, ...],
    brief: bool,
    sql: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Show why GOAL holds, or why it does not.

    -o saves that as .svg, .png, .html, .json or .dot. With --each, it saves a table of
    reasons, or a report in .html.
    """
    if sql:
        show_sql(kb, goal, each, as_json, reasons=True, outputs=outputs, **reading)
    if each is not None:
        show_audit(kb.audit(goal, each, outputs=outputs, **reading), output, as_json)
    explanation = kb.why(goal)
    show_explanation(explanation.brief() if brief else explanation, as_json, output)
    finish(explanation.holds)


@click.command()
@with_rules
@click.argument("proof")
@click.option("--trust-effects", is_flag=True, help="Accept the steps that rest on a side effect.")
@json_option
def verify(
    kb: "KnowledgeBase", reading: dict[str, Any], proof: str, trust_effects: bool, as_json: bool
) -> None:
    """Check that PROOF, saved by `why -o proof.json`, still follows."""
    try:
        with warnings.catch_warnings(record=True, action="always", category=ZoglogWarning) as said:
            kb.verify(Explanation.read(proof), trust_effects=trust_effects)
    except VerificationError as error:
        show(as_json, {"verified": False, "reason": str(error)}, str(error))
        finish(False)
    changes = [line for warning in said for line in str(warning.message).splitlines()]
    result = {"verified": True, "changes": changes} if changes else {"verified": True}
    show(as_json, result, "\n".join(["The proof is right.", *changes]))


@click.command()
@click.option("--derive", is_flag=True, help="Also find the clauses that `derive` would refuse.")
@click.option("-p", "--predicate", "names", multiple=True, metavar="NAME", help="As for `derive`.")
@with_rules
@json_option
def check(
    kb: "KnowledgeBase",
    derive: bool,
    names: tuple[str, ...],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Find undefined predicates, singleton variables and left recursion."""
    problems = kb.check(derive=names or derive)
    text = "\n".join(map(str, problems)) or "No problems found."
    show(as_json, [problem._asdict() for problem in problems], text)
    finish(not problems)


@click.command()
@with_rules
def repl(kb: "KnowledgeBase", reading: dict[str, Any]) -> None:
    """Open SWI-Prolog's top level, with why/1 loaded."""
    kb.repl()

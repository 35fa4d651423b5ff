"""``zoglog cnf`` and ``zoglog prove``."""

import os
from pathlib import Path

import click

from zoglog.cli.common import FILE, json_option, output_option
from zoglog.cli.output import ERROR, finish, note, show

__all__ = ["cnf", "prove"]


def _file_or_formula(argument: str) -> Path | str:
    # Path.exists raises on text that is too long to be a file's name.
    is_file = os.path.exists(argument) and not os.path.isdir(argument)  # noqa: PTH110, PTH112
    return Path(argument) if is_file else argument


@click.command()
@click.argument("formulas", metavar="FORMULA...", nargs=-1, required=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "tptp", "dimacs"], case_sensitive=False),
    help="How to write the clauses.  [default: text, with each step]",
)
@click.option(
    "--definitional/--no-definitional",
    default=None,
    help="Name subformulas, to keep the clauses few.  [default: where needed]",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Stop with an error after this long.",
)
@output_option
@json_option
def cnf(
    formulas: tuple[str, ...],
    form: str | None,
    definitional: bool | None,
    timeout: float | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Put formulas, or a TPTP file, into clausal form, and show each step.

    \b
      zoglog cnf "forall x. man(x) -> exists y. mother(y, x)"
      zoglog cnf "p <-> (q | r)" -o out.cnf
    """
    from zoglog.logic import to_cnf

    result = to_cnf(map(_file_or_formula, formulas), definitional=definitional, timeout=timeout)
    if output is not None:
        result.save(output, form)
    if as_json or output is None:
        show(as_json, result.to_dict(), result.to_text(form or "text").rstrip("\n"))


@click.command()
@click.argument("problem")
@click.option(
    "--given",
    multiple=True,
    metavar="FORMULA",
    help="A premise, or a TPTP file of them, for a PROBLEM that is a formula. May be repeated.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="Stop after this long.",
)
@click.option("--quiet", "-q", is_flag=True, help="Leave out the refutation or the model.")
@click.option("--verify", "saved", type=FILE, help="Do not search: check this saved refutation.")
@output_option
@json_option
def prove(
    problem: str,
    given: tuple[str, ...],
    timeout: float,
    quiet: bool,
    saved: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Prove a TPTP problem or a formula, or find a counter-model.

    The exit status is 0 for Theorem and Unsatisfiable, 1 for CounterSatisfiable and Satisfiable,
    and 2 for Timeout, GaveUp and errors. -o saves the refutation.

    \b
      zoglog prove problem.p --timeout 5
      zoglog prove "exists x. mortal(x)" --given "man(x) -> mortal(x)" --given "man(zog)"
    """
    from zoglog import logic

    premises, goal = list(map(_file_or_formula, given)), _file_or_formula(problem)
    statement = (premises, goal) if given else (goal, None)
    if saved is not None:
        holds = logic.verify_refutation(saved, *statement)
        show(as_json, {"verified": holds}, "Every step of the refutation follows.")
        return
    verdict = logic.prove(*statement, timeout=timeout)
    show(as_json, as_json and verdict.to_dict(), verdict.summary if quiet else str(verdict))
    if output is not None:
        if verdict.proof is None:
            note(f"There is no refutation to write to {output}.")
        else:
            verdict.proof.save(output)
    if not verdict.decided:
        raise SystemExit(ERROR)
    finish(verdict)

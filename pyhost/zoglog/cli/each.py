"""``--each``: a table goes in, and comes out with a result on each row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from zoglog.cli.output import check_output, finish, note, show_beside
from zoglog.knowledge import KnowledgeBase
from zoglog.knowledge.batching import run_rows
from zoglog.knowledge.bindings import Bindings

__all__ = ["run_each"]


def run_each(
    kb: KnowledgeBase,
    goal: str,
    path: str,
    outputs: Sequence[str],
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
    *,
    explain: bool,
) -> NoReturn:
    """Show each row with its first answer and, to `explain` it, its reason."""
    program = kb._program
    bound = Bindings(program.session, goal, path, outputs, reading)
    check_output(output, path, bound.table)
    answers, whys = run_rows(program, bound, 1, "return", False if explain else None, None)
    holds = [None if isinstance(each, Exception) else each is not None for each in answers]
    columns: list[Sequence[Any]] = [holds]
    for name in bound.free:
        columns.append([each[name] if isinstance(each, dict) else None for each in answers])
    if explain:
        columns.append([f"error: {w}" if isinstance(w, Exception) else w.reason for w in whys])
    names = ["holds", *bound.free, *["reason"] * explain]
    show_beside(bound.table, dict(zip(names, columns, strict=True)), as_json, output)
    if output is not None:
        note(f"The goal holds for {holds.count(True):,} of {len(holds):,} rows.")
    finish(True, [each for each in answers if isinstance(each, Exception)])

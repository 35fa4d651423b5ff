"""Deciding rows by the SQL that ``prolog/zoglog/sql/decisions.pl`` writes."""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoglog.errors import InputError, PrologError
from zoglog.explanation.wording import one_line
from zoglog.knowledge.batching import Deadline
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.groups import Group
from zoglog.knowledge.program import Program
from zoglog.knowledge.shapes import Cells
from zoglog.knowledge.sql_reasons import Wordings
from zoglog.knowledge.sql_tables import SqlTables
from zoglog.progress import log
from zoglog.sentences import listed
from zoglog.tables.workspace import SqlError, Workspace

__all__ = ["decided", "routes", "sql_text"]

_FACTS_FOR_A_ROW = 30
_OBSTACLES = {
    "tabled": "Prolog: it is tabled",
    "recursive": "SQL, but Prolog for the rows in which it recurses more than a few levels",
    "wide": "Prolog: a call would match too many facts or clauses",
    "primitive": "Prolog: it has no plain clauses",
}
_jobs = count()


class Plan(NamedTuple):
    """What ``decision_plan/6`` gives, and the tables that it reads."""

    parts: dict[str, Any]
    tables: SqlTables
    is_exact: bool


class _TooDearError(Exception):
    """It would take longer to bring a predicate's facts to SQL than to decide the rows."""


def planned(
    program: Program, bound: Bindings, reasons: bool, timeout: float | None, must_pay: bool = True
) -> Plan:
    """Return the plan for these rows."""
    tables, rows = SqlTables(program), len(bound.table)
    tables.add(
        f"the rows of {', '.join(bound.parameters)}",
        rows,
        list(map(bound.table.stored, bound.columns.values())),
    )

    def answer(question: str, *about: Any) -> object:
        if question == "table":
            table = tables.columns(about)
            if must_pay and table.count > _FACTS_FOR_A_ROW * rows * (
                10 if program.held.waiting else 1
            ):
                raise _TooDearError(f"{table.name} has far more rows than are decided")
            return [len(tables.tables) - 1, table.count]
        if question == "same":
            return tables.are_same(*about)
        if question == "key":
            return tables.tables[about[0]].key(about[1])
        column = tables.tables[about[0]][about[1] - 1]
        return [column.kinds, column.low, column.high, column.scale]

    program.session.functions[job := f"sql {next(_jobs)}"] = answer
    try:
        given = (bound.goal, bound.parameters, rows, reasons, job)
        parts = program.call("host/api/sql", "sql_plan", *given, timeout=timeout)
    except _TooDearError as error:
        parts = {"refused": str(error)}
    except PrologError as error:
        parts = {"refused": f"the rules could not be unfolded: {error}"}
    finally:
        del program.session.functions[job]
    return Plan(parts, tables, program.call("program/decimals", "exact_base"))


def decided(
    program: Program, bound: Bindings, reasons: bool, timeout: float | None, must_pay: bool = True
) -> list[Group]:
    """Return groups with the rows that SQL can be trusted with."""
    deadline, left = None if timeout is None else time.monotonic() + timeout, Deadline(timeout)
    plan = planned(program, bound, reasons, timeout, must_pay)
    if "refused" in plan.parts:
        log.debug("Prolog decides all the rows: %s.", plan.parts["refused"])
        return []
    if any("missing" in plan.tables.tables[0][at].kinds for at in range(len(bound.parameters))):
        program.call("program/none", "refuse_none")
    try:
        result = _result(plan, deadline, program.session.memory_mb)
    except SqlError as error:
        log.debug("Prolog decides all the rows, since DuckDB could not: %s", error)
        return []
    groups = list(_groups(plan, Wordings(program, left), *result))
    log.debug("SQL decided %d of %d rows.", sum(len(g.rows) for g in groups), len(bound.table))
    return groups


def routes(program: Program, bound: Bindings, timeout: float | None) -> dict[str, str]:
    """Say how the goal, and each predicate that it reaches, would be decided for many rows."""
    parts = planned(program, bound, False, timeout, must_pay=False).parts
    found = {bound.goal: f"Prolog: {parts['refused']}" if "refused" in parts else "SQL"}
    for name, arity, obstacles in parts.get("routes", ()):
        calls = [
            f"{each.args[0].args[0]}/{each.args[0].args[1]}"
            for each in obstacles
            if type(each) is not str
        ]
        own = [_OBSTACLES[each] for each in obstacles if type(each) is str]
        reached = [f"SQL, but Prolog for the rows that reach {listed(calls)}"] if calls else []
        found[f"{name}/{arity}"] = "; ".join(reached + own) or "SQL"
    return found


def sql_text(program: Program, bound: Bindings, reasons: bool, timeout: float | None) -> str:
    """Return the statements for these rows, after comments that say what their names stand for."""
    parts, tables, _ = planned(program, bound, reasons, timeout, must_pay=False)
    if "refused" in parts:
        raise InputError(f"There is no SQL for {bound.goal}: {parts['refused']}.")
    notes = [f"t{number} is {table.name}" for number, table in enumerate(tables.tables)]
    notes += [
        f"$s{number} is the code of {atom!r}" for number, atom in enumerate(parts["symbols"], 1)
    ]
    statements = [f"{text};" for text in (*parts["statements"], parts["query"])]
    return "\n".join([*(f"-- {one_line(note)}" for note in notes), *statements])


def _result(plan: Plan, deadline: float | None, memory_mb: int | None) -> list[NDArray[Any]]:
    with Workspace(deadline, memory_mb, plan.tables.symbols) as workspace:
        plan.tables.share(workspace)
        for statement in plan.parts["statements"]:
            workspace.run(statement, plan.parts["symbols"])
        return [
            np.ma.filled(column, 0)
            for column in workspace.fetch(plan.parts["query"], plan.parts["symbols"])
        ]


def _groups(
    plan: Plan, wordings: Wordings, rows: NDArray[Any], cases: NDArray[Any], *columns: NDArray[Any]
) -> Iterator[Group]:
    places = np.empty(len(rows), np.int32)
    places[rows] = np.arange(len(rows), dtype=np.int32)
    cases = cases[places].clip(0)
    order = np.argsort(cases, kind="stable").astype(np.int32)
    ends = np.cumsum(np.bincount(cases, minlength=len(plan.parts["cases"]) + 1))
    for (holds, answer, reason), start, end in zip(
        plan.parts["cases"], ends, ends[1:], strict=False
    ):
        if start < end:
            own: Any = order[start:end]
            cells = Cells(columns, places[own], plan.tables.symbols, plan.is_exact)
            sorts = wordings.sorts(cells, *reason) if reason else [(slice(None), "", ("",), [])]
            for some, kind, wording, slots in sorts:
                outputs = list(map(cells.take(some).values, answer))
                yield Group(kind, holds, wording, own[some], slots, outputs)

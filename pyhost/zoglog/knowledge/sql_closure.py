"""Deriving a closure by the script that ``prolog/zoglog/sql/scripts.pl`` writes."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoglog.knowledge.closure import Predicate
from zoglog.knowledge.program import Program
from zoglog.knowledge.shapes import Cells
from zoglog.knowledge.sql_tables import SqlTables
from zoglog.progress import Progress, log
from zoglog.tables.coding import KINDS, Coded, Symbols
from zoglog.tables.indexed import IndexedRows
from zoglog.tables.workspace import SqlError, Workspace
from zoglog.terms import Term

__all__ = ["SqlClosure", "sql_closure"]

_API = "host/api/closure_sql"
_FREE_ROUNDS = 100
_FACTS_FOR_A_ROUND = 200  # Prolog finds about so many while DuckDB plans a round's statements
_DENSE = 32  # with one in so many pairs of values, Prolog's masks are full enough to be quicker
_FEW_PAIRS = 200_000
_jobs = count()

_Fetch = Callable[[str], list[NDArray[Any]]]


class _Column(NamedTuple):
    numbers: NDArray[Any]
    tags: NDArray[Any] | None
    kinds: list[str]
    scale: int


class _Table(NamedTuple):
    columns: list[_Column]
    size: int


class SqlClosure:
    """The facts that SQL derived, as numbers.

    Attributes:
        predicates: Those that it has.
        derived: The number of the facts of those that have rules.
        rests_on: The predicates whose clauses it read. `stamp` is what ``closure_stamp/3`` gave.
    """

    def __init__(
        self, plan: list[Any], tables: list[_Table], symbols: Symbols, is_exact: bool
    ) -> None:
        _, _, results, self.rests_on, self.stamp = plan
        self.predicates = [Predicate(*each[:3]) for each in results]
        self.derived = sum(t.size for t, each in zip(tables, results, strict=True) if each[2])
        self._tables, self._symbols, self._is_exact = tables, symbols, is_exact

    def size(self, index: int) -> int:
        """Return the number of a predicate's facts. Given ones may have been repeated."""
        table, predicate = self._tables[index], self.predicates[index]
        if not (table.size and table.columns):
            return min(table.size, 1)
        return table.size if predicate.has_rules else len(self.rows(index))

    def rows(self, index: int) -> IndexedRows:
        """Return the facts of a predicate that has some, and has arguments."""
        values, ranks = zip(*map(self._ranked, self._tables[index].columns), strict=True)
        return IndexedRows(values, [ranks])

    def _ranked(self, column: _Column) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return values in the standard order of terms, and each cell's place among them."""
        numbers, tags, kinds, scale = column
        if kinds == ["atom"]:
            return self._atoms(numbers)
        if tags is None:
            tags = np.full(len(numbers), KINDS.index(kinds[0]), np.int8)
        values: list[Any] = []
        ranks = np.empty(len(numbers), np.int64)
        for group in (("exact", "float"), ("atom",), ("missing",), ("date",)):
            if set(group).isdisjoint(kinds):
                continue
            if len(rows := np.flatnonzero(np.isin(KINDS, group).take(tags))):
                own, places = self._group(group[0], numbers[rows], tags[rows], scale)
                ranks[rows] = len(values) + places
                values.extend(own)
        return np.fromiter(values, object, len(values)), ranks

    def _group(
        self, kind: str, numbers: NDArray[Any], tags: NDArray[Any], scale: int
    ) -> tuple[Iterable[Any], NDArray[Any]]:
        if kind == "atom":
            return self._atoms(numbers.astype(np.intp))
        if kind == "missing":
            sources, places = self._atoms(numbers.astype(np.intp))
            return [None] * len(sources), places
        distinct, places = np.unique(numbers, return_inverse=True)
        if kind == "date":
            days = distinct.astype(int).tolist()
            return [Term("date", d // 10000, d // 100 % 100, d % 100) for d in days], places
        keys, places = np.unique(2 * places + (tags == KINDS.index("exact")), return_inverse=True)
        columns = [distinct[keys // 2], keys % 2 == 0]  # 1.0 comes before 1
        cells = Cells(columns, np.arange(len(keys)), self._symbols, self._is_exact)
        return cells.values(["number", [0], scale, [1]]), places

    def _atoms(self, codes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the atoms that have these codes, in order, and the place there of each code."""
        places = np.zeros(len(self._symbols), np.int32)
        places[codes] = 1
        order = self._symbols.order(np.flatnonzero(places))
        places[order] = np.arange(len(order), dtype=np.int32)
        return self._symbols.atoms(order), places.take(codes)


def sql_closure(
    program: Program, wanted: list[object], max_rounds: int, insists: bool, timeout: float | None
) -> SqlClosure | None:
    """Return the closure, or None if Prolog must derive it or, unless one `insists`, is quicker."""
    deadline = None if timeout is None else time.monotonic() + timeout
    tables = SqlTables(program)

    def describe(*predicate: Any) -> list[Any]:
        table = tables.columns(predicate)
        columns = [table[place] for place in range(predicate[2])]
        for place, column in enumerate(columns):
            if "missing" in column.kinds:
                ask = partial(program.call, _API, "missing_places", list(predicate), place)
                table.arrays[f"v{place + 1}"] = _told_apart(column, ask, tables.symbols)
        return [f"t{len(tables.tables) - 1}", [[c.kinds, c.low, c.high, c.scale] for c in columns]]

    program.session.functions[job := f"closure {next(_jobs)}"] = describe
    try:
        plan = program.call(_API, "closure_plan", wanted, job, timeout=timeout)
    finally:
        del program.session.functions[job]
    if plan is None:
        log.debug("Prolog derives the closure: SQL cannot be trusted with these rules and values.")
        return None
    steps, symbols, results, *_ = plan
    try:
        with Workspace(deadline, program.session.memory_mb, tables.symbols) as workspace:
            for number, table in enumerate(tables.tables):
                if table.arrays:
                    workspace.add(f"t{number}", table.arrays)
            limits_pairs = not insists and any(kind == "pairs" for kind, _ in steps)
            max_pairs = _dense_size(tables) if limits_pairs else None
            _run(steps, lambda sql: workspace.fetch(sql, symbols), max_rounds, max_pairs)
            fetched = [_fetched(workspace, *each[3:]) for each in results]
    except SqlError as error:
        log.debug("Prolog derives the closure: %s", error)
        return None
    return SqlClosure(plan, fetched, tables.symbols, program.call("program/decimals", "exact_base"))


def _told_apart(
    column: Coded, places: Callable[[list[int]], list[str]], symbols: Symbols
) -> NDArray[Any]:
    """Return a column's numbers, with the code of its place for each missing cell."""
    values = column.values.astype(np.promote_types(column.values.dtype, np.int32))
    rows = np.arange(len(values))
    if column.tags is not None:
        rows = rows[column.tags == KINDS.index("missing")]
    values[rows] = symbols.codes(places(rows.tolist()))
    return values


def _dense_size(tables: SqlTables) -> int:
    """Return the number of pairs from which a relation over these tables' values is dense."""
    columns = (np.sort(each) for table in tables.tables for each in table.arrays.values())
    values = max((int(np.count_nonzero(np.diff(each))) for each in columns), default=0)
    return max(values**2 // _DENSE, _FEW_PAIRS, 4 * sum(table.count for table in tables.tables))


def _run(steps: list[Any], fetch: _Fetch, max_rounds: int, max_pairs: int | None) -> None:
    for kind, step in steps:
        if kind in ("repeat", "improve"):
            _repeat(step, fetch, max_rounds if kind == "improve" else None)
        elif kind == "pairs" and max_pairs:
            if fetch(f"{step} LIMIT {max_pairs}")[0][0] == max_pairs:
                raise SqlError("the recursion is dense.")
        elif kind != "doubt":
            fetch(step)
        elif len(fetch(f"{step} LIMIT 1")[0]):
            raise SqlError("a rule may raise an error, or reach a value that SQL does not have.")


def _repeat(updates: Sequence[Sequence[str]], fetch: _Fetch, max_rounds: int | None) -> None:
    progress, facts = Progress("Facts derived"), 0
    for round in count(1):
        before = facts
        for find, add in updates:
            if new := int(fetch(find)[0][0]):
                fetch(add)
                facts += new
        if facts == before:
            return
        if facts < (round - _FREE_ROUNDS) * _FACTS_FOR_A_ROUND:
            raise SqlError("the recursion takes many small rounds.")
        if round == max_rounds:
            raise SqlError("a best value may improve for ever.")
        progress.update(facts, f"in round {round:,}")


def _fetched(workspace: Workspace, name: str | None, columns: list[Any]) -> _Table:
    if name is None:
        return _Table([], 0)
    arrays = workspace.fetch(f"FROM {name}")
    size, remaining = len(arrays[0]), iter(arrays)
    return _Table(
        [
            _Column(next(remaining), next(remaining) if len(kinds) > 1 else None, kinds, scale)
            for kinds, scale in columns
        ],
        size,
    )

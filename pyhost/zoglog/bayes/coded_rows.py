"""Between tables and rows of codes: a column for each variable, with -1 for a missing cell."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.coded_net import UNOBSERVED, CodedNet
from zoglog.bayes.graph import Ints, make_node
from zoglog.bayes.states import States, state_text
from zoglog.errors import InputError, LimitError, ZoglogWarning, suggestion
from zoglog.tables import Table, read_table
from zoglog.tables.cells import GAPS
from zoglog.tables.columns import IndexedColumn, is_number_type
from zoglog.tables.table import folded

__all__ = [
    "column_variables",
    "decode_rows",
    "encode_rows",
    "read_findings",
    "require_complete",
    "require_rows",
]

MAX_STATES = 1000
_MAX_MEASUREMENTS = 30  # more distinct fractions than this are measurements, and not states


def read_findings(source: Any) -> Table:
    """Read a table for a known network. Cells stay text, so `1-2` or `01` names its state."""
    return read_table(source, text=True)


def require_rows(table: Table) -> Table:
    """Return a table to learn from, which cannot be empty."""
    if not (len(table) and table.names):
        raise InputError(f"{table.origin or 'The table'} has no rows to learn from.")
    return table


def require_complete(coded: CodedNet, table: Table, rows: Ints) -> Ints:
    """Return rows of codes in which nothing may be missing."""
    for row, variable in np.argwhere(rows < 0)[:1].tolist():
        raise InputError(
            f"{table.source(row)} has no {coded.names[variable]}, and must be complete."
        )
    return rows


def encode_rows(coded: CodedNet, table: Table, skip: str | None = None) -> Ints:
    """Return a row of codes for each row of a table. Columns that are no variable are ignored."""
    by_variable = np.full((len(coded.names), len(table)), UNOBSERVED, np.int32)
    for name, column in _columns(coded.names, table).items():
        if name != skip:
            index = coded.number[name]
            by_variable[index] = _codes(coded.states[index], table, *table.codes(column))
    return by_variable.T.astype(np.int64, order="C")


def _columns(variables: tuple[str, ...], table: Table) -> dict[str, str]:
    """Match variables to columns: exactly, or else whatever their letter case and spacing."""
    found = {name: name for name in set(table.names).intersection(variables)}
    absent = [name for name in variables if name not in found]
    for column in table.names:
        if column not in found:
            alike = [name for name in absent if folded(name) == folded(column)]
            if len(alike) == 1:
                found[alike[0]] = column
                absent.remove(alike[0])
    used = set(found.values())
    if len(table) and not found:
        raise InputError(
            f"No column of {table.origin or 'the table'} is a variable of the network. "
            f"Its columns are {', '.join(table.names[:8])}."
        )
    for column in table.names:
        if column not in used and (hint := suggestion(column, absent)):
            message = f"Column {column!r} is no variable, and is ignored.{hint}"
            warnings.warn(message, ZoglogWarning, stacklevel=5)
    return {name: found[name] for name in variables if name in found}


def _codes(
    states: States, table: Table, codes: NDArray[np.int32], levels: list[Any]
) -> NDArray[np.int32]:
    mapped = np.full(len(levels) + 1, UNOBSERVED, np.int32)
    for position, level in enumerate(levels):
        try:
            mapped[position] = states.index(level)
        except InputError as error:
            if not (isinstance(level, str) and level in GAPS):
                raise InputError(
                    f"{table.source(int((codes == position).argmax()))}: {error}"
                ) from None
    return mapped.take(codes)


def column_variables(table: Table) -> tuple[CodedNet, Ints]:
    """Return a network without arcs that has a variable for each column, and the rows' codes."""
    nodes, by_variable = [], np.empty((len(table.names), len(table)), np.int32)
    for index, column in enumerate(table.names):
        coded = table.codes(column)
        states = States(column, _sorted_states(column, coded[1]))
        nodes.append(make_node("chance", [states], None))
        by_variable[index] = _codes(states, table, *coded)
    return CodedNet(nodes), by_variable.T.astype(np.int64, order="C")


def _sorted_states(column: str, levels: list[Any]) -> list[Any]:
    if not levels:
        raise InputError(f"Column {column!r} is empty. Leave it out.")
    fractions = sum(isinstance(level, float) and not level.is_integer() for level in levels)
    if len(levels) > MAX_STATES or fractions > _MAX_MEASUREMENTS:
        raise LimitError(
            f"Column {column!r} has {len(levels):,} distinct values, too many for a discrete "
            "variable. Group them into ranges, or leave the column out."
        )
    for gap in sorted(GAPS.intersection(map(state_text, levels))):
        message = f"Column {column!r} holds {gap!r}, which is taken as a state. If it means "
        warnings.warn(
            message + "missing, say so with missing= or --missing.", ZoglogWarning, stacklevel=5
        )
    if all(is_number_type(type(level)) for level in levels):
        return sorted(int(v) if isinstance(v, float) and v.is_integer() else v for v in levels)
    plain: Iterable[Any] = (v if isinstance(v, bool) else state_text(v) for v in levels)
    return sorted({state_text(v): v for v in plain}.values(), key=state_text)


def decode_rows(coded: CodedNet, rows: NDArray[np.int32]) -> Table:
    """Return complete rows of codes as a table of states."""
    columns = []
    for states, codes in zip(coded.states, np.ascontiguousarray(rows.T), strict=True):
        used = np.flatnonzero(np.bincount(codes)).tolist()
        used.sort(key=lambda code, codes=codes: (codes == code).argmax())  # type: ignore[misc]
        place = np.zeros(len(states.values), np.int32)
        place[used] = np.arange(len(used))
        columns.append(IndexedColumn([states.values[code] for code in used], place.take(codes)))
    return Table(coded.names, columns, range(1, len(rows) + 1))

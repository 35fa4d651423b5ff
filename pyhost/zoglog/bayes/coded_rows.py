"""Between tables and rows of codes: a column for each variable, with -1 for a missing cell."""

import os
from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.graph import Graph, Ints
from zoglog.errors import InputError, suggestion, warn
from zoglog.sentences import abridged
from zoglog.tables import Table, read_table
from zoglog.tables.cells import GAPS
from zoglog.tables.columns import IndexedColumn
from zoglog.values import MISSING, folded

__all__ = [
    "decode_rows",
    "encode_rows",
    "matching_columns",
    "read_findings",
    "require_complete",
    "require_rows",
]


def read_findings(net: Graph, source: Any, **reading: Any) -> Table:
    """Read a table for a known network. Cells stay text, so `1-2` or `01` names its state.

    Measurements are read as numbers, in whichever way the file spells them.
    """
    reading |= {"text": True, "expected": net.variables, "lazy": True}
    table = read_table(source, **reading)
    ranged = {folded(node.name) for node in net.nodes if node.states.ranges}
    if ranged and isinstance(source, str | os.PathLike):
        reading["text"] = [name for name in table.names if folded(name) not in ranged]
        return read_table(source, **reading)
    return table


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


def encode_rows(coded: CodedNet, table: Table, skip: Container[str] = ()) -> Ints:
    """Return a row of codes for each row of a table. Columns that are no variable are ignored."""
    by_variable = np.full((len(coded.names), len(table)), MISSING, np.int32)
    for name, column in matching_columns(coded.names, table).items():
        if name not in skip:
            index = coded.number[name]
            by_variable[index] = coded.states[index].encode_column(
                table, column, strict=True, gaps=GAPS
            )
    return by_variable.T.astype(np.int64, order="C")


def matching_columns(variables: tuple[str, ...], table: Table) -> dict[str, str]:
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
            f"Its columns are {abridged(table.names)}."
        )
    for column in table.names:
        if column not in used and (hint := suggestion(column, absent)):
            message = f"Column {column!r} is no variable, and is ignored.{hint}"
            warn(message)
    return {name: found[name] for name in variables if name in found}


def decode_rows(coded: CodedNet, rows: NDArray[np.int32]) -> Table:
    """Return complete rows of codes as a table of states."""
    columns = []
    for states, codes in zip(coded.states, np.ascontiguousarray(rows.T), strict=True):
        used = np.flatnonzero(np.bincount(codes)).tolist()
        used.sort(key=lambda code, codes=codes: (codes == code).argmax())  # type: ignore[misc]
        place = np.zeros(len(states), np.int32)
        place[used] = np.arange(len(used))
        columns.append(IndexedColumn([states.values[code] for code in used], place.take(codes)))
    return Table(coded.names, columns, range(1, len(rows) + 1))

"""Makes a variable of each column of a table."""

from collections.abc import Iterable
from typing import Any

from zoglog.bayes.graph import Node, make_node
from zoglog.bayes.states import States
from zoglog.errors import InputError, LimitError, warn
from zoglog.estimators.features import refuse_stray_text
from zoglog.ranges import MAX_STATES, Bins, are_measurements, column_cuts, range_names
from zoglog.tables import Table
from zoglog.tables.cells import GAPS
from zoglog.tables.columns import is_number_type
from zoglog.values import is_missing, label

__all__ = ["column_variables"]


def column_variables(table: Table, bins: Bins, text: Iterable[str] = ()) -> list[Node]:
    """Return a node without parents for each column. Those in `text` may hold anything."""
    nodes, declared = [], set(map(table.name, text))
    for name, cuts in column_cuts(table, bins).items():
        if not cuts and name not in declared and _has_many_values(table, name):
            refuse_stray_text(table, name)
        states = range_names(cuts) if cuts else _sorted_states(name, table.codes(name)[1])
        nodes.append(make_node("chance", [States(name, states)], None))
    return nodes


def _has_many_values(table: Table, name: str) -> bool:
    return are_measurements(len(table.codes(name)[1]) - 1, len(table))


def _sorted_states(column: str, levels: list[Any]) -> list[Any]:
    if not (levels := [level for level in levels if not is_missing(level)]):
        raise InputError(f"Column {column!r} is empty. Leave it out.")
    if len(levels) > MAX_STATES:
        raise LimitError(
            f"Column {column!r} has {len(levels):,} distinct values, too many for a discrete "
            "variable. Group them, or leave the column out."
        )
    for gap in sorted(GAPS.intersection(map(label, levels))):
        message = f"Column {column!r} holds {gap!r}, which is taken as a state. If it means "
        warn(message + "missing, say so with missing= or --missing.")
    if all(is_number_type(type(level)) for level in levels):
        return sorted(int(v) if isinstance(v, float) and v.is_integer() else v for v in levels)
    plain = (v if isinstance(v, bool) else label(v) for v in levels)
    return sorted({label(v): v for v in plain}.values(), key=label)

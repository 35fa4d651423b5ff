"""Makes a variable of each column of a table."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from zoglog.arguments import number, whole
from zoglog.bayes.graph import Floats, Node, make_node
from zoglog.bayes.ranges import are_measurements, even_cuts, range_names
from zoglog.bayes.states import States
from zoglog.errors import InputError, LimitError, ZoglogWarning
from zoglog.tables import Table
from zoglog.tables.cells import GAPS
from zoglog.tables.columns import is_number_type
from zoglog.values import is_missing, label

__all__ = ["MAX_STATES", "Bins", "column_variables", "given_cuts", "usual_cuts"]

Bins = int | Mapping[str, int | Iterable[float]] | None
"""How many ranges measurements get, or for some columns that count or the cuts. 0 is none."""

MAX_STATES = 1000


def column_variables(table: Table, bins: Bins) -> list[Node]:
    """Return a node without parents for each column."""
    chosen: dict[str, Any] = {}
    count = None
    if isinstance(bins, Mapping):
        chosen = {table.name(name): wanted for name, wanted in bins.items()}
    elif bins is not None:
        count = whole("bins", bins, 0, MAX_STATES)
    nodes = []
    for name in table.names:
        if name in chosen:
            cuts = given_cuts(name, chosen[name], partial(_finite, table, name))
        else:
            cuts = _cuts(table, name, count)
        states = range_names(cuts) if cuts else _sorted_states(name, table.codes(name)[1])
        nodes.append(make_node("chance", [States(name, states)], None))
    return nodes


def _cuts(table: Table, name: str, count: int | None) -> list[float]:
    if count == 0 or not table.is_numeric(name):
        return []
    return usual_cuts(_finite(table, name), count)


def usual_cuts(numbers: Floats, count: int | None) -> list[float]:
    """Cut finite numbers if they are measurements. More rows can support more ranges."""
    if count == 0 or not are_measurements(len(np.unique(numbers)), len(numbers)):
        return []
    return even_cuts(numbers, max(count or int(math.log2(len(numbers)) / 2), 2))


def given_cuts(name: str, wanted: Any, numbers: Callable[[], Floats]) -> list[float]:
    """Return the cuts for a column's entry in `Bins`. `numbers` gives its finite ones."""
    if not isinstance(wanted, Iterable):
        count = whole(f"bins of {name}", wanted, 0, MAX_STATES)
        return even_cuts(numbers(), max(count, 2)) if count else []
    cuts = sorted({number(f"A cut of {name}", cut, -math.inf) for cut in wanted})
    return cuts if len(numbers()) else []


def _finite(table: Table, name: str) -> Floats:
    numbers = table.numbers(name)
    return numbers[np.isfinite(numbers)]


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
        warnings.warn(
            message + "missing, say so with missing= or --missing.", ZoglogWarning, stacklevel=5
        )
    if all(is_number_type(type(level)) for level in levels):
        return sorted(int(v) if isinstance(v, float) and v.is_integer() else v for v in levels)
    plain = (v if isinstance(v, bool) else label(v) for v in levels)
    return sorted({label(v): v for v in plain}.values(), key=label)

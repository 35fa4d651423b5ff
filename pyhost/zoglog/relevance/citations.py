"""How explanations of determinations cite the rows of a table."""

from collections.abc import Iterable
from typing import Any

from zoglog.explanation import Explanation
from zoglog.sentences import listed
from zoglog.tables import Table
from zoglog.terms import Term
from zoglog.values import json_cell


def described(cells: Iterable[tuple[str, Any]]) -> str:
    """Say which values some columns have."""
    return listed([f"{name} is {'missing' if value is None else value}" for name, value in cells])


def equations(cells: Iterable[tuple[str, Any]]) -> list[Term]:
    """Return cells as the Prolog list ``[Name=Value, ...]``."""
    return [Term("=", name, json_cell(value)) for name, value in cells]


def cited_row(table: Table, row: int) -> Explanation:
    """Return the step that cites a row of a table."""
    cells = [
        (name, json_cell(value)) for name, value in zip(table.names, table.row(row), strict=True)
    ]
    return Explanation(
        str(Term("row", table.row_numbers[row], equations(cells))),
        "fact",
        source=table.source(row),
        data=dict(cells),
        text=described(cells),
    )

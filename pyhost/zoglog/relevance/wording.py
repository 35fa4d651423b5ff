"""The phrases and the cited rows that explanations of determinations share."""

from collections.abc import Iterable, Sequence
from typing import Any

from zoglog.explanation import Explanation
from zoglog.tables import Table
from zoglog.terms import Term


def listed(words: Sequence[str]) -> str:
    """Join words as in a sentence.

    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Return a number with its noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    """Return a share as a percentage, which is 0% or 100% only when it is exactly so."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def described(cells: Iterable[tuple[str, Any]]) -> str:
    """Say which values some columns have."""
    return listed([f"{name} is {'missing' if value is None else value}" for name, value in cells])


def plain(value: Any) -> Any:
    """Return a cell as a value that both JSON and Prolog can hold."""
    if type(value).__module__ == "numpy":
        value = value.item()
    if isinstance(value, float) and value - value != 0:
        return None if value != value else str(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def equations(cells: Iterable[tuple[str, Any]]) -> list[Term]:
    """Return cells as the Prolog list ``[Name=Value, ...]``."""
    return [Term("=", name, plain(value)) for name, value in cells]


def cited_row(table: Table, row: int) -> Explanation:
    """Return the step that cites a row of a table."""
    cells = [(name, plain(value)) for name, value in zip(table.names, table.row(row), strict=True)]
    return Explanation(
        str(Term("row", table.row_numbers[row], equations(cells))),
        "fact",
        source=table.source(row),
        data=dict(cells),
        text=described(cells),
    )

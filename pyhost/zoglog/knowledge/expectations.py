"""A table of cases: the columns that bind a goal's variables, and those that give its results."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from zoglog.bridge import Session
from zoglog.errors import InputError
from zoglog.knowledge.bindings import Bindings
from zoglog.terms import term_text
from zoglog.values import label

__all__ = ["Expectations"]

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_Number = int | float | Decimal | Fraction


class Expectations:
    """What each row of a table expects of a goal.

    ``holds`` or ``expected`` says whether it holds, and ``expected_award`` gives a value to
    ``Award``. So does ``Award`` itself where an audit would have written it, after ``holds``.

    Attributes:
        bound: The other columns, as values of the goal's variables.
    """

    def __init__(self, session: Session, goal: str, source: Any, reading: Mapping[str, Any]):
        from zoglog.tables import read_table
        from zoglog.tables.table import squeezed

        variables = session.call("host/queries", "variable_names", session.root, goal)
        exact = session.call("program/decimals", "exact_base", session.root)
        known = [*variables, "holds", "expected"]
        table = read_table(source, **{"exact": exact, **reading, "expected": known, "lazy": True})
        columns = {squeezed(name): name for name in table.names}
        truth = next(
            (columns[n] for n in ("expectedholds", "expected", "holds") if n in columns), ""
        )
        self._truths = _truths(table, truth) if truth else None
        later = table.names[table.names.index(truth) + 1 :] if truth == "holds" else ()
        results = {}
        for variable in variables:
            if (column := columns.get(f"expected{squeezed(variable)}")) is not None:
                results[variable] = column
            elif variable in later and self._is_an_answer(table.column(variable)):
                results[variable] = variable
        if not (truth or results):
            raise InputError(
                f"{table.origin or 'The table'} has no expected results. Add a column holds, or "
                f"one like expected_{squeezed(variables[-1]) if variables else 'x'} for a variable."
            )
        self._values = {variable: table.column(column) for variable, column in results.items()}
        inputs = table.select([n for n in table.names if n != truth and n not in results.values()])
        self.bound = Bindings(session, goal, inputs, list(results))
        self._given = {name: table.column(column) for name, column in self.bound.columns.items()}

    def _is_an_answer(self, cells: list[Any]) -> bool:
        """Tell whether a column is empty wherever the goal is not to hold."""
        truths = self._truths or []
        return all(cell is None or holds for cell, holds in zip(cells, truths, strict=True))

    def name(self, row: int) -> str:
        """Return the goal, with a row's values."""
        values = (f"{name} = {_shown(cells[row])}" for name, cells in self._given.items())
        return f"{self.bound.goal} with {', '.join(values)}"

    def has_any(self, row: int) -> bool:
        """Tell whether a row expects anything."""
        return self._holds(row) is not None

    def _holds(self, row: int) -> bool | None:
        if self._truths is not None and self._truths[row] is not None:
            return self._truths[row]
        has_values = any(cells[row] is not None for cells in self._values.values())
        return has_values or (False if self._truths is None else None)

    def complaint(self, row: int, results: Mapping[str, Sequence[Any]]) -> str:
        """Say how a row's results differ from what it expects, if they do."""
        if (holds := results["holds"][row]) != self._holds(row):
            return "it should fail, but holds" if holds else "it should hold, but fails"
        return "; ".join(
            f"{name} should be {_shown(cells[row])}, but is {_shown(results[name][row])}"
            for name, cells in self._values.items()
            if holds and cells[row] is not None and not _matches(cells[row], results[name][row])
        )


def _truths(table: Any, column: str) -> list[bool | None]:
    cells = table.column(column)
    truths = [None if cell is None else _TRUTHS.get(label(cell).casefold()) for cell in cells]
    for row, (cell, truth) in enumerate(zip(cells, truths, strict=True)):
        if cell is not None and truth is None:
            raise InputError(
                f"{table.source(row)}, column {column!r}: {cell!r} is neither true nor false. "
                "A variable's value goes in a column like expected_award."
            )
    return truths


def _shown(value: Any) -> str:
    if value is None:
        return "missing"
    return value if isinstance(value, str) else term_text(value, operators=True)


def _matches(cell: Any, value: Any) -> bool:
    """Tell whether a cell gives a value. A float need agree only to 12 digits."""
    if isinstance(cell, _Number) and isinstance(value, _Number):
        is_rough = float in (type(cell), type(value))
        return math.isclose(cell, value, rel_tol=1e-12) if is_rough else cell == value
    if isinstance(value, str) or value is None:
        return _shown(value) in (label(cell), _shown(cell))
    return _shown(cell).replace(" ", "") in (
        text.replace(" ", "") for text in (_shown(value), str(value))
    )

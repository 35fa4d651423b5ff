"""The rows of a table as the values of a goal's variables."""

import re
from typing import TYPE_CHECKING, Any

from zoglog.bridge import Session
from zoglog.bridge.checks import check_nesting
from zoglog.errors import InputError

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = ["Bindings"]


class Bindings:
    """The rows of a table, as values of a goal's variables.

    A column binds the variable of its name, whatever the letter case, spaces and underscores.
    Other columns are passed over.

    Attributes:
        table: The table.
        parameters: The variables that it binds.
        rows: Their values.
    """

    def __init__(self, session: Session, goal: str, source: Any) -> None:
        from zoglog.tables import read_table

        check_nesting(goal, "The goal")
        self.table: Table = read_table(source)
        variables = session.call("host/queries", "variable_names", session.root, goal)
        columns = {_folded(name): name for name in self.table.names}
        bound = {
            variable: variable if variable in self.table.names else columns[_folded(variable)]
            for variable in variables
            if _folded(variable) in columns
        }
        if len(self.table) and not bound:
            raise InputError(
                f"No column is named like a variable of {goal}. "
                f"The columns are: {', '.join(self.table.names)}."
            )
        self.parameters = list(bound)
        self.rows = list(zip(*map(self.table.column, bound.values()), strict=True))


def _folded(name: str) -> str:
    return name if name.startswith("_") else re.sub(r"[\W_]", "", name).casefold()

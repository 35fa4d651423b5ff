"""The rows of a table as the values of a goal's variables."""

import copy
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from zoglog.bridge import Session
from zoglog.bridge.checks import check_nesting
from zoglog.bridge.wire import Rows
from zoglog.errors import InputError, suggestion
from zoglog.terms import missing_cell
from zoglog.values import label

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = ["Bindings"]

_KEY_WORDS = frozenset({"id", "key", "no", "nr", "num", "number", "code", "ref", "name"})
_OTHER_VALUE = frozenset(
    "old new last previous prior current expected actual true correct manual".split()  # noqa: SIM905
)
_PROBED_ROWS = 10


class Bindings:
    """The rows of a table, as values of a goal's variables.

    A column binds the variable of its name, whatever the letter case, spaces and underscores.
    Other columns are passed over, unread. A variable that was meant to have a column and has none
    would let a row hold on another's facts, so an unused column that looks like one is refused.

    Args:
        outputs: Variables that are known to be results, whatever the columns look like. None
            stands for all that have no column.
        reading: Options of `read_table`.

    Attributes:
        goal: The goal's text.
        table: The table.
        path: Its file, if it has one.
        columns: The column of each variable that it binds.
        parameters: Those variables.
        free: The other variables, less those that start with ``_``.
    """

    def __init__(
        self,
        session: Session,
        goal: str,
        source: Any,
        outputs: str | Iterable[str] | None = (),
        reading: Mapping[str, Any] | None = None,
    ) -> None:
        from zoglog.tables import read_table
        from zoglog.tables.table import squeezed

        check_nesting(goal, "The goal")
        self._session, self.goal = session, goal
        variables = session.call("host/queries", "variable_names", session.root, goal)
        is_checked = outputs is not None
        outputs = [outputs] if isinstance(outputs, str) else list(outputs or ())
        for name in outputs:
            if name not in variables:
                raise InputError(f"{goal} has no variable {name}.{suggestion(name, variables)}")
        exact = session.call("program/decimals", "exact_base", session.root)
        options = {"exact": exact, **(reading or {}), "expected": variables, "lazy": True}
        self.table: Table = read_table(source, **options)
        columns = {squeezed(name): name for name in self.table.names if not name.startswith("_")}
        bound = {
            variable: variable if variable in self.table.names else columns[squeezed(variable)]
            for variable in variables
            if variable not in outputs
            if variable in self.table.names
            or (not variable.startswith("_") and squeezed(variable) in columns)
        }
        if len(self.table) and not bound:
            raise InputError(
                f"No column is named like a variable of {goal}. "
                f"The columns are: {', '.join(self.table.names)}."
            )
        self.path = source if isinstance(source, str | os.PathLike) else None
        self.columns, self.parameters = bound, list(bound)
        self.free = [name for name in variables if name not in bound and name[0] != "_"]
        self._suspects = [
            (variable, column)
            for column in self.table.names
            if column not in bound.values() and _OTHER_VALUE.isdisjoint(_words(column))
            for variable in self.free
            if is_checked and variable not in outputs
        ]
        for variable, column in self._suspects:
            if _is_named_like(column, variable):
                raise self._refusal(variable, column, "is named like it")

    def values(self, rows: Sequence[int]) -> list[tuple[Any, ...]]:
        """Return the parameters' values in these rows, counted from 0."""
        return list(zip(*(map(cells.__getitem__, rows) for cells in self._cells), strict=True))

    def take(self, rows: Sequence[int]) -> Self:
        """Return the bindings of only these rows."""
        taken = copy.copy(self)
        taken.table = self.table.take(rows)
        vars(taken).pop("_cells", None)
        return taken

    def for_base(self, session: Session) -> Self:
        """Return the same bindings for another base, which may differ in having exact decimals."""
        other = type(self)(session, self.goal, self.table, None)
        other.columns, other.parameters, other.free = self.columns, self.parameters, self.free
        return other

    @cached_property
    def _cells(self) -> list[Sequence[Any]]:
        return list(map(self._values, self.columns.values()))

    def _values(self, column: str) -> Sequence[Any]:
        cells = self.table.column(column)
        if all(cell is not None for cell in cells):
            return cells
        self._session.call("program/none", "refuse_none", self._session.root)
        origin = self.table.origin or "the table"
        return [
            missing_cell(f"{origin} row {number}, column {column}") if cell is None else cell
            for number, cell in zip(self.table.row_numbers, cells, strict=True)
        ]

    @property
    def has_suspects(self) -> bool:
        """Whether `check_answers` has anything to check."""
        return bool(self._suspects)

    def check_answers(
        self, holds: Sequence[Any], outputs: Mapping[str, Sequence[Any]], timeout: float | None
    ) -> None:
        """Refuse the rows' answers if an unused column has the values of a free variable."""
        held = [row for row, truth in enumerate(holds) if truth]
        written = self.table.as_written()
        later: dict[int, list[Any]] | None = None
        firsts = {name: {row: outputs[name][row] for row in held} for name in self.free}
        kinds = {name: set(map(type, first.values())) for name, first in firsts.items()}
        for variable, column in self._suspects:
            if not (held and kinds[variable] <= {str, int}):
                continue
            if kinds[variable] == {str} and written.is_numeric(column):
                continue
            first, cells = firsts[variable], written.column(column)
            is_related = _words(variable) <= _words(column)
            if not (_are_keys(cells) and (is_related or self._tells_rows_apart(cells))):
                continue
            if all(str(value) == label(cells[row]) for row, value in first.items()):
                continue
            later = self._all_answers(held[:_PROBED_ROWS], timeout) if later is None else later
            at = self.free.index(variable)
            others = {row: [values[at] for values in found] for row, found in later.items()}
            if _has_values(list(map(label, cells)), first, others, is_related):
                raise self._refusal(variable, column, "has its values")

    def _tells_rows_apart(self, cells: Sequence[Any]) -> bool:
        """Tell whether a column is a key: alone, or with bound columns that are far from one."""
        if 2 * len(set(cells)) > len(cells):
            return True
        bound = list(map(repr, self.values(range(len(cells))[:1000])))
        is_key = len(set(zip(bound, cells, strict=False))) == len(bound)
        return is_key and 2 * len(set(bound)) <= len(bound)

    def _all_answers(self, rows: list[int], timeout: float | None) -> dict[int, list[Any]]:
        given = (self.goal, self.parameters, Rows(self.values(rows)))
        found = self._session.call(
            "host/api/batches", "some_answers", self._session.root, *given, timeout=timeout
        )
        return dict(zip(rows, found, strict=True))

    def _refusal(self, variable: str, column: str, likeness: str) -> InputError:
        from zoglog.tables.table import squeezed

        renamed = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", column))
        example = f", as in {renamed}" if squeezed(column)[:1].isalpha() else ""
        return InputError(
            f"No column of {self.table.origin or 'the table'} binds {variable} in {self.goal}, so "
            f"a row could hold with another's {variable}. The column {column!r} {likeness}. If "
            f"they are the same, name the variable after the column{example}. If {variable} is a "
            f"result, say so with outputs=[{variable!r}] (--output-variable {variable})."
        )


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def _is_named_like(column: str, variable: str) -> bool:
    """Tell whether names are alike as Id and applicant_id are, or Applicant and applicant_no."""
    ours, theirs = _words(variable), _words(column)
    if not (ours and theirs):
        return False
    fewer, more = sorted((ours, theirs), key=len)
    if fewer <= more:
        return fewer <= {"id", "key"} or more - fewer <= _KEY_WORDS
    one, other = (re.sub(r"[\W_]", "", name).casefold() for name in (column, variable))
    same_digits = re.findall(r"\d+", column) == re.findall(r"\d+", variable)
    return same_digits and SequenceMatcher(None, one, other).ratio() > 0.85


def _are_keys(cells: Sequence[Any]) -> bool:
    is_plain = all(issubclass(kind, str | int | None) for kind in set(map(type, cells)))
    return is_plain and not set(cells) <= {"yes", "no", "true", "false", True, False, None}


def _has_values(
    cells: list[str], first: dict[int, Any], others: dict[int, list[Any]], is_related: bool
) -> bool:
    """Tell whether a column has a variable's values, given its first and some other answers."""
    found = [*first.values(), *(value for values in others.values() for value in values)]
    if not set(cells).isdisjoint(str(v) for v in found if is_related or isinstance(v, str)):
        return True
    # Numbers often coincide, so there a row's own cell has to be among that row's answers.
    if any(cells[row] in map(str, values[1:]) for row, values in others.items()):
        return True
    owned = {value for row, value in first.items() if str(value) == cells[row]}
    return owned == set(first.values())

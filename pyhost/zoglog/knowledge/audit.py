"""A decision and its reason for each row of a table."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.files import PathLike, suffix
from zoglog.knowledge.groups import Group, gathered, plain_list
from zoglog.knowledge.kinds import Kind, effect, ranked, sentence
from zoglog.sentences import counted

if TYPE_CHECKING:
    from zoglog.tables import Table

__all__ = ["Audit", "Comparison", "Subject"]

_LISTED_KINDS = 20


class Subject(NamedTuple):
    """What was audited, and the ways to look at one of its rows again.

    Attributes:
        goal: The goal's text.
        table: The rows.
        columns: The column of each variable that has one.
        free: The answer's variables.
        path: The table's file, if it has one.
        why: Explains a row.
        rule: Gives the general rule of a row, if there is one.
        is_pure: Whether the goal may be run again unasked.
    """

    goal: str
    table: Table
    columns: Mapping[str, str]
    free: Sequence[str]
    path: PathLike | None
    why: Callable[[int], Explanation]
    rule: Callable[[int], str | None]
    is_pure: bool


class Comparison(NamedTuple):
    """What a diff adds: its rows in the old base, and counts of all rows and of lasting errors."""

    old: Audit
    compared: int
    undecided: int


class Audit:
    """The result of a goal for each row of a table, and the kinds of reason that they have.

    Attributes:
        goal: The goal's text.
        table: The rows.
        errors: The exception of each row that raised one, by the row, counted from 0.
        old: In the audit that `KnowledgeBase.diff` makes, the same rows in the old base.
    """

    def __init__(
        self,
        subject: Subject,
        groups: Sequence[Group],
        errors: dict[int, Exception],
        has_reasons: bool,
        comparison: Comparison | None = None,
    ) -> None:
        self.goal, self.table, self.errors = subject.goal, subject.table, errors
        self._comparison, self.old = comparison, None if comparison is None else comparison.old
        self._subject, self._groups, self._has_reasons = subject, groups, has_reasons

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Audit of {self.goal}: {counted(len(self), 'row')}>"

    def __str__(self) -> str:
        width = len(f"{len(self):,}")
        lines = [
            f"{kind.count:>{width},}  {kind.reason}{kind.effect and f' ({kind.effect})'}"
            for kind in self.kinds[:_LISTED_KINDS]
        ]
        if rest := self.kinds[_LISTED_KINDS:]:
            count = sum(kind.count for kind in rest)
            lines.append(f"{count:>{width},}  of {counted(len(rest), 'rarer kind')}")
        return "\n".join([self.headline, *lines])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    @property
    def headline(self) -> str:
        """One sentence with the counts."""
        if self._comparison is not None:
            _, compared, undecided = self._comparison
            both = f" Both bases raise an error for {undecided:,}." if undecided else ""
            return f"The result changes for {len(self):,} of {counted(compared, 'row')}.{both}"
        held = sum(len(group.rows) for group in self._groups if group.holds)
        raised = f" It raises an error for {len(self.errors):,}." if self.errors else ""
        return f"The goal holds for {held:,} of {counted(len(self), 'row')}.{raised}"

    @cached_property
    def kinds(self) -> list[Kind]:
        """The kinds of reason, the commonest first."""
        held = None if self.old is None else self.old.column("holds")
        return [
            Kind(
                number,
                groups[0].holds if len({group.holds for group in groups}) == 1 else None,
                sum(len(group.rows) for group in groups),
                sentence(groups, self.table, self._subject.columns),
                min(int(group.rows[0]) for group in groups),
                "" if held is None else effect(groups, held),
                self._subject.rule,
            )
            for number, groups in enumerate(self._ranked, 1)
        ]

    @cached_property
    def _ranked(self) -> list[list[Group]]:
        """The groups of each kind. In a diff, one cause may bring about any result."""
        return ranked(self._groups if self._has_reasons else (), self.old is None)

    def column(self, name: str) -> list[Any]:
        """Return one of the columns that `results` names, or else one of the table's own."""
        if name in self._results:
            return self._results[name](range(len(self)))
        if name in self.table.names:
            return self.table.as_written(used=False).column(name)
        names = ", ".join([*self.table.names, *self._results])
        raise InputError(f"This audit's columns are {names}; not {name!r}.")

    @property
    def results(self) -> list[str]:
        """The names of the columns that are added to the table's own."""
        return list(self._results)

    @cached_property
    def _results(self) -> dict[str, Callable[[range], list[Any]]]:
        numbers = {id(group): n for n, same in enumerate(self._ranked, 1) for group in same}
        values: dict[str, Callable[[Group, slice], Iterable[Any]]] = {
            "holds": lambda group, _: repeat(group.holds),
            **{name: partial(_outputs, at) for at, name in enumerate(self._subject.free)},
        }
        if self._has_reasons:
            values["kind"] = lambda group, _: repeat(numbers[id(group)])
            values["reason"] = Group.reasons
        before = {} if self.old is None else self.old._results
        return {f"old_{name}": column for name, column in before.items()} | {
            name: partial(gathered, self._groups, values=each) for name, each in values.items()
        }

    def rows(self, as_text: bool = False) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """Return the names of all the columns, and the rows, which are made as they are taken.

        The table's own cells are as its file spells them. Unless they are wanted `as_text`, the
        columns that the goal used have their values.
        """
        from zoglog.tables.indexed import ColumnRows
        from zoglog.tables.table import column_names

        table = self.table.as_written(used=as_text)
        own, added = list(map(table.stored, table.names)), list(self._results.values())
        return column_names([*table.names, *self._results]), ColumnRows(len(self), own, added)

    def frame(self) -> Any:
        """Return a pandas frame: the rows, with ``holds``, the answer, ``kind`` and ``reason``."""
        from zoglog.tables.table import column_names

        try:
            import pandas as pd  # type: ignore[import-untyped, unused-ignore]
        except ImportError:
            raise InputError("frame() needs pandas. Install it, or use rows() or save().") from None

        table = self.table.as_written(used=False)
        columns = [*map(table.column, table.names)]
        for name in self._results:
            values = self.column(name)
            is_partial = name in ("holds", "old_holds") and None in values
            columns.append(pd.array(values, dtype="boolean") if is_partial else values)  # type: ignore[arg-type, unused-ignore]
        names = column_names([*table.names, *self._results])
        return pd.DataFrame(dict(zip(names, columns, strict=True)))

    def reason(self, row: int) -> str:
        """Return the reason of a row, counted from 0."""
        if not self._has_reasons:
            raise InputError("This audit was made with reasons=False.")
        row = self._index(row)
        return str(gathered(self._groups, range(row, row + 1), Group.reasons)[0])

    def why(self, row: int) -> Explanation:
        """Explain a row, counted from 0, by running its goal again.

        Raises:
            ZoglogError: The row raised this error, or its result is no longer what was recorded.
        """
        row = self._index(row)
        if row in self.errors:
            raise self.errors[row]
        why = self._subject.why(row)
        is_worded = self._has_reasons and self.old is None
        if why.holds != self._group(row).holds or (is_worded and why.reason != self.reason(row)):
            raise InputError(
                f"{self.table.source(row)} no longer has the result that the audit recorded. "
                "Audit the table again."
            )
        return why

    def letter(self, row: int) -> Explanation | None:
        """Return `why`, unless the row raised an error or the goal may have side effects."""
        return self.why(row) if self._subject.is_pure and row not in self.errors else None

    def _group(self, row: int) -> Group:
        places = ((group, bisect_left(group.rows, row)) for group in self._groups)
        return next(group for group, at in places if row in group.rows[at : at + 1])

    def _index(self, row: int) -> int:
        if not (hasattr(row, "__index__") and -len(self) <= row < len(self)):
            raise InputError(f"The audit has {counted(len(self), 'row')}, and no row {row!r}.")
        return int(row) % len(self)

    def save(self, path: PathLike) -> None:
        """Write the rows in any format of `write_table`, or a report to a ``.html`` file.

        A workbook has a second sheet, with the kinds.
        """
        from zoglog.knowledge.audit_report import summary_sheet, write_report
        from zoglog.tables.writing import check_output, write_table

        if self._subject.path is not None:
            check_output(path, self._subject.path, self.table)
        if suffix(path) in (".html", ".htm"):
            examples = [self._example(kind) for kind in self.kinds]
            write_report(path, self.goal, self.headline, examples, self.old is not None)
            return
        sheets = {}
        if self._has_reasons and suffix(path) == ".xlsx":
            sheets["Summary"] = summary_sheet(
                list(map(self._example, self.kinds)), self.old is not None
            )
        write_table(path, *self.rows(suffix(path) in (".csv", ".tsv")), sheets=sheets)

    def _example(self, kind: Kind) -> Any:
        from zoglog.knowledge.audit_report import Example

        row = kind.example
        sides = [("", self)] if self.old is None else [("Before", self.old), ("After", self)]
        return Example(
            kind.number,
            kind.holds,
            kind.count,
            kind.reason,
            kind.effect,
            self.table.source(row),
            self.reason(row),
            lambda: kind.rule,
            [(title, partial(audit.letter, row)) for title, audit in sides],
        )


def _outputs(at: int, group: Group, part: slice) -> Sequence[Any]:
    return plain_list(group.outputs[at][part]) if group.outputs else ()

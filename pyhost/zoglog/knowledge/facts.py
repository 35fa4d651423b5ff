"""Tables on their way to becoming facts, or rows of bindings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from zoglog.bridge.wire import Rows
from zoglog.errors import InputError, suggestion, warn
from zoglog.knowledge.held import HeldTables
from zoglog.terms import Term

__all__ = ["LoadReport", "declared_table", "table_facts"]

_OPTIONS = (
    "columns", "sheet", "table_name", "query", "header", "expected", "missing", "text",
    "totals", "numeric", "encoding", "separator", "decimal", "dates", "exact",
)  # fmt: skip


class LoadReport(NamedTuple):
    """What `KnowledgeBase.add_facts` loaded. `missing` counts the missing cells of each column."""

    rows: int
    columns: tuple[str, ...]
    missing: dict[str, int]


def check_options(options: Iterable[str]) -> None:
    """Refuse what is not an option of `read_table`."""
    for name in options:
        if name not in _OPTIONS:
            hint = suggestion(name, _OPTIONS) or f" They are: {', '.join(_OPTIONS)}."
            raise InputError(f"{name!r} is not an option for reading a table.{hint}")


def table_facts(
    name: str, source: Any, options: Mapping[str, Any], held: HeldTables | None
) -> tuple[list[Any], LoadReport]:
    """Return a table as Prolog takes it, as ``program/tables.pl`` says, and its report."""
    from zoglog.tables import read_table

    check_options(options)
    table = read_table(source, **{"exact": False, **options})
    report = LoadReport(len(table), table.names, table.missing)
    label = table.origin or name
    if gaps := [f"{count:,} in {column}" for column, count in report.missing.items() if count]:
        message = f"{label} has missing cells, which missing/1 tests for: {', '.join(gaps)}."
        warn(message)
    numbers = table.row_numbers
    consecutive = len(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1
    cited = int(numbers[0]) if consecutive else list(map(int, numbers))
    rows = held.offer(table) if held is not None and consecutive else Rows(table.rows())
    return [label, list(table.names), bool(gaps), cited, rows], report


def declared_table(
    held: HeldTables | None, folder: str, file: object, options: object
) -> list[Any]:
    """Read the table of ``:- facts(Name, File, Options)``.

    If its header is not evident, return nothing, so that Prolog asks again with `expected`.
    """
    from zoglog.tables.layout import UnclearHeaderError

    if not isinstance(file, str):
        raise InputError(f"The table's file must be quoted, as in 'staff.csv'; not {file}.")
    if not isinstance(options, list):
        raise InputError("The options of `:- facts` are a list, such as [columns([name, age])].")
    found: dict[str, Any] = {}
    for option in options:
        match option:
            case Term("=", (name, value)) | Term(name, (value,)):
                truth = name in ("header", "text", "exact") and value in ("true", "false")
                found[name] = value == "true" if truth else value
            case _:
                raise InputError(f"{option} is not an option, such as columns([name, age]).")
    try:
        facts, _ = table_facts(
            file, Path(folder) / file, found, held if found.get("exact", True) else None
        )
    except UnclearHeaderError:
        if "expected" in found:
            raise
        return []
    if not facts[1]:
        raise InputError(f"{file} is empty, so the arity of its facts is not known.")
    return facts

"""Where a table starts and ends in a file or sheet, and how its parts become a `Table`."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from zoglog.errors import InputError, warn
from zoglog.sentences import abridged
from zoglog.tables.cells import ColumnReader, Spelling, unguarded
from zoglog.tables.columns import Column, LazyColumn
from zoglog.tables.headers import (
    Line,
    is_expected,
    is_header,
    is_value,
    later_header,
    names_over_values,
)
from zoglog.tables.options import Options
from zoglog.tables.raw import RawColumn
from zoglog.tables.table import Table, column_names, positions
from zoglog.tables.totals import total_rows
from zoglog.values import folded

SAMPLE = 1000
"""The number of rows that decide the layout."""

_MOST_TITLES = 30


class UnclearHeaderError(InputError):
    """Neither the file nor the call says whether the first row holds the names."""


class Layout(NamedTuple):
    """The header's cells if there is one, the last row before the data, and if titles are above."""

    header: Sequence[str] | None
    skipped: int
    has_titles: bool


def find_layout(lines: Sequence[Line], origin: str, options: Options) -> Layout:
    """Find the titles and the header among the first lines."""
    if not lines:
        raise InputError(f"{origin} is empty.")
    if not (options.header is None or isinstance(options.header, bool)):
        for line in lines:
            if line.number == options.header:
                return Layout(line.cells, line.number, line is not lines[0])
        raise InputError(f"{origin} row {options.header} is empty, so it cannot be the header.")
    start = _after_titles(lines, options)
    first = lines[start]
    named: bool | None
    if options.header is not None:
        named = bool(options.header)
    elif options.names is not None:
        named = list(map(folded, options.names)) == list(map(folded, first.cells))
        named = named or names_over_values(lines[start:], options)
    else:
        named = _is_header(lines[start:], options)
        if later := later_header(lines[start:], bool(named), options):
            raise InputError(
                f"{_quoted(later, origin)} may be the header, below notes or another table. "
                f"If so, give header={later.number} (--header-row {later.number}). If not, give "
                f"{'header=True (--header)' if named else 'header=False (--no-header)'}."
            )
        if named is None:
            raise UnclearHeaderError(
                f"{_quoted(first, origin)} may be the header or the first row of data. "
                "Say which: header=True (--header) or header=False (--no-header); "
                "in `:- facts`, header(true) or header(false)."
            )
    if start and not named:
        above = lines[start - 1]
        if above.number + 1 == first.number and re.fullmatch(r"[^#\s]+", "".join(above.cells)):
            return Layout(None, above.number - 1, start > 1)  # one word may be a short row
        warn(f"{origin} row {above.number} is taken as a title, and is left out.")
    return Layout(first.cells if named else None, first.number - (not named), start > 0)


def assemble(
    layout: Layout,
    columns: Sequence[RawColumn],
    row_numbers: Sequence[int],
    origin: str,
    separator: str | None,
    options: Options,
) -> Table:
    """Name and read the wanted columns. Empty ones without a name are margins, and dropped."""
    total = len(row_numbers)
    columns, row_numbers = _without(
        partial(_repeated_headers, layout.header or ()), columns, row_numbers, origin
    )
    columns, row_numbers = _without(
        partial(total_rows, options.totals, row_numbers), columns, row_numbers, origin
    )
    labels = [*(layout.header or ()), *[""] * len(columns)]
    kept = [i for i, column in enumerate(columns) if labels[i] or any(column.cells)]
    if layout.header is None and kept:
        # A gap between columns keeps its place, and so does every field of a text file.
        kept = list(range(0 if separator else kept[0], kept[-1] + 1))
    columns = [columns[i] for i in kept]
    given = options.given_names(len(kept), origin)
    names = column_names(given or [" ".join(unguarded(labels[i]).split()) for i in kept])
    every = range(len(names))
    wanted = every if options.columns is None else positions(options.columns, names, origin)
    declared, spelling = options.declared(names, origin), Spelling(columns, separator, options)
    source = Table((), (), row_numbers, origin).source

    def read(i: int) -> Column:
        reader = ColumnReader(columns[i], names[i], spelling, source, declared.get(names[i]))
        return LazyColumn(reader.read, reader.as_written) if options.lazy else reader.read()

    is_whole = bool(separator) and not (
        len(row_numbers) < total or layout.has_titles or len(wanted) < len(names)
    )
    return Table([names[i] for i in wanted], map(read, wanted), row_numbers, origin, is_whole)


def _without(
    find: Callable[[Sequence[RawColumn], Callable[[int], str]], list[int]],
    columns: Sequence[RawColumn],
    row_numbers: Sequence[int],
    origin: str,
) -> tuple[Sequence[RawColumn], Sequence[int]]:
    """Leave out the rows that `find` gives."""
    if not (rows := set(find(columns, Table((), (), row_numbers, origin).source))):
        return columns, row_numbers
    kept = [number for row, number in enumerate(row_numbers) if row not in rows]
    return [column.without(rows) for column in columns], kept


def _repeated_headers(
    header: Sequence[str], columns: Sequence[RawColumn], source: Callable[[int], str]
) -> list[int]:
    """Return the rows that repeat the header, as where files were joined or pages printed."""
    pairs = list(zip(header, columns, strict=False))
    if not pairs or not all(name in column.cells for name, column in pairs):
        return []
    rows = sorted(set.intersection(*(set(column.rows({name})) for name, column in pairs)))
    if rows and sum(map(bool, header)) == 1:
        warn(f"{source(rows[0])} is the same as the header. It may be data, so it is kept.")
        return []
    if rows:
        others = f" So are {len(rows) - 1:,} more." * (len(rows) > 1)
        warn(f"{source(rows[0])} repeats the header, and is left out.{others}")
    return rows


def _quoted(line: Line, origin: str) -> str:
    return f"{origin} row {line.number} ({abridged([cell[:30] for cell in line.cells])})"


def _is_header(lines: Sequence[Line], options: Options) -> bool | None:
    named = is_header(lines, options)
    return (is_expected(lines[0], options) or None) if named is None else named


def _after_titles(lines: Sequence[Line], options: Options) -> int:
    """Return the index of the first line that belongs to the table."""
    filled = [sum(map(bool, line.cells)) for line in lines[: 3 * _MOST_TITLES]]
    width = sorted(filled)[len(filled) * 3 // 4]
    top = range(min(len(lines), _MOST_TITLES))
    start = next((i for i in top if filled[i] > max(1, width // 2)), 0)
    if options.header is not False:
        # Fuller lines are titles only if they are set apart from what is plainly a header, and
        # at most one is as full as the table: two may be a table themselves.
        for i in [i for i in top[start:] if filled[i] >= width][:2]:
            is_words = not any(map(is_value, lines[i].cells))
            if not (i > start and is_words and _is_apart(lines[i - 1], lines[i])):
                continue
            if names_over_values(lines[i:], options):
                return i
            if _is_header(lines[i:], options) and _is_header(lines[start:], options) is None:
                return i
        if start and _is_header(lines[start:], options):
            return start
    # With no header below it, a sparse line is data, unless it is a lone text that stands apart.
    for i in reversed(range(start)):
        lone = filled[i] == 1 and lines[i].cells[0] and not is_value(lines[i].cells[0])
        if len(lines[i].cells) == 1 or (lone and _is_apart(lines[i], lines[i + 1])):
            return i + 1
    return 0


def _is_apart(above: Line, line: Line) -> bool:
    blank_between = line.number > above.number + 1
    return blank_between or len(above.cells) < len(line.cells) or above.cells[0].startswith("#")

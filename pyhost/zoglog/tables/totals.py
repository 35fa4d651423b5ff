"""The totals and closing notes in many a spreadsheet, which are not data."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from zoglog.errors import InputError, warn
from zoglog.sentences import abridged
from zoglog.tables.headers import is_value
from zoglog.tables.numerals import NUMERAL, amounts, parse_numbers, signed_amounts
from zoglog.tables.raw import RawColumn

_PLAIN = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)
_PART = re.compile(r"(?:.* )?sub[- ]?totals?(?:[: ].*)?", re.IGNORECASE)
_NAMED = re.compile(r"totals?:? .*|.* totals?:?", re.IGNORECASE)
_MOST_NOTES = 3
_LABEL_COLUMNS = 3


def total_rows(
    totals: bool | None,
    row_numbers: Sequence[int],
    columns: Sequence[RawColumn],
    source: Callable[[int], str],
) -> list[int]:
    """Return the rows, from 0, that are totals, or notes below the table.

    Raises:
        InputError: A row may be a total or data, and `totals` does not say which.
    """
    if totals is False or not columns or len(columns[0]) < 3:
        return []
    last = end = len(columns[0]) - 1
    while last > max(2, end - _MOST_NOTES) and _is_note(columns, last):
        last -= 1
    labels = _labels(columns, last)
    found = list(labels) if totals else _evident(labels, columns, last, source)
    notes = range(last + 1, end + 1)
    if last not in found:
        notes = _set_apart(notes, totals, row_numbers, columns, source)
    if not totals and found:
        others = f" So are the subtotals ({abridged([*map(source, found[:-1])])})." * (
            len(found) > 1
        )
        warn(f"{source(found[-1])} holds the totals of the rows above, and is left out.{others}")
    for row in notes:
        warn(f"{source(row)} is taken as a note below the table, and is left out.")
    return [*found, *notes]


def _set_apart(
    lone: range,
    totals: bool | None,
    row_numbers: Sequence[int],
    columns: Sequence[RawColumn],
    source: Callable[[int], str],
) -> range:
    """Return those of the last rows, of one cell each, that are a sentence below a blank row."""
    for row in lone:
        (text,) = _filled(columns, row)
        if row_numbers[row] == row_numbers[row - 1] + 1 or " " not in text:
            continue
        column = next(column for column in columns if column.cell(row))
        notes = {column.cell(each) for each in range(row, lone.stop)}
        if totals or not any(" " in cell for cell in column.cells if cell not in notes):
            return range(row, lone.stop)
        raise InputError(
            f"{source(row)} has only {text[:60]!r} and stands apart, so it may be a note or data. "
            "Say which: totals=True (--totals) leaves it out, and totals=False (--no-totals) "
            "keeps it."
        )
    return range(0)


def _filled(columns: Sequence[RawColumn], row: int) -> list[str]:
    return [cell for column in columns if (cell := column.cell(row))]


def _is_note(columns: Sequence[RawColumn], row: int) -> bool:
    cells = _filled(columns, row)
    return len(cells) == 1 < len(columns) and not is_value(cells[0])


def _is_label(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_PLAIN, _PART, _NAMED))


def _labels(columns: Sequence[RawColumn], last: int) -> dict[int, str]:
    """Return the rows that start with a label such as Total, and have a number."""
    rows = {last}
    for column in columns[:_LABEL_COLUMNS]:
        if "otal" in (joined := "".join(column.cells)) or "OTAL" in joined:
            rows.update(
                column.rows({c for c in column.cells if "tal" in c.lower() and _is_label(c)})
            )
    filled = ((row, _filled(columns, row)) for row in sorted(rows))
    return {
        row: cells[0]
        for row, cells in filled
        if cells and _is_label(cells[0]) and any(amounts([cell]) for cell in cells[1:])
    }


def _evident(
    labels: dict[int, str], columns: Sequence[RawColumn], last: int, source: Callable[[int], str]
) -> list[int]:
    """Return the subtotals and the last total, which must add up. Any other sum may be data."""
    sums = {row for column in columns for row in _sums(column, list(labels))} if labels else set()
    for row, label in labels.items():
        is_expected = _PART.fullmatch(label) or (row == last and _PLAIN.fullmatch(label))
        if row in sums and not (is_expected or row == last):
            doubt = "holds a sum of the rows above"
        elif is_expected and row not in sums:
            doubt = "does not hold the sum of the rows above"
        else:
            continue
        raise InputError(
            f"{source(row)} is labelled {label[:60]!r} and {doubt}, so it may be a total or data. "
            "Say which: totals=True (--totals) leaves out the rows that are labelled as totals, "
            "and totals=False (--no-totals) keeps them."
        )
    return sorted(sums)


def _sums(column: RawColumn, labelled: list[int]) -> Iterator[int]:
    """Yield each labelled row that adds up the others above it: all, or those since another."""
    if not any(amounts([column.cell(row)]) for row in labelled):
        return
    short = [cell for cell in column.cells if len(cell) < 30]
    bare = amounts(short) | signed_amounts(short)
    for mark, pattern in NUMERAL.items():
        cells = {cell: digits for cell, digits in bare.items() if pattern.fullmatch(digits)}
        values = dict(zip(cells, parse_numbers(list(cells.values()), mark), strict=True))
        places = max((len(digits.partition(mark)[2]) for digits in cells.values()), default=0)
        figures = list(column.filled([values.get(cell, 0) for cell in column.cells]).values())
        claimed = [figures[row] for row in labelled]
        for row in labelled:
            figures[row] = 0
        running = [0, *accumulate(figures)]
        for place, (row, total) in enumerate(zip(labelled, claimed, strict=True)):
            for start in {0, labelled[place - 1] + 1 if place else 0}:
                # Each figure may have been rounded after the total was worked out.
                rounding = (row - start + 1) / 2 * 10**-places if places else 0
                slack = min(max(rounding, abs(total) / 10_000), abs(total) / 100)
                if total and row > start and abs(running[row] - running[start] - total) <= slack:
                    yield row

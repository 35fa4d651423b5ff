"""Whether a table's first row holds its names. Where that is not evident, there is no answer.

``prolog/zoglog/program/csv_facts.pl`` knows a part of this, and a test holds the two together.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from zoglog.tables.cells import GAPS
from zoglog.tables.dates import spelt
from zoglog.tables.numerals import amounts
from zoglog.tables.options import Options
from zoglog.tables.table import squeezed
from zoglog.values import folded

_TYPED_SAMPLE = 20
_MOST_NOTES = 12
_YEAR = re.compile(r"(?:19|20)\d\d")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_NO_VALUE = frozenset({"n/a", "#n/a", "null", "none", "unknown", "missing", "tbd", "-", "--"})
_KEY_NAME = re.compile(r"(?:\w+ )*(?:id|name)")
USUAL_NAME = re.compile(
    "key|value|word|label|class|type|kind|category|source|target|from|to|parent|child|subject|"
    "predicate|relation|object|node|package|dependency|term|tag|state|status|event|symbol|code|"
    "user|role|group|city|country|date"
)


class Line(NamedTuple):
    """A row that is not blank: its number in the file, and its cells without outer spaces."""

    number: int
    cells: Sequence[str]


def is_header(lines: Sequence[Line], options: Options) -> bool | None:
    """Tell whether the first line is the header, or return None if that cannot be told."""
    first = lines[0].cells
    asked = [*(options.columns or ()), *options.numeric]
    asked += () if isinstance(options.text, bool) else options.text
    if _has_any(first, (name for name in asked if isinstance(name, str))):
        return True
    if names_over_values(lines, options) or _is_years(lines):
        return True
    below = [_below(lines, index) for index in range(len(first))]
    filled = [(cell, cells) for cell, cells in zip(first, below, strict=True) if cell]
    is_named = _is_named(filled)
    unnamed = sum(
        not cell and bool(cells) for cell, cells in zip(first[1:], below[1:], strict=True)
    )
    has_value = any(
        is_value(cell) and any(map(is_value, cells or [cell])) for cell, cells in filled
    )
    alike = _count_alike(lines)
    if has_value or 2 * unnamed >= len(first) or 2 * alike > len(filled):
        return None if is_named and _has_key_name(filled) else False
    if 2 * alike == len(filled):
        return None if is_named else False
    return is_named or None


def is_expected(line: Line, options: Options) -> bool:
    """Tell whether a line has a name that the caller looks for, or two of a row of names."""
    names, cells = list(options.expected()), list(map(squeezed, line.cells))
    rows = (map(squeezed, each) for each in names if isinstance(each, list))
    matches = (sum(bool(a) and a == b for a, b in zip(row, cells, strict=False)) for row in rows)
    single = (str(each) for each in names if not isinstance(each, list))
    return _has_any(line.cells, single) or max(matches, default=0) > 1


def names_over_values(lines: Sequence[Line], options: Options) -> bool:
    """Tell whether the first line has words where the lines below have values of some type."""
    gaps = GAPS | {"", *map(str, options.missing)}
    words = values = 0
    for index, cell in enumerate(lines[0].cells):
        below = [each for each in _below(lines[: _TYPED_SAMPLE + 1], index) if each not in gaps]
        kinds = [_kind(each) for each in below]
        if cell in gaps or cell.casefold() in _NO_VALUE or 2 * kinds.count("word") >= len(kinds):
            continue
        # "no" may be Norway, and a list of people may have a name above addresses.
        is_list = len(lines[0].cells) == 1 and "email" in kinds and "mail" not in cell.casefold()
        if is_list or kinds.count("word") + list(map(str.casefold, below)).count("no") == len(
            below
        ):
            continue
        if _kind(cell) == "word" or (_kind(cell) != "number" and _kind(cell) not in kinds):
            words += _below(lines, index).count(cell) < 2
        elif not _YEAR.fullmatch(cell) or any(map(_YEAR.fullmatch, below)):
            values += 1
    return words > values  # a word among numbers is a stray cell in a row of data


def later_header(lines: Sequence[Line], is_named: bool, options: Options) -> Line | None:
    """Return a line near the top that reads as a header, if those above it may be notes."""
    for i, line in enumerate(lines[1:_MOST_NOTES], 1):
        if line.cells == lines[0].cells or any(not c or _kind(c) != "word" for c in line.cells):
            continue
        above = {_kind(cell) for each in lines[:i] for cell in each.cells}
        below = {_kind(cell) for each in lines[i + 1 : i + 3] for cell in each.cells}
        is_apart = line.number > lines[i - 1].number + 1
        is_new = not is_named and below - {"word"} and above & below <= {"word"}
        if (is_apart or is_new) and names_over_values(lines[i:], options):
            return line
    return None


def is_value(cell: str) -> bool:
    """Tell whether a cell is a number or a date."""
    return _kind(cell) in ("number", "date")


def _has_any(cells: Sequence[str], names: Iterable[str]) -> bool:
    return not set(map(squeezed, cells)).isdisjoint(filter(None, map(squeezed, names)))


def _is_years(lines: Sequence[Line]) -> bool:
    """Tell whether the first line is like "country, 2022, 2023", or the "0, 1, 2" of a frame."""
    numbered = {i: cell for i, cell in enumerate(lines[0].cells) if is_value(cell)}
    if len(numbered) < 2 or not all(re.fullmatch("[0-9]{1,4}", c) for c in numbered.values()):
        return False
    numbers = [int(cell) for cell in numbered.values()]
    below = [cell for i in numbered for cell in _below(lines[:_TYPED_SAMPLE], i)]
    if numbers == list(range(len(numbers))) and len(numbers) > 2:
        return bool(below) and not any(map(str.isdigit, below))
    steps = {after - before for before, after in pairwise(numbers)}
    years = [bool(_YEAR.fullmatch(cell)) for cell in (*numbered.values(), *below)]
    regular = len(steps) == 1 and 0 not in steps
    return regular and all(years[: len(numbers)]) and 2 * sum(years[len(numbers) :]) < len(below)


def _is_named(columns: Sequence[tuple[str, list[str]]]) -> bool:
    """Tell whether first cells, each given with those below it, bear enough signs of names.

    One sign is too few, as the list ``admin, u1, u2`` and the list ``user, root`` each have one.
    """
    usual = sum(bool(USUAL_NAME.fullmatch(folded(cell))) for cell, _ in columns)
    over_codes = [_is_over_codes(*column) for column in columns]
    over_few = [_is_over_few(*column) for column in columns]
    apart = sum(map(or_, over_codes, over_few))
    is_graph = len(columns) > 1 and all(over_codes)
    is_log = all(over_few) and all(len(cells) >= 20 for _, cells in columns)
    return is_graph or is_log or _has_key_name(columns) or usual + apart >= (2 if usual else 3)


def _has_key_name(columns: Sequence[tuple[str, list[str]]]) -> bool:
    """Tell whether a column is called ``id``, ``name`` or ``user_id``, and is no list of names."""
    return any(
        _KEY_NAME.fullmatch(folded(cell))
        and not any(
            _KEY_NAME.fullmatch(each) or USUAL_NAME.fullmatch(each)
            for each in map(folded, cells[:2])
        )
        for cell, cells in columns
    )


def _is_over_codes(cell: str, below: list[str]) -> bool:
    """Tell whether a cell has no digit, and all those below it have one."""
    return len(below) > 1 and "9" not in _form(cell) and all("9" in _form(each) for each in below)


def _is_over_few(cell: str, below: list[str]) -> bool:
    """Tell whether the cells below repeat a few values, of which this cell is not one."""
    counts = Counter(below)
    return len(below) >= 6 and cell not in counts and min(counts.values()) > 1


def _count_alike(lines: Sequence[Line]) -> int:
    """Count the first line's cells that recur in their column, or have the form of its codes."""
    first = lines[0].cells
    rest = [lines[0], *(line for line in lines if line.cells != first)]  # a header may be repeated
    everywhere = {cell for line in rest[1:] for cell in line.cells}
    if everywhere.issuperset(filter(None, first)):  # as in a list of edges
        return sum(map(bool, first))
    alike = 0
    for index, cell in enumerate(first):
        below = _below(rest, index)
        is_code = "9" in _form(cell) and set(map(_form, below[:_TYPED_SAMPLE])) == {_form(cell)}
        alike += is_code or cell in below
    return alike


def _below(lines: Sequence[Line], index: int) -> list[str]:
    return [cells[index] for _, cells in lines[1:] if index < len(cells) and cells[index]]


def _kind(cell: str) -> str:
    if cell.casefold() in ("yes", "no", "true", "false"):
        return "truth"
    if _EMAIL.fullmatch(cell):
        return "email"
    if cell.endswith("%") and amounts([cell[:-1].strip()]):
        return "percentage"
    if re.fullmatch("(?:mon|tues|wednes|thurs|fri|satur|sun)day", cell.casefold()):
        return "weekday"
    return "number" if amounts([cell]) else "date" if spelt(cell) else "word"


def _form(cell: str) -> str:
    return "9@9" if _EMAIL.fullmatch(cell) else re.sub(r"\d+", "9", cell)

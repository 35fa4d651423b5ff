"""Where a table starts in a file or sheet, and whether its first row holds the names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from zoglog.errors import InputError
from zoglog.tables.cells import GAPS, RawColumn, Typist, unguarded, warn
from zoglog.tables.dates import spelt
from zoglog.tables.numerals import is_amount
from zoglog.tables.options import Options
from zoglog.tables.table import Table, column_names, folded, positions
from zoglog.tables.totals import ends_with_totals

SAMPLE = 1000
"""The number of rows that decide the layout."""

_MOST_TITLES = 30
_TYPED_SAMPLE = 20
_YEAR = re.compile(r"(?:19|20)\d\d")
_USUAL_NAME = re.compile(
    "id|name|key|value|word|label|class|type|kind|category|source|target|from|to|parent|child|"
    "subject|predicate|object|node|package|dependency|term|tag|state|event|symbol"
)

Row = Sequence[str]


class Line(NamedTuple):
    """A row that is not blank: its number in the file, and its cells without outer spaces."""

    number: int
    cells: Row


class Layout(NamedTuple):
    """The header's cells, if there is a header, and the number of the last row before the data."""

    header: Row | None
    skipped: int


def find_layout(lines: Sequence[Line], origin: str, options: Options) -> Layout:
    """Find the titles and the header among the first lines."""
    if not lines:
        raise InputError(f"{origin} is empty.")
    if not (options.header is None or isinstance(options.header, bool)):
        for line in lines:
            if line.number == options.header:
                return Layout(line.cells, line.number)
        raise InputError(f"{origin} row {options.header} is empty, so it cannot be the header.")
    start = _after_titles(lines, options)
    first = lines[start]
    if options.header is not None:
        named = bool(options.header)
    elif options.names is not None:
        named = list(map(folded, options.names)) == list(map(folded, first.cells))
        named = named or _names_over_values(lines[start:], options)
    else:
        named = _is_header(lines[start:], options)
    return Layout(first.cells, first.number) if named else Layout(None, first.number - 1)


def assemble(
    header: Row | None,
    columns: Sequence[RawColumn],
    row_numbers: Sequence[int],
    origin: str,
    separator: str | None,
    options: Options,
) -> Table:
    """Name and type the wanted columns. Empty ones without a name are margins, and dropped."""
    if len(row_numbers) > 2 and ends_with_totals(columns):
        warn(f"{origin} row {row_numbers[-1]} holds the totals of the rows above, and is left out.")
        columns, row_numbers = [column.without_last() for column in columns], row_numbers[:-1]
    labels = [*(header or ()), *[""] * len(columns)]
    kept = [i for i, column in enumerate(columns) if labels[i] or any(column.cells)]
    if header is None and kept:
        # A gap between columns keeps its place, and so does every field of a text file.
        kept = list(range(0 if separator else kept[0], kept[-1] + 1))
    columns = [columns[i] for i in kept]
    given = options.given_names(len(kept), origin)
    names = column_names(given or [" ".join(unguarded(labels[i]).split()) for i in kept])
    every = range(len(names))
    wanted = every if options.columns is None else positions(options.columns, names, origin)
    if isinstance(options.text, bool):
        text = set(every if options.text else ())
    else:
        text = set(positions(options.text, names, origin))
    typist = Typist(columns, row_numbers, origin, separator, options)
    typed = [typist.column(columns[i], names[i], i in text) for i in wanted]
    return Table([names[i] for i in wanted], typed, row_numbers, origin)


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
            if i > start and _is_apart(lines[i - 1], lines[i]):
                words = not any(map(_is_value, lines[i].cells))
                if words and _names_over_values(lines[i:], options):
                    return i
        if start and _is_header(lines[start:], options):
            return start
    # With no header below it, a sparse line is data, unless it is a lone text that stands apart.
    for i in reversed(range(start)):
        lone = filled[i] == 1 and lines[i].cells[0] and not _is_value(lines[i].cells[0])
        if len(lines[i].cells) == 1 or (lone and _is_apart(lines[i], lines[i + 1])):
            return i + 1
    return 0


def _is_apart(above: Line, line: Line) -> bool:
    blank_between = line.number > above.number + 1
    return blank_between or len(above.cells) < len(line.cells) or above.cells[0].startswith("#")


def _is_header(lines: Sequence[Line], options: Options) -> bool:
    first = lines[0].cells
    asked = [folded(name) for name in options.columns or () if isinstance(name, str)]
    if asked and set(asked) <= set(map(folded, first)):
        return True
    if _names_over_values(lines, options) or _is_years(lines):
        return True
    unnamed = sum(not cell and bool(_below(lines, i)) for i, cell in enumerate(first) if i)
    if 2 * unnamed >= len(first):
        return False
    for index, cell in enumerate(first):
        if _is_value(cell) and any(map(_is_value, _below(lines, index) or [cell])):
            return False
    names = [folded(cell) for cell in first if cell]
    if len(set(names)) == len(names) and all(map(_USUAL_NAME.fullmatch, names)):
        return True
    return not _is_like_the_rest(lines)


def _names_over_values(lines: Sequence[Line], options: Options) -> bool:
    """Tell whether the first line has words where the lines below have numbers or dates."""
    gaps = GAPS | {"", *map(str, options.missing)}
    words = values = 0
    for index, cell in enumerate(lines[0].cells):
        below = [each for each in _below(lines[: _TYPED_SAMPLE + 1], index) if each not in gaps]
        kinds = [_kind(each) for each in below]
        if cell in gaps or 2 * kinds.count("word") >= len(kinds):
            continue
        if _kind(cell) == "word" or (_kind(cell) == "date" and "date" not in kinds):
            words += _below(lines, index).count(cell) < 2
        elif not _YEAR.fullmatch(cell) or any(map(_YEAR.fullmatch, below)):
            values += 1
    return words > values  # a word among numbers is a stray cell in a row of data


def _is_years(lines: Sequence[Line]) -> bool:
    """Tell whether the first line is like "country, 2022, 2023", or the "0, 1, 2" of a frame."""
    numbered = {i: cell for i, cell in enumerate(lines[0].cells) if _is_value(cell)}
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


def _is_like_the_rest(lines: Sequence[Line]) -> bool:
    """Tell whether a first line of words is data: its cells recur, or have their column's form."""
    first = lines[0].cells
    everywhere = {cell for line in lines[1:] for cell in line.cells}
    alike = unlike = 0
    for index, cell in enumerate(first):
        below = _below(lines, index)
        if not (cell and below):
            continue
        forms = set(map(_form, below[:_TYPED_SAMPLE]))
        patterned = len(below) > 1 and len(forms) == 1 and "9" in next(iter(forms))
        is_node = len(first) <= 3 and cell in everywhere  # as in a list of edges
        if is_node or cell in below or (patterned and _form(cell) in forms):
            alike += 1
        elif patterned or min(Counter(below).values()) > 1:  # no other value there is alone
            unlike += 1
    return alike > unlike


def _below(lines: Sequence[Line], index: int) -> list[str]:
    return [cells[index] for _, cells in lines[1:] if index < len(cells) and cells[index]]


def _kind(cell: str) -> str:
    return "number" if is_amount(cell) else "date" if spelt(cell) else "word"


def _is_value(cell: str) -> bool:
    return _kind(cell) != "word"


def _form(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)

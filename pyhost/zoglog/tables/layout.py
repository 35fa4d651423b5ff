"""Where a table starts in a file or sheet, and whether its first row holds the names."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from zoglog.errors import InputError
from zoglog.tables.cells import GAPS, RawColumn, Typist
from zoglog.tables.dates import spelt
from zoglog.tables.numerals import is_numeral
from zoglog.tables.options import Options
from zoglog.tables.table import Table, column_names, folded, positions

SAMPLE = 1000
"""The number of rows that decide the layout."""

_MOST_TITLES = 30
_TYPED_SAMPLE = 20
_USUAL_NAMES = frozenset(
    "id name key value word label class type kind category source target from to parent child "
    "subject predicate object node package dependency term tag state event symbol".split()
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
    labels = [*(header or ()), *[""] * len(columns)]
    kept = [i for i, column in enumerate(columns) if labels[i] or any(column.cells)]
    if header is None and kept:
        # A gap between columns keeps its place, and so does every field of a text file.
        kept = list(range(0 if separator else kept[0], kept[-1] + 1))
    columns = [columns[i] for i in kept]
    given = options.given_names(len(kept), origin)
    names = column_names(given or [" ".join(labels[i].split()) for i in kept])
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
    # Fuller lines are titles only if they are set apart from what is plainly a header.
    for i in top[start + 1 :]:
        above, line = lines[i - 1], lines[i]
        apart = line.number > above.number + 1 or len(above.cells) < len(line.cells)
        if (apart or above.cells[0].startswith("#")) and filled[i] >= width:
            if _names_over_values(lines[i:], options) and not _names_over_values(
                lines[start : i + 1], options, 2
            ):
                return i
            break
    if start and options.header is not False and _is_header(lines[start:], options):
        return start
    # Without a header below it, a sparse line may be data. A lone unseparated cell is not.
    return next((i for i in range(start) if len(lines[i].cells) > 1), start)


def _is_header(lines: Sequence[Line], options: Options) -> bool:
    first = lines[0].cells
    asked = [folded(name) for name in options.columns or () if isinstance(name, str)]
    if asked and set(asked) <= set(map(folded, first)):
        return True
    if _names_over_values(lines, options) or _is_years(lines):
        return True
    if any(map(_is_value, first)):
        return False
    names = [folded(cell) for cell in first if cell]
    if len(set(names)) == len(names) and _USUAL_NAMES.issuperset(names):
        return True
    return not _is_like_the_rest(lines)


def _names_over_values(lines: Sequence[Line], options: Options, least: int = 1) -> bool:
    """Tell whether the first line has words where the `least` or more below have numbers."""
    gaps = GAPS | {"", *map(str, options.missing)}
    words = values = 0
    for index, cell in enumerate(lines[0].cells):
        below = [each for each in _below(lines[: _TYPED_SAMPLE + 1], index) if each not in gaps]
        if cell not in gaps and len(below) >= least and 2 * sum(map(_is_value, below)) > len(below):
            if _is_value(cell):
                values += 1
            elif _below(lines, index).count(cell) < 2:
                words += 1
    # One word among many numbers is a stray cell in a row of data, unless they are years.
    return words > 0 and words >= values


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
    years = [bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in (*numbered.values(), *below)]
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
        if cell in below or (patterned and _form(cell) in forms):
            alike += 1
        elif cell in everywhere and len(first) <= 3:  # a list of edges
            alike += 1
        elif patterned or 4 * len(set(below)) <= len(below):
            unlike += 1
    return alike > 0 and alike >= unlike


def _below(lines: Sequence[Line], index: int) -> list[str]:
    return [cells[index] for _, cells in lines[1:] if index < len(cells) and cells[index]]


def _is_value(cell: str) -> bool:
    return is_numeral(cell) or spelt(cell) is not None


def _form(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)

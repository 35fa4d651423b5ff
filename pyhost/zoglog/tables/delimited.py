"""Text files whose cells are separated by a comma, semicolon, tab, bar or blanks.

The csv module defines how a file is split. `splitting` does the same work faster on a large file
whose every line is one whole row.
"""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from weakref import WeakValueDictionary

from zoglog.errors import InputError
from zoglog.files import read_text, suffix
from zoglog.sentences import counted
from zoglog.tables.headers import Line
from zoglog.tables.layout import SAMPLE, assemble, find_layout
from zoglog.tables.numerals import is_numeral
from zoglog.tables.options import Options
from zoglog.tables.raw import RawColumn
from zoglog.tables.table import Table

LARGE = 1_500_000
"""The number of characters from which numpy is worth its import."""

_BLANKS = " "
_DECLARED = re.compile(r'"?sep=([^"\n])"?\n')  # the first line that Excel understands
_WORD = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')

_Body = tuple[list[RawColumn], Sequence[int]]


@dataclass
class _Split:
    body: _Body | None


_SPLIT: WeakValueDictionary[object, _Split] = WeakValueDictionary()
"""The large texts of living tables. A file of facts is often also the table that is decided."""


def read_delimited(path: Path, options: Options) -> Table:
    """Read a text file as a table."""
    text, origin = read_text(path, options.encoding), path.name
    if text.count("\0", 0, 4096) > 4 or text.startswith("PK\3\4"):
        raise InputError(
            f"{origin} is not a text file. If it is a workbook, Parquet or gzip, "
            "give its name the right extension. If it is UTF-16, give encoding='utf-16le'."
        )
    if "\r" in text:
        parts = _with_plain_newlines(text)
        del text  # so that there are never three copies
        text = "".join(parts)
        del parts
    separator = options.separator
    if declared := _DECLARED.match(text):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    separator = separator or _separator(text, suffix(path))
    rows = _rows(text, separator, origin)
    sample = list(islice(rows, SAMPLE))
    lines = [Line(number, list(map(str.strip, cells))) for number, cells in sample]
    header, skipped, _ = layout = find_layout(lines, origin, options)
    data = [line for line in sample if line[0] > skipped]
    width = len(header) if header else _usual([len(cells) for _, cells in data])[0]
    body = split = None
    large = (LARGE // 5 if "numpy" in sys.modules else LARGE) * max(1, width // 100)
    if data and len(text) >= large:
        key = (_digest(text), separator, data[0][0], width)
        if (split := _SPLIT.get(key)) is None:
            split = _SPLIT[key] = _Split(_regular_body(text, separator, data[0][0], width))
        body = split.body
    if body is None:
        body = _body([*data, *rows], header, width, origin)
    table = assemble(layout, *body, origin, separator, options)
    table.keeps = split
    return table


def _with_plain_newlines(text: str) -> list[str]:
    """Return the text in parts, each line ending in a line feed alone."""
    decode = io.IncrementalNewlineDecoder(None, translate=True).decode
    parts = (text[start : start + (1 << 16)] for start in range(0, len(text), 1 << 16))
    return [*map(decode, parts), decode("", final=True)]


def _digest(text: str) -> bytes:
    from hashlib import sha256

    digest = sha256()
    for start in range(0, len(text), 1 << 16):
        digest.update(text[start : start + (1 << 16)].encode())
    return digest.digest()


def _rows(text: str, separator: str, origin: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with the number of the line on which it starts."""
    if separator == _BLANKS:
        for number, line in enumerate(_lines(text), 1):
            if cells := _words(line):
                yield number, cells
        return
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        cause = 'a quoted cell is not closed where it ends. Write a quote inside it as "".'
        if "limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters. Is a quote left open?"
        raise InputError(f"{origin} row {number}: {cause}") from None


def _lines(text: str) -> Iterator[str]:
    """Yield the lines a block at a time, so that a look at the first few copies little."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + (1 << 16)) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def _separator(text: str, extension: str) -> str:
    """Return the separator that splits the most lines into the same number of cells."""
    lines = list(islice((line for line in _lines(text) if line.strip()), 100))
    best, best_share = "", 0.0
    for separator in "\t;|,":  # the comma loses a tie, as it also occurs in numbers and prose
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        width, share = _usual([len(row) for row in rows])
        # A quote left inside a cell shows that the split went through a quoted one.
        share -= 0.1 * any(cell.count('"') == 1 or '","' in cell for row in rows for cell in row)
        if width > 1 and share > best_share:
            best, best_share = separator, share
    if best not in ("", ","):
        return best
    words = [_words(line) for line in lines]
    width, share = _usual([len(row) for row in words])
    later = [word for row in words[len(words) // 2 :] for word in row]
    numeric = all(is_numeral(word) and word == word.strip(",") for word in later)
    if best:
        # Commas that are only ever inside numbers, under a header that has none, are decimal.
        decimal = numeric and (width > 1 or "," not in "".join(lines[:1])) and share == 1
        return "," if not decimal else _BLANKS if width > 1 else ";"
    is_wide = width > 1 and len(words[-1]) > 1
    numeric = numeric and is_wide and (len(words[0]) > 1 or extension not in (".csv", ".tsv"))
    if is_wide and (numeric or (share > 0.8 and extension not in (".csv", ".tsv"))):
        return _BLANKS
    return next(
        (each for each in "\t;" if each in "".join(lines[:1])), "\t" if extension == ".tsv" else ","
    )


def _usual(widths: list[int]) -> tuple[int, float]:
    """Return the commonest width, and the share of rows that have it."""
    counts = Counter(widths)
    width = max(counts, key=lambda each: (counts[each], each), default=0)
    return width, counts[width] / max(len(widths), 1)


def _body(
    data: list[tuple[int, list[str]]], header: Sequence[str] | None, width: int, origin: str
) -> _Body:
    rows = list(map(itemgetter(1), data))
    if set(map(len, rows)) - {width}:
        if header:  # separators at the end of a line may come and go
            width = max(place for place, name in enumerate(header, 1) if name)
        for number, cells in data:
            if len(cells) < width or "".join(cells[width:]).strip():
                advice = (
                    "Quote a cell that holds the separator."
                    if len(cells) > width
                    else "Add the separators of its empty cells, or remove the row."
                )
                raise InputError(
                    f"{origin} row {number} has {counted(len(cells), 'cell')}, but "
                    f"{'the header has' if header else 'most rows have'} {width}. {advice}"
                )
    columns = [RawColumn.of(list(map(itemgetter(i), rows))) for i in range(width)]
    return columns, list(map(itemgetter(0), data))


def _regular_body(text: str, separator: str, first: int, width: int) -> _Body | None:
    """Split the lines from `first` on, or return None if any needs more care."""
    from zoglog.tables.splitting import regular_columns

    if separator == _BLANKS or not separator.isascii():
        return None
    start = 0
    for _ in range(first - 1):
        start = text.index("\n", start) + 1
    if (columns := regular_columns(text, start, separator, width)) is None:
        return None
    return columns, range(first, first + len(columns[0]))

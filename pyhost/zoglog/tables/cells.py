"""Giving the text of a file's cells a type, one column at a time.

The work is done on a column's distinct cells, so it is cheap wherever values repeat.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, time
from functools import cached_property
from types import FrameType
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError, ZoglogWarning
from zoglog.tables import dates, numerals
from zoglog.tables.columns import Column, IndexedColumn, ListColumn
from zoglog.tables.options import Options

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

GAPS = frozenset({"?", "NA", "na", "NaN", "nan"})
"""What means "missing" in a column of numbers or dates."""

_MAY_BE_TYPED = re.compile(r"\n(?:[-+\u2212]?(?:[.,]?\d|[iI]nf)|[A-Za-z]{3,9}+\.? \d)")
_GUARDED = re.compile(r"'+(?:[-+=@].|[\t\r])", re.DOTALL)
_MOST_CATEGORIES = 12


class RawColumn:
    """A column as text: cells in order of first use, seldom repeated, and which one a row has."""

    def __init__(self, cells: Iterable[str], indices: list[int] | NDArray[np.int32]) -> None:
        self.cells = list(map(str.strip, cells))
        self._indices = indices

    @classmethod
    def of(cls, cells: Sequence[Any], as_text: Callable[[Any], str] = str) -> RawColumn:
        """Make a column from the cell of each row."""
        index = dict.fromkeys(cells, 0)
        index.update(zip(list(index), range(len(index)), strict=True))
        return cls(map(as_text, index), list(map(index.__getitem__, cells)))

    @property
    def last(self) -> str:
        """The cell of the last row."""
        return self.cells[self._indices[-1]]

    def without_last(self) -> RawColumn:
        """Return the column without its last row."""
        indices = self._index_list()[:-1]
        return RawColumn(self.cells[: max(indices, default=-1) + 1], indices)

    def respelt(self, cells: Iterable[str]) -> RawColumn:
        """Return the column that has this text in place of the distinct cells."""
        return RawColumn(cells, self._indices)

    def counts(self) -> Counter[str]:
        """Count the rows that have each cell."""
        return Counter(map(self.cells.__getitem__, self._index_list()))

    def first_row(self, cell: str) -> int:
        """Return the first row, from 0, that has this cell."""
        return self._index_list().index(self.cells.index(cell))

    def filled(self, values: Sequence[Any]) -> Column:
        """Return the column that has these values in place of the distinct cells."""
        if isinstance(self._indices, list):
            return ListColumn(list(map(values.__getitem__, self._indices)))
        return IndexedColumn(values, self._indices)

    def _index_list(self) -> list[int]:
        return self._indices if isinstance(self._indices, list) else self._indices.tolist()


class Typist:
    """Types the columns of one file. What one column leaves open, the others may settle."""

    def __init__(
        self,
        columns: Sequence[RawColumn],
        row_numbers: Sequence[int],
        origin: str,
        separator: str | None,
        options: Options,
    ) -> None:
        self._columns = columns
        self._row_numbers = row_numbers
        self._origin = origin
        self._separator = separator
        self._options = options
        self._absent = {"", *(str(mark).strip() for mark in options.missing)}
        self._gaps = GAPS | self._absent

    def column(self, raw: RawColumn, name: str, as_text: bool) -> Column:
        """Return a column as numbers, as dates or as text."""
        cells = raw.cells
        if not self._gaps.isdisjoint(cells):
            cells = [cell for cell in cells if cell not in self._gaps]
        values = self._typed(raw, name, cells) if cells and not as_text else None
        if values is None:
            return raw.filled(self._text(raw.cells))
        if marks := [mark for mark in self._absent if numerals.plain_type([mark])]:
            absent = set(map(float, marks))  # -999 also stands for -999.0
            values = [None if value in absent else value for value in values]
        if cells is not raw.cells:
            values = list(map(dict(zip(cells, values, strict=True)).get, raw.cells))
        return raw.filled(values)

    def _text(self, cells: list[str]) -> list[str | None]:
        joined = "".join(cells)
        if "\u00a0" in joined:  # it looks like a space, so that is what a rule will say
            cells = [cell.replace("\u00a0", " ") for cell in cells]
        if self._separator and "'" in joined:
            cells = list(map(unguarded, cells))
        return [None if cell in self._absent else cell for cell in cells]

    def _typed(self, raw: RawColumn, name: str, cells: list[str]) -> list[Any] | None:
        """Return a number or a date for each cell, or None if the column is text."""
        plain = numerals.plain_type(cells)
        if plain and (plain is int or self._mark(raw, name, cells) == "."):
            return (
                list(map(int, cells)) if plain is int else numerals.whole(list(map(float, cells)))
            )
        if amounts := numerals.without_currency(cells):
            # The copy has the same rows, so that a message can still name the place of a cell.
            bare = dict(zip(cells, amounts, strict=True))
            raw, cells = raw.respelt([bare.get(cell, cell) for cell in raw.cells]), amounts
        if all(map(dates.ISO_DAY.fullmatch, cells)):
            with suppress(ValueError):
                return list(map(date.fromisoformat, cells))
        if not _MAY_BE_TYPED.search("\n" + "\n".join(cells)):
            return None
        hopeful = [cell for cell in cells if _MAY_BE_TYPED.match("\n" + cell)]
        numbers = set(filter(numerals.is_numeral, hopeful))
        spelt = {
            cell: parts for cell in hopeful if cell not in numbers and (parts := dates.spelt(cell))
        }
        if len(spelt) > len(numbers):
            return self._dates(raw, name, cells, spelt)
        return self._numbers(raw, name, cells, numbers) if numbers else None

    def _numbers(
        self, raw: RawColumn, name: str, cells: list[str], numbers: set[str]
    ) -> list[Any] | None:
        if codes := list(filter(numerals.CODE.fullmatch, cells)):
            counts = raw.counts()
            rare = 10 * sum(counts[code] for code in codes) < sum(counts[cell] for cell in numbers)
            if not rare or len(set(map(len, numbers))) == 1:
                return None
            if all(cell.lstrip("+").isdigit() for cell in numbers):
                self._warn_text(raw, name, codes[0], "is a code")
                return None
            numbers = numbers.difference(codes)
        if not self._is_typed(raw, name, cells, numbers, "a number"):
            return None
        mark = self._mark(raw, name, cells)
        for cell in cells:
            if not numerals.NUMERAL[mark].fullmatch(cell):
                raise self._stray(raw, name, cell, f"a number with the decimal mark {mark!r}")
        return numerals.parse_numbers(cells, mark)

    def _mark(self, raw: RawColumn, name: str, cells: list[str]) -> str:
        """Return a numeric column's decimal mark. Only cells such as 1,234 leave it open."""
        if mark := self._options.decimal or next(
            filter(None, map(numerals.only_mark, cells)), None
        ):
            return mark
        unclear = next((cell for cell in cells if "." in cell or "," in cell), None)
        if unclear is None or (self._separator is None and "." in unclear):
            return "."
        if len(self._marks_shown) == 1:
            return next(iter(self._marks_shown))
        if self._separator == "," or (self._separator != ";" and "." in unclear):
            return "."
        point, comma = (numerals.parse_numbers([unclear], mark)[0] for mark in ".,")
        raise InputError(
            f"{self._place(raw, name, unclear)}: {unclear!r} may be {point} or {comma}. "
            "Give the decimal mark: decimal='.' or ',' (--decimal-mark)."
        )

    def _dates(
        self, raw: RawColumn, name: str, cells: list[str], spelt: dict[str, dates.Spelt]
    ) -> list[Any] | None:
        possible = {
            cell
            for cell, parts in spelt.items()
            if dates.parse_date(parts, dates.only_order(parts)) is not None
        }
        if not self._is_typed(raw, name, cells, possible, "a date"):
            return None
        order = self._order(raw, name, spelt)
        moments = []
        for cell in cells:
            if (moment := dates.parse_date(spelt[cell], order)) is None:
                raise self._stray(raw, name, cell, f"a date in the order {order!r}")
            moments.append(moment)
        if short := next((cell for cell in cells if len(spelt[cell]["y"] or "") == 2), None):
            warn(
                f"{self._place(raw, name, short)}: {short!r} has no century. "
                "Years of two digits are read as 1930 to 2029."
            )
        if all(moment.timetz() == time() for moment in moments):
            return [moment.date() for moment in moments]
        return moments

    def _order(self, raw: RawColumn, name: str, spelt: dict[str, dates.Spelt]) -> str | None:
        shown = filter(None, map(dates.only_order, spelt.values()))
        if order := self._options.dates or next(shown, None):
            return order
        unclear = next((cell for cell, parts in spelt.items() if dates.needs_order(parts)), None)
        if unclear is None:
            return None
        if len(self._orders_shown) == 1:
            return next(iter(self._orders_shown))
        raise InputError(
            f"{self._place(raw, name, unclear)}: {unclear!r} may have the day or the month "
            "first. Give the order: dates='dmy' or 'mdy' (--date-order)."
        )

    def _is_typed(
        self, raw: RawColumn, name: str, cells: list[str], fitting: Collection[str], kind: str
    ) -> bool:
        """Tell whether all cells are of a kind, or few. In between, the others are strays."""
        others = [cell for cell in cells if cell not in fitting]
        if not others:
            return True
        counts = raw.counts()
        fit = sum(counts[cell] for cell in fitting)
        misfit = sum(counts[cell] for cell in set(others))
        if fit < misfit:
            return False
        # Words that are as usual as the numbers are no accident: a scale such as 1, 2, 3, more,
        # or a mark that fills a good part of the column.
        rarest = min(counts[cell] for cell in others)
        scale = len(set(cells)) <= _MOST_CATEGORIES and rarest >= max(3, fit / len(fitting) / 2)
        if scale or (rarest >= 20 and 2 * misfit >= fit):
            self._warn_text(raw, name, others[0], f"is not {kind}")
            return False
        raise self._stray(raw, name, others[0], kind)

    @cached_property
    def _marks_shown(self) -> set[str]:
        return {
            mark
            for cells in self._samples()
            if all(map(numerals.is_numeral, cells))
            for mark in filter(None, map(numerals.only_mark, cells))
        }

    @cached_property
    def _orders_shown(self) -> set[str]:
        spelt = (parts for cells in self._samples() for parts in map(dates.spelt, cells) if parts)
        return set(filter(None, map(dates.only_order, spelt)))

    def _samples(self) -> Iterator[list[str]]:
        for raw in self._columns:
            yield [cell for cell in raw.cells[:200] if cell not in self._gaps]

    def _stray(self, raw: RawColumn, name: str, cell: str, kind: str) -> InputError:
        shown = cell if len(cell) <= 60 else cell[:57] + "..."
        return InputError(
            f"{self._place(raw, name, cell)}: {shown!r} is not {kind}, unlike the rest of the "
            f"column. Correct it, declare it missing with missing=[{shown!r}] (--missing), or "
            f"keep the column as text with text=[{name!r}] (--text-column)."
        )

    def _warn_text(self, raw: RawColumn, name: str, cell: str, reason: str) -> None:
        warn(
            f"{self._place(raw, name, cell)}: {cell!r} {reason}, so the whole column is read as "
            f"text. Confirm that with text=[{name!r}] (--text-column), or else use missing=."
        )

    def _place(self, raw: RawColumn, name: str, cell: str) -> str:
        return f"{self._origin} row {self._row_numbers[raw.first_row(cell)]}, column {name!r}"


def unguarded(cell: str) -> str:
    """Take off the apostrophe with which `write_table` keeps text from being a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell


def warn(message: str) -> None:
    """Say that a file was read in a way that the user may not expect."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("zoglog."):
        level, frame = level + 1, frame.f_back  # so that the warning points at the user's call
    warnings.warn(message, ZoglogWarning, stacklevel=level)

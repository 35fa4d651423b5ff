"""Giving the text of a file's cells a value.

A cell's own text says whether it is a number, a date or a word, so that the same text joins across
files. The rest of its column only settles what that text leaves open, and shows up mistakes.
The work is done on a column's distinct cells, so it is cheap wherever values repeat.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import chain, filterfalse
from typing import Any

import zoglog.tables.dates as dates
import zoglog.tables.numerals as numerals
from zoglog.errors import InputError, warn
from zoglog.tables.columns import Column, Written
from zoglog.tables.options import Options
from zoglog.tables.raw import Fault, RawColumn

GAPS = frozenset({"?", "NA", "na", "NaN", "nan", "NaT", "<NA>"})
"""What means "missing" in a column of numbers or dates."""

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}+\.?"
_START = rf"[-+\u2212]?(?:(?:[{numerals.CURRENCIES}][^\S\n]?-?)?[.,]?\d|[iI]nf)|{_MONTH} \d"
_MAY_BE_TYPED = re.compile(_START)
_ANY_MAY_BE_TYPED = re.compile(rf"\n(?![A-Za-z]{{1,2}}+\d)(?:{_START})")  # ids fail soonest
_GUARDED = re.compile(r"'+(?:[-+=@].|[\t\r])", re.DOTALL)
_MOST_CATEGORIES = 12


class Spelling:
    """How one file writes its cells. What one column leaves open, the others may show."""

    def __init__(
        self, columns: Sequence[RawColumn], separator: str | None, options: Options
    ) -> None:
        self._columns = columns
        self.separator = separator
        self.options = options
        self.absent = {"", *(str(mark).strip() for mark in options.missing)}
        self.gaps = GAPS | self.absent

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark, if the file's columns of numbers show just one."""
        return _only(set(map(numerals.only_mark, self.witnesses)))

    @cached_property
    def witnesses(self) -> list[str]:
        """The first cells of the file's columns of numbers that show a decimal mark."""
        numeric = (cells for cells in self._samples() if all(map(numerals.is_numeral, cells)))
        return [cell for cells in numeric for cell in cells if numerals.only_mark(cell)]

    @cached_property
    def order(self) -> str | None:
        """The order of day and month, if the file's dates show just one."""
        spelt = (dates.spelt(cell) for cells in self._samples() for cell in cells)
        return _only({dates.only_order(parts) for parts in spelt if parts})

    def _samples(self) -> Iterator[list[str]]:
        for raw in self._columns:
            yield [cell for cell in raw.texts[:200] if cell not in self.gaps]


class ColumnReader:
    """Reads one column.

    Args:
        source: Says where a row, counted from 0, came from.
        declared: "text" or "numeric", if the user said so.
    """

    def __init__(
        self,
        raw: RawColumn,
        name: str,
        spelling: Spelling,
        source: Callable[[int], str],
        declared: str | None,
    ) -> None:
        self._raw = raw
        self._name = name
        self._spelling = spelling
        self._options = spelling.options
        self._source = source
        self._declared = declared

    def read(self) -> Column:
        """Return the column's values."""
        raw, gaps = self._raw, self._spelling.gaps
        for fault in raw.stored.values():
            if type(fault) is Fault and fault.text not in self._spelling.absent:
                raise InputError(f"{self._place(fault.text)}: {fault.cause}")
        cells = raw.texts
        if not gaps.isdisjoint(cells):
            cells = [cell for cell in cells if cell not in gaps]
        if self._declared == "text" or not (raw.stored or self._declared or _may_be_typed(cells)):
            return raw.filled(self._text(raw.cells))
        if (values := self._uniform(cells)) is None:
            values = self._mixed(cells)
        elif cells is not raw.cells:
            values = list(map(dict(zip(cells, values, strict=True)).get, raw.cells))
        for place, value in raw.stored.items():
            values[place] = numerals.restated(value, self._options.exact)
        if self._options.missing:  # -999 also stands for -999.0
            marks = [mark for mark in self._spelling.absent if numerals.plain_type([mark])]
            absent = set(numerals.parse_numbers(marks, ".", self._options.exact))
            values = [None if type(each) is Fault or each in absent else each for each in values]
        return raw.filled(self._aligned(values))

    def as_written(self) -> Column:
        """Return the column unchecked: as values if they give its text back, or else as text."""
        raw = self._raw
        cells = list(filter(None, raw.texts))
        read: list[Any] = []
        if self._declared != "text" and numerals.plain_type(cells):
            read = numerals.parse_numbers(cells, ".")
        elif self._declared != "text" and all(map(dates.ISO_DAY.fullmatch, cells)):
            read = list(map(dates.from_iso, cells))
        if list(map(str, read)) == cells:
            values = list(map(dict(zip(cells, read, strict=True)).get, raw.cells))
        elif min(raw.cells) >= "0":  # none is empty, or starts with an apostrophe or a sign
            values = list(raw.cells)
        else:
            is_guarded = self._spelling.separator and "'" in "".join(cells)
            texts = map(unguarded, raw.cells) if is_guarded else raw.cells
            values = [
                Written(text) if text.startswith(("-", "+")) else text or None for text in texts
            ]
        for place, value in raw.stored.items():
            values[place] = value.text if type(value) is Fault else numerals.restated(value, None)
        return raw.filled(values)

    def _text(self, cells: list[str]) -> list[Any]:
        joined, absent = "".join(cells), self._spelling.absent
        if "\u00a0" in joined:  # it looks like a space, so that is what a rule will say
            cells = [cell.replace("\u00a0", " ") for cell in cells]
        if self._spelling.separator and "'" in joined:
            cells = list(map(unguarded, cells))
        if absent.isdisjoint(cells):
            return list(cells)
        return [None if cell in absent else cell for cell in cells]

    def _uniform(self, cells: list[str]) -> list[Any] | None:
        """Read cells that are all plain numbers, or all ISO days, as `_mixed` would but faster."""
        if not cells:
            return []
        if self._raw.stored:
            return None
        plain = numerals.plain_type(cells)
        if plain is int:
            return list(map(int, cells))
        if plain and not self._options.exact and self._mark(cells) == ".":
            numbers = list(map(float, cells))
            self._check_distinct(cells, numbers)
            return list(map(numerals.whole, numbers))
        if not self._declared and all(map(dates.ISO_DAY.fullmatch, cells)):
            with suppress(ValueError):
                return list(map(date.fromisoformat, cells))
        return None

    def _mixed(self, cells: list[str]) -> list[Any]:
        """Return a value for each distinct cell, given those that are text and no gap."""
        raw, values = self._raw, self._text(self._raw.cells)
        hopeful = list(filter(_MAY_BE_TYPED.match, cells))
        codes = [] if self._declared else list(filter(numerals.CODE.fullmatch, hopeful))
        amounts = numerals.amounts(hopeful)
        if self._declared:
            amounts |= numerals.signed_amounts(cells)
        spelt = {
            cell: parts
            for cell in hopeful
            if cell not in amounts and (parts := dates.spelt(cell))
            if dates.parse_date(parts, dates.only_order(parts))
        }
        for code in codes:
            amounts.pop(code, None)
        numbers, days = set(amounts), set(spelt)
        for place, value in raw.stored.items():
            if type(value) is not Fault:
                (days if isinstance(value, date) else numbers).add(raw.cells[place])
        if len(days) > len(numbers) and not self._declared:
            has_numbers, has_dates = False, self._is_of(days, "a date", cells, [])
        else:
            has_numbers, has_dates = self._is_of(numbers, "a number", cells, codes), False
        found = self._numbers(amounts, has_numbers) | self._dates(spelt, has_dates)
        if has_numbers or has_dates:
            found |= dict.fromkeys(GAPS)
        return list(map(found.get, raw.cells, values)) if found else values

    def _is_of(
        self, fitting: Collection[str], kind: str, cells: list[str], codes: list[str]
    ) -> bool:
        """Tell whether this is a column of the `fitting` cells. Refuse a stray among them."""
        faults = {value.text for value in self._raw.stored.values() if type(value) is Fault}
        stored = (self._raw.cells[place] for place in self._raw.stored)
        others = list(filterfalse({*fitting, *faults}.__contains__, chain(cells, stored)))
        if others and self._declared:
            raise self._stray(others[0], kind)
        if not (others and fitting):
            return not others
        if kind == "a number" and all(numerals.signed_amounts([cell]) for cell in others):
            raise self._stray(others[0], kind)
        fit = self._raw.count(fitting)
        if fit < len(distinct := set(others)) or fit < (misfit := self._raw.count(distinct)):
            return len(fitting) >= len(distinct)
        counts = self._raw.counts
        if codes and not any("." in cell or "," in cell for cell in fitting):
            if 10 * sum(counts[code] for code in codes) >= fit:
                return True  # a column of codes, some of which are numbers
            if not (others := [cell for cell in others if not numerals.CODE.fullmatch(cell)]):
                if len(set(map(len, (*fitting, *codes)))) > 1:
                    self._warn(codes[0], "is a code, so it stays text among the numbers")
                return True
        # Words that are as usual as the numbers are no accident: a scale such as 1, 2, 3, more,
        # or a mark that fills a good part of the column.
        rarest = min(counts[cell] for cell in others)
        few = len(fitting) + len(others) <= _MOST_CATEGORIES
        if (few and rarest >= max(3, fit / len(fitting) / 2)) or (
            rarest >= 20 and 2 * misfit >= fit
        ):
            self._warn(others[0], f"is not {kind}, so it stays text among those that are")
            return True
        raise self._stray(others[0], kind)

    def _numbers(self, amounts: dict[str, str], is_numeric: bool) -> dict[str, Any]:
        """Read the numerals. Among words, 1,2 and $5 and inf are words too."""
        if is_numeric:
            mark = self._mark(list(amounts.values()), list(amounts))
            for cell, bare in amounts.items():
                if not numerals.NUMERAL[mark].fullmatch(bare):
                    raise self._stray(cell, f"a number with the decimal mark {mark!r}")
        else:
            mark = self._options.decimal or (self._spelling.mark if amounts else None) or "."
            amounts = {
                cell: cell
                for cell in amounts
                if numerals.SIMPLE.fullmatch(cell.replace(mark, "."))
                and numerals.NUMERAL[mark].fullmatch(cell)
            }
        numbers = numerals.parse_numbers(list(amounts.values()), mark, self._options.exact)
        self._check_distinct(list(amounts), numbers)
        found = dict(zip(amounts, numbers, strict=True))
        if not is_numeric:
            for cell in [c for c in found if c.replace(mark, ".") != str(found[c])][:1]:
                self._warn(cell, f"stands among words, but is read as the number {found[cell]}")
        return found

    def _check_distinct(self, cells: Sequence[str], numbers: Sequence[Any]) -> None:
        if not self._declared and (pair := numerals.merged(cells, numbers)):
            raise InputError(
                f"{self._place(pair[1])}: {pair[1]!r} and {pair[0]!r} are one number, but may be "
                f"two codes. Say which, with text=[{self._name!r}] (--text-column) or "
                f"numeric=[{self._name!r}] (--numeric-column)."
            )

    def _mark(self, bare: list[str], cells: list[str] | None = None) -> str:
        """Return a numeric column's decimal mark. Only cells such as 1,234 leave it open."""
        if self._options.decimal:
            return self._options.decimal
        separator, spelling = self._spelling.separator, self._spelling
        if not (mark := next(filter(None, map(numerals.only_mark, bare)), None)):
            unclear = next((cell for cell in bare if "." in cell or "," in cell), None)
            if unclear is None or (separator is None and "." in unclear):
                return "."
            if not (mark := spelling.mark):
                if separator == "," or (separator != ";" and "." in unclear):
                    return "."
                raise self._unclear(unclear, bare, cells, "")
        is_usual = mark == "." and separator != ";"
        if not is_usual and (pair := numerals.outweighed(mark, bare, spelling.witnesses)):
            raise self._unclear(pair[1], bare, cells, f", as {pair[0]!r} may be mistyped")
        return mark

    def _unclear(self, text: str, bare: list[str], cells: list[str] | None, why: str) -> InputError:
        point, comma = (numerals.parse_numbers([text], mark)[0] for mark in ".,")
        cell = (cells or bare)[bare.index(text)]
        return InputError(
            f"{self._place(cell)}: {cell!r} may be {point} or {comma}{why}. "
            "Give the decimal mark: decimal='.' or ',' (--decimal-mark)."
        )

    def _dates(self, spelt: dict[str, dates.Spelt], has_dates: bool) -> dict[str, Any]:
        """Read the dates. Among words, one that leaves its century or its order open is a word."""
        if not spelt:
            return {}
        shown = filter(None, map(dates.only_order, spelt.values()))
        order = self._options.dates or next(shown, None) or self._spelling.order
        found = {}
        for cell, parts in spelt.items():
            is_open = order is None and dates.needs_order(parts)
            moment = None if is_open else dates.parse_date(parts, order)
            if moment and (has_dates or len(parts["y"] or "") == 4):
                found[cell] = moment
            elif has_dates and is_open:
                raise InputError(
                    f"{self._place(cell)}: {cell!r} may have the day or the month first. "
                    "Give the order: dates='dmy' or 'mdy' (--date-order)."
                )
            elif has_dates:
                raise self._stray(cell, f"a date in the order {order!r}")
        if short := next((cell for cell in found if len(spelt[cell]["y"] or "") == 2), None):
            warn(
                f"{self._place(short)}: {short!r} has no century. "
                "Years of two digits are read as 1930 to 2029."
            )
        return found

    def _aligned(self, values: list[Any]) -> Sequence[Any]:
        aligned = dates.aligned(values)
        if aligned is not values and (place := dates.without_zone(aligned)) is not None:
            cell = self._raw.cells[place]
            raise InputError(f"{self._place(cell)}: {cell!r} {dates.NO_ZONE}. Add its zone.")
        return aligned

    def _stray(self, cell: str, kind: str) -> InputError:
        shown = cell if len(cell) <= 60 else cell[:57] + "..."
        if self._declared:
            advice = f". Correct it, or declare it missing with missing=[{shown!r}] (--missing)."
        elif kind == "a number" and numerals.signed_amounts([cell]):
            advice = (
                f" as it stands, but may be a negative amount. Read it as one with "
                f"numeric=[{self._name!r}] (--numeric-column), or keep the column as text with "
                f"text=[{self._name!r}] (--text-column)."
            )
        elif numerals.CODE.fullmatch(cell):
            advice = f" but a code, unlike the rest of the column. {self._choice()}"
        else:
            gap = f"declare it missing with missing=[{shown!r}] (--missing), "
            has_value = any(map(str.isdigit, cell.replace("0", "")))  # which must not be lost
            advice = (
                f", unlike the rest of the column. Correct it, "
                f"{'' if has_value else gap}or keep the column as text with "
                f"text=[{self._name!r}] (--text-column)."
            )
        return InputError(f"{self._place(cell)}: {shown!r} is not {kind}{advice}")

    def _warn(self, cell: str, what: str) -> None:
        warn(f"{self._place(cell)}: {cell!r} {what}. {self._choice()}")

    def _choice(self) -> str:
        return (
            f"Say what the column holds with text=[{self._name!r}] (--text-column) or "
            f"numeric=[{self._name!r}] (--numeric-column)."
        )

    def _place(self, cell: str) -> str:
        return f"{self._source(self._raw.first_row(cell))}, column {self._name!r}"


def _may_be_typed(cells: list[str]) -> bool:
    """Tell whether any cell starts as a number or a date does."""
    parts = (cells[start : start + 4096] for start in range(0, len(cells), 4096))
    return any(_ANY_MAY_BE_TYPED.search("\n".join(["", *part])) for part in parts)


def unguarded(cell: str) -> str:
    """Take off the apostrophe with which `write_table` keeps text from being a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell


def _only(shown: set[str | None]) -> str | None:
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None

"""Numbers as people write them: with a decimal point or comma, and with grouped digits."""

import re
from collections.abc import Sequence

MAX_DIGITS = 4000  # Python refuses to convert an integer of over 4,300 digits

_EXACT = 2**53
_CURRENCIES = "$€£¥₹"
_BLANKS = " \u00a0\u202f\u2009'\u2019"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}}){{1,99}}|(?:[{_BLANKS}]\d{{3}}){{1,99}})"
    indian = rf"[1-9]\d?(?:[{group}]\d\d){{1,99}}[{group}]\d{{3}}|" if mark == "." else ""
    digits = rf"(?:{indian}{grouped}|\d{{1,{MAX_DIGITS}}})(?:[{mark}]\d*+)?|[{mark}]\d++"
    return re.compile(
        rf"[-+\u2212]?(?:(?:{digits})(?:[eE][-+]?\d{{1,3}})?|[iI]nf(?:inity)?)", re.ASCII
    )


NUMERAL = {".": _pattern(".", ","), ",": _pattern(",", ".")}
"""For each decimal mark, what a number looks like."""

CODE = re.compile(rf"0\d+|\+\d{{7,}}|0\d*(?:[{_BLANKS}]\d+)+", re.ASCII)
"""Digits that would lose something as a number: 007, or a telephone number."""

_PLAIN = {
    ".": str.maketrans({"\u2212": "-"} | dict.fromkeys("," + _BLANKS)),
    ",": str.maketrans({"\u2212": "-", ",": "."} | dict.fromkeys("." + _BLANKS)),
}
# These two match a whole column at once, one cell a line.
_INTEGERS = re.compile(r"(?:-?(?:[1-9]\d{0,17}+|0)\n)*+", re.ASCII)
_DECIMALS = re.compile(r"(?:-?(?:[1-9]\d{0,14}+|0)(?:\.\d++)?+(?:[eE][-+]?\d\d?)?+\n)*+", re.ASCII)


def is_numeral(cell: str) -> bool:
    """Tell whether a cell is a number under either decimal mark."""
    return bool(NUMERAL["."].fullmatch(cell) or NUMERAL[","].fullmatch(cell))


def only_mark(cell: str) -> str | None:
    """Return the decimal mark under which alone a cell is a number, if there is one."""
    marks = [mark for mark, pattern in NUMERAL.items() if pattern.fullmatch(cell)]
    return marks[0] if len(marks) == 1 else None


def plain_type(cells: Sequence[str]) -> type[int] | type[float] | None:
    """Return int or float where that reads every cell just as it stands."""
    lines = "\n".join(cells) + "\n"
    if lines.count("\n") != len(cells):
        return None
    return int if _INTEGERS.fullmatch(lines) else float if _DECIMALS.fullmatch(lines) else None


def parse_numbers(cells: Sequence[str], mark: str) -> list[int | float]:
    """Read numerals as integers or, if any needs it, as floats. No integer is rounded."""
    plain = [cell.translate(_PLAIN[mark]) for cell in cells]
    numbers = [int(cell) if cell.lstrip("+-").isdigit() else float(cell) for cell in plain]
    if float not in set(map(type, numbers)):
        return numbers
    if any(isinstance(number, int) and abs(number) > _EXACT for number in numbers):
        return numbers
    return whole(list(map(float, numbers)))


def whole(numbers: list[float]) -> list[int | float]:
    """Return integers if all are whole, as 34.0 is 34 once it has been through a spreadsheet."""
    if all(map(float.is_integer, numbers)) and max(map(abs, numbers)) <= _EXACT:
        return list(map(int, numbers))
    return numbers


def without_currency(cells: Sequence[str]) -> list[str] | None:
    """Return the bare amounts, if all cells have the same currency sign and most are numbers."""
    sign = next((sign for sign in _CURRENCIES if sign in cells[0]), None)
    if sign is None or not all(cell.count(sign) == 1 for cell in cells):
        return None
    around = re.compile(rf"^([-+\u2212]?)[{sign}] ?| ?[{sign}]$")
    amounts = [around.sub(r"\1", cell).strip() for cell in cells]
    return amounts if 2 * sum(map(is_numeral, amounts)) > len(amounts) else None


def is_amount(cell: str) -> bool:
    """Tell whether a cell is a number, with or without a currency sign."""
    return is_numeral(cell) or without_currency([cell]) is not None

"""Numbers as people write them: with a decimal point or comma, and with grouped digits."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import compress
from typing import Any

MAX_DIGITS = 4000  # Python refuses to convert an integer of over 4,300 digits
MAX_WHOLE = 2**53  # past it, every float is whole

CURRENCIES = "$€£¥₹"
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

CODE = re.compile(rf"0\d+|\+\d{{7,}}|0\d*(?:[{_BLANKS}]\d+)+|\d+E\d+|\d\d+e\d+|0e\d+", re.ASCII)
"""What would lose something as a number: 007, a telephone number, or 12E3."""

SIMPLE = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
"""A numeral as programs write it, which is one wherever it stands."""

_PLAIN = {
    ".": str.maketrans({"\u2212": "-"} | dict.fromkeys("," + _BLANKS)),
    ",": str.maketrans({"\u2212": "-", ",": "."} | dict.fromkeys("." + _BLANKS)),
}
# These two match a whole column at once, one cell a line.
_INTEGERS = re.compile(r"(?:-?(?:[1-9]\d{0,17}+|0)\n)*+", re.ASCII)
_DECIMALS = re.compile(
    r"(?:-?(?:[1-9]\d{0,14}+|0)(?:\.\d++(?:[eE][-+]?\d\d?)?+|[eE][-+]\d\d?)?+\n)*+", re.ASCII
)
_SIGNED = re.compile(r"\(([^-+\u2212]+)\)|([^-+\u2212]+)[-\u2212]")
_THOUSANDS = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_MISTYPED = re.compile(r"[-+\u2212]?\d*[.,](?:\d{0,2}|\d{4,})|[-+\u2212]?\d{4,}[.,]\d{3}", re.ASCII)
_VERSION = re.compile(r"\d+\.\d*[1-9]0*", re.ASCII)


def is_numeral(cell: str) -> bool:
    """Tell whether a cell is a number under either decimal mark."""
    return bool(NUMERAL["."].fullmatch(cell) or NUMERAL[","].fullmatch(cell))


def only_mark(cell: str) -> str | None:
    """Return the decimal mark under which alone a cell is a number, if there is one."""
    marks = [mark for mark, pattern in NUMERAL.items() if pattern.fullmatch(cell)]
    return marks[0] if len(marks) == 1 else None


def outweighed(
    mark: str, cells: Sequence[str], witnesses: Sequence[str] = ()
) -> tuple[str, str] | None:
    """Return a cell that shows the decimal mark but may be mistyped, and one that it would change.

    Who writes 1,10 or 1,1 with a decimal comma does not write 12,000 for twelve, or give nearly
    every number three places. Two `witnesses` from other columns settle the matter.

    >>> outweighed(",", ["12,000", "2,500", "1,10"]), outweighed(",", ["1,234", "2,375", "1,1"])
    (('1,10', '12,000'), None)
    """
    marked = [cell for cell in cells if mark in cell]
    unclear = list(filter(_THOUSANDS.fullmatch, marked))
    if 2 * len(unclear) <= len(marked):
        return None
    own = [cell for cell in marked if only_mark(cell) == mark]
    others = [cell for cell in witnesses if only_mark(cell) == mark and cell not in own]
    shown = own + others
    if len(others) > 1 or not 0 < len(shown) < len(unclear):
        return None
    if not all(map(_MISTYPED.fullmatch, shown)):
        return None
    padded = [cell for cell in unclear if cell.endswith("0")]
    return (shown[0], (padded or unclear)[0]) if padded or len(unclear) > 50 * len(shown) else None


def plain_type(cells: Sequence[str]) -> type[int] | type[float] | None:
    """Return int or float where that reads every cell just as it stands."""
    lines = "\n".join(cells) + "\n"
    if lines.count("\n") != len(cells):
        return None
    return int if _INTEGERS.fullmatch(lines) else float if _DECIMALS.fullmatch(lines) else None


def parse_numbers(cells: Sequence[str], mark: str, exact: bool | None = False) -> list[Any]:
    """Read numerals. A whole one is an integer, and the others are floats or `exact` decimals."""
    return [_number(cell.translate(_PLAIN[mark]), exact) for cell in cells]


def _number(text: str, exact: bool | None) -> Any:
    digits, _, fraction = text.partition(".")
    if digits.lstrip("+-").isdigit() and not fraction.strip("0"):
        return int(digits)
    return restated(Decimal(text), True) if exact else whole(float(text))


def whole(number: float) -> int | float:
    """Return an integer for a whole float, as 34.0 is 34 once it has been through a spreadsheet."""
    return int(number) if number.is_integer() and abs(number) <= MAX_WHOLE else number


def restated(value: Any, exact: bool | None) -> Any:
    """Return a stored number as `read_table` gives it under `exact`, and any other value as it is.

    >>> [restated(each, False) for each in (2.0, Decimal("0.10"), Decimal("0.123456789012345678"))]
    [2, 0.1, Decimal('0.123456789012345678')]
    """
    if isinstance(value, float):
        if not exact:
            return whole(value) if value == value else None
        value = Decimal(float.__repr__(value))
    if not isinstance(value, Decimal):
        return value
    if not value.is_finite():
        return None if value.is_nan() else float(value)
    if value == value.to_integral_value():
        return int(value)
    return float(value) if exact is False and Decimal(repr(float(value))) == value else value


def amounts(cells: Sequence[str]) -> dict[str, str]:
    """Map the numerals to themselves, without the currency sign that nearly all amounts share."""
    found = {cell: cell for cell in cells if is_numeral(cell)}
    joined = "".join(cells)
    sign = max(CURRENCIES, key=joined.count)
    if joined.count(sign) > 0.9 * sum(map(joined.count, CURRENCIES)):
        around = re.compile(rf"^([-+\u2212]?)[{sign}]\s?|\s?[{sign}]$")
        bare = ((cell, around.sub(r"\1", cell, 1).strip()) for cell in cells if cell not in found)
        found.update(pair for pair in bare if is_numeral(pair[1]))
    return found


def signed_amounts(cells: Sequence[str]) -> dict[str, str]:
    """Map the cells that accounts write for negative amounts, (45.00) and 45.00-, to numerals."""
    inner = {cell: found[1] or found[2] for cell in cells if (found := _SIGNED.fullmatch(cell))}
    bare = amounts([each.strip() for each in inner.values()])
    return {cell: "-" + bare[each.strip()] for cell, each in inner.items() if each.strip() in bare}


def merged(cells: Sequence[str], numbers: Sequence[Any]) -> tuple[str, str] | None:
    """Return two cells, such as 1.10 and 1.1, that are one number but may well be two codes."""
    # Of two spellings of one number, one is padded with a zero or has more digits than a float.
    padded = {
        number
        for cell, number in zip(cells, numbers, strict=True)
        if ((cell[-1] == "0" or (cell[0] == "0" and number >= 1)) and "." in cell) or len(cell) > 16
    }
    if not padded or min(numbers) < 0:
        return None
    first: dict[Any, str] = {}
    for cell, number in compress(
        zip(cells, numbers, strict=True), map(padded.__contains__, numbers)
    ):
        if first.setdefault(number, cell) != cell and _VERSION.fullmatch(cell):
            if _VERSION.fullmatch(first[number]):
                return first[number], cell
            first[number] = cell
    return None

"""Prolog terms as Python values, and their text."""

import datetime
import math
import numbers
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from zoglog.errors import InputError, LimitError

__all__ = [
    "MAX_NESTING",
    "PrologDict",
    "Term",
    "Var",
    "atom_text",
    "decimal_text",
    "missing_cell",
    "term_text",
]

MAX_NESTING = 5000
"""How deep a term may nest on its way into Prolog, whose reader recurses on the C stack."""

_MAX_DIGITS = 2000


class Var:
    """A logic variable. Within one call, variables of the same name are the same variable."""

    __slots__ = ("name",)
    __match_args__ = ("name",)

    def __init__(self, name: str = "_") -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Var) and self.name == other.name

    def __hash__(self) -> int:
        return hash((Var, self.name))

    def __repr__(self) -> str:
        return f"Var({self.name!r})"

    def __str__(self) -> str:
        return self.name


class Term:
    """A compound term.

    >>> str(Term("likes", "Ann", [1, Var("X")]))
    "likes('Ann', [1, X])"
    >>> print(Term("*", 1, Term("+", 0, "x")))
    1*(0+x)
    """

    __slots__ = ("args", "name")
    __match_args__ = ("name", "args")

    def __init__(self, name: str, *args: Any) -> None:
        self.name = name
        self.args = args

    def __eq__(self, other: object) -> bool:
        pending: list[tuple[Any, Any]] = [(self, other)]
        while pending:
            left, right = pending.pop()
            if isinstance(left, Term) and isinstance(right, Term):
                if left.name != right.name or len(left.args) != len(right.args):
                    return False
                pending.extend(zip(left.args, right.args, strict=True))
            elif isinstance(left, Term) or isinstance(right, Term) or left != right:
                return False
        return True

    def __hash__(self) -> int:
        return hash((self.name, *map(_hashable, self.args)))

    def __repr__(self) -> str:
        return f"Term({', '.join(map(repr, (self.name, *self.args)))})"

    def __str__(self) -> str:
        return term_text(self, operators=True)


def _hashable(value: object) -> object:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


_PLAIN_ATOM = re.compile(r"[a-z][a-zA-Z0-9_]*")
_ESCAPES = {code: f"\\x{code:x}\\" for code in (*range(32), 127)} | {
    ord("\n"): "\\n",
    ord("\t"): "\\t",
    ord("\\"): "\\\\",
    ord("'"): "\\'",
}


def atom_text(name: str) -> str:
    """Return the Prolog text of the atom `name`, quoted where it must be."""
    return name if _PLAIN_ATOM.fullmatch(name) else f"'{name.translate(_ESCAPES)}'"


def decimal_text(value: Decimal) -> str:
    """Return the text of the rational number `value`, which any base reads exactly.

    >>> decimal_text(Decimal("-0.25"))
    '-1r4'
    """
    if not value.is_finite():
        return term_text(math.nan if value.is_nan() else float(value))
    if max(value.adjusted(), -value.adjusted(), len(str(value))) > _MAX_DIGITS:
        raise LimitError(f"{value:.3e} has over {_MAX_DIGITS:,} digits.")
    top, bottom = value.as_integer_ratio()
    return f"{top}r{bottom}" if bottom > 1 else str(top)


def missing_cell(place: str) -> Term:
    """Return the missing cell at `place`, as ``prolog/zoglog/program/missing.pl`` describes it."""
    return Term("@", Term("missing", place))


class _Punctuation(str):
    """Text that is written as it is, where any other `str` is an atom."""


_COMMA, _CLOSE_TERM, _CLOSE_LIST = map(_Punctuation, (", ", ")", "]"))
_OPEN_DICT, _COLON, _CLOSE_DICT = map(_Punctuation, ("{", ": ", "}"))


class PrologDict(dict[Any, Any]):
    """A dict that came from Prolog. It keeps its `tag`, and goes back as a Prolog dict."""

    tag: object = Var("_")


def term_text(
    value: object,
    atom: Callable[[str], str] = atom_text,
    variable: Callable[[Var], str] = str,
    operators: bool = False,
) -> str:
    """Return the Prolog text of a Python value, with the usual infix `operators` or without.

    >>> term_text({"age": None, "born": datetime.date(2001, 2, 3)})
    "['='(age, @(none)), '='(born, date(2001, 2, 3))]"

    Raises:
        InputError: The value has no Prolog counterpart.
        LimitError: It nests deeper than `MAX_NESTING`, or contains itself.
    """
    parts: list[str] = []
    pending = [value]
    depth = 0
    while pending:
        item = pending.pop()
        if type(item) is _Punctuation:
            parts.append(item)
            depth -= item is _CLOSE_TERM or item is _CLOSE_LIST or item is _CLOSE_DICT
        elif isinstance(item, str):
            parts.append(atom(item))
        elif isinstance(item, Var):
            parts.append(variable(item))
        elif isinstance(item, Decimal):
            parts.append(f"{item:f}" if operators and item.is_finite() else decimal_text(item))
        elif operators and (pieces := _infix(item)):
            pending += reversed(pieces)
        elif isinstance(item, Term | list | tuple | PrologDict):
            depth += 1
            if depth > MAX_NESTING:
                raise LimitError(f"A term nests over {MAX_NESTING} deep, or contains itself.")
            if isinstance(item, PrologDict):
                tag, *keys = [
                    _Punctuation(atom_text(name)) if type(name) is str else name
                    for name in (item.tag, *item)
                ]
                pairs = zip(keys, item.values(), strict=True)
                inside = [part for key, held in pairs for part in (_COMMA, key, _COLON, held)]
                pending += reversed([tag, _OPEN_DICT, *inside[1:], _CLOSE_DICT])
                continue
            if isinstance(item, Term):
                parts.append(atom_text(str(item.name)) + "(")
                pending.append(_CLOSE_TERM)
                item = item.args
            else:
                parts.append("[")
                pending.append(_CLOSE_LIST)
            spaced: list[object] = [_COMMA] * (2 * len(item) - 1)
            spaced[::2] = item[::-1]
            pending += spaced
        elif (text := _constant_text(item)) is not None:
            parts.append(text)
        else:
            pending.append(_as_term(item))
    return "".join(parts)


# name -> its priority, and the most that its left and right operands may have
_INFIX = {
    name: (priority, priority - (kind != "yfx"), priority - (kind != "xfy"))
    for priority, kind, names in (
        (700, "xfx", "= \\= == \\== < > =< >= =:= =\\= is"),
        (700, "xfx", "in #= #\\= #< #> #=< #>="),
        (450, "xfx", ".."),
        (500, "yfx", "+ -"),
        (400, "yfx", "* / // mod"),
        (200, "xfx", "**"),
        (200, "xfy", "^"),
    )
    for name in names.split()
}


def _priorities(value: object) -> tuple[int, int, int]:
    binary = isinstance(value, Term) and len(value.args) == 2
    return _INFIX.get(value.name, (0, 0, 0)) if binary else (0, 0, 0)  # type: ignore[attr-defined]


def _infix(value: Any) -> list[object]:
    """Return the pieces of an infix term, or none."""
    priority, *limits = _priorities(value)
    if not priority:
        return []
    sides: list[list[object]] = []
    for operand, limit in zip(value.args, limits, strict=True):
        negative = isinstance(operand, numbers.Real | Decimal) and operand < 0
        tight = operand is None or negative
        bracket = _priorities(operand)[0] > limit or (tight and priority < 700)
        sides.append([_Punctuation("("), operand, _Punctuation(")")] if bracket else [operand])
    spaced = priority == 700 or value.name.isalpha()
    return [*sides[0], _Punctuation(f" {value.name} " if spaced else value.name), *sides[1]]


def _constant_text(value: object) -> str | None:
    if value is None:
        return "@(none)"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        # Python refuses to print very long integers in decimal.
        return f"{value:d}" if value.bit_length() < 2000 else f"{value:#x}"
    if isinstance(value, float):
        if math.isfinite(value):
            return float.__repr__(value)
        return "1.5NaN" if math.isnan(value) else "1.0Inf" if value > 0 else "-1.0Inf"
    if isinstance(value, numbers.Rational):
        return f"{value.numerator}r{value.denominator}".removesuffix("r1")
    return None


def _as_term(value: object) -> object:
    if isinstance(value, Mapping):
        return [Term("=", key, item) for key, item in value.items()]
    if isinstance(value, datetime.datetime):
        if value.utcoffset() is not None:  # so that instants keep their order
            value = value.astimezone(datetime.UTC)
        return Term("datetime", *value.timetuple()[:5], _seconds(value))
    if isinstance(value, datetime.date):
        return Term("date", value.year, value.month, value.day)
    if isinstance(value, datetime.time):
        return Term("time", value.hour, value.minute, _seconds(value))
    if isinstance(value, datetime.timedelta):
        return value.total_seconds() if value.microseconds else int(value.total_seconds())
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        return value.tolist()
    raise InputError(
        f"A {type(value).__name__} has no Prolog counterpart. "
        "Pass text, a number, a date, a list, a dict, a Term or a Var."
    )


def _seconds(moment: datetime.datetime | datetime.time) -> float:
    return moment.second + moment.microsecond / 1e6 if moment.microsecond else moment.second

"""Python's side of the wire format, which ``prolog/zoglog/host/wire.pl`` describes."""

import gc
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from json.encoder import encode_basestring as quoted
from typing import Any, NamedTuple

from zoglog.terms import PrologDict, Term, Var, atom_text, decimal_text, term_text

__all__ = ["Failure", "Rows", "decode", "encode", "named", "without_collection"]


class Failure(NamedTuple):
    """A Prolog exception."""

    kind: str
    message: str
    term: Any


class Rows(list[Any]):
    """A list of rows, which has a fast path when its cells are plain."""


_PLAIN = {str, int, float, bool}
_dump = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")
).encode


_BIDI = re.compile("[\u202a-\u202e\u2066-\u2069]")  # SWI-Prolog 10.1 reads these only escaped


def _escaped(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def encode(values: Iterable[object], variables: dict[str, str]) -> str:
    """Return the text of `values`, between commas. Their variables are added to `variables`."""
    text = ""
    for value in values:  # quicker than a join, for the one or two values of most requests
        text += f",{quoted(value) if type(value) is str else _encode(value, variables)}"
    return text[1:] if text.isascii() else _BIDI.sub(_escaped, text[1:])


def _encode(value: Any, variables: dict[str, str]) -> str:
    if type(value) is int and value.bit_length() < 64:
        return str(value)
    if type(value) is Rows:
        return _json(value, chain.from_iterable(value)) or _rows(value, variables)
    if type(value) is list and value and type(value[-1]) is Rows:
        return f"[{encode(value, variables)}]"
    if type(value) is list and len(value) > 8 and (text := _json(value, value)):
        return text
    try:
        return _common(value, 50)
    except _Uncommon:
        pass

    def variable(var: Var) -> str:
        return "_" if var.name == "_" else variables.setdefault(var.name, f"V{len(variables)}")

    return term_text(value, quoted, variable)


class _Uncommon(Exception):
    """A value needs all of `term_text`."""


_functor = lru_cache(maxsize=1024)(atom_text)


def _common(value: Any, depth: int) -> str:
    """Write a shallow term of the commonest types, several times faster than `term_text`."""
    kind = type(value)
    if kind is str:
        return quoted(value)
    if (kind is int or kind is float) and -1e300 < value < 1e300:
        return repr(value)
    if value is None:
        return "@(none)"
    if kind is Decimal:
        return decimal_text(value)
    if kind is Term and depth and type(value.name) is str:
        return f"{_functor(value.name)}({','.join([_common(a, depth - 1) for a in value.args])})"
    if kind is list and depth:
        return f"[{','.join([_common(item, depth - 1) for item in value])}]"
    if kind is bool:
        return "true" if value else "false"
    if kind is dict and depth:
        pairs = [f"=({_common(key, 0)},{_common(held, depth - 1)})" for key, held in value.items()]
        return f"[{','.join(pairs)}]"
    raise _Uncommon


def _json(value: list[Any], cells: Iterable[object]) -> str | None:
    """JSON's arrays, strings, finite numbers and Booleans are Prolog text as they stand."""
    try:
        return _dump(value) if _PLAIN.issuperset(map(type, cells)) else None
    except ValueError:  # an infinite float or a very long integer
        return None


def _rows(rows: list[Any], variables: dict[str, str]) -> str:
    return f"[{','.join([f'[{encode(row, variables)}]' for row in rows])}]"


def named(request: str, variables: dict[str, str]) -> str:
    """Wrap a request so that its variables come back under the names that they went in with."""
    pairs = ",".join(f"=({atom_text(name)},{text})" for name, text in variables.items())
    return f"named([{pairs}],{request})"


def _term(tokens: list[Any]) -> Any:
    stack: list[Any] = []
    for token in tokens:
        if type(token) is not list:
            stack.append(token)
        elif token[0] == "c":
            start = len(stack) - token[2]
            stack[start:] = [Term(token[1], *stack[start:])]
        elif token[0] == "l":
            start = len(stack) - token[1]
            stack[start:] = [stack[start:]]
        elif token[0] == "d":
            start = len(stack) - 2 * token[1]
            found = PrologDict(zip(stack[start::2], stack[start + 1 :: 2], strict=True))
            found.tag = stack[start - 1]
            stack[start - 1 :] = [found]
        else:
            stack.append(_leaf(*token))
    return stack[0]


def _leaf(kind: str, text: str, denominator: str = "1") -> Any:
    if kind == "n":
        return Decimal(text)
    if kind != "r":
        return Var(text) if kind == "v" else float(text)
    if denominator == "1":
        return int(text, 16)
    from fractions import Fraction

    return Fraction(int(text, 16), int(denominator, 16))


def _object(found: dict[str, Any]) -> Any:
    if "t" in found:
        return _term(found["t"])
    return Failure(*found["e"]) if "e" in found else dict(found.get("d", ()))


_scan = json.JSONDecoder(object_hook=_object, strict=False).scan_once  # type: ignore[attr-defined]
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]+)\\|U([0-9A-Fa-f]{8})|([^bfnrtu]))")
_LETTERS = {"a": "\a", "v": "\v", "e": "\x1b", "'": "'", '"': '\\"', "\\": "\\\\"}


def _json_escape(found: re.Match[str]) -> str:
    return _LETTERS[found[3]] if found[3] else chr(int(found[1] or found[2], 16))


def decode(text: str) -> Any:
    """Return the value that Prolog wrote."""
    if "\\" in text:
        text = _ESCAPE.sub(_json_escape, text)
    if len(text) < 10_000:
        return _scan(text, 0)[0]
    with without_collection():
        return _scan(text, 0)[0]


@contextmanager
def without_collection() -> Iterator[None]:
    """Hold the cycle collector off while many objects with no cycles are made.

    It would otherwise take as long as making them does.
    """
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()

"""Python's side of the wire format, which ``prolog/zoglog/host/wire.pl`` describes."""

import json
import re
from collections.abc import Iterable
from itertools import chain
from json.encoder import encode_basestring as quoted
from typing import Any, NamedTuple

from zoglog.terms import Term, Var, atom_text, term_text

__all__ = ["Failure", "Rows", "decode", "encode", "named"]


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


def encode(values: Iterable[object], variables: dict[str, str]) -> str:
    """Return the text of `values`, between commas. Their variables are added to `variables`."""
    return ",".join([quoted(v) if type(v) is str else _encode(v, variables) for v in values])


def _encode(value: object, variables: dict[str, str]) -> str:
    if type(value) is int and value.bit_length() < 64:
        return str(value)
    if type(value) is Rows:
        return _json(value, chain.from_iterable(value)) or _rows(value, variables)
    if type(value) is list and value and type(value[-1]) is Rows:
        return f"[{encode(value, variables)}]"
    if type(value) is list and len(value) > 8 and (text := _json(value, value)):
        return text

    def variable(var: Var) -> str:
        return "_" if var.name == "_" else variables.setdefault(var.name, f"V{len(variables)}")

    return term_text(value, quoted, variable)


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
        match token:
            case ["c", name, count]:
                stack.append(Term(name, *_take(stack, count)))
            case ["l", count]:
                stack.append(_take(stack, count))
            case ["v", name]:
                stack.append(Var(name))
            case ["d", count]:
                items = _take(stack, 2 * count)
                stack.append(dict(zip(items[::2], items[1::2], strict=True)))
            case ["r", top, "1"]:
                stack.append(int(top, 16))
            case ["r", top, bottom]:
                from fractions import Fraction

                stack.append(Fraction(int(top, 16), int(bottom, 16)))
            case ["f", text]:
                stack.append(float(text))
            case _:
                stack.append(token)
    return stack[0]


def _take(stack: list[Any], count: int) -> list[Any]:
    start = len(stack) - count
    taken = stack[start:]
    del stack[start:]
    return taken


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
    return _scan(_ESCAPE.sub(_json_escape, text) if "\\" in text else text, 0)[0]

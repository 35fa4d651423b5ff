"""The formulas that users give, on their way to Prolog, and the terms that return."""

import math
import os
import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, TypeAlias

from zoglog import bridge
from zoglog.arguments import positive
from zoglog.errors import InputError, LimitError, TimeLimitError
from zoglog.files import PathLike, read_text, suffix
from zoglog.terms import Term, Var

__all__ = [
    "Formulas",
    "ask",
    "ask_within",
    "is_formula",
    "seconds",
    "source",
    "term_source",
    "thawed",
]

Formulas: TypeAlias = "str | bool | Term | PathLike | Iterable[Formulas]"
"""A typed formula, a `Term`, TPTP text, a TPTP file, or any number of these."""

MAX_NESTING = 1000
MAX_TEXT = 4_000_000
"""The most characters in one formula or file. To prove from one takes about 250 bytes for each."""

_TPTP = re.compile(
    r"(?:\s|%.*|/\*[\s\S]*?\*/)*+(?:(?:fof|cnf|tff|thf|tcf|tpi)\s*\([^,()]*,|include\s*\(\s*')"
)
_FORMULA_SIGN = re.compile(r"[&|∀∃¬∧∨→↔=>]|^\W*(?:forall|exists|all|some)\s")


def ask(name: str, *arguments: object, timeout: float | None = None) -> Any:
    """Call a predicate of ``host/api/logic.pl``."""
    return bridge.call("host/api/logic", name, *arguments, timeout=timeout)


def ask_within(timeout: float | None, name: str, *arguments: object) -> Any:
    """Call a predicate whose last argument is a time limit."""
    result = ask(name, *arguments, seconds(timeout))
    if result is None:
        raise TimeLimitError(f"There was no answer within {timeout:g} s. Raise the timeout.")
    return result


def seconds(timeout: float | None) -> float:
    """Return a checked time limit, where None is none."""
    return 1e9 if timeout in (None, math.inf) else min(positive("timeout", timeout), 1e9)


def is_formula(given: object) -> bool:
    """Return whether `given` is a single formula, and not a file or a whole problem."""
    if isinstance(given, str):
        return not (_is_path(given) or _TPTP.match(given))
    return isinstance(given, Term | bool)


def _is_path(text: str) -> bool:
    if "." not in text or "\n" in text or len(text) > 4096:
        return False
    named = suffix(text) in (".p", ".ax", ".tptp") and not _FORMULA_SIGN.search(text)
    return named or (bool(suffix(text)) and os.path.isfile(text))  # noqa: PTH113 (never raises)


def source(given: Formulas) -> object:
    """Return the source term for `given`."""
    if isinstance(given, Term | bool):
        return term_source(given)
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _is_path(given)):
        path = os.fspath(given)
        text = read_text(path, most=4 * MAX_TEXT)  # a character takes up to four bytes
        return Term("tptp", _bounded(text, path), path)
    if isinstance(given, str):
        text = _bounded(given, "The text")
        return Term("tptp", text, "none") if _TPTP.match(text) else Term("text", text)
    if isinstance(given, Iterable) and not isinstance(given, bytes | dict):
        # A set's order changes from run to run, and a proof must not.
        items = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        return [source(item) for item in items]
    raise InputError(
        f"Expected a formula, a TPTP file or a list of them, but got a {type(given).__name__}."
    )


def _bounded(text: str, name: str) -> str:
    if len(text) > MAX_TEXT:
        raise LimitError(f"{name} has more than {MAX_TEXT:,} characters.")
    return text


_anonymous = count(1)


def term_source(value: object) -> Term:
    """Return the source term for a Python value, whose variables keep their names."""

    def frozen(item: Any) -> Any:
        if isinstance(item, Var):
            return Term("$VAR", f"__a{next(_anonymous)}" if item.name == "_" else item.name)
        if isinstance(item, Term) and item.name == "$VAR":
            raise InputError("The name $VAR is reserved. Use a Var.")
        return item

    return Term("term", _mapped(value, frozen))


def thawed(value: object) -> Any:
    """Return a term from Prolog, with a `Var` for each of its variables."""

    def thaw(item: Any) -> Any:
        return Var(item.args[0]) if isinstance(item, Term) and item.name == "$VAR" else item

    return _mapped(value, thaw)


def _mapped(value: object, change: Callable[[Any], Any]) -> Any:
    """Rebuild a term from its leaves up. Its depth is beyond Python's recursion limit."""
    done: list[Any] = []
    pending: list[tuple[Any, int, bool]] = [(value, 0, False)]
    while pending:
        item, depth, expanded = pending.pop()
        if not isinstance(item, Term | list | tuple):
            done.append(change(item))
            continue
        parts = item.args if isinstance(item, Term) else item
        if expanded:
            first = len(done) - len(parts)
            built = Term(item.name, *done[first:]) if isinstance(item, Term) else done[first:]
            done[first:] = [change(built)]
        elif depth > 5 * MAX_NESTING:
            raise LimitError(f"A formula or term nests more than {MAX_NESTING:,} deep.")
        else:
            pending.append((item, depth, True))
            pending.extend((part, depth + 1, False) for part in reversed(parts))
    return done[0]

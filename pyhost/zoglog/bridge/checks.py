"""What is checked of a goal or program before Prolog reads it."""

import re
from collections.abc import Iterable

from zoglog.errors import InputError, LimitError
from zoglog.terms import MAX_NESTING

__all__ = ["check_nesting", "check_parameters"]


def check_parameters(names: Iterable[object]) -> None:
    """Refuse names that are not those of Prolog variables."""
    for name in names:
        if not (
            isinstance(name, str) and name.isidentifier() and (name[0].isupper() or name[0] == "_")
        ):
            raise InputError(
                f"{name!r} is neither an option nor a variable. Variables start with a capital."
            )


_BRACKET = re.compile(
    r"""0'(?:\\.|.)|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|/\*[\s\S]*?\*/|([(\[{])|([)\]}])"""
)


def check_nesting(text: str, name: str) -> None:
    """Refuse Prolog text that would overflow the C stack of Prolog's reader."""
    if len(text) <= MAX_NESTING or not any(
        len(clause) > MAX_NESTING for clause in re.split(r"\)\.\n", text)
    ):
        return
    depth = 0
    for token in _BRACKET.finditer(text):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        if depth > MAX_NESTING:
            line = text.count("\n", 0, token.start()) + 1
            raise LimitError(f"{name} nests more than {MAX_NESTING} deep, at line {line}.")

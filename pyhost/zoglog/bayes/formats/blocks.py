"""The syntax that BIF and Hugin NET share: statements that end in `;`, and blocks in braces."""

import re
from typing import NamedTuple

from zoglog.bayes.formats.draft import Draft
from zoglog.errors import InputError, LimitError

__all__ = ["STRING", "Item", "items", "quoted", "unquoted"]

# The closing quote is optional, so that a stray quote costs one scan and not one for each later.
STRING = r'"(?:[^"\\]|\\[\s\S])*+"?'
_MAX_DEPTH = 8


class Item(NamedTuple):
    """A statement, or the head of a block with its `body`."""

    line: int
    text: str
    body: list["Item"] | None


def items(draft: Draft, string: str, comment: str) -> list[Item]:
    """Split a file into items, given the patterns of its strings and comments."""
    text = re.sub(
        f"({string})|{comment}",
        lambda found: found[1] or " " + "\n" * found[0].count("\n"),
        draft.text,
    )
    stack: list[tuple[int, list[Item]]] = [(0, [])]
    line = 1
    for piece, mark in re.findall(rf'((?:[^"{{}};]++|{string})*+)([{{}};]|\Z)', text):
        content = piece.lstrip()
        draft.line = line + piece.count("\n", 0, len(piece) - len(content))
        line += piece.count("\n")
        body: list[Item] | None = [] if mark == "{" else None
        if content or body is not None:
            stack[-1][1].append(Item(draft.line, content.rstrip(), body))
        if body is not None:
            stack.append((line, body))
            if len(stack) > _MAX_DEPTH:
                raise LimitError(f"Braces nest more than {_MAX_DEPTH} deep.")
        elif mark == "}":
            if len(stack) == 1:
                raise InputError("This } closes nothing.")
            stack.pop()
    if len(stack) > 1:
        draft.line = stack[-1][0]
        raise InputError(
            "This { is never closed. Is a } or a quote missing, or the file cut short?"
        )
    return stack[0][1]


def quoted(text: str) -> str:
    """Return text as a string in quotes."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"'


def unquoted(word: str) -> str:
    """Return the text of a word, which may be a string in quotes."""
    if not (len(word) > 1 and word[0] == word[-1] == '"'):
        return word
    breaks = {"n": "\n", "r": "\r"}
    return re.sub(r'\\([\\"nr])', lambda found: breaks.get(found[1], found[1]), word[1:-1])

"""Symbols and words. Symbols match by their text, so ``0`` and ``"0"`` are one symbol."""

from collections.abc import Iterable, Sequence
from typing import Any

from zoglog.errors import InputError
from zoglog.values import is_missing, plain

__all__ = ["MOST_SHOWN", "State", "Symbol", "Word", "alphabet_of", "spelt"]

State = Any
Symbol = Any
Word = Sequence[Symbol]

MOST_SHOWN = 12


def alphabet_of(symbols: Iterable[Symbol]) -> dict[str, Symbol]:
    """Return the distinct symbols by their text, in the order that shortlex uses.

    The order depends on the text alone, so a sample stays characteristic in a file.
    """
    found: dict[str, Symbol] = {}
    for symbol in symbols:
        if not symbol if isinstance(symbol, str) else is_missing(symbol):  # a space is a symbol
            raise InputError(f"A symbol cannot be empty or missing, but one is {symbol!r}.")
        found.setdefault(str(symbol), plain(symbol))
    order = sorted(found, key=lambda text: (not text.isdigit(), text.isdigit() * len(text), text))
    return {text: found[text] for text in order}


def spelt(word: Word) -> str:
    """Return a word for a message, with the middle of a long one left out."""
    if isinstance(word, str) and 0 < len(word) <= 60:
        return word
    texts = list(map(str, word))
    if len(texts) > 2 * MOST_SHOWN:
        texts[MOST_SHOWN:-MOST_SHOWN] = ["…"]
    return (", " if any(" " in text for text in texts) else " ").join(texts) or "ε"

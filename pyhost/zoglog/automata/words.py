"""Symbols and words. Symbols match by their text, so ``0`` and ``"0"`` are one symbol."""

from collections.abc import Iterable, Sequence
from typing import Any

from zoglog.errors import InputError

__all__ = ["Symbol", "Word", "alphabet_of", "listed", "plain", "spelt"]

Symbol = Any
Word = Sequence[Symbol]

_MOST_SHOWN = 12


def plain(value: Any) -> Any:
    """Return a numpy scalar as Python's own, and anything else as it is."""
    return value.item() if hasattr(value, "item") else value


def alphabet_of(symbols: Iterable[Symbol]) -> dict[str, Symbol]:
    """Return the distinct symbols by their text, in the order that shortlex uses.

    The order depends on the text alone, so a sample stays characteristic in a file.
    """
    found: dict[str, Symbol] = {}
    for symbol in symbols:
        if symbol is None or symbol != symbol or not str(symbol):
            raise InputError(f"A symbol cannot be empty or missing, but one is {symbol!r}.")
        found.setdefault(str(symbol), plain(symbol))
    order = sorted(found, key=lambda text: (not text.isdigit(), text.isdigit() * len(text), text))
    return {text: found[text] for text in order}


def spelt(word: Word) -> str:
    """Return a word for a message, with the middle of a long one left out."""
    if isinstance(word, str) and 0 < len(word) <= 60:
        return word
    texts = list(map(str, word))
    if len(texts) > 2 * _MOST_SHOWN:
        texts[_MOST_SHOWN:-_MOST_SHOWN] = ["…"]
    return (", " if any(" " in text for text in texts) else " ").join(texts) or "ε"


def listed(symbols: Sequence[Symbol]) -> str:
    """Return alternatives as ``a, b or c``."""
    texts = list(map(str, symbols))
    if len(texts) > _MOST_SHOWN:
        texts[_MOST_SHOWN - 1 :] = [f"{len(texts) - _MOST_SHOWN + 1} others"]
    return " or ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))

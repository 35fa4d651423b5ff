"""Words with their labels, and the place that each came from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from zoglog.automata.words import Symbol, Word
from zoglog.errors import InputError
from zoglog.values import is_missing

__all__ = ["Labelled", "Sample", "Trace", "label_of", "split_trace"]

Labelled = Iterable[tuple[Word, bool | None]]
Trace = Sequence[tuple[Symbol, Any]]

_LABELS: dict[str, bool | None] = {
    **dict.fromkeys(["1", "+", "true", "t", "yes", "y", "ok", "good", "valid"], True),
    **dict.fromkeys(["accept", "accepted", "positive", "pos", "pass", "normal"], True),
    **dict.fromkeys(["0", "-", "-1", "false", "f", "no", "n", "bad"], False),
    **dict.fromkeys(["reject", "rejected", "negative", "neg", "fail", "invalid", "anomaly"], False),
    **dict.fromkeys(["?", "", "none", "nan"]),
}


@dataclass(repr=False)
class Sample:
    """Words from a file or table. Iterating gives ``(word, label)``; None is no label.

    Attributes:
        words: Each word.
        labels: Each word's label.
        origin: What a line number follows in a message, such as ``runs.csv row``.
        lines: For each word, its line, or the row of each of its events.
        cases: Each word's case id, for an event log.
        has_outputs: The words are traces, whose items are (input, output) pairs.
    """

    words: list[Word]
    labels: list[bool | None]
    origin: str = "item"
    lines: Sequence[Sequence[int]] = ()
    cases: Sequence[Any] = ()
    has_outputs: bool = False

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[tuple[Word, bool | None]]:
        return zip(self.words, self.labels, strict=True)

    def __repr__(self) -> str:
        good, bad = self.labels.count(True), self.labels.count(False)
        return f"<Sample: {len(self)} words, {good} positive, {bad} negative>"

    def place(self, index: int, position: int = 0) -> str:
        """Return where a word stands, or one of its events: ``runs.csv row 7``."""
        lines = self.lines[index] if self.lines else [index + 1]
        return f"{self.origin} {lines[min(position, len(lines) - 1)]}"


def label_of(value: object, place: str) -> bool | None:
    """Return the truth that a label spells, such as ``+``, ``0`` or ``yes``."""
    text = "" if is_missing(value) else str(value).strip().lower()
    with suppress(ValueError):
        text = f"{float(text):g}"
    if text not in _LABELS:
        raise InputError(f"{place}: the label {value!r} is not 1 or 0, + or -, or yes or no.")
    return _LABELS[text]


def split_trace(trace: Trace, place: str) -> tuple[tuple[Symbol, ...], tuple[Any, ...]]:
    """Return the inputs and the outputs of a trace."""
    steps = list(trace) if isinstance(trace, Iterable) else [trace]
    if not all(isinstance(step, tuple | list) and len(step) == 2 for step in steps):
        raise InputError(f"{place} is not a sequence of (input, output) pairs.")
    return tuple(map(itemgetter(0), steps)), tuple(map(itemgetter(1), steps))

"""Words with their labels, and the place that each came from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from os import PathLike
from typing import Any

from zoglog.automata.words import Symbol, Word
from zoglog.errors import InputError

__all__ = ["Labelled", "Sample", "Trace", "as_runs", "as_sample", "label_of", "split_trace"]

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
        words: Each word. For a Mealy machine's traces, a word's items are (input, output) pairs.
        labels: Each word's label.
        origin: What a line number follows in a message, such as ``runs.csv row``.
        lines: For each word, its line, or the row of each of its events.
        cases: Each word's case id, for an event log.
    """

    words: list[Word]
    labels: list[bool | None]
    origin: str = "item"
    lines: Sequence[Sequence[int]] = ()
    cases: Sequence[Any] = ()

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
    text = str(value).strip().lower()
    with suppress(ValueError):
        text = f"{float(text):g}"
    if text not in _LABELS:
        raise InputError(f"{place}: the label {value!r} is not 1 or 0, + or -, or yes or no.")
    return _LABELS[text]


def as_sample(source: Any) -> Sample:
    """Return a sample, a path, a table, a dict of words or ``(word, label)`` pairs as a sample."""
    if isinstance(source, Sample):
        return source
    if _is_stored(source):
        from zoglog.automata.sample_files import read_sample

        return read_sample(source)
    if not isinstance(source, Iterable):
        raise InputError(f"A sample is an iterable of (word, label) pairs, not {source!r}.")
    pairs = list(source.items() if isinstance(source, dict) else source)
    # The checks run over sets of types, as a loop in Python would cost more than learning does.
    if not set(map(type, pairs)) <= {tuple, list} or set(map(len, pairs)) - {2}:
        for number, pair in enumerate(pairs, 1):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise InputError(
                    f"Item {number} of the sample is {pair!r}, not a pair (word, label). "
                    "For good runs with no labels, use k_testable."
                )
    words, labels = list(map(itemgetter(0), pairs)), list(map(itemgetter(1), pairs))
    if not set(map(type, labels)) <= {bool}:
        labels = [label_of(label, f"Item {number}") for number, label in enumerate(labels, 1)]
    if not set(map(type, words)) <= {str, tuple, list}:
        for number, word in enumerate(words):
            if not isinstance(word, Iterable):
                raise InputError(f"Item {number + 1}: {word!r} is not a string or a sequence.")
            words[number] = str(word) if isinstance(word, str) else tuple(word)
    return Sample(words, labels)


def split_trace(trace: Trace, place: str) -> tuple[tuple[Symbol, ...], tuple[Any, ...]]:
    """Return the inputs and the outputs of a trace."""
    steps = list(trace) if isinstance(trace, Iterable) else [trace]
    if not all(isinstance(step, tuple | list) and len(step) == 2 for step in steps):
        raise InputError(f"{place} is not a sequence of (input, output) pairs.")
    return tuple(map(itemgetter(0), steps)), tuple(map(itemgetter(1), steps))


def as_runs(runs: Any) -> Sample:
    """Return what `as_sample` takes, or bare words, as a sample."""
    if isinstance(runs, Sample | dict) or _is_stored(runs) or not isinstance(runs, Iterable):
        return as_sample(runs)
    return as_sample(run if _is_labelled(run) else (run, None) for run in runs)


def _is_labelled(run: object) -> bool:
    """Tell (word, label) from a run of two symbols: a symbol is neither a bool nor a list."""
    if not isinstance(run, tuple | list) or len(run) != 2:
        return False
    word, label = run
    is_truth = label is None or type(label).__name__ == "bool"  # numpy's bool too
    return isinstance(word, tuple | list) or (isinstance(word, str) and is_truth)


def _is_stored(source: object) -> bool:
    """Say whether the source is a path, a frame or a `Table`."""
    return (
        isinstance(source, str | PathLike)
        or hasattr(source, "columns")
        or hasattr(source, "row_numbers")
    )

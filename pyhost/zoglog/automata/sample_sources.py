"""Whatever a user gives as a sample, made into a `Sample`."""

from collections.abc import Iterable
from numbers import Integral
from operator import itemgetter
from os import PathLike
from typing import Any

from zoglog.automata.sample import Labelled, Sample, Trace, label_of
from zoglog.automata.sample_reading import read_sample, read_traces
from zoglog.automata.words import Word
from zoglog.errors import InputError

__all__ = ["Runs", "Traces", "as_runs", "as_sample", "as_traces"]

Runs = Labelled | Iterable[Word]
Traces = Sample | Iterable[Trace]


def as_sample(source: Any) -> Sample:
    """Return a sample, a path, a table, a dict of words or ``(word, label)`` pairs as a sample."""
    if isinstance(source, Sample):
        return source
    if _is_stored(source):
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


def as_traces(source: Any) -> Sample:
    """Return what `read_traces` takes or gives, or traces of (input, output) pairs, as a sample."""
    if isinstance(source, Sample):
        return source
    if _is_stored(source):
        return read_traces(source)
    return Sample(traces := list(source), [None] * len(traces), "trace", has_outputs=True)


def as_runs(runs: Any) -> Sample:
    """Return what `as_sample` takes, or bare words, as a sample."""
    if isinstance(runs, Sample | dict) or _is_stored(runs) or not isinstance(runs, Iterable):
        return as_sample(runs)
    runs = list(runs)
    if all(map(_has_digit_label, runs)):
        return as_sample(runs)
    return as_sample(run if _is_labelled(run) else (run, None) for run in runs)


def _is_labelled(run: object) -> bool:
    """Tell (word, label) from a run of two symbols: a symbol is neither a bool nor a list."""
    if not isinstance(run, tuple | list) or len(run) != 2:
        return False
    word, label = run
    is_truth = label is None or type(label).__name__ == "bool"  # numpy's bool too
    return isinstance(word, tuple | list) or (isinstance(word, str) and is_truth)


def _has_digit_label(run: object) -> bool:
    """Spot ``("abba", 1)``, which is labelled only if all the runs beside it are so too."""
    match run:
        case (str(), label):
            return isinstance(label, Integral) and label in (0, 1)
    return False


def _is_stored(source: object) -> bool:
    """Say whether the source is a path, a frame or a `Table`."""
    return (
        isinstance(source, str | PathLike)
        or hasattr(source, "columns")
        or hasattr(source, "row_numbers")
    )

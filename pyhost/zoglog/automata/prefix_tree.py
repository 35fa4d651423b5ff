"""A sample as a prefix tree, in the layout of `kernels`, and the machine that its reds form."""

from collections import defaultdict
from itertools import chain, compress, count, pairwise
from os.path import commonprefix
from typing import Any

import numpy as np

from zoglog.automata import kernels
from zoglog.automata.dfa import Dfa
from zoglog.automata.kernels import ACCEPT, REJECT, Ints
from zoglog.automata.mealy import Mealy
from zoglog.automata.sample import Sample, split_trace
from zoglog.automata.words import Symbol, Word, alphabet_of, spelt
from zoglog.errors import InputError, LimitError

__all__ = ["PrefixTree", "labelled_tree", "trace_tree"]

MAX_CELLS = 1 << 29
"""The most cells of a tree: distinct prefixes, times the symbols and labels of each."""

_CODES = {None: 0, True: ACCEPT, False: REJECT}


class PrefixTree:
    """The arrays that the kernels work on. The root is the first red node.

    `outputs` lists what a Mealy machine's labels stand for, and is None for a DFA. `clash` is
    the word and position at which the labels contradict each other, if they do.
    """

    def __init__(self, words: list[Word], labels: Ints, outputs: list[Any] | None = None) -> None:
        self.alphabet, symbols = _encoded(words)
        self.outputs = outputs
        self.k = len(self.alphabet)
        self.width = self.k + (1 if outputs is None else self.k)
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        rows = len(symbols) + 2
        if rows * self.width > MAX_CELLS:
            rows = _prefix_count(symbols, lengths, labels if outputs is None else lengths) + 1
        if rows * self.width > MAX_CELLS:
            raise LimitError(
                f"With {self.k:,} symbols, a sample may have {MAX_CELLS // self.width:,} distinct "
                "prefixes. Use fewer words, or group the symbols."
            )
        # Pages of zeros that are never touched take no memory.
        cells = np.zeros(rows * self.width, np.int32)
        used, word, position = kernels.grow_tree(
            cells, self.k, self.width, symbols, lengths, labels, outputs is not None
        )
        self.clash = (word, position) if word >= 0 else None
        self.cells = np.zeros(used, np.int32)
        kernels.breadth_first(cells[:used], self.k, self.width, self.cells)
        self.rows = used // self.width
        self.reds, self.rank = np.zeros((2, self.rows), np.int32)
        self.trail, self.queue = np.empty((2, 2 * self.rows), np.int32)
        self.reds[0], self.rank[1], self.count = self.width, 1, 1

    def dfa(self) -> Dfa:
        """Return the DFA of the red nodes, once no blue is left."""
        moves, labels = self._red_rows()
        rows = {
            state: {symbol: to for symbol, to in zip(self.alphabet, row, strict=True) if to >= 0}
            for state, row in enumerate(moves)
        }
        return Dfa(
            rows, 0, (n for n, (label,) in enumerate(labels) if label == ACCEPT), self.alphabet
        )

    def mealy(self) -> Mealy:
        """Return the Mealy machine of the red nodes, once no blue is left."""
        outputs = [None, *(self.outputs or ())]
        rows = {
            state: {s: (to, outputs[n]) for s, to, n in zip(self.alphabet, *row, strict=True) if n}
            for state, row in enumerate(zip(*self._red_rows(), strict=True))
        }
        return Mealy(rows, 0, self.alphabet)

    def _red_rows(self) -> tuple[list[list[int]], list[list[int]]]:
        rows = self.cells.reshape(-1, self.width)[self.reds[: self.count] // self.width]
        return (self.rank[rows[:, : self.k] // self.width] - 1).tolist(), rows[:, self.k :].tolist()


def labelled_tree(sample: Sample) -> PrefixTree:
    """Return the tree of a sample's labelled words.

    Raises:
        InputError: Labels contradict each other, or no word is negative.
    """
    labels = np.frombuffer(bytes(map(_CODES.__getitem__, sample.labels)), np.uint8)
    if not len(sample):
        raise InputError("The sample has no words.")
    if ACCEPT not in labels and REJECT in labels and 0 in labels:
        raise InputError(
            f"No word is positive, and {sample.place(int(labels.argmin()))} has no label. "
            "Label the good runs too."
        )
    tree = PrefixTree(sample.words, labels.astype(np.int32))
    if tree.clash:
        later = tree.clash[0]
        word, label = _texts(sample.words[later]), sample.labels[later]
        earlier = next(
            n for n, (w, b) in enumerate(sample) if b == (not label) and _texts(w) == word
        )
        good, bad = (later, earlier) if label else (earlier, later)
        raise InputError(
            f"The word {spelt(sample.words[later])} is labelled positive ({sample.place(good)}) "
            f"and negative ({sample.place(bad)})."
        )
    # The one exception is the characteristic sample of "every word": ε and each symbol.
    shortest = np.append(tree.cells[tree.width : tree.width + tree.k], tree.width)
    if REJECT not in labels and not tree.cells[shortest + tree.k].all():
        raise InputError(
            "The sample has no negative words, so all its states would merge into one. "
            "To learn from good runs alone, use k_testable (--method k-testable)."
        )
    return tree


def trace_tree(sample: Sample) -> PrefixTree:
    """Return the tree of input/output traces.

    Raises:
        InputError: The same inputs give two outputs.
    """
    split = [split_trace(trace, sample.place(n)) for n, trace in enumerate(sample.words)]
    said = [output for _, outputs in split for output in outputs]
    if not said:
        raise InputError("The traces have no steps.")
    texts = list(map(str, said))
    outputs = dict(zip(texts, said, strict=True))
    codes = dict(zip(outputs, count(1)))
    labels = np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts))
    tree = PrefixTree([inputs for inputs, _ in split], labels, list(outputs.values()))
    if tree.clash:
        later, step = tree.clash
        word = _texts(split[later][0][: step + 1])
        earlier = next(n for n, (w, _) in enumerate(split) if _texts(w[: step + 1]) == word)
        one, two = (f"{split[n][1][step]} ({sample.place(n, step)})" for n in (earlier, later))
        raise InputError(f"The inputs {spelt(word)} give both {one} and {two}.")
    return tree


def _prefix_count(symbols: Ints, lengths: Ints, wanted: Ints) -> int:
    """Count the distinct prefixes of the words whose `wanted` is not 0, with no tree."""
    parts = compress(np.split(symbols, np.cumsum(lengths)[:-1]), wanted)
    words = sorted({part.tobytes() for part in parts} | {b""})
    size = symbols.itemsize
    shared = sum(len(commonprefix(pair)) // size for pair in pairwise(words))  # noqa: RUF071 (no paths)
    return 1 + sum(map(len, words)) // size - shared


def _texts(word: Word) -> list[str]:
    return list(map(str, word))


def _encoded(words: list[Word]) -> tuple[list[Symbol], Ints]:
    """Return the alphabet, and the words' symbols end to end as indices into it."""
    seen: dict[Symbol, int]
    if set(map(type, words)) == {str}:
        text = "".join(words)  # type: ignore[arg-type]
        raw = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
        seen = {chr(point): point for point in np.flatnonzero(np.bincount(raw)).tolist()}
    else:
        seen = defaultdict(count().__next__)
        try:
            raw = np.fromiter(map(seen.__getitem__, chain.from_iterable(words)), np.int32)
        except TypeError as error:
            raise InputError(f"A symbol must be text or a number: {error}.") from None
    alphabet = alphabet_of(seen)
    index = dict(zip(alphabet, count()))
    table = np.zeros(max(seen.values(), default=0) + 1, np.int32)
    table[list(seen.values())] = [index[str(symbol)] for symbol in seen]
    return list(alphabet.values()), table[raw]

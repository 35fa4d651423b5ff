"""Gold's learner, and the observation table that it works from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from zoglog.automata.dfa import Dfa
from zoglog.automata.merging import rpni
from zoglog.automata.sample import Labelled
from zoglog.automata.sample_sources import as_sample
from zoglog.automata.words import Symbol, spelt
from zoglog.progress import Progress

if TYPE_CHECKING:
    from zoglog.automata.kernels import Ints
    from zoglog.automata.prefix_tree import PrefixTree

__all__ = ["ObservationTable", "gold", "gold_table"]

_Word = tuple[Symbol, ...]


@dataclass(frozen=True, repr=False)
class ObservationTable:
    """Gold's table, cut down to the suffixes that tell its rows apart.

    Attributes:
        suffixes: The columns.
        rows: For each prefix, the label of prefix + suffix in each column; None is a hole.
        states: For each prefix, the first state's prefix that it does not differ from.
            A prefix that maps to itself is a state.
        consistent: Whether the table's own automaton agrees with the sample.
        dfa: That automaton if it does, and otherwise the result of `rpni`.
    """

    suffixes: list[_Word]
    rows: dict[_Word, list[bool | None]]
    states: dict[_Word, _Word]
    consistent: bool
    dfa: Dfa

    def __repr__(self) -> str:
        marks = {True: "+", False: "-", None: "·"}
        grid = [["", *map(spelt, self.suffixes), ""]]
        for prefix in sorted(self.rows, key=lambda prefix: self.states[prefix] != prefix):
            role = (
                "state" if self.states[prefix] == prefix else f"like {spelt(self.states[prefix])}"
            )
            grid.append([spelt(prefix), *(marks[label] for label in self.rows[prefix]), role])
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = [" │ ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
        if not self.consistent:
            lines.append("This table's automaton contradicts the sample, so RPNI's is used.")
        return "\n".join(lines)


def gold(sample: Labelled) -> Dfa:
    """Learn a DFA whose states are the prefixes that the sample shows to differ.

    On a sample that is not characteristic, that DFA may contradict the sample. The result is
    then that of `rpni`, which never does.

    Raises:
        InputError: Labels contradict each other, or no word is negative.

    References:
        Gold, Complexity of automaton identification from given data, 1978.
    """
    from zoglog.automata.prefix_tree import labelled_tree

    words = as_sample(sample)
    tree = labelled_tree(words)
    links = [(cell, state) for cell, state, _ in _sort_rows(tree)]
    return _checked_dfa(tree, links) or rpni(words)


def gold_table(sample: Labelled) -> ObservationTable:
    """Run `gold`, and return its table with the result."""
    from zoglog.automata.prefix_tree import labelled_tree

    words = as_sample(sample)
    tree = labelled_tree(words)
    cells, k, width = tree.cells.tolist(), tree.k, tree.width
    above = {child: cell for cell, child in enumerate(cells) if child and cell % width < k}

    def path(top: int, node: int) -> list[int]:
        columns = []
        while node != top:
            columns.append(above[node] % width)
            node = above[node] - columns[-1]
        return columns[::-1]

    def label(node: int, suffix: list[int]) -> int:
        for column in suffix:
            node = cells[node + column]
        return int(cells[node + k])

    def word(columns: list[int]) -> _Word:
        return tuple(tree.alphabet[column] for column in columns)

    suffixes: list[list[int]] = [[]]
    links, likes = [], {width: width}
    for cell, state, witnesses in _sort_rows(tree):
        links.append((cell, state))
        node, likes[cells[cell]] = cells[cell], int(tree.reds[state])
        for red, witness in zip(tree.reds[:state].tolist(), witnesses.tolist(), strict=False):
            if not any({label(node, s), label(red, s)} == {1, 2} for s in suffixes):
                suffixes.append(path(node, witness))
    suffixes.sort(key=lambda suffix: (len(suffix), suffix))
    prefixes = {node: word(path(width, node)) for node in likes}
    dfa = _checked_dfa(tree, links)
    return ObservationTable(
        list(map(word, suffixes)),
        {
            p: [(None, True, False)[label(node, s)] for s in suffixes]
            for node, p in prefixes.items()
        },
        {prefixes[node]: prefixes[red] for node, red in likes.items()},
        dfa is not None,
        dfa or rpni(words),
    )


def _sort_rows(tree: "PrefixTree") -> Iterator[tuple[int, int, "Ints"]]:
    """Take each child of a red node in shortlex order, and make it red if it is like no red.

    Yield its cell, its state's number, and the nodes that tell it from the states before that.
    """
    from zoglog.automata.kernels import first_alike

    progress = Progress("Gold states")
    slot = 0
    while slot < tree.count * tree.k:
        cell = int(tree.reds[slot // tree.k]) + slot % tree.k
        slot += 1
        if node := int(tree.cells[cell]):
            state = first_alike(
                tree.cells, tree.k, tree.reds, tree.count, node, tree.queue, tree.trail
            )
            if state == tree.count:
                tree.reds[state] = node
                tree.rank[node // tree.width] = tree.count = state + 1
            progress.update(tree.count)
            yield cell, state, tree.trail[:state]


def _checked_dfa(tree: "PrefixTree", links: list[tuple[int, int]]) -> Dfa | None:
    """Lead each cell to its state, and return the DFA if the sample fits it.

    Words fill the holes: a state with no label takes that of the words that end in it.
    """
    from zoglog.automata.kernels import label_states

    original = tree.cells.copy()
    for cell, state in links:
        tree.cells[cell] = tree.reds[state]
    return tree.dfa() if label_states(original, tree.cells, tree.k, tree.queue) else None

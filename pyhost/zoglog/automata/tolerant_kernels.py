"""State merging that weighs labels and frequencies, over the prefix tree of `kernels`.

The tree's labels are cleared, so that no fold clashes. `counts` has a row for each of its rows: how
many words leave the node by each of the `k` symbols, how many end there as positive, and how many
as negative.
"""

import math

import numpy as np
from numpy.typing import NDArray

from zoglog.automata.kernels import ACCEPT, REJECT, Ints, fold, undo
from zoglog.jit import kernel

Floats = NDArray[np.float64]

_LOG_ODDS = 4.0  # that a label is right: about 2% are taken to be wrong
_RIVALS = 16  # blue nodes that are compared before one is merged
_FEW_WORDS = 4  # under a blue node, which is then not worth comparing


@kernel
def count_words(cells: Ints, k: int, counts: Ints, all_words: bool) -> None:
    """Move the labels to `counts`. Negative words count on their way only if `all_words`."""
    width = k + 1
    below = np.zeros(len(counts), np.int32)
    for row in range(len(counts) - 1, 0, -1):
        label = cells[row * width + k]
        cells[row * width + k] = 0
        counts[row, k], counts[row, k + 1] = label == ACCEPT, label == REJECT
        below[row] = label == ACCEPT or (label == REJECT and all_words)
        for column in range(k):
            counts[row, column] = below[cells[row * width + column] // width]
            below[row] += counts[row, column]


@kernel(inline="always")
def _label_fit(lead: int) -> float:
    """The log likelihood of a state's labels, `lead` more of one kind, less a term for each."""
    size = _LOG_ODDS * abs(lead)
    return size / 2 + math.log((1 + math.exp(-size)) / 2)


@kernel
def _pool(counts: Ints, k: int, queue: Ints, pairs: int, prior: Floats) -> float:
    """Add up the counts of the pairs that a fold joined, and return the log of the Bayes factor.

    The rows of `prior` are the log gamma terms of a Dirichlet prior on what follows a state: for
    one count, and for their sum.
    """
    gain = 0.0
    for pair in range(pairs):
        into, node = queue[2 * pair] // (k + 1), queue[2 * pair + 1] // (k + 1)
        held, added = counts[into, k] - counts[into, k + 1], counts[node, k] - counts[node, k + 1]
        if held != 0 and added != 0:
            gain += _label_fit(held + added) - _label_fit(held) - _label_fit(added)
        first = second = 0
        for column in range(k + 1):
            held, added = counts[into, column], counts[node, column]
            first += held
            if added != 0:
                counts[into, column], second = held + added, second + added
                gain += prior[0, held + added] - prior[0, held] - prior[0, added]
        gain -= prior[1, first + second] - prior[1, first] - prior[1, second]
        counts[into, k + 1] += counts[node, k + 1]
    return gain


@kernel
def _heaviest(cells: Ints, k: int, reds: Ints, rank: Ints, counts: Ints, found: Ints) -> int:
    """Write the cells of the blue nodes with most words, in order, and return how many to try."""
    words = np.zeros(len(found), np.int32)
    for red in reds:
        for column in range(k):
            size, at = counts[red // (k + 1), column], len(found) - 1
            if size > words[at] and rank[cells[red + column] // (k + 1)] == 0:
                while at > 0 and size > words[at - 1]:
                    found[at], words[at] = found[at - 1], words[at - 1]
                    at -= 1
                found[at], words[at] = red + column, size
    usable = 0
    while usable < len(found) and words[usable] > (_FEW_WORDS if usable else 0):
        usable += 1
    return usable


@kernel
def merge_steps(
    cells: Ints,
    k: int,
    reds: Ints,
    rank: Ints,
    trail: Ints,
    queue: Ints,
    counts: Ints,
    prior: Floats,
    count: int,
    work: int,
) -> tuple[int, bool]:
    """Promote a heavy blue node that is like no red, or make the merge that has the clearest lead.

    Go on until `work` cells have been read. Return the number of reds, and whether a blue is left.
    """
    width, blues = k + 1, np.zeros(_RIVALS, np.int32)
    while work > 0:
        usable = _heaviest(cells, k, reds[:count], rank, counts, blues)
        if usable == 0:
            return count, False
        chosen, target, clearest = 0, 0, -1.0
        for cell in blues[:usable]:
            blue, best, highest, second = cells[cell], 0, -1e-9, 0.0
            for red in reds[:count]:
                _, filled, _, _, pairs = fold(cells, k, width, cell, red, trail, queue)
                gain = _pool(counts, k, queue, pairs, prior)
                for pair in range(pairs):
                    into, node = queue[2 * pair] // width, queue[2 * pair + 1] // width
                    for column in range(k + 2):
                        counts[into, column] -= counts[node, column]
                undo(cells, cell, blue, trail, filled)
                work -= pairs * (k + 8)
                second = max(second, min(gain, highest))
                if gain > highest:
                    best, highest = red, gain
            if best == 0 or highest - second > clearest:
                chosen, target, clearest = cell, best, highest - second
            if best == 0:
                break
        if target != 0:
            pairs = fold(cells, k, width, chosen, target, trail, queue)[4]
            _pool(counts, k, queue, pairs, prior)
        else:
            reds[count] = cells[chosen]
            count += 1
            rank[cells[chosen] // width] = count
    return count, True

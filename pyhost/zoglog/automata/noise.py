"""Learning from labels of which a few are wrong."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count, islice

from zoglog.automata.dfa import Dfa
from zoglog.automata.sample import Labelled, Sample
from zoglog.automata.sample_sources import as_sample
from zoglog.automata.words import State, Word
from zoglog.errors import InputError, LimitError
from zoglog.progress import Progress

__all__ = ["by_majority", "merged", "pruned", "simplest", "tolerant"]

_WORK = 1 << 24  # cells that a kernel reads between reports of progress
_PRIOR_WORDS = 0.2  # that each symbol is taken to have had, in each state
_WEIGHTS = (0.3, 0.1, 0.0)  # of frequencies beside labels; real words are never quite random walks
_BITS_OF_AN_ERROR = 7  # about what it takes to point at one word in 50


def tolerant(sample: Labelled) -> Dfa:
    """Learn a DFA by the merges that are likeliest if about 2% of the labels are wrong.

    It is evidence for a merge that labels agree, and that good words leave both states by the same
    symbols. The second kind suits the runs of a real system, but not words that were drawn blindly.
    So it is given several weights, and the result with the shortest description is kept.

    The DFA may disagree with some labels. A word that has both gets its commoner one.

    Raises:
        InputError: No word is negative.

    References:
        Stolcke and Omohundro, Hidden Markov model induction by Bayesian model merging, 1993.
    """
    return merged(by_majority(as_sample(sample)))


def merged(words: Sample, most_work: int | None = None) -> Dfa:
    """Do as `tolerant` does for distinct words. Each weight may take `most_work`."""
    found = [dfa for weight in _WEIGHTS if (dfa := _merged(words, weight, most_work)) is not None]
    if not found:
        raise LimitError("Tolerant merging finds no automaton of a moderate size.")
    return simplest(found, words)


def simplest(dfas: Iterable[Dfa], words: Sample) -> Dfa:
    """Return the DFA that takes fewest bits to write down, with the labels that it gets wrong."""

    def bits(dfa: Dfa) -> float:
        errors = sum(dfa.accepts(word) != label for word, label in words)
        transitions = sum(map(len, dfa.transitions.values()))
        return transitions * math.log2(2 * len(dfa)) + errors * _BITS_OF_AN_ERROR

    return min(dfas, key=bits)


def _merged(words: Sample, weight: float, most_work: int | None) -> Dfa | None:
    import numpy as np

    from zoglog.automata.kernels import ACCEPT
    from zoglog.automata.prefix_tree import labelled_tree
    from zoglog.automata.tolerant_kernels import count_words, merge_steps

    tree, progress = labelled_tree(words), Progress("States")
    counts = np.zeros((tree.rows, tree.k + 2), np.int32)
    count_words(tree.cells, tree.k, counts, not weight)
    prior = np.zeros((2, counts.sum() + 1))
    starts = np.array([[1], [tree.k + 1]]) * _PRIOR_WORDS
    prior[:, 1:] = np.log(starts + np.arange(counts.sum())).cumsum(axis=1)
    prior *= weight
    arrays = tree.cells, tree.k, tree.reds, tree.rank, tree.trail, tree.queue, counts, prior
    for _ in islice(count(), None if most_work is None else most_work // _WORK):
        tree.count, more = merge_steps(*arrays, tree.count, _WORK)
        progress.update(tree.count)
        if not more:
            # With frequencies, bad words may come by transitions that are yet to be pruned.
            good, bad = counts[:, tree.k :].T
            tree.cells[tree.k :: tree.width] = ACCEPT * (good > (0 if weight else bad))
            return pruned(tree.dfa(), words)
    return None


def by_majority(sample: Sample) -> Sample:
    """Return each labelled word once, with its commoner label. One with a tie is left out."""
    votes: dict[Word, int] = defaultdict(int)
    try:
        for word, label in sample:
            if label is not None:
                votes[tuple(word)] += 1 if label else -1
    except TypeError as error:
        raise InputError(f"A symbol must be text or a number: {error}.") from None
    words = [word for word, lead in votes.items() if lead]
    return Sample(words, [votes[word] > 0 for word in words])


def pruned(dfa: Dfa, sample: Iterable[tuple[Word, bool | None]]) -> Dfa:
    """Return the DFA with only the transitions and endings that let in more good words than bad."""
    # A use is a state and the text of the symbol that leaves it, or None where the word ends.
    accepted: list[tuple[dict[tuple[State, str | None], None], int]] = []
    users, worth = defaultdict(list), Counter[tuple[State, str | None]]()
    for word, label in sample:
        path = dfa.run(word)
        if len(path) > len(word) and path[-1] in dfa.accepting:
            uses = dict.fromkeys(zip(path, [*map(str, word), None], strict=True))
            for use in uses:
                users[use].append(len(accepted))
                worth[use] += 1 if label else -1
            accepted.append((uses, 1 if label else -1))
    while worth and worth[worst := min(worth, key=worth.__getitem__)] < 0:
        for index in users[worst]:
            uses, vote = accepted[index]
            worth.subtract(dict.fromkeys(uses, vote))
            accepted[index] = {}, 0
    kept = {use for uses, vote in accepted if vote > 0 for use in uses}
    rows = {
        state: {symbol: to for symbol, to in row.items() if (state, str(symbol)) in kept}
        for state, row in dfa.transitions.items()
    }
    endings = (state for state in rows if (state, None) in kept)
    return Dfa(rows, dfa.start, endings, dfa.alphabet).minimize(complete=False)

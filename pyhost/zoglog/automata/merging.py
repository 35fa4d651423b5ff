"""The state-merging learners, RPNI and EDSM. numpy and numba load on first use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from zoglog.arguments import choice
from zoglog.automata.dfa import Dfa
from zoglog.automata.mealy import Mealy
from zoglog.automata.sample import Labelled
from zoglog.automata.sample_sources import Traces, as_sample, as_traces
from zoglog.errors import LimitError
from zoglog.progress import Progress

if TYPE_CHECKING:
    from zoglog.automata.prefix_tree import PrefixTree

__all__ = ["Evidence", "edsm", "learn_mealy", "rpni"]

_STEPS = 64  # a kernel returns this often, for progress and Ctrl-C
_MAX_PAIRS = 1 << 33  # of a transition and a state; EDSM keeps a bit for each


class Evidence(NamedTuple):
    """What a merge would do: how many positive and negative labels meet, and how many nodes."""

    positive: int
    negative: int
    nodes: int


Score = Callable[[Evidence], float]


def rpni(sample: Labelled) -> Dfa:
    """Learn a DFA by making the first merge, in shortlex order, that the labels allow.

    >>> rpni([("", True), ("a", False), ("aa", True), ("aaa", False)]).accepts("aaaa")
    True

    Raises:
        InputError: Labels contradict each other, or no word is negative.

    References:
        Oncina and García, Inferring regular languages in polynomial updated time, 1992.
    """
    from zoglog.automata.prefix_tree import labelled_tree

    return _merge_in_order(labelled_tree(as_sample(sample))).dfa()


def edsm(sample: Labelled, score: Score | None = None) -> Dfa:
    """Learn a DFA by making the merge with the most evidence. It needs less data than `rpni`.

    Args:
        sample: Pairs of a word and its label.
        score: Ranks the merges that fit, highest first. It must depend on its `Evidence` alone.
            The default is ``positive + negative``.

    Raises:
        InputError: Labels contradict each other, or no word is negative.

    References:
        Lang, Pearlmutter and Price, Results of the Abbadingo One competition, 1998.
    """
    from zoglog.automata.prefix_tree import labelled_tree

    return _merge_by_evidence(labelled_tree(as_sample(sample)), score).dfa()


def learn_mealy(traces: Traces, method: str = "edsm") -> Mealy:
    """Learn a Mealy machine from traces of (input, output) pairs, by ``edsm`` or ``rpni``.

    Raises:
        InputError: The same inputs give two outputs.
    """
    from zoglog.automata.prefix_tree import trace_tree

    choice("A Mealy machine's method", method, ("edsm", "rpni"))
    tree = trace_tree(as_traces(traces))
    return (_merge_in_order(tree) if method == "rpni" else _merge_by_evidence(tree, None)).mealy()


def _merge_in_order(tree: "PrefixTree") -> "PrefixTree":
    from zoglog.automata.kernels import rpni_steps

    progress = Progress("RPNI states")
    arrays = tree.cells, tree.k, tree.width, tree.reds, tree.rank, tree.trail, tree.queue
    slot = 0
    while slot < tree.count * tree.k:
        tree.count, slot = rpni_steps(*arrays, tree.count, slot, _STEPS)
        progress.update(tree.count)
    return tree


def _merge_by_evidence(tree: "PrefixTree", score: Score | None) -> "PrefixTree":
    """Promote before any merge, in shortlex order: that makes a characteristic sample work."""
    import numpy as np

    from zoglog.automata import kernels

    progress = Progress("EDSM states")
    cells, k, width = shape = tree.cells, tree.k, tree.width
    scratch = tree.trail, tree.queue
    parent, weight, fringe = np.zeros((3, tree.rows), np.int32)
    kernels.weigh(*shape, parent, weight)
    first_fit = np.zeros(tree.rows * k, np.int32)
    failed = np.zeros((0, 0), np.uint8)
    while True:
        slot = size = 0
        while slot < tree.count * k:
            tree.count, slot, more = kernels.promote(
                *shape,
                tree.reds,
                tree.rank,
                *scratch,
                first_fit,
                fringe[size:],
                tree.count,
                slot,
                _STEPS,
            )
            size += more
            progress.update(tree.count, f"{size:,} waiting")
        if not size:
            return tree
        if tree.count * k > len(failed):
            room = tree.count * 3 // 2 + 8
            if room * room * k > _MAX_PAIRS:
                raise LimitError(f"EDSM has passed {tree.count:,} states. Use rpni, or more words.")
            failed = np.pad(
                failed, ((0, room * k - len(failed)), (0, room // 8 + 1 - failed.shape[1]))
            )
        blues = fringe[:size]
        # No merge can score more than the labels in its blue tree.
        bounds = weight[cells[tree.reds[blues // k] + blues % k] // width]
        if score is None:
            order = np.argsort(-bounds, kind="stable")
            blues, bounds = blues[order], bounds[order]
        found = np.empty((1 if score is None else size * tree.count, 5), np.int32)
        rows = kernels.score_merges(
            *shape,
            tree.reds,
            *scratch,
            first_fit,
            failed,
            blues,
            bounds,
            tree.count,
            found,
            score is None,
        )
        best = 0
        if score is not None:
            evidence = list(zip(*found[:rows, 2:].T.tolist(), strict=True))
            distinct = dict.fromkeys(evidence)
            best = evidence.index(
                max(distinct, key=lambda e: score(Evidence(e[1], e[0] - e[1], e[2])))
            )
        slot, red = found[best, :2].tolist()
        cell = int(tree.reds[slot // k]) + slot % k
        kernels.merge(*shape, tree.rank, *scratch, parent, weight, cell, int(tree.reds[red]))

"""Learns a network's arcs from a table."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from zoglog.arguments import choice, whole
from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.graph import MAX_PARENTS, Ints, Node, make_node, topological
from zoglog.bayes.learning.parameters import count_tables
from zoglog.bayes.learning.scoring import Score, Scorer, members
from zoglog.bayes.learning.search import Search
from zoglog.errors import InputError

__all__ = ["Arcs", "Strategy", "learn_arcs"]

Arcs = Iterable[tuple[str, str]]
Strategy = Literal["orders", "hill-climbing"]

_RESTARTS = {"orders": 12, "hill-climbing": 2}
_FEW = 8  # variables, whose every order can be weighed
_ROUNDS = 4  # of searching and filling in, where cells are missing
_SWEEPS = 5


def learn_arcs(
    coded: CodedNet,
    rows: Ints,
    random: np.random.Generator,
    *,
    score: Score,
    ess: float,
    search: Strategy,
    required: Arcs,
    forbidden: Arcs,
    max_parents: int | None,
    restarts: int | None,
) -> list[Node]:
    """Return the nodes of `coded` with learned parents, and uniform tables.

    Missing cells are drawn from the network so far, and the search is then run again.
    """
    choice("search", search, _RESTARTS)
    restarts = _RESTARTS[search] if restarts is None else whole("restarts", restarts)
    most = MAX_PARENTS if max_parents is None else whole("max_parents", max_parents)
    needed, barred = _masks(coded, required), _masks(coded, forbidden)
    _check(coded, needed, barred, most)
    rounds = _ROUNDS if (rows < 0).any() else 1
    filled, graph = _filled_at_random(rows, random), needed
    for remaining in reversed(range(rounds)):
        searcher = Search(Scorer(filled, coded.cards, score, ess), needed, barred, most)
        graph = searcher.climb(graph, random)
        if remaining:
            _redraw(CodedNet(_nodes(coded, graph)), rows, filled, random)
    if search == "orders" and len(graph) <= _FEW:
        return _nodes(coded, searcher.optimum())
    for attempt in range(restarts):
        start = needed
        if search == "orders":
            if attempt % 4:
                order = searcher.shaken(graph, random)
            else:
                order = searcher.order_of(needed if attempt else graph, random)
            start = searcher.reorder(order, random)
        graph = max(graph, searcher.climb(start, random), key=searcher.total)
    if search == "orders":
        graph = searcher.leap(graph, random)
    return _nodes(coded, graph)


def _nodes(coded: CodedNet, graph: list[int]) -> list[Node]:
    return [
        make_node("chance", [coded.states[each] for each in (*members(parents), child)], None)
        for child, parents in enumerate(graph)
    ]


def _masks(coded: CodedNet, arcs: Arcs) -> list[int]:
    masks = [0] * len(coded.names)
    for arc in arcs:
        if not isinstance(arc, tuple | list) or len(arc) != 2:
            raise InputError(f"An arc is a pair (parent, child), but got {arc!r}.")
        masks[coded.index(arc[1])] |= 1 << coded.index(arc[0])
    return masks


def _check(coded: CodedNet, needed: list[int], barred: list[int], most: int) -> None:
    names = coded.names
    topological({names[v]: [names[p] for p in members(mask)] for v, mask in enumerate(needed)})
    for name, wanted, unwanted in zip(names, needed, barred, strict=True):
        for parent in members(wanted & unwanted):
            raise InputError(f"The arc {names[parent]} -> {name} is both required and forbidden.")
        if wanted.bit_count() > most:
            raise InputError(
                f"{name} has {wanted.bit_count()} required parents; the most is {most}."
            )
    _nodes(coded, needed)  # refuses a table that is too large


def _filled_at_random(rows: Ints, random: np.random.Generator) -> Ints:
    filled = rows.copy()
    for variable in np.flatnonzero((rows < 0).any(0)):
        column = filled[:, variable]
        missing = column < 0
        column[missing] = random.choice(column[~missing], missing.sum())
    return filled


def _redraw(coded: CodedNet, rows: Ints, filled: Ints, random: np.random.Generator) -> None:
    """Draw the missing cells again by stochastic EM, which needs no exact inference."""
    from zoglog.bayes.inference.sampling import Sampler

    partial = (rows < 0).any(1)
    codes, states = rows[partial], filled[partial].astype(np.int32)
    for sweep in range(_SWEEPS):
        fitted = CodedNet(count_tables(coded, filled if sweep else rows, 0.5))
        Sampler(fitted, random).advance(codes, coded.nothing[1], states, 1)
        filled[partial] = states

"""Learns a network's tables: by counting, and by EM where cells are missing."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zoglog.arguments import number
from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.graph import Floats, Graph, Ints, Node
from zoglog.errors import InputError, warn
from zoglog.progress import Progress

__all__ = ["Prior", "count_family", "count_tables", "fit_tables"]

Prior = float | Mapping[str, ArrayLike]
"""Dirichlet pseudo-counts: one for every cell, or for each variable an array like its table."""


def fit_tables(
    coded: CodedNet,
    rows: Ints,
    prior: Prior,
    random: np.random.Generator,
    memory_limit: float,
    max_iter: int = 200,
    tol: float = 1e-7,
) -> list[Node]:
    """Return the nodes with tables fitted to rows of codes."""
    nodes = coded.net.nodes
    pseudo = _pseudo_counts(coded.net, prior)
    missing = rows < 0
    partial = missing.any(1)
    fixed = [p + c for p, c in zip(pseudo, _counts(coded, rows[~partial]), strict=True)]
    if not partial.any():
        return _with_tables(nodes, fixed)

    from zoglog.bayes.inference.exact import Inference

    # EM starts from the cells that are there. The floor makes every row possible.
    start = [counts + 0.5 for counts in _counts(coded, rows)]
    for index, family in enumerate(coded.families):
        if missing[:, family].any(1).all():
            # Nothing is known of this family. A uniform table is a saddle that EM never leaves.
            table = nodes[index].table
            noise = random.uniform(0.5, 1.5, table.shape)
            start[index] = noise if np.ptp(table) == 0 else table + 1e-6
    fitted, rows = _with_tables(nodes, start), rows[partial]
    progress, before, inference = Progress("EM steps"), -np.inf, Inference(coded, memory_limit)
    for step in range(max_iter):
        inference = inference.with_tables(CodedNet(fitted))
        expected, totals = inference.expected_counts(rows)
        # What EM climbs: the log likelihood of all rows, plus the pseudo-counts' share.
        now = totals.sum() + sum(
            counts[counts > 0] @ np.log(node.table[counts > 0])
            for counts, node in zip(fixed, fitted, strict=True)
        )
        counts = [f + e.reshape(f.shape) for f, e in zip(fixed, expected, strict=True)]
        fitted = _with_tables(nodes, counts)
        if now - before <= tol * abs(now):
            return fitted
        before = now
        progress.update(step + 1, f"log likelihood {now:.6g}")
    message = f"EM was still improving after {max_iter} steps. Raise max_iter to let it finish."
    warn(message)
    return fitted


def count_tables(coded: CodedNet, rows: Ints, prior: float) -> list[Node]:
    """Return the nodes, each fitted to the rows in which its own family is complete."""
    return _with_tables(coded.net.nodes, [counts + prior for counts in _counts(coded, rows)])


def _pseudo_counts(net: Graph, prior: Prior) -> list[Floats]:
    if not isinstance(prior, Mapping):
        return [np.full(node.table.shape, number("prior", prior)) for node in net.nodes]
    given = {net.node(name).name: counts for name, counts in prior.items()}
    found = []
    for node in net.nodes:
        try:
            counts = np.broadcast_to(np.array(given.get(node.name, 1), float), node.table.shape)
        except (TypeError, ValueError):
            counts = np.array(np.nan)
        if not (counts.min() >= 0 and counts.max() < np.inf):
            raise InputError(
                f"The prior of {node.name} must be counts, none negative, "
                f"in the shape {node.table.shape}."
            )
        found.append(counts)
    return found


def _counts(coded: CodedNet, rows: Ints) -> list[Floats]:
    """Count each family's joint states, over the rows in which it is complete."""
    columns = rows.T.astype(np.int32, order="C")
    cards = coded.cards.tolist()
    return [count_family(columns, cards, family) for family in coded.families]


def count_family(columns: NDArray[Any], cards: list[int], family: list[int]) -> Floats:
    """Count one family's joint states, in codes of variables × rows."""
    cells, shape = columns[family[0]], [cards[variable] for variable in family]
    for variable in family[1:]:
        cells = cells * np.int32(cards[variable]) + columns[variable]
    if any(columns[variable].min(initial=0) < 0 for variable in family):
        cells = cells[(columns[family] >= 0).all(0)]
    return np.bincount(cells, minlength=prod(shape)).reshape(shape).astype(float)


def _with_tables(nodes: tuple[Node, ...], counts: list[Floats]) -> list[Node]:
    """Normalise counts. Parents' states that never occur get a uniform row."""
    fitted = []
    for node, table in zip(nodes, counts, strict=True):
        table = table + (table.sum(-1, keepdims=True) == 0)
        fitted.append(replace(node, table=table / table.sum(-1, keepdims=True)))
    return fitted
